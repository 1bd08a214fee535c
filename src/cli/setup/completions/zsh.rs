//! Generates the script that zsh's own git completion calls. The one for git's wrapper for zsh is in `bash`.

use clap::{Arg, Command};

use super::definition::{
    GENERATED_NOTICE, ValueCompletion, description, help_text, long_options, subcommand_names, takes_revisions,
    takes_value, value_completion,
};
use crate::render::put;

const FILES_AFTER_DOUBLE_DASH: &str = r"    if (( ${words[(I)--]} && ${words[(I)--]} < CURRENT )); then
      _files
      return
    fi";

/// Returns the script, with a branch for each subcommand and one for the main command.
pub fn script(command: &Command) -> String {
    let mut out = String::new();
    put!(out, "#compdef git-szz\n#description {}\n{GENERATED_NOTICE}\n", description(command).to_lowercase());
    put!(out, "case $words[2] in");
    for subcommand in command.get_subcommands() {
        put!(out, "  {})", subcommand.get_name());
        put!(out, "    shift words\n    (( CURRENT-- ))");
        out += &arguments_call(subcommand, None);
    }
    let subcommands = subcommand_names(command).join(" ");
    let first_word =
        format!(r#"'1: : _alternative "commands\:command\:({subcommands})" "commits\:\:__git_commit_ranges"'"#);
    put!(out, "  *)\n{FILES_AFTER_DOUBLE_DASH}");
    out += &arguments_call(command, Some(first_word));
    out + "esac\n"
}

/// Returns the call of `_arguments` that ends a branch. `first_word` is the specification of a special first argument.
fn arguments_call(command: &Command, first_word: Option<String>) -> String {
    let mut out = String::new();
    put!(out, "    _arguments -s \\");
    let options = long_options(command).flat_map(|(long, arg)| option_specifications(long, arg));
    for specification in options.chain(first_word) {
        put!(out, "      {specification} \\");
    }
    let other_words = if takes_revisions(command) { "'*: :__git_commit_ranges'" } else { "'*: :_nothing'" };
    put!(out, "      {other_words}\n    ;;");
    out
}

/// Returns what `_arguments` needs for an option's long name, and for its short one if it has one.
fn option_specifications(long: &str, arg: &Arg) -> Vec<String> {
    // Colons and brackets would be read as parts of the specification.
    let help = help_text(arg).replace('\'', "'\\''").replace([':', '[', ']'], " ");
    let action = if takes_value(arg) { value_action(arg) } else { String::new() };
    let equals = if takes_value(arg) { "=" } else { "" };
    let only_after_equals = if arg.is_require_equals_set() { "-" } else { "" };
    let mut specifications = vec![format!("'*--{long}{equals}{only_after_equals}[{help}]{action}'")];
    if let Some(short) = arg.get_short() {
        let value_follows = if takes_value(arg) { "+" } else { "" };
        specifications.push(format!("'-{short}{value_follows}[{help}]{action}'"));
    }
    specifications
}

fn value_action(arg: &Arg) -> String {
    match value_completion(arg) {
        ValueCompletion::Words(words) => format!(":value:({})", words.join(" ")),
        ValueCompletion::Revisions => ":revision:__git_commits".into(),
        ValueCompletion::Files => ":file:_files".into(),
        ValueCompletion::FreeText => ":value: ".into(),
    }
}
