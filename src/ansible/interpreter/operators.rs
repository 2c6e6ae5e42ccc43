//! Truth, comparison and arithmetic. `None` is the answer wherever it depends on an unknown.

use std::cmp::Ordering;

use super::value::{Items, Object, SequenceKind, Value};
use super::{Eval, Interpreter};

/// Whether any of the answers is yes.
pub(super) fn any_of(answers: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(false);
    for answer in answers {
        if answer == Some(true) {
            return answer;
        }
        result = result.and(answer);
    }
    result
}

pub(super) fn negate(answer: Option<bool>) -> Option<bool> {
    answer.map(|answer| !answer)
}

pub(super) fn compare_scalars(left: Value<'_>, right: Value<'_>) -> Option<Ordering> {
    match (left, right) {
        (Value::Str(left), Value::Str(right)) => Some(left.cmp(right)),
        (Value::Int(left), Value::Int(right)) => Some(left.cmp(&right)),
        _ => left.as_float()?.partial_cmp(&right.as_float()?),
    }
}

impl<'a> Interpreter<'a> {
    #[inline]
    pub(super) fn get_truth(&self, value: Value<'a>) -> Option<bool> {
        let has_items = |count: usize, is_open: bool| (count > 0 || !is_open).then_some(count > 0);
        match (value, self.get_object(value)) {
            (Value::Bool(flag), _) => Some(flag),
            (Value::None, _) => Some(false),
            (Value::Str(text), _) => Some(!text.is_empty()),
            (_, Some(Object::Dict(dict))) => has_items(dict.slots.len(), dict.is_open),
            (_, Some(Object::Generator(..) | Object::Sequence(SequenceKind::Iterator, _))) => Some(true),
            (_, Some(Object::Sequence(_, items))) => has_items(items.known.len(), items.is_open),
            (_, Some(Object::Function(..) | Object::Class(_) | Object::Bound(..) | Object::Module(..))) => {
                Some(true)
            }
            _ => value.as_float().map(|number| number != 0.0),
        }
    }

    /// Whether it is known what kind of thing `value` is.
    pub(super) fn is_definite(&self, value: Value<'a>) -> bool {
        match (value, self.get_object(value)) {
            (Value::External(name), _) => !name.contains('.'),
            (Value::Unknown, _) | (_, Some(Object::Unknown | Object::Method(..))) => false,
            _ => true,
        }
    }

    pub(super) fn compare(
        &mut self,
        left: Value<'a>,
        operator: &str,
        right: Value<'a>,
    ) -> Eval<'a, Option<bool>> {
        let is_same = || (self.is_definite(left) && self.is_definite(right)).then(|| left == right);
        Ok(match operator {
            "is" => is_same(),
            "is not" => negate(is_same()),
            "==" => self.equals(left, right)?,
            "!=" => negate(self.equals(left, right)?),
            "in" => self.contains(right, left)?,
            "not in" => negate(self.contains(right, left)?),
            "<" => compare_scalars(left, right).map(Ordering::is_lt),
            "<=" => compare_scalars(left, right).map(Ordering::is_le),
            ">" => compare_scalars(left, right).map(Ordering::is_gt),
            ">=" => compare_scalars(left, right).map(Ordering::is_ge),
            _ => None,
        })
    }

    pub(super) fn equals(&mut self, left: Value<'a>, right: Value<'a>) -> Eval<'a, Option<bool>> {
        self.consume_fuel(1)?;
        if let (Value::Str(left), Value::Str(right)) = (left, right) {
            return Ok(Some(left == right));
        }
        Ok(match (self.get_object(left), self.get_object(right)) {
            _ if !self.is_definite(left) || !self.is_definite(right) => None,
            _ if left == right => Some(true),
            (Some(Object::Instance(_)), _) | (_, Some(Object::Instance(_))) => None,
            (Some(Object::Sequence(kind, a)), Some(Object::Sequence(other, b)))
                if kind == other && *kind != SequenceKind::Set && !a.is_open && !b.is_open =>
            {
                let mut differences = vec![Some(a.known.len() != b.known.len())];
                for (a, b) in a.known.clone().into_iter().zip(b.known.clone()) {
                    differences.push(negate(self.run_nested(|interpreter| interpreter.equals(a, b))?));
                }
                negate(any_of(differences))
            }
            (Some(_), Some(_)) => {
                self.get_truth(left).zip(self.get_truth(right)).filter(|(a, b)| a != b).map(|_| false)
            }
            _ => Some(compare_scalars(left, right) == Some(Ordering::Equal)),
        })
    }

    pub(super) fn contains(&mut self, container: Value<'a>, member: Value<'a>) -> Eval<'a, Option<bool>> {
        let (is_found, is_open) = match (container, self.get_object(container)) {
            (Value::Str(text), _) => (member.as_str().map(|part| text.contains(part)), false),
            (_, Some(Object::Dict(dict))) => {
                (member.as_key().map(|key| dict.slots.get(key).is_some()), dict.is_open)
            }
            (_, Some(Object::Generator(..) | Object::Sequence(SequenceKind::Iterator, _))) => {
                self.escape([container]);
                (None, true)
            }
            (_, Some(Object::Sequence(_, items)))
                if member.as_str().is_some() && items.known.iter().all(|item| item.as_str().is_some()) =>
            {
                let answer =
                    (Some(items.known.iter().any(|item| item.as_str() == member.as_str())), items.is_open);
                self.consume_fuel(items.known.len() / 8)?;
                answer
            }
            (_, Some(Object::Sequence(_, items))) => {
                let Items { known, is_open } = items.clone();
                let answers = known.into_iter().map(|item| self.equals(item, member));
                (any_of(answers.collect::<Eval<'a, Vec<_>>>()?), is_open)
            }
            _ => (None, true),
        };
        Ok(is_found.filter(|&is_found| is_found || !is_open))
    }

    pub(super) fn apply_binary(&mut self, left: Value<'a>, operator: &str, right: Value<'a>) -> Eval<'a> {
        use Object::{Dict, Sequence};
        match (left, self.get_object(left), operator, right, self.get_object(right)) {
            (Value::Str(left), _, "+", Value::Str(right), _) => self.new_string([left, right].concat()),
            (Value::Str(template), _, "%", ..) => self.format_with_percent(template, right),
            (_, Some(Dict(_)), "|", ..) | (_, _, "|", _, Some(Dict(_))) => {
                let mut merged = self.collect_entries(left)?;
                merged.update(self.collect_entries(right)?);
                Ok(self.new_dict(merged))
            }
            (_, Some(&Sequence(kind, _)), "+", ..) => self.concatenate(kind, left, right),
            (_, Some(Sequence(..)), "|", ..) => self.concatenate(SequenceKind::Set, left, right),
            (_, Some(Sequence(..)), "-" | "&", ..) => self.select_members(left, right, operator == "&"),
            _ => Ok(compute_arithmetic(left, operator, right).unwrap_or_else(|| {
                self.escape_items(left);
                self.escape_items(right);
                Value::Unknown
            })),
        }
    }

    pub(super) fn concatenate(&mut self, kind: SequenceKind, left: Value<'a>, right: Value<'a>) -> Eval<'a> {
        let mut items = self.iterate(left)?;
        items.extend(self.iterate(right)?);
        Ok(self.new_sequence(kind, items))
    }

    /// The set of the members of `source` that are in `other`, or of those that are not.
    pub(super) fn select_members(
        &mut self,
        source: Value<'a>,
        other: Value<'a>,
        keeps_shared: bool,
    ) -> Eval<'a> {
        let Items { known, is_open } = self.iterate(source)?;
        let mut selected = Items { known: Vec::new(), is_open };
        for member in known {
            match self.contains(other, member)? {
                Some(is_shared) => selected.known.extend((is_shared == keeps_shared).then_some(member)),
                None => selected.is_open = true,
            }
        }
        Ok(self.new_sequence(SequenceKind::Set, selected))
    }
}

fn compute_arithmetic<'a>(left: Value<'a>, operator: &str, right: Value<'a>) -> Option<Value<'a>> {
    if let (Some(a), Some(b), true) = (left.as_int(), right.as_int(), operator != "/") {
        let result = match operator {
            "+" => a.checked_add(b),
            "-" => a.checked_sub(b),
            "*" => a.checked_mul(b),
            "**" => a.checked_pow(b.try_into().ok()?),
            "<<" => a.checked_mul(2_i64.checked_pow(b.try_into().ok()?)?),
            "//" if b > 0 => a.checked_div_euclid(b),
            "%" if b > 0 => a.checked_rem_euclid(b),
            _ => None,
        };
        return result.map(Value::Int);
    }
    let (a, b) = (left.as_float()?, right.as_float()?);
    let result = match operator {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" => a / b,
        _ => return None,
    };
    result.is_finite().then_some(Value::Float(result))
}
