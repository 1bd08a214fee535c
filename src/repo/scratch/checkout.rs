//! Moves the scratch work tree from one commit to another.

use std::fs;
use std::path::PathBuf;

use gix::bstr::ByteSlice;

use super::missing::MissingContent;
use super::overlay::{FileOverlay, nul_separated};
use super::repository::ScratchRepository;
use crate::base::error::Result;
use crate::data::Id;
use crate::repo::git::error_of;

impl ScratchRepository {
    /// Checks out a commit with an overlay, submodules included, and returns whatever had to be left out.
    ///
    /// Only files that differ are written, and untracked ones stay, so that a build carries on from the last.
    pub fn check_out(&mut self, commit: Id, overlay: &FileOverlay) -> Result<Vec<MissingContent>> {
        // A test that was killed may have held one of these.
        for lock in ["index.lock", "HEAD.lock"] {
            let _ = fs::remove_file(self.git_folder().join(lock));
        }
        let tree = self.tree_with_overlay(commit, overlay)?;
        let changed_files = match self.current_tree.replace(tree) {
            Some(previous_tree) => self.files_that_differ(previous_tree, tree)?,
            None => Vec::new(),
        };
        self.past_stamps.remember(&changed_files);
        self.remove_departed_submodules(tree)?;
        let mut missing = self.write_available_files(tree)?;
        self.run_git(["update-ref", "--no-deref", "HEAD", &commit.to_string()])?;
        self.past_stamps.renew_repeated(&changed_files)?;
        missing.extend(self.check_out_submodules(tree)?);
        self.current_date = self.date_of(commit)?;
        if let Some(packages) = &self.packages {
            packages.lend()?;
        }
        Ok(missing)
    }

    /// Returns when a commit was made, or `None` when its date is no possible one.
    fn date_of(&self, commit: Id) -> Result<Option<jiff::Timestamp>> {
        let line = self.run_git(["rev-list", "--no-walk", "--timestamp", &commit.to_string(), "--"])?;
        let seconds = line.to_str_lossy().split(' ').next().and_then(|digits| digits.parse().ok());
        Ok(seconds.and_then(|seconds| jiff::Timestamp::from_second(seconds).ok()))
    }

    /// Returns the place on the disk of each file that differs between two trees.
    fn files_that_differ(&self, old: Id, new: Id) -> Result<Vec<PathBuf>> {
        let listing = self.run_git(["diff-tree", "-r", "-z", "--name-only", &old.to_string(), &new.to_string()])?;
        Ok(nul_separated(&listing).map(|path| self.top().join(path.to_path_lossy())).collect())
    }

    /// Writes the tree's files, and returns those whose content the repository lacks. Some mirrors leave out the largest
    /// files, which a test seldom needs. In a partial clone git fetches what is missing, so there a failure is an error.
    fn write_available_files(&mut self, tree: Id) -> Result<Vec<MissingContent>> {
        if !self.lacks_files {
            match self.write_files(tree) {
                Ok(failed_filters) => return Ok(failed_filters),
                Err(error) if self.lender.is_partial_clone() => return Err(error),
                Err(_) => {}
            }
        }
        let removals = self.removal_of_missing_files(tree)?;
        let failed_filters = self.write_files(self.tree_with_overlay(tree, &removals)?)?;
        self.lacks_files = true;
        Ok(removals.paths().cloned().map(MissingContent::File).chain(failed_filters).collect())
    }

    /// Writes the tree's files, and returns the filters that failed on the way.
    fn write_files(&self, tree: Id) -> Result<Vec<MissingContent>> {
        let output = self.git_command(["read-tree", "--reset", "-u", &tree.to_string()]).output()?;
        if !output.status.success() {
            return Err(error_of(&output));
        }
        // Git goes on after such a failure, and its complaint has the filter's command in any language.
        let failed = self
            .lender
            .filters()
            .filter(|filter| !filter.command.is_empty() && output.stderr.contains_str(filter.command));
        Ok(failed.map(|filter| MissingContent::Filter { name: filter.name.to_owned() }).collect())
    }
}
