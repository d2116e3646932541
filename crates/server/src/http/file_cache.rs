//! The world's maps, assets and public content as they are served. Each is made when it is first asked for, and
//! all its downloads share it.

use super::public_content;
use axum::body::Bytes;
use flate2::{Compression, write::GzEncoder};
use parking_lot::Mutex;
use std::collections::btree_map::{BTreeMap, Entry};
use std::io::Write;
use truetick_content::WorldPack;

#[derive(Clone)]
pub(super) struct ServedFile {
    pub bytes: Bytes,
    /// With its quotes. It follows from the bytes, so it holds across patches, restarts and nodes.
    pub etag: String,
}

impl ServedFile {
    fn new(bytes: Vec<u8>) -> Self {
        let bytes = Bytes::from(bytes);
        Self { etag: format!("\"{}\"", &blake3::hash(&bytes).to_hex()[..32]), bytes }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Asset,
    /// There is one, so its name is empty.
    Content,
    Map,
    /// A map's layers shrink to a few hundredths.
    GzippedMap,
}

#[derive(Default)]
pub(crate) struct FileCache(Mutex<OfContent>);

#[derive(Default)]
struct OfContent {
    hash: u64,
    files: BTreeMap<(Kind, String), ServedFile>,
}

impl FileCache {
    pub(super) fn get(&self, pack: &WorldPack, kind: Kind, name: &str) -> Option<ServedFile> {
        let OfContent { hash, files } = &mut *self.0.lock();
        if std::mem::replace(hash, pack.content.hash) != pack.content.hash {
            files.clear();
        }
        Some(match files.entry((kind, name.into())) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => new.insert(ServedFile::new(make(pack, kind, name)?)).clone(),
        })
    }
}

fn make(pack: &WorldPack, kind: Kind, name: &str) -> Option<Vec<u8>> {
    match kind {
        Kind::Asset => pack.asset(name).map(<[u8]>::to_vec),
        Kind::Content => serde_json::to_vec(&public_content::describe(&pack.content)).ok(),
        Kind::Map => pack.map_json(name).map(<[u8]>::to_vec),
        Kind::GzippedMap => pack.map_json(name).map(gzipped),
    }
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("a vector takes any bytes")
}
