//! Tests that a search leaves alone the program that runs it through `git_szz::run`.
//!
//! Children and signal handlers belong to a whole process, so each test starts this test program again to be that host.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitCode};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crate::sandbox::{Sandbox, run};

/// This variable is set in the process that plays the host.
const HOST_VARIABLE: &str = "SZZ_TEST_IS_HOST";
const IN_BOUNDS: &str = "! grep 'index <= count' src/meter.c";

/// Runs `host` in a process of its own, inside a repository with a fixed bug. `test_name` must name the calling test.
fn in_own_process(test_name: &str, host: fn()) {
    if std::env::var_os(HOST_VARIABLE).is_some() {
        host();
        return std::fs::write(in_home("finished"), "").unwrap();
    }
    let repo = Sandbox::new();
    repo.simple_bug();
    let mut command = repo.command(std::env::current_exe().unwrap());
    command.args(["--exact", &format!("embedding::{test_name}"), "--nocapture"]).env(HOST_VARIABLE, "1");
    run(&mut command, "").ok();
    assert!(repo.home().join("finished").exists());
}

fn search(command: &str) -> ExitCode {
    git_szz::run(["git-szz", "--run-timeout=60", "--run", command])
}

fn in_home(name: &str) -> PathBuf {
    std::env::home_dir().unwrap().join(name)
}

fn wait_until(is_done: impl Fn() -> bool) {
    let started = Instant::now();
    while !is_done() {
        assert!(started.elapsed() < Duration::from_secs(60), "waited in vain");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Two children of the host: one that runs on, and one that exits at once and waits to be reaped.
struct HostChildren {
    running: Child,
    exited: Child,
}

impl HostChildren {
    fn start() -> Self {
        Self {
            // It ends when the host does, since its input then closes.
            running: Command::new("cat").stdin(std::process::Stdio::piped()).spawn().unwrap(),
            exited: Command::new("sh").args(["-c", "exit 7"]).spawn().unwrap(),
        }
    }

    fn assert_untouched(mut self) {
        assert_eq!(self.running.try_wait().expect("the search reaped a child"), None, "the search killed a child");
        assert_eq!(self.exited.wait().expect("the search reaped a child").code(), Some(7));
        assert!(self.running.wait().unwrap().success());
    }
}

#[test]
fn a_search_ends_the_commands_processes_and_none_of_the_hosts() {
    in_own_process("a_search_ends_the_commands_processes_and_none_of_the_hosts", || {
        let started_before = HostChildren::start();
        let starter = std::thread::spawn(|| {
            wait_until(|| in_home("testing").exists());
            let children = HostChildren::start();
            std::fs::write(in_home("go"), "").unwrap();
            children
        });
        // Each run leaves a job in its process group, and a daemon with a session of its own and no environment.
        let status = search(&format!(
            "touch ~/testing; until test -e ~/go; do sleep 0.01; done
             sleep 60 & echo $! >>~/leftovers
             setsid sh -c 'env -i sleep 60 & echo $! >>~/leftovers'
             {IN_BOUNDS}"
        ));
        assert_eq!(status, ExitCode::SUCCESS);
        started_before.assert_untouched();
        starter.join().unwrap().assert_untouched();
        let leftovers = std::fs::read_to_string(in_home("leftovers")).unwrap();
        assert!(leftovers.lines().count() >= 2);
        for id in leftovers.lines() {
            assert!(!Path::new("/proc").join(id).exists(), "process {id} outlived its run");
        }
    });
}

static TERMINATIONS: AtomicUsize = AtomicUsize::new(0);

extern "C" fn count_termination(_signal: libc::c_int) {
    TERMINATIONS.fetch_add(1, Ordering::SeqCst);
}

/// What a search might change about the whole process.
#[derive(Debug, PartialEq)]
struct ProcessState {
    handlers: [libc::sighandler_t; 4],
    is_subreaper: libc::c_int,
}

impl ProcessState {
    fn read() -> Self {
        // SAFETY: all zeros is a valid `sigaction`, and both calls only fill in what they are given.
        unsafe {
            let handlers = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT].map(|signal| {
                let mut action: libc::sigaction = std::mem::zeroed();
                libc::sigaction(signal, std::ptr::null(), &mut action);
                action.sa_sigaction
            });
            let mut is_subreaper = 0;
            libc::prctl(libc::PR_GET_CHILD_SUBREAPER, &raw mut is_subreaper);
            Self { handlers, is_subreaper }
        }
    }
}

#[test]
fn a_search_leaves_the_hosts_signal_handlers_and_subreaping_as_they_were() {
    in_own_process("a_search_leaves_the_hosts_signal_handlers_and_subreaping_as_they_were", || {
        let ordinary = ProcessState::read();
        assert_eq!(search(IN_BOUNDS), ExitCode::SUCCESS);
        assert_eq!(ProcessState::read(), ordinary);

        // SAFETY: the handler only adds to an atomic number, and the option takes a number.
        unsafe {
            libc::signal(libc::SIGTERM, count_termination as extern "C" fn(libc::c_int) as libc::sighandler_t);
            libc::signal(libc::SIGQUIT, libc::SIG_IGN);
            libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong);
        }
        let customised = ProcessState::read();
        assert_eq!(search("kill -TERM $PPID; sleep 60"), ExitCode::from(128 + libc::SIGTERM as u8));
        assert_eq!(ProcessState::read(), customised);
        // The host's own handler hears of the signal too, and the next search does not.
        wait_until(|| TERMINATIONS.load(Ordering::SeqCst) == 1);
        assert_eq!(search(IN_BOUNDS), ExitCode::SUCCESS);
    });
}
