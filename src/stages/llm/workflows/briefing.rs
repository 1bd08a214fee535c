//! Writes what a role is first told: the fix, and the best candidates of the offline analysis.

use crate::base::error::Result;
use crate::data::{FileLine, Id};
use crate::render::put;
use crate::stages::llm::tools::{
    HunkFilter, Toolbox, as_data, clipped, describe_candidate, describe_place, describe_skipped_commits, edit_around,
    fix_diff, lines_traced_to, shortened,
};

/// The fix's message is clipped to this many characters.
const MESSAGE_ROOM: usize = 6000;
/// The advisory is clipped to this many characters.
const ADVISORY_ROOM: usize = 6000;
/// A root cause that a role states is clipped to this many characters, since later prompts repeat it.
pub const ROOT_CAUSE_ROOM: usize = 600;
/// A briefing lists this many candidates.
const BRIEFED_CANDIDATES: usize = 5;
/// So many of the best candidates come with their edits, which often saves a turn.
const CANDIDATES_WITH_EDITS: usize = 3;
/// Each of those comes with at most this many edits.
const EDITS_OF_EACH: usize = 2;
/// A candidate's first edit is shown with this many lines on each side.
const RADIUS_OF_THE_FIRST_EDIT: u32 = 3;
/// Its later edits are shown with this many.
const RADIUS_OF_LATER_EDITS: u32 = 1;
/// A line this near to an edit that is shown would repeat some of its code.
const NEAR_LINES: u32 = 2 * RADIUS_OF_THE_FIRST_EDIT;

/// Returns the fix and our best candidates, wrapped as data.
pub fn briefing(toolbox: &Toolbox) -> Result<String> {
    // The fix's diff gets a third more room than a tool's answer does.
    let fix = describe_fix(toolbox, toolbox.room * 4 / 3)?;
    Ok(as_data(&format!("{fix}\n{}", describe_ranking(toolbox, BRIEFED_CANDIDATES)?)))
}

/// Returns the advisory, if there is one, and the fix's message.
pub fn advisory_and_message(toolbox: &Toolbox) -> String {
    let mut out = String::new();
    let advisory = toolbox.fix.description.trim();
    if !advisory.is_empty() {
        out += &format!("Advisory:\n{}\n\n", clipped(advisory, ADVISORY_ROOM));
    }
    out + &format!("The fix's message:\n{}", clipped(toolbox.fix.message.trim(), MESSAGE_ROOM))
}

/// Returns the advisory, the message, and as much of the fix's diff as fits in `diff_room`.
pub fn describe_fix(toolbox: &Toolbox, diff_room: usize) -> Result<String> {
    let diff = shortened(&fix_diff(toolbox, &HunkFilter::default(), diff_room)?, diff_room);
    Ok(format!("{}\n\nThe fix's diff:\n{diff}", advisory_and_message(toolbox)))
}

/// Returns the best `count` candidates with their evidence, and the commits that the analysis passed over.
pub fn describe_ranking(toolbox: &Toolbox, count: usize) -> Result<String> {
    let mut out = "\nCandidates from offline analysis, with their probabilities and parts of their diffs:\n".to_owned();
    for (rank, candidate) in toolbox.analysis.candidates.iter().take(count).enumerate() {
        out += &describe_candidate(toolbox, candidate)?;
        if rank < CANDIDATES_WITH_EDITS {
            out += &describe_traced_edits(toolbox, candidate.local_id())?;
        }
    }
    Ok(out + &describe_skipped_commits(toolbox)?)
}

/// Returns what a commit did at the first few distinct places to which the offline analysis was led.
fn describe_traced_edits(toolbox: &Toolbox, commit: Id) -> Result<String> {
    let mut out = String::new();
    let mut shown: Vec<&FileLine> = Vec::new();
    for spot in lines_traced_to(toolbox, commit) {
        if shown.len() == EDITS_OF_EACH {
            break;
        }
        let stands_for_a_new_file = spot.line == 0;
        let is_near_one_shown =
            shown.iter().any(|other| other.version == spot.version && other.line.abs_diff(spot.line) <= NEAR_LINES);
        if stands_for_a_new_file || is_near_one_shown {
            continue;
        }
        let radius = if shown.is_empty() { RADIUS_OF_THE_FIRST_EDIT } else { RADIUS_OF_LATER_EDITS };
        let edit = edit_around(toolbox.repo(), spot, radius)?;
        if !edit.is_empty() {
            put!(out, "  {}\n{}", describe_place(toolbox.repo(), spot)?, edit.trim_end());
            shown.push(spot);
        }
    }
    Ok(out)
}
