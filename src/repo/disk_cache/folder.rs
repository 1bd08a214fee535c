//! The folder that holds the cache's files for all repositories: which of them are ours, and how they are kept few and
//! small.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use super::file::{CacheFile, CacheFileBuilder};
use crate::text::lines::hash;

/// Past either of these limits, the oldest files of any repository are deleted.
pub const MAX_TOTAL_BYTES: u64 = 256 * 1024 * 1024;
pub const MAX_FILES: usize = 500;
/// Files are joined only up to this size, so that no run spends long on it, and deleting one loses only a part.
const MAX_JOINED_BYTES: u64 = MAX_TOTAL_BYTES / 8;
/// A new file takes in each older one that is at most this many times its size. Sizes then at least double from file
/// to file, so a repository has few files, and an entry is seldom copied.
const JOINED_RATIO: u64 = 2;

/// One repository's view of the folder.
pub struct CacheFolder {
    path: PathBuf,
    /// The names of our files start with this. It stands for the repository and for this build of the program, since
    /// another build may compute other values from the same objects.
    prefix: String,
}

/// A file in the folder, which may be another repository's, or one that a killed run did not finish.
struct ListedFile {
    path: PathBuf,
    size: u64,
    written: SystemTime,
}

impl CacheFolder {
    /// Returns `None` when the program cannot tell which build it is.
    pub fn new(path: PathBuf, objects_folder: &Path) -> Option<Self> {
        let program = fs::metadata(std::env::current_exe().ok()?).ok()?;
        let build = (env!("CARGO_PKG_VERSION"), program.len(), program.modified().ok()?);
        let owner = format!("{build:?} {:?}", objects_folder.canonicalize().ok()?);
        Some(Self { path, prefix: format!("{:016x}-", hash(owner.as_bytes())) })
    }

    /// Opens our files, largest first.
    pub fn open_files(&self) -> Vec<CacheFile> {
        self.our_files().iter().filter_map(|file| CacheFile::open(&file.path)).collect()
    }

    /// Writes a new file, which replaces our smallest ones, and makes room for it.
    pub fn add_file(&self, mut builder: CacheFileBuilder) -> io::Result<()> {
        fs::create_dir_all(&self.path)?;
        let mut unfinished = tempfile::NamedTempFile::new_in(&self.path)?;
        let mut joined = Vec::new();
        for older in self.our_files().into_iter().rev() {
            let size = builder.size() as u64;
            if older.size > JOINED_RATIO * size || older.size + size > MAX_JOINED_BYTES {
                break;
            }
            if let Some(file) = CacheFile::open(&older.path) {
                builder.add_all_of(&file);
            }
            joined.push(older);
        }
        builder.write_to(&mut unfinished)?;
        unfinished.persist(self.path.join(format!("{}{:016x}", self.prefix, fastrand::u64(..))))?;
        joined.iter().for_each(ListedFile::delete);
        self.delete_oldest_past_limits();
        Ok(())
    }

    fn delete_oldest_past_limits(&self) {
        let mut files = self.files_starting_with("");
        files.sort_by_key(|file| Reverse(file.written));
        let mut total_bytes = 0;
        for (newer_count, file) in files.iter().enumerate() {
            total_bytes += file.size;
            if total_bytes > MAX_TOTAL_BYTES || newer_count >= MAX_FILES {
                file.delete();
            }
        }
    }

    /// Lists our files, largest first.
    fn our_files(&self) -> Vec<ListedFile> {
        let mut files = self.files_starting_with(&self.prefix);
        files.sort_by_key(|file| Reverse(file.size));
        files
    }

    fn files_starting_with(&self, prefix: &str) -> Vec<ListedFile> {
        let entries = fs::read_dir(&self.path).into_iter().flatten().flatten();
        let wanted = entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(prefix.as_bytes()));
        let describe = |entry: fs::DirEntry| {
            let metadata = entry.metadata().ok().filter(fs::Metadata::is_file)?;
            Some(ListedFile { path: entry.path(), size: metadata.len(), written: metadata.modified().ok()? })
        };
        wanted.filter_map(describe).collect()
    }
}

impl ListedFile {
    /// Another run may have deleted the file already or, on Windows, may be holding it open. Neither does any harm.
    fn delete(&self) {
        let _ = fs::remove_file(&self.path);
    }
}
