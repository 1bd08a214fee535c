//! Says what the user can do about the runs that kept a search from a proof.

use super::logs;
use super::test_tally::TestTally;
use crate::data::{Candidate, Proof, ProofOutcome, SetAside, TestResult, TestRun};
use crate::text::message::pattern;

const OTHER_MESSAGE: &str = "some commits fail with another message; if that is the same bug, say so with --fails-with";
const OTHER_TOOLS: &str = "old commits may need the packages or the interpreter of their day; a --run command can choose them by $GIT_SZZ_DATE";
const OTHER_SETTINGS: &str =
    "pytest cannot start with the settings or the conftest.py of some old commits; --carry lays newer ones over them";

/// Returns a hint for each kind of obstacle that the runs met. A proof needs none.
pub fn hints_for_obstacles(proof: &Proof, candidates: &[Candidate]) -> Vec<String> {
    if proof.finding == ProofOutcome::Proved {
        return Vec::new();
    }
    let untestable = || proof.runs.iter().filter(|run| run.result == TestResult::Untestable);
    // The start of a history lacks everything, so only the runs at likely commits say what stood in the way.
    let is_at_candidate = |run: &&TestRun| candidates.iter().any(|candidate| run.commit == Some(candidate.local_id()));
    let outputs: Vec<String> =
        untestable().filter(is_at_candidate).filter_map(|run| logs::read_output(&run.log).ok()).collect();

    let mut hints = Vec::new();
    if untestable().any(|run| run.set_aside == Some(SetAside::OtherMessage)) {
        hints.push(OTHER_MESSAGE.to_owned());
    }
    if outputs.iter().any(|output| needs_other_tools(output)) {
        hints.push(OTHER_TOOLS.to_owned());
    }
    if outputs.iter().any(|output| stops_pytest_from_starting(output)) {
        hints.push(OTHER_SETTINGS.to_owned());
    }
    hints
}

/// Tells whether the output names a missing package, or syntax that this interpreter refuses. A name with a dot in
/// Python, or a relative path in Node, is more likely a part of the project itself.
fn needs_other_tools(output: &str) -> bool {
    pattern!(r"SyntaxError: [a-zM]|No module named '\w+'|Cannot find (?:module|package) '[^./]").is_match(output)
}

fn stops_pytest_from_starting(output: &str) -> bool {
    let at_start = pattern!(r"_pytest/config/|ImportError while loading conftest");
    TestTally::read(output).is_none() && at_start.is_match(output) && !output.contains("SyntaxError")
}

#[test]
fn a_missing_package_is_told_from_a_missing_part_of_the_project() {
    assert!(needs_other_tools("Error: Cannot find module '@scope/merge'"));
    assert!(needs_other_tools("ModuleNotFoundError: No module named 'requests'"));
    assert!(needs_other_tools("SyntaxError: Missing parentheses in call to 'print'"));
    assert!(!needs_other_tools("Error: Cannot find module '../shop'"));
    assert!(!needs_other_tools("ModuleNotFoundError: No module named 'shop.tax'"));
    assert!(!needs_other_tools("SyntaxError: The requested module './shop.js' does not provide an export named 'tax'"));
    assert!(stops_pytest_from_starting("ImportError while loading conftest '/w/tests/conftest.py'."));
}
