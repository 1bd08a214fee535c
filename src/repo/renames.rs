//! Rename detection by git's rules. A deleted and an added file are a rename when they have the same blob, or else the
//! same file name and 75% of their content, or else are the best match with at least 50%.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::caches::RenameKey;
use super::repository::Repo;
use crate::base::error::{Result, unless_damaged};
use crate::base::limits;
use crate::data::{Change, File, FileVersion, Id, Path};
use crate::text::lines::Fingerprint;

const MIN_SIMILARITY: f64 = 0.5;
const MIN_SIMILARITY_OF_NAMESAKES: f64 = 0.75;
/// Git too gives up looking for a file of the same name after this many identical ones.
const IDENTICAL_FILES_TRIED: usize = 100;

impl Repo {
    /// Returns the file of `parent` that was renamed to this version, or `None` when the version is a new file.
    pub fn renamed_from(&self, parent: Id, version: &FileVersion) -> Result<Option<File>> {
        let key = RenameKey { parent, commit: version.commit, path: version.path.clone() };
        self.caches.renames.get_or(key, || {
            let changes = self.changes_between(Some(parent), version.commit)?;
            let added = version.file();
            let matches = RenameMatcher::run(self, &deleted_files(&changes), &[&added])?;
            Ok(matches.renames.first().map(|rename| rename.source.clone()))
        })
    }

    /// Returns the changes with each deletion and addition that make a rename joined into one. The flag tells whether
    /// there were too many files to look for inexact renames.
    pub(super) fn pair_renames(&self, changes: &[Change]) -> Result<(Vec<Change>, bool)> {
        let matches = self.match_readable_files(deleted_files(changes), added_files(changes))?;
        let source_by_target: FxHashMap<&Path, &File> =
            matches.renames.iter().map(|rename| (&rename.target.path, rename.source)).collect();
        let source_paths: FxHashSet<&Path> = source_by_target.values().map(|source| &source.path).collect();
        let mut paired = Vec::new();
        for change in changes.iter().filter(|change| !source_paths.contains(change.path())) {
            paired.push(match source_by_target.get(change.path()) {
                Some(&source) => Change { old: Some(source.clone()), new: change.new.clone() },
                None => change.clone(),
            });
        }
        Ok((paired, matches.limit_reached))
    }

    /// Finds renames, but pairs a damaged file with none. Such a file fails only those who go on to read it.
    fn match_readable_files<'f>(
        &self,
        mut sources: Vec<&'f File>,
        mut targets: Vec<&'f File>,
    ) -> Result<RenameMatches<'f>> {
        if let Some(matches) = unless_damaged(RenameMatcher::run(self, &sources, &targets))? {
            return Ok(matches);
        }
        sources.retain(|file| self.text(file.blob).is_ok());
        targets.retain(|file| self.text(file.blob).is_ok());
        RenameMatcher::run(self, &sources, &targets)
    }

    fn fingerprint(&self, blob: Id) -> Result<Arc<Fingerprint>> {
        self.caches.fingerprints.get_or(blob, || Ok(Arc::new(Fingerprint::new(self.text(blob)?.bytes()))))
    }
}

fn deleted_files(changes: &[Change]) -> Vec<&File> {
    changes.iter().filter(|change| change.new.is_none()).filter_map(|change| change.old.as_ref()).collect()
}

fn added_files(changes: &[Change]) -> Vec<&File> {
    changes.iter().filter(|change| change.old.is_none()).filter_map(|change| change.new.as_ref()).collect()
}

/// A deleted file, and the added file that it became.
struct RenamedFile<'f> {
    source: &'f File,
    target: &'f File,
}

/// The renames that were found among some deleted and added files.
struct RenameMatches<'f> {
    renames: Vec<RenamedFile<'f>>,
    /// Tells whether there were too many files to look for inexact renames.
    limit_reached: bool,
}

/// A source and a target, by their positions, that are alike enough to be a rename.
struct SimilarPair {
    source: usize,
    target: usize,
    similarity: f64,
    has_same_name: bool,
}

/// Pairs deleted files, the *sources*, with added files, the *targets*. Each file is paired at most once.
struct RenameMatcher<'a, 'f> {
    repo: &'a Repo,
    sources: &'a [&'f File],
    targets: &'a [&'f File],
    is_source_paired: Vec<bool>,
    is_target_paired: Vec<bool>,
    renames: Vec<RenamedFile<'f>>,
}

impl<'a, 'f> RenameMatcher<'a, 'f> {
    fn run(repo: &'a Repo, sources: &'a [&'f File], targets: &'a [&'f File]) -> Result<RenameMatches<'f>> {
        let mut matcher = Self {
            repo,
            sources,
            targets,
            is_source_paired: vec![false; sources.len()],
            is_target_paired: vec![false; targets.len()],
            renames: Vec::new(),
        };
        matcher.pair_identical_files();
        let possible_pairs = unpaired(&matcher.is_source_paired).len() * unpaired(&matcher.is_target_paired).len();
        let limit_reached = possible_pairs > limits::RENAME_PAIRS;
        if possible_pairs > 0 && !limit_reached {
            matcher.prefetch_unpaired_files()?;
            matcher.pair_namesakes()?;
            matcher.pair_most_similar_files()?;
        }
        Ok(RenameMatches { renames: matcher.renames, limit_reached })
    }

    /// Pairs files with the same blob, and among those prefers the same file name.
    fn pair_identical_files(&mut self) {
        let mut sources_by_blob: FxHashMap<Id, Vec<usize>> = FxHashMap::default();
        for (source, file) in self.sources.iter().enumerate() {
            sources_by_blob.entry(file.blob).or_default().push(source);
        }
        for (target, file) in self.targets.iter().enumerate() {
            if let Some(identical) = sources_by_blob.get_mut(&file.blob)
                && !identical.is_empty()
            {
                let mut tried = identical.iter().take(IDENTICAL_FILES_TRIED);
                let choice = tried.position(|&source| self.has_same_name(source, target)).unwrap_or(0);
                self.pair(identical.remove(choice), target);
            }
        }
    }

    fn prefetch_unpaired_files(&self) -> Result<()> {
        let sources = unpaired(&self.is_source_paired).into_iter().map(|source| self.sources[source].blob);
        let targets = unpaired(&self.is_target_paired).into_iter().map(|target| self.targets[target].blob);
        self.repo.prefetch(sources.chain(targets))
    }

    /// Pairs each target with the only source of the same file name, if the two are much alike.
    fn pair_namesakes(&mut self) -> Result<()> {
        let sources = unpaired(&self.is_source_paired);
        for target in unpaired(&self.is_target_paired) {
            let namesakes: Vec<usize> =
                sources.iter().copied().filter(|&source| self.has_same_name(source, target)).collect();
            if let [source] = namesakes[..]
                && self.similarity(source, target)? >= MIN_SIMILARITY_OF_NAMESAKES
            {
                self.pair(source, target);
            }
        }
        Ok(())
    }

    /// Pairs the remaining files, the most similar first. The same file name settles a tie.
    fn pair_most_similar_files(&mut self) -> Result<()> {
        let mut pairs = self.similar_pairs()?;
        pairs.sort_by(|left, right| {
            right.similarity.total_cmp(&left.similarity).then(right.has_same_name.cmp(&left.has_same_name))
        });
        for pair in pairs {
            self.pair(pair.source, pair.target);
        }
        Ok(())
    }

    fn similar_pairs(&self) -> Result<Vec<SimilarPair>> {
        let targets = self.unpaired_with_sizes(self.targets, &self.is_target_paired)?;
        if targets.is_empty() {
            return Ok(Vec::new());
        }
        let sources = self.unpaired_with_sizes(self.sources, &self.is_source_paired)?;
        let mut pairs = Vec::new();
        for &(target, target_size) in &targets {
            for &(source, source_size) in &sources {
                // A file cannot share half of one that is more than twice its size, so neither needs to be read.
                if source_size.max(target_size) > 2 * source_size.min(target_size) {
                    continue;
                }
                let similarity = self.similarity(source, target)?;
                if similarity >= MIN_SIMILARITY {
                    let has_same_name = self.has_same_name(source, target);
                    pairs.push(SimilarPair { source, target, similarity, has_same_name });
                }
            }
        }
        Ok(pairs)
    }

    /// Returns the position and the size in bytes of each file that is still unpaired.
    fn unpaired_with_sizes(&self, files: &[&File], is_paired: &[bool]) -> Result<Vec<(usize, u64)>> {
        let positions = unpaired(is_paired).into_iter();
        positions.map(|position| Ok((position, self.repo.blob_size(files[position].blob)?))).collect()
    }

    fn has_same_name(&self, source: usize, target: usize) -> bool {
        self.sources[source].path.file_name() == self.targets[target].path.file_name()
    }

    fn similarity(&self, source: usize, target: usize) -> Result<f64> {
        let source = self.repo.fingerprint(self.sources[source].blob)?;
        let target = self.repo.fingerprint(self.targets[target].blob)?;
        Ok(source.similarity(&target))
    }

    /// Records a rename, unless either file is part of one already.
    fn pair(&mut self, source: usize, target: usize) {
        if !self.is_source_paired[source] && !self.is_target_paired[target] {
            self.is_source_paired[source] = true;
            self.is_target_paired[target] = true;
            self.renames.push(RenamedFile { source: self.sources[source], target: self.targets[target] });
        }
    }
}

/// Returns the positions of the files that are still unpaired.
fn unpaired(is_paired: &[bool]) -> Vec<usize> {
    (0..is_paired.len()).filter(|&position| !is_paired[position]).collect()
}
