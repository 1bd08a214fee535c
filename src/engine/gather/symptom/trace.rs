//! Turns a stack trace or a compiler's errors into lines of a commit, leaving out the frames of other people's code.

use super::frame_files::{FrameFile, FrameMatcher};
use super::frame_lines::lines_of_frame;
use crate::base::error::{Error, Result};
use crate::data::{FileRole, Id, LineSpan, Options};
use crate::input::InputFile;
use crate::repo::Repo;
use crate::text::failure::{Failure, Frame, read_failure};

/// Only this many frames are used, and warned of. Frames further out are on the way to nearly every failure.
const MOST_FRAMES: usize = 6;

/// The places in the repository that a trace points at.
pub struct LocatedTrace {
    /// The lines of the frames, innermost first.
    pub spans: Vec<LineSpan>,
    /// The line of the trace that says what went wrong.
    pub headline: String,
    pub warnings: Vec<String>,
}

/// Finds the lines of `commit` that a trace points at. It is an error when there are none.
pub fn locate(repo: &Repo, options: &Options, commit: Id, trace: &InputFile) -> Result<LocatedTrace> {
    let failure = read_failure(&trace.text);
    let files = repo.files(commit)?;
    let matcher = FrameMatcher::new(repo, commit, files.iter().filter(|file| options.pathspec.matches(&file.path)));
    let mut warnings = Vec::new();
    let mut matches = Vec::new();
    for places in places_by_worth(&failure) {
        matches = matcher.match_frames(places, &mut warnings)?;
        if !matches.is_empty() {
            break;
        }
    }
    // Tests and the like count only when no frame is in the product's source.
    let is_source = |matched: &FrameFile<'_>| options.roles.of(&matched.file.path) == FileRole::Source;
    if matches.iter().any(is_source) {
        matches.retain(is_source);
    }

    let mut spans = Vec::new();
    for matched in &matches {
        if spans.len() >= MOST_FRAMES {
            break;
        }
        if let Some(span) = lines_of_frame(repo, matched.frame, matched.file, &mut warnings)?
            && !spans.contains(&span)
        {
            spans.push(span);
        }
    }
    warnings.truncate(MOST_FRAMES);
    if spans.is_empty() {
        return Err(warnings.into_iter().fold(no_frame_error(repo, commit, trace, &failure), Error::hint));
    }
    Ok(LocatedTrace { spans, headline: failure.headline, warnings })
}

/// Returns the kinds of place that a failure names, with those that say most about it first.
fn places_by_worth(failure: &Failure) -> [&[Frame]; 3] {
    [&failure.frames, &failure.complaints, &failure.mentions]
}

fn no_frame_error(repo: &Repo, commit: Id, trace: &InputFile, failure: &Failure) -> Error {
    let Some(Frame { path, line, .. }) = places_by_worth(failure).into_iter().flatten().next() else {
        return Error::new(format!("'{}' names no file and line", trace.name))
            .hint("paste a stack trace or a compiler's error; native code needs debug information (-g)");
    };
    let commit = repo.abbreviate(commit, None);
    Error::new(format!("no frame of '{}' is a line of {commit}; the first is {path}:{line}", trace.name))
        .hint("name the commit that failed, or point at the lines with -L")
}
