//! Makes content the world's own, in the store.

use super::holders::Holders;
use crate::server::http::Edition;
use crate::server::node::{Node, lock};
use std::fmt;
use truetick_content::WorldPack;
use truetick_protocol::Hash;
use truetick_sim::content::Content;
use truetick_sim::{RULES_VERSION, ZoneId};
use truetick_store::{Database, Error, Location, Store, each_character, each_character_since};

#[derive(Debug)]
pub(in crate::server) enum NotInstalled {
    /// It has none of the stored zones, of which this is the first.
    OtherWorld(ZoneId),
    StillHeld(Holders),
    Store(Error),
}

impl fmt::Display for NotInstalled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OtherWorld(zone) => write!(
                f,
                "the world folder has no zone `{zone}`, but the stored world is in it\n  \
                 help: keep the zone's id. Its map may change freely"
            ),
            Self::StillHeld(holders) => holders.fmt(f),
            Self::Store(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for NotInstalled {}

impl From<Error> for NotInstalled {
    fn from(error: Error) -> Self {
        Self::Store(error)
    }
}

/// Whether any character at all could stand in the way.
fn removes_anything(old: &Content, new: &Content) -> bool {
    let keeps_quest = |(id, old): (_, &truetick_sim::content::Quest)| {
        new.quests.get(id).is_some_and(|new| new.objectives == old.objectives)
    };
    let keeps_all =
        old.items.keys().all(|id| new.items.contains_key(id)) && old.quests.iter().all(keeps_quest);
    // An offline character may still need a line that is now gone.
    !keeps_all || old.replacements != new.replacements
}

/// The store's content as far as the caller knows, and how other nodes are to get the new one.
pub(in crate::server) struct Install<'a> {
    pub location: &'a Location,
    pub running: Option<&'a Content>,
    pub is_cluster: bool,
}

/// It writes nothing when it refuses. `commit` must run the transaction that it is given.
pub(in crate::server) fn install(
    Install { location, running, is_cluster }: Install<'_>,
    pack: &WorldPack,
    commit: impl FnOnce(Transaction) -> Result<Holders, Error>,
) -> Result<(), NotInstalled> {
    let (mut snapshot, content) = (Database::read(location)?, pack.content.clone());
    let zones = snapshot.zones()?;
    if let Some(first) =
        zones.first().filter(|_| !zones.iter().any(|it| content.zones.contains_key(&it.id)))
    {
        return Err(NotInstalled::OtherWorld(first.id.clone()));
    }
    let mut holders = Holders::default();
    let marks = each_character(&mut snapshot, |id, player| holders.check(id, player, &content))?;
    drop(snapshot);
    if holders.is_empty() {
        let harmless_after =
            running.filter(|old| !removes_anything(old, &content)).map(|old| old.hash);
        let bytes = if is_cluster { pack.to_bytes() } else { Vec::new() };
        holders = commit(Box::new(move |store| {
            store.write_alone(|store| {
                let (mut holders, stored) = (Holders::default(), store.edition_hash()?);
                let may_remove = stored != harmless_after && stored != Some(content.hash);
                if may_remove {
                    each_character_since(store, &marks, |id, it| holders.check(id, it, &content))?;
                }
                if holders.is_empty() {
                    store.set_edition(content.hash, &bytes)?;
                    may_remove.then(|| store.depose_all()).transpose()?;
                }
                Ok(holders)
            })
        }))?;
    }
    if holders.is_empty() { Ok(()) } else { Err(NotInstalled::StillHeld(holders)) }
}

type Transaction = Box<dyn FnOnce(&mut Database) -> Result<Holders, Error> + Send>;

/// `None` unless a node of a cluster with these rules has stored it.
pub(in crate::server) fn stored_pack(store: &mut Database) -> Result<Option<WorldPack>, Error> {
    let edition = store.edition()?.filter(|(_, rules, _)| *rules == RULES_VERSION);
    Ok(edition.and_then(|(_, _, bytes)| WorldPack::from_bytes(&bytes)))
}

/// Takes on what another node has installed, and waits for a reload on this one.
pub(in crate::server) fn follow_store(node: &Node, store: &mut Database) -> Result<(), Error> {
    let _patching = lock(&node.patching);
    if node.bus.is_some()
        && store.edition_hash()?.is_some_and(|hash| hash != node.content().hash)
        && let Some(pack) = stored_pack(store)?
    {
        tracing::info!(
            "another node has patched the world: the content is {}",
            Hash(pack.content.hash)
        );
        node.status.set_edition(Edition::new(pack));
    }
    Ok(())
}
