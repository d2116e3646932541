//! The load: SDK clients on one thread, each acting in its own millisecond of the tick.

use crate::args::Args;
use crate::behaviour::{Behaviour, Wish};
use crate::interrupt;
use crate::probe::{Observations, PROBES, Probe};
use crate::progress::Progress;
use crate::random::Random;
use crate::scenario::Scenario;
use anyhow::{Context, Result, bail, ensure};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use truetick_client::{Client, Error, Options};
use truetick_protocol::{TICK_RATE, Tally, Verbosity, close};

const TICK_MS: usize = 1000 / TICK_RATE as usize;
const JOINS_AT_ONCE: usize = 64;
const JOIN_TIMEOUT: Duration = Duration::from_secs(30);

/// A probe acts this much later in each tick, so that its waits are those of every phase.
const PROBE_DRIFT_MS: u64 = 37;

struct Bot {
    client: Client,
    behaviour: Box<dyn Behaviour>,
}

pub(crate) struct Bots {
    all: Vec<Bot>,
    /// Who acts in each millisecond of a tick.
    phases: Vec<Vec<usize>>,
    random: Random,
    start: Instant,
    next_ms: u64,
    /// For the first bots.
    probes: Vec<Probe>,
    observed: Observations,
    wishes: Vec<Wish>,
    chats: u64,
    refused: u64,
}

/// Over all bots, since they joined.
#[derive(Default)]
pub(crate) struct Totals {
    pub(crate) bytes: u64,
    pub(crate) snapshots: u64,
    pub(crate) verified: u64,
    pub(crate) failed_intents: u64,
    pub(crate) dropped: u64,
    pub(crate) chats: u64,
    pub(crate) playing: u64,
    /// Of those who do not decode, and how many they are.
    pub(crate) counted: (Tally, u64),
    /// Turned away with 1013.
    pub(crate) refused: u64,
}

impl Bots {
    /// Nobody acts until everyone has joined.
    pub(crate) fn join(url: &str, scenario: Scenario, args: &Args) -> Result<Self> {
        let mut random = Random::new();
        let bot = |(number, client)| {
            let behaviour = scenario.behaviour(args, number, &client, &mut random);
            Ok(Bot { behaviour: behaviour.context("a bot does not see itself")?, client })
        };
        let all: Vec<_> =
            connect_all(url, scenario, args)?.into_iter().map(bot).collect::<Result<_>>()?;
        let mut phases = vec![Vec::new(); TICK_MS];
        for index in PROBES..all.len() {
            phases[(random.fraction() * TICK_MS as f64) as usize].push(index);
        }
        Ok(Self {
            probes: all.iter().take(PROBES).map(|_| Probe::default()).collect(),
            refused: u64::from(args.players) - all.len() as u64,
            all,
            phases,
            random,
            start: Instant::now(),
            next_ms: 0,
            observed: Observations::default(),
            wishes: Vec::new(),
            chats: 0,
        })
    }

    pub(crate) fn play_phase(&mut self, what: &str, seconds: u32) -> Result<()> {
        let mut progress = Progress::start(&format!("{what} for {seconds} s"), seconds.into());
        (1..=seconds).try_for_each(|second| {
            self.play_for(Duration::from_secs(1)).map(|()| progress.show(second.into()))
        })
    }

    /// Milliseconds that were missed are caught up with, so the rate of intents holds.
    pub(crate) fn play_for(&mut self, duration: Duration) -> Result<()> {
        let end = Instant::now() + duration;
        while Instant::now() < end {
            interrupt::check()?;
            let due = self.start + Duration::from_millis(self.next_ms);
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            let (tick, phase) = (self.next_ms / TICK_MS as u64, self.next_ms as usize % TICK_MS);
            for place in 0..self.phases[phase].len() {
                self.take_turn(self.phases[phase][place])?;
            }
            for index in 0..self.probes.len() {
                let client = &mut self.all[index].client;
                poll(client)?;
                if let Some(code) = client.close_code() {
                    bail!("a probe's connection closed with code {code}");
                }
                self.probes[index].look(client, &mut self.observed);
                if ((tick * PROBE_DRIFT_MS) as usize + index * TICK_MS / PROBES) % TICK_MS == phase
                {
                    self.take_turn(index)?;
                }
            }
            self.next_ms += 1;
        }
        Ok(())
    }

    fn take_turn(&mut self, index: usize) -> Result<()> {
        let Bot { client, behaviour } = &mut self.all[index];
        poll(client)?;
        behaviour.wish(client, &mut self.random, &mut self.wishes);
        for wish in self.wishes.drain(..) {
            let sent = match (wish, self.probes.get_mut(index)) {
                (Wish::Act(action), Some(probe)) => {
                    client.send(action).map(|id| probe.note_sent(id))
                }
                (Wish::Act(action), None) => client.send(action).map(drop),
                (Wish::Say(words), _) => client.chat(words).map(|()| self.chats += 1),
            };
            match sent {
                // These show as `dropped`, and as fewer intents at the server.
                Ok(()) | Err(Error::Closed(_) | Error::Backlog) => {}
                Err(error) => return Err(error).context("a bot cannot send"),
            }
        }
        Ok(())
    }

    pub(crate) fn totals(&self) -> Totals {
        let (chats, refused, playing) = (self.chats, self.refused, self.all.len() as u64);
        let mut totals = Totals { chats, refused, playing, ..Totals::default() };
        for Bot { client, .. } in &self.all {
            let counts = client.counts();
            let (tally, (sum, bots)) = (client.tally(), &mut totals.counted);
            *bots += u64::from(tally.snapshots > 0);
            sum.event_bytes += tally.event_bytes;
            sum.block_bytes.iter_mut().zip(tally.block_bytes).for_each(|(sum, it)| *sum += it);
            totals.bytes += counts.bytes;
            totals.snapshots += counts.snapshots;
            totals.verified += counts.verified;
            totals.failed_intents += counts.failed_intents;
            totals.dropped += u64::from(client.close_code().is_some());
        }
        totals
    }

    /// Since the last call.
    pub(crate) fn take_observations(&mut self) -> Observations {
        std::mem::take(&mut self.observed)
    }
}

/// A closed connection is a figure of the run. A wrong view spoils the run.
fn poll(client: &mut Client) -> Result<()> {
    match client.poll() {
        Ok(()) | Err(Error::Closed(_)) => {}
        Err(error) => bail!("{}: {error}", client.welcome().name),
    }
    match client.last_mismatch() {
        Some(mismatch) => bail!("the view of {} went wrong: {mismatch}", client.welcome().name),
        None => Ok(()),
    }
}

/// In the order of their numbers. A join waits for a tick, so several run at once.
fn connect_all(url: &str, scenario: Scenario, args: &Args) -> Result<Vec<(u32, Client)>> {
    let players = args.players;
    let mut progress = Progress::start(&format!("joining {players} players"), players.into());
    let mut options = Options::new().codec(args.codec).sync(args.sync).verbosity(Verbosity::Lean);
    if let Some(certificate) = &args.tls_cert {
        options = options.trust(&std::fs::read(certificate)?)?;
    }
    let connect = |number: u32| {
        let options = options.clone().name(format!("walker-{number}")).timeout(JOIN_TIMEOUT);
        Client::connect(url, options.count_only(!scenario.decodes(number)))
    };
    let next_number = &AtomicU32::new(0);
    std::thread::scope(|scope| {
        // Leaving this closure drops the receiver, which stops the threads.
        let (sender, receiver) = mpsc::sync_channel(players as usize);
        for sender in vec![sender; JOINS_AT_ONCE] {
            scope.spawn(move || {
                while let number = next_number.fetch_add(1, Ordering::Relaxed)
                    && number < players
                    && sender.send((number, connect(number))).is_ok()
                {}
            });
        }
        let (mut joined, mut refused) = (Vec::new(), 0);
        while joined.len() + refused < players as usize {
            progress.show(joined.len() as u64);
            interrupt::check()?;
            std::thread::sleep(Duration::from_millis(TICK_MS as u64));
            for (number, client) in receiver.try_iter() {
                if args.url.is_some() && matches!(client, Err(Error::Closed(close::UNAVAILABLE))) {
                    refused += 1;
                    continue;
                }
                let client = client.with_context(|| format!("walker-{number} cannot join"))?;
                joined.push((number, client));
            }
            // Those who wait must keep reading, or the server would find them slow.
            joined.iter_mut().try_for_each(|(_, client)| poll(client))?;
        }
        joined.sort_by_key(|(number, _)| *number);
        ensure!(
            !joined.is_empty(),
            "the server turned every bot away (1013): it is full or overloaded"
        );
        Ok(joined)
    })
}
