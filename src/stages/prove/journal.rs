//! A search's folder in the user's cache: its logs, its work tree, and the runs to carry on from.

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::error::{Context, Error, Result};
use crate::data::{DAY, Id, RunEnding};
use crate::repo::remove_folder;

/// Of the journal's format. Runs of another version are made again.
const VERSION: u32 = 1;
const KEPT: Duration = Duration::from_secs(30 * DAY as u64);

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    version: u32,
    /// A hash of all else that the run depended on.
    setup: String,
    commit: String,
    pub ending: RunEnding,
    pub seconds: f64,
    pub log: String,
}

pub struct Journal {
    pub folder: PathBuf,
    /// Runs of an interrupted search that have not been used again yet.
    earlier: Vec<Entry>,
    _lock: File,
}

impl Journal {
    pub fn open(name: &str) -> Result<Self> {
        let stated = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
        let advice = "set XDG_CACHE_HOME to a folder with room for a work tree and logs";
        let cache = stated.or_else(|| Some(std::env::home_dir()?.join(".cache")));
        let all = cache.ok_or_else(|| Error::new("you have no cache folder").hint(advice))?.join("git-szz/runs");
        forget_old_searches(&all);
        let folder = all.join(name);
        let lock = fs::create_dir_all(&folder).and_then(|()| File::create(folder.join("lock")));
        let lock =
            lock.context(|| format!("could not create '{}'", folder.display())).map_err(|error| error.hint(advice))?;
        if matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(Error::new(format!("the same search is already running, in '{}'", folder.display())));
        }
        // A line that a crash cut short is no run.
        let lines = fs::read_to_string(folder.join("journal")).unwrap_or_default();
        let entries = lines.lines().filter_map(|line| serde_json::from_str::<Entry>(line).ok());
        let earlier = entries.filter(|entry| entry.version == VERSION && folder.join(&entry.log).is_file()).collect();
        Ok(Self { folder, earlier, _lock: lock })
    }

    pub fn work_tree(&self) -> PathBuf {
        self.folder.join("work")
    }

    pub fn recall(&mut self, setup: Id, commit: Id) -> Option<Entry> {
        let (setup, commit) = (setup.to_string(), commit.to_string());
        let at = self.earlier.iter().position(|entry| entry.setup == setup && entry.commit == commit)?;
        Some(self.earlier.remove(at))
    }

    /// Numbers go on from those of earlier searches, whose logs stay.
    pub fn new_log(&self, commit: Id) -> Result<(String, File)> {
        let number_of = |file: fs::DirEntry| file.file_name().to_str()?.split_once('-')?.0.parse::<u32>().ok();
        let last = fs::read_dir(&self.folder)?.flatten().filter_map(number_of).max().unwrap_or(0);
        let name = format!("{:03}-{}.log", last + 1, commit.to_hex_with_len(12));
        let file = File::create(self.folder.join(&name))
            .context(|| format!("could not write in '{}'", self.folder.display()))?;
        Ok((name, file))
    }

    pub fn record(&self, setup: Id, commit: Id, ending: RunEnding, seconds: f64, log: String) -> Result<Entry> {
        let entry =
            Entry { version: VERSION, setup: setup.to_string(), commit: commit.to_string(), ending, seconds, log };
        let line = format!("\n{}", serde_json::to_string(&entry).expect("an entry serializes"));
        File::options().create(true).append(true).open(self.folder.join("journal"))?.write_all(line.as_bytes())?;
        Ok(entry)
    }

    /// The next search starts afresh, since what the command does may have changed in ways that we cannot see.
    pub fn close(&self) {
        let _ = fs::remove_file(self.folder.join("journal"));
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        // What cannot be removed now is removed by the next search, or with the logs.
        let _ = remove_folder(&self.work_tree());
    }
}

fn forget_old_searches(all: &Path) {
    for search in fs::read_dir(all).into_iter().flatten().flatten() {
        let age = search.metadata().and_then(|folder| folder.modified()).ok().and_then(|time| time.elapsed().ok());
        let is_idle = || File::open(search.path().join("lock")).is_ok_and(|lock| lock.try_lock().is_ok());
        if age.is_some_and(|age| age > KEPT) && is_idle() {
            let _ = remove_folder(&search.path());
        }
    }
}
