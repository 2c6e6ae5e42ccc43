//! Compares values as Ansible sees them: after conversion to the option's type.

use crate::yaml::Data;

const TRUE_WORDS: [&str; 6] = ["y", "yes", "on", "1", "true", "t"];
const FALSE_WORDS: [&str; 6] = ["n", "no", "off", "0", "false", "f"];

/// The `type` and `elements` of an option.
#[derive(Clone, Copy, Debug)]
pub struct OptionType<'a> {
    pub name: &'a str,
    pub elements: Option<&'a str>,
}

impl<'a> OptionType<'a> {
    pub fn new(name: &'a str) -> Self {
        Self { name, elements: None }
    }

    /// The type of a list's elements, or else this type.
    pub fn get_member_type(self) -> Self {
        if self.name == "list" { Self::new(self.elements.unwrap_or("raw")) } else { self }
    }

    /// Whether a module accepts the scalar `value` under `choices`. `None` if a conversion is not modelled.
    pub fn is_among_choices(self, value: &Data, choices: &[Data]) -> Option<bool> {
        // YAML makes a boolean of `yes` or `off`, and Ansible maps it back to such a choice.
        if value.is_boolean() && choices.iter().any(|choice| parse_boolean(choice) == value.as_bool()) {
            return Some(true);
        }
        let converted = self.convert(value)?;
        choices
            .iter()
            .try_fold(false, |is_found, choice| Some(is_found || self.convert(choice)? == converted))
    }

    /// `None` for the conversions that are not modelled, such as a dict from `key=value` text.
    pub fn convert(self, value: &Data) -> Option<ConvertedValue> {
        let text = value.as_str();
        let is_collection = value.is_array() || value.is_object();
        Some(match self.name {
            _ if value.is_null() => ConvertedValue::Null,
            "str" | "path" | "json" | "jsonarg" if is_collection => ConvertedValue::new(value),
            // It may be how Python or JSON prints the collection on the other side.
            "str" | "path" | "json" | "jsonarg" => match text.filter(|text| text.starts_with(['[', '{'])) {
                Some(text) => serde_json::from_str(text).map_or_else(
                    |_| ConvertedValue::Text(text.into()),
                    |parsed| ConvertedValue::new(&parsed),
                ),
                None => ConvertedValue::Text(format_scalar(value)),
            },
            "dict" if text.is_some_and(|text| text.starts_with('{') || text.contains('=')) => {
                ConvertedValue::new(&serde_json::from_str(text?).ok()?)
            }
            "bytes" | "bits" => {
                ConvertedValue::new(&text.and_then(parse_size).map_or_else(|| value.clone(), Data::from))
            }
            _ => ConvertedValue::new(&self.convert_for_docs(value)),
        })
    }

    /// A spec's value as its docs should have it: `'no'` of a `bool` is `false`, and 5 of a `str` is `'5'`.
    pub fn convert_for_docs(self, value: &Data) -> Data {
        let converted = match (self.name, value) {
            ("bool", Data::String(_) | Data::Number(_)) => parse_boolean(value).map(Data::Bool),
            ("int" | "float", Data::String(text)) => parse_number(text),
            ("str" | "path", Data::Number(_) | Data::Bool(_)) => Some(format_scalar(value).into()),
            ("list", Data::String(_) | Data::Number(_) | Data::Bool(_)) => {
                Some(self.convert_for_docs(&format_scalar(value).split(',').collect()))
            }
            ("list", Data::Array(items)) => {
                Some(items.iter().map(|item| self.get_member_type().convert_for_docs(item)).collect())
            }
            ("dict", Data::String(text)) => serde_json::from_str(text).ok().filter(Data::is_object),
            _ => None,
        };
        converted.unwrap_or_else(|| value.clone())
    }

    /// Whether a module accepts `value` for this type. The elements of a list are not examined.
    pub fn can_convert(self, value: &Data) -> bool {
        match (self.name, value) {
            (_, Data::Null) | ("bool" | "int" | "float", Data::Bool(_)) => true,
            ("bool", _) => parse_boolean(value).is_some(),
            ("int" | "float", Data::String(text)) => {
                parse_number(&text.replace('_', "")).is_some_and(|number| self.can_convert(&number))
                    || self.name == "float" && text.trim().parse::<f64>().is_ok()
            }
            ("int", _) => value.as_f64().is_some_and(|number| number.fract() == 0.0),
            ("float", _) => value.is_number(),
            ("list", _) => !value.is_object(),
            ("dict", Data::String(text)) => text.starts_with('{') || text.contains('='),
            ("dict", _) => value.is_object(),
            ("json" | "jsonarg", _) => !value.is_number() && !value.is_boolean(),
            _ => true,
        }
    }

    /// Whether validate-modules accepts `value` as a documented default or choice of this type.
    pub fn is_valid_in_docs(self, value: &Data) -> bool {
        match (self.name, value) {
            ("str" | "path", _) => value.is_string(),
            ("dict", _) => value.is_object(),
            ("bool" | "int" | "float", _) => !value.is_null() && self.can_convert(value),
            ("list", Data::String(text)) => self.is_valid_in_docs(&text.split(',').map(str::trim).collect()),
            ("list", Data::Array(items)) => {
                items.iter().all(|item| self.get_member_type().is_valid_in_docs(item))
            }
            ("list", _) => false,
            _ => true,
        }
    }
}

/// A value in a form that is equal exactly where Ansible's converted values are.
#[derive(Debug, PartialEq, Eq, Hash)]
pub enum ConvertedValue {
    Null,
    /// In Python `True`, `1` and `1.0` are equal.
    Number(String),
    Text(String),
    List(Vec<Self>),
    Dict(Vec<(String, Self)>),
}

impl ConvertedValue {
    fn new(value: &Data) -> Self {
        match value {
            Data::Null => Self::Null,
            Data::Bool(flag) => Self::Number(u8::from(*flag).to_string()),
            Data::Number(number) => Self::Number(number.to_string().trim_end_matches(".0").into()),
            Data::String(text) => Self::Text(text.clone()),
            Data::Array(items) => Self::List(items.iter().map(Self::new).collect()),
            Data::Object(entries) => {
                let mut entries: Vec<_> =
                    entries.iter().map(|(key, value)| (key.clone(), Self::new(value))).collect();
                entries.sort_by(|(a, _), (b, _)| a.cmp(b));
                Self::Dict(entries)
            }
        }
    }
}

/// Ansible's `boolean(value)`.
fn parse_boolean(value: &Data) -> Option<bool> {
    let word = format_scalar(value).trim().to_lowercase();
    let word = if value.is_number() { word.trim_end_matches(".0") } else { &word };
    let is_true = TRUE_WORDS.contains(&word);
    (is_true || FALSE_WORDS.contains(&word)).then_some(is_true)
}

fn parse_number(text: &str) -> Option<Data> {
    let parse_float = || text.trim().parse().ok().and_then(serde_json::Number::from_f64).map(Data::Number);
    text.trim().parse::<i64>().ok().map(Data::from).or_else(parse_float)
}

/// Python's `bool(value)`.
pub fn is_truthy(value: &Data) -> bool {
    match value {
        Data::Null => false,
        Data::Bool(flag) => *flag,
        Data::Number(number) => number.as_f64() != Some(0.0),
        Data::String(text) => !text.is_empty(),
        Data::Array(items) => !items.is_empty(),
        Data::Object(entries) => !entries.is_empty(),
    }
}

/// Python's `str(value)` of a scalar.
pub fn format_scalar(value: &Data) -> String {
    match value {
        Data::String(text) => text.clone(),
        Data::Bool(flag) => if *flag { "True" } else { "False" }.into(),
        other => other.to_string(),
    }
}

/// `2K` and `2 KB` are 2048.
fn parse_size(text: &str) -> Option<f64> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let power =
        unit.chars().next().map_or(Some(0), |prefix| "BKMGTPEZY".find(prefix.to_ascii_uppercase()))?;
    Some((number.trim().parse::<f64>().ok()? * 1024_f64.powi(power as i32)).round())
}
