//! Arguments, settings, colour, pager and progress: the only code that prints.

mod advised;
mod args;
mod console;
mod dataset;
mod digest;
mod display;
mod eval;
mod eval_selection;
mod graph;
mod idle;
mod jobs;
mod labels;
mod list_settings;
mod maintain;
mod mine;
mod mode;
mod oracle;
mod output_file;
mod progress;
mod proving;
mod range;
mod results;
mod resume;
mod setup;
mod symptom;
mod worker;
mod workspace;
mod writers;

use std::ffi::OsString;
use std::process::ExitCode;

use crate::base::error::{ErrorKind, Result};
use args::{Invocation, Subcommand};
use console::Console;

const SOME_FAILED: u8 = 1;
const FATAL: u8 = 128;
const USAGE: u8 = 129;
/// What a shell reports for a command that SIGPIPE ended, as it ends git.
const CLOSED_PIPE: u8 = 141;

/// Runs `git szz` with these arguments, the program's name first, and returns its exit status.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    let invocation = match Invocation::parse(arguments) {
        Ok(invocation) => invocation,
        Err(error) => {
            let _ = error.print();
            return ExitCode::from(if error.use_stderr() { USAGE } else { 0 });
        }
    };
    let mut console = Console::new();
    let status = match dispatch(&invocation, &mut console) {
        Ok(status) => status,
        Err(error) if error.kind == ErrorKind::ClosedPipe => CLOSED_PIPE,
        Err(error) => {
            let usage = error.kind == ErrorKind::Usage;
            console.say(if usage { "error" } else { "fatal" }, &error.message);
            console.hints(&error.hints);
            match error.kind {
                ErrorKind::Usage => USAGE,
                ErrorKind::Signal(signal) => FATAL + signal,
                _ => FATAL,
            }
        }
    };
    console.close();
    ExitCode::from(status)
}

fn dispatch(invocation: &Invocation, console: &mut Console) -> Result<u8> {
    if let Some(subcommand) = &invocation.args.subcommand {
        console.warnings(&idle::warnings_of(subcommand, invocation));
    }
    if let Some(Subcommand::Eval(args::Eval { fit: Some(path), .. })) = &invocation.args.subcommand {
        // The weights that fitting starts from are meant to be replaced by it.
        output_file::refuse_overwriting(path, invocation.files_besides(&["fit", "weights"]))?;
    }
    let all_ran = match &invocation.args.subcommand {
        None if invocation.args.list_settings => list_settings::run(console).map(|()| true)?,
        None if invocation.args.output.dataset => dataset::run(invocation, console)?,
        None if !invocation.args.choice.results.is_empty() => results::run(invocation, console)?,
        None => mine::run(invocation, console)?,
        Some(Subcommand::Eval(args)) if args.selection => {
            eval_selection::run(args, invocation, console).map(|()| true)?
        }
        Some(Subcommand::Eval(args)) => eval::run(args, invocation, console)?,
        Some(Subcommand::Graph(args)) => graph::run(args, console).map(|()| true)?,
        Some(Subcommand::Mcp(_)) => crate::commands::mcp::serve(invocation.flag("declared")).map(|()| true)?,
        Some(Subcommand::Setup(args)) => setup::run(args, console).map(|()| true)?,
    };
    console.finish()?;
    Ok(if all_ran { 0 } else { SOME_FAILED })
}
