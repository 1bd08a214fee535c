//! Testing one commit: the checkout, the runs, and what their endings mean.

use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use gix::bstr::ByteSlice;

use super::journal::{Entry, Journal};
use super::process::Supervisor;
use super::{Event, Test};
use crate::base::error::{Context, Error, Result};
use crate::base::limits;
use crate::data::{FileRoles, Id, RunEnding, RunPurpose, TestResult, TestRun};
use crate::repo::{Absence, Overlay, Repo, Scratch};
use crate::text::failure::read_headline;
use crate::text::message::pattern;

const CANNOT_TEST: i32 = 125;
const LAST_LINES: usize = 10;

pub struct Bench<'a> {
    pub repo: &'a Repo,
    pub roles: &'a FileRoles,
    pub test: &'a Test,
    pub supervisor: &'a Supervisor,
    pub journal: Journal,
    pub watcher: &'a mut dyn FnMut(Event<'_>),
    pub scratch: Scratch,
    pub overlay: Overlay,
    /// Stands for the overlay and the scripts, in the journal.
    pub setup: Id,
    /// The commit that stands for an uncommitted fix.
    pub draft: Option<Id>,
    pub runs: Vec<TestRun>,
    pub warnings: Vec<String>,
}

impl Bench<'_> {
    /// The run that decides: the first that does not pass, or else the last.
    pub fn test(&mut self, commit: Id, purpose: RunPurpose) -> Result<TestRun> {
        let (mut passes, mut is_checked_out) = (0, false);
        loop {
            let named = Some(commit).filter(|_| self.draft != Some(commit));
            (self.watcher)(Event::Testing { number: self.runs.len() + 1, commit: named, purpose });
            let recalled = self.journal.recall(self.setup, commit);
            let resumed = recalled.is_some();
            let Entry { ending, seconds, log, .. } = match recalled {
                Some(entry) => entry,
                None => self.run(commit, &mut is_checked_out)?,
            };
            let log = self.journal.folder.join(log);
            let result = self.judge(ending, purpose, &log)?;
            let complaint = if result == TestResult::Pass { String::new() } else { read_headline(&output(&log)?) };
            let run = TestRun { commit: named, purpose, ending, result, complaint, seconds, log, resumed };
            (self.watcher)(Event::Tested(&run));
            self.runs.push(run.clone());
            passes += 1;
            if result != TestResult::Pass || passes >= self.test.repeat {
                return Ok(run);
            }
        }
    }

    fn run(&mut self, commit: Id, is_checked_out: &mut bool) -> Result<Entry> {
        let is_whole = std::mem::replace(is_checked_out, true) || self.check_out(commit)?;
        let ((name, log), started) = (self.journal.new_log(commit)?, Instant::now());
        let mut shell = Command::new("sh");
        shell.args(["-c", "--", &self.test.command]);
        let ending = if is_whole {
            self.supervisor.run(self.scratch.enter(shell), log, self.test.timeout)?
        } else {
            RunEnding::NoSubmodule
        };
        if let RunEnding::Exit(status @ 128..) = ending {
            let (commit, log) = (commit.to_hex_with_len(12), self.journal.folder.join(name));
            let error = with_output(format!("the command exited with {status} at {commit}"), &log);
            return Err(error.hint(
                "as under 'git bisect run', 128 and above stop the search; if a crash is the bug, add '|| exit 1'",
            ));
        }
        self.journal.record(self.setup, commit, ending, started.elapsed().as_secs_f64(), name)
    }

    /// Whether it has every submodule that can be had at all.
    fn check_out(&mut self, commit: Id) -> Result<bool> {
        let attempt = || format!("could not check out {}", commit.to_hex_with_len(12));
        let absences = self.scratch.check_out(commit, &self.overlay).context(attempt)?;
        // An interrupted fetch says nothing of the commit.
        self.supervisor.check()?;
        let mut is_whole = true;
        for absence in absences {
            let (start, cause) = match absence {
                Absence::File(path) => {
                    ("a failure may be due to files that this clone lacks".to_owned(), format!("{path}, for one"))
                }
                Absence::Submodule { path, is_total, cause } => {
                    is_whole &= is_total;
                    let extent = if is_total { "was left empty" } else { "lacks a commit that is needed" };
                    (format!("the submodule {} {extent}", path.display()), cause.message)
                }
            };
            if !self.warnings.iter().any(|known| known.starts_with(&start)) {
                self.warnings.push(format!("{start}: {cause}"));
            }
        }
        Ok(is_whole)
    }

    fn judge(&self, ending: RunEnding, purpose: RunPurpose, log: &Path) -> Result<TestResult> {
        // A hang is the bug only if the bug first showed as one.
        let bug_hangs = self.runs.iter().any(|run| (run.purpose, run.ending) == (RunPurpose::Bug, RunEnding::TimedOut));
        Ok(match (ending, &self.test.fails_with) {
            (RunEnding::Exit(0), _) => TestResult::Pass,
            (RunEnding::Exit(CANNOT_TEST) | RunEnding::NoSubmodule, _) => TestResult::Untestable,
            (RunEnding::TimedOut, _) if purpose != RunPurpose::Bug && !bug_hangs => TestResult::Untestable,
            (_, Some(wanted)) if !wanted.is_match(&output(log)?) => TestResult::Untestable,
            _ => TestResult::Fail,
        })
    }
}

/// What a run printed, without colours.
fn output(log: &Path) -> Result<String> {
    let read = || {
        let (mut file, mut bytes) = (std::fs::File::open(log)?, Vec::new());
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(limits::LOG_BYTES as u64)))?;
        file.take(limits::LOG_BYTES as u64).read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes = read().context(|| format!("could not read '{}'", log.display()))?;
    Ok(pattern!(r"\x1b\[[0-9;]*[A-Za-z]").replace_all(&bytes.to_str_lossy(), "").into_owned())
}

pub fn last_lines(log: &Path) -> Vec<String> {
    const WIDEST: usize = 300;
    let output = output(log).unwrap_or_default();
    let said = output.rsplit(['\n', '\r']).map(str::trim_end).filter(|line| !line.is_empty()).take(LAST_LINES);
    let mut lines: Vec<String> = said.map(|line| line.chars().take(WIDEST).collect()).collect();
    lines.reverse();
    lines
}

/// An error that shows the end of a run's output.
pub fn with_output(message: String, log: &Path) -> Error {
    let error = Error::new(format!("{message}; see {}", log.display()));
    last_lines(log).into_iter().fold(error, |error, line| error.hint(format!("  | {line}")))
}
