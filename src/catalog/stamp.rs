//! The line that records where an installed script came from, and whether it has been edited since.

use super::header;
use crate::text::digest;

const MARK: &str = "hookman: template=";

pub struct Stamp {
    /// The template's name, with its origin unless it is built in.
    pub label: String,
    pub unedited: bool,
}

/// Line ends are left out, because a checkout may change them.
fn hash<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    digest(lines)[..16].to_owned()
}

/// The script with its stamp, which follows the first comment, or goes above a doc string.
pub fn apply(label: &str, script: &str) -> String {
    let mut lines: Vec<&str> = script.lines().filter(|line| !is_stamp(line)).collect();
    let bare = lines.join("\n");
    let Some(first) = header::lines(&bare).next() else { return script.to_owned() };
    let stamp = format!("{} {MARK}{label} sha256={}", first.leader, hash(lines.iter().copied()));
    lines.insert(first.index + usize::from(!first.in_block), &stamp);
    lines.join("\n") + "\n"
}

/// Code that merely mentions the mark is no stamp.
fn is_stamp(line: &str) -> bool {
    header::comment(line).is_some_and(|(_, text)| text.starts_with(MARK))
}

pub fn read(script: &str) -> Option<Stamp> {
    let (_, stamp) = script.lines().take(40).find(|line| is_stamp(line))?.split_once(MARK)?;
    let (label, recorded) = stamp.split_once(" sha256=")?;
    let unedited = hash(script.lines().filter(|line| !is_stamp(line))) == recorded.trim();
    Some(Stamp { label: label.to_owned(), unedited })
}

pub fn is_unedited(script: &str) -> bool {
    read(script).is_some_and(|stamp| stamp.unedited)
}
