//! Writes what the test of `--run` showed.

use super::options::ListLength;
use super::test_runs::{result_words, run_text, tested_commit_name};
use crate::base::error::Result;
use crate::data::{Analysis, AnchorKind, Commit, Proof, ProofOutcome};
use crate::render::{DisplayStyle, counted, printable, put};
use crate::repo::Repo;
use crate::report::field::write_field;

/// Without `--explain`, the suspects and the carried files are each cut to this many.
const SHORT_LIST: usize = 12;
/// The bug's failure is cut to this many characters, since a message can hold a dump of data.
const SIGNATURE_CHARACTERS: usize = 200;

/// Returns the outcome of the search in a few words.
pub fn outcome_text(proof: &Proof) -> String {
    match proof.finding {
        ProofOutcome::Proved => format!("proved in {}", counted(proof.runs.len(), "run", "runs")),
        ProofOutcome::OneOf => format!("one of {} commits, which the test cannot tell apart", proof.suspects.len()),
        ProofOutcome::FailsThroughout => "the test fails as far back as it can run".to_owned(),
        ProofOutcome::Unreliable => {
            "nothing is proved, since the test gives different results at one commit".to_owned()
        }
        ProofOutcome::Fixed => match proof.suspects.len() {
            1 => format!("the commit that fixed the bug was found in {}", counted(proof.runs.len(), "run", "runs")),
            count => format!("the bug was fixed by one of {count} commits, which the test cannot tell apart"),
        },
    }
}

/// Writes the proof of an analysis, or nothing when no test was run.
pub fn write_proof(
    repo: &Repo,
    look: &DisplayStyle,
    analysis: &Analysis,
    length: ListLength,
    out: &mut String,
) -> Result<()> {
    let Some(proof) = &analysis.proof else { return Ok(()) };
    if let Some(older_commit) = &proof.written {
        write_older_writer(repo, look, analysis, proof, older_commit, out);
    }
    put!(out, "\n  {}", look.palette.meta.style(outcome_text(proof)));
    match proof.finding {
        ProofOutcome::Proved | ProofOutcome::Unreliable => {}
        ProofOutcome::Fixed => write_field(out, "Fixed by", suspect_lines(repo, look, proof, length)?),
        ProofOutcome::OneOf => write_field(out, "Commits", suspect_lines(repo, look, proof, length)?),
        ProofOutcome::FailsThroughout => write_field(out, "Earliest", earliest_failure_lines(repo, look, proof)),
    }
    write_field(out, "Command", [printable(&proof.command).into_owned()]);
    write_how_runs_were_judged(proof, out);
    let carried = proof.carried.iter().take(length.limit(SHORT_LIST)).map(|path| look.path(path)).collect();
    write_field(out, "Carried", with_count_of_rest(look, carried, proof.carried.len()));
    if length == ListLength::Whole {
        let runs = proof.runs.iter();
        write_field(
            out,
            "Runs",
            runs.map(|run| format!("{} {}", tested_commit_name(repo, look, run.commit), run_text(run))),
        );
    }
    write_field(out, "Logs", [printable(&proof.logs.display().to_string()).into_owned()]);
    // Without `--fails-with`, only the reader can tell that the test failed for the right reason.
    if length == ListLength::Whole || !proof.is_matched {
        write_test_output(repo, look, proof, out);
    }
    Ok(())
}

fn write_how_runs_were_judged(proof: &Proof, out: &mut String) {
    if let Some(signature) = &proof.signature {
        let shortened: String = signature.chars().take(SIGNATURE_CHARACTERS).collect();
        write_field(out, "Fails with", [printable(&shortened).into_owned()]);
    }
    if proof.runs_for_a_pass > 1 && proof.finding != ProofOutcome::Unreliable {
        write_field(out, "Repeats", [format!("a pass took {} runs in a row", proof.runs_for_a_pass)]);
    }
}

/// Names the commit that wrote the faulty lines, when a later commit is the one that made the test fail.
fn write_older_writer(
    repo: &Repo,
    look: &DisplayStyle,
    analysis: &Analysis,
    proof: &Proof,
    writer: &Commit,
    out: &mut String,
) {
    let fix_changes_lines = analysis.trails.iter().any(|trail| trail.anchor.kind == AnchorKind::Removed);
    let lines = if fix_changes_lines { "the lines that the fix changes" } else { "the lines around the fix" };
    let first_failure = look.id(repo, proof.first_failure);
    let sentence = format!("{first_failure} made the test fail, but an older commit wrote some or all of {lines}");
    put!(out, "\n  {}", look.note(&sentence));
    put!(out, "  {}", look.title_and_byline(repo, writer));
}

/// Returns a line for each commit that the test could not rule out, with the result of its last run.
fn suspect_lines(repo: &Repo, look: &DisplayStyle, proof: &Proof, length: ListLength) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    for &id in proof.suspects.iter().take(length.limit(SHORT_LIST)) {
        let last_run = proof.runs.iter().rfind(|run| run.commit == Some(id));
        let result = last_run.map_or("not tried", |run| result_words(run.result));
        lines.push(format!("{} {}", look.title(repo, &*repo.commit(id)?), look.note(&format!("({result})"))));
    }
    Ok(with_count_of_rest(look, lines, proof.suspects.len()))
}

/// Returns the lines that say how far back a test failed that never passed.
fn earliest_failure_lines(repo: &Repo, look: &DisplayStyle, proof: &Proof) -> Vec<String> {
    let first_failure = look.id(repo, proof.first_failure);
    let older = proof.suspects.len() - 1;
    if older == 0 {
        return vec![format!("{first_failure}, before which there is no commit to test")];
    }
    let tried = counted(older - proof.untried, "was", "were");
    let older = counted(older, "older commit", "older commits");
    let meaning = if proof.is_birth {
        "the ranking suspects it too, so the feature was probably faulty from its start"
    } else {
        "that may only be where something that the test needs was added or renamed"
    };
    vec![format!("{first_failure}; of {older}, {tried} tried, and the test cannot run there"), look.note(meaning)]
}

fn write_test_output(repo: &Repo, look: &DisplayStyle, proof: &Proof, out: &mut String) {
    if proof.output.is_empty() {
        return;
    }
    let first_failure = repo.abbreviate(proof.first_failure, look.abbrev);
    put!(out, "\n  {}", look.note(&format!("its output at {first_failure} ends")));
    for line in &proof.output {
        put!(out, "    | {}", printable(line));
    }
}

/// Adds a line that counts the rest, when `lines` are only the first of `total` entries.
fn with_count_of_rest(look: &DisplayStyle, mut lines: Vec<String>, total: usize) -> Vec<String> {
    if total > lines.len() {
        lines.push(look.note(&format!("and {} more", total - lines.len())));
    }
    lines
}
