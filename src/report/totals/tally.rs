//! Decides which fixes of a batch are counted, and adds each to the charts.

use std::collections::{BTreeMap, BTreeSet};

use super::chart::Chart;
use super::lifetimes::{BugLifetime, lifetime_chart};
use super::ranking::BugRanking;
use super::trend::{BugTrend, TrendPeriod};
use crate::base::error::Result;
use crate::data::{AnalysisRecord, Confidence, FileRoles, Id, RecordedCandidate, RecordedStatus, RefFilter};
use crate::render::counted;
use crate::repo::Repo;
use crate::stages::releases::{FirstRelease, FirstReleaseFinder};

/// Without its repository, an id is abbreviated to this many digits, which is enough for a very large history.
const SAFE_ID_DIGITS: usize = 12;

/// Says how one fix entered the totals, for its row on the HTML page.
#[derive(Default)]
pub struct CountedFix {
    /// Says why the charts leave the fix out, though it has an answer.
    pub left_out: Option<&'static str>,
    /// Says which release first had the bug, if that is known.
    pub shipped: Option<FirstRelease>,
    /// The files in which the bug lay.
    pub files: BTreeSet<String>,
}

/// The releases of one repository of the batch.
struct RepoReleases {
    repo_name: Option<String>,
    shipping: FirstReleaseFinder,
}

/// Adds up the best answers for a batch of fixes.
pub struct BugTotals {
    refs: RefFilter,
    roles: FileRoles,
    least_confidence: Confidence,
    /// Whether the answers below `least_confidence` still count in how long bugs lived and when they came.
    dates_every_answer: bool,
    /// The commits after which the range begins.
    range_starts: Vec<Id>,
    /// Holds the releases of only the latest repository, since a batch takes one repository after another.
    current_releases: Option<RepoReleases>,

    fix_count: usize,
    failed: usize,
    /// Counts the fixes that the start of the range already had, as a backport.
    backported: usize,
    /// Counts the answers below `least_confidence`.
    guesses: usize,
    /// Counts the bugs that were fixed before any release had them.
    unreleased: usize,
    answers_by_confidence: BTreeMap<Confidence, usize>,

    lifetimes: Vec<BugLifetime>,
    commits: BugRanking,
    files: BugRanking,
    releases: BugRanking,
    trend: BugTrend,
}

impl BugTotals {
    pub fn new(refs: RefFilter, roles: FileRoles, least_confidence: Confidence, range_starts: Vec<Id>) -> Self {
        Self {
            refs,
            roles,
            least_confidence,
            dates_every_answer: false,
            range_starts,
            current_releases: None,
            fix_count: 0,
            failed: 0,
            backported: 0,
            guesses: 0,
            unreleased: 0,
            answers_by_confidence: BTreeMap::new(),
            lifetimes: Vec::new(),
            commits: BugRanking::new("Commits that brought most", "commit", "commits"),
            files: BugRanking::new("Files that held most", "file", "files"),
            releases: BugRanking::new("Releases that first shipped most", "release", "releases"),
            trend: BugTrend::default(),
        }
    }

    /// Counts the dates of unsure answers too. Those are mostly the old bugs, so without them bugs seem short-lived.
    #[must_use]
    pub fn dating_every_answer(self) -> Self {
        Self { dates_every_answer: true, ..self }
    }

    /// Counts the best answer for a fix. Without its repository, nothing is known of releases.
    pub fn add(&mut self, record: &AnalysisRecord, repo: Option<&Repo>) -> Result<CountedFix> {
        let fix_index = self.fix_count;
        self.fix_count += 1;
        if record.status == RecordedStatus::Error {
            self.failed += 1;
            return Ok(CountedFix::default());
        }
        if let Some(repo) = repo
            && self.range_start_has_fix(repo, record)?
        {
            self.backported += 1;
            let left_out = Some("the start of the range already had this fix");
            return Ok(CountedFix { left_out, ..CountedFix::default() });
        }
        let Some(best) = record.answers().next() else { return Ok(CountedFix::default()) };
        let files = buggy_files(record, best, repo)?;
        let is_guess = best.confidence < self.least_confidence;
        if !is_guess || self.dates_every_answer {
            self.count_dates(record, best, fix_index);
        }
        if is_guess {
            self.guesses += 1;
            let reason = if self.dates_every_answer {
                "its answer is a guess, so only its dates count"
            } else {
                "its answer is a guess"
            };
            return Ok(CountedFix { left_out: Some(reason), shipped: None, files });
        }
        let shipped = match repo {
            Some(repo) => self.shipping(repo, record)?.first(repo, best.local_id(), record.fix.commit_id())?,
            None => None,
        };

        self.count_answer(record, best, repo, fix_index);
        for path in &files {
            self.files.add(None, with_repo_name(record, path), fix_index);
        }
        match &shipped {
            Some(FirstRelease::In(release)) => self.releases.add(None, with_repo_name(record, release), fix_index),
            Some(FirstRelease::Never) => self.unreleased += 1,
            None => {}
        }
        Ok(CountedFix { left_out: None, shipped, files })
    }

    /// Returns the releases of the record's repository, and reads them first if the previous record had another.
    fn shipping(&mut self, repo: &Repo, record: &AnalysisRecord) -> Result<&FirstReleaseFinder> {
        let releases = match self.current_releases.take() {
            Some(releases) if releases.repo_name == record.repo => releases,
            _ => RepoReleases {
                repo_name: record.repo.clone(),
                shipping: FirstReleaseFinder::new(repo, &self.refs, self.roles.clone(), &self.range_starts)?,
            },
        };
        Ok(&self.current_releases.insert(releases).shipping)
    }

    fn range_start_has_fix(&mut self, repo: &Repo, record: &AnalysisRecord) -> Result<bool> {
        let shipping = self.shipping(repo, record)?;
        match record.fix.commit_id() {
            Some(fix) => shipping.was_fixed_before_range(repo, fix),
            None => Ok(false),
        }
    }

    fn count_dates(&mut self, record: &AnalysisRecord, best: &RecordedCandidate, fix_index: usize) {
        if let Some(seconds) = record.lifetime() {
            self.lifetimes.push(BugLifetime { seconds, fix_index });
        }
        if let Some(introduced) = &best.date
            && let Some(fixed) = &record.fix.date
        {
            self.trend.add(introduced.day, fixed.day, fix_index);
        }
    }

    /// Counts the answer's confidence and its commit.
    fn count_answer(
        &mut self,
        record: &AnalysisRecord,
        best: &RecordedCandidate,
        repo: Option<&Repo>,
        fix_index: usize,
    ) {
        *self.answers_by_confidence.entry(best.confidence).or_default() += 1;
        let culprit = best.id.id();
        let short_id = match repo {
            Some(repo) => repo.abbreviate(culprit, None),
            None => culprit.to_hex_with_len(SAFE_ID_DIGITS).to_string(),
        };
        self.commits.add(Some(short_id), with_repo_name(record, &best.subject), fix_index);
    }

    /// Returns the charts that have something to say.
    pub fn charts(&self) -> Vec<Chart> {
        let mut release_chart = self.releases.chart();
        if self.unreleased > 0 {
            release_chart.notes.push(format!("{} in no release", counted(self.unreleased, "bug was", "bugs were")));
        }
        let mut charts = Vec::from_iter(lifetime_chart(&self.lifetimes));
        charts.extend([self.commits.chart(), self.files.chart(), release_chart]);
        charts.retain(|chart| !chart.bars.is_empty() || !chart.notes.is_empty());
        charts
    }

    pub fn trend_periods(&self) -> Vec<TrendPeriod> {
        self.trend.periods()
    }

    /// Returns the totals in words, such as `12 fixes, 9 traced to 8 commits (5 high, 4 medium confidence), 1 failed`.
    pub fn sentence(&self) -> String {
        let mut levels = Vec::new();
        for level in [Confidence::High, Confidence::Medium, Confidence::Low] {
            if level >= self.least_confidence {
                levels.push(format!("{} {}", self.answers_by_confidence.get(&level).unwrap_or(&0), level.name()));
            }
        }
        let fixes = counted(self.fix_count - self.backported, "fix", "fixes");
        let traced: usize = self.answers_by_confidence.values().sum();
        let commits = counted(self.commits.entry_count(), "commit", "commits");
        let failed = if self.failed > 0 { format!(", {} failed", self.failed) } else { String::new() };
        format!("{fixes}, {traced} traced to {commits} ({} confidence){failed}", levels.join(", "))
    }

    /// Returns a sentence for each kind of fix that was not counted.
    pub fn omissions(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        if self.guesses > 0 {
            let guesses = counted(self.guesses, "answer", "answers");
            let level = self.least_confidence.name();
            sentences.push(format!("Not counted: {guesses} below {level} confidence (see --min-confidence)"));
            if self.dates_every_answer {
                sentences
                    .push("Unsure answers do count in how long bugs lived, as old bugs are harder to trace".into());
            }
        }
        if self.backported > 0 {
            let fixes = counted(self.backported, "more fix", "more fixes");
            sentences.push(format!("Not counted: {fixes} that the start of the range already had as a backport"));
        }
        sentences
    }
}

/// Puts the repository's name before a label, in a batch over several repositories.
fn with_repo_name(record: &AnalysisRecord, label: &str) -> String {
    match &record.repo {
        Some(repo_name) => format!("{repo_name}: {label}"),
        None => label.to_owned(),
    }
}

/// Returns the files in which the bug lay. They have their names at the time of the fix where those are known, or else
/// their names in the culprit. When neither is known, they are all the files that the fix changes.
fn buggy_files(record: &AnalysisRecord, best: &RecordedCandidate, repo: Option<&Repo>) -> Result<BTreeSet<String>> {
    if !best.lines.is_empty() {
        return Ok(best.lines.iter().map(|line| line.path.clone()).collect());
    }
    if best.culprit_paths.is_empty()
        && let Some(repo) = repo
        && let Some(fix) = record.fix.commit_id()
    {
        return Ok(repo.changes(fix)?.iter().map(|change| change.path().to_string()).collect());
    }
    Ok(best.culprit_paths.iter().cloned().collect())
}
