//! Chooses the files by which a change is recognised, and compares them with the code of other commits.

use super::changed_file::FingerprintedFile;
use super::comparison::CodeComparison;
use super::file_edit::{HunkState, SignificantLines};
use crate::base::error::Result;
use crate::data::{Change, FileRole, FileRoles, FileVersion, Id, Path};
use crate::repo::Repo;

/// A change to more files than this is recognised by its first ones.
const MAX_FILES: usize = 40;

/// Which of a change's files go into its fingerprint.
#[derive(Clone, Copy)]
enum FileChoice {
    EditedSource,
    AnySource,
    AnyEditedFile,
    /// Every file, and even its comments and brackets.
    Everything,
}

impl FileChoice {
    /// Tests and documentation count only when no source changes, and new files only when no old one does.
    const BEST_FIRST: [Self; 4] = [Self::EditedSource, Self::AnySource, Self::AnyEditedFile, Self::Everything];

    fn includes(self, change: &Change, roles: &FileRoles) -> bool {
        let is_edit = change.old.is_some() && change.new.is_some();
        match self {
            Self::EditedSource => is_edit && roles.of(change.path()) == FileRole::Source,
            Self::AnySource => roles.of(change.path()) == FileRole::Source,
            Self::AnyEditedFile => is_edit,
            Self::Everything => true,
        }
    }

    fn significant_lines(self) -> SignificantLines {
        match self {
            Self::Everything => SignificantLines::All,
            _ => SignificantLines::Code,
        }
    }
}

/// The hunks by which a change can be recognised in the code of any commit.
pub struct ChangeFingerprint<'a> {
    repo: &'a Repo,
    /// The commit that the change was made to, or `None` for a first commit.
    pub base: Option<Id>,
    files: Vec<FingerprintedFile<'a>>,
}

impl<'a> ChangeFingerprint<'a> {
    /// Returns the fingerprint of changes that were made to `base`.
    pub fn new(repo: &'a Repo, roles: &FileRoles, base: Option<Id>, changes: &[Change]) -> Result<Self> {
        let mut files = Vec::new();
        for choice in FileChoice::BEST_FIRST {
            let chosen: Vec<&Change> =
                changes.iter().filter(|change| choice.includes(change, roles)).take(MAX_FILES).collect();
            repo.prefetch_changes(chosen.iter().copied())?;
            for change in chosen {
                files.extend(FingerprintedFile::new(repo, base, change, choice.significant_lines())?);
            }
            if !files.is_empty() {
                break;
            }
        }
        Ok(Self { repo, base, files })
    }

    /// Returns the fingerprint of all that a commit changes.
    pub fn of_commit(repo: &'a Repo, roles: &FileRoles, commit: Id) -> Result<Self> {
        Self::new(repo, roles, repo.parents(commit)?.first().copied(), &repo.patch(commit)?.changes)
    }

    /// Returns a fingerprint with no hunks, which no commit's code matches either way.
    pub fn empty(repo: &'a Repo, base: Option<Id>) -> Self {
        Self { repo, base, files: Vec::new() }
    }

    /// Returns the fingerprint of what a culprit did to the files that its fix changes. If it did nothing to them, under
    /// their present names or their older ones, the fingerprint is that of the whole culprit.
    pub fn of_culprit(repo: &'a Repo, roles: &FileRoles, culprit: Id, fix: &ChangeFingerprint<'_>) -> Result<Self> {
        let changes = repo.patch(culprit)?.changes;
        let mut fingerprint = Self::empty(repo, repo.parents(culprit)?.first().copied());
        for fixed_file in &fix.files {
            fingerprint.add_file_named(fixed_file.known_names(), &changes)?;
        }
        if fingerprint.files.is_empty() {
            for fixed_file in &fix.files {
                let names = [&fixed_file.known_names(), fixed_file.older_names()?].concat();
                fingerprint.add_file_named(names, &changes)?;
            }
        }
        if fingerprint.files.is_empty() {
            return Self::new(repo, roles, fingerprint.base, &changes);
        }
        Ok(fingerprint)
    }

    /// Adds the first of the changes whose file has one of the names.
    fn add_file_named(&mut self, names: Vec<Path>, changes: &[Change]) -> Result<()> {
        if let Some(change) = changes.iter().find(|change| names.contains(change.path()))
            && let Some(file) = FingerprintedFile::new(self.repo, self.base, change, SignificantLines::Code)?
        {
            self.files.push(file.with_aliases(names));
        }
        Ok(())
    }

    /// Returns the changes to the files that the fingerprint is made of.
    pub fn changes(&self) -> Vec<Change> {
        self.files.iter().map(|file| file.change.clone()).collect()
    }

    /// Forgets the hunks whose new lines the commit does not have.
    pub fn keep_hunks_present_in(&mut self, commit: Id) -> Result<()> {
        for file in &mut self.files {
            file.keep_hunks_present_in(commit)?;
        }
        self.files.retain(|file| !file.hunks().is_empty());
        Ok(())
    }

    /// Returns how much of the change the commit's code has.
    pub fn compare(&self, commit: Id) -> Result<CodeComparison> {
        let mut comparison = CodeComparison::default();
        for file in &self.files {
            let states = file.states_in(commit)?;
            for (index, hunk) in file.hunks().iter().enumerate() {
                match states.as_ref().map(|states| states[index]) {
                    None => comparison.missing += hunk.weight(),
                    Some(HunkState::Neither) => comparison.neither += hunk.weight(),
                    Some(HunkState::New) => comparison.new += hunk.weight(),
                    Some(HunkState::Old) => {
                        comparison.old += hunk.weight();
                        if hunk.removes_lines() {
                            comparison.old_with_removed_lines += hunk.weight();
                        }
                    }
                }
            }
        }
        Ok(comparison)
    }

    /// Searches a commit's whole tree for the files that it seems to lack, since its own branch may have renamed them.
    /// Later comparisons know the new names.
    pub fn find_renamed_files_in(&self, commit: Id) -> Result<()> {
        self.files.iter().try_for_each(|file| file.find_if_renamed_in(commit))
    }

    /// Returns the change to one file that is not deleted, and that file in each of the commits that has it.
    pub fn sample_file_in(&self, commits: &[Id]) -> Result<Option<(&Change, Vec<FileVersion>)>> {
        let Some(file) = self.files.iter().find(|file| file.change.new.is_some()) else { return Ok(None) };
        let mut versions = Vec::new();
        for &commit in commits {
            versions.extend(file.find_in(commit)?.map(|version| FileVersion::of(commit, &version)));
        }
        Ok(Some((&file.change, versions)))
    }

    /// In a partial clone, fetches at once all that a comparison with these commits needs.
    pub fn prefetch(&self, commits: &[Id]) -> Result<()> {
        if !self.repo.is_partial() {
            return Ok(());
        }
        let mut blobs = Vec::new();
        for file in &self.files {
            for &commit in commits {
                blobs.extend(file.find_in(commit)?.map(|version| version.blob));
            }
        }
        self.repo.prefetch(blobs)
    }
}
