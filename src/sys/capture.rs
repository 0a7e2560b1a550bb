//! What a hook prints, kept so that many hooks which flood at once cost no more memory than one.

use std::{
    io::{self, Read, Seek, Write},
    sync::{Mutex, MutexGuard, PoisonError},
};

use tempfile::SpooledTempFile;

/// The most that is kept of stdout and stderr together.
pub const OUTPUT_LIMIT: usize = 16 << 20;
/// Longer output waits in a temporary file.
const SHORT: usize = 128 << 10;

/// The right to hold long output in memory, which one thread has at a time.
pub type Turn = MutexGuard<'static, ()>;

pub struct Capture {
    spool: SpooledTempFile,
    pub length: usize,
}

impl Default for Capture {
    fn default() -> Self {
        Self { spool: SpooledTempFile::new(SHORT), length: 0 }
    }
}

impl Write for Capture {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.spool.write(bytes).inspect(|written| self.length += written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.spool.flush()
    }
}

/// Waits for the turn, if output of this length needs it.
pub fn wait_for_turn(length: usize) -> Option<Turn> {
    static TURN: Mutex<()> = Mutex::new(());
    (length > SHORT).then(|| TURN.lock().unwrap_or_else(PoisonError::into_inner))
}

/// The allocator hands a block of over 32 MiB back to the system, but keeps a smaller one for the thread
/// that freed it. Pages that are never written cost nothing.
fn room_for(length: usize) -> usize {
    if length > SHORT { 3 * OUTPUT_LIMIT } else { length }
}

impl Capture {
    /// Bad bytes become U+FFFD, as in the client. That is three times as long, so the limit applies anew.
    pub fn into_text(mut self) -> io::Result<String> {
        let mut bytes = Vec::with_capacity(room_for(self.length));
        self.spool.rewind()?;
        self.spool.read_to_end(&mut bytes)?;
        Ok(String::from_utf8(bytes).unwrap_or_else(|error| {
            let mut text = String::with_capacity(room_for(self.length));
            for chunk in error.as_bytes().utf8_chunks() {
                text.extend([chunk.valid(), if chunk.invalid().is_empty() { "" } else { "\u{fffd}" }]);
                if text.len() >= OUTPUT_LIMIT - 4 {
                    break;
                }
            }
            text
        }))
    }
}
