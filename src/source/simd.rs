//! Searches for classes of bytes, sixteen at a time. memchr has no classes, and a call to it costs more than
//! the short runs of source code do.

use std::ops::{BitAnd, BitOr, Not, Range, RangeInclusive};

use wide::{i8x16, u8x16};

const LANE_COUNT: usize = 16;
/// The number of offsets that one mask covers.
pub const MASK_BYTES: usize = 64;
const PADDED_BYTES: usize = MASK_BYTES + LANE_COUNT;

/// Sixteen bytes, or the result of a test on each.
#[derive(Clone, Copy)]
pub struct Lanes(u8x16);

impl Lanes {
    #[inline(always)]
    pub fn equals(self, byte: u8) -> Self {
        Self(self.0.simd_eq(u8x16::splat(byte)))
    }

    #[inline(always)]
    pub fn is_any_of<const N: usize>(self, bytes: &[u8; N]) -> Self {
        bytes.iter().fold(Self(u8x16::splat(0)), |found, &byte| found | self.equals(byte))
    }

    #[inline(always)]
    pub fn is_in(self, range: RangeInclusive<u8>) -> Self {
        // SSE2 compares only signed bytes, so the range is moved to end at the largest.
        let offset = (i8::MAX as u8).wrapping_sub(*range.end());
        let below_start = range.start().wrapping_add(offset).wrapping_sub(1).cast_signed();
        Self((self.0 + u8x16::splat(offset)).cast_signed().simd_gt(i8x16::splat(below_start)).cast_unsigned())
    }

    /// Maps uppercase letters to lowercase ones, and `[\]` to `{|}`. Other bytes may change too.
    #[inline(always)]
    pub fn fold_case(self) -> Self {
        Self(self.0 | u8x16::splat(0x20))
    }

    /// An ASCII letter, a digit or `_`.
    #[inline(always)]
    pub fn is_ascii_word(self) -> Self {
        self.fold_case().is_in(b'a'..=b'z') | self.is_in(b'0'..=b'9') | self.equals(b'_')
    }

    /// Includes the bytes of characters outside ASCII.
    #[inline(always)]
    pub fn is_word(self) -> Self {
        self.is_ascii_word() | self.is_in(0x80..=0xff)
    }

    #[inline(always)]
    pub fn is_bracket(self) -> Self {
        self.is_in(b'('..=b')') | self.fold_case().is_any_of(b"{}")
    }

    #[inline(always)]
    fn to_mask(self) -> u64 {
        self.0.to_bitmask().into()
    }
}

impl BitOr for Lanes {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Lanes {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for Lanes {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

/// Sixteen offsets of a text, for a test that also reads the bytes after each.
#[derive(Clone, Copy)]
pub struct Window<'a>(&'a [u8]);

impl Window<'_> {
    /// The bytes at `distance`, at most 16, from each offset. Those past the end of the text are zero.
    #[inline(always)]
    pub fn get_lanes(self, distance: usize) -> Lanes {
        Lanes(u8x16::from_array(*self.0[distance..].first_chunk().expect("the distance is at most 16")))
    }

    #[inline(always)]
    pub fn starts_with<const N: usize>(self, prefix: &[u8; N]) -> Lanes {
        let all = Lanes(u8x16::splat(u8::MAX));
        (0..N).fold(all, |found, distance| found & self.get_lanes(distance).equals(prefix[distance]))
    }
}

fn pad_bytes<const N: usize>(bytes: &[u8]) -> [u8; N] {
    let mut padded = [0; N];
    padded[..bytes.len()].copy_from_slice(bytes);
    padded
}

/// As [`pad_bytes`] for fewer than sixteen bytes, with overlapping loads in place of a call to `memcpy`.
#[inline]
fn pad_short_bytes(bytes: &[u8]) -> [u8; LANE_COUNT] {
    let join = |first: u128, last: u128, width: usize| first | last << (8 * (bytes.len() - width));
    let joined = if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        join(u64::from_le_bytes(first).into(), u64::from_le_bytes(last).into(), 8)
    } else if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        join(u32::from_le_bytes(first).into(), u32::from_le_bytes(last).into(), 4)
    } else {
        bytes.iter().rev().fold(0u32, |joined, &byte| joined << 8 | u32::from(byte)).into()
    };
    joined.to_le_bytes()
}

/// The offset of the first `byte`, for one that is probably near.
#[inline(always)]
pub fn find_near_byte(bytes: &[u8], byte: u8) -> Option<usize> {
    Some(measure_run(bytes, |lanes| !lanes.equals(byte))).filter(|&offset| offset < bytes.len())
}

/// How many leading bytes are `is_in_run`.
#[inline(always)]
pub fn measure_run(bytes: &[u8], is_in_run: impl Fn(Lanes) -> Lanes) -> usize {
    let find_outside = |chunk| (!is_in_run(Lanes(u8x16::from_array(chunk)))).to_mask();
    let mut length = 0;
    while let Some(&chunk) = bytes[length..].first_chunk() {
        match find_outside(chunk) {
            0 => length += LANE_COUNT,
            outside => return length + outside.trailing_zeros() as usize,
        }
    }
    let outside = match bytes.last_chunk() {
        Some(&chunk) => find_outside(chunk) >> (LANE_COUNT - (bytes.len() - length)),
        None => find_outside(pad_short_bytes(bytes)),
    };
    bytes.len().min(length + outside.trailing_zeros() as usize)
}

/// For each result of `test`, a bit for each of the first [`MASK_BYTES`] offsets of `bytes`.
#[inline(always)]
pub fn compute_masks<const N: usize>(bytes: &[u8], test: impl Fn(Window<'_>) -> [Lanes; N]) -> [u64; N] {
    let padded: [u8; PADDED_BYTES];
    let (block, valid_bits) = match bytes.first_chunk() {
        Some(block) => (block, u64::MAX),
        None => {
            padded = pad_bytes(bytes);
            (&padded, !u64::MAX.unbounded_shl(bytes.len() as u32))
        }
    };
    let mut masks = [0; N];
    for offset in [0, LANE_COUNT, 2 * LANE_COUNT, 3 * LANE_COUNT] {
        for (mask, lanes) in masks.iter_mut().zip(test(Window(&block[offset..]))) {
            *mask |= (lanes.to_mask() << offset) & valid_bits;
        }
    }
    masks
}

/// Each offset of `bytes` that passes `test`.
#[inline(always)]
pub fn find_offsets(bytes: &[u8], test: impl Fn(Window<'_>) -> Lanes) -> impl Iterator<Item = usize> {
    find_offsets_in(bytes, 0..bytes.len(), test)
}

/// Each offset in `range` that passes `test`, which may read `bytes` past the range.
#[inline(always)]
pub fn find_offsets_in(
    bytes: &[u8],
    range: Range<usize>,
    test: impl Fn(Window<'_>) -> Lanes,
) -> impl Iterator<Item = usize> {
    let (mut end, mut mask) = (range.start, 0u64);
    std::iter::from_fn(move || {
        while mask == 0 {
            (end < range.end).then_some(())?;
            [mask] = compute_masks(&bytes[end..], |window| [test(window)]);
            end += MASK_BYTES;
        }
        let offset = end - MASK_BYTES + mask.trailing_zeros() as usize;
        mask &= mask - 1;
        (offset < range.end).then_some(offset)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn searches_equal_those_of_single_bytes(text in "[ab_ Zé\\[({|;@]{0,200}") {
            let bytes = text.as_bytes();
            let is_word = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_' || !byte.is_ascii();
            prop_assert_eq!(measure_run(bytes, Lanes::is_word), bytes.iter().take_while(is_word).count());
            prop_assert_eq!(measure_run(bytes, |lanes| !lanes.equals(b'\n')), bytes.len());
            let is_match = |&offset: &usize| {
                bytes[offset..].starts_with(b"ab") || b"()[]{}".contains(&bytes[offset])
            };
            let found = find_offsets(bytes, |window| window.starts_with(b"ab") | window.get_lanes(0).is_bracket());
            prop_assert!(found.eq((0..bytes.len()).filter(is_match)));
        }
    }
}
