//! From flags and settings to the options of a request. Nothing else reconciles the two.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::keys::Kind::{Personal, Single};
use super::keys::{Key, key};
use super::{Ignores, Settings, ignore_revs, layers, scope, values};
use crate::base::error::{Error, Result};
use crate::data::{Algorithm, Goal, Method, Options, Weights};
use crate::input::Source;
use crate::repo::{Config, Repo};

#[rustfmt::skip]
pub(super) const KEYS: &[Key] = &[
    key("algorithm", Single, &["auto"], "The default for --algorithm."),
    key("escalate", Personal, &["false"], "The default for --escalate."),
    key("declared", Single, &["true"], "Whether reverts and commits that the fix's message names count."),
    key("ignoreRevs", Single, &["true"], "Whether .git-blame-ignore-revs and blame.ignoreRevsFile are read."),
    key("weights", Single, &[], "A file that git szz eval --fit wrote, from the top of the work tree. In .git-szz.toml it must be a file of the project."),
    key("vulnerabilityWeights", Single, &[], "The same, for --vulnerability."),
    key("horizon", Single, &["2500"], "How far back auto looks: this many commits, and twice the distance to the newest author of the fixed lines. 0 is no limit."),
    key("graphDepth", Single, &["24"], "How many ancestors of a blamed commit the graph holds."),
];

/// What a caller chose. Whatever it leaves open, the settings decide.
#[derive(Debug, Clone, Default)]
pub struct Choices {
    pub algorithm: Option<Algorithm>,
    pub vulnerability: bool,
    pub escalate: Option<bool>,
    pub declared: Option<bool>,
    pub weights: Option<PathBuf>,
    pub ignores: Ignores,
    pub explain: Option<bool>,
    pub assume: Vec<String>,
    pub tags: Vec<String>,
    pub branches: Vec<String>,
    pub paths: Vec<OsString>,
    pub extensions: Vec<String>,
}

pub(super) struct Defaults {
    algorithm: Algorithm,
    escalate: bool,
    declared: bool,
    ignore_revs: bool,
    horizon: usize,
    graph_depth: usize,
}

impl Defaults {
    pub fn read(config: &Config) -> Result<Self> {
        let algorithm: Algorithm = values::choice(config, "szz.algorithm")?.unwrap_or_default();
        // A repository's authors may not decide that its code goes to the user's endpoint.
        if let Some(value) = config.get("szz.algorithm")
            && layers::is_committed(value)
            && algorithm.asks_a_model()
        {
            return Err(value.invalid("only git config or an option can choose a method that asks a model"));
        }
        Ok(Self {
            algorithm,
            escalate: values::switch(config, "szz.escalate")?,
            declared: values::switch(config, "szz.declared")?,
            ignore_revs: values::switch(config, "szz.ignoreRevs")?,
            horizon: values::number(config, "szz.horizon", 0)?.unwrap_or_default(),
            graph_depth: values::number(config, "szz.graphDepth", 0)?.unwrap_or_default(),
        })
    }
}

impl Settings {
    /// With warnings to show once.
    pub fn options(&self, repo: &Repo, choices: &Choices) -> Result<(Options, Vec<String>)> {
        let (defaults, mut warnings) = (&self.method, Vec::new());
        let algorithm = choices.algorithm.unwrap_or(defaults.algorithm);
        let goal = if choices.vulnerability { Goal::Vulnerability } else { Goal::Regression };
        let method = Method::new(algorithm, goal, choices.escalate.unwrap_or(defaults.escalate));
        if choices.escalate == Some(true) && !matches!(method, Method::Consulted { .. }) {
            return Err(Error::usage("--escalate works with auto, agentic, mas and llm4szz"));
        }
        if choices.vulnerability && method.goal() != goal {
            let name = algorithm.name();
            warnings.push(format!(
                "--vulnerability changes nothing under {name}; it works with auto and the model methods"
            ));
        }
        let declared = choices.declared.unwrap_or(defaults.declared);
        let explains = choices.explain.unwrap_or(self.output.explain);
        let options = Options {
            method,
            declared,
            blind: !declared,
            assumed: choices.assume.iter().map(|name| repo.resolve(name)).collect::<Result<_>>()?,
            refs: scope::refs(&self.config, choices)?,
            ignore_revs: ignore_revs::load(repo, &choices.ignores, defaults.ignore_revs, explains, &mut warnings)?,
            roles: scope::roles(&self.config)?,
            pathspec: repo.pathspec(&choices.paths)?.with_extensions(&choices.extensions),
            horizon: u32::try_from(defaults.horizon).ok().filter(|&commits| commits > 0),
            graph_depth: defaults.graph_depth,
            weighs_lines: choices.weights.is_some() || method.goal() == Goal::Vulnerability,
            weights: weights(repo, &self.config, choices.weights.as_deref(), method.goal())?,
        };
        Ok((options, warnings))
    }

    /// The same options under `auto` without `--vulnerability`.
    pub fn as_usual(&self, repo: &Repo, options: &Options) -> Result<Options> {
        let weights = weights(repo, &self.config, None, Goal::Regression)?;
        Ok(Options { method: Method::Fitted(Goal::Regression), weights, weighs_lines: false, ..options.clone() })
    }
}

/// The setting that names the weights for a goal.
pub fn weights_key(goal: Goal) -> &'static str {
    match goal {
        Goal::Regression => "szz.weights",
        Goal::Vulnerability => "szz.vulnerabilityWeights",
    }
}

fn weights(repo: &Repo, config: &Config, flag: Option<&Path>, goal: Goal) -> Result<Arc<Weights>> {
    let source = match flag {
        Some(path) => Some(Source::read(path)?),
        None => named_file(repo, config, weights_key(goal))?,
    };
    source
        .map_or_else(|| Ok(Weights::built_in(goal)), |source| Weights::parse(&source.name, &source.text).map(Arc::new))
}

/// The file that a setting names. A committed setting can name only a file of the project.
pub(super) fn named_file(repo: &Repo, config: &Config, key: &str) -> Result<Option<Source>> {
    let Some(value) = config.get(key).filter(|value| value.text.as_deref() != Some("")) else { return Ok(None) };
    let name = value.string()?;
    match if is_plain(name) { repo.project_file(name)? } else { None } {
        Some(bytes) => Source::decode(name.to_owned(), &bytes).map(Some),
        None if layers::is_committed(value) => Err(value.invalid("the project has no such file")),
        None => Source::read(&repo.path_from_top(name)).map(Some).map_err(|cause| value.invalid(cause)),
    }
}

/// Whether a relative path stays below its starting point.
pub fn is_plain(path: &str) -> bool {
    !path.is_empty()
        && Path::new(path).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}
