//! Reads source code, at two depths.
//!
//! Every file can be split into tokens (`lexer`), which is cheap and works on any range of lines. Tokens are enough to
//! compare two versions of a hunk (`align`), to sum up an edit (`edit_summary`) and to recognise checks (`guards`).
//!
//! A file in a language that has a grammar can also be parsed (`parse`) into an `Outline` of its functions and
//! statements. That costs far more, so `sections` cuts out the part that matters, and `headers` finds functions without
//! it. `test_code` parses files of tests, to find the tests in them and to cut them down.
//!
//! `headers` has the help of `head_forms` and `sql_routines`, for languages that have no grammar.

mod align;
mod definitions;
mod directives;
mod edit_summary;
mod guards;
mod head_forms;
mod headers;
mod language;
mod lexer;
mod node_roles;
mod notebook;
mod outline;
mod parse;
mod sections;
mod sql_routines;
mod test_code;
mod token;
mod word_search;

pub use align::TokenAlignment;
pub use definitions::{DefinitionPlace, definition_of, imports};
pub use edit_summary::EditSummary;
pub use guards::{Guard, acquires, is_condition, is_exit, tested_part};
pub use headers::function_at;
pub use language::Language;
pub use lexer::{code_lines, lex};
pub use outline::{Function, Outline, ParsedStatement, StatementKind, Usage};
pub use parse::outline;
pub use sections::section_around;
pub use test_code::{
    CutFile, FailedRun, OutsideUses, TestChange, TestFile, TestFocus, TestLanguage, TestSuspicion, TestTitle,
};
pub use token::{Token, TokenKind, declares, expressions, line_hash, token_lines};
pub use word_search::{distinct_lines_with_word, lines_with_word};
