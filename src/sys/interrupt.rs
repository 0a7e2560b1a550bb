//! Ctrl-C, for the commands that have something to clean up.

use std::sync::atomic::{AtomicBool, Ordering};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on a signal to stop sets a flag, and the caller must look at it.
pub fn catch() {
    // It fails only when it has been done before.
    let _ = ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed));
}

pub fn happened() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}
