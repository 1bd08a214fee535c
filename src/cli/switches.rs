//! Gives every boolean option its opposite, so that a flag can overrule any setting.

use std::ffi::OsString;

use clap::{Arg, ArgAction, ArgMatches, Command, CommandFactory, FromArgMatches};

use super::args::Args;
use crate::error::Result;
use crate::repo::Config;

pub struct Invocation {
    pub args: Args,
    /// Of the subcommand, when there is one.
    matches: ArgMatches,
}

impl Invocation {
    pub fn parse(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> Result<Self, clap::Error> {
        let matches = command().try_get_matches_from(arguments)?;
        let args = Args::from_arg_matches(&matches)?;
        Ok(Self { args, matches: matches.subcommand().map_or(&matches, |(_, inner)| inner).clone() })
    }

    /// `--name` or `--no-name`, whichever came last.
    pub fn flag(&self, name: &str) -> Option<bool> {
        let given = |id: &str| matches!(self.matches.try_get_one::<bool>(id), Ok(Some(true)));
        if given(name) { Some(true) } else { given(&opposite(name)).then_some(false) }
    }

    /// The flag, else the setting, else false.
    pub fn switch(&self, name: &str, config: &Config, key: &str) -> Result<bool> {
        let setting = config.boolean(key)?;
        Ok(self.flag(name).or(setting).unwrap_or(false))
    }
}

pub fn command() -> Command {
    with_opposites(Args::command()).mut_subcommands(with_opposites)
}

fn with_opposites(command: Command) -> Command {
    let ids: Vec<String> = command.get_arguments().map(|arg| arg.get_id().to_string()).collect();
    let switches = command
        .get_arguments()
        .filter(|arg| matches!(arg.get_action(), ArgAction::SetTrue))
        .map(|arg| arg.get_id().to_string());
    let opposites: Vec<Arg> = switches
        .filter(|id| !ids.contains(&opposite(id)))
        .map(|id| {
            Arg::new(opposite(&id))
                .long(opposite(&id).replace('_', "-"))
                .action(ArgAction::SetTrue)
                .overrides_with(id)
                .hide(true)
        })
        .collect();
    command.args(opposites).args_override_self(true)
}

fn opposite(id: &str) -> String {
    id.strip_prefix("no_").map_or_else(|| format!("no_{id}"), str::to_owned)
}
