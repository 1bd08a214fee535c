//! Works out the *digest* of a run: the short text in each record's `options` that stands for everything that can change
//! an answer. `--resume` refuses a file whose digest is another, and `--results` warns of files whose digests differ.
//!
//! It is the hash of lines of the form `key=<JSON value>`. Users keep files that hold it, so each key and value is spelt
//! out here, and no name or layout of a Rust type may reach it. A test pins its value.

use std::collections::BTreeSet;

use clap::ValueEnum;
use serde::Serialize;

use super::job::Job;
use super::runner::JobRunner;
use crate::commands::clones::Repositories;
use crate::commands::command::{Action, Command, Input, OutputContent};
use crate::commands::console::OutputFile;
use crate::commands::output::OutputPlan;
use crate::data::{Goal, Id, Method, Options, Subject};
use crate::input::{Advisory, Issue};
use crate::session::settings::keys;
use crate::session::{BugReports, DateFilter, ReleaseStage, Session, TestCommand, TestOptions};
use crate::stages::prove::RunOptions;

/// This number ends every digest. Raise it with each release whose answers, or whose keys below, differ from those of
/// the one before. The crate's version plays no part.
const RELEASE_MARKER: u16 = 3;
/// The first release had no marker, and its digests end in any number. So one above this is taken for the first release's,
/// and only one in a thousand of those is mistaken for a later release's.
const HIGHEST_MARKER: u16 = 63;
/// A digest has this many hexadecimal digits of the hash, and then this many of the marker.
const HASH_DIGITS: usize = 12;
const MARKER_DIGITS: usize = 4;

/// The settings whose names start like this are written as they stand. The others either cannot change a record, or
/// reach the digest through the `Options` and the `OutputPlan` that they are resolved into.
const SETTING_PREFIXES: &[&str] =
    &["paths.", "select.", "strict", "issues.", "tags", "branches", "llm.model", "llm.max", "llm.trusted"];

/// Everything that the digest of a run is taken over.
pub struct DigestSources<'a> {
    pub plan: &'a OutputPlan,
    pub runner: &'a JobRunner<'a>,
    pub jobs: &'a [Job],
    pub joint_fixes: &'a [Vec<Id>],
    /// The hash of [`DigestText::of_issues`].
    pub issues_hash: u64,
}

pub fn of_run(sources: &DigestSources<'_>) -> String {
    let command = sources.runner.command;
    let mut text = DigestText::default();
    text.add_action(command);
    text.add_output(command, sources.plan);
    text.add_scope(command);
    text.add_repositories(&sources.runner.repositories, sources.jobs);
    text.add_reports(&sources.runner.reports);
    text.add("issues", sources.issues_hash);
    for group in sources.joint_fixes {
        text.add("joint-fixes", hexadecimal(group));
    }
    for job in sources.jobs {
        text.add_job(job);
    }
    if let Some(test) = &command.test {
        text.add_test(test);
    }
    let hash = format!("{:016x}", text.hash());
    format!("{}{}{RELEASE_MARKER:0MARKER_DIGITS$x}", OutputFile::DIGEST_PREFIX, &hash[..HASH_DIGITS])
}

/// Returns the digest that `--format=json` would give these jobs, whatever this run writes. A dataset carries it, so that
/// one made from saved results is the same as one made by tracing.
pub fn of_plain_records(runner: &JobRunner<'_>, jobs: &[Job], issues_hash: u64) -> String {
    of_run(&DigestSources { plan: &OutputPlan::PLAIN_JSON, runner, jobs, joint_fixes: &[], issues_hash })
}

/// Tells whether a digest is well formed and from a release before this one, so that it cannot be checked.
pub fn is_of_earlier_release(digest: &str) -> bool {
    marker_of(digest).is_some_and(|marker| !(RELEASE_MARKER..=HIGHEST_MARKER).contains(&marker))
}

pub fn is_of_later_release(digest: &str) -> bool {
    marker_of(digest).is_some_and(|marker| (RELEASE_MARKER + 1..=HIGHEST_MARKER).contains(&marker))
}

fn marker_of(digest: &str) -> Option<u16> {
    let digits = digest.strip_prefix(OutputFile::DIGEST_PREFIX)?;
    u16::from_str_radix(digits.get(HASH_DIGITS..).filter(|marker| marker.len() == MARKER_DIGITS)?, 16).ok()
}

/// The lines of `key=<JSON value>` that are hashed.
#[derive(Default)]
pub struct DigestText {
    lines: Vec<u8>,
}

impl DigestText {
    pub fn of_issues(issues: &[Issue]) -> Self {
        let mut text = Self::default();
        for Issue { name, url, reported, types, labels } in issues {
            text.add("issue", name);
            text.add("url", url);
            text.add("reported", reported);
            text.add("types", types);
            text.add("labels", labels);
        }
        text
    }

    /// Returns the low half of MurmurHash3, which is the same on every platform and in every version of its library.
    pub fn hash(&self) -> u64 {
        let seed = 0;
        murmur3::murmur3_x64_128(&mut self.lines.as_slice(), seed).expect("reading from memory cannot fail") as u64
    }

    fn add(&mut self, key: &str, value: impl Serialize) {
        self.lines.extend(key.as_bytes());
        self.lines.push(b'=');
        serde_json::to_writer(&mut self.lines, &value).expect("the values are strings, numbers and JSON");
        self.lines.push(b'\n');
    }

    fn add_action(&mut self, command: &Command) {
        match &command.action {
            Action::Trace | Action::Dataset { .. } => self.add("action", "trace"),
            Action::List => self.add("action", "list"),
            Action::Check => self.add("action", "check"),
            Action::Backport { branch, todo: _ } => self.add("action", ["backport", branch]),
            Action::FixesOf { commit } => self.add("action", ["fixes-of", commit]),
            // These write no records that carry a digest.
            Action::Eval(_) | Action::Graph(_) | Action::ServeMcp | Action::ListSettings => {}
        }
    }

    fn add_output(&mut self, command: &Command, plan: &OutputPlan) {
        // The fields are spelt out here and below, so that a new one cannot be forgotten.
        let OutputPlan { format, oneline, top, explain, releases, shows_pull_requests, least_confidence } = plan;
        let content = match command.output.content {
            OutputContent::Records => "records",
            OutputContent::Trailer => "trailer",
            OutputContent::Summary => "summary",
            OutputContent::IgnoreRevs => "ignore-revs",
        };
        self.add("content", content);
        self.add("format", format.to_possible_value().expect("no format is hidden").get_name());
        self.add("oneline", oneline);
        self.add("top", top);
        self.add("explain", explain);
        match releases {
            ReleaseStage::Skip => self.add("releases", "none"),
            ReleaseStage::VerdictAndTop { top } => self.add("releases", top),
            ReleaseStage::VerdictAlone => self.add("releases", "verdict"),
        }
        self.add("pull-requests", shows_pull_requests);
        self.add("min-confidence", least_confidence.name());
    }

    /// Adds the options that say which commits, files and refs count, and the message of `-m`.
    fn add_scope(&mut self, command: &Command) {
        let method = &command.method;
        self.add("strict", command.filter.strict);
        self.add("all-commits", command.filter.all_commits);
        for path in &method.paths {
            self.add("path", escaped(path.as_encoded_bytes()));
        }
        self.add("extensions", &method.extensions);
        self.add("tags", &method.tags);
        self.add("branches", &method.branches);
        match &command.input {
            Input::Uncommitted { message, .. } => self.add("message", message),
            Input::Symptom(symptom) => self.add("message", &symptom.message),
            _ => {}
        }
    }

    /// Adds each repository of the run, since each clone has settings and ignore lists of its own.
    fn add_repositories(&mut self, repositories: &Repositories, jobs: &[Job]) {
        let clones = match repositories {
            Repositories::Current(session) => return self.add_session(session),
            Repositories::Clones(clones) => clones,
        };
        let names: BTreeSet<&str> = jobs.iter().filter_map(Job::repo_name).collect();
        for name in names {
            match clones.open(name) {
                Ok(session) => self.add_session(&session),
                // The records of such a clone say what is wrong with it.
                Err(_) => self.add("repository", "unreadable"),
            }
        }
    }

    fn add_session(&mut self, session: &Session) {
        self.add("repository", "open");
        self.add_options(&session.options);
        for key in keys::all().filter(|key| SETTING_PREFIXES.iter().any(|prefix| key.name.starts_with(prefix))) {
            let name = format!("szz.{}", key.name);
            let values: Vec<_> = session.settings.config.values_of(&name).map(|value| &value.text).collect();
            self.add(&name, values);
        }
        self.add("selection-weights", session.settings.selection_weights_text(session.repo()));
    }

    fn add_options(&mut self, options: &Options) {
        // The last four follow from options and settings that are added as they were written.
        let Options {
            method,
            weights,
            declared,
            blind,
            ignore_revs,
            horizon,
            graph_depth,
            assumed,
            weighs_lines: _,
            roles: _,
            pathspec: _,
            refs: _,
        } = options;
        self.add("algorithm", method.algorithm().name());
        self.add("vulnerability", method.goal() == Goal::Vulnerability);
        self.add("escalate", matches!(method, Method::Consulted { escalate: true, .. }));
        self.add("weights", weights.fingerprint());
        self.add("declared", declared);
        self.add("blind", blind);
        self.add("ignore-revs", hexadecimal(ignore_revs));
        self.add("horizon", horizon);
        self.add("graph-depth", graph_depth);
        self.add("assume", hexadecimal(assumed));
    }

    fn add_reports(&mut self, reports: &BugReports) {
        let BugReports { reported, advisory, date_filter, issues: _ } = reports;
        self.add("reported", reported);
        self.add("date-filter", *date_filter == DateFilter::On);
        if let Some(advisory) = advisory {
            self.add_advisory(advisory);
        }
    }

    fn add_advisory(&mut self, advisory: &Advisory) {
        let Advisory { id, aliases, summary, details, reported, claims, record, warnings } = advisory;
        self.add("advisory.id", id);
        self.add("advisory.aliases", aliases);
        self.add("advisory.summary", summary);
        self.add("advisory.details", details);
        self.add("advisory.reported", reported);
        self.add("advisory.claims", claims);
        self.add("advisory.warnings", warnings);
        if let Some(record) = record {
            self.add("advisory.fixes", &record.fixes);
            self.add("advisory.linked-fixes", &record.linked_fixes);
            self.add("advisory.linked-commits", &record.linked_commits);
            self.add("advisory.modified", record.modified);
            self.add("advisory.repo", &record.repo);
            self.add("advisory.kept", &record.kept);
            self.add("advisory.packages", &record.packages);
        }
    }

    /// Adds what a job says besides naming a fix. The fixes themselves are left out, since each record names its own.
    fn add_job(&mut self, job: &Job) {
        match job {
            Job::Named(entry) => {
                if let Some(reported) = entry.reported {
                    self.add("dated-fix", &entry.name);
                    self.add("dated-fix.reported", reported);
                }
            }
            Job::WithoutCommit { subject, .. } => self.add_symptom(subject),
            Job::Scanned(_) => {}
        }
    }

    fn add_symptom(&mut self, subject: &Subject) {
        let Some(symptom) = subject.symptom() else { return };
        match subject {
            Subject::Lines(_) => self.add("symptom", "lines"),
            Subject::Trace { file_name, .. } => self.add("symptom", ["trace", file_name]),
            Subject::Test(_) => self.add("symptom", "test"),
            Subject::Fix(_) => {}
        }
        self.add("symptom.commit", symptom.commit.to_string());
        for span in &symptom.spans {
            self.add("symptom.path", escaped(span.file.path.bytes()));
            self.add("symptom.blob", span.file.blob.to_string());
            self.add("symptom.lines", [span.lines.start, span.lines.end]);
        }
        self.add("symptom.good", hexadecimal(&symptom.good));
        self.add("symptom.message", &symptom.message);
        self.add("symptom.warnings", &symptom.warnings);
    }

    fn add_test(&mut self, test: &TestOptions) {
        let TestOptions { command, options, good } = test;
        let RunOptions { carries_tests, carry, fails_with, repeat, timeout, fetches_submodules } = options;
        match command {
            TestCommand::Given(text) => self.add("test.command", text),
            TestCommand::OwnTest(_) => self.add("test.own", true),
        }
        self.add("test.carries-tests", carries_tests);
        for path in carry {
            self.add("test.carry", escaped(path.as_os_str().as_encoded_bytes()));
        }
        self.add("test.fails-with", fails_with.as_ref().map(regex::Regex::as_str));
        self.add("test.repeat", repeat);
        self.add("test.timeout-nanoseconds", timeout.map(|timeout| timeout.as_nanos()));
        self.add("test.good", good);
        if *fetches_submodules {
            self.add("test.fetches-submodules", true);
        }
    }
}

fn hexadecimal<'a>(ids: impl IntoIterator<Item = &'a Id>) -> Vec<String> {
    ids.into_iter().map(Id::to_string).collect()
}

/// Spells bytes that need not be UTF-8, so that different ones stay different.
fn escaped(bytes: &[u8]) -> String {
    bytes.escape_ascii().to_string()
}
