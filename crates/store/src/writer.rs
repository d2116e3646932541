//! What a zone has for its store and wants of it, in the order that keeps characters in one place.

use crate::characters::{Found, find};
use crate::contract::{Commit, Store};
use crate::error::{Error, Result};
use truetick_sim::{EntityId, Tick};

/// It holds no more than the zone may run ahead, and one load for each connection.
#[derive(Default)]
pub struct Writer {
    commits: Vec<Commit>,
    loads: Vec<EntityId>,
}

#[derive(Debug, Default)]
pub struct Flushed {
    /// Everything up to this tick is durable, and may be shown.
    pub committed: Option<Tick>,
    pub loaded: Vec<(EntityId, Result<Found>)>,
}

/// Why the store failed, if it has. It is then asked nothing more, as each call could take seconds.
#[derive(Default)]
struct Outage(Option<String>);

impl Outage {
    fn unless<T>(&mut self, call: impl FnOnce() -> Result<T>) -> Result<T> {
        if let Some(cause) = &self.0 {
            return Err(Error::Unavailable(cause.clone()));
        }
        let result = call();
        if let Err(Error::Unavailable(cause)) = &result {
            self.0 = Some(cause.clone());
        }
        result
    }
}

impl Writer {
    pub fn push(
        &mut self,
        commits: impl IntoIterator<Item = Commit>,
        loads: impl IntoIterator<Item = EntityId>,
    ) {
        self.commits.extend(commits);
        self.loads.extend(loads);
    }

    pub fn is_idle(&self) -> bool {
        self.commits.is_empty() && self.loads.is_empty()
    }

    /// On an error everything is kept, to be tried again. Loads come after the ticks, one of which
    /// may hold that character's departure.
    pub fn flush(&mut self, store: &mut impl Store) -> Result<Flushed> {
        let outage = &mut Outage::default();
        self.commit(store, outage)?;
        Ok(self.finish(store, outage))
    }

    fn commit(&self, store: &mut impl Store, outage: &mut Outage) -> Result<()> {
        if self.commits.is_empty() { Ok(()) } else { outage.unless(|| store.commit(&self.commits)) }
    }

    fn finish(&mut self, store: &mut impl Store, outage: &mut Outage) -> Flushed {
        Flushed {
            committed: self.commits.drain(..).next_back().map(|commit| commit.row.tick),
            loaded: self
                .loads
                .drain(..)
                .map(|id| (id, outage.unless(|| find(store, id))))
                .collect(),
        }
    }
}

/// [`Writer::flush`] for several zones, in one transaction. If the store refuses that, each goes
/// alone, so that one zone's error holds up no other.
pub fn flush_together(writers: &mut [&mut Writer], store: &mut impl Store) -> Vec<Result<Flushed>> {
    let (mut all, outage) = (Vec::new(), &mut Outage::default());
    let counts: Vec<_> = writers.iter().map(|writer| writer.commits.len()).collect();
    writers.iter_mut().for_each(|writer| all.append(&mut writer.commits));
    let is_stored = all.is_empty() || outage.unless(|| store.commit(&all)).is_ok();
    let (mut all, mut stored) = (all.into_iter(), Vec::new());
    for (writer, count) in writers.iter_mut().zip(counts) {
        writer.commits.extend(all.by_ref().take(count));
        stored.push(if is_stored { Ok(()) } else { writer.commit(store, outage) });
    }
    let finish = |(writer, stored): (&mut &mut Writer, Result<()>)| {
        stored.map(|()| writer.finish(store, outage))
    };
    writers.iter_mut().zip(stored).map(finish).collect()
}
