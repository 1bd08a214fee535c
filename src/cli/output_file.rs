//! The file of `-o`. Its old content stays until there is something to put in its place.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::base::error::{Context, Error, Result};

pub struct OutputFile {
    path: PathBuf,
    file: File,
    /// The bytes that stay, and after which writing goes on.
    pub kept: u64,
    /// The text for `note_path`, to be written along with the first output.
    note: Option<String>,
    is_new: bool,
    is_started: bool,
}

impl OutputFile {
    pub fn open(path: &Path) -> Result<Self> {
        let is_new = path.symlink_metadata().is_err();
        let opened = OpenOptions::new().write(true).create(true).truncate(false).open(path);
        let file = opened.context(|| format!("could not open '{}' for writing", path.display()))?;
        if file.metadata()?.is_file() && matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(Error::new(format!("another git szz is writing '{}'", path.display())));
        }
        Ok(Self { path: path.to_owned(), file, kept: 0, note: None, is_new, is_started: false })
    }

    /// Where the options are kept for a format whose records have no room for them.
    pub fn note_path(path: &Path) -> PathBuf {
        path.with_added_extension("options")
    }

    /// Has these digests written to `note_path`, unless a file of the user's has that name.
    pub fn note_digests(&mut self, digests: &[String]) -> Result<()> {
        let path = Self::note_path(&self.path);
        if path.is_file() && std::fs::read(&path).is_ok_and(|old| !old.is_empty() && !old.starts_with(b"v1-")) {
            return Err(Error::new(format!("will not overwrite '{}' with this run's options", path.display()))
                .hint("write to another file"));
        }
        self.note = Some(digests.join("\n") + "\n");
        Ok(())
    }

    /// Whether the first write would take the place of what an earlier run left.
    pub fn would_replace(&self) -> bool {
        !self.is_started && self.kept == 0 && self.file.metadata().is_ok_and(|file| file.len() > 0)
    }

    pub fn write(&mut self, text: &str) -> Result<()> {
        let failed = |path: &Path| format!("could not write '{}'", path.display());
        if !std::mem::replace(&mut self.is_started, true) && self.file.metadata()?.is_file() {
            self.file
                .set_len(self.kept)
                .and_then(|()| self.file.seek(SeekFrom::End(0)))
                .context(|| failed(&self.path))?;
            if let Some(note) = &self.note {
                let path = Self::note_path(&self.path);
                std::fs::write(&path, note).context(|| failed(&path))?;
            }
        }
        self.file.write_all(text.as_bytes()).context(|| failed(&self.path))
    }
}

impl Drop for OutputFile {
    fn drop(&mut self) {
        if self.is_new && !self.is_started {
            let _ = std::fs::remove_file(&self.path);
        }
    }
}

/// Refuses to write over a file that the run reads, under whatever name. Each input comes with what reads it.
pub fn refuse_overwriting(output: &Path, inputs: impl IntoIterator<Item = (String, PathBuf)>) -> Result<()> {
    // Opening a pipe a second time could block.
    let handle = |path: &Path| if path.is_file() { Handle::from_path(path).ok() } else { None };
    let Some(target) = handle(output) else { return Ok(()) };
    let named = inputs.into_iter().map(|(reader, path)| (reader, handle(&path)));
    match named
        .chain([("standard input".into(), Handle::stdin().ok())])
        .find(|(_, file)| file.as_ref() == Some(&target))
    {
        Some((reader, _)) => {
            Err(Error::new(format!("will not overwrite '{}': this run reads it, as {reader}", output.display()))
                .hint("write to another file"))
        }
        None => Ok(()),
    }
}
