//! Runs the stages of an analysis. This file is the only place that knows their order:
//!
//! 1. *gather* reads the history, and *decide* ranks what was read, for a vulnerability with what its releases tell;
//! 2. *dissent* notes when a vulnerability's answer differs from the ordinary one;
//! 3. *close call* suggests a bisection when the best candidates are hard to tell apart;
//! 4. a *language model* is asked, if the method has one;
//! 5. *prove* runs the user's test, and only in [`Session::examine_and_prove`];
//! 6. *doubt* notes when the commit may be no fix at all;
//! 7. the *pull request* that brought each answer is looked up;
//! 8. the answer is compared with the commits that an *advisory* names;
//! 9. the affected *releases* are worked out, last, so that they are those of the final answer.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::analyzer::Session;
use super::bug_reports::PreparedSubject;
use super::own_test::WithoutProof;
use super::stage_plan::{PullRequestStage, ReleaseStage, StagePlan};
use crate::base::error::{Error, Result};
use crate::base::threads::with_large_stack;
use crate::data::{Analysis, GatherRequest, Goal, Id, Options, Status, Subject, UNTRACED};
use crate::engine::decide::{decide, warn_if_default_disagrees};
use crate::engine::gather::{GatheredFacts, PossibleCulprits, gather, good_commits};
use crate::engine::select::doubt_about;
use crate::stages::llm::consult;
use crate::stages::prove::{self, CommandRunner, ProofProgress, RunOptions, TestPlan};
use crate::stages::pull_request;
use crate::stages::releases::{self, RefCatalog, ReleaseRequest, TrackingContext};

/// Which command a proof runs.
#[derive(Debug, Clone)]
pub enum TestCommand {
    /// The shell runs this text, which `--run` gives.
    Given(String),
    /// Each fix's own test is run, as `--prove` asks.
    OwnTest(WithoutProof),
}

/// The user's test as the command line gives it: `--run` or `--prove`, and the options that go with it.
/// No setting stands behind any of these, and neither the MCP server nor the library makes one.
#[derive(Debug, Clone)]
pub struct TestOptions {
    pub command: TestCommand,
    pub options: RunOptions,
    /// The revisions at which the user expects the test to pass.
    pub good: Vec<String>,
}

impl Session {
    /// Returns the culprit of a subject and nothing more. It is [`examine`](Self::examine) under the default plan.
    pub fn find_culprit(&self, subject: &Subject) -> Analysis {
        self.rank_candidates(subject, &StagePlan::default())
    }

    /// Runs every stage that the method and the plan ask for. It never runs a command.
    /// A failure, even a bug of ours, becomes the status of this analysis, so that a batch can go on.
    pub fn examine(&self, prepared: PreparedSubject, plan: &StagePlan<'_>) -> Analysis {
        let analysis = self.add_fix_doubt(self.rank_prepared(&prepared, plan));
        self.add_context(analysis, plan).unwrap_or_else(|error| self.failure(prepared.subject, error))
    }

    /// Does what [`examine`](Self::examine) does, and settles the answer by running the user's test on old commits.
    /// Only this and [`command_runner`](Self::command_runner) lead from a session to running a command. `watcher` is
    /// told of each step of the search.
    pub fn examine_and_prove(
        &self,
        prepared: &PreparedSubject,
        plan: &StagePlan<'_>,
        test: &TestOptions,
        watcher: &mut dyn FnMut(ProofProgress<'_>),
    ) -> Result<Analysis> {
        let ranked = with_large_stack(|| self.rank_prepared(prepared, plan))?;
        if matches!(ranked.status, Status::Failed(_)) {
            return Ok(ranked);
        }
        let test_plan = self.resolve_test(test, &ranked.subject)?;
        let proved = match test.command {
            TestCommand::Given(_) => prove::prove(self.repo(), &self.options.roles, ranked, &test_plan, watcher)?,
            TestCommand::OwnTest(without_proof) => {
                self.prove_with_own_test(ranked, &test_plan, without_proof, watcher)?
            }
        };
        self.add_context(self.add_fix_doubt(proved), plan)
    }

    /// Returns what runs the command of `--run` at `start`, and at the commits that a backport plan makes from it.
    pub fn command_runner(&self, test: &TestOptions, start: Id) -> Result<CommandRunner> {
        let TestCommand::Given(command) = &test.command else { return Err(Error::usage("a plan needs --run")) };
        let plan =
            TestPlan { command: command.clone(), invocation: None, options: test.options.clone(), good: Vec::new() };
        CommandRunner::new(self.repo(), plan, start)
    }

    /// Runs the last three stages, which say where the answer came from and which releases have it.
    /// A caller that keeps few of its analyses calls this afterwards, for those alone.
    pub fn add_context(&self, analysis: Analysis, plan: &StagePlan<'_>) -> Result<Analysis> {
        if matches!(analysis.status, Status::Failed(_)) {
            return Ok(analysis);
        }
        let mut analysis = self.add_pull_requests(analysis, plan.pull_request);
        if let Some(claims) = plan.advisory {
            let joint_fixes = group_of(&analysis.subject, plan.joint_fixes);
            releases::compare_with_stated_commits(self.repo(), claims, joint_fixes, &mut analysis)?;
        }
        self.add_releases(analysis, plan)
    }

    /// Runs the first stage alone, for a caller that will decide under weights that are yet to be fitted.
    pub fn gather_only(&self, subject: &Subject) -> Result<GatheredFacts> {
        catch_panic(|| self.gather_all(&GatherRequest { subject, options: &self.options, spare_thread: false }))
    }

    /// Returns the record of a subject that could not be analysed.
    pub fn failure(&self, subject: Subject, error: Error) -> Analysis {
        Analysis::failure(subject, self.options.method.algorithm(), error)
    }

    /// Returns the record of a subject that is only listed, and for which no stage runs.
    pub fn untraced(&self, subject: Subject) -> Analysis {
        Analysis::new(subject, self.options.method.algorithm(), Status::Nothing(UNTRACED.into()))
    }

    /// Returns what the code for releases needs in order to look for changes among the refs of this catalog.
    pub fn scene<'a>(&'a self, catalog: &'a RefCatalog) -> TrackingContext<'a> {
        TrackingContext { repo: self.repo(), catalog, roles: &self.options.roles }
    }

    fn rank_prepared(&self, prepared: &PreparedSubject, plan: &StagePlan<'_>) -> Analysis {
        let mut analysis = self.rank_candidates(&prepared.subject, plan);
        analysis.warnings.extend(prepared.warning.clone());
        analysis
    }

    /// Runs the first four stages.
    fn rank_candidates(&self, subject: &Subject, plan: &StagePlan<'_>) -> Analysis {
        let ranked = catch_panic(|| {
            let analysis = self.gather_and_decide(subject, &self.options, plan)?;
            let mut analysis = self.add_dissent(analysis, subject, plan)?;
            if !plan.skips_bisection_advice {
                analysis = prove::suggest_bisection(self.repo(), analysis)?;
            }
            Ok(self.ask_language_model(analysis))
        });
        ranked.unwrap_or_else(|error| self.failure(subject.clone(), error))
    }

    fn gather_and_decide(&self, subject: &Subject, options: &Options, plan: &StagePlan<'_>) -> Result<Analysis> {
        let gathered = self.gather_all(&GatherRequest { subject, options, spare_thread: plan.spare_thread })?;
        Ok(decide(&gathered, &options.weights_for(subject)))
    }

    /// Gathers the facts. For a vulnerability whose culprit is not declared, they include what the releases tell.
    fn gather_all(&self, request: &GatherRequest<'_>) -> Result<GatheredFacts> {
        let mut facts = gather(&self.history, request)?;
        let is_vulnerability = request.options.method.goal() == Goal::Vulnerability;
        let Some(fix) = request.subject.fix().filter(|_| is_vulnerability) else { return Ok(facts) };
        let ranked = decide(&facts, &request.options.weights).candidates;
        if let PossibleCulprits::ToRank(input) = &mut facts.possible_culprits
            && input.declared.is_empty()
        {
            let added = self.ref_catalog().and_then(|catalog| {
                releases::add_release_signals(self.scene(catalog), fix, &ranked, &mut input.shortlist)
            });
            // This is an extra, so another branch that cannot be read costs a warning and not the answer.
            facts.warnings.extend(added.err().map(|error| format!("the releases had no say in the ranking: {error}")));
        }
        Ok(facts)
    }

    fn ref_catalog(&self) -> Result<&RefCatalog> {
        self.catalog.get_or_init(|| RefCatalog::new(self.repo(), &self.options.refs)).as_ref().map_err(Error::clone)
    }

    /// Compares an inferred answer under `--vulnerability` with the one that the ordinary ranking gives.
    fn add_dissent(&self, analysis: Analysis, subject: &Subject, plan: &StagePlan<'_>) -> Result<Analysis> {
        let Some(regression_options) = &self.regression_options else { return Ok(analysis) };
        if analysis.answers().all(|answer| answer.basis.is_given()) {
            return Ok(analysis);
        }
        let second_opinion = self.gather_and_decide(subject, regression_options, plan)?;
        Ok(warn_if_default_disagrees(analysis, &second_opinion))
    }

    fn ask_language_model(&self, mut analysis: Analysis) -> Analysis {
        let Some(endpoint) = &self.endpoint else { return analysis };
        if analysis.subject.fix().is_none() {
            analysis.warnings.push("a language model is asked only about a fix, so this answer is auto's".to_owned());
            return analysis;
        }
        consult(endpoint, &self.history, &self.options, analysis)
    }

    /// Returns the plan of a proof. Under `--prove` it has no command yet.
    fn resolve_test(&self, test: &TestOptions, subject: &Subject) -> Result<TestPlan> {
        let good = match (subject.symptom(), subject.buggy_commit()) {
            (Some(symptom), _) => symptom.good.clone(),
            (None, Some(bad)) => good_commits(self.repo(), &test.good, bad)?,
            (None, None) => Vec::new(),
        };
        Ok(TestPlan {
            command: match &test.command {
                TestCommand::Given(text) => text.clone(),
                TestCommand::OwnTest(_) => String::new(),
            },
            invocation: None,
            options: test.options.clone(),
            good,
        })
    }

    fn add_fix_doubt(&self, mut analysis: Analysis) -> Analysis {
        // A culprit that was reverted, named or proved shows that there was a bug.
        let has_given_answer = analysis.answers().any(|answer| answer.basis.is_given());
        if has_given_answer || self.options.method.is_published() || matches!(analysis.status, Status::Failed(_)) {
            return analysis;
        }
        let Some(fix) = analysis.subject.fix() else { return analysis };
        let selector = || {
            let selector = self.selector.get_or_init(|| self.settings.selector(self.repo(), Some(false)));
            selector.as_ref().map_err(Error::clone)
        };
        // This is an extra, so a bad pattern or an unreadable file costs a warning and not the answer.
        match catch_panic(|| doubt_about(self.repo(), &self.options, fix, selector)) {
            Ok(doubt) => analysis.fix_doubt = doubt,
            Err(error) => analysis.warn(format!("cannot tell whether this is a fix: {error}")),
        }
        analysis
    }

    fn add_pull_requests(&self, mut analysis: Analysis, stage: PullRequestStage) -> Analysis {
        // The published methods answer as published, with many commits, and are chosen for their speed.
        if stage == PullRequestStage::Skip || self.options.method.is_published() {
            return analysis;
        }
        let advise = stage == PullRequestStage::FindAndAdvise;
        // This is an extra, so a history that cannot be read this far costs a warning and not the answer.
        if let Err(error) = catch_panic(|| pull_request::add(&self.history, &self.options, &mut analysis, advise)) {
            analysis.warnings.push(format!("cannot tell where the culprit came from: {error}"));
        }
        analysis
    }

    fn add_releases(&self, analysis: Analysis, plan: &StagePlan<'_>) -> Result<Analysis> {
        let top = match plan.releases {
            ReleaseStage::Skip => return Ok(analysis),
            ReleaseStage::VerdictAndTop { top } => top,
            ReleaseStage::VerdictAlone => 0,
        };
        let catalog = self.ref_catalog()?;
        let joint_fixes = group_of(&analysis.subject, plan.joint_fixes);
        let request = ReleaseRequest { top, goal: self.options.method.goal(), joint_fixes, advisory: plan.advisory };
        let mut analysis = releases::add(self.scene(catalog), &request, analysis)?;
        if plan.releases == ReleaseStage::VerdictAlone {
            analysis.candidates.truncate(analysis.verdict.len());
        }
        Ok(analysis)
    }
}

/// Returns the group that the subject's fix belongs to, or nothing when it stands alone.
fn group_of<'a>(subject: &Subject, groups: &'a [Vec<Id>]) -> &'a [Id] {
    let Some(fix) = subject.fix_id() else { return &[] };
    groups.iter().find(|group| group.contains(&fix)).map_or(&[], Vec::as_slice)
}

fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Error::new("internal error").hint("this is a bug in git szz; please report it")))
}
