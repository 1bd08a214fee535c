//! Collects the names and words that a fix is about, so that they can be looked for in any other commit.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::base::error::Result;
use crate::data::{Change, Fix};
use crate::repo::{FileDiff, Repo};
use crate::text::lines::{Hunk, Text};
use crate::text::message::WordStems;
use crate::text::syntax::{Language, lex};

/// Of a vast fix, only this many files are read.
const MAX_FILES: usize = 50;
/// Of each file, only this many hunks are read.
const MAX_HUNKS_OF_A_FILE: usize = 100;
/// Only this many changed functions are noted, since each is later sought in other commits' diffs.
const MAX_FUNCTIONS: usize = 60;
/// So many lines on each side of a change count as beside it, as in a diff's context.
const LINES_BESIDE: u32 = 3;
/// A shorter name, such as `i` or `fd`, is too common to tie two pieces of code together.
const SHORTEST_NAME: usize = 3;

/// A set of identifiers from some code.
pub type NameSet = FxHashSet<Vec<u8>>;

/// Returns the identifiers on these lines, apart from those too short to mean much.
pub fn names_on_lines(language: &Language, text: &Text, lines: Range<u32>) -> NameSet {
    lex(language, text, lines)
        .iter()
        .filter(|token| token.is_name() && token.text.len() >= SHORTEST_NAME)
        .map(|token| token.text.to_vec())
        .collect()
}

pub fn names_on_line(language: &Language, text: &Text, line: u32) -> NameSet {
    names_on_lines(language, text, line..line + 1)
}

/// The functions, identifiers and words of a fix, by which other code is judged to have to do with it.
#[derive(Default)]
pub struct FixVocabulary {
    /// The names of the functions that the fix changes.
    pub functions: Vec<String>,
    /// The identifiers on the lines that it removes or adds.
    pub changed_names: NameSet,
    /// The identifiers on the lines beside those.
    pub nearby_names: NameSet,
    /// The identifiers anywhere in the functions that it changes.
    pub names_in_functions: NameSet,
    /// The words of its message and its advisory.
    pub message_words: WordStems,
}

impl FixVocabulary {
    pub fn collect(repo: &Repo, fix: &Fix, changes: &[Change]) -> Result<Self> {
        let message_words = WordStems::of_message(&format!("{}\n{}", fix.message, fix.description));
        let mut vocabulary = Self { message_words, ..Self::default() };
        for change in changes.iter().take(MAX_FILES) {
            let diff = repo.file_diff(change)?;
            for hunk in diff.hunks.iter().take(MAX_HUNKS_OF_A_FILE) {
                vocabulary.add_lines(&diff, hunk);
                vocabulary.add_function(repo, &diff, hunk)?;
            }
        }
        Ok(vocabulary)
    }

    fn add_lines(&mut self, diff: &FileDiff, hunk: &Hunk) {
        self.changed_names.extend(names_on_lines(diff.language, &diff.before, hunk.before.clone()));
        self.changed_names.extend(names_on_lines(diff.language, &diff.after, hunk.after.clone()));
        let nearby = hunk.before.start.saturating_sub(LINES_BESIDE)..hunk.before.end + LINES_BESIDE;
        self.nearby_names.extend(names_on_lines(diff.language, &diff.before, nearby));
    }

    /// Notes the function in which a hunk starts, if there is one and it is not yet noted.
    fn add_function(&mut self, repo: &Repo, diff: &FileDiff, hunk: &Hunk) -> Result<()> {
        if self.functions.len() < MAX_FUNCTIONS
            && let Some(old_file) = &diff.change.old
            && let Some(function) = repo.function_at(old_file, hunk.before.start)?
            && !self.functions.contains(&function.name)
        {
            self.names_in_functions.extend(names_on_lines(diff.language, &diff.before, function.lines));
            self.functions.push(function.name);
        }
        Ok(())
    }

    pub fn is_fixed_function(&self, name: &[u8]) -> bool {
        self.functions.iter().any(|function| function.as_bytes() == name)
    }

    /// Counts the words of the fix's message that occur in these identifiers.
    pub fn count_message_words(&self, names: &NameSet) -> usize {
        let words = WordStems::of_names(names.iter().map(Vec::as_slice));
        words.iter().filter(|&word| self.message_words.contains(word)).count()
    }
}
