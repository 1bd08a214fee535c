//! The error type that the whole crate uses.

use std::fmt;

/// The result of anything that can fail with this crate's `Error`.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The broad cause of an error, which decides the exit status and how the error is printed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorKind {
    /// This is any failure that is not listed below.
    Fatal,
    /// The command line contradicts itself.
    Usage,
    /// An object is missing or corrupt.
    Damaged,
    /// The reader of our output went away, which is not worth a message.
    ClosedPipe,
    /// This signal asked us to stop.
    Signal(u8),
}

/// Why something could not be done, in words for the user, with hints that say what to do about it.
#[derive(Debug, Clone)]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    pub hints: Vec<String>,
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Fatal, message: message.into(), hints: Vec::new() }
    }

    pub fn usage(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Usage, ..Self::new(message) }
    }

    pub fn damaged(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Damaged, ..Self::new(message) }
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hints.push(hint.into());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        let closed = error.kind() == std::io::ErrorKind::BrokenPipe;
        let kind = if closed { ErrorKind::ClosedPipe } else { ErrorKind::Fatal };
        Self { kind, ..Self::new(error.to_string()) }
    }
}

/// Turns a missing or corrupt object into `None`, for reading what the answer can do without. Any other error stays one.
pub fn unless_damaged<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) if error.kind == ErrorKind::Damaged => Ok(None),
        Err(error) => Err(error),
    }
}

/// Turns an error of another crate into ours, and says what was being attempted when it happened.
pub trait Context<T> {
    fn context<S: fmt::Display>(self, attempt: impl FnOnce() -> S) -> Result<T>;
}

impl<T, E: fmt::Display> Context<T> for Result<T, E> {
    fn context<S: fmt::Display>(self, attempt: impl FnOnce() -> S) -> Result<T> {
        self.map_err(|cause| Error::new(format!("{}: {cause}", attempt())))
    }
}
