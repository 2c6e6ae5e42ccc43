//! Reads and sets attributes.

use super::builtins::{ANSIBLE_MODULE, CONSTRUCTOR};
use super::value::{Arguments, Descriptor, Object, Value};
use super::{Eval, Interpreter, raise};

/// What a class and its ancestors have under a name.
#[derive(Clone, Copy)]
pub(super) enum Member<'a> {
    Found(Value<'a>),
    /// An ancestor whose code is not read may have it.
    Unknown,
    Missing,
}

impl<'a> Interpreter<'a> {
    pub(super) fn get_attribute(&mut self, owner: Value<'a>, name: &'a str) -> Eval<'a> {
        self.find_attribute(owner, name)?.map_or_else(|| raise("AttributeError"), Ok)
    }

    /// `None` if the attribute is known to be missing.
    pub(super) fn find_attribute(&mut self, owner: Value<'a>, name: &'a str) -> Eval<'a, Option<Value<'a>>> {
        let member = match (owner, self.get_object(owner)) {
            (Value::Unknown, _) => return Ok(Some(Value::Unknown)),
            (Value::None, _) => return Ok(None),
            (Value::External(dotted), _) => {
                let dotted = self.new_string(format!("{dotted}.{name}"))?.as_str();
                return dotted.map_or(Ok(Value::Unknown), |dotted| self.resolve_external(dotted)).map(Some);
            }
            (_, Some(&Object::Module(file, scope))) => {
                return self.get_module_attribute(file, scope, name).map(Some);
            }
            (_, Some(Object::Instance(_))) => return self.find_instance_attribute(owner, name),
            (_, Some(Object::Class(_))) => self.find_class_attribute(owner, name)?,
            (_, Some(&Object::Super(class, receiver))) => {
                return self.find_inherited_attribute(class, receiver, name);
            }
            _ => Member::Unknown,
        };
        self.bind_member(member, owner, name)
    }

    fn find_class_attribute(&mut self, class: Value<'a>, name: &'a str) -> Eval<'a, Member<'a>> {
        let mro = self.compute_mro(class)?;
        let is_enum = |base: &Value<'a>| matches!(base, Value::External(base) if base.starts_with("enum."));
        if mro.iter().any(is_enum) { Ok(Member::Unknown) } else { self.find_member_in(&mro, name) }
    }

    fn find_instance_attribute(&mut self, owner: Value<'a>, name: &'a str) -> Eval<'a, Option<Value<'a>>> {
        let Some(Object::Instance(instance)) = self.get_object(owner) else { return Ok(None) };
        let (class, is_open) = (Value::Object(instance.class), instance.is_open);
        if let Some(&own) = instance.attributes.get(name) {
            return Ok(Some(own));
        }
        let member = match self.find_member(class, name)? {
            _ if name == "__class__" => return Ok(Some(class)),
            Member::Found(value) if is_open && value.is_scalar() => Member::Unknown,
            Member::Missing if is_open => Member::Unknown,
            Member::Missing if !name.starts_with("__") => match self.find_member(class, "__getattr__")? {
                Member::Found(fallback) => {
                    return self.call(fallback, Arguments::from_values([owner, Value::Str(name)])).map(Some);
                }
                other => other,
            },
            member => member,
        };
        self.bind_member(member, owner, name)
    }

    fn find_inherited_attribute(
        &mut self,
        class: Value<'a>,
        receiver: Value<'a>,
        name: &'a str,
    ) -> Eval<'a, Option<Value<'a>>> {
        let mro = self.compute_mro(self.get_class(receiver).unwrap_or(class))?;
        let member = match mro.iter().position(|&ancestor| ancestor == class) {
            Some(position) => self.find_member_in(&mro[position + 1..], name)?,
            None => Member::Unknown,
        };
        match (member, name) {
            (Member::Missing, "__init__") => Ok(Some(Value::External("object.__init__"))),
            _ => self.bind_member(member, receiver, name),
        }
    }

    pub(super) fn find_member(&mut self, class: Value<'a>, name: &'a str) -> Eval<'a, Member<'a>> {
        let mro = self.compute_mro(class)?;
        self.find_member_in(&mro, name)
    }

    fn find_member_in(&mut self, mro: &[Value<'a>], name: &'a str) -> Eval<'a, Member<'a>> {
        let mut fallback = Member::Missing;
        for &class in mro {
            match self.get_object(class) {
                Some(Object::Class(class)) => {
                    if let Some(member) = self.find_own_variable(class.body, name)? {
                        return self.force_value(member).map(Member::Found);
                    }
                }
                _ if class != Value::External(ANSIBLE_MODULE) => return Ok(Member::Unknown),
                _ if name == "__init__" => return Ok(Member::Found(Value::External(CONSTRUCTOR))),
                // A mixin after `AnsibleModule` is there to add names, not to be hidden by it.
                _ => fallback = Member::Unknown,
            }
        }
        Ok(fallback)
    }

    /// A class's member as seen from `owner`, which is that class or an instance.
    fn bind_member(
        &mut self,
        member: Member<'a>,
        owner: Value<'a>,
        name: &'a str,
    ) -> Eval<'a, Option<Value<'a>>> {
        let value = match member {
            Member::Found(value) => value,
            Member::Missing if !(name.starts_with("__") && name.ends_with("__")) => return Ok(None),
            _ => return Ok(Some(self.new_object(Object::Method(owner, name)))),
        };
        let is_instance = matches!(self.get_object(owner), Some(Object::Instance(_)));
        let (function, receiver) = match self.get_object(value) {
            Some(&Object::Descriptor(Descriptor::StaticMethod, function)) => return Ok(Some(function)),
            Some(&Object::Descriptor(Descriptor::ClassMethod, function)) => {
                (function, self.get_class(owner).unwrap_or(owner))
            }
            Some(&Object::Descriptor(Descriptor::Property, getter)) if is_instance => {
                return self.call(getter, Arguments::from_values([owner])).map(Some);
            }
            Some(Object::Function(..)) if is_instance => (value, owner),
            None if is_instance && value == Value::External(CONSTRUCTOR) => (value, owner),
            // It may be a method under an unknown decorator, which could change its owner.
            Some(Object::Unknown) => return Ok(Some(self.new_object(Object::Method(owner, name)))),
            _ => return Ok(Some(value)),
        };
        Ok(Some(self.new_object(Object::Bound(function, Box::new(Arguments::from_values([receiver]))))))
    }

    pub(super) fn set_attribute(
        &mut self,
        owner: Value<'a>,
        name: &'a str,
        value: Value<'a>,
    ) -> Eval<'a, ()> {
        let mut value = self.give_identity(value);
        match self.get_object(owner) {
            Some(Object::Class(class)) => self.assign_name(class.body, name, value),
            Some(&Object::Module(_, scope)) => self.assign_name(scope, name, value),
            Some(Object::Instance(instance)) => {
                let class = Value::Object(instance.class);
                let has_setter = matches!(self.find_member(class, name)?, Member::Found(member)
                    if matches!(self.get_object(member), Some(Object::Descriptor(Descriptor::Property, _))));
                if has_setter {
                    self.escape([owner, value]);
                    return Ok(());
                }
                if matches!(self.find_member(class, "__setattr__")?, Member::Found(_)) {
                    self.escape([value]);
                    value = self.give_identity(Value::Unknown);
                }
                if let Some(Object::Instance(instance)) = self.get_object_mut(owner) {
                    instance.attributes.insert(name, value);
                }
            }
            _ => self.escape([value]),
        }
        Ok(())
    }
}
