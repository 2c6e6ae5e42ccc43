//! Python's keywords, in a perfect hash table: a `match` on each word of a file mispredicts its branches.

use super::scanner::StatementKind::{
    self, Class, CompoundHeader, Declaration, Def, Import, Other, Raise, Return,
};

/// Each keyword, and the kind of a statement that starts with it.
const KEYWORDS: [(&str, StatementKind); 35] = [
    ("False", Other),
    ("None", Other),
    ("True", Other),
    ("and", Other),
    ("as", Other),
    ("assert", Other),
    ("async", CompoundHeader),
    ("await", Other),
    ("break", Other),
    ("class", Class),
    ("continue", Other),
    ("def", Def),
    ("del", Other),
    ("elif", CompoundHeader),
    ("else", CompoundHeader),
    ("except", CompoundHeader),
    ("finally", CompoundHeader),
    ("for", CompoundHeader),
    ("from", Import),
    ("global", Declaration),
    ("if", CompoundHeader),
    ("import", Import),
    ("in", Other),
    ("is", Other),
    ("lambda", Other),
    ("nonlocal", Declaration),
    ("not", Other),
    ("or", Other),
    ("pass", Other),
    ("raise", Raise),
    ("return", Return),
    ("try", CompoundHeader),
    ("while", CompoundHeader),
    ("with", CompoundHeader),
    ("yield", Other),
];
const INDEX_BITS: u32 = 8;

/// A word of at most eight bytes, as an integer. No longer word equals the key of a keyword.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct WordKey(u64);

struct KeywordTable {
    multiplier: u64,
    slots: [(u64, StatementKind); 1 << INDEX_BITS],
}

static TABLE: KeywordTable = {
    let mut multiplier = 0x9e37_79b9_7f4a_7c15u64;
    'search: loop {
        multiplier = multiplier.wrapping_mul(0x2545_f491_4f6c_dd1d).wrapping_add(2);
        let (mut slots, mut index) = ([(u64::MAX, Other); 1 << INDEX_BITS], 0);
        while index < KEYWORDS.len() {
            let (key, kind) = (WordKey::new(KEYWORDS[index].0.as_bytes()), KEYWORDS[index].1);
            let slot = &mut slots[key.compute_index(multiplier)];
            if slot.0 != u64::MAX {
                continue 'search;
            }
            (*slot, index) = ((key.0, kind), index + 1);
        }
        break KeywordTable { multiplier, slots };
    }
};

impl WordKey {
    pub const fn new(word: &[u8]) -> Self {
        let (mut key, mut index) = (0, 0);
        while index < word.len() && word.len() <= 8 {
            key |= (word[index] as u64) << (8 * index);
            index += 1;
        }
        Self(key)
    }

    /// The key of the first `length` bytes of `rest`, read with one load.
    #[inline]
    pub fn from_prefix(rest: &[u8], length: usize) -> Self {
        let Some(&chunk) = rest.first_chunk() else { return Self::new(&rest[..length]) };
        let mask = !u64::MAX.unbounded_shl(8 * length as u32);
        Self(u64::from_le_bytes(chunk) & mask & u64::from(length <= 8).wrapping_neg())
    }

    const fn compute_index(self, multiplier: u64) -> usize {
        (self.0.wrapping_mul(multiplier) >> (u64::BITS - INDEX_BITS)) as usize
    }

    #[inline]
    pub fn is_keyword(self) -> bool {
        TABLE.slots[self.compute_index(TABLE.multiplier)].0 == self.0
    }

    /// The kind of a statement that starts with this word, unless its second word changes that.
    #[inline]
    pub fn get_statement_kind(self) -> StatementKind {
        let (key, kind) = TABLE.slots[self.compute_index(TABLE.multiplier)];
        std::hint::select_unpredictable(key == self.0, kind, Other)
    }
}

/// Whether `word`, a range of `bytes`, is a keyword.
#[inline]
pub(super) fn is_keyword(bytes: &[u8], word: std::ops::Range<usize>) -> bool {
    WordKey::from_prefix(&bytes[word.start..], word.len()).is_keyword()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_keywords_are_found() {
        for (keyword, kind) in KEYWORDS {
            for suffix in ["", "s", "_and_more"] {
                let text = format!("{keyword}{suffix}");
                for rest in [text.clone(), format!("{text} = 1 + 2")] {
                    let key = WordKey::from_prefix(rest.as_bytes(), text.len());
                    assert_eq!(key.is_keyword(), suffix.is_empty(), "{rest}");
                    assert_eq!(key.get_statement_kind(), if suffix.is_empty() { kind } else { Other });
                }
            }
        }
    }
}
