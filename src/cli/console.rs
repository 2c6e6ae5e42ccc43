//! Standard output and standard error: buffering, color, and a closed pipe.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use anstream::{AutoStream, ColorChoice};

use super::error::CliError;
use crate::output::terminal::{EscapedText, Palette, get_severity_style};
use crate::registry::Severity;

pub type BufferedStream = BufWriter<Box<dyn Write>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

pub fn set_color(choice: clap::ColorChoice) {
    match choice {
        clap::ColorChoice::Auto => ColorChoice::Auto,
        clap::ColorChoice::Always => ColorChoice::Always,
        clap::ColorChoice::Never => ColorChoice::Never,
    }
    .write_global();
}

impl Stream {
    pub fn get_palette(self) -> Palette {
        // Creating the stream also enables escape codes in a Windows console.
        let choice = match self {
            Self::Stdout => AutoStream::auto(io::stdout()).current_choice(),
            Self::Stderr => AutoStream::auto(io::stderr()).current_choice(),
        };
        Palette { has_color: choice == ColorChoice::AlwaysAnsi }
    }

    /// A closed pipe is not a failure: `doclint | head` keeps the exit status of the check.
    pub fn print(self, write: impl FnOnce(&mut BufferedStream) -> io::Result<()>) -> Result<(), CliError> {
        let sink: Box<dyn Write> = match self {
            Self::Stdout => Box::new(io::stdout().lock()),
            Self::Stderr => Box::new(io::stderr().lock()),
        };
        let mut out = BufWriter::with_capacity(64 << 10, sink);
        match write(&mut out).and_then(|()| out.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(CliError::Print(error)),
            _ => Ok(()),
        }
    }
}

pub fn print_error(message: impl Display) {
    print_message(Severity::Error, message);
}

pub fn print_warning(message: impl Display) {
    print_message(Severity::Warning, message);
}

fn print_message(severity: Severity, message: impl Display) {
    let label = Stream::Stderr.get_palette().apply_style(get_severity_style(severity), severity.get_name());
    print_note(format_args!("{label}: {}\n", EscapedText(&message.to_string())));
}

/// Nothing more can be done if standard error fails.
pub fn print_note(text: impl Display) {
    let _ = Stream::Stderr.print(|out| write!(out, "{text}"));
}
