//! Reads single files of a commit, and puts files with new contents into overlays.

use gix::bstr::ByteSlice;

use super::overlay::{FileOverlay, OverlayEntry};
use super::repository::{ScratchRepository, parse_id};
use crate::base::error::Result;
use crate::data::{Id, Path};
use crate::repo::git::finish;

const PLAIN_FILE_MODE: &str = "100644";

impl ScratchRepository {
    /// Returns the path of every file in a commit.
    pub fn paths_in_commit(&self, commit: Id) -> Result<Vec<Path>> {
        let listing = self.run_git(["ls-tree", "-r", "-z", &commit.to_string()])?;
        Ok(FileOverlay::from_listing(&listing).entries.into_keys().collect())
    }

    /// Returns the bytes of a file that the commit is known to have.
    pub fn read_file(&self, commit: Id, path: &Path) -> Result<Vec<u8>> {
        let mut command = self.git_command(["cat-file", "blob"]);
        command.arg([format!("{commit}:").as_bytes(), path.bytes()].concat().to_os_str_lossy());
        finish(command, b"")
    }

    /// Makes the overlay write these bytes at a path. A file that the overlay already has there keeps its mode.
    pub fn write_in_overlay(&self, overlay: &mut FileOverlay, path: &Path, bytes: &[u8]) -> Result<()> {
        let blob = parse_id(&finish(self.git_command(["hash-object", "-w", "--no-filters", "--stdin"]), bytes)?)?;
        let entry = OverlayEntry::new(overlay.entries.get(path).map_or(PLAIN_FILE_MODE, OverlayEntry::mode), blob);
        overlay.entries.insert(path.clone(), entry);
        Ok(())
    }

    /// Makes the overlay remove the file at a path.
    pub fn remove_in_overlay(&self, overlay: &mut FileOverlay, path: &Path) {
        overlay.entries.insert(path.clone(), OverlayEntry::removal(self.lender.hash_kind));
    }
}
