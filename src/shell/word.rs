use std::ops::Range;

#[derive(Debug, Clone, PartialEq)]
pub struct Word {
    pub raw: String,
    /// Its offset in the command. A word inside a substitution has none.
    pub start: Option<usize>,
    pub parts: Vec<Part>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Part {
    pub piece: Piece,
    pub quoting: Quoting,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Piece {
    Text(String),
    /// A leading `~`.
    Home,
    Variable {
        name: String,
        braced: bool,
        /// As in `${NAME:-default}`: the command is ready for it to be unset.
        has_fallback: bool,
        /// Its place in the word.
        span: Range<usize>,
    },
    Substitution(String),
    Arithmetic(String),
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Quoting {
    Bare,
    Double,
    /// Single quotes or a backslash.
    Single,
}

impl Word {
    /// A word that no shell reads, such as an argument in exec form.
    pub fn verbatim(text: &str) -> Self {
        Self {
            raw: text.into(),
            start: None,
            parts: vec![Part { piece: Piece::Text(text.into()), quoting: Quoting::Single }],
        }
    }

    pub fn span(&self) -> Option<Range<usize>> {
        self.start.map(|start| start..start + self.raw.len())
    }

    /// The word's value, given that of each piece that is not text.
    pub fn expand<S: AsRef<str>>(&self, mut value_of: impl FnMut(&Part) -> Option<S>) -> Option<String> {
        let mut value = String::with_capacity(self.raw.len() + 32);
        for part in &self.parts {
            match &part.piece {
                Piece::Text(text) => value.push_str(text),
                _ => value.push_str(value_of(part)?.as_ref()),
            }
        }
        Some(value)
    }

    /// The value of a word that is only text.
    pub fn literal(&self) -> Option<String> {
        self.expand(|_| None::<&str>)
    }

    /// What follows the last slash, if that is only text.
    pub fn base_name(&self) -> Option<String> {
        let text = self.expand(|_| Some("\0"))?;
        text.rsplit('/').next().filter(|name| !name.contains('\0')).map(str::to_owned)
    }

    /// The unquoted text, where globs and braces are live.
    pub fn bare_text(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter(|part| part.quoting == Quoting::Bare).filter_map(|part| match &part.piece {
            Piece::Text(text) => Some(text.as_str()),
            _ => None,
        })
    }

    pub fn has_glob(&self) -> bool {
        self.bare_text().any(|text| text.contains(['*', '?', '[', '{']))
    }
}
