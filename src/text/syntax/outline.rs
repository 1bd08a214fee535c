//! What is kept of a syntax tree: its functions, its statements, and the names that each statement defines and uses.

use std::ops::Range;

/// A named function or method, and the lines that it spans.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Function {
    pub name: String,
    pub lines: Range<u32>,
}

/// What a statement does to the flow of control.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StatementKind {
    Function,
    Branch,
    Loop,
    /// A return, break, continue, goto or throw.
    Exit,
    Plain,
}

/// What a statement does with a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Usage {
    Defines,
    Reads,
    Calls,
}

/// One statement of a file, reduced to what is needed to compare it with its other versions.
#[derive(Debug, Clone)]
pub struct ParsedStatement {
    pub kind: StatementKind,
    /// These are its own lines, such as the condition of an `if`, without the statements nested in it.
    pub lines: Range<u32>,
    /// This is the line after everything that is nested in it.
    pub end: u32,
    /// This is the index of the statement that encloses it.
    pub parent: Option<usize>,
    /// This hash of its own tree ignores layout, comments, the style of quotes and redundant brackets.
    pub shape: u64,
    /// This is a hash of the conditions and loops around it within its function.
    pub context: u64,
    /// These are the token hashes of the names in it, in source order.
    pub names: Vec<(Usage, u64)>,
}

impl ParsedStatement {
    /// Returns the hashes of the names that the statement defines, reads or calls.
    pub fn names_that(&self, wanted: Usage) -> impl Iterator<Item = u64> + '_ {
        self.names.iter().filter(move |(usage, _)| *usage == wanted).map(|(_, hash)| *hash)
    }
}

/// The functions and statements of a file, or of the part of it that was parsed. Both lists are in source order, so an
/// inner one follows the one that encloses it.
#[derive(Debug, Default)]
pub struct Outline {
    pub functions: Vec<Function>,
    pub statements: Vec<ParsedStatement>,
    /// This tells whether nesting past the limit was left out.
    pub too_deep: bool,
    pub has_errors: bool,
}

impl Outline {
    /// Returns the innermost function that holds the line.
    pub fn function_at(&self, line: u32) -> Option<&Function> {
        self.functions.iter().rev().find(|function| function.lines.contains(&line))
    }

    /// Returns the statements that start within the lines.
    pub fn starting_in(&self, lines: &Range<u32>) -> &[ParsedStatement] {
        &self.statements
            [self.count_starting_before(lines.start)..self.count_starting_before(lines.end.max(lines.start))]
    }

    fn count_starting_before(&self, line: u32) -> usize {
        self.statements.partition_point(|statement| statement.lines.start < line)
    }

    /// Returns the statements that have tokens of their own on the lines, with one that started above them.
    pub fn touching(&self, lines: &Range<u32>) -> impl Iterator<Item = &ParsedStatement> {
        let innermost = self.enclosing(lines.start).next();
        let started_above =
            innermost.filter(|statement| statement.lines.start < lines.start && statement.lines.end > lines.start);
        started_above.into_iter().chain(self.starting_in(lines))
    }

    /// Returns the statements that span the line, innermost first.
    pub fn enclosing(&self, line: u32) -> impl Iterator<Item = &ParsedStatement> {
        let last_started = self.statements.partition_point(|statement| statement.lines.start <= line).checked_sub(1);
        std::iter::successors(last_started, |&index| self.statements[index].parent)
            .map(|index| &self.statements[index])
            .filter(move |statement| line < statement.end)
    }
}
