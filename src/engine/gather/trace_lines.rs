//! Tracing lines that a caller picks, outside any fix: for the tools of a model, and within a pull request.

use super::history::History;
use super::trace::{FollowEdits, TraceRules};
use crate::base::error::Result;
use crate::data::{Anchor, FileLine, Options, Trail};

/// How far back `trace_lines` follows each line.
#[derive(Debug, Clone, Copy)]
pub enum TraceDepth {
    /// The trail ends at the newest commit that really changed the line.
    ToLastChange,
    /// The trail goes on through every edit and rewrite.
    ToOrigin,
    /// The trail goes through every edit that lies at most this many commits back. It has no step if none does.
    WithinCommits(u32),
}

/// Returns one trail for each line, in the same order. The trails step past refactorings, as those of `auto` do.
pub fn trace_lines(
    history: &History,
    options: &Options,
    lines: Vec<FileLine>,
    depth: TraceDepth,
) -> Result<Vec<Trail>> {
    let (follow, horizon) = match depth {
        TraceDepth::ToLastChange => (FollowEdits::No, u32::MAX),
        TraceDepth::ToOrigin => (FollowEdits::ALL, u32::MAX),
        TraceDepth::WithinCommits(horizon) => (FollowEdits::ALL, horizon),
    };
    let rules = TraceRules::semantic(options, None, follow);
    let mut walk = history.tracer.start(&history.repo, lines.into_iter().map(Anchor::at).collect(), &rules);
    walk.advance_to(horizon)?;
    Ok(walk.trails)
}
