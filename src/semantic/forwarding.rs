//! The keywords that a callable takes, through its `**kwargs`.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{
    Body, DataclassKind, DecoratorEffect, DefinitionRef, KeyLookup, KnownSymbol, MethodKind, Parameter,
    Partial, Resolution, SemanticModel,
};
use crate::source::Span;
use crate::syntax::ast::{Argument, Expr, ExprKind, Stmt};
use crate::syntax::{ParameterKind, Prefilter};

/// Past these limits a list is incomplete: a chain of calls would cost the square of its length.
const MAX_KEYWORDS: usize = 1000;
const MAX_CALLEES: usize = 32;
/// The most statements of one function that may use its `**kwargs`.
const MAX_STATEMENTS: usize = 200;

/// A parameter, or a key that a body reads from `**kwargs`.
#[derive(Clone, Debug)]
pub struct Keyword {
    pub name: Box<str>,
    /// The spans are in its file.
    pub owner: DefinitionRef,
    pub span: Span,
    pub default: Option<Span>,
    /// A key, and not a parameter.
    pub is_lookup: bool,
}

struct KeywordCollector<'a> {
    semantic: &'a SemanticModel<'a>,
    keywords: Partial<Keyword>,
    callee_count: usize,
}

/// What the calls on the way to a callee supply themselves, so that the first caller cannot.
#[derive(Clone, Default)]
struct Supplied {
    keywords: FxHashSet<Box<str>>,
    positional_count: usize,
    /// The caller's `*args` follow the positional arguments.
    has_starred: bool,
}

impl SemanticModel<'_> {
    /// The keywords of a function or a class, its own first. It is complete if a call with any other fails or
    /// ignores it.
    pub fn collect_keywords(&self, callable: &DefinitionRef) -> Rc<Partial<Keyword>> {
        let compute = || {
            let keywords = Partial { items: Vec::new(), is_complete: true };
            let mut collector = KeywordCollector { semantic: self, keywords, callee_count: 0 };
            collector.add_callable(callable, callable.find_enclosing_class().as_ref(), &Supplied::default());
            Rc::new(collector.keywords)
        };
        self.memoize(&self.keywords, callable, compute).unwrap_or_default()
    }

    /// Whether the function of `*args` uses it, and only as `*args` in calls that pass its `**kwargs` too.
    pub fn is_only_forwarded(&self, args: &Parameter) -> bool {
        let is_args = |expression: &Expr| expression.as_name() == Some(args.get_name());
        let (mut use_count, mut forwarded_count) = (0, 0);
        for (_, stmt) in Body::new(&args.owner).find_statements(Prefilter::Word(args.get_name())) {
            stmt.walk(&mut |expression| {
                let arguments = expression.as_call().map_or(&[][..], |(_, arguments)| arguments);
                let is_starred = |it: &Argument| matches!(&it.get_value().kind, ExprKind::Starred(value) if is_args(value));
                let has_keywords = arguments.iter().any(|argument| matches!(argument, Argument::Unpacked(_)));
                forwarded_count += usize::from(has_keywords && arguments.iter().any(is_starred));
                use_count += usize::from(is_args(expression));
                true
            });
        }
        use_count > 0 && use_count == forwarded_count
    }

    /// What a call in `function` runs, for `super().method`, `self.method` and dotted names. `class` is that
    /// of `self`.
    pub fn resolve_callee(
        &self,
        function: &DefinitionRef,
        class: Option<&DefinitionRef>,
        callee: &Expr,
    ) -> Resolution {
        if let (ExprKind::Attribute(receiver, method), Some(class)) = (&callee.kind, class) {
            let mro = self.compute_mro(class);
            if matches!(receiver.as_name(), Some("self" | "cls")) {
                return self.lookup_in_mro(&mro.items, method);
            }
            let super_call = receiver
                .as_call()
                .filter(|(it, _)| self.resolve_known_symbol(function, it) == Some(KnownSymbol::Super));
            let owner = super_call.and_then(|(_, arguments)| match arguments.first() {
                Some(owner) => self.resolve_expression(function, owner.get_value()).as_class().cloned(),
                None => function.find_enclosing_class(),
            });
            if let Some(index) =
                owner.and_then(|owner| mro.items.iter().position(|base| base.as_class() == Some(&owner)))
            {
                // A generated constructor is no member.
                let has_constructor = |base: &&DefinitionRef| {
                    // That of a pydantic model takes the fields of the subclass too, so it stays unknown.
                    !base.find_bindings(method).is_empty()
                        || self.get_dataclass_kind(base).is_some_and(|kind| kind != DataclassKind::Pydantic)
                };
                let bases = &mro.items[index + 1..];
                let next = bases
                    .iter()
                    .map_while(|base| base.as_class())
                    .find(|base| method == "__init__" && has_constructor(base));
                return match next.filter(|next| next.find_bindings(method).is_empty()) {
                    Some(next) => Resolution::Resolved(next.clone().into()),
                    None => self.lookup_in_mro(bases, method),
                };
            }
        }
        self.resolve_expression(function, callee)
    }

    /// Whether `callee` is `Class.method`, whose first argument is the receiver.
    pub(super) fn is_unbound_call(
        &self,
        function: &DefinitionRef,
        callee: &Expr,
        target: &DefinitionRef,
    ) -> bool {
        matches!(&callee.kind, ExprKind::Attribute(owner, _) if self.resolve_expression(function, owner).as_class().is_some())
            && target.is_method()
            && self.get_method_kind(target) == MethodKind::Instance
    }
}

impl KeywordCollector<'_> {
    /// `class` is that of `self`, whose method resolution order each `super()` on the way follows.
    fn add_callable(&mut self, callable: &DefinitionRef, class: Option<&DefinitionRef>, supplied: &Supplied) {
        let semantic = self.semantic;
        self.callee_count += 1;
        let signature =
            (self.callee_count <= MAX_CALLEES).then(|| semantic.get_signature(callable)).flatten();
        let Some(signature) =
            signature.filter(|it| self.callee_count == 1 || it.count_parameters() <= MAX_KEYWORDS)
        else {
            self.keywords.is_complete = false;
            return;
        };
        let is_free = |(index, parameter): &(usize, &Parameter)| {
            let is_bound = parameter.is_positional() && *index < supplied.positional_count;
            !parameter.is_variadic() && !is_bound && !supplied.keywords.contains(parameter.get_name())
        };
        self.keywords.items.extend(signature.iter_parameters().enumerate().filter(is_free).map(
            |(_, parameter)| Keyword {
                name: parameter.get_name().into(),
                owner: parameter.owner.clone(),
                span: parameter.name_span,
                default: parameter.default,
                is_lookup: false,
            },
        ));
        let args = signature.find_variadic(ParameterKind::VarPositional).filter(|_| supplied.has_starred);
        self.keywords.is_complete = self.keywords.is_complete
            && !signature.is_incomplete
            && args.is_none_or(|args| semantic.is_only_forwarded(args))
            && !(callable.is_class() && semantic.may_intercept_arguments(callable))
            && (signature.functions.iter().chain([callable]))
                .all(|it| semantic.get_decorator_effect(it) != DecoratorEffect::MayChangeAnything);
        let Some(kwargs) = signature.find_variadic(ParameterKind::VarKeyword) else { return };
        match self.resolve_unpacked_type(kwargs) {
            Some(typed_dict) => self.add_resolution(&typed_dict, None, supplied),
            None => self.add_body(kwargs, if callable.is_class() { Some(callable) } else { class }, supplied),
        }
    }

    fn add_resolution(&mut self, callee: &Resolution, class: Option<&DefinitionRef>, supplied: &Supplied) {
        match callee.as_definition() {
            Some(callee) => self.add_callable(callee, class, supplied),
            None => self.keywords.is_complete = false,
        }
    }

    /// The `Options` of `**kwargs: Unpack[Options]`.
    fn resolve_unpacked_type(&self, kwargs: &Parameter) -> Option<Resolution> {
        let scope = kwargs.get_scope();
        let ExprKind::Subscript(generic, argument) = scope.module.parse_expression(kwargs.annotation?).kind
        else {
            return None;
        };
        (self.semantic.resolve_known_symbol(&scope, &generic) == Some(KnownSymbol::Unpack)).then(|| {
            match argument.as_str() {
                Some(quoted) => self.semantic.resolve_name(&scope, quoted),
                None => self.semantic.resolve_expression(&scope, &argument),
            }
        })
    }

    fn add_body(&mut self, kwargs: &Parameter, class: Option<&DefinitionRef>, supplied: &Supplied) {
        let (function, name) = (&kwargs.owner, kwargs.get_name());
        let is_kwargs = |expression: &Expr| expression.as_name() == Some(name);
        let mut use_count = 0;
        for (_, stmt) in Body::new(function).find_statements(Prefilter::Word(name)) {
            self.keywords.is_complete &=
                *stmt != Stmt::Unknown || !function.module[Body::new(function).get_span()].contains(name);
            if stmt.find_expression(is_kwargs).is_none() {
                continue;
            }
            use_count += 1;
            if use_count > MAX_STATEMENTS {
                break;
            }
            // `if kwargs: raise TypeError(f"unexpected {kwargs}")` reads no key.
            if matches!(stmt, Stmt::If(test) if is_kwargs(test)) || is_rejection(stmt, name) {
                continue;
            }
            let mut understood = Vec::new();
            stmt.walk(&mut |expression| {
                if let Some(lookup) =
                    KeyLookup::from_expression(expression).filter(|lookup| is_kwargs(lookup.mapping))
                {
                    self.add_key(
                        function,
                        lookup.key,
                        lookup.key_span,
                        lookup.default.map(|default| default.span),
                    );
                    understood.push(lookup.mapping.span);
                } else if let Some((callee, arguments)) = expression.as_call() {
                    let unpacked = arguments
                        .iter()
                        .find(|it| matches!(it, Argument::Unpacked(value) if is_kwargs(value)));
                    if let Some(unpacked) = unpacked {
                        self.add_call(function, class, callee, arguments, supplied);
                        understood.push(unpacked.get_value().span);
                    } else if let ExprKind::Attribute(mapping, method) = &callee.kind
                        && method == "update"
                        && is_kwargs(mapping)
                    {
                        for argument in arguments {
                            match argument {
                                Argument::Keyword { name, name_span, .. } => {
                                    self.add_key(function, name, *name_span, None)
                                }
                                _ => self.keywords.is_complete = false,
                            }
                        }
                        understood.push(mapping.span);
                    } else if let ([only], Some("len")) = (arguments, callee.as_name()) {
                        understood.push(only.get_value().span);
                    }
                } else if is_kwargs(expression) {
                    self.keywords.is_complete &= understood.contains(&expression.span);
                }
                self.keywords.is_complete &= expression.kind != ExprKind::Unknown;
                true
            });
        }
        let reads_locals = || {
            Body::new(function).find_statements(Prefilter::Word("locals")).any(|(_, stmt)| {
                stmt.find_expression(|expression| expression.as_name() == Some("locals")).is_some()
            })
        };
        // A function that ignores its `**kwargs` documents those of its overrides.
        self.keywords.is_complete =
            self.keywords.is_complete && (1..=MAX_STATEMENTS).contains(&use_count) && !reads_locals();
    }

    fn add_key(&mut self, function: &DefinitionRef, key: &str, span: Span, default: Option<Span>) {
        self.keywords.items.push(Keyword {
            name: key.into(),
            owner: function.clone(),
            span,
            default,
            is_lookup: true,
        });
    }

    fn add_call(
        &mut self,
        function: &DefinitionRef,
        class: Option<&DefinitionRef>,
        callee: &Expr,
        arguments: &[Argument],
        supplied: &Supplied,
    ) {
        let resolution = self.semantic.resolve_callee(function, class, callee);
        let mut supplied = Supplied { keywords: supplied.keywords.clone(), ..Supplied::default() };
        for argument in arguments {
            match argument {
                Argument::Keyword { name, .. } => drop(supplied.keywords.insert(name.as_str().into())),
                Argument::Positional(Expr { kind: ExprKind::Starred(_), .. }) => supplied.has_starred = true,
                Argument::Positional(_) => supplied.positional_count += 1,
                Argument::Unpacked(_) => {}
            }
        }
        let method = resolution.as_function().filter(|function| function.is_method());
        if method.is_some_and(|method| {
            method.get_name() == "__new__" || self.semantic.is_unbound_call(function, callee, method)
        }) {
            supplied.positional_count = supplied.positional_count.saturating_sub(1);
        }
        let method_class = method.map(DefinitionRef::get_parent);
        let is_inherited = |class: &&DefinitionRef| {
            self.semantic.compute_mro(class).items.iter().any(|base| base.as_class() == method_class.as_ref())
        };
        let class = class.filter(|class| method.is_some() && is_inherited(class)).or(method_class.as_ref());
        self.add_resolution(&resolution, class, &supplied);
    }
}

/// A `raise` that does not pass `**name` on.
fn is_rejection(stmt: &Stmt, name: &str) -> bool {
    let is_unpacked =
        |argument: &Argument| matches!(argument, Argument::Unpacked(value) if value.as_name() == Some(name));
    matches!(stmt, Stmt::Raise(..))
        && stmt
            .find_expression(|it| {
                it.as_call().is_some_and(|(_, arguments)| arguments.iter().any(is_unpacked))
            })
            .is_none()
}
