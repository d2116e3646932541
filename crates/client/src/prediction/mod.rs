//! Where to draw everything between snapshots. There is no socket here, and time is an argument.

mod interpolation;
mod own_walk;
mod point;
mod projectiles;
mod skills;

pub use projectiles::Projectile;

use crate::error::Error;
use crate::view::View;
use crate::walls::Walls;
use interpolation::Interpolation;
use own_walk::OwnWalk;
use point::{Drift, Point};
use projectiles::Flying;
use skills::Content;
use std::io::Read;
use std::time::Instant;
use truetick_protocol::{
    Action, AimSkill, Event, Hundredths, Launch, Order, Position, Snapshot, SnapshotPayload,
    UseSkill,
};

/// A projectile that has landed is kept so long, for its launch or its end to find it.
const KEPT_SECONDS: f64 = 2.0;

/// The player ahead of the server, with its dashes and projectiles, and everyone else a little behind.
#[derive(Clone, Debug)]
pub struct Prediction {
    began: Instant,
    player_id: String,
    content: Content,
    map_walls: Walls,
    /// With what scripts have changed.
    walls: Walls,
    own: OwnWalk,
    drift: Drift,
    others: Interpolation,
    flying: Vec<Flying>,
}

impl Prediction {
    /// For one zone and one content, whose JSON is that of `/api/content`.
    pub(crate) fn new(
        player_id: &str,
        tick_rate: u32,
        map_walls: Walls,
        content: impl Read,
    ) -> Result<Self, Error> {
        Ok(Self {
            began: Instant::now(),
            player_id: player_id.into(),
            content: serde_json::from_reader(content).map_err(Error::unreadable)?,
            walls: map_walls.clone(),
            map_walls,
            own: OwnWalk::new(tick_rate, 0.0),
            drift: Drift::default(),
            others: Interpolation::default(),
            flying: Vec::new(),
        })
    }

    /// Where to draw an entity: predicted for the player, and interpolated for the rest.
    pub fn position(&self, entity_id: &str, now: Instant) -> Option<Position> {
        let now = self.seconds(now);
        if entity_id != self.player_id {
            return self.others.position(entity_id, now).map(Position::from);
        }
        let exact = self.own.position(now, &self.walls);
        let eased = Position::from(exact + self.drift.at(now));
        Some(if self.walls.blocks(eased) { exact.into() } else { eased })
    }

    /// The tick, with its fraction, as of which the others are drawn.
    pub fn seen_tick(&self, now: Instant) -> f64 {
        self.others.shown_tick(self.seconds(now))
    }

    /// Where to move to in order to stop, without turning back.
    pub fn resting_place(&self, now: Instant) -> Position {
        self.own.resting_place(self.seconds(now), &self.walls)
    }

    /// Those in flight.
    pub fn projectiles(&self, now: Instant) -> impl Iterator<Item = Projectile> {
        self.flying.iter().filter_map(move |it| it.at(self.seconds(now)))
    }

    fn seconds(&self, now: Instant) -> f64 {
        now.saturating_duration_since(self.began).as_secs_f64()
    }

    /// What a change does to the player's place is eased in.
    fn correct(&mut self, now: f64, change: impl FnOnce(&mut OwnWalk, &Walls)) {
        let before = self.own.position(now, &self.walls);
        change(&mut self.own, &self.walls);
        self.drift.add(before - self.own.position(now, &self.walls), now);
    }

    pub(crate) fn note_sent(
        &mut self,
        intent_id: &str,
        action: &Action,
        view: &View,
        now: Instant,
    ) {
        let now = self.seconds(now);
        match action {
            Action::Move(it) => {
                self.correct(now, |own, walls| {
                    own.order(intent_id, (now, walls), |_, _| (Some(it.position), None))
                });
            }
            Action::AimSkill(AimSkill { skill_id, position, .. })
            | Action::UseSkill(UseSkill {
                skill_id,
                position: Some(position),
                target_id: None,
                ..
            }) => {
                self.note_skill(intent_id, skill_id, (*position).into(), view, now);
            }
            _ => {}
        }
    }

    fn note_skill(&mut self, intent_id: &str, skill_id: &str, aim: Point, view: &View, now: f64) {
        let mana = view.entity(&self.player_id).and_then(|it| it.traits.mana).unwrap_or(0);
        let Some(skill) = self.content.skills.get(skill_id).filter(|it| it.mana <= mana).cloned()
        else {
            return;
        };
        if let Some(cast) = &skill.cast {
            if cast.interrupted_by.iter().any(|it| it == "move") {
                self.correct(now, |own, walls| {
                    own.order(intent_id, (now, walls), |_, _| (None, None))
                });
            }
            return;
        }
        if let Some(flight) = skill.projectile {
            let from = self.own.position(now, &self.walls);
            let range = skill.range + self.content.player_radius;
            let range = skill.area_radius.map_or(range, |_| range.min((aim - from).length()));
            let (source_id, skill_id) = (self.player_id.clone(), skill_id.into());
            let end = from.until_wall(aim, range, &self.walls).into();
            let projectile =
                Projectile { id: None, source_id, skill_id, position: from.into(), end };
            self.flying.push(Flying {
                projectile,
                intent_id: Some(intent_id.into()),
                speed: flight.speed,
                launched: now,
            });
        }
        if let Some(dash) = skill.dash {
            let speed = Hundredths((dash.speed * 100.0).round() as i32);
            self.correct(now, |own, walls| {
                own.order(intent_id, (now, walls), |from, target| {
                    let end = Point::from(from).until_wall(aim, dash.distance, walls);
                    (target, Some(Order { target: end.into(), speed }))
                })
            });
        }
    }

    pub(crate) fn note_refused(&mut self, intent_id: &str, now: Instant) {
        self.flying.retain(|it| it.intent_id.as_deref() != Some(intent_id));
        self.correct(self.seconds(now), |own, _| own.settle(intent_id, None));
    }

    /// After the view has folded it.
    pub(crate) fn note_snapshot(
        &mut self,
        snapshot: &Snapshot,
        was_held: bool,
        view: &View,
        now: Instant,
    ) {
        let changes_ground = match &snapshot.payload {
            SnapshotPayload::Delta(it) => {
                it.delta.objects.keys().chain(&it.delta.removed).any(|id| id.starts_with("ground-"))
            }
            SnapshotPayload::Full(_) => true,
        };
        if changes_ground {
            self.walls = self.map_walls.with_ground(view.entities());
        }
        let (confirmed, refused): (Vec<_>, _) =
            snapshot.confirmations().iter().partition(|it| it.success);
        refused.into_iter().for_each(|it| self.note_refused(&it.client_intent_id, now));
        let now = self.seconds(now);
        self.others.record(view, was_held, now);
        self.flying.retain(|it| now < it.landing() + KEPT_SECONDS);
        let Some(me) = view.entity(&self.player_id) else { return };
        self.correct(now, |own, _| {
            confirmed
                .into_iter()
                .for_each(|it| own.settle(&it.client_intent_id, Some(it.server_truth.tick_id)));
            if me.traits.state.as_deref() == Some("dead") {
                own.halt();
            }
            own.reconcile(view.tick(), (me.position, view.own().stats.move_speed), now);
        });
    }

    pub(crate) fn note_event(&mut self, event: &Event, view: &View, now: Instant) {
        let now = self.seconds(now);
        match event {
            Event::Shoved { entity_id, target, speed } if *entity_id == self.player_id => {
                self.correct(now, |own, _| {
                    own.note_shove(Order { target: *target, speed: *speed })
                });
            }
            Event::ProjectileLaunched(launch) => self.note_launch(launch, view, now),
            Event::ProjectileEnded { projectile_id, position, .. } => {
                let mut ended = self
                    .flying
                    .iter_mut()
                    .filter(|it| it.projectile.id.as_ref() == Some(projectile_id));
                ended.next().into_iter().for_each(|it| it.projectile.end = *position);
            }
            _ => {}
        }
    }

    fn note_launch(&mut self, launch: &Launch, view: &View, now: f64) {
        let Launch { projectile_id, source_id, skill_id, from, to, .. } = launch.clone();
        let is_it = |it: &&mut Flying| {
            (&it.projectile.id, &it.projectile.source_id, &it.projectile.skill_id)
                == (&None, &source_id, &skill_id)
        };
        if let Some(predicted) = self.flying.iter_mut().find(is_it) {
            predicted.projectile.id = Some(projectile_id);
        } else if let Some(flight) = self.content.skills.get(&skill_id).and_then(|it| it.projectile)
        {
            let end = Point::from(from).until_wall(
                to.into(),
                (Point::from(to) - from.into()).length(),
                &self.walls,
            );
            let ticks_to_wait = view.tick() as f64 - 1.0 - self.others.shown_tick(now);
            let projectile = Projectile {
                id: Some(projectile_id),
                source_id,
                skill_id,
                position: from,
                end: end.into(),
            };
            let launched = now + ticks_to_wait / f64::from(view.tick_rate());
            self.flying.push(Flying { projectile, intent_id: None, speed: flight.speed, launched });
        }
    }
}
