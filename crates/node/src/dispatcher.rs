//! Tells zones that messages wait for them in the store, wakes those that sleep, and turns back
//! what has no receiver. Any word of it may be lost, so it also looks through the store now and then.

use crate::cluster::ClusterMessage;
use crate::content::{KnownContent, LiveContent};
use crate::directory::{Directory, Place};
use crate::effect::Effects;
use crate::event::JobResult;
use crate::job::Lane;
use crate::runner::ZoneEvent;
use std::collections::BTreeSet;
use truetick_sim::{Address, VecMap, ZoneId};
use truetick_store::{Error, Result, Store};

const SWEEP_EVERY_MS: u64 = 2_000;

#[derive(Default)]
pub(crate) struct Dispatcher {
    to_locate: BTreeSet<Address>,
    is_locating: bool,
    sweep_at_ms: u64,
}

impl Dispatcher {
    /// The store has their messages.
    pub(crate) fn note_sent<L: 'static>(
        &mut self,
        receivers: BTreeSet<Address>,
        directory: &mut Directory,
        effects: &mut Effects<L>,
    ) {
        for receiver in receivers {
            match &receiver {
                Address::Zone(zone) if directory.place(zone).is_some() => {
                    tell(zone, vec![receiver.clone()], directory, effects)
                }
                _ => _ = self.to_locate.insert(receiver),
            }
        }
    }

    pub(crate) fn next_deadline(&self) -> Option<u64> {
        (!self.is_locating).then_some(self.sweep_at_ms)
    }

    pub(crate) fn poll<L: 'static>(
        &mut self,
        now_ms: u64,
        content: &KnownContent,
        effects: &mut Effects<L>,
    ) {
        let sweeps = now_ms >= self.sweep_at_ms;
        if self.is_locating || self.to_locate.is_empty() && !sweeps {
            return;
        }
        self.is_locating = true;
        if sweeps {
            self.sweep_at_ms = now_ms + SWEEP_EVERY_MS;
        }
        let (mut receivers, content) = (std::mem::take(&mut self.to_locate), content.live.clone());
        let work = move |(): &mut (), store: &mut dyn Store| {
            if sweeps {
                receivers.extend(store.receivers_with_messages()?);
            }
            locate(store, &content, receivers)
        };
        effects.store(Lane::Requests, (), work, |(), located| JobResult::LocatedReceivers(located));
    }

    pub(crate) fn note_located<L: 'static>(
        &mut self,
        located: Result<VecMap<ZoneId, Vec<Address>>>,
        directory: &mut Directory,
        effects: &mut Effects<L>,
    ) {
        self.is_locating = false;
        match located {
            Ok(by_zone) => {
                by_zone.into_iter().for_each(|(zone, all)| tell(&zone, all, directory, effects))
            }
            Err(Error::Unavailable(_)) => {}
            Err(error) => tracing::error!("cannot find the receivers of messages: {error}"),
        }
    }
}

/// A zone that starts looks for its messages by itself.
fn tell<L: 'static>(
    zone: &ZoneId,
    receivers: Vec<Address>,
    directory: &mut Directory,
    effects: &mut Effects<L>,
) {
    match directory.place(zone) {
        Some(Place::Here(local)) => effects.tell(local.lease, ZoneEvent::MessagesWait(receivers)),
        Some(Place::There(node)) => {
            effects.send(node, ClusterMessage::MessagesWait(zone.clone(), receivers))
        }
        None => directory.want(zone),
    }
}

/// Characters that are offline are left out.
fn locate(
    store: &mut dyn Store,
    content: &LiveContent,
    receivers: BTreeSet<Address>,
) -> Result<VecMap<ZoneId, Vec<Address>>> {
    let (mut by_zone, mut characters) = (VecMap::<_, Vec<_>>::new(), Vec::new());
    for receiver in receivers {
        let zone = match &receiver {
            Address::Zone(zone) => zone,
            Address::Character(id) => {
                characters.push(*id);
                continue;
            }
        };
        // No message makes an instance.
        if zone.is_instance() && store.zone_with_id(zone)?.is_none() {
            store.turn_back(&receiver, true)?;
        } else if content.pack.content.map_of(zone).is_some() {
            by_zone.insert(zone.clone(), vec![receiver]);
        } else if store.content_version()?.is_some_and(|it| it.serial == content.serial) {
            store.turn_back(&receiver, false)?;
        }
    }
    for (id, zone) in store.zones_of(&characters)? {
        by_zone.entry(zone).or_default().push(Address::Character(id));
    }
    Ok(by_zone)
}
