//! Migration to PostgreSQL, and backups from it.

use crate::journeys::{Realm, assert_sound};
use crate::*;
use std::path::Path;

fn folder(site: &Site) -> &Path {
    let Location::Folder(folder) = &site.location else { unreachable!() };
    folder
}

/// A world with pruned history, and more ticks than are copied at a time.
fn lived_in(site: &Site) -> (Database, Realm) {
    let mut db = site.open();
    let mut realm = Realm::found(&mut db);
    for round in 1..=3 {
        realm.journey(&mut db, round);
        realm.save(&mut db, 0, 0);
    }
    prune(&mut db, Retention { max_bytes: 0, max_age_seconds: 0 }, 0).unwrap();
    realm.idle(&mut db, 1_200);
    db.set_edition(3, b"folder").unwrap();
    (db, realm)
}

#[test]
fn a_world_moves_to_postgres_and_back_whole() {
    let (source, url, backup) = (Site::folder(), Postgres::new_database(), Site::folder());
    let (db, mut realm) = lived_in(&source);
    assert!(matches!(Database::migrate(folder(&source), &url), Err(Error::InUse(_))));
    drop(db);
    let Migrated { tables, rows } = Database::migrate(folder(&source), &url).unwrap();
    let sql =
        "SELECT count(*) FROM pg_tables WHERE schemaname = 'truetick' AND tablename != 'format'";
    assert_eq!(Postgres::query(&url, sql), tables.to_string());
    assert!(rows > 1_200);
    let again = Database::migrate(folder(&source), &url).unwrap_err().to_string();
    assert!(again.ends_with("already holds a world"), "{again}");

    // The number of a row that is gone is not given out again.
    Postgres::query(
        &url,
        "INSERT INTO characters (name) VALUES ('x'); DELETE FROM characters WHERE id = 4",
    );
    let target = Site::at(url);
    let mut db = target.open();
    Database::back_up(&target.location, folder(&backup)).unwrap();
    assert_eq!(realm.journey(&mut db, 4), EntityId::player(5));
    assert_sound(&mut db, 36);

    let mut restored = backup.open();
    assert_sound(&mut restored, 27);
    assert_eq!(restored.edition().unwrap().unwrap().2, b"folder");
    let returning = restored.admit(&[Admission::Returning { token_hash: [2; 32] }], 0, 9).unwrap();
    assert_eq!(returning, [Some(Admitted { player: EntityId::player(2), name: "Guest 2".into() })]);
    assert_eq!(guest(&mut restored, 4), EntityId::player(5));
}

#[test]
fn a_migration_that_fails_leaves_nothing() {
    let (source, url) = (Site::folder(), Postgres::new_database());
    let (mut db, _) = lived_in(&source);
    // SQLite takes this name, and PostgreSQL does not.
    db.heartbeat(&NodeRow { name: "\0".into(), ..NodeRow::default() }).unwrap();
    assert!(Database::migrate(folder(&Site::folder()), &url).is_err());
    let stuck = Site::folder();
    Database::back_up(&source.location, folder(&stuck)).unwrap();
    assert!(matches!(Database::migrate(folder(&stuck), &url), Err(Error::Unavailable(_))));
    assert!(matches!(Database::read(&Location::Postgres(url.clone())), Err(Error::NoWorld(_))));

    db.remove_node(0).unwrap();
    drop(db);
    Database::migrate(folder(&source), &url).unwrap();
}
