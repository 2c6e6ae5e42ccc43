//! Rule names as users write them, in flags, settings and suppression comments.

use std::str::FromStr;

use crate::registry::{Family, Rule, RuleSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Specificity {
    All,
    Family,
    Rule,
}

/// A rule's name, a family, or `all`. Less specific selectors sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Selector {
    pub specificity: Specificity,
    /// Every rule that the name covers, enabled by default or not.
    pub rules: RuleSet,
}

impl Selector {
    pub fn list_names() -> impl Iterator<Item = &'static str> {
        Rule::ALL.iter().map(|rule| rule.get_name()).chain(Family::ALL.map(Family::get_name)).chain(["all"])
    }

    /// The rules that `select` enables: of a family, only its default rules, unless it has none.
    pub fn get_selected_rules(self) -> RuleSet {
        let default_rules = self.rules & Rule::select_defaults();
        if self.specificity == Specificity::Family && !default_rules.is_empty() {
            default_rules
        } else {
            self.rules
        }
    }
}

impl FromStr for Selector {
    type Err = UnknownNameError;

    fn from_str(name: &str) -> Result<Self, UnknownNameError> {
        let name = name.trim();
        let (specificity, rules) = if name.eq_ignore_ascii_case("all") {
            (Specificity::All, RuleSet::all())
        } else if let Some(family) = Family::ALL.into_iter().find(|family| family.get_name() == name) {
            (Specificity::Family, Rule::select_where(|rule| rule.get_family() == Some(family)))
        } else if let Some(rule) = Rule::from_name(name) {
            (Specificity::Rule, RuleSet::only(rule))
        } else {
            return Err(UnknownNameError::new("rule", name, Self::list_names()));
        };
        Ok(Self { specificity, rules })
    }
}

/// A rule, key, value or directive that doclint does not define.
#[derive(Clone, Debug, thiserror::Error)]
#[error("unknown {kind} \"{name}\"; {advice}")]
pub struct UnknownNameError {
    kind: &'static str,
    name: String,
    advice: String,
}

impl UnknownNameError {
    /// Suggests the most similar of `valid_names`, or lists them if they are few.
    pub fn new<'a>(kind: &'static str, name: &str, valid_names: impl IntoIterator<Item = &'a str>) -> Self {
        const MIN_SIMILARITY: f64 = 0.7;
        const MAX_LISTED_NAMES: usize = 30;
        let valid_names: Vec<&str> = valid_names.into_iter().collect();
        let prefix: String = name.chars().take(64).collect::<String>().to_lowercase();
        let compute_similarity = |candidate: &str| {
            let is_substring = prefix.len() > 3 && candidate.contains(&prefix);
            strsim::jaro_winkler(&prefix, candidate).max(if is_substring { MIN_SIMILARITY } else { 0.0 })
        };
        let advice = match valid_names
            .iter()
            .max_by(|a, b| compute_similarity(a).total_cmp(&compute_similarity(b)))
        {
            Some(best) if compute_similarity(best) >= MIN_SIMILARITY => format!("did you mean \"{best}\"?"),
            _ if valid_names.len() <= MAX_LISTED_NAMES => {
                format!("expected one of {}", valid_names.join(", "))
            }
            _ => "`doclint --list-rules` lists them".into(),
        };
        Self { kind, name: name.into(), advice }
    }
}
