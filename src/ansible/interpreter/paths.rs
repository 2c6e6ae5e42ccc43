//! Branches on unknown conditions: every path is tried, and only what all of them share stays known.
//!
//! A region is a compound statement, a call or a conditional expression. It runs once for each
//! path through the choices in it, from the same heap, and the heaps that result are joined. So
//! branches that follow one another add up instead of multiplying.

use std::mem::discriminant;

use rustc_hash::FxHashMap;

use super::statement::Flow;
use super::value::{Deferred, Dict, Object, ObjectId, Slot, Value};
use super::{Eval, EvaluationError, Interpreter, MAX_PATHS, Unwind};

type Changes<'a> = FxHashMap<ObjectId, Object<'a>>;

pub(super) struct BranchState {
    /// Objects from here on were made by the current path, so no other path can see them.
    pub(super) first_private: usize,
    /// Where its changes start in the undo log.
    pub(super) log_start: usize,
    /// The branch to take at each choice, and how many choices the current path has passed.
    choices: Vec<bool>,
    passed: usize,
}

impl BranchState {
    /// Sets the choices for the next path, if one is left.
    fn advance(&mut self) -> bool {
        let Some(untried) = self.choices.iter().rposition(|&choice| choice) else { return false };
        self.choices.truncate(untried);
        self.choices.push(false);
        self.passed = 0;
        true
    }
}

/// How one path through a region ended, and what it made of older objects.
struct PathResult<'a> {
    outcome: Eval<'a, Flow<'a>>,
    changes: Changes<'a>,
}

impl<'a> PathResult<'a> {
    fn has_same_outcome_kind(&self, other: &Self) -> bool {
        self.outcome.as_ref().map(discriminant).map_err(discriminant)
            == other.outcome.as_ref().map(discriminant).map_err(discriminant)
    }
}

impl<'a> Interpreter<'a> {
    /// Which branch to take on an unknown condition. A later path of the region takes the other.
    pub(super) fn choose_branch(&mut self) -> bool {
        self.impurity_count += 1;
        let Some(region) = self.branch_states.last_mut() else { return true };
        if region.passed == region.choices.len() {
            region.choices.push(true);
        }
        region.passed += 1;
        region.choices[region.passed - 1]
    }

    pub(super) fn explore_value(&mut self, mut run: impl FnMut(&mut Self) -> Eval<'a>) -> Eval<'a> {
        self.explore(&mut |interpreter| run(interpreter).map(Flow::Return)).map(Flow::into_value)
    }

    /// Runs a region.
    #[inline]
    pub(super) fn explore(
        &mut self,
        run: &mut impl FnMut(&mut Self) -> Eval<'a, Flow<'a>>,
    ) -> Eval<'a, Flow<'a>> {
        let (may_raise_to_handler, log_start) = (self.may_raise_to_handler, self.undo_log.len());
        self.branch_states.push(BranchState {
            first_private: self.heap.len(),
            log_start,
            choices: Vec::new(),
            passed: 0,
        });
        let outcome = run(self);
        if self.branch_states.pop_if(|state| state.choices.is_empty()).is_some() {
            self.keep_changes(log_start);
            return outcome;
        }
        self.explore_other_paths(outcome, may_raise_to_handler, run)
    }

    /// `outcome` is that of the first path through the innermost region.
    fn explore_other_paths(
        &mut self,
        mut outcome: Eval<'a, Flow<'a>>,
        may_raise_to_handler: bool,
        run: &mut dyn FnMut(&mut Self) -> Eval<'a, Flow<'a>>,
    ) -> Eval<'a, Flow<'a>> {
        let level = self.branch_states.len() - 1;
        let mut ends = Vec::new();
        loop {
            if matches!(outcome, Err(Unwind::Unsupported(_))) {
                self.branch_states.pop();
                return outcome;
            }
            let changes = self.undo_changes(self.branch_states[level].log_start);
            ends.push(PathResult { outcome, changes });
            self.may_raise_to_handler = may_raise_to_handler;
            if ends.len() > MAX_PATHS || !self.branch_states[level].advance() {
                break;
            }
            outcome = run(self);
        }
        self.branch_states.pop();
        if ends.len() > MAX_PATHS {
            return Err(EvaluationError::TooManyPaths.into());
        }
        let ends = self.select_ends(ends);
        self.join_ends(ends)
    }

    /// Paths that continue differently, such as one that returns and one that does not, cannot be
    /// joined here. Which kind to follow is a choice of the region around.
    fn select_ends(&mut self, mut ends: Vec<PathResult<'a>>) -> Vec<PathResult<'a>> {
        let continues = |end: &PathResult<'a>| match end.outcome {
            Ok(_) => true,
            Err(Unwind::Raise(Value::Unknown)) => self.handlers.depth > self.handlers.import_depth,
            Err(Unwind::Raise(_)) => self.handlers.depth > 0,
            Err(_) => false,
        };
        if ends.iter().any(continues) {
            ends.retain(continues);
        }
        loop {
            let mut alike = Vec::from_iter(ends.pop());
            let others: Vec<PathResult<'a>> =
                ends.extract_if(.., |end| end.has_same_outcome_kind(&alike[0])).collect();
            alike.extend(others);
            if ends.is_empty() || self.choose_branch() {
                return alike;
            }
        }
    }

    fn join_ends(&mut self, mut ends: Vec<PathResult<'a>>) -> Eval<'a, Flow<'a>> {
        let mut escaped = Vec::new();
        let Some(PathResult { mut outcome, mut changes }) = ends.pop() else { return Ok(Flow::Next) };
        for mut other in ends {
            for id in other.changes.keys() {
                changes.entry(*id).or_insert_with(|| self[*id].clone());
            }
            for (id, ours) in &mut changes {
                let theirs = other.changes.remove(id).unwrap_or_else(|| self[*id].clone());
                self.consume_fuel(ours.get_copy_cost() + theirs.get_copy_cost())?;
                self.join_objects(ours, theirs, &mut escaped);
            }
            if let (Ok(Flow::Return(ours)), Ok(Flow::Return(theirs)))
            | (Err(Unwind::Raise(ours)), Err(Unwind::Raise(theirs))) = (&mut outcome, other.outcome)
            {
                self.join_values(ours, theirs, &mut escaped);
            }
        }
        for (id, object) in changes {
            self[id] = object;
        }
        self.escape(escaped);
        outcome
    }

    /// What an unknown may now stand for is `escaped`: a change through it could reach any of them.
    pub(super) fn join_values(
        &mut self,
        ours: &mut Value<'a>,
        theirs: Value<'a>,
        escaped: &mut Vec<Value<'a>>,
    ) {
        if *ours == theirs {
            return;
        }
        let is_deferred = |value| matches!(self.get_object(value), Some(Object::Deferred(..)));
        *ours = if is_deferred(*ours) || is_deferred(theirs) {
            self.defer(Deferred::Either(*ours, theirs))
        } else {
            escaped.extend([*ours, theirs]);
            self.give_identity(Value::Unknown)
        };
    }

    fn join_objects(&mut self, ours: &mut Object<'a>, theirs: Object<'a>, escaped: &mut Vec<Value<'a>>) {
        match (&mut *ours, theirs) {
            (Object::Dict(ours), Object::Dict(theirs)) => self.join_dicts(ours, theirs, escaped),
            (Object::Sequence(_, ours), Object::Sequence(_, theirs)) => {
                let shared = ours.known.iter().zip(&theirs.known).take_while(|(a, b)| a == b).count();
                ours.is_open |= theirs.is_open || shared < ours.known.len().max(theirs.known.len());
                escaped.extend(ours.known.drain(shared..).chain(theirs.known[shared..].iter().copied()));
            }
            (Object::Scope(ours), Object::Scope(mut theirs)) => {
                self.add_lazy_originals(ours, &theirs);
                self.add_lazy_originals(&mut theirs, ours);
                // To read a variable on the path that did not set it is an error, so the other's value holds.
                for (name, value) in theirs.variables {
                    self.join_values(ours.variables.entry(name).or_insert(value), value, escaped);
                }
            }
            (Object::Instance(ours), Object::Instance(theirs)) => {
                ours.is_open |= theirs.is_open;
                for (name, value) in &mut ours.attributes {
                    self.join_values(
                        value,
                        theirs.attributes.get(name).copied().unwrap_or(Value::Unknown),
                        escaped,
                    );
                }
                for (name, value) in theirs.attributes {
                    let is_new = !ours.attributes.contains_key(name);
                    let joined = ours.attributes.entry(name).or_insert(Value::Unknown);
                    if is_new {
                        self.join_values(joined, value, escaped);
                    }
                }
            }
            (Object::Deferred(_, result), Object::Deferred(_, Some(other))) => {
                self.join_values(result.get_or_insert(other), other, escaped)
            }
            (Object::Generator(..), Object::Generator(..)) => {}
            (Object::Dict(_) | Object::Sequence(..) | Object::Generator(..) | Object::Unknown, theirs) => {
                escaped.extend(ours.iter_contents().chain(theirs.iter_contents()));
                *ours = Object::Unknown;
            }
            // Functions and classes change only in what they cache.
            _ => {}
        }
    }

    /// An entry that one path lacks becomes one of the unknown entries of an open dict.
    fn join_dicts(&mut self, ours: &mut Dict<'a>, theirs: Dict<'a>, escaped: &mut Vec<Value<'a>>) {
        let count = ours.slots.len();
        ours.slots.retain(|slot| match slot.key.as_key().and_then(|key| theirs.slots.get(key)) {
            Some(other) => {
                slot.may_be_overwritten |= other.may_be_overwritten;
                self.join_values(&mut slot.value, other.value, escaped);
                true
            }
            None => {
                escaped.push(slot.value);
                false
            }
        });
        ours.is_open |= theirs.is_open || ours.slots.len() < count.max(theirs.slots.len());
        let is_only_theirs =
            |slot: &&Slot<'a>| slot.key.as_key().and_then(|key| ours.slots.get(key)).is_none();
        escaped.extend(theirs.slots.iter().filter(is_only_theirs).map(|slot| slot.value));
    }
}
