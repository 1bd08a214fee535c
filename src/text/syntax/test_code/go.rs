//! Divides Go into pieces, by the conventions of `go test`.

use tree_sitter::Node;

use super::piece::{Piece, PieceKind, Reach};
use super::reader::{PieceReader, children, children_of_field, descendants};
use crate::text::message::pattern;

pub(super) fn read(reader: &mut PieceReader<'_>, nodes: &[Node<'_>]) {
    for declaration in children(nodes[0]) {
        let bytes = declaration.byte_range();
        match declaration.kind() {
            "package_clause" => reader.add(Piece::new(PieceKind::Setup, bytes)),
            "import_declaration" => read_imports(reader, declaration),
            "function_declaration" => read_function(reader, declaration),
            "method_declaration" => {
                // A method may satisfy an interface, so it is needed whenever its type is.
                let receiver = declaration.child_by_field_name("receiver").map(descendants).unwrap_or_default();
                let receiver_type = receiver.into_iter().find(|node| node.kind() == "type_identifier");
                let names = receiver_type.map(|node| reader.text(node)).into_iter().collect();
                reader.add(Piece::defining(PieceKind::Definition, bytes, names));
            }
            _ => reader.add(Piece::defining(PieceKind::Definition, bytes, names_declared_by(reader, declaration))),
        }
    }
    read_tables(reader, nodes);
}

fn read_imports(reader: &mut PieceReader<'_>, declaration: Node<'_>) {
    reader.add(Piece::new(PieceKind::ImportList, declaration.byte_range()));
    for import in descendants(declaration).into_iter().filter(|node| node.kind() == "import_spec") {
        let name = match reader.field_text(import, "name") {
            alias if alias.is_empty() => usual_package_name(&reader.field_text(import, "path")),
            alias => alias,
        };
        let kind = if name == "_" { PieceKind::Setup } else { PieceKind::Import };
        reader.add(Piece::defining(kind, import.byte_range(), vec![name]).reached_by(Reach::NameOrUnnamed));
    }
}

/// Returns the name that a package has by custom: `yaml` for `"example.org/go-yaml/v3"` or `"example.org/yaml.v3"`.
fn usual_package_name(quoted_path: &str) -> String {
    let path = pattern!(r"(?:[/.]v[0-9]+|[-.]go)$").replace(quoted_path.trim_matches(['"', '`']), "");
    path.rsplit(['/', '-']).next().unwrap_or_default().to_owned()
}

fn read_function(reader: &mut PieceReader<'_>, function: Node<'_>) {
    let name = reader.field_text(function, "name");
    if name == "init" || name == "TestMain" {
        return reader.add(Piece::new(PieceKind::Setup, function.byte_range()));
    }
    if !pattern!(r"^(?:Test|Example|Fuzz)(?:$|[^a-z])").is_match(&name) {
        return reader.add(Piece::defining(PieceKind::Definition, function.byte_range(), vec![name]));
    }
    let compares_all_output = name.starts_with("Example");
    reader.add(Piece::named(PieceKind::Test, function.byte_range(), name));
    if compares_all_output {
        return;
    }
    let body = children_of_field(function, "body").into_iter();
    for step in body.flat_map(|node| if node.kind() == "statement_list" { children(node) } else { vec![node] }) {
        reader.add(read_step(reader, step));
    }
}

fn names_declared_by(reader: &PieceReader<'_>, declaration: Node<'_>) -> Vec<String> {
    match declaration.kind() {
        "short_var_declaration" => reader.variables(declaration.child_by_field_name("left")),
        "var_declaration" | "const_declaration" | "type_declaration" => {
            let parts = children(declaration).into_iter();
            let specs = parts.flat_map(|node| if node.kind() == "var_spec_list" { children(node) } else { vec![node] });
            let names_in = |spec: Node<'_>| -> Vec<String> {
                spec.children_by_field_name("name", &mut spec.walk()).map(|name| reader.text(name)).collect()
            };
            specs.flat_map(names_in).filter(|name| name != "_" && name != ",").collect()
        }
        _ => Vec::new(),
    }
}

/// Go refuses a variable that is never used, so a statement that checks an error or an `ok` is never left out.
fn read_step(reader: &PieceReader<'_>, step: Node<'_>) -> Piece {
    let names = names_declared_by(reader, step);
    let text = reader.text(step);
    let checks_outcome = pattern!(r"^(?:if (?:err != nil|!ok) |\w+\.NoError\()").is_match(&text);
    let asserts = pattern!(r"\bt\.(?:Error|Fatal|Fail|Run)|\b(?:assert|require)\.").is_match(&text);
    let kind = match names.len() {
        1 => PieceKind::Assignment,
        // A deferred check looks at what the statements after it do, so it cannot stand alone.
        0 if asserts && !checks_outcome && step.kind() != "defer_statement" => PieceKind::Assertion,
        _ => PieceKind::Setup,
    };
    Piece::defining(kind, step.byte_range(), names)
}

/// Finds the slices and maps that `range` goes through, whether in place or by name.
fn read_tables(reader: &mut PieceReader<'_>, nodes: &[Node<'_>]) {
    let ranges = nodes.iter().filter(|node| node.kind() == "range_clause");
    let looped_over = ranges.filter_map(|node| node.child_by_field_name("right"));
    let (names, mut tables): (Vec<_>, Vec<_>) = looped_over.partition(|node| node.kind() == "identifier");
    let names: Vec<String> = names.into_iter().map(|name| reader.text(name)).collect();
    for &node in nodes {
        match node.kind() {
            "short_var_declaration" if names.contains(&reader.field_text(node, "left")) => {
                tables.extend(children_of_field(node, "right"));
            }
            "var_spec" if names.contains(&reader.field_text(node, "name")) => {
                tables.extend(children_of_field(node, "value"));
            }
            _ => {}
        }
    }
    let literals = tables.into_iter().filter(|table| table.kind() == "composite_literal");
    for rows in literals.filter_map(|literal| literal.child_by_field_name("body")) {
        reader.add_rows(rows);
    }
}
