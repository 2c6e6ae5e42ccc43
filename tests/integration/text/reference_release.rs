//! `--reference`, and the `reference` setting.

use std::fs::File;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::sandbox::{LOSSY, Sandbox};

fn create_project(config: &str) -> Sandbox {
    Sandbox::with_files(&[
        ("doclint.toml", config),
        ("acme/__init__.py", ""),
        ("acme/valve.py", LOSSY),
        ("tests/test_valve.py", ""),
        ("releases/old/acme/__init__.py", ""),
        ("releases/old/acme/valve.py", &LOSSY.replace("%!C(MISSING)", "%7C")),
        ("releases/unrelated/apex/__init__.py", ""),
        ("releases/unrelated/apex/pump.py", ""),
    ])
}

#[test]
fn reference_makes_an_unsafe_fix_safe() {
    let sandbox = create_project("");
    sandbox.run("--fix --reference releases/old acme").assert_exit_code(0);
    assert!(sandbox.read("acme/valve.py").contains("brass%7Csteel"));
}

#[test]
fn a_missing_or_unrelated_reference_stops_the_run() {
    create_project("").run("--reference nowhere acme").assert_exit_code(2).assert_stderr_contains("nowhere");
    create_project("")
        .run("--reference releases/unrelated acme/valve.py")
        .assert_exit_code(2)
        .assert_stderr_contains("not a release of");
    create_project("reference = 'releases/unrelated'")
        .run("acme")
        .assert_exit_code(2)
        .assert_stderr_contains("not a release of");
    create_project("reference = 'releases/unrelated'")
        .run("")
        .assert_exit_code(2)
        .assert_stderr_contains("not a release of");
}

#[test]
fn a_wheel_past_the_size_limit_is_refused_before_any_write() {
    let sandbox = create_project("");
    File::create(sandbox.get_path("huge.whl")).unwrap().set_len((2 << 30) + 1).unwrap();
    sandbox
        .run("--fix --unsafe-fixes --reference huge.whl acme")
        .assert_exit_code(2)
        .assert_stderr_contains("huge.whl")
        .assert_stderr_contains("2 GiB");
    assert_eq!(sandbox.read("acme/valve.py"), LOSSY);
}

#[test]
fn a_configured_reference_allows_a_run_outside_its_package() {
    let sandbox = create_project("reference = 'releases/old'");
    sandbox.run("tests").assert_exit_code(0);
    sandbox.write(".gitignore", "acme/\n");
    sandbox.run("--force-exclude tests/test_valve.py").assert_exit_code(0);
}

fn format_valve_module(values: &str, comma: &str) -> String {
    format!(
        "def open_valve(metal):\n    \"\"\"See https://example.com/v?tabs=brass{comma}steel for sizes.\n\n    \
         :param metal: Valid values: {values}.\n    \"\"\"\n"
    )
}

fn create_nested_project() -> Sandbox {
    Sandbox::with_files(&[
        ("acme/__init__.py", ""),
        ("acme/valve.py", &format_valve_module("`BRASS`, `STEEL`", "%7C")),
        ("acme/pump.py", ""),
        ("acme/water/__init__.py", ""),
        ("acme/water/meter.py", ""),
        ("acme/water/tank.py", ""),
        ("acme/water/valve.py", &format_valve_module("`BRASS`, `STEEL`", "%!C(MISSING)")),
    ])
}

fn assert_reference_is_used(sandbox: &Sandbox, reference: &str, expected_count: usize) {
    sandbox.run(&format!("--fix --reference {reference} acme")).assert_exit_code(0);
    assert!(sandbox.read("acme/water/valve.py").contains("brass%7Csteel"), "{reference}");
    assert_eq!(
        sandbox.collect_field("rule", &format!("--reference {reference} acme")),
        vec!["stale-enum"; expected_count],
        "{reference}"
    );
}

#[test]
fn reference_may_be_part_of_a_package() {
    // The count is that of the modules named `valve` that the reference can stand for.
    for (reference, module, init_files, expected_count) in [
        ("old", "old/src/acme/water/valve.py", &["old/src/acme", "old/src/acme/water"][..], 1),
        ("old/water", "old/water/valve.py", &["old/water"], 1),
        ("old/acme/water", "old/acme/water/valve.py", &["old/acme", "old/acme/water"], 1),
        ("old/acme/water/valve.py", "old/acme/water/valve.py", &["old/acme", "old/acme/water"], 1),
        ("old/valve.py", "old/valve.py", &[], 2),
        ("old/valve_v1.py", "old/valve_v1.py", &[], 2),
        ("old", "old/acme/water/valve.py", &[], 1),
    ] {
        let sandbox = create_nested_project();
        sandbox.write(module, format_valve_module("`BRASS`, `IRON`, `STEEL`", "%7C"));
        init_files.iter().for_each(|directory| sandbox.write(format!("{directory}/__init__.py"), ""));
        assert_reference_is_used(&sandbox, reference, expected_count);
    }
}

#[test]
fn unrelated_single_file_stops_the_run() {
    let sandbox = create_nested_project();
    sandbox.write("old/kettle.py", "def boil(): pass\n");
    sandbox
        .run("--reference old/kettle.py acme")
        .assert_exit_code(2)
        .assert_stderr_contains("not a release of");
}

#[test]
fn sdist_is_read_in_memory_and_a_corrupt_one_stops_the_run() {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
    let module = format_valve_module("`BRASS`, `IRON`, `STEEL`", "%7C");
    for (name, text) in [("__init__.py", ""), ("water/__init__.py", ""), ("water/valve.py", &module)] {
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        archive.append_data(&mut header, format!("acme-1.0/src/acme/{name}"), text.as_bytes()).unwrap();
    }
    let bytes = archive.into_inner().unwrap().finish().unwrap();
    let sandbox = create_nested_project();
    sandbox.write("truncated.tar.gz", &bytes[..bytes.len() - 4]);
    sandbox
        .run("--fix --reference truncated.tar.gz acme")
        .assert_exit_code(2)
        .assert_stderr_contains("not a readable sdist");
    sandbox.write("acme-1.0.tar.gz", bytes);
    assert_reference_is_used(&sandbox, "acme-1.0.tar.gz", 1);
}

#[test]
fn damaged_value_is_not_copied_from_a_reference() {
    for value in ["CAST*IRON", "IRON&amp;TIN", "CAFÃ‰", "5%!I(MISSING)RON", "orIRON"] {
        let sandbox = create_nested_project();
        sandbox.write("old/valve.py", format_valve_module(&format!("`BRASS`, `{value}`, `STEEL`"), "%7C"));
        assert_reference_is_used(&sandbox, "old/valve.py", 0);
    }
}
