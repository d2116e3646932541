//! Decides what content the world starts on. A world that is refused here is left as it was found.

use crate::config::Config;
use crate::content::LiveContent;
use crate::patch::{NotPatched, check};
use crate::placement::{is_alive, with_other_rules};
use std::sync::Arc;
use truetick_content::WorldPack;
use truetick_sim::{UnknownZone, VecMap, ZoneId};
use truetick_store::{Error, Recovered, Store, recover};

/// What a node starts from.
pub struct Opened {
    pub(crate) content: LiveContent,
    /// The zones that were awake, when no other server can be changing them.
    pub(crate) recovered: VecMap<ZoneId, Box<Recovered>>,
}

/// It blocks. Starting on another folder than the store's is a patch, and may be refused like one.
pub fn open_world(
    store: &mut dyn Store,
    config: &Config,
    pack: Arc<WorldPack>,
) -> Result<Opened, NotPatched> {
    let recovered = if config.is_cluster { VecMap::new() } else { recover_awake(store, &pack)? };
    let stored = store.content_version()?;
    let is_changed = stored.is_some_and(|version| version.hash != pack.content.hash);
    let shared = match stored.filter(|_| config.is_cluster) {
        Some(version) => store.load_pack(version.hash)?.map(Arc::new),
        None => None,
    };
    let others = if config.is_cluster { store.nodes()? } else { Vec::new() };
    let has_company = others.iter().any(|node| is_alive(node) && !node.is_leaving);
    let content = match (stored.map(|version| version.serial), shared) {
        (Some(serial), shared) if !is_changed && shared.is_some() == config.is_cluster => {
            // It stores nothing unless parts are missing or damaged.
            store.save_pack(&pack, config.is_cluster)?;
            LiveContent { serial, pack }
        }
        // Otherwise a node that comes back with an old folder would undo a patch.
        (Some(serial), Some(pack)) if has_company => {
            tracing::warn!(
                "the cluster runs on other content than this folder's: a reload patches it"
            );
            LiveContent { serial, pack }
        }
        // Content is stored for one version of the rules, so each runs its own until all agree.
        (Some(serial), None) if with_other_rules(&others).is_some() => {
            check(store, pack.clone(), None, true)?;
            tracing::info!("the cluster has other rules too: this node runs on its own folder");
            LiveContent { serial, pack }
        }
        _ => {
            let content = check(store, pack, None, config.is_cluster)?.store(store)?;
            if is_changed {
                tracing::info!(
                    "the world folder has changed: its content takes over in the next tick"
                );
            }
            content
        }
    };
    Ok(Opened { content, recovered })
}

fn recover_awake(
    store: &mut dyn Store,
    pack: &WorldPack,
) -> Result<VecMap<ZoneId, Box<Recovered>>, Error> {
    let mut all = VecMap::new();
    for row in store.awake_zones_and(&[])? {
        let Some(recovered) = recover(store, row.number)? else { continue };
        if recovered.content.is_none() && pack.content.map_of(&row.id).is_none() {
            return Err(UnknownZone(row.id).into());
        }
        all.insert(row.id, Box::new(recovered));
    }
    Ok(all)
}
