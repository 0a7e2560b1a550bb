//! The hashes by which a target's `hookman.json` remembers what a sync put there.

use crate::{settings::Wired, text::digest};

const HASH_LENGTH: usize = 16;

/// Names a hook, as its id does, but is long enough not to collide among thousands.
pub fn key(wired: &Wired) -> String {
    let parts = [&wired.event, wired.matcher().unwrap_or_default(), &wired.handler().identity()];
    digest(parts)[..HASH_LENGTH].to_owned()
}

/// Covers all of a hook. Key order is left out, because the client and formatters may change it.
pub fn fingerprint(wired: &Wired) -> String {
    let mut group = wired.to_group();
    group.sort_all_objects();
    digest([wired.event.clone(), group.to_string()])[..HASH_LENGTH].to_owned()
}

/// Line ends are left out, because a checkout may change them.
pub fn file_hash(bytes: &[u8]) -> String {
    let lines = bytes.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
    digest(lines)[..HASH_LENGTH].to_owned()
}

/// Stands for a fact about a repository, and for a project's folder within it.
pub fn mark(fact: &str, folder: &str) -> String {
    digest([fact, folder])[..HASH_LENGTH].to_owned()
}
