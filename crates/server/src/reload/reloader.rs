//! The thread that reads and checks the world folder, one reload at a time.

use super::watch::{POLL_EVERY, Watch};
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError};
use std::time::Duration;
use tokio::sync::oneshot;
use truetick_content::{Problems, WorldPack, currency_change, load_dir, origin_moves};
use truetick_host::NodeHandle;
use truetick_host::system::spawn;
use truetick_node::{NotPatched, Patched};
use truetick_protocol::Hash;
use truetick_sim::Tick;
use truetick_sim::content::Content;

const MAX_WAITING: usize = 8;

pub(crate) struct Reloaded {
    pub is_changed: bool,
    /// In the start zone: of the patch, or else the newest committed.
    pub tick: Tick,
    pub content_hash: u64,
    pub warnings: Vec<String>,
}

pub(crate) enum NotReloaded {
    Problems(Problems),
    NotPatched(NotPatched),
    Busy,
    Stopped,
}

impl fmt::Display for NotReloaded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Problems(problems) => problems.fmt(f),
            Self::NotPatched(reason) => reason.fmt(f),
            Self::Busy => write!(f, "{MAX_WAITING} reloads are waiting already"),
            Self::Stopped => f.write_str("the server is stopping"),
        }
    }
}

type Answer = Result<Reloaded, NotReloaded>;

/// Where to ask for a reload.
pub(crate) struct Reloads(SyncSender<oneshot::Sender<Answer>>);

impl Reloads {
    pub(crate) async fn ask(&self) -> Answer {
        let (answer, answered) = oneshot::channel();
        self.0.try_send(answer).map_err(|error| match error {
            TrySendError::Full(_) => NotReloaded::Busy,
            TrySendError::Disconnected(_) => NotReloaded::Stopped,
        })?;
        answered.await.map_err(|_| NotReloaded::Stopped)?
    }
}

pub(crate) struct Reloader {
    pub folder: PathBuf,
    pub node: NodeHandle,
}

impl Reloader {
    /// The thread ends when the result is dropped.
    pub(crate) fn start(self, is_watching: bool) -> std::io::Result<Reloads> {
        let (sender, requests) = mpsc::sync_channel(MAX_WAITING);
        spawn("reload", move || self.run(&requests, is_watching))?;
        Ok(Reloads(sender))
    }

    fn run(&self, requests: &Receiver<oneshot::Sender<Answer>>, is_watching: bool) {
        let mut watch = Watch::new(&self.folder);
        loop {
            match requests.recv_timeout(if is_watching { POLL_EVERY } else { Duration::MAX }) {
                // Whoever has stopped waiting finds the outcome in the log.
                Ok(answer) => drop(answer.send(self.patch_and_log(load_dir(&self.folder)))),
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) if watch.has_settled_anew() => {
                    let loaded = load_dir(&self.folder);
                    // Otherwise it may be half of a save, and the watch will fire again.
                    if watch.is_still_settled() {
                        drop(self.patch_and_log(loaded));
                    }
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }

    fn patch_and_log(&self, loaded: Result<WorldPack, Problems>) -> Answer {
        let answer = loaded.map_err(NotReloaded::Problems).and_then(|pack| self.patch(pack));
        match &answer {
            Ok(Reloaded { is_changed: true, tick, content_hash, warnings }) => {
                warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
                tracing::info!("patched at tick {tick}: the content is {}", Hash(*content_hash));
            }
            Ok(_) => tracing::info!("the world runs on what its folder says"),
            Err(reason @ NotReloaded::NotPatched(NotPatched::Unconfirmed)) => {
                tracing::warn!("{reason}")
            }
            Err(reason) => tracing::error!("not patched, and the world runs as before:\n{reason}"),
        }
        answer
    }

    fn patch(&self, pack: WorldPack) -> Answer {
        let (content_hash, mut warnings) = (pack.content.hash, pack.warnings.clone());
        // Held to the end, so that its memory is freed here and not by a tick.
        let running = self.node.pack();
        warnings.extend(origin_moves(&running.content, &pack.content).unwrap_or_default());
        warnings.extend(currency_change(&running.content, &pack.content));
        warnings.extend(stranded_creatures(&running.content, &pack.content));
        let patched = self.node.patch(Arc::new(pack)).ok_or(NotReloaded::Stopped)?;
        let Patched { is_changed, tick } = patched.map_err(NotReloaded::NotPatched)?;
        Ok(Reloaded { is_changed, tick, content_hash, warnings })
    }
}

/// Each zone's log names the ones that it has. This tells whoever asked for the reload.
fn stranded_creatures(old: &Content, new: &Content) -> impl Iterator<Item = String> {
    let may_be_spawned =
        old.scripting.scripts.iter().any(|it| it.source.contains("spawn_creature"));
    let is_gone =
        |id: &&_| !new.creatures.contains_key(*id) && !new.replacements.creatures.contains_key(*id);
    old.creatures.keys().filter(move |_| may_be_spawned).filter(is_gone).map(|id| {
        format!(
            "the creature `{id}` is gone, and `[replaced.creatures]` does not name it: any that a \
             script spawned and gave variables waits unseen, and the others are deleted"
        )
    })
}
