//! The path patterns of `if` rules, which are much like those of gitignore.

use std::path::{Path, PathBuf};

use super::{condition::Folders, pattern::Pattern, wildcard};
use crate::sys::{paths, platform};

/// No path is longer.
const LONGEST_GLOB: usize = 4096;

/// The folder that a pattern starts from, the rest of it, and whether it is tied to that folder's top.
fn anchor<'a>(pattern: &'a str, folders: &'a Folders) -> (&'a Path, &'a str, bool) {
    let root = folders.project.ancestors().last().unwrap_or(folders.project);
    for (prefix, base) in [("//", root), ("~/", folders.home), ("/", folders.project)] {
        if let Some(rest) = pattern.strip_prefix(prefix) {
            return (base, rest, true);
        }
    }
    let rest = pattern.strip_prefix("./").unwrap_or(pattern);
    (folders.cwd, rest, rest.trim_end_matches('/').contains('/'))
}

fn to_regex(glob: &str, tied: bool) -> String {
    let segments: Vec<&str> = glob.split('/').filter(|segment| !segment.is_empty()).collect();
    let mut regex = String::from(if tied { "^" } else { "(?:^|/)" });
    for (index, &segment) in segments.iter().enumerate() {
        match (segment, index + 1 == segments.len()) {
            ("**", false) => regex += "(?:.*/)?",
            (_, false) => regex += &(segment_to_regex(segment) + "/"),
            (_, true) => regex += &segment_to_regex(segment),
        }
    }
    // A pattern that matches a folder matches all below it.
    regex + if glob.ends_with('/') { "/" } else { "(?:$|/)" }
}

fn segment_to_regex(segment: &str) -> String {
    let (mut regex, mut rest) = (String::new(), segment);
    while let Some(c) = rest.chars().next() {
        let class_end = if c == '[' { rest.find(']').filter(|&end| end > 1) } else { None };
        let (piece, length) = match (c, class_end) {
            // Neither `!` nor `^` negates a class.
            (_, Some(end)) => (rest[..=end].replacen("[^", "[\\^", 1), end + 1),
            // A class that is left open matches nothing.
            ('[', None) => ("[]".into(), 1),
            ('*', _) => ("[^/]*".into(), rest.len() - rest.trim_start_matches('*').len()),
            ('?', _) => ("[^/]".into(), 1),
            ('\\', _) if rest.len() > 1 => {
                let escaped = &rest[1..rest.ceil_char_boundary(2)];
                (regress::escape(escaped), 1 + escaped.len())
            }
            _ => (regress::escape(&rest[..c.len_utf8()]), c.len_utf8()),
        };
        regex += &piece;
        rest = &rest[length..];
    }
    regex
}

pub fn matches(pattern: &str, file: &str, folders: &Folders) -> bool {
    let file = file.trim();
    let file = file.strip_prefix("~/").map_or_else(|| folders.cwd.join(file), |rest| folders.home.join(rest));
    let file = paths::normalize(&file);
    // A pattern that starts with a star is also tried as a plain wildcard over the whole path.
    if pattern.trim().starts_with('*') && wildcard::matches(pattern.trim(), &platform::shell_path(&file)) {
        return true;
    }
    // As in gitignore, these start a comment and an exception.
    if pattern.starts_with(['#', '!']) {
        return false;
    }
    let (base, glob, tied) = anchor(pattern.trim_end(), folders);
    let Some(inside) = file.strip_prefix(base).ok().filter(|_| glob.len() <= LONGEST_GLOB) else {
        return false;
    };
    Pattern::new(&to_regex(glob.strip_suffix("/**").or(glob.strip_suffix("/**/")).unwrap_or(glob), tied), "i")
        .is_ok_and(|regex| regex.test_each(&[&platform::shell_path(inside)]).is_ok_and(|hits| hits[0]))
}

/// Paths that may fit the pattern: first in `scratch`, then where the pattern is anchored.
pub fn examples(pattern: &str, folders: &Folders, scratch: &Path) -> Vec<PathBuf> {
    let (base, glob, _) = anchor(pattern, folders);
    let mut name = String::new();
    let glob = glob.replace("**/", "").replace("**", "*");
    let mut chars = glob.chars();
    while let Some(c) = chars.next() {
        match c {
            '*' => name.push_str("hookman-sample"),
            '?' => name.push('x'),
            '[' => name.extend(chars.by_ref().take_while(|&c| c != ']').collect::<Vec<_>>().first()),
            '\\' => name.extend(chars.next()),
            _ => name.push(c),
        }
    }
    let name = Path::new(name.trim_matches('/'));
    let places = [scratch.join(name), base.join(name), base.join("hookman-sample").join(name)];
    let inside = places.clone().map(|place| place.join("hookman-sample.txt"));
    places.into_iter().chain(inside).map(|path| paths::normalize(&path)).collect()
}
