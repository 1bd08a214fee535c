//! Sentences about guards. Their kinds are guessed from a word or two, so a kind is named only where the line leaves no
//! doubt, and the line is quoted otherwise.

use super::Witness;
use super::edits::Edit;
use super::fix::{FixLine, head_of};
use super::names::is_identifier;
use super::quote::{departure, quoted, quoted_at};
use crate::text::message::Words;
use crate::text::syntax::{
    Guard, Token, TokenKind, acquires, function_at, is_condition, is_exit, line_hash, subject_of,
};

/// Hunks, from the nearest to the fix, and lines of them, that are tried as what the fix's guard answers.
const NEAREST_HUNKS: usize = 4;
const MOST_LINES: usize = 8;

impl Witness<'_> {
    pub(super) fn removed_guard(&self, edit: &Edit, line: u32, wanted: Guard) -> Option<String> {
        let diff = self.case.repo.file_diff(&edit.change).ok()?;
        let hunk = diff.hunks.iter().find(|hunk| hunk.before.contains(&line))?;
        let removed = diff.old_tokens(&(line..line + 1));
        let subject = words(&removed);
        let shared = |line: &[Token<'_>]| words(line).iter().filter(|&word| subject.contains(word)).count();
        let answers = self.guards_added(wanted).filter(|line| shared(&line.tokens) > 0);
        let answer =
            answers.max_by_key(|line| (line_hash(&line.tokens) == line_hash(&removed), shared(&line.tokens)))?;
        let successors = diff.new_tokens(&head_of(&hunk.after));
        let is_edit = |line: &[Token<'_>]| is_condition(line) == is_condition(&removed) && shared(line) > 0;
        let (verb, preposition) = match successors.chunk_by(|a, b| a.line == b.line).any(is_edit) {
            true => ("replaced", "in"),
            false => ("removed", "from"),
        };
        let kind = plain_kind(&removed).map(|guard| format!("the {} ", guard.name())).unwrap_or_default();
        let (text, file) = (diff.before.line(line), self.file_of(edit, preposition));
        let line = quoted_at(text, departure(text, &diff.after, &hunk.after));
        if line_hash(&removed) == line_hash(&answer.tokens) {
            let comes_back = edit.is_beside_the_fix(hunk) && self.case.files[answer.site.0].path() == diff.path();
            let relation = if comes_back { ", which the fix puts back" } else { "; the fix adds the same line" };
            return Some(format!("{verb} {kind}{line}{file}{relation}"));
        }
        Some(format!("{verb} {kind}{line}{file}; the fix adds {}", self.guard_in_words(answer)))
    }

    pub(super) fn acquisition(&self, edit: &Edit, wanted: Guard) -> Option<String> {
        let (name, site) = self.function_edited(edit)?;
        let in_function =
            |line: &&FixLine<'_>| line.site.0 == site.0 && self.function_of(line.site) == self.function_of(site);
        let answer = self.guards_added(wanted).find(in_function)?;
        let (diff, subject) = (self.case.repo.file_diff(&edit.change).ok()?, arguments(&answer.tokens));
        for hunk in edit.hunks(&diff).into_iter().take(NEAREST_HUNKS) {
            let (old, new) = (diff.old_tokens(&head_of(&hunk.before)), diff.new_tokens(&head_of(&hunk.after)));
            let kept: Vec<u32> = old.chunk_by(|a, b| a.line == b.line).map(line_hash).collect();
            let bears_on_it = |line: &&[Token<'_>]| {
                let takes_it = acquires(line) && line.iter().any(|token| subject.contains(&token.hash));
                let leaves = is_exit(line) && hunk.after.len() <= MOST_LINES && edit.is_beside_the_fix(hunk);
                (takes_it || leaves) && !kept.contains(&line_hash(line))
            };
            let is_inside =
                |line: &u32| function_at(diff.language, &diff.after, *line).is_some_and(|own| own.name == name);
            let lines = new.chunk_by(|a, b| a.line == b.line).filter(bears_on_it).take(MOST_LINES);
            if let Some(line) = lines.map(|line| line[0].line).find(is_inside) {
                let (line, answer) = (quoted(diff.after.line(line)), self.guard_in_words(answer));
                return Some(format!("wrote {line} in {}, where the fix adds {answer}", quoted(name)));
            }
        }
        None
    }

    fn guards_added(&self, kind: Guard) -> impl Iterator<Item = &FixLine<'_>> {
        let is_new =
            |line: &FixLine<'_>| self.fix.removed().iter().all(|old| line_hash(&old.tokens) != line_hash(&line.tokens));
        self.fix.added().iter().filter(move |line| Guard::of(&line.tokens) == Some(kind) && is_new(line))
    }

    /// The kind alone would be false of a guard that was there, and that the fix edits.
    fn guard_in_words(&self, line: &FixLine<'_>) -> String {
        let is_new = !self.fix.removed_at(line.site).any(is_condition);
        match plain_kind(&line.tokens) {
            Some(guard @ (Guard::NullCheck | Guard::ErrorCheck)) if is_new => {
                format!("{} {}", if guard == Guard::ErrorCheck { "an" } else { "a" }, guard.name())
            }
            _ => {
                let (file, hunk) = self.fix.at(line.site);
                let text = file.after.line(line.tokens[0].line);
                quoted_at(text, departure(text, &file.before, &hunk.before))
            }
        }
    }
}

fn words(line: &[Token<'_>]) -> Words {
    Words::of_names(subject_of(line).iter().filter(|token| is_identifier(token)).map(|token| token.text))
}

/// The names on a line that are not called.
fn arguments(line: &[Token<'_>]) -> Vec<u64> {
    line.windows(2).filter(|pair| is_identifier(&pair[0]) && pair[1].text != b"(").map(|pair| pair[0].hash).collect()
}

fn plain_kind(line: &[Token<'_>]) -> Option<Guard> {
    let test = subject_of(line);
    let has = |wanted: fn(&[u8]) -> bool| test.iter().any(|token| token.kind == TokenKind::Word && wanted(token.text));
    // Further along, an "if" may be a word of some long string.
    let opening = line.iter().find(|token| !matches!(token.text, b"}" | b"else"));
    if !opening.is_some_and(|token| matches!(token.text, b"if" | b"elif" | b"elsif" | b"unless")) {
        let validates = |word: &[u8]| [&b"validate"[..], b"verify"].iter().any(|verb| word.starts_with(verb));
        return (Guard::of(line) == Some(Guard::Validation) && has(validates)).then_some(Guard::Validation);
    }
    let compares_with_nothing = test.windows(2).any(|pair| {
        matches!(pair[0].text, b"==" | b"!=" | b"is" | b"not")
            && matches!(pair[1].text, b"NULL" | b"null" | b"nullptr" | b"nil" | b"None")
    });
    Some(if has(|word| matches!(word, b"err" | b"errno" | b"IS_ERR" | b"Err")) {
        Guard::ErrorCheck
    } else if compares_with_nothing {
        Guard::NullCheck
    } else {
        Guard::Check
    })
}
