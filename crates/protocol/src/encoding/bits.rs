//! Numbers of any width, packed into bytes from the lowest bit up.

/// Up to 56 bits, with their count in the byte above.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bits(u64);

const COUNT_SHIFT: u32 = 56;

impl Bits {
    pub(crate) const NONE: Self = Self(0);

    /// Adds the lowest `width` bits of a number, which may be negative.
    pub(crate) const fn with(self, value: i32, width: u32) -> Self {
        let bits = (value as u64) & ((1 << width) - 1);
        Self(self.0 + (bits << self.count()) + ((width as u64) << COUNT_SHIFT))
    }

    pub(crate) const fn then(self, more: Self) -> Self {
        Self(self.0 + (more.value() << self.count()) + ((more.count() as u64) << COUNT_SHIFT))
    }

    const fn count(self) -> usize {
        (self.0 >> COUNT_SHIFT) as usize
    }

    const fn value(self) -> u64 {
        self.0 & ((1 << COUNT_SHIFT) - 1)
    }
}

/// Whether [`BitReader::signed`] gives these back.
pub(crate) fn fit(values: [i32; 2], width: u32) -> bool {
    values.iter().all(|it| (-(1 << (width - 1))..1 << (width - 1)).contains(it))
}

#[derive(Default)]
pub(crate) struct BitWriter {
    bytes: Vec<u8>,
    /// The bits that follow those, and how many they are.
    word: u64,
    used: usize,
}

impl BitWriter {
    pub(crate) fn clear(&mut self) {
        self.bytes.clear();
        (self.word, self.used) = (0, 0);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.used == 0
    }

    /// At most 16 zeros, and then at least one bit.
    #[inline]
    pub(crate) fn push(&mut self, zeros: usize, bits: Bits) {
        self.used += zeros;
        if self.used + bits.count() > 64 {
            self.flush();
        }
        self.word |= bits.value() << self.used;
        self.used += bits.count();
    }

    /// Leaves fewer than eight bits in the word.
    #[cold]
    fn flush(&mut self) {
        let (wide, whole) = (u128::from(self.word), self.used / 8);
        let end = self.bytes.len() + whole;
        self.bytes.extend_from_slice(&wide.to_le_bytes());
        self.bytes.truncate(end);
        (self.word, self.used) = ((wide >> (8 * whole)) as u64, self.used % 8);
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.bytes);
        out.extend_from_slice(&self.word.to_le_bytes()[..self.used.div_ceil(8)]);
    }
}

/// Past its end, it reads zeros.
pub(crate) struct BitReader<'a> {
    bytes: &'a [u8],
    read: usize,
}

impl<'a> BitReader<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, read: 0 }
    }

    pub(crate) fn unsigned(&mut self, width: u32) -> u32 {
        let bit = |at: usize| self.bytes.get(at / 8).map_or(0, |byte| byte >> (at % 8) & 1);
        let places = self.read..self.read + width as usize;
        self.read = places.end;
        places.rev().fold(0, |value, at| value << 1 | u32::from(bit(at)))
    }

    /// In two's complement.
    pub(crate) fn signed(&mut self, width: u32) -> i32 {
        (self.unsigned(width) << (32 - width)).cast_signed() >> (32 - width)
    }
}
