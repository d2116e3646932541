//! The witness keeps its own record of every tick that ran, out of reach of any crash, and holds
//! the store, each recovery and each client against it.

mod committed;
mod durability;
mod goods;
mod places;
mod views;

pub(crate) use committed::Committed;

use crate::report::{Checked, Tally, check};
use goods::Supply;
use std::collections::BTreeMap;
use std::sync::Arc;
use truetick_client::View;
use truetick_protocol::Confirmation;
use truetick_sim::content::Content;
use truetick_sim::*;

/// What a bot reports to.
pub(crate) trait Observer {
    fn tally(&mut self) -> &mut Tally;
    fn check_view(&mut self, viewer: EntityId, view: &View) -> Checked;
    fn confirmed(&mut self, player: EntityId, confirmation: &Confirmation) -> Checked;
}

impl Observer for Witness {
    fn tally(&mut self) -> &mut Tally {
        &mut self.tally
    }

    fn check_view(&mut self, viewer: EntityId, view: &View) -> Checked {
        let tick = Tick(view.tick());
        self.shown((tick, view.state_hash().0))?;
        self.moments[&tick].check_view(viewer, view)
    }

    fn confirmed(&mut self, player: EntityId, confirmation: &Confirmation) -> Checked {
        self.check_confirmation(player, confirmation)
    }
}

/// What the world's entities do not tell.
#[derive(Clone, Default)]
pub(crate) struct Books {
    offline: BTreeMap<EntityId, Arc<Character>>,
    /// Everything created, less everything destroyed.
    supply: Supply,
    characters_created: usize,
}

/// All that there was after one tick.
struct Moment {
    saved: Saved,
    content: Arc<Content>,
    books: Books,
}

impl Moment {
    fn entity(&self, id: EntityId) -> Option<&Entity> {
        let entities = &self.saved.entities;
        entities.binary_search_by_key(&id, |(id, _)| *id).ok().map(|index| &entities[index].1)
    }
}

#[derive(Default)]
pub(crate) struct Witness {
    pub tally: Tally,
    /// From tick 1. A recovery cuts off the ticks that the store never had.
    moments: BTreeMap<Tick, Moment>,
    /// The newest tick that anything outside the server has seen.
    shown: Tick,
    /// By actor, logical index and hash, since each zone has an index of its own.
    answers: BTreeMap<(EntityId, u64, u64), Answer>,
    /// When each intent with an id ran, by actor and the hash of its id and content.
    runs: BTreeMap<(EntityId, u64), Tick>,
}

impl Witness {
    fn books(&self) -> Option<&Books> {
        self.moments.last_key_value().map(|(_, moment)| &moment.books)
    }

    pub(crate) fn is_offline(&self, id: EntityId) -> bool {
        self.books().is_some_and(|books| books.offline.contains_key(&id))
    }

    /// Takes in what a tick did. [`Self::record`] must follow, with the world after it.
    pub(crate) fn follow(&mut self, inputs: &[Input], outcome: &Outcome) -> Checked<Books> {
        self.follow_from(self.books().cloned().unwrap_or_default(), inputs, outcome)
    }

    fn follow_from(
        &mut self,
        mut books: Books,
        inputs: &[Input],
        outcome: &Outcome,
    ) -> Checked<Books> {
        for (intent, verdict) in inputs.iter().filter_map(Input::intent).zip(&outcome.verdicts) {
            self.follow_intent(intent, verdict, outcome.tick)?;
        }
        for transfer in &outcome.ledger.transfers {
            self.tally.note(&format!("goods: {:?}", transfer.cause));
            books.supply.enter(transfer);
        }
        for id in &outcome.ledger.arrivals {
            let is_new = books.offline.remove(id).is_none();
            books.characters_created += usize::from(is_new);
            self.tally.note(if is_new { "character: created" } else { "character: came back" });
        }
        for character in &outcome.ledger.departures {
            books.offline.insert(character.id, Arc::new(character.clone()));
        }
        for event in &outcome.events {
            self.tally.note(match event {
                Event::Death { victim, .. } if victim.is_player() => "play: a player died",
                Event::Death { .. } => "play: a monster died",
                Event::LevelUp { .. } => "play: level gained",
                Event::QuestCompleted { .. } => "play: quest completed",
                Event::TookPortal { .. } => "play: took a portal",
                _ => continue,
            });
        }
        Ok(books)
    }

    fn follow_intent(&mut self, intent: &Intent, verdict: &Verdict, tick: Tick) -> Checked {
        if verdict.repeated {
            self.tally.note("intent: sent again and recalled");
            return Ok(());
        }
        let stamp = verdict.answer.stamp;
        self.answers.insert((intent.actor, stamp.index, stamp.hash), verdict.answer);
        let first = intent.receipt.and_then(|it| self.runs.insert((intent.actor, it.intent), tick));
        check!(IntentsRunOnce, first.is_none(), "{intent:?} ran in {first:?}, and again in {tick}");
        Ok(())
    }

    pub(crate) fn record(&mut self, books: Books, world: &World) -> Checked {
        self.tally.note("ticks");
        let moment = Moment { saved: world.save(), content: world.content().clone(), books };
        let entities: Vec<_> = moment.saved.entities.iter().collect();
        moment.books.check_places(world.tick(), &entities)?;
        moment.books.check_goods(world.tick(), entities)?;
        self.moments.insert(world.tick(), moment);
        Ok(())
    }
}
