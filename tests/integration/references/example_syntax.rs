use doclint::registry::Rule;

use super::{assert_clean, assert_reported, create_linter};

#[test]
fn errors_are_located_in_every_kind_of_block() {
    assert_reported(
        &create_linter(Rule::ExampleSyntax),
        &[
            (">>> run(1,\n...     2 three)", "three"),
            (">>> print \"text\"", "\"text\""),
            ("```py\nrun(a=1, b)\nrun(c d)\n```", "b"),
            ("```python\nrun(name=f{prefix}-role)\n```", "{"),
            (".. code-block:: python\n   :linenos:\n\n   run([1)", ")"),
            ("Usage::\n\n    import depot\n    run(size=1, size=2)", "size"),
            ("Text.\n\nExample:\n    import depot\n    run('text)", "'"),
            (".. unknown-directive::\n\n   >>> run(]", "]"),
            (">>> run(\"\\u00e9\", 1)\n>>> run(2,,)", ","),
        ],
    );
}

#[test]
fn text_that_is_not_code_is_exempt() {
    assert_clean(
        &create_linter(Rule::ExampleSyntax),
        &[
            ">>> pip install depot",
            ">>> %timeit run()",
            ">>> [In] %timeit run()",
            ">>> 'fast': run_fast,",
            "```python\ntext='a' size=3\n```",
            ">>> run()\n>>> Out[6]: {0: Row(1)}}",
            ">>> depot-sync source=data/",
            "```python\nprint(graph)\n>>> Graph(nodes={size=3})\n```",
            ">>> [[1 2]\n     [3 4]]",
            ">>> run()\n... 3 items loaded",
            "```python\nrun()\nThe result is shown here\n```",
            "```python\n$ depot --help\n```",
            "```yaml\nimport x\nrun(a b)\n```",
            "Grammar::\n\n    expr = term(a b)",
        ],
    );
}

#[test]
fn placeholders_and_notation_are_exempt() {
    assert_clean(
        &create_linter(Rule::ExampleSyntax),
        &[
            ">>> run(key=<your key>)",
            ">>> limit = # any positive number",
            ">>> run({'a': 1, ...})",
            ">>> from depot import {class_name}",
            ">>> from depot import Rolling%(model)s",
            "```python\nrun(a[, b]) -> int\n```",
            "```python\ndef callback(event, context)\n```",
            "```python\nrelu(x) = max(x, 0)\n```",
            "```python\nrelu(x) := max(x, 0)\n```",
            "```python\ntotal = a +\n    b^{2} * c_{t+1}\n```",
            ">>> Solver = Newton { steps = 3 }",
            "```python\nnoise[t] ~ Normal(0, 1)\n```",
            "```python\nsize = max(a, 1) { if a = 0\n```",
        ],
    );
}

#[test]
fn fragments_escapes_and_expected_failures_are_exempt() {
    assert_clean(
        &create_linter(Rule::ExampleSyntax),
        &[
            "```python\nwith lock:\n    # work\nrun()\n```",
            "```python\nsize=1, label='a',\n```",
            ">>> run('a\\nb')",
            ">>> run(1,\n    'a\\nb')",
            ">>> run(a b)\nTraceback (most recent call last):\nSyntaxError: invalid syntax",
            ">>> run(a b)  # wrong",
        ],
    );
}

#[test]
fn missing_comma_between_keywords_is_not_printed_output() {
    assert_reported(
        &create_linter(Rule::ExampleSyntax),
        &[("```python\nrow=Row(text='a' size=3)\n```", "size")],
    );
}

#[test]
fn method_chain_without_parentheses_is_reported() {
    assert_reported(&create_linter(Rule::ExampleSyntax), &[(">>> rows = load()\n...     .head()", ".")]);
}

#[test]
fn pseudo_code_with_python_keywords_is_exempt() {
    assert_clean(
        &create_linter(Rule::ExampleSyntax),
        &["```python\nrotate(theta, lambda)\n```", "```python\nif len(a) == 1, then len(b) == 2\n```"],
    );
}

#[test]
fn code_that_is_introduced_as_problematic_is_exempt() {
    let linter = create_linter(Rule::ExampleSyntax);
    assert_clean(&linter, &["Problematic:\n\n```python\nsizes = [1, 2\n```"]);
    assert_reported(&linter, &[("Usage:\n\n```python\nsizes = [1, 2\n```", "[")]);
}
