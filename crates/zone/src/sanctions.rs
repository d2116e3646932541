//! How a player is told of a mute, a ban or a kick.

use crate::link::Link;
use crate::writes::Writes;
use serde::{Deserialize, Serialize};
use time::{Duration, UtcDateTime};
use truetick_protocol::server::Dialect;
use truetick_protocol::{Codec, ErrorCode, Fault, Sanction, ServerMessage, Verbosity};

/// Of a ban or a mute.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    pub reason: String,
    /// Milliseconds since 1970. `None` until it is lifted.
    pub until_ms: Option<u64>,
}

impl Terms {
    pub fn lasts(&self, now_ms: u64) -> bool {
        self.until_ms.is_none_or(|until_ms| now_ms < until_ms)
    }

    pub(crate) fn describe(&self, now_ms: u64) -> Sanction {
        let mut sanction = Sanction::default();
        (sanction.reason, sanction.until_ms) = (self.reason.clone(), self.until_ms);
        sanction.remaining_ms = self.until_ms.map(|until_ms| until_ms.saturating_sub(now_ms));
        sanction
    }

    /// Its message says it all too, for clients that show nothing else.
    pub fn fault(&self, code: ErrorCode, now_ms: u64) -> Fault {
        let end = self.until_ms.map_or("for ever".into(), |it| format!("until {}", date(it)));
        let message = with_reason(&format!("{} {end}", code.as_str()), &self.reason);
        let mut fault = Fault::new(code, message);
        fault.sanction = Some(Box::new(self.describe(now_ms)));
        fault
    }
}

pub fn kicked(reason: &str) -> Fault {
    Fault::new(ErrorCode::Kicked, with_reason("kicked", reason))
}

fn with_reason(what: &str, reason: &str) -> String {
    if reason.is_empty() { what.into() } else { format!("{what}: {reason}") }
}

fn date(ms: u64) -> String {
    let at = UtcDateTime::UNIX_EPOCH.saturating_add(Duration::seconds((ms / 1_000).cast_signed()));
    let (hour, minute, second) = at.as_hms();
    format!("{} {hour:02}:{minute:02}:{second:02} UTC", at.date())
}

/// A close frame has room for only 123 bytes, so a kick or a ban is sent whole just before it.
/// Returns the reason for that frame.
pub fn send_expulsion(link: &mut impl Link, codec: Codec, fault: &Fault) -> String {
    let (mut writes, dialect) = (Writes::default(), Dialect::of(codec, None, Verbosity::Full));
    writes.push_message(dialect, &ServerMessage::Error { payload: fault.clone() });
    writes.end_batch();
    writes.batches().for_each(|batch| link.send(batch));
    match &fault.sanction {
        Some(ban) => with_reason(fault.code.as_str(), &ban.reason),
        None => fault.message.clone(),
    }
}
