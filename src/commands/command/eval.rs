//! Says what `git szz eval` is asked for.

use std::path::PathBuf;

use crate::data::{Algorithm, Goal};

/// The options that only `git szz eval` has.
pub struct EvalOptions {
    pub target: EvalTarget,
    /// Where to look for fixes that declare their culprit. When it is empty, that is all of HEAD's history.
    pub revisions: Vec<String>,
    /// A file that lists the fixes and their culprits, and is read in place of the history.
    pub list: Option<PathBuf>,
    /// The methods to compare. When there are none, `eval` chooses.
    pub algorithms: Vec<Algorithm>,
    /// The weights to rank with, from which fitting also starts.
    pub weights: Option<PathBuf>,
    /// Whether the fixes that each method gets wrong are listed.
    pub lists_misses: bool,
    pub format: EvalFormat,
    pub fit: FitOptions,
}

/// What is measured or fitted.
pub enum EvalTarget {
    /// The culprits that are named for whole fixes.
    Fixes(Goal),
    /// The culprits that `-L` names for the lines that each fix changes.
    Lines,
    /// The telling of fixes from other commits.
    Selection,
    /// Nothing is measured. The fixes that declare their culprit are printed, under this name of the repository.
    Labels { repo_name: String },
}

/// Whether and how weights are fitted.
pub struct FitOptions {
    /// Where to write the weights that are fitted to all the fixes.
    pub output: Option<PathBuf>,
    /// Whether fitting starts from nothing, and not from the weights in use.
    pub from_scratch: bool,
    /// How many more fixes of each repository to fit to, besides those that are scored.
    pub harvest: Option<usize>,
    /// Whether to score weights on fixes that they were not fitted to.
    pub cross_validate: bool,
    /// Whether to cross-validate again without each group of signals.
    pub ablate: bool,
    /// Where to keep the weights of each fold.
    pub folds_folder: Option<PathBuf>,
}

impl FitOptions {
    /// Tells whether any weights are fitted, to be kept or only to be scored.
    pub fn is_wanted(&self) -> bool {
        self.output.is_some() || self.cross_validate
    }
}

/// How the scores are written: as a table or as JSON Lines.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum EvalFormat {
    Text,
    Json,
}
