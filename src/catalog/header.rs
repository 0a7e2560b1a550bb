//! The comments that open a script, in any language.

const LEADERS: &[&str] = &["#", "//", "--", ";", "::"];

/// A comment line's leader and text.
pub fn comment(line: &str) -> Option<(&'static str, &str)> {
    let line = line.trim();
    let leader =
        LEADERS.iter().find(|leader| line.starts_with(**leader)).filter(|_| !line.starts_with("#!"))?;
    Some((leader, line.trim_start_matches(|c| leader.contains(c)).trim()))
}

/// The text of each comment before the first line of code.
pub fn comments(script: &str) -> impl Iterator<Item = &str> {
    let lines = script.lines().filter(|line| !line.starts_with("#!") && !line.trim().is_empty());
    lines.map_while(|line| comment(line).map(|(_, text)| text))
}

/// The first comment, or the first line of a doc string, that is meant for people.
pub fn description(script: &str) -> Option<&str> {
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
    ];
    let mut in_block = false;
    let text_of = |line| match comment(line) {
        Some((_, text)) => Some(text),
        None => {
            let line: &str = line.trim();
            in_block |= line.starts_with("\"\"\"") || line.starts_with("/*");
            (in_block || line.is_empty() || line.starts_with("#!") || line.starts_with("set -"))
                .then(|| if in_block { line.trim_matches(['"', '/', '*', ' ']) } else { "" })
        }
    };
    let for_people = |text: &&str| {
        text.contains(char::is_alphabetic) && !FOR_TOOLS.iter().any(|start| text.starts_with(start))
    };
    script.lines().take(12).map_while(text_of).find(for_people)
}
