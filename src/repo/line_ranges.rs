//! Files and lines as a user names them.

use std::ops::Range;
use std::path::Component;

use gix::bstr::ByteSlice;

use super::Repo;
use crate::base::error::Result;
use crate::data::{Id, Path};

impl Repo {
    /// What a path means from the current folder; `None` when it leads out of the repository.
    pub fn path_from_here(&self, typed: &std::path::Path) -> Option<Path> {
        let whole = match typed.is_absolute() {
            true => {
                let real = typed.canonicalize().unwrap_or_else(|_| typed.to_owned());
                real.strip_prefix(self.work_tree.as_ref()?.canonicalize().ok()?).ok()?.to_owned()
            }
            false => self.prefix.join(typed),
        };
        let mut parts = Vec::new();
        for part in whole.components() {
            match part {
                Component::Normal(name) => parts.push(name.as_encoded_bytes()),
                Component::ParentDir => parts.truncate(parts.len().checked_sub(1)?),
                _ => {}
            }
        }
        Some(Path::new(parts.join(&b'/')))
    }

    /// The lines that `git blame -L` takes these ranges for, in order and merged.
    pub fn lines_of_ranges(&self, commit: Id, path: &Path, ranges: &[String]) -> Result<Vec<Range<u32>>> {
        let mut blame = self.git.command(["blame", "--incremental", "--no-ignore-revs-file", "--no-textconv"]);
        let from_here =
            self.prefix.iter().map(|_| "..").collect::<std::path::PathBuf>().join(path.bytes().to_path_lossy());
        // Blame ends at once when the commit's parents are out of bounds.
        blame.args(ranges.iter().map(|range| format!("-L{range}"))).arg(format!("{commit}^!")).arg("--").arg(from_here);
        let entry = |line: &[u8]| {
            let [id, _, first, count] = line.to_str().ok()?.split(' ').collect::<Vec<_>>()[..] else { return None };
            Id::from_hex(id.as_bytes()).ok()?;
            let start = first.parse::<u32>().ok()?.checked_sub(1)?;
            Some(start..start + count.parse::<u32>().ok()?)
        };
        Ok(crate::text::lines::merged(super::git::finish(blame, b"")?.lines().filter_map(entry).collect()))
    }
}
