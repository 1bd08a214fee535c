//! Runs the reviewer and the evaluator of `mas`, who narrow a fix down to the hunks that repair its root cause.
//!
//! The model refers to a hunk by its number, counted from 1. A large fix is offered in pages, with one request for each.

use serde::Deserialize;
use serde_json::Value;

use super::fix_hunks::{FixHunk, fix_hunks};
use super::schema;
use crate::base::error::{Error, Result};
use crate::render::put;
use crate::stages::llm::role::ModelRole;
use crate::stages::llm::role_runner::RoleRunner;
use crate::stages::llm::tools::as_data;

pub const REVIEWER: &str = "Classify the intent of each numbered hunk in Conventional Commits terms.";
pub const EVALUATOR: &str =
    "Of the numbered hunks, keep those that repair this root cause, the most direct repair first.";
/// The reviewer gives each hunk one of these intents.
const INTENTS: &[&str] = &["fix", "feat", "refactor", "perf", "style", "test", "docs", "build", "ci", "chore"];

/// At most this many hunks of one fix are reviewed.
const MAX_HUNKS: usize = 400;
/// One request offers at most this many hunks, so that the answer fits in one reply.
const HUNKS_ON_A_PAGE: usize = 60;
/// The hunks of one request take at most this many bytes.
const PAGE_ROOM: usize = 20_000;

/// The reviewer's answer, which says what each hunk is for.
#[derive(Deserialize)]
struct ReviewerAnswer {
    intents: Vec<Intent>,
}

/// What the reviewer takes one hunk to be for. Serde puts this type's name in the objection to a malformed one, so the
/// name is part of a prompt.
#[derive(Deserialize)]
struct Intent {
    hunk: usize,
    intent: String,
}

/// The evaluator's answer: the numbers of the hunks that repair the root cause.
#[derive(Deserialize)]
struct EvaluatorAnswer {
    hunks: Vec<usize>,
}

/// A hunk with the number by which the model knows it.
#[derive(Clone, Copy)]
struct NumberedHunk<'a> {
    number: usize,
    hunk: &'a FixHunk,
}

/// Returns the hunks that repair the root cause, with the most direct repair first. There is at least one.
pub fn repairing_hunks(runner: &mut RoleRunner<'_>, cause: &str) -> Result<Vec<FixHunk>> {
    let hunks = fix_hunks(runner.toolbox, MAX_HUNKS)?;
    let all_hunks: Vec<NumberedHunk<'_>> =
        hunks.iter().enumerate().map(|(index, hunk)| NumberedHunk { number: index + 1, hunk }).collect();
    let fixing_hunks = ask_reviewer(runner, cause, &all_hunks)?;
    // A flaw is also repaired by a new feature, or by taking one away.
    let offered = if fixing_hunks.is_empty() { all_hunks } else { fixing_hunks };
    let kept = ask_evaluator(runner, cause, &offered)?;
    Ok(kept.into_iter().map(|numbered| numbered.hunk.clone()).collect())
}

/// Returns the hunks whose intent the reviewer takes to be a fix.
fn ask_reviewer<'a>(
    runner: &mut RoleRunner<'_>,
    cause: &str,
    hunks: &[NumberedHunk<'a>],
) -> Result<Vec<NumberedHunk<'a>>> {
    let reviewer = ModelRole::without_tools("reviewer", REVIEWER, reviewer_schema());
    let mut fixing = Vec::new();
    for page in split_into_pages(hunks) {
        // Source comes first, so only tests and documentation are left.
        if !fixing.is_empty() && !runner.toolbox.is_source(&page[0].hunk.spot.version.path) {
            break;
        }
        fixing.extend(runner.ask(&reviewer, question(cause, &page), |answer: ReviewerAnswer| {
            let fixes = answer.intents.iter().filter(|classified| classified.intent == "fix");
            hunks_with_numbers(fixes.map(|classified| classified.hunk), &page)
        })?);
    }
    Ok(fixing)
}

/// Returns the hunks that the evaluator keeps. It may keep none of a page, unless it would then have kept none at all.
fn ask_evaluator<'a>(
    runner: &mut RoleRunner<'_>,
    cause: &str,
    hunks: &[NumberedHunk<'a>],
) -> Result<Vec<NumberedHunk<'a>>> {
    let answer_schema = schema::object(&[("hunks", schema::list_of(schema::integer()))]);
    let evaluator = ModelRole::without_tools("evaluator", EVALUATOR, answer_schema);
    let pages = split_into_pages(hunks);
    let mut kept = Vec::new();
    for (index, page) in pages.iter().enumerate() {
        let must_keep_one = kept.is_empty() && index + 1 == pages.len();
        kept.extend(runner.ask(&evaluator, question(cause, page), |answer: EvaluatorAnswer| {
            if must_keep_one && answer.hunks.is_empty() {
                return Err(Error::new("at least one hunk repairs the flaw"));
            }
            hunks_with_numbers(answer.hunks.into_iter(), page)
        })?);
    }
    Ok(kept)
}

fn reviewer_schema() -> Value {
    let intent = schema::object(&[("hunk", schema::integer()), ("intent", schema::one_of(INTENTS))]);
    schema::object(&[("intents", schema::list_of(intent))])
}

fn question(cause: &str, page: &[NumberedHunk<'_>]) -> String {
    let mut question = format!("Root cause: {cause}\n\n");
    for NumberedHunk { number, hunk } in page {
        put!(question, "Hunk {number}:\n{}", hunk.text);
    }
    as_data(&question)
}

fn split_into_pages<'a>(hunks: &[NumberedHunk<'a>]) -> Vec<Vec<NumberedHunk<'a>>> {
    let mut pages: Vec<Vec<NumberedHunk<'a>>> = Vec::new();
    let mut bytes_on_page = 0;
    for &numbered in hunks {
        let bytes = numbered.hunk.text.len();
        match pages.last_mut() {
            Some(page) if page.len() < HUNKS_ON_A_PAGE && bytes_on_page + bytes <= PAGE_ROOM => {
                page.push(numbered);
                bytes_on_page += bytes;
            }
            _ => {
                pages.push(vec![numbered]);
                bytes_on_page = bytes;
            }
        }
    }
    pages
}

/// Returns the hunks that the model chose, each once and in its order, or an objection if one is not on the page.
fn hunks_with_numbers<'a>(
    numbers: impl Iterator<Item = usize>,
    page: &[NumberedHunk<'a>],
) -> Result<Vec<NumberedHunk<'a>>> {
    let mut chosen: Vec<NumberedHunk<'a>> = Vec::new();
    for number in numbers {
        let Some(&numbered) = page.iter().find(|offered| offered.number == number) else {
            return Err(Error::new(format!("there is no hunk {number} here")));
        };
        if chosen.iter().all(|earlier| earlier.number != number) {
            chosen.push(numbered);
        }
    }
    Ok(chosen)
}
