use doclint::registry::Rule;

use super::{assert_clean, assert_reported, assert_unsafe_fixes, collect_reported_text, create_linter};

#[test]
fn undefined_imports_and_attributes_are_reported() {
    assert_reported(
        &create_linter(Rule::ExampleUnresolvedName),
        &[
            (">>> import depot.gone.deeper as d\n>>> d.run()", "gone"),
            (">>> from depot.gone import a, b", "gone"),
            (">>> from depot import (Pool,\n...     Gone)\n>>> Gone().run()", "Gone"),
            (">>> print(depot.storage.gone.value)", "gone"),
            (">>> from depot import *\n>>> Pool(2).drain()", "drain"),
            (">>> pool: Pool = depot.Pool()\n\nText.\n\n```python\nalias = pool\npool.depth\n```", "depth"),
            (">>> with depot.Pool() as pool:\n...     pool.drain()", "drain"),
            (">>> depot.Settings().reload()", "reload"),
        ],
    );
}

#[test]
fn rebound_names_are_unknown() {
    let linter = create_linter(Rule::ExampleUnresolvedName);
    for rebinding in [
        "pool = connect()",
        "pool = pool.acquire()",
        "pool = depot.Pool() or other",
        "a, pool = pair",
        "for pool in pools: pass",
        "with connect() as pool: pass",
        "(pool := connect())",
        "def use(size, pool: Other): pass",
        "use = lambda pool: pool.drain()",
        "from other import pool",
        "from other import *",
        "if other:\n...     pool = depot.Settings()",
        "pool = <your pool>",
        "pool.drain = print",
    ] {
        assert_clean(&linter, &[&format!(">>> pool = depot.Pool()\n>>> {rebinding}\n>>> pool.drain()")]);
    }
}

#[test]
fn dynamic_and_foreign_names_are_not_reported() {
    assert_clean(
        &create_linter(Rule::ExampleUnresolvedName).with_file("helpers.py", ""),
        &[
            ">>> depot.Proxy().anything()\n>>> depot.Pool().usage.anything",
            ">>> settings = depot.Settings()\n>>> settings.update_values(hook=print)\n>>> settings.hook(settings.depth)",
            ">>> from helpers import anything\n>>> from numpy import anything\n>>> from .storage import anything",
            ">>> from depot.my_backend import Backend",
            ">>> depot = connect()\n>>> depot.anything",
        ],
    );
}

#[test]
fn intended_failures_are_not_reported() {
    assert_clean(
        &create_linter(Rule::ExampleUnresolvedName),
        &[
            ">>> depot.gone\nTraceback (most recent call last):\nAttributeError: gone",
            ">>> with pytest.raises(AttributeError):\n...     depot.gone",
            "```python\ntry:\n    from depot import gone\nexcept ImportError:\n    pass\n```",
            "```python\n# Before\nimport depot\ndepot.gone()\n```",
            "This no longer works:\n\n>>> depot.gone()",
            ">>> depot.gone()  # raises AttributeError",
        ],
    );
}

#[test]
fn free_variable_named_like_the_package_may_be_an_instance() {
    let linter = create_linter(Rule::ExampleUnresolvedName)
        .with_file("depot/__init__.py", "class Depot:\n    config = {}\n");
    assert_clean(&linter, &[">>> depot.config"]);
    assert_reported(&linter, &[(">>> import depot\n>>> depot.config", "config")]);
}

#[test]
fn import_for_type_checkers_exists_only_with_a_lazy_loader() {
    let guarded_import =
        "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from .storage.pool import Pool\n";
    let linter =
        create_linter(Rule::ExampleUnresolvedName).with_file("depot/typed.py", guarded_import).with_file(
            "depot/lazy.py",
            &format!("{guarded_import}def __getattr__(name):\n    return load(name)\n"),
        );
    assert_reported(&linter, &[(">>> from depot.typed import Pool", "Pool")]);
    assert_clean(&linter, &[">>> from depot.lazy import Pool"]);
}

#[test]
fn modules_that_replace_or_fill_themselves_are_open() {
    let linter = create_linter(Rule::ExampleUnresolvedName)
        .with_file("depot/loop.py", "import sys\ndel sys.modules['depot.loop']\ninstall()\n")
        .with_file("depot/units.py", "define_units(get_current_module())\n");
    assert_clean(&linter, &[">>> depot.loop.run(depot.units.meter)"]);
}

#[test]
fn import_hooks_and_class_assignments_supply_names() {
    let hook =
        "import sys\nMOVED = {'depot.legacy': 'depot.storage'}\nsys.meta_path.insert(0, Finder(MOVED))\n";
    let shape = "class Shape:\n    def __init__(self, kind):\n        self.__class__ = kind\n";
    let linter = create_linter(Rule::ExampleUnresolvedName)
        .with_file("depot/hook.py", hook)
        .with_file("depot/shape.py", shape);
    assert_clean(
        &linter,
        &[">>> from depot.legacy import pool", ">>> depot.shape.Shape(Circle).get_radius()"],
    );
}

#[test]
fn star_import_binds_only_the_exported_names() {
    let definitions = "class Disk: ...\nclass Tape: ...\n";
    for (export_list, expected_count) in [
        ("\n__all__ = [\n    'Disk',\n]\n", 1),
        ("\n__all__ = ['Disk']\n__all__ += ['Tape']\n", 0),
        ("\n__all__ = ['Disk'] + OTHERS\n", 0),
        ("\"\"\"\n__all__ = ['Disk']\n\"\"\"\n", 0),
    ] {
        let linter = create_linter(Rule::ExampleUnresolvedName)
            .with_file("depot/media.py", &format!("{export_list}{definitions}"))
            .with_file("depot/api.py", "from .media import *\n");
        let reported = collect_reported_text(&linter, ">>> from depot.api import Disk, Tape");
        assert_eq!(reported.len(), expected_count, "{export_list}");
    }
}

#[test]
fn subpackage_does_not_hide_the_library_of_its_name() {
    let path = "depot/backends/numpy/__init__.py";
    let linter = create_linter(Rule::ExampleUnresolvedName).with_file(path, "").with_path(path);
    assert_clean(&linter, &[">>> import numpy as np\n>>> np.zeros(3)"]);
    assert_eq!(linter.collect_messages("\"\"\">>> np.zeros(3)\"\"\"\nimport numpy as np\n"), [""; 0]);
}

#[test]
fn alias_of_a_private_module_is_unknown() {
    let linter = create_linter(Rule::ExampleUnresolvedName);
    let create_text =
        |module: &str| format!("import {module} as dp\n\ndef run():\n    \"\"\">>> dp.gone()\"\"\"\n");
    assert_eq!(linter.check(&create_text("depot")).len(), 1);
    assert_eq!(linter.check(&create_text("depot._queue")).len(), 0);
}

#[test]
fn conftest_supplies_doctest_globals() {
    let conftest = "import depot as package\n\ndef add_names(doctest_namespace):\n    doctest_namespace['dp'] = package\n    doctest_namespace['depot'] = create()\n";
    let linter = create_linter(Rule::ExampleUnresolvedName).with_file("conftest.py", conftest);
    assert_reported(&linter, &[(">>> dp.gone\n>>> depot.anything", "gone")]);
}

#[test]
fn near_spelling_of_the_documented_name_is_reported() {
    let linter = create_linter(Rule::ExampleUnresolvedName);
    let create_text =
        |name: &str| format!("def count_words(text):\n    \"\"\">>> {name}(load_text())\"\"\"\n");
    assert_eq!(linter.fix_unsafe(&create_text("count_word")), create_text("count_words"));
}

#[test]
fn fix_keeps_the_rest_of_the_example_working() {
    assert_unsafe_fixes(
        &create_linter(Rule::ExampleUnresolvedName),
        &[
            (
                ">>> from depot import JobQueu\n>>> x.JobQueu = JobQueu()",
                ">>> from depot import JobQueue\n>>> x.JobQueu = JobQueue()",
            ),
            (">>> from depot.pool import Pool, Proxy", ">>> from depot.storage.pool import Pool, Proxy"),
            (">>> from depot import Resource", ">>> from depot.storage.pool import Resource"),
            (">>> from depot import Resource, JobQueue", ">>> from depot import Resource, JobQueue"),
            (
                ">>> import depot as dp\n>>> dp.Resource()",
                ">>> import depot as dp\n>>> dp.storage.pool.Resource()",
            ),
            (">>> depot.Pool().aquire()", ">>> depot.Pool().acquire()"),
        ],
    );
}

#[test]
fn methods_that_a_class_sets_under_computed_names_are_unknown() {
    for value in ["getattr(reader, name)", "method", "lambda: name"] {
        let module = format!(
            "class Base:\n    def __init__(self, reader):\n        for name in NAMES:\n            method = wrap(name)\n            setattr(self, name, {value})\n\nclass Index(Base):\n    def search(self): ...\n"
        );
        let linter = create_linter(Rule::ExampleUnresolvedName).with_file("depot/index.py", &module);
        assert_clean(&linter, &[">>> depot.index.Index(reader).count()"]);
        assert_reported(&linter, &[(">>> depot.index.Index(reader).serach()", "serach")]);
    }
}

#[test]
fn only_a_setter_of_a_new_instance_adds_methods() {
    for (method, setter, expected_count) in [
        ("bind", "setattr(self, key.lower(), wrap(key))", 0),
        ("load", "setattr(self, key.lower(), wrap(key))", 1),
        ("bind", "setattr(other, key.lower(), wrap(key))", 1),
        ("bind", "setattr(self, key, wrap(key))", 1),
    ] {
        let module = format!(
            "class Index:\n    def __init__(self):\n        self.bind(a, b)\n    def {method}(self, other, key):\n        {setter}\n"
        );
        let linter = create_linter(Rule::ExampleUnresolvedName).with_file("depot/index.py", &module);
        let reported = collect_reported_text(&linter, ">>> depot.index.Index().count()");
        assert_eq!(reported.len(), expected_count, "{module}");
    }
}

#[test]
fn class_that_setattr_reaches_through_a_variable_is_open() {
    let module = "class Row: ...\nclass Column: ...\nclass Table: ...\nclass Cell: ...\n\ntarget = Table\ncell = Cell()\nfor name in NAMES:\n    setattr(target, name, wrap(name))\n    setattr(cell, name, 0)\n    for owner in (Row, Column):\n        setattr(owner, name, wrap(name))\n";
    let linter = create_linter(Rule::ExampleUnresolvedName).with_file("depot/grid.py", module);
    assert_clean(&linter, &[">>> depot.grid.Column().total()", ">>> depot.grid.Table().total()"]);
    assert_reported(&linter, &[(">>> depot.grid.Cell().total()", "total")]);
}

#[test]
fn class_that_stands_in_for_a_module_is_unknown() {
    let linter = create_linter(Rule::ExampleUnresolvedName);
    let create_text =
        |name: &str| format!("class {name}:\n    Base = object\n\ndef run():\n    '''>>> {name}.Pool()'''\n");
    assert_eq!(linter.collect_messages(&create_text("dp")), [""; 0]);
    assert_eq!(linter.check(&create_text("Aliases")).len(), 1);
}

#[test]
fn instance_that_hides_its_module_supplies_attributes() {
    let linter = create_linter(Rule::ExampleUnresolvedName)
        .with_file("depot/ui/__init__.py", "from .theme import Theme\ntheme = Theme()\n")
        .with_file("depot/ui/theme.py", "class Theme:\n    font = None\n");
    assert_clean(&linter, &[">>> from depot.ui import theme\n>>> theme.font"]);
    assert_reported(&linter, &[(">>> from depot.ui import theme\n>>> theme.color", "color")]);
}

#[test]
fn name_that_ends_in_a_placeholder_is_exempt() {
    let linter = create_linter(Rule::ExampleUnresolvedName);
    assert_clean(&linter, &[">>> depot.Pool().get_<field>()"]);
    assert_reported(&linter, &[(">>> depot.Pool().depth<limit", "depth")]);
}

#[test]
fn module_that_looks_itself_up_by_name_is_open() {
    for (key, expected_count) in [("depot.units", 0), ("depot.other", 1)] {
        let module = format!(
            "import sys\nmodule = sys.modules['{key}']\nfor name in NAMES:\n    setattr(module, name, wrap(name))\n"
        );
        let linter = create_linter(Rule::ExampleUnresolvedName).with_file("depot/units.py", &module);
        assert_eq!(
            collect_reported_text(&linter, ">>> depot.units.to_meters(1)").len(),
            expected_count,
            "{key}"
        );
    }
}

#[test]
fn module_in_an_empty_subpackage_may_be_a_plugin() {
    let linter = create_linter(Rule::ExampleUnresolvedName).with_file("depot/drivers/__init__.py", "");
    assert_clean(&linter, &[">>> from depot.drivers.serial import Driver"]);
    let linter = linter.with_file("depot/drivers/socket.py", "");
    assert_reported(&linter, &[(">>> from depot.drivers.serial import Driver", "serial")]);
}

#[test]
fn class_that_is_named_like_its_module_may_mean_the_module() {
    let linter = create_linter(Rule::ExampleUnresolvedName).with_path("depot/frame.py");
    for (name, count) in [("FLAG", 0), ("ABSENT", 1)] {
        let text =
            format!("FLAG = 1\nclass frame:\n    \"\"\"A frame.\n\n    >>> frame.{name}\n    \"\"\"\n");
        assert_eq!(linter.collect_messages(&text).len(), count, "{name}");
    }
}
