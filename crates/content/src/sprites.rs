//! Checks the JSON files of `art/`, and `sprites.json` as the browser game reads it. The server
//! runs without them, so all that is wrong here is a warning.

use crate::assets::Assets;
use crate::folder::{Folder, Source, has_extension, resolve};
use crate::problems::{Place, Problem, Report, first_of, quoted};
use jsonc_parser::ast::Value;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use truetick_sim::content::Content;

const SPRITES: &str = "art/sprites.json";
const KINDS: [&str; 9] =
    ["creature", "resource", "depleted", "item", "skill", "object", "tile", "player", "picture"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Sheet {
    image: String,
    pixels_per_unit: f64,
    sprites: BTreeMap<String, Vec<Look>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Look {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
    frames: Option<f64>,
    facings: Option<f64>,
}

pub(crate) fn check(assets: &mut Assets, content: &Content, folder: &Folder, report: &Report) {
    let paths = assets.files.keys().filter(|path| has_extension(path, &["json"]));
    for path in paths.cloned().collect::<Vec<_>>() {
        let checked =
            Source::decode(folder.shown(&path), &assets.files[&path]).and_then(|source| {
                check_syntax(&source)?;
                if path == SPRITES { check_sheet(&source, assets, content) } else { Ok(Vec::new()) }
            });
        let mut warnings = checked.unwrap_or_else(|warning| vec![warning]);
        let is_meant_as_sprites = path.to_lowercase().starts_with("art/sprite");
        if is_meant_as_sprites && !assets.files.contains_key(SPRITES) {
            let help = format!("name it `{SPRITES}` exactly: letter case counts");
            let place = Place::file(&folder.shown(&path));
            warnings.push(place.problem("the browser game does not read this file", help));
        }
        warnings.into_iter().for_each(|warning| report.warn_of_ignored(warning));
    }
}

fn check_syntax(source: &Source) -> Result<(), Problem> {
    if source.text.trim().is_empty() {
        return Err(source.place(0).problem("this file is empty", "fill it in, or remove it"));
    }
    serde_json::from_str::<serde_json::Value>(&source.text).map_err(|error| {
        let help = "JSON has straight double quotes, no comments, and no comma before `}` or `]`";
        Place::line(&source.shown, error.line())
            .problem(format!("this is not valid JSON: {error}"), help)
    })?;
    let tree = jsonc_parser::parse_to_ast(&source.text, &Default::default(), &Default::default());
    match tree.ok().and_then(|tree| repeated_key(&tree.value?)) {
        Some((key, offset)) => {
            let cause = format!("the key {} comes twice, and only the last counts", quoted(&key));
            Err(source.place(offset).problem(cause, "rename or remove one of the two"))
        }
        None => Ok(()),
    }
}

/// With its offset in the file.
fn repeated_key(value: &Value) -> Option<(String, usize)> {
    match value {
        Value::Array(list) => list.elements.iter().find_map(repeated_key),
        Value::Object(object) => {
            let mut keys = BTreeSet::new();
            object.properties.iter().find_map(|field| match field.name.as_str() {
                key if keys.insert(key) => repeated_key(&field.value),
                key => Some((key.into(), field.range.start)),
            })
        }
        _ => None,
    }
}

fn check_sheet(
    source: &Source,
    assets: &mut Assets,
    content: &Content,
) -> Result<Vec<Problem>, Problem> {
    let sheet: Sheet = serde_json::from_str(&source.text).map_err(|error| {
        let help = "it has `image`, `pixelsPerUnit` and `sprites`, and each sprite is a list of \
                    `{ x, y, width, height, frames, facings }`";
        let cause = error.to_string().replace(char::is_control, " ");
        Place::line(&source.shown, error.line())
            .problem(format!("this is not what the browser game reads: {cause}"), help)
    })?;
    let place_of = |key: &str| source.place(source.text.find(&format!("\"{key}\"")).unwrap_or(0));
    let image = resolve(SPRITES, &sheet.image);
    assets.add_image(&image, &place_of("image"));
    let size = assets.image_size(&image).unwrap_or([f64::MAX; 2]);

    let no_scale = (sheet.pixels_per_unit <= 0.0).then(|| {
        place_of("pixelsPerUnit").problem("`pixelsPerUnit` is not above 0", "write for example 16")
    });
    let file = Place::file(&source.shown);
    let misplaced = sheet
        .sprites
        .iter()
        .filter(|(_, looks)| looks.is_empty() || !looks.iter().all(|look| look.lies_within(size)));
    let misplaced = misplaced.map(|(name, _)| {
        let cause = format!("the sprite {} is empty, or reaches outside the image", quoted(name));
        file.problem(cause, "check its `x`, `y`, `width`, `height`, `frames` and `facings`")
    });
    let wanted = wanted_names(content);
    let lacking: Vec<_> = wanted.iter().filter(|it| !sheet.sprites.contains_key(*it)).collect();
    let unknown = sheet.sprites.keys().filter(|name| !wanted.contains(*name));
    let misnamed = unknown.filter_map(|name| {
        let cause = format!("the sprite {} is never drawn", quoted(name));
        Some(file.problem(cause, naming_help(name, &lacking)?))
    });
    Ok([no_scale, first_of(misplaced), first_of(misnamed)].into_iter().flatten().collect())
}

impl Look {
    fn lies_within(&self, [width, height]: [f64; 2]) -> bool {
        let fits = |start: f64, side: f64, count: Option<f64>, room: f64| {
            let count = count.unwrap_or(1.0);
            start >= 0.0 && side > 0.0 && count >= 1.0 && start + side * count <= room
        };
        fits(self.x, self.width, self.frames, width)
            && fits(self.y, self.height, self.facings, height)
    }
}

fn wanted_names(content: &Content) -> BTreeSet<String> {
    let mut names = BTreeSet::from(["player".into(), "loot".into()]);
    names.extend(content.creatures.keys().map(|id| format!("creature/{id}")));
    names.extend(content.resources.keys().map(|id| format!("resource/{id}")));
    names.extend(content.resources.keys().map(|id| format!("depleted/{id}")));
    names.extend(content.items.keys().map(|id| format!("item/{id}")));
    names.extend(content.skills.keys().map(|id| format!("skill/{id}")));
    names.extend(content.objects.keys().map(|id| format!("object/{id}")));
    names.extend(content.tiles.keys().map(|id| format!("tile/{id}")));
    names
}

/// A sheet may hold more than a world uses, so an unknown id counts only if it is near one that
/// has no sprite.
fn naming_help(name: &str, lacking: &[&String]) -> Option<String> {
    let lower = name.to_lowercase();
    let is_near = |meant: &str| strsim::osa_distance(&lower, &meant.to_lowercase()) <= 1;
    if let Some(meant) = lacking.iter().find(|meant| is_near(meant)) {
        return Some(format!("did you mean `{meant}`?"));
    }
    let has_kind = name.split_once('/').is_some_and(|(kind, _)| KINDS.contains(&kind));
    (!has_kind).then(|| format!("a name is `player`, `loot`, `{}/ID`", KINDS.join("/ID`, `")))
}
