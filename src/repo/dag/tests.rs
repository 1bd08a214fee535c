//! Holds the walks against a naive model, on random histories whose dates often run backwards.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use super::growing::GrowingSubgraph;
use super::topology::Topology;
use super::view::Dag;
use crate::data::{DAY, Id};
use crate::repo::test_repository::TestRepository;

const COMMIT_COUNT: usize = 70;
const QUESTIONS_PER_HISTORY: usize = 40;

/// A history in which each commit is known by its number, and has only parents of lower numbers.
struct ModelHistory {
    ids: Vec<Id>,
    parents: Vec<Vec<usize>>,
    dates: Vec<i64>,
}

impl ModelHistory {
    /// Makes a history with several roots, merges of up to three parents, and dates in no order and with ties.
    fn random(repository: &TestRepository, random: &mut Rng) -> Self {
        let mut parents = Vec::new();
        let mut dates = Vec::new();
        for commit in 0..COMMIT_COUNT {
            let parent_count =
                if commit == 0 || random.u8(..20) == 0 { 0 } else { [1, 1, 1, 2, 2, 3][random.usize(..6)] };
            let mut own_parents = random.choose_multiple(commit.saturating_sub(8)..commit, parent_count);
            random.shuffle(&mut own_parents);
            parents.push(own_parents);
            dates.push(DAY * (10_000 + 10 * random.i64(0..50)));
        }
        Self::import(repository, parents, dates)
    }

    fn import(repository: &TestRepository, parents: Vec<Vec<usize>>, dates: Vec<i64>) -> Self {
        let mut stream = String::new();
        for (commit, date) in dates.iter().enumerate() {
            let mark = commit + 1;
            stream += &format!("reset refs/heads/main\ncommit refs/heads/main\nmark :{mark}\n");
            stream += &format!("committer Test <test@example.invalid> {date} +0000\ndata <<END\n{commit}\nEND\n");
            for (nth, parent) in parents[commit].iter().enumerate() {
                stream += &format!("{} :{}\n", if nth == 0 { "from" } else { "merge" }, parent + 1);
            }
            stream += &format!("\nget-mark :{mark}\n");
        }
        Self { ids: repository.ids("fast-import --quiet", stream.as_bytes()), parents, dates }
    }

    /// Writes the first commits into the commit-graph, as a further layer.
    fn write_commit_graph(&self, repository: &TestRepository, commit_count: usize) {
        let commits: String = self.ids[..commit_count].iter().map(|id| format!("{id}\n")).collect();
        repository.git("commit-graph write --stdin-commits --split=no-merge", commits.as_bytes());
    }

    fn ids_of<'a>(&self, commits: impl IntoIterator<Item = &'a usize>) -> Vec<Id> {
        commits.into_iter().map(|&commit| self.ids[commit]).collect()
    }

    fn number_of(&self, id: Id) -> usize {
        self.ids.iter().position(|&other| other == id).unwrap()
    }

    /// Returns each commit that the tips reach, with its distance.
    fn distances(&self, tips: &[usize]) -> BTreeMap<usize, u32> {
        let mut distances = BTreeMap::new();
        let mut level = tips.to_vec();
        for distance in 0..self.ids.len() as u32 {
            level.retain(|commit| !distances.contains_key(commit));
            distances.extend(level.iter().map(|&commit| (commit, distance)));
            let parents: BTreeSet<usize> = level.iter().flat_map(|&commit| self.parents[commit].clone()).collect();
            level = parents.into_iter().collect();
        }
        distances
    }

    fn reaches(&self, tip: usize, ancestor: usize) -> bool {
        self.distances(&[tip]).contains_key(&ancestor)
    }

    /// Lists a range by taking, again and again, the newest commit that has no child left.
    fn range(&self, tips: &[usize], excluded: &[usize]) -> Vec<Id> {
        let excluded = self.distances(excluded);
        let mut left: Vec<usize> = self.distances(tips).into_keys().collect();
        left.retain(|commit| !excluded.contains_key(commit));
        let mut listed = Vec::new();
        while !left.is_empty() {
            let parents: BTreeSet<usize> = left.iter().flat_map(|&commit| self.parents[commit].clone()).collect();
            let childless = left.iter().copied().filter(|commit| !parents.contains(commit));
            let newest = childless.max_by_key(|&commit| (self.dates[commit], self.ids[commit])).unwrap();
            listed.push(self.ids[newest]);
            left.retain(|&commit| commit != newest);
        }
        listed
    }

    fn assert_children_first(&self, ids: &[Id]) {
        for (position, &id) in ids.iter().enumerate() {
            let parents = self.ids_of(&self.parents[self.number_of(id)]);
            assert!(parents.iter().all(|parent| ids[position + 1..].contains(parent)));
        }
    }
}

fn random_commits(random: &mut Rng, count: std::ops::Range<usize>) -> Vec<usize> {
    (0..random.usize(count)).map(|_| random.usize(..COMMIT_COUNT)).collect()
}

fn check_all_walks(repository: &TestRepository, model: &ModelHistory, random: &mut Rng) {
    let repo = repository.open();
    for _ in 0..QUESTIONS_PER_HISTORY {
        let tips = random_commits(random, 1..4);
        let others = random_commits(random, 0..4);
        check_reach(repo.dag(), model, &tips, &others);
        assert_eq!(
            repo.dag().range(&model.ids_of(&tips), &model.ids_of(&others)).unwrap(),
            model.range(&tips, &others)
        );
        check_pair(repo.dag(), model, tips[0], random.usize(..COMMIT_COUNT));
    }
    check_subgraph(repo.dag(), model, random);
    check_children_first(repo.dag(), model, random);
}

fn check_reach(dag: Dag<'_>, model: &ModelHistory, tips: &[usize], targets: &[usize]) {
    let tip_ids = model.ids_of(tips);
    let distances = model.distances(tips);
    let walked: Vec<_> = dag.ancestors(&tip_ids).map(Result::unwrap).collect();
    assert!(walked.is_sorted_by_key(|ancestor| ancestor.distance));
    assert_eq!(walked.len(), distances.len());
    assert!(walked.iter().all(|ancestor| distances[&model.number_of(ancestor.id)] == ancestor.distance));

    let mut reachable = dag.reachable_from(&tip_ids).unwrap();
    for target in targets {
        assert_eq!(dag.distance(&tip_ids, model.ids[*target]).unwrap(), distances.get(target).copied());
        assert_eq!(reachable.contains(model.ids[*target]).unwrap(), distances.contains_key(target));
    }
    for (&tip, reached) in tips.iter().zip(dag.targets_reached(&tip_ids, &model.ids_of(targets)).unwrap()) {
        let expected: Vec<usize> = (0..targets.len()).filter(|&nth| model.reaches(tip, targets[nth])).collect();
        assert_eq!(reached, expected);
    }
}

fn check_pair(dag: Dag<'_>, model: &ModelHistory, tip: usize, other: usize) {
    let tip_id = model.ids[tip];
    let other_id = model.ids[other];
    let older = if model.reaches(tip, other) { Some(other_id) } else { model.reaches(other, tip).then_some(tip_id) };
    assert_eq!(dag.older_of(tip_id, other_id).unwrap(), older);

    let since = dag.commits_since(other_id, tip_id).unwrap();
    assert!(model.range(&[tip], &[other]).iter().all(|id| since.contains(id)));
    assert!(since.iter().all(|&id| model.reaches(tip, model.number_of(id))));

    for merge in dag.merges_bringing(other_id, tip_id).unwrap() {
        let merge = model.number_of(merge);
        assert!(model.reaches(tip, merge) && model.reaches(merge, other));
        assert!(!model.reaches(model.parents[merge][0], other));
    }
}

fn check_subgraph(dag: Dag<'_>, model: &ModelHistory, random: &mut Rng) {
    let tips = random_commits(random, 2..5);
    let subgraph = dag.subgraph(&model.ids_of(&tips)).unwrap();
    let listed: Vec<usize> = subgraph.ids().iter().map(|&id| model.number_of(id)).collect();
    assert_eq!(listed.len(), model.distances(&tips).len());
    model.assert_children_first(&model.ids_of(listed.iter().rev()));

    for _ in 0..5 {
        let inside = listed[random.usize(..listed.len())];
        let anywhere = random.usize(..COMMIT_COUNT);
        let descendants = subgraph.descendants(model.ids[inside]);
        let ancestors = subgraph.ancestors(dag.repo, &[model.ids[anywhere]]).unwrap();
        for (commit, &id) in model.ids.iter().enumerate() {
            assert_eq!(descendants.contains(id), listed.contains(&commit) && model.reaches(commit, inside));
            assert_eq!(ancestors.contains(id), listed.contains(&commit) && model.reaches(anywhere, commit));
        }
        let fork = listed.iter().rfind(|&&commit| model.reaches(inside, commit) && model.reaches(anywhere, commit));
        let fork_point = subgraph.fork_point(dag.repo, model.ids[inside], &ancestors).unwrap();
        assert_eq!(fork_point, fork.map(|&commit| model.ids[commit]));
        let merge = listed.iter().find(|&&commit| model.reaches(commit, inside) && model.reaches(commit, anywhere));
        let merge_point = subgraph.merge_point(dag.repo, &model.ids_of(&[inside, anywhere]), None).unwrap();
        assert_eq!(merge_point, merge.map(|&commit| model.ids[commit]));
    }
}

fn check_children_first(dag: Dag<'_>, model: &ModelHistory, random: &mut Rng) {
    let tip = COMMIT_COUNT - 1;
    let ids = dag.ancestors_children_first(model.ids[tip]).unwrap();
    assert_eq!(ids.len(), model.distances(&[tip]).len());
    model.assert_children_first(&ids);

    let listed: Vec<usize> = ids.iter().map(|&id| model.number_of(id)).collect();
    let position_of = |commit: &usize| listed.iter().position(|other| other == commit).unwrap();
    let parents = listed.iter().map(|&commit| model.parents[commit].iter().map(position_of).collect());
    let topology = Topology::children_first(parents.collect());
    let start = random.usize(..listed.len());
    let ancestors = topology.ancestors([start]);
    let descendants = topology.descendants([start]);
    for (position, &commit) in listed.iter().enumerate() {
        assert_eq!(ancestors.contains(position), model.reaches(listed[start], commit));
        assert_eq!(descendants.contains(position), model.reaches(commit, listed[start]));
    }
}

#[test]
fn walks_agree_with_the_model_whatever_the_commit_graph_holds() {
    for seed in 0..3 {
        let mut random = Rng::with_seed(seed);
        let repository = TestRepository::new(gix::hash::Kind::Sha1);
        let model = ModelHistory::random(&repository, &mut random);
        check_all_walks(&repository, &model, &mut random);
        for commit_count in [COMMIT_COUNT / 2, COMMIT_COUNT] {
            model.write_commit_graph(&repository, commit_count);
            check_all_walks(&repository, &model, &mut random);
        }
    }
}

#[test]
fn grafts_and_shallow_boundaries_overrule_the_commit_graph() {
    let mut random = Rng::with_seed(3);
    let repository = TestRepository::new(gix::hash::Kind::Sha1);
    let mut model = ModelHistory::random(&repository, &mut random);
    model.write_commit_graph(&repository, COMMIT_COUNT);

    let boundary = COMMIT_COUNT / 3;
    std::fs::write(repository.path().join("shallow"), format!("{}\n", model.ids[boundary])).unwrap();
    model.parents[boundary].clear();
    check_all_walks(&repository, &model, &mut random);

    // Hanging each later commit below the one before it gives many a parent of a higher generation than their own.
    let mut grafts = String::new();
    for commit in COMMIT_COUNT / 2..COMMIT_COUNT {
        grafts += &format!("{} {}\n", model.ids[commit], model.ids[commit - 1]);
        model.parents[commit] = vec![commit - 1];
    }
    std::fs::create_dir_all(repository.path().join("info")).unwrap();
    std::fs::write(repository.path().join("info/grafts"), grafts).unwrap();
    check_all_walks(&repository, &model, &mut random);
}

/// Makes a history that is long enough to be loaded in parts, and in which one date in ten is far off.
fn long_history(repository: &TestRepository, random: &mut Rng, commit_count: usize) -> ModelHistory {
    let mut parents = Vec::new();
    let mut dates = Vec::new();
    for commit in 0..commit_count {
        let parent_count = [1, 2, 2][random.usize(..3)];
        parents.push(random.choose_multiple(commit.saturating_sub(6)..commit, parent_count));
        let error = if random.u8(..10) == 0 { random.i64(-150..150) } else { 0 };
        dates.push(DAY * (10_000 + commit as i64 + error));
    }
    ModelHistory::import(repository, parents, dates)
}

#[test]
fn a_part_of_the_history_answers_as_the_whole_does() {
    const LENGTH: usize = 600;
    let mut random = Rng::with_seed(4);
    let repository = TestRepository::new(gix::hash::Kind::Sha1);
    let model = long_history(&repository, &mut random, LENGTH);
    for commits_in_file in [0, LENGTH - 100, LENGTH] {
        if commits_in_file > 0 {
            model.write_commit_graph(&repository, commits_in_file);
        }
        let repo = repository.open();
        let mut partial_count = 0;
        for _ in 0..15 {
            let [tip, other_tip, base] = [(); 3].map(|()| random.usize(LENGTH - 150..LENGTH));
            let tips = model.ids_of(&[tip, other_tip, base]);
            let whole = repo.dag().subgraph(&tips).unwrap();
            let part = GrowingSubgraph::new(tips.clone()).above(&repo, &tips[2..]).unwrap();
            partial_count += usize::from(!part.is_whole());
            assert!(part.ids().is_sorted_by_key(|&id| whole.position(id)));
            let [in_part, in_whole] = [&*part, &whole].map(|graph| graph.ancestors(&repo, &tips[2..]).unwrap());
            assert!(whole.ids().iter().all(|&id| in_part.contains(id) == in_whole.contains(id)));
            let fork = whole.fork_point(&repo, tips[0], &in_whole).unwrap();
            assert_eq!(part.fork_point(&repo, tips[0], &in_part).unwrap(), fork);
            assert_eq!(repo.dag().range(&tips[..2], &tips[2..]).unwrap(), model.range(&[tip, other_tip], &[base]));
        }
        assert!(partial_count > 5, "{partial_count} of the subgraphs were partial");
    }
}

#[test]
fn walks_stop_early_without_a_commit_graph() {
    const LENGTH: usize = 10_000;
    let repository = TestRepository::new(gix::hash::Kind::Sha1);
    let parents = (0..LENGTH).map(|commit| commit.checked_sub(1).into_iter().collect()).collect();
    let model = ModelHistory::import(&repository, parents, (0..LENGTH as i64).map(|commit| DAY + commit).collect());

    let repo = repository.open();
    let tip = model.ids[LENGTH - 1];
    let earlier = model.ids[LENGTH - 4];
    assert_eq!(repo.dag().range(&[tip], &[earlier]).unwrap().len(), 3);
    assert!(repo.graph.seen_count() < 100, "{} commits were seen", repo.graph.seen_count());
    assert!(!repo.dag().reaches(&[earlier], tip).unwrap());
    assert!(repo.graph.seen_count() < LENGTH / 2, "{} commits were seen", repo.graph.seen_count());
    assert!(repo.dag().reaches(&[tip], model.ids[0]).unwrap());
}

#[test]
fn generation_numbers_stop_a_walk_early() {
    let repository = TestRepository::new(gix::hash::Kind::Sha1);
    let parents = (0..COMMIT_COUNT).map(|commit| commit.checked_sub(1).into_iter().collect()).collect();
    let backward_dates = (0..COMMIT_COUNT as i64).map(|commit| DAY * (10_000 - commit)).collect();
    let model = ModelHistory::import(&repository, parents, backward_dates);
    model.write_commit_graph(&repository, COMMIT_COUNT);

    let repo = repository.open();
    let tip = model.ids[COMMIT_COUNT - 1];
    let earlier = model.ids[COMMIT_COUNT - 4];
    assert_eq!(repo.dag().range(&[tip], &[earlier]).unwrap().len(), 3);
    assert!(!repo.dag().reaches(&[earlier], tip).unwrap());
    assert!(repo.graph.seen_count() < 10, "{} commits were seen", repo.graph.seen_count());
}
