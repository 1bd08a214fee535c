//! `mas`: six roles that find a vulnerability's root cause, its statements, and where they first held it (MAS-SZZ).

use serde::Deserialize;

use super::Finding;
use super::briefing::{FixHunk, Statements, code_around, fix_hunks, the_fix};
use super::session::{Role, Session, is_quoted_from, list_of, object, of_type, one_of};
use crate::consult::tools::{as_data, capped, clipped};
use crate::data::{Id, Spot, Trail};
use crate::error::{Error, Result};
use crate::gather::history_of_lines;

const AUDIT_ROUNDS: usize = 3;
const DEEPEST: usize = 20;
const INTENTS: &[&str] = &["fix", "feat", "refactor", "perf", "style", "test", "docs", "build", "ci", "chore"];

const AUDITOR: &str = "State the root cause of the flaw from the advisory, the message and the diff. Tie each claim to an exact quotation from them.";
const JUDGE: &str = "Decide whether the audit's claims follow from their quotations and its root cause fits the fix's message. If not, say what must change.";
const REVIEWER: &str = "Classify the intent of each numbered hunk in Conventional Commits terms.";
const EVALUATOR: &str = "Of the numbered hunks, keep those that repair this root cause.";
const LOCATOR: &str = "Pick up to three statements of the code before the fix in which the flaw lies, copying each exactly. They may be lines that the fix leaves unchanged.";
const TRACER: &str = "Decide whether this earlier version of the code already has the flaw. Judge behaviour, not names or layout. Look further only if you must.";

pub fn workflow() -> String {
    format!(
        "Find where a vulnerability was introduced, playing each role in turn.\n\
         1. Auditor: {AUDITOR}\n2. Judge: {JUDGE} Repeat both, at most {AUDIT_ROUNDS} times.\n3. Reviewer: {REVIEWER}\n4. Evaluator: {EVALUATOR}\n5. Locator: {LOCATOR}\n\
         6. Tracer: follow each statement back with blame, expand_context and locate_symbol, at most {DEEPEST} versions deep. At each: {TRACER}\n\
         The answer is the oldest commit of the unbroken run of versions that have the flaw."
    )
}

#[derive(Deserialize)]
struct Audit {
    root_cause: String,
    claims: Vec<Claim>,
}

#[derive(Deserialize)]
struct Claim {
    claim: String,
    quotation: String,
}

#[derive(Deserialize)]
struct Ruling {
    accept: bool,
    feedback: String,
}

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

#[derive(Deserialize)]
struct Sighting {
    reason: String,
    flaw_present: bool,
}

pub(super) fn run(session: &mut Session<'_>) -> Result<Finding> {
    let tools = session.tools;
    let cause = root_cause(session)?;
    let hunks = repairing_hunks(session, &cause)?;
    let shown: String = hunks.iter().map(|hunk| hunk.text.as_str()).collect();
    let question = format!(
        "Root cause: {cause}\n\nThe hunks that repair it:\n{shown}\nThe code before the fix:\n{}",
        code_around(tools, hunks.iter())?
    );
    let locator = Role { name: "locator", instructions: LOCATOR, tools: &[], answer: Statements::schema() };
    let anchors = session.ask(&locator, as_data(&question), |statements: Statements| statements.located(tools))?;

    let mut ends = Vec::new();
    for trail in tools.trace(anchors, true)? {
        ends.extend(trace(session, &cause, &trail)?);
    }
    let votes = |commit: Id| ends.iter().filter(|end| end.commit == commit).count();
    let best = ends
        .iter()
        .max_by_key(|end| (votes(end.commit), end.distance))
        .ok_or_else(|| Error::new("the tracer saw the flaw in no version"))?;
    let mut reasons =
        vec![format!("the root cause is: {cause}"), format!("the flaw is first there in this commit: {}", best.reason)];
    if best.at_limit {
        reasons.push(format!("the flaw was still there after {DEEPEST} versions, and may be older"));
    }
    Ok(Finding { commit: best.commit, reasons, sure: !best.at_limit && votes(best.commit) * 2 > ends.len() })
}

/// The auditor and the judge. Whether quotations exist is not left to the judge's opinion.
fn root_cause(session: &mut Session<'_>) -> Result<String> {
    let text = || of_type("string");
    let claims = list_of(object(&[("claim", text()), ("quotation", text())]));
    let auditor = Role {
        name: "auditor",
        instructions: AUDITOR,
        tools: &[],
        answer: object(&[("root_cause", text()), ("claims", claims)]),
    };
    let judge = Role {
        name: "judge",
        instructions: JUDGE,
        tools: &[],
        answer: object(&[("feedback", text()), ("accept", of_type("boolean"))]),
    };
    let (sources, mut feedback) = (the_fix(session.tools)?, String::new());
    for round in 1..=AUDIT_ROUNDS {
        let audit: Audit = session.ask(&auditor, as_data(&format!("{sources}{feedback}")), Ok)?;
        let cause = clipped(audit.root_cause.trim(), 600);
        let objection = match audit.claims.iter().find(|claim| !is_quoted_from(&claim.quotation, &sources)) {
            Some(claim) => format!("the quotation '{}' is in none of the sources", clipped(&claim.quotation, 120)),
            None if audit.claims.is_empty() || cause.is_empty() => {
                "it needs a root cause and at least one claim".into()
            }
            None => {
                let claims: String = audit
                    .claims
                    .iter()
                    .take(8)
                    .map(|claim| format!("- {} (\"{}\")\n", clipped(&claim.claim, 300), clipped(&claim.quotation, 300)))
                    .collect();
                let ruling: Ruling =
                    session.ask(&judge, as_data(&format!("{sources}\n\nThe audit:\n{cause}\n{claims}")), Ok)?;
                if ruling.accept {
                    return Ok(cause);
                }
                clipped(&ruling.feedback, 600)
            }
        };
        session.note("sent back", &objection);
        feedback = format!("\n\nAudit {round} ({cause}) was sent back: {objection}");
    }
    Err(Error::new(format!("the judge accepted no audit in {AUDIT_ROUNDS} rounds")))
}

/// The reviewer and the evaluator.
fn repairing_hunks(session: &mut Session<'_>, cause: &str) -> Result<Vec<FixHunk>> {
    let hunks = fix_hunks(session.tools)?;
    let listing = |numbers: &[usize]| {
        numbers.iter().map(|number| format!("Hunk {number}:\n{}\n", hunks[number - 1].text)).collect::<String>()
    };
    let among = |chosen: Vec<usize>, offered: &[usize]| match chosen.iter().find(|number| !offered.contains(number)) {
        Some(number) => Err(Error::new(format!("there is no hunk {number} here"))),
        None if chosen.is_empty() => Err(Error::new("at least one hunk repairs the flaw")),
        None => Ok(offered.iter().copied().filter(|number| chosen.contains(number)).collect::<Vec<_>>()),
    };
    let all: Vec<usize> = (1..=hunks.len()).collect();
    let intents = list_of(object(&[("hunk", of_type("integer")), ("intent", one_of(INTENTS))]));
    let reviewer =
        Role { name: "reviewer", instructions: REVIEWER, tools: &[], answer: object(&[("intents", intents)]) };
    let fixing = session.ask(&reviewer, as_data(&listing(&all)), |review: Review| {
        among(review.intents.iter().filter(|one| one.intent == "fix").map(|one| one.hunk).collect(), &all)
    })?;
    let evaluator = Role {
        name: "evaluator",
        instructions: EVALUATOR,
        tools: &[],
        answer: object(&[("hunks", list_of(of_type("integer")))]),
    };
    let question = as_data(&format!("Root cause: {cause}\n\n{}", listing(&fixing)));
    let kept = session.ask(&evaluator, question, |evaluation: Evaluation| among(evaluation.hunks, &fixing))?;
    Ok((1..).zip(hunks).filter(|(number, _)| kept.contains(number)).map(|(_, hunk)| hunk).collect())
}

/// The oldest version of an unbroken run that has the flaw.
struct RunEnd {
    commit: Id,
    distance: u32,
    reason: String,
    at_limit: bool,
}

/// Asks about each real edit of the anchor. Once the flaw is gone it came with some later edit of the function, not
/// necessarily of this line, so those are asked about in turn.
fn trace(session: &mut Session<'_>, cause: &str, trail: &Trail) -> Result<Option<RunEnd>> {
    let (tools, anchor) = (session.tools, &trail.anchor.spot);
    let answer = object(&[("reason", of_type("string")), ("flaw_present", of_type("boolean"))]);
    let tracer = Role { name: "tracer", instructions: TRACER, tools: &["expand_context", "locate_symbol"], answer };
    let statement =
        clipped(String::from_utf8_lossy(tools.repo().text(anchor.version.blob)?.line(anchor.line)).trim(), 200);
    let mut versions: Vec<(u32, Spot)> = trail
        .steps
        .iter()
        .filter(|step| step.skipped.is_none())
        .map(|step| (step.distance, step.spot.clone()))
        .rev()
        .collect();
    let (mut end, mut flawed, mut narrowed): (Option<RunEnd>, _, _) = (None, (0, anchor.clone()), false);
    for _ in 0..DEEPEST {
        let Some((distance, spot)) = versions.pop() else { return Ok(end) };
        let code = capped(&tools.context(&spot)?, 0, tools.room);
        let question = format!(
            "Root cause: {cause}\nThe flawed statement, as it was just before the fix: {statement}\n\nVersion {}:\n{code}",
            tools.heading(spot.version.commit)?
        );
        let sighting: Sighting = session.ask(&tracer, as_data(&question), Ok)?;
        if sighting.flaw_present {
            end = Some(RunEnd { commit: spot.version.commit, distance, reason: sighting.reason, at_limit: false });
            flawed = (distance, spot);
        } else if std::mem::replace(&mut narrowed, true) {
            return Ok(end);
        } else {
            let (since, last) = &flawed;
            let lines = tools
                .repo()
                .function_at(&last.version.file(), last.line)?
                .map_or(last.line..last.line + 1, |function| function.lines);
            let edits = history_of_lines(tools.repo(), &last.version, lines, DEEPEST)?
                .into_iter()
                .map(|(further, spot)| (since + further, spot));
            let is_new = |edit: &Spot| trail.steps.iter().all(|step| step.commit() != edit.version.commit);
            versions = edits.take_while(|(far, _)| *far < distance).filter(|(_, edit)| is_new(edit)).collect();
            versions.reverse();
        }
    }
    Ok(end.map(|end| RunEnd { at_limit: !versions.is_empty(), ..end }))
}
