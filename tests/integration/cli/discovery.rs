//! Which files a run takes.

use crate::sandbox::{DAMAGED, REPAIRED, Sandbox};

fn create_damaged_files(paths: &[&str]) -> Sandbox {
    Sandbox::with_files(&paths.iter().map(|&path| (path, DAMAGED)).collect::<Vec<_>>())
}

#[test]
fn walk_lists_modules_and_stubs_sorted_and_deduplicated() {
    let names: Vec<String> = (10..40).map(|number| format!("many/m{number}.py")).collect();
    let mut expected: Vec<&str> =
        ["a.pyi", "b.py"].into_iter().chain(names.iter().map(String::as_str)).collect();
    let sandbox = create_damaged_files(&expected);
    sandbox.write("script", DAMAGED);
    assert_eq!(sandbox.collect_field("path", ""), expected);
    expected.push("script");
    assert_eq!(sandbox.collect_field("path", "script many ./b.py . many/../a.pyi"), expected);
}

#[test]
fn gitignore_applies_only_inside_a_named_directory() {
    let sandbox = create_damaged_files(&[
        "a.py",
        "sdk/b.py",
        "sdk/scratch.py",
        "src/gen_c.py",
        "src/gen_kept.py",
        "all/d.py",
    ]);
    sandbox.write(".gitignore", "sdk/\ngen_*.py\n");
    sandbox.write("sdk/.gitignore", "scratch.py\n");
    sandbox.write("src/.gitignore", "!gen_kept.py\n");
    sandbox.write("all/.gitignore", "*\n");
    assert_eq!(sandbox.collect_field("path", ""), ["a.py", "src/gen_kept.py"]);
    assert_eq!(sandbox.collect_field("path", "src"), ["src/gen_c.py", "src/gen_kept.py"]);
    assert_eq!(
        sandbox.collect_field("path", "sdk all src/gen_c.py"),
        ["all/d.py", "sdk/b.py", "src/gen_c.py"]
    );
}

#[test]
fn virtual_environments_are_skipped_unless_named() {
    let sandbox = create_damaged_files(&["a.py", "env/lib/b.py", "node_modules/c.py", "build/d.py"]);
    sandbox.write("env/pyvenv.cfg", "");
    assert_eq!(sandbox.collect_field("path", ""), ["a.py", "build/d.py"]);
    assert_eq!(sandbox.collect_field("path", "env node_modules"), ["env/lib/b.py", "node_modules/c.py"]);
}

#[test]
fn excludes_apply_to_named_files_only_with_force_exclude() {
    let sandbox = create_damaged_files(&["a.py", "gen/b.py", "src/gen/c.py", "src/d_pb2.py"]);
    assert_eq!(sandbox.collect_field("path", "--exclude gen,*_pb2.py"), ["a.py"]);
    assert_eq!(
        sandbox.collect_field("path", "--exclude ./gen --extend-exclude src/*_pb2.py"),
        ["a.py", "src/gen/c.py"]
    );
    assert_eq!(sandbox.collect_field("path", "--exclude gen gen/b.py"), ["gen/b.py"]);
    sandbox.run("--exclude gen --force-exclude gen/b.py").assert_exit_code(0);
}

#[test]
fn text_patterns_select_files_outside_the_named_paths_too() {
    let sandbox = create_damaged_files(&["sdk/a.py", "docs/guide.md", "sdk/index.ts"]);
    assert_eq!(
        sandbox.collect_field("path", "--text *.ts --text docs/*.md sdk"),
        ["docs/guide.md", "sdk/a.py", "sdk/index.ts"]
    );
    sandbox.run("--text *.md --fix").assert_exit_code(0);
    assert_eq!([sandbox.read("docs/guide.md"), sandbox.read("sdk/index.ts")], [REPAIRED, DAMAGED]);
}

#[test]
fn named_file_with_a_text_extension_is_not_parsed_as_python() {
    let guide = "# Transcoding: it's 5%!o(MISSING)f the work\nIt's quick.\n";
    let sandbox = Sandbox::with_files(&[("a.md", guide), ("b.md", guide)]);
    assert_eq!(sandbox.collect_field("rule", "--text a.md b.md"), ["go-fmt-artifact"; 2]);
    sandbox.run("check a.md").assert_exit_code(2).assert_stderr_contains("no subcommands");
}

#[test]
fn text_flag_that_matches_nothing_in_a_directory_fails() {
    let sandbox = Sandbox::with_files(&[("a.py", "")]);
    sandbox.run("--text *.md").assert_exit_code(2).assert_stderr_contains("--text: no file matches");
    sandbox.run("--text *.md a.py").assert_exit_code(0);
}

#[test]
fn ignore_rules_above_a_named_directory_hide_nothing_in_it() {
    let sandbox = create_damaged_files(&["sdk/__init__.py", "sdk/b.py", "sdk/sub/c.py"]);
    sandbox.write(".git/info/exclude", "c.py\n");
    sandbox.write(".gitignore", "sdk/*\n!sdk/__init__.py\n");
    assert_eq!(sandbox.collect_field("path", ""), ["sdk/__init__.py"]);
    assert_eq!(sandbox.collect_field("path", "sdk"), ["sdk/__init__.py", "sdk/b.py", "sdk/sub/c.py"]);
    sandbox.run_in("sdk", "").assert_stderr_contains("Checked 3 files");
}

#[cfg(unix)]
#[test]
fn walk_matches_git_in_nested_repositories_and_work_trees() {
    let names = ["a.py", "global.py", "info.py", "outer.py"];
    let sandbox =
        Sandbox::with_files(&[(".config/git/ignore", "global.py\n"), ("main/.gitignore", "outer.py\n")]);
    let setup = "cd main && git init -q && git add -A && git commit -qm one && git worktree add -q ../linked \
                 && git init -q nested && mkdir -p .git/info && echo info.py > .git/info/exclude";
    sandbox.run_shell(setup).assert_exit_code(0);
    for directory in ["main", "main/sub", "main/nested", "linked"] {
        names.iter().for_each(|name| sandbox.write(format!("{directory}/{name}"), DAMAGED));
    }
    let nested_paths = ["main/nested/a.py", "main/nested/info.py", "main/nested/outer.py"];
    assert_eq!(
        sandbox.collect_field("path", "main linked"),
        [&["linked/a.py", "main/a.py"], &nested_paths[..], &["main/sub/a.py"]].concat()
    );
    sandbox.run_in("main/sub", "").assert_stderr_contains("Checked 1 file");
}

#[test]
fn ignore_unknown_keeps_only_the_files_that_doclint_supports() {
    let paths = ["a.py", "b.md", "c.ts", "Makefile", "d.rs"];
    let sandbox = create_damaged_files(&paths);
    sandbox.write("doclint.toml", "text = ['*.md']");
    sandbox.write("script", format!("#!/usr/bin/env python3\n{DAMAGED}"));
    sandbox.write("plugins/modules/kiln.yml", "DOCUMENTATION:\n  description: Uses 5%!o(MISSING)f it.\n");
    let arguments = format!("--ignore-unknown {} script plugins/modules/kiln.yml", paths.join(" "));
    assert_eq!(
        sandbox.collect_field("path", &arguments),
        ["a.py", "b.md", "plugins/modules/kiln.yml", "script"]
    );
    sandbox.run("--ignore-unknown d.rs").assert_exit_code(0);
    sandbox.run("--ignore-unknown missing.rs").assert_exit_code(2);
}

#[test]
fn show_files_lists_absolute_paths_and_checks_nothing() {
    let sandbox = create_damaged_files(&["b.py", "a.ipynb", "vendor/c.py"]);
    let output = sandbox.run("--show-files --fix --exclude vendor").assert_exit_code(0).stdout;
    let expected = ["a.ipynb", "b.py"].map(|path| dunce::canonicalize(sandbox.get_path(path)).unwrap());
    assert_eq!(output.lines().map(std::path::PathBuf::from).collect::<Vec<_>>(), expected);
    assert_eq!(sandbox.read("b.py"), DAMAGED);
}
