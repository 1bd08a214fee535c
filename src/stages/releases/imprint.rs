//! The marks that a change leaves in the code, and how many of them another commit's tree bears.

use std::cell::{OnceCell, RefCell};

use rustc_hash::FxHashMap;

use super::Scene;
use super::sites::{Code, Edit, Seen};
use crate::base::error::Result;
use crate::data::{Change, File, FileRole, FileVersion, Id, Path};
use crate::repo::Repo;
use crate::text::syntax::Language;

/// A larger change is known by its first files, and a file by its first hunks.
const MOST_FILES: usize = 40;
const MOST_SITES: usize = 100;

/// The weight of a change's sites, by what a tree has there.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Reading {
    pub old: usize,
    pub new: usize,
    pub neither: usize,
    /// The file is not there.
    pub missing: usize,
    /// Of `old`: where the change takes lines away, and does not only add some.
    pub removed: usize,
}

impl Reading {
    pub fn total(self) -> usize {
        self.old + self.new + self.neither + self.missing
    }

    pub fn is_applied(self) -> bool {
        self.old == 0 && self.new > 0 && 4 * self.new >= 3 * self.total()
    }

    pub fn is_wholly_old(self) -> bool {
        self.old > 0 && self.old == self.total()
    }

    pub fn is_mostly_old(self) -> bool {
        self.old > 0 && self.new == 0 && 2 * self.old >= self.total()
    }

    pub fn is_missing(self) -> bool {
        self.missing > 0 && self.missing == self.total()
    }
}

struct Marked {
    edit: Edit,
    change: Change,
    /// Names that the file is known to have elsewhere.
    aliases: RefCell<Vec<Path>>,
    older_names: OnceCell<Vec<Path>>,
    readings: RefCell<FxHashMap<Id, Vec<Seen>>>,
}

pub struct Imprint<'a> {
    repo: &'a Repo,
    /// The commit that the change was made to.
    pub base: Option<Id>,
    files: Vec<Marked>,
}

impl<'a> Imprint<'a> {
    /// Tests and documentation count only when no source changes, and new files only when no old one does.
    pub fn new(scene: Scene<'a>, base: Option<Id>, changes: &[Change]) -> Result<Self> {
        let is_source = |change: &Change| scene.roles.of(change.path()) == FileRole::Source;
        let is_edit = |change: &Change| change.old.is_some() && change.new.is_some();
        let mut imprint = Self { repo: scene.repo, base, files: Vec::new() };
        for (source, edits, code_only) in
            [(true, true, true), (true, false, true), (false, true, true), (false, false, false)]
        {
            let chosen = changes.iter().filter(|change| (!source || is_source(change)) && (!edits || is_edit(change)));
            let chosen: Vec<&Change> = chosen.take(MOST_FILES).collect();
            scene.repo.prefetch_changes(chosen.iter().copied())?;
            for change in chosen {
                imprint.mark(change, code_only)?;
            }
            if !imprint.files.is_empty() {
                break;
            }
        }
        Ok(imprint)
    }

    /// What a culprit did to the files that its fix changes or, if nothing, to any.
    pub fn of_culprit(scene: Scene<'a>, culprit: Id, fix: &Imprint<'_>) -> Result<Self> {
        let (changes, base) = (scene.repo.patch(culprit)?.changes, scene.repo.parents(culprit)?.first().copied());
        let mut imprint = Self { repo: scene.repo, base, files: Vec::new() };
        for with_older_names in [false, true] {
            for fixed in &fix.files {
                let mut names = fixed.known_names();
                if with_older_names {
                    names.extend_from_slice(fix.older_names(fixed)?);
                }
                if let Some(change) = changes.iter().find(|change| names.contains(change.path()))
                    && let Some(marked) = imprint.mark(change, true)?
                {
                    marked.aliases.replace(names);
                }
            }
            if !imprint.files.is_empty() {
                return Ok(imprint);
            }
        }
        Self::new(scene, base, &changes)
    }

    fn mark(&mut self, change: &Change, code_only: bool) -> Result<Option<&Marked>> {
        let text = |side: &Option<File>| side.as_ref().map(|file| self.repo.text(file.blob)).transpose();
        let (before, after) = (text(&change.old)?.unwrap_or_default(), text(&change.new)?.unwrap_or_default());
        if before.opaque.or(after.opaque).is_some() {
            return Ok(None);
        }
        let mut edit = Edit::new(Language::of(change.path()), Code::new(before), Code::new(after), code_only);
        edit.sites.truncate(MOST_SITES);
        if edit.sites.is_empty() {
            return Ok(None);
        }
        let (aliases, older_names, readings) = Default::default();
        self.files.push(Marked { edit, change: change.clone(), aliases, older_names, readings });
        Ok(self.files.last())
    }

    /// Forgets the sites whose new lines this commit no longer has.
    pub fn keep_survivors(&mut self, commit: Id) -> Result<()> {
        for at in 0..self.files.len() {
            let mut seen = self.see(&self.files[at], commit)?.unwrap_or_default().into_iter();
            self.files[at].edit.sites.retain(|_| seen.next() == Some(Seen::New));
            self.files[at].readings.take();
        }
        self.files.retain(|file| !file.edit.sites.is_empty());
        Ok(())
    }

    pub fn read(&self, commit: Id) -> Result<Reading> {
        let mut reading = Reading::default();
        for file in &self.files {
            let seen = self.see(file, commit)?;
            for (at, site) in file.edit.sites.iter().enumerate() {
                let weight = site.weight();
                match seen.as_ref().map(|seen| seen[at]) {
                    None => reading.missing += weight,
                    Some(Seen::Neither) => reading.neither += weight,
                    Some(Seen::New) => reading.new += weight,
                    Some(Seen::Old) => {
                        reading.old += weight;
                        reading.removed += if site.removes() { weight } else { 0 };
                    }
                }
            }
        }
        Ok(reading)
    }

    /// `None` when the commit lacks a file that both sides of the change have.
    fn see(&self, file: &Marked, commit: Id) -> Result<Option<Vec<Seen>>> {
        let all = |seen: Seen| Ok(Some(vec![seen; file.edit.sites.len()]));
        let blob = self.locate(file, commit)?.map(|found| found.blob);
        match blob {
            _ if blob == file.change.new.as_ref().map(|new| new.blob) => all(Seen::New),
            _ if blob == file.change.old.as_ref().map(|old| old.blob) => all(Seen::Old),
            None => Ok(None),
            Some(blob) => {
                if !file.readings.borrow().contains_key(&blob) {
                    let seen = file.edit.read(&Code::new(self.repo.text(blob)?));
                    file.readings.borrow_mut().insert(blob, seen);
                }
                Ok(file.readings.borrow().get(&blob).cloned())
            }
        }
    }

    fn locate(&self, file: &Marked, commit: Id) -> Result<Option<File>> {
        let first = |names: &[Path]| names.iter().find_map(|name| self.repo.file_at(commit, name).transpose());
        match first(&file.known_names()) {
            None => first(self.older_names(file)?),
            found => found,
        }
        .transpose()
    }

    fn older_names<'f>(&self, file: &'f Marked) -> Result<&'f [Path]> {
        if let Some(names) = file.older_names.get() {
            return Ok(names);
        }
        let mut names = Vec::new();
        if let Some(start) = self.start(file) {
            for step in self.repo.file_history(&start) {
                let path = &step?.1.version.path;
                if !names.contains(path) {
                    names.push(path.clone());
                }
            }
        }
        Ok(file.older_names.get_or_init(|| names))
    }

    fn start(&self, file: &Marked) -> Option<FileVersion> {
        Some(FileVersion::of(self.base?, file.change.old.as_ref()?))
    }

    /// Looks through a commit's whole tree for the files that it lacks, which may have moved on its own line.
    pub fn follow_moves(&self, commit: Id) -> Result<()> {
        for file in &self.files {
            if let (None, Some(start)) = (self.locate(file, commit)?, self.start(file)) {
                file.aliases.borrow_mut().extend(self.repo.renamed_from(commit, &start)?.map(|moved| moved.path));
            }
        }
        Ok(())
    }

    /// One of the changed files, and that file in each of the commits that has it.
    pub fn witness(&self, commits: &[Id]) -> Result<Option<(&Change, Vec<FileVersion>)>> {
        let Some(file) = self.files.iter().find(|file| file.change.new.is_some()) else { return Ok(None) };
        let mut versions = Vec::new();
        for &commit in commits {
            versions.extend(self.locate(file, commit)?.map(|found| FileVersion::of(commit, &found)));
        }
        Ok(Some((&file.change, versions)))
    }

    /// In a partial clone, one fetch for all that reading these commits needs.
    pub fn prefetch(&self, commits: &[Id]) -> Result<()> {
        let mut blobs = Vec::new();
        for file in self.files.iter().filter(|_| self.repo.is_partial()) {
            for &commit in commits {
                blobs.extend(self.locate(file, commit)?.map(|found| found.blob));
            }
        }
        self.repo.prefetch(blobs)
    }
}

impl Marked {
    fn known_names(&self) -> Vec<Path> {
        let own = [&self.change.new, &self.change.old].into_iter().flatten().map(|file| file.path.clone());
        own.chain(self.aliases.borrow().iter().cloned()).collect()
    }
}
