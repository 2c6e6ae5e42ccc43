//! The reasons for which an edit of a value list is unsafe.

use crate::diagnostic::define_unsafe_reasons;
use crate::docstring::WordList;
use crate::docstring::choices::CHOICE_TABLES;
use crate::docstring::{FieldDoc, SectionKind};
use crate::rules::choices::DocumentedChoices;
use crate::rules::choices::difference::Difference;
use crate::source::is_word_character;

define_unsafe_reasons! {
    pub(super) enum UnsafeListEdit {
        RemovesValue => "the code may be stale, and the documentation the only record of the value",
        OtherRelease => "another release does not show what this release accepts",
        OtherCopy => "neither copy is shown to be correct",
        SharedType => "other fields have the same type, so this field may accept a subset",
        OpenType => "the annotation also accepts any string",
        UndocumentedLiteral => "the list does not claim to give every value of the Literal",
        GuardedValue => "the check may accept the value only for compatibility",
        MayBeRejected => "the body may reject the value",
        UnknownValue => "the member's value is computed at run time",
        QualifiedList => "the sentence may limit the list to one case",
        RestrictingProse => "the description may exclude other values on purpose",
        CountingProse => "the description depends on the number or the order of the values",
        ItemNotes => "each value has a note, which the new value would lack",
        DifferentSpelling => "the list spells its values differently from the code",
        SpecialCharacters => "the value has characters that markup or string formatting interprets",
    }
}

/// Why the description may omit values on purpose. With such a reason, an omission is only a warning.
pub(super) fn find_restriction(choices: &DocumentedChoices<'_>) -> Option<UnsafeListEdit> {
    if has_word(choices, &CHOICE_TABLES.restricting_words) {
        return Some(UnsafeListEdit::RestrictingProse);
    }
    let FieldDoc { docstring, name, .. } = choices.field;
    let mut raises =
        docstring.iter_sections(SectionKind::Raises).map(|section| docstring.slice_text(&section.body));
    if raises.any(|text| text.split(|character| !is_word_character(character)).any(|word| word == name)) {
        return Some(UnsafeListEdit::MayBeRejected);
    }
    choices.list.is_qualified.then_some(UnsafeListEdit::QualifiedList)
}

/// Why the description may be wrong or incomplete once the omitted values are added.
pub(super) fn find_text_reason(
    choices: &DocumentedChoices<'_>,
    difference: &Difference<'_>,
) -> Option<UnsafeListEdit> {
    let item_count = WordList::from(vec![choices.list.items.len().to_string()]);
    if has_word(choices, &CHOICE_TABLES.counting_words) || has_word(choices, &item_count) {
        return Some(UnsafeListEdit::CountingProse);
    }
    if has_word(choices, &CHOICE_TABLES.condition_words) {
        return Some(UnsafeListEdit::QualifiedList);
    }
    if choices.list.has_notes() {
        return Some(UnsafeListEdit::ItemNotes);
    }
    if !difference.has_exact_spellings() {
        return Some(UnsafeListEdit::DifferentSpelling);
    }
    let is_quoted = choices.list.items.iter().all(|item| item.is_quoted());
    let is_plain = |character: char| {
        character.is_alphanumeric()
            || "_-.:+/".contains(character)
            || is_quoted && " =@#()".contains(character)
    };
    let is_special = |value: &&str| !value.chars().all(is_plain);
    difference.collect_omitted().iter().any(is_special).then_some(UnsafeListEdit::SpecialCharacters)
}

/// Whether the prose around the list has one of `words`.
fn has_word(DocumentedChoices { field, list }: &DocumentedChoices<'_>, words: &WordList) -> bool {
    let prose_words = field.iter_prose_around(list).flat_map(str::split_whitespace);
    let mut previous = "";
    prose_words.map(|word| word.trim_matches(|character: char| ".,;:()".contains(character))).any(|word| {
        // "Output only" describes the field, and not its values.
        let is_access_mode = word == "only" && CHOICE_TABLES.access_modes.contains(previous);
        previous = word;
        !is_access_mode && words.contains(word)
    })
}
