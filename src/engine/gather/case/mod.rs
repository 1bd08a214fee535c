//! A fix laid out for study: the files that matter, with their diffs. Every stage starts from this.

mod deletions;
mod importance;
mod profile;
mod search_results;

pub use profile::{NEARBY, Name, Phrase, Place, Profile, looks_like_code};
pub use search_results::{AncestorMessage, CitedCommit, Findings, Local, Touch, Wording};

use crate::base::error::{Result, unless_damaged};
use crate::base::limits;
use crate::data::{Change, Commit, FileRole, FileVersion, Id, Options, Subject};
use crate::repo::{FileDiff, Repo};
use crate::text::lines::{Opaque, Whitespace, beyond_encoding};
use importance::Importance;

/// Data beyond this many files, or changed lines, would drown the code that the fix changes beside it.
const MOST_DATA_FILES: usize = 20;
const MOST_DATA_LINES: usize = 500;

#[deprecated(note = "rename: PreparedFix")]
pub struct Case<'a> {
    pub repo: &'a Repo,
    pub subject: &'a Subject,
    /// The fix's message with the culprits that it declares, which inference must not see.
    pub whole_message: &'a str,
    pub options: &'a Options,
    pub parent: Id,
    /// The files to trace.
    pub files: Vec<FileDiff>,
    /// Tests, documentation and the like, when the fix also changes source.
    pub set_aside: Vec<Change>,
    /// Whether code that the fix changes is past a limit, and goes untraced.
    pub omits_code: bool,
    pub warnings: Vec<String>,
    /// The fix changes only comments, layout or paths, so its files are read as plain text.
    pub is_text: bool,
}

impl<'a> Case<'a> {
    pub fn new(repo: &'a Repo, subject: &'a Subject, parent: Id, options: &'a Options) -> Result<Self> {
        // The published methods set no file aside for its role.
        let every_file = options.method.is_published();
        let patch = repo.patch_of_subject(subject)?;
        let mut case = Self {
            repo,
            subject,
            whole_message: subject.message(),
            options,
            parent,
            files: Vec::new(),
            set_aside: Vec::new(),
            omits_code: false,
            warnings: Vec::new(),
            is_text: false,
        };
        if let Some(symptom) = subject.symptom() {
            return Ok(Self { files: deletions::as_deletions(repo, options, symptom)?, ..case });
        }
        if patch.rename_limit_reached {
            case.warnings.push(format!(
                "only exact renames were looked for: the limit is {} pairs of files",
                limits::RENAME_PAIRS
            ));
        }
        let wanted =
            |change: &Change| change.old.iter().chain(&change.new).any(|file| options.pathspec.matches(&file.path));
        let (source, others): (Vec<_>, Vec<_>) = patch
            .changes
            .into_iter()
            .filter(wanted)
            .partition(|change| every_file || options.roles.of(change.path()) == FileRole::Source);
        let crowded = source.len() > limits::FIX_FILES;
        let can_wait = |file: &FileDiff| {
            let has_nothing_to_trace = || file.change.old.is_none() || !changes_code(file);
            !every_file && (is_generated(file) || (crowded && has_nothing_to_trace()))
        };
        let (waiting, mut left_out) = case.load(source, can_wait)?;
        if case.files.iter().any(changes_code) {
            case.set_aside = [others, waiting].concat();
            if !every_file {
                case.set_bulk_aside(Importance::Data, MOST_DATA_FILES, MOST_DATA_LINES, &mut left_out);
                case.set_bulk_aside(Importance::Unknown, limits::FIX_FILES, limits::ANCHORS, &mut left_out);
            }
        } else {
            left_out.extend(case.load([waiting, others].concat(), |_| false)?.1);
        }
        let too_large =
            case.files.iter().filter(|file| file.opaque() == Some(Opaque::TooLarge)).map(|file| &file.change);
        case.omits_code = left_out
            .iter()
            .chain(too_large)
            .any(|change| change.old.is_some() && Importance::of(change.path()) == Importance::Code);
        if !left_out.is_empty() {
            let (count, files, mebibytes) = (left_out.len(), limits::FIX_FILES, limits::FIX_BYTES >> 20);
            case.warnings.push(format!(
                "{count} files were not traced: the limit for one fix is {files} files and {mebibytes} MiB"
            ));
        }
        Ok(case)
    }

    /// Reads the most important files first. Returns those that can wait, and those for which there was no room.
    fn load(
        &mut self,
        changes: Vec<Change>,
        can_wait: impl Fn(&FileDiff) -> bool,
    ) -> Result<(Vec<Change>, Vec<Change>)> {
        let mut queue: Vec<(usize, Change)> = changes.into_iter().enumerate().collect();
        queue.sort_by_cached_key(|(_, change)| Importance::of(change.path()));
        let (mut loaded, mut waiting, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
        let mut bytes: usize = self.files.iter().map(weight).sum();
        for (turn, (index, change)) in queue.iter().enumerate() {
            if self.files.len() + loaded.len() >= limits::FIX_FILES || bytes > limits::FIX_BYTES {
                left_out.push(change.clone());
                continue;
            }
            if turn % limits::FIX_FILES == 0 {
                self.repo.prefetch_changes(queue[turn..].iter().take(limits::FIX_FILES).map(|(_, change)| change))?;
            }
            let read = self.repo.file_diff(change);
            // Code is read first, and a fix that changes some can be understood without its data.
            let can_do_without = read.is_err()
                && Importance::of(change.path()) == Importance::Data
                && !self.options.method.is_published()
                && loaded.iter().any(|(_, file)| is_edited_code(file));
            let Some(file) = (if can_do_without { unless_damaged(read)? } else { Some(read?) }) else {
                self.warnings.push(format!("{} was not traced: a version of it is missing or corrupt", change.path()));
                continue;
            };
            if [&file.before, &file.after].iter().any(|text| text.opaque == Some(Opaque::TooLarge)) {
                let limit = limits::FILE_BYTES >> 20;
                self.warnings.push(format!("{} was not traced: the limit for a file is {limit} MiB", file.path()));
            }
            bytes += weight(&file);
            let file = if self.options.method.is_published() { file } else { without_reencoding(file) };
            if can_wait(&file) { waiting.push(file.change) } else { loaded.push((*index, file)) }
        }
        loaded.sort_by_key(|(index, _)| *index);
        self.files.extend(loaded.into_iter().map(|(_, file)| file));
        Ok((waiting, left_out))
    }

    /// Sets the files of one kind aside when there is too much of them, and the fix edits a more important one.
    fn set_bulk_aside(&mut self, kind: Importance, most_files: usize, most_lines: usize, left_out: &mut Vec<Change>) {
        let is_lesser = |change: &Change| Importance::of(change.path()) == kind;
        let edited = || self.files.iter().filter(|file| file.change.old.is_some());
        let lesser = || edited().filter(|file| is_lesser(&file.change));
        let files = lesser().count() + left_out.iter().filter(|change| is_lesser(change)).count();
        let lines: usize = lesser().map(|file| file.removed_lines().count()).sum();
        let is_better = |file: &FileDiff| Importance::of(file.path()) < kind && changes_code(file);
        if (files <= most_files && lines <= most_lines) || !edited().any(is_better) {
            return;
        }
        let before = self.set_aside.len();
        self.set_aside.extend(self.files.extract_if(.., |file| is_lesser(&file.change)).map(|file| file.change));
        self.set_aside.extend(left_out.extract_if(.., |change| is_lesser(change)));
        self.warnings.push(match &self.set_aside[before..] {
            [only] => format!("{} was taken for data and not traced, as the fix also changes code", only.path()),
            all => format!("{} files were taken for data and not traced, as the fix also changes code", all.len()),
        });
    }

    /// When the fix changes no code, the same case with comments read as code is.
    pub fn as_text(&self) -> Option<Self> {
        let is_edit = |file: &&FileDiff| file.change.old.is_some() && !file.hunks.is_empty();
        let files = || self.files.iter().map(FileDiff::as_text).collect();
        let (set_aside, warnings) = (self.set_aside.clone(), Vec::new());
        (self.subject.symptom().is_none() && !self.files.iter().filter(is_edit).any(changes_code)).then(|| Self {
            files: files(),
            set_aside,
            warnings,
            is_text: true,
            ..*self
        })
    }

    /// The file as it was before the fix; `None` when the fix adds it.
    #[deprecated(note = "rename: version_before")]
    pub fn before(&self, file: &FileDiff) -> Option<FileVersion> {
        file.change.old.as_ref().map(|old| FileVersion::of(self.parent, old))
    }

    /// Whether the commit was written after the bug was reported.
    pub fn is_too_late(&self, commit: &Commit) -> bool {
        self.subject.reported().is_some() && commit.author.seconds() > self.subject.reported()
    }

    /// Why these files give nothing to trace.
    pub fn why_nothing(&self) -> &'static str {
        let edited = || self.files.iter().filter(|file| !file.hunks.is_empty());
        if self.files.is_empty() && !self.options.pathspec.is_empty() {
            "the fix changes no file that the pathspec matches"
        } else if self.files.is_empty() {
            "the fix changes no file's content"
        } else if self.files.iter().all(|file| file.change.old.is_none()) {
            "the fix only adds files"
        } else if edited().next().is_none() && self.files.iter().any(|file| file.opaque().is_some()) {
            "the fix changes only binary or oversized files"
        } else if edited().next().is_none() {
            "the fix only renames files or changes their modes"
        } else if !edited().any(changes_code) {
            "the fix changes only comments, blank lines or whitespace"
        } else if edited().all(|file| file.removed_lines().next().is_none()) {
            "the fix only adds lines"
        } else {
            "the fix removes or changes no line of code"
        }
    }
}

/// An editor may save the fixed file in another encoding. If that is all, it is the fix.
fn without_reencoding(file: FileDiff) -> FileDiff {
    match beyond_encoding(&file.before, &file.after, Whitespace::Counts) {
        Some(hunks) if !hunks.is_empty() && file.change.old.is_some() && file.opaque().is_none() => {
            FileDiff { hunks: hunks.into(), ..file }
        }
        _ => file,
    }
}

fn weight(file: &FileDiff) -> usize {
    file.before.bytes().len() + file.after.bytes().len()
}

fn is_edited_code(file: &FileDiff) -> bool {
    Importance::of(file.path()) != Importance::Data && file.change.old.is_some() && changes_code(file)
}

fn changes_code(file: &FileDiff) -> bool {
    file.hunks.iter().any(|hunk| {
        let (old, new) = (file.old_tokens(&hunk.before), file.new_tokens(&hunk.after));
        (file.language.indented && !old.is_empty())
            || !old.iter().map(|token| token.hash).eq(new.iter().map(|token| token.hash))
    })
}

/// The two markers that code generators agree on.
fn is_generated(file: &FileDiff) -> bool {
    let head = file.after.span(0..5);
    let has = |marker: &str| memchr::memmem::find(head, marker.as_bytes()).is_some();
    has("@generated") || (has("enerated") && has("DO NOT EDIT"))
}
