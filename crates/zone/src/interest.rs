//! Who sees what. A viewer's list is in the order of entry, so nothing is ever sorted: one pass
//! over the list finds what stays, and one over the grid finds what enters.
//!
//! In a full view, players and creatures come first, then fixtures, then loot. But the nearest few
//! of each class but players are always shown, so that no crowd hides a monster, a door or a drop.
//! What scripts have placed is counted apart, and so hides nothing else.

use crate::grid::Slot;
use crate::objects::Objects;
use crate::published::{Class, Published, placed_radius};
use truetick_sim::{Distance, Pos};

/// Each of those classes is sure of one place in this many.
const SURE_SHARE: usize = 8;
/// Up to so many times the view limit, looking at all objects around is quicker than a search.
const LOOKED_AT_FACTOR: usize = 4;
/// A rank is a tier in the bits from here up, and a distance below.
const TIER_SHIFT: u32 = 56;

/// Scratch space for one viewer at a time.
#[derive(Default)]
pub(crate) struct Interest {
    /// For each place in the viewer's list.
    pub stays: Vec<bool>,
    pub entering: Vec<Slot>,
    /// The view limit hid something.
    pub is_limited: bool,
    /// By slot: the number of the last survey that found it in the list.
    marks: Vec<u8>,
    survey: u8,
    /// By class: each candidate's rank, and its place in the list followed by `entering`.
    ranks: [Vec<(u64, usize)>; 4],
}

/// Where a viewer last looked for objects, and whether their limit hid some.
pub(crate) type LastLook = Option<(Pos, bool)>;

/// One viewer, as of the last tick's list.
struct Outlook<'a> {
    published: &'a Published,
    viewer: Slot,
    at: Pos,
    visible: &'a [Slot],
    /// How many of those count toward the limit.
    counted: usize,
    limit: usize,
}

impl Outlook<'_> {
    fn locate(&self, slot: Slot) -> (Slot, Pos) {
        (slot, self.published.spots[slot as usize].position)
    }
}

/// Both are on the map, so nothing overflows, and the hottest loop is spared the checks.
#[inline]
fn distance_squared(a: Pos, b: Pos) -> u64 {
    let (dx, dy) = (i64::from(a.x.wrapping_sub(b.x)), i64::from(a.y.wrapping_sub(b.y)));
    dx.wrapping_mul(dx).wrapping_add(dy.wrapping_mul(dy)).cast_unsigned()
}

/// Those already shown count as a little nearer, so that two do not keep swapping.
fn favoured(distance: u64, is_shown: bool) -> u64 {
    if is_shown { 1 + distance * 3 / 4 } else { 2 + distance }
}

impl Interest {
    pub(crate) fn survey(
        &mut self,
        published: &Published,
        viewer: Slot,
        visible: &[Slot],
        last_look: &mut LastLook,
    ) {
        if self.survey == u8::MAX {
            self.marks.clear();
            self.survey = 0;
        }
        self.survey += 1;
        self.marks.resize(published.spots.len(), 0);
        let (limits, at) = (&published.content.limits, published.spots[viewer as usize].position);
        let has_placed = !published.placed.is_unused();
        let is_counted = |slot: &&Slot| !published.spots[**slot as usize].class.is_placed();
        let counted =
            if has_placed { visible.iter().filter(is_counted).count() } else { visible.len() };
        let outlook =
            Outlook { published, viewer, at, visible, counted, limit: limits.view_limit as usize };
        let leave = limits.view_exit_radius().squared();
        let (marks, survey, spots) = (&mut self.marks[..], self.survey, &published.spots[..]);

        visible.iter().for_each(|&slot| marks[slot as usize] = survey);
        self.entering.clear();
        self.is_limited = false;
        published
            .walkers
            .around(at)
            .for_each(|square| self.admit(at, square.iter().copied(), limits.view_radius));
        self.stays.clear();
        self.stays.extend(visible.iter().map(move |&slot| {
            let spot = &spots[slot as usize];
            !spot.is_gone & (distance_squared(spot.position, at) <= leave)
        }));
        for (class, objects) in
            [(Class::Fixture, &published.fixtures), (Class::Loot, &published.loot)]
        {
            if !objects.is_empty() {
                self.admit_objects(&outlook, class, objects);
            }
        }
        if counted + self.entering.len() > outlook.limit {
            self.keep_to_limit(&outlook);
        }
        if has_placed {
            let unchanged = last_look.filter(|it| it.0 == at && !published.has_placed_changed);
            let look = unchanged.unwrap_or_else(|| (at, self.admit_placed(&outlook)));
            (*last_look, self.is_limited) = (Some(look), self.is_limited || look.1);
        }
    }

    /// Returns whether their limit hides some.
    fn admit_placed(&mut self, outlook: &Outlook<'_>) -> bool {
        let &Outlook { published, at, visible, .. } = outlook;
        let (radius, limits) = (placed_radius(&published.content), &published.content.limits);
        for square in published.placed.around(at) {
            self.admit(at, square.iter().map(|&(slot, ())| outlook.locate(slot)), radius);
        }
        let ranks = &mut self.ranks[0];
        ranks.clear();
        for (place, &slot) in visible.iter().chain(&self.entering).enumerate() {
            let spot = &published.spots[slot as usize];
            let distance = distance_squared(spot.position, at);
            match self.stays.get_mut(place) {
                Some(false) => {}
                Some(stays)
                    if spot.class.is_placed()
                        && distance > (radius + Distance::units(2)).squared() =>
                {
                    *stays = false
                }
                stays if spot.class == Class::Object => {
                    ranks.push((favoured(distance, stays.is_some()), place))
                }
                _ => {}
            }
        }
        self.leave_out_beyond(limits.object_view_limit as usize, visible.len())
    }

    /// Of the candidates in the first list of ranks. Returns whether there were any.
    fn leave_out_beyond(&mut self, limit: usize, listed: usize) -> bool {
        let all = &mut self.ranks[0];
        if all.len() <= limit {
            return false;
        }
        all.select_nth_unstable(limit);
        for &(_, place) in &all[limit..] {
            match self.stays.get_mut(place) {
                Some(stays) => *stays = false,
                None => self.entering[place - listed] = Slot::MAX,
            }
        }
        self.entering.retain(|&slot| slot != Slot::MAX);
        true
    }

    fn admit(&mut self, at: Pos, candidates: impl Iterator<Item = (Slot, Pos)>, radius: Distance) {
        let (enter, marks, survey) = (radius.squared(), &self.marks[..], self.survey);
        for (slot, position) in candidates {
            // One test for both, which seldom passes. Being near alone would be a coin toss.
            let is_listed = u64::from(marks[slot as usize] == survey);
            if distance_squared(position, at) | is_listed << 63 <= enter {
                self.entering.push(slot);
            }
        }
    }

    /// Of a heap, it looks at no more than the view has room for.
    fn admit_objects(&mut self, outlook: &Outlook<'_>, class: Class, objects: &Objects) {
        let &Outlook { published, at, visible, counted, limit, .. } = outlook;
        let radius = published.content.limits.view_radius;
        let class_of = |slot: Slot| published.spots[slot as usize].class;
        let around: usize = objects.around(at).map(<[_]>::len).sum();
        let before = self.entering.len();
        if around <= LOOKED_AT_FACTOR * limit {
            objects.around(at).for_each(|square| self.admit(at, square.iter().copied(), radius));
            if counted + self.entering.len() <= limit || around <= limit / SURE_SHARE {
                return;
            }
            self.entering.truncate(before);
        }

        let comes_first = |slot| (class_of(slot) as u8) < class as u8;
        let staying = visible.iter().zip(&self.stays);
        let taken = staying.filter(|&(&slot, &stays)| stays && comes_first(slot)).count();
        let room = (limit / SURE_SHARE).max(limit.saturating_sub(taken + before));
        let mut chosen = objects.nearest(at, radius, room + 1);
        if chosen.len() > room {
            self.is_limited = true;
            chosen.truncate(room);
            chosen.sort_unstable();
            for (&slot, stays) in visible.iter().zip(&mut self.stays) {
                *stays &= class_of(slot) != class || chosen.binary_search(&slot).is_ok();
            }
        }
        self.admit(at, chosen.into_iter().map(|slot| outlook.locate(slot)), radius);
    }

    fn keep_to_limit(&mut self, outlook: &Outlook<'_>) {
        let &Outlook { published, viewer, at, visible, limit, .. } = outlook;
        self.ranks.iter_mut().for_each(Vec::clear);
        for (place, &slot) in visible.iter().chain(&self.entering).enumerate() {
            let spot = &published.spots[slot as usize];
            let distance = distance_squared(spot.position, at);
            let tier = (spot.class as u64).max(1) << TIER_SHIFT;
            let rank = match self.stays.get(place) {
                _ if slot == viewer => 0,
                _ if spot.class.is_placed() => continue,
                Some(false) => continue,
                stays => tier | favoured(distance, stays.is_some()),
            };
            self.ranks[spot.class as usize].push((rank, place));
        }

        let [all, others @ ..] = &mut self.ranks;
        for ranks in others {
            let sure = ranks.len().min(limit / SURE_SHARE);
            if sure < ranks.len() {
                ranks.select_nth_unstable(sure);
            }
            ranks[..sure].iter_mut().for_each(|(rank, _)| *rank = 1);
            all.append(ranks);
        }
        self.is_limited |= self.leave_out_beyond(limit, visible.len());
    }
}
