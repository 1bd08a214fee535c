//! Cuts a diff into pieces that can be reordered, and prints them again.

use std::cmp::Reverse;
use std::ops::Range;

use crate::render::{DisplayStyle, hunks, put};
use crate::repo::FileDiff;
use crate::text::lines::Hunk;

/// A piece has at most this many changed lines. A longer hunk is cut, so that its relevant part can come first.
const MAX_LINES_OF_A_PIECE: usize = 30;
/// Hunks with at most this many lines between them share their context, and so stay in one piece.
const LARGEST_GAP: u32 = 6;
/// A piece's header and context take about this many bytes.
const FRAME_BYTES: usize = 200;

/// How much a piece of a diff has to do with the fix. The fields are compared in this order, and more is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct PieceRelevance {
    pub is_source: bool,
    /// The rank of the surest line in the piece that the offline analysis points at, or `None` when it points at none.
    pub traced_rank: Option<Reverse<usize>>,
    pub is_in_fixed_function: bool,
    /// A score that mostly counts the names or words that the piece shares with the fix.
    pub score: usize,
}

/// A few neighbouring hunks of one file, which are shown together.
struct DiffPiece {
    /// The index of its file in [`PiecewiseDiff::files`].
    file: usize,
    hunks: Vec<Hunk>,
    relevance: PieceRelevance,
}

/// A commit's diff as a list of pieces, in the order in which they will be printed.
#[derive(Default)]
pub struct PiecewiseDiff {
    files: Vec<FileDiff>,
    pieces: Vec<DiffPiece>,
    /// The number of changed files that were left out, because the commit has too many.
    pub unread_files: usize,
}

impl PiecewiseDiff {
    /// Adds a file with those of its pieces that are to be shown, each with the relevance at the same index.
    pub fn add_file(&mut self, diff: FileDiff, pieces: Vec<Vec<Hunk>>, relevances: Vec<PieceRelevance>) {
        let file = self.files.len();
        self.files.push(diff);
        for (hunks, relevance) in pieces.into_iter().zip(relevances) {
            self.pieces.push(DiffPiece { file, hunks, relevance });
        }
    }

    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    pub fn put_most_relevant_first(&mut self) {
        self.pieces.sort_by_key(|piece| Reverse(piece.relevance));
    }

    /// Tells by an estimate whether all the pieces would fit in this many bytes.
    pub fn fits_in(&self, room: usize) -> bool {
        let mut bytes = 0;
        for piece in &self.pieces {
            let diff = &self.files[piece.file];
            bytes += FRAME_BYTES;
            for hunk in &piece.hunks {
                bytes += diff.before.span(hunk.before.clone()).len() + diff.after.span(hunk.after.clone()).len();
            }
        }
        bytes <= room
    }

    /// Returns the pieces as a unified diff. When all of them fit, a file's hunks stay together and in their order.
    pub fn render(mut self, room: usize) -> String {
        let fits = self.fits_in(room);
        if fits {
            self.regroup_by_file();
        }
        let mut out = String::new();
        for pieces_of_a_file in self.pieces.chunk_by(|left, right| left.file == right.file) {
            let diff = &self.files[pieces_of_a_file[0].file];
            let mut shown: Vec<Hunk> = pieces_of_a_file.iter().flat_map(|piece| piece.hunks.clone()).collect();
            // A file that is shown whole gets its own hunks back, in place of the parts into which they were cut.
            if fits && shown.len() >= diff.hunks.len() && changed_lines(&shown) == changed_lines(&diff.hunks) {
                shown = diff.hunks.to_vec();
            }
            hunks::write_unified(&DisplayStyle::default(), diff, &shown, &mut out);
        }
        if self.unread_files > 0 {
            put!(out, "[cut: {} more files]", self.unread_files);
        }
        if out.is_empty() { "(no such hunk)".into() } else { out }
    }

    /// Puts all the pieces of each file where its first piece is, in the order of their lines.
    fn regroup_by_file(&mut self) {
        let file_order: Vec<usize> = self.pieces.iter().map(|piece| piece.file).collect();
        self.pieces.sort_by_key(|piece| {
            let place_of_file = file_order.iter().position(|&file| file == piece.file);
            let place_in_file = piece.hunks.first().map(|hunk| (hunk.before.start, hunk.after.start));
            (place_of_file, place_in_file)
        });
    }
}

/// Returns a file's hunks as pieces, with neighbouring hunks together and long ones in parts. A file with no hunks gives
/// one empty piece, so that its header is still shown.
pub fn cut_into_pieces(diff: &FileDiff) -> Vec<Vec<Hunk>> {
    let mut pieces: Vec<Vec<Hunk>> = Vec::new();
    let mut follows_a_long_hunk = false;
    for hunk in diff.hunks.iter() {
        let is_long = lines_of(hunk) > MAX_LINES_OF_A_PIECE;
        if is_long {
            pieces.extend(parts_of_long_hunk(hunk).map(|part| vec![part]));
        } else if !follows_a_long_hunk
            && let Some(piece) = pieces.last_mut()
            && can_join(piece, hunk)
        {
            piece.push(hunk.clone());
        } else {
            pieces.push(vec![hunk.clone()]);
        }
        follows_a_long_hunk = is_long;
    }
    if pieces.is_empty() { vec![Vec::new()] } else { pieces }
}

fn can_join(piece: &[Hunk], hunk: &Hunk) -> bool {
    let is_near = piece.last().is_some_and(|last| hunk.before.start - last.before.end <= LARGEST_GAP);
    is_near && changed_lines(piece) + lines_of(hunk) <= MAX_LINES_OF_A_PIECE
}

/// Returns hunks that only remove the long hunk's old lines, and then hunks that only add its new ones.
fn parts_of_long_hunk(hunk: &Hunk) -> impl Iterator<Item = Hunk> {
    let removals = short_runs(&hunk.before).map(|before| Hunk { before, after: hunk.after.start..hunk.after.start });
    let additions = short_runs(&hunk.after).map(|after| Hunk { before: hunk.before.end..hunk.before.end, after });
    removals.chain(additions)
}

fn short_runs(lines: &Range<u32>) -> impl Iterator<Item = Range<u32>> {
    lines.clone().step_by(MAX_LINES_OF_A_PIECE).map(|start| start..lines.end.min(start + MAX_LINES_OF_A_PIECE as u32))
}

fn changed_lines(hunks: &[Hunk]) -> usize {
    hunks.iter().map(lines_of).sum()
}

fn lines_of(hunk: &Hunk) -> usize {
    hunk.before.len() + hunk.after.len()
}
