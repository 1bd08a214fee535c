//! Divides Python into pieces, by the conventions of pytest and unittest.

use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter::Node;

use super::piece::{Piece, PieceKind, Reach};
use super::reader::{DEEPEST_SCOPE, PieceReader, children, children_of_field, descendants};
use crate::text::message::pattern;

pub(super) fn read(reader: &mut PieceReader<'_>, nodes: &[Node<'_>]) {
    read_block(reader, children(nodes[0]), 0);
    read_tables(reader, nodes);
}

/// Reads the statements of the module, at depth 0, or of a class.
fn read_block(reader: &mut PieceReader<'_>, statements: Vec<Node<'_>>, depth: usize) {
    for statement in statements {
        let definition = statement.child_by_field_name("definition").unwrap_or(statement);
        match definition.kind() {
            "function_definition" => read_function(reader, statement, definition, depth),
            "class_definition" => read_class(reader, statement, definition, depth),
            "import_statement" | "import_from_statement" => read_import(reader, statement),
            _ => {
                let names = names_bound_by(reader, statement);
                // A base class may read the attributes of a class.
                let is_setup = depth > 0 || names.is_empty() || names.iter().any(|name| is_read_by_runner(name));
                let kind = if is_setup { PieceKind::Setup } else { PieceKind::Definition };
                reader.add(Piece::defining(kind, statement.byte_range(), names));
            }
        }
    }
}

fn read_function(reader: &mut PieceReader<'_>, statement: Node<'_>, function: Node<'_>, depth: usize) {
    let name = reader.field_text(function, "name");
    let decorators = reader.text_at(statement.start_byte()..function.start_byte());
    let is_fixture = pattern!(r"(?m)^\s*@[\w.]*fixture\b").is_match(&decorators);
    if name.starts_with("test") && !is_fixture {
        reader.add(Piece::named(PieceKind::Test, statement.byte_range(), name).reached_by(Reach::NameOrMember));
        for step in children_of_field(function, "body") {
            reader.add(read_step(reader, step));
        }
        return;
    }
    let is_setup = is_read_by_runner(&name) || is_fixture && decorators.contains("autouse");
    let mut names = vec![name];
    names.extend(pattern!(r#"\bname\s*=\s*["'](\w+)"#).captures(&decorators).map(|found| found[1].to_owned()));
    let kind = if is_setup { PieceKind::Setup } else { PieceKind::Definition };
    let reach = if is_fixture || depth > 0 { Reach::NameOrMember } else { Reach::Name };
    reader.add(Piece::defining(kind, statement.byte_range(), names).reached_by(reach));
}

/// Tells whether Python, pytest or unittest looks this name up by itself.
fn is_read_by_runner(name: &str) -> bool {
    pattern!(r"^(?:(?i:(?:async)?(?:set_?up|tear_?down))|pytest|collect_ignore|load_tests$|run$|__\w+__$)")
        .is_match(name)
}

/// A class without tests stays in one piece, since the code under test may call any of its methods.
fn read_class(reader: &mut PieceReader<'_>, statement: Node<'_>, class: Node<'_>, depth: usize) {
    let name = reader.field_text(class, "name");
    let first_member = reader.pieces.len();
    if depth < DEEPEST_SCOPE {
        read_block(reader, children_of_field(class, "body"), depth + 1);
    }
    if reader.pieces[first_member..].iter().any(|piece| piece.kind == PieceKind::Test) {
        reader.add(Piece::named(PieceKind::Scope, statement.byte_range(), name));
    } else {
        reader.pieces.truncate(first_member);
        let reach = if depth > 0 { Reach::NameOrMember } else { Reach::Name };
        reader.add(Piece::defining(PieceKind::Definition, statement.byte_range(), vec![name]).reached_by(reach));
    }
}

fn read_import(reader: &mut PieceReader<'_>, statement: Node<'_>) {
    let imported: Vec<Node<'_>> = statement.children_by_field_name("name", &mut statement.walk()).collect();
    if imported.is_empty() {
        return reader.add(Piece::new(PieceKind::Setup, statement.byte_range()));
    }
    let (opening, reach) = match statement.child_by_field_name("module_name") {
        Some(module) => (format!("from {} import ", reader.text(module)), Reach::Name),
        None => ("import ".to_owned(), Reach::NameOrUnnamed),
    };
    reader.add(Piece { list_opening: Some(opening), ..Piece::new(PieceKind::ImportList, statement.byte_range()) });
    for name in imported {
        let piece = Piece::defining(PieceKind::Import, name.byte_range(), vec![name_imported_by(reader, name)]);
        reader.add(piece.reached_by(reach));
    }
}

/// Returns `c` for `a.b as c`, and `a` for `a.b`.
fn name_imported_by(reader: &PieceReader<'_>, import: Node<'_>) -> String {
    let name = reader.text(import.child_by_field_name("alias").unwrap_or(import));
    name.split('.').next().unwrap_or_default().to_owned()
}

/// Returns the names that a statement binds, looking into `if` and `try`.
fn names_bound_by(reader: &PieceReader<'_>, statement: Node<'_>) -> Vec<String> {
    if !matches!(statement.kind(), "if_statement" | "try_statement") {
        return names_bound_directly(reader, statement);
    }
    if reader.field_text(statement, "condition").contains("__name__") {
        return Vec::new();
    }
    descendants(statement).into_iter().flat_map(|node| names_bound_directly(reader, node)).collect()
}

fn names_bound_directly(reader: &PieceReader<'_>, statement: Node<'_>) -> Vec<String> {
    match statement.kind() {
        "decorated_definition" | "function_definition" | "class_definition" => {
            vec![reader.field_text(statement.child_by_field_name("definition").unwrap_or(statement), "name")]
        }
        "import_statement" | "import_from_statement" => statement
            .children_by_field_name("name", &mut statement.walk())
            .map(|name| name_imported_by(reader, name))
            .collect(),
        "expression_statement" | "assignment" => {
            let first = if statement.kind() == "assignment" { Some(statement) } else { statement.named_child(0) };
            let chain = std::iter::successors(first, |node| node.child_by_field_name("right"));
            let assignments = chain.take_while(|node| node.kind() == "assignment");
            let targets = assignments.filter_map(|node| node.child_by_field_name("left"));
            let plain_targets = targets.filter(|target| !matches!(target.kind(), "attribute" | "subscript"));
            plain_targets.flat_map(|target| reader.variables(Some(target))).collect()
        }
        _ => Vec::new(),
    }
}

fn read_step(reader: &PieceReader<'_>, step: Node<'_>) -> Piece {
    let names = names_bound_directly(reader, step);
    let kind = if !names.is_empty() {
        PieceKind::Assignment
    } else if pattern!(r"(?m)(?:^\s*|\.)assert|\b(?:raises|warns)\(").is_match(&reader.text(step)) {
        PieceKind::Assertion
    } else {
        PieceKind::Setup
    };
    Piece::defining(kind, step.byte_range(), names)
}

/// Finds the lists that `parametrize` or a `for` statement goes through, whether in place or by name.
fn read_tables(reader: &mut PieceReader<'_>, nodes: &[Node<'_>]) {
    let mut assigned: FxHashMap<String, Vec<Node<'_>>> = FxHashMap::default();
    for &assignment in nodes.iter().filter(|node| node.kind() == "assignment") {
        let values = assigned.entry(reader.field_text(assignment, "left")).or_default();
        values.extend(assignment.child_by_field_name("right"));
    }
    let mut seen: FxHashSet<usize> = FxHashSet::default();
    for &node in nodes {
        let Some((rows, ids)) = looped_over(reader, node) else { continue };
        let id_lists = ids.map(|ids| lists_meant_by(reader, ids, &assigned)).unwrap_or_default();
        for table in lists_meant_by(reader, rows, &assigned) {
            if seen.insert(table.id()) {
                reader.add_rows(table);
            }
            for &names in id_lists.iter().filter(|names| seen.insert(names.id())) {
                reader.add_names_of_rows(table, names);
            }
        }
    }
}

/// Returns what a loop or a call of `parametrize` goes through. The call's `ids` come with it, since pytest wants as
/// many of those as there are rows.
fn looped_over<'t>(reader: &PieceReader<'_>, node: Node<'t>) -> Option<(Node<'t>, Option<Node<'t>>)> {
    match node.kind() {
        "for_statement" => Some((node.child_by_field_name("right")?, None)),
        "call" if reader.field_text(node, "function").ends_with("parametrize") => {
            let arguments = children_of_field(node, "arguments");
            let is_ids = |argument: &&Node<'_>| reader.field_text(**argument, "name") == "ids";
            let ids = arguments.iter().find(is_ids).and_then(|argument| argument.child_by_field_name("value"));
            Some((*arguments.get(1)?, ids))
        }
        _ => None,
    }
}

/// Returns the lists that an expression is or names, if their elements can be left out.
fn lists_meant_by<'t>(
    reader: &PieceReader<'_>,
    expression: Node<'t>,
    assigned: &FxHashMap<String, Vec<Node<'t>>>,
) -> Vec<Node<'t>> {
    let mut lists = match expression.kind() {
        "identifier" => assigned.get(&reader.text(expression)).cloned().unwrap_or_default(),
        _ => vec![expression],
    };
    // A tuple of one element needs its comma.
    let ends_with_comma =
        |list: Node<'_>| children(list).last().and_then(Node::next_sibling).is_some_and(|next| next.kind() == ",");
    lists.retain(|&list| list.kind() == "list" || list.kind() == "tuple" && ends_with_comma(list));
    lists
}
