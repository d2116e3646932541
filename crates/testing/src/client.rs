//! A test's player, who speaks JSON to the node as any client does.

use serde_json::Value as Json;
use std::collections::VecDeque;
use truetick_protocol::{Event, ServerMessage};
use truetick_zone::{Kind, Pipe};

const MAX_EVENTS_KEPT: usize = 200;

#[derive(Default)]
pub(crate) struct Client {
    pub name: String,
    /// `None` once it has left.
    pub pipe: Option<Pipe>,
    /// It has had a snapshot on this connection.
    pub is_playing: bool,
    /// To the last message: nothing if it was done, and otherwise the reason.
    pub answer: Option<Option<String>>,
    /// The newest, until the test takes them.
    pub events: VecDeque<Event>,
    /// Why a script ended the last walk.
    pub stopped: Option<String>,
}

impl Client {
    pub(crate) fn send(&mut self, message: &Json) -> Result<(), String> {
        let pipe = self
            .pipe
            .as_ref()
            .ok_or_else(|| format!("{} has left: `join` again first", self.name))?;
        pipe.ends().to_server.push_back((Kind::Text, message.to_string().into_bytes()));
        (self.answer, self.stopped) = (None, None);
        Ok(())
    }

    pub(crate) fn read(&mut self) -> Result<(), String> {
        let Some(pipe) = self.pipe.clone() else { return Ok(()) };
        let mut ends = pipe.ends();
        while let Some((kind, bytes)) = ends.to_client.pop_front() {
            match kind {
                Kind::Ping => ends.to_server.push_back((kind, bytes)),
                _ => self.hear(serde_json::from_slice(&bytes).map_err(|it| it.to_string())?)?,
            }
        }
        // A patch has removed its zone.
        if self.is_playing && ends.close_code == Some(truetick_protocol::close::UNAVAILABLE) {
            self.pipe = None;
            return Ok(());
        }
        ends.close_code.map_or(Ok(()), |code| {
            Err(format!("the server closed {}'s connection with {code}", self.name))
        })
    }

    fn hear(&mut self, message: ServerMessage) -> Result<(), String> {
        use truetick_protocol::ErrorCode::{Malformed, UnknownType};
        match message {
            ServerMessage::Snapshot(snapshot) => {
                self.is_playing = true;
                if let Some(last) = snapshot.confirmations().last() {
                    self.answer = Some(last.reason.clone());
                }
            }
            // That is the test's mistake, and no answer of the world's.
            ServerMessage::Error { payload } if matches!(payload.code, Malformed | UnknownType) => {
                return Err(payload.message);
            }
            ServerMessage::Error { payload } => {
                self.answer = Some(payload.reason.or(Some(payload.code.as_str().into())))
            }
            ServerMessage::Event { payload: Event::SocialDone { .. }, .. } => {
                self.answer = Some(None)
            }
            ServerMessage::Event { payload: Event::Stopped { reason }, .. } => {
                self.stopped = Some(reason)
            }
            ServerMessage::Event { payload, .. } => {
                if self.events.len() == MAX_EVENTS_KEPT {
                    self.events.pop_front();
                }
                self.events.push_back(payload);
            }
            _ => {}
        }
        Ok(())
    }
}
