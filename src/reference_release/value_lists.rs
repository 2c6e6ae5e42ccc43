//! The complete lists of values in one module of a reference.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::docstring::{Docstring, FieldDoc};
use crate::syntax::ParsedModule;

/// Matches a value that a generator or a wrong encoding has damaged.
static DAMAGE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?x)
            %! | <no\ value> | \[object\ Object\] | \{\{%      # Go's fmt and templates
          | \x{FFFD} | [ÂÃÄÅÎÏÐÑâïð][^\x00-\x7f]               # mojibake
          | [0-9A-Za-z] \*+ [0-9A-Za-z]                        # `_` turned into `*`
          | & \#? [0-9A-Za-z]+ ;                               # an HTML entity
          | ^ (?:or|and) [A-Z]{2}                              # a lost space
        ",
    )
    .expect("the regex is valid")
});

/// The lists by subject; `None` where a list is damaged, or one subject has lists that differ.
#[derive(Default)]
pub struct ReferenceFile(FxHashMap<String, Option<Vec<String>>>);

impl ReferenceFile {
    pub(super) fn from_module(module: &ParsedModule) -> Self {
        let mut lists = FxHashMap::default();
        for id in module.iter_definitions() {
            let Some(docstring) =
                module[id].docstring.and_then(|span| module.decode_string(span)).map(Docstring::parse)
            else {
                continue;
            };
            for field in FieldDoc::iter_fields(module, id, &docstring) {
                let Some(list) = field.parse_value_list().filter(|list| list.is_complete) else { continue };
                let values: Vec<String> = list.iter_values(field.get_text()).map(String::from).collect();
                let values = Some(values).filter(|values| !values.iter().any(|value| DAMAGE.is_match(value)));
                lists
                    .entry(field.get_subject(module))
                    .and_modify(|known: &mut Option<_>| {
                        drop(known.take_if(|known| Some(&*known) != values.as_ref()))
                    })
                    .or_insert(values);
            }
        }
        Self(lists)
    }

    pub fn find_values(&self, subject: &str) -> Option<&[String]> {
        self.0.get(subject)?.as_deref()
    }
}
