//! What the few bots that are read every millisecond find out.

use std::collections::HashMap;
use std::time::{Duration, Instant};
use truetick_client::Client;
use truetick_protocol::Position;

/// These decode everything and check `viewHash`. If all did, the bots would need more cores than
/// the server.
pub(crate) const PROBES: usize = 4;
/// Bounds a long run's memory.
const MAX_WAITS: usize = 1 << 20;

/// Summed over the probes' snapshots.
#[derive(Default)]
pub(crate) struct Observations {
    pub(crate) snapshots: u64,
    pub(crate) seen: u64,
    pub(crate) moved: u64,
    pub(crate) farthest_units: f64,
    /// From sending an intent to reading its answer.
    pub(crate) waits: Vec<Duration>,
}

#[derive(Default)]
pub(crate) struct Probe {
    tick: u64,
    positions: HashMap<String, Position>,
    unanswered: Vec<(String, Instant)>,
}

impl Probe {
    pub(crate) fn note_sent(&mut self, id: String) {
        self.unanswered.push((id, Instant::now()));
    }

    pub(crate) fn look(&mut self, client: &Client, observed: &mut Observations) {
        let Some(me) = client.me().filter(|_| client.view().tick() != self.tick) else { return };
        self.tick = client.view().tick();
        let answered = self.unanswered.extract_if(.., |(id, _)| client.confirmation(id).is_some());
        observed.waits.extend(answered.map(|(_, sent)| sent.elapsed()));
        observed.waits.truncate(MAX_WAITS);
        observed.snapshots += 1;
        let before = std::mem::take(&mut self.positions);
        for other in client.view().entities().filter(|other| other.id != me.id) {
            let (here, there) = (me.position, other.position);
            let distance =
                (there.x.units() - here.x.units()).hypot(there.y.units() - here.y.units());
            self.positions.insert(other.id.clone(), there);
            observed.seen += 1;
            observed.moved += u64::from(before.get(&other.id) != Some(&there));
            observed.farthest_units = observed.farthest_units.max(distance);
        }
    }
}
