//! Runs the first two roles of `mas`: an auditor states the flaw's root cause, and a judge accepts it or sends it back.

use serde::Deserialize;
use serde_json::Value;

use super::briefing::{ROOT_CAUSE_ROOM, describe_fix};
use super::schema;
use crate::base::error::{Error, Result};
use crate::render::put;
use crate::stages::llm::model_text::is_quoted_from;
use crate::stages::llm::role::ModelRole;
use crate::stages::llm::role_runner::RoleRunner;
use crate::stages::llm::tools::{as_data, clipped};

pub const AUDITOR: &str = "State the root cause of the flaw from the advisory, the message and the diff. Tie each claim to an exact quotation from them.";
pub const JUDGE: &str = "Decide whether the audit's claims follow from their quotations and its root cause fits the fix's message. If not, say what must change.";

/// The workflow fails when this many audits have been sent back.
pub const AUDIT_ROUNDS: usize = 3;
/// The auditor and the judge see this many characters of the fix's diff.
const DIFF_ROOM: usize = 12_000;
/// The judge sees at most this many of an audit's claims.
const MAX_CLAIMS: usize = 8;
/// Each claim and each quotation is clipped to this many characters for the judge.
const CLAIM_ROOM: usize = 300;
/// An objection repeats this many characters of a quotation that is in no source.
const FALSE_QUOTATION_ROOM: usize = 120;
/// The judge's feedback is clipped to this many characters for the auditor.
const FEEDBACK_ROOM: usize = 600;

/// The auditor's answer: the root cause, and the claims that support it.
#[derive(Deserialize)]
struct AuditorAnswer {
    root_cause: String,
    claims: Vec<Claim>,
}

/// One thing that the auditor asserts, with the words of the advisory, the message or the diff that it rests on. Serde
/// puts this type's name in the objection to a malformed one, so the name is part of a prompt.
#[derive(Deserialize)]
struct Claim {
    claim: String,
    quotation: String,
}

/// The judge's answer: whether the audit stands and, if not, what must change.
#[derive(Deserialize)]
struct JudgeAnswer {
    accept: bool,
    feedback: String,
}

/// Returns the first root cause that the judge accepts.
pub fn audit_root_cause(runner: &mut RoleRunner<'_>) -> Result<String> {
    let auditor = ModelRole::without_tools("auditor", AUDITOR, auditor_schema());
    let sources = describe_fix(runner.toolbox, DIFF_ROOM)?;
    let mut feedback = String::new();
    for round in 1..=AUDIT_ROUNDS {
        let audit: AuditorAnswer = runner.ask(&auditor, as_data(&format!("{sources}{feedback}")), Ok)?;
        let cause = clipped(audit.root_cause.trim(), ROOT_CAUSE_ROOM);
        let Some(objection) = find_objection(runner, &sources, &cause, &audit.claims)? else { return Ok(cause) };
        runner.add_to_transcript("sent back", &objection);
        feedback = format!("\n\nAudit {round} ({cause}) was sent back: {objection}");
    }
    Err(Error::new(format!("the judge accepted no audit in {AUDIT_ROUNDS} rounds")))
}

/// Returns what is wrong with an audit, or `None` when the judge accepts it. Whether the quotations exist is checked
/// first, and is not left to the judge's opinion.
fn find_objection(runner: &mut RoleRunner<'_>, sources: &str, cause: &str, claims: &[Claim]) -> Result<Option<String>> {
    if let Some(unfounded) = claims.iter().find(|claim| !is_quoted_from(&claim.quotation, sources)) {
        let quotation = clipped(&unfounded.quotation, FALSE_QUOTATION_ROOM);
        return Ok(Some(format!("the quotation '{quotation}' is in none of the sources")));
    }
    if claims.is_empty() || cause.is_empty() {
        return Ok(Some("it needs a root cause and at least one claim".into()));
    }
    let mut question = format!("{sources}\n\nThe audit:\n{cause}\n");
    for Claim { claim, quotation } in claims.iter().take(MAX_CLAIMS) {
        put!(question, "- {} (\"{}\")", clipped(claim, CLAIM_ROOM), clipped(quotation, CLAIM_ROOM));
    }
    let judge = ModelRole::without_tools("judge", JUDGE, judge_schema());
    let answer: JudgeAnswer = runner.ask(&judge, as_data(&question), Ok)?;
    Ok(if answer.accept { None } else { Some(clipped(&answer.feedback, FEEDBACK_ROOM)) })
}

fn auditor_schema() -> Value {
    let claim = schema::object(&[("claim", schema::string()), ("quotation", schema::string())]);
    schema::object(&[("root_cause", schema::string()), ("claims", schema::list_of(claim))])
}

fn judge_schema() -> Value {
    schema::object(&[("feedback", schema::string()), ("accept", schema::boolean())])
}
