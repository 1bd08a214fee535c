//! The *horizon*, which is how many commits back `auto` looks when `szz.horizon` is set. By default there is none.
//!
//! A horizon saves time and loses old culprits. It recedes with the newest author of the fixed lines, so that at least
//! one author is found.

use super::trace::TraceWalk;
use crate::base::error::Result;
use crate::data::{AnchorKind, Horizon, Trail, TrailEnd, fixed_lines};

/// The first look goes back this many commits. Each further one goes half as far again, until it shows an author.
const FIRST_LOOK: u32 = 64;

/// Advances the walk until a fixed line has an author, and returns the distance to which it is worth going on. That is
/// `least` commits plus twice the distance to that author.
pub fn find(walk: &mut TraceWalk<'_>, least: u32) -> Result<u32> {
    let mut reached = FIRST_LOOK.min(least);
    loop {
        walk.advance_to(reached)?;
        if let Some(newest_author) = fixed_lines(&walk.trails).filter_map(Trail::owner).map(|step| step.distance).min()
        {
            return Ok(least.saturating_add(newest_author.saturating_mul(2)).max(reached));
        }
        if fixed_lines(&walk.trails).all(|trail| trail.end != TrailEnd::Horizon) {
            // Every trail has ended without an author, so looking further would show none.
            return Ok(least.saturating_add(reached));
        }
        reached = reached.saturating_add(reached / 2).saturating_add(1);
    }
}

/// Returns what a report says about the horizon, or `None` when it cut no trail short.
pub fn describe(trails: &[Trail], distance: u32) -> Option<Horizon> {
    let is_older = |trail: &&Trail| trail.anchor.kind == AnchorKind::Removed && trail.steps.is_empty();
    let older_lines = trails.iter().filter(is_older).count();
    trails.iter().any(|trail| trail.end == TrailEnd::Horizon).then_some(Horizon { distance, older_lines })
}
