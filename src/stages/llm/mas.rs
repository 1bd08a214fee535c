//! `mas`: six roles that find a vulnerability's root cause, its statements, and where they first held it (MAS-SZZ).

use serde::Deserialize;

use super::Finding;
use super::answers::{is_quoted_from, list_of, object, of_type};
use super::briefing::{Statements, code_around, ranking, the_fix, the_message};
use super::naming::{HOW_TO_QUOTE, Naming, ORIGIN_OF_A_FLAW};
use super::review::{EVALUATOR, REVIEWER, repairing_hunks};
use super::session::{Role, Session};
use super::tools::{as_data, clipped, shortened};
use crate::base::error::{Error, Result};
use crate::data::FileLine;
use crate::render::put;

const AUDIT_ROUNDS: usize = 3;
/// Characters of the fix's diff for the auditor, of the repairing hunks for later roles, and of the statements' past.
const DIFF_ROOM: usize = 12_000;
const REPAIR_ROOM: usize = 5000;
const LINEAGE_ROOM: usize = 7000;
const CANDIDATES: usize = 8;

const AUDITOR: &str = "State the root cause of the flaw from the advisory, the message and the diff. Tie each claim to an exact quotation from them.";
const JUDGE: &str = "Decide whether the audit's claims follow from their quotations and its root cause fits the fix's message. If not, say what must change.";
const LOCATOR: &str = "Pick up to three statements of the code before the fix in which the flaw lies, copying each exactly. They may be lines that the fix leaves unchanged.";
const TRACER: &str = "Find where the flaw began. You get the commits that shaped the flawed statements, and an offline ranking; the answer may be in neither. \
Judge behaviour, not names or layout. Before you answer, make sure that the commit's parent is free of the flaw.";
const TRACERS_TOOLS: &[&str] = &[
    "list_candidates",
    "expand_context",
    "locate_symbol",
    "read_function",
    "callers",
    "grep",
    "blame",
    "show",
    "pickaxe",
    "function_history",
    "line_history",
    "log",
    "is_ancestor",
];

pub fn workflow() -> String {
    format!(
        "Find where a vulnerability was introduced, playing each role in turn.\n\
         1. Auditor: {AUDITOR}\n2. Judge: {JUDGE} Repeat both, at most {AUDIT_ROUNDS} times.\n3. Reviewer: {REVIEWER}\n4. Evaluator: {EVALUATOR}\n5. Locator: {LOCATOR}\n\
         6. Tracer: call line_history on each statement. {TRACER}\n{ORIGIN_OF_A_FLAW}"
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

pub(super) fn run(session: &mut Session<'_>) -> Result<Finding> {
    let tools = session.tools;
    let cause = root_cause(session)?;
    let hunks = repairing_hunks(session, &cause)?;
    let repair = shortened(&hunks.iter().map(|hunk| hunk.text.as_str()).collect::<String>(), REPAIR_ROOM);
    let known = format!("Root cause: {cause}\n\nThe hunks that repair it:\n{repair}");
    let question = format!("{known}\nThe code before the fix:\n{}", code_around(tools, hunks.iter())?);
    let locator = Role { name: "locator", instructions: LOCATOR, tools: &[], answer: Statements::schema() };
    let statements = session.ask(&locator, as_data(&question), |statements: Statements| statements.located(tools))?;
    let mut finding = trace(session, &known, statements)?;
    finding.reasons.insert(0, format!("the root cause is: {cause}"));
    Ok(finding)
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
    let (sources, mut feedback) = (the_fix(session.tools, DIFF_ROOM)?, String::new());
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

/// One conversation about the past of all the statements, so that no commit is asked about twice.
fn trace(session: &mut Session<'_>, known: &str, statements: Vec<FileLine>) -> Result<Finding> {
    let tools = session.tools;
    let mut question = format!("{}\n\n{known}\nThe flawed statements, just before the fix:\n", the_message(tools));
    for spot in &statements {
        let text = tools.repo().text(spot.version.blob)?;
        put!(
            question,
            "{}: {}",
            tools.place(spot)?,
            clipped(String::from_utf8_lossy(text.line(spot.line)).trim(), 200)
        );
    }
    let lineage = tools.lineage(statements)?;
    put!(question, "\nTheir earlier forms, newest first:\n{}", lineage.told(tools, LINEAGE_ROOM)?);
    question += &ranking(tools, CANDIDATES)?;
    let instructions = format!("{TRACER} {ORIGIN_OF_A_FLAW} {HOW_TO_QUOTE}");
    let tracer =
        Role { name: "tracer", instructions: &instructions, tools: TRACERS_TOOLS, answer: Naming::schema(&[]) };
    session.converse(&tracer, as_data(&question), |naming: Naming, shown| {
        naming.checked(tools, shown, &[], Some(&lineage))
    })
}
