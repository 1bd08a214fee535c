//! One repository with its settings applied.

use std::path::Path;

use super::args::Method;
use super::switches::Invocation;
use super::{ignore_revs, settings};
use crate::analyze::Analyzer;
use crate::error::{Context, Result};
use crate::input::IssueKinds;
use crate::model::Options;
use crate::repo::{Config, Repo};
use crate::select::Selector;

pub struct Workspace {
    pub analyzer: Analyzer,
    pub config: Config,
    /// About settings and ignore files, to be shown once.
    pub warnings: Vec<String>,
}

/// The flag, else the setting, else every core.
pub fn threads(jobs: Option<u16>, config: &Config) -> Result<usize> {
    let configured = settings::number(config, "szz.jobs", 0)?;
    let chosen = jobs.map(usize::from).or(configured).filter(|&threads| threads > 0);
    Ok(chosen.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from)).min(1024))
}

impl Workspace {
    /// The repository in `folder`, or the one around the current folder.
    pub fn open(folder: Option<&Path>, invocation: &Invocation, method: &Method, jobs: Option<u16>) -> Result<Self> {
        let threads = threads(jobs, &Config::default())?;
        let repo = folder.map_or_else(|| Repo::discover(threads), |folder| Repo::open(folder, threads))?;
        let mut warnings = Vec::new();
        let config = settings::load(&repo, &mut warnings)?;
        let automatic_ignores = invocation.switch("ignore_revs", &config, "szz.ignoreRevs")?;
        let configured = settings::choice(&config, "szz.algorithm")?;
        let options = Options {
            algorithm: method.algorithm.or(configured).unwrap_or_default(),
            declared: invocation.switch("declared", &config, "szz.declared")?,
            vulnerability: false,
            ignore_revs: ignore_revs::load(&repo, method, automatic_ignores, &mut warnings)?,
            roles: settings::roles(&config)?,
            pathspec: repo.pathspec(&invocation.args.paths)?,
            graph_depth: settings::number(&config, "szz.graphDepth", 0)?.unwrap_or_default(),
        };
        Ok(Self { analyzer: Analyzer::new(repo, options), config, warnings })
    }

    pub fn repo(&self) -> &Repo {
        &self.analyzer.repo
    }

    pub fn selector(&self, invocation: &Invocation) -> Result<Selector> {
        let patterns = |name: &str| settings::patterns(&self.config, &format!("szz.select.{name}"));
        Ok(Selector {
            issue: patterns("issue")?,
            prefix: patterns("prefix")?,
            keyword: patterns("keyword")?,
            sweep: patterns("sweep")?,
            strict: invocation.switch("strict", &self.config, "szz.strict")?,
        })
    }

    pub fn issue_kinds(&self) -> Result<IssueKinds> {
        Ok(IssueKinds {
            bug: settings::patterns(&self.config, "szz.issues.bug")?,
            other: settings::patterns(&self.config, "szz.issues.other")?,
        })
    }
}

/// The clone of `name` below `repos`. A name comes from a file, so it may not lead anywhere else.
pub fn clone_folder(repos: &Path, name: &str) -> Result<std::path::PathBuf> {
    let is_plain = Path::new(name).components().all(|part| matches!(part, std::path::Component::Normal(_)));
    is_plain.then_some(()).ok_or("expected owner/name").context(|| format!("bad repo_name '{name}'"))?;
    let (plain, bare) = (repos.join(name), repos.join(format!("{name}.git")));
    Ok(if !plain.exists() && bare.exists() { bare } else { plain })
}
