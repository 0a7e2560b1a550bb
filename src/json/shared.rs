//! A write reads the same file for its view, its edit and its checks. They share one tree, while any holds it.

use std::{
    cell::RefCell,
    ops::Range,
    sync::{Arc, Weak},
};

use super::{Kind, Member, Node};
use crate::text::Lines;

/// Smaller texts are not worth the search.
const SMALLEST: usize = 4 << 10;

struct Parsed {
    lines: Weak<Lines>,
    members: Weak<[Member]>,
    span: Range<usize>,
}

thread_local! {
    static PARSED: RefCell<Vec<Parsed>> = const { RefCell::new(Vec::new()) };
}

/// The tree of this very text, if it is still in use.
pub fn find(text: &str) -> Option<(Arc<Lines>, Node)> {
    let revive = |parsed: &Parsed| {
        let lines = parsed.lines.upgrade().filter(|lines| lines.text == text)?;
        Some((lines, Node { span: parsed.span.clone(), kind: Kind::Object(parsed.members.upgrade()?) }))
    };
    PARSED.with_borrow(|all| all.iter().find_map(revive))
}

/// Offers the tree of a text that is strict JSON.
pub fn offer(lines: &Arc<Lines>, root: &Node) {
    if let Kind::Object(members) = &root.kind
        && lines.text.len() >= SMALLEST
    {
        PARSED.with_borrow_mut(|all| {
            all.retain(|parsed| parsed.members.strong_count() > 0);
            all.push(Parsed {
                lines: Arc::downgrade(lines),
                members: Arc::downgrade(members),
                span: root.span.clone(),
            });
        });
    }
}
