//! Adapts what was gathered as if for a fix to a bug that has none.

use rustc_hash::FxHashSet;

use super::sentences;
use crate::base::error::Result;
use crate::data::{Id, Options, Symptom, Trail};
use crate::engine::gather::facts::GatheredFacts;
use crate::engine::gather::possible_culprits::PossibleCulprits;
use crate::repo::Repo;

/// Returns the options under which a symptom is studied. A description of a failure reverts and declares nothing.
pub fn options_for_symptom(options: &Options) -> Options {
    Options { declared: false, ..options.clone() }
}

/// Returns the facts without the commits that are known to be good, and with no sentence that speaks of a fix.
pub fn adapt_facts(
    repo: &Repo,
    options: &Options,
    symptom: &Symptom,
    mut facts: GatheredFacts,
) -> Result<GatheredFacts> {
    facts.warnings.splice(..0, symptom.warnings.iter().cloned());
    if let PossibleCulprits::Nothing(reason) = &mut facts.possible_culprits {
        *reason = why_no_culprit(options, symptom, &facts.trails);
        return Ok(facts);
    }
    let good: FxHashSet<Id> = repo.dag().ancestors(&symptom.good).ids().collect::<Result<_>>()?;
    remove_good_commits(&mut facts.possible_culprits, &good);
    if facts.possible_culprits.is_empty() {
        facts.possible_culprits = PossibleCulprits::Nothing("no commit since --good bears on these lines");
    }
    sentences::replace_evidence(repo, &facts.trails, &mut facts.possible_culprits)?;
    Ok(facts)
}

fn why_no_culprit(options: &Options, symptom: &Symptom, trails: &[Trail]) -> &'static str {
    if symptom.spans.is_empty() {
        "no lines were named"
    } else if !symptom.spans.iter().any(|span| options.pathspec.matches(&span.file.path)) {
        "the pathspec matches none of these lines"
    } else if trails.is_empty() {
        "these lines hold no code"
    } else {
        "every commit that wrote these lines was passed over"
    }
}

/// A commit that the user assumes to be the culprit stays, whatever `--good` says.
fn remove_good_commits(culprits: &mut PossibleCulprits, good: &FxHashSet<Id>) {
    match culprits {
        PossibleCulprits::Nothing(_) | PossibleCulprits::Given(_) => {}
        PossibleCulprits::Blamed(blamed) => blamed.retain(|candidate| !good.contains(&candidate.commit.id)),
        PossibleCulprits::ToRank(input) => {
            input.shortlist.candidates.retain(|candidate| !good.contains(&candidate.id));
            input.overflow.retain(|candidate| !good.contains(&candidate.commit.id));
        }
    }
}
