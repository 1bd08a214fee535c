//! Passes a command to the module of its action.

use super::command::{Action, Command, Input};
use super::console::Console;
use super::outcome::ActionOutcome;
use super::{backport, check, dataset, eval, graph, list_settings, mcp, results, trace};
use crate::base::error::Result;
use crate::base::platform;

pub fn run(command: &Command, console: &mut Console) -> Result<ActionOutcome> {
    if command.test.is_some() {
        platform::check_commands_can_be_watched()?;
    }
    let completion = match (&command.action, &command.input) {
        (Action::Trace | Action::List, Input::Results(saved)) => results::run(command, saved, console)?,
        (Action::Trace | Action::List, _) => trace::run(command, console)?,
        (Action::Backport { branch, todo }, Input::Results(saved)) => {
            backport::run_saved_plan(command, branch, *todo, saved, console)?
        }
        (Action::Backport { branch, todo }, _) => backport::run_backport(command, branch, *todo, console)?,
        (Action::FixesOf { commit }, _) => backport::run_fixes_of(command, commit, console)?,
        (Action::Check, _) => check::run(command, console)?,
        (Action::Dataset { rows }, _) => dataset::run(command, rows, console)?,
        (Action::Eval(options), _) => eval::run(command, options, console)?,
        (Action::Graph(options), _) => graph::run(options, console)?,
        (Action::ServeMcp, _) => mcp::serve(command.method.declared).map(|()| ActionOutcome::Success)?,
        (Action::ListSettings, _) => list_settings::run(console)?,
    };
    console.finish()?;
    Ok(completion)
}
