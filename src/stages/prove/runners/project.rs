//! Tells from a project's files which runner a test needs, and from the user's checkout where that is installed.

use gix::bstr::ByteSlice;
use regex::Regex;

use super::files::ProjectFiles;
use super::table::{KnownRunner, ProjectSign, RUNNERS, RunnerProgram, manifests_of};
use crate::stages::prove::discovery::ChangedTest;

/// A virtual environment that is not active is looked for under these names.
const ENVIRONMENT_NAMES: [&str; 4] = [".venv", "venv", ".env", "env"];

/// A runner that may suit a test.
pub struct RunnerChoice {
    pub runner: &'static KnownRunner,
    /// The runner starts in this folder, which is empty for the top and otherwise ends in a slash.
    pub folder: String,
}

/// Why a runner is chosen, from the best reason to the worst.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum RunnerReason {
    SignInTest,
    /// The sign is this many folders above the test.
    SignInProject(usize),
    NeedsNoSign,
}

impl ProjectFiles<'_> {
    /// Returns the runners that may suit a test, likeliest first.
    pub fn runners_for(&self, test: &ChangedTest) -> Vec<RunnerChoice> {
        let path = test.path.bytes().to_str_lossy();
        let source = self.text(&path);
        let folders: Vec<&str> = folders_around(&path).collect();
        let has_manifest =
            |folder: &&str| manifests_of(test.language).iter().any(|name| self.has_file(&format!("{folder}{name}")));
        let nearest_project = folders.iter().copied().find(has_manifest).unwrap_or_default();

        let mut choices = Vec::new();
        for runner in RUNNERS.iter().filter(|runner| runner.language == test.language) {
            let has_sign = |folder: &&str| runner.signs_in_project.iter().any(|sign| self.shows(folder, sign));
            let level = folders.iter().position(has_sign);
            let reason = match level {
                _ if runner.sign_in_test.is_some_and(|pattern| matches(pattern, &source)) => RunnerReason::SignInTest,
                Some(level) => RunnerReason::SignInProject(level),
                None if runner.needs_no_sign => RunnerReason::NeedsNoSign,
                None => continue,
            };
            // Python finds a project's code from that project's own folder, and pytest looks upwards for its settings.
            let folder = match (runner.program, level) {
                (RunnerProgram::Python, _) | (_, None) => nearest_project,
                (_, Some(level)) => folders[level],
            };
            choices.push((reason, RunnerChoice { runner, folder: folder.to_owned() }));
        }
        choices.sort_by(|(a, _), (b, _)| a.cmp(b));
        choices.into_iter().map(|(_, choice)| choice).collect()
    }

    fn shows(&self, folder: &str, sign: &ProjectSign) -> bool {
        self.paths_below(&format!("{folder}{}", sign.file)).any(|path| matches(sign.pattern, &self.text(path)))
    }

    /// Returns the runner's program as it is called from `folder`, or `None` when it is not installed.
    pub fn find_program(&self, runner: &KnownRunner, folder: &str) -> Option<String> {
        let on_path = |name: &str| which::which(name).is_ok().then(|| name.to_owned());
        match runner.program {
            RunnerProgram::OnPath(name) => on_path(name),
            RunnerProgram::NodePackage(name) => {
                self.find_in_checkout(folder, &format!("node_modules/.bin/{name}")).or_else(|| on_path(name))
            }
            RunnerProgram::Python => {
                let is_active = std::env::var_os("VIRTUAL_ENV").is_some_and(|folder| !folder.is_empty());
                let names = if is_active { &[][..] } else { &ENVIRONMENT_NAMES };
                let own = names.iter().find_map(|name| self.find_in_checkout(folder, &format!("{name}/bin/python")));
                own.or_else(|| on_path("python3")).or_else(|| on_path("python"))
            }
        }
    }

    /// Looks for a file in this folder of the user's work tree and in those above, and returns its path from the folder.
    fn find_in_checkout(&self, folder: &str, file: &str) -> Option<String> {
        let is_in = |around: &str| self.repo.path_from_top(&format!("{around}{file}")).is_file();
        let level = folders_around(folder).position(is_in)?;
        Some("../".repeat(level) + file)
    }
}

/// Returns the folders around a path, nearest first and each with its last slash. The last is the top, which is empty.
fn folders_around(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(slash, _)| &path[..=slash]).chain([""])
}

fn matches(pattern: &str, text: &str) -> bool {
    Regex::new(pattern).expect("the table's patterns are valid").is_match(text)
}
