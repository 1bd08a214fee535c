//! Generates the completions for fish.

use clap::{Arg, Command};

use super::definition::{
    GENERATED_NOTICE, ValueCompletion, description, help_text, subcommand_names, takes_revisions, takes_value,
    value_completion,
};
use crate::render::put;

/// The script starts with a function that lists revisions, and with the rule that files are offered only after `--`.
const SCRIPT_START: &str = r#"function __fish_git_szz_revisions
	set -l range (commandline -ct | string replace -r -- '^--[a-z-]+=' '' | string match -r -- '^.*\.\.')
	printf '%s\n' "$range"(command git for-each-ref --format='%(refname:short)' refs/heads refs/tags refs/remotes 2>/dev/null)
end

complete -c git-szz -n 'not contains -- -- (commandline -opc)' -f"#;

pub fn script(command: &Command) -> String {
    let mut out = format!("{GENERATED_NOTICE}\n\n{SCRIPT_START}\n");
    for subcommand in command.get_subcommands() {
        let name = subcommand.get_name();
        let about = quoted(&description(subcommand));
        put!(out, "complete -c git-szz -n 'test (count (commandline -opc)) = 1' -a {name} -d {about}");
    }
    for subcommand in command.get_subcommands() {
        out += &rules(subcommand, &format!("__fish_seen_subcommand_from {}", subcommand.get_name()));
    }
    out + &rules(command, &format!("not __fish_seen_subcommand_from {}", subcommand_names(command).join(" ")))
}

/// Returns a script for fish to run at its start. Fish 3.6 finds `git-szz`, but registers its completions for
/// `git git-szz`.
pub fn startup_hook() -> String {
    let complete = "complete -c git -f -n 'functions -q __fish_git_using_command; and __fish_git_using_command szz' -a '(__fish_git_complete_custom_command szz)'";
    format!("{GENERATED_NOTICE}\n\nif string match -q '3.6.*' $version\n\t{complete}\nend\n")
}

/// Returns the rules for a command's revisions and options, which apply while the fish `condition` holds.
fn rules(command: &Command, condition: &str) -> String {
    let complete = format!("complete -c git-szz -n '{condition}'");
    let mut out = String::new();
    if takes_revisions(command) {
        put!(out, "{complete} -n 'not contains -- -- (commandline -opc)' -a '(__fish_git_szz_revisions)'");
    }
    for arg in command.get_arguments().filter(|arg| !arg.is_hide_set() && !arg.is_positional()) {
        let short = arg.get_short().map(|short| format!(" -s {short}")).unwrap_or_default();
        let long = arg.get_long().map(|long| format!(" -l {long}")).unwrap_or_default();
        put!(out, "{complete}{short}{long}{} -d {}", value_flags(arg), quoted(&help_text(arg)));
    }
    out
}

/// Returns the flags of `complete` that describe an option's value.
fn value_flags(arg: &Arg) -> String {
    if !takes_value(arg) {
        return String::new();
    }
    // Both flags turn file names off, and `-x` also says that the value is required.
    let no_files = if arg.is_require_equals_set() { "-f" } else { "-x" };
    match value_completion(arg) {
        ValueCompletion::Words(words) => format!(" {no_files} -a '{}'", words.join(" ")),
        ValueCompletion::Revisions => format!(" {no_files} -a '(__fish_git_szz_revisions)'"),
        ValueCompletion::Files => " -r -F".into(),
        ValueCompletion::FreeText => format!(" {no_files}"),
    }
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'"))
}
