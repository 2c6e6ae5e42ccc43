//! The variables of a scope. Reading one is the interpreter's most frequent operation.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;

use super::value::Value;

/// A name with its first and last bytes as integers, which settle most comparisons and its hash.
#[derive(Clone, Copy)]
pub(super) struct Name<'a> {
    pub(super) text: &'a str,
    ends: [u64; 2],
}

impl<'a> From<&'a str> for Name<'a> {
    #[inline]
    fn from(text: &'a str) -> Self {
        let bytes = text.as_bytes();
        let ends = if let (Some(&head), Some(&tail)) = (bytes.first_chunk(), bytes.last_chunk()) {
            [u64::from_le_bytes(head), u64::from_le_bytes(tail)]
        } else if let (Some(&head), Some(&tail)) = (bytes.first_chunk(), bytes.last_chunk()) {
            [u32::from_le_bytes(head).into(), u32::from_le_bytes(tail).into()]
        } else {
            [bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)), 0]
        };
        Self { text, ends }
    }
}

impl Name<'_> {
    /// `ends` covers every byte of a name up to this length.
    const MAX_COVERED_BYTES: usize = 16;
}

impl PartialEq for Name<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.ends == other.ends
            && self.text.len() == other.text.len()
            && (self.text.len() <= Self::MAX_COVERED_BYTES || self.text == other.text)
    }
}

impl Eq for Name<'_> {}

impl Hash for Name<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.ends[0]);
        state.write_u64(self.ends[1]);
        if self.text.len() > Self::MAX_COVERED_BYTES {
            state.write(self.text.as_bytes());
        }
    }
}

pub(super) type ScopeVariables<'a> = FxHashMap<Name<'a>, Value<'a>>;
