//! All the earlier forms of some lines. Where a trail ends, this goes on through the function's predecessor.

use std::collections::VecDeque;

use super::code::spot_in;
use super::forerunner::{Forerunner, HOPS};
use super::{Arguments, Toolbox};
use crate::base::error::Result;
use crate::data::{FileLine, Id, SkipReason, TrailEnd, TrailStep};
use crate::render::put;

const MOST_COMMITS: usize = 80;

pub fn line_history(tools: &Toolbox, arguments: &Arguments<'_>) -> Result<String> {
    tools.lineage(vec![spot_in(tools, arguments, "line")?])?.told(tools, 2 * tools.room)
}

/// One commit's touch on one of the lines.
struct Touch {
    spot: FileLine,
    distance: u32,
    skipped: Option<SkipReason>,
    /// The share of the line that it wrote.
    novelty: f32,
    /// What is special about it: the line begins or was rewritten here.
    remark: Option<String>,
}

/// The touches of each commit together, the newest commit first.
pub struct Lineage(Vec<Vec<Touch>>);

/// Where to go on from.
enum Start {
    Line(FileLine),
    /// Only its beginning is of interest.
    Function(Forerunner),
}

impl Toolbox {
    pub fn lineage(&self, spots: Vec<FileLine>) -> Result<Lineage> {
        let mut touches: Vec<Touch> = Vec::new();
        let mut starts: VecDeque<(usize, u32, Start)> =
            spots.into_iter().map(|spot| (0, 0, Start::Line(spot))).collect();
        while let Some((hop, offset, start)) = starts.pop_front() {
            let (steps, stop) = self.touches_from(start)?;
            let count = steps.len();
            for (index, mut touch) in steps.into_iter().enumerate() {
                if touches.iter().any(|known| known.spot == touch.spot) {
                    break;
                }
                touch.distance += offset;
                if index + 1 == count {
                    let (mut remark, earlier) = self.beginning(&touch.spot, stop)?;
                    match earlier {
                        Some(_) if hop == HOPS => remark += "; not followed further",
                        Some(earlier) => starts.push_back((hop + 1, touch.distance + 1, earlier)),
                        None => {}
                    }
                    touch.remark = Some(remark);
                }
                touches.push(touch);
            }
        }
        touches.sort_by_key(|touch| touch.distance);
        let mut commits: Vec<Vec<Touch>> = Vec::new();
        for touch in touches {
            match commits.iter_mut().find(|known| known[0].spot.version.commit == touch.spot.version.commit) {
                Some(known) => known.push(touch),
                None => commits.push(vec![touch]),
            }
        }
        Ok(Lineage(commits))
    }

    fn touches_from(&self, start: Start) -> Result<(Vec<Touch>, TrailEnd)> {
        match start {
            Start::Line(spot) => {
                let trail = self.trace(vec![spot], true)?.remove(0);
                let touch = |TrailStep { spot, distance, skipped, novelty, rewrote, .. }| Touch {
                    spot,
                    distance,
                    skipped,
                    novelty,
                    remark: rewrote.then(|| "rewritten here".into()),
                };
                Ok((trail.steps.into_iter().map(touch).collect(), trail.stop))
            }
            Start::Function(Forerunner { spot: later, name, .. }) => {
                let (repo, spot) = (self.repo(), self.birth(&later.version, &name)?);
                let distance = repo.distance(&[later.version.commit], spot.version.commit)?.unwrap_or_default();
                let stop = match repo.parents(spot.version.commit)?.is_empty() {
                    true if repo.is_shallow_boundary(spot.version.commit) => TrailEnd::Shallow,
                    true => TrailEnd::FirstCommit,
                    false => TrailEnd::Origin,
                };
                Ok((vec![Touch { spot, distance, skipped: None, novelty: 1.0, remark: None }], stop))
            }
        }
    }

    /// What to say of the last step of a trail, and where to go on.
    fn beginning(&self, spot: &FileLine, stop: TrailEnd) -> Result<(String, Option<Start>)> {
        let dead_end = match stop {
            TrailEnd::FirstCommit => "there since the first commit",
            TrailEnd::Shallow => "this shallow clone's history ends here, and the line may be older",
            TrailEnd::Limit => "earlier versions of the file cannot be compared",
            TrailEnd::Origin | TrailEnd::Answered | TrailEnd::Horizon => match self.forerunner(spot)? {
                Some(own) if own.is_same => {
                    return Ok(("added here, to an older function".into(), Some(Start::Function(own))));
                }
                Some(other) => {
                    let remark = format!("the function did not exist yet in this file. {}", self.introduced(&other)?);
                    return Ok((
                        remark,
                        Some(if other.has_line { Start::Line(other.spot) } else { Start::Function(other) }),
                    ));
                }
                None if self.repo().function_at(&spot.version.file(), spot.line)?.is_some() => {
                    "the function did not exist yet before this, and no predecessor was found"
                }
                None => "added here",
            },
        };
        Ok((dead_end.into(), None))
    }
}

impl Lineage {
    pub fn spots_of(&self, commit: Id) -> impl Iterator<Item = &FileLine> {
        self.0.iter().flatten().map(|touch| &touch.spot).filter(move |spot| spot.version.commit == commit)
    }

    /// Each commit once. Beginnings and large edits are shown with their code, and the others while there is room.
    pub fn told(&self, tools: &Toolbox, room: usize) -> Result<String> {
        let weight = |touches: &[Touch]| {
            let of = |touch: &Touch| match (&touch.remark, touch.skipped) {
                (Some(_), _) => 2.0,
                (None, None) => touch.novelty,
                (None, Some(_)) => -1.0,
            };
            touches.iter().map(of).fold(f32::MIN, f32::max)
        };
        let mut weightiest: Vec<usize> = (0..self.0.len()).collect();
        weightiest.sort_by(|&a, &b| weight(&self.0[b]).total_cmp(&weight(&self.0[a])));
        weightiest.truncate(MOST_COMMITS);
        let mut entries = vec![String::new(); self.0.len()];
        for &index in &weightiest {
            let touches = &self.0[index];
            let reason = touches[0].skipped.filter(|_| touches.iter().all(|touch| touch.skipped.is_some()));
            let reason = reason.map(|reason| format!(" [{}]", reason.name())).unwrap_or_default();
            put!(entries[index], "{}{reason}", tools.heading(touches[0].spot.version.commit)?);
        }
        let mut used: usize = entries.iter().map(String::len).sum();
        for &index in &weightiest {
            let mut edits: Vec<String> = Vec::new();
            for touch in &self.0[index] {
                let is_moved = touch.skipped == Some(SkipReason::Moved);
                if touch.remark.is_none() && (used > room || (touch.skipped.is_some() && !is_moved)) {
                    continue;
                }
                let edit = tools.edit_at(&touch.spot, if touch.remark.is_some() { 2 } else { u32::from(!is_moved) })?;
                let remark = touch.remark.as_ref().map(|remark| format!(": {remark}")).unwrap_or_default();
                let is_shown = edit.lines().all(|line| edits.iter().any(|known| known.contains(line)));
                if !is_shown || touch.remark.is_some() {
                    let edit = if is_shown { String::new() } else { edit };
                    edits.push(format!("  {}{remark}\n{edit}", tools.place(&touch.spot)?));
                }
            }
            entries[index] += &edits.concat();
            used += edits.concat().len();
        }
        let left_out = self.0.len() - weightiest.len();
        let note =
            if left_out > 0 { format!("[cut: {left_out} commits with the smallest edits]") } else { String::new() };
        Ok(entries.concat() + &note)
    }
}
