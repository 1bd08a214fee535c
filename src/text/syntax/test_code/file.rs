//! A file of tests, divided into pieces.

use std::ops::Range;

use super::piece::{Piece, PieceKind};
use super::reader::{PieceReader, descendants};
use super::{go, javascript, python, rust};
use crate::data::Path;
use crate::text::syntax::language::Language;
use crate::text::syntax::parse::syntax_tree;

/// The languages whose tests can be found and cut down.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TestLanguage {
    Python,
    /// This includes TypeScript.
    JavaScript,
    Go,
    Rust,
}

impl TestLanguage {
    pub fn of(path: &Path) -> Option<Self> {
        match Language::of(path).family() {
            "Python" => Some(Self::Python),
            "JavaScript" => Some(Self::JavaScript),
            "Go" => Some(Self::Go),
            "Rust" => Some(Self::Rust),
            _ => None,
        }
    }
}

/// What a runner calls a test. The default stands for the whole file.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct TestTitle {
    /// These are the classes, `describe` titles or Rust modules around the test in its file, outermost first.
    pub scopes: Vec<String>,
    /// There is no name when it is computed as the tests run, or when everything in the scopes is meant.
    pub name: Option<String>,
}

/// The source of one file, and its pieces in the order in which they start.
pub struct TestFile {
    pub language: TestLanguage,
    pub(super) source: Vec<u8>,
    pub(super) pieces: Vec<Piece>,
}

impl TestFile {
    /// Returns `None` for a file in another language, or one that is too costly to parse.
    pub fn parse(path: &Path, source: &[u8]) -> Option<Self> {
        let language = TestLanguage::of(path)?;
        let tree = syntax_tree(Language::of(path), source)?;
        let nodes = descendants(tree.root_node());
        let mut reader = PieceReader::new(source);
        match language {
            TestLanguage::Python => python::read(&mut reader, &nodes),
            TestLanguage::JavaScript => javascript::read(&mut reader, &nodes),
            TestLanguage::Go => go::read(&mut reader, &nodes),
            TestLanguage::Rust => rust::read(&mut reader, &nodes),
        }
        Some(Self { language, source: source.to_vec(), pieces: reader.finish(&nodes) })
    }

    pub fn has_tests(&self) -> bool {
        self.pieces_of_kind(PieceKind::Test).next().is_some()
    }

    pub(super) fn pieces_of_kind(&self, kind: PieceKind) -> impl Iterator<Item = usize> {
        (0..self.pieces.len()).filter(move |&index| self.pieces[index].kind == kind)
    }

    /// Returns a piece and those around it, innermost first.
    pub(super) fn ancestry(&self, piece: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(piece), |&index| self.pieces[index].parent)
    }

    /// Returns the indexes of a piece and of all those within it.
    pub(super) fn subtree(&self, piece: usize) -> Range<usize> {
        let end = self.pieces[piece].bytes.end;
        piece..piece + 1 + self.pieces[piece + 1..].partition_point(|later| later.bytes.start < end)
    }

    pub(super) fn text_of(&self, piece: usize) -> &[u8] {
        &self.source[self.pieces[piece].bytes.clone()]
    }

    /// Returns the title of a test or a scope, as far as it can be known without running the file.
    pub(super) fn title_of(&self, piece: usize) -> TestTitle {
        let mut path: Vec<&Piece> = self.ancestry(piece).map(|index| &self.pieces[index]).collect();
        path.reverse();
        let mut scopes: Vec<String> = path.iter().map_while(|piece| piece.title.clone()).collect();
        let is_named_test = scopes.len() == path.len() && self.pieces[piece].kind == PieceKind::Test;
        let name = if is_named_test { scopes.pop() } else { None };
        TestTitle { scopes, name }
    }
}
