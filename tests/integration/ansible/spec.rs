//! What the interpreter makes of an `argument_spec`, and what it leaves unknown.

use std::sync::Arc;

use crate::support::TestLinter;
use doclint::ansible::{CollectionCache, Field, FieldValue, Spec, evaluate_argument_spec};
use doclint::source::SourceFile;
use doclint::syntax::ParsedModule;

const COLLECTION: &str = "ansible_collections/acme/tools/plugins";
const IMPORT: &str = "from ansible.module_utils.basic import AnsibleModule\n";

/// Names with their fields; `?` marks an unknown field, and `...` a level that may have more options.
fn describe_spec(spec: &Spec) -> String {
    let options = spec.options.iter().map(|(name, option)| {
        let fields = Field::ALL.into_iter().filter_map(|field| match option.get_value(field) {
            FieldValue::Absent => None,
            FieldValue::Known(value) => {
                Some(format!("{}={}", field.get_key(), doclint::yaml::format_inline(value)))
            }
            FieldValue::Callable => Some(format!("{}()", field.get_key())),
            FieldValue::Unknown => Some(format!("{}?", field.get_key())),
        });
        let fields: Vec<String> = fields.chain(option.suboptions.as_deref().map(describe_spec)).collect();
        if fields.is_empty() { name.to_string() } else { format!("{name}({})", fields.join(" ")) }
    });
    options.chain((!spec.is_complete).then(|| "...".into())).collect::<Vec<_>>().join(" ")
}

/// Evaluates each module in turn beside `module_utils/shared.py`, with and without the fast paths.
fn evaluate_modules(shared: &str, modules: &[&str]) -> Vec<String> {
    let linter = TestLinter::with_defaults()
        .with_file(&format!("{COLLECTION}/module_utils/shared.py"), &[IMPORT, "import os\n", shared].concat())
        .with_path(&format!("{COLLECTION}/modules/sample.py"));
    let cache = CollectionCache::default();
    let evaluate = |code: &&str| {
        let source = SourceFile::from_text(&linter.path, [IMPORT, "import os\n", code].concat());
        let module = ParsedModule::parse(Arc::new(source)).unwrap();
        let [fast, slow] = [true, false].map(|use_shortcuts| {
            let spec = evaluate_argument_spec(&module, &cache, use_shortcuts).spec;
            spec.map_or_else(|error| error.to_string(), |spec| describe_spec(&spec))
        });
        assert_eq!(fast, slow, "the fast paths change the spec of:\n{code}");
        fast
    };
    modules.iter().map(evaluate).collect()
}

/// `code` sets `spec`.
fn evaluate_spec(code: &str) -> String {
    evaluate_modules("", &[&format!("{code}\nAnsibleModule(argument_spec=spec)")]).remove(0)
}

#[track_caller]
fn assert_specs(cases: &[(&str, &str)]) {
    let actual: Vec<_> = cases.iter().map(|&(code, _)| (code, evaluate_spec(code))).collect();
    let differences: Vec<_> =
        actual.iter().zip(cases).filter(|(actual, expected)| actual.1 != expected.1).collect();
    assert!(differences.is_empty(), "{differences:#?}");
}

#[test]
fn variables_updates_and_copies_are_followed() {
    let code = "
from copy import deepcopy
STATES = ['up', 'down']
item = dict(name=dict(required=True), state={'choices': STATES + ['gone']})
spec = dict(items=dict(type='list', options=deepcopy(item)), old={})
spec.update(item)
spec['name']['required'] = False
del spec['old']";
    assert_eq!(
        evaluate_spec(code),
        "items(type=list name(required=true) state(choices=[up, down, gone])) \
         name(required=false) state(choices=[up, down, gone])"
    );
}

#[test]
fn loops_comprehensions_and_caught_errors_are_followed() {
    let code = "
spec = {f'{side}_port': dict(type='int') for side in ('in', 'out') if side != 'in'}
for name, default in {'a': 1}.items():
    spec['%s_size' % name] = dict(default=default * 2)
try:
    spec['missing']['type'] = 'int'
except KeyError:
    spec['fallback'] = {}";
    assert_eq!(evaluate_spec(code), "out_port(type=int) a_size(default=2) fallback");
}

#[test]
fn a_recursive_walk_that_tests_types_is_followed() {
    let code = "
def strip(schema):
    if type(schema) is dict:
        schema.pop('default', None)
        for value in schema.values():
            strip(value)
    elif isinstance(schema, list):
        schema.sort()
spec = dict(a=dict(default='x', choices=['y', 'x']))
strip(spec)";
    assert_eq!(evaluate_spec(code), "a(choices=[x, y])");
}

#[test]
fn a_wrapper_is_evaluated_up_to_the_constructor() {
    let shared = "
class Base(AnsibleModule):
    def __init__(self, *args, **kwargs):
        kwargs['argument_spec'] = self.merged(kwargs.get('argument_spec', {}))
        super().__init__(*args, **kwargs)

    def merged(self, own):
        return {**own, 'token': dict(required=True)}";
    let absolute = "from ansible_collections.acme.tools.plugins.module_utils.shared import Base
def main():
    Base(argument_spec=dict(name={}))
if __name__ == '__main__':
    main()";
    let relative = "from ..module_utils import shared\nshared.Base()";
    assert_eq!(
        evaluate_modules(shared, &[absolute, relative]),
        ["name token(required=true)", "token(required=true)"]
    );
}

#[test]
fn one_module_s_change_to_a_shared_constant_does_not_reach_the_next() {
    let import = "from ..module_utils.shared import COMMON\n";
    let (changes, reads) = (
        format!("{import}COMMON['b'] = {{}}\nAnsibleModule(COMMON)"),
        format!("{import}AnsibleModule(COMMON)"),
    );
    assert_eq!(evaluate_modules("COMMON = dict(a={})", &[&changes, &reads]), ["a b", "a"]);
}

#[test]
fn a_constant_first_imported_under_an_unknown_condition_is_not_changed_for_sure() {
    let code = "from ..module_utils.shared import COMMON\nif os.getenv('X'):\n    COMMON['b'] = {}\nAnsibleModule(COMMON)";
    assert_eq!(evaluate_modules("COMMON = dict(a={})", &[code]), ["a ..."]);
}

#[test]
fn unknown_spreads_to_containers_and_no_further() {
    let cases = [
        ("spec.update(os.more())", "a(type=int) ..."),
        ("spec[os.name] = {}", "a(type=int) ..."),
        ("spec['a']['default'] = os.getenv('A')", "a(type=int default?)"),
        ("spec['a']['choices'] = ['x', os.name]", "a(type=int choices?)"),
        ("spec['a']['type'] = float", "a(type=float)"),
        ("spec['a']['type'] = lambda value: value", "a(type())"),
        ("os.change(spec)", "..."),
        ("os.change([spec])", "..."),
        ("os.change(lambda: spec.clear())", "..."),
        ("os.change(len(spec))", "a(type=int)"),
        ("for name in os.names(): spec[name] = {}", "a(type=int) ..."),
    ];
    for (change, expected) in cases {
        assert_eq!(
            evaluate_spec(&format!("spec = dict(a=dict(type='int'))\n{change}")),
            expected,
            "{change}"
        );
    }
}

#[test]
fn only_what_every_path_through_a_branch_shares_is_known() {
    let cases = [
        ("if os.x: spec['b'] = {}", "a(type=int) ..."),
        ("if os.x: del spec['a']", "..."),
        ("if os.x: spec['a']['type'] = 'str'", "a(type?)"),
        ("if os.x: spec['a']['default'] = 1\nelse: spec['a']['default'] = 1", "a(type=int default=1)"),
        ("if os.x: raise SystemExit", "a(type=int)"),
        ("alias = spec if os.x else {}\nalias['b'] = {}", "..."),
        ("def add():\n    if os.x: return\n    spec['b'] = {}\nadd()", "a(type=int) ..."),
        ("try:\n    os.probe()\n    spec['b'] = {}\nexcept OSError: pass", "a(type=int) ..."),
        (
            "def probe():\n    if os.x: raise ValueError\ntry: probe()\nexcept ValueError: spec['b'] = {}",
            "a(type=int) ...",
        ),
        ("if os.x: AnsibleModule(dict(a=dict(type='int', required=True)))", "a(type=int required?)"),
    ];
    for (change, expected) in cases {
        assert_eq!(
            evaluate_spec(&format!("spec = dict(a=dict(type='int'))\n{change}")),
            expected,
            "{change}"
        );
    }
}

#[test]
fn unrelated_branches_do_not_multiply() {
    let branches: String =
        (0..60).map(|index| format!("if os.getenv('{index}'): level = {index}\n")).collect();
    assert_eq!(evaluate_spec(&format!("spec = dict(a={{}})\n{branches}")), "a");
}

#[test]
fn libraries_count_as_installed_unless_ansible_s_own_code_is_the_fallback() {
    let installed = "try:\n    import sdk\n    spec = dict(a={})\nexcept ImportError:\n    spec = {}";
    assert_eq!(evaluate_spec(installed), "a");
    let is_fallback = "try:\n    from library.shared import COMMON
except ImportError:\n    from ansible_collections.acme.tools.plugins.module_utils.shared import COMMON
AnsibleModule(COMMON)";
    assert_eq!(evaluate_modules("COMMON = dict(a={})", &[is_fallback]), ["a"]);
}

#[test]
fn the_common_file_arguments_are_added_where_absent() {
    let by_name = "AnsibleModule(dict(mode=dict(type='int')), add_file_common_args=True)";
    let by_position = "AnsibleModule(dict(mode=dict(type='int')), False, False, None, None, None, True)";
    for found in evaluate_modules("", &[by_name, by_position]) {
        assert!(found.starts_with("mode(type=int) attributes(type=str aliases=[attr]) group"), "{found}");
    }
}

#[test]
fn an_unknown_wrapper_leaves_nothing_to_compare() {
    let found = evaluate_modules("", &["from sdk import Wrapper\nWrapper(argument_spec=dict(a={}))"]);
    assert_eq!(found, ["it is passed to `Wrapper`, whose source was not found"]);
}

#[test]
fn endless_or_explosive_code_ends_at_a_limit() {
    let steps = "evaluation takes more than 1000000 steps";
    let cases = [
        ("while True: pass", steps),
        ("spec = list(range(10 ** 12))", steps),
        ("spec = [0]\nwhile True: spec = spec + spec", steps),
        ("spec = os\nwhile True: spec = spec.a", steps),
        ("spec = {}\nfor _ in range(40): spec = dict(a=dict(options=spec), b=dict(options=spec))", steps),
        ("def again(): again()\nagain()", "evaluation is nested more than 150 levels deep"),
        ("spec = {}\nspec['a'] = dict(options=spec)", "evaluation is nested more than 150 levels deep"),
        ("text = 'ab'\nfor _ in range(60): text += text\nspec = dict(a=dict(default=text))", "a(default?)"),
        ("spec = dict(a=dict(default='x' * 10 ** 12))", "a(default?)"),
    ];
    for (code, expected) in cases {
        assert_eq!(evaluate_spec(code), expected, "{code}");
    }
}

#[test]
fn changes_that_a_coroutine_makes_are_unknown() {
    assert_specs(&[
        ("spec = dict(a={})\nasync def add():\n    spec['b'] = {}\nadd()", "..."),
        ("spec = dict(a={})\nasync def count():\n    return len(spec)\ncount()", "a"),
    ]);
}

#[test]
fn a_generator_is_known_only_if_its_timing_cannot_matter() {
    assert_specs(&[
        ("spec = dict((name, {}) for name in 'ab')", "a b"),
        (
            "def pairs():\n    yield 'a', {}\n    yield from [('b', {})]\nspec = {}\nfor k, v in pairs(): spec[k] = v",
            "a b",
        ),
        ("spec = dict(a={})\ndef add():\n    spec['b'] = {}\n    yield\nadd()", "a"),
        ("spec = dict(a={})\nunused = (spec.pop(key) for key in ['a'])", "a"),
        ("spec = dict(a={})\ndef add():\n    yield\n    spec['b'] = {}\nnext(add())", "..."),
        ("spec = dict(a={}, b={})\nany(spec.pop(key) == {} for key in 'ab')", "..."),
        (
            "size = 1\nvalues = (size for _ in 'a')\nsize = 2\nspec = dict(a=dict(choices=list(values)))",
            "a(choices=[2])",
        ),
        (
            "names = (name for name in 'xy')\nlist(names)\nspec = dict(a=dict(choices=list(names)))",
            "a(choices?)",
        ),
        ("names = map(str, [1])\nlist(names)\nspec = dict(a=dict(choices=list(names)))", "a(choices?)"),
        (
            "def pairs():\n    option = {}\n    for name in 'ab':\n        option['default'] = name\n        yield name, option\n\
             spec = {name: dict(option) for name, option in pairs()}",
            "...",
        ),
        (
            "spec = {}\ndef names():\n    yield 'a'\n    if 'a' not in spec: yield 'b'\nfor name in names(): spec[name] = {}",
            "a loop changes what it iterates over",
        ),
        (
            "names = ['a', 'b']\nfor name in names: names.remove(name)\nspec = {}",
            "a loop changes what it iterates over",
        ),
        (
            "modes = dict(x=1)\nkeys = modes.keys()\nmodes['y'] = 2\nspec = dict(a=dict(choices=list(keys)))",
            "a(choices?)",
        ),
    ]);
}

#[test]
fn a_name_that_a_comprehension_binds_is_unknown_outside_it() {
    assert_specs(&[
        ("last = 1\n[last := size for size in (2, 3)]\nspec = dict(a=dict(default=last))", "a(default?)"),
        (
            "last = 1\n[[last := 2 for _ in 'a'] for _ in 'a']\nspec = dict(a=dict(default=last))",
            "a(default?)",
        ),
        (
            "spec = dict(a=dict(choices=[double for size in (1, 2) if (double := size * 2)]))",
            "a(choices=[2, 4])",
        ),
    ]);
}

#[test]
fn what_a_subclass_hook_can_change_is_unknown() {
    let hook = "def __init_subclass__(cls):";
    assert_specs(&[
        (
            &format!(
                "class Base:\n    {hook} cls.size = 2\nclass Child(Base):\n    size = 1\nspec = dict(a=dict(default=Child.size))"
            ),
            "a(default?)",
        ),
        (
            &format!(
                "spec = dict(a={{}})\nclass Base:\n    {hook} spec['b'] = {{}}\nclass Child(Base): pass"
            ),
            "...",
        ),
        (
            &format!(
                "class Base:\n    names = []\n    {hook} cls.names.append(1)\nclass Child(Base): pass\nspec = dict(a=dict(default=Base.names))"
            ),
            "a(default?)",
        ),
    ]);
}

#[test]
fn what_a_callback_can_assign_is_unknown() {
    let callback = "SIZE = 1\ndef set_size():\n    global SIZE\n    SIZE = 2\n";
    let read = "\nspec = dict(a=dict(default=SIZE))";
    assert_specs(&[
        (&format!("{callback}{read}"), "a(default=1)"),
        (&format!("{callback}os.call(set_size){read}"), "a(default?)"),
        (&format!("{callback}os.call(lambda: set_size()){read}"), "a(default?)"),
        (&format!("{callback}os.register([set_size])\nSIZE = 3\nos.run(){read}"), "a(default?)"),
        (
            "def build():\n    size = 1\n    def set_size():\n        nonlocal size\n        size = 2\n    os.call(set_size)\n    \
             return dict(a=dict(default=size))\nspec = build()",
            "a(default?)",
        ),
        (
            "class Config:\n    size = 1\ndef set_size(): Config.size = 2\nos.call(set_size)\nspec = dict(a=dict(default=Config.size))",
            "a(default?)",
        ),
    ]);
    let imported =
        "from ..module_utils.shared import COMMON\nos.call(lambda: COMMON.clear())\nAnsibleModule(COMMON)";
    assert_eq!(evaluate_modules("COMMON = dict(a={})", &[imported]), ["..."]);
}

#[test]
fn a_default_argument_is_read_where_the_function_is_defined() {
    let code = "size = 1\ndef build(size=size): return dict(a=dict(default=size))\nsize = 2\nspec = build()";
    assert_eq!(evaluate_spec(code), "a(default=1)");
}

#[test]
fn shared_names_are_bound_in_the_order_of_their_statements() {
    let import = "from ..module_utils import shared\n";
    let evaluate = |shared: &str, code: &str| {
        evaluate_modules(
            shared,
            &[&format!("{import}{code}\nAnsibleModule(dict(a=dict(default=shared.SIZE)))")],
        )
        .remove(0)
    };
    assert_eq!(evaluate("SIZE = 1\nSIZE = 2", ""), "a(default=2)");
    assert_eq!(evaluate("if True: SIZE = 1\nSIZE = 2", ""), "a(default=2)");
    assert_eq!(evaluate("SIZE = [1]\nSIZE.append(2)", ""), "a(default=[1, 2])");
    assert_eq!(evaluate("SIZE = 1\nif os.x: SIZE = 2", ""), "a(default?)");
    assert_eq!(evaluate("SIZE = 1", "if os.x: shared.SIZE = 2"), "a(default?)");
    assert_eq!(evaluate("SIZE = [1]", "if os.x: shared.SIZE.append(2)"), "a(default?)");
    assert_eq!(evaluate("SIZE = [1]", "if os.x: len(shared.SIZE)\nelse: len(shared.SIZE)"), "a(default=[1])");
    assert_eq!(evaluate("SIZE = [1]", "os.change(shared)"), "a(default?)");
}

#[test]
fn a_long_literal_has_the_value_of_its_syntax_tree() {
    let code = r#"
kind = 'int'
spec = dict(  # The comment makes this statement long enough for the fast path.
    a={'type': kind, "default": -1, 'choices': (-1, 2,)},
    b=dict(type=u'float', default=1.5, required=False, aliases=['b' "c", 'd\x65', ('f')]),
    c=dict(dict(default=None), choices=os.path.names(), elements='''str'''),
)"#;
    assert_eq!(
        evaluate_spec(code),
        "a(type=int default=-1 choices=[-1, 2]) b(type=float default=1.5 required=false aliases=[bc, de, f]) \
         c(elements=str choices?)"
    );
}

#[test]
fn a_shared_call_result_is_not_reused_after_its_inputs_change() {
    let shared = "NAMES = ['a']\nSUFFIX = '_x'\ndef is_known(name): return name in NAMES\n\
                  def rename(name): return name + SUFFIX if is_known(name) else name\n\
                  def count(step, seen=[]):\n    seen.append(step)\n    return len(seen)";
    let create = |code: &str, default: &str| {
        format!("from ..module_utils import shared\n{code}\nAnsibleModule(dict(a=dict(default={default})))")
    };
    let modules = [
        create("", "shared.rename('a')"),
        create("shared.NAMES.remove('a')", "shared.rename('a')"),
        create("shared.SUFFIX = '_y'", "shared.rename('a')"),
        create("", "shared.rename('a')"),
        create("shared.count(1)", "shared.count(1)"),
    ];
    assert_eq!(
        evaluate_modules(shared, &modules.each_ref().map(String::as_str)),
        ["a(default=a_x)", "a(default=a)", "a(default=a_y)", "a(default=a_x)", "a(default=2)"]
    );
}

#[test]
fn a_value_is_right_or_unknown_where_python_runs_code_implicitly() {
    // In Python, each of these leaves 2 in `N`.
    let cases = [
        "def g():\n    global N\n    N = 2\n    yield\n    N = 3\nN = 1\nfor _ in g(): break",
        "def f(x):\n    global N\n    N = x\n    return True\nN=1\nany(f(x) for x in (2,3))",
        "N=0\ndef g():\n    global N\n    yield\n    N += 1\nfor _ in g(): N = 1",
        "N=2\ndef f(x):\n    global N\n    N = x\nm = map(f,[3])",
        "L=[1,2]\nm = map(L.append,[3])\nN=len(L)",
        "N=1\nclass T(threading.Thread):\n    def run(self):\n        global N\n        N = 2\nt=T();t.start();t.join()",
        "N=1\nclass T:\n    def write(self, x):\n        global N\n        N = 2\nprint('x', file=T())",
        "N=1\nclass T:\n    def visit(self):\n        global N\n        N = 2\nos.walk_all(T())",
        "D={'n':1}\nclass T:\n    def visit(self):\n        D['n'] = 2\nos.walk_all(T())\nN=D['n']",
        "N=1\nclass T:\n    def visit(self): self.more()\n    def more(self):\n        global N\n        N = 2\nos.walk_all(T().visit)",
        "class D:\n    def __set_name__(s,o,n): o.size = 2\nclass C:\n    size = 1\n    d = D()\nN=C.size",
        "class D:\n    def __get__(s,o,t): return 2\nclass C:\n    d = D()\nN = 2 if C.d == 2 else 3",
        "class C:\n    n = 1\n    def __getattribute__(s,n): return 2\nN=C().n",
        "N=1\nclass M(type):\n    def __init__(c,*a):\n        global N\n        N=2\nclass C(metaclass=M): pass",
        "N=1\nsys.modules[__name__].N=2",
        "N=1\ng=((N:=x) for x in (2,))\nnext(g)",
        "L=[1]\ne=enumerate(L)\nL.append(5)\nN=len(list(e))",
        "class C:\n    def __iadd__(s,o):\n        global N\n        N=2\nN=1\nc=C()\nc+=1",
        "N=1\nclass C:\n    def __iter__(s):\n        global N\n        N=2\n        return iter([])\nlist(C())",
        "D={'n':1}\nassert D.update(n=2) is None\nN=D['n']",
        "D={'n':1}\nf'{D.update(n=2)!r:>4}'\nN=D['n']",
        "D={'n':2}\ndef f(x=D['n']): return x\nD['n']=3\nN=f()",
    ];
    for code in cases {
        let spec = evaluate_spec(&format!("import sys, threading\n{code}\nspec = dict(a=dict(default=N))"));
        assert!(spec == "a(default=2)" || !spec.contains("default="), "{code}\ngives {spec}");
    }
}
