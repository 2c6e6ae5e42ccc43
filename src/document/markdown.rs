//! Markdown: the prose outside code blocks, HTML blocks and front matter.

use pulldown_cmark::{Event, Options, Parser, TagEnd};

use super::RegionKind;
use super::text::{Block, DocumentError, Format, Layout, VERBATIM};
use crate::source::{SourceFile, Span};

#[derive(Debug)]
pub(super) struct Markdown;

impl Format for Markdown {
    fn parse(&self, source: &SourceFile) -> Result<Layout, DocumentError> {
        let options = Options::ENABLE_TABLES
            | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
            | Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS;
        let mut blocks = Vec::new();
        let mut prose: Option<Span> = None;
        for (event, range) in Parser::new_ext(source.get_text(), options).into_offset_iter() {
            let block_tag = match &event {
                Event::Start(tag) => Some(tag.to_end()),
                Event::End(tag) => Some(*tag),
                Event::Rule => Some(TagEnd::Paragraph),
                _ => None,
            };
            match block_tag {
                None | Some(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image) => {
                    let span = prose.unwrap_or(range.clone().into());
                    prose = Some(Span::new(span.start(), span.end().max(range.end)));
                }
                Some(TagEnd::CodeBlock | TagEnd::HtmlBlock | TagEnd::MetadataBlock(_))
                    if matches!(event, Event::End(_)) =>
                {
                    prose = None;
                }
                Some(_) => {
                    blocks.extend(prose.take().map(|span| Block::new(span, RegionKind::Markdown, &VERBATIM)))
                }
            }
        }
        // A correct repair can change the blocks, as when it restores a fence to the start of its line.
        // Each edit is confined to prose, and no code is compared afterwards.
        Ok(Layout { blocks, documentation_spans: vec![Span::new(0, source.get_text().len())] })
    }
}
