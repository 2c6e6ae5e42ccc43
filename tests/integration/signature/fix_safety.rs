//! Each reason for which the fix of a default or a type is unsafe, and each case in which the docs are true.

use super::{NONE, collect_messages, create_definition, create_linter};

fn create_function(parameters: &str, entry: &str, body: &str) -> String {
    create_definition(&format!("def f({parameters})"), &format!("Args:\n    {entry}"), body)
}

/// The reason of the only diagnostic's fix; "safe" if it has none.
fn get_reason(text: &str) -> &'static str {
    let diagnostics = create_linter().check(text);
    assert_eq!(diagnostics.len(), 1, "{text}");
    diagnostics[0]
        .fix
        .as_ref()
        .unwrap_or_else(|| panic!("no fix: {text}"))
        .get_unsafe_reason()
        .unwrap_or("safe")
}

#[test]
fn default_fix_is_unsafe_where_the_entry_depends_on_the_value() {
    for (parameters, entry, expected) in [
        ("size=4", "size: Row count. Defaults to 3.", "safe"),
        ("size=4", "size: Row count, between 1 and 9. Defaults to 3.", "safe"),
        ("grow=False", "grow: If True, rows are added. Defaults to True.", "safe"),
        ("skip_rows=False", "skip_rows: Whether to skip rows. Defaults to True.", "safe"),
        ("name='b'", "name: The label. Defaults to 'xyz'.", "safe"),
        ("size=4", "size: The default suits most. Defaults to 3.", "another statement"),
        ("size=4", "size: Defaults to 0. Nothing is retried then.", "text after the value"),
        ("size=4", "size (int, default 3): Row count. Default: 4.", "safe"),
        ("delay=5000", "delay: How long to wait. Defaults to 5.", "unit or scale"),
        ("share=0.25", "share: Percentage to keep. Defaults to 25.", "unit or scale"),
        ("alpha=0.05", "alpha: Confidence level. Defaults to 0.95.", "unit or scale"),
        ("delay=120", "delay: Minutes to wait. Defaults to 1.", "unit or scale"),
        ("size=0.5", "size (int): Row count. Defaults to 3.", "another type"),
        ("size=40", "size: Row count, at most 10. Defaults to 3.", "lists or limits"),
        ("mode='raw'", "mode: Either csv or tsv. Defaults to 'json'.", "lists or limits"),
        ("mode='raw'", "mode ({'csv', 'tsv'}): Format. Defaults to 'csv'.", "lists or limits"),
        ("mode='raw'", "mode: Format: csv, tsv or json. Defaults to 'json'.", "old value"),
        ("no_cache=False", "no_cache: Whether to use the cache. Defaults to True.", "opposite sense"),
        ("verbose=False", "verbose: If True, suppress output. Defaults to True.", "opposite sense"),
        ("strict=False", "strict: Allow unknown keys. Defaults to True.", "opposite sense"),
        ("keep=False", "keep: Whether empty rows are removed. Defaults to True.", "opposite sense"),
        ("ratio=4", "ratio (int, default 2): The image is doubled.", "old value"),
        ("sep=';'", "sep: Comma between fields. Defaults to ','.", "old value"),
        ("hideRows=False", "hideRows: Show the rows. Defaults to True.", "opposite sense"),
        ("grow=False", "grow: Adds rows; pass False for a fixed table. Defaults to True.", "old value"),
        ("size=4", "size: With 3 rows it fits a page. Defaults to 3.", "old value"),
        ("size=4", "size: With three rows it fits a page. Defaults to 3.", "old value"),
        ("size=4", "size: If None, all rows. Defaults to None.", "old value"),
        ("size=4", "size: The recommended row count. Defaults to 3.", "old value"),
    ] {
        let reason = get_reason(&create_function(parameters, entry, "pass"));
        assert!(reason.contains(expected), "{entry}: {reason}");
    }
}

#[test]
fn default_fix_is_unsafe_where_the_code_may_supply_the_value() {
    let entry = "size: Row count. Defaults to 30.";
    for (parameters, body, expected) in [
        ("size=4", "send(size)", "safe"),
        ("size=4", "size = int(size)", "safe"),
        ("size=4", "size = normalize(size)", "replace the default"),
        ("size=4", "size *= 3", "replace the default"),
        ("size=0", "size = size or 8", "replace the default"),
        ("size=0", "send(size)", "other code supplies"),
        ("size=SIZE", "pass", "is a name"),
    ] {
        let reason = get_reason(&format!("SIZE = 4\n{}", create_function(parameters, entry, body)));
        assert!(reason.contains(expected), "{body}: {reason}");
    }
    assert!(
        get_reason(&format!("@other.wrap\n{}", create_function("size=4", entry, "pass")))
            .contains("decorator")
    );
    assert!(
        get_reason(&create_function("**options", entry, "options.get('size', 4)"))
            .contains("not in this signature")
    );
    assert!(get_reason(&create_function("form='%d'", "form: Defaults to 'x'.", "pass")).contains("template"));
}

#[test]
fn default_that_the_code_substitutes_is_not_reported() {
    for (default, body) in [
        ("0", "send(size or 30)"),
        ("0", "send(size if size else 30)"),
        ("0", "send(30 if size <= 0 else size)"),
        ("0", "if not size:\n    size = 30"),
        ("0", "if size == 0:\n    size = count_rows()"),
        ("0", "if size > 0:\n    rows = size\nelse:\n    rows = 30"),
        ("0", "rows = size\nsend(rows or DEFAULT_SIZE)"),
        ("0", "send({0: 30}.get(size, size))"),
        ("0", "fetch(size)\ndef fetch(count):\n    return count or 30"),
        ("0", "def inner():\n    return size or 30"),
        ("1", "send(max(size, 30))"),
        ("99", "size = min(size, 30)"),
        ("3", "send(size * 10)"),
        ("''", "send(size or 30)"),
    ] {
        let text = create_function(&format!("size={default}"), "size: Defaults to 30.", body);
        assert_eq!(collect_messages(&format!("DEFAULT_SIZE = 30\n{text}")), NONE, "{body}");
    }
    let stored =
        "def __init__(self, size=0):\n    self._size = size\ndef run(self):\n    send(self._size or 30)";
    assert_eq!(collect_messages(&create_definition("class A", ":param size: Defaults to 30.", stored)), NONE);
    let field = "size: int = 0\ndef __post_init__(self):\n    if not self.size:\n        self.size = 30";
    let header = "import dataclasses\n@dataclasses.dataclass\nclass A";
    assert_eq!(collect_messages(&create_definition(header, ":param size: Defaults to 30.", field)), NONE);
    let inherited = "class B:\n    def run(self):\n        send(self.size or 30)\nclass A(B)";
    let init = "def __init__(self, size=0):\n    self.size = size";
    assert_eq!(collect_messages(&create_definition(inherited, ":param size: Defaults to 30.", init)), NONE);
}

#[test]
fn type_fix_is_unsafe_unless_evidence_and_prose_agree() {
    for (parameters, entry, body, expected) in [
        ("label: str = 'a'", "label (int): The caption.", "pass", "safe"),
        ("label: str", "label (int): The caption.", "pass", "annotation may be"),
        ("label: str = 'a'", "label (list): The captions.", "pass", "structure"),
        ("label: str = 'a'", "label (int): Between 1 and 5.", "pass", "depend on the documented type"),
        ("label: str = 'a'", "label (int): The caption.", "label = int(label)", "convert"),
    ] {
        let reason = get_reason(&create_function(parameters, entry, body));
        assert!(reason.contains(expected), "{entry}: {reason}");
    }
    let decorated = create_function("label: str = 'a'", "label (int): The caption.", "pass");
    assert!(get_reason(&format!("@other.wrap\n{decorated}")).contains("decorator"));
}
