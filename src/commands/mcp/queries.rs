//! The tools that stand for a whole command line. None of them runs anything, so `--run` is not among them.

use super::server::{ROOM, Server, fix_named};
use crate::base::error::{Context, Error, Result};
use crate::commands::backport::{self, Examiner, Scope};
use crate::data::Analysis;
use crate::engine::gather::Complaint;
use crate::input::Source;
use crate::render::{Look, json_line};
use crate::report::{Json, PlanWriter, Record};
use crate::session::pipeline::Pipeline;
use crate::session::settings::{Choices, Settings};
use crate::stages::llm::tools::arguments::Kind::{List, Number, Switch, Text};
use crate::stages::llm::tools::arguments::{Arguments, Parameter, optional, required};
use crate::stages::llm::tools::paged;

const SHOWN: usize = 5;

pub struct Query {
    pub name: &'static str,
    pub description: &'static str,
    pub parameters: &'static [Parameter],
    pub run: fn(&Server, &Arguments<'_>) -> Result<String>,
}

impl Query {
    pub fn named(name: &str) -> Option<&'static Self> {
        QUERIES.iter().find(|query| query.name == name)
    }
}

pub const FIX: Parameter =
    optional("fix", Text).described("The fix: a revision, \"staged\" or \"worktree\". HEAD by default.");
const VULNERABILITY: Parameter = optional("vulnerability", Switch).described("Look for where the flaw first existed.");
const SKIP: Parameter = optional("skip", Number).described("Lines of a long answer to pass over.");
const BAD: Parameter = optional("commit", Text).described("A revision that has the bug. HEAD by default.");
const GOOD: Parameter = optional("good", List).described("Revisions that do not have the bug.");
const MESSAGE: Parameter = optional("message", Text).described("A few words on what goes wrong.");

pub static QUERIES: &[Query] = &[
    Query {
        name: "analyze",
        description: "The whole offline analysis of a fix as JSON: the culprit, its confidence, its evidence and the best other candidates. Start here.",
        parameters: &[VULNERABILITY, SKIP, FIX],
        run: analyze,
    },
    Query {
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
    Query {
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
    Query {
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
    Query {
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

fn pipeline(server: &Server, arguments: &Arguments<'_>) -> Result<Pipeline> {
    let (tags, assume) = (arguments.list("tags"), arguments.list("assume"));
    server.pipeline(Choices { vulnerability: arguments.is_set("vulnerability"), tags, assume, ..Choices::default() })
}

fn analyze(server: &Server, arguments: &Arguments<'_>) -> Result<String> {
    let pipeline = pipeline(server, arguments)?;
    let analysis = pipeline.analyze(&fix_named(pipeline.repo(), arguments)?.into(), true).succeeded()?;
    as_record(&pipeline, pipeline.with_arrivals(analysis, false), arguments)
}

fn affected_releases(server: &Server, arguments: &Arguments<'_>) -> Result<String> {
    let pipeline = pipeline(server, arguments)?;
    let mut analysis = pipeline.analyze(&fix_named(pipeline.repo(), arguments)?.into(), true).succeeded()?;
    analysis.candidates.truncate(analysis.verdict.len());
    as_record(&pipeline, pipeline.with_releases(analysis, 0)?, arguments)
}

fn analyze_symptom(server: &Server, arguments: &Arguments<'_>) -> Result<String> {
    let pipeline = pipeline(server, arguments)?;
    let complaint = Complaint {
        lines: arguments.list("lines"),
        trace: arguments.text("trace").map(|text| Source { name: "the trace".into(), text: text.into() }),
        commit: arguments.text("commit").map(str::to_owned),
        good: arguments.list("good"),
        message: arguments.text("message").unwrap_or_default().to_owned(),
    };
    let analysis = pipeline.analyze(&complaint.locate(pipeline.repo(), &pipeline.options)?, true).succeeded()?;
    as_record(&pipeline, analysis, arguments)
}

fn backport_plan(server: &Server, arguments: &Arguments<'_>) -> Result<String> {
    let pipeline = pipeline(server, arguments)?;
    let (repo, branch, fixes) = (pipeline.repo(), arguments.given("branch"), arguments.list("fixes"));
    let scope = match (arguments.text("since"), arguments.text("until"), fixes.is_empty()) {
        (None, None, true) => Scope::SinceFork,
        (None, None, false) => Scope::Fixes(fixes.iter().map(|name| repo.resolve(name)).collect::<Result<_>>()?),
        (since, until, true) => {
            let (from, to) = (repo.resolve(since.unwrap_or(branch))?, repo.resolve(until.unwrap_or("HEAD"))?);
            Scope::Range(repo.range(&[to], &[from])?)
        }
        (_, _, false) => return Err(Error::new("give either 'fixes' or a range, not both")),
    };
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let examiner = Examiner::new(&pipeline, Settings::of(repo)?.selector(repo, None)?, threads);
    let plan = backport::plan(&examiner, branch, scope, &mut |_, _| {})?;
    let writer = PlanWriter { repo, plan: &plan, look: Look::default() };
    let warnings: String = plan.warnings.iter().map(|warning| format!("warning: {warning}\n")).collect();
    Ok(paged(&format!("{}\n{warnings}\n{}", writer.totals(), writer.text(false)?), arguments.skip(), 2 * ROOM))
}

/// One line of JSON if that fits, and else pages of it spread over lines.
fn as_record(pipeline: &Pipeline, mut analysis: Analysis, arguments: &Arguments<'_>) -> Result<String> {
    analysis.candidates.truncate(SHOWN.max(analysis.verdict.len()));
    analysis.candidates.iter_mut().for_each(|candidate| candidate.lines.truncate(SHOWN));
    analysis.skipped.truncate(2 * SHOWN);
    if pipeline.options.blind {
        analysis.subject = pipeline.repo().blinded(&analysis.subject)?;
    }
    let (record, json) = (Record::alone(pipeline.repo(), &analysis), Json { top: SHOWN, explain: false });
    let line = json_line(&json.wire(&record));
    if line.len() <= 2 * ROOM {
        return Ok(line);
    }
    let spread = serde_json::to_string_pretty(&json.wire(&record)).context(|| "cannot write JSON")?;
    Ok(paged(&spread, arguments.skip(), 2 * ROOM))
}
