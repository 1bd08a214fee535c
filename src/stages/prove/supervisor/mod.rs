//! Runs the user's command so that it can be stopped and leaves nothing running.
//!
//! This folder is the only part of a search that is particular to Unix: the shell, signals and process groups.
//!
//! The search may run inside another program, through the library, and must leave that program as it found it. So the
//! command's processes are watched and ended by a process of their own (`keeper`), and signals are caught only for as long
//! as the search lasts (`base::signals`). `capture` writes a run's log, and `strays` ends what a killed search left.

mod capture;
mod keeper;
mod strays;

use std::fs::File;
use std::io::{ErrorKind as IoErrorKind, Read};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::test_plan::TestPlan;
use crate::base::error::{Context, Error, ErrorKind, Result};
use crate::base::signals::{STOP_SIGNALS, SignalCatcher};
use crate::data::RunEnding;

/// While a command runs, we look this often for an interruption and at the time.
const CHECK_INTERVAL: Duration = Duration::from_millis(20);

/// Returns the plan's runner with its arguments, or else a command that has the shell run the user's text.
pub fn command_of(plan: &TestPlan) -> Command {
    if let Some(invocation) = &plan.invocation {
        return invocation.command();
    }
    let mut shell = Command::new("sh");
    shell.args(["-c", "--", &plan.command]);
    shell
}

/// Runs test commands, and ends whatever they leave running.
///
/// While it lives, a signal that would end this process is only noted, so that there is time to clean up.
pub struct ProcessSupervisor {
    signals: SignalCatcher,
}

impl ProcessSupervisor {
    pub fn start() -> Result<Self> {
        strays::end_those_of_dead_searches();
        Ok(Self { signals: SignalCatcher::start(&STOP_SIGNALS)? })
    }

    /// Returns an error once a signal has asked us to stop.
    pub fn fail_if_interrupted(&self) -> Result<()> {
        let Some(signal) = self.signals.received() else { return Ok(()) };
        Err(Error { kind: ErrorKind::Signal(signal as u8), ..Error::new("interrupted") }
            .hint("the same command carries on from here, without repeating a run"))
    }

    /// Runs a command with its output in `log`, until it ends, its time is up or we are interrupted.
    pub fn run(&self, mut command: Command, log: File, timeout: Option<Duration>) -> Result<RunEnding> {
        self.fail_if_interrupted()?;
        let (output, commands_end) = std::io::pipe()?;
        command.stdin(Stdio::null()).stdout(commands_end.try_clone()?).stderr(commands_end);
        strays::mark_as_ours(&mut command);
        let has_ended = AtomicBool::new(false);
        std::thread::scope(|scope| {
            let copier = scope.spawn(|| capture::copy_to_log(output, log, &has_ended));
            let ending = self.run_to_end(command, timeout);
            has_ended.store(true, Ordering::Release);
            copier.join().expect("copying does not panic").context(|| "could not write the log of a run")?;
            ending
        })
    }

    fn run_to_end(&self, command: Command, timeout: Option<Duration>) -> Result<RunEnding> {
        let (mut channel, keepers_end) = UnixStream::pair()?;
        channel.set_read_timeout(Some(CHECK_INTERVAL))?;
        let mut keeper = keeper::spawn(command, keepers_end).context(|| "cannot run the shell")?;
        let status = self.wait_for_status(&mut channel, timeout);
        // This tells the keeper to stop the command. It can fail only when the keeper is done already.
        let _ = channel.shutdown(Shutdown::Write);
        keeper.wait()?;
        self.fail_if_interrupted()?;
        Ok(status?.map_or(RunEnding::TimedOut, RunEnding::Exit))
    }

    /// Returns the exit status that the keeper reports, or `None` when the time is up or we are interrupted first.
    fn wait_for_status(&self, channel: &mut UnixStream, timeout: Option<Duration>) -> Result<Option<i32>> {
        let started = Instant::now();
        let mut status = [0];
        loop {
            match channel.read(&mut status) {
                Ok(0) => return Err(Error::new("the process that watched over the command was killed")),
                Ok(_) => return Ok(Some(i32::from(status[0]))),
                Err(error) if matches!(error.kind(), IoErrorKind::WouldBlock | IoErrorKind::Interrupted) => {}
                Err(error) => return Err(error.into()),
            }
            if self.signals.received().is_some() || timeout.is_some_and(|timeout| started.elapsed() >= timeout) {
                return Ok(None);
            }
        }
    }
}
