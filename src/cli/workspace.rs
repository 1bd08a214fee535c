//! One repository with its settings applied.

use std::path::Path;
use std::sync::Arc;

use super::args::Invocation;
use crate::base::error::{Error, Result};
use crate::data::Options;
use crate::engine::gather::History;
use crate::engine::select::Selector;
use crate::repo::Repo;
use crate::session::pipeline::Pipeline;
use crate::session::settings::{Choices, Settings, is_plain};

const MOST_THREADS: usize = 1024;
const MOST_WAITING_THREADS: usize = 64;

pub struct Workspace {
    pub pipeline: Pipeline,
    pub settings: Arc<Settings>,
    /// About settings and ignore files, to be shown once.
    pub warnings: Vec<String>,
}

impl Workspace {
    /// The repository in `folder`, or the one around the current folder.
    pub fn open(folder: Option<&Path>, choices: &Choices) -> Result<Self> {
        let repo = folder.map_or_else(Repo::discover, Repo::open)?;
        let settings = Settings::of(&repo)?;
        let history = Arc::new(History::new(repo));
        if folder.is_none() {
            // It serves until the process ends, and freeing its caches entry by entry would slow a short run by a tenth.
            std::mem::forget(history.clone());
        }
        let (pipeline, warnings) = Pipeline::resolve(history, &settings, choices)?;
        Ok(Self { pipeline, warnings: [&settings.warnings[..], &warnings].concat(), settings: Arc::new(settings) })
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
        threads(jobs, &self.settings, [&self.pipeline])
    }
}

/// The flag, else the setting, else every core. Threads that mostly wait for a model need not be as few as the cores.
pub fn threads<'a>(jobs: Option<u16>, settings: &Settings, pipelines: impl IntoIterator<Item = &'a Pipeline>) -> usize {
    let chosen = jobs.map(usize::from).or(settings.output.jobs).filter(|&threads| threads > 0);
    let busy = chosen.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from)).min(MOST_THREADS);
    let endpoints = pipelines.into_iter().filter_map(|pipeline| pipeline.endpoint.as_ref());
    let waiting = endpoints.map(|endpoint| endpoint.settings.concurrency.min(MOST_WAITING_THREADS));
    if jobs.is_some() { busy } else { waiting.fold(busy, usize::max) }
}

/// The clone of `name` below `repos`. A name comes from a file, so it may not lead anywhere else.
pub fn clone_folder(repos: &Path, name: &str) -> Result<std::path::PathBuf> {
    if !is_plain(name) {
        return Err(Error::new(format!("bad repo_name '{name}': expected owner/name")));
    }
    let (plain, bare) = (repos.join(name), repos.join(format!("{name}.git")));
    Ok(if !plain.exists() && bare.exists() { bare } else { plain })
}
