//! Sentences about a line that a trail follows to the commit.

use super::Witness;
use super::fix::head_of;
use super::quote::{departure, offset_of, quoted, quoted_at};
use crate::data::{SkipReason, Trail, TrailEnd, TrailStep};
use crate::repo::FileDiff;
use crate::text::lines::{Hunk, indent, line_key};
use crate::text::syntax::{Function, Token, TokenKind, line_hash, lines_with_word};

/// Lines between a hunk and one that is still next to it.
const NEXT_TO: u32 = 2;
const HEAD_LINES: u32 = 10;

/// One step of a trail.
#[derive(Debug, Clone)]
pub struct Traced {
    /// The anchor's file and hunk, and its line in the fix's parent.
    pub(super) site: (usize, usize),
    pub(super) line: u32,
    step: TrailStep,
    /// Nothing touched the line after it.
    is_latest: bool,
    /// The line has no earlier form.
    is_origin: bool,
}

impl Traced {
    pub fn new(trail: &Trail, step: &TrailStep) -> Self {
        let ends_trail =
            std::ptr::eq(step, trail.last()) && matches!(trail.stop, TrailEnd::Origin | TrailEnd::FirstCommit);
        Self {
            site: trail.anchor.site,
            line: trail.anchor.spot.line,
            step: step.clone(),
            is_latest: std::ptr::eq(step, &trail.steps[0]),
            is_origin: step.rewrote || ends_trail,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Act {
    Added,
    Edited,
    Reindented,
    Moved,
    /// The line is new where it stands, though a like one went from elsewhere.
    Wrote,
}

/// A traced line in the commit's own diff.
pub(super) struct Deed {
    diff: FileDiff,
    hunk: Hunk,
    line: u32,
    act: Act,
    /// Its code reaches the fix's parent unchanged.
    pub lasted: bool,
}

impl Deed {
    pub fn verb(&self) -> &'static str {
        match self.act {
            Act::Added => "added",
            Act::Edited => "edited",
            Act::Reindented => "re-indented",
            Act::Moved => "moved",
            Act::Wrote => "wrote",
        }
    }

    pub fn text(&self) -> &[u8] {
        self.diff.after.line(self.line)
    }

    pub fn tokens(&self) -> Vec<Token<'_>> {
        self.diff.new_tokens(&(self.line..self.line + 1))
    }

    /// Showing what the commit changed in it.
    fn quoted(&self) -> String {
        let edit =
            if self.act == Act::Edited { departure(self.text(), &self.diff.before, &self.hunk.before) } else { 0 };
        quoted_at(self.text(), edit)
    }

    pub fn quoted_at(&self, token: &Token<'_>) -> String {
        quoted_at(self.text(), offset_of(token, self.text()))
    }

    /// What leads from the quotation to a clause about the line as the fix found it.
    pub fn which(&self) -> &'static str {
        if self.lasted { "which" } else { "an earlier form of a line that" }
    }
}

impl Witness<'_> {
    pub(super) fn deed(&self, traced: &Traced) -> Option<Deed> {
        let (repo, spot) = (self.case.repo, &traced.step.spot);
        let diff = repo.file_diff(&repo.last_change(&spot.version).ok()?.change()).ok()?;
        let hunk = diff.hunks.iter().find(|hunk| hunk.after.contains(&spot.line))?.clone();
        let text = diff.after.line(spot.line);
        let is_twin = |old: &u32| line_key(diff.before.line(*old)) == line_key(text);
        let twin = || hunk.before.clone().find(is_twin).or_else(|| diff.removed_lines().find(is_twin));
        let act = match (!traced.is_origin && traced.step.novelty == 0.0).then(twin).flatten() {
            _ if traced.is_origin => Act::Added,
            Some(old) if indent(diff.before.line(old)) != indent(text) => Act::Reindented,
            Some(old) if !hunk.before.contains(&old) => Act::Moved,
            _ if hunk.before.is_empty() => Act::Wrote,
            _ => Act::Edited,
        };
        let lasted = line_key(text) == line_key(self.anchor_text(traced)) || {
            let then = diff.new_tokens(&(spot.line..spot.line + 1));
            !then.is_empty() && line_hash(&then) == line_hash(&self.anchor_tokens(traced))
        };
        Some(Deed { hunk, line: spot.line, act, lasted, diff })
    }

    fn anchor_text(&self, traced: &Traced) -> &[u8] {
        self.case.files[traced.site.0].before.line(traced.line)
    }

    pub(super) fn anchor_tokens(&self, traced: &Traced) -> Vec<Token<'_>> {
        self.case.files[traced.site.0].old_tokens(&(traced.line..traced.line + 1))
    }

    pub(super) fn function_of(&self, site: (usize, usize)) -> Option<&Function> {
        let function = self.profile.places.iter().find(|place| (place.file, place.hunk) == site)?.function.as_ref()?;
        // A parser that macros have confused can take a prototype, and whatever follows it, for a function.
        let head = self.case.files[site.0]
            .old_tokens(&(function.lines.start..function.lines.end.min(function.lines.start + HEAD_LINES)));
        let end = head.iter().position(|token| matches!(token.text, b"{" | b":" | b";"));
        let is_prototype = end.is_some_and(|at| at > 0 && (head[at - 1].text, head[at].text) == (b")", b";"));
        // Without a grammar, `global:prompt` or `get-item` is read only up to its sign.
        let is_cut = |pair: &[Token<'_>]| {
            pair[0].text == function.name.as_bytes() && matches!(pair[1].text, b":" | b"::" | b"-" | b".")
        };
        let is_whole = self.case.files[site.0].language.has_grammar() || !head.windows(2).any(is_cut);
        (is_whole && !is_prototype).then_some(function)
    }

    pub(super) fn changed(&self, traced: &Traced) -> Option<String> {
        let (deed, fate) = (self.deed(traced)?, self.fix.fate(traced.site, traced.line));
        let tokens = deed.tokens();
        let written = tokens.iter().filter(|token| traced.step.introduced.contains(&token.hash));
        // A piece of a string, or one number of a version, is no thing to point at.
        let is_dotted = |token: &Token<'_>| {
            let (text, at) = (deed.text(), offset_of(token, deed.text()));
            text[..at].ends_with(b".") || text[at + token.text.len()..].starts_with(b".")
        };
        let is_whole = |token: &Token<'_>| match token.kind {
            TokenKind::Quoted => token.is_name(),
            TokenKind::Number => !is_dotted(token),
            TokenKind::Word | TokenKind::Symbol => true,
        };
        let corrected = written
            .filter(|token| is_whole(token) && self.takes_away(traced.site, token))
            .max_by_key(|token| (token.is_name(), token.text.len()));
        if let (Some(token), Act::Edited, "changes") = (corrected, deed.act, fate) {
            let place = if deed.lasted { " in" } else { ", in what was then" };
            return Some(format!(
                "wrote the {} that the fix changes{place} {}",
                quoted(token.text),
                deed.quoted_at(token)
            ));
        }
        let last = if deed.act == Act::Edited && traced.is_latest { "last " } else { "" };
        let line = match corrected {
            Some(token) if !deed.lasted => deed.quoted_at(token),
            _ => self.quoted_where_fixed(traced, &deed),
        };
        Some(format!("{last}{} {line}, {} the fix {fate}", deed.verb(), deed.which()))
    }

    /// Whether the hunk leaves fewer of the token than it found.
    fn takes_away(&self, site: (usize, usize), token: &Token<'_>) -> bool {
        let is_same = |other: &&Token<'_>| other.hash == token.hash;
        self.fix.removed_at(site).flatten().filter(is_same).count()
            > self.fix.added_at(site).flatten().filter(is_same).count()
    }

    fn quoted_where_fixed(&self, traced: &Traced, deed: &Deed) -> String {
        let (file, hunk) = self.fix.at(traced.site);
        if deed.lasted && !hunk.after.is_empty() {
            quoted_at(deed.text(), departure(deed.text(), &file.after, &hunk.after))
        } else {
            deed.quoted()
        }
    }

    pub(super) fn stepped_past(&self, traced: &Traced) -> Option<String> {
        let deed = self.deed(traced)?;
        let did = match traced.step.skipped? {
            SkipReason::Whitespace => "changed the whitespace of",
            SkipReason::Comment => "changed the comment or layout of",
            SkipReason::Encoding => "changed the encoding of",
            SkipReason::Moved | SkipReason::Extract | SkipReason::Inline => "moved",
            SkipReason::Reformat => "reformatted",
            SkipReason::Rename => "changed a name in",
            SkipReason::Restored => "restored",
            SkipReason::SameFlow
            | SkipReason::IgnoreRevs
            | SkipReason::AfterReport
            | SkipReason::LargeCommit
            | SkipReason::Merge => deed.verb(),
        };
        Some(format!("{did} {}, {} the fix {}", deed.quoted(), deed.which(), self.fix.fate(traced.site, traced.line)))
    }

    /// Standing in the same place does not make one line a rewrite of another: they must have a name in common.
    pub(super) fn forerunner(&self, traced: &Traced) -> Option<String> {
        let (deed, now) = (self.deed(traced).filter(|_| self.is_next_to_fix(traced))?, self.anchor_tokens(traced));
        let then = deed.tokens();
        let shared = then.iter().filter(|token| token.is_name() && now.iter().any(|ours| ours.hash == token.hash));
        let shared =
            shared.max_by_key(|token| token.text.len()).filter(|token| token.text.len() > 3 && !deed.lasted)?;
        let text = self.anchor_text(traced);
        let now = quoted_at(text, offset_of(now.iter().find(|ours| ours.hash == shared.hash)?, text));
        Some(format!("{} {}, a forerunner of {now}", deed.verb(), deed.quoted_at(shared)))
    }

    fn is_next_to_fix(&self, traced: &Traced) -> bool {
        let lines = &self.fix.at(traced.site).1.before;
        lines.start.saturating_sub(traced.line + 1).max(traced.line.saturating_sub(lines.end)) <= NEXT_TO
    }

    pub(super) fn context(&self, traced: &Traced) -> Option<String> {
        let deed = self.deed(traced)?;
        let form = if deed.lasted { "" } else { "an earlier form of a line " };
        Some(format!(
            "{} {}, {form}{} the fix",
            deed.verb(),
            deed.quoted(),
            if self.is_next_to_fix(traced) { "next to" } else { "near" }
        ))
    }

    pub(super) fn control(&self, traced: &Traced) -> Option<String> {
        let (deed, now) = (self.deed(traced)?, self.anchor_tokens(traced));
        let decides = !now.iter().any(|token| matches!(token.text, b"try" | b"finally"));
        let relation = if decides { "controls" } else { "encloses" };
        // A bare `else` shows the reader nothing.
        let is_telling = deed.tokens().iter().any(Token::is_name);
        is_telling.then(|| format!("{} {}, {} {relation} the fixed code", deed.verb(), deed.quoted(), deed.which()))
    }

    pub(super) fn function_head(&self, traced: &Traced) -> Option<String> {
        let (deed, name) = (self.deed(traced)?, self.function_of(traced.site)?.name.as_bytes());
        let has_name = deed.tokens().iter().any(|token| token.text == name);
        let was_there = lines_with_word(&deed.diff.before, 0..u32::MAX, name).next().is_some();
        // A new name on an old body is no new function.
        let has_body =
            deed.hunk.after.end > deed.line + 1 && deed.hunk.after.len() > head_of(&deed.hunk.before).len() + 1;
        Some(if has_name && !was_there && has_body {
            format!("added {}, a function that the fix changes", quoted(name))
        } else {
            format!("{} {}, {} begins the fixed function", deed.verb(), deed.quoted(), deed.which())
        })
    }
}
