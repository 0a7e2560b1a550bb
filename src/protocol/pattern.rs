//! JavaScript regular expressions, with a deadline.

use std::{sync::Arc, time::Duration};

use regress::Regex;

use crate::sys::deadline;

const DEADLINE: Duration = Duration::from_millis(400);
/// The engine recurses over a pattern, so a longer one needs the large stack of a deadline's thread.
const SHORT_SOURCE: usize = 300;
const LONGEST_SOURCE: usize = 16 << 10;
const SHORT_TEXT: usize = 100;

pub struct Pattern {
    /// `None` if it is too large to compile.
    regex: Option<Arc<Regex>>,
    /// It could backtrack for long.
    risky: bool,
}

/// A search that was cut off.
#[derive(Debug, Clone, Copy)]
pub struct Runaway;

impl Pattern {
    pub fn new(source: &str, flags: &'static str) -> Result<Self, String> {
        let is_long = source.len() > SHORT_SOURCE;
        let owned = source.to_owned();
        let compile = move || Regex::with_flags(&owned, flags).map_err(|error| error.to_string());
        let compiled = match is_long {
            false => Some(compile()),
            true if source.len() > LONGEST_SOURCE => None,
            true => deadline::within(DEADLINE, compile),
        };
        let repeats_group = [")*", ")+", "){"].iter().any(|repeat| source.contains(repeat));
        let risky = is_long || repeats_group || source.matches(['*', '+', '{', '?', '(']).count() > 3;
        Ok(Self { regex: compiled.transpose()?.map(Arc::new), risky })
    }

    /// For each text, whether the pattern is found in it.
    pub fn test_each(&self, texts: &[&str]) -> Result<Vec<bool>, Runaway> {
        let regex = self.regex.clone().ok_or(Runaway)?;
        if !self.risky && texts.iter().all(|text| text.len() < SHORT_TEXT) {
            return Ok(texts.iter().map(|text| regex.find(text).is_some()).collect());
        }
        let texts: Vec<String> = texts.iter().map(|&text| text.to_owned()).collect();
        let search = move || texts.iter().map(|text| regex.find(text).is_some()).collect();
        deadline::within(DEADLINE, search).ok_or(Runaway)
    }
}
