//! Standard output, standard error, the pager and the progress bar, kept out of each other's way.

use std::collections::BTreeSet;
use std::io::{IsTerminal, Write};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use owo_colors::Style;

use super::display::wants_color;
use super::output_file::OutputFile;
use super::progress::Progress;
use crate::base::error::{Context, Error, ErrorKind, Result};
use crate::render::printable;
use crate::repo::Config;

enum Sink {
    Stdout,
    /// The pager starts with the first output, so that progress can show until then.
    PagerDue(String),
    Pager(Child),
    File(OutputFile),
}

pub struct Console {
    sink: Sink,
    progress: Option<Progress>,
    hint_style: Style,
    advice: bool,
    hinted: BTreeSet<String>,
    interrupted: Arc<AtomicBool>,
}

impl Console {
    pub fn new() -> Self {
        let advice = !matches!(std::env::var("GIT_ADVICE").as_deref(), Ok("0" | "false" | "no" | "off"));
        let mut console = Self {
            sink: Sink::Stdout,
            progress: None,
            hint_style: Style::new(),
            advice,
            hinted: BTreeSet::new(),
            interrupted: Arc::default(),
        };
        let _ = console.configure(&Config::default());
        console
    }

    pub fn configure(&mut self, config: &Config) -> Result<()> {
        let colored = wants_color(config, "color.advice", None, std::io::stderr().is_terminal())?;
        self.hint_style = if colored { Style::new().yellow() } else { Style::new() };
        Ok(())
    }

    /// Whether results end up before someone's eyes, directly or through a pager that git started.
    pub fn is_terminal(&self, config: &Config) -> Result<bool> {
        let paged = std::env::var_os("GIT_PAGER_IN_USE").is_some() && config.boolean("color.pager")?.unwrap_or(true);
        Ok(!matches!(self.sink, Sink::File(..)) && (paged || std::io::stdout().is_terminal()))
    }

    pub fn page(&mut self, config: &Config) -> Result<()> {
        let (for_command, wanted) = match config.get("pager.szz") {
            Some(value) => value.boolean().map_or((value.text.clone(), true), |on| (None, on)),
            None => (None, true),
        };
        let variable = |name: &str| std::env::var(name).ok();
        let configured = config.string("core.pager")?.map(str::to_owned);
        let command = variable("GIT_PAGER").or(for_command).or(configured).or_else(|| variable("PAGER"));
        let command = command
            .or_else(|| which::which("less").ok().map(|_| "less".into()))
            .filter(|command| !command.is_empty() && command != "cat");
        if let (Some(command), Sink::Stdout, true) = (command, &self.sink, wanted && std::io::stdout().is_terminal()) {
            self.sink = Sink::PagerDue(command);
        }
        Ok(())
    }

    pub fn write_to(&mut self, file: OutputFile) {
        self.sink = Sink::File(file);
    }

    pub fn would_replace_a_file(&self) -> bool {
        matches!(&self.sink, Sink::File(file) if file.would_replace())
    }

    /// A run that went well and had nothing to write leaves an empty file.
    pub fn finish(&mut self) -> Result<()> {
        if let Sink::File(file) = &mut self.sink { file.write("") } else { Ok(()) }
    }

    /// Unbuffered, so that each record is whole on disk before the next one starts.
    pub fn write(&mut self, text: &str) -> Result<()> {
        if self.interrupted.load(Ordering::Relaxed) {
            return Err(Error { kind: ErrorKind::ClosedPipe, ..Error::new("interrupted") });
        }
        if text.is_empty() {
            return Ok(());
        }
        if let Sink::PagerDue(command) = &self.sink {
            self.sink = Sink::Pager(start_pager(command, &self.interrupted)?);
            self.progress = None;
        }
        match &mut self.sink {
            Sink::Pager(pager) => Ok(pager.stdin.as_mut().expect("stdin is piped").write_all(text.as_bytes())?),
            Sink::File(file) => file.write(text),
            _ => {
                let print = || std::io::stdout().write_all(text.as_bytes()).and_then(|()| std::io::stdout().flush());
                let shared_screen = self.progress.as_ref().filter(|_| std::io::stdout().is_terminal());
                Ok(shared_screen.map_or_else(print, |progress| progress.suspend(print))?)
            }
        }
    }

    /// A line on standard error; as in git, it goes through the pager when both share the screen.
    pub fn remark(&mut self, line: &str) {
        let print = || writeln!(std::io::stderr(), "{line}");
        // There is nowhere left to report a failure to report.
        let _ = match (&mut self.sink, &self.progress) {
            (Sink::Pager(Child { stdin: Some(pager), .. }), _) if std::io::stderr().is_terminal() => {
                writeln!(pager, "{line}")
            }
            (_, Some(progress)) => progress.suspend(print),
            _ => print(),
        };
    }

    pub fn say(&mut self, label: &str, message: &str) {
        self.remark(&format!("{label}: {}", printable(message)));
    }

    pub fn warnings(&mut self, warnings: &[String]) {
        warnings.iter().for_each(|warning| self.say("warning", warning));
    }

    /// Each hint appears once in a run.
    pub fn hints(&mut self, hints: &[String]) {
        for hint in hints {
            if self.advice && self.hinted.insert(hint.clone()) {
                self.remark(&self.hint_style.style(format!("hint: {}", printable(hint))).to_string());
            }
        }
    }

    /// By default only on a terminal, and not for a single item.
    pub fn start_progress(&mut self, title: &'static str, total: usize, wanted: Option<bool>) {
        let paged = matches!(self.sink, Sink::Pager(_)) || std::env::var_os("GIT_PAGER_IN_USE").is_some();
        self.progress = wanted
            .unwrap_or(total > 1 && !paged && std::io::stderr().is_terminal())
            .then(|| Progress::new(title, total));
    }

    pub fn advance(&mut self) {
        if let Some(progress) = &mut self.progress {
            progress.advance();
        }
    }

    pub fn end_progress(&mut self) {
        self.progress = None;
    }

    pub fn close(mut self) {
        self.end_progress();
        if let Sink::Pager(mut pager) = self.sink {
            let _ = pager.wait();
        }
    }
}

fn start_pager(command: &str, interrupted: &Arc<AtomicBool>) -> Result<Child> {
    let mut shell = Command::new("sh");
    shell.args(["-c", command]).stdin(Stdio::piped());
    for (name, value) in
        [("LESS", "FRX"), ("LV", "-c")].into_iter().filter(|(name, _)| std::env::var_os(name).is_none())
    {
        shell.env(name, value);
    }
    // Dying of Ctrl-C would hand the terminal back to the shell while the pager still holds it.
    signal_hook::flag::register(signal_hook::consts::SIGINT, interrupted.clone())?;
    shell.spawn().context(|| format!("unable to execute pager '{command}'"))
}
