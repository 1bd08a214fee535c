//! Gives every boolean option its opposite, so that the command line can overrule any setting.

use clap::{Arg, ArgAction, ArgMatches, Command};

/// The options that can be turned on, turned off with `--no-`, or left to a setting. The one given last counts.
pub struct Switches {
    pub strict: Option<bool>,
    pub escalate: Option<bool>,
    pub declared: Option<bool>,
    pub ignore_revs: Option<bool>,
    pub releases: Option<bool>,
    pub oneline: Option<bool>,
    pub show_patch: Option<bool>,
    pub explain: Option<bool>,
    pub progress: Option<bool>,
}

impl Switches {
    /// Reads the switches of the main command or of a subcommand. One that the subcommand does not have is `None`.
    pub fn read(matches: &ArgMatches) -> Self {
        Self {
            strict: read_switch(matches, "strict"),
            escalate: read_switch(matches, "escalate"),
            declared: read_switch(matches, "declared"),
            ignore_revs: read_switch(matches, "ignore_revs"),
            releases: read_switch(matches, "releases"),
            oneline: read_switch(matches, "oneline"),
            show_patch: read_switch(matches, "show_patch"),
            explain: read_switch(matches, "explain"),
            progress: read_switch(matches, "progress"),
        }
    }
}

fn read_switch(matches: &ArgMatches, id: &str) -> Option<bool> {
    let is_given = |id: &str| matches!(matches.try_get_one::<bool>(id), Ok(Some(true)));
    if is_given(id) {
        Some(true)
    } else if is_given(&opposite(id)) {
        Some(false)
    } else {
        None
    }
}

/// Returns the command with a hidden opposite for each boolean option that has none.
pub fn with_opposites(command: Command) -> Command {
    let mut opposites = Vec::new();
    for switch in command.get_arguments().filter(|arg| matches!(arg.get_action(), ArgAction::SetTrue)) {
        let id = opposite(switch.get_id().as_str());
        if command.get_arguments().all(|arg| arg.get_id() != &id) {
            let long = id.replace('_', "-");
            opposites
                .push(Arg::new(id).long(long).action(ArgAction::SetTrue).overrides_with(switch.get_id()).hide(true));
        }
    }
    command.args(opposites).args_override_self(true)
}

fn opposite(id: &str) -> String {
    id.strip_prefix("no_").map_or_else(|| format!("no_{id}"), str::to_owned)
}
