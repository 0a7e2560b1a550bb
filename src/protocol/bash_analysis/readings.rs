//! The texts with which a rule is compared, for one command.

use crate::shell::wrappers::{self, Wrapped};

pub fn collapse_blanks(text: &str) -> String {
    text.split([' ', '\t']).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// The client drops comment lines even from inside a quoted string.
fn unquoted(values: &[String]) -> String {
    let joined = values.join(" ");
    let kept: Vec<&str> = joined.split('\n').filter(|line| !line.trim_start().starts_with('#')).collect();
    collapse_blanks(&kept.join("\n"))
}

/// The client does not look through `sudo` or `env` if they follow `stdbuf`, or `nice` without `-n`.
fn hides_command(wrapping: &[String], next: &str) -> bool {
    let is_blind =
        matches!(wrapping[0].as_str(), "nice" | "stdbuf") && !wrapping.iter().any(|word| word == "-n");
    is_blind && matches!(next, "sudo" | "env")
}

/// The command as written and as unquoted, and again for each wrapper that comes off.
pub fn unwrappings(raw: &[String], values: &[String]) -> Vec<String> {
    let (mut readings, mut first, mut hidden) = (Vec::new(), 0, false);
    while first < values.len() {
        let rest = &values[first..];
        readings.extend([raw[first..].join(" "), unquoted(rest)]);
        match wrappers::unwrap(rest).filter(|_| !hidden) {
            Some(Wrapped::From(index)) => {
                hidden = hides_command(&rest[..index], &rest[index]);
                first += index;
            }
            Some(Wrapped::Line(index)) => {
                let words: Vec<String> = rest[index].split_whitespace().map(str::to_owned).collect();
                readings.extend(unwrappings(&words, &words));
                break;
            }
            None if first > 0 && rest[0].contains('=') => first += 1,
            None => break,
        }
    }
    readings
}
