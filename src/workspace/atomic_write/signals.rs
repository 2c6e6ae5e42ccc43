//! Defers SIGINT, SIGTERM and SIGHUP while a temporary file exists, so that none leaves one behind.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use signal_hook::{consts, flag, low_level};

const DEFERRED_SIGNALS: &[c_int] = &[
    consts::SIGINT,
    consts::SIGTERM,
    #[cfg(unix)]
    consts::SIGHUP,
];

struct State {
    writer_count: Mutex<usize>,
    /// While this is set, a signal ends the process at once.
    is_idle: Arc<AtomicBool>,
    /// The signal that arrived, or 0.
    pending_signal: Arc<AtomicUsize>,
}

/// If a handler cannot be registered the default one stays, under which writes are still atomic.
static STATE: LazyLock<State> = LazyLock::new(|| {
    let state =
        State { writer_count: Mutex::new(0), is_idle: Arc::new(true.into()), pending_signal: Arc::default() };
    for &signal in DEFERRED_SIGNALS {
        #[cfg(unix)]
        if is_signal_ignored(signal) {
            continue;
        }
        let _ = flag::register_usize(signal, state.pending_signal.clone(), signal as usize);
        let _ = flag::register_conditional_default(signal, state.is_idle.clone());
    }
    // With a handler, a write past `ulimit -f` fails like any other and does not kill the process.
    #[cfg(unix)]
    let _ = flag::register(consts::SIGXFSZ, Arc::default());
    state
});

/// A handler for a signal that the parent process disabled, as `nohup` does, would enable it again.
#[cfg(unix)]
fn is_signal_ignored(signal: c_int) -> bool {
    // SAFETY: all zeroes is a valid `sigaction`, and with no new action the call only writes to `action`.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// A signal takes effect when the last guard is dropped.
pub struct SignalGuard(());

impl SignalGuard {
    /// `None` once a signal has arrived: no new write should start.
    pub fn acquire() -> Option<Self> {
        let mut writer_count = STATE.writer_count.lock().unwrap_or_else(PoisonError::into_inner);
        if STATE.pending_signal.load(SeqCst) != 0 {
            return None;
        }
        *writer_count += 1;
        STATE.is_idle.store(false, SeqCst);
        Some(Self(()))
    }
}

impl Drop for SignalGuard {
    fn drop(&mut self) {
        let mut writer_count = STATE.writer_count.lock().unwrap_or_else(PoisonError::into_inner);
        *writer_count -= 1;
        if *writer_count == 0 {
            STATE.is_idle.store(true, SeqCst);
            if let signal @ 1.. = STATE.pending_signal.load(SeqCst) {
                let _ = low_level::emulate_default_handler(signal as c_int);
            }
        }
    }
}
