//! Chooses what a cut keeps: the test that failed, and within it the row and the assertion that did.

use std::collections::BTreeMap;

use gix::bstr::ByteSlice;
use rustc_hash::FxHashSet;

use super::changes::TestChange;
use super::file::TestFile;
use super::piece::PieceKind;
use crate::text::message::pattern;

/// A command, and what it printed when it failed on the uncut file.
pub struct FailedRun<'a> {
    pub command: &'a str,
    pub output: &'a str,
    /// The output calls the file of tests by this name.
    pub file_name: &'a str,
}

/// The reasons to think that a test is the one that shows the bug. Greater values are likelier.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TestSuspicion {
    pub is_named_by_command: bool,
    is_changed_and_failed: bool,
    pub has_failed: bool,
    scopes_named_by_command: usize,
    change: Option<std::cmp::Reverse<TestChange>>,
}

/// One test of a file, or a part of it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TestFocus {
    pub(super) test: usize,
    /// This is the statement that failed and, if that is no assertion, the first assertion after it. If there are none,
    /// the test keeps all its statements.
    pub(super) statements: Vec<usize>,
    pub(super) dropped_rows: Vec<usize>,
}

impl TestFocus {
    pub fn is_in_same_test(&self, other: &Self) -> bool {
        self.test == other.test
    }

    pub fn has_same_rows(&self, other: &Self) -> bool {
        self.dropped_rows == other.dropped_rows
    }
}

impl TestFile {
    /// Returns each test that the command names, that failed or that changed, as ever larger parts of it. The last part is
    /// the whole test.
    pub fn suspected_tests(&self, old: Option<&Self>, run: &FailedRun<'_>) -> Vec<(TestSuspicion, Vec<TestFocus>)> {
        let report = self.report_of_failures(run.output);
        let offsets = self.offsets_named_in(run);
        let changes = self.changed_pieces(old);
        let old_texts = Self::texts_of(old);
        // A command may give a title as a pattern, with its punctuation escaped.
        let command = run.command.replace('\\', "");
        let mut suspects = Vec::new();
        for test in self.pieces_of_kind(PieceKind::Test) {
            let title = self.title_of(test);
            let is_named_in = |text: &str| title.name.as_ref().is_some_and(|name| has_phrase(text, name));
            let change = changes.iter().find(|(_, piece)| *piece == test).map(|(change, _)| std::cmp::Reverse(*change));
            let holds_named_line = offsets.iter().any(|offset| self.pieces[test].bytes.contains(offset));
            let has_failed = holds_named_line || offsets.is_empty() && is_named_in(&report);
            // A test whose title is computed can be named only by its scope.
            let own_title = title.name.as_ref().or(title.scopes.last());
            let is_named_by_command = own_title.is_some_and(|own| has_phrase(&command, own));
            if has_failed || change.is_some() {
                let suspicion = TestSuspicion {
                    is_named_by_command,
                    is_changed_and_failed: has_failed && change.is_some(),
                    has_failed,
                    scopes_named_by_command: title.scopes.iter().filter(|scope| has_phrase(&command, scope)).count(),
                    change,
                };
                suspects.push((suspicion, self.parts_of(test, &offsets, &old_texts, &report)));
            }
        }
        suspects
    }

    /// Tells whether a command has the name of any test of this file.
    pub fn has_test_named_by(&self, command: &str) -> bool {
        let mut titles = self.pieces_of_kind(PieceKind::Test).filter_map(|test| self.pieces[test].title.as_ref());
        titles.any(|title| has_phrase(command, title))
    }

    /// Returns a part for each assertion that the fix adds after those of this part. Any of them may show the bug too.
    pub fn later_assertions(&self, part: &TestFocus, old: Option<&Self>) -> Vec<TestFocus> {
        let Some(&last) = part.statements.last() else { return Vec::new() };
        let old_texts = Self::texts_of(old);
        let later = self.statements_of(part.test).into_iter().filter(|&later| later > last && self.is_assertion(later));
        let added = later.filter(|&assertion| !old_texts.contains(&self.compared_text(assertion)));
        added.map(|assertion| TestFocus { statements: vec![assertion], ..part.clone() }).collect()
    }

    /// Returns the test without its assertions, which is enough to show a hang, or `None` when nothing else is left.
    pub fn without_assertions(&self, part: &TestFocus) -> Option<TestFocus> {
        let mut statements = self.statements_of(part.test);
        statements.retain(|&statement| !self.is_assertion(statement));
        (!statements.is_empty()).then(|| TestFocus { statements, ..part.clone() })
    }

    fn statements_of(&self, test: usize) -> Vec<usize> {
        let is_statement = |&piece: &usize| {
            self.pieces[piece].parent == Some(test) && !matches!(self.pieces[piece].kind, PieceKind::Row { .. })
        };
        self.subtree(test).filter(is_statement).collect()
    }

    fn is_assertion(&self, piece: usize) -> bool {
        self.pieces[piece].kind == PieceKind::Assertion
    }

    fn parts_of(&self, test: usize, offsets: &[usize], old_texts: &FxHashSet<Vec<u8>>, report: &str) -> Vec<TestFocus> {
        let statements = self.failing_statements(test, offsets);
        let printed_words: FxHashSet<&str> = words(report).collect();
        let mut all_but_failing = Vec::new();
        let mut all_but_new = Vec::new();
        for rows in self.tables_for(test) {
            let is_new = |row: &usize| !old_texts.contains(&self.compared_text(*row));
            let likely: Vec<usize> =
                if rows.iter().any(is_new) { rows.iter().copied().filter(is_new).collect() } else { rows.clone() };
            let share_printed = |row: usize| share_among(&self.text_of(row).to_str_lossy(), &printed_words);
            let failing = likely.iter().copied().min_by(|&a, &b| share_printed(b).total_cmp(&share_printed(a)));
            all_but_failing.extend(rows.iter().filter(|&&row| Some(row) != failing));
            all_but_new.extend(rows.iter().filter(|row| !likely.contains(row)));
        }
        let focus = |statements: &[usize], dropped_rows: &[usize]| TestFocus {
            test,
            statements: statements.to_vec(),
            dropped_rows: dropped_rows.to_vec(),
        };
        vec![
            focus(&statements, &all_but_failing),
            focus(&statements, &all_but_new),
            focus(&[], &all_but_new),
            focus(&[], &[]),
        ]
    }

    /// Without the assertion that follows it, a statement that crashed would pass wherever it gives a wrong result.
    fn failing_statements(&self, test: usize, offsets: &[usize]) -> Vec<usize> {
        let is_assertion = |&piece: &usize| self.is_assertion(piece);
        let statements = self.statements_of(test);
        let is_named = |&piece: &usize| offsets.iter().any(|offset| self.pieces[piece].bytes.contains(offset));
        let named: Vec<usize> = statements.iter().copied().filter(is_named).collect();
        if let Some(assertion) = named.iter().copied().find(is_assertion) {
            return vec![assertion];
        }
        let Some(&failed) = named.first() else { return Vec::new() };
        let assertion = statements.into_iter().filter(|&later| later > failed).find(is_assertion);
        assertion.map(|assertion| vec![failed, assertion]).unwrap_or_default()
    }

    /// Returns the rows of each table that may hold the test's cases. A loop that asserts nothing prepares data instead.
    fn tables_for(&self, test: usize) -> Vec<Vec<usize>> {
        let mut tables: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        let names: FxHashSet<&String> =
            self.subtree(test).flat_map(|piece| &self.pieces[piece].mentions.names).collect();
        for (row, piece) in self.pieces.iter().enumerate() {
            let (PieceKind::Row { table }, Some(holder)) = (piece.kind, piece.parent) else { continue };
            let is_for_test = match self.pieces[holder].kind {
                PieceKind::Setup | PieceKind::Row { .. } => false,
                PieceKind::Definition => self.pieces[holder].defines.iter().any(|name| names.contains(name)),
                _ => self.subtree(test).contains(&holder) || self.ancestry(test).any(|scope| scope == holder),
            };
            if is_for_test && piece.named_row.is_none() {
                tables.entry(table).or_default().push(row);
            }
        }
        tables.into_values().collect()
    }

    /// Returns the offset of the code on each line of this file that the output points to.
    fn offsets_named_in(&self, run: &FailedRun<'_>) -> Vec<usize> {
        let places = pattern!(r#"([^\s:/\\"'(\[]+)(?::|", line )([0-9]+)"#).captures_iter(run.output);
        let numbers: FxHashSet<usize> =
            places.filter(|place| &place[1] == run.file_name).filter_map(|place| place[2].parse().ok()).collect();
        let mut offsets = Vec::new();
        let mut start = 0;
        for (number, line) in (1..).zip(self.source.lines_with_terminator()) {
            if numbers.contains(&number) {
                offsets.push(start + line.len() - line.trim_ascii_start().len());
            }
            start += line.len();
        }
        // Tape starts a test from within the `end()` of the one before, which is therefore in the stack of a failure.
        let endings: Vec<usize> = self.pieces_of_kind(PieceKind::Ending).collect();
        let is_plain_ending =
            |ending: usize| self.text_of(ending).lines().count() == 1 && self.text_of(ending).contains_str(".end()");
        offsets.retain(|offset| {
            !endings.iter().any(|&ending| self.pieces[ending].bytes.contains(offset) && is_plain_ending(ending))
        });
        offsets
    }

    /// Returns the output without the lines that quote this file, or that tell of a test which started or passed.
    fn report_of_failures(&self, output: &str) -> String {
        let source_lines: FxHashSet<&[u8]> = self.source.lines().map(<[u8]>::trim_ascii).collect();
        let no_failure = pattern!(r"^(?:ok\b|[✓✔]|=== |--- PASS)|\bPASSED\b|\.\.\. ok$");
        let tells_of_failure = |line: &&str| {
            let line = line.trim_start_matches('>').trim();
            !source_lines.contains(line.as_bytes()) && !no_failure.is_match(line)
        };
        output.lines().filter(tells_of_failure).collect::<Vec<_>>().join("\n")
    }
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_word_character(character)).filter(|word| !word.is_empty())
}

/// Returns the share of a text's words that are among the given ones.
fn share_among(text: &str, known: &FxHashSet<&str>) -> f64 {
    words(text).filter(|word| known.contains(word)).count() as f64 / words(text).count().max(1) as f64
}

/// Tells whether the text has the phrase, other than as a part of a longer word.
fn has_phrase(text: &str, phrase: &str) -> bool {
    !phrase.is_empty()
        && text.match_indices(phrase).any(|(start, _)| {
            !text[..start].ends_with(is_word_character) && !text[start + phrase.len()..].starts_with(is_word_character)
        })
}
