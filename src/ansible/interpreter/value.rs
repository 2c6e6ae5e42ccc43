//! The values that the interpreter computes with.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Frame;
use super::slots::Slots;
use super::variables::ScopeVariables;
use crate::ansible::module_utils::CodeFile;
use crate::source::Span;
use crate::syntax::ast::{Comprehension, Expr};
use crate::syntax::{DefinitionId, Parameter, ParsedModule};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ObjectId(u64);

impl ObjectId {
    const LAZY_BIT: u64 = 1 << 63;

    /// `is_lazy` marks an object of a lazy binding, which exists on every path although one path creates it.
    pub(super) fn new(index: usize, is_lazy: bool) -> Self {
        Self(index as u64 | if is_lazy { Self::LAZY_BIT } else { 0 })
    }

    /// The index into the heap.
    pub(super) fn index(self) -> usize {
        (self.0 & !Self::LAZY_BIT) as usize
    }

    pub(super) fn is_lazy(self) -> bool {
        self.0 & Self::LAZY_BIT != 0
    }

    /// Whether the object counts as created before the heap had `heap_length` objects.
    pub(super) fn is_older_than(self, heap_length: usize) -> bool {
        self.is_lazy() || self.index() < heap_length
    }
}

/// With a tag of one byte, each copy of a value stalls on unaligned loads.
#[derive(Clone, Copy, PartialEq)]
#[repr(u64)]
pub(super) enum Value<'a> {
    Unknown,
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(&'a str),
    /// The dotted name of a builtin, or of something in code that is not read. Unless the
    /// interpreter models that name, it is as good as unknown.
    External(&'a str),
    Object(ObjectId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(u64)]
pub(super) enum Key<'a> {
    None,
    Int(i64),
    Str(&'a str),
}

impl<'a> Value<'a> {
    pub(super) fn as_str(self) -> Option<&'a str> {
        if let Self::Str(text) = self { Some(text) } else { None }
    }

    pub(super) fn as_int(self) -> Option<i64> {
        match self {
            Self::Int(number) => Some(number),
            Self::Bool(flag) => Some(flag.into()),
            _ => None,
        }
    }

    pub(super) fn as_float(self) -> Option<f64> {
        if let Self::Float(number) = self { Some(number) } else { self.as_int().map(|number| number as f64) }
    }

    /// Keys of other types count as unknown.
    pub(super) fn as_key(self) -> Option<Key<'a>> {
        match self {
            Self::None => Some(Key::None),
            Self::Str(text) => Some(Key::Str(text)),
            _ => self.as_int().map(Key::Int),
        }
    }

    pub(super) fn is_scalar(self) -> bool {
        matches!(self, Self::None | Self::Bool(_) | Self::Int(_) | Self::Float(_) | Self::Str(_))
    }
}

impl From<Option<bool>> for Value<'_> {
    fn from(truth: Option<bool>) -> Self {
        truth.map_or(Self::Unknown, Self::Bool)
    }
}

/// Where a key is written.
pub(super) type Origin<'a> = Option<(&'a ParsedModule, Span)>;

#[derive(Clone, Copy)]
pub(super) struct Slot<'a> {
    pub(super) key: Value<'a>,
    pub(super) value: Value<'a>,
    pub(super) origin: Origin<'a>,
    /// Unknown entries were added later, and one of them may have replaced this value.
    pub(super) may_be_overwritten: bool,
}

impl<'a> Slot<'a> {
    pub(super) fn new(key: Value<'a>, value: Value<'a>, origin: Origin<'a>) -> Self {
        Self { key, value, origin, may_be_overwritten: false }
    }

    /// A container that may be overwritten is still returned, so that changes to it are seen.
    pub(super) fn read(&self) -> Value<'a> {
        if self.may_be_overwritten && self.value.is_scalar() { Value::Unknown } else { self.value }
    }
}

#[derive(Clone, Default)]
pub(super) struct Dict<'a> {
    pub(super) slots: Slots<'a>,
    /// It may have more entries.
    pub(super) is_open: bool,
}

impl<'a> Dict<'a> {
    pub(super) fn new_open() -> Self {
        Self { is_open: true, ..Self::default() }
    }

    pub(super) fn get(&self, name: &'a str) -> Option<&Slot<'a>> {
        self.slots.get(Key::Str(name))
    }

    pub(super) fn update(&mut self, other: Self) {
        if other.is_open {
            self.is_open = true;
            self.slots.iter_mut().for_each(|slot| slot.may_be_overwritten = true);
        }
        self.slots.extend(other.slots);
    }
}

#[derive(Clone, Default)]
pub(super) struct Items<'a> {
    pub(super) known: Vec<Value<'a>>,
    /// There may be more, at any position.
    pub(super) is_open: bool,
}

impl<'a> Items<'a> {
    pub(super) fn extend(&mut self, other: Self) {
        self.known.extend(other.known);
        self.is_open |= other.is_open;
    }
}

impl<'a> FromIterator<Value<'a>> for Items<'a> {
    fn from_iter<I: IntoIterator<Item = Value<'a>>>(values: I) -> Self {
        Self { known: values.into_iter().collect(), is_open: false }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SequenceKind {
    /// Also stands for the views of a dict.
    List,
    /// The result of `map`, `zip` and the like, which can be read only once.
    Iterator,
    Tuple,
    Set,
}

#[derive(Clone, Default)]
pub(super) struct Arguments<'a> {
    /// If these are open, the known ones come first.
    pub(super) positional: Items<'a>,
    pub(super) keywords: Dict<'a>,
}

impl<'a> Arguments<'a> {
    pub(super) fn from_values(values: impl IntoIterator<Item = Value<'a>>) -> Self {
        Self { positional: values.into_iter().collect(), keywords: Dict::default() }
    }

    pub(super) fn iter_values(&self) -> impl Iterator<Item = Value<'a>> {
        self.positional.known.iter().copied().chain(self.keywords.slots.iter().map(|slot| slot.value))
    }

    pub(super) fn is_open(&self) -> bool {
        self.positional.is_open || self.keywords.is_open
    }

    /// The positional arguments, if there are no others.
    pub(super) fn as_positional(&self) -> Option<&[Value<'a>]> {
        (!self.is_open() && self.keywords.slots.is_empty()).then_some(&self.positional.known)
    }
}

pub(super) type Variables<'a> = FxHashMap<&'a str, Value<'a>>;

#[derive(Clone, Default)]
pub(super) struct Scope<'a> {
    pub(super) variables: ScopeVariables<'a>,
    pub(super) parent: Option<ObjectId>,
    /// The modules of `from ... import *`.
    pub(super) stars: Vec<Value<'a>>,
    /// The scope that holds each `global` or `nonlocal` name.
    pub(super) nonlocal_scopes: FxHashMap<&'a str, ObjectId>,
    /// For a class's body, the class.
    pub(super) class: Option<ObjectId>,
    /// Its index among the interpreter's lazy scopes.
    pub(super) lazy_index: Option<u32>,
    pub(super) is_comprehension: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Code<'a> {
    Def(DefinitionId),
    Lambda(&'a [Parameter], &'a Expr),
}

/// A generator that has not started. The frame is its own.
#[derive(Clone, Copy)]
pub(super) enum GeneratorCode<'a> {
    Function(DefinitionId),
    /// With its first iterable, which Python evaluates at once.
    Expression(&'a Comprehension, Span, Value<'a>),
}

#[derive(Clone)]
pub(super) struct Class<'a> {
    pub(super) module: &'a ParsedModule,
    pub(super) definition: DefinitionId,
    pub(super) body: ObjectId,
    /// These may be deferred.
    pub(super) bases: Vec<Value<'a>>,
    /// The method resolution order, once it is computed.
    pub(super) mro: Option<Rc<[Value<'a>]>>,
}

#[derive(Clone)]
pub(super) struct Instance<'a> {
    pub(super) class: ObjectId,
    pub(super) attributes: Variables<'a>,
    /// Unknown code may have set any other attribute.
    pub(super) is_open: bool,
}

/// Work that waits until its result is read. Most imports are never needed for the spec.
#[derive(Clone, Copy)]
pub(super) enum Deferred<'a> {
    Import {
        from: &'a ParsedModule,
        level: usize,
        module: &'a str,
        member: Option<&'a str>,
    },
    Expression(Frame<'a>, Span),
    Decorated(Frame<'a>, DefinitionId, Value<'a>),
    /// What two paths have bound to one name.
    Either(Value<'a>, Value<'a>),
}

#[derive(Clone, Copy)]
pub(super) enum Descriptor {
    Property,
    StaticMethod,
    ClassMethod,
}

#[derive(Clone)]
pub(super) enum Object<'a> {
    /// An unknown with an identity, so that entries put into it can be remembered.
    Unknown,
    Dict(Dict<'a>),
    Sequence(SequenceKind, Items<'a>),
    Scope(Box<Scope<'a>>),
    /// A directory with no `__init__.py` has an empty scope.
    Module(&'a CodeFile, ObjectId),
    Generator(Frame<'a>, GeneratorCode<'a>),
    /// The frame is the one it was defined in. Defaults are evaluated when first needed.
    Function(Frame<'a>, Code<'a>, Variables<'a>),
    Class(Class<'a>),
    Instance(Instance<'a>),
    /// A bound method or a `functools.partial`: a callable and its first arguments.
    Bound(Value<'a>, Box<Arguments<'a>>),
    /// An attribute that is not written in Python code that is read, such as `{}.update`.
    Method(Value<'a>, &'a str),
    /// `super(class, receiver)`
    Super(Value<'a>, Value<'a>),
    Descriptor(Descriptor, Value<'a>),
    /// With its result, once there is one.
    Deferred(Box<Deferred<'a>>, Option<Value<'a>>),
}

impl<'a> Object<'a> {
    /// The values of a dict, or the items of a sequence.
    pub(super) fn iter_contents(&self) -> impl Iterator<Item = Value<'a>> {
        let slots = if let Self::Dict(dict) = self { &dict.slots[..] } else { &[] };
        let items = if let Self::Sequence(_, items) = self { &items.known[..] } else { &[] };
        slots.iter().map(|slot| slot.value).chain(items.iter().copied())
    }

    /// The steps that it costs to copy.
    pub(super) fn get_copy_cost(&self) -> usize {
        let entries = match self {
            Self::Scope(scope) => scope.variables.len() + scope.stars.len() + scope.nonlocal_scopes.len(),
            Self::Instance(instance) => instance.attributes.len(),
            _ => self.iter_contents().size_hint().0,
        };
        1 + entries / 8
    }
}
