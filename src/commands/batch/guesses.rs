//! Says what a user may have meant by an argument that names no commit.

use std::path::Path;

use crate::base::error::Error;
use crate::commands::range::SINCE_RELEASE_HINT;
use crate::data::RefFilter;
use crate::repo::Repo;
use crate::text::dates;
use crate::text::message::pattern;

/// People try these options as if they were commands.
#[rustfmt::skip]
const OPTIONS_TAKEN_FOR_COMMANDS: &[&str] = &[
    "backport", "check", "dataset", "explain", "list", "patch", "releases", "run", "since", "staged", "summary", "trace",
    "trailer", "version", "worktree",
];
/// A ref is suggested when at most this many letters of its name were mistyped.
const MAX_TYPOS: usize = 1;

/// Returns the error with a hint on what to type instead. One that has a hint already gains only a specific one.
pub fn with_advice(repo: &Repo, argument: &str, error: Error) -> Error {
    if Path::new(argument).exists() {
        return advice_on_path(argument, error);
    }
    match specific_advice(repo, argument) {
        Some(advice) => error.hint(advice),
        None if error.hints.is_empty() && repo.head().is_ok_and(|head| head.is_some()) => error
            .hint("name a fix by its commit, its URL or '#<pull request>', or a bug by <file>:<line>")
            .hint(SINCE_RELEASE_HINT),
        None => error,
    }
}

fn advice_on_path(path: &str, error: Error) -> Error {
    let error = match Path::new(path).extension().and_then(|extension| extension.to_str()) {
        Some("patch" | "diff" | "mbox" | "eml") => {
            error.hint(format!("to take it as the fix, use 'git szz --patch {path}'"))
        }
        Some("log" | "txt" | "out") => error.hint(format!("if it holds a stack trace, use 'git szz --trace {path}'")),
        _ if Path::new(path).is_file() => error.hint(format!("to find what broke a line, use 'git szz {path}:<line>'")),
        _ => error,
    };
    error.hint(format!("to trace only that path, use 'git szz <fix> -- {path}'"))
}

fn specific_advice(repo: &Repo, argument: &str) -> Option<String> {
    if OPTIONS_TAKEN_FOR_COMMANDS.contains(&argument) {
        return Some(format!("did you mean the option --{argument}?"));
    }
    if let Some(found) = pattern!(r"\A(?:(?:pr|PR|gh|GH|pull)[-/ ]?)?([0-9]{1,6})\z").captures(argument) {
        return Some(format!("for a pull request, write '#{}', with the quotes", &found[1]));
    }
    if let Some(found) = pattern!(r"\A(?:.*/blob/[^/]+/)?([^?#]+)(?:\?[^#]*)?#L([0-9]+)").captures(argument) {
        return Some(format!("to find what broke that line, use 'git szz {}:{}'", &found[1], &found[2]));
    }
    if let Some(found) = pattern!(r"\Ahttps?://.*/(?:releases/tag|-/tags|-/releases)/([^?#]+)").captures(argument) {
        return Some(format!("for the fixes in that release, use 'git szz <the release before>..{}'", &found[1]));
    }
    if let Some((file, function)) = argument.rsplit_once(':').filter(|(file, _)| Path::new(file).is_file()) {
        return Some(format!("to find what broke a function, use 'git szz -L :{function}:{file}'"));
    }
    if dates::read_argument(argument).is_ok() {
        return Some(format!("for the fixes since then, use git szz --since '{argument}'"));
    }
    if pattern!(r"\A[A-Z][A-Z0-9]+(?:-[0-9]+)+\z").is_match(argument)
        || (argument.contains(' ') && !argument.contains('\''))
    {
        return Some(format!("for the newest commit whose message has that text, use git szz ':/{argument}'"));
    }
    similar_ref(repo, argument).map(|name| format!("did you mean '{name}'?"))
}

/// Returns a tag or a branch whose name is the argument but for a typo, or with a prefix such as `v` or `origin/`.
fn similar_ref(repo: &Repo, argument: &str) -> Option<String> {
    let every_ref = RefFilter::default();
    let refs = repo.tags(&every_ref).ok()?.into_iter().chain(repo.branches(&every_ref).ok()?);
    let names: Vec<String> = refs.map(|reference| reference.name).collect();
    let has_prefix =
        |name: &&String| name.strip_suffix(argument).is_some_and(|prefix| prefix.ends_with(['v', '/', '-']));
    let has_typo = |name: &&String| strsim::damerau_levenshtein(name, argument) <= MAX_TYPOS;
    names.iter().find(has_prefix).or_else(|| names.iter().find(has_typo)).cloned()
}
