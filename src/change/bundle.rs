//! The format of history's files: a line of JSON, then the contents that it describes, byte for byte.

use std::{fs::File, path::Path};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    error::{During, Error, Result},
    sys::{
        disk::{self, Content},
        write,
    },
    text::digest,
};

pub const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Head<T> {
    version: u64,
    about: T,
    /// The length and mode of each content. `None` for a file that did not exist.
    contents: Vec<Option<(usize, u32)>>,
    sha256: String,
}

#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

/// Refuses a line of JSON that a newer hookman wrote.
pub fn require_known_version(line: &[u8], path: &Path) -> Result<()> {
    match serde_json::from_slice(line) {
        Ok(Versioned { version }) if version > VERSION => Err(Error::newer_format(path, version)),
        _ => Ok(()),
    }
}

fn checksum(contents: &[Option<Content>]) -> String {
    digest(contents.iter().flatten().map(|content| &**content.bytes))
}

pub fn write<T: Serialize>(path: &Path, about: &T, contents: &[Option<Content>]) -> Result<File> {
    let sizes =
        contents.iter().map(|content| content.as_ref().map(|content| (content.bytes.len(), content.mode)));
    let head = Head { version: VERSION, about, contents: sizes.collect(), sha256: checksum(contents) };
    let save = || {
        let mut bytes = serde_json::to_vec(&head)?;
        bytes.push(b'\n');
        contents.iter().flatten().for_each(|content| bytes.extend_from_slice(&content.bytes));
        let mut file = write::create_private(path)?;
        write::append(&mut file, &bytes).map(|()| file)
    };
    save().during("write history to", path)
}

/// `None` if the file is missing or damaged.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<(T, Vec<Option<Content>>)>> {
    let Ok(Some(file)) = disk::read_at_most(path, u64::MAX) else { return Ok(None) };
    let (line, mut rest) = file.bytes.split_at(memchr::memchr(b'\n', &file.bytes).map_or(0, |end| end + 1));
    require_known_version(line, path)?;
    let Ok(head) = serde_json::from_slice::<Head<T>>(line) else { return Ok(None) };
    let mut take = |(length, mode)| Some(Content::new(rest.split_off(..length)?, mode));
    let contents: Vec<_> = head.contents.into_iter().map(|size| size.and_then(&mut take)).collect();
    Ok((checksum(&contents) == head.sha256).then_some((head.about, contents)))
}
