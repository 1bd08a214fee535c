//! The cache gives back what was saved or nothing, whatever happens to its files, and stays within its limits.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::folder::{MAX_FILES, MAX_TOTAL_BYTES};
use super::{CacheKey, DiskCache, StoredId};
use crate::data::Id;

fn key(number: u32) -> CacheKey<'static> {
    CacheKey::Message { commit: StoredId(Id::from_hex(format!("{number:040x}").as_bytes()).unwrap()) }
}

fn value(number: u32) -> String {
    format!("{number:100}")
}

fn open(home: &Path) -> DiskCache {
    DiskCache::new(home.join("cache"), home)
}

fn save(home: &Path, numbers: Range<u32>) {
    let cache = open(home);
    numbers.for_each(|number| cache.add(&key(number), &value(number)));
    cache.save();
}

/// Counts the values that are found, and checks each.
fn count_found(cache: &DiskCache, numbers: Range<u32>) -> usize {
    let found = numbers.filter_map(|number| Some((number, cache.get::<String>(&key(number))?)));
    found.inspect(|(number, text)| assert_eq!(*text, value(*number))).count()
}

fn files(home: &Path) -> Vec<PathBuf> {
    fs::read_dir(home.join("cache")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn many_runs_leave_every_entry_in_few_files() {
    let home = tempfile::tempdir().unwrap();
    for run in 0..16 {
        save(home.path(), 300 * run..300 * (run + 1));
    }
    assert_eq!(count_found(&open(home.path()), 0..5000), 4800);
    assert!(files(home.path()).len() <= 4);
}

#[test]
fn runs_at_the_same_time_lose_nothing() {
    let home = tempfile::tempdir().unwrap();
    let home = home.path();
    std::thread::scope(|scope| {
        for run in 0..6 {
            scope.spawn(move || save(home, 300 * run..300 * run + 500));
        }
    });
    assert_eq!(count_found(&open(home), 0..2000), 2000);
}

#[test]
fn a_few_entries_are_not_worth_a_file_and_another_repository_sees_none() {
    let home = tempfile::tempdir().unwrap();
    save(home.path(), 0..10);
    assert!(!home.path().join("cache").exists());
    save(home.path(), 0..300);
    let other = DiskCache::new(home.path().join("cache"), &home.path().join("cache"));
    assert_eq!(count_found(&other, 0..300), 0);
}

#[test]
fn a_damaged_file_never_gives_a_wrong_value() {
    let home = tempfile::tempdir().unwrap();
    save(home.path(), 0..300);
    let file = files(home.path()).remove(0);
    let sound = fs::read(&file).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..60 {
        let mut bytes = sound.clone();
        if round % 3 == 0 {
            bytes.truncate(random.usize(..sound.len()));
        } else {
            (0..40).for_each(|_| bytes[random.usize(..sound.len())] ^= random.u8(1..));
        }
        fs::write(&file, bytes).unwrap();
        assert!(count_found(&open(home.path()), 0..300) < 300);
    }
}

#[test]
fn the_oldest_files_go_when_there_are_too_many_or_too_large() {
    let home = tempfile::tempdir().unwrap();
    let folder = home.path().join("cache");
    fs::create_dir(&folder).unwrap();
    let large = fs::File::create(folder.join("large")).unwrap();
    large.set_len(MAX_TOTAL_BYTES).unwrap();
    large.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    drop(large);
    save(home.path(), 0..300);
    assert_eq!(files(home.path()).len(), 1);

    for number in 0..MAX_FILES + 10 {
        fs::File::create(folder.join(number.to_string())).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    save(home.path(), 300..600);
    assert_eq!(files(home.path()).len(), MAX_FILES);
    assert_eq!(count_found(&open(home.path()), 0..600), 600);
}
