//! The tick's end of a patch. It never waits.

use super::holders::Holders;
use crate::server::http::Edition;
use crate::server::socket::Socket;
use crate::server::status::Status;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use tokio::sync::oneshot;
use truetick_sim::content::Content;
use truetick_sim::{Character, Tick};
use truetick_zone::Zone;

/// The patch's tick once that is committed, or who stands in its way.
pub(in crate::server) type Verdict = Result<Tick, Holders>;

pub(in crate::server) enum Order {
    /// Answered once everyone who left unchecked is in the store.
    CheckDepartures(Arc<Content>, oneshot::Sender<()>),
    Patch {
        edition: Arc<Edition>,
        offline: Holders,
        answer: oneshot::Sender<Verdict>,
    },
    Abandon,
}

enum State {
    Idle,
    Checking {
        content: Arc<Content>,
        departed: Holders,
        first_tick: Tick,
        answer: Option<oneshot::Sender<()>>,
    },
    Committing {
        edition: Arc<Edition>,
        tick: Tick,
        answer: oneshot::Sender<Verdict>,
    },
}

pub(in crate::server) struct Gate {
    orders: Receiver<Order>,
    state: State,
}

impl Gate {
    pub(in crate::server) fn new() -> (Self, SyncSender<Order>) {
        let (sender, orders) = mpsc::sync_channel(1);
        (Self { orders, state: State::Idle }, sender)
    }

    /// While it is, somebody waits for commits.
    pub(in crate::server) fn is_busy(&self) -> bool {
        !matches!(self.state, State::Idle)
    }

    /// For the folder that the server starts on, which is checked before anything moves.
    pub(in crate::server) fn admit_checked(
        &mut self,
        edition: Arc<Edition>,
        zone: &mut Zone<Socket>,
    ) -> oneshot::Receiver<Verdict> {
        let (answer, answered) = oneshot::channel();
        self.admit(edition, answer, zone);
        answered
    }

    fn admit(
        &mut self,
        edition: Arc<Edition>,
        answer: oneshot::Sender<Verdict>,
        zone: &mut Zone<Socket>,
    ) {
        zone.patch(edition.pack.content.clone());
        self.state = State::Committing { edition, tick: zone.world().tick().after(1), answer };
    }

    /// The step must follow at once: a patch goes before its intents, so nobody can acquire
    /// anything between the last check and the patch.
    pub(in crate::server) fn before_step(&mut self, zone: &mut Zone<Socket>) {
        if matches!(self.state, State::Committing { .. }) {
            return;
        }
        let Ok(order) = self.orders.try_recv() else { return };
        match (order, std::mem::replace(&mut self.state, State::Idle)) {
            (Order::CheckDepartures(content, answer), _) => {
                let (departed, first_tick) = (Holders::default(), zone.world().tick().after(1));
                self.state =
                    State::Checking { content, departed, first_tick, answer: Some(answer) };
            }
            (Order::Patch { edition, offline, answer }, State::Checking { departed, .. }) => {
                let mut holders = departed;
                holders.check_zone(zone.world().entities(), &edition.pack.content);
                holders.merge(offline);
                if holders.is_empty() {
                    self.admit(edition, answer, zone);
                } else {
                    drop(answer.send(Err(holders)));
                }
            }
            (Order::Patch { .. } | Order::Abandon, _) => {}
        }
    }

    pub(in crate::server) fn note_departures(&mut self, departures: &[Character]) {
        if let State::Checking { content, departed, .. } = &mut self.state {
            departures.iter().for_each(|it| departed.check(it.id, &it.player, content));
        }
    }

    /// A client that is shown the new hash must find the new files.
    pub(in crate::server) fn before_publishing(&self, committed: Tick, status: &Status) {
        if let State::Committing { edition, tick, .. } = &self.state
            && *tick <= committed
        {
            status.set_edition(edition.clone());
        }
    }

    /// Whoever no longer waits for an answer needs none.
    pub(in crate::server) fn after_publishing(&mut self, committed: Tick) {
        match std::mem::replace(&mut self.state, State::Idle) {
            State::Committing { tick, answer, .. } if tick <= committed => {
                drop(answer.send(Ok(tick)));
            }
            unfinished => self.state = unfinished,
        }
        if let State::Checking { first_tick, answer, .. } = &mut self.state
            && let Some(answer) = answer.take_if(|_| *first_tick <= committed)
        {
            let _ = answer.send(());
        }
    }
}
