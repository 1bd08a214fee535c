//! Gives every boolean option its opposite, so that a flag can overrule any setting.

use std::ffi::OsString;

use clap::{Arg, ArgAction, ArgMatches, Command, CommandFactory, FromArgMatches};

use super::Args;
use crate::settings::{Choices, Ignores};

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

    /// What the options say about the method; the rest is left to the settings.
    pub fn choices(&self) -> Choices {
        let (method, reach) = (&self.args.method, &self.args.reach);
        Choices {
            algorithm: method.algorithm,
            vulnerability: method.vulnerability || method.advisory.is_some(),
            escalate: self.flag("escalate"),
            declared: self.flag("declared"),
            weights: method.weights.clone(),
            ignores: Ignores {
                automatic: self.flag("ignore_revs"),
                revisions: method.ignore_rev.clone(),
                files: method.ignore_revs_file.clone(),
            },
            explain: self.flag("explain"),
            assume: reach.assume.clone(),
            tags: reach.tags.clone(),
            branches: reach.branches.clone(),
            paths: self.args.paths.clone(),
        }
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
