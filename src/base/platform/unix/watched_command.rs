//! Our side of the socket to a `keeper`, which runs one command.

use std::io::{ErrorKind as IoErrorKind, Read};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::process::{Child, Command};
use std::time::Duration;

use super::{keeper, strays};
use crate::base::error::{Context, Error, Result};

/// Succeeds, since every Unix can run a [`WatchedCommand`].
pub fn check_commands_can_be_watched() -> Result<()> {
    Ok(())
}

/// A running command that can be ended together with every process that it has started.
pub struct WatchedCommand {
    keeper: Child,
    channel: UnixStream,
}

impl WatchedCommand {
    /// Starts the command. Each call of `exit_status` will wait for it as long as `patience`.
    pub fn spawn(mut command: Command, patience: Duration) -> Result<Self> {
        strays::mark_as_ours(&mut command);
        let (channel, keepers_end) = UnixStream::pair()?;
        channel.set_read_timeout(Some(patience))?;
        let keeper = keeper::spawn(command, keepers_end).context(|| "cannot run the shell")?;
        Ok(Self { keeper, channel })
    }

    /// Waits a little, and returns the exit status, or `None` when the command is still running.
    pub fn exit_status(&mut self) -> Result<Option<i32>> {
        let mut status = [0];
        match self.channel.read(&mut status) {
            Ok(0) => Err(Error::new("the process that watched over the command was killed")),
            Ok(_) => Ok(Some(i32::from(status[0]))),
            Err(error) if matches!(error.kind(), IoErrorKind::WouldBlock | IoErrorKind::Interrupted) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    /// Ends whatever is left of the command, and waits until it is gone.
    pub fn end(mut self) -> Result<()> {
        // This tells the keeper to stop the command. It can fail only when the keeper is done already.
        let _ = self.channel.shutdown(Shutdown::Write);
        self.keeper.wait()?;
        Ok(())
    }
}
