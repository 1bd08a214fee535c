//! The reviewer and the evaluator of `mas`, who narrow a fix to the hunks that repair its root cause.

use serde::Deserialize;

use super::answers::{list_of, object, of_type, one_of};
use super::briefing::{FixHunk, fix_hunks};
use super::session::{Role, Session};
use super::tools::as_data;
use crate::base::error::{Error, Result};

pub const REVIEWER: &str = "Classify the intent of each numbered hunk in Conventional Commits terms.";
pub const EVALUATOR: &str =
    "Of the numbered hunks, keep those that repair this root cause, the most direct repair first.";
const INTENTS: &[&str] = &["fix", "feat", "refactor", "perf", "style", "test", "docs", "build", "ci", "chore"];

/// Hunks of one fix that are reviewed, and the hunks and characters of one request.
const MOST_HUNKS: usize = 400;
const PAGE_HUNKS: usize = 60;
const PAGE_ROOM: usize = 20_000;

#[derive(Deserialize)]
struct Review {
    intents: Vec<Intent>,
}

#[derive(Deserialize)]
struct Intent {
    hunk: usize,
    intent: String,
}

#[derive(Deserialize)]
struct Evaluation {
    hunks: Vec<usize>,
}

/// The most direct repair comes first.
pub fn repairing_hunks(session: &mut Session<'_>, cause: &str) -> Result<Vec<FixHunk>> {
    let (tools, hunks) = (session.tools, fix_hunks(session.tools, MOST_HUNKS)?);
    let question = |numbers: &[usize]| {
        let listing: String =
            numbers.iter().map(|number| format!("Hunk {number}:\n{}\n", hunks[number - 1].text)).collect();
        as_data(&format!("Root cause: {cause}\n\n{listing}"))
    };
    let intents = list_of(object(&[("hunk", of_type("integer")), ("intent", one_of(INTENTS))]));
    let reviewer =
        Role { name: "reviewer", instructions: REVIEWER, tools: &[], answer: object(&[("intents", intents)]) };
    let (all, mut fixing) = ((1..=hunks.len()).collect::<Vec<_>>(), Vec::new());
    for page in pages(&hunks, &all) {
        // Source comes first, so only tests and documentation are left.
        if !fixing.is_empty() && !tools.is_source(&hunks[page[0] - 1].spot.version.path) {
            break;
        }
        fixing.extend(session.ask(&reviewer, question(&page), |review: Review| {
            among(review.intents.iter().filter(|one| one.intent == "fix").map(|one| one.hunk), &page)
        })?);
    }
    // A flaw is also repaired by a new feature, or by taking one away.
    let offered = if fixing.is_empty() { all } else { fixing };
    let answer = object(&[("hunks", list_of(of_type("integer")))]);
    let evaluator = Role { name: "evaluator", instructions: EVALUATOR, tools: &[], answer };
    let (pages, mut kept) = (pages(&hunks, &offered), Vec::new());
    for (done, page) in pages.iter().enumerate() {
        let must_choose = kept.is_empty() && done + 1 == pages.len();
        kept.extend(session.ask(&evaluator, question(page), |evaluation: Evaluation| match evaluation.hunks {
            none if none.is_empty() && must_choose => Err(Error::new("at least one hunk repairs the flaw")),
            chosen => among(chosen.into_iter(), page),
        })?);
    }
    Ok(kept.into_iter().map(|number| hunks[number - 1].clone()).collect())
}

fn pages(hunks: &[FixHunk], numbers: &[usize]) -> Vec<Vec<usize>> {
    let (mut pages, mut used): (Vec<Vec<usize>>, usize) = (Vec::new(), 0);
    for &number in numbers {
        let size = hunks[number - 1].text.len();
        match pages.last_mut().filter(|page| page.len() < PAGE_HUNKS && used + size <= PAGE_ROOM) {
            Some(page) => page.push(number),
            None => {
                pages.push(vec![number]);
                used = 0;
            }
        }
        used += size;
    }
    pages
}

/// The chosen numbers, each once, if all of them were offered.
fn among(chosen: impl Iterator<Item = usize>, offered: &[usize]) -> Result<Vec<usize>> {
    let mut distinct = Vec::new();
    for number in chosen {
        if !offered.contains(&number) {
            return Err(Error::new(format!("there is no hunk {number} here")));
        } else if !distinct.contains(&number) {
            distinct.push(number);
        }
    }
    Ok(distinct)
}
