//! The order in which a world folder is read, and what comes of it.

use crate::assets::Assets;
use crate::catalog::{Catalog, ITEMS, SKILLS, ZONES};
use crate::fields::Document;
use crate::folder::{Files, Folder, Source, has_extension};
use crate::problems::{Place, Problems, Report};
use crate::{player, scripts, settings, sprites, tables, unused_files, zones};
use std::fmt;
use std::sync::Arc;
use truetick_sim::content::Content;

const WORLD_FILE: &str = "world.toml";

/// A checked world: what the sim runs on, and what clients download.
#[derive(Clone)]
pub struct WorldPack {
    pub content: Arc<Content>,
    /// One line each, starting with the file and line.
    pub warnings: Vec<String>,
    maps: Files,
    assets: Files,
}

impl WorldPack {
    /// The zone's map as browsers draw it, in one form whatever its source.
    pub fn map_json(&self, zone: &str) -> Option<&[u8]> {
        self.maps.get(zone).map(Vec::as_slice)
    }

    /// A tileset's image or a file under `art/`, by its path inside the world folder.
    pub fn asset(&self, path: &str) -> Option<&[u8]> {
        self.assets.get(path).map(Vec::as_slice)
    }

    /// Every [`Self::map_json`] by its map, and every [`Self::asset`] by its path.
    pub fn served_files(&self) -> [&Files; 2] {
        [&self.maps, &self.assets]
    }

    /// Puts a pack together again. `None` unless the parts have the hash that `content` states.
    pub fn from_parts(
        mut content: Content,
        warnings: Vec<String>,
        [maps, assets]: [Files; 2],
    ) -> Option<Self> {
        let stated = std::mem::take(&mut content.hash);
        content.hash = hash(&content, [&maps, &assets]);
        (content.hash == stated).then(|| Self {
            content: Arc::new(content),
            warnings,
            maps,
            assets,
        })
    }
}

impl fmt::Debug for WorldPack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Content { name, hash, .. } = &*self.content;
        f.debug_struct("WorldPack").field("name", name).field("hash", hash).finish_non_exhaustive()
    }
}

pub(crate) fn load(folder: &Folder) -> Result<WorldPack, Problems> {
    let report = Report::default();
    let world = read(folder, &report);
    let ((mut content, maps, assets), warnings) = report.finish(world)?;
    content.hash = hash(&content, [&maps, &assets]);
    Ok(WorldPack { content: Arc::new(content), warnings, maps, assets })
}

fn read(folder: &Folder, report: &Report) -> Option<(Content, Files, Files)> {
    let sources = read_sources(folder, report)?;
    let documents: Vec<_> = sources.iter().map(|source| Document::parse(source, report)).collect();
    let mut content = Content::default();
    let catalog = declare(&documents, &mut content, report);
    if !documents[0].is_sound {
        return None;
    }
    let sound = documents.iter().filter(|document| document.is_sound);
    let mut roots: Vec<_> = sound.map(|document| document.root(&catalog, report)).collect();

    let mut assets = Assets::collect(folder, report);
    content.scripting.scripts = scripts::read("scripts", folder, report);
    settings::read(&mut roots[0], &mut content);
    let (maps, towns) = zones::read(&mut roots[0], folder, &mut assets, &mut content);
    tables::read(&mut roots, &mut content);
    zones::plan_towns(towns, &mut content, &catalog, report);
    player::read(&mut roots[0], &mut content);
    scripts::check(&content, folder, &catalog, report);
    tables::check_quests(&content, &catalog, report);
    zones::check_goals(&content, &catalog, report);
    sprites::check(&mut assets, &content, folder, report);
    unused_files::report(&mut roots[0], folder, report);
    roots.into_iter().for_each(|root| root.finish());
    Some((content, maps, assets.files))
}

/// `world.toml` comes first.
fn read_sources(folder: &Folder, report: &Report) -> Option<Vec<Source>> {
    let open = |path: &str| {
        let source = report.keep(folder.text(path, &Place::file(&folder.shown(path))));
        if source.is_none() {
            report.note_gap();
        }
        source
    };
    let mut sources = vec![open(WORLD_FILE)?];
    for path in report.keep(folder.list("content"))? {
        if has_extension(&path, &["toml"]) {
            sources.extend(open(&path));
        }
    }
    Some(sources)
}

/// Every world needs a currency and a basic attack, so one that names none is given them.
fn declare(documents: &[Document], content: &mut Content, report: &Report) -> Catalog {
    let mut catalog = Catalog::default();
    let world = &documents[0];
    world.declare(ZONES, &mut catalog, report);
    catalog.has_fast_zone = world.has_fast_zone(&catalog);
    for document in documents {
        tables::kinds().for_each(|kind| document.declare(kind, &mut catalog, report));
    }
    let mut supply = |kind, id| catalog.declare(kind, id, Place::file(WORLD_FILE)).is_ok();
    if !world.states("rules", "currency") && supply(ITEMS, settings::DEFAULT_CURRENCY) {
        content.items.insert(settings::DEFAULT_CURRENCY.into(), settings::default_currency());
    }
    if !world.states("player", "basic_attack") && supply(SKILLS, player::DEFAULT_ATTACK) {
        content.skills.insert(player::DEFAULT_ATTACK.into(), player::default_attack());
    }
    catalog
}

fn hash(content: &Content, served: [&Files; 2]) -> u64 {
    let mut hasher = blake3::Hasher::new();
    postcard::to_io(content, &mut hasher).expect("content is plain data, and hashing cannot fail");
    for (name, bytes) in served.into_iter().flatten() {
        for part in [name.as_bytes(), bytes] {
            hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
        }
    }
    let mut first = [0; 8];
    hasher.finalize_xof().fill(&mut first);
    u64::from_le_bytes(first).max(1)
}
