//! What a commit message says about other commits and about issues.

mod claims;
mod phrases;
mod references;
mod requests;
mod scrub;
mod subjects;
mod titles;
mod trailers;
mod words;

pub use claims::{Claims, is_reapply, may_name_pick_or_revert};
pub use references::{Citation, Project, citations, issue_references, issue_references_within};
pub use requests::{Landing, LandingKind, blamed_requests, landings, reviewers};
pub use scrub::scrub;
pub use subjects::{Quotation, is_same_subject, quotes_subject};
pub use titles::{change_ids, title_key};
pub use trailers::{Target, TrailerLine, followed_up, trailer_lines};
pub use words::{Words, stem};

/// A regular expression of ours, compiled on first use.
macro_rules! pattern {
    ($source:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($source).expect("the pattern is valid"));
        &*PATTERN
    }};
}
pub(crate) use pattern;
