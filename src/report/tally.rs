//! Totals over a batch, for `--summary` and the HTML page. People are deliberately not counted.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::trend::Trend;
use crate::base::error::Result;
use crate::data::{Confidence, DAY, Id, Outcome, RecordedCandidate, RefFilter, Saved};
use crate::render::counted;
use crate::repo::Repo;
use crate::stages::releases::{Shipped, Shipping};

/// Each bin, and the days at which the next begins.
const LIFETIMES: [(&str, i64); 8] = [
    ("under a day", 1),
    ("a day to a week", 7),
    ("a week to a month", 30),
    ("1 to 3 months", 91),
    ("3 months to a year", 365),
    ("1 to 3 years", 3 * 365),
    ("3 to 10 years", 10 * 365),
    ("10 years or more", i64::MAX / DAY),
];
const TOP: usize = 10;
/// More entries than this with one bug each rank nothing.
const MOST_SINGLES: usize = 3;

#[derive(Serialize)]
pub struct Bar {
    /// A commit's abbreviated id, where the label is its subject.
    pub id: Option<String>,
    pub label: String,
    pub count: usize,
    /// The fixes that it counts, by their turn.
    pub fixes: Vec<usize>,
}

#[derive(Serialize)]
pub struct Chart {
    pub title: String,
    pub bars: Vec<Bar>,
    /// What the bars leave out.
    pub notes: Vec<String>,
}

/// The turns of the fixes, by a bar's id and label.
type Ranking = BTreeMap<(Option<String>, String), Vec<usize>>;

/// What became of one fix.
#[derive(Default)]
pub struct Entry {
    /// Why the charts leave it out, though it has an answer.
    pub left_out: Option<&'static str>,
    pub shipped: Option<Shipped>,
    pub files: BTreeSet<String>,
}

pub struct Tally {
    refs: RefFilter,
    least: Confidence,
    /// The commits after which the range begins.
    starts: Vec<Id>,
    turn: usize,
    failed: usize,
    backported: usize,
    guesses: usize,
    answered: BTreeMap<Confidence, usize>,
    /// Seconds, with the fix's turn.
    lifetimes: Vec<(i64, usize)>,
    commits: Ranking,
    files: Ranking,
    releases: Ranking,
    unreleased: usize,
    pub trend: Trend,
    /// Of the repository that came last.
    shipping: Option<(Option<String>, Shipping)>,
}

impl Tally {
    pub fn new(refs: RefFilter, least: Confidence, starts: Vec<Id>) -> Self {
        Self {
            refs,
            least,
            starts,
            turn: 0,
            failed: 0,
            backported: 0,
            guesses: 0,
            answered: BTreeMap::new(),
            lifetimes: Vec::new(),
            commits: Ranking::new(),
            files: Ranking::new(),
            releases: Ranking::new(),
            unreleased: 0,
            trend: Trend::default(),
            shipping: None,
        }
    }

    /// Counts the fix's best answer. Without its repository, nothing is known of releases.
    pub fn add(&mut self, saved: &Saved, repo: Option<&Repo>) -> Result<Entry> {
        let (turn, fix) = (self.turn, saved.fix.id.map(|id| id.0));
        self.turn += 1;
        if saved.status == Outcome::Error {
            self.failed += 1;
            return Ok(Entry::default());
        }
        if let Some(repo) = repo.filter(|_| self.shipping.as_ref().is_none_or(|(name, _)| *name != saved.repo)) {
            self.shipping = Some((saved.repo.clone(), Shipping::new(repo, &self.refs, &self.starts)?));
        }
        let shipping = repo.zip(self.shipping.as_ref().map(|(_, shipping)| shipping));
        if let (Some((repo, shipping)), Some(fix)) = (shipping, fix)
            && shipping.starts_have(repo, fix)?
        {
            self.backported += 1;
            return Ok(Entry { left_out: Some("the start of the range already had this fix"), ..Entry::default() });
        }
        let Some(best) = saved.answers().next() else { return Ok(Entry::default()) };
        let files = files(saved, best, repo)?;
        if best.confidence < self.least {
            self.guesses += 1;
            return Ok(Entry { left_out: Some("its answer is a guess"), files, shipped: None });
        }
        let shipped =
            shipping.map(|(repo, shipping)| shipping.first(repo, best.local_id(), fix)).transpose()?.flatten();

        *self.answered.entry(best.confidence).or_default() += 1;
        self.lifetimes.extend(saved.lifetime().map(|seconds| (seconds, turn)));
        if let (Some(introduced), Some(fixed)) = (&best.date, &saved.fix.date) {
            self.trend.add(introduced.day, fixed.day, turn);
        }
        let named = |name: &str| saved.repo.as_ref().map_or(name.to_owned(), |repo| format!("{repo}: {name}"));
        let id =
            repo.map_or_else(|| best.id.0.to_hex_with_len(12).to_string(), |repo| repo.abbreviate(best.id.0, None));
        self.commits.entry((Some(id), named(&best.subject))).or_default().push(turn);
        files.iter().for_each(|path| self.files.entry((None, named(path))).or_default().push(turn));
        match &shipped {
            Some(Shipped::In(release)) => self.releases.entry((None, named(release))).or_default().push(turn),
            Some(Shipped::Never) => self.unreleased += 1,
            None => {}
        }
        Ok(Entry { left_out: None, shipped, files })
    }

    pub fn charts(&self) -> Vec<Chart> {
        let mut releases = ranked("Releases that first shipped most", ["release", "releases"], &self.releases);
        if self.unreleased > 0 {
            releases.notes.push(format!("{} in no release", counted(self.unreleased, "bug was", "bugs were")));
        }
        let rankings = [
            ranked("Commits that brought most", ["commit", "commits"], &self.commits),
            ranked("Files that held most", ["file", "files"], &self.files),
            releases,
        ];
        let says_something = |chart: &Chart| !chart.bars.is_empty() || !chart.notes.is_empty();
        self.lifetime_chart().into_iter().chain(rankings.into_iter().filter(says_something)).collect()
    }

    fn lifetime_chart(&self) -> Option<Chart> {
        let mut sorted = self.lifetimes.clone();
        sorted.sort_unstable();
        let median = sorted.get(sorted.len() / 2)?.0.midpoint(sorted[(sorted.len() - 1) / 2].0);
        let mut rest = &sorted[..];
        let bars = LIFETIMES.map(|(label, days)| {
            let within;
            (within, rest) = rest.split_at(rest.partition_point(|(seconds, _)| *seconds < days * DAY));
            Bar {
                id: None,
                label: label.into(),
                count: within.len(),
                fixes: within.iter().map(|(_, turn)| *turn).collect(),
            }
        });
        let title = format!("How long the bugs lived (median {})", crate::render::duration(median));
        Some(Chart { title, bars: bars.into(), notes: Vec::new() })
    }

    /// `12 fixes, 9 traced to 8 commits (5 high, 4 medium confidence), 1 failed`
    pub fn sentence(&self) -> String {
        let levels =
            [Confidence::High, Confidence::Medium, Confidence::Low].into_iter().filter(|level| *level >= self.least);
        let levels: Vec<String> =
            levels.map(|level| format!("{} {}", self.answered.get(&level).unwrap_or(&0), level.name())).collect();
        format!(
            "{}, {} traced to {} ({} confidence){}",
            counted(self.turn - self.backported, "fix", "fixes"),
            self.answered.values().sum::<usize>(),
            counted(self.commits.len(), "commit", "commits"),
            levels.join(", "),
            if self.failed > 0 { format!(", {} failed", self.failed) } else { String::new() }
        )
    }

    /// A sentence for each kind of fix that is not counted.
    pub fn omissions(&self) -> Vec<String> {
        let guesses = counted(self.guesses, "answer", "answers");
        let backports = counted(self.backported, "more fix", "more fixes");
        let sentences = [
            (
                self.guesses,
                format!("Not counted: {guesses} below {} confidence (see --min-confidence)", self.least.name()),
            ),
            (
                self.backported,
                format!("Not counted: {backports} that the start of the range already had as a backport"),
            ),
        ];
        sentences.into_iter().filter(|(count, _)| *count > 0).map(|(_, sentence)| sentence).collect()
    }
}

/// Where the bug lay, by the fix's paths where they are known.
fn files(saved: &Saved, best: &RecordedCandidate, repo: Option<&Repo>) -> Result<BTreeSet<String>> {
    Ok(match (repo, saved.fix.id) {
        _ if !best.lines.is_empty() => best.lines.iter().map(|line| line.path.clone()).collect(),
        (Some(repo), Some(fix)) if best.culprit_paths.is_empty() => {
            repo.changes(fix.0)?.iter().map(|change| change.path().to_string()).collect()
        }
        _ => best.culprit_paths.iter().cloned().collect(),
    })
}

/// The list ends before a tie that it cannot show whole, since any part of that would be an arbitrary one.
fn ranked(title: &str, [one, many]: [&str; 2], ranking: &Ranking) -> Chart {
    let mut all: Vec<_> = ranking.iter().collect();
    all.sort_by_key(|(_, fixes)| Reverse(fixes.len()));
    let mut shown = 0;
    for tie in all.chunk_by(|a, b| a.1.len() == b.1.len()) {
        if shown + tie.len() > TOP || (tie[0].1.len() == 1 && tie.len() > MOST_SINGLES) {
            break;
        }
        shown += tie.len();
    }
    let (top, rest) = all.split_at(shown);
    let note = rest.first().map(|(_, most)| {
        let (lead, bound) = (
            if top.is_empty() { "" } else { "and " },
            if rest[rest.len() - 1].1.len() < most.len() { "at most " } else { "" },
        );
        format!("{lead}{} with {bound}{} each", counted(rest.len(), one, many), most.len())
    });
    let bars = top.iter().map(|((id, label), fixes)| Bar {
        id: id.clone(),
        label: label.clone(),
        count: fixes.len(),
        fixes: fixes.to_vec(),
    });
    Chart { title: title.into(), bars: bars.collect(), notes: note.into_iter().collect() }
}
