//! Opens the store, and decides what content the world starts on. A world that is refused here is
//! left exactly as it was found.

use super::node::LEASE_MS;
use super::patching::{Install, install, stored_pack};
use super::{Settings, random_bytes};
use anyhow::Context;
use std::collections::BTreeMap;
use truetick_content::WorldPack;
use truetick_sim::{Secret, UnknownZone, ZoneId};
use truetick_store::{Database, Error, NodeId, NodeRow, Recovered, Sharing, Store, recover};

pub(super) struct Opened {
    pub store: Database,
    pub pack: WorldPack,
    /// The zones that were awake, when no other server can be changing them.
    pub prepared: BTreeMap<ZoneId, Recovered>,
}

pub(super) fn open_store(settings: &Settings) -> anyhow::Result<Database> {
    let secret = match settings.seed {
        Some(seed) => Secret::from_seed(seed),
        None => Secret(random_bytes()?),
    };
    let sharing = if settings.nats.is_some() { Sharing::Cluster } else { Sharing::Alone };
    let mut store = Database::open(&settings.location, secret, sharing)?;
    if settings.seed.is_some() && store.secret()? != secret {
        tracing::warn!("--seed is ignored: {} already has another secret", settings.location);
    }
    Ok(store)
}

pub(super) fn open_world(
    settings: &Settings,
    mut store: Database,
    pack: WorldPack,
    me: NodeId,
) -> anyhow::Result<Opened> {
    let (location, is_cluster) = (&settings.location, settings.nats.is_some());
    let cannot_open = || format!("cannot open {location}");
    let prepared = if is_cluster {
        BTreeMap::new()
    } else {
        recover_awake(&mut store, &pack).with_context(cannot_open)?
    };
    let stored = if is_cluster { stored_pack(&mut store)? } else { None };
    let is_changed = store.edition_hash()?.map(|hash| hash != pack.content.hash);
    match stored {
        Some(_) if is_changed == Some(false) => {}
        // Otherwise a node that comes back with an old folder would undo a patch.
        Some(stored) if has_company(&mut store, me)? => {
            tracing::warn!(
                "the cluster runs on other content than this folder's: a reload patches it"
            );
            return Ok(Opened { store, pack: stored, prepared });
        }
        None if is_changed == Some(false) && !is_cluster => {}
        _ => {
            let how = Install { location, running: None, is_cluster };
            install(how, &pack, |transaction| transaction(&mut store)).with_context(cannot_open)?;
            if is_changed == Some(true) {
                tracing::info!(
                    "the world folder has changed: its content takes over in the next tick"
                );
            }
        }
    }
    Ok(Opened { store, pack, prepared })
}

fn recover_awake(
    store: &mut Database,
    pack: &WorldPack,
) -> Result<BTreeMap<ZoneId, Recovered>, Error> {
    let mut prepared = BTreeMap::new();
    for row in store.zones()?.into_iter().filter(|row| row.owner.is_some()) {
        let Some(recovered) = recover(store, row.number)? else { continue };
        if recovered.content.is_none() && !pack.content.zones.contains_key(&row.id) {
            return Err(UnknownZone(row.id).into());
        }
        prepared.insert(row.id, recovered);
    }
    Ok(prepared)
}

fn has_company(store: &mut Database, me: NodeId) -> Result<bool, Error> {
    // As one that is leaving, so that nobody hands it a zone yet.
    let row = NodeRow {
        id: me,
        name: String::new(),
        has_bus: false,
        is_leaving: true,
        players: 0,
        silent_ms: 0,
    };
    let nodes = store.heartbeat(&row)?;
    store.remove_node(me)?;
    Ok(nodes.iter().any(|node| !node.is_leaving && node.silent_ms < LEASE_MS))
}
