//! Runs the user's command so that it can be stopped and leaves nothing running.
//!
//! The search may run inside another program, through the library, and must leave that program as it found it. So the
//! command's processes are watched and ended by a process of their own, and signals are caught only for as long as the
//! search lasts. `base::platform` does both. `capture` writes a run's log.

mod capture;

use std::fs::File;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::test_plan::TestPlan;
use crate::base::error::{Context, Error, ErrorKind, Result};
use crate::base::platform::{self, SignalCatcher, WatchedCommand};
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
    /// Fails on a system that cannot run tests.
    pub fn start() -> Result<Self> {
        platform::check_commands_can_be_watched()?;
        platform::end_commands_of_dead_searches();
        Ok(Self { signals: SignalCatcher::for_every_request_to_stop()? })
    }

    /// Returns an error once a signal has asked us to stop.
    pub fn fail_if_interrupted(&self) -> Result<()> {
        let Some(signal) = self.signals.received() else { return Ok(()) };
        Err(Error { kind: ErrorKind::Signal(signal), ..Error::new("interrupted") }
            .hint("the same command carries on from here, without repeating a run"))
    }

    /// Runs a command with its output in `log`, until it ends, its time is up or we are interrupted.
    pub fn run(&self, mut command: Command, log: File, timeout: Option<Duration>) -> Result<RunEnding> {
        self.fail_if_interrupted()?;
        let (output, commands_end) = std::io::pipe()?;
        command.stdin(Stdio::null()).stdout(commands_end.try_clone()?).stderr(commands_end);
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
        let mut running = WatchedCommand::spawn(command, CHECK_INTERVAL)?;
        let status = self.wait_for_status(&mut running, timeout);
        running.end()?;
        self.fail_if_interrupted()?;
        Ok(status?.map_or(RunEnding::TimedOut, RunEnding::Exit))
    }

    /// Returns the exit status, or `None` when the time is up or we are interrupted first.
    fn wait_for_status(&self, running: &mut WatchedCommand, timeout: Option<Duration>) -> Result<Option<i32>> {
        let started = Instant::now();
        loop {
            if let Some(status) = running.exit_status()? {
                return Ok(Some(status));
            }
            if self.signals.received().is_some() || timeout.is_some_and(|timeout| started.elapsed() >= timeout) {
                return Ok(None);
            }
        }
    }
}
