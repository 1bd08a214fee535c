//! Choosing the lines of the fix's parent from which to trace.

mod related;

pub use related::related;

use crate::data::{Anchor, AnchorKind, FileLine, FileVersion};
use crate::engine::gather::case::Case;
use crate::repo::FileDiff;
use crate::text::lines::{Hunk, indent};
use crate::text::syntax::{Alignment, Token, code_lines};

/// How far from an insertion its context is looked for.
const CONTEXT_REACH: u32 = 40;

/// One hunk of the fix.
pub struct Site<'a> {
    pub file: &'a FileDiff,
    pub hunk: &'a Hunk,
    version: FileVersion,
    index: (usize, usize),
}

impl<'a> Site<'a> {
    fn anchor(&self, kind: AnchorKind, line: u32, focus: Vec<u64>) -> Anchor {
        Anchor { spot: FileLine { version: self.version.clone(), line }, kind, site: self.index, focus }
    }

    /// The fix seen backwards: the alignment's new side is the code before the fix.
    fn undoing(&self) -> Alignment<'a> {
        Alignment::new(self.file.new_tokens(&self.hunk.after), self.file.old_tokens(&self.hunk.before))
    }
}

fn sites<'a>(case: &'a Case<'_>) -> impl Iterator<Item = Site<'a>> {
    let existing = case.files.iter().enumerate().filter_map(|(index, file)| Some((index, file, case.before(file)?)));
    existing.flat_map(|(index, file, version)| {
        file.hunks.iter().enumerate().map(move |(at, hunk)| Site {
            file,
            hunk,
            version: version.clone(),
            index: (index, at),
        })
    })
}

/// Every line that the fix removes.
pub fn removed_lines(case: &Case<'_>) -> Vec<Anchor> {
    sites(case)
        .flat_map(|site| site.hunk.before.clone().map(move |line| site.anchor(AnchorKind::Removed, line, Vec::new())))
        .collect()
}

/// Removed lines that are neither blank nor comments.
pub fn removed_code(case: &Case<'_>) -> Vec<Anchor> {
    let of_site = |site: Site<'_>| -> Vec<Anchor> {
        let lines = code_lines(site.file.language, &site.file.before, site.hunk.before.clone());
        lines.into_iter().map(|line| site.anchor(AnchorKind::Removed, line, Vec::new())).collect()
    };
    sites(case).flat_map(of_site).collect()
}

/// Removed lines whose code the fix really changes, each with the tokens that it takes away.
pub fn changed_code(case: &Case<'_>) -> Vec<Anchor> {
    let mut anchors = Vec::new();
    for site in sites(case) {
        let undoing = site.undoing();
        let only_layout = undoing.survives.iter().all(|&kept| kept) && undoing.source.iter().all(Option::is_some);
        for tokens in undoing.new.chunk_by(|a, b| a.line == b.line) {
            let line = tokens[0].line;
            let unchanged = undoing.repeated_by(line).is_some_and(|repeated| {
                let shifted = indent(site.file.before.line(line)) != indent(site.file.after.line(repeated[0].line));
                !(site.file.language.indented && only_layout && shifted)
            });
            if !unchanged {
                let taken = undoing.on_line(line).filter(|&at| undoing.source[at].is_none()).map(|at| &undoing.new[at]);
                anchors.push(site.anchor(AnchorKind::Removed, line, focus(taken)));
            }
        }
    }
    anchors
}

/// For a fix of layout alone: the lines that it replaces, or the one above what it inserts.
pub fn layout(case: &Case<'_>) -> Vec<Anchor> {
    let removed = removed_lines(case);
    let above = |site: Site<'_>| {
        let line = site.hunk.before.start.saturating_sub(1);
        (line < site.file.before.len()).then(|| site.anchor(AnchorKind::Context, line, Vec::new()))
    };
    if removed.is_empty() { sites(case).filter_map(above).collect() } else { removed }
}

/// The nearest code above and below each hunk that adds code; `each_side` lines of it.
pub fn context(case: &Case<'_>, each_side: usize) -> Vec<Anchor> {
    let mut anchors = Vec::new();
    for site in sites(case) {
        let undoing = site.undoing();
        if undoing.survives.iter().all(|&kept| kept) {
            continue;
        }
        let (start, end) = (site.hunk.before.start, site.hunk.before.end);
        let meaningful = |tokens: &[Token<'_>]| {
            let telling = tokens
                .iter()
                .filter(|token| !token.is_punctuation() && !matches!(token.text, b"else" | b"end" | b"#" | b"endif"));
            let mut lines: Vec<u32> = telling.map(|token| token.line).collect();
            lines.dedup();
            lines
        };
        let above = meaningful(&site.file.old_tokens(&(start.saturating_sub(CONTEXT_REACH)..start)));
        // Lines that the fix only wraps or re-indents come first among those below.
        let wrapped = meaningful(&undoing.new).into_iter().filter(|&line| undoing.repeated_by(line).is_some());
        let below = wrapped.chain(meaningful(&site.file.old_tokens(&(end..end + CONTEXT_REACH))));
        let lines = above.into_iter().rev().take(each_side).chain(below.take(each_side));
        anchors.extend(lines.map(|line| site.anchor(AnchorKind::Context, line, Vec::new())));
    }
    anchors
}

fn focus<'a>(tokens: impl Iterator<Item = &'a Token<'a>>) -> Vec<u64> {
    let mut hashes: Vec<u64> = tokens.filter(|token| !token.is_punctuation()).map(|token| token.hash).collect();
    hashes.sort_unstable();
    hashes.dedup();
    hashes
}
