//! The Python examples of a docstring: doctests, fences, `code-block` directives and literal blocks.

use std::ops::Range;

use super::lines::Lines;
use super::markup::{Block, BlockKind, Code, Markup};
use super::{Docstring, SectionKind, Style};
use crate::source::{Window, find_offsets};
use crate::syntax::snippet::SnippetKind;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Example {
    pub kind: SnippetKind,
    /// Starts at the start of a line. A session includes the prose between and after its prompts.
    pub range: Range<usize>,
    /// A prompt or a language name says that this is Python.
    pub is_declared_python: bool,
    /// The paragraph before the example; may be empty.
    pub introduction: Range<usize>,
}

/// A prefilter: false only if `docstring` has no example.
pub fn may_have_examples(docstring: &Docstring<'_>) -> bool {
    let bytes = docstring.value.get_text().as_bytes();
    let is_marker = |window: Window<'_>| {
        window.starts_with(b"::")
            | window.starts_with(b">>>")
            | window.starts_with(b"```")
            | window.starts_with(b"~~~")
    };
    find_offsets(bytes, is_marker).next().is_some()
        || docstring.iter_sections(SectionKind::Examples).next().is_some()
}

/// The examples in text order.
pub fn collect_examples(docstring: &Docstring<'_>, markup: &Markup) -> Vec<Example> {
    let text = docstring.value.get_text();
    let mut examples: Vec<Example> = Vec::new();
    let mut introduction = 0..0;
    let mut is_in_session = false;
    for block in &markup.blocks {
        let continues_session = is_in_session && matches!(block.kind, BlockKind::Doctest | BlockKind::Prose);
        match examples.last_mut() {
            Some(session) if continues_session => session.range.end = block.range.end,
            _ => examples
                .extend(get_code(text, block).and_then(|code| create_example(text, code, &introduction))),
        }
        is_in_session = continues_session || block.kind == BlockKind::Doctest;
        if block.kind == BlockKind::Prose {
            introduction = block.range.clone();
        } else if !matches!(block.kind, BlockKind::Directive(_)) {
            introduction = 0..0;
        }
    }
    if markup.blocks.iter().all(|block: &Block| block.kind == BlockKind::Prose) {
        examples.extend(iter_unmarked_examples(docstring));
    }
    examples
}

/// `doctest` also runs the prompts in a comment and in an unknown directive, which show no other code.
fn get_code<'a>(text: &'a str, block: &Block) -> Option<Code<'a>> {
    block.get_code(text).or_else(|| {
        let is_opaque = matches!(block.kind, BlockKind::Comment | BlockKind::Directive(_));
        (is_opaque && has_prompt(&text[block.range.clone()]))
            .then(|| Code { language: "", range: block.range.clone() })
    })
}

fn has_prompt(code: &str) -> bool {
    let starts_line = |index: usize| {
        code[..index].trim_end_matches([' ', '\t']).bytes().last().is_none_or(|byte| byte == b'\n')
    };
    memchr::memchr_iter(b'>', code.as_bytes())
        .any(|index| code[index..].starts_with(">>>") && starts_line(index))
}

fn create_example(text: &str, code: Code<'_>, introduction: &Range<usize>) -> Option<Example> {
    const PYTHON_LANGUAGES: [&str; 7] =
        ["python", "py", "pycon", "python3", "py3", "doctest", "python-console"];
    let is_python = PYTHON_LANGUAGES.iter().any(|language| code.language.eq_ignore_ascii_case(language));
    if !is_python && !code.language.is_empty() {
        return None;
    }
    let body = &text[code.range.clone()];
    // In a block that starts with plain Python, a prompt marks output.
    let mut lines = Lines::new(body).filter(|line| !line.text.starts_with('#'));
    let has_prompt = if is_python {
        lines.next().is_some_and(|line| line.text.starts_with(">>>"))
    } else {
        has_prompt(body)
    };
    Some(Example {
        kind: if has_prompt { SnippetKind::Session } else { SnippetKind::Script },
        range: code.range,
        is_declared_python: is_python || has_prompt,
        introduction: introduction.clone(),
    })
}

/// The bodies of Google-style Examples sections, which often hold code without any markup.
fn iter_unmarked_examples(docstring: &Docstring<'_>) -> impl Iterator<Item = Example> {
    let text = docstring.value.get_text();
    let sections = docstring.iter_sections(SectionKind::Examples);
    sections.filter(|section| section.style == Style::Google).map(|section| Example {
        kind: SnippetKind::Script,
        range: text[..section.body.start].trim_end_matches([' ', '\t']).len()..section.body.end,
        is_declared_python: false,
        introduction: 0..0,
    })
}
