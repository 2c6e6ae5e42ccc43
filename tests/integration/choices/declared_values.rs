//! Allowed values from other files: imports, and a reference release.

use std::fs::{self, File};
use std::io::Write;

use crate::support::TestLinter;
use doclint::go_fmt::sprintf;
use doclint::project::Project;
use doclint::registry::Severity;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const METAL: &str = "from enum import Enum\nclass Metal(Enum):\n    BRASS = 'brass'\n    STEEL = 'steel'\n";
const REJECTED: &str = "the list has `lead`, which `Metal` does not accept";

fn create_package() -> TestLinter {
    TestLinter::with_defaults()
        .with_file("sdk/__init__.py", "from .pipes import *\n")
        .with_file("sdk/pipes/__init__.py", "from ._enums import Metal\n")
        .with_file("sdk/pipes/_enums.py", METAL)
        .with_path("sdk/pipes/cut.py")
}

fn build_documented_function(annotation: &str, prose: &str) -> String {
    format!("def cut(metal: {annotation}):\n    \"\"\"\n    :param metal: {prose}\n    \"\"\"\n")
}

fn build_function(imports: &str, annotation: &str) -> String {
    format!(
        "import pulumi\nfrom typing import TYPE_CHECKING, Optional, Sequence\n{imports}\n{}",
        build_documented_function(annotation, "Valid values: `brass`, `lead`, `steel`.")
    )
}

#[test]
fn an_enum_is_found_through_every_kind_of_import() {
    for (imports, annotation) in [
        ("from ._enums import Metal", "Metal"),
        ("from ._enums import *", "pulumi.Input[Optional[Sequence[pulumi.Input['Metal']]]]"),
        ("from ._enums import Metal as Alloy", "Alloy | None"),
        ("from . import _enums", "_enums.Metal"),
        ("from .. import Metal", "Metal"),
        ("from .. import pipes as _pipes", "'_pipes.Metal'"),
        ("import sdk.pipes._enums", "sdk.pipes._enums.Metal"),
        ("if TYPE_CHECKING:\n    from sdk import Metal\nelse:\n    Metal = None", "'Metal'"),
        ("from . import Metal\nMaybeMetal = Optional[Metal]", "MaybeMetal"),
        ("from . import Metal\ntype Metals = list[Metal]", "Metals"),
    ] {
        assert_eq!(
            create_package().collect_messages(&build_function(imports, annotation)),
            [REJECTED],
            "{imports}"
        );
    }
}

#[test]
fn what_cannot_be_resolved_gives_no_diagnostic() {
    let linter = create_package()
        .with_file("sdk/pipes/a.py", "from .b import *\nfrom .b import Ring\n")
        .with_file("sdk/pipes/b.py", "from .a import *\nfrom .a import Ring\n")
        .with_file("sdk/pipes/broken.py", &format!("{METAL}x = (\n"))
        .with_file("sdk/pipes/private.py", &format!("__all__ = ['other']\n{METAL}"));
    for imports in [
        "from elsewhere import Metal",
        "from .a import *",
        "from .a import Ring as Metal",
        "from .broken import Metal",
        "from .private import *",
        "Metal = Optional['Metal']",
        "try:\n    from . import Metal\nexcept ImportError:\n    Metal = str",
    ] {
        assert_eq!(linter.collect_messages(&build_function(imports, "Metal")), [""; 0], "{imports}");
    }
}

#[test]
fn a_field_in_another_file_makes_an_enum_shared() {
    let text =
        format!("from . import Metal\n{}", build_documented_function("Metal", "Valid values: `brass`."));
    assert_eq!(create_package().check(&text)[0].severity, Severity::Error);
    let shared = create_package().with_file("sdk/pipes/melt.py", "def melt(ore: 'Metal'): ...\n");
    assert_eq!(shared.collect_messages(&text), [""; 0]);
}

/// A linter for `sdk/pipes/cut.py`, whose reference holds `text` at `path`.
fn with_reference(path: &str, text: &str) -> TestLinter {
    let mut linter = create_package()
        .with_file("other/sdk/__init__.py", "")
        .with_file("other/sdk/pipes/__init__.py", "")
        .with_file(&format!("other/sdk/{path}"), text);
    linter.options.reference = Some(linter.get_root().join("other"));
    linter
}

fn build_string_function(text: &str) -> String {
    build_documented_function("str", text)
}

#[test]
fn a_reference_restores_lost_characters_even_if_the_text_has_moved() {
    for text in ["See https://example.com/?q=a%5Db for more.", "Takes 1% - 100% (a share) of the pipe."] {
        let damaged = build_string_function(&sprintf(text));
        assert_ne!(create_package().fix(&damaged), build_string_function(text));
        let moved = format!("class Other:\n    \"\"\"{text}\"\"\"\n");
        assert_eq!(with_reference("moved.py", &moved).fix(&damaged), build_string_function(text));
    }
}

#[test]
fn artifact_in_reference_gives_no_safe_fix() {
    let damaged = build_string_function("See https://example.com/?q=a%!D(MISSING)b for more.");
    assert_eq!(with_reference("pipes/cut.py", &damaged).fix(&damaged), damaged);
}

#[test]
fn a_reference_adds_values_and_never_removes_one() {
    let (short, long) = (
        build_string_function("Valid values: `A` and `C`."),
        build_string_function("Valid values: `A`, `B` and `C`."),
    );
    let newer = with_reference("pipes/cut.py", &long);
    assert_eq!(newer.collect_messages(&short), ["the list omits `B`, which the reference lists"]);
    assert_eq!(newer.check(&short)[0].severity, Severity::Warning);
    assert_eq!(newer.fix(&short), short);
    assert_eq!(newer.fix_unsafe(&short), long);
    assert_eq!(with_reference("pipes/cut.py", &short).collect_messages(&long), [""; 0]);
}

#[test]
fn damaged_value_is_not_copied_from_reference() {
    let linter = with_reference(
        "pipes/cut.py",
        &build_string_function("Valid values: `A`, `B*C`, `D&amp;E` and `F`."),
    );
    assert_eq!(linter.collect_messages(&build_string_function("Valid values: `A` and `F`.")), [""; 0]);
}

fn with_wheel(text: &str) -> TestLinter {
    let mut linter = create_package();
    let path = linter.get_root().join("sdk-2.0-py3-none-any.whl");
    let mut wheel = ZipWriter::new(File::create(&path).unwrap());
    for (name, text) in [("sdk/__init__.py", ""), ("sdk/pipes/__init__.py", ""), ("sdk/pipes/cut.py", text)] {
        let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        wheel.start_file(name, stored).unwrap();
        wheel.write_all(text.as_bytes()).unwrap();
    }
    wheel.finish().unwrap();
    linter.options.reference = Some(path);
    linter
}

#[test]
fn a_wheel_is_read_in_place() {
    let text = "See https://example.com/?q=a%5Db. Valid values: `A`, `B`, `C`.";
    let damaged = build_string_function(&sprintf(text).replace("`B`, ", ""));
    assert_eq!(with_wheel(&build_string_function(text)).fix_unsafe(&damaged), build_string_function(text));
}

#[test]
fn a_missing_or_corrupt_reference_is_an_error_that_names_it() {
    let linter = with_wheel("# needle\n");
    let path = linter.options.reference.clone().unwrap();
    let error = || Project::new(linter.options.clone()).err().unwrap().to_string();
    let mut bytes = fs::read(&path).unwrap();
    let needle = bytes.windows(6).position(|window| window == b"needle").unwrap();
    bytes[needle] = b'N';
    fs::write(&path, &bytes).unwrap();
    assert!(error().contains("cut.py: corrupt"), "{}", error());
    fs::write(&path, &bytes[..needle]).unwrap();
    assert!(error().contains("or a readable wheel"), "{}", error());
    fs::remove_file(&path).unwrap();
    assert!(error().starts_with(&format!("reference {}: ", path.display())), "{}", error());
    fs::create_dir(&path).unwrap();
    assert!(error().ends_with("it holds no Python file"), "{}", error());
}

#[test]
fn a_reference_of_another_package_is_an_error() {
    let linter = with_reference("pipes/cut.py", "").with_file("tools/__init__.py", "");
    let project = Project::new(linter.options.clone()).unwrap();
    project.get_reference().unwrap().check_relation([linter.path.as_path()]).unwrap();
    let error = project
        .get_reference()
        .unwrap()
        .check_relation([linter.get_root().join("tools/build.py").as_path()])
        .unwrap_err()
        .to_string();
    assert!(error.contains("not a release of the checked package"), "{error}");
}
