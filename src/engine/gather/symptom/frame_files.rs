//! Finds the file of the repository that each frame of a trace means. A frame's path is that of the machine which built
//! or ran the program, so only its end can match, and it may belong to another project altogether.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::foreign::{PathOwner, declares_package, owner_of};
use super::frame_lines::function_names;
use crate::base::error::Result;
use crate::base::limits;
use crate::data::{File, Id, Path};
use crate::repo::Repo;
use crate::text::failure::Frame;
use crate::text::message::pattern;
use crate::text::syntax::lines_with_word;

/// So many projects have these folders that sharing one says nothing.
const USUAL_FOLDERS: [&str; 6] = ["src", "lib", "source", "include", "app", "internal"];
/// In choosing the root of the build, a firm match has this many votes, and any other match has one.
const VOTES_OF_FIRM_MATCH: usize = 4;

/// A frame, with a file of the repository that it may mean.
pub struct FrameFile<'a> {
    pub frame: &'a Frame,
    pub file: &'a File,
    /// The number of parts that both paths end with.
    shared_parts: usize,
    /// What the frame's path has before those parts, which is where the project was built.
    root: String,
    /// Whether more than the file's name speaks for the match.
    is_firm: bool,
}

/// Tells apart files whose paths match a frame equally well. The fields are compared in order, and greater is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ContentFit {
    is_long_enough: bool,
    /// How many parts of the frame's function name the file holds.
    names_held: usize,
    whole_path_matches: bool,
}

/// Matches frames with the files of one commit.
pub struct FrameMatcher<'a> {
    repo: &'a Repo,
    commit: Id,
    files_by_name: FxHashMap<&'a [u8], Vec<&'a File>>,
}

impl<'a> FrameMatcher<'a> {
    pub fn new(repo: &'a Repo, commit: Id, files: impl Iterator<Item = &'a File>) -> Self {
        let mut files_by_name: FxHashMap<&[u8], Vec<&File>> = FxHashMap::default();
        for file in files {
            files_by_name.entry(last_word(file.path.file_name())).or_default().push(file);
        }
        Self { repo, commit, files_by_name }
    }

    /// Returns the frames that belong to this project, in order, each with its file.
    pub fn match_frames(&self, frames: &'a [Frame], warnings: &mut Vec<String>) -> Result<Vec<FrameFile<'a>>> {
        let mut seen = FxHashSet::default();
        let mut matches = Vec::new();
        for frame in frames.iter().filter(|frame| !frame.is_bare_function() && seen.insert(*frame)).take(limits::FRAMES)
        {
            matches.extend(self.best_match(frame, warnings)?);
        }
        keep_likeliest_root(&mut matches);
        Ok(matches)
    }

    /// Returns the file that fits a frame best. When two fit equally well, it warns and returns `None`.
    fn best_match(&self, frame: &'a Frame, warnings: &mut Vec<String>) -> Result<Option<FrameFile<'a>>> {
        let name = last_word(frame.path.rsplit('/').next().unwrap_or_default().as_bytes());
        let mut by_path = Vec::new();
        for file in self.files_by_name.get(name).into_iter().flatten() {
            by_path.extend(self.match_path(frame, file)?);
        }
        let most_shared = by_path.iter().map(|matched| matched.shared_parts).max();
        by_path.retain(|matched| Some(matched.shared_parts) == most_shared);

        let mut by_content = Vec::new();
        for matched in by_path {
            by_content.extend(self.content_fit(&matched)?.map(|fit| (fit, matched)));
        }
        by_content.sort_by_key(|&(fit, _)| Reverse(fit));
        if let [(best_fit, best), (second_fit, second), ..] = &by_content[..]
            && best_fit == second_fit
        {
            let Frame { path, line, .. } = frame;
            warnings
                .push(format!("{path}:{line} was left out: it could be {} or {}", best.file.path, second.file.path));
            return Ok(None);
        }
        Ok(by_content.into_iter().next().map(|(_, matched)| matched))
    }

    /// Returns `None` for a file that shares only its name with the frame, and lacks the frame's function.
    fn content_fit(&self, matched: &FrameFile<'_>) -> Result<Option<ContentFit>> {
        let FrameFile { frame, file, .. } = matched;
        let text = self.repo.text(file.blob)?;
        let holds = |name: &str| lines_with_word(&text, 0..u32::MAX, name.as_bytes()).next().is_some();
        let is_plain_name = pattern!(r"\A[A-Za-z_][A-Za-z0-9_]*\z").is_match(&frame.function);
        if !matched.is_firm && is_plain_name && !holds(&frame.function) {
            return Ok(None);
        }
        Ok(Some(ContentFit {
            is_long_enough: frame.line <= text.len(),
            names_held: function_names(frame).filter(|name| holds(name)).count(),
            whole_path_matches: file.path.bytes().split(|&byte| byte == b'/').count() == matched.shared_parts,
        }))
    }

    /// Returns the match of a frame with a file of the same name, or `None` when their paths rule it out.
    fn match_path(&self, frame: &'a Frame, file: &'a File) -> Result<Option<FrameFile<'a>>> {
        let firm_match = |shared_path: &str| {
            let shared_parts = shared_path.split('/').count();
            FrameFile { frame, file, shared_parts, root: String::new(), is_firm: true }
        };
        if let Some(package) = &frame.package {
            return Ok(self.is_in_jvm_package(file, package, &frame.path)?.then(|| firm_match(&frame.path)));
        }
        let is_same_path = frame.path.trim_start_matches("./").as_bytes() == file.path.bytes();
        Ok(match owner_of(&frame.path) {
            PathOwner::PythonPackage { path } => self.is_python_module(file, path)?.then(|| firm_match(path)),
            PathOwner::Package { name, path } => self.is_in_package(file, name, path)?.then(|| firm_match(path)),
            PathOwner::Runtime if !is_same_path => None,
            PathOwner::Runtime | PathOwner::Unknown => match_by_ending(frame, file),
        })
    }

    /// Tells whether a file lies in the folder of a JVM package, or declares that package.
    fn is_in_jvm_package(&self, file: &File, package: &str, file_name: &str) -> Result<bool> {
        let text = self.repo.text(file.blob)?;
        let text = String::from_utf8_lossy(text.bytes());
        let declaration = pattern!(r"(?m)^\s*package\s+([^\s;]+)").captures(&text);
        let declared = declaration.as_ref().map_or("", |captures| &captures[1]);
        let path_in_package = format!("{}/{file_name}", package.replace('.', "/"));
        Ok(declared == package || (!package.is_empty() && folder_above(file, &path_in_package).is_some()))
    }

    /// Tells whether a file would be installed at this path. Inside another Python package, it is a copy or a namesake.
    fn is_python_module(&self, file: &File, installed_path: &str) -> Result<bool> {
        let Some(folder) = folder_above(file, installed_path) else { return Ok(false) };
        let package_marker = Path::new([folder, b"__init__.py"].concat());
        Ok(folder.is_empty() || self.repo.file_at(self.commit, &package_marker)?.is_none())
    }

    /// Tells whether a file lies at this path within a package of that name.
    fn is_in_package(&self, file: &File, name: &str, path_in_package: &str) -> Result<bool> {
        let Some(folder) = folder_above(file, path_in_package) else { return Ok(false) };
        declares_package(self.repo, self.commit, folder, name)
    }
}

/// One build has one root, so a mere namesake under another root is another project's file, and is dropped.
fn keep_likeliest_root(matches: &mut Vec<FrameFile<'_>>) {
    let mut votes: BTreeMap<String, usize> = BTreeMap::new();
    for matched in matches.iter().filter(|matched| !matched.root.is_empty()) {
        *votes.entry(matched.root.clone()).or_default() += if matched.is_firm { VOTES_OF_FIRM_MATCH } else { 1 };
    }
    let most_votes = votes.values().copied().max().unwrap_or(0);
    matches.retain(|matched| matched.is_firm || votes.get(&matched.root).is_none_or(|&count| count == most_votes));
}

/// Returns what a file's path has before `ending`, or `None` unless it ends with those whole parts.
fn folder_above<'f>(file: &'f File, ending: &str) -> Option<&'f [u8]> {
    file.path.bytes().strip_suffix(ending.as_bytes()).filter(|folder| folder.is_empty() || folder.ends_with(b"/"))
}

/// A trace does not quote its paths, so one with a space in it seems to start after its last space.
fn last_word(name: &[u8]) -> &[u8] {
    name.rsplit(|&byte| byte == b' ').next().unwrap_or(name)
}

/// Matches two paths when one ends with all of the other, or when both end with a folder that few projects have.
fn match_by_ending<'a>(frame: &'a Frame, file: &'a File) -> Option<FrameFile<'a>> {
    let frame_parts = normalised_parts(&frame.path);
    let file_parts: Vec<&[u8]> = file.path.bytes().split(|&byte| byte == b'/').collect();
    let mut shared_parts = 0;
    for ((index, frame_part), &file_part) in frame_parts.iter().enumerate().rev().zip(file_parts.iter().rev()) {
        let was_cut_at_space = index == 0 && frame_part.as_bytes() == last_word(file_part);
        if frame_part.as_bytes() != file_part && !was_cut_at_space {
            break;
        }
        shared_parts += 1;
    }
    let (root, ending) = frame_parts.split_at(frame_parts.len() - shared_parts);
    // The file's own name is one of the unusual parts, so a second one is a folder.
    let is_firm = ending.iter().filter(|part| !USUAL_FOLDERS.contains(part)).count() > 1;
    let is_relative = root.is_empty() && !frame.path.starts_with('/');
    let fits = shared_parts > 0 && (shared_parts == file_parts.len() || is_relative || is_firm);
    fits.then(|| FrameFile { frame, file, shared_parts, root: root.join("/"), is_firm })
}

/// Splits a path into its parts, with `.` and `..` resolved.
fn normalised_parts(path: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    parts
}
