//! A write costs more than all else. So while nothing happens in a lean client's view, its
//! snapshots are held back, and go out several at a time.

use truetick_sim::TickRate;

/// Longer than most casts and flights, which clients draw by the tick.
const BEGINS_AFTER_MS: u64 = 3_000;
const MAX_HELD_MS: u64 = 500;

#[derive(Default)]
pub(crate) struct HeldSnapshots {
    quiet_ticks: u64,
    held_ticks: u64,
    held: Vec<u8>,
}

impl HeldSnapshots {
    /// A packet begins with what was held back.
    pub(crate) fn begin(&mut self, packet: &mut Vec<u8>) {
        if self.held_ticks > 0 {
            packet.append(&mut self.held);
        }
    }

    pub(crate) fn note_tick(&mut self, is_quiet: bool) {
        self.quiet_ticks = if is_quiet { self.quiet_ticks + 1 } else { 0 };
    }

    /// Takes the packet away, if it can wait. `is_bare` when it has nothing but snapshots.
    pub(crate) fn end(&mut self, packet: &mut Vec<u8>, is_bare: bool, rate: TickRate) {
        self.held_ticks += 1;
        let has_begun = || rate.ms_of(self.quiet_ticks) > BEGINS_AFTER_MS;
        if is_bare && has_begun() && rate.ms_of(self.held_ticks) < MAX_HELD_MS {
            self.held.append(packet);
        } else {
            self.held_ticks = 0;
        }
    }
}
