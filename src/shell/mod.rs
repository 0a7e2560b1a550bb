//! What a shell command runs, from a real parse. A command that cannot be parsed is unknown, never wrong.

mod invocation;
mod limits;
mod parse;
mod plain;
mod quote;
mod script;
mod tokens;
mod word;
pub mod wrappers;

pub use invocation::{Invocation, has_script_extension, is_builtin, is_interpreter, is_shell};
pub use quote::{quote, quote_always};
pub use script::{Assignment, Feature, Script, Simple};
pub use tokens::{Token, tokens};
pub use word::{Part, Piece, Quoting, Word};
