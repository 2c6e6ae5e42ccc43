//! What Go's fmt does to text that is passed as a format string, and its inverse.
//!
//! Go reads `%`, flags, a width, a precision and one verb, and prints only the verb inside an error
//! marker. A repair chooses the text between the `%` and the verb, which this module calls the flags.

mod context;
mod hints;
mod infer;
mod marker;
mod original_text;
mod sprintf;
mod words;

pub use hints::may_be_example;
pub use infer::{Inference, infer_flags};
pub use marker::{Artifact, Form, find_artifacts};
pub use original_text::{NormalizedText, OriginalDirective, OriginalTextIndex, may_share_origin};
pub use sprintf::sprintf;

use crate::diagnostic::define_unsafe_reasons;

define_unsafe_reasons! {
    pub enum RepairRisk {
        AmbiguousText => "the context does not show what followed the `%`",
        AmbiguousValue => "the printed value may not belong in the text",
        ArgumentIndex => "Go dropped the text between the brackets",
        DroppedDigits => "Go may have dropped digits after the `%`",
        DroppedFlags => "Go may have dropped a flag, a width or a precision",
        DroppedSign => "Go may have dropped a sign or a dash after the `%`",
        DroppedSymbol => "Go may have dropped a symbol after the `%`",
        Example => "the text may show the marker on purpose",
        Suffix => "the letters after the `%` may be a suffix",
        TruncatedText => "Go may have dropped the rest of the text",
    }
}
