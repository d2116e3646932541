//! Finds the zones that sleep, and have something due.

use truetick_sim::content::Content;
use truetick_sim::{VecSet, ZoneId};
use truetick_store::{Result, Store};

/// More than one survey claims.
const AT_A_TIME: usize = 64;
/// For a zone that the content no longer has, and may have again.
const LOOK_AGAIN_MS: u64 = 3_600_000;

/// Returns when the next is due.
pub(super) fn want_due(
    store: &mut dyn Store,
    content: &Content,
    now_ms: u64,
    wanted: &mut VecSet<ZoneId>,
) -> Result<Option<u64>> {
    for (at_ms, zone) in store.alarms(AT_A_TIME)? {
        if at_ms > now_ms {
            return Ok(Some(at_ms));
        } else if content.map_of(&zone).is_some() {
            wanted.insert(zone);
        } else if let Some(row) = store.zone_with_id(&zone)? {
            store.set_alarm(&row, Some(now_ms + LOOK_AGAIN_MS))?;
        }
    }
    Ok(None)
}
