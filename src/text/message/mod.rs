//! Reads what a commit message says about other commits, pull requests and issues.
//!
//! Everything here is a function of the text alone. Nothing looks in the repository, so a hash that is returned may be
//! of no commit, and the caller has to resolve it.
//!
//! - `named_commits` is the main parser. It finds each hash in a message, and `relation` decides whether the message
//!   reverts that commit, blames it, is a copy of it or only mentions it. `phrases` and `faults` hold the English by
//!   which that is decided.
//! - `trailers` reads `Fixes:` lines strictly, so that `--check` can say what is wrong with one.
//! - `stable_tags` reads what a `Cc: stable` line asks of stable branches.
//! - `pull_requests` and `reviewers` read what forges such as GitHub and Gerrit write into a message.
//! - `forge_names` reads the number of a pull request, or the address of a page, that a user gives for a commit.
//! - `issues` finds the issues that a message cites, and `trackers` tells whose issues they are.
//! - `subjects` reads and compares quoted subjects, and `titles` gives the keys that all copies of a commit share.
//! - `words` reduces prose and identifiers to word stems, so that a message can be compared with code.
//! - `scrub` takes out of a message whatever could name its culprit, for a blind evaluation.

mod faults;
mod forge_names;
mod issues;
mod lazy_regex;
mod named_commits;
mod phrases;
mod pull_requests;
mod relation;
mod reviewers;
mod scrub;
mod stable_tags;
mod subjects;
mod titles;
mod trackers;
mod trailers;
mod words;

pub use forge_names::ForgeName;
pub use issues::{IssueCitation, citations, issue_references, issue_references_within};
pub(crate) use lazy_regex::pattern;
pub use named_commits::{NamedCommits, is_reapply};
pub use pull_requests::{OwnPullRequest, RequestRelation, blamed_requests, own_pull_requests};
pub use relation::may_name_pick_or_revert;
pub use reviewers::reviewers;
pub use scrub::scrub;
pub use stable_tags::{refusal_of_backports, stable_prerequisites};
pub use subjects::{QuotedSubject, is_same_subject, quotes_subject};
pub use titles::{change_ids, title_key};
pub use trackers::TrackerProject;
pub use trailers::{TrailerLine, TrailerTarget, followed_up_hashes, trailer_lines};
pub use words::{WordStems, stem_hash};
