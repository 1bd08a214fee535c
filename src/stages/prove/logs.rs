//! Reads what a test run printed, from its log file.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use gix::bstr::ByteSlice;

use crate::base::error::{Context, Error, Result};
use crate::base::limits;
use crate::text::message::pattern;

/// A report quotes this many lines from the end of a log, which is where test runners sum up.
const QUOTED_LINES: usize = 10;
/// A quoted line is cut to this many characters, so that a dump of data cannot flood the report.
const QUOTED_LINE_CHARACTERS: usize = 300;

/// Returns what a run printed, without colours. Of a very long log, only the end is returned.
pub fn read_output(log: &Path) -> Result<String> {
    let bytes = read_end(log).context(|| format!("could not read '{}'", log.display()))?;
    let terminal_code = pattern!(r"\x1b\[[0-9;]*[A-Za-z]");
    Ok(terminal_code.replace_all(&bytes.to_str_lossy(), "").into_owned())
}

fn read_end(log: &Path) -> std::io::Result<Vec<u8>> {
    let limit = limits::LOG_BYTES as u64;
    let mut file = File::open(log)?;
    let start = file.metadata()?.len().saturating_sub(limit);
    file.seek(SeekFrom::Start(start))?;
    let mut bytes = Vec::new();
    file.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Returns the last few lines of a log that are not blank, or none when the log cannot be read.
pub fn last_lines(log: &Path) -> Vec<String> {
    let output = read_output(log).unwrap_or_default();
    let from_the_end = output.rsplit(['\n', '\r']).map(str::trim_end).filter(|line| !line.is_empty());
    let mut lines: Vec<String> =
        from_the_end.take(QUOTED_LINES).map(|line| line.chars().take(QUOTED_LINE_CHARACTERS).collect()).collect();
    lines.reverse();
    lines
}

/// Returns an error that names a log and quotes its last lines as hints.
pub fn error_quoting_log(message: &str, log: &Path) -> Error {
    let mut error = Error::new(format!("{message}; see {}", log.display()));
    for line in last_lines(log) {
        error = error.hint(format!("  | {line}"));
    }
    error
}
