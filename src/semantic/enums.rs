//! The members of an Enum, as the `enum` module selects them.

use std::rc::Rc;

use super::{ClassBase, Constant, DefinitionRef, KnownSymbol, Partial, Resolution, SemanticModel, Symbol};
use crate::source::Span;
use crate::syntax::ast::{Expr, ExprKind};
use crate::syntax::binding::BindingKind;

#[derive(Clone, Debug, PartialEq)]
pub struct EnumMember {
    pub name: String,
    /// In the file of the class.
    pub name_span: Span,
    /// `None` if it is computed.
    pub value: Option<Constant>,
    /// It repeats an earlier member's value, so iteration skips it.
    pub is_alias: bool,
}

impl SemanticModel<'_> {
    /// The members in order, or `None` if `class` is not known to be an Enum.
    pub fn collect_enum_members(&self, class: &DefinitionRef) -> Option<Rc<Partial<EnumMember>>> {
        self.memoize(&self.enum_members, class, || self.compute_enum_members(class).map(Rc::new)).flatten()
    }

    /// Whether `_missing_` lets the Enum `class` accept other values than its members'.
    pub(super) fn has_lenient_lookup(&self, class: &DefinitionRef) -> bool {
        let mro = self.compute_mro(class);
        let defines_hook = |base: &&DefinitionRef| !base.find_bindings("_missing_").is_empty();
        mro.items.iter().filter_map(ClassBase::as_class).find(defines_hook).is_some_and(|base| {
            let hook = self.resolve_name(base, "_missing_");
            hook.as_function()
                .is_none_or(|function| super::Body::new(function).iter_returned_values().next().is_some())
        })
    }

    fn compute_enum_members(&self, class: &DefinitionRef) -> Option<Partial<EnumMember>> {
        let is_enum = |base| {
            matches!(base, KnownSymbol::Enum | KnownSymbol::StrEnum | KnownSymbol::Flag).then_some(base)
        };
        let base = self.find_known_base(class, is_enum)?;
        let (module, mro) = (&class.module, self.compute_mro(class));
        let defines = |name| {
            mro.items.iter().filter_map(ClassBase::as_class).any(|it| !it.find_bindings(name).is_empty())
        };
        let (has_custom_values, has_custom_auto) = (defines("__new__"), defines("_generate_next_value_"));
        let is_str = mro
            .items
            .iter()
            .any(|base| matches!(base, ClassBase::External(name) if &**name == "builtins.str"));
        let mut members: Partial<EnumMember> =
            Partial { items: Vec::new(), is_complete: !defines("_ignore_") };
        let mut seen_values = rustc_hash::FxHashSet::default();
        for binding in module.list_bindings(class.id) {
            let name = &module[binding.name];
            if name.starts_with("__") || name.len() > 2 && name.starts_with('_') && name.ends_with('_') {
                continue;
            }
            let expression = match binding.kind {
                BindingKind::Assignment { value, .. } => module.parse_expression(value),
                BindingKind::Definition(id)
                    if self.has_decorator(&class.with_id(id), KnownSymbol::EnumMember) =>
                {
                    Expr { span: binding.name, kind: ExprKind::Unknown }
                }
                BindingKind::Annotation(_) | BindingKind::Definition(_) => {
                    // A stub declares members by annotation.
                    members.is_complete &= !class.is_in_stub() || binding.get_definition().is_some();
                    continue;
                }
                _ => {
                    members.is_complete = false;
                    continue;
                }
            };
            match self.is_enum_member_value(class, &expression) {
                Some(true) => members.is_complete &= !binding.is_conditional,
                is_member => {
                    members.is_complete &= is_member.is_some();
                    continue;
                }
            }
            let call = expression
                .as_call()
                .map(|(callee, arguments)| (self.resolve_known_symbol(class, callee), arguments));
            let value = match call {
                _ if has_custom_values => None,
                Some((Some(KnownSymbol::EnumAuto), _))
                    if has_custom_auto || is_str && base != KnownSymbol::StrEnum =>
                {
                    None
                }
                Some((Some(KnownSymbol::EnumAuto), _)) => compute_auto_value(base, name, &members.items),
                Some((Some(KnownSymbol::EnumMember), [argument])) => {
                    self.evaluate_constant(class, argument.get_value())
                }
                _ => self.evaluate_constant(class, &expression),
            };
            // A mixed-in type is called with a tuple's items.
            let value = match value {
                Some(Constant::Sequence(_, items)) if is_str || base == KnownSymbol::StrEnum => {
                    items.first().filter(|_| items.len() == 1).cloned()
                }
                value => value,
            };
            let names_member = || {
                self.resolve_expression(class, &expression).as_variable().is_some_and(|it| it.scope == *class)
            };
            let is_alias = match &value {
                Some(Constant::Sequence(..)) | None => expression.as_name().is_some() && names_member(),
                Some(value) => !seen_values.insert(format!("{value:?}")),
            };
            members.items.push(EnumMember { name: name.into(), name_span: binding.name, value, is_alias });
        }
        members.is_complete &= self.find_open_class_reason(class).is_none()
            || !members.items.is_empty() && !has_generated_members(class);
        Some(members)
    }

    /// Descriptors are not members. `None` if the value may be one.
    fn is_enum_member_value(&self, class: &DefinitionRef, value: &Expr) -> Option<bool> {
        match &value.kind {
            ExprKind::Lambda(..) => Some(false),
            ExprKind::Name(_) | ExprKind::Attribute(..) => {
                Some(self.resolve_expression(class, value).as_function().is_none())
            }
            ExprKind::Call(callee, _) => match self.resolve_expression(class, callee) {
                Resolution::Resolved(Symbol::Class(callee)) => {
                    let mro = self.compute_mro(&callee);
                    match self.lookup_in_mro(&mro.items, "__get__") {
                        Resolution::Undefined => Some(true),
                        found => found.is_bound().then_some(false),
                    }
                }
                callee @ Resolution::External(_) => Some(!matches!(
                    callee.get_known_symbol(),
                    Some(
                        KnownSymbol::EnumNonmember
                            | KnownSymbol::Property
                            | KnownSymbol::StaticMethod
                            | KnownSymbol::ClassMethod
                            | KnownSymbol::PartialMethod
                    )
                )),
                _ => None,
            },
            _ => Some(true),
        }
    }
}

/// Whether the class body writes to its own namespace, as in `vars()[name] = value`.
fn has_generated_members(class: &DefinitionRef) -> bool {
    let is_namespace_call = |it: &Expr| {
        it.as_call().is_some_and(|(callee, _)| matches!(callee.as_name(), Some("vars" | "locals")))
    };
    class
        .module
        .iter_own_statements(class.id)
        .any(|id| class.module.get_stmt(id).find_expression(is_namespace_call).is_some())
}

fn compute_auto_value(base: KnownSymbol, name: &str, earlier: &[EnumMember]) -> Option<Constant> {
    match (base, earlier.last().map(|member| &member.value)) {
        (KnownSymbol::StrEnum, _) => Some(Constant::Str(name.to_lowercase().into())),
        (_, None) => Some(Constant::Int(1)),
        // Python versions differ where the values do not ascend.
        (KnownSymbol::Enum, Some(Some(Constant::Int(last)))) if *last == earlier.len() as i64 => {
            Some(Constant::Int(last + 1))
        }
        _ => None,
    }
}
