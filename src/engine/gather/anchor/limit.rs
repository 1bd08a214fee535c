//! Thinning out the anchors of a fix that has more than can be traced.

use crate::base::limits;
use crate::data::Anchor;

/// Returns the anchors that fit within the limit, and a warning if some did not. The largest files are thinned out
/// first, and in each file the largest hunks, so that a small change beside a huge one keeps all its lines.
pub fn within_limit(anchors: Vec<Anchor>) -> (Vec<Anchor>, Option<String>) {
    let total = anchors.len();
    let most = limits::ANCHORS;
    if total <= most {
        return (anchors, None);
    }
    let mut indices: Vec<usize> = (0..total).collect();
    indices.sort_by_key(|&index| anchors[index].hunk);
    let mut kept = Vec::new();
    let files = indices.chunk_by(|&a, &b| anchors[a].hunk.file == anchors[b].hunk.file);
    for (file, file_share) in fair_shares(files, most) {
        let hunks = file.chunk_by(|&a, &b| anchors[a].hunk == anchors[b].hunk);
        for (hunk, share) in fair_shares(hunks, file_share) {
            kept.extend((0..share).map(|pick| hunk[pick * hunk.len() / share]));
        }
    }
    kept.sort_unstable();
    let warning = format!("only {most} of the fix's {total} lines were traced, evenly spread over its largest changes");
    (kept.into_iter().map(|index| anchors[index].clone()).collect(), Some(warning))
}

/// Returns each group with its share of the budget, which is an equal part plus what the smaller groups leave over.
fn fair_shares<'a>(groups: impl Iterator<Item = &'a [usize]>, mut budget: usize) -> Vec<(&'a [usize], usize)> {
    let mut groups: Vec<&[usize]> = groups.collect();
    groups.sort_by_key(|group| group.len());
    let mut shares = Vec::with_capacity(groups.len());
    for (served, &group) in groups.iter().enumerate() {
        let share = group.len().min(budget.div_ceil(groups.len() - served));
        budget -= share;
        shares.push((group, share));
    }
    shares
}
