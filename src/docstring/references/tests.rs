use super::*;
use crate::source::Span;
use crate::syntax::StringLiteral;

fn collect_targets(text: &str) -> Vec<String> {
    let literal = format!("r'''{text}'''");
    let docstring = Docstring::parse(StringLiteral::new(&literal, &[Span::new(0, literal.len())]).unwrap());
    let references = collect_references(&docstring, &Markup::scan(text));
    assert!(references.is_empty() || may_have_references(&docstring), "the prefilter skips {text:?}");
    references.iter().map(|reference| text[reference.target.clone()].to_owned()).collect()
}

#[test]
fn every_spelling_yields_the_dotted_name() {
    for text in [
        ":class:`a.B`",
        ":py:func:`~a.B()`",
        ":meth:`~.a.B`",
        ":obj:`the\n label <a.B>`",
        "{py:class}`a.B`",
        "`~a.B`",
        "[label][a.B]",
        "[`a.B`][]",
        "[`~a.B`]",
        "L{a.B}",
        "L{label <a.B>}",
        "Text.\n\nSee Also\n--------\na.B : c.d, e\n    f.g",
        "Text.\n\nSee Also:\n    - a.B: Description.",
    ] {
        assert_eq!(collect_targets(text), ["a.B"], "{text}");
    }
}

#[test]
fn text_that_names_no_object_yields_nothing() {
    for text in [
        ":func:`!a.b`",
        ":ref:`a.b`",
        ":obj:`word`",
        "[Queue][cloud.tasks.v2.Queue]",
        ":external:py:class:`a.B`",
        ":class:`list[a.B]`",
        "`a.b` and `.tar.gz`",
        "[label][heading] and x[0][a.b]",
        "Text::\n\n    :func:`a.b`\n\nText.",
        "Text.\n\nSee Also\n--------\nhttps://a.b/c\nREADME.md\nThe guide has further\ndetails.",
    ] {
        assert_eq!(collect_targets(text), [""; 0], "{text}");
    }
}

#[test]
fn directives_are_qualified_by_their_module_and_class() {
    let text = "\
.. module:: a
.. autoclass:: B

   .. py:attribute:: c
.. currentmodule:: d
.. function:: e(f, g)
```{py:class} H
```{py:method} i()
.. note:: j
";
    assert_eq!(collect_directive_objects(text), ["a", "a.B", "a.B.c", "d.e", "d.H", "d.H.i"]);
}
