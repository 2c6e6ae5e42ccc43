//! The linter's settings for one file, with flags and configuration already resolved.

use std::sync::Arc;

use globset::GlobSet;
use regex::Regex;

use crate::diagnostic::{Diagnostic, define_unsafe_reasons};
use crate::registry::{Rule, RuleSet, Severity};
use crate::selector::{Selector, Specificity};

/// One entry of a project's `patterns`.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub regex: Regex,
    pub message: String,
    /// May name groups as `$1` or `${name}`.
    pub replacement: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub rules: RuleSet,
    /// Rules that the user disabled by name. `syntax-error` is reported unless it is here.
    pub ignored: RuleSet,
    /// Overrides of the defaults. The last one for a rule wins.
    pub severities: Vec<(Rule, Severity)>,
    pub fix_overrides: FixOverrides,
    pub patterns: Arc<[Pattern]>,
    /// Matches the dotted names that exist although the code does not define them.
    pub ignore_references: Arc<GlobSet>,
    /// The linter drops the diagnostics in private definitions.
    pub ignore_private: bool,
    /// False only to show that lazy parsing and prefilters change no diagnostic.
    pub use_shortcuts: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            rules: Rule::select_defaults(),
            ignored: RuleSet::default(),
            severities: Vec::new(),
            fix_overrides: FixOverrides::default(),
            patterns: Arc::default(),
            ignore_references: Arc::default(),
            ignore_private: false,
            use_shortcuts: true,
        }
    }
}

impl Settings {
    /// A rule that is off by default is an error once selected: the user asked for that gate.
    pub fn get_severity(&self, rule: Rule) -> Severity {
        let configured = self.severities.iter().rfind(|(overridden, _)| *overridden == rule);
        configured
            .map(|&(_, severity)| severity)
            .or_else(|| rule.get_default_severity())
            .unwrap_or(Severity::Error)
    }

    /// Applies the selectors of one configuration source. The more specific selector wins, and on a
    /// tie `ignore` does; `select` replaces the enabled rules.
    pub fn apply_selectors(&mut self, select: Option<&[Selector]>, extend: &[Selector], ignore: &[Selector]) {
        if select.is_some() {
            self.rules = RuleSet::default();
        }
        for specificity in [Specificity::All, Specificity::Family, Specificity::Rule] {
            let has_specificity = |selector: &&Selector| selector.specificity == specificity;
            for selector in select.unwrap_or_default().iter().chain(extend).filter(has_specificity) {
                self.rules |= selector.get_selected_rules();
                self.ignored -= selector.get_selected_rules();
            }
            for selector in ignore.iter().filter(has_specificity) {
                self.disable_rules(selector.rules);
            }
        }
    }

    pub fn disable_rules(&mut self, rules: RuleSet) {
        self.rules -= rules;
        self.ignored |= rules;
    }
}

/// The settings `unfixable`, `extend-safe-fixes` and `extend-unsafe-fixes`.
#[derive(Clone, Copy, Debug, Default)]
pub struct FixOverrides {
    unfixable_rules: RuleSet,
    safe_rules: RuleSet,
    unsafe_rules: RuleSet,
}

define_unsafe_reasons! {
    enum ConfiguredReason { ExtendUnsafeFixes => "the rule is listed in `extend-unsafe-fixes`", }
}

impl FixOverrides {
    /// For a rule in both `safe` and `unsafe_`, the more specific selector wins, and on a tie `unsafe_` does.
    pub fn new(unfixable: &[Selector], safe: &[Selector], unsafe_: &[Selector]) -> Self {
        let find_specificity = |selectors: &[Selector], rule| {
            selectors
                .iter()
                .filter(|selector| selector.rules.contains(rule))
                .map(|selector| selector.specificity)
                .max()
        };
        let safe_rules =
            Rule::select_where(|rule| find_specificity(safe, rule) > find_specificity(unsafe_, rule));
        Self {
            unfixable_rules: unfixable.iter().flat_map(|selector| selector.rules).collect(),
            safe_rules,
            unsafe_rules: Rule::select_where(|rule| find_specificity(unsafe_, rule).is_some()) - safe_rules,
        }
    }

    pub fn apply_to(&self, diagnostic: &mut Diagnostic) {
        if self.unfixable_rules.contains(diagnostic.rule) {
            diagnostic.fix = None;
            diagnostic.alternatives.clear();
        } else if self.unsafe_rules.contains(diagnostic.rule) {
            for fix in diagnostic.fix.iter_mut().chain(&mut diagnostic.alternatives) {
                fix.mark_unsafe(ConfiguredReason::ExtendUnsafeFixes);
            }
        } else if let Some(fix) =
            diagnostic.fix.as_mut().filter(|_| self.safe_rules.contains(diagnostic.rule))
        {
            fix.mark_safe();
        }
    }
}
