//! Group commit: one transaction at a time, which takes the ticks of all zones that wait.

use crate::content::KnownContent;
use crate::effect::Effects;
use crate::event::{JobResult, Write};
use crate::job::Lane;
use crate::runner::{End, Fetched, Lease, Wanted, ZoneEvent};
use std::collections::BTreeMap;
use std::sync::Arc;
use truetick_sim::content::Content;
use truetick_sim::{VecSet, orphans};
use truetick_store::{Commit, Error, Result, Store};

const RETRY_AFTER_MS: u64 = 250;
/// The node is reading the patch meanwhile.
const RETRY_AFTER_PATCH_MS: u64 = 20;

#[derive(Default)]
pub(crate) struct Committer {
    /// Each zone bounds its own.
    waiting: BTreeMap<Lease, Write>,
    /// When the transaction under way began.
    pub writing_since_ms: Option<u64>,
    /// The zones in it that have ended meanwhile.
    ended: VecSet<Lease>,
    /// Zones that have been told to end, and whose later ticks could follow on from nothing.
    refused: VecSet<Lease>,
    not_before_ms: u64,
    pub is_failing: bool,
}

impl Committer {
    pub(crate) fn push(&mut self, lease: Lease, commits: Vec<Commit>, wanted: Wanted) {
        if self.refused.contains(&lease) {
            return;
        }
        let write = self.waiting.entry(lease).or_default();
        write.commits.extend(commits);
        write.wanted.add(wanted);
    }

    /// Nobody will be shown the zone's unwritten ticks.
    pub(crate) fn forget(&mut self, lease: Lease) {
        self.waiting.remove(&lease);
        self.refused.remove(&lease);
        self.ended.extend(self.writing_since_ms.map(|_| lease));
        self.is_failing &= !self.waiting.is_empty() || self.writing_since_ms.is_some();
    }

    pub(crate) fn next_deadline(&self) -> Option<u64> {
        (self.writing_since_ms.is_none() && !self.waiting.is_empty()).then_some(self.not_before_ms)
    }

    pub(crate) fn poll<L: 'static>(
        &mut self,
        now_ms: u64,
        content: &KnownContent,
        effects: &mut Effects<L>,
    ) {
        if self.next_deadline().is_some_and(|due_ms| now_ms >= due_ms) {
            self.writing_since_ms = Some(now_ms);
            let writes: Vec<_> = std::mem::take(&mut self.waiting).into_iter().collect();
            let (serial, content) = (content.live.serial, content.current().clone());
            let work = move |writes: &mut Vec<(Lease, Write)>, store: &mut dyn Store| {
                Transaction { store, serial, content }.write_all(writes)
            };
            effects.store(Lane::Commits, writes, work, JobResult::Written);
        }
    }

    /// Keeps what is worth trying again. Returns whether the store has a patch that this node lacks.
    pub(crate) fn note_written<L: 'static>(
        &mut self,
        writes: Vec<(Lease, Write)>,
        results: Result<Vec<Result<Fetched>>>,
        now_ms: u64,
        effects: &mut Effects<L>,
    ) -> bool {
        self.writing_since_ms = None;
        let results =
            results.unwrap_or_else(|error| writes.iter().map(|_| Err(error.clone())).collect());
        let (ended, mut failure) = (std::mem::take(&mut self.ended), None);
        for ((lease, write), result) in writes.into_iter().zip(results) {
            let event = match result {
                _ if ended.contains(&lease) => continue,
                Ok(fetched) => {
                    ZoneEvent::Written(write.commits.last().map(Commit::tick), Box::new(fetched))
                }
                Err(Error::Deposed(_)) => ZoneEvent::End(End::Deposed),
                Err(error @ (Error::Conflict(_) | Error::NotOffline(_))) => {
                    ZoneEvent::End(End::Failed(error.to_string()))
                }
                Err(error) => {
                    let later = self.waiting.insert(lease, write).unwrap_or_default();
                    self.push(lease, later.commits, later.wanted);
                    failure = Some(error);
                    continue;
                }
            };
            if let ZoneEvent::End(_) = event {
                self.waiting.remove(&lease);
                self.refused.insert(lease);
            }
            effects.tell(lease, event);
        }
        if matches!(failure, Some(Error::Patched)) {
            self.not_before_ms = now_ms + RETRY_AFTER_PATCH_MS;
            return true;
        }
        self.note_failure(failure, now_ms);
        false
    }

    fn note_failure(&mut self, failure: Option<Error>, now_ms: u64) {
        self.not_before_ms = if failure.is_some() { now_ms + RETRY_AFTER_MS } else { 0 };
        match (std::mem::replace(&mut self.is_failing, failure.is_some()), failure) {
            (false, Some(error)) => tracing::error!(
                "{error}. The world is paused, and confirms nothing until the store works"
            ),
            (true, None) => tracing::info!("the store works again, and the world goes on"),
            _ => {}
        }
    }
}

struct Transaction<'a> {
    store: &'a mut dyn Store,
    /// The store refuses the commit if a later patch than this has removed anything.
    serial: u64,
    content: Arc<Content>,
}

impl Transaction<'_> {
    /// If the store refuses the zones together, each goes alone, so that one's error holds up no
    /// other. An error that is no one zone's ends it all, since every further call could take seconds.
    fn write_all(mut self, writes: &[(Lease, Write)]) -> Result<Vec<Result<Fetched>>> {
        let all: Vec<_> = writes.iter().flat_map(|(_, write)| &write.commits).cloned().collect();
        let is_stored = unless_for_all(self.commit(&all))?.is_ok();
        let write_one = |(_, write): &(Lease, Write)| {
            let stored = if is_stored { Ok(()) } else { self.commit(&write.commits) };
            unless_for_all(stored.and_then(|()| write.wanted.fetch(self.store)))
        };
        writes.iter().map(write_one).collect()
    }

    fn commit(&mut self, commits: &[Commit]) -> Result<()> {
        commits.iter().try_for_each(|commit| self.ensure_agrees_with_patch(commit))?;
        if commits.is_empty() { Ok(()) } else { self.store.commit(commits, Some(self.serial)) }
    }

    /// A tick that ran just before its zone took on a patch must not give a character what the
    /// patch removes. The zone then starts again from the store, without that tick.
    fn ensure_agrees_with_patch(&self, commit: &Commit) -> Result<()> {
        let mut agrees = true;
        if commit.content_hash != self.content.hash {
            commit.each_character(|_, it| agrees &= orphans(it, &self.content).is_empty())?;
        }
        if agrees { Ok(()) } else { Err(Error::Deposed(commit.zone)) }
    }
}

fn unless_for_all<T>(result: Result<T>) -> Result<Result<T>> {
    match result {
        Err(error @ (Error::Unavailable(_) | Error::Patched)) => Err(error),
        result => Ok(result),
    }
}
