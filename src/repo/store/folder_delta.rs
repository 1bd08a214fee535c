//! What differs in one folder between a commit and its parent, in the compact form that the commit graph remembers.

use std::sync::OnceLock;

use crate::data::Id;

/// The entries of one folder that a commit adds or changes. They are known only by the hashes of their names.
pub struct FolderDelta {
    files: Box<[ChangedFile]>,
    folders: Box<[ChangedFolder]>,
}

/// A file that a commit adds or changes.
pub struct ChangedFile {
    pub name_hash: u64,
    /// The file's blob in the parent, or `None` when the commit adds it.
    pub old_blob: Option<Id>,
}

/// A folder that a commit adds or changes.
pub struct ChangedFolder {
    pub name_hash: u64,
    /// The folder's tree in the parent, or `None` when the commit adds it.
    pub old_tree: Option<Id>,
    pub new_tree: Id,
    /// What differs inside, once some walk has entered the folder.
    pub delta: OnceLock<FolderDelta>,
}

impl FolderDelta {
    pub fn new(mut files: Vec<ChangedFile>, mut folders: Vec<ChangedFolder>) -> Self {
        files.sort_unstable_by_key(|file| file.name_hash);
        folders.sort_unstable_by_key(|folder| folder.name_hash);
        Self { files: files.into(), folders: folders.into() }
    }

    pub fn files(&self) -> &[ChangedFile] {
        &self.files
    }

    pub fn folders(&self) -> &[ChangedFolder] {
        &self.folders
    }

    /// Returns the file of this name, or `None` when the commit leaves it alone.
    pub fn file(&self, name_hash: u64) -> Option<&ChangedFile> {
        let index = self.files.binary_search_by_key(&name_hash, |file| file.name_hash).ok()?;
        Some(&self.files[index])
    }

    /// Returns the folder of this name, or `None` when the commit leaves it alone.
    pub fn folder(&self, name_hash: u64) -> Option<&ChangedFolder> {
        let index = self.folders.binary_search_by_key(&name_hash, |folder| folder.name_hash).ok()?;
        Some(&self.folders[index])
    }
}
