//! Works out which pieces of a file are needed: the chosen test, what acts by itself, and all that those mention.

use gix::bstr::ByteSlice;
use rustc_hash::FxHashSet;

use super::file::{TestFile, TestLanguage};
use super::focus::{TestFocus, words};
use super::piece::{Piece, PieceKind, Reach};

/// The names by which a command or other files may refer to the definitions of a file.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct OutsideUses {
    pub(super) names: FxHashSet<String>,
}

impl OutsideUses {
    pub fn extend(&mut self, other: Self) {
        self.names.extend(other.names);
    }

    pub fn contains(&self, name: &str) -> bool {
        self.names.contains(name)
    }
}

impl TestFile {
    /// A command may name a Python class that only inherits the test.
    pub fn classes_named_by(&self, command: &str) -> OutsideUses {
        let classes =
            (0..self.pieces.len()).filter(|&piece| self.text_of(piece).lines().any(|line| line.starts_with(b"class ")));
        let names = classes.flat_map(|class| &self.pieces[class].defines);
        OutsideUses { names: names.filter(|name| words(command).any(|word| word == *name)).cloned().collect() }
    }

    /// Tells whether the file defines a fixture of pytest that has one of the names.
    pub fn has_fixture_among(&self, uses: &OutsideUses) -> bool {
        let fixtures = self.pieces.iter().filter(|piece| piece.parent.is_none() && piece.reach == Reach::NameOrMember);
        fixtures.flat_map(|fixture| &fixture.defines).any(|name| uses.contains(name))
    }
}

/// Marks pieces as kept, until nothing that is kept mentions one that is not.
struct NeedFinder<'a> {
    file: &'a TestFile,
    /// There is no focus in a file of helpers.
    focus: Option<&'a TestFocus>,
    outside: &'a OutsideUses,
    is_kept: Vec<bool>,
    names: FxHashSet<&'a str>,
    members: FxHashSet<&'a str>,
    /// These are the names that the uncut file mentions outside its imports.
    names_in_whole_file: FxHashSet<&'a str>,
}

/// Tells for each piece of the file whether it is needed.
pub(super) fn needed_pieces(file: &TestFile, focus: Option<&TestFocus>, outside: &OutsideUses) -> Vec<bool> {
    let code = file.pieces.iter().filter(|piece| !matches!(piece.kind, PieceKind::Import | PieceKind::ImportList));
    let mut finder = NeedFinder {
        file,
        focus,
        outside,
        is_kept: vec![false; file.pieces.len()],
        names: FxHashSet::default(),
        members: FxHashSet::default(),
        names_in_whole_file: code.flat_map(|piece| &piece.mentions.names).map(String::as_str).collect(),
    };
    if let Some(focus) = focus {
        finder.keep(focus.test);
    }
    let mut has_grown = true;
    while has_grown {
        has_grown = false;
        for piece in 0..file.pieces.len() {
            if !finder.is_kept[piece] && finder.is_within_kept_code(piece) && finder.is_needed(piece) {
                finder.keep(piece);
                has_grown = true;
            }
        }
    }
    finder.is_kept
}

impl<'a> NeedFinder<'a> {
    /// Keeps a piece and those around it.
    fn keep(&mut self, piece: usize) {
        let file = self.file;
        for index in file.ancestry(piece) {
            if !std::mem::replace(&mut self.is_kept[index], true) {
                let mentions = &file.pieces[index].mentions;
                self.names.extend(mentions.names.iter().map(String::as_str));
                self.members.extend(mentions.members.iter().chain(&mentions.strings).map(String::as_str));
            }
        }
    }

    /// A list of imports is kept for the sake of its names, so it does not count.
    fn is_within_kept_code(&self, piece: usize) -> bool {
        let mut around = self.file.ancestry(piece).skip(1);
        around
            .find(|&index| self.file.pieces[index].kind != PieceKind::ImportList)
            .is_none_or(|index| self.is_kept[index])
    }

    fn is_needed(&self, index: usize) -> bool {
        let piece = &self.file.pieces[index];
        if let PieceKind::Row { .. } = piece.kind {
            let start = piece.named_row.unwrap_or(piece.bytes.start);
            let is_this_row = |&row: &usize| self.file.pieces[row].bytes.start == start;
            return self.focus.is_none_or(|focus| !focus.dropped_rows.iter().any(is_this_row));
        }
        if let Some(test) = piece.parent.filter(|&parent| self.file.pieces[parent].kind == PieceKind::Test) {
            return match self.focus.filter(|focus| focus.test == test) {
                Some(focus) => self.is_statement_needed(index, focus),
                None => true,
            };
        }
        match piece.kind {
            PieceKind::ImportList => false,
            PieceKind::Test => self.is_mentioned(piece),
            // Only in Python can another file use what this one imports.
            PieceKind::Import if self.focus.is_some() || self.file.language != TestLanguage::Python => {
                self.is_mentioned(piece)
            }
            PieceKind::Import | PieceKind::Scope | PieceKind::Definition => {
                self.is_mentioned(piece) || piece.defines.iter().any(|name| self.outside.contains(name))
            }
            _ => true,
        }
    }

    fn is_mentioned(&self, piece: &Piece) -> bool {
        piece.defines.iter().map(String::as_str).any(|name| {
            self.names.contains(name)
                || match piece.reach {
                    Reach::Name => false,
                    Reach::NameOrMember => self.members.contains(name),
                    Reach::NameOrUnnamed => !self.names_in_whole_file.contains(name),
                }
        })
    }

    fn is_statement_needed(&self, index: usize, focus: &TestFocus) -> bool {
        let Some(&last) = focus.statements.last() else { return true };
        let piece = &self.file.pieces[index];
        match piece.kind {
            _ if focus.statements.contains(&index) => true,
            PieceKind::Ending => true,
            PieceKind::Definition => self.is_mentioned(piece),
            PieceKind::Assertion => false,
            PieceKind::Assignment => self.is_read_later(index, focus.test),
            _ => index < last,
        }
    }

    /// Tells whether a kept statement reads one of the variables before another statement assigns it again.
    fn is_read_later(&self, assignment: usize, test: usize) -> bool {
        let pieces = &self.file.pieces;
        pieces[assignment].defines.iter().any(|name| {
            let later = self.file.subtree(assignment).end..self.file.subtree(test).end;
            for (piece, &is_kept) in later.map(|index| (&pieces[index], &self.is_kept[index])) {
                if is_kept && piece.mentions.names.contains(name) {
                    return true;
                }
                // One that is not kept yet will be, if anything after it reads the variable.
                if piece.kind == PieceKind::Assignment && piece.defines.contains(name) {
                    return false;
                }
            }
            false
        })
    }
}
