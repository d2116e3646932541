//! Gives, calls, moves, mutes, bans and patches, through whichever node answers.

use crate::report::{Checked, check};
use crate::simulation::Simulation;
use crate::worlds::VERSIONS;
use std::sync::mpsc::{Receiver, Sender, channel};
use truetick_node::{Answer, Answered, Event, NotPatched, Patched, Query, Reply, Target};
use truetick_sim::{Address, Command, EntityId, Value};
use truetick_social::{GuildOrder, order_guild};
use truetick_store::groups::Rank;
use truetick_store::moderation::Sanction;
use truetick_zone::CommandResult;

const FOR_EVER_MS: u64 = 1 << 50;

enum Heard {
    /// With its quantity.
    Gift(u64, Answered),
    Command(Answered),
    Sanction(bool),
    Patch(Result<Patched, NotPatched>),
}

pub(crate) struct Moderator {
    sender: Sender<Heard>,
    heard: Receiver<Heard>,
    gifts_made: u64,
    calls_made: u64,
    /// To whom the newest gift of gold went.
    last_given: Option<EntityId>,
    /// Who may hold the item that only the first version of the world has.
    relic_holders: Vec<EntityId>,
    /// A patch to ask for then, just after the gift of a relic.
    patch_at_ms: Option<u64>,
}

fn order_about_guild(order: GuildOrder, simulation: &mut Simulation) {
    let env = &mut simulation.env;
    if let Ok(Ok(notices)) = order_guild(&mut env.disk.store, &order, env.now_ms) {
        env.history.tally.note("guild order: done");
        notices.into_iter().for_each(|notice| simulation.tell_any(Event::Announce(notice)));
    }
}

impl Moderator {
    pub(crate) fn new() -> Self {
        let (sender, heard) = channel();
        Self {
            sender,
            heard,
            gifts_made: 0,
            calls_made: 0,
            last_given: None,
            relic_holders: Vec::new(),
            patch_at_ms: None,
        }
    }

    fn reply<T>(&self, wrap: impl FnOnce(T) -> Heard + Send + 'static) -> Reply<T> {
        let sender = self.sender.clone();
        Box::new(move |answer| drop(sender.send(wrap(answer))))
    }

    fn command(
        &self,
        player: EntityId,
        command: Command,
        reply: Reply<Answered>,
        simulation: &mut Simulation,
    ) {
        let query = Query::Command { player, command };
        simulation.tell_any(Event::Ask(Target::Character(player), query, reply));
    }

    /// The newest gift, whose quantity is also its number.
    fn give_gold(&self, simulation: &mut Simulation) {
        let Some(player) = self.last_given else { return };
        let number = self.gifts_made;
        let command = Box::new(Command::Give { item: "gold".into(), quantity: number });
        let reply = self.reply(move |answered| Heard::Gift(number, answered));
        self.command(player, Command::Once { number, command }, reply, simulation);
    }

    /// As the game's backend would, now and then with the number of the last call.
    fn call(&mut self, player: EntityId, simulation: &mut Simulation) {
        let env = &mut simulation.env;
        self.calls_made += u64::from(!env.rng.one_in(3));
        let to = if env.rng.one_in(3) {
            Address::Zone("@hall".into())
        } else {
            Address::Character(player)
        };
        if env.disk.store.call(self.calls_made, to.clone(), "reward", Value::Nothing).is_ok() {
            simulation.tell_any(Event::Posted(to));
            self.command(player, Command::Stay, self.reply(Heard::Command), simulation);
        }
    }

    fn sanction(&self, player: EntityId, sanction: Sanction, simulation: &mut Simulation) {
        let reply =
            self.reply(|stored: truetick_store::Result<()>| Heard::Sanction(stored.is_ok()));
        simulation.tell_any(Event::Sanction(player, sanction, reply));
    }

    fn patch(&self, version: usize, simulation: &mut Simulation) {
        simulation.tell_any(Event::Patch(VERSIONS[version].clone(), self.reply(Heard::Patch)));
    }

    pub(crate) fn mute_or_unmute_all(&self, simulation: &mut Simulation) {
        for player in simulation.bots.iter().filter_map(|bot| bot.player()).collect::<Vec<_>>() {
            let until_ms = if simulation.env.rng.one_in(2) { FOR_EVER_MS } else { 0 };
            self.sanction(player, Sanction::Mute { until_ms, reason: "a test".into() }, simulation);
        }
    }

    /// At every step.
    pub(crate) fn act(&mut self, simulation: &mut Simulation) {
        let (now_ms, rng) = (simulation.env.now_ms, &mut simulation.env.rng);
        let choice = rng.within(0..6_000);
        if self.patch_at_ms.take_if(|at_ms| *at_ms <= now_ms).is_some() {
            return self.patch(1, simulation);
        }
        if choice >= 72 {
            return;
        }
        let Some(player) = rng.pick(simulation.bots.iter().filter_map(|bot| bot.player())) else {
            return;
        };
        match choice {
            0..12 => {
                (self.gifts_made, self.last_given) = (self.gifts_made + 1, Some(player));
                self.give_gold(simulation);
            }
            // As after a lost reply, whether or not the gift has been made by now.
            40..48 => self.give_gold(simulation),
            60..72 => self.call(player, simulation),
            48..51 => order_about_guild(GuildOrder::GiveRank(player, Rank::Leader), simulation),
            51 => order_about_guild(GuildOrder::Kick(player), simulation),
            12..18 => {
                let (zone, reply) =
                    (rng.pick(VERSIONS[0].content.zones()), self.reply(Heard::Command));
                self.command(player, Command::Teleport { zone, position: None }, reply, simulation);
            }
            18..20 => self.mute_or_unmute_all(simulation),
            20..22 => {
                let until_ms = if simulation.bots[0].player() == Some(player) {
                    FOR_EVER_MS
                } else {
                    now_ms + 2_000
                };
                self.sanction(
                    player,
                    Sanction::Ban { until_ms, reason: "a test".into() },
                    simulation,
                );
            }
            22..30 => self.patch(0, simulation),
            // The gift and the patch that removes it race each other.
            30..40 => {
                self.patch_at_ms = Some(now_ms + rng.within(0..120));
                self.relic_holders.push(player);
                let give = Command::Give { item: "relic".into(), quantity: 1 };
                self.command(player, give, self.reply(Heard::Command), simulation);
            }
            _ => {
                for holder in std::mem::take(&mut self.relic_holders) {
                    let take = Command::Take { item: "relic".into(), quantity: 1 };
                    self.command(holder, take, self.reply(Heard::Command), simulation);
                }
            }
        }
    }

    pub(crate) fn check_answers(&mut self, simulation: &mut Simulation) -> Checked {
        let history = &mut simulation.env.history;
        for heard in self.heard.try_iter() {
            let what = match heard {
                Heard::Gift(quantity, Ok((zone, Answer::Command(CommandResult::Done(tick))))) => {
                    history.check_gift(quantity, zone, tick).map(|()| "command: done")?
                }
                Heard::Command(Ok((_, Answer::Command(CommandResult::Done(_))))) => "command: done",
                Heard::Gift(_, Ok(_)) | Heard::Command(Ok(_)) => "command: refused",
                Heard::Gift(_, Err(_)) | Heard::Command(Err(_)) => "command: unanswered",
                Heard::Sanction(true) => "sanction: imposed",
                Heard::Sanction(false) => "sanction: failed",
                Heard::Patch(Ok(Patched { is_changed: true, .. })) => "patch: done",
                Heard::Patch(Ok(_)) => "patch: nothing to do",
                Heard::Patch(Err(NotPatched::StillHeld(_))) => "patch: refused",
                Heard::Patch(Err(reason)) => {
                    check!(KeepsWorking, !matches!(reason, NotPatched::OtherWorld(_)), "{reason}");
                    "patch: failed"
                }
            };
            history.tally.note(what);
        }
        Ok(())
    }
}
