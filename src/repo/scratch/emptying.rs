//! Empties the scratch work tree, so that a run cannot depend on what earlier ones built or left behind.

use std::fs;

use super::repository::ScratchRepository;
use crate::base::error::{Context, Result};
use crate::base::platform::remove_folder;

impl ScratchRepository {
    /// Removes every file of the work tree, tracked or not, so that the next checkout writes all of its own anew. A link
    /// is removed and never followed.
    pub fn empty_work_tree(&mut self) -> Result<()> {
        for entry in fs::read_dir(self.top())? {
            let entry = entry?;
            let path = entry.path();
            if path == self.git_folder() {
                continue;
            }
            if entry.file_type()?.is_dir() {
                remove_folder(&path)?;
            } else {
                fs::remove_file(&path).context(|| format!("could not remove '{}'", path.display()))?;
            }
        }
        self.submodules.clear();
        Ok(())
    }
}
