//! Module resolution, star imports and open namespaces.

use super::assert_resolutions;

const CLASS: &str = "class Base: ...\n";

#[test]
fn imports_find_the_src_layout_and_namespace_packages() {
    let files = [
        ("tests/test_a.py", "import pkg, ns.sub.leaf, ns.other.leaf as foreign, logging\n"),
        ("pyproject.toml", ""),
        ("src/pkg/__init__.py", CLASS),
        ("src/ns/sub/leaf.py", CLASS),
        ("tests/logging.py", CLASS),
    ];
    let expected = [
        ("pkg.Base", "pkg:Base"),
        ("pkg.Other", "undefined"),
        ("ns.sub.leaf.Base", "ns.sub.leaf:Base"),
        ("ns.other", "unknown: NamespacePackage"),
        ("foreign", "external ns.other.leaf"),
        ("logging.Base", "external logging.Base"),
    ];
    assert_resolutions(&files, &expected);
}

#[test]
fn another_installed_package_is_external() {
    let files = [
        ("site-packages/pkg/a.py", "import pkg, other\n"),
        ("site-packages/pkg/__init__.py", CLASS),
        ("site-packages/other/__init__.py", CLASS),
    ];
    assert_resolutions(&files, &[("pkg.Base", "pkg:Base"), ("other.Base", "external other.Base")]);
}

#[test]
fn an_extension_module_is_open_and_its_stub_is_read() {
    let files = [
        ("pkg/a.py", "from . import fast, typed\nfrom ._version import version\n"),
        ("pkg/__init__.py", ""),
        ("pkg/fast.cpython-312-x86_64-linux-gnu.so", ""),
        ("pkg/typed.pyx", ""),
        ("pkg/typed.pyi", CLASS),
    ];
    let expected = [
        ("fast.run", "unknown: UnreadableModule"),
        ("typed.Base", "pkg.typed:Base"),
        ("typed.Other", "unknown: UnreadableModule"),
        ("version", "unknown: UnresolvedImport"),
    ];
    assert_resolutions(&files, &expected);
}

#[test]
fn star_imports_follow_all_and_order() {
    let files = [
        ("pkg/a.py", "A = 1\nfrom .b import *\nfrom .c import *\nB = 1\n"),
        ("pkg/__init__.py", ""),
        ("pkg/b.py", "from .a import *\nA = B = C = _D = 2\n"),
        ("pkg/c.py", "__all__ = ['E']\nC = E = F = 3\n"),
    ];
    let expected = [
        ("A", "Int(2)"),
        ("B", "Int(1)"),
        ("C", "Int(2)"),
        ("_D", "undefined"),
        ("E", "Int(3)"),
        ("F", "undefined"),
    ];
    assert_resolutions(&files, &expected);
}

#[test]
fn an_external_star_import_may_bind_anything() {
    let code = "A = 1\nclass B: ...\nfrom other import *\nfrom typing import *\n";
    let expected = [
        ("A", "unknown: ConflictingBindings"),
        ("B", "a:B"),
        ("C", "unknown: UnresolvedStarImport"),
        ("Literal", "external typing.Literal"),
        ("len", "external builtins.len"),
    ];
    assert_resolutions(&[("a.py", code)], &expected);
}

#[test]
fn a_path_may_mean_a_submodule_that_a_function_hides() {
    let files = [
        ("a.py", "import pkg\n"),
        ("pkg/__init__.py", "from .render import render\n"),
        ("pkg/render.py", "def render(): ...\ndef helper(): ...\n"),
    ];
    let expected = [("pkg.render", "pkg.render:render"), ("pkg.render.helper", "pkg.render:helper")];
    assert_resolutions(&files, &expected);
}

#[test]
fn a_dynamic_module_proves_nothing_undefined() {
    for (code, expected) in [
        ("def __getattr__(name):\n    return load(name)\n", "unknown: DynamicNamespace"),
        ("for name in NAMES:\n    globals()[name] = 1\n", "unknown: DynamicNamespace"),
        ("import sys\nsetattr(sys.modules[__name__], name, 1)\n", "unknown: DynamicNamespace"),
        (
            "def __getattr__(name):\n    if name == 'x':\n        return 1\n    raise AttributeError(name)\n",
            "unknown: DynamicNamespace",
        ),
        (
            "def __getattr__(name):\n    if name == 'y':\n        return 1\n    raise AttributeError(name)\n",
            "undefined",
        ),
        ("version = globals()['__doc__']\n", "undefined"),
    ] {
        assert_resolutions(&[("a.py", "import b\n"), ("b.py", code)], &[("b.x", expected)]);
    }
}

#[test]
fn lazy_loaders_are_read_through_their_typed_imports() {
    let files = [
        ("a.py", "import stubbed, typed\n"),
        (
            "stubbed/__init__.py",
            "import lazy_loader\n__getattr__, _, _ = lazy_loader.attach_stub(__name__, __file__)\n",
        ),
        ("stubbed/__init__.pyi", "from .core import Base\n"),
        ("stubbed/core.py", CLASS),
        (
            "typed/__init__.py",
            "if TYPE_CHECKING:\n    from .core import Base\nelse:\n    sys.modules[__name__] = Lazy(__name__)\n",
        ),
        ("typed/core.py", CLASS),
    ];
    let expected = [
        ("stubbed.Base", "stubbed.core:Base"),
        ("stubbed.Other", "undefined"),
        ("typed.Base", "typed.core:Base"),
    ];
    assert_resolutions(&files, &expected);
}

#[test]
fn an_import_cycle_is_unknown() {
    let files = [("a.py", "from b import X\n"), ("b.py", "from a import X\n")];
    assert_resolutions(&files, &[("X", "unknown: UnresolvedImport")]);
}

#[test]
fn a_subpackage_does_not_hide_the_library_of_its_name() {
    let files = [
        ("pkg/plain/numpy/a.py", "import numpy\n"),
        ("pkg/plain/numpy/__init__.py", ""),
        ("pkg/__init__.py", ""),
    ];
    assert_resolutions(&files, &[("numpy.array", "external numpy.array")]);
}
