//! The blobs of a journal's row.

use super::blob::{from_postcard, open, pack, to_postcard, unpack, wrap};
use super::upgrade::Kind;
use crate::error::{Result, damaged};
use crate::rows::TickRow;
use serde::Serialize;
use serde::de::DeserializeOwned;
use smol_str::SmolStr;
use std::fmt::Display;
use std::sync::Arc;
use truetick_sim::content::Content;
use truetick_sim::*;
use twox_hash::XxHash3_64;

const VERSION: SmolStr = SmolStr::new_static(env!("CARGO_PKG_VERSION"));

/// The player, the receipt's client and intent, the stamp's index, order and hash, and the refusal.
/// Nearly every intent leaves one, so it has no field names, and takes its tick from the row.
type Remembered = (EntityId, u64, u64, u64, u32, u64, Option<Refusal>);

/// Added, changed, removed and remembered.
type StoredImages =
    (Vec<(EntityId, Entity)>, Vec<(EntityId, Entity)>, Vec<EntityId>, Vec<Remembered>);

/// A patch is its content's hash.
#[derive(Serialize, serde::Deserialize)]
enum StoredInput<I> {
    Whole(I),
    Patch(u64),
}

fn pack_list(list: &[impl Serialize]) -> Vec<u8> {
    if list.is_empty() { Vec::new() } else { pack(&list) }
}

fn unpack_list<T: DeserializeOwned>(
    kind: Kind,
    bytes: &[u8],
    what: impl Display,
) -> Result<Vec<T>> {
    if bytes.is_empty() { Ok(Vec::new()) } else { unpack(kind, bytes, what) }
}

fn encode_inputs(inputs: &[Input]) -> Vec<u8> {
    if inputs.is_empty() {
        return Vec::new();
    }
    let stored = inputs.iter().map(|input| match input {
        Input::Patch(content) => StoredInput::Patch(content.hash),
        input => StoredInput::Whole(input),
    });
    wrap(&to_postcard(&stored.collect::<Vec<_>>()))
}

#[inline] // As `UnwrittenTicks::push` is.
fn encode_images(counters: Counters, images: &Images) -> Vec<u8> {
    let Counters { entities, stacks, intents, news } = counters;
    let Images { added, changed, removed, remembered } = images;
    let flatten = |&(player, Receipt { client, intent }, Answer { stamp, refusal })| -> Remembered {
        (player, client, intent, stamp.index, stamp.order, stamp.hash, refusal)
    };
    let lists = (*images != Images::default())
        .then(|| (added, changed, removed, remembered.iter().map(flatten).collect::<Vec<_>>()));
    pack(&([entities, stacks, intents, news], lists))
}

/// It still lacks its checksum.
#[inline] // As `UnwrittenTicks::push` is.
pub(crate) fn encode_tick(chain: u32, inputs: &[Input], outcome: &Outcome) -> TickRow {
    TickRow {
        hash: outcome.hash,
        news: pack_list(&outcome.news),
        transfers: pack_list(&outcome.ledger.transfers),
        images: encode_images(outcome.counters, &outcome.ledger.images),
        ..encode_unfinished_tick(outcome.tick, chain, inputs)
    }
}

/// A tick of which only the inputs are known. No server's store has one. It still lacks its checksum.
pub(crate) fn encode_unfinished_tick(tick: Tick, chain: u32, inputs: &[Input]) -> TickRow {
    let (rules, inputs) = (RULES_VERSION, encode_inputs(inputs));
    TickRow { tick, rules, chain, version: VERSION, inputs, ..TickRow::default() }
}

impl TickRow {
    /// A row with no reservation and no empty ticks has the checksum that format 1 gave it.
    pub(crate) fn expected_checksum(&self) -> u64 {
        let seed = self.tick.0 ^ self.hash ^ u64::from(self.chain) << 48;
        let parts = [&self.news, &self.transfers, &self.images, &self.inputs];
        let sum = parts.iter().fold(seed, |seed, bytes| XxHash3_64::oneshot_with_seed(seed, bytes));
        let mix = |seed, hash: &u64| XxHash3_64::oneshot_with_seed(seed, &hash.to_le_bytes());
        self.empty_ticks.iter().fold(sum, mix) ^ u64::from(self.reserved_ticks)
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.hash != 0 || !self.images.is_empty()
    }

    pub(crate) fn verify(&self) -> Result<()> {
        if self.checksum != self.expected_checksum() {
            return Err(damaged(format_args!("tick {}", self.tick), "its checksum is wrong"));
        }
        Ok(())
    }

    /// The row must be of today's rules. `content_of` finds a patch's content by its hash.
    pub(crate) fn decode_inputs(
        &self,
        mut content_of: impl FnMut(u64) -> Result<Arc<Content>>,
    ) -> Result<Vec<Input>> {
        if self.inputs.is_empty() {
            return Ok(Vec::new());
        }
        let what = format_args!("tick {}", self.tick);
        let stored: Vec<StoredInput<Input>> = from_postcard(&open(&self.inputs, what)?.1, what)?;
        let resolve = |input| match input {
            StoredInput::Whole(input) => Ok(input),
            StoredInput::Patch(hash) => content_of(hash).map(Input::Patch),
        };
        stored.into_iter().map(resolve).collect()
    }

    pub(crate) fn decode_transfers(&self) -> Result<Vec<Transfer>> {
        unpack_list(
            Kind::Transfers,
            &self.transfers,
            format_args!("the ledger of tick {}", self.tick),
        )
    }

    pub(crate) fn decode_images(&self) -> Result<(Counters, Images)> {
        let tick = self.tick;
        let ([entities, stacks, intents, news], lists): ([u64; 4], Option<StoredImages>) =
            unpack(Kind::Images, &self.images, format_args!("the ledger of tick {tick}"))?;
        let (added, changed, removed, remembered) = lists.unwrap_or_default();
        let expand = |(player, client, intent, index, order, hash, refusal)| {
            let stamp = Stamp { tick, index, order, hash };
            (player, Receipt { client, intent }, Answer { stamp, refusal })
        };
        let remembered = remembered.into_iter().map(expand).collect();
        Ok((
            Counters { entities, stacks, intents, news },
            Images { added, changed, removed, remembered },
        ))
    }
}

pub(crate) fn decode_news(tick: Tick, bytes: &[u8]) -> Result<Vec<News>> {
    unpack_list(Kind::News, bytes, format_args!("the news of tick {tick}"))
}
