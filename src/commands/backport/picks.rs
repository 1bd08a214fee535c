//! Cherry-picks tried in memory, so that nothing is written to the repository.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::error::Result;
use crate::data::{Change, File, FileVersion, Id, Path};
use crate::repo::Repo;
use crate::text::lines::{Text, merge};

/// Files of a folder that are looked for under other names, to learn whether the folder has moved.
const NEIGHBOURS_TRIED: usize = 10;

#[derive(Clone)]
struct Content {
    blob: Id,
    /// For a merged file, which the repository does not have.
    merged: Option<Arc<Text>>,
}

pub struct Conflict {
    pub path: Path,
    /// The file before the pick, and its lines that are at odds.
    pub place: Option<(FileVersion, Vec<Range<u32>>)>,
}

pub enum Tried {
    Applied,
    /// It applies, and changes nothing.
    Empty,
    Conflicts(Vec<Conflict>),
}

/// A branch with some commits picked onto it.
#[derive(Clone)]
pub struct Draft<'a> {
    repo: &'a Repo,
    tip: Id,
    /// `None` for a deleted file.
    changed: FxHashMap<Path, Option<Content>>,
    moved_submodules: Vec<Path>,
    pub picked: Vec<Id>,
}

/// The files that one change writes, or its conflict.
type Written = std::result::Result<Vec<(Path, Option<Content>)>, Conflict>;

impl<'a> Draft<'a> {
    pub fn new(repo: &'a Repo, tip: Id) -> Self {
        Self { repo, tip, changed: FxHashMap::default(), moved_submodules: Vec::new(), picked: Vec::new() }
    }

    /// A pick with conflicts leaves the draft as it was.
    pub fn pick(&mut self, id: Id) -> Result<Tried> {
        let (base, changes) = (self.repo.parents(id)?.first().copied(), self.repo.patch(id)?.changes);
        let (mut written, mut conflicts) = (Vec::new(), Vec::new());
        for change in &changes {
            match self.apply(change, base, id)? {
                Ok(files) => written.extend(files),
                Err(conflict) => conflicts.push(conflict),
            }
        }
        let submodules = base.map(|base| self.repo.moved_submodules(base, id)).transpose()?.unwrap_or_default();
        if let Some(base) = base.filter(|_| !submodules.is_empty()) {
            let apart = [self.repo.moved_submodules(base, self.tip)?, self.moved_submodules.clone()].concat();
            let at_odds = submodules.iter().filter(|path| apart.contains(path));
            conflicts.extend(at_odds.map(|path| Conflict { path: path.clone(), place: None }));
        }
        if !conflicts.is_empty() {
            return Ok(Tried::Conflicts(conflicts));
        }
        self.picked.push(id);
        // The same content on both sides of a change means that only the mode differs.
        let blob = |side: &Option<File>| side.as_ref().map(|file| file.blob);
        let mut differs = !submodules.is_empty() || changes.iter().any(|change| blob(&change.old) == blob(&change.new));
        self.moved_submodules.extend(submodules);
        for (path, content) in written {
            differs |= self.file(&path)?.map(|own| own.blob) != content.as_ref().map(|new| new.blob);
            self.changed.insert(path, content);
        }
        Ok(if differs { Tried::Applied } else { Tried::Empty })
    }

    fn file(&self, path: &Path) -> Result<Option<Content>> {
        match self.changed.get(path) {
            Some(content) => Ok(content.clone()),
            None => Ok(self.repo.file_at(self.tip, path)?.map(|file| Content { blob: file.blob, merged: None })),
        }
    }

    fn apply(&self, change: &Change, base: Option<Id>, id: Id) -> Result<Written> {
        let stored = |file: &File| Content { blob: file.blob, merged: None };
        let (Some(old), Some(base)) = (&change.old, base) else {
            let (path, content) = (change.path().clone(), change.new.as_ref().map(stored));
            let fits = match self.file(&path)? {
                Some(own) => content.as_ref().is_some_and(|new| new.blob == own.blob),
                None => self.has_room_for(&path, base)?,
            };
            return Ok(if fits { Ok(vec![(path, content)]) } else { Err(Conflict { path, place: None }) });
        };
        let version = FileVersion::of(base, old);
        let conflict = |lines| Ok(Err(Conflict { path: old.path.clone(), place: Some((version.clone(), lines)) }));
        let everywhere = || conflict(std::iter::once(0..u32::MAX / 2).collect());
        let own_path = match self.file(&old.path)? {
            None => self.repo.renamed_from(self.tip, &version)?.map_or(old.path.clone(), |moved| moved.path),
            Some(_) => old.path.clone(),
        };
        let (new, own) = match (&change.new, self.file(&own_path)?) {
            (None, None) => return Ok(Ok(Vec::new())),
            (None, Some(own)) if own.blob == old.blob && own_path == old.path => return Ok(Ok(vec![(own_path, None)])),
            (None, Some(_)) | (Some(_), None) => return everywhere(),
            (Some(new), Some(own)) => (new, own),
        };
        let moves = new.path != old.path;
        if moves && (own_path != old.path || !self.can_move(old, new, base, id)?) {
            return everywhere();
        }
        let content = if own.blob == old.blob {
            stored(new)
        } else if [old.blob, own.blob].contains(&new.blob) {
            own
        } else {
            let ours = own.merged.map_or_else(|| self.repo.text(own.blob), Ok)?;
            let (before, theirs) = (self.repo.text(old.blob)?, self.repo.text(new.blob)?);
            if before.opaque.or(ours.opaque).or(theirs.opaque).is_some() {
                return everywhere();
            }
            match merge(&before, &ours, &theirs) {
                Ok(bytes) => Content { blob: self.repo.hash_of(&bytes)?, merged: Some(Arc::new(Text::new(bytes))) },
                Err(lines) => return conflict(lines),
            }
        };
        Ok(Ok(if moves {
            vec![(own_path, None), (new.path.clone(), Some(content))]
        } else {
            vec![(own_path, Some(content))]
        }))
    }

    /// Git stops at a new file whose name is a folder's, or whose folder the branch has under another name.
    fn has_room_for(&self, path: &Path, base: Option<Id>) -> Result<bool> {
        let inside = Path::new([path.bytes(), b"/."].concat());
        if !self.repo.files_beside(self.tip, &inside)?.is_empty() {
            return Ok(false);
        }
        let mut folder = path.folder();
        while let (Some(base), Some(name)) = (base, folder.strip_suffix(b"/")) {
            let probe = Path::new([folder, b"."].concat());
            let is_inside =
                |(own, content): (&Path, &Option<Content>)| content.is_some() && own.bytes().starts_with(folder);
            if !self.repo.files_beside(self.tip, &probe)?.is_empty() || self.changed.iter().any(is_inside) {
                break;
            }
            if self.file(&Path::new(name))?.is_some() {
                return Ok(false);
            }
            for neighbour in self.repo.files_beside(base, &probe)?.iter().take(NEIGHBOURS_TRIED) {
                if self.repo.renamed_from(self.tip, &FileVersion::of(base, neighbour))?.is_some() {
                    return Ok(false);
                }
            }
            folder = &name[..name.iter().rposition(|&byte| byte == b'/').map_or(0, |slash| slash + 1)];
        }
        Ok(true)
    }

    /// When a pick moves a whole folder, git stops at the files that only the branch has there.
    fn can_move(&self, old: &File, new: &File, base: Id, id: Id) -> Result<bool> {
        if self.file(&new.path)?.is_some() || !self.has_room_for(&new.path, Some(base))? {
            return Ok(false);
        }
        if !self.repo.files_beside(id, &old.path)?.is_empty() {
            return Ok(true);
        }
        let known = self.repo.files_beside(base, &old.path)?;
        Ok(self
            .repo
            .files_beside(self.tip, &old.path)?
            .iter()
            .all(|own| known.iter().any(|file| file.path == own.path)))
    }
}
