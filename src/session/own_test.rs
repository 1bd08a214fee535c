//! Proves a fix's culprit with the fix's own test, for `--prove`.

use super::analyzer::Session;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::threads::with_large_stack;
use crate::data::Analysis;
use crate::report::suggested_run_command;
use crate::stages::prove::{self, Invocation, ProofProgress, TestPlan};

/// What becomes of a fix that its own test cannot settle.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WithoutProof {
    /// The command fails, and says how to finish by hand. This suits a fix that the user has named alone.
    Fail,
    /// The fix keeps its ranked answer, so that a batch can go on.
    KeepRanking,
}

impl Session {
    /// Searches with the first of the fix's tests that passes with the fix and fails without it. `plan` has the options
    /// that go with every command.
    pub(super) fn prove_with_own_test(
        &self,
        mut ranked: Analysis,
        plan: &TestPlan,
        without_proof: WithoutProof,
        watcher: &mut dyn FnMut(ProofProgress<'_>),
    ) -> Result<Analysis> {
        let invocations = match ranked.subject.fix() {
            Some(fix) => with_large_stack(|| prove::invocations_for(self.repo(), &self.options.roles, fix))?,
            None => Ok(Vec::new()),
        };
        let mut first_command = None;
        let outcome = match invocations {
            Ok(none) if none.is_empty() && without_proof == WithoutProof::KeepRanking => return Ok(ranked),
            Ok(invocations) => {
                first_command = invocations.first().map(Invocation::to_string);
                self.try_each(&ranked, plan, invocations, watcher)
            }
            Err(error) => Err(error),
        };
        match (outcome, without_proof) {
            (Err(error), _) if ends_the_command(&error) => Err(error),
            (Err(error), WithoutProof::Fail) => {
                let command = suggested_run_command(self.repo(), &ranked.subject, first_command.as_deref());
                Err(error.hint("to give the command yourself, start from:").hint(format!("  {command}")))
            }
            (Err(error), WithoutProof::KeepRanking) => {
                ranked.warnings.push(format!("not proved: {error}"));
                Ok(ranked)
            }
            (proved, _) => proved,
        }
    }

    /// Returns the first search that gets to its end. When none does, the error is that of the likeliest command.
    fn try_each(
        &self,
        ranked: &Analysis,
        plan: &TestPlan,
        invocations: Vec<Invocation>,
        watcher: &mut dyn FnMut(ProofProgress<'_>),
    ) -> Result<Analysis> {
        let mut refusal: Option<Error> = None;
        for invocation in invocations {
            let plan = TestPlan { command: invocation.to_string(), invocation: Some(invocation), ..plan.clone() };
            watcher(ProofProgress::Chosen { command: &plan.command });
            match prove::prove(self.repo(), &self.options.roles, ranked.clone(), &plan, watcher) {
                Err(error) if !ends_the_command(&error) => {
                    refusal = Some(match refusal {
                        Some(first) => first.hint(format!("also tried {}: {error}", plan.command)),
                        None => error,
                    });
                }
                outcome => return outcome,
            }
        }
        Err(refusal.unwrap_or_else(|| {
            Error::new("the fix adds or changes no test that --prove can run")
                .hint("it knows tests in Python, JavaScript, TypeScript, Go and Rust")
        }))
    }
}

/// Tells whether no other test and no other fix should be tried after this error.
fn ends_the_command(error: &Error) -> bool {
    matches!(error.kind, ErrorKind::Signal(_) | ErrorKind::Usage)
}
