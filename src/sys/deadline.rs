use std::{sync::mpsc, thread, time::Duration};

/// Runs work that has no deadline of its own. Work that is too late is abandoned, and ends with the process.
pub fn within<T: Send + 'static>(limit: Duration, work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().stack_size(64 << 20).spawn(move || sender.send(work())).ok()?;
    receiver.recv_timeout(limit).ok()
}
