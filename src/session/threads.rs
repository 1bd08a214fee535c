//! Decides how many threads a batch uses.

use super::analyzer::Session;
use super::settings::Settings;

/// No option or setting can start more threads than this.
const MAX_THREADS: usize = 1024;
/// This many threads at most are started just to wait for a language model.
const MAX_WAITING_THREADS: usize = 64;

pub fn core_count() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Returns the number that `-j` gives, else that of the setting, else one for each core. Without `-j` it is raised to
/// what the sessions' language models allow, since threads that mostly wait need not be as few as the cores.
pub fn thread_count(jobs: Option<u16>, settings: &Settings, sessions: &[Session]) -> usize {
    let chosen = jobs.map(usize::from).or(settings.output.jobs).filter(|&threads| threads > 0);
    let busy_threads = chosen.unwrap_or_else(core_count).min(MAX_THREADS);
    if jobs.is_some() {
        return busy_threads;
    }
    let endpoints = sessions.iter().filter_map(|session| session.endpoint.as_ref());
    endpoints.map(|endpoint| endpoint.settings.concurrency.min(MAX_WAITING_THREADS)).fold(busy_threads, usize::max)
}

impl Session {
    /// Returns how many threads a batch in this session uses, given the value of `-j`.
    pub fn thread_count(&self, jobs: Option<u16>) -> usize {
        thread_count(jobs, &self.settings, std::slice::from_ref(self))
    }
}
