//! YAML: the string values of description keys, or all the text of an Ansible sidecar.

use super::RegionKind;
use super::json::{DOUBLE_QUOTED, ValueRole};
use super::text::{Block, DocumentError, Format, Layout, Quoting, VERBATIM};
use crate::source::{Edit, Escape, EscapeSyntax, SourceFile, Span};
use crate::yaml::{self, Node};

static SINGLE_QUOTED: Quoting = Quoting {
    escapes: EscapeSyntax {
        start_bytes: [b'\''; 2],
        parse: |text| text.starts_with("''").then(|| Escape::new(2, '\'')),
    },
    escape_text: |text| text.replace('\'', "''"),
    count_invalid: |text| text.replace("''", "").matches('\'').count(),
};

#[derive(Debug)]
pub(super) struct Yaml;

impl Format for Yaml {
    fn parse(&self, source: &SourceFile) -> Result<Layout, DocumentError> {
        Ok(collect_scalars(source.get_text(), |role| role == ValueRole::Description)?.into())
    }

    fn reject_structural_edits(&self, text: &str, edit_lists: &mut [Option<Vec<Edit>>]) {
        yaml::keep_structure(text, &[], edit_lists);
    }
}

#[derive(Debug)]
pub(super) struct Sidecar;

impl Format for Sidecar {
    /// The keys and comments between scalars are regions too. So is all of a file that does not parse.
    fn parse(&self, source: &SourceFile) -> Result<Layout, DocumentError> {
        let text = source.get_text();
        let new_gap = |start, end| Block::new(Span::new(start, end), RegionKind::Description, &VERBATIM);
        let (mut blocks, mut start) = (Vec::new(), 0);
        for scalar in collect_scalars(text, |_| true).unwrap_or_default() {
            blocks.extend([new_gap(start, scalar.region.span.start()), scalar]);
            start = scalar.region.span.end();
        }
        blocks.push(new_gap(start, text.len()));
        Ok(blocks.into())
    }
}

/// An edit to an anchored node would also change its aliases, so such nodes are omitted.
fn collect_scalars(text: &str, is_selected: fn(ValueRole) -> bool) -> Result<Vec<Block>, DocumentError> {
    let stream = yaml::parse(text).map_err(|_| DocumentError::Syntax("YAML"))?;
    let mut pending: Vec<_> = stream.documents.iter().map(|root| (root, ValueRole::Other)).collect();
    let mut blocks = Vec::new();
    while let Some((node, role)) = pending.pop() {
        if node.is_shared {
            continue;
        }
        if node.is_sequence() {
            pending.extend(node.get_items().iter().map(|item| (item, role)));
        } else if node.is_mapping() {
            pending.extend(
                node.get_entries().iter().map(|entry| (&entry.value, role.enter_key(entry.get_name()))),
            );
        } else if is_selected(role) {
            blocks.push(create_block(text, node));
        }
    }
    blocks.sort_by_key(|block| block.region.span);
    Ok(blocks)
}

fn create_block(text: &str, scalar: &Node) -> Block {
    let source_text = scalar.span.slice_text(text);
    // A block scalar can start and end with a quote too, but then its value has as many of them.
    let is_quoted_with = |quote: char| {
        let count_quotes = |text: &str| text.matches(quote).count();
        source_text.len() >= 2
            && source_text.starts_with(quote)
            && count_quotes(source_text) != scalar.get_text().map_or(0, count_quotes)
    };
    let get_content = || Span::new(scalar.span.start() + 1, scalar.span.end() - 1);
    if is_quoted_with('"') {
        Block::new(get_content(), RegionKind::Description, &DOUBLE_QUOTED)
    } else if is_quoted_with('\'') {
        Block::new(get_content(), RegionKind::Description, &SINGLE_QUOTED)
    } else {
        Block::new(scalar.span, RegionKind::Description, &VERBATIM)
    }
}
