use json_patch::{AddOperation, PatchOperation, RemoveOperation, ReplaceOperation, jsonptr::PointerBuf};
use serde_json::{Map, Value};

use super::{
    Cut, Document, Kind, Node,
    draft::{Container, Draft, Item},
    style::Style,
};
use crate::error::{Error, Result};

/// Edits a JSON object twice over: its text by splicing, and its value by JSON Patch.
/// `finish` hands out the text only if the two agree.
pub struct Editor {
    before: String,
    draft: Draft,
    after: String,
    style: Style,
    value: Value,
}

/// A path into a document, as keys and indexes.
pub fn pointer(tokens: &[&dyn ToString]) -> Vec<String> {
    tokens.iter().map(|token| token.to_string()).collect()
}

fn misfit(path: &[String]) -> Error {
    Error::new(format!("cannot edit /{} without changing something else", path.join("/")))
        .help("nothing was written; make this change by hand")
}

impl Editor {
    /// The document must be strict JSON, or blank.
    pub fn new(document: &Document) -> Result<Self> {
        let text = document.text();
        match &document.root {
            Some(root) if document.errors.is_empty() && root.is_object() => Ok(Self {
                before: text[..root.span.start].to_owned(),
                draft: Draft::Closed(document.lines.clone(), root.clone()),
                after: text[root.span.end..].to_owned(),
                style: Style::of(text, root),
                value: root.to_value(),
            }),
            None if document.errors.is_empty() => {
                let blank = text.trim_matches(|c| !" \t\r\n".contains(c));
                Self::new(&Document::parse(
                    format!("{{}}{}", if blank.is_empty() { "\n" } else { blank }).as_bytes(),
                ))
            }
            _ => Err(misfit(&[])),
        }
    }

    pub fn value(&self) -> &Value {
        &self.value
    }

    pub fn get(&self, path: &[String]) -> Option<&Value> {
        path.iter().try_fold(&self.value, |value, token| match value {
            Value::Array(items) => items.get(token.parse::<usize>().ok()?),
            other => other.get(token),
        })
    }

    /// The container at `path` and the margin of the line that it starts on.
    fn container(&mut self, path: &[String]) -> Result<(&mut Container, Option<String>, &Style)> {
        let mut margin = self.style.multiline.then(String::new);
        let mut container = self.draft.open().ok_or_else(|| misfit(path))?;
        for token in path {
            margin = container.item_margin(margin.as_deref(), &self.style);
            let index = container.position(token).ok_or_else(|| misfit(path))?;
            container = container.items[index].value.open().ok_or_else(|| misfit(path))?;
        }
        Ok((container, margin, &self.style))
    }

    fn patch(&mut self, path: &[String], operation: impl FnOnce(PointerBuf) -> PatchOperation) -> Result<()> {
        let operation = operation(PointerBuf::from_tokens(path.iter().map(String::as_str)));
        json_patch::patch(&mut self.value, &[operation]).map_err(|_| misfit(path))
    }

    /// Inserts into an array at the index that ends `path`, or adds a new last member to an object.
    pub fn add(&mut self, path: &[String], value: Value) -> Result<()> {
        let (token, parent) = path.split_last().ok_or_else(|| misfit(path))?;
        let (container, margin, style) = self.container(parent)?;
        let text = style.render(&value, container.item_margin(margin.as_deref(), style).as_deref());
        let draft = Draft::Fresh(text.into());
        let (index, item) = match container.is_object() {
            true => (
                container.items.len(),
                Item { key: Some(token.as_str().into()), head: style.key(token), value: draft },
            ),
            false => {
                (token.parse().unwrap_or(usize::MAX), Item { key: None, head: String::new(), value: draft })
            }
        };
        container.insert(index.min(container.items.len()), item, &[], margin.as_deref(), style);
        self.patch(path, |path| PatchOperation::Add(AddOperation { path, value }))
    }

    /// Replaces the value at `path` with this JSON text, as it stands.
    pub fn replace_text(&mut self, path: &[String], text: &str) -> Result<()> {
        let draft = Draft::of(text.to_owned()).ok_or_else(|| misfit(path))?;
        let value = super::parse(text).0.ok_or_else(|| misfit(path))?.to_value();
        match path.split_last() {
            Some((token, parent)) => {
                let (container, ..) = self.container(parent)?;
                let index = container.position(token).ok_or_else(|| misfit(path))?;
                container.items[index].value = draft;
            }
            None => self.draft = draft,
        }
        self.patch(path, |path| PatchOperation::Replace(ReplaceOperation { path, value }))
    }

    /// Makes the value at `path` equal to `wanted`, touching only the members that differ.
    pub fn set(&mut self, path: &[String], wanted: Option<&Value>) -> Result<()> {
        match (self.get(path), wanted) {
            (now, _) if now == wanted => Ok(()),
            (_, None) => self.remove(path).map(drop),
            (None, Some(wanted)) => self.add(path, wanted.clone()),
            (Some(Value::Object(now)), Some(Value::Object(wanted))) => {
                let keys: Map<_, _> =
                    wanted.keys().chain(now.keys()).map(|key| (key.clone(), Value::Null)).collect();
                keys.keys().try_for_each(|key| self.set(&[path, &pointer(&[key])].concat(), wanted.get(key)))
            }
            (Some(_), Some(wanted)) => {
                let (container, margin, style) = self.container(&path[..path.len().saturating_sub(1)])?;
                let text = style.render(wanted, container.item_margin(margin.as_deref(), style).as_deref());
                self.replace_text(path, &text)
            }
        }
    }

    /// Gives the numbers and strings at `path` the spelling that they have in `original`, a node of `text`, where
    /// their values agree. A hook that was copied as a value thus keeps its `1e3` and its `\u00e9`.
    pub fn respell(&mut self, path: &[String], original: &Node, text: &str) -> Result<()> {
        let below = |token: &dyn ToString| [path, &[token.to_string()]].concat();
        match &original.kind {
            Kind::Array(items) => items
                .iter()
                .enumerate()
                .try_for_each(|(index, item)| self.respell(&below(&index), item, text)),
            Kind::Object(_) => original
                .members()
                .try_for_each(|member| self.respell(&below(&member.key), &member.value, text)),
            _ => {
                let spelling = &text[original.span.clone()];
                let usual = self.get(path).filter(|value| original.equals(value)).map(Value::to_string);
                match usual {
                    Some(usual) if usual != spelling => self.replace_text(path, spelling),
                    _ => Ok(()),
                }
            }
        }
    }

    /// Whether an earlier member has the same key as the one at `path`.
    pub fn is_repeated(&mut self, path: &[String]) -> bool {
        let Some((token, parent)) = path.split_last() else { return false };
        self.container(parent).is_ok_and(|(container, ..)| {
            container.is_object()
                && container.items.iter().filter(|item| item.key.as_deref() == Some(token)).count() > 1
        })
    }

    /// Removes an item. Earlier copies of a key go too, or they would come to life.
    pub fn remove(&mut self, path: &[String]) -> Result<Cut> {
        let (token, parent) = path.split_last().ok_or_else(|| misfit(path))?;
        let (container, ..) = self.container(parent)?;
        let cut = container.remove(container.position(token).ok_or_else(|| misfit(path))?);
        while let Some(copy) = container.position(token).filter(|_| container.is_object()) {
            container.remove(copy);
        }
        self.patch(path, |path| PatchOperation::Remove(RemoveOperation { path }))?;
        Ok(cut)
    }

    /// Removes only the last copy of a repeated key, so that the one before it counts again.
    pub fn uncover(&mut self, path: &[String]) -> Result<Cut> {
        let (token, parent) = path.split_last().ok_or_else(|| misfit(path))?;
        let (container, ..) = self.container(parent)?;
        let cut = container.remove(container.position(token).ok_or_else(|| misfit(path))?);
        let mut earlier = String::new();
        container.items[container.position(token).ok_or_else(|| misfit(path))?].value.write(&mut earlier);
        self.replace_text(path, &earlier).map(|()| cut)
    }

    /// Puts a cut back into the container at `parent`.
    pub fn paste(&mut self, parent: &[String], cut: &Cut) -> Result<()> {
        let (container, margin, style) = self.container(parent)?;
        let (key, value) = cut.parse(container.is_object()).ok_or_else(|| misfit(parent))?;
        let mut wrapper = Draft::of(cut.wrapped(container.is_object())).ok_or_else(|| misfit(parent))?;
        let item = wrapper.open().and_then(|wrapper| wrapper.items.pop()).ok_or_else(|| misfit(parent))?;
        let index = cut.index.min(container.items.len());
        container.insert(index, item, &cut.gaps, margin.as_deref(), style);
        let path = [parent, &[key.unwrap_or_else(|| index.to_string())]].concat();
        self.patch(&path, |path| PatchOperation::Add(AddOperation { path, value }))
    }

    /// The edited text, parsed afresh.
    pub fn finish(self) -> Result<Document> {
        let mut text = self.before;
        self.draft.write(&mut text);
        text.push_str(&self.after);
        // As text, the value takes a tenth of the room, which the parse then reuses.
        let expected = serde_json::to_string(&self.value).unwrap_or_default();
        drop((self.draft, self.value));
        let document = Document::parse(text.as_bytes());
        let is_as_expected = |root: &Node| {
            let in_any_order =
                || super::parse(&expected).0.is_some_and(|value| root.equals(&value.to_value()));
            serde_json::to_string(root).is_ok_and(|actual| actual == expected) || in_any_order()
        };
        match &document.root {
            Some(root) if document.errors.is_empty() && is_as_expected(root) => Ok(document),
            _ => Err(misfit(&[])),
        }
    }
}

impl Cut {
    fn wrapped(&self, from_object: bool) -> String {
        if from_object { format!("{{{}}}", self.text) } else { format!("[{}]", self.text) }
    }

    /// The key and value that were cut, if the text is still exactly one item.
    pub fn parse(&self, from_object: bool) -> Option<(Option<String>, Value)> {
        let (root, errors) = super::parse(&self.wrapped(from_object));
        let root = root.filter(|_| errors.is_empty())?;
        match (root.all_members(), root.items()) {
            ([member], _) => Some((Some(member.key.to_string()), member.value.to_value())),
            (_, [element]) => Some((None, element.to_value())),
            _ => None,
        }
    }
}
