//! Unified diffs: reading them, and applying them to text.

use gix::bstr::ByteSlice;

use super::{Text, squeeze};

#[derive(Debug, Default, PartialEq, Eq)]
pub struct FilePatch {
    /// As written, with any `a/` or `b/`. `None` for a file that is added, or deleted.
    pub old: Option<Vec<u8>>,
    pub new: Option<Vec<u8>>,
    pub hunks: Vec<PatchHunk>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct PatchHunk {
    /// The line of the patch on which it starts.
    pub at: usize,
    /// Where it claims to apply, from 0.
    start: u32,
    /// Each line's marker and its text.
    lines: Vec<(u8, Vec<u8>)>,
}

/// A line of the patch, and what is wrong there.
pub type Fault = (usize, &'static str);

/// Anything between files, such as a message or a diffstat, is passed over.
pub fn parse(patch: &[u8]) -> Result<Vec<FilePatch>, Fault> {
    let mut files: Vec<FilePatch> = Vec::new();
    let mut lines = (1..).zip(patch.lines_with_terminator()).peekable();
    while let Some((number, line)) = lines.next() {
        if line.starts_with(b"diff --cc ") || line.starts_with(b"diff --combined ") {
            return Err((number, "a combined diff of a merge cannot be applied"));
        } else if let Some(old) = line.strip_prefix(b"--- ")
            && let Some((_, new)) = lines.next_if(|(_, next)| next.starts_with(b"+++ "))
        {
            let file = FilePatch { old: file_name(old), new: file_name(&new[4..]), hunks: Vec::new() };
            // These headers repeat a rename that the lines above announced.
            files.pop_if(|last| {
                last.hunks.is_empty()
                    && last.old.as_ref().zip(file.old.as_ref()).is_some_and(|(above, here)| here.ends_with(&above[2..]))
            });
            files.push(file);
        } else if let Some(old) = line.strip_prefix(b"rename from ")
            && let Some((_, new)) = lines.next_if(|(_, next)| next.starts_with(b"rename to "))
        {
            let prefixed = |name: &[u8]| file_name(name).map(|name| [b"a/", &name[..]].concat());
            files.push(FilePatch { old: prefixed(old), new: prefixed(&new[10..]), hunks: Vec::new() });
        } else if line.starts_with(b"@@ -") {
            let file = files.last_mut().ok_or((number, "a hunk comes before any file name"))?;
            let (start, mut old_left, mut new_left) = hunk_header(line).ok_or((number, "a corrupt hunk header"))?;
            let mut hunk =
                PatchHunk { at: number, start: start.saturating_sub(u32::from(old_left > 0)), lines: Vec::new() };
            // Counting is what tells a removed line that starts with `--` from the next file's header.
            while old_left > 0 || new_left > 0 {
                let (number, line) = lines.next().ok_or((number, "the patch ends inside this hunk"))?;
                // Editors and mailers strip the space from an empty context line.
                let (marker, text) = if line.trim_end_with(|c| c == '\r' || c == '\n').is_empty() {
                    (b' ', line)
                } else {
                    (line[0], &line[1..])
                };
                let counted =
                    |left: u32, counts: bool| left.checked_sub(u32::from(counts)).filter(|_| b" -+".contains(&marker));
                (old_left, new_left) = counted(old_left, marker != b'+')
                    .zip(counted(new_left, marker != b'-'))
                    .ok_or((number, "a corrupt line in a hunk"))?;
                let text = match lines.next_if(|(_, next)| next.starts_with(b"\\")) {
                    Some(_) => text.strip_suffix(b"\n").unwrap_or(text).to_vec(),
                    None if text.ends_with(b"\n") => text.to_vec(),
                    None => [text, b"\n"].concat(),
                };
                hunk.lines.push((marker, text));
            }
            file.hunks.push(hunk);
        }
    }
    Ok(files)
}

fn file_name(header: &[u8]) -> Option<Vec<u8>> {
    // Git ends a name that holds spaces with a tab, so trailing spaces are an editor's.
    let header = header.trim_ascii_end();
    let name = match gix::quote::ansi_c::undo(header.as_bstr()) {
        Ok((name, _)) if header.starts_with(b"\"") => name.to_vec(),
        _ => header.split_str("\t").next().unwrap_or_default().to_vec(),
    };
    (name != b"/dev/null").then_some(name)
}

/// The old start, and the two lengths.
fn hunk_header(line: &[u8]) -> Option<(u32, u32, u32)> {
    let mut words = line.split_str(" ").skip(1);
    let mut side = |sign: char| {
        let range = words.next()?.to_str().ok()?.strip_prefix(sign)?;
        let (start, length) = range.split_once(',').unwrap_or((range, "1"));
        start.parse::<u32>().ok().zip(length.parse::<u32>().ok())
    };
    let (old, new) = (side('-')?, side('+')?);
    Some((old.0, old.1, new.1))
}

/// Each hunk goes where its old lines stand nearest to its claim, whitespace aside. The error is the patch's line for a
/// hunk that fits nowhere.
pub fn apply(text: &Text, hunks: &[PatchHunk]) -> Result<Vec<u8>, usize> {
    let (mut result, mut next) = (Vec::new(), 0);
    for hunk in hunks {
        let old = || hunk.lines.iter().filter(|(marker, _)| *marker != b'+').map(|(_, line)| line);
        let last_start = text.len().checked_sub(old().count() as u32).filter(|last| *last >= next).ok_or(hunk.at)?;
        let claim = hunk.start.clamp(next, last_start);
        let outward = (0..=last_start - next)
            .flat_map(|distance| [claim.checked_add(distance), claim.checked_sub(distance)])
            .flatten();
        let fits = |start: &u32| {
            (next..=last_start).contains(start)
                && old().zip(*start..).all(|(line, at)| squeeze(line).eq(squeeze(text.line(at))))
        };
        let start = outward.into_iter().find(fits).ok_or(hunk.at)?;
        result.extend(text.span(next..start));
        next = start;
        // A patch saved on Windows gains carriage returns that the file never had.
        let gained_returns =
            old().zip(start..).any(|(line, at)| line.ends_with(b"\r\n") && !text.line(at).ends_with(b"\r\n"));
        for (marker, line) in &hunk.lines {
            match (marker, line.strip_suffix(b"\r\n").filter(|_| gained_returns)) {
                (b'+', Some(bare)) => result.extend([bare, b"\n"].concat()),
                (b'+', None) => result.extend(line),
                (b' ', _) => result.extend(text.line(next)),
                _ => {}
            }
            next += u32::from(*marker != b'+');
        }
    }
    result.extend(text.span(next..text.len()));
    Ok(result)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn applied(text: &str, hunks: &str) -> Result<String, usize> {
        let files = parse(format!("--- a/f\n+++ b/f\n{hunks}").as_bytes()).unwrap();
        apply(&Text::new(text.into()), &files[0].hunks).map(|bytes| String::from_utf8(bytes).unwrap())
    }

    #[test]
    fn hunks_move_to_where_they_fit() {
        assert_eq!(applied("x\ny\na\n\nb\n", "@@ -1,3 +1,3 @@\r\n a\r\n\r\n-b\r\n+c\r\n").unwrap(), "x\ny\na\n\nc\n");
        assert_eq!(applied("a\nb\n", "@@ -1,0 +2 @@\n+c\n").unwrap(), "a\nc\nb\n");
        assert_eq!(
            applied("-- a\nb", "@@ -1,2 +1,2 @@\n--- a\n-b\n\\ No newline\n+++ a\n+c\n\\ No newline\n").unwrap(),
            "++ a\nc"
        );
        assert_eq!(applied("a\n", "@@ -1 +1 @@\n-b\n+c\n"), Err(3));
    }

    #[test]
    fn damage_is_reported_with_its_line() {
        assert_eq!(parse(b"--- a\n+++ b\n@@ -1,2 +1,2 @@\n a\n"), Err((3, "the patch ends inside this hunk")));
        assert_eq!(parse(b"--- a\n+++ b\n@@ -1,2 +1 @@\n+a\n+b\n"), Err((5, "a corrupt line in a hunk")));
        assert_eq!(parse(b"@@ -1 +1 @@\n"), Err((1, "a hunk comes before any file name")));
    }
}
