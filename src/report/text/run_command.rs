//! Spells the `git szz --run` command that the report suggests for settling a close call.

use super::symptom::line_numbers;
use crate::data::{Fix, Subject, UncommittedSource};
use crate::input::STANDARD_INPUT;
use crate::render::printable;
use crate::repo::Repo;

/// Returns a command line for the same subject, in which the user has only to fill in a test.
pub fn suggested_run_command(repo: &Repo, subject: &Subject) -> String {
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
    format!("git szz --run '<test command>' {}", printable(&arguments.join(" ")))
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

/// Puts a word in single quotes, unless a shell would take it as it is.
fn shell_quoted(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:,+".contains(c));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
