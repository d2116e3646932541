//! The two steps of a patch in the store. Neither changes the world when it refuses.

use super::holders::Holders;
use crate::content::LiveContent;
use crate::placement::with_other_rules;
use std::sync::Arc;
use truetick_content::{WorldPack, currency_change, origin_moves};
use truetick_sim::content::{Content, Quest};
use truetick_sim::{Tick, ZoneId};
use truetick_store::{Error, Marks, Store, each_character, each_character_since, each_escrow};

pub struct Patched {
    pub is_changed: bool,
    /// In the start zone: of the patch, or else the newest.
    pub tick: Tick,
}

#[derive(Debug, thiserror::Error)]
pub enum NotPatched {
    /// It has none of the stored zones, of which this is the first.
    #[error(
        "the world folder has no zone `{0}`, but the stored world is in it\n  \
         help: keep the zone's id. Its map may change freely. For another game, give --data a new folder"
    )]
    OtherWorld(ZoneId),
    #[error("{0}")]
    StillHeld(Holders),
    #[error("{0}")]
    ShiftsMap(String),
    #[error(transparent)]
    Store(#[from] Error),
    #[error("another patch is under way")]
    Busy,
    #[error("the node {0} runs another version: patch when all have been upgraded")]
    Upgrading(String),
    #[error("the patch is stored, and takes over when the world goes on")]
    Unconfirmed,
}

/// Its parts are in the store.
pub(crate) struct CheckedPatch {
    pack: Arc<WorldPack>,
    /// Other nodes need what is served to clients, too.
    is_cluster: bool,
    basis: Basis,
}

enum Basis {
    /// It removes nothing from the content with this hash.
    Harmless(u64),
    /// No character stood in its way up to here.
    Checked(Marks),
}

/// Whether any character or service at all could stand in the way.
fn removes_anything(old: &Content, new: &Content) -> bool {
    let keeps_quest = |(id, old): (_, &Quest)| {
        new.quests.get(id).is_some_and(|new| new.objectives == old.objectives)
    };
    let keeps_all = old.items.keys().all(|id| new.items.contains_key(id))
        && old.quests.iter().all(keeps_quest)
        && old.services.keys().all(|id| new.services.contains_key(id));
    // An offline character may still need a line that is now gone.
    !keeps_all || old.replacements != new.replacements
}

/// The slow step. `running` is the store's content, if the caller knows it.
pub(crate) fn check(
    store: &mut dyn Store,
    pack: Arc<WorldPack>,
    running: Option<&Content>,
    is_cluster: bool,
) -> Result<CheckedPatch, NotPatched> {
    let (content, zones) = (&pack.content, store.zones()?);
    let keeps_a_zone = zones.iter().any(|row| content.maps.contains_key(&row.map));
    if let Some(first) = zones.first().filter(|_| !keeps_a_zone) {
        return Err(NotPatched::OtherWorld(first.id.clone()));
    }
    compare_with_old(store, running, content)?;
    let mut holders = Holders::default();
    let basis = match running.filter(|old| !removes_anything(old, content)) {
        Some(old) => Basis::Harmless(old.hash),
        None => {
            each_escrow(store, |escrow, goods| holders.check_escrow(escrow, goods, content))?;
            Basis::Checked(each_character(store, |id, it| holders.check(id, it, content))?)
        }
    };
    if !holders.is_empty() {
        return Err(NotPatched::StillHeld(holders));
    }
    store.save_pack(&pack, is_cluster)?;
    Ok(CheckedPatch { pack, is_cluster, basis })
}

/// A reload tells its warnings to whoever asked. A start has only the log.
fn compare_with_old(
    store: &mut dyn Store,
    running: Option<&Content>,
    new: &Content,
) -> Result<(), NotPatched> {
    if let Some(old) = running {
        origin_moves(old, new).map_err(NotPatched::ShiftsMap)?;
    } else if let Some(version) = store.content_version()?.filter(|it| it.hash != new.hash)
        && let Some(old) = store.load_content(version.hash)?
    {
        let warnings = origin_moves(&old, new).map_err(NotPatched::ShiftsMap)?;
        warnings
            .into_iter()
            .chain(currency_change(&old, new))
            .for_each(|warning| tracing::warn!("{warning}"));
    }
    Ok(())
}

impl CheckedPatch {
    /// The quick step, during which no tick commits.
    pub(crate) fn store(self, store: &mut dyn Store) -> Result<LiveContent, NotPatched> {
        let Self { pack, is_cluster, basis } = self;
        if is_cluster && let Some(node) = with_other_rules(&store.nodes()?) {
            return Err(NotPatched::Upgrading(node.into()));
        }
        let (mut holders, mut serial) = (Holders::default(), None);
        store.exclusively(&mut |store| {
            let stored = store.content_version()?.map(|version| version.hash);
            let check = |id, player: &_| holders.check(id, player, &pack.content);
            let removes = match &basis {
                Basis::Harmless(old) if stored == Some(*old) => false,
                // Another node's patch came in between.
                Basis::Harmless(_) => each_character(store, check).map(|_| true)?,
                Basis::Checked(marks) => {
                    each_character_since(store, marks, check).map(|()| true)?
                }
            };
            if holders.is_empty() {
                serial = Some(store.set_content(&pack, is_cluster, removes)?.serial);
            }
            Ok(())
        })?;
        serial.map(|serial| LiveContent { serial, pack }).ok_or(NotPatched::StillHeld(holders))
    }
}
