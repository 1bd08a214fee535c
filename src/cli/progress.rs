//! Progress with an estimate of the time left: a bar on a terminal, occasional lines in a log.

use std::io::{IsTerminal, Write};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};

/// As in git, quick work shows no progress.
const DELAY: Duration = Duration::from_millis(700);
const LOG_INTERVAL: Duration = Duration::from_secs(10);

pub struct Progress {
    title: &'static str,
    bar: ProgressBar,
    started: Instant,
    logged: Instant,
}

impl Progress {
    pub fn new(title: &'static str, total: usize) -> Self {
        let style = ProgressStyle::with_template("{prefix}: {percent:>3}% ({pos}/{len}) [{bar:24}] {msg}")
            .expect("the template is valid");
        let bar = ProgressBar::with_draw_target(Some(total as u64), ProgressDrawTarget::hidden());
        Self {
            title,
            bar: bar.with_style(style.progress_chars("=> ")).with_prefix(title),
            started: Instant::now(),
            logged: Instant::now(),
        }
    }

    pub fn advance(&mut self) {
        self.bar.inc(1);
        let (done, total) = (self.bar.position(), self.bar.length().unwrap_or(0));
        let left = || {
            format!(
                "{} left",
                HumanDuration(self.started.elapsed().mul_f64(total.saturating_sub(done) as f64 / done as f64))
            )
        };
        if !std::io::stderr().is_terminal() {
            if done == total || self.logged.elapsed() >= LOG_INTERVAL {
                let state = if done == total { "done.".to_owned() } else { left() };
                let _ = writeln!(
                    std::io::stderr(),
                    "{}: {:3}% ({done}/{total}), {state}",
                    self.title,
                    done * 100 / total.max(1)
                );
                self.logged = Instant::now();
            }
        } else if self.started.elapsed() >= DELAY {
            if self.bar.is_hidden() {
                self.bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            self.bar.set_message(left());
        }
    }

    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
