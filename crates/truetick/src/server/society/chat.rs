//! Who hears what is said beyond earshot.

use super::lookup::{other_online, own_group};
use super::refusal::Stop;
use std::collections::VecDeque;
use std::time::{Duration, Instant};
use truetick_protocol::{Chat, ErrorCode, Event, Fault, Listener};
use truetick_sim::EntityId;
use truetick_store::Database;
use truetick_store::society::Kind;
use truetick_zone::Notice;

const GLOBAL_WINDOW: Duration = Duration::from_secs(1);
const MAX_GLOBAL_IN_WINDOW: usize = 10;

fn said(speaker: EntityId, name: &str, chat: &Chat, to: Option<Listener>) -> Event {
    Event::Chat {
        player_id: speaker.to_string(),
        name: name.into(),
        channel: chat.channel.clone().unwrap_or_default(),
        message: chat.message.clone(),
        to,
    }
}

/// Each message here is sent to every player, so it has a tighter limit than other chat.
#[derive(Default)]
pub(super) struct GlobalChannel {
    recent: VecDeque<(Instant, EntityId)>,
}

impl GlobalChannel {
    pub(super) fn say(&mut self, player: EntityId, name: &str, chat: &Chat) -> Notice {
        self.recent.retain(|(at, _)| at.elapsed() < GLOBAL_WINDOW);
        let why = if self.recent.iter().any(|(_, speaker)| *speaker == player) {
            "the global channel takes one message a second from a player"
        } else if self.recent.len() >= MAX_GLOBAL_IN_WINDOW {
            "the global channel is busy"
        } else {
            self.recent.push_back((Instant::now(), player));
            return Notice::TellEveryone(said(player, name, chat, None));
        };
        Notice::Refuse { player, fault: Fault::new(ErrorCode::RateLimited, why) }
    }
}

/// For a party, a guild or one listener. The speaker hears it too.
pub(super) fn address(
    db: &mut Database,
    speaker: EntityId,
    name: &str,
    chat: &Chat,
) -> Result<Notice, Stop> {
    let (players, to) = match chat.channel.as_deref() {
        Some("party") => (own_group(db, speaker, Kind::Party)?.players().collect(), None),
        Some("guild") => (own_group(db, speaker, Kind::Guild)?.players().collect(), None),
        _ => {
            let (id, name) = other_online(db, speaker, chat.to.as_deref().unwrap_or_default())?;
            (vec![speaker, id], Some(Listener { player_id: id.to_string(), name }))
        }
    };
    Ok(Notice::Tell { players, event: said(speaker, name, chat, to) })
}
