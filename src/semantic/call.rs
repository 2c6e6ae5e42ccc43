//! Binds the arguments of a call to a signature.

use compact_str::CompactString;
use rustc_hash::FxHashSet;

use super::Signature;
use crate::source::Span;
use crate::syntax::ParameterKind;
use crate::syntax::ast::{Argument, ExprKind};

/// Spans are those of the arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BindError {
    UnknownKeyword { name: CompactString, span: Span },
    PositionalOnlyAsKeyword { name: CompactString, span: Span },
    MultipleValues { name: CompactString, span: Span },
    TooManyPositional { expected: usize, span: Span },
    MissingArguments(Vec<String>),
}

impl Signature {
    /// Why a call with `arguments` certainly fails; empty if it may succeed. Missing arguments are
    /// listed only where nothing else is wrong, since a wrong keyword causes them.
    pub fn bind_arguments(&self, arguments: &[Argument]) -> Vec<BindError> {
        let (mut errors, mut bound) = (Vec::new(), FxHashSet::default());
        if self.is_incomplete {
            return errors;
        }
        let is_unpacking = |argument: &Argument| {
            matches!(argument, Argument::Unpacked(_))
                || matches!(argument.get_value().kind, ExprKind::Starred(_))
        };
        let positional = arguments.iter().filter(|argument| matches!(argument, Argument::Positional(_)));
        let mut slots = self.iter_parameters().enumerate().filter(|(_, parameter)| parameter.is_positional());
        for argument in positional.take_while(|argument| !is_unpacking(argument)) {
            let Some((index, _)) = slots.next() else {
                if self.find_variadic(ParameterKind::VarPositional).is_none() {
                    errors.push(BindError::TooManyPositional {
                        expected: bound.len(),
                        span: argument.get_value().span,
                    });
                }
                break;
            };
            bound.insert(index);
        }
        for argument in arguments {
            let Argument::Keyword { name, name_span: span, .. } = argument else { continue };
            let index = self.find_index(name).filter(|&index| !self.get_parameter(index).is_variadic());
            let span = *span;
            match index {
                Some(index) if self.get_parameter(index).kind != ParameterKind::PositionalOnly => {
                    if !bound.insert(index) {
                        errors.push(BindError::MultipleValues { name: name.clone(), span });
                    }
                }
                _ if self.find_variadic(ParameterKind::VarKeyword).is_some() || self.has_other_name(name) => {
                }
                Some(_) => errors.push(BindError::PositionalOnlyAsKeyword { name: name.clone(), span }),
                None => errors.push(BindError::UnknownKeyword { name: name.clone(), span }),
            }
        }
        if errors.is_empty() && !arguments.iter().any(is_unpacking) {
            let missing = self
                .iter_parameters()
                .enumerate()
                .filter(|(index, it)| it.is_required && !bound.contains(index));
            let names: Vec<String> = missing.map(|(_, parameter)| parameter.get_name().into()).collect();
            errors.extend((!names.is_empty()).then_some(BindError::MissingArguments(names)));
        }
        errors
    }
}
