//! How far back `auto` looks. When the fixed lines have a recent author, an old commit is seldom the culprit.

use super::trace::Walk;
use crate::base::error::Result;
use crate::data::{AnchorKind, Horizon, Trail, TrailEnd, fixed_lines};

/// The first look, which grows by halves until it shows an author.
const FIRST_LOOK: u32 = 64;

/// Advances the walk until a fixed line has an author, and returns the distance to which it is worth going on:
/// `least` commits, and twice the distance to that author.
pub fn find(walk: &mut Walk<'_>, least: u32) -> Result<u32> {
    let mut reached = FIRST_LOOK.min(least);
    loop {
        walk.advance_to(reached)?;
        let newest = fixed_lines(&walk.trails).filter_map(Trail::owner).map(|step| step.distance).min();
        let is_cut = fixed_lines(&walk.trails).any(|trail| trail.stop == TrailEnd::Horizon);
        match newest {
            Some(newest) => return Ok(least.saturating_add(newest.saturating_mul(2)).max(reached)),
            None if !is_cut => return Ok(least.saturating_add(reached)),
            None => reached = reached.saturating_add(reached / 2).saturating_add(1),
        }
    }
}

/// `None` when the horizon cut no trail.
pub fn describe(trails: &[Trail], distance: u32) -> Option<Horizon> {
    let is_older = |trail: &&Trail| trail.anchor.kind == AnchorKind::Removed && trail.steps.is_empty();
    let older_lines = trails.iter().filter(is_older).count();
    trails.iter().any(|trail| trail.stop == TrailEnd::Horizon).then_some(Horizon { distance, older_lines })
}
