//! What holds for any history. Each is made from a seed, by players who try everything.

use crate::harness::{Game, build_wall, load};
use crate::travelling::{add_cave, add_portal, portal};
use crate::wishes::*;
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg64Mcg;
use serde::{Serialize, de::DeserializeOwned};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};
use truetick_sim::content::Content;
use truetick_sim::*;

const SEEDS: u64 = 6;
const TICKS: usize = 500;
const PLAYERS: u64 = 5;
const ITEMS: [&str; 6] = ["gold", "potion", "potion", "wood", "wood", "sword"];
const SKILLS: [&str; 9] =
    ["bolt", "blast", "whirl", "mend", "sprint", "venom", "frost", "gamble", "smite"];
const QUESTS: &str = "[quests]
    wood = { giver = 'elder', objectives = [{ gather = 'wood', count = 2 }], reward_items = [{ item = 'potion', quantity = 14 }] }
    rats = { giver = 'elder', turn_in = false, objectives = [{ kill = 'rat' }], reward_experience = 90, reward_items = [{ item = 'sword' }] }";

/// A cramped world in which things happen quickly. The second edition is a patch to the first.
fn edition(is_second: bool) -> Content {
    let mut spawns = vec![("elder", 9, 9), ("merchant", 10, 11), ("tree", 11, 9), ("deer", 8, 14)];
    spawns.extend([("rat", 11, 11), ("rat", 9, 12), ("wolf", 15, 7), ("wolf", 16, 16)]);
    spawns.push(if is_second { ("troll", 17, 12) } else { ("dummy", 12, 12) });
    let mut content = add_cave(load(&spawns, QUESTS), at(7, 8));
    add_portal(&mut content, portal(at(14, 13 - i32::from(is_second)), "z", Some(at(9, 10))));
    build_wall(&mut content, 13 - i32::from(is_second), 8..11);
    content.rules.regeneration_percent = 3;
    (content.rules.loot_time, content.rules.loot_reserved_time) =
        (Period::tenths(60), Period::tenths(10));
    (content.rules.respawn_time, content.rules.fight_linger_time) =
        (Period::tenths(10), Period::tenths(25));
    content.player.stats.crit_percent = 20;
    content.items.get_mut("wood").unwrap().max_stack = if is_second { 3 } else { 10 };
    content
}

static EDITIONS: LazyLock<[Arc<Content>; 2]> =
    LazyLock::new(|| [false, true].map(edition).map(Arc::new));

struct Chance(Pcg64Mcg);

impl Chance {
    fn below(&mut self, bound: u64) -> u64 {
        self.0.next_u64() % bound
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u64) as usize]
    }

    fn action(&mut self, game: &Game) -> Action {
        let anyone = self.pick(&Vec::from_iter(game.world.entities().map(|(id, _)| id)));
        let pile = self.pick(&[game.all("loot"), vec![anyone]].concat());
        let spot = Pos { x: 500 + self.below(1200) as i32, y: 600 + self.below(900) as i32 };
        let (item, quantity) = (self.pick(&ITEMS), self.pick(&[1, 1, 1, 2, 3, 7, 0, i64::MAX]));
        let slot = self.below(5) as i64;
        match self.below(16) {
            0 => go(spot),
            1 => go(at(10, 10)),
            2 => attack(anyone),
            3..=5 => cast_on(self.pick(&SKILLS), anyone),
            6 => cast(self.pick(&SKILLS), self.pick(&[Aim::Position(spot), Aim::Nowhere])),
            7 => talk(game.the("elder")),
            8 => gather(game.the("tree")),
            9 | 10 => pick_up(pile),
            11 => buy(game.the("merchant"), item, quantity),
            12 => sell(game.the("merchant"), item, quantity),
            13 => drop_some(item, quantity),
            14 => handle(item, Handling::Move { slot }),
            _ => {
                let unequip = Handling::Unequip { slot: Some(slot) };
                handle(item, self.pick(&[Handling::Use, Handling::Equip, unequip]))
            }
        }
    }

    /// Mostly the step that would take a trade further, or few would ever be made.
    fn trade_step(&mut self, player: Option<&Player>) -> Action {
        let anyone = EntityId::player(1 + self.below(PLAYERS));
        let Some(Player { trading, bag, .. }) = player else { return accept(anyone) };
        let inviter = trading.invitations.first().map(|it| it.from);
        let held = Vec::from_iter(bag.values().map(|it| it.item.as_str()).chain(["wood"]));
        let lines = [0; 2].map(|_| (self.pick(&held), self.pick(&[1, 1, 1, 2, 3, -1])));
        match (trading.open.is_some(), inviter, self.below(12)) {
            (_, _, 0) => confirm(trading.revision.saturating_sub(1)),
            (_, Some(inviter), 1) => Action::Trade(TradeStep::Decline { inviter }),
            (true, _, 2) => Action::Trade(TradeStep::Cancel),
            (true, _, 3) => go(self.pick(&[at(3, 3), at(22, 20)])),
            (true, _, 4..=8) => offer(&lines[..self.below(3) as usize], self.below(9) as i64),
            (true, ..) => confirm(trading.revision),
            (false, Some(inviter), _) => accept(inviter),
            (false, None, _) => invite(anyone),
        }
    }

    fn order(&mut self, player: EntityId) -> Input {
        let (item, quantity) = (self.pick(&ITEMS), self.pick(&[1, 2, 9, 0, u64::MAX]));
        let spot = self.pick(&[None, Some(at(7, 8)), Some(at(12, 9)), Some(at(11, 12))]);
        match self.below(6) {
            0 | 1 => give(player, item, quantity),
            2 => take(player, item, quantity),
            3 => teleport(player, self.pick(&[None, Some("z"), Some("cave")]), spot),
            _ => Input::Party { player, party: self.pick(&[None, Some(1), Some(1), Some(2)]) },
        }
    }

    fn inputs(&mut self, game: &Game) -> Vec<Input> {
        let mut inputs = Vec::new();
        for id in (1..=PLAYERS).map(EntityId::player) {
            if self.below(25) == 0 {
                inputs.push(self.order(id));
            }
            match (game.world.player(id), game.offline.get(&id)) {
                (Ok(player), _) if player.away_since.is_some() => {
                    inputs.extend((self.below(60) == 0).then_some(Input::Reconnect(id)));
                    continue;
                }
                (Ok(_), _) => {}
                (_, Some(character)) => {
                    inputs.push(Input::Arrive(Box::new(character.clone())));
                    inputs.extend((self.below(8) == 0).then(|| teleport(id, Some("cave"), None)));
                }
                (_, None) => inputs.push(Input::Create { id, name: id.to_string() }),
            }
            for _ in 0..self.below(3) {
                let receipt = Receipt { client: self.below(5), intent: self.below(200) };
                let receipt = (self.below(4) == 0).then_some(receipt);
                inputs.push(Input::Intent(Intent { receipt, ..intent(id, self.action(game)) }));
            }
            if self.below(2) == 0 {
                let step = intent(id, self.trade_step(game.world.player(id).ok()));
                inputs.insert(self.below(inputs.len() as u64 + 1) as usize, Input::Intent(step));
            }
            if self.below(25) == 0 {
                inputs.push(self.order(id));
            }
            inputs.extend((self.below(150) == 0).then_some(Input::Disconnect(id)));
        }
        if self.below(120) == 0 {
            let patch = Input::Patch(EDITIONS[self.below(2) as usize].clone());
            inputs.insert(self.below(inputs.len() as u64 + 1) as usize, patch);
        }
        inputs
    }
}

/// One tick, and the world before it.
struct Frame {
    saved: Saved,
    content: Arc<Content>,
    inputs: Vec<Input>,
    outcome: Outcome,
}

impl Frame {
    fn world(&self, seed: u64) -> World {
        World::restore(through_bytes(&self.saved), self.content.clone(), Secret::from_seed(seed))
            .unwrap()
    }
}

/// Playing them already checks the books and the hash's marks, on every tick.
static HISTORIES: LazyLock<Vec<(u64, Vec<Frame>)>> = LazyLock::new(|| {
    let play = |seed| {
        let mut game = Game::seeded(Content::clone(&EDITIONS[0]), seed);
        let mut chance = Chance(Pcg64Mcg::seed_from_u64(seed));
        let frame = |_| {
            let (saved, content) = (game.world.save(), game.world.content().clone());
            let inputs = chance.inputs(&game);
            Frame { saved, content, outcome: game.step(&inputs), inputs }
        };
        (seed, (0..TICKS).map(frame).collect())
    };
    (0..SEEDS).map(play).collect()
});

/// A clone would hide whatever is not stored.
fn through_bytes<T: Serialize + DeserializeOwned>(value: &T) -> T {
    rmp_serde::from_slice(&rmp_serde::to_vec_named(value).unwrap()).unwrap()
}

fn frames() -> impl Iterator<Item = (u64, &'static Frame)> {
    HISTORIES.iter().flat_map(|(seed, frames)| frames.iter().map(|frame| (*seed, frame)))
}

#[test]
fn the_histories_reach_every_kind_of_event_and_transfer() {
    let name = |text: String| text.split(' ').next().unwrap().to_owned();
    let outcomes = || frames().map(|(_, frame)| &frame.outcome);
    let events: BTreeSet<_> =
        outcomes().flat_map(|it| &it.events).map(|event| name(format!("{event:?}"))).collect();
    let transfers = outcomes().flat_map(|it| &it.ledger.transfers);
    let causes: BTreeSet<_> = transfers.map(|it| format!("{:?}", it.cause)).collect();
    assert_eq!((events.len(), causes.len()), (16, 16), "{events:?} {causes:?}");
    assert!(outcomes().flat_map(|it| &it.verdicts).any(|verdict| verdict.repeated));
}

#[test]
fn the_histories_end_trades_in_many_ways_and_pass_characters_through_in_one_tick() {
    let outcomes = || frames().map(|(_, frame)| &frame.outcome);
    let ending = |event: &Event| match event {
        Event::TradeEnded { reason, .. } => Some(reason.code()),
        _ => None,
    };
    let endings: BTreeSet<_> = outcomes().flat_map(|it| &it.events).filter_map(ending).collect();
    assert_eq!(endings.len(), 7, "all but a time-out: {endings:?}");
    let passes =
        |ledger: &Ledger| ledger.departures.iter().any(|it| ledger.arrivals.contains(&it.id));
    assert!(outcomes().any(|it| passes(&it.ledger)));
}

#[test]
fn both_sides_always_see_the_same_trade_and_hold_what_they_offer() {
    for (seed, frame) in frames() {
        let players =
            frame.saved.entities.iter().filter_map(|(id, it)| Some((*id, it.detail.player()?)));
        let players = BTreeMap::from_iter(players);
        for (id, Player { trading, bag, gold, .. }) in &players {
            let Some(Trade { partner, mine, theirs, .. }) = trading.open.as_deref() else {
                continue;
            };
            let other = &players[partner].trading;
            let copy = other.open.as_deref().unwrap();
            assert_eq!(
                (copy.partner, &copy.mine, &copy.theirs),
                (*id, theirs, mine),
                "seed {seed}"
            );
            assert_eq!(other.revision, trading.revision, "seed {seed}");
            let is_held = |it: &Offered| {
                bag.values().any(|own| *own == it.stack && it.quantity <= own.quantity)
            };
            assert!(mine.gold <= *gold && mine.stacks.iter().all(is_held), "seed {seed}");
        }
    }
}

#[test]
fn the_same_inputs_give_the_same_hashes() {
    for (seed, frames) in HISTORIES.iter() {
        let mut world = frames[0].world(*seed);
        for Frame { inputs, outcome, .. } in frames {
            assert_eq!(world.step(&through_bytes(inputs)).hash, outcome.hash, "seed {seed}");
        }
    }
}

#[test]
fn a_restore_from_bytes_at_any_tick_goes_on_the_same() {
    for (seed, frame) in frames() {
        let (again, first) = (frame.world(seed).step(&frame.inputs), &frame.outcome);
        let context = format!("seed {seed}, tick {}", first.tick);
        assert_eq!((again.hash, &again.verdicts), (first.hash, &first.verdicts), "{context}");
        assert_eq!((&again.events, &again.news), (&first.events, &first.news), "{context}");
        assert_eq!(again.ledger, first.ledger, "{context}");
    }
    // One tick would not show a timer that the restore lost.
    for (seed, frames) in HISTORIES.iter() {
        for rest in frames.chunks(61) {
            let mut world = rest[0].world(*seed);
            assert!(rest.iter().all(|it| world.step(&it.inputs).hash == it.outcome.hash), "{seed}");
        }
    }
}

#[test]
fn a_save_taken_over_many_ticks_equals_one_taken_at_the_last() {
    for (seed, frames) in HISTORIES.iter() {
        let (mut world, mut saving, mut saves) =
            (frames[0].world(*seed), GradualSave::default(), 0);
        for Frame { inputs, .. } in frames {
            let changes = world.step(inputs).changes;
            if let Some(gathered) = saving.advance(&world, &changes, 2 + *seed as usize) {
                assert_eq!(gathered.finish(), world.save(), "seed {seed}");
                saves += 1;
            }
        }
        assert!((10..TICKS / 2).contains(&saves), "{saves} saves with seed {seed}");
    }
}

#[test]
fn a_difference_stays_in_the_hash_after_it_has_left_the_state() {
    let hashes = |detour, seed| {
        let mut game = Game::seeded(load(&[], ""), seed);
        let ada = game.join();
        game.act(ada, go(detour)).unwrap();
        game.act(ada, Action::Move { target: at(10, 10), direction: Some(0) }).unwrap();
        (game.world.save().hash_sum, game.world.head().hash)
    };
    let [first, other_way, other_secret] =
        [hashes(at(11, 10), 1), hashes(at(9, 10), 1), hashes(at(11, 10), 2)];
    assert_eq!([other_way.0, other_secret.0], [first.0; 2]);
    assert!(first.1 != other_way.1 && first.1 != other_secret.1);
}

#[test]
fn a_change_that_left_no_mark_is_noticed() {
    let mut saved = HISTORIES[0].1[100].saved.clone();
    assert!(through_bytes(&saved).hash_agrees());
    saved.entities[0].1.body.direction += 1;
    assert!(!saved.hash_agrees());
}

#[test]
fn the_changes_of_a_tick_are_all_that_changed_and_walks_can_be_repeated() {
    for (seed, frames) in HISTORIES.iter() {
        let mut seen = BTreeMap::from_iter(frames[0].saved.entities.clone());
        for [frame, next] in frames.array_windows() {
            let before = seen.clone();
            for Change { id, body, detail, .. } in &frame.outcome.changes {
                let old = seen.remove(id).map(|it| it.detail);
                seen.extend(
                    body.map(|body| {
                        (*id, Entity { body, detail: detail.clone().or(old).unwrap() })
                    }),
                );
            }
            assert_eq!(Vec::from_iter(seen.clone()), next.saved.entities, "seed {seed}");
            let walls = &next.content.maps["z"].walls;
            let jumped = |id| frame.outcome.changes.iter().any(|it| it.id == id && it.teleported);
            for (id, Entity { body, .. }) in seen.iter().filter(|(id, _)| !jumped(**id)) {
                let from = before[id].body.position;
                let walked = body.order.map_or(from, |order| stride(walls, from, order));
                assert_eq!(walked, body.position, "seed {seed}, {id}");
            }
        }
    }
}

fn without_memory(saved: Saved) -> Vec<(EntityId, Entity)> {
    let mut entities = saved.entities;
    for (_, entity) in &mut entities {
        if let Detail::Player(player) = Arc::make_mut(&mut entity.detail) {
            player.memory = IntentMemory::default();
        }
    }
    entities
}

#[test]
fn refused_and_repeated_intents_change_nothing_but_memory() {
    for (seed, frames) in HISTORIES.iter() {
        let mut world = frames[0].world(*seed);
        for [frame, next] in frames.array_windows() {
            let mut verdicts = frame.outcome.verdicts.iter();
            let ran = |input: &Input| match input {
                Input::Intent(wish) => {
                    let verdict = verdicts.next().unwrap();
                    let has_run = verdict.answer.refusal.is_none() && !verdict.repeated;
                    has_run.then(|| Input::Intent(Intent { receipt: None, ..wish.clone() }))
                }
                other => Some(other.clone()),
            };
            let outcome = world.step(&Vec::from_iter(frame.inputs.iter().filter_map(ran)));
            let context = format!("seed {seed}, tick {}", outcome.tick);
            assert_eq!(outcome.events, frame.outcome.events, "{context}");
            assert_eq!(
                without_memory(world.save()),
                without_memory(next.saved.clone()),
                "{context}"
            );
        }
    }
}

#[test]
fn no_two_stacks_ever_share_an_id() {
    for (seed, frame) in frames() {
        let mut ids = BTreeSet::new();
        for (_, entity) in &frame.saved.entities {
            let stacks: Vec<_> = match &*entity.detail {
                Detail::Player(it) => it.bag.values().chain(it.equipment.values()).collect(),
                Detail::Loot(pile) => pile.stacks.iter().collect(),
                _ => continue,
            };
            assert!(stacks.iter().all(|it| it.quantity > 0 && ids.insert(it.id)), "seed {seed}");
        }
    }
}

/// Who is there, who is dead, what each holds, and all of a player but its health and timers.
fn what_may_not_step_back(saved: &Saved) -> Vec<impl PartialEq + std::fmt::Debug> {
    let each = saved.entities.iter().map(|(id, Entity { detail, .. })| {
        let player = detail.player().map(|it| Player { fighter: Fighter::default(), ..it.clone() });
        (*id, detail.fighter().map(Fighter::is_dead), detail.holdings(), player)
    });
    each.collect()
}

#[test]
fn the_ledger_brings_any_earlier_save_to_the_same_possessions_progress_and_presence() {
    for (seed, frames) in HISTORIES.iter() {
        for start in 0..TICKS - 1 {
            let end = (start + 1 + start * 7 % 90).min(TICKS - 1);
            let mut recovery = LedgerRecovery::new(frames[start].saved.clone());
            for Frame { outcome, .. } in &frames[start..end] {
                recovery.apply(
                    outcome.tick,
                    outcome.hash,
                    outcome.counters,
                    outcome.ledger.images.clone(),
                );
            }
            let (recovered, truth) = (recovery.finish(), &frames[end].saved);
            let context = format!("seed {seed}, frames {start} to {end}");
            assert_eq!(
                what_may_not_step_back(&recovered),
                what_may_not_step_back(truth),
                "{context}"
            );
            assert_eq!(recovered.head, Head { chain: 1, content_hash: 0, ..truth.head.clone() });
        }
    }
}

#[test]
fn a_world_recovered_from_its_stored_ledger_runs_on_with_no_timer_lost() {
    for (seed, frames) in HISTORIES.iter() {
        let mut recovery = LedgerRecovery::new(frames[0].saved.clone());
        for Frame { outcome, .. } in &frames[..TICKS - 1] {
            recovery.apply(
                outcome.tick,
                outcome.hash,
                outcome.counters,
                through_bytes(&outcome.ledger.images),
            );
        }
        let content = frames[TICKS - 1].content.clone();
        let mut world =
            World::restore(recovery.finish(), content, Secret::from_seed(*seed)).unwrap();
        world.step(&Vec::from_iter((1..=PLAYERS).map(EntityId::player).map(Input::Disconnect)));
        (0..400).for_each(|_| drop(world.step(&[])));
        assert!(world.save().hash_agrees());
        for (id, Entity { body, detail }) in world.entities() {
            let is_at_rest = match &**detail {
                Detail::Player(_) | Detail::Loot(_) => false,
                Detail::Creature(it) => it.mind == Mind::Idle && !it.fighter.is_dead(),
                Detail::Node(node) => node.charges == 2,
                Detail::Shop(shop) => shop.stock["sword"] > 0,
                Detail::Chronicle(_) | Detail::World(_) | Detail::Portal(_) => true,
                _ => unreachable!("this world has no town and places nothing"),
            };
            assert!(is_at_rest && body.wake_at.is_none(), "seed {seed}: {id} is {detail:?}");
        }
    }
}
