//! The table of rules: each one's name, group, family, default severity and required input.

use std::fmt;

use enumset::{EnumSet, EnumSetType};

use self::Family::{Ansible, Example, Missing};
use self::Severity::{Error, Warning};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    Warning,
    Error,
}

impl Severity {
    pub fn get_name(self) -> &'static str {
        match self {
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// Rules that share a pass over a file, in the order in which the passes run.
#[derive(Debug, EnumSetType)]
pub enum Group {
    Text,
    Generator,
    Choices,
    Signature,
    Markup,
    References,
    Examples,
    Ansible,
    /// Reported by the linter itself.
    Linter,
}

/// A name that selects several rules on the command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Ansible,
    Example,
    Missing,
}

impl Family {
    pub const ALL: [Self; 3] = [Self::Ansible, Self::Example, Self::Missing];

    pub fn get_name(self) -> &'static str {
        match self {
            Self::Ansible => "ansible",
            Self::Example => "example",
            Self::Missing => "missing",
        }
    }
}

/// What must be computed before a rule can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// A text search; the file is parsed only if it matches.
    Text,
    Syntax,
    /// An evaluated `argument_spec`.
    AnsibleSpec,
}

struct Metadata {
    name: &'static str,
    page: &'static str,
    group: Group,
    family: Option<Family>,
    default_severity: Option<Severity>,
    input: Input,
}

macro_rules! rules {
    ($($variant:ident = $name:literal, $group:ident, $family:expr, $severity:expr, $input:ident;)*) => {
        #[derive(Debug, PartialOrd, Ord, Hash, EnumSetType)]
        pub enum Rule { $($variant,)* }

        static METADATA: &[Metadata] = &[$(Metadata {
            name: $name,
            page: include_str!(concat!("../rules/", $name, ".md")),
            group: Group::$group,
            family: $family,
            default_severity: $severity,
            input: Input::$input,
        },)*];

        impl Rule {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];
        }
    };
}

rules! {
    SyntaxError = "syntax-error", Linter, None, Some(Error), Syntax;
    GoFmtArtifact = "go-fmt-artifact", Text, None, Some(Error), Text;
    TemplateResidue = "template-residue", Text, None, Some(Warning), Text;
    StrippedRegex = "stripped-regex", Text, None, Some(Warning), Text;
    Mojibake = "mojibake", Text, None, Some(Warning), Text;
    ProjectPattern = "project-pattern", Text, None, Some(Error), Text;
    MangledIdentifier = "mangled-identifier", Generator, None, Some(Error), Syntax;
    MissingSpace = "missing-space", Generator, None, Some(Warning), Syntax;
    DanglingHeading = "dangling-heading", Generator, None, Some(Warning), Syntax;
    HtmlEntity = "html-entity", Generator, None, Some(Warning), Syntax;
    GetterParamMismatch = "getter-param-mismatch", Choices, None, Some(Error), Syntax;
    StaleEnum = "stale-enum", Choices, None, Some(Error), Syntax;
    EnumSiblingDrift = "enum-sibling-drift", Choices, None, Some(Warning), Syntax;
    UnknownParam = "unknown-param", Signature, None, Some(Error), Syntax;
    DuplicateParam = "duplicate-param", Signature, None, Some(Error), Syntax;
    DefaultMismatch = "default-mismatch", Signature, None, Some(Error), Syntax;
    TypeMismatch = "type-mismatch", Signature, None, Some(Error), Syntax;
    ParamOrder = "param-order", Signature, None, Some(Warning), Syntax;
    ReturnsMismatch = "returns-mismatch", Signature, None, Some(Warning), Syntax;
    UnknownAttribute = "unknown-attribute", Signature, None, Some(Error), Syntax;
    RaisesMismatch = "raises-mismatch", Signature, None, Some(Warning), Syntax;
    MissingParam = "missing-param", Signature, Some(Missing), None, Syntax;
    MissingReturns = "missing-returns", Signature, Some(Missing), None, Syntax;
    MissingRaises = "missing-raises", Signature, Some(Missing), None, Syntax;
    MalformedMarkup = "malformed-markup", Markup, None, Some(Error), Syntax;
    MalformedSection = "malformed-section", Markup, None, Some(Error), Syntax;
    UnintendedEscape = "unintended-escape", Markup, None, Some(Error), Syntax;
    BrokenReference = "broken-reference", References, None, Some(Error), Syntax;
    MisspelledName = "misspelled-name", References, None, Some(Warning), Syntax;
    ExampleSyntax = "example-syntax", Examples, Some(Example), Some(Error), Syntax;
    ExampleUnresolvedName = "example-unresolved-name", Examples, Some(Example), Some(Error), Syntax;
    ExampleCall = "example-call", Examples, Some(Example), Some(Error), Syntax;
    AnsibleType = "ansible-type", Ansible, Some(Ansible), Some(Error), AnsibleSpec;
    AnsibleElements = "ansible-elements", Ansible, Some(Ansible), Some(Error), AnsibleSpec;
    AnsibleDefault = "ansible-default", Ansible, Some(Ansible), Some(Error), AnsibleSpec;
    AnsibleChoices = "ansible-choices", Ansible, Some(Ansible), Some(Error), AnsibleSpec;
    AnsibleRequired = "ansible-required", Ansible, Some(Ansible), Some(Error), AnsibleSpec;
    AnsibleAliases = "ansible-aliases", Ansible, Some(Ansible), Some(Error), AnsibleSpec;
    AnsibleUndocumentedOption = "ansible-undocumented-option", Ansible, Some(Ansible), Some(Error), AnsibleSpec;
    AnsibleUnknownOption = "ansible-unknown-option", Ansible, Some(Ansible), Some(Error), AnsibleSpec;
    AnsibleReturnType = "ansible-return-type", Ansible, Some(Ansible), Some(Error), AnsibleSpec;
    AnsibleReturnSample = "ansible-return-sample", Ansible, Some(Ansible), Some(Warning), Syntax;
    AnsibleInvalidYaml = "ansible-invalid-yaml", Ansible, Some(Ansible), Some(Error), Syntax;
    AnsibleExampleOption = "ansible-example-option", Ansible, Some(Ansible), Some(Warning), AnsibleSpec;
    AnsibleExampleValue = "ansible-example-value", Ansible, Some(Ansible), Some(Warning), AnsibleSpec;
    AnsibleExampleRequired = "ansible-example-required", Ansible, Some(Ansible), Some(Warning), AnsibleSpec;
    AnsibleBrokenReference = "ansible-broken-reference", Ansible, Some(Ansible), Some(Error), AnsibleSpec;
    AnsibleUntypedSpec = "ansible-untyped-spec", Ansible, Some(Ansible), None, AnsibleSpec;
    AnsibleUnresolved = "ansible-unresolved", Ansible, Some(Ansible), None, AnsibleSpec;
    UnusedSuppression = "unused-suppression", Linter, None, Some(Warning), Syntax;
}

pub type RuleSet = EnumSet<Rule>;

impl Rule {
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|rule| rule.get_name() == name)
    }

    /// The rules that satisfy `predicate`.
    pub fn select_where(predicate: impl Fn(Self) -> bool) -> RuleSet {
        Self::ALL.iter().copied().filter(|&rule| predicate(rule)).collect()
    }

    pub fn select_defaults() -> RuleSet {
        Self::select_where(|rule| rule.get_default_severity().is_some())
    }

    fn get_metadata(self) -> &'static Metadata {
        &METADATA[self as usize]
    }

    pub fn get_name(self) -> &'static str {
        self.get_metadata().name
    }

    /// The manual page, in Markdown.
    pub fn get_page(self) -> &'static str {
        self.get_metadata().page
    }

    /// The paragraph after the page's title.
    pub fn get_summary(self) -> &'static str {
        self.get_page().lines().filter(|line| !line.is_empty()).nth(1).unwrap_or_default()
    }

    pub fn get_group(self) -> Group {
        self.get_metadata().group
    }

    pub fn get_family(self) -> Option<Family> {
        self.get_metadata().family
    }

    /// `None` for a rule that is off unless selected.
    pub fn get_default_severity(self) -> Option<Severity> {
        self.get_metadata().default_severity
    }

    pub fn get_input(self) -> Input {
        self.get_metadata().input
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.get_name())
    }
}
