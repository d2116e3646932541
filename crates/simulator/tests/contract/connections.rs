//! Several connections and servers at once.

use crate::*;
use std::sync::Barrier;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use truetick_sim::RULES_VERSION;

on_every_database! {
    a_server_alone_keeps_every_other_out,
    a_reader_sees_one_moment_and_cannot_write,
    of_racing_claims_one_wins_and_numbers_stay_apart,
    no_tick_lands_after_the_claim_that_deposed_it,
    of_two_zones_only_one_gets_a_character,
    nothing_commits_while_one_writes_alone,
    writing_alone_is_all_or_nothing,
    heartbeats_list_every_node,
    the_edition_is_one_row_of_any_size,
}

/// Each thread has a connection of its own, and all start together.
pub(crate) fn race<T: Send>(
    db: &Database,
    threads: usize,
    work: impl Fn(&mut Database, usize) -> T + Sync,
) -> Vec<T> {
    let (start, work) = (&Barrier::new(threads), &work);
    thread::scope(|scope| {
        let spawn = |index| {
            let mut db = db.connect_again().unwrap();
            db.zones().unwrap();
            scope.spawn(move || {
                start.wait();
                work(&mut db, index)
            })
        };
        let running: Vec<_> = (0..threads).map(spawn).collect();
        running.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

fn a_server_alone_keeps_every_other_out(site: &Site) {
    assert!(matches!(Database::read(&site.location), Err(Error::NoWorld(_))));
    let first = site.open();
    let mut again = first.connect_again().unwrap();
    again.zones().unwrap();
    drop(first);
    assert!(matches!(site.try_open(Sharing::Alone), Err(Error::InUse(_))));
    assert!(matches!(site.try_open(Sharing::Cluster), Err(Error::InUse(_) | Error::Refused(_))));
    drop(again);
    let mut next = Database::open(&site.location, Secret([8; 32]), Sharing::Alone).unwrap();
    assert!(next.secret().unwrap() == SECRET);
}

#[test]
fn a_cluster_founds_its_world_once_and_admits_only_its_own_kind() {
    let site = &Site::postgres();
    let mut nodes = thread::scope(|scope| {
        let open = |n| move || Database::open(&site.location, Secret([n; 32]), Sharing::Cluster);
        [1, 2, 3, 4].map(|n| scope.spawn(open(n))).map(|it| it.join().unwrap().unwrap())
    });
    let secret = nodes[0].secret().unwrap();
    assert!(nodes.iter_mut().all(|node| node.secret().unwrap() == secret));
    assert!(matches!(site.try_open(Sharing::Alone), Err(Error::InUse(_))));
    assert!(matches!(Site::folder().try_open(Sharing::Cluster), Err(Error::Refused(_))));
}

fn a_reader_sees_one_moment_and_cannot_write(site: &Site) {
    let mut db = site.open();
    claim_zones(&mut db);
    db.commit(&[tick(1)]).unwrap();
    let mut reader = Database::read(&site.location).unwrap();
    db.commit(&[tick(2)]).unwrap();
    assert_eq!(reader.last_tick(0).unwrap(), Tick(1));
    assert!(reader.commit(&[tick(2)]).is_err());
    assert_eq!(reader.last_tick(0).unwrap(), Tick(1));
}

fn of_racing_claims_one_wins_and_numbers_stay_apart(site: &Site) {
    let mut db = site.open();
    let won = race(&db, 4, |db, node| {
        let mut claim = |id: String, seen| db.claim(&id.as_str().into(), seen, None).unwrap();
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
                db.claim(&"field".into(), epoch, None).unwrap().unwrap();
                return db.last_tick(0).unwrap().0;
            }
            let mut is_refused =
                |number: &u64| match db.commit(&[Commit { epoch, ..tick(*number) }]) {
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
        db.commit(&[Commit { zone: zone as u16, arrivals, ..tick(1) }])
    });
    let winner = results.iter().position(Result::is_ok).unwrap();
    assert!(matches!(results[1 - winner], Err(Error::NotOffline(_))), "{results:?}");
    assert!(crowd.iter().all(|id| find(&mut db, *id).unwrap() == Found::InZone(winner as u16)));
}

fn nothing_commits_while_one_writes_alone(site: &Site) {
    let (mut db, is_done) = (site.open(), AtomicBool::new(false));
    claim_zones(&mut db);
    race(&db, 2, |db, index| {
        if index == 0 {
            let numbers = (1..100_000).take_while(|_| !is_done.load(Ordering::Relaxed));
            return numbers.for_each(|number| db.commit(&[tick(number)]).unwrap());
        }
        let mut seen = Tick(0);
        for _ in 0..5 {
            while db.last_tick(0).unwrap() == seen {}
            let looks = db.write_alone(|db| (0..100).map(|_| db.last_tick(0)).collect());
            let looks: Vec<_> = looks.unwrap();
            seen = looks[0];
            assert!(looks.iter().all(|look| *look == seen), "{looks:?}");
        }
        is_done.store(true, Ordering::Relaxed);
    });
}

fn writing_alone_is_all_or_nothing(site: &Site) {
    let mut db = site.open();
    claim_zones(&mut db);
    db.claim(&"cave".into(), FIRST_EPOCH, Some(4)).unwrap();
    let patch = |db: &mut Database| {
        let refused = db.commit(&[Commit { arrivals: vec![EntityId::player(9)], ..tick(1) }]);
        assert!(matches!(refused, Err(Error::NotOffline(_))));
        db.set_edition(5, b"")?;
        db.depose_all()
    };
    let leases = |db: &mut Database| -> Vec<_> {
        db.zones().unwrap().iter().map(|row| (row.owner, row.epoch)).collect()
    };
    assert!(db.write_alone(|db| patch(db).and(Err::<(), _>(Error::Deposed(0)))).is_err());
    assert_eq!(db.edition_hash().unwrap(), None);
    assert_eq!(leases(&mut db), [(None, 1), (Some(4), 2)]);
    db.write_alone(patch).unwrap();
    assert_eq!((db.edition_hash().unwrap(), db.last_tick(0).unwrap()), (Some(5), Tick(0)));
    assert_eq!(leases(&mut db), [(None, 2), (Some(4), 3)]);
}

fn heartbeats_list_every_node(site: &Site) {
    let mut db = site.open();
    let node = |id| NodeRow { id, name: format!("nöde '{id}'"), ..NodeRow::default() };
    let busy = NodeRow { has_bus: true, is_leaving: true, players: 7, ..node(1) };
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

fn the_edition_is_one_row_of_any_size(site: &Site) {
    let mut db = site.open();
    assert_eq!(db.edition().unwrap(), None);
    for (hash, bytes) in [(1, vec![3; 12 << 20]), (u64::MAX, Vec::new())] {
        db.set_edition(hash, &bytes).unwrap();
        assert_eq!(db.edition_hash().unwrap(), Some(hash));
        assert!(db.edition().unwrap() == Some((hash, RULES_VERSION, bytes)));
    }
}
