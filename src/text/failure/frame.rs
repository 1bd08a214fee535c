//! What is read from a failure, whatever its format.

use percent_encoding::percent_decode_str;
use regex::Captures;

use crate::text::message::pattern;

/// A place in the code that a failure names: a frame of a stack, or a file and line in some other message.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Frame {
    /// The path as the failing program knew it, with forward slashes. It is empty when only the function is known.
    pub path: String,
    /// The line counts from 1. It is 0 when only the function is known.
    pub line: u32,
    /// The name is empty when the text gives none.
    pub function: String,
    /// The JVM names a package in place of a folder.
    pub package: Option<String>,
    /// The source line, where the trace quotes it. For a Python frame, this is the whole next line of the text.
    pub quotation: String,
}

impl Frame {
    /// Tells whether the frame names a function and no file, as those of a kernel oops do.
    pub fn is_bare_function(&self) -> bool {
        self.path.is_empty()
    }

    /// Builds a frame from the groups `path`, `line` and perhaps `function`. Returns `None` for an impossible line.
    pub(super) fn from_captures(captures: &Captures<'_>) -> Option<Self> {
        Some(Self {
            path: plain_path(&captures["path"]),
            line: captures["line"].parse().ok().filter(|&line| line > 0)?,
            function: captures.name("function").map_or("", |name| name.as_str()).to_owned(),
            ..Self::default()
        })
    }
}

/// What was read from the text of a failure. Its lists of places go from the most telling to the least.
#[derive(Debug, Default)]
pub struct Failure {
    /// The frames of stacks, and a compiler's errors. The root cause comes first, and within it the innermost frame.
    pub frames: Vec<Frame>,
    /// The frames of goroutines that were not running. They tell of a deadlock, and say nothing of a crash.
    pub waiting: Vec<Frame>,
    /// The places in other lines that speak of a failure.
    pub complaints: Vec<Frame>,
    /// The places in warnings, notes and other lines of a log.
    pub mentions: Vec<Frame>,
    /// The line that says what went wrong, which is empty when none does.
    pub headline: String,
    /// What is wrong with the JSON, when the text looks like a Sentry event and cannot be read as one.
    pub json_error: Option<String>,
}

/// Returns a path or a URL as a path with single forward slashes, and without a URL's host, query and escapes.
pub(super) fn plain_path(written: &str) -> String {
    // A bundler's URL holds a path from the project's folder, which must stay relative.
    let around_path = pattern!(r"\A(?:(?:webpack[a-z-]*|app)://(?:.*/\./|/)|[a-z][a-z-]+://[^/]*)|\?[^/]*\z");
    let path = around_path.replace_all(written, "");
    let path = percent_decode_str(&path).decode_utf8_lossy();
    pattern!(r"[\\/]+").replace_all(&path, "/").into_owned()
}
