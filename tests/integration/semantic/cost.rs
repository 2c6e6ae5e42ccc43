//! Bounds on the work of a check, as counts that do not depend on timing.

use doclint::project::Project;
use doclint::rules::{self, Context};
use doclint::settings::Settings;

use crate::sandbox::{REPOSITORY, Sandbox};

/// The diagnostics, parsed statements and other loaded files of a check with the default rules.
fn count_work(path: &std::path::Path) -> (usize, usize, usize) {
    let (project, settings) = (Project::default(), Settings::default());
    let module = project.get_files().load_module(path).unwrap();
    let context = Context::new(&module, &settings, &project);
    (rules::check(&context).len(), module.count_parsed_statements(), context.semantic.count_loaded_files())
}

#[test]
fn correct_docstrings_need_no_body_and_no_import() {
    let body = "    total = helper(size) + 1\n".repeat(50);
    let function = |index| {
        format!(
            "def f{index}(size=1):\n    \"\"\"Run.\n\n    :param size: Defaults to 1.\n    \"\"\"\n{body}"
        )
    };
    let code = format!("from .other import helper\n{}", (0..20).map(function).collect::<String>());
    let sandbox = Sandbox::with_files(&[
        ("pkg/a.py", &code),
        ("pkg/__init__.py", ""),
        ("pkg/other.py", "def helper(x): ..."),
    ]);
    assert_eq!(count_work(&sandbox.get_path("pkg/a.py")), (0, 0, 0));
}

#[test]
fn a_reference_opens_only_the_files_on_its_path() {
    let sandbox = Sandbox::with_files(&[("pkg/a.py", "\"\"\"See :class:`pkg.C7`.\"\"\"\n")]);
    sandbox.write(
        "pkg/__init__.py",
        (0..100).map(|index| format!("from .m{index} import C{index}\n")).collect::<String>(),
    );
    (0..100).for_each(|index| sandbox.write(format!("pkg/m{index}.py"), format!("class C{index}: ...\n")));
    let (diagnostic_count, _, file_count) = count_work(&sandbox.get_path("pkg/a.py"));
    assert_eq!((diagnostic_count, file_count), (0, 1));
}

#[test]
fn the_sample_needs_few_statements_and_files() {
    let (diagnostic_count, statement_count, file_count) =
        count_work(&std::path::Path::new(REPOSITORY).join("fixtures/sample/acme/pool.py"));
    assert_eq!(diagnostic_count, 4);
    assert!(statement_count <= 6 && file_count <= 2, "{statement_count} statements, {file_count} files");
}
