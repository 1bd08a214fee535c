//! Says what the command line asks to have written, and where.

use std::path::{Path, PathBuf};

use crate::data::Confidence;
use crate::report::Format;

/// What the command line says of the output. An `OutputPlan` is made from this and the settings.
pub struct OutputOptions {
    pub content: OutputContent,
    pub format: Option<Format>,
    pub destination: Destination,
    pub oneline: Option<bool>,
    pub show_patch: Option<bool>,
    pub explain: Option<bool>,
    pub releases: Option<bool>,
    /// How many candidates to show.
    pub top: Option<usize>,
    /// What an answer needs in order to count in labels and totals.
    pub min_confidence: Option<Confidence>,
    pub progress: Option<bool>,
    pub display: DisplayOptions,
}

/// What is said about the answers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OutputContent {
    /// The action's own output is written, which for most is a record for each fix.
    Records,
    /// Only a `Fixes:` trailer is written for each fix.
    Trailer,
    /// Only totals over all the fixes are written.
    Summary,
    /// Only the formatting commits that were stepped past are written, for `.git-blame-ignore-revs`.
    IgnoreRevs,
}

/// Where the output goes.
pub enum Destination {
    /// It goes to standard output, through a pager if it is text for a terminal.
    Stdout,
    /// It replaces what this file holds.
    File(PathBuf),
    /// It carries on after what an interrupted run wrote to this file.
    ResumeFile(PathBuf),
    /// The user asked to resume standard output, which is refused once the format has been checked.
    ResumeStdout,
}

impl Destination {
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::File(path) | Self::ResumeFile(path) => Some(path),
            Self::Stdout | Self::ResumeStdout => None,
        }
    }
}

/// How text looks, in the options that `git log` has too.
pub struct DisplayOptions {
    pub color: Option<ColorChoice>,
    pub id_length: Option<IdLength>,
    /// The name of one of git's date formats.
    pub date: Option<String>,
}

/// When to use colour. `Auto` uses it on a terminal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum ColorChoice {
    Auto,
    Always,
    Never,
}

/// How many digits of a commit's id are shown.
#[derive(Debug, Clone, Copy)]
pub enum IdLength {
    AtLeast(usize),
    Whole,
}
