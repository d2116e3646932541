//! How the sim's values become the bytes of rows.
//!
//! Whatever a later version must read (checkpoints, characters, the ledger, news) is MessagePack
//! with field names, after a version byte. Inputs and content are postcard, which is smaller and
//! describes nothing: only the rules version that wrote them reads them.

use crate::contract::{Checkpoint, CheckpointInfo, Commit, Store, TickRow};
use crate::error::{Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fmt::Display;
use std::sync::{Arc, Mutex, PoisonError};
use truetick_sim::content::Content;
use truetick_sim::*;
use twox_hash::XxHash3_64;

/// Of the bytes in rows. The database's tables have a version of their own.
pub const FORMAT_VERSION: u8 = 1;

fn damaged(what: impl Display, cause: impl Display) -> Error {
    Error::Damaged(format!("{what}: {cause}"))
}

fn pack(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = vec![FORMAT_VERSION];
    rmp_serde::encode::write_named(&mut bytes, value).expect("plain data serialises into memory");
    bytes
}

fn unpack<T: DeserializeOwned>(bytes: &[u8], what: impl Display) -> Result<T> {
    match bytes {
        [FORMAT_VERSION, rest @ ..] => {
            rmp_serde::from_slice(rest).map_err(|error| damaged(what, error))
        }
        [found, ..] if *found > FORMAT_VERSION => Err(Error::Newer {
            what: "the stored format",
            found: (*found).into(),
            known: FORMAT_VERSION.into(),
        }),
        _ => Err(damaged(what, "it has no format version")),
    }
}

fn pack_list(list: &[impl Serialize]) -> Vec<u8> {
    if list.is_empty() { Vec::new() } else { pack(&list) }
}

fn unpack_list<T: DeserializeOwned>(bytes: &[u8], what: impl Display) -> Result<Vec<T>> {
    if bytes.is_empty() { Ok(Vec::new()) } else { unpack(bytes, what) }
}

/// Compressed, after a checksum.
fn seal(bytes: &[u8]) -> Vec<u8> {
    let compressed = lz4_flex::compress_prepend_size(bytes);
    [&XxHash3_64::oneshot(&compressed).to_le_bytes(), &compressed[..]].concat()
}

fn unseal(bytes: &[u8], what: impl Display) -> Result<Vec<u8>> {
    match bytes.split_first_chunk() {
        Some((checksum, rest)) if u64::from_le_bytes(*checksum) == XxHash3_64::oneshot(rest) => {
            decompress(rest, what)
        }
        _ => Err(damaged(what, "its checksum is wrong")),
    }
}

fn decompress(bytes: &[u8], what: impl Display) -> Result<Vec<u8>> {
    /// No byte of LZ4 stands for more.
    const MOST_PER_BYTE: usize = 255;
    match lz4_flex::block::uncompressed_size(bytes) {
        Ok((size, rest)) if size / MOST_PER_BYTE <= rest.len() => {
            lz4_flex::decompress(rest, size).map_err(|error| damaged(what, error))
        }
        _ => Err(damaged(what, "its size is wrong")),
    }
}

/// For fuzzing: how many readers take these bytes, once past the checksums.
pub fn count_readers(bytes: &[u8]) -> usize {
    let (inputs, transfers, images) = (bytes.to_vec(), bytes.to_vec(), bytes.to_vec());
    let row = TickRow { inputs, transfers, images, ..TickRow::default() };
    let readers = [
        row.decode_inputs().is_ok(),
        row.decode_transfers().is_ok(),
        row.decode_images().is_ok(),
        decode_news(row.tick, bytes).is_ok(),
        decompress(bytes, "").is_ok(),
        unpack::<Character>(bytes, "").is_ok(),
        unpack::<Saved>(bytes, "").is_ok(),
        postcard::from_bytes::<Content>(bytes).is_ok(),
    ];
    readers.into_iter().filter(|&takes| takes).count()
}

fn compact(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data serialises into memory")
}

pub fn encode_tick(head: &Head, epoch: u64, inputs: &[Input], outcome: &Outcome) -> Commit {
    let Ledger { transfers, images, arrivals, departures } = &outcome.ledger;
    let Counters { entities, stacks, intents, news } = outcome.counters;
    let mut row = TickRow {
        tick: outcome.tick,
        hash: outcome.hash,
        rules: RULES_VERSION,
        chain: head.chain,
        checksum: 0,
        news: pack_list(&outcome.news),
        transfers: pack_list(transfers),
        // Most ticks have no images, and are spared the field names.
        images: pack(&(
            [entities, stacks, intents, news],
            Some(images).filter(|it| **it != Images::default()),
        )),
        inputs: compact(&inputs),
    };
    row.checksum = row.expected_checksum();
    let departures =
        departures.iter().map(|character| (character.id, seal(&pack(character)))).collect();
    Commit { zone: head.zone_number, epoch, row, arrivals: arrivals.clone(), departures }
}

/// A tick of which only the inputs are known. No server's store has one.
pub(crate) fn encode_unfinished_tick(tick: Tick, chain: u32, inputs: &[Input]) -> TickRow {
    let (rules, inputs) = (RULES_VERSION, compact(&inputs));
    let row = TickRow { tick, rules, chain, inputs, ..TickRow::default() };
    TickRow { checksum: row.expected_checksum(), ..row }
}

impl TickRow {
    fn expected_checksum(&self) -> u64 {
        let seed = self.tick.0 ^ self.hash ^ u64::from(self.chain) << 48;
        let parts = [&self.news, &self.transfers, &self.images, &self.inputs];
        parts.iter().fold(seed, |seed, bytes| XxHash3_64::oneshot_with_seed(seed, bytes))
    }

    pub(crate) fn is_finished(&self) -> bool {
        !self.images.is_empty()
    }

    pub(crate) fn verify(&self) -> Result<()> {
        if self.checksum != self.expected_checksum() {
            return Err(damaged(format_args!("tick {}", self.tick), "its checksum is wrong"));
        }
        Ok(())
    }

    pub(crate) fn decode_inputs(&self) -> Result<Vec<Input>> {
        postcard::from_bytes(&self.inputs)
            .map_err(|error| damaged(format_args!("tick {}", self.tick), error))
    }

    pub(crate) fn decode_transfers(&self) -> Result<Vec<Transfer>> {
        unpack_list(&self.transfers, format_args!("the ledger of tick {}", self.tick))
    }

    pub(crate) fn decode_images(&self) -> Result<(Counters, Images)> {
        let ([entities, stacks, intents, news], images): ([u64; 4], Option<Images>) =
            unpack(&self.images, format_args!("the ledger of tick {}", self.tick))?;
        Ok((Counters { entities, stacks, intents, news }, images.unwrap_or_default()))
    }
}

pub(crate) fn decode_news(tick: Tick, bytes: &[u8]) -> Result<Vec<News>> {
    unpack_list(bytes, format_args!("the news of tick {tick}"))
}

pub fn decode_character(id: EntityId, bytes: &[u8]) -> Result<Character> {
    unpack(&unseal(bytes, id)?, id)
}

/// Slow for a large world, so it belongs on another thread than the tick's.
pub fn encode_checkpoint(
    saved: &Saved,
    epoch: u64,
    content: &Content,
    saved_at: u64,
) -> Result<Checkpoint> {
    let Head { zone_number: zone, tick, chain, .. } = saved.head;
    if !saved.hash_agrees() {
        let how =
            "the world's running hash is not that of its entities, which is a bug in truetick";
        return Err(Error::Mismatch { tick, how: how.into() });
    }
    Ok(Checkpoint {
        info: CheckpointInfo {
            zone,
            tick,
            chain,
            rules: RULES_VERSION,
            content_hash: content.hash,
            saved_at,
        },
        epoch,
        state: seal(&pack(saved)),
        content: SEALED.get_or_make(content.hash, || Ok(seal(&compact(content)).into()))?,
    })
}

/// The last value that was made from a content, which is known by its hash. Every zone's checkpoint
/// has the whole world's content, and a world may have hundreds of maps.
struct Latest<T: ?Sized>(Mutex<Option<(u64, Arc<T>)>>);

static SEALED: Latest<[u8]> = Latest(Mutex::new(None));
static DECODED: Latest<Content> = Latest(Mutex::new(None));

impl<T: ?Sized> Latest<T> {
    fn get_or_make(&self, hash: u64, make: impl FnOnce() -> Result<Arc<T>>) -> Result<Arc<T>> {
        let latest = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = latest().clone().filter(|(known, _)| *known == hash);
        let value = known.map_or_else(make, |(_, value)| Ok(value))?;
        *latest() = Some((hash, value.clone()));
        Ok(value)
    }
}

fn unseal_found(bytes: Option<Vec<u8>>, what: &str) -> Result<Vec<u8>> {
    unseal(&bytes.ok_or_else(|| Error::Damaged(format!("{what} is missing")))?, what)
}

pub(crate) fn read_state(store: &mut impl Store, info: CheckpointInfo) -> Result<Saved> {
    let what = format!("the checkpoint at tick {}", info.tick);
    unpack(&unseal_found(store.checkpoint_state(info)?, &what)?, &what)
}

/// The checkpoint must be of today's rules.
pub(crate) fn read_content(store: &mut impl Store, info: CheckpointInfo) -> Result<Arc<Content>> {
    DECODED.get_or_make(info.content_hash, || {
        let what = format!("the content of the checkpoint at tick {}", info.tick);
        let bytes = unseal_found(store.checkpoint_content(info)?, &what)?;
        postcard::from_bytes(&bytes).map(Arc::new).map_err(|error| damaged(what, error))
    })
}
