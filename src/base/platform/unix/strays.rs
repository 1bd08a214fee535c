//! Ends the tests that an earlier search left running.
//!
//! A keeper ends its test when the search is killed, but it can be killed too. So each run inherits a variable that names
//! its search's process, and Linux shows the variables of every process. On other systems nothing is found.

use std::fs;
use std::path::Path;
use std::process::Command;

use gix::bstr::ByteSlice;

const OWNER_VARIABLE: &str = "GIT_SZZ_SEARCH";

/// Marks a command, and all that it starts, as this process's.
pub fn mark_as_ours(command: &mut Command) {
    command.env(OWNER_VARIABLE, format!("{}{}", process_namespace(), std::process::id()));
}

/// Kills each marked process whose search no longer exists.
pub fn end_commands_of_dead_searches() {
    let mark = format!("{OWNER_VARIABLE}={}", process_namespace());
    for process in fs::read_dir("/proc").into_iter().flatten().flatten() {
        let Ok(id @ 1..) = process.file_name().to_string_lossy().parse::<libc::pid_t>() else { continue };
        let variables = fs::read(process.path().join("environ")).unwrap_or_default();
        let owner = variables.split_str("\0").find_map(|variable| variable.strip_prefix(mark.as_bytes()));
        if let Some(owner) = owner.and_then(|digits| digits.to_str().ok()?.parse::<u32>().ok())
            && !Path::new("/proc").join(owner.to_string()).exists()
            && id as u32 != std::process::id()
        {
            // SAFETY: `kill` touches no memory.
            unsafe { libc::kill(id, libc::SIGKILL) };
        }
    }
}

/// Returns text such as `pid:[4026531836]`. In another container the same id names another process.
fn process_namespace() -> String {
    fs::read_link("/proc/self/ns/pid").unwrap_or_default().display().to_string()
}
