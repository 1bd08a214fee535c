//! Unified diffs: reading them, and applying them to text.

use diffy::Line;
use gix::bstr::ByteSlice;

use super::{Text, squeeze};

#[derive(Debug, Default, PartialEq, Eq)]
pub struct FilePatch {
    /// As written, with any `a/` or `b/`. `None` for a file that is added, or deleted.
    pub old: Option<Vec<u8>>,
    pub new: Option<Vec<u8>>,
    pub naming: Naming,
    pub hunks: Vec<PatchHunk>,
}

/// What it means when a file's two names differ.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    /// `diff -u file.orig file` merely has two names for one file.
    #[default]
    OneFile,
    Renamed,
    Copied,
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
pub type Fault = (usize, String);

/// A line of the patch: its number, its text, and whether a `\ No newline` follows.
type Numbered<'a> = (usize, &'a [u8], bool);

/// A patch stays bytes, as its files are. This undoes only what a shell's redirection, an editor or a terminal did.
pub fn as_written(saved: &[u8]) -> Vec<u8> {
    let mut bytes = match encoding_rs::Encoding::for_bom(saved) {
        Some((encoding, mark)) if encoding == encoding_rs::UTF_8 => saved[mark..].to_vec(),
        Some((encoding, _)) => encoding.decode(saved).0.into_owned().into_bytes(),
        None => saved.to_vec(),
    };
    if !bytes.contains(&b'\n') {
        bytes = bytes.replace("\r", "\n");
    }
    if bytes.starts_with(b"\x1b[") || bytes.contains_str("\n\x1b[") {
        let colour = regex::bytes::Regex::new("\x1b\\[[0-9;]*m").expect("the pattern is valid");
        bytes = colour.replace_all(&bytes, b"").into_owned();
    }
    bytes
}

/// Anything between files, such as a message or a diffstat, is passed over.
pub fn parse(patch: &[u8]) -> Result<Vec<FilePatch>, Fault> {
    let mut lines: Vec<Numbered<'_>> = Vec::new();
    for (number, line) in (1..).zip(patch.lines_with_terminator()) {
        match lines.last_mut() {
            Some((_, _, unterminated)) if line.starts_with(b"\\") => *unterminated = true,
            _ => lines.push((number, line, false)),
        }
    }
    let (mut files, mut rest) = (Vec::<FilePatch>::new(), &lines[..]);
    let mut announced = false;
    while let Some(&(number, line, _)) = rest.first() {
        let prefixed = |name: &[u8]| file_name(name).map(|name| [b"a/", &name[..]].concat());
        let moved = |(old, new): (&[u8], &[u8]), naming| FilePatch {
            old: prefixed(old),
            new: prefixed(new),
            naming,
            hunks: Vec::new(),
        };
        let mut taken = 1;
        if line.starts_with(b"diff --cc ") || line.starts_with(b"diff --combined ") {
            return Err((number, "a combined diff of a merge cannot be applied".into()));
        } else if line.starts_with(b"diff ") {
            announced = false;
        } else if let Some((old, new)) = pair(rest, "--- ", "+++ ") {
            // These names repeat those of a rename or a copy that the lines above announced.
            let naming = files.pop_if(|_| std::mem::take(&mut announced)).map_or(Naming::OneFile, |file| file.naming);
            files.push(FilePatch { old: file_name(old), new: file_name(new), naming, hunks: Vec::new() });
        } else if let Some(file) = pair(rest, "rename from ", "rename to ")
            .map(|names| moved(names, Naming::Renamed))
            .or_else(|| Some(moved(pair(rest, "copy from ", "copy to ")?, Naming::Copied)))
        {
            files.push(file);
            announced = true;
        } else if line.starts_with(b"@@ -") {
            let file = files.last_mut().ok_or((number, "a hunk comes before any file name".to_owned()))?;
            let hunk = hunk(rest)?;
            taken += hunk.lines.len();
            if let Some(uncounted) = first_uncounted_change(&rest[taken..]) {
                return Err((uncounted, format!("the hunk at line {number} has more lines than its header counts")));
            }
            file.hunks.push(hunk);
        }
        rest = &rest[taken..];
    }
    Ok(files)
}

/// What follows these two prefixes on the first two lines.
fn pair<'a>(lines: &[Numbered<'a>], first: &str, second: &str) -> Option<(&'a [u8], &'a [u8])> {
    lines.first()?.1.strip_prefix(first.as_bytes()).zip(lines.get(1)?.1.strip_prefix(second.as_bytes()))
}

/// Editors and mailers strip the space from an empty context line.
fn is_bare(line: &[u8]) -> bool {
    matches!(line, b"\n" | b"\r\n")
}

/// The hunk that starts at the first line. Diffy gets one at a time, as it does not say where one ends.
fn hunk(lines: &[Numbered<'_>]) -> Result<PatchHunk, Fault> {
    let (at, mut text) = (lines[0].0, Vec::new());
    for (_, line, _) in lines.iter().take_while(|(number, line, _)| *number == at || !line.starts_with(b"@@ ")) {
        text.extend(
            [if is_bare(line) { &b" "[..] } else { b"" }, line.strip_suffix(b"\n").unwrap_or(line), b"\n"].concat(),
        );
    }
    let corrupt = |error: diffy::ParsePatchError| {
        (at, format!("a corrupt hunk: {}", error.to_string().rsplit(": ").next().unwrap_or_default()))
    };
    let patch = diffy::Patch::from_bytes(&text).map_err(corrupt)?;
    let (hunk, old) = (&patch.hunks()[0], patch.hunks()[0].old_range());
    let marked = |(line, (_, _, unterminated)): (&Line<'_, [u8]>, &Numbered<'_>)| {
        let (marker, text) = match *line {
            Line::Context(text) => (b' ', text),
            Line::Delete(text) => (b'-', text),
            Line::Insert(text) => (b'+', text),
        };
        (marker, text[..text.len() - usize::from(*unterminated)].to_vec())
    };
    Ok(PatchHunk {
        at,
        start: old.start().saturating_sub(usize::from(!old.is_empty())).try_into().unwrap_or(u32::MAX),
        lines: hunk.lines().iter().zip(&lines[1..]).map(marked).collect(),
    })
}

/// A change that goes on after a hunk's counts have run out, and would be lost.
fn first_uncounted_change(after: &[Numbered<'_>]) -> Option<usize> {
    let start = after.iter().position(|(_, line, _)| !line.starts_with(b" ") && !is_bare(line))?;
    let (number, line, _) = after[start];
    let is_signature = matches!(line.trim_ascii_end(), b"--" | b"---") || line.starts_with(b"----");
    (matches!(line[0], b'-' | b'+') && !is_signature && pair(&after[start..], "--- ", "+++ ").is_none())
        .then_some(number)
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
        let fault = |hunks: &str| parse(format!("--- a\n+++ b\n{hunks}").as_bytes()).unwrap_err();
        for hunks in ["@@ -1,2 +1,2 @@\n a\n", "@@ -1,2 +1 @@\n+a\n+b\n", "@@ -x +1 @@\n"] {
            assert!(matches!(fault(hunks), (3, cause) if cause.starts_with("a corrupt hunk")), "{hunks}");
        }
        for (rest, line) in [("+c\n", 6), ("-c\n@@ -5 +4,0 @@\n-e\n", 6), (" c\n\n--- d\n e\n", 8)] {
            let cause = "the hunk at line 3 has more lines than its header counts".to_owned();
            assert_eq!(fault(&format!("@@ -1 +1 @@\n-a\n+b\n{rest}")), (line, cause));
        }
        assert_eq!(parse(b"@@ -1 +1 @@\n"), Err((1, "a hunk comes before any file name".into())));
    }

    #[test]
    fn what_may_follow_a_hunk() {
        for rest in ["-- \n2.47.3\n", " c\n", "\ncommit 1234abc\n", "--- a/g\n+++ b/g\n", "```\n- a note\n"] {
            assert_eq!(applied("a", &format!("@@ -1 +1 @@\n-a\n\\ Kein Zeilenumbruch\n+b\n{rest}")).unwrap(), "b\n");
        }
    }
}
