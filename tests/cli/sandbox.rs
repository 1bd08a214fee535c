//! A repository in a sealed environment, and the binary run in it through git.

use std::cell::Cell;
use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_git-szz");
/// 2020-01-01. Each commit is a day later than the one before.
const START: i64 = 1_577_880_000;
pub const DAY: i64 = 86_400;

pub struct Sandbox {
    home: tempfile::TempDir,
    pub dir: PathBuf,
    pub clock: Cell<i64>,
}

#[derive(Debug)]
pub struct Run {
    pub stdout: String,
    pub stderr: String,
    pub status: i32,
}

impl Run {
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, 0, "{self:#?}");
        self.stdout
    }

    #[track_caller]
    pub fn fails(&self, status: i32, complaint: &str) {
        assert!(
            self.status == status && self.stderr.contains(complaint),
            "wanted {status} and {complaint:?}: {self:#?}"
        );
    }

    pub fn records(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

pub fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Run {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
    let feeder = std::thread::spawn(move || stdin.write_all(&input));
    let output = child.wait_with_output().unwrap();
    let _ = feeder.join();
    let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
    Run { stdout: text(output.stdout), stderr: text(output.stderr), status: output.status.code().unwrap_or(-1) }
}

impl Sandbox {
    pub fn new() -> Self {
        Self::init(&[])
    }

    pub fn init(options: &[&str]) -> Self {
        let home = tempfile::tempdir().unwrap();
        let dir = home.path().join("repo");
        std::fs::create_dir(&dir).unwrap();
        let sandbox = Self { home, dir, clock: Cell::new(START) };
        sandbox.git(&[&["init", "-q", "-b", "main"], options].concat());
        sandbox
    }

    /// A clone that fetches from this repository as from a remote.
    pub fn cloned(&self, options: &[&str]) -> Self {
        self.git(&["config", "uploadpack.allowFilter", "true"]);
        let home = tempfile::tempdir().unwrap();
        let dir = home.path().join("repo");
        self.git(
            &[&["clone", "-q"], options, &[&format!("file://{}", self.dir.display()), dir.to_str().unwrap()]].concat(),
        );
        Self { home, dir, clock: self.clock.clone() }
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    /// A file outside the repository, by its absolute name.
    pub fn outside(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        let path = self.home().join(name);
        std::fs::write(&path, content).unwrap();
        path.to_str().unwrap().to_owned()
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
        let date = format!("{} +0000", self.clock.get());
        let mut command = Command::new(program);
        command.current_dir(&self.dir).env_clear().env("PATH", path).env("HOME", self.home());
        command.envs([
            ("GIT_CONFIG_NOSYSTEM", "1"),
            ("TZ", "UTC"),
            ("LC_ALL", "C.UTF-8"),
            ("TERM", "xterm"),
            ("GIT_EDITOR", "true"),
        ]);
        for role in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{role}_NAME"), "Test")
                .env(format!("GIT_{role}_EMAIL"), "test@example.invalid")
                .env(format!("GIT_{role}_DATE"), &date);
        }
        command
    }

    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        self.git_with(args, "").ok().trim_end().to_owned()
    }

    pub fn git_with(&self, args: &[&str], input: impl AsRef<[u8]>) -> Run {
        run(self.command("git").args(args), input)
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.dir.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.dir.join(path)).unwrap()
    }

    pub fn head(&self) -> String {
        self.git(&["rev-parse", "HEAD"])
    }

    pub fn wait(&self, days: i64) {
        self.clock.set(self.clock.get() + days * DAY);
    }

    /// Commits everything, with these files written first.
    pub fn commit(&self, message: &str, files: &[(&str, &str)]) -> String {
        files.iter().for_each(|(path, content)| self.write(path, content));
        self.git(&["add", "-A"]);
        self.step(&["commit", "-q", "--allow-empty", "-m", message])
    }

    /// Commits a replacement of text in one file.
    #[track_caller]
    pub fn edit(&self, message: &str, path: &str, from: &str, to: &str) -> String {
        let content = self.read(path);
        assert!(content.contains(from), "no {from:?} in {content}");
        self.commit(message, &[(path, &content.replace(from, to))])
    }

    /// Runs a git command that makes a commit, a day after the last.
    #[track_caller]
    pub fn step(&self, args: &[&str]) -> String {
        self.wait(1);
        self.git(args);
        self.head()
    }

    pub fn szz(&self, args: &[&str]) -> Run {
        self.szz_with(args, "")
    }

    pub fn szz_with(&self, args: &[&str], input: impl AsRef<[u8]>) -> Run {
        self.git_with(&[&["szz"], args].concat(), input)
    }

    /// The only record of a successful run.
    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.szz(&[&["--format=json"], args].concat()).ok()).unwrap()
    }

    #[track_caller]
    pub fn verdict(&self, args: &[&str]) -> Vec<String> {
        strings(&self.json(args)["verdict"])
    }

    /// One line changed by a culprit and again by a fix. Returns the first commit, the culprit and the fix.
    pub fn simple_bug(&self) -> [String; 3] {
        let first = self.commit("Add the meter", &[("src/meter.c", METER)]);
        let culprit = self.edit("Count from one", "src/meter.c", "index < count", "index <= count");
        let fix = self.edit("Stop before the end\n\nFixes #12", "src/meter.c", "index <= count", "index != count");
        [first, culprit, fix]
    }
}

pub const METER: &str = "\
#include \"meter.h\"

int total(const int *values, int count)
{
\tint sum = 0;
\tfor (int index = 0; index < count; index++)
\t\tsum += values[index];
\treturn sum;
}

int average(const int *values, int count)
{
\tint whole = total(values, count);
\treturn whole / count;
}
";

pub fn strings(list: &Value) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| item.as_str().unwrap().to_owned()).collect()
}

/// One field of each object in a list.
pub fn column(list: &Value, field: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap().to_owned()).collect()
}

pub fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort();
    items
}

/// Why the record says that a commit was stepped past.
pub fn skip_reason<'a>(record: &'a Value, id: &str) -> Option<&'a str> {
    record["skipped"].as_array().unwrap().iter().find(|skipped| skipped["id"] == id)?["reason"].as_str()
}
