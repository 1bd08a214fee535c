//! The types that other programs see. They wrap the inner ones, which are free to change.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use clap::ValueEnum;

use crate::base::error;
use crate::base::threads;
use crate::data::{self, Algorithm, Confidence};
use crate::engine::gather;
use crate::render::json_line;
use crate::repo::Repo;
use crate::report::{Json, Record};
use crate::session::pipeline::Pipeline;
use crate::session::settings::{Choices, Settings};

/// A repository, with caches that make each further request cheaper. Threads may share one.
pub struct History(Mutex<Arc<gather::History>>);

impl History {
    /// Opens the repository whose work tree or git directory is `folder`.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self(Mutex::new(Arc::new(gather::History::new(Repo::open(folder.as_ref()).map_err(Error)?)))))
    }

    /// Answers as `git szz` would in this repository: with its git config, `.git-szz.toml` and ignored commits.
    pub fn analyze(&self, request: &Request) -> Result<Analysis, Error> {
        // The caller's stack may be too small for a deep syntax tree.
        threads::with_large_stack(|| self.answer(request)).flatten().map_err(Error)
    }

    /// A program can outlive a fetch or a change of settings.
    fn current(&self) -> error::Result<Arc<gather::History>> {
        let mut history = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(repo) = history.repo.reopened_if_changed()? {
            *history = Arc::new(gather::History::new(repo));
        }
        Ok(history.clone())
    }

    fn answer(&self, request: &Request) -> error::Result<Analysis> {
        let history = self.current()?;
        let repo = &history.repo;
        let unknown = |name: &str| error::Error::usage(format!("there is no algorithm '{name}'"));
        let algorithm =
            request.algorithm.as_deref().map(|name| Algorithm::from_str(name, true).map_err(|_| unknown(name)));
        let choices = Choices { algorithm: algorithm.transpose()?, ..request.choices.clone() };
        let settings = Settings::of(repo)?;
        let (pipeline, warnings) = Pipeline::resolve(history.clone(), &settings, &choices)?;
        let analysis = pipeline.analyze(&repo.fix(repo.resolve(&request.fix)?)?.into(), false).succeeded()?;
        let json = json_line(&Json { top: Json::USUAL_TOP, explain: false }.wire(&Record::alone(repo, &analysis)));
        let candidates = analysis.candidates.iter().map(|candidate| Candidate::new(&analysis, candidate)).collect();
        let reason = analysis.status.reason().map(str::to_owned);
        Ok(Analysis { candidates, reason, warnings: [settings.warnings, warnings, analysis.warnings].concat(), json })
    }
}

/// A fix to examine, and how. Whatever is not set here comes from the repository's settings.
#[derive(Debug, Clone)]
pub struct Request {
    fix: String,
    algorithm: Option<String>,
    choices: Choices,
}

impl Request {
    /// `fix` is any revision that git understands.
    pub fn new(fix: impl Into<String>) -> Self {
        Self { fix: fix.into(), algorithm: None, choices: Choices::default() }
    }

    /// One of the names of `--algorithm`.
    #[must_use]
    pub fn algorithm(self, name: impl Into<String>) -> Self {
        Self { algorithm: Some(name.into()), ..self }
    }

    /// As `--vulnerability`.
    #[must_use]
    pub fn vulnerability(self, vulnerability: bool) -> Self {
        Self { choices: Choices { vulnerability, ..self.choices }, ..self }
    }

    /// Whether reverts and commits that the fix's message names count; `false` is `--no-declared`.
    #[must_use]
    pub fn declared(self, declared: bool) -> Self {
        Self { choices: Choices { declared: Some(declared), ..self.choices }, ..self }
    }
}

/// The answer for one fix.
#[derive(Debug, Clone)]
pub struct Analysis {
    candidates: Vec<Candidate>,
    reason: Option<String>,
    warnings: Vec<String>,
    json: String,
}

impl Analysis {
    /// The method's answer: usually one commit, and none when there is a [`reason`](Self::reason).
    pub fn verdict(&self) -> impl Iterator<Item = &Candidate> {
        self.candidates.iter().filter(|candidate| candidate.in_verdict)
    }

    /// Every possible culprit, best first.
    pub fn candidates(&self) -> &[Candidate] {
        &self.candidates
    }

    /// Why there is no candidate.
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref()
    }

    /// What the command would say on standard error, such as that history is missing.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The record of `--format=json`, with an empty `options`. It holds all that has no accessor here.
    pub fn json(&self) -> &str {
        &self.json
    }
}

/// A possible culprit. Its texts come from the repository, so escape them before they reach a terminal or a page.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Candidate {
    /// The whole id, in hexadecimal.
    pub id: String,
    pub subject: String,
    pub confidence: Confidence,
    /// `None` for a method that gives none, and for an answer that is not inferred.
    pub probability: Option<f64>,
    /// Sentences that can be checked against the commit, strongest first.
    pub evidence: Vec<String>,
    in_verdict: bool,
}

impl Candidate {
    fn new(analysis: &data::Analysis, candidate: &data::Candidate) -> Self {
        Self {
            id: candidate.commit.id.to_string(),
            subject: candidate.commit.subject(),
            confidence: candidate.confidence(),
            probability: candidate.probability(),
            evidence: candidate.evidence.iter().map(|evidence| evidence.text.clone()).collect(),
            in_verdict: analysis.verdict.contains(&candidate.commit.id),
        }
    }
}

/// Why a repository could not be opened, or a fix analysed.
#[derive(Debug, Clone)]
pub struct Error(error::Error);

impl Error {
    /// What can be done about it.
    pub fn hints(&self) -> &[String] {
        &self.0.hints
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Error {}
