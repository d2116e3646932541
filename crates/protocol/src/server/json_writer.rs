//! Splices a JSON snapshot:
//!
//! ```text
//! {"type":"snapshot","tickId":…,"stateHash":…,"previousTickId":…,"previousStateHash":…,
//!  "payload":{"delta":{"players":{…},"npcs":{…},"objects":{…},"removed":[…],"world":…,"self":…},
//!             "previousTickId":…,"previousStateHash":…,"positions":{…},"confirmations":[…]}}
//! ```
//!
//! Every piece is written after a comma, and the first comma of a list becomes its bracket.

use super::json_pieces::{write_decimal, write_direction, write_json, write_position};
use super::looks::Introduced;
use super::shown::{News, Shown, Update};
use super::snapshot::{Envelope, SnapshotWriter};
use crate::encoding::Bits;
use crate::entity::Group;
use crate::values::SyncMode;

#[derive(Default)]
pub struct JsonWriter {
    is_full: bool,
    groups: [Vec<u8>; 3],
    removed: Vec<u8>,
    positions: Vec<u8>,
}

/// `,"name":`. Neither the names of fields nor the server's ids need escaping.
fn write_name(out: &mut Vec<u8>, name: &str) {
    out.extend_from_slice(b",\"");
    out.extend_from_slice(name.as_bytes());
    out.extend_from_slice(b"\":");
}

fn write_list(out: &mut Vec<u8>, name: &str, [open, close]: &[u8; 2], pieces: &[u8]) {
    write_name(out, name);
    out.push(*open);
    out.extend_from_slice(pieces.get(1..).unwrap_or_default());
    out.push(*close);
}

fn write_member(out: &mut Vec<u8>, name: &str, value: &impl serde::Serialize) {
    write_name(out, name);
    write_json(out, value);
}

/// Those of a JSON object, each after a comma.
fn write_members(out: &mut Vec<u8>, object: &impl serde::Serialize) {
    let start = out.len();
    write_json(out, object);
    out[start] = b',';
    out.pop();
}

impl SnapshotWriter for JsonWriter {
    fn write_change(
        entity: &Shown,
        update: &Update,
        sync: SyncMode,
        out: &mut Vec<u8>,
    ) -> Option<Bits> {
        let News { has_moved, has_turned, has_new_order, fraction } = entity.news(update, sync);
        if !(has_moved || has_turned || has_new_order || update.traits.is_some()) {
            return None;
        }
        write_name(out, entity.id());
        let start = out.len();
        if has_moved {
            write_position(out, entity.pose.position);
        }
        fraction.iter().for_each(|it| write_member(out, "fraction", it));
        if has_turned {
            write_direction(out, entity.pose.direction);
        }
        if has_new_order {
            write_member(out, "order", &entity.pose.order);
        }
        update.traits.iter().for_each(|patch| write_members(out, patch));
        out[start] = b'{';
        out.push(b'}');
        Some(Bits::NONE)
    }

    fn begin(&mut self, is_full: bool) {
        self.is_full = is_full;
        self.groups.iter_mut().chain([&mut self.removed, &mut self.positions]).for_each(Vec::clear);
    }

    fn changed(&mut self, _: usize, group: Group, _: Bits, bytes: &[u8]) {
        self.groups[group as usize].extend_from_slice(bytes);
    }

    fn left<'a>(&mut self, _: usize, entity: impl FnOnce() -> &'a Shown) {
        self.removed.push(b',');
        write_json(&mut self.removed, &entity().id());
    }

    fn entered(&mut self, entity: &Shown, sync: SyncMode, _: &mut Introduced) {
        let (out, pose) = (&mut self.groups[entity.group() as usize], &entity.pose);
        if self.is_full {
            out.push(b',')
        } else {
            write_name(out, entity.id())
        }
        out.extend_from_slice(entity.older().json.get_or_init(|| {
            let mut bytes = format!(r#"{{"id":"{}""#, entity.id()).into_bytes();
            write_members(&mut bytes, entity.traits());
            bytes.into()
        }));
        write_position(out, pose.position);
        pose.fraction_for(sync).iter().for_each(|it| write_member(out, "fraction", it));
        write_direction(out, pose.direction);
        pose.order_for(sync).iter().for_each(|it| write_member(out, "order", it));
        out.push(b'}');
    }

    fn placed(&mut self, entity: &Shown) {
        let (out, at) = (&mut self.positions, entity.pose.position);
        write_name(out, entity.id());
        out.push(b'[');
        write_decimal(out, at.x);
        out.push(b',');
        write_decimal(out, at.y);
        out.push(b']');
    }

    fn finish(&mut self, envelope: &Envelope<'_>, out: &mut Vec<u8>) {
        let (top, previous) = &envelope.head.json;
        out.extend_from_slice(top.as_bytes());
        if self.is_full {
            write_member(out, "zoneId", &envelope.head.zone_id);
            write_member(out, "contentHash", &envelope.head.content_hash);
            if let Some(rate) = envelope.head.tick_rate {
                write_member(out, "tickRate", &rate);
            }
        }
        if let Some(hash) = envelope.view_hash {
            write_member(out, "viewHash", &hash);
        }
        out.extend_from_slice(if self.is_full {
            br#","payload":"#
        } else {
            br#","payload":{"delta":"#
        });

        let start = out.len();
        for (name, pieces) in ["players", "npcs", "objects"].into_iter().zip(&self.groups) {
            if self.is_full || !pieces.is_empty() {
                write_list(out, name, if self.is_full { b"[]" } else { b"{}" }, pieces);
            }
        }
        if !self.removed.is_empty() {
            write_list(out, "removed", b"[]", &self.removed);
        }
        if let Some(world) = envelope.world {
            write_member(out, "world", world);
        }
        if let Some(own) = envelope.own {
            write_name(out, "self");
            out.extend_from_slice(own);
        }
        match out.get_mut(start) {
            Some(comma) => *comma = b'{',
            None => out.push(b'{'),
        }

        if !self.is_full {
            out.extend_from_slice(b"},");
            out.extend_from_slice(previous.as_bytes());
        }
        if !self.positions.is_empty() {
            write_list(out, "positions", b"{}", &self.positions);
        }
        if self.is_full || !envelope.confirmations.is_empty() {
            write_member(out, "confirmations", &envelope.confirmations);
        }
        out.extend_from_slice(b"}}");
    }
}
