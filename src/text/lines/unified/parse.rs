//! Reading a unified diff, from git or from any other program.

use gix::bstr::ByteSlice;

use super::patch::{FilePatch, NameChange, PatchHunk, PatchHunkLine, PatchMarker};

/// Says on which line a diff is malformed, and how.
#[derive(Debug, PartialEq, Eq)]
pub struct PatchSyntaxError {
    /// The line of the diff, counted from 1.
    pub line: usize,
    pub cause: String,
}

impl PatchSyntaxError {
    fn new(line: usize, cause: impl Into<String>) -> Self {
        Self { line, cause: cause.into() }
    }
}

/// One line of the diff that is being read.
struct UnparsedLine<'a> {
    /// The line's number, counted from 1.
    number: usize,
    text: &'a [u8],
    /// Tells whether a `\ No newline at end of file` follows.
    lacks_newline: bool,
}

/// The old and the new name of a file, as two lines of a header give them.
struct HeaderNames<'a> {
    old: &'a [u8],
    new: &'a [u8],
}

/// Returns what a diff does to each file. Anything between files, such as a message or a diffstat, is passed over.
pub fn parse(diff: &[u8]) -> Result<Vec<FilePatch>, PatchSyntaxError> {
    let lines = number_lines(diff);
    let mut files: Vec<FilePatch> = Vec::new();
    // Git gives a rename or a copy lines of its own, and its names come again in `---` and `+++` lines if it has hunks.
    let mut last_patch_awaits_headers = false;
    let mut unread = &lines[..];
    while let Some(line) = unread.first() {
        let mut lines_read = 1;
        if line.text.starts_with(b"diff --cc ") || line.text.starts_with(b"diff --combined ") {
            return Err(PatchSyntaxError::new(line.number, "a combined diff of a merge cannot be applied"));
        } else if line.text.starts_with(b"diff ") {
            last_patch_awaits_headers = false;
        } else if let Some(names) = file_header(unread) {
            let announced = if last_patch_awaits_headers { files.pop() } else { None };
            last_patch_awaits_headers = false;
            files.push(FilePatch {
                old: parse_file_name(names.old),
                new: parse_file_name(names.new),
                name_change: announced.map_or(NameChange::SameFile, |file| file.name_change),
                hunks: Vec::new(),
            });
        } else if let Some(file) = announced_rename_or_copy(unread) {
            files.push(file);
            last_patch_awaits_headers = true;
        } else if line.text.starts_with(b"@@ -") {
            let Some(file) = files.last_mut() else {
                return Err(PatchSyntaxError::new(line.number, "a hunk comes before any file name"));
            };
            let hunk = parse_hunk(unread)?;
            lines_read += hunk.lines.len();
            check_hunk_has_ended(&hunk, &unread[lines_read..])?;
            file.hunks.push(hunk);
        }
        unread = &unread[lines_read..];
    }
    Ok(files)
}

/// Splits a diff into lines, and folds each `\ No newline` into the line before it.
fn number_lines(diff: &[u8]) -> Vec<UnparsedLine<'_>> {
    let mut lines: Vec<UnparsedLine<'_>> = Vec::new();
    for (number, text) in (1..).zip(diff.lines_with_terminator()) {
        match lines.last_mut() {
            Some(previous) if text.starts_with(b"\\") => previous.lacks_newline = true,
            _ => lines.push(UnparsedLine { number, text, lacks_newline: false }),
        }
    }
    lines
}

/// Returns the names when the lines start with the `---` and `+++` of a file.
fn file_header<'a>(lines: &[UnparsedLine<'a>]) -> Option<HeaderNames<'a>> {
    names_after(lines, "--- ", "+++ ")
}

/// Returns a patch without hunks when the lines start with git's announcement of a rename or a copy.
fn announced_rename_or_copy(lines: &[UnparsedLine<'_>]) -> Option<FilePatch> {
    if let Some(names) = names_after(lines, "rename from ", "rename to ") {
        return Some(patch_of_rename_or_copy(&names, NameChange::Renamed));
    }
    let names = names_after(lines, "copy from ", "copy to ")?;
    Some(patch_of_rename_or_copy(&names, NameChange::Copied))
}

fn patch_of_rename_or_copy(names: &HeaderNames<'_>, name_change: NameChange) -> FilePatch {
    // Git writes these names without the `a/` or `b/` that all its other names start with.
    let with_prefix = |name: &[u8]| parse_file_name(name).map(|name| [b"a/", &name[..]].concat());
    FilePatch { old: with_prefix(names.old), new: with_prefix(names.new), name_change, hunks: Vec::new() }
}

/// Returns what follows the two labels on the first two lines, or `None` when they start otherwise.
fn names_after<'a>(lines: &[UnparsedLine<'a>], old_label: &str, new_label: &str) -> Option<HeaderNames<'a>> {
    let [first, second, ..] = lines else { return None };
    Some(HeaderNames {
        old: first.text.strip_prefix(old_label.as_bytes())?,
        new: second.text.strip_prefix(new_label.as_bytes())?,
    })
}

/// Returns the name in a header without its quotes or its date, or `None` for `/dev/null`.
fn parse_file_name(header: &[u8]) -> Option<Vec<u8>> {
    // Trimming is safe: git would put a tab after a name that ends in a space, so an editor added any trailing space.
    let header = header.trim_ascii_end();
    let name = match gix::quote::ansi_c::undo(header.as_bstr()) {
        Ok((unquoted, _)) if header.starts_with(b"\"") => unquoted.to_vec(),
        _ => header.split_str("\t").next().unwrap_or_default().to_vec(),
    };
    (name != b"/dev/null").then_some(name)
}

/// Reads the hunk whose header is the first line.
fn parse_hunk(lines: &[UnparsedLine<'_>]) -> Result<PatchHunk, PatchSyntaxError> {
    let (header, body) = lines.split_first().expect("the caller has seen the header");
    let text = text_up_to_next_hunk(header, body);
    let patch = diffy::Patch::from_bytes(&text).map_err(|error| {
        // Diffy's message starts with a place in the text that it was given, which would mislead.
        let message = error.to_string();
        let cause = message.rsplit(": ").next().unwrap_or_default();
        PatchSyntaxError::new(header.number, format!("a corrupt hunk: {cause}"))
    })?;
    let hunk = &patch.hunks()[0];
    // A header counts from 1, but for an empty range it names the line before.
    let old_range = hunk.old_range();
    let start = if old_range.is_empty() { old_range.start() } else { old_range.start().saturating_sub(1) };
    Ok(PatchHunk {
        header_line: header.number,
        claimed_start: start.try_into().unwrap_or(u32::MAX),
        lines: hunk.lines().iter().zip(body).map(|(parsed, original)| hunk_line(parsed, original)).collect(),
    })
}

/// Returns the text that diffy is given for a hunk. It gets one at a time, since it does not say where one ends.
fn text_up_to_next_hunk(header: &UnparsedLine<'_>, body: &[UnparsedLine<'_>]) -> Vec<u8> {
    let body = body.iter().take_while(|line| !line.text.starts_with(b"@@ "));
    let mut text = Vec::new();
    for line in std::iter::once(header).chain(body) {
        if is_stripped_context(line.text) {
            text.push(b' ');
        }
        text.extend(line.text.strip_suffix(b"\n").unwrap_or(line.text));
        text.push(b'\n');
    }
    text
}

fn hunk_line(parsed: &diffy::Line<'_, [u8]>, original: &UnparsedLine<'_>) -> PatchHunkLine {
    let mut line = match *parsed {
        diffy::Line::Context(text) => PatchHunkLine { marker: PatchMarker::Context, text: text.to_vec() },
        diffy::Line::Delete(text) => PatchHunkLine { marker: PatchMarker::Removed, text: text.to_vec() },
        diffy::Line::Insert(text) => PatchHunkLine { marker: PatchMarker::Added, text: text.to_vec() },
    };
    if original.lacks_newline {
        line.text.pop();
    }
    line
}

/// Tells whether this is an empty context line, from which an editor or a mailer has stripped the space.
fn is_stripped_context(line: &[u8]) -> bool {
    matches!(line, b"\n" | b"\r\n")
}

/// Fails when a change goes on after the counts in a hunk's header have run out, since that change would be lost.
fn check_hunk_has_ended(hunk: &PatchHunk, following: &[UnparsedLine<'_>]) -> Result<(), PatchSyntaxError> {
    let is_context = |line: &UnparsedLine<'_>| line.text.starts_with(b" ") || is_stripped_context(line.text);
    let Some(position) = following.iter().position(|line| !is_context(line)) else { return Ok(()) };
    let line = &following[position];
    let looks_like_change = line.text.starts_with(b"-") || line.text.starts_with(b"+");
    // Dashes also start the signature of a mail, and rule off parts of a message.
    let is_separator = matches!(line.text.trim_ascii_end(), b"--" | b"---") || line.text.starts_with(b"----");
    if looks_like_change && !is_separator && file_header(&following[position..]).is_none() {
        let cause = format!("the hunk at line {} has more lines than its header counts", hunk.header_line);
        return Err(PatchSyntaxError::new(line.number, cause));
    }
    Ok(())
}
