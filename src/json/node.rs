use std::{collections::HashSet, ops::Range, sync::Arc};

use jsonc_parser::{ast, common::Ranged};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

/// A JSON value and where it stands in its text. Clones are cheap.
#[derive(Debug, Clone)]
pub struct Node {
    pub span: Range<usize>,
    pub kind: Kind,
}

#[derive(Debug, Clone)]
pub enum Kind {
    Null,
    Bool(bool),
    /// As written, since `1e999` fits no Rust number.
    Number(Arc<str>),
    String(Arc<str>),
    Array(Arc<[Node]>),
    Object(Arc<[Member]>),
}

#[derive(Debug, Clone)]
pub struct Member {
    pub key: Box<str>,
    pub key_span: Range<usize>,
    pub value: Node,
    /// A later member has the same key, and JavaScript keeps the last.
    pub overridden: bool,
}

impl Node {
    pub(super) fn from_ast(value: &ast::Value) -> Self {
        let kind = match value {
            ast::Value::NullKeyword(_) => Kind::Null,
            ast::Value::BooleanLit(literal) => Kind::Bool(literal.value),
            ast::Value::NumberLit(literal) => Kind::Number(literal.value.into()),
            ast::Value::StringLit(literal) => Kind::String(literal.value.as_ref().into()),
            ast::Value::Array(array) => Kind::Array(array.elements.iter().map(Self::from_ast).collect()),
            ast::Value::Object(object) => {
                let properties = &object.properties;
                let mut later_keys = HashSet::new();
                let many = properties.len() > 8;
                let repeated: Vec<bool> = match many {
                    true => {
                        properties.iter().rev().map(|later| !later_keys.insert(later.name.as_str())).collect()
                    }
                    false => Vec::new(),
                };
                let member = |(index, property): (usize, &ast::ObjectProp)| Member {
                    key: property.name.as_str().into(),
                    key_span: property.name.start()..property.name.end(),
                    value: Self::from_ast(&property.value),
                    overridden: match many {
                        true => repeated[properties.len() - 1 - index],
                        false => properties[index + 1..]
                            .iter()
                            .any(|later| later.name.as_str() == property.name.as_str()),
                    },
                };
                Kind::Object(properties.iter().enumerate().map(member).collect())
            }
        };
        Self { span: value.start()..value.end(), kind }
    }

    /// Cuts the spans of a fresh node short, where it was parsed from text with brackets added at `end`.
    pub(super) fn end_at(&mut self, end: usize) {
        self.span.end = self.span.end.min(end);
        let last = match &mut self.kind {
            Kind::Array(items) => Arc::get_mut(items).and_then(|items| items.last_mut()),
            Kind::Object(members) => {
                Arc::get_mut(members).and_then(|members| Some(&mut members.last_mut()?.value))
            }
            _ => None,
        };
        last.into_iter().for_each(|last| last.end_at(end));
    }

    /// A value that has no text of its own.
    pub fn from_value(value: &Value) -> Self {
        Self::located(value, "", &mut 0)
    }

    /// A value that was read from another notation. Its keys are looked up in `text`, in order, from `cursor`.
    pub fn located(value: &Value, text: &str, cursor: &mut usize) -> Self {
        let mut span = *cursor..*cursor;
        let kind = match value {
            Value::Null => Kind::Null,
            Value::Bool(flag) => Kind::Bool(*flag),
            Value::Number(number) => Kind::Number(number.to_string().into()),
            Value::String(string) => Kind::String(string.as_str().into()),
            Value::Array(items) => {
                Kind::Array(items.iter().map(|item| Self::located(item, text, cursor)).collect())
            }
            Value::Object(map) => {
                let member = |(key, value): (&String, &Value)| {
                    let found = text[*cursor..].find(key.as_str()).map(|gap| *cursor + gap);
                    let key_span = found.map_or(*cursor..*cursor, |start| start..start + key.len());
                    *cursor = key_span.end;
                    let value = Self::located(value, text, cursor);
                    Member { key: key.as_str().into(), key_span, value, overridden: false }
                };
                let members: Arc<[Member]> = map.iter().map(member).collect();
                span = members.first().map_or(span, |first| first.key_span.clone());
                Kind::Object(members)
            }
        };
        Self { span, kind }
    }

    pub fn to_value(&self) -> Value {
        match &self.kind {
            Kind::Null => Value::Null,
            Kind::Bool(flag) => Value::Bool(*flag),
            Kind::Number(text) => number(text).into(),
            Kind::String(text) => Value::String(text.to_string()),
            Kind::Array(items) => items.iter().map(Self::to_value).collect(),
            Kind::Object(_) => {
                // Left to grow, a map takes up to three times the room.
                let mut map = Map::with_capacity(self.all_members().len());
                map.extend(self.members().map(|member| (member.key.to_string(), member.value.to_value())));
                map.into()
            }
        }
    }

    /// The same as comparing `to_value`, without building it.
    pub fn equals(&self, value: &Value) -> bool {
        match (&self.kind, value) {
            (Kind::String(text), Value::String(other)) => **text == **other,
            (Kind::Array(items), Value::Array(others)) => {
                items.len() == others.len()
                    && items.iter().zip(others).all(|(item, other)| item.equals(other))
            }
            (Kind::Object(_), Value::Object(map)) => {
                let same =
                    |member: &Member| map.get(&*member.key).is_some_and(|other| member.value.equals(other));
                self.members().count() == map.len() && self.members().all(same)
            }
            _ => self.to_value() == *value,
        }
    }

    /// Every member as written, repeats included. Empty for anything but an object.
    pub fn all_members(&self) -> &[Member] {
        if let Kind::Object(members) = &self.kind { members } else { &[] }
    }

    /// The members that JavaScript sees.
    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.all_members().iter().filter(|member| !member.overridden)
    }

    pub fn member(&self, key: &str) -> Option<&Member> {
        self.all_members().iter().rev().find(|member| &*member.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.member(key).map(|member| &member.value)
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str()
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.get(key)?.as_bool()
    }

    /// Empty for anything but an array.
    pub fn items(&self) -> &[Self] {
        if let Kind::Array(items) = &self.kind { items } else { &[] }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Kind::String(text) = &self.kind { Some(text) } else { None }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Kind::Bool(flag) = self.kind { Some(flag) } else { None }
    }

    pub fn as_number(&self) -> Option<f64> {
        if let Kind::Number(text) = &self.kind { text.parse().ok() } else { None }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.kind, Kind::Null)
    }

    pub fn is_array(&self) -> bool {
        matches!(self.kind, Kind::Array(_))
    }

    pub fn is_object(&self) -> bool {
        matches!(self.kind, Kind::Object(_))
    }

    /// `null`, `[]` or `{}`.
    pub fn is_vacant(&self) -> bool {
        self.is_null()
            || (self.is_array() || self.is_object())
                && self.items().is_empty()
                && self.all_members().is_empty()
    }

    /// "a string", for messages.
    pub fn type_name(&self) -> &'static str {
        match self.kind {
            Kind::Null => "null",
            Kind::Bool(_) => "a boolean",
            Kind::Number(_) => "a number",
            Kind::String(_) => "a string",
            Kind::Array(_) => "an array",
            Kind::Object(_) => "an object",
        }
    }
}

/// `None` for a number out of range, which JavaScript too writes as `null`.
fn number(text: &str) -> Option<serde_json::Number> {
    text.parse().ok()
}

impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.kind {
            Kind::Null => serializer.serialize_unit(),
            Kind::Bool(flag) => serializer.serialize_bool(*flag),
            Kind::Number(text) => number(text).serialize(serializer),
            Kind::String(text) => serializer.serialize_str(text),
            Kind::Array(items) => serializer.collect_seq(items.iter()),
            Kind::Object(_) => {
                serializer.collect_map(self.members().map(|member| (&member.key, &member.value)))
            }
        }
    }
}
