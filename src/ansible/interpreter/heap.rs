//! Creates objects, and gives access to them.

use rustc_hash::FxHashSet;

use super::value::{Dict, Items, Object, ObjectId, Scope, SequenceKind, Value};
use super::{Eval, Interpreter};

impl<'a> Interpreter<'a> {
    #[inline]
    pub(super) fn allocate(&mut self, object: Object<'a>) -> ObjectId {
        self.steps += 1;
        let refers_to_scope = matches!(
            object,
            Object::Function(..)
                | Object::Generator(..)
                | Object::Class(_)
                | Object::Deferred(..)
                | Object::Module(..)
        );
        self.closure_count += usize::from(refers_to_scope);
        self.heap.push(object);
        ObjectId::new(self.heap.len() - 1, self.is_binding_lazily)
    }

    pub(super) fn new_object(&mut self, object: Object<'a>) -> Value<'a> {
        Value::Object(self.allocate(object))
    }

    pub(super) fn new_string(&mut self, text: String) -> Eval<'a> {
        self.consume_fuel_for_bytes(text.len())?;
        Ok(if text.len() > self.max_string_bytes {
            Value::Unknown
        } else {
            Value::Str(self.storage.strings.alloc(text))
        })
    }

    pub(super) fn new_dict(&mut self, dict: Dict<'a>) -> Value<'a> {
        self.new_object(Object::Dict(dict))
    }

    pub(super) fn new_sequence(&mut self, kind: SequenceKind, mut items: Items<'a>) -> Value<'a> {
        if kind == SequenceKind::Set {
            let mut seen = FxHashSet::default();
            items.known.retain(|item| item.as_key().is_none_or(|key| seen.insert(key)));
            // Any other member may equal one of its other members.
            items.is_open |= items.known.len() > seen.len();
        }
        self.new_object(Object::Sequence(kind, items))
    }

    pub(super) fn new_list(&mut self, items: Items<'a>) -> Value<'a> {
        self.new_sequence(SequenceKind::List, items)
    }

    pub(super) fn new_tuple(&mut self, items: impl IntoIterator<Item = Value<'a>>) -> Value<'a> {
        self.new_sequence(SequenceKind::Tuple, items.into_iter().collect())
    }

    pub(super) fn new_scope(&mut self, parent: Option<ObjectId>) -> ObjectId {
        let mut scope = match self.released_scopes.pop() {
            Some(Object::Scope(scope)) => scope,
            _ => Box::<Scope<'a>>::default(),
        };
        scope.parent = parent;
        self.allocate(Object::Scope(scope))
    }

    /// Reuses the memory of a finished call's scope, to which nothing refers.
    pub(super) fn release_scope(&mut self, id: ObjectId) {
        let mut object = std::mem::replace(&mut self.heap[id.index()], Object::Unknown);
        if let Object::Scope(scope) = &mut object {
            scope.variables.clear();
            scope.stars.clear();
            scope.nonlocal_scopes.clear();
        }
        self.released_scopes.push(object);
    }

    #[inline]
    pub(super) fn get_object(&self, value: Value<'a>) -> Option<&Object<'a>> {
        if let Value::Object(id) = value { Some(&self[id]) } else { None }
    }

    pub(super) fn get_object_mut(&mut self, value: Value<'a>) -> Option<&mut Object<'a>> {
        if let Value::Object(id) = value { Some(&mut self[id]) } else { None }
    }

    #[inline]
    pub(super) fn get_scope(&self, id: ObjectId) -> &Scope<'a> {
        let Object::Scope(scope) = &self[id] else { unreachable!("a scope is never replaced") };
        scope
    }

    pub(super) fn get_scope_mut(&mut self, id: ObjectId) -> &mut Scope<'a> {
        let Object::Scope(scope) = &mut self[id] else { unreachable!("a scope is never replaced") };
        scope
    }

    /// `value` as a variable holds it: later uses must all mean the same unknown.
    #[inline]
    pub(super) fn give_identity(&mut self, value: Value<'a>) -> Value<'a> {
        if matches!(value, Value::Unknown) { self.new_object(Object::Unknown) } else { value }
    }

    /// A dict to put entries into. An unknown that is used so is a dict with unknown other entries.
    pub(super) fn get_dict_mut(&mut self, value: Value<'a>) -> Option<&mut Dict<'a>> {
        let object = self.get_object_mut(value)?;
        if matches!(object, Object::Unknown) {
            *object = Object::Dict(Dict::new_open());
        }
        if let Object::Dict(dict) = object { Some(dict) } else { None }
    }

    /// Records that `view` reads `container` later, so that it becomes unknown when that changes.
    pub(super) fn register_view(&mut self, container: Value<'a>, view: Value<'a>) {
        if let (Value::Object(container), Value::Object(view)) = (container, view) {
            self.container_views.entry(container).or_default().push(view);
        }
    }

    pub(super) fn invalidate_views(&mut self, container: ObjectId) {
        // A chain of iterators may be long, so this does not recurse.
        let mut pending = self.container_views.remove(&container).unwrap_or_default();
        while let Some(view) = pending.pop() {
            pending.extend(self.container_views.remove(&view).unwrap_or_default());
            self[view] = Object::Unknown;
        }
    }
}
