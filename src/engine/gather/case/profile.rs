//! What a fix is about: the names, expressions, guards and words by which its culprit may be known.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Case;
use crate::base::error::Result;
use crate::base::limits;
use crate::repo::FileDiff;
use crate::text::lines::hash;
use crate::text::message::Words;
use crate::text::syntax::{Digest, Function, Guard, Token, TokenKind, expressions, line_hash, lines_with_word};

/// Files and hunks of a fix whose surroundings are studied; the largest come first.
const MOST_FILES: usize = 6;
const MOST_PLACES: usize = 24;
const MOST_TERMS: usize = 300;
/// Lines on each side of a hunk that count as its neighbourhood.
#[deprecated(note = "rename: NEARBY_LINES")]
pub const NEARBY: u32 = 5;

/// An identifier, and how it figures in the fix.
#[derive(Debug, Default)]
#[deprecated(note = "rename: FixIdentifier")]
pub struct Name {
    pub key: u32,
    pub text: String,
    /// The fix uses it more, or less, than the code before.
    pub gained: bool,
    pub lost: bool,
    pub on_changed_line: bool,
    pub nearby: bool,
    pub in_message: bool,
    /// A guard that the fix adds names it.
    pub guarded: bool,
    pub is_fixed_function: bool,
    /// Lines of the studied files that hold it.
    pub occurrences: usize,
}

/// A line or an expression that the fix adds or removes.
#[derive(Debug)]
#[deprecated(note = "rename: ChangedFragment")]
pub struct Phrase {
    pub key: u32,
    pub gained: bool,
    pub text: String,
}

/// Where a hunk lies in the fix's parent.
#[derive(Debug, Clone)]
#[deprecated(note = "rename: HunkLocation")]
pub struct Place {
    pub file: usize,
    pub hunk: usize,
    pub lines: Range<u32>,
    pub function: Option<Function>,
}

#[derive(Default)]
#[deprecated(note = "rename: FixProfile")]
pub struct Profile {
    /// Indices into the case's files.
    pub files: Vec<usize>,
    #[deprecated(note = "rename: hunks")]
    pub places: Vec<Place>,
    pub names: Vec<Name>,
    pub expressions: Vec<Phrase>,
    pub lines: Vec<Phrase>,
    /// The guards that the fix adds, with the words of what they guard.
    pub guards: Vec<(Guard, Words)>,
    #[deprecated(note = "rename: subject_words")]
    pub subject: Words,
    #[deprecated(note = "rename: message_words")]
    pub message: Words,
    /// The parts of the names that the fix changes, and of the functions it changes them in.
    #[deprecated(note = "rename: code_words")]
    pub code: Words,
    pub added: u32,
    pub removed: u32,
    pub warnings: Vec<String>,
}

impl Profile {
    pub fn new(case: &Case<'_>) -> Result<Self> {
        let message = format!("{}\n\n{}", case.subject.message(), case.subject.description());
        let mut profile =
            Self { subject: Words::of(&case.subject.title()), message: Words::of_message(&message), ..Self::default() };
        let mut digests: Vec<(usize, Digest)> = case
            .files
            .iter()
            .map(|file| Digest::new(file.language, &file.before, &file.after, file.hunks.iter()))
            .enumerate()
            .collect();
        digests.retain(|(index, _)| !case.files[*index].hunks.is_empty());
        digests.sort_by_key(|(index, digest)| {
            (case.files[*index].change.old.is_none(), std::cmp::Reverse(2 * digest.removed + digest.added))
        });
        (profile.added, profile.removed) =
            digests.iter().fold((0, 0), |sum, (_, digest)| (sum.0 + digest.added, sum.1 + digest.removed));
        let mut names: BTreeMap<u32, Name> = BTreeMap::new();
        for (index, digest) in digests.into_iter().take(MOST_FILES) {
            let file = &case.files[index];
            profile.read_hunks(file, &digest, &mut names);
            profile
                .guards
                .extend(digest.guards.into_iter().filter(|line| line.added).map(|line| (line.guard, line.words)));
            let Some(old) = &file.change.old else { continue };
            profile.files.push(index);
            match case.repo.outline_around(old, file.hunks[0].before.start)? {
                None if file.language.has_grammar() => {
                    let limit = limits::PARSED_BYTES >> 20;
                    profile.warnings.push(format!("{} could not be parsed within the limits ({limit} MiB, and steps in proportion); tokens stand in", old.path));
                }
                Some(outline) if outline.too_deep => {
                    profile.warnings.push(format!(
                        "{} is nested past the limit of {} levels; deeper code is compared as text",
                        old.path,
                        limits::SYNTAX_DEPTH
                    ));
                }
                _ => {}
            }
            for (hunk, lines) in file.hunks.iter().map(|hunk| hunk.before.clone()).enumerate().take(MOST_PLACES) {
                // An insertion is inside a function only if the line above is too.
                let function = case
                    .repo
                    .function_at(old, lines.start)?
                    .filter(|function| !lines.is_empty() || function.lines.start < lines.start);
                if let Some(function) = &function {
                    entry(&mut names, function.name.as_bytes()).is_fixed_function = true;
                }
                let around = file.old_tokens(&(lines.start.saturating_sub(NEARBY)..lines.end + NEARBY));
                around
                    .iter()
                    .filter(|token| token.is_name())
                    .take(MOST_TERMS)
                    .for_each(|token| entry(&mut names, token.text).nearby = true);
                profile.places.push(Place { file: index, hunk, lines, function });
            }
        }
        for word in
            message.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| word.len() > 2).take(2000)
        {
            if looks_like_code(word) || names.contains_key(&(hash(word.as_bytes()) as u32)) {
                entry(&mut names, word.as_bytes()).in_message = true;
            }
        }
        profile.names = names.into_values().collect();
        profile.names.sort_by_key(|name| {
            std::cmp::Reverse((
                name.gained || name.lost || name.is_fixed_function,
                name.in_message,
                name.on_changed_line,
            ))
        });
        profile.names.truncate(MOST_TERMS);
        for name in &mut profile.names {
            let count = |&index: &usize| {
                lines_with_word(&case.files[index].before, 0..u32::MAX, name.text.as_bytes()).take(1000).count()
            };
            name.occurrences = profile.files.iter().map(count).sum();
        }
        profile.code = Words::of_names(
            profile
                .names
                .iter()
                .filter(|name| name.on_changed_line || name.is_fixed_function)
                .map(|name| name.text.as_bytes()),
        );
        for phrases in [&mut profile.expressions, &mut profile.lines] {
            phrases.sort_by_key(|phrase| phrase.key);
            phrases.dedup_by_key(|phrase| phrase.key);
            phrases.truncate(MOST_TERMS);
        }
        Ok(profile)
    }

    fn read_hunks(&mut self, file: &FileDiff, digest: &Digest, names: &mut BTreeMap<u32, Name>) {
        let sides = file.hunks.iter().take(MOST_PLACES).flat_map(|hunk| {
            [(file.old_tokens(&hunk.before), &file.before, false), (file.new_tokens(&hunk.after), &file.after, true)]
        });
        for (tokens, text, added) in sides {
            let wins = |(times_added, times_removed): (u16, u16)| {
                if added { times_added > times_removed } else { times_added < times_removed }
            };
            for line in tokens.chunk_by(|a, b| a.line == b.line).filter(|line| !is_licence(line)).take(MOST_TERMS) {
                let guards = added && digest.guards.iter().any(|guard| guard.added && guard.line == line[0].line);
                for (at, token) in line.iter().enumerate().filter(|(_, token)| token.is_name()) {
                    let is_type = at > 0 && matches!(line[at - 1].text, b"struct" | b"enum" | b"class" | b"new");
                    let name = entry(names, token.text);
                    name.on_changed_line = true;
                    name.guarded |= guards && token.kind == TokenKind::Word && !is_type;
                    *(if added { &mut name.gained } else { &mut name.lost }) |= wins(digest.names.get(name.key));
                }
                let whole =
                    || String::from_utf8_lossy(text.line(line[0].line).trim_ascii()).chars().take(200).collect();
                if line.iter().any(Token::is_name) && wins(digest.lines.get(line_hash(line))) {
                    self.lines.push(Phrase { key: line_hash(line), gained: added, text: whole() });
                }
                let changed = expressions(line).filter(|(key, _)| wins(digest.expressions.get(*key)));
                self.expressions.extend(changed.map(|(key, run)| Phrase { key, gained: added, text: spelling(run) }));
            }
        }
    }
}

fn entry<'a>(names: &'a mut BTreeMap<u32, Name>, text: &[u8]) -> &'a mut Name {
    let key = hash(text) as u32;
    names.entry(key).or_insert_with(|| Name {
        key,
        text: String::from_utf8_lossy(text).into_owned(),
        ..Name::default()
    })
}

/// In a file whose comment syntax is unknown, the header would tie the fix to any commit that added or deleted a file.
fn is_licence(line: &[Token<'_>]) -> bool {
    line.iter().any(|token| matches!(token.text, b"Copyright" | b"SPDX"))
}

pub fn looks_like_code(word: &str) -> bool {
    let letters = word.as_bytes();
    word.contains('_')
        || letters[1..].iter().any(u8::is_ascii_uppercase)
        || (letters[0].is_ascii_alphabetic() && letters.iter().any(u8::is_ascii_digit))
}

/// The tokens with a space wherever the source had one.
fn spelling(run: &[Token<'_>]) -> String {
    let mut text = String::from_utf8_lossy(run[0].text).into_owned();
    for pair in run.windows(2) {
        text += if pair[0].text.as_ptr_range().end < pair[1].text.as_ptr() { " " } else { "" };
        text += &String::from_utf8_lossy(pair[1].text);
    }
    text
}
