//! Gives every boolean option its opposite, so that a flag can overrule any setting.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::error::{ContextKind, ContextValue};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command, CommandFactory, FromArgMatches};

use super::Args;
use crate::session::settings::{Choices, Ignores};

pub struct Invocation {
    pub args: Args,
    /// Of the subcommand, when there is one.
    matches: ArgMatches,
    command: Command,
}

impl Invocation {
    pub fn parse(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> Result<Self, clap::Error> {
        let mut command = command();
        let mut matches = command.try_get_matches_from_mut(arguments).map_err(without_path_tip)?;
        let mut args = Args::from_arg_matches(&matches)?;
        args.batch.output.take_if(|path| path == "-");
        if let Some((name, inner)) = matches.remove_subcommand() {
            (command, matches) = (command.find_subcommand(name).expect("it was just parsed").clone(), inner);
        }
        Ok(Self { args, matches, command })
    }

    fn given_arguments(&self) -> impl Iterator<Item = &Arg> {
        let is_given = |arg: &&Arg| self.matches.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine);
        self.command
            .get_arguments()
            .filter(|arg| {
                !matches!(
                    arg.get_action(),
                    ArgAction::Help | ArgAction::HelpShort | ArgAction::HelpLong | ArgAction::Version
                )
            })
            .filter(is_given)
    }

    /// The long names of the options on the command line.
    pub fn given(&self) -> Vec<&str> {
        self.given_arguments().filter_map(Arg::get_long).collect()
    }

    /// Each `<file>` and `<path>` on the command line, with what it is there, except those of these options.
    pub fn files_besides(&self, options: &[&str]) -> Vec<(String, PathBuf)> {
        let is_input = |arg: &&Arg| {
            matches!(arg.get_value_names(), Some([name]) if name == "file" || name == "path")
                && arg.get_long().is_none_or(|long| !options.contains(&long))
        };
        let files = |arg: &Arg| {
            let role = arg.get_long().map_or("a path to trace".into(), |long| format!("--{long}"));
            let values = self.matches.get_raw(arg.get_id().as_str()).into_iter().flatten();
            values.map(move |value| (role.clone(), PathBuf::from(value)))
        };
        self.given_arguments().filter(is_input).flat_map(files).collect()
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
            // A check asks what the code says, whatever the trailer does.
            declared: if reach.check { Some(false) } else { self.flag("declared") },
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
            extensions: self.args.choice.extensions.clone(),
        }
    }
}

/// Clap suggests `-- -x` for an unknown `-x`, which would make a path of it.
fn without_path_tip(mut error: clap::Error) -> clap::Error {
    if let Some(ContextValue::StyledStrs(mut tips)) = error.remove(ContextKind::Suggested) {
        tips.retain(|tip| !tip.to_string().contains("'-- "));
        if !tips.is_empty() {
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(tips));
        }
    }
    error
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

#[cfg(test)]
mod tests {
    use super::*;

    /// The guard of `-o` and the completions go by these names.
    #[test]
    fn every_path_is_called_a_file_a_path_or_a_dir() {
        let command = command();
        let arguments = command.get_subcommands().chain([&command]).flat_map(Command::get_arguments);
        let paths = arguments.filter(|arg| arg.get_value_parser().type_id() == std::any::TypeId::of::<PathBuf>());
        for arg in paths {
            assert!(["file", "path", "dir"].contains(&arg.get_value_names().unwrap()[0].as_str()), "{}", arg.get_id());
        }
    }
}
