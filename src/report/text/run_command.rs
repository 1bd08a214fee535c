//! Spells the commands that the report suggests for settling a close call, or for finishing `--prove`.

use super::symptom::line_numbers;
use crate::data::{Fix, Subject, UncommittedSource};
use crate::input::STANDARD_INPUT;
use crate::render::printable;
use crate::render::safe::shell_quoted;
use crate::repo::Repo;

/// Returns a command line for the same subject, with this test or else a blank for the user to fill in.
pub fn suggested_run_command(repo: &Repo, subject: &Subject, test: Option<&str>) -> String {
    let mut arguments = match subject {
        Subject::Fix(fix) => fix_arguments(repo, fix),
        Subject::Trace { file_name, .. } => vec![format!("--trace {}", file_argument(file_name))],
        Subject::Lines(symptom) | Subject::Test(symptom) => {
            let places = symptom.spans.iter().map(|span| format!("{}:{}", span.file.path, line_numbers(span)));
            places.map(|place| format!("-L {}", shell_quoted(&place))).collect()
        }
    };
    if let Some(symptom) = subject.symptom() {
        for &good in &symptom.good {
            arguments.push(format!("--good {}", repo.abbreviate(good, None)));
        }
        arguments.push(repo.abbreviate(symptom.commit, None));
    }
    let test = shell_quoted(test.unwrap_or("<test command>"));
    printable(&format!("git szz --run {test} {}", arguments.join(" "))).into_owned()
}

/// Returns the command line that proves a fix with its own test.
pub fn suggested_prove_command(repo: &Repo, fix: &Fix) -> String {
    printable(&format!("git szz --prove {}", fix_arguments(repo, fix).join(" "))).into_owned()
}

fn fix_arguments(repo: &Repo, fix: &Fix) -> Vec<String> {
    match &fix.uncommitted_source {
        None => fix.id.iter().map(|&id| repo.abbreviate(id, None)).collect(),
        Some(UncommittedSource::Staged) => vec!["--staged".into()],
        Some(UncommittedSource::WorkTree) => vec!["--worktree".into()],
        Some(UncommittedSource::Patch { name, .. }) => {
            vec![format!("--patch {}", file_argument(name)), repo.abbreviate(fix.parents[0], None)]
        }
    }
}

fn file_argument(name: &str) -> String {
    if name == STANDARD_INPUT { "-".into() } else { shell_quoted(name) }
}
