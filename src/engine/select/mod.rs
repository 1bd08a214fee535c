//! Decides which commits of a range are fixes: by what their developers say, and otherwise by a classifier.
//!
//! A `FixSelector` takes each commit through four steps:
//!
//! 1. `upkeep` sets releases and updates of dependencies aside.
//! 2. `statements` looks for what the message or the issue `tracker` says outright: a revert, a named culprit, a cited
//!    bug, or a type such as `fix:` or `feat:`. That settles most commits of a project that types them.
//! 3. For any other commit, `message`, `files`, `changelog`, `changed_lines` and `tidying` collect *clues*: words, traits
//!    and sizes.
//! 4. The `classifier` adds up the clues' weights to a probability, and `selector` weighs that against keywords, links
//!    to issues and the user's settings.
//!
//! `doubt` uses the same steps to question a commit that is about to be reported as a fix.
//!
//! `fit` makes the classifier's weights, which are stored in `weights.json` under the text of each clue. That text is
//! part of the file format, so it must not change.

mod changed_lines;
mod changelog;
mod classifier;
mod clue;
mod doubt;
mod examination;
mod files;
mod fit;
mod habits;
mod message;
mod selector;
mod statements;
mod tidying;
mod tracker;
mod upkeep;
mod words;

pub use classifier::Classifier;
pub use doubt::doubt_about;
pub use examination::{Examination, ExaminationDepth};
pub use fit::{ClassifierExample, fit_classifier};
pub use selector::FixSelector;
pub use tracker::{IssueKinds, IssueLookup, Issues};
pub use upkeep::only_raises_own_version;
