//! Makes `go test` list its tests in a command of the user's. Without that, a skipped test looks like one that passed.

use std::process::{Command, Stdio};

use super::test_plan::TestPlan;
use crate::text::message::pattern;

/// Go reads default flags from this variable.
pub const GO_FLAGS: &str = "GOFLAGS";
/// This is the spelling of `-v` that only `go test` knows, so that `go build` in the same command stays quiet.
const LIST_TESTS: &str = "-test.v";

/// Returns the user's own default flags and the one that lists tests, or `None` when the command does not need them.
pub fn listing_tests_for(plan: &TestPlan) -> Option<String> {
    if plan.invocation.is_some() || !pattern!(r"\bgo +test\b").is_match(&plan.command) {
        return None;
    }
    // The variable hides the flags that `go env -w` has stored, so Go is asked for whichever apply.
    let asked = Command::new("go").args(["env", GO_FLAGS]).env("GOTOOLCHAIN", "local").stdin(Stdio::null()).output();
    let own = match asked {
        Ok(answer) if answer.status.success() => String::from_utf8_lossy(&answer.stdout).into_owned(),
        _ => std::env::var(GO_FLAGS).unwrap_or_default(),
    };
    Some(format!("{LIST_TESTS} {}", own.trim()))
}
