//! The storage contract, held against SQLite, PostgreSQL and the simulator's store alike.

use tempfile::TempDir;
use truetick_services::Postgres;
use truetick_sim::{EntityId, Secret, Tick};
use truetick_store::*;

/// For functions that take a new [`Site`].
macro_rules! on_every_database {
    ($($name:ident,)*) => {
        mod sqlite {$(
            #[test]
            fn $name() {
                super::$name(&crate::Site::folder());
            }
        )*}

        mod postgres {$(
            #[test]
            fn $name() {
                super::$name(&crate::Site::postgres());
            }
        )*}
    };
}

/// For functions that take a new [`Store`].
macro_rules! on_every_store {
    ($($name:ident,)*) => {
        mod memory {$(
            #[test]
            fn $name() {
                super::$name(&mut truetick_simulator::Disk::new(crate::SECRET));
            }
        )*}

        mod sqlite {$(
            #[test]
            fn $name() {
                super::$name(&mut crate::Site::folder().open());
            }
        )*}

        mod postgres {$(
            #[test]
            fn $name() {
                super::$name(&mut crate::Site::postgres().open());
            }
        )*}
    };
}

mod connections;
mod copies;
mod journeys;
mod network;
mod rows;

const SECRET: Secret = Secret([7; 32]);

/// A place for a world.
struct Site {
    location: Location,
    _folder: Option<TempDir>,
}

impl Site {
    fn folder() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { location: Location::Folder(folder.path().into()), _folder: Some(folder) }
    }

    fn postgres() -> Self {
        Self::at(Postgres::new_database())
    }

    fn at(url: String) -> Self {
        Self { location: Location::Postgres(url), _folder: None }
    }

    fn try_open(&self, sharing: Sharing) -> Result<Database> {
        Database::open(&self.location, SECRET, sharing)
    }

    fn open(&self) -> Database {
        self.try_open(Sharing::Alone).unwrap()
    }
}

/// Zones 0 and 1, in their first epoch.
fn claim_zones(store: &mut impl Store) {
    for zone in ["field", "cave"] {
        store.claim(&zone.into(), 0, None).unwrap().unwrap();
    }
}

fn whereabouts(store: &mut impl Store, id: EntityId) -> Whereabouts {
    store.characters(id, 1).unwrap().remove(0).1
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
    Commit { zone: 0, epoch: FIRST_EPOCH, row, arrivals: Vec::new(), departures: Vec::new() }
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
    Checkpoint { info, epoch: FIRST_EPOCH, state: state.into(), content: b"content"[..].into() }
}

fn guest(store: &mut impl Store, token: u8) -> EntityId {
    let admission = Admission::NewGuest { token_hash: [token; 32], name: format!("Guest {token}") };
    store.admit(&[admission], 0, 100).unwrap().remove(0).unwrap().player
}
