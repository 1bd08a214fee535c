//! Works out the commands that run a fix's own tests, for `--prove`. It runs nothing.
//!
//! - `table` has a row for each runner: how a project shows that it uses the runner, and how to make it run one test.
//! - `selectors` spells a test as each runner wants it.
//! - `files` reads the project's files. `project` chooses a runner by them, and looks for it in the user's checkout.
//! - `scripts` reads the options that a `package.json` gives the runner.
//! - `invocation` is the result: a program with its arguments, which no shell ever reads.

mod files;
mod invocation;
mod project;
mod scripts;
mod selectors;
mod table;

pub use invocation::Invocation;

use self::files::ProjectFiles;
use self::project::RunnerChoice;
use self::scripts::{ScriptSettings, settings_in_scripts};
use self::selectors::TestPlace;
use super::discovery::{ChangedTest, changed_tests};
use crate::base::error::{Error, Result};
use crate::data::{FileRoles, Fix};
use crate::repo::Repo;

/// At most this many of the fix's tests are tried singly. The one that shows the bug is nearly always among them.
const TRIED_TESTS: usize = 4;
/// After those, at most this many files of tests are tried whole.
const TRIED_FILES: usize = 4;
/// A test is given to at most this many runners, since the likeliest may not be installed.
const TRIED_RUNNERS: usize = 2;

/// Returns the commands that may show the fix's bug, likeliest first, or none when the fix brings no test.
///
/// Fails when it brings one, but no runner for it can be found.
pub fn invocations_for(repo: &Repo, roles: &FileRoles, fix: &Fix) -> Result<Vec<Invocation>> {
    let mut tests = changed_tests(repo, roles, fix)?;
    if tests.is_empty() {
        return Ok(Vec::new());
    }
    let whole_files = whole_files_of(&tests);
    tests.truncate(TRIED_TESTS);
    tests.extend(whole_files);

    let files = ProjectFiles::with_fix(repo, fix)?;
    let choices: Vec<Vec<RunnerChoice>> = tests.iter().map(|test| files.runners_for(test)).collect();
    let mut invocations = Vec::new();
    let mut first_problem = None;
    for rank in 0..TRIED_RUNNERS {
        for (test, choice) in tests.iter().zip(&choices).filter_map(|(test, all)| Some((test, all.get(rank)?))) {
            match invocation_of(&files, test, choice) {
                Ok(invocation) if invocations.contains(&invocation) => {}
                Ok(invocation) => invocations.push(invocation),
                Err(problem) => first_problem = first_problem.or(Some(problem)),
            }
        }
    }
    if invocations.is_empty() {
        return Err(first_problem.unwrap_or_else(|| unknown_runner(&tests[0])));
    }
    Ok(invocations)
}

/// Returns the first few files of these tests. They are the last resort, for a fix with many tests and for a test that
/// goes by another name at run time. A run of a whole file shows which test fails, and the file is then cut down to it.
fn whole_files_of(tests: &[ChangedTest]) -> Vec<ChangedTest> {
    let mut files = Vec::new();
    for test in tests {
        let file = ChangedTest { scopes: Vec::new(), name: None, ..test.clone() };
        if files.len() < TRIED_FILES && !files.contains(&file) {
            files.push(file);
        }
    }
    files
}

fn invocation_of(files: &ProjectFiles<'_>, test: &ChangedTest, choice: &RunnerChoice) -> Result<Invocation> {
    let RunnerChoice { runner, folder } = choice;
    let Some(program) = files.find_program(runner, folder) else {
        return Err(Error::new(format!("{} needs {}, which is not installed", test.path, runner.program.name())));
    };
    let path = std::str::from_utf8(test.path.bytes()).ok().and_then(|path| path.strip_prefix(folder.as_str()));
    let cannot_name = || Error::new(format!("{} cannot be told to run the test in {}", runner.name, test.path));
    let place = TestPlace { files, folder, path: path.ok_or_else(cannot_name)?, test };
    let ScriptSettings { mut variables, options } =
        settings_in_scripts(&files.text(&format!("{folder}package.json")), runner).unwrap_or_default();
    variables.extend((runner.variable)(&place));
    let mut words = vec![program];
    words.extend(runner.arguments.iter().map(|&argument| argument.to_owned()));
    words.extend(options);
    words.extend((runner.select)(&place).ok_or_else(cannot_name)?);
    Ok(Invocation { folder: folder.clone(), variables, words })
}

fn unknown_runner(test: &ChangedTest) -> Error {
    let known = table::RUNNERS.iter().filter(|runner| runner.language == test.language);
    let names: Vec<&str> = known.map(|runner| runner.name).collect();
    Error::new(format!("cannot tell what runs {}", test.path))
        .hint(format!("neither its imports nor the project's files point to {}", names.join(", ")))
}
