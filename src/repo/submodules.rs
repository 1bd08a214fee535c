//! Submodules, which lists of changed files leave out.

use gix::bstr::ByteSlice;

use super::Repo;
use crate::base::error::Result;
use crate::data::{Id, Path};

impl Repo {
    /// The submodules that stand at different commits in the two.
    pub fn moved_submodules(&self, old: Id, new: Id) -> Result<Vec<Path>> {
        let list = Path::new(".gitmodules");
        if self.file_at(old, &list)?.or(self.file_at(new, &list)?).is_none() {
            return Ok(Vec::new());
        }
        let command = ["diff-tree", "-r", "--raw", "-z", "--no-renames", "--ignore-submodules=none"];
        let listing = self.git.run(command.into_iter().chain([&*old.to_string(), &*new.to_string()]))?;
        let fields: Vec<&[u8]> = listing.split_str("\0").collect();
        let is_submodule = |entry: &&[&[u8]]| entry[0].split_str(" ").take(2).any(|mode| mode.ends_with(b"160000"));
        Ok(fields.chunks_exact(2).filter(is_submodule).map(|entry| Path::new(entry[1])).collect())
    }
}
