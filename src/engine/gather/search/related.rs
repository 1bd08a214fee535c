//! Files that define or call what the fix uses.
//!
//! Searching a whole tree for each fix would cost more than all the rest. The files that changed together with the
//! fixed ones, and their namesakes and neighbours, hold most definitions and callers.

use std::collections::BTreeMap;

use super::Searcher;
use crate::base::error::{Result, unless_damaged};
use crate::data::{File, FileVersion, Path};
use crate::engine::gather::case::{Case, Findings, Name, Profile, Touch};
use crate::text::syntax::{Language, lines_with_word};

const NAMES: usize = 8;
/// Revisions of the fixed files whose other files are counted, and the most files that such a commit may have.
const COMPANION_COMMITS: usize = 40;
const COMPANION_FILES: usize = 25;
const FILES_OPENED: usize = 24;
const FILES_FOLLOWED: usize = 4;
const REVISIONS: usize = 25;

impl Searcher {
    pub(super) fn search_related(
        &self,
        case: &Case<'_>,
        profile: &Profile,
        horizon: u32,
        findings: &mut Findings,
    ) -> Result<()> {
        let telling = |name: &&Name| {
            name.text.len() > 4
                && name.occurrences <= 12
                && (name.gained || name.lost || name.is_fixed_function || name.in_message)
        };
        let mut names: Vec<&Name> = profile.names.iter().filter(telling).collect();
        names.sort_by_key(|name| (!name.in_message, std::cmp::Reverse(name.text.len())));
        names.truncate(NAMES);
        if names.is_empty() {
            return Ok(());
        }
        let mut holders: Vec<(Vec<usize>, File)> = Vec::new();
        let files = companions(case, profile, findings)?;
        case.repo.prefetch(files.iter().map(|file| file.blob))?;
        for file in files {
            // These files are only leads, so one that cannot be read is passed over.
            let Ok(text) = case.repo.text(file.blob) else { continue };
            let holds =
                |&index: &usize| lines_with_word(&text, 0..u32::MAX, names[index].text.as_bytes()).next().is_some();
            holders.push(((0..names.len()).filter(holds).collect(), file));
        }
        let spread = |name: &usize| holders.iter().filter(|(held, _)| held.contains(name)).count() as f32;
        let mut ranked: Vec<(f32, &File)> =
            holders.iter().map(|(held, file)| (held.iter().map(|name| 1.0 / spread(name)).sum(), file)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let starts: Vec<FileVersion> = ranked
            .iter()
            .filter(|(score, _)| *score >= 0.25)
            .take(FILES_FOLLOWED)
            .map(|(_, file)| FileVersion::of(case.parent, file))
            .collect();
        case.repo.prefetch_histories_within(&starts, horizon)?;
        for start in &starts {
            for (rank, step) in case.repo.file_history(start).within(horizon).take(REVISIONS).enumerate() {
                let Some((distance, revision)) = unless_damaged(step)? else { break };
                if revision.parents.len() <= 1 {
                    let touch =
                        self.touch(case.repo, profile, revision.version.commit, revision.change(), distance, rank);
                    let touches_a_name =
                        |touch: &Touch| names.iter().any(|name| touch.digest.names.get(name.key) != (0, 0));
                    findings.touches.extend(unless_damaged(touch)?.filter(touches_a_name));
                }
            }
        }
        Ok(())
    }
}

/// Likely holders of definitions and callers, likeliest first.
fn companions(case: &Case<'_>, profile: &Profile, findings: &Findings) -> Result<Vec<File>> {
    let mut votes: BTreeMap<Path, f32> = BTreeMap::new();
    let near_the_fix =
        |touch: &&Touch| touch.rank < 10 || touch.local.as_ref().is_some_and(|local| !local.functions.is_empty());
    for touch in findings.touches.iter().filter(near_the_fix).take(COMPANION_COMMITS) {
        let changes = case.repo.changes(touch.commit)?;
        for change in changes.iter().filter(|_| changes.len() <= COMPANION_FILES) {
            *votes.entry(change.path().clone()).or_default() += 1.0 / (changes.len() as f32).sqrt();
        }
    }
    let fixed: Vec<&File> = profile.files.iter().filter_map(|&index| case.files[index].change.old.as_ref()).collect();
    let stem = |path: &Path| path.file_name().split(|&byte| byte == b'.').next().unwrap_or_default().to_vec();
    for file in fixed.iter().take(2) {
        for sibling in case.repo.files_beside(case.parent, &file.path)? {
            let named = profile
                .message
                .shares_any(&crate::text::message::Words::of_names([&stem(&sibling.path)[..]].into_iter()));
            *votes.entry(sibling.path.clone()).or_default() += if stem(&sibling.path) == stem(&file.path) {
                5.0
            } else if named {
                0.5
            } else {
                0.01
            };
        }
    }
    let is_kin =
        |path: &Path| fixed.iter().any(|file| Language::of(&file.path).family() == Language::of(path).family());
    let mut ranked: Vec<(Path, f32)> =
        votes.into_iter().filter(|(path, _)| is_kin(path) && fixed.iter().all(|file| file.path != *path)).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    ranked.iter().take(FILES_OPENED).filter_map(|(path, _)| case.repo.file_at(case.parent, path).transpose()).collect()
}
