//! Sentences about guards: checks, locks and releases. The kind of a guard is guessed from a word or two, so a sentence
//! names the kind only where the line leaves no doubt, and quotes the line otherwise.

use super::fix_lines::{FixLine, added_tokens, removed_tokens};
use super::names::is_identifier;
use super::quote::{first_difference, quoted, quoted_at};
use super::writer::SentenceWriter;
use crate::data::Id;
use crate::engine::gather::evidence::fact::CandidateEdit;
use crate::text::lines::line_key;
use crate::text::message::WordStems;
use crate::text::syntax::{
    Guard, Token, TokenKind, acquires, function_at, is_condition, is_exit, line_hash, tested_part, token_lines,
};

/// This many of a commit's hunks, from the nearest to the fix, are searched for what made the fix's guard necessary.
const NEAREST_HUNKS: usize = 4;
/// This many lines of each hunk are tried. An early exit in a hunk that is longer than this says nothing.
const MAX_LINES: usize = 8;
/// This many of a commit's files are searched for a guard that it may only have moved.
const MAX_FILES: usize = 12;

impl SentenceWriter<'_> {
    /// Says that the commit removed the guard on an old `line`, and that the fix adds a guard on the same thing.
    pub fn removed_guard(&self, commit: Id, edit: &CandidateEdit, line: u32, kind: Guard) -> Option<String> {
        let diff = self.fix.repo.file_diff(&edit.change).ok()?;
        let hunk = diff.hunks.iter().find(|hunk| hunk.before.contains(&line))?;
        let removed = diff.old_tokens(&(line..line + 1));
        // A type such as `Size | None` has a guard's words, but neither tests nor calls anything.
        let does_something = is_condition(&removed)
            || !removed.iter().any(|token| token.text == b":")
            || removed.iter().any(|token| token.text == b"(");
        let was_moved = || !edit.is_beside_the_fix(hunk) && self.adds_line(commit, diff.before.line(line));
        if !does_something || was_moved() {
            return None;
        }
        let guarded = guarded_words(&removed);
        let is_same_line = |guard: &FixLine<'_>| line_hash(&guard.tokens) == line_hash(&removed);
        let guard_of_fix = self
            .guards_added_by_fix(kind)
            .filter(|guard| count_shared(&guard.tokens, &guarded) > 0)
            .max_by_key(|guard| (is_same_line(guard), count_shared(&guard.tokens, &guarded)))?;

        let was_replaced = token_lines(&added_tokens(&diff, hunk))
            .any(|added| is_condition(added) == is_condition(&removed) && count_shared(added, &guarded) > 0);
        if was_replaced && !is_condition(&removed) && certain_kind(&removed).is_none() && !is_same_line(guard_of_fix) {
            // One ordinary statement became another, which a reader would not connect with the fix's guard.
            return None;
        }
        let (verb, preposition) = if was_replaced { ("replaced", "in") } else { ("removed", "from") };
        let label = certain_kind(&removed).map(|guard| format!("the {} ", guard.name())).unwrap_or_default();
        let text = diff.before.line(line);
        let quotation = quoted_at(text, first_difference(text, &diff.after, &hunk.after));
        let opening = format!("{verb} {label}{quotation}{}", self.file_clause(edit, preposition));

        Some(if !is_same_line(guard_of_fix) {
            format!("{opening}; the fix adds {}", self.describe_guard(guard_of_fix))
        } else if edit.is_beside_the_fix(hunk) && self.fix_lines.file(guard_of_fix.hunk).path() == diff.path() {
            format!("{opening}, which the fix puts back")
        } else {
            format!("{opening}; the fix adds the same line")
        })
    }

    /// Tells whether a commit adds this line to one of its first few files.
    fn adds_line(&self, commit: Id, text: &[u8]) -> bool {
        let repo = self.fix.repo;
        let changes = repo.changes(commit).unwrap_or_default();
        let mut diffs = changes.iter().take(MAX_FILES).filter_map(|change| repo.file_diff(change).ok());
        diffs.any(|diff| diff.added_lines().any(|line| line_key(diff.after.line(line)) == line_key(text)))
    }

    /// Says that the commit took a resource or left early, in the function where the fix adds a guard of this kind.
    pub fn acquisition(&self, edit: &CandidateEdit, kind: Guard) -> Option<String> {
        let (function_name, fix_hunk) = self.function_edited(edit)?;
        let guard_of_fix = self.guards_added_by_fix(kind).find(|guard| {
            guard.hunk.file == fix_hunk.file && self.function_of(guard.hunk) == self.function_of(fix_hunk)
        })?;
        let diff = self.fix.repo.file_diff(&edit.change).ok()?;
        let resources = uncalled_names(&guard_of_fix.tokens);
        for hunk in edit.hunks_by_nearness(&diff).into_iter().take(NEAREST_HUNKS) {
            let old_lines: Vec<u32> = token_lines(&removed_tokens(&diff, hunk)).map(line_hash).collect();
            let exit_matters = hunk.after.len() <= MAX_LINES && edit.is_beside_the_fix(hunk);
            let added = added_tokens(&diff, hunk);
            let suspicious = token_lines(&added).filter(|line| {
                let takes_resource = acquires(line) && line.iter().any(|token| resources.contains(&token.hash));
                (takes_resource || (exit_matters && is_exit(line))) && !old_lines.contains(&line_hash(line))
            });
            for line in suspicious.take(MAX_LINES).map(|tokens| tokens[0].line) {
                if function_at(diff.language, &diff.after, line).is_some_and(|own| own.name == function_name) {
                    let quotation = quoted(diff.after.line(line));
                    let guard = self.describe_guard(guard_of_fix);
                    return Some(format!("wrote {quotation} in {}, where the fix adds {guard}", quoted(function_name)));
                }
            }
        }
        None
    }

    /// Returns the guards of one kind that the fix adds, without those that it only moves.
    fn guards_added_by_fix(&self, kind: Guard) -> impl Iterator<Item = &FixLine<'_>> {
        let is_new = |line: &FixLine<'_>| {
            self.fix_lines.removed().iter().all(|old| line_hash(&old.tokens) != line_hash(&line.tokens))
        };
        self.fix_lines.added().iter().filter(move |line| Guard::of(&line.tokens) == Some(kind) && is_new(line))
    }

    /// Returns the name of a plain kind of guard, or else the guard's line. "The fix adds a null check" would be false
    /// of a check that was there and that the fix edits, so such a guard is always quoted.
    fn describe_guard(&self, guard: &FixLine<'_>) -> String {
        let is_new = !self.fix_lines.removed_in(guard.hunk).any(is_condition);
        match certain_kind(&guard.tokens) {
            Some(kind @ Guard::NullCheck) if is_new => format!("a {}", kind.name()),
            Some(kind @ Guard::ErrorCheck) if is_new => format!("an {}", kind.name()),
            _ => {
                let file = self.fix_lines.file(guard.hunk);
                let text = file.after.line(guard.tokens[0].line);
                quoted_at(text, first_difference(text, &file.before, &self.fix_lines.hunk(guard.hunk).before))
            }
        }
    }
}

/// Returns the words of the names that a guard is about.
fn guarded_words(line: &[Token<'_>]) -> WordStems {
    WordStems::of_names(tested_part(line).iter().filter(|token| is_identifier(token)).map(|token| token.text))
}

/// Counts the words that the guard on this line shares with those of another guard.
fn count_shared(line: &[Token<'_>], other_words: &WordStems) -> usize {
    guarded_words(line).iter().filter(|&word| other_words.contains(word)).count()
}

/// Returns the hashes of the names on a line that are not called.
fn uncalled_names(line: &[Token<'_>]) -> Vec<u64> {
    let uncalled = line.array_windows().filter(|[token, next]| is_identifier(token) && next.text != b"(");
    uncalled.map(|[token, _]| token.hash).collect()
}

/// Returns the kind of the guard on a line, or `None` when the line leaves any doubt.
fn certain_kind(line: &[Token<'_>]) -> Option<Guard> {
    let tested = tested_part(line);
    let mut words = tested.iter().filter(|token| token.kind == TokenKind::Word).map(|token| token.text);
    // Further along the line, an "if" may be a word of some long string.
    let opening = line.iter().find(|token| !matches!(token.text, b"}" | b"else"));
    if !opening.is_some_and(|token| matches!(token.text, b"if" | b"elif" | b"elsif" | b"unless")) {
        let validates = words.any(|word| word.starts_with(b"validate") || word.starts_with(b"verify"));
        return (validates && Guard::of(line) == Some(Guard::Validation)).then_some(Guard::Validation);
    }
    if words.any(|word| matches!(word, b"err" | b"errno" | b"IS_ERR" | b"Err")) {
        return Some(Guard::ErrorCheck);
    }
    let compares_with_null = tested.array_windows().any(|[operator, operand]| {
        matches!(operator.text, b"==" | b"!=" | b"is" | b"not")
            && matches!(operand.text, b"NULL" | b"null" | b"nullptr" | b"nil" | b"None")
    });
    Some(if compares_with_null { Guard::NullCheck } else { Guard::Check })
}
