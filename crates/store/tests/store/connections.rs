//! Several connections and servers at once.

use crate::harness::*;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use truetick_store::*;

on_every_database! {
    a_server_alone_keeps_every_other_out,
    a_reader_sees_one_moment_and_cannot_write,
    of_racing_claims_one_wins_and_numbers_stay_apart,
    no_tick_lands_after_the_claim_that_deposed_it,
    of_two_zones_only_one_gets_a_character,
    nothing_commits_while_one_writes_alone,
    writing_alone_is_all_or_nothing,
    heartbeats_list_every_node,
    a_zones_number_is_wide_and_never_given_out_again,
}

fn a_server_alone_keeps_every_other_out(site: &Site) {
    assert!(matches!(Database::read(&site.location), Err(Error::NoWorld(_))));
    let first = site.open();
    let mut again = first.connect_again().unwrap();
    again.zones().unwrap();
    drop(first);
    assert!(matches!(site.try_open(Access::Alone), Err(Error::InUse(_))));
    assert!(matches!(site.try_open(Access::Cluster), Err(Error::InUse(_) | Error::Refused(_))));
    drop(again);
    let mut next = Database::open(&site.location, Secret([8; 32]), Access::Alone).unwrap();
    assert!(next.secret().unwrap() == SECRET);
}

#[test]
fn a_cluster_founds_its_world_once_and_admits_only_its_own_kind() {
    let site = &Site::postgres();
    let mut nodes = thread::scope(|scope| {
        let open = |n| move || Database::open(&site.location, Secret([n; 32]), Access::Cluster);
        [1, 2, 3, 4].map(|n| scope.spawn(open(n))).map(|it| it.join().unwrap().unwrap())
    });
    let secret = nodes[0].secret().unwrap();
    assert!(nodes.iter_mut().all(|node| node.secret().unwrap() == secret));
    assert!(matches!(site.try_open(Access::Alone), Err(Error::InUse(_))));
    assert!(matches!(Site::folder().try_open(Access::Cluster), Err(Error::Refused(_))));
}

fn a_reader_sees_one_moment_and_cannot_write(site: &Site) {
    let mut db = site.open();
    claim_zones(&mut db);
    db.commit(&[tick(1)], None).unwrap();
    let mut reader = Database::read(&site.location).unwrap();
    db.commit(&[tick(2)], None).unwrap();
    assert_eq!(reader.last_tick(0).unwrap(), Tick(1));
    assert!(reader.commit(&[tick(2)], None).is_err());
    assert_eq!(reader.last_tick(0).unwrap(), Tick(1));
}

fn of_racing_claims_one_wins_and_numbers_stay_apart(site: &Site) {
    let mut db = site.open();
    let won = race(&db, 4, |db, node| {
        let mut claim = |id: String, seen| claim(db, &id, seen, None);
        let round = |seen| {
            assert!(claim(format!("own-{node}-{seen}"), 0).is_some());
            usize::from(claim("shared".into(), seen).is_some())
        };
        (0..10).map(round).sum::<usize>()
    });
    assert_eq!(won.iter().sum::<usize>(), 10);
    assert!(db.zones().unwrap().iter().map(|row| row.number).eq(0..41));
}

fn no_tick_lands_after_the_claim_that_deposed_it(site: &Site) {
    let mut db = site.open();
    claim_zones(&mut db);
    for epoch in FIRST_EPOCH..10 {
        let first = db.last_tick(0).unwrap().0 + 1;
        let last_ticks = race(&db, 2, |db, index| {
            if index == 0 {
                while db.last_tick(0).unwrap().0 < first {}
                claim(db, "field", epoch, None).unwrap();
                return db.last_tick(0).unwrap().0;
            }
            let mut is_refused =
                |number: &u64| match db.commit(&[Commit { epoch, ..tick(*number) }], None) {
                    Err(Error::Deposed(0)) => true,
                    other => other.map(|()| false).unwrap(),
                };
            (first..first + 100_000).find(&mut is_refused).unwrap() - 1
        });
        assert_eq!(last_ticks[0], last_ticks[1]);
    }
}

fn of_two_zones_only_one_gets_a_character(site: &Site) {
    let mut db = site.open();
    claim_zones(&mut db);
    let crowd: Vec<_> = (1..=50).map(|token| guest(&mut db, token)).collect();
    let results = race(&db, 2, |db, zone| {
        let mut arrivals = crowd.clone();
        if zone == 1 {
            arrivals.reverse();
        }
        db.commit(&[Commit { zone: zone as u64, arrivals, ..tick(1) }], None)
    });
    let winner = results.iter().position(Result::is_ok).unwrap();
    assert!(matches!(results[1 - winner], Err(Error::NotOffline(_))), "{results:?}");
    let found = Found::InZone(["field", "cave"][winner].into());
    assert!(crowd.iter().all(|id| find(&mut db, *id).unwrap() == found));
}

fn nothing_commits_while_one_writes_alone(site: &Site) {
    let (mut db, is_done) = (site.open(), AtomicBool::new(false));
    claim_zones(&mut db);
    race(&db, 2, |db, index| {
        if index == 0 {
            let numbers = (1..100_000).take_while(|_| !is_done.load(Ordering::Relaxed));
            return numbers.for_each(|number| db.commit(&[tick(number)], None).unwrap());
        }
        let mut seen = Tick(0);
        for _ in 0..5 {
            while db.last_tick(0).unwrap() == seen {}
            let mut looks = Vec::new();
            db.exclusively(&mut |db| {
                (0..100).try_for_each(|_| db.last_tick(0).map(|it| looks.push(it)))
            })
            .unwrap();
            seen = looks[0];
            assert!(looks.iter().all(|look| *look == seen), "{looks:?}");
        }
        is_done.store(true, Ordering::Relaxed);
    });
}

fn writing_alone_is_all_or_nothing(site: &Site) {
    let mut db = site.open();
    claim_zones(&mut db);
    let pack = pack("zones.z.generate = { width = 16, height = 16 }");
    let mut patch = |db: &mut dyn Store| {
        let refused = db.commit(&[Commit { arrivals: vec![EntityId::player(9)], ..tick(1) }], None);
        assert!(matches!(refused, Err(Error::NotOffline(_))));
        claim(db, "cave", FIRST_EPOCH, Some(4)).unwrap();
        db.set_content(&pack, true, false).map(drop)
    };
    let leases = |db: &mut Database| -> Vec<_> {
        db.zones().unwrap().iter().map(|row| (row.owner, row.epoch)).collect()
    };
    assert!(db.exclusively(&mut |db| patch(db).and(Err(Error::Deposed(0)))).is_err());
    assert_eq!(db.content_version().unwrap(), None);
    assert_eq!(leases(&mut db), [(None, 1), (None, 1)]);
    db.exclusively(&mut patch).unwrap();
    let version = ContentVersion { serial: 1, hash: pack.content.hash };
    assert_eq!((db.content_version().unwrap(), db.last_tick(0).unwrap()), (Some(version), Tick(0)));
    assert_eq!(leases(&mut db), [(None, 1), (Some(4), 2)]);
}

fn heartbeats_list_every_node(site: &Site) {
    let mut db = site.open();
    let node = |id| NodeRow { id, name: format!("nöde '{id}'"), ..NodeRow::default() };
    let loads = vec![(0, 5), (1 << 40, u32::MAX)];
    let busy = NodeRow { has_bus: true, is_leaving: true, players: 7, loads, rules: 9, ..node(1) };
    for row in [node(1), node(2), busy.clone()] {
        db.heartbeat(&row).unwrap();
    }
    db.remove_node(2).unwrap();
    thread::sleep(std::time::Duration::from_millis(30));
    let [other, own] = db.heartbeat(&node(3)).unwrap().try_into().unwrap();
    assert!((own.silent_ms + 25..600_000).contains(&other.silent_ms), "{other:?} {own:?}");
    assert_eq!([other, own].map(|it| NodeRow { silent_ms: 0, ..it }), [busy, node(3)]);

    if let Location::Postgres(url) = &site.location {
        Postgres::query(url, "UPDATE nodes SET seen_at_ms = seen_at_ms - 3600001");
        assert_eq!(db.heartbeat(&node(3)).unwrap().len(), 1);
    }
}

fn a_zones_number_is_wide_and_never_given_out_again(site: &Site) {
    let mut db = site.open();
    claim_zones(&mut db);
    site.sql("DELETE FROM zones WHERE number = 1");
    assert_eq!(claim(&mut db, "moon", 0, None).unwrap().number, 2);

    let (zone, ada) = (1 << 50, guest(&mut db, 1));
    site.sql(&format!("UPDATE world SET next_zone = {zone}"));
    assert_eq!(claim(&mut db, "far", 0, None).unwrap().number, zone);
    db.commit(&[Commit { zone, arrivals: vec![ada], ..tick(1) }], None).unwrap();
    assert_eq!([0, zone].map(|it| db.last_tick(it).unwrap()), [Tick(0), Tick(1)]);
    assert_eq!(find(&mut db, ada).unwrap(), Found::InZone("far".into()));
}
