//! The history of a file is the same with leaps as without them.

use std::fmt::Write;

use crate::data::{FileVersion, Id};
use crate::repo::Repo;
use crate::repo::disk_cache::DiskCache;
use crate::repo::test_repository::TestRepository;

const COMMITS: usize = 1500;

/// Returns a history in which files are edited, added, deleted, copied, made executable and merged.
fn random_history(seed: u64) -> (TestRepository, Id) {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut stream = String::new();
    let mut tips = [0, 0];
    for mark in 1..=COMMITS {
        let side = usize::from(mark > 1 && mark < COMMITS && random.u8(..8) == 0);
        writeln!(stream, "commit refs/heads/b{side}\nmark :{mark}\ncommitter A <a@b> {mark} +0000\ndata 0").unwrap();
        if mark > 1 {
            writeln!(stream, "from :{}", tips[side]).unwrap();
        }
        if tips[0] != tips[1] && random.u8(..30) == 0 {
            writeln!(stream, "merge :{}", tips[1 - side]).unwrap();
        }
        for _ in 0..random.u8(..3) {
            let folder = ["", "a/", "a/b/", "c/", "rare/"][random.usize(..4) + usize::from(random.u8(..40) == 0)];
            let path = format!("{folder}{}", random.u8(..5));
            let mode = if random.u8(..10) == 0 { 755 } else { 644 };
            match random.u8(..40) {
                0 => writeln!(stream, "D {path}").unwrap(),
                1 if mark % 5 == 0 => writeln!(stream, "D a/b").unwrap(),
                _ => writeln!(stream, "M {mode} inline {path}\ndata 2\n{}", random.u8(..4)).unwrap(),
            }
        }
        tips = if mark == 1 { [1, 1] } else { tips };
        tips[side] = mark;
    }
    let repository = TestRepository::new(gix::hash::Kind::Sha1);
    repository.git("fast-import --quiet", stream.as_bytes());
    let tip = repository.ids("rev-parse b0", b"")[0];
    (repository, tip)
}

fn all_histories(repo: &Repo, tip: Id) -> Vec<String> {
    let starts: Vec<FileVersion> = repo.files(tip).unwrap().iter().map(|file| FileVersion::of(tip, file)).collect();
    let revisions = starts.iter().flat_map(|start| repo.file_history(start)).map(Result::unwrap);
    revisions.map(|(distance, revision)| format!("{distance} {:?} {:?}", revision.version, revision.parents)).collect()
}

#[test]
fn a_second_run_leaps_to_the_same_revisions_and_finds_the_same_ancestors() {
    for seed in 0..3 {
        let (repository, tip) = random_history(seed);
        let open = || {
            let mut repo = repository.open();
            repo.disk_cache = DiskCache::new(repository.path().join("cache"), repository.path());
            repo
        };
        let ancestors = |repo: &Repo| repo.dag().ancestors(&[tip]).ids().map(Result::unwrap).collect::<Vec<Id>>();
        let first = open();
        let expected = (all_histories(&first, tip), ancestors(&first));
        assert!(expected.0.len() > 100 && first.stretches.commit_count() == 0);
        drop(first);

        let second = open();
        assert_eq!((all_histories(&second, tip), ancestors(&second)), expected);
        assert!(second.stretches.commit_count() > COMMITS / 2);
    }
}
