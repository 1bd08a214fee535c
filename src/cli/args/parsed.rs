//! Parses a command line, and tells what stood on it.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::error::{ContextKind, ContextValue};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command, CommandFactory, FromArgMatches};

use super::conflicts::{self, with_conflicts};
use super::switches::{Switches, with_opposites};
use super::top_level::MainArgs;
use crate::commands::command::SpeltOption;

/// Returns clap's whole definition of the command line.
pub fn command() -> Command {
    let main = with_opposites(with_conflicts(MainArgs::command(), conflicts::OF_MAIN_COMMAND));
    main.mut_subcommands(|subcommand| match subcommand.get_name() {
        "eval" => with_opposites(with_conflicts(subcommand, conflicts::OF_EVAL)),
        _ => with_opposites(subcommand),
    })
}

/// A command line that clap has accepted.
pub struct ParsedArguments {
    pub args: MainArgs,
    pub switches: Switches,
    /// What clap matched. This and the definition are the subcommand's, when there is one.
    matches: ArgMatches,
    definition: Command,
}

impl ParsedArguments {
    pub fn parse(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> Result<Self, clap::Error> {
        let mut definition = command();
        let mut matches = definition.try_get_matches_from_mut(arguments).map_err(without_path_tip)?;
        let args = MainArgs::from_arg_matches(&matches)?;
        if let Some((name, subcommand_matches)) = matches.remove_subcommand() {
            definition = definition.find_subcommand(name).expect("it was just parsed").clone();
            matches = subcommand_matches;
        }
        Ok(Self { args, switches: Switches::read(&matches), matches, definition })
    }

    /// Returns the long name of each option that was given, in the order of the definition.
    pub fn long_names(&self) -> impl Iterator<Item = &str> {
        self.given_arguments().filter_map(Arg::get_long)
    }

    /// Returns each option that was given, once for each of its values.
    pub fn spellings(&self) -> Vec<SpeltOption> {
        let mut spellings = Vec::new();
        for arg in self.given_arguments() {
            let Some(long) = arg.get_long() else { continue };
            let values = self.matches.get_raw(arg.get_id().as_str()).into_iter().flatten();
            let mut texts: Vec<String> = values.map(|value| format!("--{long}={}", value.display())).collect();
            if texts.is_empty() || !arg.get_action().takes_values() {
                texts = vec![format!("--{long}")];
            }
            spellings.extend(texts.into_iter().map(|text| SpeltOption { long_name: long.to_owned(), text }));
        }
        spellings
    }

    /// Returns each `<file>` and `<path>` that was given, after the words that say what it is to the run. The values of
    /// the options with these long names are left out.
    pub fn files_besides(&self, left_out: &[&str]) -> Vec<(String, PathBuf)> {
        let mut files = Vec::new();
        for arg in self.given_arguments().filter(|arg| takes_file(arg)) {
            let role = match arg.get_long() {
                Some(long) if left_out.contains(&long) => continue,
                Some(long) => format!("--{long}"),
                None => "a path to trace".to_owned(),
            };
            for value in self.matches.get_raw(arg.get_id().as_str()).into_iter().flatten() {
                files.push((role.clone(), PathBuf::from(value)));
            }
        }
        files
    }

    fn given_arguments(&self) -> impl Iterator<Item = &Arg> {
        self.definition.get_arguments().filter(|arg| {
            !only_prints(arg) && self.matches.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine)
        })
    }
}

fn takes_file(arg: &Arg) -> bool {
    matches!(arg.get_value_names(), Some([name]) if name == "file" || name == "path")
}

/// Tells whether this is `--help` or `--version`, for which clap keeps no value.
fn only_prints(arg: &Arg) -> bool {
    matches!(arg.get_action(), ArgAction::Help | ArgAction::HelpShort | ArgAction::HelpLong | ArgAction::Version)
}

/// Drops clap's suggestion of `-- -x` for an unknown `-x`, which would make a path of it. Clap gives its tips only as text.
fn without_path_tip(mut error: clap::Error) -> clap::Error {
    if let Some(ContextValue::StyledStrs(mut tips)) = error.remove(ContextKind::Suggested) {
        tips.retain(|tip| !tip.to_string().contains("'-- "));
        if !tips.is_empty() {
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(tips));
        }
    }
    error
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;
    use crate::commands::command::OptionName;

    fn every_argument(command: &Command) -> impl Iterator<Item = &Arg> {
        command.get_subcommands().chain([command]).flat_map(Command::get_arguments)
    }

    /// The guard of `-o` and the completions go by these names.
    #[test]
    fn every_path_is_called_a_file_a_path_or_a_dir() {
        let command = command();
        let is_path = |arg: &&Arg| arg.get_value_parser().type_id() == std::any::TypeId::of::<PathBuf>();
        for arg in every_argument(&command).filter(is_path) {
            assert!(["file", "path", "dir"].contains(&arg.get_value_names().unwrap()[0].as_str()), "{}", arg.get_id());
        }
    }

    #[test]
    fn every_option_that_a_warning_can_name_exists() {
        let command = command();
        let defined: Vec<_> =
            every_argument(&command).filter_map(|arg| OptionName::from_long(arg.get_long()?)).collect();
        for option in OptionName::value_variants() {
            assert!(defined.contains(option), "{option}");
        }
    }

    /// A row with a misspelt name would be passed over in silence.
    #[test]
    fn every_row_of_conflicts_is_about_an_option_or_a_group() {
        let main = command();
        let eval = main.find_subcommand("eval").unwrap();
        for (command, table) in [(&main, conflicts::OF_MAIN_COMMAND), (eval, conflicts::OF_EVAL)] {
            for (name, _) in table {
                let is_option = command.get_arguments().any(|arg| arg.get_id() == name);
                assert!(is_option || command.get_groups().any(|group| group.get_id() == name), "{name}");
            }
        }
    }
}
