//! A docstring that the program uses has no safe fix that could change behavior.

use doclint::registry::Rule;

use crate::sandbox::Sandbox;
use crate::support::TestLinter;

/// Its fix changes no character that a template interprets.
const MOJIBAKE: &str = "\"\"\"The cafÃ© menu.\"\"\"";
/// Its fix adds a `%`.
const ARTIFACT: &str = "\"\"\"Uses 5%!o(MISSING)f it.\"\"\"";

/// Why the fix for `docstring`, which replaces `DOC` in `code`, is unsafe. `other_module` is `app.other`.
fn find_unsafe_reason(code: &str, other_module: &str, docstring: &str) -> Option<&'static str> {
    let text = code.replace("DOC", docstring) + "\n";
    let linter = TestLinter::with_rules(&[Rule::Mojibake, Rule::GoFmtArtifact])
        .with_file("app/__init__.py", "")
        .with_file("app/other.py", other_module)
        .with_file("app/main.py", &text)
        .with_path("app/main.py");
    linter.check(&text).remove(0).fix.unwrap().get_unsafe_reason()
}

#[test]
fn docstring_that_is_read_has_no_safe_fix() {
    for (code, other_module) in [
        ("DOC\narguments = docopt(__doc__)", ""),
        ("DOC\nimport sys\nprint(sys.modules[__name__].__doc__)", ""),
        ("def run(): DOC\nprint(f'{run.__doc__}')", ""),
        ("import inspect\ndef run(): DOC\nprint(inspect.getdoc(run))", ""),
        ("def run(): DOC\nprint(getattr(run, '__doc__'))", ""),
        ("def run(): DOC\nrun.__doc__ = run.__doc__.replace('a', 'b')", ""),
        ("def run(): DOC\nfor command in [run]: print(command.__doc__)", ""),
        ("def show(command): print(command.__doc__)\ndef run(): DOC\nCOMMANDS = [run]", ""),
        ("class Job:\n  DOC\n  usage = __doc__", ""),
        ("class Job:\n  DOC\n  def __str__(self): return type(self).__doc__", ""),
        ("class Job:\n  def run(self): DOC\nprint(Job.run.__doc__)", ""),
        ("class Job:\n  def run(self): DOC\n  def show(self, name): print(getattr(self, name).__doc__)", ""),
        ("@app.command()\ndef run(): DOC", ""),
        ("DOC", "from app import main\nprint(main.__doc__)"),
        ("def run(): DOC", "from .main import run as start\nprint(start.__doc__)"),
        ("from .other import add\n@add\ndef run(): DOC", "def add(command): HELP.append(command.__doc__)"),
        (
            "from .other import add\ndef run(): DOC\nadd(run)",
            "def add(command): HELP.append(command.__doc__)",
        ),
        (
            "from .other import Base\nclass Job(Base): DOC",
            "class Base:\n  def show(self): print(self.__doc__)",
        ),
        (
            "from .other import Meta\nclass Job(metaclass=Meta): DOC",
            "class Meta(type):\n  def __init__(cls, *args): cls.usage = cls.__doc__",
        ),
    ] {
        assert_eq!(
            find_unsafe_reason(code, other_module, MOJIBAKE),
            Some("the program reads this docstring"),
            "{code}"
        );
    }
}

#[test]
fn grammar_rule_has_no_safe_fix() {
    for code in ["def t_NAME(token): DOC", "class Parser:\n  def p_menu(self, production): DOC"] {
        assert!(
            find_unsafe_reason(code, "", MOJIBAKE).is_some_and(|reason| reason.contains("PLY")),
            "{code}"
        );
    }
}

#[test]
fn template_has_a_safe_fix_only_outside_its_syntax() {
    for (code, other_module) in [
        ("def run(): DOC\ndef start(): pass\nstart.__doc__ = run.__doc__ + 'More.'", ""),
        (
            "from .other import fill\n@fill\ndef run(): DOC",
            "def fill(function):\n  function.__doc__ %= PARTS\n  return function",
        ),
    ] {
        assert_eq!(find_unsafe_reason(code, other_module, MOJIBAKE), None, "{code}");
        assert!(
            find_unsafe_reason(code, other_module, ARTIFACT)
                .is_some_and(|reason| reason.contains("template")),
            "{code}"
        );
    }
    let positional = ARTIFACT.replace("it.", "it. %s");
    assert!(
        find_unsafe_reason("from docs import fill\n@fill('a')\ndef run(): DOC", "", &positional).is_some()
    );
    let with_placeholder = ARTIFACT.replace("it.", "it. %(shared)s");
    assert!(
        find_unsafe_reason("def run(): DOC", "", &with_placeholder)
            .is_some_and(|reason| reason.contains("template"))
    );
}

#[test]
fn use_of_another_docstring_leaves_the_fix_safe() {
    for (code, other_module) in [
        ("def run(): DOC\ndef stop(): pass\nprint(stop.__doc__, __doc__)", ""),
        ("def run(): DOC\nrun.__doc__ = 'Other.'", ""),
        ("def show(command): print(command.__doc__)\ndef run(): DOC\nrun()", ""),
        ("class Job:\n  def run(self): DOC\n  def show(self): print(self.__doc__)", ""),
        ("def run(): DOC", "def run(): pass\nprint(run.__doc__)"),
        ("def t_test(first, second): DOC", ""),
        ("SIZE = 1\nDOC\nprint(__doc__)", ""),
    ] {
        assert_eq!(find_unsafe_reason(code, other_module, ARTIFACT), None, "{code}");
    }
}

#[test]
fn fix_searches_a_large_package_for_reads() {
    let main_module = format!("def run(): {ARTIFACT}\n");
    let reader = "from .main import run\nprint(run.__doc__)\n";
    let sandbox = Sandbox::with_files(&[("app/__init__.py", reader), ("app/main.py", &main_module)]);
    (0..60).for_each(|index| sandbox.write(format!("app/module{index}.py"), ""));
    sandbox.run("--fix app/main.py").assert_exit_code(1).assert_stdout_contains("reads this docstring");
    assert_eq!(sandbox.read("app/main.py"), main_module);
}
