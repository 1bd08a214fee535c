//! Links, permissions, locks, pipes and terminals.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, PipeReader};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::base::error::{Context, Result};

/// No file lies below this path, so git finds no hook there.
pub const NO_FOLDER: &str = "/dev/null";
/// Anyone may run such a file, and its owner may change it.
const EXECUTABLE_MODE: u32 = 0o755;

/// Returns the second in which a file was last changed.
pub fn modified_second(file: &fs::Metadata) -> i64 {
    file.mtime()
}

/// Makes a symbolic link.
pub fn make_link(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

/// Creates a file that does not exist yet, and that can be run as a program.
pub fn create_executable(path: &Path) -> io::Result<File> {
    OpenOptions::new().write(true).create_new(true).mode(EXECUTABLE_MODE).open(path)
}

/// Removes a folder with all that is in it, even where a build has made folders read-only. It need not exist.
pub fn remove_folder(folder: &Path) -> Result<()> {
    if folder.symlink_metadata().is_err() || fs::remove_dir_all(folder).is_ok() {
        return Ok(());
    }
    Command::new("chmod").args(["-R", "u+rwX"]).arg(folder).output()?;
    fs::remove_dir_all(folder).context(|| format!("could not remove '{}'", folder.display()))
}

/// Takes a lock that other writers can ask for, and that leaves the file readable.
pub fn lock_against_writers(file: &File) -> std::result::Result<(), TryLockError> {
    file.try_lock()
}

/// Waits as long as `patience` for something to read, or for the end of the pipe, and tells whether it came.
pub fn becomes_readable(pipe: &PipeReader, patience: Duration) -> bool {
    let mut request = libc::pollfd { fd: pipe.as_raw_fd(), events: libc::POLLIN, revents: 0 };
    // SAFETY: the call only fills in the one `pollfd`.
    unsafe { libc::poll(&mut request, 1, patience.as_millis() as libc::c_int) > 0 }
}

/// Does nothing, since terminals on Unix obey the escape codes for colours without being asked.
pub fn enable_escape_codes() {}
