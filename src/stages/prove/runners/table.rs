//! The test runners that `--prove` knows. To add one, add a row.

use super::invocation::RunnerVariable;
use super::selectors::{self, TestPlace};
use crate::text::syntax::TestLanguage;

/// All that is known of one runner.
pub struct KnownRunner {
    pub name: &'static str,
    pub language: TestLanguage,
    /// A test's own text matches this pattern when it is written for the runner. That outweighs the project's files.
    pub sign_in_test: Option<&'static str>,
    pub signs_in_project: &'static [ProjectSign],
    /// Tells whether the runner is worth a try even with no sign of it.
    pub needs_no_sign: bool,
    pub program: RunnerProgram,
    pub arguments: &'static [&'static str],
    /// Returns the further arguments that choose a test, or `None` when the runner has no way to name it.
    pub select: fn(&TestPlace<'_>) -> Option<Vec<String>>,
    pub variable: fn(&TestPlace<'_>) -> Option<RunnerVariable>,
    /// A script in `package.json` calls the runner by a command line that matches this pattern.
    pub call_in_script: Option<&'static str>,
    /// These options are taken over from that script, since the tests may not load without them. One that ends in `=`
    /// takes a value.
    pub options_from_script: &'static [&'static str],
}

/// A project uses a runner if a file's name starts with `file`, and its text matches `pattern`.
pub struct ProjectSign {
    pub file: &'static str,
    pub pattern: &'static str,
}

/// Where a runner's program comes from.
#[derive(Clone, Copy)]
pub enum RunnerProgram {
    /// It is the Python of the active virtual environment, else of the project's, else the system's.
    Python,
    /// It is installed in `node_modules`, or else for the whole system.
    NodePackage(&'static str),
    OnPath(&'static str),
}

impl RunnerProgram {
    pub fn name(self) -> &'static str {
        match self {
            Self::Python => "python3",
            Self::NodePackage(name) | Self::OnPath(name) => name,
        }
    }
}

/// Returns the names of the files that stand at the top of a project in this language.
pub fn manifests_of(language: TestLanguage) -> &'static [&'static str] {
    match language {
        TestLanguage::Python => &["pyproject.toml", "setup.py", "setup.cfg"],
        TestLanguage::JavaScript => &["package.json"],
        TestLanguage::Go => &["go.mod"],
        TestLanguage::Rust => &["Cargo.toml"],
    }
}

const fn sign(file: &'static str, pattern: &'static str) -> ProjectSign {
    ProjectSign { file, pattern }
}

/// The rows take what they do not say from this one.
const NODE: KnownRunner = KnownRunner {
    name: "node",
    language: TestLanguage::JavaScript,
    sign_in_test: None,
    signs_in_project: &[],
    needs_no_sign: false,
    program: RunnerProgram::OnPath("node"),
    arguments: &[],
    select: |place| Some(vec![place.file_argument()]),
    variable: |_| None,
    call_in_script: None,
    options_from_script: &[],
};

const NODE_OPTIONS: &[&str] = &[
    "--require=",
    "-r=",
    "--import=",
    "--loader=",
    "--conditions=",
    "--expose-gc",
    "--experimental-loader=",
    "--experimental-strip-types",
    "--experimental-transform-types",
    "--experimental-vm-modules",
    "--experimental-test-module-mocks",
];

/// Of two runners with equal signs, the earlier is tried first.
pub const RUNNERS: &[KnownRunner] = &[
    KnownRunner {
        name: "pytest",
        language: TestLanguage::Python,
        sign_in_test: Some(r"(?m)^\s*(?:import|from) pytest\b"),
        signs_in_project: &[
            sign("pytest.ini", ""),
            sign("pyproject.toml", r"\[tool\.pytest"),
            sign("setup.cfg", r"\[tool:pytest\]"),
            sign("tox.ini", r"\[pytest\]"),
        ],
        needs_no_sign: true,
        program: RunnerProgram::Python,
        arguments: &["-m", "pytest"],
        select: selectors::pytest_node,
        variable: selectors::python_path,
        ..NODE
    },
    KnownRunner {
        name: "unittest",
        language: TestLanguage::Python,
        sign_in_test: Some(r"(?m)^\s*class \w+\([^)]*TestCase\b"),
        signs_in_project: &[],
        needs_no_sign: true,
        program: RunnerProgram::Python,
        arguments: &["-m", "unittest"],
        select: selectors::unittest_name,
        variable: selectors::python_path,
        ..NODE
    },
    KnownRunner {
        name: "node:test",
        sign_in_test: Some(r#"["']node:test["']"#),
        select: selectors::node_test_pattern,
        call_in_script: Some(r"\bnode .*--test\b"),
        options_from_script: NODE_OPTIONS,
        ..NODE
    },
    KnownRunner {
        name: "tape",
        sign_in_test: Some(r#"(?:from|require\()\s*["']tape["'/]"#),
        call_in_script: Some(r"(?:^|[ /])tape(?: |$)"),
        options_from_script: &["--require=", "-r="],
        ..NODE
    },
    KnownRunner {
        name: "vitest",
        sign_in_test: Some(r#"(?:from|require\()\s*["']vitest["']"#),
        signs_in_project: &[sign("vitest.config.", ""), sign("package.json", r#"[" ]vitest[" ]"#)],
        program: RunnerProgram::NodePackage("vitest"),
        arguments: &["run", "--coverage.enabled=false"],
        call_in_script: Some(r"(?:^|[ /])vitest(?: |$)"),
        options_from_script: &["--config=", "-c=", "--environment=", "--globals", "--dom"],
        select: |place| Some(place.file_and_title("--testNamePattern")),
        ..NODE
    },
    KnownRunner {
        name: "jest",
        sign_in_test: Some(r#"["']@jest/globals["']|\bjest\.(?:fn|mock|spyOn)\("#),
        signs_in_project: &[sign("jest.config.", ""), sign("package.json", r#"[" ]jest[" ]"#)],
        program: RunnerProgram::NodePackage("jest"),
        call_in_script: Some(r"(?:^|[ /])jest(?:\.js)?(?: |$)"),
        options_from_script: &["--config=", "-c=", "--env=", "--testEnvironment=", "--preset=", "--testTimeout="],
        // Without `--ci`, jest writes a missing snapshot and passes.
        arguments: &["--ci", "--coverage=false", "--runTestsByPath"],
        select: |place| Some(place.file_and_title("--testNamePattern")),
        ..NODE
    },
    KnownRunner {
        name: "mocha",
        sign_in_test: Some(r#"(?:from|require\()\s*["']mocha["']"#),
        signs_in_project: &[sign(".mocharc.", ""), sign("package.json", r#"[" /_]mocha[" ]"#)],
        program: RunnerProgram::NodePackage("mocha"),
        call_in_script: Some(r"(?:^|[ /_])mocha(?:\.js)?(?: |$)"),
        options_from_script: &[
            "--require=",
            "-r=",
            "--import=",
            "--loader=",
            "--config=",
            "--file=",
            "--ui=",
            "-u=",
            "--timeout=",
            "-t=",
            "--node-option=",
            "-n=",
            "--exit",
            "--expose-gc",
        ],
        select: |place| Some(place.file_and_title("--grep")),
        ..NODE
    },
    KnownRunner {
        name: "go test",
        language: TestLanguage::Go,
        needs_no_sign: true,
        program: RunnerProgram::OnPath("go"),
        // Today's vet rejects old code, a cached result is no run, and without `-v` a skip looks like a pass.
        arguments: &["test", "-vet=off", "-count=1", "-v"],
        select: selectors::go_package,
        ..NODE
    },
    KnownRunner {
        name: "cargo test",
        language: TestLanguage::Rust,
        signs_in_project: &[sign("Cargo.toml", r"(?m)^\[package\]")],
        program: RunnerProgram::OnPath("cargo"),
        arguments: &["test"],
        select: selectors::cargo_target,
        variable: selectors::capped_lints,
        ..NODE
    },
];
