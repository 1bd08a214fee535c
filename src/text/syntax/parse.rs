//! From tree-sitter's trees to outlines. The grammars name their nodes alike, so one set of roles serves them all.

use std::cell::RefCell;
use std::ops::{ControlFlow, Range};

use rustc_hash::FxHashMap;
use tree_sitter::{Node, ParseOptions, ParseState, Parser, TreeCursor};

use super::{Function, Language, Outline, Statement, StatementKind, Usage};
use crate::base::limits;
use crate::text::lines::{Text, hash};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// Its children are statements.
    Block,
    Statement(StatementKind),
    Assignment,
    Call,
    Name,
    /// Brackets that change nothing once the tree is built.
    Wrapper,
    Ignored,
    Other,
}

#[rustfmt::skip]
fn role_of(language: &Language, kind: &str, named: bool) -> Role {
    use StatementKind::{Branch, Exit, Loop};
    if !named {
        return if matches!(kind, "(" | ")" | "{" | "}" | ";" | "," | "\"" | "'" | "\n" | "end" | "then" | "do") { Role::Ignored } else { Role::Other };
    }
    match kind {
        _ if language.functions.contains(&kind) => Role::Statement(StatementKind::Function),
        "translation_unit" | "program" | "module" | "source_file" | "compilation_unit" | "compound_statement" | "block"
        | "statement_block" | "statement_list" | "body_statement" | "block_body" | "then" | "do" | "do_group"
        | "class_body" | "interface_body" | "enum_body" | "constructor_body" | "declaration_list" | "switch_block"
        | "switch_body" | "match_block" | "field_declaration_list" | "enumerator_list" | "enum_variant_list"
        | "colon_block" | "labeled_statement" | "preproc_if" | "preproc_ifdef" | "preproc_else" | "preproc_elif" => Role::Block,
        "if_statement" | "if_expression" | "if" | "unless" | "elsif" | "else" | "if_modifier" | "unless_modifier"
        | "else_clause" | "elif_clause" | "else_if_clause" | "switch_statement" | "switch_expression" | "case"
        | "expression_switch_statement" | "type_switch_statement" | "match_expression" | "match_statement" | "when"
        | "case_statement" | "switch_case" | "switch_default" | "switch_section" | "switch_block_statement_group"
        | "expression_case" | "default_case" | "match_arm" | "case_clause" | "case_item" | "try_statement"
        | "catch_clause" | "except_clause" | "finally_clause" | "rescue" => Role::Statement(Branch),
        "for_statement" | "for_in_statement" | "for_range_loop" | "enhanced_for_statement" | "foreach_statement"
        | "c_style_for_statement" | "while_statement" | "do_statement" | "for_expression" | "while_expression"
        | "loop_expression" | "while" | "until" | "for" => Role::Statement(Loop),
        "return_statement" | "return_expression" | "return" | "break_statement" | "break_expression" | "break"
        | "continue_statement" | "continue_expression" | "next" | "goto_statement" | "throw_statement"
        | "throw_expression" | "raise_statement" => Role::Statement(Exit),
        "assignment_expression" | "assignment" | "augmented_assignment" | "augmented_assignment_expression"
        | "operator_assignment" | "assignment_statement" | "compound_assignment_expr" | "short_var_declaration"
        | "variable_assignment" | "init_declarator" | "declaration" | "field_declaration" | "variable_declarator"
        | "let_declaration" | "var_spec" | "const_spec" | "const_item" | "update_expression" | "parameter"
        | "parameter_declaration" | "formal_parameter" | "simple_parameter" | "preproc_def" | "enumerator" => Role::Assignment,
        "call_expression" | "call" | "method_invocation" | "invocation_expression" | "function_call_expression"
        | "member_call_expression" | "scoped_call_expression" | "macro_invocation" | "command" => Role::Call,
        "identifier" | "field_identifier" | "property_identifier" | "private_property_identifier" | "name" | "word"
        | "shorthand_property_identifier" | "variable_name" | "instance_variable" | "constant" => Role::Name,
        "parenthesized_expression" | "parenthesized_statements" | "expression_statement" => Role::Wrapper,
        "comment" | "line_comment" | "block_comment" | "line_continuation" | "string_start" | "string_end" => Role::Ignored,
        _ => Role::Other,
    }
}

thread_local! {
    /// A parser for each language met, with the role of each of its node kinds.
    static PARSERS: RefCell<FxHashMap<&'static str, (Parser, Vec<Role>)>> = RefCell::default();
}

/// Of these runs of lines, in order. `None` when the language has no grammar, or the text is too large or too costly to
/// parse.
pub fn outline(language: &Language, text: &Text, lines: &[Range<u32>]) -> Option<Outline> {
    let grammar = language.grammar?;
    if text.bytes().len() > limits::PARSED_BYTES {
        return None;
    }
    // The lines between are left empty, so that each keeps its number.
    let (mut source, mut next) = (Vec::new(), 0);
    for run in lines {
        source.extend(std::iter::repeat_n(b'\n', (next..run.start).len()));
        source.extend_from_slice(text.span(run.clone()));
        next = run.end;
    }
    let source = &source[..];
    PARSERS.with_borrow_mut(|parsers| {
        let (parser, roles) = parsers.entry(language.name).or_insert_with(|| {
            let grammar = grammar();
            let mut parser = Parser::new();
            parser.set_language(&grammar).expect("the grammar matches this tree-sitter");
            let role = |id: u16| {
                role_of(language, grammar.node_kind_for_id(id).unwrap_or_default(), grammar.node_kind_is_named(id))
            };
            (parser, (0..grammar.node_kind_count() as u16).map(role).collect())
        });
        // Counted in parser steps rather than time, so that the same file always gets the same answer.
        let mut budget = 1000 + source.len() / 8;
        let mut progress = |_: &ParseState| {
            budget = budget.saturating_sub(1);
            if budget == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        parser.reset();
        let options = ParseOptions::new().progress_callback(&mut progress);
        let tree = parser.parse_with_options(&mut |at, _| &source[at.min(source.len())..], None, Some(options))?;
        let outline = Outline { has_errors: tree.root_node().has_error(), ..Outline::default() };
        let mut builder = Builder { source, roles, outline };
        builder.visit(
            &mut tree.walk(),
            Place { statement: None, starts_statement: false, alternative: false, usage: Usage::Reads, depth: 0 },
        );
        Some(builder.outline)
    })
}

/// Where a node stands.
#[derive(Clone, Copy)]
struct Place {
    statement: Option<usize>,
    starts_statement: bool,
    /// In the `else` side of its statement.
    alternative: bool,
    usage: Usage,
    depth: usize,
}

struct Builder<'a> {
    source: &'a [u8],
    roles: &'a [Role],
    outline: Outline,
}

impl Builder<'_> {
    fn visit(&mut self, cursor: &mut TreeCursor<'_>, mut place: Place) {
        let node = cursor.node();
        // An error node has no entry, and often holds whole functions that did parse.
        let role = self.roles.get(usize::from(node.kind_id())).copied().unwrap_or(Role::Block);
        if role == Role::Ignored {
            return;
        }
        if place.depth > limits::SYNTAX_DEPTH {
            self.outline.too_deep = true;
            return self.add_to_shape(place, hash(&self.source[node.byte_range()]));
        }
        match role {
            Role::Statement(kind) => self.open(node, kind, &mut place),
            Role::Block | Role::Wrapper => {}
            _ if place.starts_statement && node.is_named() => self.open(node, StatementKind::Plain, &mut place),
            _ => {}
        }
        let transparent = matches!(role, Role::Block | Role::Wrapper);
        if !cursor.goto_first_child() {
            if !transparent {
                self.add_leaf(node, role, place);
            }
            return;
        }
        if !transparent {
            self.add_to_shape(place, u64::from(node.kind_id()));
        }
        let mut in_body = false;
        let mut first = true;
        loop {
            let field = cursor.field_name().unwrap_or_default();
            let starts_statement = match role {
                Role::Block => true,
                Role::Wrapper => place.starts_statement,
                Role::Statement(StatementKind::Branch | StatementKind::Loop) => {
                    in_body
                        || matches!(field, "body" | "consequence" | "alternative")
                        || (!first && node.kind() == "else_clause")
                }
                _ => false,
            };
            let usage = match (role, field) {
                (Role::Assignment, "left" | "name" | "pattern" | "declarator" | "argument") => Usage::Defines,
                (Role::Call, "function" | "name" | "method" | "macro") => Usage::Calls,
                (Role::Statement(StatementKind::Function), "parameters") => Usage::Defines,
                (Role::Assignment | Role::Call | Role::Block, _) => Usage::Reads,
                (_, "object" | "argument" | "operand" | "value" | "index" | "receiver" | "expression" | "path") => {
                    Usage::Reads
                }
                _ => place.usage,
            };
            let alternative = field == "alternative" || (transparent && place.alternative);
            self.visit(cursor, Place { starts_statement, alternative, usage, depth: place.depth + 1, ..place });
            in_body |=
                matches!(role, Role::Statement(StatementKind::Branch)) && matches!(cursor.node().kind(), ":" | "then");
            first = false;
            if !cursor.goto_next_sibling() {
                break;
            }
        }
        cursor.goto_parent();
        if !transparent && !matches!(role, Role::Statement(_)) {
            self.add_to_shape(place, 1);
        }
    }

    fn open(&mut self, node: Node<'_>, kind: StatementKind, place: &mut Place) {
        let start = node.start_position().row as u32;
        let end = (node.end_position().row as u32 + u32::from(node.end_position().column > 0)).max(start + 1);
        let context =
            place.statement.map(|index| &self.outline.statements[index]).map_or(0, |parent| match parent.kind {
                StatementKind::Function => 0,
                _ => mix(mix(parent.context, parent.shape), u64::from(place.alternative)),
            });
        let statement = Statement {
            kind,
            lines: start..start + 1,
            end,
            parent: place.statement,
            shape: 0,
            context,
            names: Vec::new(),
        };
        *place = Place { statement: Some(self.outline.statements.len()), usage: Usage::Reads, ..*place };
        self.outline.statements.push(statement);
        if kind == StatementKind::Function
            && let Some(name) = function_name(node)
        {
            let name = String::from_utf8_lossy(&self.source[name.byte_range()]).into_owned();
            self.outline.functions.push(Function { name, lines: start..end });
        }
    }

    fn add_leaf(&mut self, node: Node<'_>, role: Role, place: Place) {
        let Some(index) = place.statement else { return };
        let token = hash(self.source[node.byte_range()].trim_ascii_end());
        let is_last_opened = index + 1 == self.outline.statements.len();
        let statement = &mut self.outline.statements[index];
        statement.shape = mix(statement.shape, hash(&self.source[node.byte_range()]));
        if is_last_opened {
            statement.lines.end = statement.lines.end.max(node.start_position().row as u32 + 1);
        }
        if role == Role::Name {
            statement.names.push((place.usage, token));
        }
    }

    fn add_to_shape(&mut self, place: Place, value: u64) {
        if let Some(index) = place.statement {
            let shape = &mut self.outline.statements[index].shape;
            *shape = mix(*shape, value);
        }
    }
}

fn mix(state: u64, value: u64) -> u64 {
    (state.rotate_left(23) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// The innermost name of the declarator, or of whatever an anonymous function is assigned to.
fn function_name(function: Node<'_>) -> Option<Node<'_>> {
    fn inner(node: Node<'_>) -> Option<Node<'_>> {
        let field = ["name", "declarator", "property"].iter().find_map(|field| node.child_by_field_name(field));
        field.or_else(|| node.kind().ends_with("_declarator").then(|| node.named_child(0)).flatten())
    }
    let assigned = || {
        let parent = function.parent()?;
        ["name", "left", "key"].iter().find_map(|field| parent.child_by_field_name(field))
    };
    std::iter::successors(inner(function).or_else(assigned), |node| inner(*node)).last()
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
