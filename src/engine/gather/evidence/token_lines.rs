//! Splits a run of tokens into its lines.

use crate::text::syntax::Token;

/// Returns the tokens of each line that has any, in order.
pub fn token_lines<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    tokens.chunk_by(|token, next| token.line == next.line)
}
