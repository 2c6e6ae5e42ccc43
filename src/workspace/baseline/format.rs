//! The JSON form of a baseline: sorted, and one group of entries per line, so that it merges well.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{BaselineError, Entry};

pub const FORMAT_NAME: &str = "doclint-baseline";
pub const VERSION: u32 = 2;

/// The entries of each file, by its path relative to the baseline's directory.
pub type EntriesByPath = BTreeMap<String, Vec<Entry>>;

#[derive(Deserialize)]
struct Header {
    version: u32,
}

#[derive(Deserialize)]
struct Body {
    /// Version 1 calls the array `findings`.
    #[serde(alias = "findings")]
    diagnostics: Vec<EntryGroup>,
}

#[derive(Serialize, Deserialize)]
struct EntryGroup {
    path: String,
    rule: String,
    subject: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    /// One for each entry.
    passages: Vec<String>,
}

pub fn parse_entries(json: &str) -> Result<EntriesByPath, BaselineError> {
    let Header { version } = serde_json::from_str(json)?;
    if !(1..=VERSION).contains(&version) {
        return Err(BaselineError::UnsupportedVersion(version));
    }
    let mut entries_by_path = EntriesByPath::new();
    for EntryGroup { path, rule, subject, message, passages } in
        serde_json::from_str::<Body>(json)?.diagnostics
    {
        let create_entry = |passage| Entry {
            rule: rule.clone(),
            subject: subject.clone(),
            message: message.clone(),
            passage,
        };
        entries_by_path.entry(path).or_default().extend(passages.into_iter().map(create_entry));
    }
    Ok(entries_by_path)
}

pub fn serialize_entries(entries_by_path: EntriesByPath) -> Result<Vec<u8>, BaselineError> {
    let mut json =
        format!("{{\"format\": \"{FORMAT_NAME}\", \"version\": {VERSION}, \"diagnostics\": [").into_bytes();
    let mut separator = "\n";
    for (path, mut entries) in entries_by_path {
        entries.sort();
        for group in
            entries.chunk_by(|a, b| (&a.rule, &a.subject, &a.message) == (&b.rule, &b.subject, &b.message))
        {
            let Entry { rule, subject, message, .. } = group[0].clone();
            let passages = group.iter().map(|entry| entry.passage.clone()).collect();
            json.extend(std::mem::replace(&mut separator, ",\n").bytes());
            serde_json::to_writer(
                &mut json,
                &EntryGroup { path: path.clone(), rule, subject, message, passages },
            )?;
        }
    }
    json.extend(b"\n]}\n");
    Ok(json)
}
