//! From the paths of a build machine to the repository's files, leaving out what is someone else's.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::foreign::{self, Home};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::data::{File, FileRole, Id, LineSpan, Options};
use crate::input::Source;
use crate::repo::Repo;
use crate::text::failure::{Frame, read_failure};
use crate::text::lines::Text;
use crate::text::message::pattern;
use crate::text::syntax::lines_with_word;

/// Frames further out are on the way to nearly every failure.
const MOST_FRAMES: usize = 6;
/// Folders that so many projects have that sharing one says nothing.
const USUAL_FOLDERS: [&str; 6] = ["src", "lib", "source", "include", "app", "internal"];
/// A shorter line could end a quotation by chance.
const TELLING_QUOTATION: usize = 8;

pub(super) struct Found {
    pub stretches: Vec<LineSpan>,
    pub headline: String,
    pub warnings: Vec<String>,
}

/// A file that a frame may mean.
struct Match<'a> {
    frame: &'a Frame,
    file: &'a File,
    /// How many parts both paths end with.
    shared: usize,
    /// What the frame's path has before those.
    root: String,
    /// Whether more than the file's name speaks for it.
    is_firm: bool,
}

struct Project<'a> {
    repo: &'a Repo,
    commit: Id,
    by_name: FxHashMap<&'a [u8], Vec<&'a File>>,
    warnings: Vec<String>,
}

pub(super) fn in_project(repo: &Repo, options: &Options, commit: Id, trace: &Source) -> Result<Found> {
    let (failure, files) = (read_failure(&trace.text), repo.files(commit)?);
    let mut project = Project { repo, commit, by_name: FxHashMap::default(), warnings: Vec::new() };
    for file in files.iter().filter(|file| options.pathspec.matches(&file.path)) {
        project.by_name.entry(last_word(file.path.file_name())).or_default().push(file);
    }
    let mut matches = Vec::new();
    for places in [&failure.frames, &failure.complaints, &failure.mentions] {
        if matches.is_empty() {
            matches = project.match_all(places)?;
        }
    }
    let is_source = |found: &Match<'_>| options.roles.of(&found.file.path) == FileRole::Source;
    if matches.iter().any(is_source) {
        matches.retain(is_source);
    }
    let mut stretches = Vec::new();
    for found in &matches {
        if stretches.len() < MOST_FRAMES {
            stretches.extend(project.stretch(found)?.filter(|stretch| !stretches.contains(stretch)));
        }
    }
    if stretches.is_empty() {
        let error = match failure.frames.first().or(failure.complaints.first()).or(failure.mentions.first()) {
            None => Error::new(format!("'{}' names no file and line", trace.name))
                .hint("paste a stack trace or a compiler's error; native code needs debug information (-g)"),
            Some(Frame { path, line, .. }) => {
                let commit = repo.abbreviate(commit, None);
                Error::new(format!("no frame of '{}' is a line of {commit}; the first is {path}:{line}", trace.name))
                    .hint("name the commit that failed, or point at the lines with -L")
            }
        };
        return Err(project.warnings.into_iter().take(MOST_FRAMES).fold(error, Error::hint));
    }
    project.warnings.truncate(MOST_FRAMES);
    Ok(Found { stretches, headline: failure.headline, warnings: project.warnings })
}

/// An unquoted path seems to start at its last space.
fn last_word(name: &[u8]) -> &[u8] {
    name.rsplit(|&byte| byte == b' ').next().unwrap_or(name)
}

impl<'a> Project<'a> {
    fn match_all(&mut self, frames: &'a [Frame]) -> Result<Vec<Match<'a>>> {
        let (mut matches, mut seen) = (Vec::new(), FxHashSet::default());
        for frame in frames.iter().filter(|frame| seen.insert(*frame)).take(limits::FRAMES) {
            matches.extend(self.best_match(frame)?);
        }
        // One build has one root, and a mere namesake under another root is another project's file.
        let mut votes: BTreeMap<String, usize> = BTreeMap::new();
        for found in matches.iter().filter(|found| !found.root.is_empty()) {
            *votes.entry(found.root.clone()).or_default() += 1 + 3 * usize::from(found.is_firm);
        }
        let most = votes.values().copied().max().unwrap_or(0);
        matches.retain(|found| found.is_firm || votes.get(&found.root).is_none_or(|&votes| votes == most));
        Ok(matches)
    }

    fn best_match(&mut self, frame: &'a Frame) -> Result<Option<Match<'a>>> {
        let name = last_word(frame.path.rsplit('/').next().unwrap_or_default().as_bytes());
        let mut fitting = Vec::new();
        for file in self.by_name.get(name).into_iter().flatten() {
            fitting.extend(self.compare(frame, file)?);
        }
        let most = fitting.iter().map(|found| found.shared).max();
        fitting.retain(|found| Some(found.shared) == most);
        let mut ranked = Vec::new();
        for found in fitting {
            let text = self.repo.text(found.file.blob)?;
            let has = |name: &str| lines_with_word(&text, 0..u32::MAX, name.as_bytes()).next().is_some();
            let is_plain_name = pattern!(r"\A[A-Za-z_][A-Za-z0-9_]*\z").is_match(&frame.function);
            if found.is_firm || !is_plain_name || has(&frame.function) {
                let is_whole = found.file.path.bytes().split(|&byte| byte == b'/').count() == found.shared;
                let signs =
                    (frame.line <= text.len(), function_names(frame).filter(|name| has(name)).count(), is_whole);
                ranked.push((signs, found));
            }
        }
        ranked.sort_by_key(|(signs, _)| std::cmp::Reverse(*signs));
        if let [(best, one), (second, other), ..] = &ranked[..]
            && best == second
        {
            let (one, other) = (&one.file.path, &other.file.path);
            self.warnings.push(format!("{}:{} was left out: it could be {one} or {other}", frame.path, frame.line));
            return Ok(None);
        }
        Ok(ranked.into_iter().next().map(|(_, found)| found))
    }

    fn compare(&self, frame: &'a Frame, file: &'a File) -> Result<Option<Match<'a>>> {
        let firmly = |holds: bool, path: &str| {
            holds.then(|| Match { frame, file, shared: path.split('/').count(), root: String::new(), is_firm: true })
        };
        let folder_above = |path: &str| {
            file.path.bytes().strip_suffix(path.as_bytes()).filter(|folder| folder.is_empty() || folder.ends_with(b"/"))
        };
        if let Some(package) = &frame.package {
            let text = self.repo.text(file.blob)?;
            let text = String::from_utf8_lossy(text.bytes());
            let declared = pattern!(r"(?m)^\s*package\s+([^\s;]+)").captures(&text);
            let in_folder =
                !package.is_empty() && folder_above(&format!("{}/{}", package.replace('.', "/"), frame.path)).is_some();
            return Ok(firmly(in_folder || declared.as_ref().map_or("", |found| &found[1]) == package, &frame.path));
        }
        Ok(match foreign::home(&frame.path) {
            Home::Runtime if !frame.path.trim_start_matches("./").as_bytes().eq(file.path.bytes()) => None,
            Home::Site(path) => {
                // Inside another package, it is a copy or a namesake.
                let Some(folder) = folder_above(path) else { return Ok(None) };
                let marker = crate::data::Path::new([folder, b"__init__.py"].concat());
                firmly(folder.is_empty() || self.repo.file_at(self.commit, &marker)?.is_none(), path)
            }
            Home::Package { name, path } => match folder_above(path) {
                Some(folder) => firmly(foreign::is_package(self.repo, self.commit, folder, name)?, path),
                None => None,
            },
            Home::Unknown | Home::Runtime => by_ending(frame, file),
        })
    }

    /// The frame's line or, where the trace shows that the file has changed since, the nearest thing to it.
    fn stretch(&mut self, Match { frame, file, .. }: &Match<'_>) -> Result<Option<LineSpan>> {
        let (text, line) = (self.repo.text(file.blob)?, frame.line - 1);
        let outline = self.repo.outline(&file.path, file.blob)?;
        let functions = outline.as_ref().map_or(&[][..], |outline| &outline.functions);
        let name = function_names(frame).last().unwrap_or_default();
        let namesakes: Vec<_> = functions.iter().filter(|function| function.name == name).collect();
        // A decorator or an attribute stands just above its function.
        let is_inside = namesakes.iter().any(|one| (one.lines.start.saturating_sub(3)..one.lines.end).contains(&line));
        let (lines, remedy) = match (quoted_line(&text, frame), &namesakes[..]) {
            (Some(quoted), _) if quoted != line => (Some(quoted..quoted + 1), format!("line {} stands in", quoted + 1)),
            (None, [only]) if !is_inside => (Some(only.lines.clone()), format!("all of `{name}` stands in")),
            _ if line >= text.len() => (None, "it was left out".to_owned()),
            _ => return Ok(Some(LineSpan { file: (*file).clone(), lines: line..line + 1 })),
        };
        let place = format!("{}:{}", file.path, frame.line);
        self.warnings.push(format!("the frame at {place} seems to come from another version of the file; {remedy}"));
        Ok(lines.map(|lines| LineSpan { file: (*file).clone(), lines }))
    }
}

/// One path must end with all of the other, or both with a folder of their own.
fn by_ending<'a>(frame: &'a Frame, file: &'a File) -> Option<Match<'a>> {
    let mut theirs: Vec<&str> = Vec::new();
    for part in frame.path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." { theirs.truncate(theirs.len().saturating_sub(1)) } else { theirs.push(part) }
    }
    let ours: Vec<&[u8]> = file.path.bytes().split(|&byte| byte == b'/').collect();
    let is_same = |((at, theirs), ours): &((usize, &&str), &&[u8])| {
        theirs.as_bytes() == **ours || (*at == 0 && theirs.as_bytes() == last_word(ours))
    };
    let shared = theirs.iter().enumerate().rev().zip(ours.iter().rev()).take_while(is_same).count();
    let (root, ending) = theirs.split_at(theirs.len() - shared);
    let is_firm = ending.iter().filter(|part| !USUAL_FOLDERS.contains(part)).count() > 1;
    let is_relative = root.is_empty() && !frame.path.starts_with('/');
    let fits = shared > 0 && (shared == ours.len() || is_relative || is_firm);
    fits.then(|| Match { frame, file, shared, root: root.join("/"), is_firm })
}

/// `app::Cart::total` gives three.
fn function_names(frame: &Frame) -> impl Iterator<Item = &str> {
    let is_made_up = frame.function.starts_with('<') && frame.function.ends_with('>') || frame.function.ends_with("}}");
    let names = frame.function.split(|c: char| !c.is_alphanumeric() && c != '_');
    names.filter(move |name| !name.is_empty() && !is_made_up)
}

/// The line nearest to the frame's that reads as the trace quotes it.
fn quoted_line(text: &Text, frame: &Frame) -> Option<u32> {
    let is_quoted = |line: &u32| {
        let code = text.line(*line).trim_ascii();
        let is_telling = code.len() >= TELLING_QUOTATION || (*line + 1 == frame.line && !code.is_empty());
        let before = frame.quotation.as_bytes().strip_suffix(code);
        is_telling
            && before.is_some_and(|before| before.is_empty() || before.ends_with(b"  ") || *line + 1 == frame.line)
    };
    (0..text.len()).filter(is_quoted).min_by_key(|line| line.abs_diff(frame.line - 1))
}
