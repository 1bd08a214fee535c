//! Makes sure that a file which a checkout changes never looks unchanged to a build tool.
//!
//! Python, for one, reuses its compiled code when the size and the modification time, in seconds, are unchanged.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rustc_hash::FxHashSet;

use crate::base::error::Result;
use crate::base::platform;

/// To reach the next second we wait until this long after the start of the current one, since the clock of a file
/// system can lag a little.
const MILLISECONDS_TO_NEXT_SECOND: u32 = 1020;

/// What a build tool looks at to tell whether a file has changed.
#[derive(PartialEq, Eq, Hash)]
struct FileStamp {
    path: PathBuf,
    modified_second: i64,
    size: u64,
}

impl FileStamp {
    /// Returns the stamp of a regular file, or `None` when there is none at the path.
    fn of(path: &Path) -> Option<Self> {
        let file = path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
        Some(Self { path: path.to_owned(), modified_second: platform::modified_second(&file), size: file.len() })
    }
}

/// The stamps that files of the work tree had before checkouts replaced them.
#[derive(Default)]
pub struct PastStamps {
    stamps: FxHashSet<FileStamp>,
}

impl PastStamps {
    /// Notes the stamps of files that are about to be replaced.
    pub fn remember(&mut self, paths: &[PathBuf]) {
        self.stamps.extend(paths.iter().filter_map(|path| FileStamp::of(path)));
    }

    /// Gives a new modification time, in the next second, to each of these files that repeats an earlier stamp of its own.
    pub fn renew_repeated(&self, paths: &[PathBuf]) -> Result<()> {
        let is_repeated = |path: &&PathBuf| FileStamp::of(path).is_some_and(|stamp| self.stamps.contains(&stamp));
        let repeated: Vec<&PathBuf> = paths.iter().filter(is_repeated).collect();
        if !repeated.is_empty() {
            wait_for_next_second();
        }
        for path in repeated {
            fs::File::open(path)?.set_modified(SystemTime::now())?;
        }
        Ok(())
    }
}

fn wait_for_next_second() {
    let elapsed = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().subsec_millis();
    std::thread::sleep(Duration::from_millis(u64::from(MILLISECONDS_TO_NEXT_SECOND - elapsed)));
}
