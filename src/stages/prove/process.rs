//! Running the user's command so that it can be stopped, and leaves nothing running.

use std::fs::File;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGHUP, SIGINT, SIGKILL, SIGQUIT, SIGTERM};

use crate::base::error::{Context, Error, ErrorKind, Result};
use crate::data::RunEnding;

/// How long a command has to tidy up when it is told to stop.
const GRACE: Duration = Duration::from_secs(2);
const LONGEST_NAP: Duration = Duration::from_millis(20);

/// While it lives, a signal that would end us is only noted, so that there is time to clean up.
pub struct Supervisor {
    signal: Arc<AtomicUsize>,
    is_over: Arc<AtomicBool>,
}

impl Supervisor {
    pub fn start() -> Result<Self> {
        let supervisor = Self { signal: Arc::default(), is_over: Arc::default() };
        for signal in [SIGINT, SIGTERM, SIGHUP, SIGQUIT].into_iter().filter(|&signal| !is_ignored(signal)) {
            signal_hook::flag::register_usize(signal, supervisor.signal.clone(), signal as usize)?;
            signal_hook::flag::register_conditional_default(signal, supervisor.is_over.clone())?;
        }
        adopt_orphans(true);
        Ok(supervisor)
    }

    pub fn check(&self) -> Result<()> {
        match self.signal.load(Ordering::SeqCst) {
            0 => Ok(()),
            signal => Err(Error { kind: ErrorKind::Signal(signal as u8), ..Error::new("interrupted") }
                .hint("the same command carries on from here, without repeating a run")),
        }
    }

    pub fn run(&self, mut command: Command, log: File, timeout: Option<Duration>) -> Result<RunEnding> {
        self.check()?;
        let ours = children();
        command.process_group(0).stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
        let mut child = command.spawn().context(|| "cannot run the shell")?;
        let status = wait(&mut child, timeout, || self.check().is_err());
        let group = -(child.id() as i32);
        if !matches!(status, Ok(Some(_))) {
            send(group, SIGTERM);
            let _ = wait(&mut child, Some(GRACE), || false);
        }
        send(group, SIGKILL);
        child.wait()?;
        end_orphans(&ours);
        self.check()?;
        Ok(status?.map_or(RunEnding::TimedOut, RunEnding::Exit))
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        adopt_orphans(false);
        self.is_over.store(true, Ordering::SeqCst);
    }
}

/// The exit status, or `None` when we stopped waiting first.
fn wait(child: &mut Child, timeout: Option<Duration>, should_stop: impl Fn() -> bool) -> Result<Option<i32>> {
    let started = Instant::now();
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status.code().or(status.signal().map(|signal| 128 + signal)));
        }
        if should_stop() || timeout.is_some_and(|timeout| started.elapsed() >= timeout) {
            return Ok(None);
        }
        std::thread::sleep((started.elapsed() / 8).clamp(Duration::from_millis(1), LONGEST_NAP));
    }
}

fn send(target: i32, signal: i32) {
    // SAFETY: `kill` touches no memory. The target is a child of ours, or the group that one leads.
    unsafe { libc::kill(target, signal) };
}

/// `nohup` asks that a long search outlive its terminal.
fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        signal == SIGHUP
            && libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// A daemon leaves the command's process group. Linux can hand it to us when its parent ends.
fn adopt_orphans(wanted: bool) {
    #[cfg(target_os = "linux")]
    // SAFETY: this option takes a number and touches no memory.
    unsafe {
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, libc::c_ulong::from(wanted))
    };
    let _ = wanted;
}

/// Empty where there is no `/proc`.
fn children() -> Vec<i32> {
    let threads = std::fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    let lists = threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("children")).ok());
    lists.flat_map(|list| list.split_whitespace().filter_map(|id| id.parse().ok()).collect::<Vec<_>>()).collect()
}

/// Ending one hands us its own children in turn. One that we may not signal, as after `sudo`, is left.
fn end_orphans(ours: &[i32]) {
    let started = Instant::now();
    while started.elapsed() < GRACE {
        let orphans: Vec<i32> = children().into_iter().filter(|id| !ours.contains(id)).collect();
        if orphans.is_empty() {
            return;
        }
        for orphan in orphans {
            send(orphan, SIGKILL);
            // SAFETY: the status may be null.
            unsafe { libc::waitpid(orphan, std::ptr::null_mut(), libc::WNOHANG) };
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}
