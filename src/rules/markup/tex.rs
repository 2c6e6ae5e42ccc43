//! TeX commands, and the regions of a docstring that hold TeX.

use std::ops::Range;

use crate::docstring::markup::{BlockKind, InlineKind, Markup};

const COMMANDS: &str = include_str!("../../../rules/tex-commands.txt");

pub(super) fn is_tex_command(name: &str) -> bool {
    COMMANDS
        .lines()
        .filter(|line| !line.starts_with('#'))
        .flat_map(str::split_ascii_whitespace)
        .any(|command| command == name)
}

pub(super) struct MathRegion {
    pub range: Range<usize>,
    /// Between dollar signs, where a Markdown renderer may consume backslashes before TeX sees them.
    pub is_dollar_delimited: bool,
}

/// The `math` roles and directives, `math` fences and `$...$` spans of `text`, in text order.
pub(super) fn collect_math_regions(text: &str, markup: &Markup) -> Vec<MathRegion> {
    let create_region = |range, is_dollar_delimited| MathRegion { range, is_dollar_delimited };
    let mut regions = Vec::new();
    for block in &markup.blocks {
        match &block.kind {
            BlockKind::Directive(directive) if &text[directive.name.clone()] == "math" => {
                regions.push(create_region(block.range.clone(), false))
            }
            BlockKind::Fence(fence) if &text[fence.language.clone()] == "math" => {
                regions.push(create_region(block.range.clone(), false))
            }
            BlockKind::Prose => {
                let paragraph = &text.as_bytes()[block.range.clone()];
                let mut dollars = memchr::memchr_iter(b'$', paragraph)
                    .filter(|&index| paragraph.get(index + 1) != Some(&b'$'))
                    .map(|index| block.range.start + index)
                    .filter(|&offset| markup.find_inline(offset).is_none());
                while let (Some(opener), Some(closer)) = (dollars.next(), dollars.next()) {
                    // As in Pandoc, a dollar sign before a digit is a price, and closes no formula.
                    if !text[closer + 1..].starts_with(|next: char| next.is_ascii_digit()) {
                        regions.push(create_region(opener..closer, true));
                    }
                }
            }
            _ => {}
        }
    }
    let roles = markup
        .inlines
        .iter()
        .filter(|inline| matches!(&inline.kind, InlineKind::Role { name } if &text[name.clone()] == "math"));
    regions.extend(roles.map(|role| create_region(role.content.clone(), false)));
    regions.sort_by_key(|region| region.range.start);
    regions.dedup_by(|next, previous| next.range.start < previous.range.end);
    regions
}
