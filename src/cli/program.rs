//! Runs the program from its arguments to its exit status.

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use super::args::ParsedArguments;
use super::resolve::{ProgramTask, resolve};
use super::{setup, shorthand};
use crate::base::error::{Error, ErrorKind, Result};
use crate::commands::console::Console;
use crate::commands::{self, ActionOutcome};

// These are the exit statuses, which are git's own where git has one.
const SUCCESS: u8 = 0;
const SOME_FAILED: u8 = 1;
const FATAL: u8 = 128;
const USAGE: u8 = 129;
/// A shell reports this plus the signal's number for a command that a signal ended.
const SIGNAL_BASE: u8 = 128;
/// A shell reports this for a command that SIGPIPE ended, as it ends git.
const CLOSED_PIPE: u8 = 141;

/// Runs `git szz` with these arguments, the program's name first, and returns its exit status.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    let arguments = shorthand::spelt_out(arguments.into_iter().map(Into::into).collect());
    let parsed = match ParsedArguments::parse(&arguments) {
        Ok(parsed) => parsed,
        Err(error)
            if error.kind() == clap::error::ErrorKind::DisplayHelp && shorthand::asks_for_short_help(&arguments) =>
        {
            let _ = std::io::stdout().write_all(shorthand::SHORT_HELP.as_bytes());
            return ExitCode::from(SUCCESS);
        }
        // Clap hands over the help text and the version as errors too.
        Err(error) => {
            let _ = error.print();
            return ExitCode::from(if error.use_stderr() { USAGE } else { SUCCESS });
        }
    };
    let mut console = Console::new();
    let status = match execute(&parsed, &mut console) {
        Ok(ActionOutcome::Success) => SUCCESS,
        Ok(ActionOutcome::SomeFailed) => SOME_FAILED,
        Err(error) => report_error(&error, &mut console),
    };
    console.close();
    ExitCode::from(status)
}

fn execute(parsed: &ParsedArguments, console: &mut Console) -> Result<ActionOutcome> {
    match resolve(parsed)? {
        ProgramTask::Run(command) => commands::run(&command, console),
        ProgramTask::Setup(options) => setup::run(options, console).map(|()| ActionOutcome::Success),
    }
}

/// Prints the error that ended the run, and returns the exit status for it.
fn report_error(error: &Error, console: &mut Console) -> u8 {
    let status = match error.kind {
        ErrorKind::ClosedPipe => return CLOSED_PIPE,
        ErrorKind::Usage => USAGE,
        ErrorKind::Signal(signal) => SIGNAL_BASE + signal,
        ErrorKind::Fatal | ErrorKind::Damaged => FATAL,
    };
    if error.kind == ErrorKind::Usage {
        console.error(&error.message)
    } else {
        console.fatal(&error.message)
    }
    console.hints(&error.hints);
    status
}
