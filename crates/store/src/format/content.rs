//! Cuts content into parts that are named by their hashes, and puts it together again.
//!
//! The definitions, each map and each served file are cut apart, so an edit of one leaves the parts
//! of the others as they were. A manifest lists which parts make up what.

use super::blob::{from_postcard, open, seal, to_postcard, unseal, wrap};
use crate::error::{Result, damaged};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;
use truetick_content::{Files, WorldPack};
use truetick_sim::content::Content;
use truetick_sim::{MapId, VecMap};

/// So that no statement writes much, however large a file is.
const MAX_PART_BYTES: usize = 256 << 10;
const WHAT: &str = "the stored content";

pub(crate) type PartHash = [u8; 32];

/// The definitions, and the maps.
pub(super) type ContentManifest = (Vec<PartHash>, Vec<(MapId, Vec<PartHash>)>);
/// The warnings, and the served files of each kind.
pub(super) type FilesManifest = (Vec<String>, [Vec<(String, Vec<PartHash>)>; 2]);

/// Reads these parts, and joins them in order.
pub(crate) type ReadParts<'a> = &'a mut dyn FnMut(&[PartHash]) -> Result<Vec<u8>>;

pub(crate) struct Split<'a> {
    pub(crate) manifest: Vec<u8>,
    pub(crate) files_manifest: Option<Vec<u8>>,
    pub(crate) parts: BTreeMap<PartHash, Cow<'a, [u8]>>,
}

impl<'a> Split<'a> {
    /// With a pack, its served files too.
    pub(crate) fn new(content: &Content, files_of: Option<&'a WorldPack>) -> Self {
        let mut parts = BTreeMap::new();
        let mut add = |part: Cow<'a, [u8]>| {
            let hash = *blake3::hash(&part).as_bytes();
            parts.insert(hash, part);
            hash
        };
        let mut add_owned = |bytes: Vec<u8>| {
            bytes.chunks(MAX_PART_BYTES).map(|part| add(part.to_vec().into())).collect()
        };
        // Without the hash, which changes with every map and file.
        let definitions = Content { hash: 0, maps: VecMap::new(), ..content.clone() };
        let manifest: ContentManifest = (
            add_owned(to_postcard(&definitions)),
            content
                .maps
                .iter()
                .map(|(id, map)| (id.clone(), add_owned(to_postcard(map))))
                .collect(),
        );
        let mut add_file = |(name, bytes): (&String, &'a Vec<u8>)| {
            (name.clone(), bytes.chunks(MAX_PART_BYTES).map(|part| add(part.into())).collect())
        };
        let files_manifest = files_of.map(|pack| {
            let files = pack.served_files().map(|files| files.iter().map(&mut add_file).collect());
            let manifest: FilesManifest = (pack.warnings.clone(), files);
            seal(&to_postcard(&manifest))
        });
        Self { manifest: seal(&to_postcard(&manifest)), files_manifest, parts }
    }
}

pub(crate) fn encode_part(part: &[u8]) -> Vec<u8> {
    wrap(part)
}

pub(crate) fn decode_part<'a>(hash: &PartHash, stored: &'a [u8]) -> Result<Cow<'a, [u8]>> {
    let part = open(stored, WHAT).ok().map(|(_, part)| part);
    part.filter(|it| blake3::hash(it) == *hash)
        .ok_or_else(|| damaged(WHAT, "a part's hash is wrong"))
}

pub(crate) fn join_content(hash: u64, manifest: &[u8], read: ReadParts<'_>) -> Result<Content> {
    let (definitions, maps): ContentManifest = from_postcard(&unseal(manifest, WHAT)?, WHAT)?;
    let mut content = Content { hash, ..from_postcard(&read(&definitions)?, WHAT)? };
    for (id, parts) in maps {
        content.maps.insert(id, Arc::new(from_postcard(&read(&parts)?, WHAT)?));
    }
    Ok(content)
}

pub(crate) fn join_pack(
    content: Content,
    files_manifest: &[u8],
    read: ReadParts<'_>,
) -> Result<WorldPack> {
    let (warnings, lists): FilesManifest = from_postcard(&unseal(files_manifest, WHAT)?, WHAT)?;
    let [maps, assets] = lists.map(|list| -> Result<Files> {
        list.into_iter().map(|(name, parts)| Ok((name, read(&parts)?))).collect()
    });
    WorldPack::from_parts(content, warnings, [maps?, assets?])
        .ok_or_else(|| damaged(WHAT, "its hash is wrong"))
}
