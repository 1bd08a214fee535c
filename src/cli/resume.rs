//! The output file: starting it, and carrying on in it after an interruption.

use std::fs::{File, OpenOptions};
use std::io::{BufRead, BufReader, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::error::{Context, Error, Result};
use crate::report::{Line, Report, Written};

pub struct OutputFile {
    path: PathBuf,
    file: File,
    /// The bytes of whole lines that stay.
    kept: u64,
    pub records: Vec<Written>,
}

impl OutputFile {
    /// Changes nothing in an existing file until `start`.
    pub fn open(path: &Path, resume: bool) -> Result<Self> {
        let opened = OpenOptions::new().read(resume).write(true).create(true).truncate(false).open(path);
        let file = opened.context(|| format!("could not open '{}' for writing", path.display()))?;
        if file.metadata()?.is_file() && matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock)) {
            return Err(Error::new(format!("another git szz is writing '{}'", path.display())));
        }
        Ok(Self { path: path.to_owned(), file, kept: 0, records: Vec::new() })
    }

    /// Reads back the whole lines, and refuses them unless these options wrote them.
    pub fn read_back(&mut self, report: &mut dyn Report, digest: &str) -> Result<()> {
        let mut reader = BufReader::new(&self.file);
        let mut line = Vec::new();
        for number in 1.. {
            line.clear();
            reader.read_until(b'\n', &mut line).context(|| format!("could not read '{}'", self.path.display()))?;
            let Some(whole) = line.strip_suffix(b"\n") else { break };
            match std::str::from_utf8(whole).ok().and_then(|whole| report.resume_after(whole)) {
                Some(Line::Record(written)) => self.records.push(written),
                Some(Line::Opening) => {}
                Some(Line::Closing) => break,
                None => return Err(self.refusal(&format!("line {number} is not a record in this format"))),
            }
            self.kept += line.len() as u64;
        }
        if self.kept == 0
            && !["{\"schema\":", "repo,fix,", "["].iter().any(|start| start.bytes().zip(&line).all(|(a, b)| a == *b))
        {
            return Err(self.refusal("line 1 is not a record in this format"));
        }
        let noted = std::fs::read_to_string(self.note()).ok();
        match self
            .records
            .iter()
            .map(|written| written.options_digest.as_deref().or(noted.as_deref().map(str::trim)))
            .find(|found| *found != Some(digest))
        {
            Some(Some(_)) => Err(self.refusal("it was written with other options, or by another version")),
            Some(None) => {
                Err(self.refusal(&format!("'{}', which holds its options, is missing", self.note().display())))
            }
            None => Ok(()),
        }
    }

    pub fn refusal(&self, cause: &str) -> Error {
        Error::new(format!("cannot resume '{}': {cause}", self.path.display()))
            .hint("repeat the first command exactly, or drop --resume to start again")
    }

    pub fn is_fresh(&self) -> bool {
        self.kept == 0
    }

    /// Where the options are kept for a format whose records have no room for them.
    fn note(&self) -> PathBuf {
        self.path.with_added_extension("options")
    }

    /// Drops any half-written line, and returns the file's name and handle for writing.
    pub fn start(mut self, digest_to_note: Option<&str>) -> Result<(String, File)> {
        let name = self.path.display().to_string();
        if self.file.metadata()?.is_file() {
            self.file
                .set_len(self.kept)
                .and_then(|()| self.file.seek(SeekFrom::End(0)))
                .context(|| format!("could not write '{name}'"))?;
            if let Some(digest) = digest_to_note.filter(|_| self.records.is_empty()) {
                std::fs::write(self.note(), format!("{digest}\n"))
                    .context(|| format!("could not write '{}'", self.note().display()))?;
            }
        }
        Ok((name, self.file))
    }
}
