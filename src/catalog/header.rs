//! The comments that open a script, in any language.

const LEADERS: &[&str] = &["#", "//", "--", ";", "::"];

/// How a block of comment opens and closes, and how the same language starts a comment of one line.
const BLOCKS: &[(&str, &str, &str)] = &[("\"\"\"", "\"\"\"", "#"), ("'''", "'''", "#"), ("/*", "*/", "//")];

/// Code that may stand above the header.
const PREAMBLES: &[&str] = &["#!", "set -", "<?php", "@echo off", "'use strict'", "\"use strict\""];

const FOR_TOOLS: &[&str] = &[
    "hookman:",
    "shellcheck ",
    "-*-",
    "vim:",
    "SPDX",
    "Copyright",
    "@ts-",
    "eslint",
    "requires-python",
    "dependencies",
    "/// script",
    "events:",
    "also:",
    "matcher:",
    "needs:",
    "param:",
];

/// One line of a header.
pub struct Line<'a> {
    /// From 0, in the script.
    pub index: usize,
    pub text: &'a str,
    /// What starts a comment of one line in this script.
    pub leader: &'static str,
    pub in_block: bool,
}

/// A comment line's leader and text.
pub fn comment(line: &str) -> Option<(&'static str, &str)> {
    let line = line.trim();
    let leader =
        LEADERS.iter().find(|leader| line.starts_with(**leader)).filter(|_| !line.starts_with("#!"))?;
    Some((leader, line.trim_start_matches(|c| leader.contains(c)).trim()))
}

/// The comments and the doc string before the first line of code.
pub fn lines(script: &str) -> impl Iterator<Item = Line<'_>> {
    let mut open_block = None;
    let read = move |(index, line): (usize, _)| {
        let mut text: &str = line;
        if open_block.is_none() {
            if let Some((leader, text)) = comment(line) {
                return Some(Line { index, text, leader, in_block: false });
            }
            let (opener, closer, leader) = BLOCKS.iter().find(|(opener, ..)| text.starts_with(opener))?;
            (text, open_block) = (&text[opener.len()..], Some((*closer, *leader)));
        }
        let (closer, leader) = open_block?;
        if let Some((inside, _)) = text.split_once(closer) {
            (text, open_block) = (inside, None);
        }
        Some(Line { index, text: text.trim_start_matches('*').trim(), leader, in_block: true })
    };
    let matters = |(_, line): &(usize, &str)| {
        !line.is_empty() && !PREAMBLES.iter().any(|preamble| line.starts_with(preamble))
    };
    script.lines().map(str::trim).enumerate().filter(matters).map_while(read)
}

/// The items of a list in a header.
pub fn split(list: &str) -> impl Iterator<Item = &str> {
    list.split([',', ' ']).filter(|item| !item.is_empty())
}

/// The files that its `needs:` lines name.
pub fn needs(script: &str) -> impl Iterator<Item = &str> {
    lines(script).filter_map(|line| line.text.strip_prefix("needs:")).flat_map(split)
}

/// The first line of the header that is meant for people.
pub fn description(script: &str) -> Option<&str> {
    let for_people = |text: &&str| {
        text.contains(char::is_alphabetic) && !FOR_TOOLS.iter().any(|start| text.starts_with(start))
    };
    lines(script).take(12).map(|line| line.text).find(for_people)
}
