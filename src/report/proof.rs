//! What `--run` shows: its progress, and the proof in text and JSON.

use super::{field, symptom};
use crate::base::error::Result;
use crate::data::{
    Analysis, AnchorKind, Id, Proof, ProofOutcome, RunPurpose, Subject, TestResult, TestRun, UncommittedSource, percent,
};
use crate::render::{Look, counted, printable, put};
use crate::repo::Repo;
use crate::stages::prove::Event;

/// Without `--explain`, long lists are cut to this many.
const LISTED: usize = 12;
const COMPLAINT_CHARACTERS: usize = 70;

/// The outcome in a few words.
pub fn briefly(proof: &Proof) -> String {
    match proof.finding {
        ProofOutcome::Proved => format!("proved in {}", counted(proof.runs.len(), "run", "runs")),
        ProofOutcome::OneOf => format!("one of {} commits, which the test cannot tell apart", proof.suspects.len()),
        ProofOutcome::FailsThroughout => "the test fails as far back as it can run".to_owned(),
    }
}

pub fn in_full(repo: &Repo, look: &Look, analysis: &Analysis, whole: bool, out: &mut String) -> Result<()> {
    let Some(proof) = &analysis.proof else { return Ok(()) };
    let (note, first) = (|text: &str| look.palette.note.style(text).to_string(), look.id(repo, proof.first_failure));
    let cut = |mut lines: Vec<String>, all: usize| {
        lines.extend((all > lines.len()).then(|| note(&format!("and {} more", all - lines.len()))));
        lines
    };
    let most = if whole { usize::MAX } else { LISTED };
    if let Some(writer) = &proof.written {
        let changes_lines = analysis.trails.iter().any(|trail| trail.anchor.kind == AnchorKind::Removed);
        let lines = if changes_lines { "the lines that the fix changes" } else { "the lines around the fix" };
        put!(
            out,
            "\n  {}",
            note(&format!("{first} made the test fail, but an older commit wrote some or all of {lines}"))
        );
        put!(out, "  {} {}", look.title(repo, writer), look.byline(repo, &writer.author));
    }
    put!(out, "\n  {}", look.palette.meta.style(briefly(proof)));
    match (proof.finding, proof.suspects.len() - 1) {
        (ProofOutcome::Proved, _) => {}
        (ProofOutcome::OneOf, _) => {
            let line = |&id: &Id| {
                let tried = proof.runs.iter().rfind(|run| run.commit == Some(id));
                Ok(format!(
                    "{} {}",
                    look.title(repo, &*repo.commit(id)?),
                    note(&format!("({})", tried.map_or("not tried", |run| verb(run.result))))
                ))
            };
            let lines = proof.suspects.iter().take(most).map(line).collect::<Result<_>>()?;
            field(out, "Commits", cut(lines, proof.suspects.len()));
        }
        (ProofOutcome::FailsThroughout, 0) => {
            field(out, "Earliest", [format!("{first}, before which there is no commit to test")])
        }
        (ProofOutcome::FailsThroughout, older) => {
            let tried = counted(older - proof.untried, "older commit that was", "older commits that were");
            let reading = note("the feature may have been faulty from its start, or be older than the test can reach");
            field(out, "Earliest", [format!("{first}; the test cannot run at the {tried} tried, of {older}"), reading]);
        }
    }
    field(out, "Command", [printable(&proof.command).into_owned()]);
    field(
        out,
        "Carried",
        cut(proof.carried.iter().take(most).map(|path| look.path(path)).collect(), proof.carried.len()),
    );
    if whole {
        field(out, "Runs", proof.runs.iter().map(|run| format!("{} {}", name(repo, look, run.commit), ending(run))));
    }
    field(out, "Logs", [printable(&proof.logs.display().to_string()).into_owned()]);
    if (whole || !proof.is_matched) && !proof.output.is_empty() {
        put!(out, "\n  {}", note(&format!("its output at {} ends", repo.abbreviate(proof.first_failure, look.abbrev))));
        proof.output.iter().for_each(|line| put!(out, "    | {}", printable(line)));
    }
    Ok(())
}

fn verb(result: TestResult) -> &'static str {
    match result {
        TestResult::Pass => "passes",
        TestResult::Fail => "fails",
        TestResult::Untestable => "cannot be tested",
    }
}

fn name(repo: &Repo, look: &Look, commit: Option<Id>) -> String {
    commit.map_or("the uncommitted fix".to_owned(), |id| look.id(repo, id))
}

fn ending(run: &TestRun) -> String {
    let how = if run.result == TestResult::Pass { String::new() } else { format!("{}, ", run.ending) };
    let when = if run.resumed { "from the interrupted search".to_owned() } else { format!("{:.1} s", run.seconds) };
    let complaint: String = run.complaint.chars().take(COMPLAINT_CHARACTERS).collect();
    format!("{} ({how}{when}) {}", verb(run.result), printable(&complaint)).trim_end().to_owned()
}

/// A line for standard error.
pub fn progress(repo: &Repo, event: &Event<'_>) -> String {
    let look = Look::default();
    let title = |id: Id| repo.commit(id).map_or_else(|_| look.id(repo, id), |commit| look.title(repo, &commit));
    match *event {
        Event::Started { logs } => format!("logs: {}", printable(&logs.display().to_string())),
        Event::Testing { number, commit, purpose } => {
            let expected = match purpose {
                RunPurpose::Fix => " (with the fix)",
                RunPurpose::Bug => " (with the bug)",
                RunPurpose::Good => " (said to be good)",
                RunPurpose::Search => "",
            };
            format!("run {number}{expected}: {}", commit.map_or_else(|| name(repo, &look, None), title))
        }
        Event::Tested(run) => format!("  {}", ending(run)),
        Event::Odds { suspects: 1, likeliest, .. } => format!("  only {} is left", look.id(repo, likeliest)),
        Event::Odds { suspects, likeliest, odds } => {
            format!("  {suspects} commits left; the search gives {} to {}", percent(odds), look.id(repo, likeliest))
        }
    }
}

/// The command line that would settle a close call, once the user has put a test in it.
pub fn invitation(repo: &Repo, subject: &Subject) -> String {
    let short = |id: Id| repo.abbreviate(id, None);
    let mut words: Vec<String> = match subject {
        Subject::Fix(fix) => match &fix.uncommitted_source {
            None => fix.id.map(short).into_iter().collect(),
            Some(UncommittedSource::Staged) => vec!["--staged".into()],
            Some(UncommittedSource::WorkTree) => vec!["--worktree".into()],
            Some(UncommittedSource::Patch { name, .. }) => vec!["--patch".into(), file(name), short(fix.parents[0])],
        },
        Subject::Trace { file_name, .. } => vec!["--trace".into(), file(file_name)],
        Subject::Lines(found) | Subject::Test(found) => found
            .spans
            .iter()
            .flat_map(|one| ["-L".into(), for_a_shell(&format!("{}:{}", one.file.path, symptom::span(one)))])
            .collect(),
    };
    if let Some(found) = subject.symptom() {
        words.extend(found.good.iter().map(|&good| format!("--good {}", short(good))).chain([short(found.commit)]));
    }
    format!("git szz --run '<test command>' {}", printable(&words.join(" ")))
}

fn file(name: &str) -> String {
    if name == crate::input::STANDARD_INPUT { "-".into() } else { for_a_shell(name) }
}

fn for_a_shell(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:,+".contains(c));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
