//! Files, the console and Ctrl-C on Windows, and the refusal to run tests there.

use std::fs::{self, File, TryLockError};
use std::io::{self, PipeReader};
use std::mem::zeroed;
use std::os::windows::io::AsRawHandle;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, UNIX_EPOCH};

use windows_sys::Win32::Foundation::{ERROR_LOCK_VIOLATION, FALSE, TRUE};
use windows_sys::Win32::Storage::FileSystem::{LOCKFILE_EXCLUSIVE_LOCK, LOCKFILE_FAIL_IMMEDIATELY, LockFileEx};
use windows_sys::Win32::System::Console::{
    CTRL_BREAK_EVENT, CTRL_C_EVENT, ENABLE_VIRTUAL_TERMINAL_PROCESSING, GetConsoleMode, SetConsoleCtrlHandler,
    SetConsoleMode,
};
use windows_sys::Win32::System::IO::OVERLAPPED;
use windows_sys::core::BOOL;

use crate::base::error::{Context, Error, Result};

/// No file lies below this path, so git finds no hook there.
pub const NO_FOLDER: &str = "NUL";
/// Ctrl-C is reported with the number that its signal has on Unix.
const INTERRUPT_SIGNAL: u8 = 2;

/// This counts how often our handler has seen Ctrl-C.
static TIMES_INTERRUPTED: AtomicUsize = AtomicUsize::new(0);

/// Returns the second in which a file was last changed.
pub fn modified_second(file: &fs::Metadata) -> i64 {
    let since_epoch = file.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    since_epoch.unwrap_or_default().as_secs() as i64
}

/// Makes a symbolic link. Windows must be told whether it leads to a folder.
pub fn make_link(target: &Path, link: &Path) -> io::Result<()> {
    if link.parent().unwrap_or(link).join(target).is_dir() {
        std::os::windows::fs::symlink_dir(target, link)
    } else {
        std::os::windows::fs::symlink_file(target, link)
    }
}

/// Creates a file that does not exist yet. Git for Windows runs any script that starts with `#!`.
pub fn create_executable(path: &Path) -> io::Result<File> {
    File::create_new(path)
}

/// Removes a folder with all that is in it. It need not exist.
pub fn remove_folder(folder: &Path) -> Result<()> {
    if folder.symlink_metadata().is_err() {
        return Ok(());
    }
    fs::remove_dir_all(folder).context(|| format!("could not remove '{}'", folder.display()))
}

/// Takes a lock that other writers can ask for, and that leaves the file readable.
///
/// Windows lets nobody else read bytes that are locked, so this locks one byte far beyond the end of any file.
pub fn lock_against_writers(file: &File) -> std::result::Result<(), TryLockError> {
    let flags = LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY;
    // SAFETY: all zeros is a valid `OVERLAPPED`. The call does not wait, so it keeps no pointer to it.
    let is_locked = unsafe {
        let mut position: OVERLAPPED = zeroed();
        position.Anonymous.Anonymous.OffsetHigh = i32::MAX as u32;
        LockFileEx(file.as_raw_handle(), flags, 0, 1, 0, &mut position) != FALSE
    };
    if is_locked {
        return Ok(());
    }
    match io::Error::last_os_error() {
        error if error.raw_os_error() == Some(ERROR_LOCK_VIOLATION as i32) => Err(TryLockError::WouldBlock),
        error => Err(TryLockError::Error(error)),
    }
}

/// Says yes at once, which leaves the waiting to the read that follows.
pub fn becomes_readable(_pipe: &PipeReader, _patience: Duration) -> bool {
    true
}

/// Has the console obey the escape codes for colours, which older consoles would otherwise print.
pub fn enable_escape_codes() {
    for stream in [io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        let mut mode = 0;
        // SAFETY: the first call only fills in the mode, and it fails for a stream that is no console.
        unsafe {
            if GetConsoleMode(stream, &mut mode) != FALSE {
                SetConsoleMode(stream, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
            }
        }
    }
}

/// While this lives, Ctrl-C and Ctrl-Break are only noted. Dropping it restores what the process did about them before.
pub struct SignalCatcher {
    interrupted_before: usize,
}

impl SignalCatcher {
    pub fn for_ctrl_c() -> io::Result<Self> {
        let interrupted_before = TIMES_INTERRUPTED.load(Ordering::SeqCst);
        // SAFETY: the handler only adds to an atomic number.
        match unsafe { SetConsoleCtrlHandler(Some(count_interruption), TRUE) } {
            FALSE => Err(io::Error::last_os_error()),
            _ => Ok(Self { interrupted_before }),
        }
    }

    /// Windows has no other request to stop that a process may put off.
    pub fn for_every_request_to_stop() -> io::Result<Self> {
        Self::for_ctrl_c()
    }

    /// Returns the number of a signal that has come since the start, or `None` when none has.
    pub fn received(&self) -> Option<u8> {
        (TIMES_INTERRUPTED.load(Ordering::SeqCst) != self.interrupted_before).then_some(INTERRUPT_SIGNAL)
    }
}

impl Drop for SignalCatcher {
    fn drop(&mut self) {
        // SAFETY: this removes the handler that `for_ctrl_c` added.
        unsafe { SetConsoleCtrlHandler(Some(count_interruption), FALSE) };
    }
}

/// Returns whether the event has been dealt with.
extern "system" fn count_interruption(event: u32) -> BOOL {
    if ![CTRL_C_EVENT, CTRL_BREAK_EVENT].contains(&event) {
        return FALSE;
    }
    TIMES_INTERRUPTED.fetch_add(1, Ordering::SeqCst);
    TRUE
}

/// Fails, since running tests needs a POSIX shell, process groups and symbolic links.
pub fn check_commands_can_be_watched() -> Result<()> {
    Err(refusal())
}

fn refusal() -> Error {
    Error::new("--run and --prove do not work on Windows")
        .hint("run them in WSL, with the Linux version of git szz")
        .hint("or use 'git bisect run', starting from the candidates that 'git szz' lists")
}

/// There is no such command on Windows, so this type has no values.
pub enum WatchedCommand {}

impl WatchedCommand {
    pub fn spawn(_command: Command, _patience: Duration) -> Result<Self> {
        Err(refusal())
    }

    pub fn exit_status(&mut self) -> Result<Option<i32>> {
        match *self {}
    }

    pub fn end(self) -> Result<()> {
        match self {}
    }
}

/// Does nothing, since no search on Windows has started a command.
pub fn end_commands_of_dead_searches() {}
