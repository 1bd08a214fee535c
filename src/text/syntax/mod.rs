//! What source text means: tokens for every file, and syntax trees for the languages in the table.

mod align;
mod digest;
mod directives;
mod guards;
mod headers;
mod language;
mod lexer;
mod notebook;
mod outline;
mod parse;
mod sections;

pub use align::Alignment;
pub use digest::{Digest, expressions, line_hash};
pub use guards::{Guard, acquires, is_condition, is_exit, subject_of};
pub use headers::function_at;
pub use language::Language;
pub use lexer::{Token, TokenKind, code_lines, declares, distinct_lines_with_word, lex, lines_with_word};
pub use outline::{Function, Outline, Statement, StatementKind, Usage};
pub use parse::outline;
pub use sections::section_around;
