//! Submodules, which lists of changed files leave out.

use gix::bstr::ByteSlice;

use super::repository::Repo;
use super::tree_entries::SUBMODULE_MODE;
use crate::base::error::Result;
use crate::data::{Id, Path};

impl Repo {
    /// Returns the paths of the submodules that stand at different commits in `old` and `new`.
    pub fn moved_submodules(&self, old: Id, new: Id) -> Result<Vec<Path>> {
        let declarations = Path::new(".gitmodules");
        let declared_before = self.file_at(old, &declarations)?;
        let declared_after = self.file_at(new, &declarations)?;
        if declared_before.is_none() && declared_after.is_none() {
            return Ok(Vec::new());
        }
        let command = ["diff-tree", "-r", "--raw", "-z", "--no-renames", "--ignore-submodules=none"];
        let listing = self.git.run(command.into_iter().chain([&*old.to_string(), &*new.to_string()]))?;
        let fields: Vec<&[u8]> = listing.split_str("\0").collect();
        let (entries, _) = fields.as_chunks();
        let mut paths = Vec::new();
        for &[summary, path] in entries {
            // A summary starts with a colon, the old mode and the new mode.
            if summary.split_str(" ").take(2).any(|mode| mode.ends_with(SUBMODULE_MODE)) {
                paths.push(Path::new(path));
            }
        }
        Ok(paths)
    }
}
