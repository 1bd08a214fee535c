//! Defines the tools that each stand for a whole command line. None of them runs anything, so `--run` is not among them.

use super::server::{ANSWER_CHARACTERS, McpServer, requested_fix};
use crate::base::error::{Context, Error, Result};
use crate::commands::backport::{self, FixFinder, PlanScope};
use crate::data::{Analysis, Subject};
use crate::engine::gather::BugDescription;
use crate::input::InputFile;
use crate::render::{DisplayStyle, counted, json_line};
use crate::repo::Repo;
use crate::report::{PlanWriter, RecordBuilder, ReportItem};
use crate::session::settings::Choices;
use crate::session::{BugReports, PullRequestStage, ReleaseStage, Session, StagePlan, core_count};
use crate::stages::llm::tools::arguments::ParameterKind::{List, Number, Switch, Text};
use crate::stages::llm::tools::arguments::{Parameter, ToolArguments, optional, required};
use crate::stages::llm::tools::paged;

/// A record is cut to this many candidates, and this many lines for each, to spare the agent's context.
const MAX_SHOWN: usize = 5;
/// A record names at most this many of the commits that were stepped past.
const MAX_SKIPPED_SHOWN: usize = 10;
/// A whole analysis may be twice as long as the answer of another tool.
const PAGE_CHARACTERS: usize = 2 * ANSWER_CHARACTERS;

/// A tool that runs a whole analysis or plan, as opposed to one that only shows a piece of history.
pub struct AnalysisQuery {
    pub name: &'static str,
    pub description: &'static str,
    pub parameters: &'static [Parameter],
    pub run: fn(&McpServer, &ToolArguments<'_>) -> Result<String>,
}

pub const FIX: Parameter =
    optional("fix", Text).described("The fix: a revision, \"staged\" or \"worktree\". HEAD by default.");
const VULNERABILITY: Parameter = optional("vulnerability", Switch).described("Look for where the flaw first existed.");
const SKIP: Parameter = optional("skip", Number).described("Lines of a long answer to pass over.");
const BAD: Parameter = optional("commit", Text).described("A revision that has the bug. HEAD by default.");
const GOOD: Parameter = optional("good", List).described("Revisions that do not have the bug.");
const MESSAGE: Parameter = optional("message", Text).described("A few words on what goes wrong.");

/// Every query, in the order in which the client sees them.
pub static QUERIES: &[AnalysisQuery] = &[
    AnalysisQuery {
        name: "analyze",
        description: "The whole offline analysis of a fix as JSON: the culprit, its confidence, its evidence and the best other candidates. If fix.doubt is there, the commit may be no fix, and the confidence holds only if it is one. Start here.",
        parameters: &[VULNERABILITY, SKIP, FIX],
        run: analyze,
    },
    AnalysisQuery {
        name: "affected_releases",
        description: "The culprit of a fix, with the tags that have the bug, the first fixed tags, and the branches that still need the fix.",
        parameters: &[
            VULNERABILITY,
            optional("tags", Text).described("A glob of the tags that are releases."),
            optional("assume", Text).described("A culprit that is already known."),
            SKIP,
            FIX,
        ],
        run: affected_releases,
    },
    AnalysisQuery {
        name: "analyze_lines",
        description: "For a bug with no fix yet: the commits that most likely broke these lines, as git szz -L.",
        parameters: &[
            required("lines", List).described("Each is <start>,<end>:<file>, :<function>:<file> or <file>:<line>."),
            BAD,
            GOOD,
            MESSAGE,
            SKIP,
        ],
        run: analyze_symptom,
    },
    AnalysisQuery {
        name: "analyze_trace",
        description: "For a bug with no fix yet: the commits that most likely broke the code in a stack trace or a compiler's error, as git szz --trace.",
        parameters: &[
            required("trace", Text).described("The text itself, not a file's name."),
            BAD,
            GOOD,
            MESSAGE,
            SKIP,
        ],
        run: analyze_symptom,
    },
    AnalysisQuery {
        name: "backport_plan",
        description: "Which fixes a stable branch needs, whether each applies, and what must go with it, as git szz --backport. Nothing is picked.",
        parameters: &[
            required("branch", Text).described("The stable branch."),
            optional("since", Text).described("Only fixes after this revision. By default all that the branch lacks."),
            optional("until", Text).described("Only fixes up to this revision. HEAD by default."),
            optional("fixes", List).described("These commits, in place of a range."),
            SKIP,
        ],
        run: backport_plan,
    },
];

fn start_session(server: &McpServer, arguments: &ToolArguments<'_>) -> Result<Session> {
    server.session(Choices {
        vulnerability: arguments.is_set("vulnerability"),
        tags: arguments.list("tags"),
        assume: arguments.list("assume"),
        ..Choices::default()
    })
}

fn analyze(server: &McpServer, arguments: &ToolArguments<'_>) -> Result<String> {
    let session = start_session(server, arguments)?;
    let subject = requested_fix(&session, arguments)?.into();
    answer(&session, subject, StagePlan { pull_request: PullRequestStage::Find, ..StagePlan::default() }, arguments)
}

fn affected_releases(server: &McpServer, arguments: &ToolArguments<'_>) -> Result<String> {
    let session = start_session(server, arguments)?;
    let subject = requested_fix(&session, arguments)?.into();
    answer(&session, subject, StagePlan { releases: ReleaseStage::VerdictAlone, ..StagePlan::default() }, arguments)
}

fn analyze_symptom(server: &McpServer, arguments: &ToolArguments<'_>) -> Result<String> {
    let session = start_session(server, arguments)?;
    let subject = session.locate_symptom(&BugDescription {
        lines: arguments.list("lines"),
        trace: arguments.text("trace").map(|text| InputFile { name: "the trace".into(), text: text.into() }),
        commit: arguments.text("commit").map(str::to_owned),
        good: arguments.list("good"),
        message: arguments.text("message").unwrap_or_default().to_owned(),
    })?;
    answer(&session, subject, StagePlan { pull_request: PullRequestStage::Find, ..StagePlan::default() }, arguments)
}

fn backport_plan(server: &McpServer, arguments: &ToolArguments<'_>) -> Result<String> {
    let session = start_session(server, arguments)?;
    let repo = session.repo();
    let branch = arguments.required_text("branch");
    let scope = backport_scope(repo, branch, arguments)?;
    let no_reports = BugReports::default();
    let finder = FixFinder::new(&session, session.settings.selector(repo, None)?, &no_reports, core_count())?;
    let plan = backport::plan(&finder, branch, scope, None, &mut |_, _| {})?;
    let records = RecordBuilder { top: RecordBuilder::DEFAULT_TOP, explain: false }.build_plan(repo, &plan, "");
    let writer = PlanWriter::new(repo, &records, DisplayStyle::default());
    let warnings: String = plan.warnings.iter().map(|warning| format!("warning: {warning}\n")).collect();
    let scanned = counted(plan.scanned, "commit", "commits");
    let text = format!("{scanned} scanned, {}\n{warnings}\n{}", writer.totals(), writer.full_text()?);
    Ok(paged(&text, arguments.skip(), PAGE_CHARACTERS))
}

fn backport_scope(repo: &Repo, branch: &str, arguments: &ToolArguments<'_>) -> Result<PlanScope> {
    let since = arguments.text("since");
    let until = arguments.text("until");
    let fixes = arguments.list("fixes");
    if since.is_none() && until.is_none() {
        if fixes.is_empty() {
            return Ok(PlanScope::SinceFork);
        }
        return Ok(PlanScope::Fixes(fixes.iter().map(|name| repo.resolve(name)).collect::<Result<_>>()?));
    }
    if !fixes.is_empty() {
        return Err(Error::new("give either 'fixes' or a range, not both"));
    }
    let from = repo.resolve(since.unwrap_or(branch))?;
    let to = repo.resolve(until.unwrap_or("HEAD"))?;
    Ok(PlanScope::Range(repo.dag().range(&[to], &[from])?))
}

/// Analyses the subject and returns its record: on one line if that fits, and else spread over lines and cut into pages.
fn answer(session: &Session, subject: Subject, plan: StagePlan<'_>, arguments: &ToolArguments<'_>) -> Result<String> {
    let mut analysis = session.examine(subject.into(), &StagePlan { spare_thread: true, ..plan }).succeeded()?;
    shorten(&mut analysis);
    if session.options.blind {
        analysis.subject = session.repo().blinded(&analysis.subject)?;
    }
    let record = RecordBuilder::with_top(MAX_SHOWN).build(&ReportItem::alone(session.repo(), &analysis));
    let line = json_line(&record);
    if line.len() <= PAGE_CHARACTERS {
        return Ok(line);
    }
    let lines = serde_json::to_string_pretty(&record).context(|| "cannot write JSON")?;
    Ok(paged(&lines, arguments.skip(), PAGE_CHARACTERS))
}

fn shorten(analysis: &mut Analysis) {
    analysis.candidates.truncate(MAX_SHOWN.max(analysis.verdict.len()));
    for candidate in &mut analysis.candidates {
        candidate.lines.truncate(MAX_SHOWN);
    }
    analysis.skipped.truncate(MAX_SKIPPED_SHOWN);
}
