//! Generates the function `_git_szz`, which git's own completion calls in bash, and in zsh through git's wrapper.

use clap::{Arg, Command};

use super::definition::{
    GENERATED_NOTICE, ValueCompletion, long_options, subcommand_names, takes_revisions, takes_value, value_completion,
};
use crate::render::put;

/// The function starts by finding the option whose value is being typed, either as `--option value` or `--option=value`.
const FUNCTION_START: &str = r#"_git_szz ()
{
	__git_has_doubledash && return

	local option="$prev" value="$cur"
	case "$cur" in
	--*=*) option="${cur%%=*}" value="${cur#*=}" ;;
	esac
"#;

/// Both shells fall back on file names, but zsh would take `--input=` for the start of one. This function strips it.
const ZSH_FILES_FUNCTION: &str = r"__git_szz_files ()
{
	emulate -L zsh
	setopt $_comp_options
	compset -P '--[^=]#='
	_files && _ret=0
}
";

pub fn script(command: &Command) -> String {
    let function = completion_function(command, "");
    format!("{GENERATED_NOTICE}\n# shellcheck shell=bash disable=SC2154\n\n{function}")
}

/// Returns the script for git's own wrapper for zsh, which runs bash completion functions.
pub fn script_for_zsh_wrapper(command: &Command) -> String {
    let function = completion_function(command, "__git_szz_files; ");
    format!("#autoload\n{GENERATED_NOTICE}\n\n{ZSH_FILES_FUNCTION}\n{function}\n_git_szz \"$@\"\n")
}

/// Returns the function, with a branch for each subcommand and one for the main command. `offer_files` is the shell code
/// that offers file names, if the shell needs any.
fn completion_function(command: &Command, offer_files: &str) -> String {
    let subcommands = subcommand_names(command);
    let mut out = String::new();
    put!(out, "{FUNCTION_START}");
    put!(out, "\tcase \"$(__git_find_on_cmdline \"{}\")\" in", subcommands.join(" "));
    for subcommand in command.get_subcommands() {
        put!(out, "\t{})", subcommand.get_name());
        out += &branch(subcommand, offer_files, "");
    }
    let offer_subcommands = format!("; [ \"$prev\" != szz ] || __gitcomp_nl_append $'{}'", subcommands.join("\\n"));
    put!(out, "\t*)");
    out += &branch(command, offer_files, &offer_subcommands);
    put!(out, "\tesac\n}}");
    out
}

/// Returns the code that completes an option's value, an option's name, or a revision. `after_revisions` is shell code
/// that offers more words beside the revisions.
fn branch(command: &Command, offer_files: &str, after_revisions: &str) -> String {
    let mut out = String::new();
    put!(out, "\t\tcase \"$option\" in");
    for (long, arg) in long_options(command).filter(|(_, arg)| takes_value(arg)) {
        put!(out, "\t\t{}", value_case(long, arg, offer_files));
    }
    put!(out, "\t\tesac");
    let spellings: Vec<String> = long_options(command).map(|(long, arg)| spelling(long, arg)).collect();
    put!(out, "\t\tcase \"$cur\" in");
    put!(out, "\t\t-*) __gitcomp \"{}\" ;;", spellings.join(" "));
    if takes_revisions(command) {
        put!(out, "\t\t*) __git_complete_revlist{after_revisions} ;;");
    }
    put!(out, "\t\tesac\n\t\t;;");
    out
}

/// Returns the arm of a `case` that completes one option's value.
fn value_case(long: &str, arg: &Arg, offer_files: &str) -> String {
    let action = match value_completion(arg) {
        ValueCompletion::Words(words) => format!("__gitcomp \"{}\" \"\" \"$value\"; ", words.join(" ")),
        ValueCompletion::Revisions => "__git_complete_refs --cur=\"$value\"; ".into(),
        ValueCompletion::Files => offer_files.into(),
        ValueCompletion::FreeText => String::new(),
    };
    let short = arg.get_short().map(|short| format!("-{short}|")).unwrap_or_default();
    let only_after_equals = if arg.is_require_equals_set() { "[ \"$value\" != \"$cur\" ] && " } else { "" };
    format!("{short}--{long}) {only_after_equals}{{ {action}return; }} ;;")
}

/// Returns an option as it is offered, with `=` after one that must have a value.
fn spelling(long: &str, arg: &Arg) -> String {
    let needs_value = takes_value(arg) && !arg.is_require_equals_set();
    if needs_value { format!("--{long}=") } else { format!("--{long}") }
}
