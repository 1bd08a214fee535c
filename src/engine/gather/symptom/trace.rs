//! Turns a stack trace or a compiler's errors into lines of a commit, leaving out the frames of other people's code.

use super::frame_files::FrameMatcher;
use super::frame_functions::{FunctionDefinitions, calls_in};
use super::frame_lines::lines_of_frame;
use crate::base::error::{Error, Result};
use crate::data::{File, FileRole, Id, LineSpan, Options};
use crate::input::InputFile;
use crate::repo::Repo;
use crate::text::failure::{Failure, Frame, read_failure};

/// Only this many frames are used, and warned of. Frames further out are on the way to nearly every failure.
const MAX_FRAMES: usize = 6;
/// Where a frame gives no line and none can be inferred, its whole function stands in, but only for this many of the
/// innermost frames. More would drown them.
const MAX_WHOLE_FUNCTIONS: usize = 2;
/// This is the advice for a trace that does not reach the faulty code, as that of a failed assertion does not.
const RUN_THE_TEST: &str = "to find the commit that made a test fail, use --run <command> --good <rev>";

/// The places in the repository that a trace points at.
pub struct LocatedTrace {
    /// The lines of the frames, innermost first.
    pub spans: Vec<LineSpan>,
    /// The line of the trace that says what went wrong.
    pub headline: String,
    pub warnings: Vec<String>,
}

/// A frame that belongs to the project.
struct ProjectFrame<'a> {
    frame: &'a Frame,
    file: File,
    place: FramePlace<'a>,
}

/// Says how exactly a frame is placed in its file.
enum FramePlace<'a> {
    /// The frame gives its line.
    Line,
    /// The frame gives only its function. `callee` is the function of the next frame inwards, if that is known.
    Function { definition: LineSpan, callee: Option<&'a str> },
}

/// Finds the lines of `commit` that a trace points at. It is an error when there are none.
pub fn locate(repo: &Repo, options: &Options, commit: Id, trace: &InputFile) -> Result<LocatedTrace> {
    let failure = read_failure(&trace.text);
    let all_files = repo.files(commit)?;
    let files: Vec<&File> = all_files.iter().filter(|file| options.pathspec.matches(&file.path)).collect();
    let mut warnings = Vec::new();
    let mut frames = Vec::new();
    for places in places_by_worth(&failure) {
        frames = project_frames(repo, commit, &files, places, &mut warnings)?;
        if !frames.is_empty() {
            break;
        }
    }
    // Tests and the like count only when no frame is in the product's source.
    let is_source = |frame: &ProjectFrame<'_>| options.roles.of(&frame.file.path) == FileRole::Source;
    let reaches_source = frames.iter().any(is_source);
    if reaches_source {
        frames.retain(is_source);
    }

    let spans = lines_of_frames(repo, &frames, &mut warnings)?;
    warnings.truncate(MAX_FRAMES);
    let Some(first) = spans.first() else {
        return Err(warnings.into_iter().fold(no_frame_error(repo, commit, trace, &failure), Error::hint));
    };
    if !reaches_source {
        let path = &first.file.path;
        let warning = format!("the trace has no frame in the project's source, so {path} stands in; {RUN_THE_TEST}");
        warnings.insert(0, warning);
    }
    Ok(LocatedTrace { spans, headline: failure.headline, warnings })
}

/// Returns the kinds of place that a failure names, with those that say most about it first.
fn places_by_worth(failure: &Failure) -> [&[Frame]; 4] {
    [&failure.frames, &failure.waiting, &failure.complaints, &failure.mentions]
}

/// Returns the frames that belong to the project, in order and each once.
fn project_frames<'a>(
    repo: &Repo,
    commit: Id,
    files: &[&File],
    frames: &'a [Frame],
    warnings: &mut Vec<String>,
) -> Result<Vec<ProjectFrame<'a>>> {
    let matcher = FrameMatcher::new(repo, commit, files.iter().copied());
    let mut matches = matcher.match_frames(frames, warnings)?.into_iter().peekable();
    let definitions = FunctionDefinitions::find(repo, files, frames)?;
    let mut found: Vec<ProjectFrame<'a>> = Vec::new();
    let mut callee = None;
    for frame in frames {
        if let Some(matched) = matches.next_if(|matched| matched.frame == frame) {
            found.push(ProjectFrame { frame, file: matched.file.clone(), place: FramePlace::Line });
        } else if frame.is_bare_function()
            && let Some(definition) = definitions.of(&frame.function, warnings)
            && !found.iter().any(|earlier| earlier.lies_in(definition))
        {
            let place = FramePlace::Function { definition: definition.clone(), callee };
            found.push(ProjectFrame { frame, file: definition.file.clone(), place });
        }
        callee = frame.is_bare_function().then_some(frame.function.as_str());
    }
    Ok(found)
}

impl ProjectFrame<'_> {
    fn lies_in(&self, function: &LineSpan) -> bool {
        match &self.place {
            FramePlace::Line => self.file == function.file && function.lines.contains(&(self.frame.line - 1)),
            FramePlace::Function { definition, .. } => definition == function,
        }
    }
}

/// Returns the lines of the innermost frames.
fn lines_of_frames(repo: &Repo, frames: &[ProjectFrame<'_>], warnings: &mut Vec<String>) -> Result<Vec<LineSpan>> {
    let mut spans = Vec::new();
    for (depth, ProjectFrame { frame, file, place }) in frames.iter().enumerate() {
        if spans.len() >= MAX_FRAMES {
            break;
        }
        match place {
            FramePlace::Line => {
                spans.extend(lines_of_frame(repo, frame, file, warnings)?.filter(|span| !spans.contains(span)));
            }
            FramePlace::Function { definition, callee } => {
                let calls = callee.map_or(Ok(Vec::new()), |callee| calls_in(repo, definition, callee))?;
                if calls.is_empty() && depth < MAX_WHOLE_FUNCTIONS {
                    spans.push(definition.clone());
                }
                spans.extend(calls.into_iter().map(|lines| LineSpan { file: file.clone(), lines }));
            }
        }
    }
    Ok(spans)
}

fn no_frame_error(repo: &Repo, commit: Id, trace: &InputFile, failure: &Failure) -> Error {
    if let Some(cause) = &failure.json_error {
        return Error::new(format!("'{}' looks like a Sentry event, but is not valid JSON: {cause}", trace.name));
    }
    let Some(first) = places_by_worth(failure).into_iter().flatten().next() else {
        return Error::new(format!("'{}' names no file and line", trace.name))
            .hint("paste a stack trace or a compiler's error; native code needs debug information (-g)")
            .hint(RUN_THE_TEST);
    };
    let commit = repo.abbreviate(commit, None);
    let first = if first.is_bare_function() {
        format!("`{}`", first.function)
    } else {
        format!("{}:{}", first.path, first.line)
    };
    Error::new(format!("no frame of '{}' is a line of {commit}; the first is {first}", trace.name))
        .hint("name the commit that failed, or point at the lines with -L")
        .hint(RUN_THE_TEST)
}
