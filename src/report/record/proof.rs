//! Records what running a test showed.

use super::values::rounded;
use crate::data::{HexId, Path, Proof, ProofOutcome, RecordedProof, RecordedRun, RunEnding, TestRun};

pub fn record_proof(proof: &Proof) -> RecordedProof {
    let suspects = match proof.finding {
        // When no run passed, every ancestor is still a suspect, and listing them all would say nothing.
        ProofOutcome::FailsThroughout => &proof.suspects[..1],
        ProofOutcome::Proved | ProofOutcome::OneOf | ProofOutcome::Unreliable | ProofOutcome::Fixed => &proof.suspects,
    };
    RecordedProof {
        outcome: proof.finding.name().to_owned(),
        command: proof.command.clone(),
        first_failure: HexId::new(proof.first_failure),
        commits: HexId::list(suspects),
        untried: proof.untried,
        written: proof.written.as_ref().map(|commit| HexId::new(commit.id)),
        birth: proof.is_birth,
        signature: proof.signature.clone(),
        runs_for_a_pass: proof.runs_for_a_pass,
        carried: proof.carried.iter().map(Path::to_string).collect(),
        output: proof.output.clone(),
        logs: proof.logs.display().to_string(),
        runs: proof.runs.iter().map(record_run).collect(),
    }
}

fn record_run(run: &TestRun) -> RecordedRun {
    RecordedRun {
        commit: run.commit.map(HexId::new),
        purpose: run.purpose.name().to_owned(),
        result: run.result.name().to_owned(),
        set_aside: run.set_aside.map(|reason| reason.name().to_owned()),
        clean: run.is_clean,
        status: if let RunEnding::Exit(status) = run.ending { Some(status) } else { None },
        timed_out: run.ending == RunEnding::TimedOut,
        seconds: rounded(run.seconds),
        log: run.log.display().to_string(),
        resumed: run.resumed,
    }
}
