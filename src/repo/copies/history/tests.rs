//! Holds a search for a family to what it reads, and to the members that a bound could lose.

use super::SearchedHistory;
use crate::data::{FileRoles, Id};
use crate::repo::Repo;
use crate::repo::copies::{ChangeFingerprint, CopyFamily};
use crate::repo::test_repository::TestRepository;

const SOUND: &str = "int total(int count)\n{\n\treturn count * price;\n}\n";
const FAULTY: &str = "int total(int count)\n{\n\treturn count + price;\n}\n";
/// This has the faulty line, but no patch that leads to it equals one that leads to [`FAULTY`].
const ADAPTED: &str = "int total(int count)\n{\n\treturn count + price;\n}\nint old_style;\n";
/// The number of unrelated commits in each stretch of a history.
const STRETCH: usize = 400;

/// Builds a history in which each commit is a second later than the one before.
struct HistoryBuilder {
    repository: TestRepository,
    clock: usize,
}

impl HistoryBuilder {
    /// Starts `main` with the sound file, and `stable` at the same commit.
    fn new() -> Self {
        let mut builder = Self { repository: TestRepository::new(gix::hash::Kind::Sha1), clock: 1_000_000 };
        let start = builder.entry("main", "Start", &write("a.c", SOUND));
        builder.repository.git("fast-import --quiet", start.as_bytes());
        builder.repository.git("branch stable main", b"");
        builder
    }

    fn entry(&mut self, branch: &str, message: &str, edits: &str) -> String {
        self.clock += 1;
        let committer = format!("committer Test <test@example.invalid> {} +0000", self.clock);
        format!("commit refs/heads/{branch}\n{committer}\ndata {}\n{message}\n{edits}\n", message.len())
    }

    /// Imports entries on top of a branch, and returns its new tip.
    fn import(&self, branch: &str, entries: &str) -> Id {
        let stream = format!("reset refs/heads/{branch}\nfrom refs/heads/{branch}^0\n{entries}");
        self.repository.git("fast-import --quiet", stream.as_bytes());
        self.repository.ids(&format!("rev-parse {branch}"), b"")[0]
    }

    fn commit(&mut self, branch: &str, message: &str, edits: &str) -> Id {
        let entry = self.entry(branch, message, edits);
        self.import(branch, &entry)
    }

    fn add_stretch(&mut self) -> Id {
        let entries: String =
            (0..STRETCH).map(|step| self.entry("main", "Step", &write("other", &step.to_string()))).collect();
        self.import("main", &entries)
    }

    fn write_filters(&self) {
        self.repository.git("commit-graph write --reachable --changed-paths", b"");
    }

    /// Checks a change's other copies and its reverts, first without changed-path filters and then with them.
    #[track_caller]
    fn assert_family(&self, change: Id, copies: &[Id], reverts: &[Id]) {
        for _ in 0..2 {
            let tips = self.repository.ids("rev-parse main stable", b"");
            let family = family_in(&SearchedHistory::new(tips.clone()), &self.repository.open(), change, &tips);
            assert_eq!(Vec::from_iter(family.copies().skip(1)), copies);
            assert_eq!(Vec::from_iter(family.reverts()), reverts);
            self.write_filters();
        }
    }
}

fn write(path: &str, content: &str) -> String {
    format!("M 644 inline {path}\ndata {}\n{content}\n", content.len())
}

fn family_in(history: &SearchedHistory, repo: &Repo, change: Id, tips: &[Id]) -> CopyFamily {
    let fingerprint = ChangeFingerprint::of_commit(repo, &FileRoles::default(), change).unwrap();
    history.family(repo, &[change], &fingerprint, tips).unwrap()
}

#[test]
fn nothing_before_the_change_is_read_and_filters_spare_what_comes_after() {
    let mut builder = HistoryBuilder::new();
    builder.add_stretch();
    let before = builder.add_stretch();
    let change = builder.commit("main", "Add the price", &write("a.c", FAULTY));
    let after = builder.add_stretch();
    let revert = builder.commit("main", &format!("Undo\n\nThis reverts commit {change}."), &write("a.c", SOUND));
    let was_read = |id: Id| {
        let repo = builder.repository.open();
        let history = SearchedHistory::new(vec![revert]);
        assert_eq!(Vec::from_iter(family_in(&history, &repo, change, &[revert]).reverts()), [revert]);
        assert!(repo.graph.seen_count() < 2 * STRETCH, "{} commits were seen", repo.graph.seen_count());
        history.copies.read().unwrap().index.contains(id)
    };
    assert!(!was_read(before) && was_read(after));
    builder.write_filters();
    assert!(!was_read(before) && !was_read(after));
}

#[test]
fn a_copy_is_found_in_any_file_of_a_branch_that_forked_long_before() {
    let mut builder = HistoryBuilder::new();
    builder.add_stretch();
    let change = builder.commit("main", "Add the price", &write("a.c", FAULTY));
    let copy = builder.commit("stable", &format!("Backport\n\ncommit {change} upstream."), &write("old.c", ADAPTED));
    builder.assert_family(change, &[copy], &[]);
    builder.assert_family(copy, &[change], &[]);
}

#[test]
fn a_revert_is_found_after_the_file_was_renamed() {
    let mut builder = HistoryBuilder::new();
    let change = builder.commit("main", "Add the price", &write("a.c", FAULTY));
    builder.commit("main", "Rename", "R a.c b.c\n");
    builder.add_stretch();
    let edits = write("b.c", SOUND) + &write("NEWS", "Undone\n");
    let revert = builder.commit("main", &format!("Undo\n\nThis reverts commit {change}."), &edits);
    builder.assert_family(change, &[], &[revert]);
}

#[test]
fn an_earlier_pick_of_the_same_source_is_found_whether_or_not_the_clone_has_that() {
    for has_source in [true, false] {
        let mut builder = HistoryBuilder::new();
        let source = has_source.then(|| builder.commit("stable", "Add the price", &write("a.c", FAULTY)));
        let digits = source.map_or("0123456789abcdef0123".into(), |source| source.to_string());
        let trailer = format!("\n\n(cherry picked from commit {digits})");
        let first_pick = builder.commit("main", &format!("First try{trailer}"), &write("a.c", ADAPTED));
        let revert =
            builder.commit("main", &format!("Undo\n\nThis reverts commit {first_pick}."), &write("a.c", SOUND));
        builder.add_stretch();
        builder.repository.git("branch --force stable main", b"");
        let change = builder.commit("main", &format!("Second try{trailer}"), &write("a.c", FAULTY));
        builder.assert_family(change, &[source.as_slice(), &[first_pick]].concat(), &[revert]);
    }
}
