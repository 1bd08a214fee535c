//! Defines the types that other programs see. They wrap the inner ones, which are free to change.

use std::path::Path;

use clap::ValueEnum;

use super::analyzer::Session;
use super::live_history::LiveHistory;
use super::settings::Choices;
use super::stage_plan::{PullRequestStage, StagePlan};
use crate::base::error;
use crate::base::threads;
use crate::data::{self, Algorithm, Confidence, Subject};
use crate::render::json_line;
use crate::repo::Repo;
use crate::report::{RecordBuilder, ReportItem};

/// A repository, with caches that make each further request cheaper. Threads may share one.
pub struct History {
    live: LiveHistory,
}

impl History {
    /// Opens the repository whose work tree or git directory is `folder`.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let repo = Repo::open(folder.as_ref()).map_err(Error)?;
        Ok(Self { live: LiveHistory::new(repo).map_err(Error)? })
    }

    /// Answers as `git szz` would in this repository: with its git config, `.git-szz.toml` and ignored commits.
    pub fn analyze(&self, request: &Request) -> Result<Analysis, Error> {
        // The caller's stack may be too small for a deep syntax tree.
        threads::with_large_stack(|| self.answer(request)).flatten().map_err(Error)
    }

    fn answer(&self, request: &Request) -> error::Result<Analysis> {
        let session = Session::new(self.live.current()?, &request.resolved_choices()?)?;
        let subject = Subject::Fix(session.committed_fix(&request.fix)?);
        let plan = StagePlan { pull_request: PullRequestStage::Find, ..StagePlan::default() };
        let analysis = session.examine(subject.into(), &plan).succeeded()?;
        Ok(Analysis::new(&session, &analysis))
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
    /// Asks about `fix`, which is any revision that git understands.
    pub fn new(fix: impl Into<String>) -> Self {
        Self { fix: fix.into(), algorithm: None, choices: Choices::default() }
    }

    /// Chooses the method, by one of the names that `--algorithm` takes.
    #[must_use]
    pub fn algorithm(self, name: impl Into<String>) -> Self {
        Self { algorithm: Some(name.into()), ..self }
    }

    /// Chooses whether to look for where the flaw first existed, as `--vulnerability` does.
    #[must_use]
    pub fn vulnerability(self, vulnerability: bool) -> Self {
        Self { choices: Choices { vulnerability, ..self.choices }, ..self }
    }

    /// Chooses whether reverts and commits that the fix's message names count; `false` is `--no-declared`.
    #[must_use]
    pub fn declared(self, declared: bool) -> Self {
        Self { choices: Choices { declared: Some(declared), ..self.choices }, ..self }
    }

    /// Returns the choices with the algorithm among them, or an error if there is no algorithm of that name.
    fn resolved_choices(&self) -> error::Result<Choices> {
        let mut choices = self.choices.clone();
        if let Some(name) = &self.algorithm {
            let ignore_case = true;
            let algorithm = Algorithm::from_str(name, ignore_case)
                .map_err(|_| error::Error::usage(format!("there is no algorithm '{name}'")))?;
            choices.algorithm = Some(algorithm);
        }
        Ok(choices)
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
    fn new(session: &Session, analysis: &data::Analysis) -> Self {
        let record = ReportItem::alone(session.repo(), analysis);
        Self {
            candidates: analysis.candidates.iter().map(|candidate| Candidate::new(analysis, candidate)).collect(),
            reason: analysis.status.reason().map(str::to_owned),
            warnings: [session.warnings.as_slice(), &analysis.warnings].concat(),
            json: json_line(&RecordBuilder::default().build(&record)),
        }
    }

    /// Returns the method's answer: usually one commit, and none when there is a [`reason`](Self::reason).
    pub fn verdict(&self) -> impl Iterator<Item = &Candidate> {
        self.candidates.iter().filter(|candidate| candidate.in_verdict)
    }

    /// Returns every possible culprit, the best one first.
    pub fn candidates(&self) -> &[Candidate] {
        &self.candidates
    }

    /// Returns why there is no candidate, or `None` when there is one.
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref()
    }

    /// Returns what the command would say on standard error, such as that history is missing.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Returns the record of `--format=json`, with an empty `options`. It holds all that has no accessor here.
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
    /// How likely it is to be the culprit. This is `None` for a method that gives no probability, and for an answer
    /// that is not inferred.
    pub probability: Option<f64>,
    /// Sentences that can be checked against the commit, strongest first.
    pub evidence: Vec<String>,
    in_verdict: bool,
}

impl Candidate {
    fn new(analysis: &data::Analysis, candidate: &data::Candidate) -> Self {
        Self {
            id: candidate.commit.id.to_string(),
            subject: candidate.commit.subject_line(),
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
    /// Returns what can be done about it.
    pub fn hints(&self) -> &[String] {
        let Self(error) = self;
        &error.hints
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self(error) = self;
        error.fmt(f)
    }
}

impl std::error::Error for Error {}
