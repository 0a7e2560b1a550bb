//! Reads the usual form of git's index, because starting git costs more than all the rest of `check`.

use std::{
    collections::{HashMap, HashSet},
    path::Path,
};

use super::disk;

/// Git's own search is the quicker one in a larger index.
const LARGEST: u64 = 512 << 10;
const CHECKSUM: usize = 20;
const MODE_AT: usize = 24;
const FLAGS_AT: usize = 60;
const HAS_MORE_FLAGS: u16 = 0x4000;
const NAME_LENGTH: u16 = 0x0fff;

fn number(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?))
}

/// The name and mode of the entry at the start of `bytes`, and what follows it.
fn entry(bytes: &[u8]) -> Option<(&[u8], u32, &[u8])> {
    let flags = u16::from_be_bytes(*bytes.get(FLAGS_AT..)?.first_chunk()?);
    let start = FLAGS_AT + if flags & HAS_MORE_FLAGS == 0 { 2 } else { 4 };
    let end = start + memchr::memchr(0, bytes.get(start..)?)?;
    let rest = bytes.get((end + 1).next_multiple_of(8)..)?;
    (end - start == usize::from(flags & NAME_LENGTH)).then_some((
        &bytes[start..end],
        number(bytes, MODE_AT)?,
        rest,
    ))
}

/// An extension in lower case, as of a split or sparse index, changes what the entries mean.
fn has_only_optional_extensions(mut rest: &[u8]) -> Option<()> {
    while rest.len() > CHECKSUM && rest[0].is_ascii_uppercase() {
        rest = rest.get(8..)?.get(number(rest, 4)? as usize..)?;
    }
    (rest.len() == CHECKSUM).then_some(())
}

/// The mode of each entry that is among `names` or below one. `None` means that only git can tell.
pub fn modes(index: &Path, names: &[String]) -> Option<HashMap<String, u32>> {
    let content = disk::read_at_most(index, LARGEST).ok()??;
    let bytes = content.bytes.as_slice();
    if !bytes.starts_with(b"DIRC") || !matches!(number(bytes, 4)?, 2 | 3) {
        return None;
    }
    let wanted: HashSet<&[u8]> = names.iter().map(String::as_bytes).collect();
    let (mut found, mut rest) = (HashMap::new(), bytes.get(12..)?);
    for _ in 0..number(bytes, 8)? {
        let (name, mode, after) = entry(rest)?;
        let mut folders = memchr::memchr_iter(b'/', name).chain([0]).map(|at| &name[..at]);
        if wanted.contains(name) || folders.any(|folder| wanted.contains(folder)) {
            found.insert(String::from_utf8_lossy(name).into_owned(), mode);
        }
        rest = after;
    }
    has_only_optional_extensions(rest).map(|()| found)
}
