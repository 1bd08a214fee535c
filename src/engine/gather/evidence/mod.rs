//! Turns what tracing and search found into a shortlist of candidates, each with its signals and its evidence.
//!
//! A *signal* is a number that describes a candidate, such as the share of the changed lines that it wrote. `decide`
//! ranks by the signals alone. *Evidence* is a sentence that a maintainer can check against the commit.
//!
//! [`build_shortlist`] works in four steps:
//!
//! 1. Each check looks at one kind of finding, and sets signals on the commits that it concerns: `trails` (who wrote
//!    the lines), `edits` (who changed the fixed files), `dropped_guards`, `paths`, `terms` (who handled the fix's
//!    names and lines) and `words` (whose message is like the fix's). Beside a signal, a check may record a `Fact`.
//! 2. `shortlist` keeps the few dozen commits with the best rough score.
//! 3. `summary`, `commits`, `usual_age` and `rivals` add the signals that need the whole shortlist, or that cost too much
//!    to compute for every commit.
//! 4. `sentences` checks each recorded fact against the diffs, and puts those that hold into words.
//!
//! The weights were fitted to signals on exactly the scales used here, so changing a formula calls for a refit.

mod candidate;
mod commits;
mod dropped_guards;
mod edits;
mod fact;
mod paths;
mod rarity;
mod rivals;
mod rough_score;
mod scale;
mod sentences;
mod shortlist;
mod strength;
mod summary;
mod terms;
mod trails;
mod usual_age;
mod word_search;
mod words;

pub use candidate::UnrankedCandidate;
pub use paths::path_origins;
pub use rarity::WordRarity;
pub use shortlist::{Shortlist, ShortlistRequest};
pub use word_search::{commits_citing_same_issue, commits_worded_alike, first_commits_with_rare_words};

use crate::base::error::Result;
use crate::data::{FoundBy, Trail};
use crate::engine::gather::fix::{FixProfile, PreparedFix, SearchResults};
use candidate::CandidateTable;

/// Returns the most promising candidates for a fix. `rarity` may have been counted before the search read its last
/// messages; it is brought up to date here.
pub fn build_shortlist(
    fix: &PreparedFix<'_>,
    profile: &FixProfile,
    trails: &[Trail],
    results: &SearchResults,
    mut rarity: WordRarity,
    request: &ShortlistRequest<'_>,
) -> Result<Shortlist> {
    let mut table = CandidateTable::default();
    trails::add_signals(fix, profile, trails, &mut table);
    edits::add_signals(profile, trails, results, &mut table);
    dropped_guards::add_signals(fix, profile, results, &mut table)?;
    paths::add_signals(fix, request.path_origins, &mut table)?;
    terms::add_signals(profile, results, &mut table);
    for &(id, distance) in request.kept {
        table.get_or_add(id, distance, FoundBy::Search);
    }
    rarity.count_new_messages(results);
    words::add_signals(profile, results, &rarity, &mut table);
    words::note_shared_issues(fix, results, request.kept, &mut table);

    let mut shortlist = shortlist::select(fix, trails, results, request, table)?;
    summary::add_signals(trails, &mut shortlist.candidates);
    commits::add_signals(fix, profile, trails, &mut shortlist)?;
    usual_age::add_signals(fix.repo, results, &mut shortlist.candidates);
    rivals::add_signals(&mut shortlist.candidates);
    sentences::write_evidence(fix, profile, &mut shortlist.candidates);
    Ok(shortlist)
}
