//! Tells whether a project writes trailers that name culprits, so that one which does not is never asked for them.

use std::sync::OnceLock;

use crate::base::error::Result;
use crate::data::{Fix, Id};
use crate::engine::select::FixSelector;
use crate::repo::Repo;
use crate::text::message::{TrailerTarget, trailer_lines};

/// A habit is judged from this many commits.
const COMMITS_READ: usize = 500;
/// A project writes trailers if at least this share of its fixes have one. In projects that ask for them the share is
/// usually above a half, and where only a few authors write them it is below a third.
const HABITUAL_SHARE: f64 = 0.4;

/// Answers whether fixes are expected to have a trailer. The history is read once, and only if someone asks.
pub struct TrailerHabit {
    /// The history is read backwards from each of these groups of commits, until one shows the habit.
    starting_points: Vec<Vec<Id>>,
    is_expected: OnceLock<Result<bool>>,
}

impl TrailerHabit {
    /// `setting` is `szz.askForTrailer`, which settles the question when it is set. Otherwise the habit may show before
    /// the first of the `checked` commits or before the last, since a project can take it up in the middle of a range.
    pub fn new(setting: Option<bool>, checked: &[Fix]) -> Self {
        let ends = checked.first().into_iter().chain(checked.last());
        let mut starting_points: Vec<Vec<Id>> = ends.map(|commit| commit.parents.clone()).collect();
        starting_points.dedup();
        Self { starting_points, is_expected: setting.map_or_else(OnceLock::new, |asks| OnceLock::from(Ok(asks))) }
    }

    pub fn expects_trailers(&self, repo: &Repo, selector: &FixSelector, keys: &[&str]) -> Result<bool> {
        let read_history = || {
            for tips in &self.starting_points {
                if recent_fixes_have_trailers(repo, selector, keys, tips)? {
                    return Ok(true);
                }
            }
            Ok(false)
        };
        self.is_expected.get_or_init(read_history).clone()
    }
}

/// Reads only messages, so a commit counts as a fix if it has a trailer or its subject says that it is one.
fn recent_fixes_have_trailers(repo: &Repo, selector: &FixSelector, keys: &[&str], tips: &[Id]) -> Result<bool> {
    let mut with_trailer = 0_u32;
    let mut without_trailer = 0_u32;
    for commit in repo.recent_ancestors(tips).take(COMMITS_READ) {
        let commit = commit?;
        let subject = commit.subject_line();
        let trailers = trailer_lines(&commit.message, keys);
        if trailers.iter().any(|trailer| matches!(trailer.target, TrailerTarget::Commit(..))) {
            with_trailer += 1;
        } else if repo.parents(commit.id)?.len() == 1
            && (selector.prefix.is_match(&subject) || selector.keyword.is_match(&subject))
        {
            without_trailer += 1;
        }
    }
    Ok(with_trailer > 0 && f64::from(with_trailer) >= HABITUAL_SHARE * f64::from(with_trailer + without_trailer))
}
