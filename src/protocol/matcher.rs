//! A group's `matcher`.

pub use super::pattern::Runaway;
use super::{
    Event,
    event::{Quirk, Subject},
    pattern::Pattern,
    tools,
    witness::witnesses,
};

pub enum Matcher<'a> {
    Everything,
    /// Exact, case-sensitive names.
    List(Vec<&'a str>),
    Regex(&'a str, Pattern),
    Invalid(String),
}

/// The names in a matcher that is a list.
fn list<'a>(event: &Event, text: &'a str) -> Option<Vec<&'a str>> {
    let punctuation: &[u8] = if event.has(Quirk::NarrowLists) { b"_|" } else { b"_|, -" };
    let is_list = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || punctuation.contains(&byte));
    is_list.then(|| text.split(['|', ',']).map(str::trim).filter(|name| !name.is_empty()).collect())
}

fn matches_everything(event: &Event, text: Option<&str>) -> bool {
    event.subject == Subject::None || matches!(text, None | Some("" | "*"))
}

/// Whether `wider` matches wherever `narrower` does, as far as that is plain from their text.
pub fn covers(event: &Event, wider: Option<&str>, narrower: Option<&str>) -> bool {
    if wider == narrower || wider == Some(".*") || matches_everything(event, wider) {
        return true;
    }
    let names = |text: Option<&str>| -> Option<Vec<String>> {
        let names = list(event, text.filter(|text| !text.is_empty())?)?;
        Some(names.into_iter().map(|name| tools::canonical(name).to_owned()).collect())
    };
    names(wider)
        .zip(names(narrower))
        .is_some_and(|(wider, narrower)| narrower.iter().all(|name| wider.contains(name)))
}

pub fn equivalent(event: &Event, a: Option<&str>, b: Option<&str>) -> bool {
    covers(event, a, b) && covers(event, b, a)
}

impl<'a> Matcher<'a> {
    pub fn new(event: &Event, text: Option<&'a str>) -> Self {
        let Some(text) = text.filter(|_| !matches_everything(event, text)) else { return Self::Everything };
        list(event, text).map(Self::List).unwrap_or_else(|| match Pattern::new(text, "") {
            Ok(pattern) => Self::Regex(text, pattern),
            Err(error) => Self::Invalid(error),
        })
    }

    /// A regex that says what to leave out, and does not name Bash, is taken at its word about Monitor.
    fn is_exclusion(&self) -> bool {
        let Self::Regex(source, _) = self else { return false };
        (source.contains("(?!") || source.contains("[^")) && !source.contains("Bash")
    }

    /// The values that it matches, in their order.
    pub fn select<'v>(&self, event: &Event, values: &[&'v str]) -> Result<Vec<&'v str>, Runaway> {
        let sees_monitor_as_bash = event.guard && !self.is_exclusion();
        let spell = |value: &'v str| -> Vec<&'v str> {
            match event.subject {
                Subject::Tool => tools::matched_as(value, sees_monitor_as_bash).collect(),
                Subject::Open("file_path", _) => value.rsplit('/').take(1).collect(),
                _ => vec![value],
            }
        };
        let (owners, names): (Vec<&str>, Vec<&str>) =
            values.iter().flat_map(|&value| spell(value).into_iter().map(move |name| (value, name))).unzip();
        let hits = match self {
            Self::Everything => return Ok(values.to_vec()),
            Self::Invalid(_) => return Ok(Vec::new()),
            Self::List(listed) => names.iter().map(|name| listed.contains(name)).collect(),
            Self::Regex(_, pattern) => pattern.test_each(&names)?,
        };
        let mut selected: Vec<&str> =
            owners.into_iter().zip(hits).filter(|(_, hit)| *hit).map(|(value, _)| value).collect();
        selected.dedup();
        Ok(selected)
    }

    pub fn matches(&self, event: &Event, value: &str) -> Result<bool, Runaway> {
        Ok(!self.select(event, &[value])?.is_empty())
    }

    /// The strings that its text spells out, whether or not the client would ever send them.
    pub fn spelled(&self) -> Vec<String> {
        match self {
            Self::List(names) => names.iter().map(|&name| name.to_owned()).collect(),
            Self::Regex(source, _) => witnesses(source),
            Self::Everything | Self::Invalid(_) => Vec::new(),
        }
    }

    /// Values that the client could send and that it matches: the known ones, then ones made to fit.
    pub fn examples(&self, event: &Event) -> Result<Vec<String>, Runaway> {
        let invented: Vec<String> = match (event.subject, self) {
            (Subject::Tool, Self::Regex(..)) => {
                let mcp_names = |text: String| {
                    let forms = [
                        ("", ""),
                        ("", "echo"),
                        ("", "__echo"),
                        ("", "demo__echo"),
                        ("mcp__", "__echo"),
                        ("mcp__demo__", ""),
                        ("mcp__demo", ""),
                        ("mcp", ""),
                    ];
                    forms.map(|(before, after)| format!("{before}{text}{after}"))
                };
                self.spelled()
                    .into_iter()
                    .flat_map(mcp_names)
                    .filter(|name| tools::mcp_server(name).is_some())
                    .collect()
            }
            (Subject::Tool, _) => {
                self.spelled().into_iter().filter(|name| tools::mcp_server(name).is_some()).collect()
            }
            (Subject::Open(..), _) => self.spelled().into_iter().filter(|value| !value.is_empty()).collect(),
            _ => Vec::new(),
        };
        let known = self.select(event, event.values())?;
        let mut made = self.select(event, &invented.iter().map(String::as_str).collect::<Vec<_>>())?;
        made.retain(|value| !known.contains(value));
        if let Self::Regex(source, _) = self {
            made.truncate(usize::from(known.is_empty() || source.contains("mcp")));
        }
        Ok(known.into_iter().chain(made).map(str::to_owned).collect())
    }
}
