//! Totals over a batch, for `--summary` and the HTML page. People are deliberately not counted.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Record;
use crate::data::{Confidence, DAY, Id, RefFilter, Status};
use crate::error::Result;
use crate::repo::Repo;

const LIFETIMES: [(&str, i64); 8] = [
    ("under a day", 1),
    ("under a week", 7),
    ("under a month", 30),
    ("under 3 months", 91),
    ("under a year", 365),
    ("under 3 years", 3 * 365),
    ("under 10 years", 10 * 365),
    ("longer", i64::MAX / DAY),
];
const TOP: usize = 10;

#[derive(Serialize)]
pub struct Bar {
    /// A commit's abbreviated id, where the label is its subject.
    pub id: Option<String>,
    pub label: String,
    pub count: usize,
}

#[derive(Serialize)]
pub struct Chart {
    pub title: String,
    pub bars: Vec<Bar>,
}

/// By a bar's id and label.
type Counts = BTreeMap<(Option<String>, String), usize>;
/// The tags, and the index of the first that holds each commit.
type FirstReleases = (Vec<String>, FxHashMap<Id, usize>);

#[derive(Default)]
pub struct Tally {
    refs: RefFilter,
    pub fixes: usize,
    pub failed: usize,
    /// Answers by confidence: low, medium, high.
    pub answered: [usize; 3],
    lifetimes: Vec<i64>,
    commits: Counts,
    files: Counts,
    releases: Counts,
    /// By repository.
    first_releases: BTreeMap<Option<String>, FirstReleases>,
}

impl Tally {
    pub fn new(refs: RefFilter) -> Self {
        Self { refs, ..Self::default() }
    }

    /// Counts the fix's best answer, and returns the release that first had it.
    pub fn add(&mut self, record: &Record<'_>) -> Result<Option<String>> {
        let analysis = record.analysis;
        self.fixes += 1;
        self.failed += usize::from(matches!(analysis.status, Status::Failed(_)));
        let (Some(repo), Some(best)) = (record.repo, analysis.answers().next()) else { return Ok(None) };
        self.answered[best.confidence() as usize] += 1;
        self.lifetimes.extend(analysis.lifetime());
        let named = |name: String| record.repo_name.map_or(name.clone(), |repo| format!("{repo}: {name}"));
        *self
            .commits
            .entry((Some(repo.abbreviate(best.commit.id, None)), named(best.commit.subject())))
            .or_default() += 1;
        let traced = analysis.trails.iter().map(|trail| &trail.anchor.spot.version.path);
        let mut paths: Vec<_> = if best.lines.is_empty() {
            traced.cloned().collect()
        } else {
            best.lines.iter().map(|(path, _)| path.clone()).collect()
        };
        if paths.is_empty() {
            paths = repo.patch_of(&analysis.fix)?.changes.iter().map(|change| change.path().clone()).collect();
        }
        paths.sort();
        paths.dedup();
        paths.iter().for_each(|path| *self.files.entry((None, named(path.to_string()))).or_default() += 1);
        let release = self.first_release(repo, record.repo_name, best.local_id())?;
        *self
            .releases
            .entry((None, named(release.clone().unwrap_or_else(|| "(in no release)".into()))))
            .or_default() += 1;
        Ok(release)
    }

    fn first_release(&mut self, repo: &Repo, repo_name: Option<&str>, commit: Id) -> Result<Option<String>> {
        let key = repo_name.map(str::to_owned);
        if !self.first_releases.contains_key(&key) {
            let tags = repo.tags(&self.refs)?;
            let firsts = repo.first_to_reach(&tags.iter().map(|tag| tag.commit).collect::<Vec<_>>())?;
            self.first_releases.insert(key.clone(), (tags.into_iter().map(|tag| tag.name).collect(), firsts));
        }
        let (names, firsts) = &self.first_releases[&key];
        Ok(firsts.get(&commit).map(|&index| names[index].clone()))
    }

    pub fn charts(&self) -> Vec<Chart> {
        let mut lifetimes = self.lifetimes.clone();
        lifetimes.sort_unstable();
        let Some(&median) = lifetimes.get(lifetimes.len() / 2) else { return Vec::new() };
        let mut counted = 0;
        let buckets = LIFETIMES.map(|(label, days)| {
            let count = lifetimes.partition_point(|&seconds| seconds < days * DAY) - counted;
            counted += count;
            Bar { id: None, label: label.into(), count }
        });
        let top = |title: &str, counts: &Counts| {
            let mut bars: Vec<Bar> = counts
                .iter()
                .map(|((id, label), &count)| Bar { id: id.clone(), label: label.clone(), count })
                .collect();
            bars.sort_by_key(|bar| std::cmp::Reverse(bar.count));
            bars.truncate(TOP);
            Chart { title: title.into(), bars }
        };
        vec![
            Chart {
                title: format!("How long the bugs lived (median {})", super::date::duration(median)),
                bars: buckets.into(),
            },
            top("Commits that brought most", &self.commits),
            top("Files that held most", &self.files),
            top("Releases that brought most", &self.releases),
        ]
    }

    /// `12 fixes, 11 traced to 9 commits (5 high, 4 medium, 2 low confidence)`
    pub fn sentence(&self) -> String {
        let of = |level: Confidence| self.answered[level as usize];
        let levels = format!(
            "{} high, {} medium, {} low confidence",
            of(Confidence::High),
            of(Confidence::Medium),
            of(Confidence::Low)
        );
        let failed = if self.failed > 0 { format!(", {} failed", self.failed) } else { String::new() };
        let (fixes, commits) =
            (super::counted(self.fixes, "fix", "fixes"), super::counted(self.commits.len(), "commit", "commits"));
        format!("{fixes}, {} traced to {commits} ({levels}){failed}", self.answered.iter().sum::<usize>())
    }
}
