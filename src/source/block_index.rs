//! Counts of line breaks and characters before any offset, for computing positions.
//!
//! Counting per block is vectorized, so it is several times as fast as listing the start of every line.

const BLOCK_BYTES: usize = 512;

/// For each block of a text, the count of some kind of byte before it.
#[derive(Debug)]
pub struct BlockIndex {
    preceding_counts: Vec<u32>,
    count_in: fn(&[u8]) -> usize,
}

impl BlockIndex {
    pub fn for_line_breaks(bytes: &[u8]) -> Self {
        Self::build(bytes, |bytes| memchr::memchr_iter(b'\n', bytes).count())
    }

    pub fn for_characters(bytes: &[u8]) -> Self {
        Self::build(bytes, count_characters)
    }

    fn build(bytes: &[u8], count_in: fn(&[u8]) -> usize) -> Self {
        let running_counts = bytes.chunks(BLOCK_BYTES).scan(0, |total, block| {
            *total += count_in(block) as u32;
            Some(*total)
        });
        Self { preceding_counts: std::iter::once(0).chain(running_counts).collect(), count_in }
    }

    /// `bytes` is the text that the index was built from.
    pub fn count_before(&self, bytes: &[u8], offset: usize) -> usize {
        let offset = offset.min(bytes.len());
        let block = offset / BLOCK_BYTES;
        self.preceding_counts[block] as usize + (self.count_in)(&bytes[block * BLOCK_BYTES..offset])
    }

    /// In an index of line breaks: the offset of the one with the 0-based `ordinal`.
    pub fn find_line_break(&self, bytes: &[u8], ordinal: usize) -> Option<usize> {
        let block = self.preceding_counts.partition_point(|&count| count as usize <= ordinal) - 1;
        let mut offsets = memchr::memchr_iter(b'\n', bytes.get(block * BLOCK_BYTES..)?);
        Some(block * BLOCK_BYTES + offsets.nth(ordinal - self.preceding_counts[block] as usize)?)
    }
}

/// Counts the bytes that are not UTF-8 continuation bytes.
pub fn count_characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
}
