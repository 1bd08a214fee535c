//! Takes the steps that every form of `git szz eval` begins with.

use super::{labels, methods, selection};
use crate::base::error::Result;
use crate::commands::command::{Command, EvalOptions, EvalTarget};
use crate::commands::console::{Console, refuse_overwriting};
use crate::commands::no_effect;
use crate::commands::outcome::ActionOutcome;

pub fn run(command: &Command, options: &EvalOptions, console: &mut Console) -> Result<ActionOutcome> {
    console.warnings(&no_effect::warnings_for_eval(command, options));
    if let Some(path) = &options.fit.output {
        refuse_overwriting(path, command.typed.input_files.clone())?;
    }
    match &options.target {
        EvalTarget::Fixes(_) | EvalTarget::Lines => methods::run(command, options, console),
        EvalTarget::Selection => selection::run(command, options, console),
        EvalTarget::Labels { repo_name } => labels::print(command, options, repo_name, console),
    }
}
