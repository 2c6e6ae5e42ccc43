//! Reads the user's answer to one diagnostic, with the keys of `git add -p` where they apply.

use dialoguer::Input;

use crate::cli::console;
use crate::output::terminal::EscapedText;

pub enum Answer {
    /// Apply the candidate fix with this index.
    Accept(usize),
    Skip,
    Replace(String),
    Suppress,
    AcceptRule,
    SkipRule,
    Quit,
}

pub struct Question<'a> {
    pub candidate_count: usize,
    /// Whether `--fix --unsafe-fixes` would apply the first candidate.
    pub has_default_fix: bool,
    /// The text that a typed replacement would replace; `None` if it cannot be edited.
    pub replaceable_text: Option<&'a str>,
    pub can_suppress: bool,
}

impl Question<'_> {
    /// The key and the description of each answer that is available.
    fn list_choices(&self) -> Vec<(String, &'static str)> {
        let has_fix = self.candidate_count > 0;
        let candidate_keys = format!("1-{}", self.candidate_count);
        let choices = [
            (has_fix, "y", "apply the fix"),
            (true, "n", "skip this diagnostic"),
            (self.candidate_count > 1, &candidate_keys, "apply that candidate"),
            (self.replaceable_text.is_some(), "e", "type a replacement for the marked text"),
            (self.can_suppress, "s", "add a suppression comment"),
            (self.has_default_fix, "a", "apply this fix and all remaining fixes of this rule"),
            (true, "d", "skip this and all remaining diagnostics of this rule"),
            (true, "q", "quit; the changes so far are saved"),
            (true, "?", "print this help"),
        ];
        choices
            .into_iter()
            .filter(|choice| choice.0)
            .map(|(_, key, description)| (key.into(), description))
            .collect()
    }

    /// A terminal that can no longer be read ends the review.
    pub fn read_answer(&self) -> Answer {
        let choices = self.list_choices();
        let keys: Vec<&str> = choices.iter().map(|(key, _)| key.as_str()).collect();
        let question = if self.candidate_count > 0 { "Apply this fix" } else { "No fix; choose" };
        loop {
            let Some(line) = read_line(&format!("{question} [{}]", keys.join(","))) else {
                return Answer::Quit;
            };
            let line = line.trim().to_ascii_lowercase();
            return match (line.as_str(), self.replaceable_text) {
                ("y" | "yes", _) if self.candidate_count > 0 => Answer::Accept(0),
                ("n" | "no", _) => Answer::Skip,
                ("e", Some(text)) => match read_replacement(text) {
                    Some(replacement) => Answer::Replace(replacement),
                    None => continue,
                },
                ("s", _) if self.can_suppress => Answer::Suppress,
                ("a", _) if self.has_default_fix => Answer::AcceptRule,
                ("d", _) => Answer::SkipRule,
                ("q" | "quit", _) => Answer::Quit,
                _ => match line.parse::<usize>() {
                    Ok(number) if (1..=self.candidate_count).contains(&number) => Answer::Accept(number - 1),
                    _ => {
                        choices.iter().for_each(|(key, description)| {
                            console::print_note(format_args!("{key:>5}  {description}\n"))
                        });
                        continue;
                    }
                },
            };
        }
    }
}

/// `None` if the user cancels with an empty line.
fn read_replacement(old_text: &str) -> Option<String> {
    console::print_note(format_args!(
        "Type the text that replaces `{}`; an empty line cancels.\n",
        EscapedText(old_text)
    ));
    read_line("Replacement").filter(|replacement| !replacement.is_empty())
}

fn read_line(prompt: &str) -> Option<String> {
    Input::new().with_prompt(prompt).allow_empty(true).interact_text().ok()
}
