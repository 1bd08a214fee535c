//! A search's folder in the user's cache, which holds its logs, its work tree, and the runs to carry on from.

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::cache_folder::cache_folder;
use crate::base::error::{Context, Error, Result};
use crate::data::{DAY, Id, RunEnding};
use crate::repo::remove_folder;

/// This is the version of the journal's format. Runs that another version recorded are made again.
const FORMAT_VERSION: u32 = 1;
/// The folder of a search is removed once it has been idle for this long, so that logs do not pile up.
const KEPT_FOR: Duration = Duration::from_secs(30 * DAY as u64);

/// This file holds one `JournalEntry` on each line.
const ENTRIES_FILE: &str = "journal";
/// A search holds a lock on this file for as long as it runs.
const LOCK_FILE: &str = "lock";
const WORK_TREE_FOLDER: &str = "work";

const CACHE_HINT: &str = "set XDG_CACHE_HOME to a folder with room for a work tree and logs";

/// One finished run of the test command, as it is stored.
#[derive(Clone, Serialize, Deserialize)]
pub struct JournalEntry {
    version: u32,
    /// This is a hash of all that the run depended on, besides its commit and command.
    #[serde(rename = "setup")]
    setup_hash: String,
    commit: String,
    pub ending: RunEnding,
    pub seconds: f64,
    /// The run's output is in the file of this name in the search's folder.
    #[serde(rename = "log")]
    pub log_name: String,
    /// Tells whether the work tree was emptied before the commit was checked out. Version 0.2.0 never did that.
    #[serde(default, rename = "clean")]
    is_clean: bool,
}

/// All that must be the same for a run of an interrupted search to stand for a new one.
#[derive(Clone, Copy)]
pub struct RunKey {
    pub setup_hash: Id,
    pub commit: Id,
    pub is_clean: bool,
}

/// The locked folder of one search, in which runs are noted so that an interrupted search need not repeat them.
///
/// Dropping it removes the work tree and keeps the logs.
pub struct Journal {
    folder: PathBuf,
    /// These runs of an interrupted search have not been used again yet.
    earlier_runs: Vec<JournalEntry>,
    _lock: File,
}

impl Journal {
    /// Opens or creates the folder of this name. Fails when another process is running the same search.
    pub fn open(folder_name: &str) -> Result<Self> {
        let searches = folder_of_all_searches()?;
        remove_old_searches(&searches);
        let folder = searches.join(folder_name);
        let lock = create_and_lock(&folder)?;
        Ok(Self { earlier_runs: read_entries(&folder), folder, _lock: lock })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn work_tree_folder(&self) -> PathBuf {
        self.folder.join(WORK_TREE_FOLDER)
    }

    /// Returns a run that an interrupted search made at this commit with the same setup. Each is returned only once.
    pub fn take_earlier_run(&mut self, key: RunKey) -> Option<JournalEntry> {
        let setup_hash = key.setup_hash.to_string();
        let commit = key.commit.to_string();
        let has_key =
            |run: &JournalEntry| run.setup_hash == setup_hash && run.commit == commit && run.is_clean == key.is_clean;
        let index = self.earlier_runs.iter().position(has_key)?;
        Some(self.earlier_runs.remove(index))
    }

    /// Creates the log of a new run, and returns its name and the open file. Its number goes on from those of earlier
    /// searches, whose logs stay.
    pub fn create_log(&self, commit: Id) -> Result<(String, File)> {
        let last_number = fs::read_dir(&self.folder)?.flatten().filter_map(log_number).max().unwrap_or(0);
        let name = format!("{:03}-{}.log", last_number + 1, commit.to_hex_with_len(12));
        let file = File::create(self.folder.join(&name))
            .context(|| format!("could not write in '{}'", self.folder.display()))?;
        Ok((name, file))
    }

    /// Appends a finished run to the journal, and returns its entry.
    pub fn record(&self, key: RunKey, ending: RunEnding, seconds: f64, log_name: String) -> Result<JournalEntry> {
        let entry = JournalEntry {
            version: FORMAT_VERSION,
            setup_hash: key.setup_hash.to_string(),
            commit: key.commit.to_string(),
            is_clean: key.is_clean,
            ending,
            seconds,
            log_name,
        };
        // The line break comes first, so that a line which a crash cut short cannot spoil this one.
        let line = format!("\n{}", serde_json::to_string(&entry).expect("an entry serializes"));
        let mut file = File::options().create(true).append(true).open(self.folder.join(ENTRIES_FILE))?;
        file.write_all(line.as_bytes())?;
        Ok(entry)
    }

    /// Makes the next search start afresh, since what the command does may have changed in ways that we cannot see.
    pub fn forget_runs(&self) {
        let _ = fs::remove_file(self.folder.join(ENTRIES_FILE));
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        // What cannot be removed now is removed by the next search, or with the logs.
        let _ = remove_folder(&self.work_tree_folder());
    }
}

fn folder_of_all_searches() -> Result<PathBuf> {
    match cache_folder() {
        Some(cache) => Ok(cache.join("runs")),
        None => Err(Error::new("you have no cache folder").hint(CACHE_HINT)),
    }
}

/// Returns the open lock file. On a file system without locks, the search goes ahead unlocked.
fn create_and_lock(folder: &Path) -> Result<File> {
    let lock = fs::create_dir_all(folder)
        .and_then(|()| File::create(folder.join(LOCK_FILE)))
        .context(|| format!("could not create '{}'", folder.display()))
        .map_err(|error| error.hint(CACHE_HINT))?;
    if matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
        return Err(Error::new(format!("the same search is already running, in '{}'", folder.display())));
    }
    Ok(lock)
}

/// Returns the recorded runs that can be used again. A line that a crash cut short is no run.
fn read_entries(folder: &Path) -> Vec<JournalEntry> {
    let text = fs::read_to_string(folder.join(ENTRIES_FILE)).unwrap_or_default();
    let entries = text.lines().filter_map(|line| serde_json::from_str::<JournalEntry>(line).ok());
    entries.filter(|entry| entry.version == FORMAT_VERSION && folder.join(&entry.log_name).is_file()).collect()
}

/// Returns the number that a log's name starts with, or `None` for any other file.
fn log_number(file: fs::DirEntry) -> Option<u32> {
    let name = file.file_name();
    let (number, _) = name.to_str()?.split_once('-')?;
    number.parse().ok()
}

fn remove_old_searches(searches: &Path) {
    let Ok(folders) = fs::read_dir(searches) else { return };
    for folder in folders.flatten() {
        if is_old(&folder) && is_unlocked(&folder.path()) {
            let _ = remove_folder(&folder.path());
        }
    }
}

fn is_old(folder: &fs::DirEntry) -> bool {
    let modified = folder.metadata().and_then(|metadata| metadata.modified());
    modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > KEPT_FOR))
}

fn is_unlocked(folder: &Path) -> bool {
    File::open(folder.join(LOCK_FILE)).is_ok_and(|lock| lock.try_lock().is_ok())
}
