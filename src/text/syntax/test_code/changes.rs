//! Tells which tests of a file a change bears on.

use gix::bstr::ByteSlice;
use rustc_hash::FxHashSet;

use super::file::{TestFile, TestLanguage, TestTitle};
use super::piece::{Piece, PieceKind};
use crate::text::lines::without_whitespace;

/// How a change bears on a test. The kinds that are likelier to show the bug come first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum TestChange {
    Added,
    /// The test's own text differs, as when it gains a row or loses a skip.
    Edited,
    /// A table, a helper or a data file that the test uses differs.
    InputEdited,
    /// Something else in the test's scope or file differs.
    SurroundingsEdited,
}

impl TestFile {
    /// Returns the tests that differ from those in the file's earlier version, likeliest first.
    pub fn tests_changed_since(&self, old: Option<&Self>) -> Vec<(TestChange, TestTitle)> {
        self.changed_pieces(old).into_iter().map(|(change, piece)| (change, self.runnable_title(piece))).collect()
    }

    /// Returns the changed tests, likeliest first, or else the innermost scope that has changed.
    pub(super) fn changed_pieces(&self, old: Option<&Self>) -> Vec<(TestChange, usize)> {
        let old_texts = Self::texts_of(old);
        let old_titles: FxHashSet<TestTitle> =
            old.iter().flat_map(|old| old.pieces_of_kind(PieceKind::Test).map(|test| old.title_of(test))).collect();
        let is_changed = |piece: &usize| !old_texts.contains(&self.compared_text(*piece));

        let mut changes = Vec::new();
        for test in self.pieces_of_kind(PieceKind::Test) {
            if !old_titles.contains(&self.title_of(test)) {
                changes.push((TestChange::Added, test));
            } else if is_changed(&test) {
                changes.push((TestChange::Edited, test));
            }
        }
        let definitions = self.pieces_of_kind(PieceKind::Definition).filter(is_changed);
        let users = self.tests_using(definitions.filter(|&piece| self.is_test_code(piece)).collect());
        changes.extend(users.into_iter().map(|test| (TestChange::InputEdited, test)));
        if changes.is_empty() {
            let scopes = self.pieces_of_kind(PieceKind::Scope).filter(is_changed);
            let innermost = scopes.filter(|&scope| self.holds_tests(scope)).last();
            changes.extend(innermost.map(|scope| (TestChange::SurroundingsEdited, scope)));
        }
        changes.sort_by_key(|(change, _)| *change);
        changes
    }

    /// Returns the tests that have a string with this word as a part of a path, or that use a definition which has. If
    /// other code has such a string, the scope around that is returned.
    pub fn tests_naming(&self, word: &str) -> Vec<TestTitle> {
        let parts = format!("/{word}/");
        let has_word = |piece: &Piece| piece.mentions.strings.iter().any(|text| format!("/{text}/").contains(&parts));
        let naming: Vec<usize> = (0..self.pieces.len()).filter(|&piece| has_word(&self.pieces[piece])).collect();
        let titles: Vec<TestTitle> =
            self.tests_using(naming.clone()).into_iter().map(|test| self.runnable_title(test)).collect();
        match naming.first() {
            Some(&piece) if titles.is_empty() => {
                let scope = self.ancestry(piece).find(|&index| self.pieces[index].kind == PieceKind::Scope);
                vec![scope.map(|scope| self.title_of(scope)).unwrap_or_default()]
            }
            _ => titles,
        }
    }

    /// Returns the tests that hold one of the pieces, or that use one through any chain of definitions.
    fn tests_using(&self, mut pending: Vec<usize>) -> Vec<usize> {
        let mut reached = FxHashSet::default();
        while let Some(piece) = pending.pop() {
            let is_unit = |&index: &usize| matches!(self.pieces[index].kind, PieceKind::Test | PieceKind::Definition);
            let Some(unit) = self.ancestry(piece).filter(is_unit).last() else { continue };
            if reached.insert(unit) && self.pieces[unit].kind == PieceKind::Definition {
                let names = &self.pieces[unit].defines;
                pending.extend((0..self.pieces.len()).filter(|&user| {
                    let mentions = &self.pieces[user].mentions;
                    mentions.names.iter().chain(&mentions.members).any(|name| names.contains(name))
                }));
            }
        }
        self.pieces_of_kind(PieceKind::Test).filter(|test| reached.contains(test)).collect()
    }

    /// Returns a test's title. A Python mixin is not run itself, so the first class that inherits from it stands in.
    fn runnable_title(&self, test: usize) -> TestTitle {
        let mut title = self.title_of(test);
        if self.language == TestLanguage::Python
            && let [class] = &mut title.scopes[..]
            && let Some(scope) = self.pieces[test].parent
            && !class.starts_with("Test")
            && !self
                .text_of(scope)
                .lines()
                .next()
                .is_some_and(|header| header.contains_str("Test") && header.contains_str("("))
        {
            let is_heir = |&index: &usize| {
                let header = self.text_of(index).lines().find(|line| line.starts_with(b"class ")).unwrap_or_default();
                index != scope && header.contains_str("(") && self.pieces[index].mentions.names.contains(class)
            };
            if let Some(heir) = (0..self.pieces.len()).find(is_heir).and_then(|heir| self.pieces[heir].defines.first())
            {
                class.clone_from(heir);
            }
        }
        title
    }

    fn holds_tests(&self, scope: usize) -> bool {
        self.subtree(scope).any(|piece| self.pieces[piece].kind == PieceKind::Test)
    }

    /// In Rust, a file that has items for tests only is otherwise the code under test.
    fn is_test_code(&self, piece: usize) -> bool {
        let has_test_module = || self.pieces_of_kind(PieceKind::Scope).any(|scope| self.pieces[scope].is_test_only);
        self.ancestry(piece).any(|index| self.pieces[index].is_test_only) || !has_test_module()
    }

    /// Returns the text of every piece of a file, in the form in which texts are compared.
    pub(super) fn texts_of(file: Option<&Self>) -> FxHashSet<Vec<u8>> {
        file.iter().flat_map(|file| (0..file.pieces.len()).map(|piece| file.compared_text(piece))).collect()
    }

    /// The last row of a table may gain a comma when another is added.
    pub(super) fn compared_text(&self, piece: usize) -> Vec<u8> {
        let text = self.text_of(piece);
        without_whitespace(text.strip_suffix(b",").unwrap_or(text)).collect()
    }
}
