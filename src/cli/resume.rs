//! `--resume`: reading back what an interrupted run wrote, and making sure that this run would have written the same.

use std::io::{BufRead, BufReader};
use std::path::Path;

use super::digest;
use super::output_file::OutputFile;
use crate::base::error::{Context, Error, Result};
use crate::report::{Line, Record, Report, Written};

pub struct Resumed<'a> {
    path: &'a Path,
    /// The bytes of the whole lines, less any closing one.
    pub kept: u64,
    pub records: Vec<Written>,
    /// The digests of the runs that wrote the file.
    pub digests: Vec<String>,
}

impl<'a> Resumed<'a> {
    /// Refuses the file unless all of it, a half-written last line included, is this format's under these options.
    pub fn read(path: &'a Path, report: &mut dyn Report, digest: &str) -> Result<Self> {
        let mut this = Self { path, kept: 0, records: Vec::new(), digests: Vec::new() };
        if !path.is_file() {
            return Err(this.refusal("it is not a regular file"));
        }
        let unreadable = || format!("could not read '{}'", path.display());
        let mut reader = BufReader::new(std::fs::File::open(path).context(unreadable)?);
        let mut opening = String::new();
        report.begin(&mut opening);
        let (mut line, mut is_closed, mut needs_note) = (Vec::new(), false, false);
        for number in 1.. {
            line.clear();
            if reader.read_until(b'\n', &mut line).context(unreadable)? == 0 {
                break;
            }
            let text = String::from_utf8_lossy(&line);
            // A crash can leave zeros where the last blocks were to go.
            let (is_whole, text) = (text.ends_with('\n'), text.trim_end_matches(['\n', '\0']));
            let is_opening = number == 1 && !opening.is_empty();
            let agrees = |start: &str| start.bytes().zip(text.bytes()).all(|(a, b)| a == b);
            let is_torn = !is_whole
                && if is_opening { agrees(&opening) } else { report.record_starts().iter().any(|start| agrees(start)) };
            match report.resume_after(text).filter(|line| !is_closed && is_opening == matches!(line, Line::Opening)) {
                Some(Line::Record(written)) if is_whole => {
                    this.digests.extend(written.options_digest.clone());
                    needs_note |= written.options_digest.is_none();
                    this.records.push(written);
                    report.carry_on();
                }
                // A JSON record that lacks only its newline is written again, unless it is another run's.
                Some(Line::Record(written)) if text.ends_with('}') => {
                    needs_note |= written.options_digest.is_none();
                    this.digests.extend(written.options_digest);
                }
                Some(Line::Opening) => {}
                Some(Line::Closing) => is_closed = true,
                _ if is_torn && !is_closed => needs_note |= !is_opening && !report.has_room_for_options(),
                _ if is_closed && text.trim().is_empty() => {}
                _ => return Err(this.refusal(&format!("line {number} is not a record in this format"))),
            }
            if is_whole && !is_closed {
                this.kept += line.len() as u64;
            }
        }
        if needs_note {
            let note = OutputFile::note_path(path);
            let noted = std::fs::read_to_string(&note).unwrap_or_default();
            this.digests.extend(noted.split_whitespace().map(str::to_owned));
            if this.digests.is_empty() {
                return Err(this.refusal(&format!("'{}', which holds its options, is missing", note.display())));
            }
        }
        this.digests.sort();
        this.digests.dedup();
        if this.digests.iter().any(|found| found != digest && !digest::is_of_first_release(found)) {
            return Err(this.refusal("it was written with other options or report dates, or by another version"));
        }
        Ok(this)
    }

    pub fn warning(&self) -> Option<String> {
        (!self.records.is_empty() && self.digests.iter().any(|found| digest::is_of_first_release(found))).then(|| {
            format!(
                "an earlier release began '{}'; its records stay as they are, and not all of its options can be checked",
                self.path.display()
            )
        })
    }

    /// Refuses a record whose fix is now asked about in another way, as after a date in the input was corrected.
    pub fn check_question(&self, written: &Written, now: &Record<'_>, report: &mut dyn Report) -> Result<()> {
        let mut line = String::new();
        report.record(now, &mut line)?;
        let Some(Line::Record(now)) = report.resume_after(line.trim_end()) else { return Ok(()) };
        let keys = now.question.keys().chain(written.question.keys());
        match keys.into_iter().find(|key| now.question.get(*key) != written.question.get(*key)) {
            Some(key) => Err(self.refusal(&format!(
                "it was written with other options or input: '{key}' has changed for {}",
                written.fix
            ))),
            None => Ok(()),
        }
    }

    pub fn refusal(&self, cause: &str) -> Error {
        Error::new(format!("cannot resume '{}': {cause}", self.path.display()))
            .hint("repeat the first command exactly, or drop --resume to start again")
    }
}
