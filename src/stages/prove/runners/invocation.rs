//! A runner's command line, in which every name from the repository is an argument of its own.

use std::fmt;
use std::process::Command;

use crate::render::safe::shell_quoted;

/// The shell gets the folder and the words as parameters of this fixed script, so it never reads them as code.
///
/// A commit without the folder cannot be tested. A runner's status above 124 is a crash or a count of failures, and would
/// be taken for one of the statuses of `git bisect run`, so it becomes 1. Only "not found" keeps its number.
const LAUNCHER: &str =
    r#"cd "./$1" || exit 125; shift; "$@"; status=$?; exit $((status < 125 || status == 127 ? status : 1))"#;

/// A program that runs one test, with its arguments.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Invocation {
    /// The program runs in this folder of the work tree. It is empty for the top, and otherwise ends in a slash.
    pub(super) folder: String,
    pub(super) variables: Vec<RunnerVariable>,
    /// The first of these is the program.
    pub(super) words: Vec<String>,
}

/// A variable of the environment that a runner needs.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RunnerVariable {
    pub name: String,
    pub value: String,
}

impl Invocation {
    pub fn command(&self) -> Command {
        let mut launcher = Command::new("sh");
        launcher.args(["-c", LAUNCHER, "sh", &self.folder]).args(&self.words);
        launcher.envs(self.variables.iter().map(|variable| (&variable.name, &variable.value)));
        launcher
    }
}

/// Writes the command as the user would give it to `--run`.
impl fmt::Display for Invocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.folder.is_empty() {
            write!(f, "cd {} || exit 125; ", shell_quoted(&format!("./{}", self.folder)))?;
        }
        for RunnerVariable { name, value } in &self.variables {
            write!(f, "{name}={} ", shell_quoted(value))?;
        }
        let words: Vec<String> = self.words.iter().map(|word| shell_quoted(word)).collect();
        f.write_str(&words.join(" "))
    }
}
