//! A JSON text under edit. Containers are opened only on the way to a change; all else stays a slice of the
//! original, so any number of edits costs one pass.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Node,
    style::{Style, indentation_after},
};
use crate::text::Lines;

pub enum Draft {
    Closed(Arc<Lines>, Node),
    Open(Box<Container>),
    /// New text, which is parsed again only if an edit leads into it.
    Fresh(Box<str>),
}

/// `[` opening item (separator item)* closing `]`
pub struct Container {
    is_object: bool,
    opening: String,
    pub items: Vec<Item>,
    separators: Vec<String>,
    closing: String,
    /// In `[{` the bracket shares the line of a first item that is itself spread out.
    hugs: bool,
}

pub struct Item {
    pub key: Option<Box<str>>,
    /// The key as written, with its colon.
    pub head: String,
    pub value: Draft,
}

/// An item that was taken out, with all that is needed to put the same bytes back.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cut {
    pub index: usize,
    pub text: String,
    /// The separator that went with it, or for an only item the white space on either side.
    pub gaps: Vec<String>,
}

impl Draft {
    /// Strict JSON text.
    pub fn of(text: String) -> Option<Self> {
        let (root, errors) = super::parse(&text);
        Some(Self::Closed(Lines::new(text), root.filter(|_| errors.is_empty())?))
    }

    pub fn open(&mut self) -> Option<&mut Container> {
        if let Self::Fresh(text) = self {
            *self = Self::of(text.to_string())?;
        }
        if let Self::Closed(lines, node) = self {
            *self = Self::Open(Box::new(Container::of(lines, node)?));
        }
        if let Self::Open(container) = self { Some(container) } else { None }
    }

    /// Judged only while it is closed, as it is when it comes into a container.
    fn spans_lines(&self) -> bool {
        match self {
            Self::Closed(lines, node) => lines.text[node.span.clone()].contains('\n'),
            Self::Fresh(text) => text.contains('\n'),
            Self::Open(_) => false,
        }
    }

    pub fn write(&self, out: &mut String) {
        match self {
            Self::Closed(lines, node) => out.push_str(&lines.text[node.span.clone()]),
            Self::Fresh(text) => out.push_str(text),
            Self::Open(container) => {
                out.push(if container.is_object { '{' } else { '[' });
                out.push_str(&container.opening);
                for (index, item) in container.items.iter().enumerate() {
                    out.push_str(&item.head);
                    item.value.write(out);
                    out.push_str(container.separators.get(index).map_or("", String::as_str));
                }
                out.push_str(&container.closing);
                out.push(if container.is_object { '}' } else { ']' });
            }
        }
    }
}

impl Container {
    fn of(lines: &Arc<Lines>, node: &Node) -> Option<Self> {
        if !node.is_object() && !node.is_array() {
            return None;
        }
        let members =
            node.all_members().iter().map(|member| (Some(&member.key), member.key_span.start, &member.value));
        let elements = node.items().iter().map(|element| (None, element.span.start, element));
        let (text, mut items, mut gaps, mut at) = (&lines.text, Vec::new(), Vec::new(), node.span.start + 1);
        for (key, start, value) in members.chain(elements) {
            gaps.push(text[at..start].to_owned());
            let head = text[start..value.span.start].to_owned();
            items.push(Item { key: key.cloned(), head, value: Draft::Closed(lines.clone(), value.clone()) });
            at = value.span.end;
        }
        let opening = if gaps.is_empty() { String::new() } else { gaps.remove(0) };
        let closing = text[at..node.span.end - 1].to_owned();
        let hugs = items.first().is_some_and(|first: &Item| first.value.spans_lines());
        Some(Self { is_object: node.is_object(), opening, items, separators: gaps, closing, hugs })
    }

    pub fn is_object(&self) -> bool {
        self.is_object
    }

    /// The item that a JSON Pointer token names. Of equal keys it is the last, which the client reads.
    pub fn position(&self, token: &str) -> Option<usize> {
        match self.is_object {
            true => self.items.iter().rposition(|item| item.key.as_deref() == Some(token)),
            false => token.parse().ok().filter(|&index| index < self.items.len()),
        }
    }

    /// The margin of the items, given the container's own. `None` if they share a line.
    pub fn item_margin(&self, margin: Option<&str>, style: &Style) -> Option<String> {
        if self.items.is_empty() {
            return margin.map(|margin| format!("{margin}{}", style.indent));
        }
        let gap =
            self.separators.last().into_iter().chain([&self.opening]).find_map(|gap| indentation_after(gap));
        gap.or(margin.filter(|_| self.hugs)).map(str::to_owned)
    }

    /// Inserts an item with the given gaps if they suit its place, and else with ones in the file's style.
    pub fn insert(&mut self, index: usize, item: Item, gaps: &[String], margin: Option<&str>, style: &Style) {
        let blank = |gap: &str| gap.trim_matches([' ', '\t', '\r', '\n']).is_empty();
        match (gaps, self.items.is_empty()) {
            ([opening, closing], true) if blank(opening) && blank(closing) => {
                (self.opening, self.closing) = (opening.clone(), closing.clone());
            }
            (_, true) => {
                if let Some(margin) = margin {
                    self.opening = format!("{}{margin}{}", style.line_end, style.indent);
                    if !self.closing.contains('\n') {
                        self.closing += &format!("{}{margin}", style.line_end);
                    }
                }
            }
            ([separator], false) if separator.split_once(',').is_some_and(|(a, b)| blank(a) && blank(b)) => {
                self.separators.insert(index.saturating_sub(1), separator.clone());
            }
            (_, false) => {
                let separator = match (self.separators.last(), indentation_after(&self.opening)) {
                    (_, Some(margin)) => format!(",{}{margin}", style.line_end),
                    (Some(last), None) => last.clone(),
                    (None, None) => style.comma().to_owned(),
                };
                self.separators.insert(index.saturating_sub(1), separator);
            }
        }
        self.hugs |= self.items.is_empty() && item.value.spans_lines();
        self.items.insert(index, item);
    }

    pub fn remove(&mut self, index: usize) -> Cut {
        let Item { head: mut text, value, .. } = self.items.remove(index);
        value.write(&mut text);
        let gaps = match self.items.is_empty() {
            true => vec![std::mem::take(&mut self.opening), std::mem::take(&mut self.closing)],
            false => vec![self.separators.remove(index.saturating_sub(1))],
        };
        Cut { index, text, gaps }
    }
}
