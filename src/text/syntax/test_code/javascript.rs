//! Divides JavaScript and TypeScript into pieces, by the conventions of node:test, mocha, jest, vitest and tape.

use tree_sitter::Node;

use super::piece::{Piece, PieceKind};
use super::reader::{DEEPEST_SCOPE, PieceReader, children, children_of_field, descendants, with_comma};
use crate::text::message::pattern;

/// A call such as `it("title", () => {})` or `describe.each(rows)("title", () => {})`.
struct TestCall<'t> {
    title: Option<String>,
    is_suite: bool,
    body: Vec<Node<'t>>,
}

pub(super) fn read(reader: &mut PieceReader<'_>, nodes: &[Node<'_>]) {
    read_block(reader, children(nodes[0]), 0);
    read_tables(reader, nodes);
}

fn read_block(reader: &mut PieceReader<'_>, statements: Vec<Node<'_>>, depth: usize) {
    for statement in statements {
        if let Some(call) = call_in(statement).and_then(|call| test_call(reader, call)) {
            read_test(reader, statement, call, depth);
        } else if statement.kind() == "import_statement" {
            read_import(reader, statement);
        } else {
            let names = names_declared_by(reader, statement);
            let kind = if !names.is_empty() {
                PieceKind::Definition
            } else if makes_tests(reader, statement) || depth > 0 && is_assertion(&reader.text(statement)) {
                // A loop that makes tests, or an assertion among tests, counts as one test, which has no title.
                PieceKind::Test
            } else {
                PieceKind::Setup
            };
            reader.add(Piece::defining(kind, statement.byte_range(), names));
        }
    }
}

/// In tape and node:test, a test that holds other tests is a scope.
fn read_test(reader: &mut PieceReader<'_>, statement: Node<'_>, call: TestCall<'_>, depth: usize) {
    let holds_tests = || call.body.iter().any(|&step| makes_tests(reader, step));
    let is_scope = depth < DEEPEST_SCOPE && (call.is_suite || holds_tests());
    let kind = if is_scope { PieceKind::Scope } else { PieceKind::Test };
    reader.add(Piece { title: call.title, ..Piece::new(kind, statement.byte_range()) });
    if is_scope {
        return read_block(reader, call.body, depth + 1);
    }
    // A test that counts its assertions needs them all.
    if !pattern!(r"\.(?:plan|assertions)\(").is_match(&reader.text(statement)) {
        for step in call.body {
            reader.add(read_step(reader, step));
        }
    }
}

fn makes_tests(reader: &PieceReader<'_>, statement: Node<'_>) -> bool {
    descendants(statement).into_iter().any(|node| test_call(reader, node).is_some())
}

/// Returns the expression of a statement, without any `await`.
fn call_in(statement: Node<'_>) -> Option<Node<'_>> {
    let expression = statement.named_child(0).filter(|_| statement.kind() == "expression_statement")?;
    if expression.kind() == "await_expression" { expression.named_child(0) } else { Some(expression) }
}

fn test_call<'t>(reader: &PieceReader<'_>, call: Node<'t>) -> Option<TestCall<'t>> {
    if call.kind() != "call_expression" {
        return None;
    }
    let arguments = children_of_field(call, "arguments");
    let callback =
        arguments.iter().skip(1).find(|node| matches!(node.kind(), "arrow_function" | "function_expression"))?;
    let callee = reader.field_text(call, "function");
    let runner_word = pattern!(r"^(?:\w+\.)?[xf]?(?:(describe|suite|context)|it|test|specify|tape)(?:$|\s*\.)");
    let is_suite = runner_word.captures(&callee)?.get(1).is_some();
    let is_table = pattern!(r"\.(?:each|for)\b").is_match(&callee);
    let block = callback.child_by_field_name("body").filter(|body| body.kind() == "statement_block");
    let title = if is_table { None } else { string_value(reader, arguments[0]) };
    Some(TestCall { title, is_suite, body: block.map(children).unwrap_or_default() })
}

/// Returns the value of a string, unless it has substitutions or escapes other than of punctuation.
fn string_value(reader: &PieceReader<'_>, string: Node<'_>) -> Option<String> {
    if !matches!(string.kind(), "string" | "template_string") {
        return None;
    }
    let value_of = |part: Node<'_>| match part.kind() {
        "string_fragment" => Some(reader.text(part)),
        "escape_sequence" => {
            let escape = reader.text(part);
            escape.strip_prefix('\\').filter(|rest| rest.bytes().all(|b| b.is_ascii_punctuation())).map(str::to_owned)
        }
        _ => None,
    };
    children(string).into_iter().map(value_of).collect()
}

fn read_import(reader: &mut PieceReader<'_>, statement: Node<'_>) {
    let parts = children(statement).into_iter().filter(|node| node.kind() == "import_clause").flat_map(children);
    let names: Vec<Node<'_>> =
        parts.flat_map(|part| if part.kind() == "named_imports" { children(part) } else { vec![part] }).collect();
    if names.is_empty() {
        return reader.add(Piece::new(PieceKind::Setup, statement.byte_range()));
    }
    if names.iter().any(|name| name.kind() == "namespace_import") {
        return reader.add(Piece::defining(
            PieceKind::Import,
            statement.byte_range(),
            reader.variables(Some(statement)),
        ));
    }
    reader.add(Piece::new(PieceKind::ImportList, statement.byte_range()));
    for name in names {
        let bound = reader.variables(name.child_by_field_name("alias").or(Some(name)));
        // JSX uses React without naming it.
        let kind = if bound == ["React"] { PieceKind::Setup } else { PieceKind::Import };
        reader.add(Piece::defining(kind, with_comma(name), bound));
    }
}

fn names_declared_by(reader: &PieceReader<'_>, statement: Node<'_>) -> Vec<String> {
    let is_default_export = statement.child(1).is_some_and(|word| word.kind() == "default");
    let declaration = statement.child_by_field_name("declaration").unwrap_or(statement);
    match declaration.kind() {
        _ if is_default_export => Vec::new(),
        "lexical_declaration" | "variable_declaration" => children(declaration)
            .into_iter()
            .flat_map(|node| reader.variables(node.child_by_field_name("name")))
            .collect(),
        kind if kind.ends_with("_declaration") => vec![reader.field_text(declaration, "name")],
        _ => Vec::new(),
    }
}

fn read_step(reader: &PieceReader<'_>, step: Node<'_>) -> Piece {
    let names = names_declared_by(reader, step);
    let text = reader.text(step);
    let kind = if !names.is_empty() {
        // A function can be called before its declaration.
        if step.kind().contains("function") { PieceKind::Definition } else { PieceKind::Assignment }
    } else if step.kind() == "return_statement" || pattern!(r"\.end\(\)|\bdone\b").is_match(&text) {
        PieceKind::Ending
    } else if is_assertion(&text) {
        PieceKind::Assertion
    } else {
        PieceKind::Setup
    };
    Piece::defining(kind, step.byte_range(), names)
}

fn is_assertion(statement: &str) -> bool {
    pattern!(
        r"^(?:await\s+)?(?:assert|expect\b|\w{1,2}(?:\.|\[.)(?:assert|ok|not|is|true|false|throws|doesNot|match|same|\w*[eE]qual))|\.should\b"
    ).is_match(statement)
}

/// Finds the arrays that `each`, `forEach` or a `for` statement goes through, whether in place or by name.
fn read_tables(reader: &mut PieceReader<'_>, nodes: &[Node<'_>]) {
    let looped_over = nodes.iter().filter_map(|&node| match node.kind() {
        "for_in_statement" => node.child_by_field_name("right"),
        "call_expression" => {
            let callee = node.child_by_field_name("function")?;
            match reader.field_text(callee, "property").as_str() {
                "forEach" => callee.child_by_field_name("object"),
                "each" | "for" => children_of_field(node, "arguments").first().copied(),
                _ => None,
            }
        }
        _ => None,
    });
    let (names, mut tables): (Vec<_>, Vec<_>) = looped_over.partition(|node| node.kind() == "identifier");
    let names: Vec<String> = names.into_iter().map(|name| reader.text(name)).collect();
    let declarators = nodes.iter().filter(|node| node.kind() == "variable_declarator");
    let named_tables = declarators.filter(|&&node| names.contains(&reader.field_text(node, "name")));
    tables.extend(named_tables.filter_map(|node| node.child_by_field_name("value")));
    for table in tables.into_iter().filter(|table| table.kind() == "array") {
        reader.add_rows(table);
    }
}
