//! Defines the `Command` as a whole.

use std::path::PathBuf;

use super::action::Action;
use super::input::{FixFilter, Input};
use super::option_name::OptionName;
use super::output::OutputOptions;
use crate::commands::range::RevisionRange;
use crate::session::settings::Choices;
use crate::session::{DateFilter, TestOptions};

/// One run of `git szz`: where the fixes come from, what is done with them, and what is written.
///
/// It holds only what the command line says. A field that is `None` is left to the settings, which are read later,
/// since each repository has its own.
pub struct Command {
    pub input: Input,
    pub action: Action,
    pub output: OutputOptions,
    /// Narrows the input down to the fixes that are worked on.
    pub filter: FixFilter,
    /// Says how a culprit is looked for. A session takes these through [`session_choices`](Self::session_choices).
    pub method: Choices,
    pub reports: ReportSources,
    /// The test of `--run`, which settles each answer.
    pub test: Option<TestOptions>,
    /// The folder of `--repos`. With it, each listed fix is looked for in its own clone and not in this repository.
    pub clones_folder: Option<PathBuf>,
    /// The number of threads that `-j` asks for.
    pub threads: Option<u16>,
    pub typed: TypedArguments,
}

impl Command {
    /// Returns the choices under which this command's sessions are opened.
    pub fn session_choices(&self) -> Choices {
        match self.action {
            // A check asks what the code says, whatever the trailer does.
            Action::Check => Choices { declared: Some(false), ..self.method.clone() },
            _ => self.method.clone(),
        }
    }
}

/// Where to read what is known of the bugs from outside the repository.
pub struct ReportSources {
    /// The text of `--reported`, which has not been parsed yet.
    pub reported: Option<String>,
    pub issue_exports: Vec<PathBuf>,
    pub advisory: Option<PathBuf>,
    pub date_filter: DateFilter,
}

impl ReportSources {
    pub const NONE: Self =
        Self { reported: None, issue_exports: Vec::new(), advisory: None, date_filter: DateFilter::On };
}

/// What is kept of the command line as it was typed, for warnings, headings and the guard against overwriting an input.
pub struct TypedArguments {
    /// The options that were given and that some runs do not read, in the order of the help text.
    pub options: Vec<OptionName>,
    /// Every option that was given, once for each of its values.
    pub spellings: Vec<SpeltOption>,
    /// Each file that the run reads, after the words by which a message calls it, such as `--input`.
    pub input_files: Vec<(String, PathBuf)>,
    /// The revisions and the bounds on them, whatever the input makes of them.
    pub revisions: RevisionRange,
}

/// An option with one value, in a form that could be typed again.
pub struct SpeltOption {
    pub long_name: String,
    /// This is such as `--strict` or `--algorithm=b`.
    pub text: String,
}
