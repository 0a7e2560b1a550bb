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

/// The script with its stamp, which follows the description.
pub fn apply(label: &str, script: &str) -> String {
    let mut lines: Vec<&str> = script.lines().filter(|line| !line.contains(MARK)).collect();
    let first_comment = lines
        .iter()
        .take(20)
        .enumerate()
        .find_map(|(index, line)| Some((index + 1, header::comment(line)?.0)));
    let Some((index, leader)) = first_comment else { return script.to_owned() };
    let stamp = format!("{leader} {MARK}{label} sha256={}", hash(lines.iter().copied()));
    lines.insert(index, &stamp);
    lines.join("\n") + "\n"
}

pub fn read(script: &str) -> Option<Stamp> {
    let (_, stamp) = script.lines().take(40).find_map(|line| line.split_once(MARK))?;
    let (label, recorded) = stamp.split_once(" sha256=")?;
    let unedited = hash(script.lines().filter(|line| !line.contains(MARK))) == recorded.trim();
    Some(Stamp { label: label.to_owned(), unedited })
}

pub fn is_unedited(script: &str) -> bool {
    read(script).is_some_and(|stamp| stamp.unedited)
}
