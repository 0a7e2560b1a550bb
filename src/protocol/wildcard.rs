//! The patterns of `if` rules in which `*` stands for any text.

/// The literal pieces between a pattern's stars.
pub fn pieces(pattern: &str) -> Vec<String> {
    let (mut done, mut piece, mut chars) = (Vec::new(), String::new(), pattern.chars().peekable());
    while let Some(c) = chars.next() {
        match c {
            '*' => done.push(std::mem::take(&mut piece)),
            '\\' => piece.push(chars.next_if(|c| "*()\\".contains(*c)).unwrap_or(c)),
            _ => piece.push(c),
        }
    }
    done.push(piece);
    done
}

/// `/**/` also stands for a single slash.
pub fn matches(pattern: &str, text: &str) -> bool {
    fits(pattern, text) || pattern.contains("/**/") && fits(&pattern.replace("/**/", "/"), text)
}

/// A pattern whose only star is a final ` *` also fits the text before that.
fn fits(pattern: &str, text: &str) -> bool {
    match &pieces(pattern)[..] {
        [start, end] if end.is_empty() && start.strip_suffix(' ') == Some(text) => true,
        [first, middle @ .., last] => text
            .strip_prefix(first.as_str())
            .and_then(|rest| {
                middle.iter().try_fold(rest, |rest, piece| Some(rest.split_once(piece.as_str())?.1))
            })
            .is_some_and(|rest| rest.ends_with(last.as_str())),
        whole => whole.concat() == text,
    }
}
