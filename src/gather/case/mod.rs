//! A fix laid out for study: the files that matter, with their diffs. Every stage starts from this.

mod findings;
mod profile;

pub use findings::{Findings, Local, Touch, Wording};
pub use profile::{NEARBY, Name, Phrase, Profile};

use crate::data::{Change, Commit, Fix, Id, Options, Role, Version};
use crate::error::Result;
use crate::limits;
use crate::repo::{FileDiff, Repo};
use crate::text::lines::Opaque;

pub struct Case<'a> {
    pub repo: &'a Repo,
    pub fix: &'a Fix,
    pub options: &'a Options,
    pub parent: Id,
    /// The files to trace.
    pub files: Vec<FileDiff>,
    /// Tests, documentation and the like, when the fix also changes source.
    pub set_aside: Vec<Change>,
    pub warnings: Vec<String>,
}

impl<'a> Case<'a> {
    pub fn new(repo: &'a Repo, fix: &'a Fix, parent: Id, options: &'a Options) -> Result<Self> {
        // The published methods set no file aside for its role.
        let every_file = options.method.is_published();
        let patch = repo.patch_of(fix)?;
        let mut case =
            Self { repo, fix, options, parent, files: Vec::new(), set_aside: Vec::new(), warnings: Vec::new() };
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
            .partition(|change| every_file || options.roles.of(change.path()) == Role::Source);
        case.load(source)?;
        let (generated, written): (Vec<_>, Vec<_>) =
            std::mem::take(&mut case.files).into_iter().partition(|file| !every_file && is_generated(file));
        if written.iter().any(changes_code) {
            case.files = written;
            case.set_aside = others.into_iter().chain(generated.into_iter().map(|file| file.change)).collect();
        } else {
            case.files = [written, generated].concat();
            case.load(others)?;
        }
        Ok(case)
    }

    fn load(&mut self, changes: Vec<Change>) -> Result<()> {
        let mut bytes: usize = self.files.iter().map(weight).sum();
        for (loaded, change) in changes.iter().enumerate() {
            if self.files.len() >= limits::FIX_FILES || bytes > limits::FIX_BYTES {
                let (files, mebibytes) = (limits::FIX_FILES, limits::FIX_BYTES >> 20);
                self.warnings.push(format!(
                    "{} files were not traced: the limit for one fix is {files} files and {mebibytes} MiB",
                    changes.len() - loaded
                ));
                break;
            }
            let file = self.repo.file_diff(change)?;
            if [&file.before, &file.after].iter().any(|text| text.opaque == Some(Opaque::TooLarge)) {
                self.warnings.push(format!(
                    "{} was not traced: the limit for a file is {} MiB",
                    file.path(),
                    limits::FILE_BYTES >> 20
                ));
            }
            bytes += weight(&file);
            self.files.push(file);
        }
        Ok(())
    }

    /// The file as it was before the fix; `None` when the fix adds it.
    pub fn before(&self, file: &FileDiff) -> Option<Version> {
        file.change.old.as_ref().map(|old| Version::of(self.parent, old))
    }

    /// Whether the commit was written after the bug was reported.
    pub fn is_too_late(&self, commit: &Commit) -> bool {
        self.fix.reported.is_some() && commit.author.seconds() > self.fix.reported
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

fn weight(file: &FileDiff) -> usize {
    file.before.bytes().len() + file.after.bytes().len()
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
