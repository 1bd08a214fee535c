//! Diffs for a reader who may see only their start: source first, and then whatever lies nearest the fix.

use std::cmp::Reverse;
use std::ops::Range;

use super::code::shown;
use super::landmarks::{Names, names};
use super::{Toolbox, clipped};
use crate::base::error::Result;
use crate::data::{Change, File, FileLine, Id};
use crate::render::{Look, hunks, put};
use crate::repo::FileDiff;
use crate::text::lines::Hunk;
use crate::text::message::Words;

const FILES: usize = 100;
/// A longer run of changed lines is shown in parts, so that its relevant part can come first.
const LONGEST_PIECE: usize = 30;
/// Hunks this close share their context.
const GAP: u32 = 6;
/// About what a hunk's header and context take.
const FRAME_BYTES: usize = 200;

/// Which hunks to show.
#[derive(Default)]
pub struct Filter<'a> {
    pub path: Option<&'a str>,
    /// On a line that the hunk adds or removes.
    pub text: Option<&'a str>,
    pub function: Option<&'a str>,
}

/// Compared field by field.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Nearness {
    is_source: bool,
    /// The rank of the surest place in it that the offline analysis points at.
    spot: Option<Reverse<usize>>,
    in_fixed_function: bool,
    /// Mostly the names that it shares with the fix.
    score: usize,
}

struct Piece {
    file: usize,
    hunks: Vec<Hunk>,
    nearness: Nearness,
}

impl Toolbox {
    /// Hunks are judged by the words of the message, since all of them are the fix.
    pub fn fix_diff(&self, filter: &Filter<'_>, room: usize) -> Result<String> {
        let nearness = |diff: &FileDiff, pieces: &[Vec<Hunk>]| {
            let of = |hunks: &Vec<Hunk>| {
                let changed = changed_names(diff, hunks);
                let words = Words::of_names(changed.iter().map(Vec::as_slice));
                let said = words.iter().filter(|&word| self.landmarks.words.contains(word)).count();
                let in_fixed_function = diff.change.old.is_some() && !changed.is_empty();
                Nearness { is_source: self.is_source(diff.path()), spot: None, in_fixed_function, score: said }
            };
            Ok(pieces.iter().map(of).collect())
        };
        let mut layout = self.lay_out(self.changes.clone(), filter, nearness)?;
        if layout.bytes() > room {
            layout.pieces.sort_by_key(|piece| Reverse(piece.nearness));
        }
        Ok(self.redacted(layout.render(room)))
    }

    pub(super) fn commit_diff(&self, id: Id, filter: &Filter<'_>) -> Result<String> {
        let (spots, mut changes) = (self.spots_of(id), self.repo().patch(id)?.changes);
        let is_fixed = |change: &Change| {
            self.fixed_files().any(|fixed| fixed.path.file_name() == change.path().file_name())
                || spots.iter().any(|spot| spot.version.path == *change.path())
        };
        changes.sort_by_cached_key(|change| (!self.is_source(change.path()), !is_fixed(change)));
        let nearness = |diff: &FileDiff, pieces: &[Vec<Hunk>]| {
            let fixed_functions = self.extents(diff, &self.landmarks.functions)?;
            let bonus = if is_fixed(&diff.change) { 3 } else { 0 };
            let of = |hunks: &Vec<Hunk>| Nearness {
                is_source: self.is_source(diff.path()),
                spot: spots.iter().position(|spot| hunks.iter().any(|hunk| holds(diff, hunk, spot))).map(Reverse),
                in_fixed_function: fixed_functions.meet(hunks),
                score: bonus + changed_names(diff, hunks).intersection(&self.landmarks.changed).count(),
            };
            Ok(pieces.iter().map(of).collect())
        };
        let mut layout = self.lay_out(changes, filter, nearness)?;
        layout.pieces.sort_by_key(|piece| Reverse(piece.nearness));
        Ok(layout.render(self.room))
    }

    fn lay_out(
        &self,
        changes: Vec<Change>,
        filter: &Filter<'_>,
        nearness: impl Fn(&FileDiff, &[Vec<Hunk>]) -> Result<Vec<Nearness>>,
    ) -> Result<Layout> {
        let below = filter.path.unwrap_or_default().trim().trim_start_matches("./").as_bytes();
        let is_below =
            |change: &&Change| change.old.iter().chain(&change.new).any(|file| file.path.bytes().starts_with(below));
        let changes: Vec<&Change> = changes.iter().filter(is_below).collect();
        let mut layout = Layout { files: Vec::new(), pieces: Vec::new(), unread: 0 };
        for (done, change) in changes.iter().enumerate() {
            if layout.files.len() == FILES || done == crate::base::limits::FIX_FILES {
                layout.unread = changes.len() - done;
                break;
            }
            let diff = self.repo().file_diff(change)?;
            let mut pieces = pieces_of(&diff);
            if let Some(text) = filter.text {
                let has = |side: &[u8]| memchr::memmem::find(side, text.trim().as_bytes()).is_some();
                let is_in = |hunk: &Hunk| {
                    has(diff.before.span(hunk.before.clone())) || has(diff.after.span(hunk.after.clone()))
                };
                pieces.retain(|hunks| hunks.iter().any(is_in));
            }
            if let Some(name) = filter.function {
                let extents = self.extents(&diff, &[name])?;
                pieces.retain(|hunks| extents.meet(hunks));
            }
            if !pieces.is_empty() {
                let (file, nearness) = (layout.files.len(), nearness(&diff, &pieces)?);
                let piece = |(hunks, nearness)| Piece { file, hunks, nearness };
                layout.pieces.extend(pieces.into_iter().zip(nearness).map(piece));
                layout.files.push(diff);
            }
        }
        Ok(layout)
    }

    fn extents(&self, diff: &FileDiff, functions: &[impl AsRef<str>]) -> Result<Extents> {
        let on = |side: &Option<File>| -> Result<Vec<Range<u32>>> {
            let mut extents = Vec::new();
            for (file, name) in side.iter().flat_map(|file| functions.iter().map(move |name| (file, name))) {
                extents.extend(self.functions_named(file, name.as_ref())?.into_iter().map(|function| function.lines));
            }
            Ok(extents)
        };
        Ok(Extents { before: on(&diff.change.old)?, after: on(&diff.change.new)? })
    }

    /// What the spot's commit removed and added there, within `radius` lines. Empty if it left the line alone.
    pub fn edit_at(&self, spot: &FileLine, radius: u32) -> Result<String> {
        let revision = self.repo().last_change(&spot.version)?;
        let diff = self.repo().file_diff(&revision.change())?;
        let hunk = diff.hunks.iter().find(|hunk| holds(&diff, hunk, spot));
        let Some(hunk) = hunk.filter(|_| revision.version.commit == spot.version.commit) else {
            return Ok(String::new());
        };
        let wanted = names(diff.language, &diff.after, spot.line..spot.line + 1);
        let likeness = |line: &u32| {
            (names(diff.language, &diff.before, *line..line + 1).intersection(&wanted).count(), Reverse(*line))
        };
        let mut out = String::new();
        for (marker, text, lines, middle) in [
            ('-', &diff.before, &hunk.before, hunk.before.clone().take(500).max_by_key(likeness)),
            ('+', &diff.after, &hunk.after, Some(spot.line)),
        ] {
            let Some(middle) = middle else { continue };
            for line in lines.start.max(middle.saturating_sub(radius))..lines.end.min(middle + radius + 1) {
                let code = shown(text.line(line).trim_ascii());
                if !code.is_empty() {
                    put!(out, "    {marker} {}", clipped(&code, 160));
                }
            }
        }
        Ok(out)
    }
}

/// Where some functions lie on each side of a diff.
struct Extents {
    before: Vec<Range<u32>>,
    after: Vec<Range<u32>>,
}

impl Extents {
    fn meet(&self, hunks: &[Hunk]) -> bool {
        let meets = |extents: &[Range<u32>], lines: &Range<u32>| {
            !lines.is_empty() && extents.iter().any(|extent| extent.start < lines.end && lines.start < extent.end)
        };
        hunks.iter().any(|hunk| meets(&self.before, &hunk.before) || meets(&self.after, &hunk.after))
    }
}

struct Layout {
    files: Vec<FileDiff>,
    pieces: Vec<Piece>,
    unread: usize,
}

impl Layout {
    fn bytes(&self) -> usize {
        let of = |piece: &Piece| {
            let diff = &self.files[piece.file];
            let sides =
                |hunk: &Hunk| diff.before.span(hunk.before.clone()).len() + diff.after.span(hunk.after.clone()).len();
            FRAME_BYTES + piece.hunks.iter().map(sides).sum::<usize>()
        };
        self.pieces.iter().map(of).sum()
    }

    /// When all of it fits, a file's hunks stay together and in their order.
    fn render(mut self, room: usize) -> String {
        let (fits, mut out) = (self.bytes() <= room, String::new());
        if fits {
            let mut order: Vec<usize> = Vec::new();
            self.pieces.iter().for_each(|piece| order.push(piece.file));
            let start = |piece: &Piece| piece.hunks.first().map(|hunk| (hunk.before.start, hunk.after.start));
            self.pieces.sort_by_key(|piece| (order.iter().position(|&file| file == piece.file), start(piece)));
        }
        for run in self.pieces.chunk_by(|a, b| a.file == b.file) {
            let diff = &self.files[run[0].file];
            let mut hunks: Vec<Hunk> = run.iter().flat_map(|piece| piece.hunks.clone()).collect();
            if fits && hunks.len() >= diff.hunks.len() && covers(&hunks, &diff.hunks) {
                hunks = diff.hunks.to_vec();
            }
            hunks::unified(&Look::default(), diff, &hunks, &mut out);
        }
        if self.unread > 0 {
            put!(out, "[cut: {} more files]", self.unread);
        }
        if out.is_empty() { "(no such hunk)".into() } else { out }
    }
}

fn covers(parts: &[Hunk], whole: &[Hunk]) -> bool {
    let lines = |hunks: &[Hunk]| hunks.iter().map(length).sum::<usize>();
    lines(parts) == lines(whole)
}

fn length(hunk: &Hunk) -> usize {
    hunk.before.len() + hunk.after.len()
}

fn holds(diff: &FileDiff, hunk: &Hunk, spot: &FileLine) -> bool {
    spot.version.path == *diff.path()
        && (hunk.after.contains(&spot.line) || (hunk.after.is_empty() && hunk.after.start.abs_diff(spot.line) <= 1))
}

fn changed_names(diff: &FileDiff, hunks: &[Hunk]) -> Names {
    let sides = hunks.iter().flat_map(|hunk| [(&diff.before, hunk.before.clone()), (&diff.after, hunk.after.clone())]);
    sides.flat_map(|(text, lines)| names(diff.language, text, lines)).collect()
}

/// Neighbouring hunks together, and long ones in parts. A file with no hunks gives one empty piece, for its header.
fn pieces_of(diff: &FileDiff) -> Vec<Vec<Hunk>> {
    let mut pieces: Vec<Vec<Hunk>> = Vec::new();
    let mut open = false;
    for hunk in diff.hunks.iter() {
        let joins = |piece: &&mut Vec<Hunk>| {
            open && hunk.before.start - piece[piece.len() - 1].before.end <= GAP
                && piece.iter().chain([hunk]).map(length).sum::<usize>() <= LONGEST_PIECE
        };
        if length(hunk) > LONGEST_PIECE {
            let parts = |lines: &Range<u32>| {
                let end = lines.end;
                lines.clone().step_by(LONGEST_PIECE).map(move |start| start..end.min(start + LONGEST_PIECE as u32))
            };
            let (old_end, new_start) = (hunk.before.end, hunk.after.start);
            pieces.extend(parts(&hunk.before).map(|before| vec![Hunk { before, after: new_start..new_start }]));
            pieces.extend(parts(&hunk.after).map(|after| vec![Hunk { before: old_end..old_end, after }]));
        } else if let Some(piece) = pieces.last_mut().filter(joins) {
            piece.push(hunk.clone());
        } else {
            pieces.push(vec![hunk.clone()]);
        }
        open = length(hunk) <= LONGEST_PIECE;
    }
    if pieces.is_empty() { vec![Vec::new()] } else { pieces }
}
