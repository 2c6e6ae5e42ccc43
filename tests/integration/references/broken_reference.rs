use std::sync::Arc;

use doclint::registry::Rule;
use globset::{Glob, GlobSet};

use super::{assert_clean, assert_reported, assert_unsafe_fixes, create_linter};
use crate::support::TestLinter;

#[test]
fn undefined_targets_are_reported_in_every_markup() {
    assert_reported(
        &create_linter(Rule::BrokenReference),
        &[
            (":class:`depot.Gone`", "depot.Gone"),
            (":py:meth:`label <depot.Pool.drain>`", "depot.Pool.drain"),
            (":meth:`~.Pool.drain()`", "Pool.drain"),
            (":attr:`Resource.depth`", "Resource.depth"),
            (":mod:`.storage.gone`", "storage.gone"),
            ("`~depot.Gone`", "depot.Gone"),
            ("[label][depot.Pool.drain]", "depot.Pool.drain"),
            ("[`~storage.Gone`]", "storage.Gone"),
            ("L{depot.storage.Gone}", "depot.storage.Gone"),
            ("Text.\n\nSee Also\n--------\ndepot.Pool, depot.gone : Text.", "depot.gone"),
            (":func:`open_pol`", "open_pol"),
            (":meth:`JobQueu.__init__`", "JobQueu.__init__"),
            (":func:`close_all_pools`", "close_all_pools"),
        ],
    );
}

#[test]
fn defined_and_unknown_targets_are_not_reported() {
    assert_clean(
        &create_linter(Rule::BrokenReference),
        &[
            ":attr:`depot.Pool.size`, :meth:`Pool.close` and :meth:`.Resource.close`",
            ":meth:`acquire`, :func:`from_url`, :class:`Resource` and :mod:`storage.pool`",
            ":meth:`Proxy.anything` and :attr:`Pool.size.real`",
            ":class:`numpy.ndarray`, :class:`DataFrame`, :func:`print` and :func:`queue.get_nowait`",
            // Another project may have a top-level module of this name.
            ":class:`storage.Bucket`",
        ],
    );
}

#[test]
fn computed_instance_attributes_hide_neither_methods_nor_misspellings() {
    let linter = create_linter(Rule::BrokenReference);
    assert_clean(&linter, &[":attr:`Settings.timeout`"]);
    assert_reported(
        &linter,
        &[
            (":meth:`Settings.reload`", "Settings.reload"),
            (":obj:`Settings.update_value`", "Settings.update_value"),
        ],
    );
}

#[test]
fn objects_that_documentation_defines_exist() {
    let linter = create_linter(Rule::BrokenReference)
        .with_file(
            "docs/api/events.rst",
            ".. currentmodule:: depot\n.. autoclass:: Pool\n\n   .. method:: refill()\n",
        )
        .with_file("docs/_build/old.rst", ".. function:: depot.stop()\n");
    assert_clean(
        &linter,
        &[":attr:`Pool.owner`", ":meth:`Pool.on_release`", ":meth:`depot.storage.pool.Pool.refill`"],
    );
    assert_reported(
        &linter,
        &[(":func:`depot.refill`", "depot.refill"), (":func:`depot.stop`", "depot.stop")],
    );
}

#[test]
fn attributes_assigned_in_another_file_exist() {
    let plugin = "import depot\n\ndef install(pool):\n    pool.metrics = {}\n    depot.default_pool = pool\n";
    let linter = create_linter(Rule::BrokenReference).with_file("depot/plugin.py", plugin);
    assert_clean(&linter, &[":attr:`Pool.metrics`", ":data:`depot.default_pool`"]);
    assert_reported(&linter, &[(":data:`depot.metrics`", "depot.metrics")]);
}

#[test]
fn name_that_the_package_only_imports_is_unknown() {
    let linter = create_linter(Rule::BrokenReference)
        .with_file("depot/graph.py", "from ._native import (\n    Graph,\n    walk_graph,\n)\n");
    assert_clean(&linter, &[":class:`.Graph` and :func:`walk_graph`"]);
    assert_reported(&linter, &[(":class:`.Tree`", "Tree")]);
}

#[test]
fn module_that_is_passed_to_setattr_is_open() {
    let registry =
        "from depot import storage\n\ndef register(name, backend):\n    setattr(storage, name, backend)\n";
    let linter = create_linter(Rule::BrokenReference).with_file("depot/registry.py", registry);
    assert_clean(&linter, &[":class:`depot.storage.Disk`"]);
}

#[test]
fn short_names_in_scripts_and_tests_may_belong_to_the_package() {
    for path in ["examples/plot.py", "tests/helpers.py", "depot/tests/test_pool.py"] {
        let linter = create_linter(Rule::BrokenReference)
            .with_file("tests/__init__.py", "")
            .with_file(path, "")
            .with_path(path);
        assert_clean(&linter, &[":class:`.Resource` and :func:`create_fixture`"]);
    }
}

#[test]
fn metaclass_members_registered_modules_and_namesake_variables_exist() {
    let registry = "class Meta(type):\n    def reload(cls): ...\nclass Registry(metaclass=Meta): ...\nregistry = create()\n";
    let linter = create_linter(Rule::BrokenReference)
        .with_file("depot/registry.py", registry)
        .with_file("depot/storage/__init__.py", "add_alias('depot.storage.legacy', 'depot.storage.pool')\n");
    assert_clean(
        &linter,
        &[":meth:`Registry.reload`", ":mod:`depot.storage.legacy`", ":meth:`depot.registry.add`"],
    );
}

#[test]
fn note_about_a_removed_object_is_not_reported() {
    let linter = create_linter(Rule::BrokenReference);
    assert_clean(&linter, &["Version 2 removed :meth:`Pool.drain`."]);
    assert_reported(&linter, &[("This will be removed, use :meth:`Pool.drain`.", "Pool.drain")]);
}

#[test]
fn any_class_of_the_same_name_may_be_meant() {
    let linter = create_linter(Rule::BrokenReference)
        .with_file("depot/threads.py", "class Pool:\n    def join(self): ...\n");
    assert_clean(&linter, &[":meth:`Pool.join`"]);
    assert_reported(&linter, &[(":meth:`depot.Pool.join`", "depot.Pool.join")]);
}

#[test]
fn ignore_references_matches_the_written_and_the_qualified_name() {
    let mut linter = create_linter(Rule::BrokenReference);
    let globs = ["depot.after_*", "depot.storage.pool.Pool.drain"].map(|pattern| Glob::new(pattern).unwrap());
    linter.settings.ignore_references = Arc::new(GlobSet::new(globs).unwrap());
    assert_clean(&linter, &[":func:`depot.after_start`", ":meth:`Pool.drain`"]);
    assert_reported(&linter, &[(":func:`depot.start`", "depot.start")]);
}

#[test]
fn module_outside_a_package_is_checked_by_its_own_name() {
    let text = "def run():\n    \"\"\"See :func:`sample.run` and :func:`sample.halt`.\"\"\"\n";
    let linter = TestLinter::with_rules(&[Rule::BrokenReference]).with_file("sample.py", text);
    assert_eq!(
        linter.collect_messages(text),
        ["the reference to `sample.halt` is broken: module `sample` has no member `halt`"]
    );
}

#[test]
fn fix_writes_the_moved_object_or_the_near_spelling() {
    assert_unsafe_fixes(
        &create_linter(Rule::BrokenReference),
        &[
            (":meth:`~depot.pool.Pool.close`", ":meth:`~depot.storage.pool.Pool.close`"),
            (":mod:`depot.pool`", ":mod:`depot.storage.pool`"),
            (":class:`depot.storage.JobQueue`", ":class:`depot.JobQueue`"),
            (":meth:`get <.Pool.aquire>`", ":meth:`get <.Pool.acquire>`"),
            ("[`depot.storge.pool`][]", "[`depot.storage.pool`][]"),
            (":meth:`depot.pool.Pool.drain`", ":meth:`depot.pool.Pool.drain`"),
        ],
    );
}

#[test]
fn cycles_of_imports_and_bases_end_without_a_diagnostic() {
    let linter = create_linter(Rule::BrokenReference)
        .with_file("depot/a.py", "from .b import *\nfrom .b import B, alias\nclass A(B): ...\n")
        .with_file("depot/b.py", "from .a import *\nfrom .a import A, alias\nclass B(A): ...\n");
    let long_path = format!(":mod:`depot{}`", ".a".repeat(10_000));
    assert_clean(&linter, &[":meth:`depot.a.A.run`", ":func:`depot.a.alias`", &long_path]);
}

#[test]
fn event_of_a_module_is_unknown_without_a_candidate() {
    let linter = create_linter(Rule::BrokenReference).with_file("depot/hooks.py", "def on_release(): ...\n");
    assert_clean(&linter, &[":func:`depot.on_ready`", ":func:`depot.event_ready`", ":func:`event_ready`"]);
    assert_reported(
        &linter,
        &[
            (":func:`depot.hooks.on_relaese`", "depot.hooks.on_relaese"),
            (":meth:`depot.Pool.on_ready`", "depot.Pool.on_ready"),
        ],
    );
}

#[test]
fn imported_library_is_not_a_misspelling_of_its_alias() {
    let linter = create_linter(Rule::BrokenReference);
    let create_text = |statement: &str| {
        format!(
            "'''Needs :mod:`solver`.'''\ntry:\n    {statement}\nexcept ImportError:\n    _solver = None\n"
        )
    };
    assert_eq!(linter.collect_messages(&create_text("import solver as _solver")), [""; 0]);
    assert_eq!(linter.check(&create_text("import depot as _solver")).len(), 1);
}

#[test]
fn label_of_a_link_definition_is_not_a_reference() {
    let linter = create_linter(Rule::BrokenReference);
    assert_clean(&linter, &["See [`Pool.drain`].\n\n[`Pool.drain`]: /manual/drain"]);
    assert_reported(&linter, &[("Returns:\n    [`Pool.drain`]: The read/write result.", "Pool.drain")]);
}

#[test]
fn function_that_a_decorator_attaches_to_a_class_exists() {
    let extensions = "@add_method(Pool)\ndef drain(pool): ...\n\n@patch\ndef shrink(self): ...\n\n@cache\ndef resize(pool): ...\n";
    let linter = create_linter(Rule::BrokenReference).with_file("depot/extensions.py", extensions);
    assert_clean(&linter, &[":meth:`depot.Pool.drain`", ":meth:`depot.Pool.shrink`"]);
    assert_reported(&linter, &[(":meth:`depot.Pool.resize`", "depot.Pool.resize")]);
}

#[test]
fn pattern_for_a_family_of_methods_is_exempt() {
    let linter = create_linter(Rule::BrokenReference);
    assert_clean(&linter, &[":meth:`visit_x`", ":func:`read_XXX`"]);
    assert_reported(&linter, &[(":meth:`visit_box`", "visit_box")]);
}

#[test]
fn short_name_of_a_test_is_unknown() {
    let linter = create_linter(Rule::BrokenReference);
    assert_clean(&linter, &[":func:`test_refill`", ":class:`.RefillTest`", ":class:`.TestRefill`"]);
    assert_reported(&linter, &[(":class:`.Refill`", "Refill")]);
}

#[test]
fn bare_see_also_name_may_belong_to_another_package() {
    let linter = create_linter(Rule::BrokenReference);
    assert_clean(&linter, &["Summary.\n\nSee Also\n--------\nplot_forest_map : Draws it."]);
    assert_reported(&linter, &[(":func:`plot_forest_map`", "plot_forest_map")]);
}
