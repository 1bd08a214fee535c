//! Lists the options that cannot go together, for clap to refuse. Each pair is listed once, under either of the two.
//!
//! The names are those of the fields, or of these groups, within which options also exclude each other unless it says so:
//!
//! - `uncommitted` is `--staged`, `--worktree` and `--patch`;
//! - `clue` is `-L` and `--trace`, which may go together;
//! - `instead` is `--list`, `--trailer`, `--summary`, `--dataset` and `--suggest-ignore-revs`;
//! - `maintenance` is `--backport`, `--fixes-of` and `--check`.
//!
//! What depends on an option's value or on a setting is refused later: in `resolve`, and for formats in `OutputPlan`.

use clap::{Command, Id};

/// Each row names an option or a group, and then all that it cannot go with.
type ConflictTable = &'static [(&'static str, &'static [&'static str])];

#[rustfmt::skip]
pub const OF_MAIN_COMMAND: ConflictTable = &[
    // These rows are the inputs.
    ("stdin", &["revisions", "since", "until", "input"]),
    ("input", &["revisions", "since", "until"]),
    ("results", &["stdin", "input", "uncommitted", "shard", "resume", "clue", "fixes_of", "check", "run"]),
    ("uncommitted", &["since", "until", "stdin", "input", "repos"]),
    ("staged", &["revisions"]),
    ("worktree", &["revisions"]),
    ("clue", &[
        "since", "until", "stdin", "input", "repos", "uncommitted", "list", "summary", "shard", "resume", "backport",
        "fixes_of", "check",
    ]),
    ("all_commits", &["stdin", "input", "uncommitted"]),
    ("max_count", &["uncommitted"]),
    ("author", &["stdin", "input", "uncommitted"]),

    // These rows are the methods.
    ("run", &[
        "repos", "list", "summary", "suggest_ignore_revs", "shard", "resume", "fixes_of", "check",
    ]),
    ("prove", &["results", "clue", "list", "suggest_ignore_revs", "dataset", "assume", "maintenance", "no_carry"]),
    ("no_date_filter", &["reported"]),

    // These rows are the actions.
    ("maintenance", &["instead", "repos", "shard", "resume", "advisory", "reported", "clue"]),
    ("backport", &["uncommitted", "good", "carry", "no_carry", "fails_with"]),
    ("todo", &["format", "oneline"]),
    ("fixes_of", &["uncommitted", "assume"]),
    ("check", &["assume"]),
    ("dataset", &["uncommitted", "repos", "shard", "resume", "advisory", "clue", "maintenance", "run"]),
];

#[rustfmt::skip]
pub const OF_EVAL: ConflictTable = &[
    ("range", &["input"]),
    ("lines", &["vulnerability"]),
    ("selection", &["algorithm", "vulnerability", "lines", "misses", "harvest", "ablate", "save_folds"]),
    ("labels", &[
        "input", "algorithm", "vulnerability", "lines", "selection", "weights", "misses", "fit", "harvest", "cross_validate",
    ]),
];

/// Returns the command with the conflicts of this table.
pub fn with_conflicts(command: Command, table: ConflictTable) -> Command {
    let conflicts_of = |id: &Id| table.iter().find(|(name, _)| id == name).map_or(&[][..], |(_, others)| others);
    let mut command = command.mut_args(|arg| {
        let others = conflicts_of(arg.get_id());
        arg.conflicts_with_all(others)
    });
    // Changing a group moves it to the end, so all are changed in turn to keep the order that clap's messages follow.
    let groups: Vec<Id> = command.get_groups().map(|group| group.get_id().clone()).collect();
    for id in groups {
        command = command.mut_group(id.as_str(), |group| group.conflicts_with_all(conflicts_of(&id)));
    }
    command
}
