//! Version bytes, compression and checksums.

use super::upgrade::{FORMAT_VERSION, Kind, upgrade};
use crate::error::{Error, Result, damaged};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::borrow::Cow;
use std::fmt::Display;
use twox_hash::XxHash3_64;

/// In the version byte: the rest is LZ4.
const COMPRESSED: u8 = 0x80;
/// Shorter blobs have too little to repeat.
const COMPRESS_FROM_BYTES: usize = 96;

/// Puts the version byte first, and compresses the body if that makes it smaller.
pub(super) fn wrap(body: &[u8]) -> Vec<u8> {
    let compressed =
        (body.len() >= COMPRESS_FROM_BYTES).then(|| lz4_flex::compress_prepend_size(body));
    match compressed.filter(|it| it.len() < body.len()) {
        Some(compressed) => [&[FORMAT_VERSION | COMPRESSED], &compressed[..]].concat(),
        None => [&[FORMAT_VERSION], body].concat(),
    }
}

/// The format version and the body.
pub(super) fn open(bytes: &[u8], what: impl Display) -> Result<(u8, Cow<'_, [u8]>)> {
    let (&first, body) = bytes.split_first().unwrap_or((&0, &[]));
    match first & !COMPRESSED {
        0 => Err(damaged(what, "it has no format version")),
        found if found > FORMAT_VERSION => Err(Error::Newer {
            what: "the stored format",
            found: found.into(),
            known: FORMAT_VERSION.into(),
        }),
        version if first & COMPRESSED == 0 => Ok((version, body.into())),
        version => Ok((version, decompress(body, what)?.into())),
    }
}

pub(super) fn pack(value: &impl Serialize) -> Vec<u8> {
    wrap(&truetick_msgpack::to_vec(value))
}

/// For what no row's checksum covers.
pub(super) fn pack_sealed(value: &impl Serialize) -> Vec<u8> {
    seal(&truetick_msgpack::append(vec![FORMAT_VERSION], value))
}

pub(super) fn unpack<T: DeserializeOwned>(
    kind: Kind,
    bytes: &[u8],
    what: impl Display,
) -> Result<T> {
    let (version, mut body) = open(bytes, &what)?;
    if version < FORMAT_VERSION {
        let misshapen = || damaged(&what, format_args!("it is not as format {version} wrote it"));
        body = upgrade(kind, version, &body).ok_or_else(misshapen)?.into();
    }
    truetick_msgpack::from_slice(&body).map_err(|error| damaged(what, error))
}

pub(super) fn to_postcard(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data serialises into memory")
}

pub(super) fn from_postcard<T: DeserializeOwned>(bytes: &[u8], what: impl Display) -> Result<T> {
    postcard::from_bytes(bytes).map_err(|error| damaged(what, error))
}

/// Compressed, after a checksum.
pub(super) fn seal(bytes: &[u8]) -> Vec<u8> {
    let compressed = lz4_flex::compress_prepend_size(bytes);
    [&XxHash3_64::oneshot(&compressed).to_le_bytes(), &compressed[..]].concat()
}

pub(super) fn unseal(bytes: &[u8], what: impl Display) -> Result<Vec<u8>> {
    match bytes.split_first_chunk() {
        Some((checksum, rest)) if u64::from_le_bytes(*checksum) == XxHash3_64::oneshot(rest) => {
            decompress(rest, what)
        }
        _ => Err(damaged(what, "its checksum is wrong")),
    }
}

pub(super) fn decompress(bytes: &[u8], what: impl Display) -> Result<Vec<u8>> {
    /// No byte of LZ4 stands for more.
    const MOST_PER_BYTE: usize = 255;
    match lz4_flex::block::uncompressed_size(bytes) {
        Ok((size, rest)) if size / MOST_PER_BYTE <= rest.len() => {
            lz4_flex::decompress(rest, size).map_err(|error| damaged(what, error))
        }
        _ => Err(damaged(what, "its size is wrong")),
    }
}
