//! Divides Rust into pieces, by the conventions of `cargo test`.

use std::ops::Range;

use tree_sitter::Node;

use super::piece::{Piece, PieceKind, Reach};
use super::reader::{DEEPEST_SCOPE, PieceReader, children, children_of_field, descendants, with_comma};
use crate::text::message::pattern;

pub(super) fn read(reader: &mut PieceReader<'_>, nodes: &[Node<'_>]) {
    read_items(reader, children(nodes[0]), 0);
    read_tables(reader, nodes);
}

/// Returns each node that is no attribute, with its bytes from its first attribute or documentation comment on.
fn with_attributes(nodes: Vec<Node<'_>>) -> impl Iterator<Item = (Node<'_>, Range<usize>)> {
    nodes.into_iter().filter(|node| node.kind() != "attribute_item").map(|node| {
        let earlier = std::iter::successors(node.prev_named_sibling(), Node::prev_named_sibling);
        let preamble =
            earlier.take_while(|before| before.kind() == "attribute_item" || before.kind().ends_with("comment"));
        let attached = preamble
            .filter(|before| before.kind() == "attribute_item" || before.child_by_field_name("outer").is_some());
        (node, attached.last().unwrap_or(node).start_byte()..node.end_byte())
    })
}

fn read_items(reader: &mut PieceReader<'_>, items: Vec<Node<'_>>, depth: usize) {
    for (item, bytes) in with_attributes(items) {
        let attributes = reader.text_at(bytes.start..item.start_byte());
        let is_test = pattern!(r"(?m)^\s*#\[(?:\w+::)*(?:test|rstest|test_case)\b").is_match(&attributes);
        let name = reader.field_text(item, "name");
        let piece = match item.kind() {
            "function_item" if is_test => {
                for (step, bytes) in with_attributes(children_of_field(item, "body")) {
                    reader.add(read_step(reader, step, bytes));
                }
                // A test is often named after what it calls, so a mention of its name does not mean the test.
                Piece { title: Some(name), ..Piece::new(PieceKind::Test, bytes) }
            }
            "mod_item" if item.child_by_field_name("body").is_some() && depth < DEEPEST_SCOPE => {
                read_items(reader, children_of_field(item, "body"), depth + 1);
                Piece::named(PieceKind::Scope, bytes, name)
            }
            "use_declaration" => read_use(reader, item, bytes),
            "impl_item" => {
                let parts = item.child_by_field_name("type").map(descendants).unwrap_or_default();
                let own_type = parts.into_iter().find(|node| node.kind() == "type_identifier");
                let mut names: Vec<String> = own_type.map(|node| reader.text(node)).into_iter().collect();
                names.push(reader.field_text(item, "trait"));
                Piece::defining(PieceKind::Definition, bytes, names)
            }
            "extern_crate_declaration" | "mod_item" => Piece::new(PieceKind::Setup, bytes),
            _ if name.is_empty() => Piece::new(PieceKind::Setup, bytes),
            _ => Piece::defining(PieceKind::Definition, bytes, vec![name]),
        };
        let is_test_only =
            is_test || pattern!(r"(?m)^\s*#\[cfg\((?:all\((?:[^()]*,\s*)?)?test\b").is_match(&attributes);
        reader.add(Piece { is_test_only, ..piece });
    }
}

/// Adds a piece for each name in the braces of a `use`, and returns the piece for the whole of it.
fn read_use(reader: &mut PieceReader<'_>, item: Node<'_>, bytes: Range<usize>) -> Piece {
    let Some(argument) = item.child_by_field_name("argument") else { return Piece::new(PieceKind::Setup, bytes) };
    let Some(list) = argument.child_by_field_name("list") else { return import_of(reader, argument, bytes) };
    for element in children(list) {
        if element.child_by_field_name("list").is_some()
            && element.end_byte() - element.start_byte() < LONGEST_NESTED_USE
        {
            read_nested_list(reader, element);
        } else {
            reader.add(import_of(reader, element, with_comma(element)));
        }
    }
    Piece::new(PieceKind::ImportList, bytes)
}

/// Braces within braces are divided only when they are shorter than this many bytes, which bounds their depth.
const LONGEST_NESTED_USE: usize = 2000;

fn read_nested_list(reader: &mut PieceReader<'_>, list: Node<'_>) {
    reader.add(Piece::new(PieceKind::ImportList, with_comma(list)));
    for element in children_of_field(list, "list") {
        match element.child_by_field_name("list") {
            Some(_) => read_nested_list(reader, element),
            None => reader.add(import_of(reader, element, with_comma(element))),
        }
    }
}

fn import_of(reader: &PieceReader<'_>, path: Node<'_>, bytes: Range<usize>) -> Piece {
    let last = path.child_by_field_name("alias").or(path.child_by_field_name("name")).unwrap_or(path);
    // These traits are used through their methods, even in a file that also names them.
    let common_trait =
        pattern!(r"^(?:Read|Write|Seek|BufRead|FromStr|FromIterator|Hash|Hasher|Borrow|Try(?:From|Into)|\w+Ext)$");
    if last.kind() != "identifier" || common_trait.is_match(&reader.text(last)) {
        return Piece::new(PieceKind::Setup, bytes);
    }
    Piece::defining(PieceKind::Import, bytes, vec![reader.text(last)]).reached_by(Reach::NameOrUnnamed)
}

fn read_step(reader: &PieceReader<'_>, step: Node<'_>, bytes: Range<usize>) -> Piece {
    let text = reader.text(step);
    if step.kind() == "let_declaration" {
        let names = reader.variables(step.child_by_field_name("pattern"));
        // A guard such as `_lock` acts without being used.
        if !names.is_empty() && !names.iter().any(|name| name.starts_with('_')) {
            return Piece::defining(PieceKind::Assignment, bytes, names);
        }
    }
    let kind = if pattern!(r"^(?:\w+::)*(?:debug_)?assert\w*!").is_match(&text) {
        PieceKind::Assertion
    } else if step.kind().ends_with("_item") || step.kind() == "use_declaration" || text.starts_with("Ok(") {
        // An item holds for the whole function, wherever it stands.
        PieceKind::Ending
    } else {
        PieceKind::Setup
    };
    Piece::new(kind, bytes)
}

/// Finds the arrays that a `for` goes through, whether in place or by name.
fn read_tables(reader: &mut PieceReader<'_>, nodes: &[Node<'_>]) {
    let loops = nodes.iter().filter(|node| node.kind() == "for_expression");
    let mut tables: Vec<Node<'_>> = loops.filter_map(|node| node.child_by_field_name("value")).collect();
    let names: Vec<String> =
        tables.iter().filter_map(|&table| reader.variables(Some(table)).into_iter().next()).collect();
    let bindings = nodes.iter().filter(|node| node.kind() == "let_declaration");
    let named_tables = bindings.filter(|&&node| names.contains(&reader.field_text(node, "pattern")));
    tables.extend(named_tables.filter_map(|node| node.child_by_field_name("value")));
    for table in tables {
        let array =
            table.child_by_field_name("value").filter(|_| table.kind() == "reference_expression").unwrap_or(table);
        if array.kind() == "array_expression" && array.child_by_field_name("length").is_none() {
            reader.add_rows(array);
        }
    }
}
