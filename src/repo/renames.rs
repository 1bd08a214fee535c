//! Rename detection by git's rules: the same blob, else the same file name at 75%, else the best match from 50%.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Repo;
use crate::base::error::{Result, unless_damaged};
use crate::base::limits;
use crate::data::{Change, File, FileVersion, Id};
use crate::text::lines::Fingerprint;

const SIMILAR: f64 = 0.5;
const SIMILAR_WITH_SAME_NAME: f64 = 0.75;

impl Repo {
    /// The file that `parent` has in place of one it lacks.
    pub fn renamed_from(&self, parent: Id, version: &FileVersion) -> Result<Option<File>> {
        self.caches.renames.get_or((parent, version.commit, version.path.clone()), || {
            let changes = self.changes_between(Some(parent), version.commit)?;
            let sources: Vec<&File> =
                changes.iter().filter(|change| change.new.is_none()).filter_map(|change| change.old.as_ref()).collect();
            let target = File { path: version.path.clone(), blob: version.blob };
            let (pairs, _) = self.match_files(&sources, &[&target])?;
            Ok(pairs.first().map(|&(source, _)| sources[source].clone()))
        })
    }

    /// Joins deletions and additions that are renames. Also says whether the limit left inexact ones unlooked for.
    pub(super) fn pair_renames(&self, changes: &[Change]) -> Result<(Vec<Change>, bool)> {
        let mut sources: Vec<&File> =
            changes.iter().filter(|change| change.new.is_none()).filter_map(|change| change.old.as_ref()).collect();
        let mut targets: Vec<&File> =
            changes.iter().filter(|change| change.old.is_none()).filter_map(|change| change.new.as_ref()).collect();
        let (pairs, limited) = match unless_damaged(self.match_files(&sources, &targets))? {
            Some(matched) => matched,
            // A damaged file pairs with none. It fails only those who go on to read it.
            None => {
                [&mut sources, &mut targets]
                    .into_iter()
                    .for_each(|files| files.retain(|file| self.text(file.blob).is_ok()));
                self.match_files(&sources, &targets)?
            }
        };
        let source_of: FxHashMap<_, _> =
            pairs.iter().map(|&(source, target)| (&targets[target].path, sources[source])).collect();
        let renamed: rustc_hash::FxHashSet<_> = source_of.values().map(|source| &source.path).collect();
        let kept = changes.iter().filter(|change| !renamed.contains(change.path()));
        let paired = kept.map(|change| match source_of.get(change.path()) {
            Some(&source) => Change { old: Some(source.clone()), new: change.new.clone() },
            None => change.clone(),
        });
        Ok((paired.collect(), limited))
    }

    fn match_files(&self, sources: &[&File], targets: &[&File]) -> Result<(Vec<(usize, usize)>, bool)> {
        let mut matching = Matching {
            pairs: Vec::new(),
            source_free: vec![true; sources.len()],
            target_free: vec![true; targets.len()],
        };
        let same_name =
            |source: usize, target: usize| sources[source].path.file_name() == targets[target].path.file_name();
        let mut by_blob: FxHashMap<Id, Vec<usize>> = FxHashMap::default();
        sources.iter().enumerate().for_each(|(index, source)| by_blob.entry(source.blob).or_default().push(index));
        for (target, file) in targets.iter().enumerate() {
            // Git too gives up looking for a namesake after a hundred identical files.
            let identical = by_blob.get_mut(&file.blob).filter(|identical| !identical.is_empty());
            if let Some(identical) = identical {
                let at = identical.iter().take(100).position(|&source| same_name(source, target)).unwrap_or(0);
                matching.join(identical.remove(at), target);
            }
        }
        let (left_sources, left_targets) = (free(&matching.source_free), free(&matching.target_free));
        if left_sources.is_empty() || left_targets.is_empty() {
            return Ok((matching.pairs, false));
        }
        if left_sources.len() * left_targets.len() > limits::RENAME_PAIRS {
            return Ok((matching.pairs, true));
        }
        self.prefetch(
            left_sources.iter().map(|&at| sources[at].blob).chain(left_targets.iter().map(|&at| targets[at].blob)),
        )?;
        for &target in &left_targets {
            let namesakes: Vec<usize> =
                left_sources.iter().copied().filter(|&source| same_name(source, target)).collect();
            if let [source] = namesakes[..]
                && self.similarity(sources[source].blob, targets[target].blob)? >= SIMILAR_WITH_SAME_NAME
            {
                matching.join(source, target);
            }
        }
        let sized = |files: &[&File], free: Vec<usize>| {
            free.into_iter().map(|at| Ok((at, self.blob_size(files[at].blob)?))).collect::<Result<Vec<_>>>()
        };
        let left_targets = sized(targets, free(&matching.target_free))?;
        let left_sources =
            if left_targets.is_empty() { Vec::new() } else { sized(sources, free(&matching.source_free))? };
        let mut scored = Vec::new();
        for &(target, target_size) in &left_targets {
            for &(source, _) in
                left_sources.iter().filter(|(_, size)| 2 * target_size.min(*size) >= target_size.max(*size))
            {
                let score = self.similarity(sources[source].blob, targets[target].blob)?;
                if score >= SIMILAR {
                    scored.push((score, same_name(source, target), source, target));
                }
            }
        }
        scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
        scored.into_iter().for_each(|(_, _, source, target)| matching.join(source, target));
        Ok((matching.pairs, false))
    }

    fn similarity(&self, a: Id, b: Id) -> Result<f64> {
        let fingerprint = |blob: Id| {
            self.caches.fingerprints.get_or(blob, || Ok(Arc::new(Fingerprint::new(self.text(blob)?.bytes()))))
        };
        Ok(fingerprint(a)?.similarity(&*fingerprint(b)?))
    }
}

struct Matching {
    pairs: Vec<(usize, usize)>,
    source_free: Vec<bool>,
    target_free: Vec<bool>,
}

impl Matching {
    fn join(&mut self, source: usize, target: usize) {
        if self.source_free[source] && self.target_free[target] {
            (self.source_free[source], self.target_free[target]) = (false, false);
            self.pairs.push((source, target));
        }
    }
}

fn free(flags: &[bool]) -> Vec<usize> {
    (0..flags.len()).filter(|&at| flags[at]).collect()
}
