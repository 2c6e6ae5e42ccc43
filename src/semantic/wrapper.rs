//! Reads a decorator of the project, to learn what it does to the function that it receives.

use super::{Body, DecoratorEffect, DefinitionRef, KeyLookup, KnownSymbol, SemanticModel};
use crate::syntax::ast::{Argument, Expr, ExprKind, Stmt};
use crate::syntax::{ParameterKind, Prefilter};

/// Ends chains of local variables such as `a = wraps(f)(b)`.
const MAX_ALIAS_DEPTH: usize = 4;

impl SemanticModel<'_> {
    /// The effect of a function that returns its argument, a wrapper or another such decorator, or of a
    /// class whose `__call__` does.
    pub(super) fn get_effect_as_decorator(&self, decorator: &DefinitionRef) -> DecoratorEffect {
        let compute = || {
            let module = &decorator.module;
            if module
                .find_attribute_bindings(module.get_body_range(decorator.id), "__signature__")
                .next()
                .is_some()
            {
                return None;
            }
            if decorator.is_class() {
                let call = self.lookup_in_mro(&self.compute_mro(decorator).items, "__call__");
                let call = call
                    .as_function()
                    .filter(|call| call.get_header().is_some_and(|it| it.parameters.len() == 2))?;
                return Some(self.get_effect_as_decorator(call));
            }
            let get_effect = |returned| {
                self.find_result_effect(decorator, returned, 0).unwrap_or(DecoratorEffect::MayChangeAnything)
            };
            Body::new(decorator).iter_returned_values().map(get_effect).max()
        };
        let compute = || compute().unwrap_or(DecoratorEffect::MayChangeAnything);
        self.memoize(&self.decorator_effects, decorator, compute)
            .unwrap_or(DecoratorEffect::MayChangeAnything)
    }

    /// The effect of `decorator` where it returns `value`.
    fn find_result_effect(
        &self,
        decorator: &DefinitionRef,
        value: &Expr,
        depth: usize,
    ) -> Option<DecoratorEffect> {
        let find_effect = |inner: &Expr| {
            (depth < MAX_ALIAS_DEPTH).then(|| self.find_result_effect(decorator, inner, depth + 1))?
        };
        match &value.kind {
            ExprKind::Conditional { then, otherwise, .. } => {
                Some(find_effect(then)?.max(find_effect(otherwise)?))
            }
            ExprKind::Name(name) => {
                let signature = self.get_signature(decorator)?;
                // A class body calls its own decorator unbound, so the function takes the receiver's position.
                let unbound =
                    signature.receiver.as_ref().filter(|it| !matches!(it.get_name(), "self" | "cls"));
                let first = signature.iter_parameters().next().or(unbound);
                let effects =
                    decorator.find_bindings(name).into_iter().map(|binding| match binding.get_definition() {
                        Some(inner) => self.find_inner_function_effect(&decorator.with_id(inner)),
                        None if first.is_some_and(|first| binding.name == first.name_span) => {
                            Some(DecoratorEffect::None)
                        }
                        None => find_effect(&decorator.module.parse_expression(binding.get_value()?)),
                    });
                effects.collect::<Option<Vec<_>>>()?.into_iter().max()
            }
            ExprKind::Call(callee, arguments) => {
                let argument = |index: usize| arguments.get(index).map(Argument::get_value);
                if let Some((inner, _)) = callee.as_call()
                    && self.resolve_known_symbol(decorator, inner) == Some(KnownSymbol::Wraps)
                {
                    return find_effect(argument(0)?);
                }
                let callee = self.resolve_expression(decorator, callee);
                match callee.as_external() {
                    Some("typing.cast") => find_effect(argument(1)?),
                    Some("functools.update_wrapper") => find_effect(argument(0)?),
                    // `@decorator(option=1)` calls the decorator again.
                    Some("functools.partial") => {
                        let target = self.resolve_expression(decorator, argument(0)?);
                        let target = target.as_function()?;
                        Some(if target == decorator {
                            DecoratorEffect::None
                        } else {
                            self.get_effect_as_decorator(target)
                        })
                    }
                    _ => Some(
                        self.get_effect_as_decorator(callee.as_function()?).max(find_effect(argument(0)?)?),
                    ),
                }
            }
            _ => None,
        }
    }

    /// The effect of a wrapper, or of the decorator that a factory returns.
    fn find_inner_function_effect(&self, inner: &DefinitionRef) -> Option<DecoratorEffect> {
        let parameters = &inner.get_header().filter(|_| inner.is_function())?.parameters;
        let is_wraps =
            |(_, decorator): (_, super::Resolution)| decorator.get_known_symbol() == Some(KnownSymbol::Wraps);
        match parameters.as_slice() {
            [only]
                if only.kind != ParameterKind::VarPositional
                    && inner.module.get_decorator_range(inner.id).is_empty() =>
            {
                Some(self.get_effect_as_decorator(inner))
            }
            _ => self.resolve_decorators(inner).all(is_wraps).then(|| find_wrapper_effect(inner))?,
        }
    }
}

/// The effect of `def wrapper(self, *args, **kwargs)` if it passes exactly these to the function that it
/// wraps, and modifies neither.
fn find_wrapper_effect(wrapper: &DefinitionRef) -> Option<DecoratorEffect> {
    let (module, header, body) = (&wrapper.module, wrapper.get_header()?, Body::new(wrapper));
    let [leading @ .., args, kwargs] = header.parameters.as_slice() else { return None };
    if args.kind != ParameterKind::VarPositional || kwargs.kind != ParameterKind::VarKeyword {
        return None;
    }
    let (args, kwargs) = (&module[args.name], &module[kwargs.name]);
    let decorator = wrapper.get_parent();
    let is_wrapped = |callee: &Expr| {
        callee.as_name().is_some_and(|name| {
            decorator.get_header().is_some_and(|it| it.parameters.iter().any(|it| &module[it.name] == name))
        })
    };
    let is_forwarding_call = |expression: &Expr| match expression.as_call() {
        Some((
            callee,
            [
                given @ ..,
                Argument::Positional(Expr { kind: ExprKind::Starred(rest), .. }),
                Argument::Unpacked(keywords),
            ],
        )) => {
            is_wrapped(callee)
                && given
                    .iter()
                    .map(|it| it.get_value().as_name())
                    .eq(leading.iter().map(|it| Some(&module[it.name])))
                && rest.as_name() == Some(args)
                && keywords.as_name() == Some(kwargs)
        }
        _ => false,
    };
    // A named parameter may be renamed, or get another default.
    let is_receiver = |parameter: &crate::syntax::Parameter| parameter.default.is_none();
    if !leading.iter().all(is_receiver)
        || [args, kwargs].iter().any(|name| !body.find_assignments(name).is_empty())
    {
        return None;
    }
    let mut has_call = false;
    for (_, stmt) in body.find_statements(Prefilter::Word(kwargs)) {
        has_call |= stmt.find_expression(is_forwarding_call).is_some();
        let is_other_call = |it: &Expr| {
            it.as_call().is_some_and(|(callee, arguments)| {
                is_wrapped(callee) && arguments.iter().any(|it| it.get_value().as_name() == Some(kwargs))
            }) && !is_forwarding_call(it)
        };
        if may_modify_mapping(stmt, kwargs) || stmt.find_expression(is_other_call).is_some() {
            return None;
        }
    }
    let is_result = |value: &Expr| match &value.kind {
        ExprKind::Await(inner) => is_forwarding_call(inner),
        _ => is_forwarding_call(value),
    };
    let keeps_result = body.find_value_return().is_some()
        && body.iter_returned_values().all(is_result)
        && body.list_yields().is_empty();
    has_call.then_some(if keeps_result { DecoratorEffect::None } else { DecoratorEffect::MayChangeResult })
}

/// Whether `stmt` uses the dict `name` other than by unpacking it, formatting it or reading from it.
fn may_modify_mapping(stmt: &Stmt, name: &str) -> bool {
    let is_mapping = |expression: &Expr| expression.as_name() == Some(name);
    let targets = match stmt {
        Stmt::Assign { targets, .. } | Stmt::Delete(targets) => targets.as_slice(),
        Stmt::AugAssign { target, .. } => std::slice::from_ref(target),
        _ => &[],
    };
    let (mut use_count, mut read_count) = (0, 0);
    stmt.walk(&mut |expression| {
        use_count += usize::from(is_mapping(expression));
        read_count += match &expression.kind {
            ExprKind::Attribute(mapping, method) => usize::from(
                is_mapping(mapping) && matches!(method.as_str(), "get" | "items" | "keys" | "values"),
            ),
            ExprKind::Call(_, arguments) => arguments
                .iter()
                .filter(|it| matches!(it, Argument::Unpacked(value) if is_mapping(value)))
                .count(),
            ExprKind::FString(fields) => fields.iter().filter(|field| is_mapping(field)).count(),
            _ => usize::from(
                KeyLookup::from_expression(expression).is_some_and(|lookup| is_mapping(lookup.mapping)),
            ),
        };
        true
    });
    use_count > read_count || targets.iter().any(|target| target.find_expression(is_mapping).is_some())
}
