//! Reading a fix's diffs and message into its `FixProfile`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::prepared_fix::PreparedFix;
use super::profile::{ChangedFragment, FixIdentifier, FixProfile, HunkLocation, NEARBY_LINES, looks_like_code};
use crate::base::error::Result;
use crate::base::limits;
use crate::data::File;
use crate::repo::FileDiff;
use crate::text::lines::{Text, hash};
use crate::text::message::WordStems;
use crate::text::syntax::{EditSummary, Token, TokenKind, expressions, line_hash, lines_with_word, token_lines};

/// Only this many of the fix's files are studied, the largest changes first.
const MAX_FILES: usize = 6;
/// Only this many hunks of each file are studied.
const MAX_HUNKS: usize = 24;
/// A profile keeps this many names, expressions and lines, and reads this many from one hunk.
const MAX_TERMS: usize = 300;
/// A shorter word of the message is not taken for a name.
const SHORTEST_NAME: usize = 3;
/// Only this many words of the message are searched for names, since a bug's description can hold a whole log.
const MAX_MESSAGE_WORDS: usize = 2000;
/// The lines of one file that hold a name are counted up to this, by which point the name is plainly common.
const MAX_OCCURRENCES: usize = 1000;
/// A changed line is kept for quoting up to this many characters.
const MAX_LINE_CHARS: usize = 200;

/// A profile in the making.
struct ProfileBuilder<'a> {
    fix: &'a PreparedFix<'a>,
    profile: FixProfile,
    names: BTreeMap<u32, FixIdentifier>,
}

/// One of the two sides of a hunk.
#[derive(Clone, Copy, PartialEq, Eq)]
enum HunkSide {
    Removed,
    Added,
}

impl FixProfile {
    pub fn new(fix: &PreparedFix<'_>) -> Result<Self> {
        let message = format!("{}\n\n{}", fix.subject.message(), fix.subject.description());
        let digests = digests_largest_first(fix);
        let profile = Self {
            subject_words: WordStems::of(&fix.subject.subject_line()),
            message_words: WordStems::of_message(&message),
            added: digests.iter().map(|(_, digest)| digest.added).sum(),
            removed: digests.iter().map(|(_, digest)| digest.removed).sum(),
            ..Self::default()
        };
        let mut builder = ProfileBuilder { fix, profile, names: BTreeMap::new() };
        for (file_index, digest) in digests.into_iter().take(MAX_FILES) {
            builder.read_file(file_index, digest)?;
        }
        builder.read_message(&message);
        Ok(builder.finish())
    }
}

/// Returns the index and digest of each file that has hunks. Added files come last, and a removed line counts double.
fn digests_largest_first(fix: &PreparedFix<'_>) -> Vec<(usize, EditSummary)> {
    let mut digests = Vec::new();
    for (index, file) in fix.files.iter().enumerate().filter(|(_, file)| !file.hunks.is_empty()) {
        digests.push((index, EditSummary::new(file.language, &file.before, &file.after, file.hunks.iter())));
    }
    digests.sort_by_key(|(index, digest)| {
        (fix.files[*index].change.old.is_none(), Reverse(2 * digest.removed + digest.added))
    });
    digests
}

impl ProfileBuilder<'_> {
    fn read_file(&mut self, file_index: usize, digest: EditSummary) -> Result<()> {
        let file = &self.fix.files[file_index];
        for hunk in file.hunks.iter().take(MAX_HUNKS) {
            self.read_side(HunkSide::Removed, &file.old_tokens(&hunk.before), &file.before, &digest);
            self.read_side(HunkSide::Added, &file.new_tokens(&hunk.after), &file.after, &digest);
        }
        let added_guards = digest.guards.into_iter().filter(|line| line.added);
        self.profile.guards.extend(added_guards.map(|line| (line.guard, line.words)));
        let Some(old_file) = &file.change.old else { return Ok(()) };
        self.profile.files.push(file_index);
        self.warn_if_unparsed(file, old_file)?;
        self.read_surroundings(file_index, old_file)
    }

    /// Collects the names, lines and expressions on one side of a hunk, whose tokens come from `text`.
    fn read_side(&mut self, side: HunkSide, tokens: &[Token<'_>], text: &Text, digest: &EditSummary) {
        let gained = side == HunkSide::Added;
        for line in token_lines(tokens).filter(|line| !is_licence(line)).take(MAX_TERMS) {
            self.read_names(side, line, digest);
            let key = line_hash(line);
            let times = digest.lines.times(key);
            if line.iter().any(Token::is_name) && side.prevails(times.added, times.removed) {
                let text = String::from_utf8_lossy(text.line(line[0].line).trim_ascii());
                let text = text.chars().take(MAX_LINE_CHARS).collect();
                self.profile.lines.push(ChangedFragment { key, gained, text });
            }
            for (key, run) in expressions(line) {
                let times = digest.expressions.times(key);
                if side.prevails(times.added, times.removed) {
                    self.profile.expressions.push(ChangedFragment { key, gained, text: spelling(run) });
                }
            }
        }
    }

    /// Notes the part that each name on a changed line plays.
    fn read_names(&mut self, side: HunkSide, line: &[Token<'_>], digest: &EditSummary) {
        let is_new_guard =
            side == HunkSide::Added && digest.guards.iter().any(|guard| guard.added && guard.line == line[0].line);
        for (index, token) in line.iter().enumerate().filter(|(_, token)| token.is_name()) {
            let is_type = index > 0 && matches!(line[index - 1].text, b"struct" | b"enum" | b"class" | b"new");
            let name = self.name(token.text);
            name.on_changed_line = true;
            name.guarded |= is_new_guard && token.kind == TokenKind::Word && !is_type;
            let times = digest.names.times(name.key);
            let prevails = side.prevails(times.added, times.removed);
            match side {
                HunkSide::Added => name.gained |= prevails,
                HunkSide::Removed => name.lost |= prevails,
            }
        }
    }

    /// Warns when the file has a grammar, but a limit kept it from being parsed whole.
    fn warn_if_unparsed(&mut self, file: &FileDiff, old_file: &File) -> Result<()> {
        let path = &old_file.path;
        let warning = match self.fix.repo.outline_around(old_file, file.hunks[0].before.start)? {
            None if file.language.has_grammar() => format!(
                "{path} could not be parsed within the limits ({} MiB, and steps in proportion); tokens stand in",
                limits::PARSED_BYTES >> 20
            ),
            Some(outline) if outline.too_deep => format!(
                "{path} is nested past the limit of {} levels; deeper code is compared as text",
                limits::SYNTAX_DEPTH
            ),
            _ => return Ok(()),
        };
        self.profile.warnings.push(warning);
        Ok(())
    }

    /// Records where each hunk of a file lies, with its function and the names near it.
    fn read_surroundings(&mut self, file_index: usize, old_file: &File) -> Result<()> {
        let file = &self.fix.files[file_index];
        for (hunk_index, hunk) in file.hunks.iter().enumerate().take(MAX_HUNKS) {
            let lines = hunk.before.clone();
            // An insertion is inside a function only if the line above is too.
            let function = self.fix.repo.function_at(old_file, lines.start)?;
            let function = function.filter(|function| !lines.is_empty() || function.lines.start < lines.start);
            if let Some(function) = &function {
                self.name(function.name.as_bytes()).is_fixed_function = true;
            }
            let around = file.old_tokens(&(lines.start.saturating_sub(NEARBY_LINES)..lines.end + NEARBY_LINES));
            for token in around.iter().filter(|token| token.is_name()).take(MAX_TERMS) {
                self.name(token.text).nearby = true;
            }
            self.profile.hunks.push(HunkLocation { file: file_index, hunk: hunk_index, lines, function });
        }
        Ok(())
    }

    /// Marks the names that the message mentions: those already seen in the code, and any word that is spelt like one.
    fn read_message(&mut self, message: &str) {
        let words = message.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
        for word in words.filter(|word| word.len() >= SHORTEST_NAME).take(MAX_MESSAGE_WORDS) {
            if looks_like_code(word) || self.names.contains_key(&name_key(word.as_bytes())) {
                self.name(word.as_bytes()).in_message = true;
            }
        }
    }

    /// Keeps the terms that say the most, and returns the profile.
    fn finish(self) -> FixProfile {
        let Self { fix, mut profile, names } = self;
        profile.names = names.into_values().collect();
        profile.names.sort_by_key(|name| {
            let is_changed = name.gained || name.lost || name.is_fixed_function;
            Reverse((is_changed, name.in_message, name.on_changed_line))
        });
        profile.names.truncate(MAX_TERMS);
        for name in &mut profile.names {
            for &file_index in &profile.files {
                let lines = lines_with_word(&fix.files[file_index].before, 0..u32::MAX, name.text.as_bytes());
                name.occurrences += lines.take(MAX_OCCURRENCES).count();
            }
        }
        let fixed_names = profile.names.iter().filter(|name| name.on_changed_line || name.is_fixed_function);
        profile.code_words = WordStems::of_names(fixed_names.map(|name| name.text.as_bytes()));
        for fragments in [&mut profile.expressions, &mut profile.lines] {
            fragments.sort_by_key(|fragment| fragment.key);
            fragments.dedup_by_key(|fragment| fragment.key);
            fragments.truncate(MAX_TERMS);
        }
        profile
    }

    /// Returns the entry for a name, which is made on first sight.
    fn name(&mut self, text: &[u8]) -> &mut FixIdentifier {
        let key = name_key(text);
        let new_name =
            || FixIdentifier { key, text: String::from_utf8_lossy(text).into_owned(), ..FixIdentifier::default() };
        self.names.entry(key).or_insert_with(new_name)
    }
}

impl HunkSide {
    /// Tells whether a term occurs more often on this side of the file's diff than on the other.
    fn prevails(self, times_added: u16, times_removed: u16) -> bool {
        match self {
            Self::Added => times_added > times_removed,
            Self::Removed => times_removed > times_added,
        }
    }
}

fn name_key(text: &[u8]) -> u32 {
    hash(text) as u32
}

/// Tells whether the line belongs to a licence header. In a file whose comment syntax is unknown, that header would tie
/// the fix to any commit that added or deleted a file.
fn is_licence(line: &[Token<'_>]) -> bool {
    line.iter().any(|token| matches!(token.text, b"Copyright" | b"SPDX"))
}

/// Returns the tokens as text, with a space wherever the source had a gap between them.
fn spelling(run: &[Token<'_>]) -> String {
    let mut text = String::from_utf8_lossy(run[0].text).into_owned();
    for pair in run.windows(2) {
        if pair[0].text.as_ptr_range().end < pair[1].text.as_ptr() {
            text.push(' ');
        }
        text += &String::from_utf8_lossy(pair[1].text);
    }
    text
}
