//! Tells a torn tail of SQLite's write-ahead log from damage further back.
//!
//! SQLite reads its log up to the first frame whose checksum is wrong, and silently drops the rest.
//! That is right for a commit that a crash cut short, but loses confirmed ticks otherwise. Each
//! frame's checksum starts from that of the frame before it, and a transaction begins only once
//! the last is synced. So a frame that follows on from a commit proves that the commit was whole.

use std::io::{self, ErrorKind, Read};

const HEADER_BYTES: usize = 32;
const FRAME_HEADER_BYTES: usize = 24;
/// SQLite's default, which every data folder has.
const PAGE_BYTES: usize = 4_096;
const BIG_ENDIAN_MAGIC: u32 = 0x377f_0683;

type Checksum = [u32; 2];

fn word(bytes: &[u8], at: usize) -> u32 {
    u32::from_be_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]])
}

fn checksum(start: Checksum, bytes: &[u8], is_big_endian: bool) -> Checksum {
    let read = |pair, at| if is_big_endian { word(pair, at) } else { word(pair, at).swap_bytes() };
    bytes.chunks_exact(8).fold(start, |[first, second], pair| {
        let first = first.wrapping_add(read(pair, 0)).wrapping_add(second);
        [first, second.wrapping_add(read(pair, 4)).wrapping_add(first)]
    })
}

/// False at the end of the log.
fn fill(log: &mut impl Read, buffer: &mut [u8]) -> io::Result<bool> {
    match log.read_exact(buffer) {
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => Ok(false),
        result => result.map(|()| true),
    }
}

/// Where SQLite would stop reading, if it would lose whole commits by that.
pub(super) fn find(mut log: impl Read) -> io::Result<Option<u64>> {
    let (mut header, mut frame) = ([0; HEADER_BYTES], [0; FRAME_HEADER_BYTES + PAGE_BYTES]);
    if !fill(&mut log, &mut header)? {
        return Ok(None);
    }
    let is_big_endian = word(&header, 0) == BIG_ENDIAN_MAGIC;
    let mut previous = [word(&header, 24), word(&header, 28)];
    let is_header_sound = checksum([0, 0], &header[..24], is_big_endian) == previous;
    let mut broken_at = (!is_header_sound).then_some(0);
    let (mut offset, mut follows_lost_commit) = (HEADER_BYTES as u64, false);
    while fill(&mut log, &mut frame)? {
        // Frames with another salt are left over from before the log was last folded in.
        let is_current = !is_header_sound || frame[8..16] == header[16..24];
        let parts = [&frame[..8], &frame[FRAME_HEADER_BYTES..]];
        let computed = parts.iter().fold(previous, |sum, part| checksum(sum, part, is_big_endian));
        previous = [word(&frame, 16), word(&frame, 20)];
        if !is_current || computed != previous {
            broken_at.get_or_insert(offset);
        } else if follows_lost_commit {
            return Ok(broken_at);
        }
        follows_lost_commit = broken_at.is_some() && is_current && word(&frame, 4) != 0;
        offset += frame.len() as u64;
    }
    Ok(None)
}
