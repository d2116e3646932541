//! The load: SDK clients on one thread, each acting in its own millisecond of the tick.

use super::interrupt;
use super::scenario::{Behaviour, Scenario};
use super::walker::Random;
use anyhow::{Context, Result, bail};
use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use truetick_client::{Client, Error, Options};
use truetick_protocol::{Codec, Position, TICK_RATE};

const TICK_MS: usize = 1000 / TICK_RATE as usize;
const JOINS_AT_ONCE: usize = 32;
const JOIN_TIMEOUT: Duration = Duration::from_secs(30);
/// These decode everything and check `viewHash`. The first is the probe. If all did, the bots
/// would need more cores than the server.
const DECODING_BOTS: u32 = 4;

struct Bot {
    client: Client,
    behaviour: Box<dyn Behaviour>,
}

pub(super) struct Bots {
    all: Vec<Bot>,
    /// Who acts in each millisecond of a tick.
    phases: Vec<Vec<usize>>,
    random: Random,
    start: Instant,
    next_ms: u64,
    probe: Probe,
}

/// Over all bots, since they joined.
#[derive(Default)]
pub(super) struct Totals {
    pub(super) bytes: u64,
    pub(super) snapshots: u64,
    pub(super) verified: u64,
    pub(super) failed_intents: u64,
    pub(super) dropped: u64,
}

/// What the probe decoded, summed over its snapshots.
#[derive(Default)]
pub(super) struct Sight {
    pub(super) snapshots: u64,
    pub(super) seen: u64,
    pub(super) moved: u64,
    pub(super) farthest_units: f64,
}

#[derive(Default)]
struct Probe {
    tick: u64,
    positions: HashMap<String, Position>,
    sight: Sight,
}

impl Bots {
    /// Nobody acts until everyone has joined.
    pub(super) fn join(url: &str, scenario: Scenario, players: u32, codec: Codec) -> Result<Self> {
        let mut random = Random::new();
        let bot = |client| {
            let behaviour = scenario.behaviour(players, &client, &mut random);
            Ok(Bot { behaviour: behaviour.context("a bot does not see itself")?, client })
        };
        let clients = connect_all(url, players, codec)?;
        let all: Vec<_> = clients.into_iter().map(bot).collect::<Result<_>>()?;
        let mut phases = vec![Vec::new(); TICK_MS];
        for index in 0..all.len() {
            phases[(random.fraction() * TICK_MS as f64) as usize].push(index);
        }
        Ok(Self { all, phases, random, start: Instant::now(), next_ms: 0, probe: Probe::default() })
    }

    /// Milliseconds that were missed are caught up with, so the rate of intents holds.
    pub(super) fn play_for(&mut self, duration: Duration) -> Result<()> {
        let end = Instant::now() + duration;
        while Instant::now() < end {
            interrupt::check()?;
            let due = self.start + Duration::from_millis(self.next_ms);
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            for &index in &self.phases[self.next_ms as usize % TICK_MS] {
                let Bot { client, behaviour } = &mut self.all[index];
                poll(client)?;
                match behaviour.next_action(client, &mut self.random).map(|it| client.send(it)) {
                    // These show as `dropped`, and as fewer intents at the server.
                    None | Some(Ok(_) | Err(Error::Closed(_) | Error::Backlog)) => {}
                    Some(Err(error)) => return Err(error).context("a bot cannot send"),
                }
            }
            self.probe.look(&mut self.all[0].client)?;
            self.next_ms += 1;
        }
        Ok(())
    }

    pub(super) fn totals(&self) -> Totals {
        let mut totals = Totals::default();
        for Bot { client, .. } in &self.all {
            let counts = client.counts();
            totals.bytes += counts.bytes;
            totals.snapshots += counts.snapshots;
            totals.verified += counts.verified;
            totals.failed_intents += counts.failed_intents;
            totals.dropped += u64::from(client.close_code().is_some());
        }
        totals
    }

    /// Since the last call.
    pub(super) fn take_sight(&mut self) -> Sight {
        std::mem::take(&mut self.probe.sight)
    }
}

impl Probe {
    /// Called every millisecond, so as to see each snapshot by itself.
    fn look(&mut self, client: &mut Client) -> Result<()> {
        poll(client)?;
        if let Some(code) = client.close_code() {
            bail!("the probe's connection closed with code {code}");
        }
        let Some(me) = client.me().filter(|_| client.view().tick() != self.tick) else {
            return Ok(());
        };
        self.tick = client.view().tick();
        self.sight.snapshots += 1;
        for other in client.view().entities().filter(|other| other.id != me.id) {
            let (here, there) = (me.position, other.position);
            let distance =
                (there.x.units() - here.x.units()).hypot(there.y.units() - here.y.units());
            let before = self.positions.insert(other.id.clone(), there);
            self.sight.seen += 1;
            self.sight.moved += u64::from(before != Some(there));
            self.sight.farthest_units = self.sight.farthest_units.max(distance);
        }
        Ok(())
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
fn connect_all(url: &str, players: u32, codec: Codec) -> Result<Vec<Client>> {
    let connect = |number: u32| {
        let options = Options::new().name(format!("walker-{number}")).codec(codec);
        Client::connect(url, options.timeout(JOIN_TIMEOUT).count_only(number >= DECODING_BOTS))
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
        let mut joined = Vec::new();
        while joined.len() < players as usize {
            interrupt::check()?;
            std::thread::sleep(Duration::from_millis(TICK_MS as u64));
            for (number, client) in receiver.try_iter() {
                let client = client.with_context(|| format!("walker-{number} cannot join"))?;
                joined.push((number, client));
            }
            // Those who wait must keep reading, or the server would find them slow.
            joined.iter_mut().try_for_each(|(_, client)| poll(client))?;
        }
        joined.sort_by_key(|(number, _)| *number);
        Ok(joined.into_iter().map(|(_, client)| client).collect())
    })
}
