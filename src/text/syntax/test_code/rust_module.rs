//! Parts a Rust source file from the tests in it, so that they can be carried without the code that they test.

use super::cut::CutFile;
use super::file::TestFile;
use super::piece::PieceKind;

impl TestFile {
    /// Returns the items that are compiled for tests only, on the lines where they stand, and nothing else. A module in a
    /// file of its own is not among them, nor is a crate.
    pub fn rust_test_items(&self) -> Vec<u8> {
        let mut text = Vec::new();
        let mut position = 0;
        for item in self.movable_items() {
            let bytes = &self.pieces[item].bytes;
            text.extend(self.source[position..bytes.start].iter().filter(|&&byte| byte == b'\n'));
            text.extend(self.text_of(item));
            position = bytes.end;
        }
        text.push(b'\n');
        text
    }

    /// Returns the source with a line that includes the named file, and without the test items that the included ones
    /// replace.
    pub fn rust_source_including(&self, file_name: &str, included: &Self) -> Vec<u8> {
        let included_names: Vec<&String> =
            included.movable_items().flat_map(|item| included.names_of_item(item)).collect();
        let mut is_kept = vec![true; self.pieces.len()];
        for item in self.movable_items() {
            let holds_tests = self.subtree(item).any(|piece| self.pieces[piece].kind == PieceKind::Test);
            is_kept[item] = !holds_tests && !self.names_of_item(item).any(|name| included_names.contains(&name));
        }
        let mut source = CutFile { file: self, is_kept }.source();
        source.extend(format!("\n#[cfg(test)]\ninclude!({file_name:?});\n").into_bytes());
        source
    }

    fn movable_items(&self) -> impl Iterator<Item = usize> {
        (0..self.pieces.len()).filter(|&index| {
            let piece = &self.pieces[index];
            piece.parent.is_none() && piece.is_test_only && piece.kind != PieceKind::Setup
        })
    }

    fn names_of_item(&self, item: usize) -> impl Iterator<Item = &String> {
        let pieces = if self.pieces[item].kind == PieceKind::ImportList { self.subtree(item) } else { item..item + 1 };
        self.pieces[pieces].iter().flat_map(|piece| &piece.defines)
    }
}
