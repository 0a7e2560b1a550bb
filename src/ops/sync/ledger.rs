//! The hashes by which a target's `hookman.json` remembers what a sync put there.

use crate::{
    settings::{Scope, Wired, sidecar::Synced},
    text::digest,
};

const HASH_LENGTH: usize = 16;

/// Key order is left out, because the client and formatters may change it.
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

/// A sync wrote this hook, and nobody has changed it.
pub fn is_as_synced(record: &Synced, wired: &Wired) -> bool {
    record.hooks.get(&wired.id(Scope::Project)).is_some_and(|recorded| *recorded == fingerprint(wired))
}
