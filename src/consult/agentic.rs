//! `agentic`: one investigator with the graph and git's tools (AgenticSZZ and AgentSZZ).

use serde::Deserialize;

use super::session::{Role, Session, is_quoted_from, object, of_type, one_of};
use super::{Finding, briefing};
use crate::consult::tools::{TOOLS, Toolbox, short};
use crate::data::Id;
use crate::error::{Error, Result};

const INSTRUCTIONS: &str = "Find the commit that introduced the bug which the fix repairs: the first after which the code misbehaved in this way. \
Work out the root cause, then test the likeliest candidate. A commit that only moved, renamed or reformatted code is not the culprit. \
The culprit may have removed a check elsewhere or changed what other code assumes; if a check was never written, name the commit that added the code that needed it. \
Answer as soon as the evidence is clear. As the quotation, copy one line that the culprit added or removed.";
const CATEGORIES: &[&str] =
    &["wrong-logic", "missing-check", "removed-check", "broken-assumption", "resource-leak", "concurrency", "other"];

pub fn workflow() -> String {
    format!(
        "{INSTRUCTIONS} Give the commit, the causal chain from it to the failure, and a category: {}.",
        CATEGORIES.join(", ")
    )
}

#[derive(Deserialize)]
struct Answer {
    commit: String,
    causal_chain: String,
    category: String,
    quotation: String,
    confidence: String,
}

pub(super) fn run(session: &mut Session<'_>) -> Result<Finding> {
    static NAMES: std::sync::LazyLock<Vec<&str>> =
        std::sync::LazyLock::new(|| TOOLS.iter().map(|tool| tool.name).collect());
    let (tools, text) = (session.tools, || of_type("string"));
    let answer = object(&[
        ("commit", text()),
        ("causal_chain", text()),
        ("category", one_of(CATEGORIES)),
        ("quotation", text()),
        ("confidence", one_of(&["high", "medium", "low"])),
    ]);
    session.ask(
        &Role { name: "investigator", instructions: INSTRUCTIONS, tools: &NAMES, answer },
        briefing(tools)?,
        |answer: Answer| {
            let commit = tools.ancestor(&answer.commit)?;
            if !changes_line(tools, commit, &answer.quotation)? {
                return Err(Error::new(format!("the quotation is not in what {} added or removed", short(commit))));
            }
            let category = CATEGORIES.iter().find(|known| **known == answer.category).unwrap_or(&"other");
            let reasons = vec![
                format!("({category}) {}", answer.causal_chain),
                format!("the telling line is `{}`", answer.quotation.trim()),
            ];
            Ok(Finding { commit, reasons, sure: answer.confidence != "low" })
        },
    )
}

fn changes_line(tools: &Toolbox, commit: Id, quotation: &str) -> Result<bool> {
    let repo = tools.repo();
    for change in repo.changes(commit)?.iter().take(crate::limits::FIX_FILES) {
        let diff = repo.file_diff(change)?;
        let mut sides = diff
            .hunks
            .iter()
            .flat_map(|hunk| [diff.before.span(hunk.before.clone()), diff.after.span(hunk.after.clone())]);
        if sides.any(|side| is_quoted_from(quotation, &String::from_utf8_lossy(side))) {
            return Ok(true);
        }
    }
    Ok(false)
}
