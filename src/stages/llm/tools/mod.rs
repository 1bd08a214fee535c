//! Provides the read-only tools through which a language model examines a repository. Our own workflows offer them to
//! the user's endpoint, and `git szz mcp` offers them to a coding agent.
//!
//! A [`Toolbox`] binds the tools to one fix. They see that fix and its first parent's ancestors, and nothing later, so
//! that no later commit can give the answer away. A call goes like this:
//!
//! 1. `catalog` finds the [`Tool`] by its name, and `arguments` checks what the model passed.
//! 2. `resolve` turns the model's words into a commit, a file or a line, and refuses any commit that is too late.
//! 3. The tool's function returns plain text. These functions are in `code`, `commits`, `functions`, `histories`,
//!    `line_history` and `nodes`.
//! 4. `paging` cuts the text to the room that there is, and says how to get the rest.
//!
//! The other files do work that several tools share. `search` and `definitions` find text and functions, and
//! `predecessor` finds the function that a new one replaced. `vocabulary` and `relevance` tell what has to do with the
//! fix. `excerpts` prints code, and `diffs` and `diff_pieces` print a diff with its most relevant part first.
//!
//! To add a tool, write its function beside those like it, and add a line to [`TOOLS`]. A tool's output becomes part of
//! the next request, and cached replies are named by their request, so a change of wording makes those replies useless.

pub mod arguments;
mod catalog;
mod code;
mod commits;
mod definitions;
mod diff_pieces;
mod diffs;
mod excerpts;
mod functions;
mod histories;
mod line_history;
mod nodes;
mod paging;
mod predecessor;
mod relevance;
mod resolve;
mod search;
mod toolbox;
mod vocabulary;

pub use catalog::{CONVENTIONS, TOOLS, Tool};
pub use commits::{describe_candidate, describe_skipped_commits};
pub use diffs::{HunkFilter, fix_diff};
pub use excerpts::{code_around, describe_place, edit_around};
pub use line_history::LineHistory;
pub use paging::{DATA_NOTICE, ECHOED_CHARACTERS, as_data, clipped, paged, short_id, shortened};
pub use predecessor::{PredecessorKind, find_predecessor};
pub use relevance::{bears_on_fix, lines_traced_to};
pub use resolve::{resolve_ancestor, resolve_file};
pub use toolbox::Toolbox;
