//! Takes what a zone reports to whom it concerns.

use super::AnyLink;
use crate::server::cluster::Letter;
use crate::server::node::Node;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use tokio::sync::oneshot;
use truetick_protocol::{ErrorCode, Fault};
use truetick_sim::EntityId;
use truetick_zone::relay::Remotes;
use truetick_zone::{Happening, Notice, Report, Ruling};

#[derive(Default)]
pub(super) struct Outbox {
    pub remotes: Remotes,
    tickets: BTreeMap<u64, oneshot::Sender<Ruling>>,
    last_ticket: u64,
    /// Who entered while the node was too busy to hear of it. Bans and parties depend on these.
    unheard: BTreeSet<EntityId>,
}

impl Outbox {
    pub(super) fn ticket_for(&mut self, answer: oneshot::Sender<Ruling>) -> u64 {
        self.last_ticket += 1;
        self.tickets.insert(self.last_ticket, answer);
        self.last_ticket
    }

    pub(super) fn is_awaited(&self) -> bool {
        !self.tickets.is_empty()
    }

    /// Once a tick, after the zone has written to its links.
    pub(super) fn deliver(
        &mut self,
        node: &Arc<Node>,
        reports: Vec<Report<AnyLink>>,
        is_settled: bool,
    ) {
        self.unheard
            .retain(|&player| node.happenings.try_send(Happening::Entered(player)).is_err());
        for report in reports {
            match report {
                Report::Happened(happening) => self.pass_on(node, happening),
                // Whoever no longer waits for an answer needs none.
                Report::Ruled { ticket, ruling } => {
                    drop(self.tickets.remove(&ticket).map(|it| it.send(ruling)))
                }
                Report::Travelling(traveller) => {
                    traveller.send_back_if_remote().into_iter().for_each(|it| node.enter(it))
                }
            }
        }
        for (to, down) in self.remotes.flush(is_settled, node.status.now_ms()) {
            node.send(to, &Letter::Down(down));
        }
    }

    fn pass_on(&mut self, node: &Node, happening: Happening) {
        match node.happenings.try_send(happening).map_err(|error| error.into_inner()) {
            Ok(()) | Err(Happening::Left(_)) => {}
            Err(Happening::Entered(player)) => _ = self.unheard.insert(player),
            Err(Happening::Asked { player, .. }) => {
                let fault = Fault::new(ErrorCode::QueueFull, "the server is too busy for this");
                node.announce_here(Notice::Refuse { player, fault });
            }
        }
    }
}
