//! A bot plays the starter world's first quest and first fight through the SDK.

use crate::bot::Bot;
use crate::harness::{PATIENCE, Server};
use truetick_client::protocol::*;
use truetick_client::{Client, Options};

impl Bot {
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
    let mut bot = Bot::join(&server, Options::new().codec(codec).sync(sync));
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
