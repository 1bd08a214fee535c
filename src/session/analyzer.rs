//! Defines the `Session`, and the ways to open one. Its stages are in `stages.rs`, and its subjects in `subjects.rs`.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::base::error::Result;
use crate::data::{Goal, Method, Options};
use crate::engine::gather::History;
use crate::engine::select::FixSelector;
use crate::repo::Repo;
use crate::session::settings::{Choices, Settings};
use crate::stages::llm::Endpoint;
use crate::stages::releases::RefCatalog;

/// One repository with its settings and a caller's choices applied, ready to analyse any number of subjects.
/// Threads may share a session.
pub struct Session {
    pub history: Arc<History>,
    pub settings: Arc<Settings>,
    pub options: Arc<Options>,
    /// What is wrong with the settings, the choices or the ignore files. A caller shows these once.
    pub warnings: Vec<String>,
    /// The language model, which is present only when the method asks one.
    pub(super) endpoint: Option<Endpoint>,
    /// Under `--vulnerability`, the same options without it, which give a second opinion.
    pub(super) regression_options: Option<Options>,
    /// The tags and branches, which are read when the first subject needs its releases.
    pub(super) catalog: OnceLock<Result<RefCatalog>>,
    /// The rules that tell fixes from other commits, which are compiled when the first fix has to be questioned.
    pub(super) selector: OnceLock<Result<FixSelector>>,
    _never_freed: Option<NeverFreed>,
}

/// Keeps a history in memory until the process ends, since freeing its caches entry by entry would slow a short run by
/// a tenth. A repository saves its cache on disk when it is freed, so this does that in its place.
struct NeverFreed {
    history: Arc<History>,
}

impl Drop for NeverFreed {
    fn drop(&mut self) {
        self.history.repo.save_cache();
        std::mem::forget(self.history.clone());
    }
}

impl Session {
    /// Opens the repository that git would use in the current folder, for the rest of the process's life.
    pub fn open_here(choices: &Choices) -> Result<Self> {
        let history = Arc::new(History::new(Repo::discover()?));
        let never_freed = NeverFreed { history: history.clone() };
        Ok(Self { _never_freed: Some(never_freed), ..Self::new(history, choices)? })
    }

    /// Opens the repository in exactly this folder.
    pub fn open(folder: &Path, choices: &Choices) -> Result<Self> {
        Self::new(Arc::new(History::new(Repo::open(folder)?)), choices)
    }

    /// Starts a session on a history that is already open, and reads its settings as they are now.
    pub fn new(history: Arc<History>, choices: &Choices) -> Result<Self> {
        let settings = Arc::new(Settings::of(&history.repo)?);
        Self::with_settings(history, settings, choices)
    }

    /// Starts a session under settings that were read before, so that several sessions can share them.
    pub fn with_settings(history: Arc<History>, settings: Arc<Settings>, choices: &Choices) -> Result<Self> {
        let repo = &history.repo;
        let (options, choice_warnings) = settings.options(repo, choices)?;
        let endpoint = settings.endpoint(repo, options.method)?;
        let regression_options = match options.method {
            Method::Fitted(Goal::Vulnerability) => Some(settings.options_for_regression(repo, &options)?),
            _ => None,
        };
        Ok(Self {
            warnings: [settings.warnings.clone(), choice_warnings].concat(),
            history,
            settings,
            options: Arc::new(options),
            endpoint,
            regression_options,
            catalog: OnceLock::new(),
            selector: OnceLock::new(),
            _never_freed: None,
        })
    }

    /// Keeps a language model from learning what a fix's message says of its culprit, as a fair measurement needs.
    #[must_use]
    pub fn with_blind_model(mut self) -> Self {
        Arc::make_mut(&mut self.options).blind = true;
        self
    }

    /// Tells whether another session with the same choices found the history, the settings and the files that they name
    /// as this one did, so that an analysis made in this one still holds.
    pub fn has_same_setup(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.history, &other.history)
            && self.settings.config == other.settings.config
            && self.options.ignore_revs == other.options.ignore_revs
            && self.options.weights.fingerprint() == other.options.weights.fingerprint()
    }

    pub fn repo(&self) -> &Repo {
        &self.history.repo
    }
}
