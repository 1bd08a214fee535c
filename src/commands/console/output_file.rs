//! Writes the file of `-o`. Its old content stays until there is something to put in its place.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::base::error::{Context, Error, Result};
use crate::base::platform::lock_against_writers;

/// The open and locked file of `-o`. If this run created it and then wrote nothing, it is removed again.
pub struct OutputFile {
    path: PathBuf,
    file: File,
    /// How many bytes of the old content stay. Writing goes on after them.
    kept_bytes: u64,
    /// The text for the options file, which is written along with the first output.
    options_text: Option<String>,
    was_created: bool,
    is_started: bool,
}

impl OutputFile {
    /// Every digest starts with this, so an options file that does not is the user's own.
    pub const DIGEST_PREFIX: &str = "v1-";

    pub fn open(path: &Path) -> Result<Self> {
        let was_created = path.symlink_metadata().is_err();
        let opened = OpenOptions::new().write(true).create(true).truncate(false).open(path);
        let file = opened.context(|| format!("could not open '{}' for writing", path.display()))?;
        if file.metadata()?.is_file() && matches!(lock_against_writers(&file), Err(TryLockError::WouldBlock)) {
            return Err(Error::new(format!("another git szz is writing '{}'", path.display())));
        }
        Ok(Self { path: path.to_owned(), file, kept_bytes: 0, options_text: None, was_created, is_started: false })
    }

    /// Returns the file beside `path` that holds the digests of a format whose records have no room for them.
    pub fn options_path(path: &Path) -> PathBuf {
        path.with_added_extension("options")
    }

    /// Keeps the first bytes of the old content, for a run that carries on after them.
    pub fn keep(&mut self, bytes: u64) {
        self.kept_bytes = bytes;
    }

    /// Has these digests written to the options file, unless a file of the user's has that name.
    pub fn note_digests(&mut self, digests: &[String]) -> Result<()> {
        let path = Self::options_path(&self.path);
        let is_foreign = |old: Vec<u8>| !old.is_empty() && !old.starts_with(Self::DIGEST_PREFIX.as_bytes());
        if path.is_file() && std::fs::read(&path).is_ok_and(is_foreign) {
            return Err(Error::new(format!("will not overwrite '{}' with this run's options", path.display()))
                .hint("write to another file"));
        }
        self.options_text = Some(digests.join("\n") + "\n");
        Ok(())
    }

    /// Tells whether the first write would take the place of what an earlier run left.
    pub fn would_replace(&self) -> bool {
        !self.is_started && self.kept_bytes == 0 && self.file.metadata().is_ok_and(|file| file.len() > 0)
    }

    pub fn write(&mut self, text: &str) -> Result<()> {
        if !self.is_started {
            self.start()?;
        }
        self.file.write_all(text.as_bytes()).context(|| cannot_write(&self.path))
    }

    /// Drops the old content and writes the options file. A pipe or a device needs neither.
    fn start(&mut self) -> Result<()> {
        self.is_started = true;
        if !self.file.metadata()?.is_file() {
            return Ok(());
        }
        self.file.set_len(self.kept_bytes).context(|| cannot_write(&self.path))?;
        self.file.seek(SeekFrom::End(0)).context(|| cannot_write(&self.path))?;
        if let Some(text) = &self.options_text {
            let path = Self::options_path(&self.path);
            std::fs::write(&path, text).context(|| cannot_write(&path))?;
        }
        Ok(())
    }
}

impl Drop for OutputFile {
    fn drop(&mut self) {
        if self.was_created && !self.is_started {
            let _ = std::fs::remove_file(&self.path);
        }
    }
}

fn cannot_write(path: &Path) -> String {
    format!("could not write '{}'", path.display())
}

/// Refuses to write over standard input or a file that the run reads, under whatever name. Each input comes after the
/// words that say what it is to the run.
pub fn refuse_overwriting(output: &Path, inputs: impl IntoIterator<Item = (String, PathBuf)>) -> Result<()> {
    let Some(target) = regular_file_handle(output) else { return Ok(()) };
    let refusal = |role: &str| {
        Error::new(format!("will not overwrite '{}': this run reads it, as {role}", output.display()))
            .hint("write to another file")
    };
    for (role, path) in inputs {
        if regular_file_handle(&path).is_some_and(|input| input == target) {
            return Err(refusal(&role));
        }
    }
    if Handle::stdin().is_ok_and(|input| input == target) {
        return Err(refusal("standard input"));
    }
    Ok(())
}

/// Returns `None` for anything but a regular file, since opening a pipe a second time could block.
fn regular_file_handle(path: &Path) -> Option<Handle> {
    if path.is_file() { Handle::from_path(path).ok() } else { None }
}
