//! Turns a caller's choices and the settings into the options of a request. Nothing else reconciles the two.

use super::choices::Choices;
use super::ignore_revs::{self, UnknownHashes};
use super::loaded::Settings;
use super::{scope, weights};
use crate::base::error::{Error, Result};
use crate::data::{FileRoles, Goal, Method, Options, RefFilter};
use crate::repo::Repo;

impl Settings {
    /// Returns the options for these choices, and warnings that the caller should show once.
    pub fn options(&self, repo: &Repo, choices: &Choices) -> Result<(Options, Vec<String>)> {
        let mut warnings = Vec::new();
        let method = self.choose_method(choices, &mut warnings)?;
        let declared = choices.declared.unwrap_or(self.method.declared);
        let explains = choices.explain.unwrap_or(self.output.explain);
        let unknown_hashes = if explains { UnknownHashes::Warn } else { UnknownHashes::PassOver };
        let options = Options {
            method,
            declared,
            blind: !declared,
            assumed: choices.assume.iter().map(|name| repo.resolve(name)).collect::<Result<_>>()?,
            refs: self.refs(choices)?,
            ignore_revs: ignore_revs::load(repo, &choices.ignores, &self.method, unknown_hashes, &mut warnings)?,
            roles: self.file_roles()?,
            pathspec: repo.pathspec(&choices.paths)?.with_extensions(&choices.extensions),
            horizon: self.method.horizon,
            graph_depth: self.method.graph_depth,
            weighs_lines: choices.weights.is_some() || method.goal() == Goal::Vulnerability,
            weights: weights::load(repo, &self.config, choices.weights.as_deref(), method.goal())?,
        };
        Ok((options, warnings))
    }

    fn choose_method(&self, choices: &Choices, warnings: &mut Vec<String>) -> Result<Method> {
        let algorithm = choices.algorithm.unwrap_or(self.method.algorithm);
        let goal = if choices.vulnerability { Goal::Vulnerability } else { Goal::Regression };
        let method = Method::new(algorithm, goal, choices.escalate.unwrap_or(self.method.escalate));
        if choices.escalate == Some(true) && !matches!(method, Method::Consulted { .. }) {
            return Err(Error::usage("--escalate works with auto, agentic, mas and llm4szz"));
        }
        if choices.vulnerability && method.goal() != goal {
            let name = algorithm.name();
            warnings.push(format!(
                "--vulnerability changes nothing under {name}; it works with auto and the model methods"
            ));
        }
        Ok(method)
    }

    /// Returns the same options as they would be under `auto` without `--vulnerability`.
    pub fn options_for_regression(&self, repo: &Repo, options: &Options) -> Result<Options> {
        let weights = weights::load(repo, &self.config, None, Goal::Regression)?;
        Ok(Options { method: Method::Fitted(Goal::Regression), weights, weighs_lines: false, ..options.clone() })
    }

    /// Returns what tells source files from tests, documentation and the like.
    pub fn file_roles(&self) -> Result<FileRoles> {
        scope::file_roles(&self.config)
    }

    /// Returns the filter for the tags and branches that count. Each flag replaces its setting.
    pub fn refs(&self, choices: &Choices) -> Result<RefFilter> {
        Ok(RefFilter {
            tags: scope::ref_globs(&self.config, "tags", &choices.tags)?,
            branches: scope::ref_globs(&self.config, "branches", &choices.branches)?,
        })
    }
}
