//! Small text tools that every layer uses.

mod excerpt;
pub mod secrets;
mod suggest;
mod words;

pub use excerpt::{Excerpt, Lines};
pub use suggest::{closest, did_you_mean, same_letters};
pub use words::{count, first_line, listed, listed_code, shorten};

use sha2::{Digest, Sha256};

/// The SHA-256 of the parts, in hex. Stored formats hold these, so the framing must never change.
pub fn digest<P: AsRef<[u8]>>(parts: impl IntoIterator<Item = P>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part);
    }
    base16ct::lower::encode_string(&hasher.finalize())
}

/// Text as editors save it: a byte order mark picks the encoding, and bad bytes become U+FFFD.
pub fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
