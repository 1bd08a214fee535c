//! Puts the parts of a `Command` together.

use super::action::{eval_action, graph_action, main_action};
use super::input::{resolve_input, typed_range};
use super::output::resolve_output;
use crate::base::error::{Error, Result};
use crate::cli::args::{EvalArgs, MainArgs, ParsedArguments, SetupArgs, Subcommand};
use crate::commands::command::{
    Action, ColorChoice, Command, FixFilter, Input, OptionName, ReportSources, TypedArguments,
};
use crate::session::settings::{Choices, IgnoreRevsChoices};
use crate::session::{DateFilter, TestCommand, TestOptions, WithoutProof};
use crate::stages::prove::RunOptions;

/// What the program was started for.
pub enum ProgramTask<'a> {
    Run(Box<Command>),
    /// It installs the man page and the completions. That needs the definition of the arguments, which only `cli` has.
    Setup(&'a SetupArgs),
}

pub fn resolve(parsed: &ParsedArguments) -> Result<ProgramTask<'_>> {
    // A subcommand takes none of the main command's options, so those all have their defaults here.
    let main = main_command(parsed)?;
    let command = match &parsed.args.subcommand {
        None => main,
        Some(Subcommand::Eval(eval)) => eval_command(parsed, eval, main),
        Some(Subcommand::Graph(graph)) => Command { action: graph_action(graph), input: Input::LeftToAction, ..main },
        Some(Subcommand::Mcp(_)) => Command { action: Action::ServeMcp, input: Input::LeftToAction, ..main },
        Some(Subcommand::Setup(setup)) => return Ok(ProgramTask::Setup(setup)),
    };
    Ok(ProgramTask::Run(Box::new(command)))
}

fn main_command(parsed: &ParsedArguments) -> Result<Command> {
    let args = &parsed.args;
    let action = main_action(args);
    let input = resolve_input(args, &action);
    let test = test_options(args, &input)?;
    Ok(Command {
        input,
        action,
        output: resolve_output(args, &parsed.switches),
        filter: FixFilter {
            strict: parsed.switches.strict,
            all_commits: args.fixes.all_commits,
            max_count: args.fixes.max_count,
            shard: args.batch.shard,
        },
        method: method_choices(parsed),
        reports: ReportSources {
            reported: args.method.reported.clone(),
            issue_exports: args.method.issues.clone(),
            advisory: args.method.advisory.clone(),
            date_filter: if args.method.no_date_filter { DateFilter::Off } else { DateFilter::On },
        },
        test,
        clones_folder: args.fixes.repos.clone(),
        threads: args.batch.jobs,
        typed: TypedArguments {
            options: typed_options(parsed),
            spellings: parsed.spellings(),
            input_files: parsed.files_besides(&["output"]),
            revisions: typed_range(args),
        },
    })
}

/// Returns the command for `eval`, some of whose options mean what the main command's do.
fn eval_command(parsed: &ParsedArguments, eval: &EvalArgs, mut command: Command) -> Command {
    command.action = eval_action(eval);
    command.input = Input::LeftToAction;
    command.filter.max_count = eval.max_count;
    command.reports.date_filter = if eval.no_date_filter { DateFilter::Off } else { DateFilter::On };
    command.clones_folder = eval.repos.clone();
    command.threads = eval.jobs;
    // The weights that fitting starts from are meant to be replaced by it.
    command.typed.input_files = parsed.files_besides(&["fit", "weights"]);
    command
}

fn method_choices(parsed: &ParsedArguments) -> Choices {
    let ParsedArguments { args, switches, .. } = parsed;
    Choices {
        algorithm: args.method.algorithm,
        vulnerability: args.method.vulnerability || args.method.advisory.is_some(),
        escalate: switches.escalate,
        declared: switches.declared,
        weights: args.method.weights.clone(),
        ignores: IgnoreRevsChoices {
            automatic: switches.ignore_revs,
            revisions: args.method.ignore_rev.clone(),
            files: args.method.ignore_revs_file.clone(),
        },
        explain: switches.explain,
        assume: args.releases.assume.clone(),
        tags: args.releases.tags.clone(),
        branches: args.releases.branches.clone(),
        paths: args.paths.clone(),
        extensions: args.fixes.extensions.clone(),
    }
}

/// Returns the test of `--run` or `--prove`, if there is one. `--run` refuses a range here, before it is walked.
fn test_options(args: &MainArgs, input: &Input) -> Result<Option<TestOptions>> {
    let command = match &args.proving.run {
        Some(text) => TestCommand::Given(text.clone()),
        None if args.proving.prove => TestCommand::OwnTest(without_proof(args, input)),
        None => return Ok(None),
    };
    let is_for_one_fix = !args.proving.prove && args.releases.backport.is_none();
    if is_for_one_fix && let Some(option) = option_that_only_a_plan_can_run_with(args) {
        return Err(Error::usage(format!("the argument '--run <command>' cannot be used with '{option}'")));
    }
    if is_for_one_fix && args.names_several_commits() {
        return Err(Error::usage("--run takes one fix")
            .hint("to search a range with no fix, use --run <command> --good <rev> <commit>"));
    }
    let options = RunOptions {
        carries_tests: !args.proving.no_carry,
        carry: args.proving.carry.clone(),
        fails_with: args.proving.fails_with.clone(),
        repeat: args.proving.repeat.unwrap_or(1),
        timeout: args.proving.run_timeout,
        fetches_submodules: args.proving.fetch_submodules,
    };
    Ok(Some(TestOptions { command, options, good: args.symptom.good.clone() }))
}

/// Returns a given option that goes with `--run` only under `--backport`.
fn option_that_only_a_plan_can_run_with(args: &MainArgs) -> Option<&'static str> {
    let fixes = &args.fixes;
    let options = [
        ("--since", fixes.since.is_some()),
        ("--until", fixes.until.is_some()),
        ("--stdin", fixes.stdin),
        ("--input", fixes.input.is_some()),
        ("--assume", !args.releases.assume.is_empty()),
    ];
    options.into_iter().find_map(|(name, is_given)| is_given.then_some(name))
}

/// A fix that is named alone must be proved, and one among many need not be.
fn without_proof(args: &MainArgs, input: &Input) -> WithoutProof {
    let is_alone = input.is_named_directly() && !args.names_several_commits();
    if is_alone { WithoutProof::Fail } else { WithoutProof::KeepRanking }
}

/// Returns the options that a warning may name as having no effect.
fn typed_options(parsed: &ParsedArguments) -> Vec<OptionName> {
    let mut options: Vec<OptionName> = parsed.long_names().filter_map(OptionName::from_long).collect();
    // Asking for something to be left out is never in vain.
    if parsed.args.output.display.color == Some(ColorChoice::Never) {
        options.retain(|&option| option != OptionName::Color);
    }
    options
}
