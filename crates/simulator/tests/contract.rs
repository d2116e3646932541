//! The storage contract, held against SQLite and against the simulator's store alike.

use truetick_sim::{EntityId, Good, Secret, Tick};
use truetick_simulator::Disk;
use truetick_store::*;

const SECRET: Secret = Secret([7; 32]);

macro_rules! on_every_store {
    ($($name:ident,)*) => {
        mod memory {$(
            #[test]
            fn $name() {
                super::$name(&mut super::Disk::new(super::SECRET));
            }
        )*}

        mod sqlite {$(
            #[test]
            fn $name() {
                let folder = tempfile::tempdir().unwrap();
                super::$name(&mut super::Sqlite::open(folder.path(), super::SECRET).unwrap());
            }
        )*}
    };
}

on_every_store! {
    a_new_store_has_only_its_secret,
    ticks_come_back_in_order_and_by_zone,
    a_commit_sent_again_is_skipped_whole,
    a_gap_or_another_hash_is_refused_with_its_whole_batch,
    a_character_moves_between_the_zone_and_its_row,
    checkpoints_are_listed_in_order_and_replaced,
    dropping_history_twice_adds_its_balances_once,
    tokens_expire_unless_they_are_used,
}

fn tick(number: u64) -> Commit {
    let bytes = |kind| vec![kind, number as u8];
    let row = TickRow {
        tick: Tick(number),
        hash: u64::MAX - number,
        rules: 1,
        chain: 2,
        checksum: u64::MAX / number,
        news: bytes(1),
        transfers: bytes(2),
        images: bytes(3),
        inputs: bytes(4),
    };
    Commit { zone: 0, row, arrivals: Vec::new(), departures: Vec::new() }
}

fn checkpoint(tick: u64, chain: u32, state: &[u8]) -> Checkpoint {
    let info = CheckpointInfo {
        zone: 0,
        tick: Tick(tick),
        chain,
        rules: 1,
        content_hash: u64::MAX,
        saved_at: 9,
    };
    Checkpoint { info, state: state.into(), content: b"content".into() }
}

fn guest(store: &mut impl Store, token: u8) -> EntityId {
    let admission = Admission::NewGuest { token_hash: [token; 32], name: format!("Guest {token}") };
    store.admit(&[admission], 0, 100).unwrap().remove(0).unwrap().player
}

fn whereabouts(store: &mut impl Store, id: EntityId) -> Whereabouts {
    store.characters(id, 1).unwrap().remove(0).1
}

fn listed(store: &mut impl Store) -> Vec<(u64, u32)> {
    store.checkpoints(0).unwrap().iter().map(|(info, _)| (info.tick.0, info.chain)).collect()
}

fn a_new_store_has_only_its_secret(store: &mut impl Store) {
    assert!(store.secret().unwrap() == SECRET);
    assert_eq!(store.last_tick(0).unwrap(), Tick(0));
    assert_eq!(store.characters(EntityId::player(1), 9).unwrap(), []);
    assert!(matches!(store.checkpoint(checkpoint(0, 0, b"").info), Err(Error::Damaged(_))));
    assert!(recover(store, 0).unwrap().is_none());
}

fn ticks_come_back_in_order_and_by_zone(store: &mut impl Store) {
    store.commit(&[tick(1), Commit { zone: 1, ..tick(1) }, tick(2), tick(3), tick(4)]).unwrap();
    assert_eq!([0, 1, 2].map(|zone| store.last_tick(zone).unwrap().0), [4, 1, 0]);
    assert_eq!(store.ticks(0, Tick(2), 2).unwrap(), [tick(2).row, tick(3).row]);
    assert_eq!(store.ticks(0, Tick(4), 9).unwrap(), [tick(4).row]);
    assert_eq!(store.headlines(0, Tick(4)).unwrap(), [(Tick(4), u64::MAX - 4, vec![1, 4])]);
}

fn a_commit_sent_again_is_skipped_whole(store: &mut impl Store) {
    let ada = guest(store, 1);
    let arrival = Commit { arrivals: vec![ada], ..tick(1) };
    let departure = Commit { departures: vec![(ada, vec![5])], ..tick(2) };
    store.commit(&[arrival.clone(), departure]).unwrap();
    store.commit(&[arrival, tick(3)]).unwrap();
    assert_eq!(store.last_tick(0).unwrap(), Tick(3));
    assert_eq!(whereabouts(store, ada), Whereabouts::Offline(vec![5]));
}

fn a_gap_or_another_hash_is_refused_with_its_whole_batch(store: &mut impl Store) {
    let ada = guest(store, 1);
    store.commit(&[tick(1)]).unwrap();
    let with_gap = [Commit { arrivals: vec![ada], ..tick(2) }, tick(4)];
    assert!(matches!(store.commit(&with_gap), Err(Error::Conflict(Tick(4)))));
    let mut rival = tick(1);
    rival.row.hash = 5;
    assert!(matches!(store.commit(&[rival]), Err(Error::Conflict(Tick(1)))));
    assert_eq!(store.ticks(0, Tick(0), 9).unwrap(), [tick(1).row]);
    assert_eq!(whereabouts(store, ada), Whereabouts::New);
}

fn a_character_moves_between_the_zone_and_its_row(store: &mut impl Store) {
    let [ada, bob] = [1, 2].map(|token| guest(store, token));
    let arrives = |id, number| [Commit { arrivals: vec![id], ..tick(number) }];
    let departs = |id, number| [Commit { departures: vec![(id, vec![5])], ..tick(number) }];
    store.commit(&arrives(ada, 1)).unwrap();
    assert!(matches!(store.commit(&arrives(ada, 2)), Err(Error::NotOffline(id)) if id == ada));
    assert!(matches!(store.commit(&arrives(EntityId::player(3), 2)), Err(Error::NotOffline(_))));
    assert!(matches!(store.commit(&departs(bob, 2)), Err(Error::Conflict(Tick(2)))));
    store.commit(&departs(ada, 2)).unwrap();
    let rows = [(ada, Whereabouts::Offline(vec![5])), (bob, Whereabouts::New)];
    assert_eq!(store.characters(ada, 9).unwrap(), rows);
    store.commit(&arrives(ada, 3)).unwrap();
    assert_eq!(whereabouts(store, ada), Whereabouts::InZone(0));
}

fn checkpoints_are_listed_in_order_and_replaced(store: &mut impl Store) {
    store.commit(&[tick(1), tick(2)]).unwrap();
    for (tick, chain, state) in [(0, 0, b"a"), (2, 0, b"b"), (2, 1, b"c"), (2, 0, b"d")] {
        store.save_checkpoint(&checkpoint(tick, chain, state)).unwrap();
    }
    assert_eq!(listed(store), [(0, 0), (2, 0), (2, 1)]);
    let replaced = checkpoint(2, 0, b"d");
    assert_eq!(store.checkpoint(replaced.info).unwrap(), replaced);
    let bytes: Vec<_> = store.checkpoints(0).unwrap().iter().map(|(_, bytes)| *bytes).collect();
    assert!(matches!(bytes[..], [1, (17..), 1]), "only the second has ticks to count: {bytes:?}");
}

fn dropping_history_twice_adds_its_balances_once(store: &mut impl Store) {
    store.commit(&[tick(1), tick(2), tick(3)]).unwrap();
    let [_, middle, newest] = [0, 2, 3].map(|tick| {
        let checkpoint = checkpoint(tick, 0, b"state");
        store.save_checkpoint(&checkpoint).unwrap();
        checkpoint.info
    });
    let holder = Account::Holder(EntityId::player(1));
    let wood = |amount| Balance { account: holder, good: Good::Item("wood".into()), amount };
    let gold = |amount| Balance { account: Account::Created, good: Good::Gold, amount };
    for _ in 0..2 {
        store.drop_history(middle, &[wood(3), gold(5)]).unwrap();
    }
    assert_eq!(listed(store), [(2, 0), (3, 0)]);
    assert_eq!(store.ticks(0, Tick(0), 9).unwrap(), [tick(3).row]);

    store.drop_history(newest, &[wood(-3), gold(2)]).unwrap();
    assert_eq!(store.opening_balances(0).unwrap(), [gold(7)]);
    assert_eq!(store.checkpoint(newest).unwrap().content, b"content");
    assert_eq!(store.last_tick(0).unwrap(), Tick(3));
    store.commit(&[tick(4)]).unwrap();
}

fn tokens_expire_unless_they_are_used(store: &mut impl Store) {
    let [ada, bob] = [1, 2].map(|token| guest(store, token));
    assert_eq!([ada, bob], [1, 2].map(EntityId::player));
    let [first, second, unknown] =
        [1, 2, 3].map(|it| Admission::Returning { token_hash: [it; 32] });
    let only_ada = [Some(Admitted { player: ada, name: "Guest 1".into() }), None];
    assert_eq!(store.admit(&[first.clone(), unknown], 99, 200).unwrap(), only_ada);
    assert_eq!(store.admit(&[first, second], 100, 300).unwrap(), only_ada);
}
