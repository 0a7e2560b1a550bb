//! "Did you mean".

fn letters(word: &str) -> impl Iterator<Item = char> {
    word.chars().filter(|c| !matches!(c, '_' | '-' | ' ')).map(|c| c.to_ascii_lowercase())
}

/// Whether two names differ only in case and separators, as `pre_tool_use` and `PreToolUse` do.
pub fn same_letters(a: &str, b: &str) -> bool {
    letters(a).eq(letters(b))
}

/// The one candidate that `word` is a slip of the hand for. A tie gives none.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = letters(word).take(100).collect();
    let allowed = (word.len() / 4).clamp(1, 3);
    let mut near: Vec<(usize, &str)> = candidates
        .into_iter()
        .map(|candidate| (strsim::osa_distance(&word, &letters(candidate).collect::<String>()), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .collect();
    near.sort_unstable();
    near.dedup();
    match near[..] {
        [(best, _), (second, _), ..] if best == second => None,
        _ => near.first().map(|(_, candidate)| *candidate),
    }
}

/// Help for an unknown name: the candidates that resemble it, or else `otherwise`.
pub fn did_you_mean<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
    otherwise: &str,
) -> String {
    let mut candidates: Vec<&str> = candidates.into_iter().collect();
    if let Some(best) = closest(word, candidates.iter().copied()) {
        return format!("did you mean `{best}`?");
    }
    let word: String = letters(word).take(100).collect();
    candidates.retain(|candidate| {
        let candidate: String = letters(candidate).collect();
        word.len() >= 3 && (candidate.contains(&word) || strsim::jaro_winkler(&word, &candidate) > 0.88)
    });
    candidates.sort_unstable();
    candidates.dedup();
    match candidates.len() {
        1..=4 => format!("did you mean {}?", super::listed_code(candidates, "or")),
        _ => otherwise.to_owned(),
    }
}
