//! The odds of every ancestor before any run: the ranking's, and a share for all that it did not name.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::search::Search;
use crate::base::error::{Error, Result};
use crate::data::{Analysis, Candidate, FileRole, FileRoles, Id, Path, Support};
use crate::repo::Repo;
use crate::text::message::Words;

/// However sure the ranking is, this share stays with the other commits.
const LEAST_OUTSIDE: f64 = 0.03;
/// Without a fix, the user's lines may be the wrong ones.
const TRUST_WITHOUT_FIX: f64 = 0.7;
/// Outside the candidates, a commit this far back is half as likely as the latest.
const HALVING_DISTANCE: f64 = 50.0;
/// A merge seldom brings a bug of its own.
const OF_A_MERGE: f64 = 0.1;
/// Once the unnamed commits hold this share of the odds, some more of them are read before each run.
const WORTH_READING: f64 = 0.3;
const READ_AT_ONCE: usize = 1500;

/// The ancestors of the commit that has the bug, numbered as the search needs them.
pub struct Field<'a> {
    repo: &'a Repo,
    roles: &'a FileRoles,
    pub ids: Vec<Id>,
    pub numbers: FxHashMap<Id, usize>,
    /// The part of each commit's odds that the ranking gave it.
    ranked: FxHashMap<usize, f64>,
    is_read: Vec<bool>,
    /// The files of the fix or the symptom, tests included, and the words that describe it.
    paths: Vec<Path>,
    words: Words,
}

impl<'a> Field<'a> {
    pub fn new(
        repo: &'a Repo,
        roles: &'a FileRoles,
        analysis: &Analysis,
        bad: Id,
        good: &[Id],
    ) -> Result<(Self, Search)> {
        let ids = children_first(repo, bad)?;
        let numbers: FxHashMap<Id, usize> = ids.iter().copied().zip(0..).collect();
        let numbered = |&id: &Id| Ok(repo.parents(id)?.iter().map(|parent| numbers[parent]).collect());
        let parents: Vec<Vec<usize>> = ids.iter().map(numbered).collect::<Result<_>>()?;
        let cleared = repo.ancestors(good).map(|step| Ok(step?.0)).collect::<Result<FxHashSet<Id>>>()?;
        let vouched: Vec<bool> = ids.iter().map(|id| cleared.contains(id)).collect();

        let trust = if analysis.subject.symptom().is_some() { TRUST_WITHOUT_FIX } else { 1.0 - LEAST_OUTSIDE };
        let stated: Vec<f64> = analysis.candidates.iter().enumerate().map(|(rank, one)| stated(one, rank)).collect();
        let scale = trust / stated.iter().sum::<f64>().max(1.0);
        let numbered = analysis.candidates.iter().map(|candidate| numbers.get(&candidate.local_id()));
        let ranked: FxHashMap<usize, f64> =
            numbered.zip(stated).filter_map(|(number, odds)| Some((*number?, scale * odds))).collect();
        let unnamed = |number: usize| {
            // Between two ends that the user knows, an old commit is as likely as a new one.
            let age = if good.is_empty() { number as f64 / HALVING_DISTANCE } else { 0.0 };
            (if parents[number].len() > 1 { OF_A_MERGE } else { 1.0 }) / (1.0 + age)
        };
        let spread: f64 = (0..ids.len()).filter(|&number| !vouched[number]).map(unnamed).sum();
        let outside = (1.0 - ranked.values().sum::<f64>()) / spread;
        let odds =
            (0..ids.len()).map(|number| outside * unnamed(number) + ranked.get(&number).unwrap_or(&0.0)).collect();

        let mut paths: Vec<Path> =
            repo.patch_of_subject(&analysis.subject)?.changes.iter().map(|one| one.path().clone()).collect();
        paths.extend(
            analysis.subject.symptom().iter().flat_map(|symptom| &symptom.spans).map(|one| one.file.path.clone()),
        );
        paths.retain(|path| roles.of(path) != FileRole::Documentation);
        let (is_read, words) =
            (parents.iter().map(|parents| parents.len() > 1).collect(), Words::of(&analysis.subject.title()));
        Ok((Self { repo, roles, ids, numbers, ranked, is_read, paths, words }, Search::new(parents, odds, vouched)))
    }

    /// Reading every commit would take longer than most tests, and is seldom needed.
    pub fn read_more(&mut self, search: &mut Search) {
        let ranked = |number: usize| self.ranked.get(&number).copied().unwrap_or(0.0);
        let (named, all) =
            search.suspects().iter().fold((0.0, 0.0), |sum, &one| (sum.0 + ranked(one), sum.1 + search.odds[one]));
        if all - named < WORTH_READING * all {
            return;
        }
        let unread: Vec<usize> =
            search.suspects().iter().copied().filter(|&one| !self.is_read[one]).take(READ_AT_ONCE).collect();
        let unnamed = |number: usize| search.odds[number] - ranked(number);
        let weighed: Vec<f64> =
            unread.iter().map(|&one| unnamed(one) * self.bearing(self.ids[one]).unwrap_or(1.0)).collect();
        // They keep their share against the commits that are still unread.
        let scale = unread.iter().map(|&one| unnamed(one)).sum::<f64>() / weighed.iter().sum::<f64>();
        for (number, weight) in unread.into_iter().zip(weighed) {
            (search.odds[number], self.is_read[number]) = (ranked(number) + scale * weight, true);
        }
    }

    /// How much likelier than another commit its files and subject make it. The factors are those of declared culprits that
    /// the ranking missed, against their neighbours.
    fn bearing(&self, id: Id) -> Result<f64> {
        let nearness = |path: &Path| match self.roles.of(path) {
            _ if self.paths.contains(path) => 20.0,
            FileRole::Documentation => 0.15,
            FileRole::Source if self.paths.iter().any(|ours| ours.folder() == path.folder()) => 2.5,
            FileRole::Source => 1.0,
            FileRole::Test | FileRole::Generated | FileRole::Vendored => 0.4,
        };
        let changes = self.repo.changes(id)?;
        // A commit that changes no file can still move a submodule.
        let nearest = changes.iter().take(200).map(|change| nearness(change.path())).reduce(f64::max).unwrap_or(1.0);
        let shared =
            Words::of(&self.repo.commit(id)?.subject()).iter().filter(|&word| self.words.contains(word)).count();
        Ok(nearest * 4f64.powi(shared.min(2) as i32) * (changes.len().clamp(1, 50) as f64).powf(0.8))
    }
}

/// A method without probabilities is taken to be right about half the time.
fn stated(candidate: &Candidate, rank: usize) -> f64 {
    match candidate.basis.support() {
        _ if candidate.basis.is_given() => 10.0,
        Support::Probability(probability) => probability,
        Support::Unrivalled | Support::Weak => 0.5 / ((1 + rank) as f64).powi(2),
    }
}

/// The commit and its ancestors, and otherwise the nearest first.
fn children_first(repo: &Repo, tip: Id) -> Result<Vec<Id>> {
    let nearest_first = repo.ancestors(&[tip]).map(|step| Ok(step?.0)).collect::<Result<Vec<Id>>>()?;
    let places: FxHashMap<Id, usize> = nearest_first.iter().copied().zip(0..).collect();
    let mut children = vec![0u32; nearest_first.len()];
    for &id in &nearest_first {
        repo.parents(id)?.iter().for_each(|parent| children[places[parent]] += 1);
    }
    let (mut ready, mut ordered) = (BinaryHeap::from_iter((children[0] == 0).then_some(Reverse(0))), Vec::new());
    while let Some(Reverse(place)) = ready.pop() {
        ordered.push(nearest_first[place]);
        for parent in repo.parents(nearest_first[place])?.iter().map(|parent| places[parent]) {
            children[parent] -= 1;
            ready.extend((children[parent] == 0).then_some(Reverse(parent)));
        }
    }
    if ordered.len() == nearest_first.len() { Ok(ordered) } else { Err(Error::new("a commit is its own ancestor")) }
}
