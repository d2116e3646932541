//! Turns replayed ticks into frames for a map, up to a size.

use super::narration::{Narrator, ReplayedEvent};
use crate::history::judged_intents;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use truetick_protocol::{Hundredths, Position};
use truetick_sim::{
    Entity, EntityId, Event, Good, Input, ItemId, Outcome, StackId, Tick, Transfer, World,
};
use truetick_zone::Marker;

const MAX_BYTES: usize = 8 << 20;
/// Of more townsfolk than this, an even sample is shown.
const MAX_TOWNSFOLK: usize = 300;
/// Players are shown beyond it.
const MAX_MARKERS: usize = 10_000;

/// What one tick changed.
#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "ReplayFrame")]
pub(super) struct Frame {
    pub tick_id: u64,
    /// About when, in milliseconds since 1970. It jumps where the zone slept.
    at_ms: u64,
    /// What appeared, or changed in more than its position.
    markers: Vec<Marker>,
    /// The new x and y, by id.
    moves: BTreeMap<String, [Hundredths; 2]>,
    removed: Vec<String>,
    /// Of the player that was asked for.
    intents: Vec<ReplayedIntent>,
    /// Of that player too.
    events: Vec<ReplayedEvent>,
    /// Those of anyone that were tested against the past.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    hits: Vec<SeenHit>,
}

/// A hit, as its attacker saw it.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct SeenHit {
    source_id: String,
    target_id: String,
    /// Where the skill came from.
    from: Position,
    /// Where the attacker saw the target.
    seen_at: Position,
    /// Where the target was by then.
    stood_at: Position,
    lag_ms: u32,
}

impl SeenHit {
    fn of(event: &Event) -> Option<Self> {
        let Event::HitAsSeen { source, target, from, seen_at, stood_at, lag_ms, .. } = *event
        else {
            return None;
        };
        let [from, seen_at, stood_at] =
            [from, seen_at, stood_at].map(|it| Position::from_hundredths(it.x, it.y));
        Some(Self {
            source_id: source.to_string(),
            target_id: target.to_string(),
            from,
            seen_at,
            stood_at,
            lag_ms,
        })
    }
}

/// An intent that reached the tick.
#[derive(Serialize, JsonSchema)]
struct ReplayedIntent {
    /// As the rules saw it, with lengths in hundredths. It is for people, and its shape may change.
    action: Value,
    /// The same in words.
    text: String,
    /// Why it was refused. Null when it succeeded.
    reason: Option<String>,
}

#[derive(Default)]
pub(super) struct Recording {
    pub frames: Vec<Frame>,
    pub is_cut: bool,
    followed: Option<EntityId>,
    /// The stacks that the followed player has had.
    stacks: BTreeMap<StackId, ItemId>,
    shown: BTreeMap<EntityId, Marker>,
    /// Every so-manieth townsperson is shown.
    stride: u64,
    /// The tick and content of the last frame.
    last: Option<(Tick, u64)>,
    bytes: usize,
}

impl Recording {
    pub(super) fn new(followed: Option<EntityId>) -> Self {
        Self { followed, ..Self::default() }
    }

    pub(super) fn add(&mut self, world: &World, inputs: &[Input], outcome: &Outcome, at_ms: u64) {
        self.is_cut = self.bytes >= MAX_BYTES;
        if self.is_cut {
            return;
        }
        let (mut frame, content) = (Frame::default(), world.head().content_hash);
        (frame.tick_id, frame.at_ms) = (outcome.tick.0, at_ms);
        frame.hits = outcome.events.iter().filter_map(SeenHit::of).collect();
        if let Some(player) = self.followed {
            self.narrate(player, world, inputs, outcome, &mut frame);
        }
        let last = self.last.replace((outcome.tick, content));
        if last.is_some_and(|(tick, hash)| (tick.after(1), hash) == (outcome.tick, content)) {
            outcome
                .changes
                .iter()
                .for_each(|it| self.note(world, it.id, world.entity(it.id), &mut frame));
        } else {
            self.note_everything(world, &mut frame);
        }
        self.bytes += serde_json::to_vec(&frame).map_or(0, |json| json.len());
        self.frames.push(frame);
    }

    fn narrate(
        &mut self,
        player: EntityId,
        world: &World,
        inputs: &[Input],
        outcome: &Outcome,
        frame: &mut Frame,
    ) {
        let held = world.entity(player).into_iter().flat_map(|it| it.detail.stacks());
        self.stacks.extend(held.map(|it| (it.id, it.item.clone())));
        for Transfer { good, from, .. } in &outcome.ledger.transfers {
            if let (Good::Item(item), Some(from)) = (good, from.filter(|it| it.holder == player)) {
                self.stacks.extend(from.stack.map(|stack| (stack, item.clone())));
            }
        }
        let narrator = Narrator { player, world, shown: &self.shown, stacks: &self.stacks };
        let judged = judged_intents(player, inputs, outcome);
        frame.intents.extend(judged.map(|(intent, verdict)| ReplayedIntent {
            action: json!(intent.action),
            text: narrator.intent(&intent.action),
            reason: verdict.answer.refusal.map(|refusal| refusal.code().into()),
        }));
        frame.events = narrator.events(outcome);
    }

    fn note_everything(&mut self, world: &World, frame: &mut Frame) {
        let townsfolk = world.entities().filter(|(_, it)| it.detail.person().is_some()).count();
        self.stride = townsfolk.div_ceil(MAX_TOWNSFOLK).max(1) as u64;
        let gone = self.shown.keys().copied().filter(|id| world.entity(*id).is_none());
        gone.collect::<Vec<_>>().into_iter().for_each(|id| self.note(world, id, None, frame));
        world.entities().for_each(|(id, entity)| self.note(world, id, Some(entity), frame));
    }

    fn note(&mut self, world: &World, id: EntityId, entity: Option<&Entity>, frame: &mut Frame) {
        let is_sampled =
            |it: &&Entity| it.detail.person().is_none() || id.number().is_multiple_of(self.stride);
        let old = self.shown.remove(&id);
        let has_room = old.is_some() || id.is_player() || self.shown.len() < MAX_MARKERS;
        let entity = entity.filter(is_sampled).filter(|_| has_room);
        let Some(new) = entity.and_then(|entity| Marker::of(world, id, entity)) else {
            return frame.removed.extend(old.map(|marker| marker.id));
        };
        let at = new.position;
        match old {
            Some(old) if old == new => {}
            Some(old) if Marker { position: at, ..old.clone() } == new => {
                frame.moves.insert(old.id, [at.x, at.y]);
            }
            _ => frame.markers.push(new.clone()),
        }
        self.shown.insert(id, new);
    }
}
