//! All that differs between Unix and Windows. No other folder may call either system directly, which a test checks.
//!
//! `unix` and `windows` offer the same names. Only on Unix can a command be run so that it leaves nothing behind, so on
//! Windows `check_commands_can_be_watched` refuses.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

/// Resolves links like `Path::canonicalize`. On Windows it avoids the prefix `\\?\`, which git does not understand.
pub use dunce::canonicalize as real_path;
