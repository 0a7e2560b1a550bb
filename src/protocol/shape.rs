//! The types that the client expects of settings, handlers and hook output.

use std::ops::Range;

use crate::{
    json::Node,
    text::{listed, shorten},
};

pub enum Shape {
    Anything,
    Bool,
    Text,
    /// Text that passes a test, and how to describe it.
    Checked(&'static str, fn(&str) -> bool),
    Number(&'static str, fn(f64) -> bool),
    OneOf(&'static [&'static str]),
    ArrayOf(&'static Shape),
    MapOf(&'static Shape),
    /// Unknown fields are allowed.
    Object(&'static [Field]),
    Either(&'static Shape, &'static Shape),
}

pub struct Field {
    pub name: &'static str,
    pub shape: Shape,
    pub required: bool,
}

pub const TEXTS: Shape = Shape::ArrayOf(&Shape::Text);
pub const ANY_OBJECT: Shape = Shape::Object(&[]);

pub const fn optional(name: &'static str, shape: Shape) -> Field {
    Field { name, shape, required: false }
}

pub const fn required(name: &'static str, shape: Shape) -> Field {
    Field { name, shape, required: true }
}

/// A value that does not fit its shape.
#[derive(Clone)]
pub struct Misfit {
    /// Dotted, such as `permissions.allow`.
    pub path: String,
    pub expected: &'static Shape,
    /// `None` if a required field is missing.
    pub found: Option<Node>,
    pub span: Range<usize>,
}

impl Shape {
    pub fn describe(&self) -> String {
        match self {
            Self::Anything => "anything".into(),
            Self::Bool => "true or false".into(),
            Self::Text => "a string".into(),
            Self::Checked(words, _) | Self::Number(words, _) => (*words).into(),
            Self::OneOf(values) => listed(values.iter().map(|value| format!("\"{value}\"")), "or"),
            Self::ArrayOf(Self::Text) => "an array of strings".into(),
            Self::ArrayOf(_) => "an array".into(),
            Self::MapOf(_) | Self::Object(_) => "an object".into(),
            Self::Either(first, second) => format!("{}, or {}", first.describe(), second.describe()),
        }
    }

    pub fn misfit(&'static self, node: &Node) -> Option<Misfit> {
        let fits = match self {
            Self::Anything => true,
            Self::Bool => node.as_bool().is_some(),
            Self::Text => node.as_str().is_some(),
            Self::Checked(_, test) => node.as_str().is_some_and(test),
            Self::Number(_, test) => node.as_number().is_some_and(test),
            Self::OneOf(values) => node.as_str().is_some_and(|text| values.contains(&text)),
            Self::Either(first, second) => {
                // A fault further inside says more than that neither shape fits.
                let mut misfits = [first.misfit(node)?, second.misfit(node)?].into_iter();
                if let Some(inner) = misfits.find(|misfit| !misfit.path.is_empty()) {
                    return Some(inner);
                }
                false
            }
            Self::ArrayOf(shape) if node.is_array() => {
                return node
                    .items()
                    .iter()
                    .enumerate()
                    .find_map(|(index, item)| Some(shape.misfit(item)?.under(&index.to_string())));
            }
            Self::MapOf(shape) if node.is_object() => {
                return node
                    .members()
                    .find_map(|member| Some(shape.misfit(&member.value)?.under(&member.key)));
            }
            Self::Object(fields) if node.is_object() => return misfits(node, fields).next(),
            Self::ArrayOf(_) | Self::MapOf(_) | Self::Object(_) => false,
        };
        (!fits).then(|| Misfit {
            path: String::new(),
            expected: self,
            found: Some(node.clone()),
            span: node.span.clone(),
        })
    }
}

/// The fields of an object that do not fit.
pub fn misfits<'a>(object: &'a Node, fields: &'static [Field]) -> impl Iterator<Item = Misfit> + 'a {
    fields.iter().filter_map(|field| match object.get(field.name) {
        Some(value) => Some(field.shape.misfit(value)?.under(field.name)),
        None if field.required => Some(Misfit {
            path: field.name.into(),
            expected: &field.shape,
            found: None,
            span: object.span.clone(),
        }),
        None => None,
    })
}

impl Misfit {
    pub fn under(mut self, key: &str) -> Self {
        self.path = if self.path.is_empty() { key.into() } else { format!("{key}.{}", self.path) };
        self
    }

    pub fn message(&self) -> String {
        let Some(found) = &self.found else { return format!("`{}` is missing", self.path) };
        let found = match (self.expected, found.as_str(), found.as_number()) {
            (Shape::OneOf(_), Some(text), _) => format!("\"{}\"", shorten(text, 30)),
            (Shape::Number(..), _, Some(number)) => number.to_string(),
            (Shape::Checked(words, _) | Shape::Either(Shape::Checked(words, _), _), Some(_), _) => {
                return format!("`{}` is not {words}", self.path);
            }
            _ => found.type_name().into(),
        };
        format!("`{}` is {found}, not {}", self.path, self.expected.describe())
    }
}
