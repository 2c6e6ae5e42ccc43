//! Finds the name that a misspelling most likely stands for.

/// A name, prepared for comparison with many candidates.
struct Spelling {
    normalized: String,
    letter_counts: [u8; 32],
}

fn iter_letters(name: &str) -> impl Iterator<Item = usize> {
    name.bytes().filter(|&byte| byte != b'_').map(|byte| usize::from(byte % 32))
}

fn normalize_name(name: &str) -> String {
    name.replace('_', "").to_ascii_lowercase()
}

impl Spelling {
    fn new(name: &str) -> Self {
        let mut letter_counts = [0u8; 32];
        iter_letters(name).for_each(|letter| letter_counts[letter] = letter_counts[letter].saturating_add(1));
        Self { normalized: normalize_name(name), letter_counts }
    }

    fn get_distance(&self, candidate: &str) -> Option<usize> {
        let (length, other_length) = (self.normalized.len(), iter_letters(candidate).count());
        let max_distance = (length.max(other_length) / 4).min(3);
        if length.abs_diff(other_length) > max_distance {
            return None;
        }
        // Each letter that only one name has takes an edit. That rejects nearly all candidates cheaply.
        let mut counts = self.letter_counts;
        let is_unmatched = |&letter: &usize| {
            let count = counts[letter];
            counts[letter] = count.saturating_sub(1);
            count == 0
        };
        let allowed_count = max_distance - length.saturating_sub(other_length);
        if iter_letters(candidate).filter(is_unmatched).nth(allowed_count).is_some() {
            return None;
        }
        let distance = strsim::osa_distance(&self.normalized, &normalize_name(candidate));
        (distance <= max_distance).then_some(distance)
    }
}

/// The edit distance between two names, ignoring letter case and underscores. `None` if it is more
/// than one edit for every four characters.
pub fn get_spelling_distance(name: &str, candidate: &str) -> Option<usize> {
    Spelling::new(name).get_distance(candidate)
}

/// The candidates that nearly match `name`, the nearest first, without `name` itself.
pub fn find_near_spellings<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let spelling = Spelling::new(name);
    let rank = |candidate: &'a str| {
        Some((spelling.get_distance(candidate)?, strsim::osa_distance(name, candidate), candidate))
    };
    let mut ranked: Vec<_> =
        candidates.into_iter().filter(|&candidate| candidate != name).filter_map(rank).collect();
    ranked.sort_unstable();
    ranked.dedup();
    ranked.into_iter().map(|(_, _, candidate)| candidate).collect()
}
