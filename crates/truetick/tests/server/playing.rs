//! A bot plays the starter world's first quest and first fight through the SDK.

use crate::harness::{PATIENCE, Server, act};
use std::collections::{BTreeMap, VecDeque};
use truetick_client::protocol::*;
use truetick_client::{Client, Options, Walls};

const MAX_ROUNDS: u32 = 600;

type Cell = (i32, i32);

fn cell(at: Position) -> Cell {
    (at.x.0 / 100, at.y.0 / 100)
}

fn centre((x, y): Cell) -> Position {
    Position::from_hundredths(x * 100 + 50, y * 100 + 50)
}

/// The end of the first straight stretch of a shortest way.
fn next_corner(walls: &Walls, from: Cell, to: Cell) -> Cell {
    let (mut toward, mut open) = (BTreeMap::from([(to, to)]), VecDeque::from([to]));
    while !toward.contains_key(&from) {
        let (x, y) = open.pop_front().expect("there is no way");
        for next in [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)] {
            if !walls.blocks(centre(next)) && !toward.contains_key(&next) {
                toward.insert(next, (x, y));
                open.push_back(next);
            }
        }
    }
    let way = std::iter::successors(Some(from), |at| (*at != to).then(|| toward[at]));
    way.take_while(|at| at.0 == from.0 || at.1 == from.1).last().unwrap()
}

struct Bot {
    client: Client,
    walls: Walls,
}

impl Bot {
    fn distance_to(&self, other: &Entity) -> i32 {
        let (here, there) = (self.client.me().unwrap().position, other.position);
        ((here.x.0 - there.x.0).pow(2) + (here.y.0 - there.y.0).pow(2)).isqrt()
    }

    fn nearest(&self, template: &str) -> String {
        let fits = |it: &&Entity| {
            let is_spent = matches!(it.traits.state.as_deref(), Some("dead" | "depleted"));
            it.traits.template_id.as_deref() == Some(template) && !is_spent
        };
        let candidates = self.client.view().entities().filter(fits);
        candidates.min_by_key(|it| self.distance_to(it)).expect(template).id.clone()
    }

    fn approach(&mut self, id: &str) {
        for _ in 0..MAX_ROUNDS {
            let (me, target) = (self.client.me().unwrap(), self.client.view().entity(id).unwrap());
            if self.distance_to(target) <= 150 {
                return;
            }
            let position =
                centre(next_corner(&self.walls, cell(me.position), cell(target.position)));
            assert!(
                act(&mut self.client, Action::Move(Move { position, ..Move::default() })).success
            );
        }
        panic!("never reached {id}");
    }

    /// Waits out cooldowns, and follows a target that moves.
    fn insist(&mut self, target: &str, action: Action) {
        for _ in 0..MAX_ROUNDS {
            self.approach(target);
            match act(&mut self.client, action.clone()).reason.as_deref() {
                None => return,
                Some("on_cooldown" | "out_of_range" | "no_line_of_sight") => {}
                Some(reason) => panic!("{action:?} was refused: {reason}"),
            }
        }
        panic!("{action:?} never succeeded");
    }

    fn interact(&mut self, target: &str, interaction_type: InteractionType) {
        let interact =
            Interact { target_id: target.into(), interaction_type, ..Interact::default() };
        self.insist(target, Action::Interact(interact));
    }

    fn finish_gather_wood(&mut self) {
        let elder = self.nearest("elder");
        self.interact(&elder, InteractionType::Talk);
        for gathered in 0..5 {
            assert_eq!(self.client.view().own().quests[0].objectives[0].current, gathered);
            self.interact(&self.nearest("tree"), InteractionType::Gather);
        }
        assert_eq!(self.client.view().own().quests[0].status, "ready");
        self.interact(&elder, InteractionType::Talk);
        let own = self.client.view().own();
        assert_eq!(
            (&*own.quests[0].quest_id, &*own.quests[0].status),
            ("gather-wood", "completed")
        );
        assert_eq!((own.gold, own.experience), (50 + 25, 5 * 2 + 50));
        assert!(own.inventory.iter().all(|it| it.template_id != "wood"));
    }

    fn slay_a_slime_and_loot_it(&mut self) {
        let before = self.client.view().own().clone();
        self.approach(&self.nearest("tree"));
        let slime = self.nearest("slime");
        let slash = Attack { target_id: slime.clone(), skill_id: Some("slash".into()), from: None };
        while self.client.view().entity(&slime).unwrap().traits.health != Some(0) {
            self.insist(&slime, Action::Attack(slash.clone()));
        }
        let dropped = |client: &Client| {
            client.events().find_map(|event| match event {
                Event::LootDrop { loot_id, items, .. } => Some((loot_id.clone(), items.clone())),
                _ => None,
            })
        };
        self.client.wait_until(PATIENCE, |client| dropped(client).is_some()).unwrap();
        let (loot, items) = dropped(&self.client).unwrap();
        self.interact(&loot, InteractionType::Pickup);

        let coins = items.iter().find(|it| it.id == "gold-coin").unwrap().quantity;
        let own = self.client.view().own();
        assert_eq!((own.gold, own.experience), (before.gold + coins, before.experience + 10));
        assert_eq!(self.client.view().entity(&loot), None);
        let death =
            Event::Death { target_id: slime, killer_id: self.client.welcome().player_id.clone() };
        assert!(self.client.events().any(|event| *event == death));
    }
}

fn play(codec: Codec, sync: SyncMode) {
    let server = Server::starter().start();
    let client = server.join(Options::new().codec(codec).sync(sync));
    let walls = Walls::fetch(&server.url(), &client.welcome().zone_id, PATIENCE).unwrap();
    let mut bot = Bot { client, walls };
    bot.finish_gather_wood();
    bot.slay_a_slime_and_loot_it();
    let counts = bot.client.counts();
    assert_eq!((counts.mismatches, counts.largest_drift), (0, Hundredths(0)));
    assert!(counts.verified >= counts.snapshots / 10, "{counts:?}");
}

#[test]
fn a_quest_and_a_fight_in_json() {
    play(Codec::Json, SyncMode::Snapshot);
}

#[test]
fn a_quest_and_a_fight_in_binary() {
    play(Codec::Binary, SyncMode::Snapshot);
}

#[test]
fn a_quest_and_a_fight_in_relay_mode() {
    play(Codec::Binary, SyncMode::Relay);
}
