//! Settling an answer by running a test.

mod bench;
mod carry;
mod close_call;
mod conclude;
mod ends;
mod journal;
mod odds;
mod process;
mod search;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub use close_call::suggest_bisection;

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::data::{Analysis, FileRoles, Id, Proof, RunPurpose, TestResult, TestRun};
use crate::repo::Repo;
use bench::Bench;
use journal::Journal;
use odds::Field;
use process::Supervisor;

/// A command that tells a commit with the bug from one without, and how to run it.
pub struct Test {
    pub command: String,
    /// Whether the test files that the fix changes are laid over each commit.
    pub carries_tests: bool,
    pub carry: Vec<PathBuf>,
    pub fails_with: Option<regex::Regex>,
    pub repeat: u32,
    pub timeout: Option<Duration>,
    /// Commits at which the user expects it to pass.
    pub good: Vec<Id>,
}

/// What happens on the way, for showing progress.
pub enum Event<'a> {
    Started { logs: &'a Path },
    Testing { number: usize, commit: Option<Id>, purpose: RunPurpose },
    Tested(&'a TestRun),
    Odds { suspects: usize, likeliest: Id, odds: f64 },
}

pub fn prove(
    repo: &Repo,
    roles: &FileRoles,
    analysis: Analysis,
    test: &Test,
    watcher: &mut dyn FnMut(Event<'_>),
) -> Result<Analysis> {
    let Some(bad) = analysis.subject.buggy_commit() else {
        let reason = analysis.status.reason().unwrap_or("the fix has no parent");
        return Err(Error {
            hints: analysis.hints.clone(),
            ..Error::new(format!("there is nothing to test: {reason}"))
        });
    };
    let name = format!("{:?} {:?} {bad} {}", repo.git_folders()?, analysis.subject.fix_id(), test.command);
    let supervisor = &Supervisor::start()?;
    let journal = Journal::open(&repo.hash_of(name.as_bytes())?.to_hex_with_len(12).to_string())?;
    watcher(Event::Started { logs: &journal.folder });
    let search = move || {
        let scratch = repo.scratch(&journal.work_tree())?;
        let changes = analysis.subject.uncommitted_changes();
        let draft = analysis
            .subject
            .fix()
            .and_then(|fix| fix.uncommitted_source.as_ref())
            .map(|draft| scratch.commit_draft(repo, bad, draft, changes))
            .transpose()?;
        let overlay = carry::overlay(repo, &scratch, roles, test, bad, analysis.subject.fix_id().or(draft))?;
        let setup = [overlay.listing(), scripts(&test.command), format!("{:?}", test.timeout).into_bytes()].concat();
        let (setup, runs, warnings) = (repo.hash_of(&setup)?, Vec::new(), Vec::new());
        Bench { repo, roles, test, supervisor, journal, watcher, scratch, overlay, setup, draft, runs, warnings }
            .search(analysis, bad)
    };
    // Ctrl-C also reaches the git that is checking a commit out, whose complaint would mislead.
    search().or_else(|error| supervisor.check().and(Err(error)))
}

/// The files outside the work tree that the command names. Runs made before one was edited are not used again.
fn scripts(command: &str) -> Vec<u8> {
    let mut contents = Vec::new();
    for word in command.split(|c: char| c.is_whitespace() || "'\";&|()=".contains(c)) {
        let at_home = word.strip_prefix("~/").or(word.strip_prefix("$HOME/"));
        let path = at_home.and_then(|rest| Some(std::env::home_dir()?.join(rest))).unwrap_or(word.into());
        let is_small = path.metadata().is_ok_and(|file| file.is_file() && file.len() < limits::FILE_BYTES as u64);
        let bytes = if path.is_absolute() && is_small { std::fs::read(&path).unwrap_or_default() } else { Vec::new() };
        // Any other file may be one that the command itself writes to.
        if bytes.starts_with(b"#!") || crate::text::syntax::Language::of(&crate::data::Path::new(word)).has_grammar() {
            contents.extend(bytes);
        }
    }
    contents
}

impl Bench<'_> {
    fn search(mut self, mut analysis: Analysis, bad: Id) -> Result<Analysis> {
        let (repo, test) = (self.repo, self.test);
        self.check_ends(analysis.subject.fix_id().or(self.draft), bad, &test.good)?
            .inspect_err(|_| self.journal.close())?;
        let (mut field, mut search) = Field::new(repo, self.roles, &analysis, bad, &test.good)?;
        test.good
            .iter()
            .filter_map(|good| field.numbers.get(good))
            .for_each(|&good| search.record(good, TestResult::Pass));
        loop {
            field.read_more(&mut search);
            let Some(next) = search.next() else { break };
            let odds = |number: &usize| search.odds[*number];
            let suspects = search.suspects();
            let likeliest =
                suspects.iter().max_by(|a, b| odds(a).total_cmp(&odds(b))).expect("the first failure is a suspect");
            let odds = odds(likeliest) / suspects.iter().map(odds).sum::<f64>();
            (self.watcher)(Event::Odds { suspects: suspects.len(), likeliest: field.ids[*likeliest], odds });
            search.record(next, self.test(field.ids[next], RunPurpose::Search)?.result);
        }
        self.journal.close();
        let (finding, mut left) = search.finding();
        let first_failure = field.ids[left[0]];
        let failure = self.runs.iter().rfind(|run| run.commit == Some(first_failure));
        let proof = Proof {
            finding,
            command: test.command.clone(),
            first_failure,
            suspects: left.iter().map(|&number| field.ids[number]).collect(),
            untried: left.iter().filter(|&&number| !search.is_tried(number)).count(),
            written: None,
            carried: self.overlay.paths().cloned().collect(),
            output: failure.map(|run| bench::last_lines(&run.log)).unwrap_or_default(),
            is_matched: test.fails_with.is_some(),
            logs: self.journal.folder.clone(),
            runs: self.runs,
        };
        left.sort_by(|a, b| search.odds[*b].total_cmp(&search.odds[*a]));
        analysis.warnings.extend(self.warnings);
        conclude::conclude(repo, analysis, proof, &left.iter().map(|&number| field.ids[number]).collect::<Vec<_>>())
    }
}
