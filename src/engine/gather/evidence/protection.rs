//! The commit that took away what made an object safe, above the place where the fix now guards it.
//!
//! What it took is known by its form, whatever its name: a test of the object, an assignment to it, or a call that is
//! handed the object or its owner.

use super::Suspects;
use super::sentences::{Edit, Fact};
use crate::base::error::Result;
use crate::data::Signal;
use crate::engine::gather::case::{Case, Findings, Place, Profile, Touch};
use crate::repo::FileDiff;
use crate::text::message::Words;
use crate::text::syntax::{Guard, Token, TokenKind, function_at, is_condition, lines_with_word, subject_of};

/// A protection that was dropped longer ago would have been missed sooner.
const RECENT_REVISIONS: usize = 10;
/// An edit of more lines in the function is a rewrite, whose lines say nothing one by one.
const LARGEST_EDIT: u32 = 12;

/// The names in `a.b->c`.
type Chain<'a> = Vec<&'a [u8]>;

pub(super) fn weigh(case: &Case<'_>, profile: &Profile, findings: &Findings, suspects: &mut Suspects) -> Result<()> {
    for &index in &profile.files {
        let (file, places) = (&case.files[index], profile.places.iter().filter(|place| place.file == index));
        for (number, place) in places.enumerate() {
            let Some((guard, objects)) = guarded_at(file, place) else { continue };
            for touch in findings.touches.iter().filter(|touch| touch.rank < RECENT_REVISIONS) {
                let Some(start) = start_in(touch, profile, place, number) else { continue };
                let diff = case.repo.file_diff(&touch.change)?;
                if let Some(line) = dropped(&diff, start, file, place, &objects) {
                    let suspect = suspects.0.get_mut(&touch.commit).expect("every touch is a suspect");
                    suspect.signals[Signal::DroppedGuard] = 1.0;
                    suspect.signals.raise(Signal::RemovedGuard, 0.5);
                    suspect.observe(1.2, Fact::RemovedGuard(Edit::of(touch), line, guard));
                }
            }
        }
    }
    Ok(())
}

/// Where the place lay after a small edit of its function; `number` counts the places of its file.
fn start_in(touch: &Touch, profile: &Profile, place: &Place, number: usize) -> Option<u32> {
    let local = touch.local.as_ref()?;
    let is_its_function = |&other: &usize| {
        let other = &profile.places[other];
        other.file == place.file && other.function == place.function
    };
    let digest = local.digest.as_ref().filter(|_| local.functions.iter().any(is_its_function))?;
    (digest.removed > 0 && digest.added + digest.removed <= LARGEST_EDIT).then(|| local.places[number])
}

/// The kind of check that the fix adds at a place, and the objects that it tests.
fn guarded_at<'a>(file: &'a FileDiff, place: &Place) -> Option<(Guard, Vec<Chain<'a>>)> {
    let (old, new) = (file.old_tokens(&place.lines), file.new_tokens(&file.hunks[place.hunk].after));
    let tests = |tokens: &[Token<'_>]| {
        let is_test = |token: &&Token<'_>| {
            token.kind != TokenKind::Quoted
                && matches!(token.text, b"if" | b"unless" | b"&&" | b"||" | b"and" | b"or" | b"?")
        };
        tokens.iter().filter(is_test).count()
    };
    if tests(&new) <= tests(&old) {
        return None;
    }
    let lines: Vec<&[Token<'_>]> = new.chunk_by(|a, b| a.line == b.line).filter(|line| tests(line) > 0).collect();
    let guard = Guard::of(lines.first()?).unwrap_or(Guard::NullCheck);
    let tested_before: Vec<Chain<'_>> = if is_condition(&old) { chains(subject_of(&old)) } else { Vec::new() };
    let mut objects: Vec<Chain<'_>> = lines.iter().flat_map(|line| chains(subject_of(line))).collect();
    if objects.iter().any(|object| !tested_before.contains(object)) {
        objects.retain(|object| !tested_before.contains(object));
    }
    Some((guard, objects))
}

/// The variables and members on a line, without the names of what it calls.
fn chains<'a>(line: &[Token<'a>]) -> Vec<Chain<'a>> {
    let (mut found, mut continues): (Vec<Chain<'a>>, bool) = (Vec::new(), false);
    for (at, token) in line.iter().enumerate() {
        let is_called = line.get(at + 1).is_some_and(|next| next.text == b"(");
        let is_object = token.kind == TokenKind::Word && (token.is_name() || matches!(token.text, b"self" | b"this"));
        match found.last_mut() {
            _ if is_called || !is_object => {}
            Some(chain) if continues => chain.push(token.text),
            _ => found.push(vec![token.text]),
        }
        continues = matches!(token.text, b"." | b"->") && at > 0 && !matches!(line[at - 1].text, b")" | b"?");
    }
    found
}

/// The old line that the commit removed from above the place, if it protected an object and nothing has replaced it.
fn dropped(diff: &FileDiff, start: u32, fixed: &FileDiff, place: &Place, objects: &[Chain<'_>]) -> Option<u32> {
    let function = place.function.as_ref()?;
    let still_there = fixed.old_tokens(&(function.lines.start + 1..place.lines.start));
    let above =
        diff.hunks.iter().rev().filter(|hunk| hunk.after.start <= start && hunk.before.len() as u32 <= LARGEST_EDIT);
    for hunk in above {
        if function_at(diff.language, &diff.before, hunk.before.start).is_none_or(|own| own.name != function.name) {
            break;
        }
        let (old, new) = (diff.old_tokens(&hunk.before), diff.new_tokens(&hunk.after));
        for line in old.chunk_by(|a, b| a.line == b.line) {
            let Some(object) = objects.iter().find(|object| protects(line, object)) else { continue };
            let is_replaced = new.chunk_by(|a, b| a.line == b.line).any(|other| protects(other, object));
            let is_kept = match callee(line) {
                Some(name) => {
                    lines_with_word(&fixed.before, function.lines.start + 1..place.lines.end, name).next().is_some()
                }
                None => still_there.chunk_by(|a, b| a.line == b.line).any(|other| tests_or_sets(other, object)),
            };
            if !is_replaced && !is_kept {
                return Some(line[0].line);
            }
        }
    }
    None
}

fn protects(line: &[Token<'_>], object: &Chain<'_>) -> bool {
    let Some(name) = callee(line) else { return tests_or_sets(line, object) };
    let words = Words::of_names([name].into_iter());
    // Showing an object does nothing for it.
    if words.shares_any(&Words::of("log logf print printf println debug trace info infof warn dump puts")) {
        return false;
    }
    let is_named_for_it = object.last().is_some_and(|last| words.shares_any(&Words::of_names([*last].into_iter())));
    let handed = chains(line);
    handed.iter().any(|chain| object.starts_with(chain) && chain.len() + 1 >= object.len())
        || (is_named_for_it && handed.is_empty())
}

fn tests_or_sets(line: &[Token<'_>], object: &Chain<'_>) -> bool {
    let target = line.iter().position(|token| token.text == b"=").map(|sign| chains(&line[..sign]));
    if is_condition(line) || line[0].text == b"assert" {
        chains(subject_of(line)).contains(object)
    } else {
        object.len() > 1 && target.is_some_and(|target| target.contains(object))
    }
}

/// What the line calls, if that call is all that it does, or all that it tests.
fn callee<'a>(line: &[Token<'a>]) -> Option<&'a [u8]> {
    let open =
        line.iter().enumerate().position(|(at, token)| token.text == b"(" && at > 0 && line[at - 1].is_name())?;
    let leads_in = |token: &Token<'_>| {
        token.kind == TokenKind::Word || matches!(token.text, b"." | b"->" | b"::" | b"$" | b"(" | b"!" | b"@")
    };
    // `x = prepare(x)` and `err := prepare(x)` count; `y = read(x)` only takes from the object.
    let value = match line[..open].iter().position(|token| matches!(token.text, b"=" | b":=")) {
        Some(sign) => {
            let (target, handed) = (chains(&line[..sign]), chains(&line[sign..]));
            let is_status =
                |chain: &Chain<'_>| matches!(chain[..], [b"err" | b"ret" | b"rc" | b"result" | b"status" | b"_"]);
            target.iter().all(|chain| is_status(chain) || handed.contains(chain)).then_some(sign + 1)?
        }
        None => 0,
    };
    (line[value..open].iter().all(leads_in) && line[0].text != b"return").then(|| line[open - 1].text)
}
