//! A client's binary messages. Only moves are frequent enough to have a layout of their own.

use crate::client_message::{Action, ClientMessage, Intent, Move};
use crate::encoding::{DecodeError, Put, Reader};
use crate::fault::{ErrorCode, Fault};
use crate::json::check_id;
use crate::numbers::client::{JSON, MOVE};
use crate::numbers::{flag, move_flag};

impl ClientMessage {
    /// As a binary message.
    pub fn to_binary(&self) -> Vec<u8> {
        let Self::Intent(Intent { client_intent_id, zone_id, payload: Action::Move(step) }) = self
        else {
            return [&[JSON], self.to_json().as_bytes()].concat();
        };
        let flags = flag(client_intent_id.is_some(), move_flag::ID)
            | flag(step.direction.is_some(), move_flag::DIRECTION)
            | flag(step.from.is_some(), move_flag::FROM)
            | flag(zone_id.is_some(), move_flag::ZONE);
        let mut out = vec![MOVE, flags];
        client_intent_id.iter().for_each(|id| out.text(id));
        out.position(step.position);
        step.whole_degrees().iter().for_each(|&degrees| out.varint(degrees.into()));
        step.from.iter().for_each(|&from| out.position(from));
        zone_id.iter().for_each(|zone| out.text(zone));
        out
    }

    /// Bytes after a move's last known field are ignored.
    pub fn from_binary(bytes: &[u8]) -> Result<Self, Fault> {
        match bytes {
            [JSON, text @ ..] => Self::from_json(text),
            [MOVE, flags, rest @ ..] => {
                let mut reader = Reader(rest);
                let id = (flags & move_flag::ID != 0)
                    .then(|| reader.text())
                    .transpose()
                    .map_err(Fault::malformed)?;
                id.iter().try_for_each(|id| check_id(id, "clientIntentId"))?;
                let checked =
                    read_move(*flags, reader).map_err(Fault::malformed).and_then(|(step, zone)| {
                        zone.iter()
                            .try_for_each(|zone| check_id(zone, "zoneId"))
                            .map(|()| (step, zone))
                    });
                match checked {
                    Ok((step, zone_id)) => Ok(Self::Intent(Intent {
                        client_intent_id: id,
                        zone_id,
                        payload: Action::Move(step),
                    })),
                    Err(fault) => Err(Fault { client_intent_id: id, ..fault }),
                }
            }
            [] | [MOVE] => Err(Fault::malformed(DecodeError::from("it ends too soon"))),
            [other, ..] => {
                Err(Fault::new(ErrorCode::UnknownType, format!("unknown binary message {other}")))
            }
        }
    }
}

fn read_move(flags: u8, mut reader: Reader<'_>) -> Result<(Move, Option<String>), DecodeError> {
    let position = reader.position()?;
    let direction =
        (flags & move_flag::DIRECTION != 0).then(|| reader.varint::<u16>()).transpose()?;
    let from = (flags & move_flag::FROM != 0).then(|| reader.position()).transpose()?;
    let zone = (flags & move_flag::ZONE != 0).then(|| reader.text()).transpose()?;
    Ok((Move { position, direction: direction.map(f64::from), from }, zone))
}
