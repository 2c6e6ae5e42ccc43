//! Reads the arguments of `AnsibleModule` into a [`Spec`].

use super::value::{Arguments, Object, Origin, SequenceKind, Slot, Value};
use super::{BYTES_PER_STEP, Eval, Frame, Interpreter, MAX_DEPTH};
use crate::ansible::FileSpan;
use crate::ansible::spec::{Field, FieldValue, Spec, SpecField, SpecOption};
use crate::ansible::tables::{get_tables, is_type_name};
use crate::syntax::{DefinitionId, ParsedModule, StatementId};
use crate::yaml::Data;

/// The index of `add_file_common_args` among the arguments. Up to Ansible 2.9 it came one later, and
/// a list had this index.
const FILE_FLAG_INDEX: usize = 6;
/// An option takes as much memory as several steps do.
const STEPS_PER_OPTION: usize = 8;

fn locate_origin(origin: Origin<'_>) -> Option<FileSpan> {
    origin.map(|(module, span)| FileSpan { source: module.get_source().clone(), span })
}

impl<'a> Interpreter<'a> {
    pub(super) fn capture_spec(&mut self, arguments: &Arguments<'a>) -> Eval<'a, Spec> {
        let positional = &arguments.positional.known;
        let get_keyword = |name| arguments.keywords.get(name).map(Slot::read);
        let options = positional.first().copied().or(get_keyword("argument_spec"));
        let mut spec = self.read_options(options.unwrap_or(Value::Unknown))?;
        let positional_flag = match positional.get(FILE_FLAG_INDEX..).unwrap_or_default() {
            [flag, ..] if matches!(flag, Value::Bool(_)) || !self.is_definite(*flag) => Some(*flag),
            [_, flag, ..] => Some(*flag),
            _ => None,
        };
        let default_flag = (!arguments.is_open()).then_some(false);
        match get_keyword("add_file_common_args")
            .or(positional_flag)
            .map_or(default_flag, |flag| self.get_truth(flag))
        {
            Some(true) => {
                let common = self.read_file_common_arguments()?;
                spec.add_missing(common);
            }
            Some(false) => {}
            None => spec.is_complete = false,
        }
        spec.accepts_any_option = get_keyword("check_invalid_arguments") == Some(Value::Bool(false));
        Ok(spec)
    }

    /// The list differs between releases, so that of the ansible-core on disk comes first.
    fn read_file_common_arguments(&mut self) -> Eval<'a, Spec> {
        let core = self.search_paths.find_core();
        if let Some(module) =
            core.and_then(|core| self.cache.files.load_module(&core.join("module_utils/basic.py")))
        {
            let module: &'a ParsedModule = self.storage.modules.alloc(module);
            let mut statements = module.iter_block(module.get_body_range(DefinitionId::MODULE));
            let find_value = |id: StatementId| {
                const NAME: &str = "FILE_COMMON_ARGUMENTS";
                module[module.get_statements()[id].span].starts_with(NAME).then_some(())?;
                module.read_assignment(id).filter(|assignment| &module[assignment.target] == NAME)?.value
            };
            if let Some(span) = statements.find_map(find_value) {
                let frame = Frame { module, index: None, scope: self.new_scope(None) };
                let common = self.evaluate_span(frame, span)?;
                return self.read_options(common);
            }
        }
        let create_option = |fields: &Data| {
            let get_value = |field: Field| {
                fields.get(field.get_key()).cloned().map_or(FieldValue::Absent, FieldValue::Known)
            };
            SpecOption {
                fields: Field::ALL.map(|field| SpecField { value: get_value(field), location: None }),
                ..SpecOption::default()
            }
        };
        let options = get_tables()
            .file_common_arguments
            .iter()
            .map(|(name, fields)| (name.into(), create_option(fields)));
        Ok(Spec { options: options.collect(), is_complete: true, ..Spec::default() })
    }

    fn read_options(&mut self, options: Value<'a>) -> Eval<'a, Spec> {
        let Some(Object::Dict(dict)) = self.get_object(options) else { return Ok(Spec::default()) };
        let mut spec = Spec { is_complete: !dict.is_open, ..Spec::default() };
        spec.options.reserve_exact(dict.slots.len());
        let slots = dict.slots.to_vec();
        for slot in slots {
            let Value::Str(name) = slot.key else {
                spec.is_complete = false;
                continue;
            };
            self.consume_fuel(STEPS_PER_OPTION + name.len() / BYTES_PER_STEP)?;
            let option = spec.options.entry(name.into()).or_default();
            self.run_nested(|interpreter| interpreter.read_option(&slot, option))?;
        }
        Ok(spec)
    }

    fn read_option(&mut self, entry: &Slot<'a>, option: &mut SpecOption) -> Eval<'a, ()> {
        let (slots, is_open) = match self.get_object(entry.value) {
            Some(Object::Dict(dict)) => (&dict.slots[..], dict.is_open),
            _ => (&[][..], true),
        };
        let omitted = if is_open { Value::Unknown } else { Value::None };
        let mut field_values = [omitted; Field::ALL.len()];
        let [mut suboptions, mut fallback, mut removed_in_version, mut removed_at_date] = [omitted; 4];
        for slot in slots {
            let value = if slot.may_be_overwritten { Value::Unknown } else { slot.value };
            match slot.key.as_str().unwrap_or_default() {
                "options" => suboptions = value,
                "fallback" => fallback = value,
                "removed_in_version" => removed_in_version = value,
                "removed_at_date" => removed_at_date = value,
                key => {
                    let Some(field) = Field::from_key(key) else { continue };
                    field_values[field as usize] = value;
                    option.fields[field as usize].location = locate_origin(slot.origin);
                }
            }
        }
        self.steps += slots.len() / 4;
        for (field, value) in
            Field::ALL.into_iter().zip(field_values).filter(|(_, value)| !matches!(value, Value::None))
        {
            option.fields[field as usize].value = self.read_field(field, value)?;
        }
        if suboptions != Value::None {
            option.suboptions = Some(Box::new(self.read_options(suboptions)?));
        }
        option.location = locate_origin(entry.origin);
        option.may_be_overwritten = entry.may_be_overwritten;
        option.may_be_undocumented =
            [removed_in_version, removed_at_date].iter().any(|&value| self.get_truth(value) != Some(false));
        option.may_have_fallback = fallback != Value::None;
        option.has_builtin_type = matches!(field_values[Field::Type as usize], Value::External(_));
        Ok(())
    }

    fn read_field(&mut self, field: Field, value: Value<'a>) -> Eval<'a, FieldValue> {
        let data = match (field, value) {
            // `type=int` converts as `type="int"` does.
            (Field::Type | Field::Elements, Value::External(name)) if is_type_name(name) => Some(name.into()),
            (Field::Type | Field::Elements, _) if !value.is_scalar() && self.is_definite(value) => {
                return Ok(FieldValue::Callable);
            }
            (Field::Required, _) => self.get_truth(value).map(Data::Bool),
            (Field::Choices | Field::Aliases, _) => {
                let members = match self.get_object(value) {
                    Some(Object::Dict(_)) => self.iterate(value).map(|keys| self.new_list(keys))?,
                    _ => value,
                };
                // Nothing could be chosen from no choices: code that is not followed must fill them in.
                let is_usable = |data: &Data| {
                    data.as_array().is_some_and(|members| field == Field::Aliases || !members.is_empty())
                };
                self.read_data(members)?.filter(is_usable)
            }
            _ => self.read_data(value)?,
        };
        Ok(data.map_or(FieldValue::Unknown, FieldValue::Known))
    }

    fn read_data(&mut self, value: Value<'a>) -> Eval<'a, Option<Data>> {
        let mut steps = self.steps;
        let data = self.convert_to_data(value, self.depth, &mut steps);
        self.consume_fuel(steps - self.steps)?;
        Ok(data)
    }

    /// `None` if any part of `value` is unknown, or if a limit is reached.
    fn convert_to_data(&self, value: Value<'a>, depth: usize, steps: &mut usize) -> Option<Data> {
        *steps += 1 + value.as_str().map_or(0, |text| text.len() / BYTES_PER_STEP);
        (depth < MAX_DEPTH && *steps <= super::MAX_STEPS).then_some(())?;
        match (value, self.get_object(value)) {
            (Value::None, _) => Some(Data::Null),
            (Value::Bool(flag), _) => Some(flag.into()),
            (Value::Int(number), _) => Some(number.into()),
            (Value::Float(number), _) => number.is_finite().then(|| number.into()),
            (Value::Str(text), _) => Some(text.into()),
            (_, Some(Object::Sequence(kind, items))) if !items.is_open && *kind != SequenceKind::Iterator => {
                let mut members = Vec::with_capacity(items.known.len());
                for &item in &items.known {
                    members.push(self.convert_to_data(item, depth + 1, steps)?);
                }
                Some(members.into())
            }
            (_, Some(Object::Dict(dict))) if !dict.is_open => dict
                .slots
                .iter()
                .map(|slot| slot.key.as_str().zip(self.convert_to_data(slot.value, depth + 1, steps)))
                .collect(),
            _ => None,
        }
    }
}
