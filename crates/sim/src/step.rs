//! One tick: the clock, inputs, timers, walking, projectiles, portals, messages, and then the hash.

use crate::entity::Detail;
use crate::geometry::Pos;
use crate::hook_table::Hook;
use crate::ids::EntityId;
use crate::input::{Action, Input, Intent, Interaction};
use crate::mechanics::*;
use crate::memory::{Answer, Stamp};
use crate::outcome::{Outcome, Verdict};
use crate::prefetch::PREFETCHED;
use crate::refusal::Refusal;
use crate::saved::Head;
use crate::script::{budget, inbox, intents, minds, panels, runner, timers};
use crate::town::{council, errands};
use crate::value::Value;
use crate::world::World;
use crate::{catching_up, patching};

impl World {
    pub fn step(&mut self, inputs: &[Input]) -> Outcome {
        self.head.tick = self.head.tick.after(1);
        if !self.is_closed() {
            self.run_tick(inputs);
        }
        self.outcome.changes = self.entities.settle(&mut self.outcome.ledger.images);
        // The head still has the last tick's hash, which makes the chain.
        self.head.hash = self.keys.publish(&(&self.head, self.entities.hash_sum()));
        let Head { tick, hash, counters, .. } = self.head;
        Outcome { tick, hash, counters, clock: self.clock, ..std::mem::take(&mut self.outcome) }
    }

    fn run_tick(&mut self, inputs: &[Input]) {
        self.pathfinder.start_tick();
        self.town_pathfinder.start_tick();
        let goal = match inputs.first() {
            Some(Input::Time(told)) => Some(catching_up::set_clock(self, *told)),
            _ => None,
        };
        patching::follow_content(self);
        runner::run_triggered(self);
        goal.into_iter().for_each(|goal| catching_up::catch_up(self, goal, Self::wake));
        catching_up::set_rate(self, self.map.tick_rate);
        let first_index = self.head.counters.intents;
        for (index, input) in inputs.iter().enumerate() {
            if index % PREFETCHED == 0 {
                let coming = inputs[index..].iter().take(PREFETCHED).filter_map(Input::intent);
                self.entities.prefetch_details(coming.map(|intent| intent.actor));
            }
            match input {
                Input::Intent(intent) => {
                    let verdict = self.run_intent(intent, first_index);
                    self.outcome.verdicts.push(verdict);
                }
                Input::Create { id, name } => presence::create(self, *id, name),
                Input::Arrive(character) => presence::arrive(self, character),
                Input::Reconnect(id) => presence::reconnect(self, *id),
                Input::Disconnect(id) => presence::disconnect(self, *id),
                Input::Patch(content) => {
                    patching::patch(self, content);
                    catching_up::set_rate(self, self.map.tick_rate);
                }
                Input::Party { player, party } => {
                    parties::note(self, *player, |it| &mut it.party, *party)
                }
                Input::Guild { player, guild } => {
                    parties::note(self, *player, |it| &mut it.guild, guild.clone())
                }
                Input::Account { player, account } => {
                    parties::note(self, *player, |it| &mut it.account, Some(account.clone()))
                }
                Input::Time(_) => {}
                Input::Message(number, message) => inbox::receive(self, *number, message),
                Input::Divert { player, zone } => instances::divert(self, *player, zone),
                Input::Rename { player, name } => presence::rename(self, *player, name),
                Input::Command { player, command } => {
                    let result = commands::run(self, *player, command);
                    self.outcome.commands.push(result);
                }
            }
            runner::run_triggered_by(self, input.intent().map(|intent| intent.actor));
        }
        for due in self.entities.take_due(self.time()).chunks(PREFETCHED) {
            self.entities.prefetch_details(due.iter().copied());
            for &id in due {
                self.wake(id);
                runner::run_triggered(self);
            }
        }
        timers::fire_dates(self);
        // Last, so that a client that knows each order at the tick's end can repeat the walk.
        walkers::walk_everyone(self);
        projectiles::fly(self);
        runner::run_triggered(self);
        let closes = instances::is_due_to_close(self);
        if closes {
            hooks::trigger(self, Hook::Close, Vec::new);
            runner::run_triggered(self);
            instances::send_everyone_out(self);
        }
        self.announce_departures();
        portals::complete_departures(self);
        trade::review_all(self);
        messages::dispatch(self);
        panels::review_all(self);
        budget::pay_debts(self);
        trails::record(self);
        if closes { instances::write_off(self) } else { instances::note_occupation(self) }
    }

    /// Once for each player. A hook may send others off too.
    fn announce_departures(&mut self) {
        let (mut announced, mut index) = (std::mem::take(&mut self.announced_leaving), 0);
        while let Some(id) = self.leaving.get(index).map(|it| it.id) {
            if announced.insert(id) {
                self.announce_departure(id);
            }
            index += 1;
        }
    }

    fn announce_departure(&mut self, id: EntityId) {
        hooks::trigger(self, Hook::Leave, || vec![Value::Entity(id)]);
        runner::run_triggered(self);
    }

    fn run_intent(&mut self, intent: &Intent, first_index: u64) -> Verdict {
        let Intent { actor, receipt, .. } = *intent;
        let position = self.position(actor).unwrap_or_default();
        let recall = |receipt| self.player(actor).ok()?.memory.recall(receipt);
        if let Some(answer) = receipt.and_then(recall) {
            return Verdict { answer, repeated: true, position };
        }

        let (tick, index) = (self.head.tick, self.head.counters.intents);
        self.head.counters.intents += 1;
        let order = (index - first_index) as u32;
        let hash = self.keys.stamp(&(actor, tick, order, &intent.action));
        let refusal = self.act(intent, position).err();
        let answer = Answer { stamp: Stamp { tick, index, order, hash }, refusal };

        if let Some(receipt) = receipt
            && let Some(Detail::Player(player)) = self.entities.edit(actor)
        {
            player.memory.remember(receipt, answer);
            self.outcome.ledger.images.remembered.push((actor, receipt, answer));
        }
        Verdict { answer, repeated: false, position }
    }

    /// Every mechanic validates first and then applies, so a refusal changes nothing.
    fn act(&mut self, intent: &Intent, position: Pos) -> Result<(), Refusal> {
        let actor = intent.actor;
        let fighter = &self.player(actor)?.fighter;
        if intent.zone.as_ref().is_some_and(|zone| *zone != self.head.zone) {
            return Err(Refusal::WrongZone);
        }
        if matches!(intent.action, Action::ClosePanel) {
            panels::close(self, actor);
            return Ok(());
        }
        if fighter.is_dead() {
            return Err(Refusal::Dead);
        }
        if let Some(claimed) = intent.from {
            movement::ensure_plausible(self, fighter, position, claimed)?;
        }
        budget::admit(self, actor, &intent.action)?;
        // A custom intent's script is asked once its arguments are known to be as declared.
        if !matches!(intent.action, Action::Custom { .. }) {
            vetoes::before_action(self, actor, &intent.action)?;
        }
        match &intent.action {
            Action::ClosePanel => Ok(()),
            Action::Move { target, direction } => movement::order(self, actor, *target, *direction),
            Action::Attack { target, skill } => {
                skills::attack(self, actor, *target, skill.as_ref())
            }
            Action::UseSkill { skill, aim } => {
                skills::use_known(self, actor, skill, *aim, intent.lag)
            }
            Action::Interact { target, how } => self.interact(actor, *target, how),
            Action::Custom { name, arguments } => intents::custom(self, actor, name, arguments),
            Action::Trade(step) => trade::act(self, actor, step),
            Action::Inventory { item, how } => inventory::handle(self, actor, item, *how),
        }
    }

    fn interact(
        &mut self,
        actor: EntityId,
        named: EntityId,
        how: &Interaction,
    ) -> Result<(), Refusal> {
        let target = reach::as_seen_by(self, actor, named);
        match how {
            Interaction::Talk => dialogue::talk(self, actor, target),
            Interaction::Gather => gathering::gather(self, actor, target),
            Interaction::Pickup => loot::pick_up(self, actor, target),
            Interaction::Choose { index } => return intents::choose(self, actor, named, *index),
            Interaction::Use => objects::use_object(self, actor, target),
            Interaction::Browse => shops::browse(self, actor, target),
            Interaction::Buy { item, quantity, max_price } => {
                shops::buy(self, actor, target, item, *quantity, *max_price)
            }
            Interaction::Sell { item, quantity, min_price } => {
                shops::sell(self, actor, target, item, *quantity, *min_price)
            }
        }?;
        hooks::trigger(self, Hook::Interact, || {
            vec![Value::Entity(actor), Value::Entity(target), Value::text(how.kind())]
        });
        Ok(())
    }

    /// An entity has one timer, for the earliest of its deadlines. So each mechanic looks for
    /// itself whether its own has come, and asks again for the one that has not.
    fn wake(&mut self, id: EntityId) {
        if self.detail(id).and_then(Detail::notes).is_some_and(|notes| !notes.is_empty()) {
            timers::wake(self, id);
        }
        match self.detail(id) {
            Some(Detail::Player(_)) => {
                pulse::wake(self, id);
                death::wake(self, id);
                skills::wake(self, id);
                // While the character is still there.
                runner::run_triggered(self);
                if presence::is_due_to_log_out(self, id) {
                    self.announce_departure(id);
                    // A hook that sends it to another zone has it leave for there instead.
                    if self.is_leaving(id) {
                        self.announced_leaving.insert(id);
                    } else {
                        presence::log_out(self, id);
                    }
                }
            }
            Some(Detail::Creature(_)) => {
                pulse::wake(self, id);
                death::wake(self, id);
                skills::wake(self, id);
                minds::wake(self, id);
            }
            Some(Detail::Loot(_)) => loot::wake(self, id),
            Some(Detail::Node(_)) => gathering::wake(self, id),
            Some(Detail::Shop(_)) => stock::wake(self, id),
            Some(Detail::Person(_)) => errands::wake(self, id),
            Some(Detail::Council(_)) => council::wake(self, id),
            _ => {}
        }
    }
}
