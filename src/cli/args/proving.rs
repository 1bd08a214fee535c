//! Defines the options for settling the answer with a test. No setting stands behind any of them.

use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgGroup, ValueHint};
use regex::{Regex, RegexBuilder};

/// The options under the heading "Proving with a test".
#[derive(Debug, clap::Args)]
#[command(group = ArgGroup::new("proof").args(["prove", "run"]))]
pub struct ProvingArgs {
    /// Prove the culprit by running the fix's own test on old commits. Your work tree is left alone
    #[arg(long)]
    pub prove: bool,

    /// Prove the culprit with this command instead; it exits as for git bisect run. With --backport, test the plan
    #[arg(long, value_name = "command", value_hint = ValueHint::CommandString, value_parser = parse_command)]
    pub run: Option<String>,

    /// Copy this file or folder into each old commit before testing it, along with the fix's tests
    #[arg(long, value_name = "path", value_hint = ValueHint::AnyPath, requires = "proof")]
    pub carry: Vec<PathBuf>,

    /// Do not copy the fix's tests into each old commit
    #[arg(long, requires = "proof")]
    pub no_carry: bool,

    /// Count a failure as the bug only if its output matches. A commit that fails in another way is skipped
    #[arg(long, value_name = "regex", value_parser = parse_pattern, allow_hyphen_values = true, requires = "proof")]
    pub fails_with: Option<Regex>,

    /// For a flaky test: a commit passes only when <n> runs do
    #[arg(long, value_name = "n", value_parser = clap::value_parser!(u32).range(1..), requires = "proof")]
    pub repeat: Option<u32>,

    /// Stop a run after this many seconds, or after a time such as 90s, 5m or 1h
    #[arg(long, value_name = "time", value_parser = parse_time, requires = "proof")]
    pub run_timeout: Option<Duration>,

    /// Fetch the submodules that you have not cloned, instead of leaving them empty
    #[arg(long, requires = "proof")]
    pub fetch_submodules: bool,
}

fn parse_command(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() { Err("the command is empty") } else { Ok(text.to_owned()) }
}

fn parse_pattern(text: &str) -> Result<Regex, regex::Error> {
    RegexBuilder::new(text).multi_line(true).crlf(true).build()
}

fn parse_time(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().or_else(|| Some(text.parse::<jiff::SignedDuration>().ok()?.as_secs_f64()));
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("expected a number of seconds, or a time such as 90s, 5m or 1h")
}
