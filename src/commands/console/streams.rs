//! Keeps standard output, standard error, the pager and the progress bar out of each other's way.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal, Write};
use std::process::Child;

use owo_colors::Style;

use super::display::wants_color;
use super::output_file::OutputFile;
use super::pager;
use super::progress::ProgressMeter;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::platform::{self, SignalCatcher};
use crate::render::printable;
use crate::repo::Config;

/// Where the results are going at the moment.
enum ResultSink {
    Stdout,
    /// This pager starts with the first output, so that progress can show until then.
    PagerDue(String),
    Pager(Child),
    File(OutputFile),
}

/// The one way to print. Results go to standard output, a pager or a file, and all else goes to standard error.
pub struct Console {
    sink: ResultSink,
    progress: Option<ProgressMeter>,
    hint_style: Style,
    /// Whether hints are shown, which `GIT_ADVICE` can turn off.
    shows_hints: bool,
    shown_hints: BTreeSet<String>,
    /// This catches Ctrl-C while a pager runs. Dying of it would hand the terminal back to the shell while the pager still
    /// holds it.
    interrupts: Option<SignalCatcher>,
}

impl Console {
    pub fn new() -> Self {
        platform::enable_escape_codes();
        let mut console = Self {
            sink: ResultSink::Stdout,
            progress: None,
            hint_style: Style::new(),
            shows_hints: !matches!(std::env::var("GIT_ADVICE").as_deref(), Ok("0" | "false" | "no" | "off")),
            shown_hints: BTreeSet::new(),
            interrupts: None,
        };
        // An empty configuration has no bad value to report.
        let _ = console.configure(&Config::default());
        console
    }

    /// Applies git's setting for the colour of hints.
    pub fn configure(&mut self, config: &Config) -> Result<()> {
        let is_colored = wants_color(config, "color.advice", None, io::stderr().is_terminal())?;
        self.hint_style = if is_colored { Style::new().yellow() } else { Style::new() };
        Ok(())
    }

    /// Sends the results through a pager, if they are going to a terminal and the user has one.
    pub fn page(&mut self, config: &Config) -> Result<()> {
        if let Some(command) = pager::configured_command(config)?
            && matches!(self.sink, ResultSink::Stdout)
            && io::stdout().is_terminal()
        {
            self.sink = ResultSink::PagerDue(command);
        }
        Ok(())
    }

    pub fn write_to(&mut self, file: OutputFile) {
        self.sink = ResultSink::File(file);
    }

    /// Tells whether the next write would take the place of what an earlier run left in the output file.
    pub fn would_replace_a_file(&self) -> bool {
        matches!(&self.sink, ResultSink::File(file) if file.would_replace())
    }

    /// Ends a run that went well. If it had nothing to write, it leaves an empty file.
    pub fn finish(&mut self) -> Result<()> {
        match &mut self.sink {
            ResultSink::File(file) => file.write(""),
            _ => Ok(()),
        }
    }

    /// Writes results with no buffering, so that each record is whole on disk before the next one starts.
    pub fn write(&mut self, text: &str) -> Result<()> {
        if self.interrupts.as_ref().and_then(SignalCatcher::received).is_some() {
            return Err(Error { kind: ErrorKind::ClosedPipe, ..Error::new("interrupted") });
        }
        if text.is_empty() {
            return Ok(());
        }
        if let ResultSink::PagerDue(command) = &self.sink {
            self.interrupts = Some(SignalCatcher::for_ctrl_c()?);
            self.sink = ResultSink::Pager(pager::start(command)?);
            self.progress = None;
        }
        match (&mut self.sink, &self.progress) {
            (ResultSink::Pager(pager), _) => {
                pager.stdin.as_mut().expect("stdin is piped").write_all(text.as_bytes())?
            }
            (ResultSink::File(file), _) => file.write(text)?,
            (_, Some(progress)) if io::stdout().is_terminal() => progress.suspend(|| write_to_stdout(text))?,
            _ => write_to_stdout(text)?,
        }
        Ok(())
    }

    /// Writes a line to standard error. As in git, it goes through the pager when both share the screen.
    pub fn remark(&mut self, line: &str) {
        let print = || writeln!(io::stderr(), "{line}");
        // There is nowhere left to report a failure to report.
        let _ = match (&mut self.sink, &self.progress) {
            (ResultSink::Pager(Child { stdin: Some(pager), .. }), _) if io::stderr().is_terminal() => {
                writeln!(pager, "{line}")
            }
            (_, Some(progress)) => progress.suspend(print),
            _ => print(),
        };
    }

    pub fn fatal(&mut self, message: &str) {
        self.remark(&format!("fatal: {}", printable(message)));
    }

    pub fn error(&mut self, message: &str) {
        self.remark(&format!("error: {}", printable(message)));
    }

    pub fn warn(&mut self, message: &str) {
        self.remark(&format!("warning: {}", printable(message)));
    }

    pub fn warnings(&mut self, warnings: &[String]) {
        for warning in warnings {
            self.warn(warning);
        }
    }

    /// Shows a hint, unless this run has shown it before.
    pub fn hint(&mut self, hint: &str) {
        if self.shows_hints && self.shown_hints.insert(hint.to_owned()) {
            self.remark(&self.hint_style.style(format!("hint: {}", printable(hint))).to_string());
        }
    }

    pub fn hints(&mut self, hints: &[String]) {
        for hint in hints {
            self.hint(hint);
        }
    }

    /// Starts to show progress over `total` items. Unless the user chose, it shows only on a terminal that no pager
    /// holds, and not for a single item.
    pub fn start_progress(&mut self, title: &'static str, total: usize, wanted: Option<bool>) {
        let is_paged = matches!(self.sink, ResultSink::Pager(_)) || pager::git_is_paging();
        let is_shown = wanted.unwrap_or(total > 1 && !is_paged && io::stderr().is_terminal());
        self.progress = is_shown.then(|| ProgressMeter::new(title, total));
    }

    /// Counts one more item as done.
    pub fn advance(&mut self) {
        if let Some(progress) = &mut self.progress {
            progress.advance();
        }
    }

    pub fn end_progress(&mut self) {
        self.progress = None;
    }

    /// Waits until the user has left the pager, if there is one.
    pub fn close(mut self) {
        self.end_progress();
        if let ResultSink::Pager(mut pager) = self.sink {
            let _ = pager.wait();
        }
    }
}

fn write_to_stdout(text: &str) -> io::Result<()> {
    io::stdout().write_all(text.as_bytes())?;
    io::stdout().flush()
}
