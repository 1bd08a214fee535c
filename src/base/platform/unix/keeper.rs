//! The *keeper*: a process that stands between us and one run of the test command, and ends all that the run leaves.
//!
//! A daemon leaves the command's process group, but Linux can hand it to an ancestor when its parent ends. If we were that
//! ancestor, we could not tell it from the other children of the program that calls us. The keeper has no other children,
//! so whatever it finds descends from the command. On other systems only the process group is ended.
//!
//! The keeper talks to us over a socket. It sends the command's exit status as one byte, and stops the command early when
//! our end is shut, which also happens if we are killed.
//!
//! It is a fork that never calls `exec`, since the running program need not be ours. Other threads may have held locks at
//! the fork, so **nothing that runs in the keeper may allocate, lock, print or panic.**

use std::io;
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use libc::{SIGKILL, SIGTERM, c_int, pid_t};

use super::signals::STOP_SIGNALS;

/// A command has this long to tidy up when it is told to stop, and its orphans have as long to die.
const GRACE_PERIOD: Duration = Duration::from_secs(2);
/// Between two looks at the command the keeper sleeps for one part in this many of the time so far, so that a quick
/// command is not held up and a slow one costs little.
const SLEEP_DIVISOR: u32 = 8;
const SHORTEST_SLEEP: Duration = Duration::from_millis(1);
const LONGEST_SLEEP: Duration = Duration::from_millis(20);
/// A shell reports a command that a signal ended as this status plus the signal's number.
const SIGNAL_STATUS_BASE: c_int = 128;

/// The keeper moves its end of the socket to this descriptor, and closes all the higher ones.
const CHANNEL: RawFd = 0;
/// Where descriptors must be closed one by one, those below this number are. Programs seldom have a higher one.
const DESCRIPTORS_CLOSED_SINGLY: RawFd = 1 << 16;
/// The keeper reads this much of the list of its children at once. The rest come up when these are gone.
const CHILD_LIST_BYTES: usize = 4096;

/// Starts the command in a session of its own, below a new keeper, and returns the keeper. That process exits once
/// the command and its descendants are gone.
pub fn spawn(mut command: Command, keepers_end: UnixStream) -> io::Result<Child> {
    let searcher = std::process::id() as pid_t;
    // The keeper also gets a group of its own, so that a signal to our whole group leaves it to clean up.
    command.process_group(0);
    // SAFETY: the closure runs between `fork` and `exec`, and keeps to the rule at the top of this file.
    unsafe { command.pre_exec(move || fork_command(keepers_end.as_raw_fd(), searcher)) };
    command.spawn()
}

/// Splits the new process in two. The child returns, and goes on to execute the command. The parent is the keeper, and
/// never returns.
fn fork_command(channel: RawFd, searcher: pid_t) -> io::Result<()> {
    // SAFETY: all zeros is a valid `sigset_t`, and the calls touch no memory besides the two sets.
    unsafe {
        // The keeper has inherited the program's signal handlers, which must not run in it.
        let mut all_signals: libc::sigset_t = std::mem::zeroed();
        let mut commands_mask: libc::sigset_t = std::mem::zeroed();
        libc::sigfillset(&mut all_signals);
        libc::sigprocmask(libc::SIG_SETMASK, &all_signals, &mut commands_mask);
        #[cfg(target_os = "linux")]
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong);
        match libc::fork() {
            -1 => Err(io::Error::last_os_error()),
            0 => {
                // A new session has no terminal, so a command that asks for a password fails and is not left waiting.
                libc::setsid();
                libc::sigprocmask(libc::SIG_SETMASK, &commands_mask, std::ptr::null_mut());
                Ok(())
            }
            shell => {
                keep_only_channel(channel);
                keep(shell, searcher);
                libc::_exit(0)
            }
        }
    }
}

/// Closes every inherited file but the socket. The keeper must not hold the program's pipes and locks open, and `spawn`
/// itself waits for one of those pipes to close.
fn keep_only_channel(channel: RawFd) {
    // SAFETY: these calls touch no memory, and nothing in the keeper uses the closed descriptors again.
    unsafe {
        libc::dup2(channel, CHANNEL);
        #[cfg(target_os = "linux")]
        if libc::syscall(libc::SYS_close_range, CHANNEL + 1, libc::c_uint::MAX, 0) == 0 {
            return;
        }
        for descriptor in CHANNEL + 1..DESCRIPTORS_CLOSED_SINGLY {
            libc::close(descriptor);
        }
    }
}

/// Waits until the shell ends or must be stopped, and then ends all that descends from it.
fn keep(shell: pid_t, searcher: pid_t) {
    // A negative id names the whole process group that the shell leads.
    let process_group = -shell;
    let status = wait_for_shell(shell, |_| {
        pass_on_stop_signals(searcher);
        is_asked_to_stop()
    });
    match status {
        Some(status) => {
            pass_on_stop_signals(searcher);
            report(status);
        }
        None => {
            send_signal(process_group, SIGTERM);
            wait_for_shell(shell, |waited| waited >= GRACE_PERIOD);
        }
    }
    send_signal(process_group, SIGKILL);
    end_children();
}

/// Returns the exit status as a shell would report it, or `None` once `gives_up` says so of the time waited.
fn wait_for_shell(shell: pid_t, gives_up: impl Fn(Duration) -> bool) -> Option<u8> {
    let started = Instant::now();
    loop {
        let mut status = 0;
        // SAFETY: the call only fills in the status.
        if unsafe { libc::waitpid(shell, &mut status, libc::WNOHANG) } == shell {
            let by_signal = SIGNAL_STATUS_BASE + libc::WTERMSIG(status);
            return Some(if libc::WIFEXITED(status) { libc::WEXITSTATUS(status) } else { by_signal } as u8);
        }
        if gives_up(started.elapsed()) {
            return None;
        }
        std::thread::sleep((started.elapsed() / SLEEP_DIVISOR).clamp(SHORTEST_SLEEP, LONGEST_SLEEP));
    }
}

/// Tells whether the other end of the socket has been shut. Nothing is ever written to that end.
fn is_asked_to_stop() -> bool {
    let mut channel = libc::pollfd { fd: CHANNEL, events: libc::POLLIN, revents: 0 };
    // SAFETY: the call only fills in the one `pollfd`.
    unsafe { libc::poll(&mut channel, 1, 0) > 0 }
}

fn report(status: u8) {
    // SAFETY: the call reads one byte.
    unsafe { libc::write(CHANNEL, (&raw const status).cast(), 1) };
}

/// Sends on each request to stop that the keeper has received. A command that signals its parent means the search.
fn pass_on_stop_signals(searcher: pid_t) {
    for signal in STOP_SIGNALS {
        // SAFETY: all zeros is a valid `sigset_t`, and the calls touch no memory besides the two sets and `taken`.
        // `sigwait` returns at once, since the signal is pending.
        unsafe {
            let mut pending: libc::sigset_t = std::mem::zeroed();
            libc::sigpending(&mut pending);
            if libc::sigismember(&pending, signal) == 1 && libc::getppid() == searcher {
                let mut only_this: libc::sigset_t = std::mem::zeroed();
                let mut taken = 0;
                libc::sigemptyset(&mut only_this);
                libc::sigaddset(&mut only_this, signal);
                libc::sigwait(&only_this, &mut taken);
                send_signal(searcher, signal);
            }
        }
    }
}

/// Kills and reaps the keeper's children. Ending one hands the keeper its children in turn, so this repeats. One that we
/// may not signal, as after `sudo`, is left.
fn end_children() {
    let started = Instant::now();
    let mut buffer = [0; CHILD_LIST_BYTES];
    while started.elapsed() < GRACE_PERIOD {
        let listing = read_child_list(&mut buffer);
        if listing.is_empty() {
            return;
        }
        // A space follows each id, so one that the buffer has cut short is left for the next round.
        for word in listing.split_inclusive(' ') {
            if let Some(digits) = word.strip_suffix(' ')
                && let Ok(child @ 1..) = digits.parse::<pid_t>()
            {
                send_signal(child, SIGKILL);
            }
        }
        // SAFETY: the status may be null.
        while unsafe { libc::waitpid(-1, std::ptr::null_mut(), libc::WNOHANG) } > 0 {}
        std::thread::sleep(SHORTEST_SLEEP);
    }
}

/// Returns the ids of the keeper's children as `/proc` lists them, or nothing where there is no `/proc`.
fn read_child_list(buffer: &mut [u8]) -> &str {
    // SAFETY: the path ends in a NUL, and `read` writes no more than the buffer holds.
    let length = unsafe {
        let file = libc::open(c"/proc/thread-self/children".as_ptr(), libc::O_RDONLY);
        if file < 0 {
            return "";
        }
        let length = libc::read(file, buffer.as_mut_ptr().cast(), buffer.len());
        libc::close(file);
        usize::try_from(length).unwrap_or(0)
    };
    std::str::from_utf8(&buffer[..length]).unwrap_or_default()
}

fn send_signal(target: pid_t, signal: c_int) {
    // SAFETY: `kill` touches no memory. The target is the keeper's parent, a child of it, or the group that one leads.
    unsafe { libc::kill(target, signal) };
}
