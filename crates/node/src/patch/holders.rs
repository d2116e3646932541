//! Who holds what a patch would take away.

use std::collections::BTreeMap;
use std::fmt;
use truetick_sim::content::Content;
use truetick_sim::{
    Container, EntityId, Orphan, Player, VecMap, VecSet, ZoneId, is_orphan, orphans,
};
use truetick_store::Escrow;

const MAX_NAMED: usize = 5;

#[derive(Debug, Default)]
pub struct Holders {
    /// For each thing, the names of its first holders, and of one more to show that there are others.
    orphans: BTreeMap<Orphan, VecSet<(Option<EntityId>, String)>>,
    /// Those that are removed, each with one of its tables that has goods.
    services: VecMap<ZoneId, String>,
}

impl Holders {
    pub(super) fn is_empty(&self) -> bool {
        self.orphans.is_empty() && self.services.is_empty()
    }

    fn add(&mut self, orphan: Orphan, id: Option<EntityId>, name: String) {
        let names = self.orphans.entry(orphan).or_default();
        if names.len() <= MAX_NAMED {
            names.insert((id, name));
        }
    }

    pub(super) fn check(&mut self, id: EntityId, player: &Player, content: &Content) {
        for orphan in orphans(player, content) {
            self.add(orphan, Some(id), format!("{} ({id})", player.name));
        }
    }

    pub(super) fn check_escrow(
        &mut self,
        escrow: Escrow<'_>,
        goods: &Container,
        content: &Content,
    ) {
        if let Escrow::Row { service, table } = escrow
            && content.map_of(service).is_none()
        {
            self.services.entry(service.clone()).or_insert_with(|| table.into());
        }
        for stack in goods.stacks.values().filter(|it| is_orphan(&it.item, content)) {
            let name = match escrow {
                Escrow::Row { service, table } => format!("the table `{table}` of {service}"),
                Escrow::Message { to } => format!("a message to {to}"),
            };
            self.add(Orphan::Item(stack.item.clone()), None, name);
        }
    }
}

impl fmt::Display for Holders {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the world folder removes what characters still hold")?;
        for (service, table) in &self.services {
            write!(
                f,
                "\nthe service {service} has goods in its table `{table}`\n  help: first let its \
                 script send them back, or `take` them"
            )?;
        }
        for (orphan, names) in &self.orphans {
            let named = names.iter().take(MAX_NAMED).map(|(_, name)| name.as_str());
            let others = if names.len() > MAX_NAMED { " and others" } else { "" };
            let who = named.collect::<Vec<_>>().join(", ") + others;
            match orphan {
                Orphan::Item(id) => write!(
                    f,
                    "\nthe item `{id}` is held by {who}\n  help: under `[replaced.items]` in \
                     world.toml, write `{key} = \"another-item\"`, or `{key} = false` to destroy it",
                    key = toml_key(id.as_str())
                ),
                Orphan::Quest(id) => write!(
                    f,
                    "\nthe quest `{id}` is under way for {who}\n  help: under `[replaced.quests]` \
                     in world.toml, write `{key} = \"forget\"`",
                    key = toml_key(id.as_str())
                ),
                Orphan::QuestStep(id) => write!(
                    f,
                    "\nthe quest `{id}` loses an objective, and is under way for {who}\n  help: \
                     under `[replaced.quests]` in world.toml, write `{key} = \"continue\"` to go on \
                     with its new objectives, or `{key} = \"forget\"` to have them start over",
                    key = toml_key(id.as_str())
                ),
            }?;
        }
        Ok(())
    }
}

fn toml_key(id: &str) -> String {
    let is_bare = id.chars().all(|it| it.is_ascii_alphanumeric() || matches!(it, '-' | '_'));
    if is_bare { id.into() } else { format!("\"{id}\"") }
}
