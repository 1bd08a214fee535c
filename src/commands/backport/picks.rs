//! Tries cherry-picks in memory, so that nothing is written to the repository.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::error::Result;
use crate::data::{Change, File, FileVersion, Id, Path};
use crate::repo::Repo;
use crate::text::lines::{Text, merge};

/// This many files of a folder are looked for under other names, to learn whether the folder has moved.
const NEIGHBOURS_TRIED: usize = 10;
/// These lines cover any file, and leave room for the range to grow as it is followed through history.
const WHOLE_FILE: Range<u32> = 0..u32::MAX / 2;

/// What came of trying one pick.
pub enum PickResult {
    Applied,
    /// It applies, and changes nothing.
    Empty,
    Conflicts(Vec<Conflict>),
}

impl PickResult {
    /// Returns the conflicts, of which a pick that applies has none.
    pub fn into_conflicts(self) -> Vec<Conflict> {
        match self {
            Self::Conflicts(conflicts) => conflicts,
            Self::Applied | Self::Empty => Vec::new(),
        }
    }
}

/// A file at which git would stop a cherry-pick.
pub struct Conflict {
    pub path: Path,
    /// A new file or a submodule has no such lines.
    pub lines: Option<ConflictingLines>,
}

/// Lines that a pick and the branch both change, in a version of the file from before the picked commit.
#[derive(Clone)]
pub struct ConflictingLines {
    pub version: FileVersion,
    pub ranges: Vec<Range<u32>>,
}

/// What a file holds on a trial branch.
#[derive(Clone)]
struct FileContent {
    blob: Id,
    /// The text of a file that came from a merge, since the repository does not have that blob.
    merged_text: Option<Arc<Text>>,
}

impl FileContent {
    fn stored(file: &File) -> Self {
        Self { blob: file.blob, merged_text: None }
    }
}

/// What a pick does to one path. No content means that it deletes the file.
struct FileWrite {
    path: Path,
    content: Option<FileContent>,
}

/// What comes of applying the change to one file.
enum ChangeResult {
    Writes(Vec<FileWrite>),
    Conflict(Conflict),
}

/// What comes of merging a change into the branch's version of a file.
enum ContentMerge {
    Clean(FileContent),
    ConflictsAt(Vec<Range<u32>>),
}

/// A branch with some commits picked onto it, in memory.
#[derive(Clone)]
pub struct TrialBranch<'a> {
    repo: &'a Repo,
    tip: Id,
    /// The files that the picks have written, with `None` for those that they deleted.
    written: FxHashMap<Path, Option<FileContent>>,
    moved_submodules: Vec<Path>,
    pub picked: Vec<Id>,
}

impl<'a> TrialBranch<'a> {
    pub fn new(repo: &'a Repo, tip: Id) -> Self {
        Self { repo, tip, written: FxHashMap::default(), moved_submodules: Vec::new(), picked: Vec::new() }
    }

    /// Picks a commit. One that conflicts leaves the branch as it was.
    pub fn pick(&mut self, id: Id) -> Result<PickResult> {
        let base = self.repo.parents(id)?.first().copied();
        let changes = self.repo.patch(id)?.changes;
        let mut writes = Vec::new();
        let mut conflicts = Vec::new();
        for change in &changes {
            match self.apply(change, base, id)? {
                ChangeResult::Writes(files) => writes.extend(files),
                ChangeResult::Conflict(conflict) => conflicts.push(conflict),
            }
        }
        let mut submodules = Vec::new();
        if let Some(base) = base {
            submodules = self.repo.moved_submodules(base, id)?;
            conflicts.extend(self.submodule_conflicts(&submodules, base)?);
        }
        if !conflicts.is_empty() {
            return Ok(PickResult::Conflicts(conflicts));
        }
        let mut changes_anything = !submodules.is_empty() || changes.iter().any(keeps_content);
        self.picked.push(id);
        self.moved_submodules.extend(submodules);
        for FileWrite { path, content } in writes {
            changes_anything |= self.file(&path)?.map(|old| old.blob) != content.as_ref().map(|new| new.blob);
            self.written.insert(path, content);
        }
        Ok(if changes_anything { PickResult::Applied } else { PickResult::Empty })
    }

    /// Returns a conflict for each of the pick's submodules that the branch, or an earlier pick, has moved too.
    fn submodule_conflicts(&self, submodules: &[Path], base: Id) -> Result<Vec<Conflict>> {
        if submodules.is_empty() {
            return Ok(Vec::new());
        }
        let moved_on_branch = self.repo.moved_submodules(base, self.tip)?;
        let moved_by_both =
            submodules.iter().filter(|path| moved_on_branch.contains(path) || self.moved_submodules.contains(path));
        Ok(moved_by_both.map(|path| Conflict { path: path.clone(), lines: None }).collect())
    }

    fn file(&self, path: &Path) -> Result<Option<FileContent>> {
        match self.written.get(path) {
            Some(content) => Ok(content.clone()),
            None => Ok(self.repo.file_at(self.tip, path)?.as_ref().map(FileContent::stored)),
        }
    }

    /// Works out what one change of the commit `id`, whose parent is `base`, would write.
    fn apply(&self, change: &Change, base: Option<Id>, id: Id) -> Result<ChangeResult> {
        let Some((old, base)) = change.old.as_ref().zip(base) else { return self.apply_addition(change, base) };
        let before = FileVersion::of(base, old);
        let own_path = self.own_path_of(&before)?;
        let own_content = self.file(&own_path)?;
        let Some(new) = &change.new else { return Ok(apply_deletion(before, own_path, own_content)) };
        let Some(own_content) = own_content else { return Ok(conflict_at(before, vec![WHOLE_FILE])) };
        let is_rename = new.path != old.path;
        if is_rename && (own_path != old.path || !self.can_rename(old, new, base, id)?) {
            return Ok(conflict_at(before, vec![WHOLE_FILE]));
        }
        Ok(match self.merge_content(old, new, own_content)? {
            ContentMerge::ConflictsAt(ranges) => conflict_at(before, ranges),
            ContentMerge::Clean(content) if is_rename => ChangeResult::Writes(vec![
                FileWrite { path: own_path, content: None },
                FileWrite { path: new.path.clone(), content: Some(content) },
            ]),
            ContentMerge::Clean(content) => {
                ChangeResult::Writes(vec![FileWrite { path: own_path, content: Some(content) }])
            }
        })
    }

    fn apply_addition(&self, change: &Change, base: Option<Id>) -> Result<ChangeResult> {
        let path = change.path().clone();
        let content = change.new.as_ref().map(FileContent::stored);
        let fits = match self.file(&path)? {
            Some(own) => content.as_ref().is_some_and(|new| new.blob == own.blob),
            None => self.has_room_for(&path, base)?,
        };
        Ok(if fits {
            ChangeResult::Writes(vec![FileWrite { path, content }])
        } else {
            ChangeResult::Conflict(Conflict { path, lines: None })
        })
    }

    /// Returns the name that the branch has for a file, which is its own unless the branch has renamed it.
    fn own_path_of(&self, version: &FileVersion) -> Result<Path> {
        if self.file(&version.path)?.is_none()
            && let Some(renamed) = self.repo.renamed_from(self.tip, version)?
        {
            return Ok(renamed.path);
        }
        Ok(version.path.clone())
    }

    fn merge_content(&self, old: &File, new: &File, own: FileContent) -> Result<ContentMerge> {
        if own.blob == old.blob {
            return Ok(ContentMerge::Clean(FileContent::stored(new)));
        }
        if new.blob == old.blob || new.blob == own.blob {
            return Ok(ContentMerge::Clean(own));
        }
        let ours = match own.merged_text {
            Some(text) => text,
            None => self.repo.text(own.blob)?,
        };
        let before = self.repo.text(old.blob)?;
        let theirs = self.repo.text(new.blob)?;
        if before.opaque.is_some() || ours.opaque.is_some() || theirs.opaque.is_some() {
            return Ok(ContentMerge::ConflictsAt(vec![WHOLE_FILE]));
        }
        Ok(match merge(&before, &ours, &theirs) {
            Ok(bytes) => {
                let blob = self.repo.hash_of(&bytes)?;
                ContentMerge::Clean(FileContent { blob, merged_text: Some(Arc::new(Text::new(bytes))) })
            }
            Err(ranges) => ContentMerge::ConflictsAt(ranges),
        })
    }

    /// Tells whether a new file can be added. Git stops at one whose name is a folder's, or whose folder is a file on
    /// the branch or has another name there.
    fn has_room_for(&self, path: &Path, base: Option<Id>) -> Result<bool> {
        if !self.files_in_folder(self.tip, &[path.bytes(), b"/"].concat())?.is_empty() {
            return Ok(false);
        }
        let Some(base) = base else { return Ok(true) };
        let mut folder = path.folder().to_vec();
        while let Some(name) = folder.strip_suffix(b"/") {
            if self.has_folder(&folder)? {
                break;
            }
            let folder_as_file = Path::new(name);
            if self.file(&folder_as_file)?.is_some() || self.has_renamed_folder(&folder, base)? {
                return Ok(false);
            }
            folder = folder_as_file.folder().to_vec();
        }
        Ok(true)
    }

    fn has_folder(&self, folder: &[u8]) -> Result<bool> {
        Ok(!self.files_in_folder(self.tip, folder)?.is_empty()
            || self.written.iter().any(|(path, content)| content.is_some() && path.bytes().starts_with(folder)))
    }

    /// Tells whether the branch has, under another name, one of the files that `base` has in this folder.
    fn has_renamed_folder(&self, folder: &[u8], base: Id) -> Result<bool> {
        for file in self.files_in_folder(base, folder)?.iter().take(NEIGHBOURS_TRIED) {
            if self.repo.renamed_from(self.tip, &FileVersion::of(base, file))?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Returns the files that a commit has directly in a folder, whose name must end with a slash.
    fn files_in_folder(&self, commit: Id, folder: &[u8]) -> Result<Vec<File>> {
        self.repo.files_beside(commit, &Path::new([folder, b"."].concat()))
    }

    /// Tells whether a rename by the commit `id` can be picked. When it moves a whole folder, git stops at the files
    /// that only the branch has there.
    fn can_rename(&self, old: &File, new: &File, base: Id, id: Id) -> Result<bool> {
        if self.file(&new.path)?.is_some() || !self.has_room_for(&new.path, Some(base))? {
            return Ok(false);
        }
        let keeps_old_folder = !self.repo.files_beside(id, &old.path)?.is_empty();
        if keeps_old_folder {
            return Ok(true);
        }
        let in_base = self.repo.files_beside(base, &old.path)?;
        let on_branch = self.repo.files_beside(self.tip, &old.path)?;
        Ok(on_branch.iter().all(|own| in_base.iter().any(|file| file.path == own.path)))
    }
}

/// Deletes a file if the branch has it unchanged. A file that is gone already is no conflict.
fn apply_deletion(before: FileVersion, own_path: Path, own_content: Option<FileContent>) -> ChangeResult {
    match own_content {
        None => ChangeResult::Writes(Vec::new()),
        Some(own) if own.blob == before.blob && own_path == before.path => {
            ChangeResult::Writes(vec![FileWrite { path: own_path, content: None }])
        }
        Some(_) => conflict_at(before, vec![WHOLE_FILE]),
    }
}

fn conflict_at(version: FileVersion, ranges: Vec<Range<u32>>) -> ChangeResult {
    ChangeResult::Conflict(Conflict { path: version.path.clone(), lines: Some(ConflictingLines { version, ranges }) })
}

/// Tells whether both sides of a change have the same content. It then changes the file's mode or its name.
fn keeps_content(change: &Change) -> bool {
    change.old.as_ref().map(|old| old.blob) == change.new.as_ref().map(|new| new.blob)
}
