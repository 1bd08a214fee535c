//! Describes single runs of the test of `--run`, both while they happen and in the report afterwards.

use crate::data::{Id, RunPurpose, SetAside, TestResult, TestRun, percent};
use crate::render::{DisplayStyle, printable};
use crate::repo::Repo;
use crate::stages::prove::ProofProgress;

/// A run's error message is cut to this many characters, so that the run fits on one line.
const COMPLAINT_CHARACTERS: usize = 70;

/// Returns the line that standard error shows for one step of the search.
pub fn test_progress_line(repo: &Repo, event: &ProofProgress<'_>) -> String {
    let look = DisplayStyle::default();
    match *event {
        ProofProgress::Chosen { command } => format!("command: {}", printable(command)),
        ProofProgress::Started { logs } => format!("logs: {}", printable(&logs.display().to_string())),
        ProofProgress::TryingPart => "trying a smaller part of the test".to_owned(),
        ProofProgress::PartGivenUp => "the cut-down test is of no use; going on without that cut".to_owned(),
        ProofProgress::Testing { number, commit, purpose } => {
            let expectation = match purpose {
                RunPurpose::Fix => " (with the fix)",
                RunPurpose::Bug => " (with the bug)",
                RunPurpose::Good => " (said to be good)",
                RunPurpose::Search => "",
                RunPurpose::Confirm => " (again, in a clean tree)",
            };
            let title = match commit.and_then(|id| repo.commit(id).ok()) {
                Some(commit) => look.title(repo, &commit),
                None => tested_commit_name(repo, &look, commit),
            };
            format!("run {number}{expectation}: {title}")
        }
        ProofProgress::Tested(run) => format!("  {}", run_text(run)),
        ProofProgress::Odds { suspects: 1, likeliest, .. } => format!("  only {} is left", look.id(repo, likeliest)),
        ProofProgress::Odds { suspects, likeliest, odds } => {
            format!("  {suspects} commits left; the search gives {} to {}", percent(odds), look.id(repo, likeliest))
        }
    }
}

pub fn tested_commit_name(repo: &Repo, look: &DisplayStyle, commit: Option<Id>) -> String {
    match commit {
        Some(id) => look.id(repo, id),
        None => "the uncommitted fix".to_owned(),
    }
}

pub fn result_words(result: TestResult) -> &'static str {
    match result {
        TestResult::Pass => "passes",
        TestResult::Fail => "fails",
        TestResult::Untestable => "cannot be tested",
    }
}

fn set_aside_words(reason: SetAside) -> &'static str {
    match reason {
        SetAside::NoTestRan => "cannot be tested: the test did not run",
        SetAside::OtherFailure => "cannot be tested: it fails in another way",
        SetAside::OtherMessage => "cannot be tested: it fails with another message",
        SetAside::UnknownOption => "cannot be tested: the test uses an option that is newer",
        SetAside::FullDisk => "cannot be tested: the disk is full",
    }
}

/// Returns how a run went, such as `fails (exit 1, 0.3 s) KeyError: 'id'`.
pub fn run_text(run: &TestRun) -> String {
    let ending = if run.result == TestResult::Pass { String::new() } else { format!("{}, ", run.ending) };
    let duration = if run.resumed { "from the interrupted search".to_owned() } else { format!("{:.1} s", run.seconds) };
    let complaint: String = run.complaint.chars().take(COMPLAINT_CHARACTERS).collect();
    let words = run.set_aside.map_or(result_words(run.result), set_aside_words);
    format!("{words} ({ending}{duration}) {}", printable(&complaint)).trim_end().to_owned()
}
