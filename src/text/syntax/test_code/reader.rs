//! What the readers of all languages share: ways to look at a syntax tree, and the nesting of the pieces that they find.

use std::cmp::Reverse;
use std::ops::Range;

use tree_sitter::Node;

use super::piece::{Piece, PieceKind};
use crate::text::message::pattern;

/// Scopes that lie deeper than this are not divided, so that no file can exhaust the stack.
pub(super) const DEEPEST_SCOPE: usize = 32;

/// Gathers the pieces of one file, in any order.
pub(super) struct PieceReader<'a> {
    source: &'a [u8],
    pub pieces: Vec<Piece>,
}

impl<'a> PieceReader<'a> {
    pub fn new(source: &'a [u8]) -> Self {
        Self { source, pieces: Vec::new() }
    }

    pub fn add(&mut self, piece: Piece) {
        self.pieces.push(piece);
    }

    pub fn text(&self, node: Node<'_>) -> String {
        self.text_at(node.byte_range())
    }

    pub fn text_at(&self, bytes: Range<usize>) -> String {
        String::from_utf8_lossy(&self.source[bytes]).into_owned()
    }

    /// Returns the text of a node's field, which is empty when the node has no such field.
    pub fn field_text(&self, node: Node<'_>, field: &str) -> String {
        node.child_by_field_name(field).map(|child| self.text(child)).unwrap_or_default()
    }

    /// Returns the variables in the target of an assignment or a declaration.
    pub fn variables(&self, target: Option<Node<'_>>) -> Vec<String> {
        let nodes = target.map(descendants).unwrap_or_default().into_iter();
        let is_variable = |node: &Node<'_>| {
            matches!(node.kind(), "identifier" | "shorthand_property_identifier_pattern" | "shorthand_field_identifier")
        };
        nodes.filter(is_variable).map(|node| self.text(node)).collect()
    }

    /// Makes a row of each element of a list.
    pub fn add_rows(&mut self, list: Node<'_>) {
        for element in children(list) {
            self.add(Piece::new(PieceKind::Row { table: list.start_byte() }, with_comma(element)));
        }
    }

    /// Adds the elements of `names`, each of which is kept only with the row that has its place in `list`.
    pub fn add_names_of_rows(&mut self, list: Node<'_>, names: Node<'_>) {
        for (row, name) in children(list).into_iter().zip(children(names)) {
            let piece = Piece::new(PieceKind::Row { table: list.start_byte() }, with_comma(name));
            self.add(Piece { named_row: Some(with_comma(row).start), ..piece });
        }
    }

    /// Returns the pieces in the order of the file, each with its parent and with what it mentions.
    pub fn finish(mut self, nodes: &[Node<'_>]) -> Vec<Piece> {
        self.pieces.sort_by_key(|piece| (piece.bytes.start, Reverse(piece.bytes.end)));
        for index in 1..self.pieces.len() {
            self.pieces[index].parent = self.piece_around(index - 1, self.pieces[index].bytes.start);
        }
        let mut unread = Vec::new();
        for &node in nodes {
            if !unread.contains(&node.id()) {
                self.note_mention(node);
            }
            self.note_label(node);
            unread.retain(|&id| id != node.id());
            unread.extend(self.child_that_is_no_plain_mention(node).map(|child| child.id()));
        }
        self.pieces
    }

    /// Returns the child that only labels an argument or receives a value. Python's grammar has one kind of node for all
    /// names, so a name after a dot is noted and returned too.
    fn child_that_is_no_plain_mention<'t>(&mut self, node: Node<'t>) -> Option<Node<'t>> {
        match node.kind() {
            "keyword_argument" => node.child_by_field_name("name"),
            "assignment" => node.child_by_field_name("left"),
            "let_declaration" => node.child_by_field_name("pattern"),
            "attribute" => {
                let member = node.child_by_field_name("attribute")?;
                let name = self.text(member);
                self.piece_at(member)?.mentions.members.push(name);
                Some(member)
            }
            _ => None,
        }
    }

    fn note_label(&mut self, node: Node<'_>) {
        let label = match node.kind() {
            "keyword_argument" => self.field_text(node, "name"),
            "pair" => self.field_text(node, "key").trim_matches(['"', '\'']).to_owned(),
            _ => return,
        };
        if let Some(piece) = self.piece_at(node) {
            piece.mentions.labels.push(label);
        }
    }

    fn note_mention(&mut self, node: Node<'_>) {
        if node.named_child_count() > 0 && node.kind() != "string_content" {
            return;
        }
        let text = self.text(node);
        let Some(Piece { mentions, .. }) = self.piece_at(node) else { return };
        match node.kind() {
            "identifier" | "type_identifier" | "package_identifier" | "shorthand_property_identifier" => {
                mentions.names.push(text);
            }
            "property_identifier" | "field_identifier" => mentions.members.push(text),
            "string_content"
            | "string_fragment"
            | "interpreted_string_literal_content"
            | "raw_string_literal_content" => {
                // Rust's format strings name variables.
                let placeholders = pattern!(r"\{([A-Za-z_][A-Za-z0-9_]*)[:}]").captures_iter(&text);
                mentions.names.extend(placeholders.map(|found| found[1].to_owned()));
                mentions.strings.push(text);
            }
            _ => {}
        }
    }

    fn piece_at(&mut self, node: Node<'_>) -> Option<&mut Piece> {
        let last_before = self.pieces.partition_point(|piece| piece.bytes.start <= node.start_byte()).checked_sub(1)?;
        let index = self.piece_around(last_before, node.start_byte())?;
        Some(&mut self.pieces[index])
    }

    /// Returns the first of a piece and its ancestors that holds the offset.
    fn piece_around(&self, first: usize, offset: usize) -> Option<usize> {
        std::iter::successors(Some(first), |&index| self.pieces[index].parent)
            .find(|&index| self.pieces[index].bytes.contains(&offset))
    }
}

/// Returns a node's named children, without comments.
pub(super) fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| !child.kind().ends_with("comment")).collect()
}

/// Returns the named children of a node's field, or none when it has no such field.
pub(super) fn children_of_field<'t>(node: Node<'t>, field: &str) -> Vec<Node<'t>> {
    node.child_by_field_name(field).map(children).unwrap_or_default()
}

/// Returns a node and all the named nodes below it, in the order of the file.
pub(super) fn descendants(node: Node<'_>) -> Vec<Node<'_>> {
    let mut nodes = Vec::new();
    let mut cursor = node.walk();
    loop {
        if cursor.node().is_named() {
            nodes.push(cursor.node());
        }
        if cursor.goto_first_child() {
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return nodes;
            }
        }
    }
}

/// Returns the bytes of an element of a list, with the comma that follows it.
pub(super) fn with_comma(element: Node<'_>) -> Range<usize> {
    let mut later = std::iter::successors(element.next_sibling(), Node::next_sibling);
    let comma = later.find(|node| !node.kind().ends_with("comment")).filter(|node| node.kind() == ",");
    element.start_byte()..comma.unwrap_or(element).end_byte()
}
