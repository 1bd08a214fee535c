//! Catches signals for a while, and then puts back whatever handled them before.
//!
//! This calls `sigaction` itself, because the usual crates for signals never remove their handler.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use libc::{SIG_DFL, SIG_IGN, SIGHUP, SIGINT, SIGQUIT, SIGTERM, c_int};

/// These signals ask a process to stop.
pub const STOP_SIGNALS: [c_int; 4] = [SIGINT, SIGTERM, SIGHUP, SIGQUIT];
/// Every standard signal has a number below this one.
const SIGNAL_NUMBERS: usize = 32;

/// This counts how often our handler has received each signal.
static TIMES_RECEIVED: [AtomicUsize; SIGNAL_NUMBERS] = [const { AtomicUsize::new(0) }; SIGNAL_NUMBERS];
/// This has an entry for each signal that is being caught. Handlers belong to the whole process, and several of its
/// threads may be searching at once.
static REPLACED_ACTIONS: Mutex<BTreeMap<c_int, ReplacedAction>> = Mutex::new(BTreeMap::new());

/// What the process did about a signal before our handler took over.
struct ReplacedAction {
    action: libc::sigaction,
    /// The action is put back when this many more catchers have been dropped.
    catchers: usize,
    received_before: usize,
}

/// A signal that one catcher watches, with the number of times that it had been received when the catcher started.
struct WatchedSignal {
    number: c_int,
    received_before: usize,
}

/// While this lives, some signals are only noted. Dropping it restores what the process did about them before.
pub struct SignalCatcher {
    watched: Vec<WatchedSignal>,
}

impl SignalCatcher {
    pub fn for_ctrl_c() -> io::Result<Self> {
        Self::start(&[SIGINT])
    }

    pub fn for_every_request_to_stop() -> io::Result<Self> {
        Self::start(&STOP_SIGNALS)
    }

    fn start(signals: &[c_int]) -> io::Result<Self> {
        let mut catcher = Self { watched: Vec::new() };
        for &number in signals {
            // `nohup` asks that a long search outlive its terminal.
            if number == SIGHUP && current_action(number)?.sa_sigaction == SIG_IGN {
                continue;
            }
            let received_before = times_received(number);
            take_over(number)?;
            catcher.watched.push(WatchedSignal { number, received_before });
        }
        Ok(catcher)
    }

    /// Returns the number of a signal that has come since the start, or `None` when none has.
    pub fn received(&self) -> Option<u8> {
        let received = self.watched.iter().find(|signal| times_received(signal.number) != signal.received_before);
        received.map(|signal| signal.number as u8)
    }
}

impl Drop for SignalCatcher {
    fn drop(&mut self) {
        for signal in &self.watched {
            hand_back(signal.number);
        }
    }
}

extern "C" fn count_signal(signal: c_int) {
    TIMES_RECEIVED[signal as usize].fetch_add(1, Ordering::SeqCst);
}

fn our_handler() -> libc::sighandler_t {
    count_signal as extern "C" fn(c_int) as libc::sighandler_t
}

fn times_received(signal: c_int) -> usize {
    TIMES_RECEIVED[signal as usize].load(Ordering::SeqCst)
}

/// Installs our handler, unless another catcher has.
fn take_over(signal: c_int) -> io::Result<()> {
    match REPLACED_ACTIONS.lock().unwrap_or_else(PoisonError::into_inner).entry(signal) {
        Entry::Occupied(mut replaced) => replaced.get_mut().catchers += 1,
        Entry::Vacant(vacant) => {
            let action = current_action(signal)?;
            let received_before = times_received(signal);
            let mut ours = action;
            ours.sa_sigaction = our_handler();
            ours.sa_flags = libc::SA_RESTART;
            set_action(signal, &ours)?;
            vacant.insert(ReplacedAction { action, catchers: 1, received_before });
        }
    }
    Ok(())
}

/// Puts the earlier action back once no catcher needs ours. If the program has a handler of its own and the signal came
/// in the meantime, that handler gets it now.
fn hand_back(signal: c_int) {
    let mut replaced_actions = REPLACED_ACTIONS.lock().unwrap_or_else(PoisonError::into_inner);
    let Entry::Occupied(mut entry) = replaced_actions.entry(signal) else { return };
    entry.get_mut().catchers -= 1;
    if entry.get().catchers > 0 {
        return;
    }
    let ReplacedAction { action, received_before, .. } = entry.remove();
    // A handler that the program has installed since we took over is left in place.
    let is_still_ours = current_action(signal).is_ok_and(|current| current.sa_sigaction == our_handler());
    if !is_still_ours || set_action(signal, &action).is_err() {
        return;
    }
    let has_own_handler = ![SIG_DFL, SIG_IGN].contains(&action.sa_sigaction);
    if has_own_handler && times_received(signal) != received_before {
        // SAFETY: `kill` and `getpid` touch no memory.
        unsafe { libc::kill(libc::getpid(), signal) };
    }
}

fn current_action(signal: c_int) -> io::Result<libc::sigaction> {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        match libc::sigaction(signal, std::ptr::null(), &mut action) {
            0 => Ok(action),
            _ => Err(io::Error::last_os_error()),
        }
    }
}

fn set_action(signal: c_int, action: &libc::sigaction) -> io::Result<()> {
    // SAFETY: the handler is one that the process had before, or ours, which only adds to an atomic number.
    match unsafe { libc::sigaction(signal, action, std::ptr::null_mut()) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}
