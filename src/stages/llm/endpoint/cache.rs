//! Replies kept on disk, one file each, named by the digest of the request.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::base::error::{Context, Result};
use crate::stages::llm::wire::{Api, Concession, Concessions, Request};

/// The version of a cached reply's file.
const VERSION: u32 = 1;

pub struct Entry<'a> {
    folder: &'a Path,
    file: PathBuf,
    request: Value,
}

impl<'a> Entry<'a> {
    /// The request is taken in its plainest form, without what a server refuses or what only lowers the bill.
    pub fn of(folder: &'a Path, api: Api, model: &str, request: &Request<'_>) -> Result<Self> {
        let request = api.body(model, request, Concessions::default().with(Concession::NoCaching));
        let digest =
            gix::objs::compute_hash(gix::hash::Kind::Sha256, gix::objs::Kind::Blob, request.to_string().as_bytes())
                .context(|| "cannot hash a request")?;
        Ok(Self { folder, file: folder.join(format!("{digest}.json")), request })
    }

    /// A file that is damaged, or of another version, counts as missing.
    pub fn response(&self) -> Option<Value> {
        let mut stored: Value = serde_json::from_slice(&std::fs::read(&self.file).ok()?).ok()?;
        (stored["version"] == VERSION).then(|| stored["response"].take())
    }

    pub fn store(&self, response: &Value) -> Result<()> {
        let write = || {
            std::fs::create_dir_all(self.folder)?;
            // Written whole and then renamed, so that another run never reads half of it.
            let draft = tempfile::NamedTempFile::new_in(self.folder)?;
            let content = json!({"version": VERSION, "request": self.request, "response": response});
            std::fs::write(&draft, content.to_string())?;
            draft.persist(&self.file).map_err(|failure| failure.error)
        };
        write().map(drop).context(|| format!("could not write to the cache '{}'", self.folder.display()))
    }
}
