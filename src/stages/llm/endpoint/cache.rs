//! Keeps replies on disk, one in each file, so that a run can be repeated without paying again.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::base::error::{Context, Result};
use crate::stages::llm::wire::{Api, ModelRequest, Workaround, Workarounds};

/// This is the version of the files' format.
const VERSION: u32 = 1;

/// The file that holds the reply to one request, or will hold it. It is named by the digest of the request.
pub struct ReplyFile<'a> {
    folder: &'a Path,
    path: PathBuf,
    request_body: Value,
}

impl<'a> ReplyFile<'a> {
    /// Returns the file for a request. The request is taken in its plainest form, so that the name depends neither on
    /// what a server refuses nor on what only lowers the bill.
    pub fn for_request(folder: &'a Path, api: Api, model: &str, request: &ModelRequest<'_>) -> Result<Self> {
        let request_body = api.request_body(model, request, Workarounds::default().with(Workaround::OmitPromptCaching));
        let text = request_body.to_string();
        let digest = gix::objs::compute_hash(gix::hash::Kind::Sha256, gix::objs::Kind::Blob, text.as_bytes())
            .context(|| "cannot hash a request")?;
        Ok(Self { folder, path: folder.join(format!("{digest}.json")), request_body })
    }

    /// Returns the stored response, or `None` when the file is missing, damaged or of another version.
    pub fn load(&self) -> Option<Value> {
        let mut stored: Value = serde_json::from_slice(&std::fs::read(&self.path).ok()?).ok()?;
        (stored["version"] == VERSION).then(|| stored["response"].take())
    }

    pub fn store(&self, response: &Value) -> Result<()> {
        let content = json!({"version": VERSION, "request": self.request_body, "response": response});
        self.write(&content.to_string()).context(|| format!("could not write to the cache '{}'", self.folder.display()))
    }

    /// Writes a temporary file and then renames it, so that another run never reads half a reply.
    fn write(&self, content: &str) -> std::io::Result<()> {
        std::fs::create_dir_all(self.folder)?;
        let temporary = tempfile::NamedTempFile::new_in(self.folder)?;
        std::fs::write(&temporary, content)?;
        temporary.persist(&self.path).map_err(|failure| failure.error)?;
        Ok(())
    }
}
