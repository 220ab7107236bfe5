//! Puts off the signals that end the process, so that it can tidy up first.

use std::ffi::c_int;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock};

use signal_hook::{consts, flag, low_level};

struct Flags {
    /// Whether a signal takes its course at once. Handlers cannot be taken away again.
    is_released: Arc<AtomicBool>,
    /// The signal that came, or 0.
    caught: Arc<AtomicUsize>,
}

static FLAGS: LazyLock<Flags> = LazyLock::new(|| {
    let flags = Flags {
        is_released: Arc::new(true.into()),
        caught: Arc::default(),
    };
    let signals = consts::TERM_SIGNALS.iter().copied();
    #[cfg(unix)]
    let signals = signals.chain([consts::SIGHUP]);
    for signal in signals.filter(|&signal| is_fatal(signal)) {
        // Noted first, so that none is lost while a hold ends. One that cannot be caught stays
        // fatal.
        _ = flag::register_usize(signal, flags.caught.clone(), signal as usize)
            .and_then(|_| flag::register_conditional_default(signal, flags.is_released.clone()));
    }
    // Once caught, passing `ulimit -f` is an error of the write like a full disk.
    #[cfg(unix)]
    let _ = flag::register(consts::SIGXFSZ, Arc::<AtomicBool>::default());
    flags
});

/// Whether `signal` is neither ignored, as under `nohup`, nor handled by a host such as Python.
/// Only Linux tells that to safe code.
fn is_fatal(signal: c_int) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let masks = status.lines().filter_map(|line| {
        line.strip_prefix("SigIgn:")
            .or(line.strip_prefix("SigCgt:"))
    });
    masks
        .flat_map(|mask| u128::from_str_radix(mask.trim(), 16))
        .all(|mask| mask & (1 << (signal - 1)) == 0)
}

/// While it lives, Ctrl-C and its like wait. They end the process when it is dropped.
pub struct Hold(&'static Flags);

impl Hold {
    pub fn new() -> Self {
        FLAGS.is_released.store(false, SeqCst);
        Self(&FLAGS)
    }

    /// Fails if a signal is waiting.
    pub fn check(&self) -> std::io::Result<()> {
        if self.0.caught.load(SeqCst) == 0 {
            Ok(())
        } else {
            Err(std::io::ErrorKind::Interrupted.into())
        }
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        self.0.is_released.store(true, SeqCst);
        if let signal @ 1.. = self.0.caught.load(SeqCst) {
            _ = low_level::emulate_default_handler(signal as c_int);
        }
    }
}
