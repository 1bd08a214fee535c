//! Decides which commits of a range are fixes: by what their developers say, and otherwise by a classifier.
//!
//! A `FixSelector` takes each commit through three steps:
//!
//! 1. `statements` looks for what the message or the issue `tracker` says outright: a revert, a named culprit, a cited
//!    bug, or a type such as `fix:` or `feat:`. That settles most commits of a project that types them.
//! 2. For any other commit, `message`, `files` and `changed_lines` collect *clues*: words, traits and sizes.
//! 3. The `classifier` adds up the clues' weights to a probability, and `selector` weighs that against keywords, links
//!    to issues and the user's settings.
//!
//! `fit` makes the classifier's weights, which are stored in `weights.json` under the text of each clue. That text is
//! part of the file format, so it must not change.

mod changed_lines;
mod classifier;
mod clue;
mod examination;
mod files;
mod fit;
mod habits;
mod message;
mod selector;
mod statements;
mod tracker;
mod words;

pub use classifier::Classifier;
pub use examination::{Examination, ExaminationDepth};
pub use fit::{ClassifierExample, fit_classifier};
pub use selector::FixSelector;
pub use tracker::{IssueKinds, IssueLookup, Issues};
