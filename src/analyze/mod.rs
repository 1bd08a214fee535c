//! The stages in order, for one fix.

mod affected;
mod baselines;
mod batch;
mod blamed;
mod classic;
mod finish;
mod graph;
mod inquiry;
mod ranked;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

pub use batch::in_order;

use crate::case::Case;
use crate::error::{Error, Result};
use crate::history::Searcher;
use crate::message::{Claims, is_reapply};
use crate::model::{
    Algorithm, Analysis, Candidate, Confidence, Evidence, Fix, Id, MERGE_NOTE, Options, Source, Status,
};
use crate::precheck;
use crate::rank::Weights;
use crate::releases::Catalog;
use crate::repo::Repo;
use crate::trace::Tracer;

/// A repository, the options for it, and what the fixes of one batch share.
pub struct Analyzer {
    pub repo: Repo,
    pub options: Options,
    pub weights: Arc<Weights>,
    /// Whether the batch has so few fixes that each may use two threads.
    pub has_spare_threads: AtomicBool,
    tracer: Tracer,
    searcher: Searcher,
    catalog: OnceLock<Result<Catalog>>,
}

impl Analyzer {
    pub fn new(repo: Repo, options: Options, weights: Arc<Weights>) -> Self {
        Self {
            repo,
            options,
            weights,
            has_spare_threads: AtomicBool::new(false),
            tracer: Tracer::new(),
            searcher: Searcher::new(),
            catalog: OnceLock::new(),
        }
    }

    /// Text that differs whenever the method could answer differently.
    pub fn describe(&self) -> String {
        let Options { algorithm, declared, vulnerability, ignore_revs, assumed, .. } = &self.options;
        format!("{algorithm:?} {declared} {vulnerability} {ignore_revs:?} {assumed:?} {:?}", self.weights)
    }

    /// A failure, even a bug of ours, becomes this fix's status and leaves the batch running.
    pub fn analyze(&self, fix: &Fix, algorithm: Algorithm) -> Analysis {
        let mut analysis = Analysis::new(fix.clone(), algorithm, Status::Found);
        let outcome = catch_unwind(AssertUnwindSafe(|| self.run(fix, &mut analysis)));
        match outcome
            .unwrap_or_else(|_| Err(Error::new("internal error").hint("this is a bug in git szz; please report it")))
        {
            Ok(()) => analysis,
            Err(error) => failure(analysis.fix, algorithm, error),
        }
    }

    fn run(&self, fix: &Fix, analysis: &mut Analysis) -> Result<()> {
        let Some(&parent) = fix.parents.first() else {
            analysis.status = Status::Nothing(if fix.id.is_some_and(|id| self.repo.is_shallow_boundary(id)) {
                analysis.hints.push(finish::UNSHALLOW.into());
                "the fix's parent is missing from this shallow clone".into()
            } else {
                "the fix is a first commit, so nothing came before it".into()
            });
            return Ok(());
        };
        if fix.parents.len() > 1 {
            analysis.warn(MERGE_NOTE);
        }
        // The subject quoted after a hash would lead the search to the same commit.
        let fix = &if self.options.declared { fix.clone() } else { self.repo.blinded(fix)? };
        let published = baselines::is_published(analysis.algorithm);
        let case = Case::new(&self.repo, fix, parent, &self.options, published)?;
        case.warnings.iter().for_each(|warning| analysis.warn(warning));
        if !self.options.assumed.is_empty() {
            self.assume(&case, analysis)?;
        } else if published {
            self.baseline(&case, analysis)?;
        } else if self.options.declared && is_reapply(&fix.message) {
            analysis.status = Status::Nothing("the commit reapplies a reverted change, so it is not a fix".into());
        } else if !self.answer_claimed_revert(&case, analysis)? {
            match analysis.algorithm {
                Algorithm::Classic => self.classic(&case, analysis)?,
                Algorithm::Graph => self.graph(&case, analysis)?,
                _ => self.ranked(&case, analysis)?,
            }
        }
        self.finish(&case, analysis)
    }

    fn answer_claimed_revert(&self, case: &Case<'_>, analysis: &mut Analysis) -> Result<bool> {
        let claims = Claims::parse(&case.fix.message);
        if !self.options.declared || !claims.is_revert() {
            return Ok(false);
        }
        let reverts = precheck::claimed_reverts(case, &claims)?;
        reverts.warnings.into_iter().for_each(|warning| analysis.warn(warning));
        self.answer_with_reverted(reverts.commits, analysis)
    }

    /// Needs the trails, whose commits are the first suspects.
    fn answer_silent_revert(&self, case: &Case<'_>, analysis: &mut Analysis) -> Result<bool> {
        if !self.options.declared || self.options.vulnerability {
            return Ok(false);
        }
        let mut blamed: Vec<(u32, Id)> =
            analysis.trails.iter().map(|trail| (trail.steps[0].distance, trail.steps[0].commit())).collect();
        blamed.sort_unstable();
        blamed.dedup_by_key(|(_, id)| *id);
        let reverted = precheck::silent_reverts(case, &blamed.into_iter().map(|(_, id)| id).collect::<Vec<_>>())?;
        self.answer_with_reverted(reverted, analysis)
    }

    fn answer_with_reverted(&self, reverted: Vec<(Id, Evidence)>, analysis: &mut Analysis) -> Result<bool> {
        for (id, evidence) in reverted {
            let candidate = Candidate::new(self.repo.commit(id)?, Source::Revert);
            analysis.candidates.push(Candidate { confidence: Confidence::High, evidence: vec![evidence], ..candidate });
            analysis.verdict.push(id);
        }
        Ok(!analysis.verdict.is_empty())
    }
}

/// The record of a fix that could not be analysed.
pub fn failure(fix: Fix, algorithm: Algorithm, error: Error) -> Analysis {
    Analysis { hints: error.hints, ..Analysis::new(fix, algorithm, Status::Failed(error.message)) }
}
