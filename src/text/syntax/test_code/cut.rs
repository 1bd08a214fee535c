//! Writes a file without the pieces that are not needed.

use super::file::{TestFile, TestLanguage, TestTitle};
use super::focus::TestFocus;
use super::needs::{OutsideUses, needed_pieces};
use super::piece::{Piece, PieceKind};

/// A file of tests or helpers, of which only some pieces are kept.
pub struct CutFile<'a> {
    pub(super) file: &'a TestFile,
    pub(super) is_kept: Vec<bool>,
}

impl TestFile {
    /// Keeps the focused test, the definitions that are used from outside, and all that those need. Without a focus, no
    /// test is kept.
    pub fn cut(&self, focus: Option<&TestFocus>, outside: &OutsideUses) -> CutFile<'_> {
        CutFile { file: self, is_kept: needed_pieces(self, focus, outside) }
    }

    /// Returns the names that a test mentions, by itself or through this file's helpers. An unknown test mentions none.
    pub fn names_used_by(&self, title: &TestTitle) -> OutsideUses {
        let test = self.pieces_of_kind(PieceKind::Test).find(|&test| self.title_of(test) == *title);
        let focus = test.map(|test| TestFocus { test, statements: Vec::new(), dropped_rows: Vec::new() });
        focus.map(|focus| self.cut(Some(&focus), &OutsideUses::default()).uses()).unwrap_or_default()
    }
}

impl CutFile<'_> {
    pub(super) fn kept_pieces(&self) -> impl Iterator<Item = &Piece> {
        self.file.pieces.iter().zip(&self.is_kept).filter(|(_, is_kept)| **is_kept).map(|(piece, _)| piece)
    }

    /// Returns the names by which the kept code may refer to other files.
    pub fn uses(&self) -> OutsideUses {
        let mut uses = OutsideUses::default();
        for Piece { mentions, .. } in self.kept_pieces() {
            uses.names.extend(mentions.names.iter().chain(&mentions.members).cloned());
            // Python names fixtures and modules in strings too.
            if self.file.language == TestLanguage::Python {
                uses.names.extend(mentions.strings.iter().cloned());
            }
        }
        uses
    }

    /// Returns the contents of the kept code's strings, some of which may be paths.
    pub fn strings(&self) -> impl Iterator<Item = &str> {
        self.kept_pieces().flat_map(|piece| &piece.mentions.strings).map(String::as_str)
    }

    /// Returns the names of the kept code's keyword arguments and keys, some of which may be options of the code under test.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.kept_pieces().flat_map(|piece| &piece.mentions.labels).map(String::as_str)
    }

    /// Returns the names in the kept imports, and in Rust's `mod` lines, some of which may be those of files.
    pub fn imported_names(&self) -> impl Iterator<Item = &str> {
        let imports = (0..self.is_kept.len()).filter(|&piece| {
            let is_import = matches!(self.file.pieces[piece].kind, PieceKind::Import | PieceKind::ImportList);
            let starts_as_import =
                || [&b"from "[..], b"mod ", b"pub mod "].iter().any(|word| self.file.text_of(piece).starts_with(word));
            self.is_kept[piece] && (is_import || self.file.pieces[piece].kind == PieceKind::Setup && starts_as_import())
        });
        imports.flat_map(|piece| &self.file.pieces[piece].mentions.names).map(String::as_str)
    }

    /// Returns the source. Every line keeps its number, so that a failure is reported at the same place as in the whole
    /// file.
    pub fn source(&self) -> Vec<u8> {
        let TestFile { source, pieces, .. } = self.file;
        let mut text = Vec::new();
        let mut position = 0;
        for (index, piece) in pieces.iter().enumerate() {
            if piece.bytes.start < position {
                continue;
            }
            let Some(replacement) = self.replacement_for(index) else { continue };
            text.extend(&source[position..piece.bytes.start]);
            text.extend(replacement);
            text.extend(self.file.text_of(index).iter().filter(|byte| matches!(byte, b'\r' | b'\n')));
            position = piece.bytes.end;
        }
        text.extend(&source[position..]);
        text
    }

    /// Returns what stands in place of a piece, or `None` when the piece is written as it is.
    fn replacement_for(&self, index: usize) -> Option<Vec<u8>> {
        let piece = &self.file.pieces[index];
        if !self.is_kept[index] {
            return Some(if self.would_empty_python_class(index) { b"pass".to_vec() } else { Vec::new() });
        }
        let opening = piece.list_opening.as_ref()?;
        let kept_names: Vec<&[u8]> = self
            .file
            .subtree(index)
            .skip(1)
            .filter(|&name| self.is_kept[name])
            .map(|name| self.file.text_of(name))
            .collect();
        let is_whole = kept_names.len() + 1 == self.file.subtree(index).len();
        (!is_whole).then(|| [opening.as_bytes(), &kept_names.join(&b", "[..])].concat())
    }

    /// Tells whether this is the last member of a Python class that keeps none.
    fn would_empty_python_class(&self, index: usize) -> bool {
        let pieces = &self.file.pieces;
        let Some(class) = pieces[index].parent.filter(|&parent| pieces[parent].kind == PieceKind::Scope) else {
            return false;
        };
        let is_member = |&piece: &usize| {
            pieces[piece].parent == Some(class) && !matches!(pieces[piece].kind, PieceKind::Row { .. })
        };
        self.file.language == TestLanguage::Python
            && self.file.subtree(class).rfind(is_member) == Some(index)
            && !self.file.subtree(class).filter(is_member).any(|member| self.is_kept[member])
    }
}
