//! JSON with positions, and edits that change only the bytes that they must.

mod document;
mod draft;
mod editor;
mod merge;
mod node;
mod shared;
mod style;
mod syntax;

pub use document::{Document, Encoding};
pub use draft::Cut;
pub use editor::{Editor, pointer};
pub use merge::merge;
pub use node::{Kind, Member, Node};
pub use syntax::{MAX_DEPTH, Problem, SyntaxError, is_strict, parse, parses_leniently, removals};
