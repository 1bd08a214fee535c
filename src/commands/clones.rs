//! Finds and opens the repositories of a run: the current one, or the clones below the folder of `--repos`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::console::Console;
use crate::base::error::{Error, Result};
use crate::session::Session;
use crate::session::settings::{Choices, stays_below_its_start};

/// This many clones stay open, with their caches, for a list that goes back and forth between them.
const OPEN_CLONES: usize = 2;

/// The repositories in which the fixes of a run are looked for.
pub enum Repositories {
    /// Every fix is in the repository around the current folder.
    Current(Arc<Session>),
    /// Each listed fix names its own clone.
    Clones(Box<CloneFolder>),
}

/// The folder of `--repos`, with the clones in it that were opened last.
pub struct CloneFolder {
    folder: PathBuf,
    choices: Choices,
    /// The one that was opened last comes first.
    recent: Vec<OpenedClone>,
}

/// The outcome of opening one clone. A failure is kept too, so that it is not tried again for each fix.
struct OpenedClone {
    name: String,
    session: Result<Arc<Session>>,
}

impl Repositories {
    /// Returns the session of the current repository, or `None` under `--repos`.
    pub fn current(&self) -> Option<Arc<Session>> {
        match self {
            Self::Current(session) => Some(session.clone()),
            Self::Clones(_) => None,
        }
    }

    /// Returns the session for the fixes that a list gives under this `repo_name`.
    pub fn session(&mut self, repo_name: Option<&str>, console: &mut Console) -> Result<Arc<Session>> {
        match self {
            Self::Current(session) => Ok(session.clone()),
            Self::Clones(clones) => clones.session(repo_name.ok_or_else(|| Error::new("no repo_name"))?, console),
        }
    }
}

impl CloneFolder {
    pub fn new(folder: &Path, choices: Choices) -> Self {
        Self { folder: folder.to_owned(), choices, recent: Vec::new() }
    }

    /// Opens a clone without keeping it open or showing its warnings.
    pub fn open(&self, name: &str) -> Result<Session> {
        Session::open(&clone_path(&self.folder, name)?, &self.choices)
    }

    fn session(&mut self, name: &str, console: &mut Console) -> Result<Arc<Session>> {
        if let Some(clone) = self.recent.iter().find(|clone| clone.name == name) {
            return clone.session.clone();
        }
        self.recent.truncate(OPEN_CLONES - 1);
        let session = self.open(name).map(Arc::new);
        if let Ok(session) = &session {
            console.warnings(&session.warnings);
        }
        self.recent.insert(0, OpenedClone { name: name.to_owned(), session: session.clone() });
        session
    }
}

/// Returns the clone of `name` below `folder`, which may be a bare one. A name comes from a file, so it may not lead
/// anywhere else.
pub fn clone_path(folder: &Path, name: &str) -> Result<PathBuf> {
    if !stays_below_its_start(name) {
        return Err(Error::new(format!("bad repo_name '{name}': expected owner/name")));
    }
    let with_work_tree = folder.join(name);
    let bare = folder.join(format!("{name}.git"));
    Ok(if !with_work_tree.exists() && bare.exists() { bare } else { with_work_tree })
}
