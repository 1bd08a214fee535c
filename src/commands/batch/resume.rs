//! Reads back what an interrupted run wrote, for `--resume`, and makes sure that this run would have written the same.

use std::io::{BufRead, BufReader};
use std::path::Path;

use super::digest;
use super::job::Job;
use super::runner::{JobDepth, JobResult, JobRunner};
use super::totals::RunTotals;
use crate::base::error::{Context, Error, Result};
use crate::commands::console::{Console, OutputFile};
use crate::data::Analysis;
use crate::report::{ReportItem, ReportWriter, WrittenLine, WrittenResult};

/// What the output file holds from the runs before this one.
pub struct EarlierOutput<'a> {
    path: &'a Path,
    /// How many bytes can stay. They are the whole lines, without one that closes the file.
    pub kept_bytes: u64,
    records: Vec<WrittenResult>,
    /// The digests of the runs that wrote the file.
    pub digests: Vec<String>,
    /// Whether a line has closed the file, as the last one of a JSON array does.
    is_closed: bool,
    /// Whether some record has no digest of its own, so that the file beside this one must give it.
    needs_options_file: bool,
}

impl<'a> EarlierOutput<'a> {
    /// Refuses the file unless all of it, a half-written last line included, is in this format and has these options.
    pub fn read(path: &'a Path, report: &mut dyn ReportWriter, digest: &str) -> Result<Self> {
        let mut earlier = Self {
            path,
            kept_bytes: 0,
            records: Vec::new(),
            digests: Vec::new(),
            is_closed: false,
            needs_options_file: false,
        };
        if !path.is_file() {
            return Err(earlier.refusal("it is not a regular file"));
        }
        earlier.read_lines(report)?;
        if earlier.needs_options_file {
            earlier.read_options_file()?;
        }
        earlier.digests.sort();
        earlier.digests.dedup();
        if earlier.digests.iter().any(|other| digest::is_of_later_release(other)) {
            return Err(earlier.refusal("a later release of git szz began it"));
        }
        if earlier.digests.iter().any(|other| other != digest && !digest::is_of_earlier_release(other)) {
            return Err(earlier.refusal("it was written with other options or report dates, or by another version"));
        }
        Ok(earlier)
    }

    fn read_lines(&mut self, report: &mut dyn ReportWriter) -> Result<()> {
        let path = self.path;
        let unreadable = || format!("could not read '{}'", path.display());
        let mut reader = BufReader::new(std::fs::File::open(path).context(unreadable)?);
        let mut opening = String::new();
        report.begin(&mut opening);
        let mut line = Vec::new();
        for number in 1.. {
            line.clear();
            if reader.read_until(b'\n', &mut line).context(unreadable)? == 0 {
                break;
            }
            let expected_opening = (number == 1 && !opening.is_empty()).then_some(opening.as_str());
            if !self.accept_line(&String::from_utf8_lossy(&line), expected_opening, report) {
                return Err(self.refusal(&format!("line {number} is not a record in this format")));
            }
            if line.ends_with(b"\n") && !self.is_closed {
                self.kept_bytes += line.len() as u64;
            }
        }
        Ok(())
    }

    /// Takes in one line, and tells whether this format could have written it here. `opening` is given for the line
    /// that must open the file.
    fn accept_line(&mut self, line: &str, opening: Option<&str>, report: &mut dyn ReportWriter) -> bool {
        let is_whole = line.ends_with('\n');
        // A crash can leave zeros where the last blocks were to go.
        let text = line.trim_end_matches(['\n', '\0']);
        if self.is_closed {
            return text.trim().is_empty();
        }
        let is_in_place = |parsed: &WrittenLine| matches!(parsed, WrittenLine::Opening) == opening.is_some();
        match report.resume_after(text).filter(is_in_place) {
            Some(WrittenLine::Record(record)) if is_whole => {
                self.note_digest_of(&record);
                self.records.push(record);
                report.carry_on();
            }
            // A JSON record that lacks only its newline is written again, unless it is another run's.
            Some(WrittenLine::Record(record)) if text.ends_with('}') => self.note_digest_of(&record),
            Some(WrittenLine::Opening) => {}
            Some(WrittenLine::Closing) => self.is_closed = true,
            _ if is_whole => return false,
            // What is left may be a line that the interruption cut short.
            _ => match opening {
                Some(opening) => return start_alike(opening, text),
                None => {
                    self.needs_options_file |= !report.has_room_for_options();
                    return report.record_starts().iter().any(|start| start_alike(start, text));
                }
            },
        }
        true
    }

    fn note_digest_of(&mut self, record: &WrittenResult) {
        match &record.options_digest {
            Some(digest) => self.digests.push(digest.clone()),
            None => self.needs_options_file = true,
        }
    }

    fn read_options_file(&mut self) -> Result<()> {
        let path = OutputFile::options_path(self.path);
        let text = std::fs::read_to_string(&path).unwrap_or_default();
        self.digests.extend(text.split_whitespace().map(str::to_owned));
        if self.digests.is_empty() {
            return Err(self.refusal(&format!("'{}', which holds its options, is missing", path.display())));
        }
        Ok(())
    }

    /// Returns the warning for a file that an earlier release began, whose digest this one cannot work out.
    pub fn warning(&self) -> Option<String> {
        let has_old_records =
            !self.records.is_empty() && self.digests.iter().any(|digest| digest::is_of_earlier_release(digest));
        has_old_records.then(|| {
            format!(
                "an earlier release began '{}'; its records stay as they are, and not all of its options can be checked",
                self.path.display()
            )
        })
    }

    /// Checks that the file's records are exactly the first ones that these jobs give, and counts them.
    pub fn check_against(
        &self,
        jobs: &[Job],
        runner: &mut JobRunner<'_>,
        report: &mut dyn ReportWriter,
        console: &mut Console,
    ) -> Result<RunTotals> {
        let done_jobs = self.done_jobs(jobs).ok_or_else(|| self.other_fixes())?;
        let mut totals = RunTotals::default();
        totals.scanned = done_jobs.len();
        let mut records = self.records.iter();
        runner.run(done_jobs, JobDepth::Select, console, |JobResult { job, analysis, .. }, _| {
            let Some(analysis) = analysis else { return Ok(()) };
            let record = records.next().ok_or_else(|| self.other_fixes())?;
            if !is_record_of(record, job, &analysis) {
                return Err(self.other_fixes());
            }
            if !record.failed {
                self.check_question(record, &job.report_item(&analysis, None, ""), report)?;
            }
            totals.add_resumed(analysis.subject.selected_by(), record);
            Ok(())
        })?;
        if records.next().is_some() { Err(self.other_fixes()) } else { Ok(totals) }
    }

    /// Returns the jobs up to that of the last record, or `None` when there is no such job.
    fn done_jobs<'j>(&self, jobs: &'j [Job]) -> Option<&'j [Job]> {
        match self.records.last() {
            // A scanned commit that is no fix leaves no record, so the records cannot just be counted.
            Some(last) if matches!(jobs.first(), Some(Job::Scanned(_))) => {
                let last_id = last.id()?;
                jobs.get(..=jobs.iter().position(|job| job.scanned_id() == Some(last_id))?)
            }
            _ => jobs.get(..self.records.len()),
        }
    }

    /// Refuses a record whose fix is now asked about in another way, as after a date in the input was corrected.
    fn check_question(
        &self,
        written: &WrittenResult,
        now: &ReportItem<'_>,
        report: &mut dyn ReportWriter,
    ) -> Result<()> {
        let mut line = String::new();
        report.write_item(now, &mut line)?;
        let Some(WrittenLine::Record(now)) = report.resume_after(line.trim_end()) else { return Ok(()) };
        for key in now.question.keys().chain(written.question.keys()) {
            if now.question.get(key) != written.question.get(key) {
                let fix = &written.fix;
                return Err(
                    self.refusal(&format!("it was written with other options or input: '{key}' has changed for {fix}"))
                );
            }
        }
        Ok(())
    }

    fn other_fixes(&self) -> Error {
        self.refusal("it holds other fixes than this command selects")
    }

    fn refusal(&self, cause: &str) -> Error {
        Error::new(format!("cannot resume '{}': {cause}", self.path.display()))
            .hint("repeat the first command exactly, or drop --resume to start again")
    }
}

/// Tells whether a record is this job's: by its id, by what the user wrote, or because both failed to name a commit.
fn is_record_of(record: &WrittenResult, job: &Job, analysis: &Analysis) -> bool {
    let has_given_name = !job.given().is_empty() && record.fix.contains(job.given());
    match analysis.subject.fix_id() {
        Some(id) => has_given_name || record.id() == Some(id),
        None => has_given_name || record.failed,
    }
}

/// Tells whether two texts agree for as far as the shorter one goes.
fn start_alike(first: &str, second: &str) -> bool {
    first.bytes().zip(second.bytes()).all(|(a, b)| a == b)
}
