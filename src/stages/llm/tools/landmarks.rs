//! What the fix is about, in terms that can be looked for in any other commit.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Toolbox;
use crate::base::error::Result;
use crate::data::{Change, File, FileLine, Fix, Id, fixed_lines};
use crate::repo::Repo;
use crate::text::lines::Text;
use crate::text::message::Words;
use crate::text::syntax::{Language, lex};

/// Of a vast fix, only so much is taken.
const FILES: usize = 50;
const HUNKS_OF_A_FILE: usize = 100;
const FUNCTIONS: usize = 60;
/// Lines on each side of a change that count as its place.
const BESIDE: u32 = 3;
/// Words that a line shares with the fix's message before that is more than chance.
const SHARED_WORDS: usize = 2;

pub type Names = FxHashSet<Vec<u8>>;

/// The names on these lines, apart from those too short to mean much.
pub fn names(language: &Language, text: &Text, lines: Range<u32>) -> Names {
    let tokens = lex(language, text, lines);
    tokens.iter().filter(|token| token.is_name() && token.text.len() > 2).map(|token| token.text.to_vec()).collect()
}

#[derive(Default)]
pub struct Landmarks {
    /// The functions that the fix changes.
    pub functions: Vec<String>,
    /// On the lines that it removes or adds.
    pub changed: Names,
    /// On the lines beside those.
    beside: Names,
    /// Anywhere in its functions.
    within: Names,
    pub words: Words,
}

impl Landmarks {
    pub fn of(repo: &Repo, fix: &Fix, changes: &[Change]) -> Result<Self> {
        let words = Words::of_message(&format!("{}\n{}", fix.message, fix.description));
        let mut found = Self { words, ..Self::default() };
        for change in changes.iter().take(FILES) {
            let diff = repo.file_diff(change)?;
            for hunk in diff.hunks.iter().take(HUNKS_OF_A_FILE) {
                found.changed.extend(names(diff.language, &diff.before, hunk.before.clone()));
                found.changed.extend(names(diff.language, &diff.after, hunk.after.clone()));
                let around = hunk.before.start.saturating_sub(BESIDE)..hunk.before.end + BESIDE;
                found.beside.extend(names(diff.language, &diff.before, around));
                let Some(old) = change.old.as_ref().filter(|_| found.functions.len() < FUNCTIONS) else { continue };
                let function = repo.function_at(old, hunk.before.start)?;
                if let Some(function) = function.filter(|function| !found.functions.contains(&function.name)) {
                    found.within.extend(names(diff.language, &diff.before, function.lines));
                    found.functions.push(function.name);
                }
            }
        }
        Ok(found)
    }
}

impl Toolbox {
    /// Where the offline analysis met the commit, the surest place first.
    pub fn spots_of(&self, id: Id) -> Vec<&FileLine> {
        let trails = &self.analysis.trails;
        let candidate = self.analysis.candidates.iter().find(|candidate| candidate.local_id() == id);
        let on_fixed_lines = fixed_lines(trails).flat_map(|trail| &trail.steps).map(|step| &step.spot);
        let on_any_line = trails.iter().flat_map(|trail| &trail.steps).map(|step| &step.spot);
        let searched = candidate.into_iter().flat_map(|candidate| &candidate.spots);
        on_fixed_lines.chain(searched).chain(on_any_line).filter(|spot| spot.version.commit == id).collect()
    }

    /// Whether a line of another version has to do with the fix: by a name on it, by its words, or because its
    /// function is, calls or is called by one that the fix changes.
    pub fn bears_on_fix(&self, file: &File, line: u32) -> Result<bool> {
        let (marks, language, text) = (&self.landmarks, Language::of(&file.path), self.repo().text(file.blob)?);
        let is_fixed = |name: &[u8]| marks.functions.iter().any(|function| function.as_bytes() == name);
        let on_line = names(language, &text, line..line + 1);
        let words = Words::of_names(on_line.iter().map(Vec::as_slice));
        if on_line.iter().any(|name| marks.changed.contains(name) || marks.beside.contains(name) || is_fixed(name))
            || words.iter().filter(|&word| marks.words.contains(word)).count() >= SHARED_WORDS
        {
            return Ok(true);
        }
        Ok(self.repo().function_at(file, line)?.is_some_and(|function| {
            let name = function.name.as_bytes();
            is_fixed(name)
                || marks.within.contains(name)
                || marks.changed.contains(name)
                || names(language, &text, function.lines.clone()).iter().any(|name| is_fixed(name))
        }))
    }
}
