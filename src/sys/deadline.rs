use std::{
    sync::{
        atomic::{AtomicUsize, Ordering::Relaxed},
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

/// Abandoned work keeps a core busy, so after this much of it no more is started.
const MOST_ABANDONED: usize = 8;
const STACK_SIZE: usize = 64 << 20;

static ABANDONED: AtomicUsize = AtomicUsize::new(0);

/// Runs work that has no deadline of its own. Work that is too late is abandoned, and ends with the process.
pub fn within<T: Send + 'static>(limit: Duration, work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    if ABANDONED.load(Relaxed) >= MOST_ABANDONED {
        return None;
    }
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().stack_size(STACK_SIZE).spawn(move || sender.send(work())).ok()?;
    let result = receiver.recv_timeout(limit);
    if let Err(RecvTimeoutError::Timeout) = result {
        ABANDONED.fetch_add(1, Relaxed);
    }
    result.ok()
}
