//! Names in Python's standard library.

use std::sync::LazyLock;

use compact_str::{CompactString, CompactStringExt};
use rustc_hash::FxHashSet;

const STANDARD_MODULES: &str = "\
    __future__ _thread abc aifc annotationlib argparse array ast asynchat asyncio asyncore atexit \
    audioop base64 bdb binascii bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code \
    codecs codeop collections colorsys compileall compression concurrent configparser contextlib \
    contextvars copy copyreg crypt csv ctypes curses dataclasses datetime dbm decimal difflib dis \
    distutils doctest email encodings ensurepip enum errno faulthandler fcntl filecmp fileinput fnmatch \
    fractions ftplib functools gc genericpath getopt getpass gettext glob graphlib grp gzip hashlib \
    heapq hmac html http imaplib imghdr imp importlib inspect io ipaddress itertools json keyword \
    lib2to3 linecache locale logging lzma mailbox mailcap marshal math mimetypes mmap modulefinder \
    msilib msvcrt multiprocessing netrc nis nntplib nt ntpath nturl2path numbers opcode operator \
    optparse os ossaudiodev pathlib pdb pickle pickletools pipes pkgutil platform plistlib poplib posix \
    posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue quopri \
    random re readline reprlib resource rlcompleter runpy sched secrets select selectors shelve shlex \
    shutil signal site smtpd smtplib sndhdr socket socketserver spwd sqlite3 sre_compile sre_constants \
    sre_parse ssl stat statistics string stringprep struct subprocess sunau symtable sys sysconfig \
    syslog tabnanny tarfile telnetlib tempfile termios textwrap threading time timeit tkinter token \
    tokenize tomllib trace traceback tracemalloc tty turtle types typing unicodedata unittest urllib uu \
    uuid venv warnings wave weakref webbrowser winreg winsound wsgiref xdrlib xml xmlrpc zipapp zipfile \
    zipimport zlib zoneinfo";

const BUILTINS: &str = "\
    ArithmeticError AssertionError AttributeError BaseException BaseExceptionGroup BlockingIOError \
    BrokenPipeError BufferError BytesWarning ChildProcessError ConnectionAbortedError ConnectionError \
    ConnectionRefusedError ConnectionResetError DeprecationWarning EOFError Ellipsis EncodingWarning \
    EnvironmentError Exception ExceptionGroup False FileExistsError FileNotFoundError FloatingPointError \
    FutureWarning GeneratorExit IOError ImportError ImportWarning IndentationError IndexError \
    InterruptedError IsADirectoryError KeyError KeyboardInterrupt LookupError MemoryError \
    ModuleNotFoundError NameError None NotADirectoryError NotImplemented NotImplementedError OSError \
    OverflowError PendingDeprecationWarning PermissionError ProcessLookupError PythonFinalizationError \
    RecursionError ReferenceError ResourceWarning RuntimeError RuntimeWarning StopAsyncIteration \
    StopIteration SyntaxError SyntaxWarning SystemError SystemExit TabError TimeoutError True TypeError \
    UnboundLocalError UnicodeDecodeError UnicodeEncodeError UnicodeError UnicodeTranslateError \
    UnicodeWarning UserWarning ValueError Warning WindowsError ZeroDivisionError __debug__ __import__ \
    abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile \
    complex copyright credits delattr dict dir divmod enumerate eval exec exit filter float format \
    frozenset getattr globals hasattr hash help hex id input int isinstance issubclass iter len license \
    list locals map max memoryview min next object oct open ord pow print property quit range repr \
    reversed round set setattr slice sorted staticmethod str sum super tuple type vars zip";

const TYPING_EXPORTS: &str = "\
    AbstractSet Annotated Any AnyStr AsyncContextManager AsyncGenerator AsyncIterable AsyncIterator \
    Awaitable BinaryIO ByteString Callable ChainMap ClassVar Collection Concatenate Container \
    ContextManager Coroutine Counter DefaultDict Deque Dict Final ForwardRef FrozenSet Generator Generic \
    Hashable IO ItemsView Iterable Iterator KeysView List Literal LiteralString Mapping MappingView \
    Match MutableMapping MutableSequence MutableSet NamedTuple Never NewType NoReturn NotRequired \
    Optional OrderedDict ParamSpec ParamSpecArgs ParamSpecKwargs Pattern Protocol ReadOnly Required \
    Reversible Self Sequence Set Sized SupportsAbs SupportsBytes SupportsComplex SupportsFloat \
    SupportsIndex SupportsInt SupportsRound TYPE_CHECKING Text TextIO Tuple Type TypeAlias TypeGuard \
    TypeIs TypeVar TypeVarTuple TypedDict Union Unpack ValuesView assert_never assert_type cast \
    clear_overloads dataclass_transform final get_args get_origin get_overloads get_type_hints \
    is_typeddict no_type_check no_type_check_decorator overload override reveal_type runtime_checkable";

fn create_set(words: &'static str) -> FxHashSet<&'static str> {
    words.split_ascii_whitespace().collect()
}

/// Whether a dotted name starts with a module of the standard library.
pub fn is_standard_module(dotted: &str) -> bool {
    static NAMES: LazyLock<FxHashSet<&str>> = LazyLock::new(|| create_set(STANDARD_MODULES));
    NAMES.contains(dotted.split('.').next().unwrap_or(dotted))
}

pub fn is_builtin(name: &str) -> bool {
    static NAMES: LazyLock<FxHashSet<&str>> = LazyLock::new(|| create_set(BUILTINS));
    NAMES.contains(name)
}

/// Libraries whose behavior the model knows. Outside their own files they are external, even if they are on disk.
pub(super) fn is_modelled_library(name: &str) -> bool {
    matches!(name, "attr" | "attrs" | "pydantic" | "pydantic_settings" | "typing_extensions" | "lazy_loader")
}

/// Whether `from module import *` is known to bind `name`.
pub(super) fn is_exported_by_standard_module(module: &str, name: &str) -> bool {
    let names = match module {
        "typing" => TYPING_EXPORTS,
        "enum" => "Enum IntEnum StrEnum Flag IntFlag auto unique member nonmember",
        "dataclasses" => "dataclass field InitVar KW_ONLY",
        "abc" => "ABC ABCMeta abstractmethod",
        _ => "",
    };
    names.split_ascii_whitespace().any(|exported| exported == name)
}

/// One spelling for a symbol that several modules export.
pub(super) fn canonicalize_name(name: CompactString) -> CompactString {
    const PREFIXES: [(&str, &str); 6] = [
        ("typing_extensions.", "typing."),
        ("pydantic.v1.", "pydantic."),
        ("pydantic.main.", "pydantic."),
        ("pydantic.fields.", "pydantic."),
        ("pydantic.functional_validators.", "pydantic."),
        ("langchain_core.pydantic_v1.", "pydantic."),
    ];
    let replaced = PREFIXES
        .iter()
        .find_map(|(prefix, canonical)| Some([*canonical, name.strip_prefix(prefix)?].concat_compact()));
    replaced.unwrap_or(name)
}

/// The attributes of a standard class, without dunders and separated by spaces. `None` if they are not known.
pub(super) fn find_standard_members(class: &str) -> Option<&'static str> {
    Some(match class {
        "abc.ABC" => "register",
        "typing.Protocol" => "register",
        "builtins.dict" => {
            "\
            clear copy fromkeys get items keys pop popitem setdefault update values"
        }
        "builtins.list" => {
            "\
            append clear copy count extend index insert pop remove reverse sort"
        }
        "builtins.set" => {
            "\
            add clear copy difference difference_update discard intersection intersection_update isdisjoint \
            issubset issuperset pop remove symmetric_difference symmetric_difference_update union update"
        }
        "builtins.frozenset" => {
            "\
            copy difference intersection isdisjoint issubset issuperset symmetric_difference union"
        }
        "builtins.tuple" => "count index",
        "builtins.str" => {
            "\
            capitalize casefold center count encode endswith expandtabs find format format_map index isalnum \
            isalpha isascii isdecimal isdigit isidentifier islower isnumeric isprintable isspace istitle isupper \
            join ljust lower lstrip maketrans partition removeprefix removesuffix replace rfind rindex rjust \
            rpartition rsplit rstrip split splitlines startswith strip swapcase title translate upper zfill"
        }
        "builtins.bytes" => {
            "\
            capitalize center count decode endswith expandtabs find fromhex hex index isalnum isalpha isascii \
            isdigit islower isspace istitle isupper join ljust lower lstrip maketrans partition removeprefix \
            removesuffix replace rfind rindex rjust rpartition rsplit rstrip split splitlines startswith strip \
            swapcase title translate upper zfill"
        }
        "builtins.int" => {
            "\
            as_integer_ratio bit_count bit_length conjugate denominator from_bytes imag is_integer numerator \
            real to_bytes"
        }
        "builtins.float" => "as_integer_ratio conjugate fromhex hex imag is_integer real",
        "typing.NamedTuple" => "_asdict _field_defaults _fields _make _replace count index",
        "typing.TypedDict" => {
            "\
            clear copy fromkeys get items keys pop popitem setdefault update values"
        }
        "enum.Enum" => {
            "\
            _generate_next_value_ _member_map_ _member_names_ _missing_ _name_ _value2member_map_ _value_ name \
            value"
        }
        "enum.Flag" => {
            "\
            _generate_next_value_ _member_map_ _member_names_ _missing_ _name_ _value2member_map_ _value_ name \
            value"
        }
        "enum.IntEnum" => {
            "\
            _generate_next_value_ _member_map_ _member_names_ _missing_ _name_ _value2member_map_ _value_ \
            as_integer_ratio bit_count bit_length conjugate denominator from_bytes imag name numerator real \
            to_bytes value"
        }
        "enum.IntFlag" => {
            "\
            _generate_next_value_ _member_map_ _member_names_ _missing_ _name_ _value2member_map_ _value_ \
            as_integer_ratio bit_count bit_length conjugate denominator from_bytes imag name numerator real \
            to_bytes value"
        }
        "enum.StrEnum" => {
            "\
            _generate_next_value_ _member_map_ _member_names_ _missing_ _name_ _value2member_map_ _value_ \
            capitalize casefold center count encode endswith expandtabs find format format_map index isalnum \
            isalpha isascii isdecimal isdigit isidentifier islower isnumeric isprintable isspace istitle isupper \
            join ljust lower lstrip maketrans name partition removeprefix removesuffix replace rfind rindex \
            rjust rpartition rsplit rstrip split splitlines startswith strip swapcase title translate upper \
            value zfill"
        }
        "collections.abc.Iterable" => "register",
        "collections.abc.Iterator" => "register",
        "collections.abc.Container" => "register",
        "collections.abc.Sized" => "register",
        "collections.abc.Collection" => "register",
        "collections.abc.Hashable" => "register",
        "collections.abc.Callable" => "register",
        "collections.abc.Sequence" => "count index register",
        "collections.abc.MutableSequence" => {
            "\
            append clear count extend index insert pop register remove reverse"
        }
        "collections.abc.Mapping" => "get items keys register values",
        "collections.abc.MutableMapping" => {
            "\
            _MutableMapping__marker clear get items keys pop popitem register setdefault update values"
        }
        "collections.abc.Set" => "_from_iterable _hash isdisjoint register",
        "collections.abc.MutableSet" => {
            "\
            _from_iterable _hash add clear discard isdisjoint pop register remove"
        }
        "builtins.Exception"
        | "builtins.BaseException"
        | "builtins.ValueError"
        | "builtins.TypeError"
        | "builtins.RuntimeError"
        | "builtins.KeyError"
        | "builtins.IndexError"
        | "builtins.LookupError"
        | "builtins.NotImplementedError"
        | "builtins.Warning"
        | "builtins.UserWarning"
        | "builtins.DeprecationWarning"
        | "builtins.FutureWarning" => "add_note args with_traceback",
        _ => return None,
    })
}
