//! How a file lays out its JSON, so that new text can match.

use serde_json::Value;

use super::Node;

pub struct Style {
    pub line_end: &'static str,
    pub indent: String,
    pub colon: String,
    pub multiline: bool,
}

/// The indentation of the line that follows this white space, if it breaks the line.
pub fn indentation_after(gap: &str) -> Option<&str> {
    let (_, line) = gap.rsplit_once('\n')?;
    Some(&line[..line.len() - line.trim_start_matches([' ', '\t']).len()])
}

impl Style {
    pub fn of(text: &str, root: &Node) -> Self {
        let crlf = text.find('\n').is_some_and(|at| text[..at].ends_with('\r'));
        let first = root.all_members().first();
        let colon = first.map(|member| &text[member.key_span.end..member.value.span.start]);
        let lead = first.map(|member| &text[root.span.start + 1..member.key_span.start]);
        Self {
            line_end: if crlf { "\r\n" } else { "\n" },
            indent: lead.and_then(indentation_after).unwrap_or("  ").to_owned(),
            colon: colon
                .filter(|colon| colon.trim_matches(' ') == ":" && colon.len() <= 3)
                .unwrap_or(": ")
                .to_owned(),
            multiline: first.is_none() || text[root.span.clone()].contains('\n'),
        }
    }

    /// What separates two items on one line.
    pub fn comma(&self) -> &'static str {
        if self.colon.ends_with(' ') { ", " } else { "," }
    }

    pub fn key(&self, key: &str) -> String {
        format!("{}{}", Value::from(key), self.colon)
    }

    /// The value over several lines that start at `margin`, or on one line without a margin.
    pub fn render(&self, value: &Value, margin: Option<&str>) -> String {
        let inner = margin.map(|margin| format!("{margin}{}", self.indent));
        let render = |item| self.render(item, inner.as_deref());
        let (open, items, close): (_, Vec<String>, _) = match value {
            Value::Array(items) => ('[', items.iter().map(render).collect(), ']'),
            Value::Object(map) => {
                ('{', map.iter().map(|(key, item)| self.key(key) + &render(item)).collect(), '}')
            }
            scalar => return scalar.to_string(),
        };
        match (margin, &inner) {
            (Some(margin), Some(inner)) if !items.is_empty() => {
                let end = self.line_end;
                format!("{open}{end}{inner}{}{end}{margin}{close}", items.join(&format!(",{end}{inner}")))
            }
            _ => format!("{open}{}{close}", items.join(self.comma())),
        }
    }
}
