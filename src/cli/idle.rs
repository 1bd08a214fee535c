//! Options that change nothing in the run at hand. Each is named in a warning, since scripts may pass them to every run.

use super::args::{Invocation, Subcommand, When};
use super::jobs::Origin;
use super::mode::Mode;
use super::writers::Shape;
use crate::data::{Algorithm, Method};
use crate::report::Format;

/// What a run is, as far as options depend on it.
pub struct Run<'a> {
    pub shape: &'a Shape,
    /// `None` when each clone's settings choose it.
    pub method: Option<Method>,
    pub origin: Origin,
}

/// One of the choices that make a run: how to name it, and the options that it leaves idle.
type Choice = (String, &'static [&'static str]);

pub fn warnings(invocation: &Invocation, run: &Run<'_>) -> Vec<String> {
    let (args, shape) = (&invocation.args, run.shape);
    let chosen = |is_chosen: bool, option: &str, idle| is_chosen.then(|| (format!("with {option}"), idle));
    let walking = &["all-commits", "max-count", "author"][..];
    let choices = [
        of_mode(shape.mode),
        chosen(args.reach.todo.is_some(), "--todo", &["color", "abbrev"][..]),
        of_format(shape),
        chosen(!args.reach.assume.is_empty(), "--assume", TRACING),
        chosen(!args.symptom.lines.is_empty(), "-L", walking),
        chosen(args.symptom.trace.is_some(), "--trace", walking),
        run.method.map(of_method),
        of_origin(run.origin),
    ];
    named(invocation, choices.into_iter().flatten())
}

/// The same for `--results`.
#[rustfmt::skip]
pub fn warnings_of_saved(invocation: &Invocation, shape: &Shape) -> Vec<String> {
    let saved: Choice = ("with --results".into(), &[
        "algorithm", "escalate", "weights", "ignore-rev", "ignore-revs-file", "vulnerability", "advisory", "reported",
        "issues", "assume", "releases", "branches", "all-commits", "extensions",
    ]);
    let table = (shape.format == Format::Csv).then(|| (saved.0.clone(), &["tags"][..]));
    named(invocation, [Some(saved), table, of_mode(shape.mode), of_format(shape)].into_iter().flatten())
}

/// The same for a subcommand.
pub fn warnings_of(subcommand: &Subcommand, invocation: &Invocation) -> Vec<String> {
    let Subcommand::Eval(eval) = subcommand else { return Vec::new() };
    let is_weighted = |algorithm: &Algorithm| *algorithm == Algorithm::Auto || algorithm.asks_a_model();
    let mut choices: Vec<Choice> = Vec::new();
    if eval.fit.is_none() && !eval.cross_validate {
        choices.push(("without --fit or --cross-validate".into(), &["fresh", "harvest"]));
        if !eval.algorithm.is_empty() && !eval.algorithm.iter().any(is_weighted) {
            choices.push(("with these methods".into(), &["weights"]));
        }
    } else if eval.algorithm.is_empty() && !eval.cross_validate {
        choices.push(("with --fit alone".into(), &["misses", "format"]));
    }
    named(invocation, choices)
}

fn named(invocation: &Invocation, choices: impl IntoIterator<Item = Choice>) -> Vec<String> {
    let mut given = invocation.given();
    // Asking for something to be left out is never in vain.
    given.retain(|&option| option != "color" || invocation.args.output.display.color != Some(When::Never));
    let mut warnings = Vec::new();
    for (choice, idle) in choices {
        let found = given.extract_if(.., |option| idle.contains(option));
        warnings.extend(found.map(|option| format!("--{option} has no effect {choice}")));
    }
    warnings
}

const TRACING: &[&str] = &["algorithm", "escalate", "weights", "ignore-rev", "ignore-revs-file", "top"];

#[rustfmt::skip]
fn of_mode(mode: Mode) -> Option<Choice> {
    let (option, idle): (_, &[_]) = match mode {
        Mode::Report | Mode::FixesOf => return None,
        Mode::Backport => ("--backport", &["releases", "tags", "branches", "show-patch", "date"]),
        Mode::Check => ("--check", &[
            "releases", "tags", "branches", "oneline", "show-patch", "explain", "top", "date", "issues", "declared",
        ]),
        Mode::List => ("--list", &[
            "algorithm", "escalate", "weights", "vulnerability", "ignore-rev", "ignore-revs-file", "assume", "releases",
            "tags", "branches", "show-patch", "top", "date", "min-confidence", "oneline",
        ]),
        Mode::Dataset => ("--dataset", &["releases", "tags", "branches", "explain", "top"]),
        Mode::Trailer => ("--trailer", &[
            "releases", "tags", "branches", "oneline", "show-patch", "explain", "top", "color", "date",
        ]),
        Mode::Summary => ("--summary", &["releases", "branches", "oneline", "show-patch", "explain", "date"]),
        Mode::SuggestIgnoreRevs => ("--suggest-ignore-revs", &[
            "releases", "tags", "branches", "oneline", "show-patch", "explain", "top", "color", "abbrev", "date",
        ]),
    };
    Some((format!("with {option}"), idle))
}

#[rustfmt::skip]
fn of_format(shape: &Shape) -> Option<Choice> {
    let (option, idle): (_, &[_]) = match shape.format {
        Format::Text if shape.mode == Mode::Summary => ("--summary", &["top"]),
        Format::Text if shape.mode == Mode::Backport => ("--backport in text", &["min-confidence", "explain", "top"]),
        Format::Text if shape.mode == Mode::List => ("--list in text", &["reported"]),
        Format::Text if shape.oneline => ("--oneline", &["min-confidence", "show-patch", "explain", "top", "date"]),
        Format::Text => ("--format=text", &["min-confidence"]),
        Format::Json if shape.mode == Mode::Dataset => ("--dataset", &["oneline", "show-patch", "color", "abbrev", "date"]),
        Format::Json => ("--format=json", &["min-confidence", "oneline", "show-patch", "color", "abbrev", "date"]),
        Format::Csv => ("--format=csv", &["oneline", "show-patch", "explain", "color", "abbrev", "date"]),
        Format::Html => ("--format=html", &["oneline", "show-patch", "explain", "color", "abbrev", "date"]),
        Format::Osv => ("--format=osv", &["min-confidence", "oneline", "show-patch", "explain", "top", "color", "abbrev", "date"]),
        Format::Pyszz => ("--format=pyszz", &[
            "releases", "tags", "branches", "oneline", "show-patch", "explain", "top", "color", "abbrev", "date",
        ]),
    };
    Some((format!("with {option}"), idle))
}

fn of_method(method: Method) -> Choice {
    let idle: &[_] = match method {
        Method::Fitted(_) | Method::Consulted { .. } => &[],
        Method::Semantic | Method::Classic | Method::Graph => &["weights"],
        Method::Published(_) => &["weights", "ignore-rev", "ignore-revs-file"],
    };
    (format!("with --algorithm={}", method.algorithm().name()), idle)
}

fn of_origin(origin: Origin) -> Option<Choice> {
    (!matches!(origin, Origin::Range | Origin::Implied)).then(|| ("outside a range".into(), &["strict"][..]))
}
