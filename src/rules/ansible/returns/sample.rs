//! `ansible-return-sample`

use super::{ReturnChecker, has_contains, is_compatible, normalize_type};
use crate::ansible::{EntryRef, OptionType};
use crate::registry::Rule;
use crate::rules::ansible::report::{NamePath, UnsafeReason};
use crate::yaml::{Data, Node};

impl<'d> ReturnChecker<'d> {
    pub fn check_samples(&mut self, parent: Option<&NamePath<'_>>, returns: &'d Node) {
        for entry in returns.get_entries() {
            let path = NamePath { parent, name: entry.get_name() };
            self.check_sample(path, &entry.value);
            entry
                .value
                .get("contains")
                .into_iter()
                .for_each(|fields| self.check_samples(Some(&path), fields));
        }
    }

    fn check_sample(&mut self, path: NamePath<'_>, entry: &'d Node) -> Option<()> {
        let type_entry = EntryRef::find(entry, "type", None)?;
        let documented = normalize_type(type_entry.get_value().get_text()?)?;
        let is_scalar = !matches!(documented, "list" | "dict" | "complex");
        let (evidence, expected) = if is_scalar && has_contains(entry) {
            let is_list = entry.get("elements").is_some() || infer_sample_type(entry) == Some("list");
            ("it has `contains`".into(), if is_list { "list" } else { "dict" })
        } else {
            let sample_type =
                infer_sample_type(entry).filter(|&sample_type| !is_compatible(documented, sample_type))?;
            if find_exemption(path.name, entry, documented, sample_type).is_some() {
                return None;
            }
            (format!("its sample is a `{sample_type}`").replace("a `int", "an `int"), sample_type)
        };
        let message = format!("Return value `{path}` has type `{documented}`, but {evidence}");
        let diagnostic = self.report.create_diagnostic(Rule::AnsibleReturnSample, type_entry, message);
        // No fix may write a scalar type beside `contains`.
        if has_contains(entry) && !matches!(expected, "list" | "dict") {
            return None;
        }
        self.report_type(
            type_entry,
            diagnostic.with_subject(path.to_string()),
            expected,
            Some(UnsafeReason::SampleMayBeWrong),
        );
        Some(())
    }
}

/// Why a sample of another YAML type than the documented one is no contradiction.
enum Exemption {
    /// A collection is quoted, or abbreviated in words.
    TextForCollection,
    /// YAML types a number or a boolean word that lacks its quotes.
    UnquotedString,
    /// The sample converts to the type, as `'5'` does to an `int`.
    Convertible,
    /// The sample of a list shows one of the elements that the entry describes.
    SingleElement,
    /// `sample:` is followed by one dash, as `description:` often is.
    ListOfOneSample,
    /// `None` or an empty string stands for no value.
    NoValue,
    /// `true|false` lists the possible values.
    Alternatives,
    /// The sample shows the value under its own name.
    WrappedInOwnName,
}

fn find_exemption(name: &str, entry: &Node, documented: &str, sample_type: &str) -> Option<Exemption> {
    let is_scalar_sample = !matches!(sample_type, "list" | "dict");
    if matches!(documented, "list" | "dict" | "complex") && sample_type == "str" {
        return Some(Exemption::TextForCollection);
    }
    if documented == "str" && is_scalar_sample {
        return Some(Exemption::UnquotedString);
    }
    if documented == "list" && (is_scalar_sample || has_contains(entry) || entry.get("elements").is_some()) {
        return Some(Exemption::SingleElement);
    }
    let sample = entry.get("sample")?;
    if matches!(sample.get_text(), Some("" | "None" | "N/A")) {
        return Some(Exemption::NoValue);
    }
    if sample.get_text().is_some_and(|text| text.contains('|')) {
        return Some(Exemption::Alternatives);
    }
    if matches!(sample.get_entries(), [only] if only.get_name() == name) {
        return Some(Exemption::WrappedInOwnName);
    }
    if let [only] = sample.get_items()
        && sample.is_sequence()
        && !sample.is_flow
        && only.get_text().is_some()
        && documented != "dict"
    {
        return Some(Exemption::ListOfOneSample);
    }
    let sample = is_scalar_sample.then(|| sample.to_data())?;
    OptionType::new(documented).can_convert(&sample).then_some(Exemption::Convertible)
}

/// The YAML type of the `sample` of `entry`.
pub fn infer_sample_type(entry: &Node) -> Option<&'static str> {
    let sample = entry.get("sample")?;
    if sample.get_text().is_none() {
        return Some(if sample.is_mapping() { "dict" } else { "list" });
    }
    match sample.resolve_typed() {
        None => Some("str"),
        Some(Data::Bool(_)) => Some("bool"),
        Some(Data::Number(number)) => Some(if number.is_f64() { "float" } else { "int" }),
        Some(_) => None,
    }
}

/// Whether the `sample` or the `contains` of `entry` shows that it does not have the type `type_name`.
pub fn contradicts_type(entry: &Node, type_name: &str) -> bool {
    let is_collection = matches!(type_name, "list" | "dict" | "complex");
    let contradicts_sample = match infer_sample_type(entry) {
        Some("int") => !matches!(type_name, "int" | "float"),
        // A collection may be written as a string.
        Some("str") if is_collection => {
            let opener = entry
                .get("sample")
                .and_then(Node::get_text)
                .and_then(|text| text.trim_start().chars().next());
            !matches!((opener, type_name), (Some('['), "list" | "complex") | (Some('{'), "dict" | "complex"))
        }
        Some(sample_type) => !is_compatible(sample_type, type_name),
        None => false,
    };
    contradicts_sample || !is_collection && has_contains(entry)
}
