//! JavaScript regular expressions, with a deadline.

use std::{sync::Arc, time::Duration};

use crate::sys::deadline;

const DEADLINE: Duration = Duration::from_millis(300);

#[derive(Clone)]
pub struct Pattern {
    regex: Arc<regress::Regex>,
    /// It could backtrack for long.
    risky: bool,
}

/// A search that was cut off.
#[derive(Debug, Clone, Copy)]
pub struct Runaway;

impl Pattern {
    pub fn new(source: &str, flags: &str) -> Result<Self, String> {
        let regex = regress::Regex::with_flags(source, flags).map_err(|error| error.to_string())?;
        let repeats_group = [")*", ")+", "){"].iter().any(|repeat| source.contains(repeat));
        let risky = repeats_group || source.matches(['*', '+', '{', '?', '(']).count() > 3;
        Ok(Self { regex: Arc::new(regex), risky })
    }

    /// For each text, whether the pattern is found in it.
    pub fn test_each(&self, texts: &[&str]) -> Result<Vec<bool>, Runaway> {
        if !self.risky && texts.iter().all(|text| text.len() < 100) {
            return Ok(texts.iter().map(|text| self.regex.find(text).is_some()).collect());
        }
        let (regex, texts): (_, Vec<String>) =
            (self.regex.clone(), texts.iter().map(|&text| text.to_owned()).collect());
        deadline::within(DEADLINE, move || texts.iter().map(|text| regex.find(text).is_some()).collect())
            .ok_or(Runaway)
    }
}
