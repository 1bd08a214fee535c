//! One repository with its settings applied.

use std::path::Path;
use std::sync::Arc;

use super::args::Invocation;
use crate::base::error::{Error, Result};
use crate::data::Options;
use crate::engine::select::Selector;
use crate::repo::Repo;
use crate::session::Session;
use crate::session::settings::{Choices, Settings, is_plain};
pub use crate::session::thread_count as threads;

pub struct Workspace {
    pub pipeline: Session,
    pub settings: Arc<Settings>,
    /// About settings and ignore files, to be shown once.
    pub warnings: Vec<String>,
}

impl Workspace {
    /// The repository in `folder`, or the one around the current folder.
    pub fn open(folder: Option<&Path>, choices: &Choices) -> Result<Self> {
        let pipeline = folder.map_or_else(|| Session::open_here(choices), |folder| Session::open(folder, choices))?;
        Ok(Self { warnings: pipeline.warnings.clone(), settings: pipeline.settings.clone(), pipeline })
    }

    pub fn repo(&self) -> &Repo {
        self.pipeline.repo()
    }

    pub fn options(&self) -> &Options {
        &self.pipeline.options
    }

    pub fn selector(&self, invocation: &Invocation) -> Result<Selector> {
        let selector = self.settings.selector(self.repo(), invocation.flag("strict"))?;
        Ok(Selector { all: invocation.args.choice.all_commits, ..selector })
    }

    pub fn threads(&self, jobs: Option<u16>) -> usize {
        self.pipeline.thread_count(jobs)
    }
}

/// The clone of `name` below `repos`. A name comes from a file, so it may not lead anywhere else.
pub fn clone_folder(repos: &Path, name: &str) -> Result<std::path::PathBuf> {
    if !is_plain(name) {
        return Err(Error::new(format!("bad repo_name '{name}': expected owner/name")));
    }
    let (plain, bare) = (repos.join(name), repos.join(format!("{name}.git")));
    Ok(if !plain.exists() && bare.exists() { bare } else { plain })
}
