//! Finds the commit that took away what made an object safe, above the place where the fix now guards that object.
//!
//! What it took is known by its form, whatever its name: a test of the object, an assignment to it, or a call that is
//! handed the object or its owner. Such a call may do anything, so it is only known to be a guard when its name or its
//! body says so.

use super::candidate::CandidateTable;
use super::fact::{CandidateEdit, Fact};
use super::strength;
use crate::base::error::Result;
use crate::data::Signal;
use crate::engine::gather::fix::{FixProfile, HunkLocation, PastEdit, PreparedFix, SearchResults};
use crate::repo::FileDiff;
use crate::text::message::WordStems;
use crate::text::syntax::{
    Guard, Token, TokenKind, distinct_lines_with_word, function_at, is_condition, lines_with_word, tested_part,
    token_lines,
};

/// Only this many revisions of a file are looked at. A protection dropped longer ago would have been missed sooner.
const RECENT_REVISIONS: usize = 10;
/// An edit of more lines in the function is a rewrite, whose lines say nothing one by one.
const LARGEST_EDIT: u32 = 12;
/// A removed call's function is looked for at this many of the lines that name it.
const MAX_MENTIONS: usize = 8;
/// A dropped protection counts at least as much as a removed guard that has half the words of the fix's guard.
const AS_REMOVED_GUARD: f32 = 0.5;
/// A call with one of these words in its name only shows an object, which does nothing to protect it.
const LOGGING_WORDS: &str = "log logf print printf println debug trace info infof warn dump puts";
/// A call with one of these words in its name checks an object, or gets it ready for use.
const PROTECTING_WORDS: &str = "assert check ensure expect require validate verify guard sanitize normalize init \
    initialize prepare setup load populate hydrate resolve fill default defaults alloc allocate lock valid null nil";

/// The names by which code reaches an object: `a`, `b` and `c` for `a.b->c`.
type AccessPath<'a> = Vec<&'a [u8]>;

/// A check that the fix adds in one hunk.
struct AddedCheck<'a> {
    guard: Guard,
    tested_objects: Vec<AccessPath<'a>>,
}

/// A line that a commit removed, and that may have protected what the fix now tests.
struct DroppedProtection {
    /// The line's number in the commit's parent.
    line: u32,
    /// Whether more speaks for it than that it is a call which was handed the object.
    is_known: bool,
}

pub(super) fn add_signals(
    fix: &PreparedFix<'_>,
    profile: &FixProfile,
    results: &SearchResults,
    table: &mut CandidateTable,
) -> Result<()> {
    for &file_index in &profile.files {
        let fixed_file = &fix.files[file_index];
        for (index_in_file, location) in profile.hunks.iter().filter(|location| location.file == file_index).enumerate()
        {
            let Some(check) = check_added_at(fixed_file, location) else { continue };
            for edit in results.edits.iter().filter(|edit| edit.revisions_back < RECENT_REVISIONS) {
                let Some(start) = start_after_small_edit(edit, profile, location, index_in_file) else { continue };
                let diff = fix.repo.file_diff(&edit.change)?;
                let Some(dropped) = dropped_protection(&diff, start, fixed_file, location, &check) else { continue };
                let candidate = table.get_mut(edit.commit).expect("every commit with an edit is a candidate");
                candidate.signals[Signal::DroppedGuard] = 1.0;
                candidate.signals.raise(Signal::RemovedGuard, AS_REMOVED_GUARD);
                candidate.dropped_known_guard |= dropped.is_known;
                let fact = Fact::RemovedGuard { edit: CandidateEdit::of(edit), line: dropped.line, guard: check.guard };
                candidate.record_fact(strength::DROPPED_GUARD, fact);
            }
        }
    }
    Ok(())
}

/// Returns the line at which the fix's hunk started after an earlier edit, or `None` unless that is a small edit of its
/// function that removes something.
fn start_after_small_edit(
    edit: &PastEdit,
    profile: &FixProfile,
    location: &HunkLocation,
    index_in_file: usize,
) -> Option<u32> {
    let proximity = edit.proximity.as_ref()?;
    let nearby = proximity.digest.as_ref()?;
    let mut edited_hunks = proximity.functions.iter().map(|&index| &profile.hunks[index]);
    let edits_function =
        edited_hunks.any(|edited| edited.file == location.file && edited.function == location.function);
    let is_small_removal = nearby.removed > 0 && nearby.added + nearby.removed <= LARGEST_EDIT;
    (edits_function && is_small_removal).then(|| proximity.hunk_starts[index_in_file])
}

/// Returns the check that the fix adds in a hunk, or `None` when it leaves no more tests there than it found.
fn check_added_at<'a>(file: &'a FileDiff, location: &HunkLocation) -> Option<AddedCheck<'a>> {
    let old = file.old_tokens(&location.lines);
    let new = file.new_tokens(&file.hunks[location.hunk].after);
    if count_tests(&new) <= count_tests(&old) {
        return None;
    }
    let lines: Vec<&[Token<'_>]> = token_lines(&new).filter(|line| count_tests(line) > 0).collect();
    let guard = Guard::of(lines.first()?).unwrap_or(Guard::NullCheck);
    let tested_before = if is_condition(&old) { access_paths(tested_part(&old)) } else { Vec::new() };
    let mut tested_objects: Vec<AccessPath<'_>> =
        lines.iter().flat_map(|line| access_paths(tested_part(line))).collect();
    if tested_objects.iter().any(|object| !tested_before.contains(object)) {
        tested_objects.retain(|object| !tested_before.contains(object));
    }
    Some(AddedCheck { guard, tested_objects })
}

/// Counts the keywords and operators that each make one test.
fn count_tests(tokens: &[Token<'_>]) -> usize {
    let code = tokens.iter().filter(|token| token.kind != TokenKind::Quoted);
    code.filter(|token| matches!(token.text, b"if" | b"unless" | b"&&" | b"||" | b"and" | b"or" | b"?")).count()
}

/// Returns the variables and members on a line, without the names of the functions that it calls.
fn access_paths<'a>(line: &[Token<'a>]) -> Vec<AccessPath<'a>> {
    let mut paths: Vec<AccessPath<'a>> = Vec::new();
    let mut is_member = false;
    for (at, token) in line.iter().enumerate() {
        let is_called = line.get(at + 1).is_some_and(|next| next.text == b"(");
        let is_object = token.kind == TokenKind::Word && (token.is_name() || matches!(token.text, b"self" | b"this"));
        if is_object && !is_called {
            match paths.last_mut() {
                Some(path) if is_member => path.push(token.text),
                _ => paths.push(vec![token.text]),
            }
        }
        is_member = matches!(token.text, b"." | b"->") && at > 0 && !matches!(line[at - 1].text, b")" | b"?");
    }
    paths
}

/// Returns the old line that a commit's `diff` removed from the function above `start`, if that line protected an
/// object which the fix tests, and nothing has replaced it since.
fn dropped_protection(
    diff: &FileDiff,
    start: u32,
    fixed_file: &FileDiff,
    location: &HunkLocation,
    check: &AddedCheck<'_>,
) -> Option<DroppedProtection> {
    let function = location.function.as_ref()?;
    let body_start = function.lines.start + 1;
    let above_the_fix = fixed_file.old_tokens(&(body_start..location.lines.start));
    let small_hunks_above =
        diff.hunks.iter().rev().filter(|hunk| hunk.after.start <= start && hunk.before.len() as u32 <= LARGEST_EDIT);
    for hunk in small_hunks_above {
        if function_at(diff.language, &diff.before, hunk.before.start).is_none_or(|own| own.name != function.name) {
            break;
        }
        let removed = diff.old_tokens(&hunk.before);
        let added = diff.new_tokens(&hunk.after);
        for line in token_lines(&removed) {
            let Some(object) = check.tested_objects.iter().find(|object| protects(line, object)) else { continue };
            let is_replaced = token_lines(&added).any(|other| protects(other, object));
            let is_still_there = match sole_callee(line) {
                Some(name) => {
                    lines_with_word(&fixed_file.before, body_start..location.lines.end, name).next().is_some()
                }
                None => token_lines(&above_the_fix).any(|other| tests_or_sets(other, object)),
            };
            if !is_replaced && !is_still_there {
                let is_known = sole_callee(line).is_none_or(|callee| is_known_to_protect(diff, callee, object));
                return Some(DroppedProtection { line: line[0].line, is_known });
            }
        }
    }
    None
}

/// Tells whether a function's name says that it protects the object, or its body in the same file tests or sets it.
fn is_known_to_protect(diff: &FileDiff, callee: &[u8], object: &AccessPath<'_>) -> bool {
    let callee_words = WordStems::of_names([callee].into_iter());
    if callee_words.shares_any(&WordStems::of(PROTECTING_WORDS)) {
        return true;
    }
    let mut functions = distinct_lines_with_word(&diff.before, 0..u32::MAX, callee)
        .take(MAX_MENTIONS)
        .filter_map(|line| function_at(diff.language, &diff.before, line));
    let Some(function) = functions.find(|function| function.name.as_bytes() == callee) else { return false };
    let body = diff.old_tokens(&(function.lines.start + 1..function.lines.end));
    // The function has its own name for the object's owner, so only the last name is compared.
    let names_object = |tokens: &[Token<'_>]| access_paths(tokens).iter().any(|path| path.last() == object.last());
    token_lines(&body).any(|line| match line.iter().position(|token| token.text == b"=") {
        _ if is_condition(line) => names_object(tested_part(line)),
        Some(sign) => names_object(&line[..sign]),
        None => false,
    })
}

/// Tells whether a line tests the object, sets it, or makes a call that may prepare or check it.
fn protects(line: &[Token<'_>], object: &AccessPath<'_>) -> bool {
    let Some(callee) = sole_callee(line) else { return tests_or_sets(line, object) };
    let callee_words = WordStems::of_names([callee].into_iter());
    if callee_words.shares_any(&WordStems::of(LOGGING_WORDS)) {
        return false;
    }
    let arguments = access_paths(line);
    if arguments.is_empty() {
        // A call with no arguments can only be known by being named after the object.
        return object.last().is_some_and(|&name| callee_words.shares_any(&WordStems::of_names([name].into_iter())));
    }
    let is_object_or_owner = |path: &AccessPath<'_>| object.starts_with(path) && path.len() + 1 >= object.len();
    arguments.iter().any(is_object_or_owner)
}

/// Tells whether a line tests the object or, if the object is a member of another, assigns to it.
fn tests_or_sets(line: &[Token<'_>], object: &AccessPath<'_>) -> bool {
    if is_condition(line) || line[0].text == b"assert" {
        return access_paths(tested_part(line)).contains(object);
    }
    let Some(sign) = line.iter().position(|token| token.text == b"=") else { return false };
    object.len() > 1 && access_paths(&line[..sign]).contains(object)
}

/// Returns the name of what the line calls, if that call is all that the line does, or all that it tests.
fn sole_callee<'a>(line: &[Token<'a>]) -> Option<&'a [u8]> {
    let bracket = (1..line.len()).find(|&at| line[at].text == b"(" && line[at - 1].is_name())?;
    let call_start = match line[..bracket].iter().position(|token| matches!(token.text, b"=" | b":=")) {
        Some(sign) if assigns_only_status_or_argument(line, sign) => sign + 1,
        Some(_) => return None,
        None => 0,
    };
    let leads_to_call = |token: &Token<'_>| {
        token.kind == TokenKind::Word || matches!(token.text, b"." | b"->" | b"::" | b"$" | b"(" | b"!" | b"@")
    };
    (line[call_start..bracket].iter().all(leads_to_call) && line[0].text != b"return").then(|| line[bracket - 1].text)
}

/// Tells `x = prepare(x)` and `err := prepare(x)`, which may protect `x`, from `y = read(x)`, which only takes from it.
fn assigns_only_status_or_argument(line: &[Token<'_>], sign: usize) -> bool {
    let arguments = access_paths(&line[sign..]);
    access_paths(&line[..sign]).iter().all(|target| {
        matches!(target[..], [b"err" | b"ret" | b"rc" | b"result" | b"status" | b"_"]) || arguments.contains(target)
    })
}
