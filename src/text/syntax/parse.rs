//! Parses source with tree-sitter, and reduces the tree to an `Outline`.

use std::cell::RefCell;
use std::ops::{ControlFlow, Range};

use rustc_hash::FxHashMap;
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree, TreeCursor};

use super::language::Language;
use super::node_roles::NodeRole;
use super::outline::{Function, Outline, ParsedStatement, StatementKind, Usage};
use super::token::HASH_MULTIPLIER;
use crate::base::limits;
use crate::text::lines::{Text, hash};

/// A parse is given up after this many reports of progress, and one more for each `BYTES_PER_REPORT` of source. Counting
/// those instead of time means that the same file always gets the same answer.
const FREE_REPORTS: usize = 1000;
const BYTES_PER_REPORT: usize = 8;
/// This goes into a statement's shape after a node's children, so that `(a + b) * c` and `a + b * c` differ.
const END_OF_CHILDREN: u64 = 1;

/// A parser that is set to one grammar, with the role of each of that grammar's kinds of node.
struct GrammarParser {
    parser: Parser,
    roles: Vec<NodeRole>,
}

thread_local! {
    /// Each thread keeps a parser for every language that it has met, by the language's name.
    static PARSERS: RefCell<FxHashMap<&'static str, GrammarParser>> = RefCell::default();
}

/// Returns the outline of these ranges of lines, which must be in order. It is `None` when the language has no grammar,
/// or when the text is too large or too costly to parse.
pub fn outline(language: &Language, text: &Text, lines: &[Range<u32>]) -> Option<Outline> {
    let grammar = language.grammar?;
    if text.bytes().len() > limits::PARSED_BYTES {
        return None;
    }
    let source = only_these_lines(text, lines);
    PARSERS.with_borrow_mut(|parsers| {
        let parser = parsers.entry(language.name).or_insert_with(|| GrammarParser::new(language, &grammar()));
        let tree = parser.parse_within_budget(&source)?;
        let outline = Outline { has_errors: tree.root_node().has_error(), ..Outline::default() };
        let mut builder = OutlineBuilder { source: &source, roles: &parser.roles, outline };
        builder.visit(&mut tree.walk(), NodePosition::ROOT);
        Some(builder.outline)
    })
}

/// Returns the syntax tree of a whole file, or `None` in the cases in which `outline` does.
pub(super) fn syntax_tree(language: &Language, source: &[u8]) -> Option<Tree> {
    let grammar = language.grammar?;
    if source.len() > limits::PARSED_BYTES {
        return None;
    }
    PARSERS.with_borrow_mut(|parsers| {
        let parser = parsers.entry(language.name).or_insert_with(|| GrammarParser::new(language, &grammar()));
        parser.parse_within_budget(source)
    })
}

/// Returns the text with every line outside the ranges emptied, so that the others keep their numbers.
fn only_these_lines(text: &Text, ranges: &[Range<u32>]) -> Vec<u8> {
    let mut source: Vec<u8> = Vec::new();
    let mut next_line = 0;
    for lines in ranges {
        source.extend(std::iter::repeat_n(b'\n', (next_line..lines.start).len()));
        source.extend_from_slice(text.span(lines.clone()));
        next_line = lines.end;
    }
    source
}

impl GrammarParser {
    fn new(language: &Language, grammar: &tree_sitter::Language) -> Self {
        let mut parser = Parser::new();
        parser.set_language(grammar).expect("the grammar matches this tree-sitter");
        Self { parser, roles: NodeRole::table(language, grammar) }
    }

    fn parse_within_budget(&mut self, source: &[u8]) -> Option<Tree> {
        let mut reports_left = FREE_REPORTS + source.len() / BYTES_PER_REPORT;
        let mut on_progress = |_: &ParseState| {
            reports_left = reports_left.saturating_sub(1);
            if reports_left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        // A parser that was stopped would otherwise carry on with the earlier text.
        self.parser.reset();
        let options = ParseOptions::new().progress_callback(&mut on_progress);
        self.parser.parse_with_options(&mut |offset, _| &source[offset.min(source.len())..], None, Some(options))
    }
}

/// What a node's ancestors in the syntax tree say about it.
#[derive(Clone, Copy)]
struct NodePosition {
    /// This is the index of the innermost statement that holds the node.
    statement: Option<usize>,
    /// This tells whether the node stands where a statement is expected.
    starts_statement: bool,
    is_in_else: bool,
    /// This says what is done with a name that stands here.
    usage: Usage,
    depth: usize,
}

impl NodePosition {
    const ROOT: Self =
        Self { statement: None, starts_statement: false, is_in_else: false, usage: Usage::Reads, depth: 0 };
}

/// Walks a syntax tree once, and fills an outline on the way.
struct OutlineBuilder<'a> {
    source: &'a [u8],
    roles: &'a [NodeRole],
    outline: Outline,
}

impl OutlineBuilder<'_> {
    fn visit(&mut self, cursor: &mut TreeCursor<'_>, position: NodePosition) {
        let node = cursor.node();
        // An error node has no entry in the table. It often holds whole functions that did parse, as a block does.
        let role = self.roles.get(usize::from(node.kind_id())).copied().unwrap_or(NodeRole::Block);
        if role == NodeRole::Ignored {
            return;
        }
        if position.depth > limits::SYNTAX_DEPTH {
            self.outline.too_deep = true;
            self.add_to_shape(position, hash(&self.source[node.byte_range()]));
            return;
        }
        let position = match role {
            NodeRole::Statement(kind) => self.open_statement(node, kind, position),
            _ if !role.only_groups() && position.starts_statement && node.is_named() => {
                self.open_statement(node, StatementKind::Plain, position)
            }
            _ => position,
        };
        if !cursor.goto_first_child() {
            if !role.only_groups() {
                self.add_leaf(node, role, position);
            }
            return;
        }
        if !role.only_groups() {
            self.add_to_shape(position, u64::from(node.kind_id()));
        }
        self.visit_children(cursor, node, role, position);
        cursor.goto_parent();
        if !role.only_groups() && !matches!(role, NodeRole::Statement(_)) {
            self.add_to_shape(position, END_OF_CHILDREN);
        }
    }

    /// Visits the children of `parent`, at the first of which the cursor stands. `role` and `position` are the parent's.
    fn visit_children(
        &mut self,
        cursor: &mut TreeCursor<'_>,
        parent: Node<'_>,
        role: NodeRole,
        position: NodePosition,
    ) {
        // Some grammars do not name a branch's body, which is then whatever follows `case x:`, `then` or `else`.
        let mut is_in_body = false;
        loop {
            let field = cursor.field_name().unwrap_or_default();
            let starts_statement = match role {
                NodeRole::Block => true,
                NodeRole::Wrapper => position.starts_statement,
                NodeRole::Statement(StatementKind::Branch | StatementKind::Loop) => {
                    is_in_body || matches!(field, "body" | "consequence" | "alternative")
                }
                _ => false,
            };
            let child_position = NodePosition {
                statement: position.statement,
                starts_statement,
                is_in_else: field == "alternative" || (role.only_groups() && position.is_in_else),
                usage: usage_of_field(role, field).unwrap_or(position.usage),
                depth: position.depth + 1,
            };
            self.visit(cursor, child_position);
            if role == NodeRole::Statement(StatementKind::Branch) {
                is_in_body |= matches!(cursor.node().kind(), ":" | "then") || parent.kind() == "else_clause";
            }
            if !cursor.goto_next_sibling() {
                return;
            }
        }
    }

    /// Adds a statement for the node, and returns the position inside that statement.
    fn open_statement(&mut self, node: Node<'_>, kind: StatementKind, position: NodePosition) -> NodePosition {
        let start = node.start_position().row as u32;
        let ends_within_line = node.end_position().column > 0;
        let end = (node.end_position().row as u32 + u32::from(ends_within_line)).max(start + 1);
        let context = match position.statement.map(|index| &self.outline.statements[index]) {
            Some(parent) if parent.kind != StatementKind::Function => {
                mix(mix(parent.context, parent.shape), u64::from(position.is_in_else))
            }
            _ => 0,
        };
        let index = self.outline.statements.len();
        self.outline.statements.push(ParsedStatement {
            kind,
            lines: start..start + 1,
            end,
            parent: position.statement,
            shape: 0,
            context,
            names: Vec::new(),
        });
        if kind == StatementKind::Function
            && let Some(name) = function_name(node)
        {
            let name = String::from_utf8_lossy(&self.source[name.byte_range()]).into_owned();
            self.outline.functions.push(Function { name, lines: start..end });
        }
        NodePosition { statement: Some(index), usage: Usage::Reads, ..position }
    }

    fn add_leaf(&mut self, node: Node<'_>, role: NodeRole, position: NodePosition) {
        let Some(index) = position.statement else { return };
        let text = &self.source[node.byte_range()];
        // A statement's own lines end where the first statement inside it begins.
        let has_no_inner_statement = index + 1 == self.outline.statements.len();
        let statement = &mut self.outline.statements[index];
        statement.shape = mix(statement.shape, hash(text));
        if has_no_inner_statement {
            statement.lines.end = statement.lines.end.max(node.start_position().row as u32 + 1);
        }
        if role == NodeRole::Name {
            statement.names.push((position.usage, hash(text.trim_ascii_end())));
        }
    }

    fn add_to_shape(&mut self, position: NodePosition, value: u64) {
        if let Some(index) = position.statement {
            let statement = &mut self.outline.statements[index];
            statement.shape = mix(statement.shape, value);
        }
    }
}

/// Returns what a node does with the names in one of its fields, or `None` when that is up to the node's own position.
fn usage_of_field(role: NodeRole, field: &str) -> Option<Usage> {
    match (role, field) {
        (NodeRole::Assignment, "left" | "name" | "pattern" | "declarator" | "argument") => Some(Usage::Defines),
        (NodeRole::Call, "function" | "name" | "method" | "macro") => Some(Usage::Calls),
        (NodeRole::Statement(StatementKind::Function), "parameters") => Some(Usage::Defines),
        (NodeRole::Assignment | NodeRole::Call | NodeRole::Block, _) => Some(Usage::Reads),
        (_, "object" | "argument" | "operand" | "value" | "index" | "receiver" | "expression" | "path") => {
            Some(Usage::Reads)
        }
        _ => None,
    }
}

/// Adds a value to a running hash.
fn mix(state: u64, value: u64) -> u64 {
    (state.rotate_left(23) ^ value).wrapping_mul(HASH_MULTIPLIER)
}

/// Returns the node with the function's name. An anonymous function takes the name of whatever it is assigned to.
fn function_name(function: Node<'_>) -> Option<Node<'_>> {
    let outermost = naming_child(function).or_else(|| assignment_target(function));
    // In C the name lies inside one declarator for each `*` and one for the parameters.
    std::iter::successors(outermost, |node| naming_child(*node)).last()
}

fn naming_child(node: Node<'_>) -> Option<Node<'_>> {
    let named = ["name", "declarator", "property"].iter().find_map(|field| node.child_by_field_name(field));
    if named.is_none() && node.kind().ends_with("_declarator") { node.named_child(0) } else { named }
}

fn assignment_target(value: Node<'_>) -> Option<Node<'_>> {
    let assignment = value.parent()?;
    ["name", "left", "key"].iter().find_map(|field| assignment.child_by_field_name(field))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Path;

    fn parsed(path: &str, source: &str) -> Outline {
        outline(Language::of(&Path::new(path)), &Text::new(source.into()), std::slice::from_ref(&(0..u32::MAX)))
            .unwrap()
    }

    /// Each has a function on line 1, `total` defined on line 2, a condition on line 3 and an exit on line 4.
    const SAMPLES: &[(&str, &str)] = &[
        ("a.c", "\nstatic int *work(int n) {\n int total = fetch(n);\n if (total)\n  return 0;\n}\n"),
        ("a.cpp", "\nint &Shop::work(int n) {\n auto total = s->fetch(n);\n if (total) {\n  return x; }\n}\n"),
        ("A.java", "class A {\nint work(int n) {\n int total = s.fetch(n);\n if (total > 0)\n  return 0;\n}}\n"),
        ("a.py", "\ndef work(n):\n total = s.fetch(n)\n if total:\n  return 0\n"),
        ("a.js", "\nconst work = (n) => {\n let total = s.fetch(n);\n if (total)\n  return 0;\n};\n"),
        ("a.ts", "\nfunction work(n: number) {\n const total: T = fetch(n);\n if (total)\n  throw e;\n}\n"),
        ("a.tsx", "\nfunction work(n: number) {\n const total = fetch(n);\n if (total)\n  return <a/>;\n}\n"),
        ("a.go", "package a\nfunc (s S) work(n int) int {\n total := s.fetch(n)\n if total > 0 {\n  return 0 }\n}\n"),
        ("a.rs", "\nfn work(n: u8) {\n let total = s.fetch(n);\n if total > 0 {\n  return; }\n}\n"),
        ("a.rb", "\ndef work(n)\n total = s.fetch(n)\n if total\n  return 0\n end\nend\n"),
        ("a.php", "<?php\nfunction work($n) {\n $total = $s->fetch($n);\n if ($total)\n  return 0;\n}\n"),
        ("A.cs", "class A {\nint work(int n) {\n var total = s.fetch(n);\n if (total > 0)\n  return 0;\n}}\n"),
        ("a.sh", "\nwork() {\n total=$(fetch $n)\n if [ $total ]; then\n  return 0\n fi\n}\n"),
    ];

    #[test]
    fn every_language_yields_functions_def_use_and_control() {
        for (path, source) in SAMPLES {
            let outline = parsed(path, source);
            let has = |line: u32, usage, name: &str| {
                outline.starting_in(&(line..line + 1)).iter().any(|s| s.names.contains(&(usage, hash(name.as_bytes()))))
            };
            assert_eq!(outline.function_at(3).map(|f| f.name.as_str()), Some("work"), "{path}");
            assert!(has(2, Usage::Defines, "total"), "{path} defines");
            assert!(has(2, Usage::Calls, "fetch"), "{path} calls");
            assert!(has(3, Usage::Reads, "total"), "{path} reads");
            let around: Vec<_> = outline.enclosing(4).map(|s| (s.kind, s.lines.start)).collect();
            assert_eq!(around[1], (StatementKind::Branch, 3), "{path}");
            assert!(*path == "a.sh" || around[0].0 == StatementKind::Exit, "{path}");
        }
    }

    #[test]
    fn shapes_ignore_layout_but_not_grouping() {
        let shapes =
            |path, source| parsed(path, source).statements.iter().map(|s| (s.shape, s.context)).collect::<Vec<_>>();
        assert_eq!(
            shapes("a.c", "int f() { if (a) return (b); }"),
            shapes("a.c", "int f()\n{\n if (a) { // c\n return b;\n }\n}")
        );
        assert_eq!(shapes("a.py", "f('a', b)\n"), shapes("a.py", "f(\n  \"a\",\n  b,\n)\n"));
        assert_ne!(shapes("a.c", "int x = (a + b) * c;"), shapes("a.c", "int x = a + b * c;"));
        assert_ne!(shapes("a.py", "if a:\n  b()\n  c()\n"), shapes("a.py", "if a:\n  b()\nc()\n"));
    }

    #[test]
    fn functions_survive_errors_around_them_and_deep_nesting() {
        let broken = parsed("a.c", "MACRO(x) ) ] {\nint good(void)\n{\n return 1;\n}\n");
        assert_eq!(broken.function_at(3).unwrap().name, "good");
        assert!(parsed("a.c", &format!("int x = {}1{};", "(".repeat(5000), ")".repeat(5000))).too_deep);
    }
}
