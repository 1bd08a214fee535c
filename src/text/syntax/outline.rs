//! What is kept of a syntax tree: functions, statements, and the names each one defines and uses.

use std::ops::Range;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Function {
    pub name: String,
    pub lines: Range<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StatementKind {
    Function,
    Branch,
    Loop,
    /// Return, break, continue, goto or throw.
    Exit,
    Plain,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Usage {
    Defines,
    Reads,
    Calls,
}

#[derive(Debug, Clone)]
pub struct Statement {
    pub kind: StatementKind,
    /// Its own lines, such as the condition of an `if`.
    pub lines: Range<u32>,
    /// The line after everything nested in it.
    pub end: u32,
    /// The enclosing statement's index.
    pub parent: Option<usize>,
    /// A hash of its own tree, blind to layout, comments, quote style and redundant brackets.
    pub shape: u64,
    /// A hash of the conditions and loops around it within its function.
    pub context: u64,
    /// Token hashes of the names in it, in source order.
    pub names: Vec<(Usage, u64)>,
}

impl Statement {
    pub fn names_that(&self, usage: Usage) -> impl Iterator<Item = u64> + '_ {
        self.names.iter().filter(move |name| name.0 == usage).map(|name| name.1)
    }
}

#[derive(Debug, Default)]
pub struct Outline {
    /// In source order, so an inner function follows its outer one.
    pub functions: Vec<Function>,
    /// In source order.
    pub statements: Vec<Statement>,
    /// Whether nesting past the limit was left out.
    pub too_deep: bool,
    pub has_errors: bool,
}

impl Outline {
    pub fn function_at(&self, line: u32) -> Option<&Function> {
        self.functions.iter().rev().find(|function| function.lines.contains(&line))
    }

    /// The statements that start within the lines.
    pub fn starting_in(&self, lines: &Range<u32>) -> &[Statement] {
        let from = |line: u32| self.statements.partition_point(|statement| statement.lines.start < line);
        &self.statements[from(lines.start)..from(lines.end.max(lines.start))]
    }

    /// The statements with own tokens on the lines.
    pub fn touching(&self, lines: &Range<u32>) -> impl Iterator<Item = &Statement> {
        let straddling =
            self.enclosing(lines.start).next().filter(|s| s.lines.start < lines.start && s.lines.end > lines.start);
        straddling.into_iter().chain(self.starting_in(lines))
    }

    /// The statements that span the line, innermost first.
    pub fn enclosing(&self, line: u32) -> impl Iterator<Item = &Statement> {
        let last = self.statements.partition_point(|statement| statement.lines.start <= line).checked_sub(1);
        let chain = std::iter::successors(last, |&index| self.statements[index].parent);
        chain.map(|index| &self.statements[index]).filter(move |statement| line < statement.end)
    }
}
