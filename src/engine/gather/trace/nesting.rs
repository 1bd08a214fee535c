//! Telling when a line was re-indented because a condition or loop around it came or went, which changes its meaning.

use super::edit::ExaminedEdit;
use crate::base::error::Result;
use crate::data::{File, FileLine};
use crate::repo::Repo;
use crate::text::lines::indent;
use crate::text::syntax::{ParsedStatement, StatementKind};

/// The condition's own line is looked for in this many hunks above the re-indented line.
const HUNKS_ABOVE: usize = 12;

/// How deep a line lies in conditions and loops, and in which function.
struct LineNesting {
    function: Option<String>,
    depth: i32,
}

/// Returns how many more conditions and loops enclose the line than enclosed `earlier`. Returns 0 when the two lie in
/// different files or functions, or a version cannot be parsed.
pub fn nesting_change(edit: &ExaminedEdit<'_>, line: u32, earlier: &FileLine) -> Result<i32> {
    let old_file = earlier.version.file();
    // These cheap tests spare a plain reformatting the parse.
    if edit.diff.change.old.as_ref() != Some(&old_file)
        || indent(edit.diff.before.line(earlier.line)) == indent(edit.diff.after.line(line))
        || !changes_control_above(edit, line)
    {
        return Ok(0);
    }
    let before = nesting_of(edit.repo, &old_file, earlier.line)?;
    let after = nesting_of(edit.repo, &edit.version.file(), line)?;
    Ok(match before.zip(after) {
        Some((before, after)) if before.function == after.function => after.depth - before.depth,
        _ => 0,
    })
}

/// Tells whether the line's hunk, or one shortly above it, adds or removes a condition or loop.
fn changes_control_above(edit: &ExaminedEdit<'_>, line: u32) -> bool {
    let Some(own_hunk) = edit.hunk_index(line) else { return false };
    (own_hunk.saturating_sub(HUNKS_ABOVE)..=own_hunk).any(|index| edit.control_balance(index) != 0)
}

/// Returns the line's nesting, or `None` when the file has no syntax tree.
fn nesting_of(repo: &Repo, file: &File, line: u32) -> Result<Option<LineNesting>> {
    let Some(outline) = repo.outline_around(file, line)? else { return Ok(None) };
    let controls_line = |statement: &&ParsedStatement| {
        matches!(statement.kind, StatementKind::Branch | StatementKind::Loop) && statement.lines.end <= line
    };
    let in_function = outline.enclosing(line).take_while(|statement| statement.kind != StatementKind::Function);
    Ok(Some(LineNesting {
        function: outline.function_at(line).map(|function| function.name.clone()),
        depth: in_function.filter(controls_line).count() as i32,
    }))
}
