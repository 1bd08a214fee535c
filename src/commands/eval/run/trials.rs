//! Tries the methods on the labelled fixes of one repository after another, and collects what happens.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::labels;
use crate::base::error::{Error, Result};
use crate::base::threads::in_order;
use crate::commands::command::{Command, EvalOptions, EvalTarget};
use crate::commands::console::Console;
use crate::commands::eval::table::{EvaluatedFix, MethodResults};
use crate::commands::eval::{LabelledFix, ScoredAnswer, TrainingSample};
use crate::data::{Algorithm, Goal, Method, Subject, Weights};
use crate::engine::gather::{GatheredFacts, History};
use crate::input::ListedFix;
use crate::repo::Repo;
use crate::session::settings::{Choices, Settings};
use crate::session::{Session, thread_count};

/// These methods are compared when the user names none and fits nothing.
const DEFAULT_ALGORITHMS: [Algorithm; 3] = [Algorithm::Auto, Algorithm::Classic, Algorithm::B];
/// A message names a fix by this many digits of its id.
const ID_DIGITS: usize = 12;

/// What an evaluation has collected so far, over all its repositories.
pub struct MethodTrials<'a> {
    command: &'a Command,
    pub options: &'a EvalOptions,
    algorithms: Vec<Algorithm>,
    /// The fixes that were scored.
    pub scored_fixes: Vec<EvaluatedFix>,
    /// How each method did on those fixes.
    pub rows: Vec<MethodResults>,
    /// What was gathered for fitting. The scored samples come in the order of `scored_fixes`.
    pub samples: Vec<TrainingSample>,
    /// The weights that the first repository uses, from which fitting starts.
    pub starting_weights: Option<Arc<Weights>>,
    pub threads: usize,
    /// How many fixes could not be read or analysed.
    pub failures: usize,
    shown_warnings: BTreeSet<String>,
}

/// The sessions under which the fixes of one repository are tried.
struct TrialSessions {
    /// There is one for each method that is compared.
    to_score: Vec<Session>,
    /// This one gathers the samples, if weights are to be fitted.
    to_fit: Option<Session>,
}

/// A labelled fix, and what it is used for.
struct TrialFix {
    labelled: LabelledFix,
    /// Whether the methods are scored on it. Otherwise it is only fitted to.
    is_scored: bool,
}

/// What came of trying one fix.
struct TrialResult {
    /// There is one for each method, or none for a fix that is not scored.
    outcomes: Vec<ScoredAnswer>,
    gathered: Option<GatheredFacts>,
    failure: Option<Error>,
}

impl<'a> MethodTrials<'a> {
    pub fn new(command: &'a Command, options: &'a EvalOptions) -> Self {
        let uses_defaults = options.algorithms.is_empty() && !options.fit.is_wanted();
        let algorithms = if uses_defaults { DEFAULT_ALGORITHMS.to_vec() } else { options.algorithms.clone() };
        Self {
            command,
            options,
            rows: algorithms
                .iter()
                .map(|algorithm| MethodResults { method: algorithm.name(), outcomes: Vec::new() })
                .collect(),
            algorithms,
            scored_fixes: Vec::new(),
            samples: Vec::new(),
            starting_weights: None,
            threads: 1,
            failures: 0,
            shown_warnings: BTreeSet::new(),
        }
    }

    pub fn goal(&self) -> Goal {
        match self.options.target {
            EvalTarget::Fixes(goal) => goal,
            _ => Goal::Regression,
        }
    }

    pub fn is_of_lines(&self) -> bool {
        matches!(self.options.target, EvalTarget::Lines)
    }

    /// Tries the fixes of one repository: those of `entries`, or else those that declare their culprit.
    pub fn add_repository(
        &mut self,
        repo: Repo,
        name: &str,
        entries: Option<&[ListedFix]>,
        console: &mut Console,
    ) -> Result<()> {
        let history = Arc::new(History::new(repo));
        let repo = &history.repo;
        let sessions = self.start_sessions(&history, console)?;
        let fixes = self.choose_fixes(repo, entries, console)?;
        let goal = self.goal();
        let is_of_lines = self.is_of_lines();
        let work = |fix: &TrialFix| {
            let subject = if is_of_lines { sessions.lines_of(fix) } else { fix.labelled.fix.clone().into() };
            sessions.try_fix(fix, &subject, goal)
        };
        console.start_progress("Evaluating", fixes.len(), self.command.output.progress);
        in_order(&fixes, self.threads, work, |fix, result| {
            self.record(repo, name, fix, result, console)?;
            console.advance();
            Ok(())
        })?;
        console.end_progress();
        Ok(())
    }

    fn start_sessions(&mut self, history: &Arc<History>, console: &mut Console) -> Result<TrialSessions> {
        let settings = Arc::new(Settings::of(&history.repo)?);
        let start = |algorithm: Algorithm| {
            let session = Session::with_settings(history.clone(), settings.clone(), &self.choices_for(algorithm));
            session.map(Session::with_blind_model)
        };
        let sessions = TrialSessions {
            to_score: self.algorithms.iter().copied().map(start).collect::<Result<_>>()?,
            to_fit: if self.options.fit.is_wanted() { Some(start(Algorithm::Auto)?) } else { None },
        };
        let warnings: BTreeSet<&String> = sessions.iter().flat_map(|session| &session.warnings).collect();
        for warning in warnings {
            if self.shown_warnings.insert(warning.clone()) {
                console.warn(warning);
            }
        }
        self.threads = thread_count(self.command.threads, &settings, &sessions.to_score);
        if self.starting_weights.is_none()
            && let Some(Session { options, .. }) = &sessions.to_fit
        {
            self.starting_weights =
                Some(if self.is_of_lines() { options.weights_without_fix() } else { options.weights.clone() });
        }
        Ok(sessions)
    }

    fn choices_for(&self, algorithm: Algorithm) -> Choices {
        Choices {
            algorithm: Some(algorithm),
            vulnerability: self.goal() == Goal::Vulnerability,
            // The setting for escalation must not make an offline method ask a model.
            escalate: if algorithm.asks_a_model() { None } else { Some(false) },
            weights: self.options.weights.clone(),
            ..Choices::default()
        }
    }

    /// Returns the fixes to score, and after them those that are only fitted to.
    fn choose_fixes(
        &mut self,
        repo: &Repo,
        entries: Option<&[ListedFix]>,
        console: &mut Console,
    ) -> Result<Vec<TrialFix>> {
        let mut scored = match entries {
            Some(entries) => self.resolve_entries(repo, entries, console),
            None => labels::declared_in(repo, &self.options.revisions, self.threads)?,
        };
        scored.truncate(self.command.filter.max_count.unwrap_or(usize::MAX));
        let mut unscored = Vec::new();
        if let Some(count) = self.options.fit.harvest {
            let mut others = labels::declared_in(repo, &[], self.threads)?;
            others.retain(|other| scored.iter().all(|known| known.fix.id != other.fix.id));
            unscored = labels::sample_evenly(others, count);
        }
        if self.is_of_lines() && self.options.fit.is_wanted() {
            // Each scored fix is fitted to a second time, as a vaguer user would describe its bug.
            unscored.extend(scored.iter().cloned());
        }
        let scored = scored.into_iter().map(|labelled| TrialFix { labelled, is_scored: true });
        Ok(scored.chain(unscored.into_iter().map(|labelled| TrialFix { labelled, is_scored: false })).collect())
    }

    /// Returns the usable entries of a list, and reports the others.
    fn resolve_entries(&mut self, repo: &Repo, entries: &[ListedFix], console: &mut Console) -> Vec<LabelledFix> {
        let mut fixes = Vec::new();
        for entry in entries {
            match labels::from_entry(repo, entry) {
                Ok(labelled) => fixes.push(labelled),
                Err(error) => {
                    self.failures += 1;
                    console.error(&error.message);
                }
            }
        }
        fixes
    }

    fn record(
        &mut self,
        repo: &Repo,
        repo_name: &str,
        fix: &TrialFix,
        result: TrialResult,
        console: &mut Console,
    ) -> Result<()> {
        let id = fix.labelled.fix.id.expect("a labelled fix is a commit");
        if let Some(failure) = result.failure {
            self.failures += 1;
            console.error(&format!("{}: {failure}", id.to_hex_with_len(ID_DIGITS)));
        }
        if fix.is_scored {
            for (row, outcome) in self.rows.iter_mut().zip(result.outcomes) {
                row.outcomes.push((self.scored_fixes.len(), outcome));
            }
            self.scored_fixes.push(EvaluatedFix {
                repo: repo_name.to_owned(),
                fix: id,
                subject: repo.commit(id)?.subject_line(),
            });
        }
        if let Some(gathered) = result.gathered {
            self.samples.push(TrainingSample::new(repo_name, fix.is_scored, gathered, &fix.labelled.culprits));
        }
        Ok(())
    }
}

impl TrialSessions {
    fn iter(&self) -> impl Iterator<Item = &Session> {
        self.to_score.iter().chain(&self.to_fit)
    }

    /// Returns the bug as `-L` would meet it before its fix was written.
    fn lines_of(&self, fix: &TrialFix) -> Subject {
        let session = self.iter().next().expect("an evaluation scores or fits something");
        let is_vague = !fix.is_scored;
        fix.labelled.as_unfixed_lines(session.repo(), &session.options, is_vague)
    }

    fn try_fix(&self, fix: &TrialFix, subject: &Subject, goal: Goal) -> TrialResult {
        let mut result = TrialResult { outcomes: Vec::new(), gathered: None, failure: None };
        if fix.is_scored {
            for session in &self.to_score {
                let analysis = session.find_culprit(subject);
                result.outcomes.push(ScoredAnswer::new(&analysis, &fix.labelled.culprits));
                result.failure = result.failure.or(analysis.succeeded().err());
            }
        }
        match self.to_fit.as_ref().map(|session| session.gather_only(subject)) {
            None => {}
            Some(Ok(gathered)) => result.gathered = Some(gathered),
            // The fix still counts, as one for which nothing was found.
            Some(Err(error)) => {
                result.gathered = Some(GatheredFacts::blank(fix.labelled.fix.clone().into(), Method::Fitted(goal)));
                result.failure = Some(error);
            }
        }
        result
    }
}
