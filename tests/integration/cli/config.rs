//! Configuration files, and flags over them.

use crate::sandbox::{DAMAGED, LOSSY, REPAIRED, REPOSITORY, RESIDUE, Sandbox};

#[test]
fn nearest_configuration_wins_and_is_not_merged() {
    let sandbox = Sandbox::with_files(&[
        ("pyproject.toml", "[tool.doclint]\nignore = ['go-fmt-artifact']\n"),
        ("a.py", DAMAGED),
        ("own/doclint.toml", ""),
        ("own/b.py", DAMAGED),
        ("other_tool/pyproject.toml", "[tool.ruff]\n"),
        ("other_tool/c.py", DAMAGED),
    ]);
    assert_eq!(sandbox.collect_field("path", ""), ["own/b.py"]);
    assert_eq!(sandbox.collect_field("path", "a.py own/b.py other_tool/c.py"), ["own/b.py"]);
    sandbox.run_in("other_tool", "").assert_exit_code(0);
    assert_eq!(sandbox.collect_diagnostics("--isolated").len(), 3);
    assert_eq!(sandbox.collect_diagnostics("--config pyproject.toml").len(), 0);
}

#[test]
fn flags_win_over_the_file() {
    let config = "select = ['template-residue']\nstrict = true\nfix = true\noutput-format = 'github'\n";
    let sandbox = Sandbox::with_files(&[("doclint.toml", config), ("a.py", DAMAGED), ("b.py", RESIDUE)]);
    sandbox.run("").assert_exit_code(1).assert_stdout_contains("::warning ");
    sandbox.run("--no-strict").assert_exit_code(0);
    assert_eq!(sandbox.collect_field("path", "--select go-fmt-artifact --no-fix"), ["a.py"]);
    assert_eq!(sandbox.collect_field("path", "--extend-select go-fmt-artifact"), ["b.py"]);
    assert_eq!(sandbox.read("a.py"), REPAIRED);
}

#[test]
fn paths_start_from_the_files_directory_or_with_the_flag_from_the_working_directory() {
    let config = "exclude = ['src/old']\ntext = ['src/*.md']\n[per-file-ignores]\n'src/gen/*' = ['all']\n";
    let sandbox = Sandbox::with_files(&[("doclint.toml", config), ("ci/strict.toml", config)]);
    for path in ["src/a.py", "src/b.md", "src/old/c.py", "src/gen/d.py"] {
        sandbox.write(path, DAMAGED);
    }
    assert_eq!(sandbox.run_in("src", "--output-format json").parse_json().as_array().unwrap().len(), 2);
    assert_eq!(sandbox.collect_field("path", "--config ci/strict.toml"), ["src/a.py", "src/b.md"]);
}

#[test]
fn severity_decides_what_fails() {
    let config = "[severity]\nall = 'error'\ngo-fmt-artifact = 'warning'\n";
    let sandbox = Sandbox::with_files(&[("doclint.toml", config), ("a.py", DAMAGED), ("b.py", RESIDUE)]);
    sandbox.run("a.py").assert_exit_code(0);
    sandbox.run("b.py").assert_exit_code(1);
}

#[test]
fn projects_pattern_is_reported_and_fixed_in_documentation_only() {
    let config = "[[patterns]]\nregex = 'Acme (\\w+)'\nmessage = 'old brand'\nreplacement = 'Apex $1'\n";
    let sandbox =
        Sandbox::with_files(&[("doclint.toml", config), ("a.py", "'''Acme Cloud.'''\nx = 'Acme Cloud'\n")]);
    assert_eq!(sandbox.collect_field("message", ""), ["old brand"]);
    sandbox.run("--fix").assert_exit_code(0);
    assert_eq!(sandbox.read("a.py"), "'''Apex Cloud.'''\nx = 'Acme Cloud'\n");
}

#[test]
fn config_error_names_its_line_and_prevents_writes() {
    for (line, message) in [
        ("selct = []", "3:1: unknown key \"selct\"; did you mean \"select\"?"),
        (
            "per_file_ignores = {}",
            "3:1: unknown key \"per_file_ignores\"; did you mean \"per-file-ignores\"?",
        ),
        (
            "ignore = [\n'mojibake',\n'stale-enums']",
            "5:1: unknown rule \"stale-enums\"; did you mean \"stale-enum\"?",
        ),
        ("severity = { mojibake = 'warn' }", "3:25: unknown value \"warn\"; did you mean \"warning\"?"),
        ("severity = { all = 'off' }", "3:20: unknown value \"off\"; expected one of warning, error"),
        ("select = ['D417']", "3:11: unknown rule \"D417\"; `doclint --list-rules` lists them"),
        ("strict = 'yes'", "3:10: invalid type: string \"yes\", expected a boolean"),
        ("exclude = ['a[']", "3:12: error parsing glob 'a['"),
        ("patterns = [{ regex = '(', message = '' }]", "3:23: invalid regex: unclosed group"),
        ("select = [", "3:11: "),
    ] {
        let config = format!("\n[tool.doclint]\n{line}");
        let sandbox =
            Sandbox::with_files(&[("a.py", DAMAGED), ("sub/pyproject.toml", &config), ("sub/b.py", "")]);
        sandbox
            .run("--fix")
            .assert_exit_code(2)
            .assert_stderr_contains(&format!("error: sub/pyproject.toml:{message}"));
        assert_eq!(sandbox.read("a.py"), DAMAGED);
    }
}

#[test]
fn configuration_saved_on_windows_reads_the_same() {
    let config = "\u{feff}[tool.doclint]\r\nignore = ['go-fmt-artifact']\r\n";
    Sandbox::with_files(&[("pyproject.toml", config), ("a.py", DAMAGED)]).run("").assert_exit_code(0);
}

#[test]
fn fix_settings_override_the_applicability_of_a_rule() {
    for (config, expected) in [
        ("", ["safe", "unsafe"]),
        ("unfixable = ['all']", ["none", "none"]),
        ("extend-safe-fixes = ['go-fmt-artifact']\nextend-unsafe-fixes = ['all']", ["safe", "safe"]),
        ("extend-safe-fixes = ['all']\nextend-unsafe-fixes = ['all']", ["unsafe", "unsafe"]),
    ] {
        let sandbox = Sandbox::with_files(&[("doclint.toml", config), ("a.py", DAMAGED), ("b.py", LOSSY)]);
        let diagnostics = sandbox.collect_diagnostics("");
        let actual =
            [0, 1].map(|index| diagnostics[index]["fix"]["applicability"].as_str().unwrap_or("none"));
        assert_eq!(actual, expected, "{config}");
        sandbox.run("--fix");
        assert_eq!(
            [sandbox.read("a.py") != DAMAGED, sandbox.read("b.py") != LOSSY],
            expected.map(|name| name == "safe")
        );
    }
}

#[test]
fn negated_per_file_pattern_applies_to_all_other_files() {
    let config = "[per-file-ignores]\n'!src/**.py' = ['go-fmt-artifact']\n";
    let sandbox =
        Sandbox::with_files(&[("doclint.toml", config), ("src/sub/a.py", DAMAGED), ("tests/b.py", DAMAGED)]);
    assert_eq!(sandbox.collect_field("path", ""), ["src/sub/a.py"]);
}

#[test]
fn ignore_references_takes_patterns_of_dotted_names() {
    let sandbox = Sandbox::with_files(&[(
        "pkg/__init__.py",
        "'''See :func:`pkg.plugin_a` and :func:`pkg.other`.'''\n",
    )]);
    assert_eq!(sandbox.collect_diagnostics("").len(), 2);
    sandbox.write("doclint.toml", "ignore-references = ['pkg.plugin_*']");
    assert_eq!(sandbox.collect_diagnostics("").len(), 1);
}

#[test]
fn src_must_name_directories() {
    let sandbox = Sandbox::with_files(&[("doclint.toml", "src = ['lib']"), ("a.py", "")]);
    sandbox.run("").assert_exit_code(2).assert_stderr_contains("lib: `src` must name a directory");
}

#[test]
fn published_schema_is_the_generated_one() {
    let run = Sandbox::new().run("--config-schema").assert_exit_code(0);
    let published = std::fs::read_to_string(format!("{REPOSITORY}/doclint.schema.json")).unwrap();
    assert!(run.stdout.lines().eq(published.lines()), "run `doclint --config-schema > doclint.schema.json`");
    let page = std::fs::read_to_string(format!("{REPOSITORY}/docs/configuration.md")).unwrap();
    for key in run.parse_json()["properties"].as_object().unwrap().keys() {
        assert!(page.contains(&format!("`{key}`")), "docs/configuration.md lacks `{key}`");
    }
}

#[test]
fn src_expands_patterns_to_package_roots() {
    let user =
        "from tiers import Tier\ndef f(tier: Tier):\n    ''':param tier: Possible values are: `A`, `B`.'''\n";
    let tiers = "from enum import Enum\nclass Tier(Enum):\n    A = 'A'\n    B = 'B'\n    C = 'C'\n";
    let sandbox = Sandbox::with_files(&[("app/user.py", user), ("packages/core/python/tiers.py", tiers)]);
    assert_eq!(sandbox.collect_field("rule", ""), [""; 0]);
    sandbox.write("doclint.toml", "src = ['packages/*/python']");
    assert_eq!(sandbox.collect_field("rule", ""), ["stale-enum"]);
}
