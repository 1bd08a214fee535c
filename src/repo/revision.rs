//! One step in the history of a file.

use crate::data::{Change, FileVersion};

/// A commit that changed a file's content, with the file as it was before and after.
#[derive(Debug)]
pub struct Revision {
    /// The file as this commit left it.
    pub version: FileVersion,
    /// The file in each parent that has it, under its name there. The list is empty when this commit adds the file.
    pub parents: Vec<FileVersion>,
    /// The number of commits that were walked to get here from the version that was asked about.
    pub distance: u32,
}

impl Revision {
    /// Returns what the commit did to the file, against the first parent that has it.
    pub fn change(&self) -> Change {
        Change { old: self.parents.first().map(FileVersion::file), new: Some(self.version.file()) }
    }
}
