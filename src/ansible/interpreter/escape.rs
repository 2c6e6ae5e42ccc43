//! Makes unknown all that unknown code can change through the values that it receives.

use rustc_hash::FxHashSet;

use super::value::{Class, Code, GeneratorCode, Instance, Object, ObjectId, SequenceKind, Value, Variables};
use super::{BYTES_PER_STEP, Frame, Interpreter};
use crate::source::Span;
use crate::syntax::ast::{ExprKind, Stmt};
use crate::syntax::{DefinitionId, StatementKind, TokenKind, Tokens};

/// What some values lead to.
#[derive(Default)]
pub(super) struct Reachable<'a> {
    pub(super) objects: FxHashSet<ObjectId>,
    /// The variables that the code among the objects names, by their scope.
    pub(super) variables: FxHashSet<(ObjectId, &'a str)>,
    /// The variables that generator expressions among the objects bind with `:=`.
    bound_variables: Vec<(ObjectId, &'a str)>,
    /// The functions and classes among the objects, which unknown code may call.
    functions: Vec<(Frame<'a>, DefinitionId)>,
}

impl<'a> Interpreter<'a> {
    pub(super) fn escape(&mut self, values: impl IntoIterator<Item = Value<'a>>) {
        let is_relevant = |value: &Value<'a>| {
            self.get_object(*value).is_some_and(|object| !matches!(object, Object::Unknown))
        };
        let roots: Vec<Value<'a>> = values.into_iter().filter(is_relevant).collect();
        if roots.is_empty() {
            return;
        }
        let Reachable { objects, functions, bound_variables, .. } = self.collect_reachable(roots);
        for id in objects {
            match &self[id] {
                Object::Sequence(SequenceKind::Tuple, _) => {}
                Object::Dict(_) | Object::Sequence(..) | Object::Generator(..) => {
                    self[id] = Object::Unknown;
                }
                &Object::Instance(Instance { class, .. }) => {
                    self[id] =
                        Object::Instance(Instance { class, attributes: Variables::default(), is_open: true });
                }
                Object::Deferred(_, None) => drop(self.escaped_deferred.insert(id)),
                _ => {}
            }
        }
        self.volatile_variables.extend(bound_variables);
        functions.into_iter().for_each(|(frame, function)| self.mark_assigned_variables(frame, function));
    }

    /// For an operation whose unknown result may be, or hold, any item of `container`.
    pub(super) fn escape_items(&mut self, container: Value<'a>) {
        let items: Vec<Value<'a>> = match self.get_object(container) {
            Some(object @ (Object::Dict(_) | Object::Sequence(..))) => object.iter_contents().collect(),
            Some(_) => vec![container],
            None => return,
        };
        self.steps += items.len();
        self.escape(items);
    }

    pub(super) fn collect_reachable(&mut self, mut pending: Vec<Value<'a>>) -> Reachable<'a> {
        let mut reachable = Reachable::default();
        while let Some(value) = pending.pop() {
            self.steps += 1;
            let Value::Object(id) = value else { continue };
            if !reachable.objects.insert(id) {
                continue;
            }
            match &self[id] {
                container @ (Object::Dict(_) | Object::Sequence(..)) => {
                    pending.extend(container.iter_contents())
                }
                Object::Instance(instance) => {
                    pending
                        .extend(instance.attributes.values().copied().chain([Value::Object(instance.class)]));
                }
                Object::Class(class) => {
                    pending.extend(&class.bases);
                    let Class { module, definition, body, .. } = *class;
                    pending.extend(self.collect_containers(body));
                    pending.extend(self.find_own_variable(body, "__call__").ok().flatten());
                    let frame = Frame { module, index: None, scope: self.get_enclosing_scope(body) };
                    pending.extend(self.collect_changed_containers(frame, definition));
                    reachable.functions.push((frame, definition));
                }
                &Object::Module(_, scope) => pending.extend(self.collect_containers(scope)),
                &Object::Function(frame, Code::Lambda(_, body), _) => {
                    pending.extend(self.collect_named_objects(frame, [body.span], &mut reachable));
                }
                &Object::Generator(frame, GeneratorCode::Expression(_, span, iterable)) => {
                    pending.extend(
                        self.collect_named_objects(frame, [span], &mut reachable)
                            .into_iter()
                            .chain([iterable]),
                    );
                    let source_text = &frame.module[span];
                    for (offset, _) in source_text.match_indices(":=") {
                        let name = source_text[..offset]
                            .trim_end()
                            .rsplit(is_not_in_name)
                            .next()
                            .unwrap_or_default();
                        reachable
                            .bound_variables
                            .extend(self.iter_scopes(frame.scope).map(|scope| (scope, name)));
                    }
                }
                &(Object::Function(frame, Code::Def(function), _)
                | Object::Generator(frame, GeneratorCode::Function(function))) => {
                    let body = &frame.module.get_statements()[frame.module.get_body_range(function)];
                    pending.extend(self.collect_named_objects(
                        frame,
                        body.iter().map(|statement| statement.span),
                        &mut reachable,
                    ));
                    reachable.functions.push((frame, function));
                }
                Object::Bound(callee, arguments) => pending.extend(arguments.iter_values().chain([*callee])),
                Object::Method(inner, _)
                | Object::Super(_, inner)
                | Object::Descriptor(_, inner)
                | Object::Deferred(_, Some(inner)) => pending.push(*inner),
                Object::Unknown | Object::Scope(_) | Object::Deferred(_, None) => {}
            }
        }
        reachable
    }

    /// The containers that the variables of `scope` hold, or may hold once they are evaluated.
    fn collect_containers(&mut self, scope: ObjectId) -> Vec<Value<'a>> {
        let mut values = self.collect_lazy_data(scope);
        values.extend(self.get_scope(scope).variables.values());
        values.retain(|&value| {
            matches!(
                self.get_object(value),
                Some(Object::Dict(_) | Object::Sequence(..) | Object::Deferred(_, Some(_)))
            )
        });
        values
    }

    /// The outer objects that the code at `spans` names, and so could change or call.
    fn collect_named_objects(
        &mut self,
        frame: Frame<'a>,
        spans: impl IntoIterator<Item = Span>,
        reachable: &mut Reachable<'a>,
    ) -> Vec<Value<'a>> {
        let mut names = FxHashSet::default();
        for span in spans {
            self.steps += 1 + span.len() / BYTES_PER_STEP;
            let mut follows_dot = false;
            for token in Tokens::new(frame.module.get_text(), span) {
                if token.kind == TokenKind::Name && !follows_dot {
                    names.insert(&frame.module[token.span]);
                }
                follows_dot = token.kind == TokenKind::Symbol(b'.');
            }
        }
        let scope = self.get_enclosing_scope(frame.scope);
        let mut values = Vec::new();
        for name in names {
            // A limit that is reached here ends the evaluation at its next step.
            if let Ok(Some(value)) = self.find_variable(scope, name) {
                reachable.variables.extend(self.iter_scopes(scope).map(|scope| (scope, name)));
                values.push(value);
            }
        }
        values
    }

    /// The outer containers that a statement of the class starts with, as `NAMES.append(x)` and
    /// `SPEC[x] = y` do. Methods only read most of the others that they name.
    fn collect_changed_containers(&mut self, frame: Frame<'a>, class: DefinitionId) -> Vec<Value<'a>> {
        let statements = &frame.module.get_statements()[frame.module.get_body_range(class)];
        self.steps += statements.len() / 8;
        let mut containers = Vec::new();
        for statement in statements.iter().filter(|statement| statement.kind == StatementKind::Other) {
            let source_text = &frame.module[statement.span];
            let (name, rest) = split_first_name(source_text.strip_prefix("del ").unwrap_or(source_text));
            if name != "self" && rest.starts_with(['.', '[']) {
                let value = self.find_variable(frame.scope, name).ok().flatten();
                containers.extend(value.filter(|&value| {
                    matches!(self.get_object(value), Some(Object::Dict(_) | Object::Sequence(..)))
                }));
            }
        }
        containers
    }

    /// Unknown code may call `function`, or a method of that class, at any later time, so the variables of other scopes that it
    /// assigns stay unknown, whatever is assigned to them afterwards.
    fn mark_assigned_variables(&mut self, frame: Frame<'a>, function: DefinitionId) {
        let module = frame.module;
        let may_assign = |&id: &usize| {
            matches!(module.get_statements()[id].kind, StatementKind::Other | StatementKind::Declaration)
        };
        for id in module.get_body_range(function).filter(may_assign) {
            let (first_name, rest) = split_first_name(&module[module.get_statements()[id].span]);
            let owner = match first_name {
                "global" | "nonlocal" => None,
                _ if first_name == "self"
                    || !rest.starts_with('.')
                    || !rest.split('(').next().unwrap_or(rest).contains('=') =>
                {
                    continue;
                }
                _ => match self.find_attribute_scope(frame.scope, first_name) {
                    None => continue,
                    owner => owner,
                },
            };
            let targets = match module.get_stmt(id) {
                Stmt::Global(names) | Stmt::Nonlocal(names) => {
                    let scopes: Vec<ObjectId> = self.iter_scopes(frame.scope).collect();
                    self.volatile_variables.extend(
                        scopes.iter().flat_map(|&scope| names.iter().map(move |name| (scope, name.as_str()))),
                    );
                    continue;
                }
                Stmt::Assign { targets, .. } => &targets[..],
                Stmt::AugAssign { target, .. } => std::slice::from_ref(target),
                _ => continue,
            };
            for target in targets {
                if let (Some(owner), ExprKind::Attribute(_, name)) = (owner, &target.kind) {
                    self.volatile_variables.insert((owner, name));
                }
            }
        }
    }

    /// The scope that holds the attributes of the class or module `name`.
    fn find_attribute_scope(&mut self, scope: ObjectId, name: &'a str) -> Option<ObjectId> {
        let value = self.find_variable(scope, name).ok()??;
        let value = self.force_value(value).ok()?;
        match self.get_object(value)? {
            Object::Class(class) => Some(class.body),
            &Object::Module(_, scope) => Some(scope),
            _ => None,
        }
    }
}

fn is_not_in_name(character: char) -> bool {
    !character.is_alphanumeric() && character != '_'
}

fn split_first_name(source_text: &str) -> (&str, &str) {
    source_text.split_at(source_text.find(is_not_in_name).unwrap_or(source_text.len()))
}
