//! A line that is only re-indented, because a condition or loop around it came or went.

use super::edit::Edit;
use crate::base::error::Result;
use crate::data::{File, FileLine};
use crate::text::lines::indent;
use crate::text::syntax::{Statement, StatementKind, Token};

/// Hunks above the line in which the condition's own line is looked for.
const HUNKS_ABOVE: usize = 12;

impl Edit<'_> {
    /// How many more conditions and loops enclose the line than enclosed `earlier`, in the same function.
    pub fn nesting_change(&self, line: u32, earlier: &FileLine) -> Result<i32> {
        let (old, new) = (earlier.version.file(), self.version.file());
        if self.diff.change.old.as_ref() != Some(&old)
            || indent(self.diff.before.line(earlier.line)) == indent(self.diff.after.line(line))
            || !self.changes_control_above(line)
        {
            return Ok(0);
        }
        let place = |file: &File, line: u32| -> Result<Option<(Option<String>, i32)>> {
            let Some(outline) = self.repo.outline_around(file, line)? else { return Ok(None) };
            let steers = |statement: &&Statement| {
                matches!(statement.kind, StatementKind::Branch | StatementKind::Loop) && statement.lines.end <= line
            };
            let in_function = outline.enclosing(line).take_while(|statement| statement.kind != StatementKind::Function);
            let function = outline.function_at(line).map(|function| function.name.clone());
            Ok(Some((function, in_function.filter(steers).count() as i32)))
        };
        Ok(match (place(&old, earlier.line)?, place(&new, line)?) {
            (Some(before), Some(after)) if before.0 == after.0 => after.1 - before.1,
            _ => 0,
        })
    }

    /// Spares a plain reformatting the parse.
    fn changes_control_above(&self, line: u32) -> bool {
        let Some(own) = self.hunk_index(line) else { return false };
        (own.saturating_sub(HUNKS_ABOVE)..=own).any(|index| self.control_balance(index) != 0)
    }
}

/// The words that open a condition or a loop.
pub fn count_control(tokens: &[Token<'_>]) -> i32 {
    let opens = |token: &&Token<'_>| {
        matches!(
            token.text,
            b"if" | b"else" | b"unless" | b"for" | b"foreach" | b"while" | b"loop" | b"switch" | b"match" | b"try"
        )
    };
    tokens.iter().filter(opens).count() as i32
}
