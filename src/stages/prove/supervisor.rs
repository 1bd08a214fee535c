//! Runs the user's command so that it can be stopped and leaves nothing running.
//!
//! This is the only part of a search that is particular to Unix: the shell, signals and process groups.

use std::fs::File;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGHUP, SIGINT, SIGKILL, SIGQUIT, SIGTERM};

use crate::base::error::{Context, Error, ErrorKind, Result};
use crate::data::RunEnding;

/// A command has this long to tidy up when it is told to stop.
const GRACE_PERIOD: Duration = Duration::from_secs(2);
/// Between two looks at a command we sleep for one part in this many of its time so far, so that a quick one is not
/// held up and a slow one costs little.
const SLEEP_DIVISOR: u32 = 8;
const SHORTEST_SLEEP: Duration = Duration::from_millis(1);
const LONGEST_SLEEP: Duration = Duration::from_millis(20);
/// A shell reports a command that a signal ended as this status plus the signal's number.
const SIGNAL_STATUS_BASE: i32 = 128;

/// Returns a command that has the shell run the user's text.
pub fn shell_command(text: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", "--", text]);
    shell
}

/// Runs test commands, and ends whatever they leave running.
///
/// While it lives, a signal that would end this process is only noted, so that there is time to clean up.
pub struct ProcessSupervisor {
    /// This is the number of the signal that asked us to stop, or 0 while none has.
    received_signal: Arc<AtomicUsize>,
    /// Once this is set, those signals end the process again.
    is_dropped: Arc<AtomicBool>,
}

impl ProcessSupervisor {
    pub fn start() -> Result<Self> {
        let supervisor = Self { received_signal: Arc::default(), is_dropped: Arc::default() };
        for signal in [SIGINT, SIGTERM, SIGHUP, SIGQUIT] {
            // `nohup` asks that a long search outlive its terminal.
            if signal == SIGHUP && is_ignored(signal) {
                continue;
            }
            signal_hook::flag::register_usize(signal, supervisor.received_signal.clone(), signal as usize)?;
            signal_hook::flag::register_conditional_default(signal, supervisor.is_dropped.clone())?;
        }
        set_adopts_orphans(true);
        Ok(supervisor)
    }

    /// Returns an error once a signal has asked us to stop.
    pub fn fail_if_interrupted(&self) -> Result<()> {
        match self.received_signal.load(Ordering::SeqCst) {
            0 => Ok(()),
            signal => Err(Error { kind: ErrorKind::Signal(signal as u8), ..Error::new("interrupted") }
                .hint("the same command carries on from here, without repeating a run")),
        }
    }

    /// Runs a command with its output in `log`, until it ends, its time is up or we are interrupted.
    pub fn run(&self, mut command: Command, log: File, timeout: Option<Duration>) -> Result<RunEnding> {
        self.fail_if_interrupted()?;
        let earlier_children = child_processes();
        command.process_group(0).stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
        let mut shell = command.spawn().context(|| "cannot run the shell")?;
        let status = wait_for_status(&mut shell, timeout, || self.fail_if_interrupted().is_err());
        // A negative id names the whole process group that the shell leads.
        let process_group = -(shell.id() as i32);
        let has_ended = matches!(status, Ok(Some(_)));
        if !has_ended {
            send_signal(process_group, SIGTERM);
            let _ = wait_for_status(&mut shell, Some(GRACE_PERIOD), || false);
        }
        send_signal(process_group, SIGKILL);
        shell.wait()?;
        end_orphans(&earlier_children);
        self.fail_if_interrupted()?;
        Ok(status?.map_or(RunEnding::TimedOut, RunEnding::Exit))
    }
}

impl Drop for ProcessSupervisor {
    fn drop(&mut self) {
        set_adopts_orphans(false);
        self.is_dropped.store(true, Ordering::SeqCst);
    }
}

/// Returns the exit status as a shell would report it, or `None` when we stopped waiting first.
fn wait_for_status(
    child: &mut Child,
    timeout: Option<Duration>,
    should_stop: impl Fn() -> bool,
) -> Result<Option<i32>> {
    let started = Instant::now();
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status.code().or(status.signal().map(|signal| SIGNAL_STATUS_BASE + signal)));
        }
        if should_stop() || timeout.is_some_and(|timeout| started.elapsed() >= timeout) {
            return Ok(None);
        }
        std::thread::sleep((started.elapsed() / SLEEP_DIVISOR).clamp(SHORTEST_SLEEP, LONGEST_SLEEP));
    }
}

fn send_signal(target: i32, signal: i32) {
    // SAFETY: `kill` touches no memory. The target is a child of ours, or the group that one leads.
    unsafe { libc::kill(target, signal) };
}

fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Asks Linux to make us the parent of each descendant whose own parent ends. That is how we find a daemon, which has
/// left the command's process group. Other systems have no such option.
fn set_adopts_orphans(adopts: bool) {
    #[cfg(target_os = "linux")]
    // SAFETY: this option takes a number and touches no memory.
    unsafe {
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, libc::c_ulong::from(adopts))
    };
    let _ = adopts;
}

/// Returns the ids of this process's children, or none where there is no `/proc`.
fn child_processes() -> Vec<i32> {
    let Ok(threads) = std::fs::read_dir("/proc/self/task") else { return Vec::new() };
    let mut children = Vec::new();
    for thread in threads.flatten() {
        let listing = std::fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        children.extend(listing.split_whitespace().filter_map(|id| id.parse::<i32>().ok()));
    }
    children
}

/// Kills every child that we have gained. Ending one hands us its own children in turn, so this repeats. One that we may
/// not signal, as after `sudo`, is left.
fn end_orphans(earlier_children: &[i32]) {
    let started = Instant::now();
    while started.elapsed() < GRACE_PERIOD {
        let mut orphans = child_processes();
        orphans.retain(|id| !earlier_children.contains(id));
        if orphans.is_empty() {
            return;
        }
        for orphan in orphans {
            send_signal(orphan, SIGKILL);
            // SAFETY: the status may be null.
            unsafe { libc::waitpid(orphan, std::ptr::null_mut(), libc::WNOHANG) };
        }
        std::thread::sleep(SHORTEST_SLEEP);
    }
}
