//! One repository with its settings applied.

use std::path::{Component, Path};
use std::sync::Arc;

use super::args::Method;
use super::switches::Invocation;
use super::{ignore_revs, models, settings};
use crate::agent::Agent;
use crate::analyze::Analyzer;
use crate::error::{Error, Result};
use crate::input::{IssueKinds, Source};
use crate::model::{Algorithm, Analysis, Fix, Options};
use crate::rank::Weights;
use crate::repo::{Config, Repo};
use crate::select::Selector;

pub struct Workspace {
    pub analyzer: Analyzer,
    pub config: Config,
    /// About settings and ignore files, to be shown once.
    pub warnings: Vec<String>,
    pub escalates: bool,
    agent: Option<Agent>,
}

/// The flag, else the setting, else every core.
fn threads(jobs: Option<u16>, config: &Config) -> Result<usize> {
    let configured = settings::number(config, "szz.jobs", 0)?;
    let chosen = jobs.map(usize::from).or(configured).filter(|&threads| threads > 0);
    Ok(chosen.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from)).min(1024))
}

impl Workspace {
    /// The repository in `folder`, or the one around the current folder.
    pub fn open(folder: Option<&Path>, invocation: &Invocation, method: &Method) -> Result<Self> {
        let repo = folder.map_or_else(Repo::discover, Repo::open)?;
        let mut warnings = Vec::new();
        let config = settings::load(&repo, &mut warnings)?;
        let automatic_ignores = invocation.switch("ignore_revs", &config, "szz.ignoreRevs")?;
        let configured = settings::choice(&config, "szz.algorithm")?;
        // A repository's authors may not decide that its code goes to the user's endpoint.
        if let Some(value) = config
            .get("szz.algorithm")
            .filter(|value| settings::is_committed(value) && configured.is_some_and(Algorithm::asks_a_model))
        {
            return Err(value.invalid("only git config or an option can choose a method that asks a model"));
        }
        let vulnerability = method.vulnerability || method.advisory.is_some();
        let chosen = method.algorithm.or(configured).unwrap_or_default();
        let escalates = invocation.switch("escalate", &config, "szz.escalate")?
            && (chosen == Algorithm::Auto || chosen.asks_a_model());
        if method.escalate && !escalates {
            return Err(Error::usage("--escalate works with auto, agentic, mas and llm4szz"));
        }
        if vulnerability && chosen != Algorithm::Auto && !chosen.asks_a_model() {
            warnings.push(format!(
                "--vulnerability changes nothing under {}; it works with auto and the model methods",
                chosen.name()
            ));
        }
        let options = Options {
            algorithm: match chosen {
                Algorithm::Auto if escalates && vulnerability => Algorithm::Mas,
                Algorithm::Auto if escalates => Algorithm::Agentic,
                chosen => chosen,
            },
            declared: invocation.switch("declared", &config, "szz.declared")?,
            vulnerability: (vulnerability && (chosen == Algorithm::Auto || chosen.asks_a_model()))
                || chosen == Algorithm::Mas,
            assumed: invocation.args.reach.assume.iter().map(|name| repo.resolve(name)).collect::<Result<_>>()?,
            refs: settings::refs(&config, &invocation.args.reach)?,
            joint_fixes: Vec::new(),
            ignore_revs: ignore_revs::load(&repo, method, automatic_ignores, &mut warnings)?,
            roles: settings::roles(&config)?,
            pathspec: repo.pathspec(&invocation.args.paths)?,
            graph_depth: settings::number(&config, "szz.graphDepth", 0)?.unwrap_or_default(),
        };
        let weights = weights(&repo, &config, method.weights.as_deref(), options.vulnerability)?;
        Ok(Self { analyzer: Analyzer::new(repo, options, weights), config, warnings, escalates, agent: None })
    }

    /// Sets up the language model, if one of the methods that will run needs it.
    pub fn prepare_for(&mut self, methods: &[Algorithm]) -> Result<()> {
        if methods.iter().any(|method| method.asks_a_model()) {
            self.agent = Some(models::agent(self.repo(), &self.config, self.escalates)?);
        }
        Ok(())
    }

    /// With `blind`, no tool reveals to a model what the fix's own message says of its culprit.
    pub fn analyze(&self, fix: &Fix, algorithm: Algorithm, blind: bool) -> Analysis {
        match self.agent.as_ref().filter(|_| algorithm.asks_a_model()) {
            Some(agent) => agent.analyze(&self.analyzer, fix, algorithm, blind),
            None => self.analyzer.analyze(fix, algorithm),
        }
    }

    /// Threads that mostly wait for a model need not be as few as the cores.
    pub fn threads(&self, jobs: Option<u16>) -> Result<usize> {
        let waiting = self
            .agent
            .as_ref()
            .filter(|_| jobs.is_none())
            .map_or(0, |agent| agent.endpoint.settings.concurrency.min(64));
        Ok(threads(jobs, &self.config)?.max(waiting))
    }

    /// Ready to run the method that the options and settings choose.
    pub fn open_to_trace(folder: Option<&Path>, invocation: &Invocation) -> Result<Self> {
        let mut workspace = Self::open(folder, invocation, &invocation.args.method)?;
        workspace.prepare_for(&[workspace.analyzer.options.algorithm])?;
        Ok(workspace)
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

fn weights(repo: &Repo, config: &Config, flag: Option<&Path>, vulnerability: bool) -> Result<Arc<Weights>> {
    let setting = config
        .get(if vulnerability { "szz.vulnerabilityWeights" } else { "szz.weights" })
        .filter(|value| value.text.as_deref() != Some(""));
    let source = match (flag, setting) {
        (Some(path), _) => Source::read(path)?,
        (None, None) => return Ok(Weights::built_in(vulnerability)),
        (None, Some(value)) => {
            let name = value.string()?;
            match if is_plain(name) { repo.project_file(name)? } else { None } {
                Some(bytes) => Source::decode(name.to_owned(), &bytes)?,
                None if settings::is_committed(value) => return Err(value.invalid("the project has no such file")),
                None => Source::read(&repo.path_from_top(name)).map_err(|cause| value.invalid(cause))?,
            }
        }
    };
    Weights::parse(&source.name, &source.text).map(Arc::new)
}

/// Whether a relative path stays below its starting point.
fn is_plain(path: &str) -> bool {
    !path.is_empty()
        && Path::new(path).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// The clone of `name` below `repos`. A name comes from a file, so it may not lead anywhere else.
pub fn clone_folder(repos: &Path, name: &str) -> Result<std::path::PathBuf> {
    if !is_plain(name) {
        return Err(Error::new(format!("bad repo_name '{name}': expected owner/name")));
    }
    let (plain, bare) = (repos.join(name), repos.join(format!("{name}.git")));
    Ok(if !plain.exists() && bare.exists() { bare } else { plain })
}
