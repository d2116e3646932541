//! One run: a stormy stretch of faults and restarts, a calm one in which every bot must get on
//! with its game, and a last power cut.

use crate::bot::Bot;
use crate::checkers::Witness;
use crate::dice::Dice;
use crate::disk::Disk;
use crate::editions::EDITIONS;
use crate::report::{Checked, Checker, Failure, Plant, Tally, Violation, check};
use crate::server::{Server, Settings, unless_unavailable};
use crate::tables::Write;
use truetick_sim::Secret;
use truetick_store::{Retention, Route};

const ROUND_MS: u64 = 100;
const STORMY_ROUNDS: u64 = 600;
const CALM_ROUNDS: u64 = 100;

/// Runs one seed. The same arguments always give the same result.
pub fn run(seed: u64, plant: Option<Plant>) -> Result<Tally, Failure> {
    catch(seed, || storm(seed, plant))
}

/// The same for several nodes and zones.
pub fn run_cluster(seed: u64, plant: Option<Plant>) -> Result<Tally, Failure> {
    catch(seed, || crate::cluster::storm(seed, plant))
}

fn catch(
    seed: u64,
    run: impl FnOnce() -> Checked<Tally> + std::panic::UnwindSafe,
) -> Result<Tally, Failure> {
    let panicked = |_| Err(Violation(Checker::KeepsWorking, "something panicked".into()));
    let result = std::panic::catch_unwind(run).unwrap_or_else(panicked);
    result.map_err(|Violation(checker, message)| Failure { seed, checker, message })
}

fn storm(seed: u64, plant: Option<Plant>) -> Checked<Tally> {
    let mut dice = Dice(seed);
    let settings = Settings {
        checkpoint_ticks: dice.within(20..150) as u32,
        retention: Retention {
            max_bytes: dice.within(0..600_000),
            max_age_seconds: dice.within(0..120),
        },
        plant,
    };
    let mut simulation = Simulation::new(seed, dice.within(4..9) as usize, settings);
    simulation.disk.dice = Some(dice.fork());
    simulation.disk.skips_syncs = plant == Some(Plant::SkippedSync);
    let mut server = simulation.start()?;
    for _ in 0..STORMY_ROUNDS {
        simulation.change_weather(&mut server);
        simulation.round(&mut server)?;
        if simulation.disk.has_killed || dice.one_in(200) {
            server = simulation.restart(server)?;
        }
    }
    simulation.calm_down(server)?;
    simulation.witness.tally.add(simulation.disk.tally);
    Ok(simulation.witness.tally)
}

pub(crate) struct Simulation {
    pub disk: Disk,
    pub bots: Vec<Bot>,
    witness: Witness,
    dice: Dice,
    settings: Settings,
    edition: usize,
    now_ms: u64,
}

impl Simulation {
    pub(crate) fn new(seed: u64, bots: usize, settings: Settings) -> Self {
        let mut dice = Dice(!seed);
        Self {
            disk: Disk::new(Secret::from_seed(seed)),
            bots: (0..bots).map(|number| Bot::new(number, settings.plant, dice.fork())).collect(),
            witness: Witness::default(),
            dice,
            settings,
            edition: 0,
            now_ms: 0,
        }
    }

    /// Recovery writes too, so it may itself be cut short, any number of times.
    pub(crate) fn start(&mut self) -> Checked<Server> {
        loop {
            let (content, dice) = (&EDITIONS[self.edition], self.dice.fork());
            let can_run_again = self.disk.tables.is_newest_checkpoint_usable();
            let started = Server::start(&mut self.disk, content, self.settings, dice, self.now_ms);
            if let Some((server, route)) = unless_unavailable(started)? {
                // The ledger is also the way out of a journal that does not replay, and would hide one.
                let is_needless = can_run_again && matches!(route, Route::Ledger { .. });
                check!(KeepsWorking, !is_needless, "a sound journal did not run again");
                self.witness.check_recovery(server.zone.world(), route, &self.disk)?;
                self.witness.check_audit(&mut self.disk)?;
                return Ok(server);
            }
            self.witness.tally.note("recovery: failed, and was tried again");
            self.disk.is_full = false;
            self.crash();
        }
    }

    pub(crate) fn round(&mut self, server: &mut Server) -> Checked {
        self.now_ms += ROUND_MS;
        for bot in &mut self.bots {
            bot.turn(server, &mut self.disk, &mut self.witness, self.now_ms)?;
        }
        server.round(&mut self.disk, &mut self.witness, self.now_ms)
    }

    fn change_weather(&mut self, server: &mut Server) {
        self.disk.is_full ^= self.dice.one_in(if self.disk.is_full { 15 } else { 300 });
        server.is_store_slow ^= self.dice.one_in(if server.is_store_slow { 30 } else { 120 });
        if server.is_store_slow {
            self.witness.tally.note("store: slow");
        }
    }

    fn crash(&mut self) {
        let is_power_cut = !self.dice.one_in(3);
        self.witness.tally.note(if is_power_cut {
            "restart: power cut"
        } else {
            "restart: killed"
        });
        self.disk.crash(&mut self.dice, is_power_cut);
    }

    fn restart(&mut self, server: Server) -> Checked<Server> {
        if !self.disk.has_killed && self.dice.one_in(4) {
            self.witness.tally.note("restart: clean stop");
            server.stop(&mut self.disk, &self.witness, self.now_ms)?;
        }
        self.bots.iter_mut().try_for_each(|bot| bot.lose_server(&mut self.witness, self.now_ms))?;
        self.crash();
        if self.dice.one_in(4) {
            self.witness.tally.note("restart: upgraded");
            // The last chance to run these ticks again.
            self.witness.check_replay(&mut self.disk)?;
            self.disk.tamper(Write::AgeRules);
        }
        if self.dice.one_in(5) {
            self.disk.damage_newest_checkpoint();
        }
        if self.dice.one_in(4) {
            self.witness.tally.note("restart: changed content");
            self.edition = 1 - self.edition;
        }
        self.start()
    }

    fn calm_down(&mut self, mut server: Server) -> Checked {
        (self.disk.dice, self.disk.is_full, server.is_store_slow) = (None, false, false);
        self.bots.iter_mut().for_each(|bot| bot.is_steady = true);
        let since = server.zone.world().tick().0;
        (0..CALM_ROUNDS).try_for_each(|_| self.round(&mut server))?;
        let stuck = self.bots.iter().position(|bot| bot.last_confirmed_tick() <= since);
        check!(
            KeepsWorking,
            stuck.is_none(),
            "bot {stuck:?} got nothing done once the faults ended"
        );
        self.disk.crash(&mut self.dice, true);
        self.start()?;
        self.witness.check_replay(&mut self.disk)
    }
}
