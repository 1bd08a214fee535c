//! The line ranges that a user types after `-L`. Git resolves them, so that all of its syntax works.

use std::ops::Range;
use std::path::PathBuf;

use gix::bstr::ByteSlice;

use super::git::finish;
use super::repository::Repo;
use crate::base::error::Result;
use crate::data::{Id, Path};
use crate::text::lines::merged;

impl Repo {
    /// Returns the lines that `git blame -L` takes these ranges for, counted from 0, in order and merged.
    pub fn lines_of_ranges(&self, commit: Id, path: &Path, ranges: &[String]) -> Result<Vec<Range<u32>>> {
        let way_to_top: PathBuf = self.prefix.iter().map(|_| "..").collect();
        let mut blame = self.git.command(["blame", "--incremental", "--no-ignore-revs-file", "--no-textconv"]);
        blame.args(ranges.iter().map(|range| format!("-L{range}")));
        // Blame ends at once when the commit's parents are out of bounds.
        blame.arg(format!("{commit}^!"));
        blame.arg("--").arg(way_to_top.join(path.bytes().to_path_lossy()));
        let output = finish(blame, b"")?;
        Ok(merged(output.lines().filter_map(lines_of_blame_entry).collect()))
    }
}

/// Returns the lines that an entry of `git blame --incremental` covers, or `None` when the line starts no entry.
fn lines_of_blame_entry(line: &[u8]) -> Option<Range<u32>> {
    let fields: Vec<&str> = line.to_str().ok()?.split(' ').collect();
    let [commit, _original_line, first_line, line_count] = fields[..] else { return None };
    Id::from_hex(commit.as_bytes()).ok()?;
    let start = first_line.parse::<u32>().ok()?.checked_sub(1)?;
    Some(start..start + line_count.parse::<u32>().ok()?)
}
