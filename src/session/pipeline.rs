//! The stages in order, for one fix: gather, decide, and then whatever refines the answer.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use crate::base::error::{Error, Result};
use crate::data::{Analysis, GatherRequest, Goal, Id, Method, Options, Subject};
use crate::engine::decide::{decide, note_dissent};
use crate::engine::gather::{History, Inquiry, gather};
use crate::repo::Repo;
use crate::session::settings::{Choices, Settings};
use crate::stages::llm::{Endpoint, consult};
use crate::stages::releases::{self, Catalog, Scene};
use crate::stages::{prove, pull_request};

/// A history and one set of options, with what the fixes of a batch share under them.
pub struct Pipeline {
    pub history: Arc<History>,
    pub options: Arc<Options>,
    /// Present when the method asks a language model.
    pub endpoint: Option<Endpoint>,
    /// Under `--vulnerability`, the options without it.
    usual: Option<Options>,
    catalog: OnceLock<Result<Catalog>>,
}

impl Pipeline {
    /// With warnings about the choices, to be shown once.
    pub fn resolve(history: Arc<History>, settings: &Settings, choices: &Choices) -> Result<(Self, Vec<String>)> {
        let (options, warnings) = settings.options(&history.repo, choices)?;
        let endpoint = settings.endpoint(&history.repo, options.method)?;
        let usual =
            (options.method == Method::Fitted(Goal::Vulnerability)).then(|| settings.as_usual(&history.repo, &options));
        let usual = usual.transpose()?;
        Ok((Self { history, options: Arc::new(options), endpoint, usual, catalog: OnceLock::new() }, warnings))
    }

    pub fn repo(&self) -> &Repo {
        &self.history.repo
    }

    /// A failure, even a bug of ours, becomes this fix's status and leaves the batch running.
    pub fn analyze(&self, subject: &Subject, spare_thread: bool) -> Analysis {
        let stages = || {
            let under = |options: &Options| {
                let inquiry = gather(&self.history, &GatherRequest { subject, options, spare_thread })?;
                Ok::<Analysis, Error>(decide(&inquiry, &options.weights_for(subject)))
            };
            let analysis = under(&self.options)?;
            let is_inferred = analysis.answers().any(|answer| !answer.basis.is_given());
            let analysis = match self.usual.as_ref().filter(|_| is_inferred) {
                Some(usual) => note_dissent(analysis, &under(usual)?),
                None => analysis,
            };
            let analysis = prove::suggest_bisection(self.repo(), analysis)?;
            Ok(match &self.endpoint {
                Some(_) if subject.fix().is_none() => {
                    let warning = "a language model is asked only about a fix, so this answer is auto's".to_owned();
                    Analysis { warnings: [analysis.warnings.clone(), vec![warning]].concat(), ..analysis }
                }
                Some(endpoint) => consult(endpoint, &self.history, &self.options, analysis),
                None => analysis,
            })
        };
        contained(stages).unwrap_or_else(|error| self.failure(subject.clone(), error))
    }

    /// The first stage alone, for deciding under weights that are yet to be fitted.
    pub fn inquire(&self, subject: &Subject) -> Result<Inquiry> {
        contained(|| gather(&self.history, &GatherRequest { subject, options: &self.options, spare_thread: false }))
    }

    /// For the verdict and the first `top` candidates.
    pub fn with_releases(&self, analysis: Analysis, top: usize) -> Result<Analysis> {
        self.with_joint_releases(analysis, top, &[])
    }

    /// The same for one of several fixes of an advisory.
    pub fn with_joint_releases(&self, analysis: Analysis, top: usize, joint_fixes: &[Id]) -> Result<Analysis> {
        let catalog = self.catalog.get_or_init(|| Catalog::new(self.repo(), &self.options.refs));
        releases::add(self.scene(catalog.as_ref().map_err(Error::clone)?), joint_fixes, analysis, top)
    }

    pub fn scene<'a>(&'a self, catalog: &'a Catalog) -> Scene<'a> {
        Scene { repo: self.repo(), catalog, roles: &self.options.roles }
    }

    /// With `advise`, a pull request's missing ref gets a hint.
    pub fn with_arrivals(&self, analysis: Analysis, advise: bool) -> Analysis {
        // The published methods answer as published, with many commits, and are chosen for their speed.
        if self.options.method.is_published() {
            return analysis;
        }
        // It is an extra, so a history that cannot be read this far costs a warning and not the answer.
        contained(|| pull_request::add(&self.history, &self.options, analysis.clone(), advise)).unwrap_or_else(
            |error| {
                let warnings =
                    [analysis.warnings, vec![format!("cannot tell where the culprit came from: {error}")]].concat();
                Analysis { warnings, ..analysis }
            },
        )
    }

    pub fn failure(&self, subject: Subject, error: Error) -> Analysis {
        Analysis::failure(subject, self.options.method.algorithm(), error)
    }
}

fn contained<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Error::new("internal error").hint("this is a bug in git szz; please report it")))
}
