//! Finds the lines of a file that a frame means, even when the trace comes from another version of that file.

use std::ops::Range;

use crate::base::error::Result;
use crate::data::{File, LineSpan};
use crate::repo::Repo;
use crate::text::failure::Frame;
use crate::text::lines::Text;
use crate::text::syntax::{Language, lines_with_word};

/// A shorter line could match the end of a quotation by chance.
const TELLING_QUOTATION_BYTES: usize = 8;
/// A frame can point at a decorator or an attribute, up to this many lines above its function.
const DECORATOR_LINES: u32 = 3;

/// Returns the frame's line. Where the trace shows that the file has changed since, it warns and returns the nearest
/// thing to that line, or `None` when there is nothing.
pub fn lines_of_frame(repo: &Repo, frame: &Frame, file: &File, warnings: &mut Vec<String>) -> Result<Option<LineSpan>> {
    let text = repo.text(file.blob)?;
    let outline = repo.outline(&file.path, file.blob)?;
    let line = frame.line - 1;
    let name = function_names(frame).last().unwrap_or_default();
    let namesakes: Vec<_> =
        outline.iter().flat_map(|outline| &outline.functions).filter(|function| function.name == name).collect();
    let quoted = quoted_line(&text, frame);

    let (lines, outcome) = if let Some(quoted) = quoted
        && quoted != line
    {
        (Some(quoted..quoted + 1), format!("line {} stands in", quoted + 1))
    } else if quoted.is_none()
        && !is_named_after_its_line(file, &text, line, name)
        && let [function] = namesakes[..]
        && !with_decorators(&function.lines).contains(&line)
    {
        (Some(function.lines.clone()), format!("all of `{name}` stands in"))
    } else if line >= text.len() {
        (None, "it was left out".to_owned())
    } else {
        return Ok(Some(LineSpan { file: file.clone(), lines: line..line + 1 }));
    };
    let place = format!("{}:{}", file.path, frame.line);
    warnings.push(format!("the frame at {place} seems to come from another version of the file; {outcome}"));
    Ok(lines.map(|lines| LineSpan { file: file.clone(), lines }))
}

/// Through a source map, as under jest, a JavaScript frame is named after what its line calls or reads.
fn is_named_after_its_line(file: &File, text: &Text, line: u32, name: &str) -> bool {
    Language::of(&file.path).family() == "JavaScript"
        && line < text.len()
        && !name.is_empty()
        && lines_with_word(text, line..line + 1, name.as_bytes()).next().is_some()
}

fn with_decorators(function_lines: &Range<u32>) -> Range<u32> {
    function_lines.start.saturating_sub(DECORATOR_LINES)..function_lines.end
}

/// Returns the parts of a frame's function name: three for `app::Cart::total`, and none for a name that the runtime
/// made up, such as `<lambda>` or `{{closure}}`.
pub fn function_names(frame: &Frame) -> impl Iterator<Item = &str> {
    let function = frame.function.as_str();
    let is_made_up = (function.starts_with('<') && function.ends_with('>')) || function.ends_with("}}");
    let real_name = if is_made_up { "" } else { function };
    real_name.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|part| !part.is_empty())
}

/// Returns the line nearest to the frame's that reads as the trace quotes it.
fn quoted_line(text: &Text, frame: &Frame) -> Option<u32> {
    let frame_line = frame.line - 1;
    (0..text.len()).filter(|&line| is_quoted(text, line, frame)).min_by_key(|line| line.abs_diff(frame_line))
}

/// Tells whether a frame's quotation ends with the code of a line. That suffices for the frame's own line. Any other
/// line must be long enough to tell, and must be the whole quotation or follow an indentation in it.
fn is_quoted(text: &Text, line: u32, frame: &Frame) -> bool {
    let code = text.line(line).trim_ascii();
    let Some(before_code) = frame.quotation.as_bytes().strip_suffix(code) else { return false };
    if line + 1 == frame.line {
        return !code.is_empty();
    }
    code.len() >= TELLING_QUOTATION_BYTES && (before_code.is_empty() || before_code.ends_with(b"  "))
}
