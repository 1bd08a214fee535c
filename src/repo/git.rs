//! The one place that runs the `git` executable.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use crate::base::error::{Context, Error, Result};
use crate::base::platform::real_path;

/// This variable names further folders in which git looks for objects.
pub const ALTERNATES_VARIABLE: &str = "GIT_ALTERNATE_OBJECT_DIRECTORIES";
/// Through these variables the environment can send git to another repository than that of its folder.
const REPOSITORY_VARIABLES: [&str; 6] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", ALTERNATES_VARIABLE];

/// Runs git commands in one folder.
#[derive(Clone)]
pub struct Git {
    program: PathBuf,
    folder: PathBuf,
    /// Tells whether git must use the repository in exactly that folder, whatever the environment says.
    is_confined: bool,
}

impl Git {
    /// Runs git in the current folder, as the user's shell would.
    pub fn here() -> Result<Self> {
        let program = which::which("git").context(|| "cannot find git on PATH")?;
        let folder = std::env::current_dir().context(|| "unable to read the current working directory")?;
        Ok(Self { program, folder, is_confined: false })
    }

    /// Runs git on the repository in exactly this folder, and never on one above it or named by the environment.
    pub fn confined_to(folder: &Path) -> Result<Self> {
        let folder = real_path(folder).context(|| format!("no repository at '{}'", folder.display()))?;
        Ok(Self { folder, is_confined: true, ..Self::here()? })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Prepares a command, to which the caller may add before giving it to [`finish`].
    pub fn command(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut command = Command::new(&self.program);
        // Without optional locks, git does not refresh the index behind the user's back.
        command.args(args).current_dir(&self.folder).env("GIT_OPTIONAL_LOCKS", "0");
        if self.is_confined {
            for name in REPOSITORY_VARIABLES {
                command.env_remove(name);
            }
            command.env("GIT_CEILING_DIRECTORIES", self.folder.parent().unwrap_or(&self.folder));
        }
        command
    }

    /// Runs git and returns its standard output. When git fails, its own message is the error.
    pub fn run(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Vec<u8>> {
        self.feed(args, b"")
    }

    /// Runs git like [`Self::run`], with these bytes on its standard input.
    pub fn feed(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>, input: &[u8]) -> Result<Vec<u8>> {
        finish(self.command(args), input)
    }
}

/// Runs a prepared command with this input and returns its standard output. When git fails, its message is the error.
pub fn finish(mut command: Command, input: &[u8]) -> Result<Vec<u8>> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().context(|| "cannot run git")?;
    let mut stdin = child.stdin.take().expect("stdin is piped");
    let output = std::thread::scope(|scope| {
        // A failed write is ignored: if git stops reading, its exit status says why.
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output()
    })?;
    if output.status.success() { Ok(output.stdout) } else { Err(error_of(&output)) }
}

/// Makes an error of the first line that a failed git wrote, with the other lines as its hints.
pub fn error_of(output: &Output) -> Error {
    let stderr = String::from_utf8_lossy(&output.stderr);
    let mut lines = stderr.lines().filter(|line| !line.trim().is_empty()).map(without_label);
    let message = lines.next().map_or_else(|| format!("git failed with {}", output.status), str::to_owned);
    lines.fold(Error::new(message), Error::hint)
}

fn without_label(line: &str) -> &str {
    ["fatal: ", "error: ", "hint: "].iter().find_map(|label| line.strip_prefix(label)).unwrap_or(line)
}
