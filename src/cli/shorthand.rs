//! Reads what people type in place of an option: `help`, and a place such as `src/a.c:12`.

use std::ffi::OsString;

use super::args::{ParsedArguments, command};
use crate::repo::Repo;
use crate::text::message::pattern;

/// This is what `-h` prints. It fits one screen, and so has only the commonest options.
pub const SHORT_HELP: &str = include_str!("short_help.txt");

/// Returns the arguments with each shorthand replaced by the option that it stands for. The first is the program's name.
pub fn spelt_out(arguments: Vec<OsString>) -> Vec<OsString> {
    // A branch that is called "help" keeps its meaning.
    if arguments.get(1).is_some_and(|first| first == "help") && !is_revision("help") {
        let subcommand = arguments.get(2).filter(|word| is_subcommand(word));
        return [&arguments[0]].into_iter().chain(subcommand).cloned().chain(["-h".into()]).collect();
    }
    if !arguments.iter().any(|argument| argument.to_str().is_some_and(is_place)) {
        return arguments;
    }
    // Only the parser can tell a place that stands alone from the value of some option. With a `-L` that is never
    // looked at, it also accepts the options that need one.
    let with_lines = arguments[..1].iter().cloned().chain(["-L:".into()]).chain(arguments[1..].iter().cloned());
    let Ok(parsed) = ParsedArguments::parse(with_lines) else { return arguments };
    let spell_out = |argument: OsString| match argument.to_str() {
        Some(text) if is_place(text) && parsed.args.revisions.iter().any(|revision| revision == text) => {
            format!("-L{text}").into()
        }
        _ => argument,
    };
    arguments.into_iter().map(spell_out).collect()
}

/// Tells whether a request for help is for the short text, and not for a subcommand's or for the list of every option.
pub fn asks_for_short_help(arguments: &[OsString]) -> bool {
    !arguments.iter().any(|argument| argument == "--help") && !arguments.get(1).is_some_and(is_subcommand)
}

/// Tells whether the text is a file and a line, as compilers write them. No commit has such a name.
fn is_place(text: &str) -> bool {
    // Most runs have no colon, and need not compile the pattern.
    text.contains(':') && pattern!(r"\A[^:]+:[0-9]+(?:[-,:][0-9]+)?:?\z").is_match(text)
}

fn is_subcommand(word: &OsString) -> bool {
    command().find_subcommand(word).is_some()
}

fn is_revision(name: &str) -> bool {
    Repo::discover().and_then(|repo| repo.resolve(name)).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_help_fits_a_screen_and_names_real_options() {
        assert!(SHORT_HELP.lines().count() <= 45 && SHORT_HELP.lines().all(|line| line.len() <= 80));
        let command = command();
        for found in pattern!(r"--([a-z-]+)").captures_iter(SHORT_HELP) {
            let exists = command.get_arguments().any(|arg| arg.get_long() == Some(&found[1]));
            assert!(exists || &found[1] == "help", "{}", &found[0]);
        }
    }
}
