//! String methods, and the plain forms of formatting. Widths and conversions give an unknown.

use super::value::{Arguments, Object, SequenceKind, Value};
use super::{Eval, Frame, Interpreter, MAX_STRING_BYTES};
use crate::source::Span;
use crate::syntax::StringFlags;
use crate::syntax::ast::Expr;

/// `str(value)`
pub(super) fn format_value(value: Value<'_>) -> Option<String> {
    match value {
        Value::Str(text) => Some(text.into()),
        Value::Int(number) => Some(number.to_string()),
        Value::Bool(flag) => Some(if flag { "True" } else { "False" }.into()),
        Value::None => Some("None".into()),
        _ => None,
    }
}

/// `template` with each `{field}` replaced by `fill`, which gets the field and its offset.
fn fill_braces<'t, 'v>(
    template: &'t str,
    mut fill: impl FnMut(&'t str, usize) -> Option<Value<'v>>,
) -> Option<String> {
    let (mut filled, mut at) = (String::new(), 0);
    while let Some(found) = template[at..].find(['{', '}']).filter(|_| filled.len() < MAX_STRING_BYTES) {
        filled.push_str(&template[at..at + found]);
        at += found;
        if template[at..].starts_with("{{") || template[at..].starts_with("}}") {
            filled.push_str(&template[at..=at]);
            at += 2;
            continue;
        }
        let (field, _) = template[at..].strip_prefix('{')?.split_once('}')?;
        filled.push_str(&format_value(fill(field, at + 1)?)?);
        at += field.len() + 2;
    }
    (filled.len() < MAX_STRING_BYTES).then(|| filled + &template[at..])
}

fn fill_percents(template: &str, values: &[Value<'_>]) -> Option<String> {
    let mut values = values.iter();
    let (mut filled, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once('%') {
        filled.push_str(before);
        match after.bytes().next().filter(|_| filled.len() < MAX_STRING_BYTES)? {
            b'%' => filled.push('%'),
            b's' => filled.push_str(&format_value(*values.next()?)?),
            b'd' => filled.push_str(&values.next()?.as_int()?.to_string()),
            _ => return None,
        }
        rest = &after[1..];
    }
    values.next().is_none().then(|| filled + rest)
}

impl<'a> Interpreter<'a> {
    pub(super) fn new_string_or_unknown(&mut self, text: Option<String>) -> Eval<'a> {
        text.map_or(Ok(Value::Unknown), |text| self.new_string(text))
    }

    /// An f-string is known if it is one literal with no escapes, and only plain `fields`.
    pub(super) fn interpolate(&mut self, frame: Frame<'a>, token: Span, fields: &'a [Expr]) -> Eval<'a> {
        let module = frame.module;
        self.consume_fuel_for_bytes(token.len())?;
        let mut values = Vec::with_capacity(fields.len());
        for field in fields {
            values.push((field.span, self.evaluate(frame, field)?));
        }
        if module.get_strings().binary_search(&token).is_err() || module[token].contains('\\') {
            return Ok(Value::Unknown);
        }
        let content = StringFlags::from_token(module.get_text(), token).get_content_span(token);
        let mut values = values.into_iter();
        let text = fill_braces(&module[content], |field, offset| {
            let start = content.start() + offset;
            values
                .next()
                .filter(|&(span, _)| span == Span::new(start, start + field.len()))
                .map(|(_, value)| value)
        });
        self.new_string_or_unknown(text)
    }

    pub(super) fn format_with_percent(&mut self, template: &str, values: Value<'a>) -> Eval<'a> {
        let text = match self.get_object(values) {
            Some(Object::Sequence(SequenceKind::Tuple, items)) if !items.is_open => {
                fill_percents(template, &items.known)
            }
            Some(_) => None,
            None => fill_percents(template, &[values]),
        };
        self.new_string_or_unknown(text)
    }

    pub(super) fn call_string_method(
        &mut self,
        text: &'a str,
        name: &str,
        arguments: &Arguments<'a>,
    ) -> Eval<'a> {
        if name == "split" {
            self.consume_fuel(text.len())
        } else {
            self.consume_fuel_for_bytes(text.len())
        }?;
        let made = match (name, arguments.as_positional()) {
            ("format", _) => {
                let mut unnumbered = 0..;
                fill_braces(text, |field, _| {
                    match if field.is_empty() { unnumbered.next() } else { field.parse().ok() } {
                        Some(index) => arguments.positional.known.get::<usize>(index).copied(),
                        None => arguments.keywords.get(field).map(|slot| slot.read()),
                    }
                })
            }
            ("lower", Some([])) => Some(text.to_lowercase()),
            ("upper", Some([])) => Some(text.to_uppercase()),
            ("strip", Some([])) => return Ok(Value::Str(text.trim())),
            ("strip", Some(&[Value::Str(set)])) => {
                return Ok(Value::Str(text.trim_matches(|next| set.contains(next))));
            }
            ("startswith", Some(&[Value::Str(prefix)])) => return Ok(Value::Bool(text.starts_with(prefix))),
            ("endswith", Some(&[Value::Str(suffix)])) => return Ok(Value::Bool(text.ends_with(suffix))),
            ("replace", Some(&[Value::Str(old), Value::Str(_)])) if !text.contains(old) => {
                return Ok(Value::Str(text));
            }
            ("replace", Some(&[Value::Str(old), Value::Str(new)])) => {
                (text.matches(old).count() * new.len() < MAX_STRING_BYTES).then(|| text.replace(old, new))
            }
            ("split", Some([])) => {
                return Ok(self.new_list(text.split_whitespace().map(Value::Str).collect()));
            }
            ("split", Some(&[Value::Str(separator)])) if !separator.is_empty() => {
                return Ok(self.new_list(text.split(separator).map(Value::Str).collect()));
            }
            ("join", Some(&[parts])) => {
                let parts = self.collect_known_items(parts)?;
                let parts: Option<Vec<&str>> =
                    parts.and_then(|parts| parts.into_iter().map(Value::as_str).collect());
                let fits = |parts: &Vec<&str>| {
                    parts.iter().map(|part| part.len() + text.len()).sum::<usize>() < MAX_STRING_BYTES
                };
                parts.filter(fits).map(|parts| parts.join(text))
            }
            _ => None,
        };
        self.new_string_or_unknown(made)
    }
}
