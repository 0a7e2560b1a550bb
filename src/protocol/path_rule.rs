//! The path patterns of `if` rules, which are much like those of gitignore.

use std::path::{Path, PathBuf};

use super::{condition::Folders, pattern::Pattern, wildcard};
use crate::sys::{paths, platform};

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
    let (mut regex, mut rest) =
        (String::from(if tied { "^" } else { "(?:^|/)" }), glob.trim_end_matches('/'));
    while let Some(c) = rest.chars().next() {
        let starts_segment = rest.len() == glob.trim_end_matches('/').len() || regex.ends_with(['/', '?']);
        let class = rest.find(']').filter(|&end| c == '[' && end > 1);
        let (piece, length) = match (c, class) {
            _ if starts_segment && rest.starts_with("**/") => ("(?:.*/)?".into(), 3),
            _ if starts_segment && rest == "**" => (".+".into(), 2),
            (_, Some(end)) => (rest[..=end].replacen("[!", "[^", 1), end + 1),
            ('*', _) => ("[^/]*".into(), 1),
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
    // A pattern that matches a folder matches all below it.
    regex + if glob.ends_with('/') { "/" } else { "(?:$|/)" }
}

pub fn matches(pattern: &str, file: &str, folders: &Folders) -> bool {
    let file = paths::normalize(
        &file.strip_prefix("~/").map_or_else(|| folders.cwd.join(file), |rest| folders.home.join(rest)),
    );
    let (base, glob, tied) = anchor(pattern, folders);
    // Outside its folder, a pattern is only a wildcard over the whole path.
    let Ok(inside) = file.strip_prefix(base) else {
        return pattern.starts_with('*') && wildcard::matches(pattern, &platform::shell_path(&file));
    };
    let name = platform::shell_path(inside);
    Pattern::new(&to_regex(glob, tied), "i")
        .is_ok_and(|regex| regex.test_each(&[&name]).is_ok_and(|hits| hits[0]))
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
