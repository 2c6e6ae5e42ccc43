//! `go-fmt-artifact`

use std::cell::LazyCell;

use crate::diagnostic::{Diagnostic, Fix};
use crate::document::{Document, RegionKind, TextRegion, find_regions_containing};
use crate::go_fmt::{self, Artifact, Form, Inference, NormalizedText, OriginalTextIndex, RepairRisk};
use crate::reference_release::Reference;
use crate::registry::Rule;
use crate::rules::TextContext;
use crate::source::{DecodedText, Edit, Span};

use super::is_in_code_span;

pub fn check(context: &TextContext<'_, '_>, diagnostics: &mut Vec<Diagnostic>) {
    let document = context.document;
    let source_text = document.get_source().get_text();
    let reference_text = LazyCell::new(|| context.project.get_reference().map(Reference::get_original_text));
    let own_text = LazyCell::new(|| OriginalTextIndex::from_document(document, true));
    let artifacts: Vec<_> = go_fmt::find_artifacts(source_text)
        .map(|artifact| (find_region(document, &artifact), artifact))
        .collect();
    for group in artifacts.chunk_by(|(first, _), (second, _)| first == second) {
        let region = group[0].0;
        let decoded = document.decode_region(region);
        let normalized = NormalizedText::from_output(decoded.get_text());
        let indexes = [
            (context.project.get_checked_files().map(|files| files.get_original_text()), None),
            (reference_text.map(|[_, other]| other), None),
            (reference_text.map(|[python, _]| python), None),
            (Some(&*own_text), Some(document.get_class_index(region.span.start()))),
        ];
        for (_, source_artifact) in group {
            let offset = decoded.to_decoded(source_artifact.span.start());
            let artifact =
                Artifact::parse(decoded.get_text(), offset).filter(|_| region.kind != RegionKind::Code);
            let repairs = artifact.map(|artifact| {
                let original = indexes
                    .iter()
                    .filter_map(|&(index, class_index)| {
                        index?.find_directive(&normalized, offset, class_index)
                    })
                    .filter(|(_, original)| artifact.is_explained_by(decoded.get_text(), &original.flags))
                    .max_by_key(|&(rank, _)| rank);
                let repairer = Repairer { document, decoded: &decoded, artifact: &artifact };
                match original {
                    Some((_, original)) => repairer.copy_flags(&original.flags),
                    None => Repairs {
                        may_be_example: go_fmt::may_be_example(source_text, source_artifact)
                            || region.kind == RegionKind::Markdown
                                && is_in_code_span(decoded.get_text(), offset),
                        ..repairer.infer_repairs()
                    },
                }
            });
            diagnostics.extend(source_artifact.markers.iter().map(|&marker| {
                let diagnostic = Diagnostic::new(
                    Rule::GoFmtArtifact,
                    marker,
                    describe_marker(marker.slice_text(source_text)),
                )
                .with_subject(document.get_subject(marker.start()));
                match &repairs {
                    Some(repairs) => repairs.attach_to(diagnostic),
                    None => diagnostic,
                }
            }));
        }
    }
    if context.project.get_reference().is_some()
        && source_text.contains('%')
        && let Some(reference_text) = *reference_text
    {
        check_unmarked_losses(document, reference_text, diagnostics);
    }
}

/// A marker's second line can be outside the docstring entry that has its first.
fn find_region(document: &dyn Document, artifact: &Artifact) -> TextRegion {
    let [first, last] =
        [artifact.span.start(), artifact.span.end() - 1].map(|offset| document.find_region(offset));
    if first.kind == RegionKind::Docstring && last.kind == first.kind {
        TextRegion { span: first.span.extend_to(last.span), ..first }
    } else {
        first
    }
}

/// Go prints `1% - 100%` as `1%`, with no marker. Only another release can show that.
fn check_unmarked_losses(
    document: &dyn Document,
    reference_text: [&OriginalTextIndex; 2],
    diagnostics: &mut Vec<Diagnostic>,
) {
    for region in find_regions_containing(document, b'%') {
        let decoded = document.decode_region(region);
        let normalized = NormalizedText::from_output(decoded.get_text());
        if reference_text.iter().any(|index| index.contains_words(&normalized)) {
            continue;
        }
        for offset in normalized.iter_unmarked_offsets() {
            let Some((_, original)) =
                reference_text.iter().find_map(|index| index.find_directive(&normalized, offset, None))
            else {
                continue;
            };
            // A plain `%%` lost no meaning, and may have been halved on purpose.
            if original.is_unmarked && !original.flags.is_empty() {
                let (span, restored) =
                    (decoded.to_source(offset..offset + 1), format!("%{}%", original.flags));
                let message = format!("Go's fmt shortened `{restored}` to `%`, as the reference shows");
                let fix = document
                    .encode_edit(span, &restored)
                    .map(|edit| Fix::new_safe(format!("Restore `{restored}`"), [edit]));
                diagnostics.push(
                    Diagnostic::new(Rule::GoFmtArtifact, span, message)
                        .with_subject(document.get_subject(span.start()))
                        .with_fix(fix),
                );
            }
        }
    }
}

/// The message has the marker on one line, without the margin of its second line.
fn describe_marker(marker: &str) -> String {
    const MAX_BYTES: usize = 60;
    let formatted = match marker.split_once('\n') {
        Some((first, second)) => format!("{first}\\n{}", &second[second.find('(').unwrap_or(0)..]),
        None if marker.len() > MAX_BYTES => {
            format!("{}...", &marker[..marker.floor_char_boundary(MAX_BYTES)])
        }
        None => marker.into(),
    };
    format!("Go fmt artifact `{formatted}`")
}

struct Candidate {
    /// The text after the repair.
    text: String,
    /// `None` if the region cannot represent the text.
    edits: Option<Vec<Edit>>,
}

/// The ways to repair one artifact, the most likely first.
struct Repairs {
    candidates: Vec<Candidate>,
    risk: Option<RepairRisk>,
    may_be_example: bool,
}

impl Repairs {
    fn attach_to(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        let names: Vec<String> =
            self.candidates.iter().map(|candidate| format!("`{}`", candidate.text)).collect();
        diagnostic.message += &match names.split_last() {
            None => "; the value is lost".into(),
            Some(_) if self.risk.is_none() => String::new(),
            Some((only, [])) => format!("; characters may be lost, perhaps from {only}"),
            Some((last, others)) => {
                format!("; characters may be lost: it was {} or {last}", others.join(", "))
            }
        };
        let risk = self.may_be_example.then_some(RepairRisk::Example).or(self.risk);
        let mut fixes = self.candidates.iter().map(|Candidate { text, edits }| {
            let title =
                if text.is_empty() { "Remove the marker".into() } else { format!("Restore `{text}`") };
            Some(Fix::new(title, risk, edits.clone()?))
        });
        diagnostic.fix = fixes.next().flatten();
        diagnostic.alternatives = fixes.flatten().collect();
        diagnostic.help =
            self.risk.map(|_| "`--reference` with an intact release gives the exact text.".into());
        diagnostic
    }
}

/// The spans of `artifact` are ranges of `decoded`.
struct Repairer<'a> {
    document: &'a dyn Document,
    decoded: &'a DecodedText<'a>,
    artifact: &'a Artifact,
}

impl Repairer<'_> {
    fn copy_flags(&self, flags: &str) -> Repairs {
        // The original of a truncated text may continue differently.
        let is_truncated = self.artifact.form == Form::NoVerb && flags.contains(char::is_alphabetic);
        let risk = is_truncated.then_some(RepairRisk::TruncatedText);
        self.restore_directive(Inference { candidates: vec![flags.into()], risk })
    }

    fn infer_repairs(&self) -> Repairs {
        let (text, span) = (self.decoded.get_text(), self.artifact.span);
        let replace_marker = |replacement: &str, risk| {
            let edits = self.document.encode_edit(self.decoded.to_source(span.range()), replacement);
            let candidate = Candidate { text: replacement.into(), edits: edits.map(|edit| vec![edit]) };
            Repairs { candidates: vec![candidate], risk, may_be_example: false }
        };
        match self.artifact.form {
            Form::Missing | Form::NoVerb | Form::BadIndex => {
                self.restore_directive(go_fmt::infer_flags(text, self.artifact))
            }
            Form::Extra => replace_marker("", None),
            // Within a word, as in "50% done", the verb was text and the value an unrelated argument.
            Form::WrongType(value) => {
                let is_in_word = text[..span.start()].ends_with(char::is_numeric)
                    || text[span.end()..].starts_with(char::is_alphabetic);
                let type_name = &text[self.artifact.verb.end() + 1..value.start() - 1];
                let is_scalar = type_name.chars().all(char::is_alphanumeric);
                replace_marker(
                    value.slice_text(text),
                    (is_in_word || !is_scalar).then_some(RepairRisk::AmbiguousValue),
                )
            }
            Form::BadWidth => replace_marker("%*", Some(RepairRisk::DroppedFlags)),
            Form::BadPrecision => replace_marker("%.*", Some(RepairRisk::DroppedFlags)),
            Form::NoValue => Repairs {
                candidates: Vec::new(),
                risk: Some(RepairRisk::AmbiguousValue),
                may_be_example: false,
            },
        }
    }

    fn restore_directive(&self, Inference { candidates, risk }: Inference) -> Repairs {
        let verb = self.artifact.get_verb_character(self.decoded.get_text()).filter(|&verb| verb != '\n');
        let verb = verb.map(String::from).unwrap_or_default();
        let create_candidate =
            |flags: String| Candidate { text: format!("%{flags}{verb}"), edits: self.create_edits(&flags) };
        Repairs {
            candidates: candidates.into_iter().map(create_candidate).collect(),
            risk,
            may_be_example: false,
        }
    }

    /// The source text of the verb is kept, with its escaping and any comment leader.
    fn create_edits(&self, flags: &str) -> Option<Vec<Edit>> {
        let Artifact { span, verb, .. } = *self.artifact;
        let source_text = self.document.get_source().get_text();
        let prefix = format!("%{flags}");
        let whole = self.decoded.to_source(span.range());
        let ends_line = source_text[whole.end()..].chars().next().is_none_or(|next| next == '\n');
        let breaks_line =
            ends_line && self.decoded.to_source(verb.range()).slice_text(source_text).starts_with('\n');
        if (verb.is_empty() || breaks_line && self.ends_paragraph())
            && let Some(edit) = self.document.encode_edit(whole, &prefix)
        {
            return Some(vec![edit]);
        }
        let mut suffix = self.decoded.to_source(verb.end()..span.end());
        // A comment line that becomes empty keeps no space after its leader.
        if breaks_line
            && ["/ ", "* ", "# "].iter().any(|leader| source_text[..suffix.start()].ends_with(leader))
        {
            suffix = Span::new(suffix.start() - 1, suffix.end());
        }
        let prefix_edit =
            self.document.encode_edit(self.decoded.to_source(span.start()..verb.start()), &prefix)?;
        let suffix_edit = self.document.encode_edit(suffix, "")?;
        let verb_text = source_text.get(prefix_edit.span.end()..suffix_edit.span.start())?;
        if verb_text.contains('\n') {
            return Some(vec![prefix_edit, suffix_edit]);
        }
        let replacement = [&prefix_edit.text, verb_text, &suffix_edit.text].concat();
        Some(vec![Edit::new(prefix_edit.span.extend_to(suffix_edit.span), replacement)])
    }

    /// If so, the line break in the marker was the generator's, which has written another one since.
    fn ends_paragraph(&self) -> bool {
        let rest = &self.decoded.get_text()[self.artifact.span.end()..];
        rest.strip_prefix('\n')
            .unwrap_or(rest)
            .trim_start_matches([' ', '\t'])
            .chars()
            .next()
            .is_none_or(|next| next == '\n')
    }
}
