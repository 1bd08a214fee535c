//! Resolves the arguments that choose the action.

use super::input::typed_range;
use crate::cli::args::{EvalArgs, GraphArgs, MainArgs};
use crate::commands::command::{Action, EvalOptions, EvalTarget, FitOptions, GraphOptions};
use crate::data::Goal;

/// Returns the action of a command line with no subcommand. Clap has refused one that names two.
pub fn main_action(args: &MainArgs) -> Action {
    if args.list_settings {
        Action::ListSettings
    } else if args.output.list {
        Action::List
    } else if args.output.dataset {
        Action::Dataset { rows: typed_range(args) }
    } else if let Some(branch) = &args.releases.backport {
        Action::Backport { branch: branch.clone(), todo: args.releases.todo }
    } else if let Some(commit) = &args.releases.fixes_of {
        Action::FixesOf { commit: commit.clone() }
    } else if args.releases.check {
        Action::Check
    } else {
        Action::Trace
    }
}

pub fn graph_action(graph: &GraphArgs) -> Action {
    Action::Graph(GraphOptions { fix: graph.fix.clone(), format: graph.format, depth: graph.depth })
}

pub fn eval_action(eval: &EvalArgs) -> Action {
    Action::Eval(Box::new(EvalOptions {
        target: eval_target(eval),
        revisions: eval.range.clone(),
        list: eval.input.clone(),
        algorithms: eval.algorithm.clone(),
        weights: eval.weights.clone(),
        lists_misses: eval.misses,
        format: eval.format,
        fit: FitOptions {
            output: eval.fit.clone(),
            from_scratch: eval.fresh,
            harvest: eval.harvest,
            cross_validate: eval.cross_validate,
            ablate: eval.ablate,
            folds_folder: eval.save_folds.clone(),
        },
    }))
}

fn eval_target(eval: &EvalArgs) -> EvalTarget {
    if let Some(repo_name) = &eval.labels {
        EvalTarget::Labels { repo_name: repo_name.clone() }
    } else if eval.selection {
        EvalTarget::Selection
    } else if eval.lines {
        EvalTarget::Lines
    } else if eval.vulnerability {
        EvalTarget::Fixes(Goal::Vulnerability)
    } else {
        EvalTarget::Fixes(Goal::Regression)
    }
}
