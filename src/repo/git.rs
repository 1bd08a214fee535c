//! The one place that runs the `git` executable.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use crate::base::error::{Context, Error, Result};

#[derive(Clone)]
pub struct Git {
    program: PathBuf,
    folder: PathBuf,
    /// Whether the environment's choice of repository is overruled.
    confined: bool,
}

impl Git {
    pub fn here() -> Result<Self> {
        let program = which::which("git").context(|| "cannot find git on PATH")?;
        let folder = std::env::current_dir().context(|| "unable to read the current working directory")?;
        Ok(Self { program, folder, confined: false })
    }

    pub fn confined_to(folder: &Path) -> Result<Self> {
        let folder = folder.canonicalize().context(|| format!("no repository at '{}'", folder.display()))?;
        Ok(Self { folder, confined: true, ..Self::here()? })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn command(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut command = Command::new(&self.program);
        // Without optional locks, git does not refresh the index behind the user's back.
        command.args(args).current_dir(&self.folder).env("GIT_OPTIONAL_LOCKS", "0");
        if self.confined {
            for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"] {
                command.env_remove(name);
            }
            command.env("GIT_CEILING_DIRECTORIES", self.folder.parent().unwrap_or(&self.folder));
        }
        command
    }

    /// Standard output, or git's own complaint as the error.
    pub fn run(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Vec<u8>> {
        self.feed(args, b"")
    }

    pub fn feed(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>, input: &[u8]) -> Result<Vec<u8>> {
        finish(self.command(args), input)
    }
}

pub fn finish(mut command: Command, input: &[u8]) -> Result<Vec<u8>> {
    let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = spawned.context(|| "cannot run git")?;
    let mut stdin = child.stdin.take().expect("stdin is piped");
    let output = std::thread::scope(|scope| {
        // If git stops reading, its exit status says why.
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output()
    })?;
    if output.status.success() { Ok(output.stdout) } else { Err(complaint(&output)) }
}

fn complaint(output: &Output) -> Error {
    let stderr = String::from_utf8_lossy(&output.stderr);
    let mut lines = stderr
        .lines()
        .filter(|line| !line.trim().is_empty())
        .map(|line| ["fatal: ", "error: ", "hint: "].iter().find_map(|label| line.strip_prefix(label)).unwrap_or(line));
    let first = lines.next().map_or_else(|| format!("git failed with {}", output.status), str::to_owned);
    lines.fold(Error::new(first), Error::hint)
}
