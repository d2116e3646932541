//! Servers, bots and the clock that moves them.

use crate::bot::Bot;
use crate::bus::Bus;
use crate::checkers::History;
use crate::disk::Disk;
use crate::process::{Environment, Process};
use crate::report::{Checked, Checker, Violation};
use crate::rng::Rng;
use crate::worlds;
use std::sync::Arc;
use truetick_content::WorldPack;
use truetick_node::{Config, Event, Job, Node, NotPatched, open_world};
use truetick_sim::Secret;
use truetick_store::{ContentStore, Error};
use truetick_zone::Pipe;

pub(crate) const STEP_MS: u64 = 10;
/// Some day in 2023.
const BEGINNING_MS: u64 = 1_700_000_000_000;
const BOT_TURN_MS: u64 = 100;

/// A machine, on which one process runs after another.
pub(crate) struct Machine {
    pub process: Option<Process>,
    pub start_at_ms: u64,
    /// The world folder on it.
    pub folder: Arc<WorldPack>,
}

pub(crate) struct Simulation {
    pub env: Environment,
    pub machines: Vec<Machine>,
    pub bots: Vec<Bot>,
    /// Of dead processes, each with the time at which it reaches the database.
    pub late_writes: Vec<(u64, Job<Event<Pipe>>)>,
    /// Each process gets an id of its own.
    config: Config,
}

impl Simulation {
    /// Nothing fails in it until the caller says so.
    pub(crate) fn new(
        seed: u64,
        config: Config,
        machines: usize,
        bots: usize,
        folder: &Arc<WorldPack>,
    ) -> Self {
        let mut rng = Rng(!seed);
        let machine = |_| Machine { process: None, start_at_ms: 0, folder: folder.clone() };
        let bots = (0..bots).map(|number| Bot::new(number, rng.fork())).collect();
        let env = Environment {
            now_ms: BEGINNING_MS,
            disk: Disk::new(Secret::from_seed(seed)),
            bus: Bus::new(rng.fork()),
            history: History::default(),
            rng,
            is_store_slow: false,
            poisoned: None,
        };
        Self {
            env,
            machines: (0..machines).map(machine).collect(),
            bots,
            late_writes: Vec::new(),
            config,
        }
    }

    pub(crate) fn is_cluster(&self) -> bool {
        self.config.is_cluster
    }

    pub(crate) fn processes(&self) -> impl Iterator<Item = &Process> {
        self.machines.iter().filter_map(|machine| machine.process.as_ref())
    }

    /// Hands the event to a process that answers, if there is one.
    pub(crate) fn tell_any(&mut self, event: Event<Pipe>) {
        let now_ms = self.env.now_ms;
        let processes = self.machines.iter_mut().filter_map(|machine| machine.process.as_mut());
        if let Some(process) = self.env.rng.pick(processes.filter(|it| it.is_responsive(now_ms))) {
            process.handle(event, now_ms);
        }
    }

    pub(crate) fn step(&mut self) -> Checked {
        self.env.now_ms += STEP_MS;
        let now_ms = self.env.now_ms;
        self.env.disk.condition().now_ms = now_ms;
        for (_, mut job) in self.late_writes.extract_if(.., |(at_ms, _)| *at_ms <= now_ms) {
            self.env.history.tally.note("store: a dead node's write arrived");
            self.env.run(&mut job)?;
        }
        for index in 0..self.machines.len() {
            match &mut self.machines[index] {
                Machine { process: Some(process), .. } if process.has_stopped => {
                    self.end_process(index)?
                }
                Machine { process: Some(process), .. } => process.turn(&mut self.env)?,
                Machine { start_at_ms, .. } if now_ms >= *start_at_ms => {
                    self.start_process(index)?
                }
                _ => {}
            }
        }
        for (number, bot) in (0..).zip(&mut self.bots) {
            if (now_ms + number * STEP_MS).is_multiple_of(BOT_TURN_MS) {
                let processes = self.machines.iter_mut().filter_map(|it| it.process.as_mut());
                bot.turn(processes, &mut self.env)?;
            }
        }
        Ok(())
    }

    /// Opening writes too, so it may itself fail, any number of times.
    fn start_process(&mut self, index: usize) -> Checked {
        let (env, machine) = (&mut self.env, &mut self.machines[index]);
        self.config.id += 1;
        let opened = open_world(&mut env.disk.store, &self.config, machine.folder.clone());
        env.history.follow(&mut env.disk)?;
        match opened {
            Ok(opened) => {
                env.bus.subscribe(self.config.id);
                let node = Node::new(self.config.clone(), opened, env.now_ms);
                machine.process = Some(Process::new(self.config.id, node));
            }
            Err(NotPatched::Store(Error::Unavailable(_))) => machine.start_at_ms = env.now_ms + 200,
            Err(NotPatched::StillHeld(_)) => {
                env.history.tally.note("restart: its folder was refused");
                let stored = env.disk.store.content_version()?.expect("somebody holds something");
                machine.folder = worlds::with_hash(stored.hash).clone();
            }
            Err(error) => return Err(Violation(Checker::KeepsWorking, error.to_string())),
        }
        Ok(())
    }

    /// Another starts in a while.
    pub(crate) fn end_process(&mut self, index: usize) -> Checked {
        let (env, machine) = (&mut self.env, &mut self.machines[index]);
        let Some(process) = machine.process.take() else { return Ok(()) };
        env.bus.unsubscribe(process.id);
        self.bots.iter_mut().try_for_each(|bot| bot.lose_node(process.id, env))?;
        machine.start_at_ms =
            env.now_ms + env.rng.within(0..if self.config.is_cluster { 8_000 } else { 1_000 });
        // Alone, a server's lock keeps the next one out until its connections are gone.
        let late = process.into_write_in_flight().filter(|_| self.config.is_cluster);
        self.late_writes.extend(late.map(|job| (env.now_ms + env.rng.within(0..7_000), job)));
        Ok(())
    }
}
