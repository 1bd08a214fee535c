//! Holds the table of which options each kind of run reads, and warns of those that were given in vain.
//! It is a warning and not an error, since scripts may pass the same options to every run.

use super::command::{Action, Command, EvalOptions, Input, OptionName, OutputContent};
use super::output::OutputPlan;
use crate::data::{Algorithm, Method};
use crate::report::Format;

/// One fact about a run that leaves some options unread, such as its action or its format.
#[derive(Clone, Copy)]
enum RunTrait {
    List,
    ListInText,
    Backport,
    BackportInText,
    BackportTodo,
    Check,
    Dataset,
    DatasetInJson,
    Trailer,
    Summary,
    SummaryInText,
    IgnoreRevs,
    Oneline,
    Format(Format),
    Lines,
    StackTrace,
    OutsideRange,
    SavedResults,
    SavedResultsInCsv,
    AssumedCulprit,
    UnweightedMethod(Algorithm),
    PublishedMethod(Algorithm),
    EvalWithoutFitting,
    EvalOfUnweightedMethods,
    EvalFittingAlone,
}

impl RunTrait {
    /// The table. A run reads every option but those in the rows of its traits. Each row begins with the words that
    /// end its warning.
    #[rustfmt::skip]
    fn unread_options(self) -> (String, &'static [OptionName]) {
        use OptionName::*;
        use crate::report::Format::{Csv, Html, Json, Markdown, Osv, Pyszz, Text};

        let with_algorithm = |algorithm: crate::data::Algorithm| format!("with --algorithm={}", algorithm.name());
        let (words, unread): (&str, &[OptionName]) = match self {
            // These rows are the actions.
            Self::List => ("with --list", &[
                Algorithm, Escalate, Weights, Vulnerability, IgnoreRev, IgnoreRevsFile, Assume, Releases, Tags, Branches,
                ShowPatch, Top, Date, MinConfidence, Oneline,
            ]),
            Self::ListInText => ("with --list in text", &[Reported]),
            Self::Backport => ("with --backport", &[Releases, Tags, Branches, ShowPatch, Date]),
            Self::BackportInText => ("with --backport in text", &[MinConfidence, Explain, Top]),
            Self::BackportTodo => ("with --todo", &[Color, Abbrev]),
            Self::Check => ("with --check", &[Releases, Tags, Branches, Oneline, ShowPatch, Explain, Top, Date, Issues, Declared]),
            Self::Dataset => ("with --dataset", &[Releases, Tags, Branches, Explain, Top]),
            Self::DatasetInJson => ("with --dataset", &[Oneline, ShowPatch, Color, Abbrev, Date]),
            Self::EvalWithoutFitting => ("without --fit or --cross-validate", &[Fresh, Harvest]),
            Self::EvalOfUnweightedMethods => ("with these methods", &[Weights]),
            Self::EvalFittingAlone => ("with --fit alone", &[Misses, Format]),

            // These rows are the outputs.
            Self::Trailer => ("with --trailer", &[Releases, Tags, Branches, Oneline, ShowPatch, Explain, Top, Color, Date]),
            Self::Summary => ("with --summary", &[Releases, Branches, Oneline, ShowPatch, Explain, Date]),
            Self::SummaryInText => ("with --summary", &[Top]),
            Self::IgnoreRevs => ("with --suggest-ignore-revs", &[
                Releases, Tags, Branches, Oneline, ShowPatch, Explain, Top, Color, Abbrev, Date,
            ]),
            Self::Oneline => ("with --oneline", &[MinConfidence, ShowPatch, Explain, Top, Date]),
            Self::Format(Text) => ("with --format=text", &[MinConfidence]),
            Self::Format(Markdown) => ("with --format=markdown", &[MinConfidence, Oneline, ShowPatch, Color]),
            Self::Format(Json) => ("with --format=json", &[MinConfidence, Oneline, ShowPatch, Color, Abbrev, Date]),
            Self::Format(Csv) => ("with --format=csv", &[Oneline, ShowPatch, Explain, Color, Abbrev, Date]),
            Self::Format(Html) => ("with --format=html", &[Oneline, ShowPatch, Explain, Color, Abbrev, Date]),
            Self::Format(Osv) => ("with --format=osv", &[MinConfidence, Oneline, ShowPatch, Explain, Top, Color, Abbrev, Date]),
            Self::Format(Pyszz) => ("with --format=pyszz", &[
                Releases, Tags, Branches, Oneline, ShowPatch, Explain, Top, Color, Abbrev, Date,
            ]),

            // These rows are the inputs.
            Self::Lines => ("with -L", &[AllCommits, MaxCount, Author]),
            Self::StackTrace => ("with --trace", &[AllCommits, MaxCount, Author]),
            Self::OutsideRange => ("outside a range", &[Strict]),
            Self::SavedResults => ("with --results", &[
                Algorithm, Escalate, Weights, IgnoreRev, IgnoreRevsFile, Vulnerability, Advisory, Reported, Issues, Assume,
                Releases, Branches, AllCommits, Extensions,
            ]),
            Self::SavedResultsInCsv => ("with --results", &[Tags]),

            // These rows are the methods.
            Self::AssumedCulprit => ("with --assume", &[Algorithm, Escalate, Weights, IgnoreRev, IgnoreRevsFile, Top]),
            Self::UnweightedMethod(algorithm) => (&with_algorithm(algorithm), &[Weights]),
            Self::PublishedMethod(algorithm) => (&with_algorithm(algorithm), &[Weights, IgnoreRev, IgnoreRevsFile]),
        };
        (words.to_owned(), unread)
    }
}

/// Returns the warnings for a run that traces or lists fixes. `method` is `None` when each clone's settings choose it.
pub fn warnings(command: &Command, plan: &OutputPlan, method: Option<Method>) -> Vec<String> {
    let mut traits = Vec::from_iter(action_trait(command));
    if matches!(command.action, Action::Backport { todo: Some(_), .. }) {
        traits.push(RunTrait::BackportTodo);
    }
    traits.push(format_trait(command, plan));
    if !command.method.assume.is_empty() {
        traits.push(RunTrait::AssumedCulprit);
    }
    if let Input::Symptom(symptom) = &command.input {
        if !symptom.lines.is_empty() {
            traits.push(RunTrait::Lines);
        }
        if symptom.trace_file.is_some() {
            traits.push(RunTrait::StackTrace);
        }
    }
    traits.extend(method.and_then(method_trait));
    if !matches!(command.input, Input::Range(_) | Input::LeftToAction) {
        traits.push(RunTrait::OutsideRange);
    }
    warn_of_unread(command, &traits)
}

/// Returns the warnings for a run that reads saved results.
pub fn warnings_for_results(command: &Command, plan: &OutputPlan) -> Vec<String> {
    let mut traits = vec![RunTrait::SavedResults];
    if plan.format == Format::Csv {
        traits.push(RunTrait::SavedResultsInCsv);
    }
    traits.extend(action_trait(command));
    traits.push(format_trait(command, plan));
    warn_of_unread(command, &traits)
}

/// Returns the warnings for `git szz eval`.
pub fn warnings_for_eval(command: &Command, eval: &EvalOptions) -> Vec<String> {
    let uses_weights = |algorithm: &Algorithm| *algorithm == Algorithm::Auto || algorithm.asks_a_model();
    let mut traits = Vec::new();
    if !eval.fit.is_wanted() {
        traits.push(RunTrait::EvalWithoutFitting);
        if !eval.algorithms.is_empty() && !eval.algorithms.iter().any(uses_weights) {
            traits.push(RunTrait::EvalOfUnweightedMethods);
        }
    } else if eval.algorithms.is_empty() && !eval.fit.cross_validate {
        traits.push(RunTrait::EvalFittingAlone);
    }
    warn_of_unread(command, &traits)
}

/// Names each unread option once, with the first of the traits that leaves it unread.
fn warn_of_unread(command: &Command, traits: &[RunTrait]) -> Vec<String> {
    let mut given = command.typed.options.clone();
    let mut warnings = Vec::new();
    for run_trait in traits {
        let (words, unread) = run_trait.unread_options();
        for option in given.extract_if(.., |option| unread.contains(option)) {
            warnings.push(format!("{option} has no effect {words}"));
        }
    }
    warnings
}

fn action_trait(command: &Command) -> Option<RunTrait> {
    match command.action {
        Action::Trace => match command.output.content {
            OutputContent::Records => None,
            OutputContent::Trailer => Some(RunTrait::Trailer),
            OutputContent::Summary => Some(RunTrait::Summary),
            OutputContent::IgnoreRevs => Some(RunTrait::IgnoreRevs),
        },
        Action::List => Some(RunTrait::List),
        Action::Backport { .. } => Some(RunTrait::Backport),
        Action::Check => Some(RunTrait::Check),
        Action::Dataset { .. } => Some(RunTrait::Dataset),
        Action::FixesOf { .. } | Action::Eval(_) | Action::Graph(_) | Action::ServeMcp | Action::ListSettings => None,
    }
}

fn format_trait(command: &Command, plan: &OutputPlan) -> RunTrait {
    match (plan.format, &command.action) {
        (Format::Text, _) if command.output.content == OutputContent::Summary => RunTrait::SummaryInText,
        (Format::Text, Action::Backport { .. }) => RunTrait::BackportInText,
        (Format::Text, Action::List) => RunTrait::ListInText,
        (Format::Text, _) if plan.oneline => RunTrait::Oneline,
        (Format::Json, Action::Dataset { .. }) => RunTrait::DatasetInJson,
        (format, _) => RunTrait::Format(format),
    }
}

fn method_trait(method: Method) -> Option<RunTrait> {
    match method {
        Method::Fitted(_) | Method::Consulted { .. } => None,
        Method::Semantic | Method::Classic | Method::Graph => Some(RunTrait::UnweightedMethod(method.algorithm())),
        Method::Published(_) => Some(RunTrait::PublishedMethod(method.algorithm())),
    }
}
