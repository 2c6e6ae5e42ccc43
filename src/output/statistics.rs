//! Counts per rule, the most frequent first.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;

use super::resolved::{FileReport, iter_diagnostics};
use crate::diagnostic::Applicability;

#[derive(Default, Serialize)]
struct Row {
    rule: &'static str,
    count: usize,
    safe_fixes: usize,
    unsafe_fixes: usize,
}

pub fn write_report(out: &mut impl Write, files: &[FileReport], as_json: bool) -> io::Result<()> {
    let mut by_rule: BTreeMap<&str, Row> = BTreeMap::new();
    for (_, diagnostic) in iter_diagnostics(files) {
        let rule = diagnostic.rule.get_name();
        let row = by_rule.entry(rule).or_insert(Row { rule, ..Row::default() });
        row.count += 1;
        row.safe_fixes += usize::from(diagnostic.get_applicability() == Some(Applicability::Safe));
        row.unsafe_fixes += usize::from(diagnostic.get_applicability() == Some(Applicability::Unsafe));
    }
    let mut rows: Vec<Row> = by_rule.into_values().collect();
    rows.sort_by_key(|row| Reverse(row.count));
    if as_json {
        return super::json::write_array(out, rows.iter());
    }
    let digits = rows.first().map_or(0, |row| row.count.to_string().len());
    let width = rows.iter().map(|row| row.rule.len()).max().unwrap_or(0);
    for Row { rule, count, safe_fixes, unsafe_fixes } in rows {
        writeln!(out, "{count:>digits$}  {rule:width$}  fixes: {safe_fixes} safe, {unsafe_fixes} unsafe")?;
    }
    Ok(())
}
