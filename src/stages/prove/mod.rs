//! Proves which commit introduced a bug by running the user's test command, for `--run`.
//!
//! A search is a bisection that uses the ranking as a head start. [`prove`], in `driver`, takes these steps:
//!
//! 1. **Set up.** The search gets a folder in the user's cache (`journal`), named by `journal_key`, and a scratch work
//!    tree inside it, so that the user's own is never touched. Old commits lack the fix's test, so `carry` chooses the
//!    files that are laid over every commit.
//! 2. **Check the ends** (`end_checks`). The command must pass with the fix, fail without it, and pass at each `--good`
//!    commit. If not, it does not tell the bug from its absence, and the search stops. These runs are the standard for
//!    all others (`end_runs`): they give the bug's `signature`, from its `printed_failures`, and a time limit.
//! 3. **Estimate the odds** (`odds`) that each ancestor of the buggy commit is the culprit. The ranking's candidates get
//!    most of them, and every other commit gets a little, by its age and its `relevance` to the bug.
//! 4. **Narrow down** (`search`).
//!    `next_commit` chooses the commit whose result would tell most. `runner` checks it out and has
//!    `supervisor` run the command. `judge` calls the run a pass, a failure or untestable, and `bisection` works out
//!    which commits are still *suspects*. This repeats until no run would tell more.
//!    A run is no pass if its `test_tally` shows that the test did not run. `source_names` and `broken_imports` tell
//!    which commits are too old for the test, and `carry` cuts the test down further when a commit needs that.
//! 5. **Check the conclusion.** `later_repairs` asks whether the failure was an earlier breakage, and `confirmation`
//!    repeats the deciding runs in a clean tree when they are surprising. Either can send the search back to step 4.
//! 6. **Conclude** (`findings`, `conclude`). The analysis is rewritten in the light of the runs. A commit is *proved* only
//!    when the test failed there and passed at each of its parents. Short of that, `obstacles` says what might help.
//!
//! When the `--good` commit is the newer one, `fixing_commit` uses the same search to find the fix.
//!
//! Each run is noted in the journal as it ends, so an interrupted search carries on without repeating one.
//!
//! `bisection`, `next_commit` and `failure_odds` read and run nothing, and know commits only by their `positions` in a
//! list.
//!
//! Under `--prove` the user gives no command: `discovery` finds the fix's tests, and `runners` the command for each.
//!
//! `command_runner` lends the work tree and the supervisor to `--backport --run`, which has a search of its own.
//!
//! `close_call` stands apart: it runs no test, but suggests a bisection when the ranking cannot decide.

mod bisection;
mod broken_imports;
mod carry;
mod close_call;
mod command_runner;
mod conclude;
mod confirmation;
mod discovery;
mod driver;
mod end_checks;
mod end_runs;
mod failure_odds;
mod findings;
mod fixing_commit;
mod go_flags;
mod journal;
mod journal_key;
mod judge;
mod later_repairs;
mod logs;
mod next_commit;
mod obstacles;
mod odds;
mod positions;
mod printed_failures;
mod progress;
mod relevance;
mod runner;
mod runners;
mod search;
mod signature;
mod source_names;
mod supervisor;
mod test_plan;
mod test_tally;

pub use close_call::suggest_bisection;
pub use command_runner::{CommandRun, CommandRunner};
pub use discovery::brings_test;
pub use driver::prove;
pub use progress::ProofProgress;
pub use runners::{Invocation, invocations_for};
pub use test_plan::{RunOptions, TestPlan};
