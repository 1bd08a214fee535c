//! Shows progress with an estimate of the time left: as a bar on a terminal, and as occasional lines in a log.

use std::io::{IsTerminal, Write};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};

/// The bar appears only after this long, so that quick work shows no progress, as in git.
const DELAY: Duration = Duration::from_millis(700);
/// A log gets a line at most this often, and one at the end.
const LOG_INTERVAL: Duration = Duration::from_secs(10);

/// Shows on standard error how many items of a known number are done. Dropping it clears the bar.
pub struct ProgressMeter {
    title: &'static str,
    total: u64,
    bar: ProgressBar,
    started: Instant,
    last_logged: Instant,
}

impl ProgressMeter {
    pub fn new(title: &'static str, total: usize) -> Self {
        let total = total as u64;
        let style = ProgressStyle::with_template("{prefix}: {percent:>3}% ({pos}/{len}) [{bar:24}] {msg}")
            .expect("the template is valid")
            .progress_chars("=> ");
        let bar = ProgressBar::with_draw_target(Some(total), ProgressDrawTarget::hidden());
        let now = Instant::now();
        Self { title, total, bar: bar.with_style(style).with_prefix(title), started: now, last_logged: now }
    }

    pub fn advance(&mut self) {
        self.bar.inc(1);
        if std::io::stderr().is_terminal() { self.draw_bar() } else { self.write_log_line() }
    }

    /// Takes the bar off the screen while `print` writes to it.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }

    fn draw_bar(&self) {
        if self.started.elapsed() < DELAY {
            return;
        }
        if self.bar.is_hidden() {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.set_message(self.time_left());
    }

    fn write_log_line(&mut self) {
        let done = self.bar.position();
        let is_finished = done == self.total;
        if !is_finished && self.last_logged.elapsed() < LOG_INTERVAL {
            return;
        }
        let state = if is_finished { "done.".to_owned() } else { self.time_left() };
        let percent = done * 100 / self.total.max(1);
        let _ = writeln!(std::io::stderr(), "{}: {percent:3}% ({done}/{}), {state}", self.title, self.total);
        self.last_logged = Instant::now();
    }

    fn time_left(&self) -> String {
        let done = self.bar.position();
        let left_for_each_done = self.total.saturating_sub(done) as f64 / done as f64;
        format!("{} left", HumanDuration(self.started.elapsed().mul_f64(left_for_each_done)))
    }
}

impl Drop for ProgressMeter {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
