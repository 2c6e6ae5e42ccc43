use super::*;

fn format_blocks(text: &str) -> Vec<String> {
    let format_block = |block: &Block| match (&block.kind, block.get_code(text)) {
        (_, Some(code)) => format!("code({}) {}", code.language, &text[code.range]),
        (BlockKind::Prose, _) => format!("prose {}", &text[block.range.clone()]),
        _ => format!("other {}", &text[block.range.clone()]),
    };
    Markup::scan(text).blocks.iter().map(format_block).collect()
}

fn format_inlines(text: &str) -> Vec<String> {
    let format_inline = |inline: &Inline| {
        let kind = match &inline.kind {
            InlineKind::Role { name } => text[name.clone()].to_owned(),
            InlineKind::Code { backtick_count } => format!("code{backtick_count}"),
            InlineKind::Link { style, .. } => format!("{style:?}"),
            other => format!("{other:?}"),
        };
        format!("{kind} {}", &text[inline.content.clone()])
    };
    Markup::scan(text).inlines.iter().map(format_inline).collect()
}

#[test]
fn code_blocks_have_a_language_and_whole_lines() {
    let text = "Use::\n\n  a\n\n>>> b\n1\n\n```py\nc\n```\n.. code-block:: sh\n   :linenos:\n\n   d\n\nEnd.";
    let expected =
        ["prose Use::", "code()   a", "code(pycon) >>> b\n1", "code(py) c", "code(sh)    d", "prose End."];
    assert_eq!(format_blocks(text), expected);
}

#[test]
fn admonition_body_is_prose_and_comment_is_not() {
    let text = ".. note:: One\n   two.\n\n.. a comment\n   `b\n\nTitle\n~~~~~\nText";
    let expected =
        ["other .. note::", "prose One\n   two.", "other .. a comment\n   `b", "prose Title\n~~~~~\nText"];
    assert_eq!(format_blocks(text), expected);
}

#[test]
fn fence_may_open_and_close_beside_text() {
    assert_eq!(format_blocks("Run: ```sh\nls```\nEnd."), ["prose Run:", "code(sh) ls", "prose End."]);
}

#[test]
fn inline_items_of_each_language_are_recognized() {
    let text = ":py:class:`A`, ``b`c``, `d <e>`_, [`f`](g), [`h`][], [`~i`], x[0][1], L{j <k>}";
    let expected = [
        "py:class A",
        "code2 b`c",
        "RestructuredText e",
        "MarkdownInline g",
        "MarkdownReference h",
        "BracketedCode ~i",
        "Epytext k",
    ];
    assert_eq!(format_inlines(text), expected);
}

#[test]
fn lost_backtick_does_not_shift_later_pairs() {
    assert_eq!(format_inlines("`a and `b`"), ["UnmatchedBackticks ", "code1 b"]);
    assert_eq!(format_inlines("``a` and ``b``"), ["MismatchedBackticks a", "code2 b"]);
}
