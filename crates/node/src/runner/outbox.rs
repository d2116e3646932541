//! Turns what a zone reports into effects.

use super::messages::{ZoneEffect, ZoneReport};
use crate::query::{Answer, Asker};
use std::collections::VecDeque;
use truetick_sim::{TickRate, VecMap};
use truetick_zone::relay::{AnyLink, Remotes};
use truetick_zone::{Link, Report, Zone};

pub(super) struct Outbox<L> {
    pub effects: VecDeque<ZoneEffect<L>>,
    pub remotes: Remotes,
    /// Who waits for each command or character.
    askers: VecMap<u64, Asker>,
    last_ticket: u64,
}

impl<L: Link> Outbox<L> {
    pub(super) fn new() -> Self {
        let (effects, remotes, askers) = Default::default();
        Self { effects, remotes, askers, last_ticket: 0 }
    }

    pub(super) fn report(&mut self, report: ZoneReport<L>) {
        self.effects.push_back(ZoneEffect::Report(report));
    }

    pub(super) fn ticket_for(&mut self, asker: Asker) -> u64 {
        self.last_ticket += 1;
        self.askers.insert(self.last_ticket, asker);
        self.last_ticket
    }

    /// Once a tick, after the zone has written to its links.
    pub(super) fn deliver(&mut self, zone: &mut Zone<AnyLink<L>>, now_ms: u64) {
        self.pass_on(zone.take_reports());
        if !self.remotes.is_empty() {
            self.flush_remotes(zone.is_settled(), zone.rate(), now_ms);
        }
    }

    pub(super) fn deliver_last(&mut self, reports: Vec<Report<AnyLink<L>>>, now_ms: u64) {
        self.pass_on(reports);
        self.flush_remotes(false, TickRate::default(), now_ms);
        for asker in std::mem::take(&mut self.askers).into_values() {
            self.report(ZoneReport::Answer(asker, Answer::Interrupted));
        }
    }

    fn answer(&mut self, ticket: u64, answer: Answer) -> Option<ZoneReport<L>> {
        Some(ZoneReport::Answer(self.askers.remove(&ticket)?, answer))
    }

    fn pass_on(&mut self, reports: Vec<Report<AnyLink<L>>>) {
        for report in reports {
            let report = match report {
                Report::Player(event) => Some(ZoneReport::Player(Box::new(event))),
                Report::Command { ticket, result } => self.answer(ticket, Answer::Command(result)),
                Report::Character { ticket, character } => {
                    self.answer(ticket, Answer::Character(character))
                }
                Report::HandedOff(handoff) => {
                    handoff.send_back_if_remote().map(Box::new).map(ZoneReport::HandOff)
                }
            };
            self.effects.extend(report.map(ZoneEffect::Report));
        }
    }

    fn flush_remotes(&mut self, is_settled: bool, rate: TickRate, now_ms: u64) {
        let batches = self.remotes.flush(is_settled, rate, now_ms);
        self.effects.extend(batches.into_iter().map(|(to, down)| ZoneEffect::Down(to, down)));
    }
}
