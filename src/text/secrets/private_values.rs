//! Finds the values under `env` and `headers`. It reads what a parser would not: a broken file, JSON in the
//! middle of a message, and JSON inside a JSON string.

use std::ops::Range;

use memchr::memmem;

const PRIVATE_KEYS: [&str; 2] = ["env", "headers"];

/// Steps through JSON text, undoing one level of escapes if the text stands inside a string.
#[derive(Clone)]
struct Cursor<'a> {
    bytes: &'a [u8],
    at: usize,
    is_escaped: bool,
}

impl Iterator for Cursor<'_> {
    type Item = u8;

    fn next(&mut self) -> Option<u8> {
        let (byte, length) = match *self.bytes.get(self.at..)? {
            [b'"', ..] if self.is_escaped => return None,
            [b'\\', b'n', ..] if self.is_escaped => (b'\n', 2),
            [b'\\', b'r' | b't', ..] if self.is_escaped => (b' ', 2),
            [b'\\', byte @ (b'"' | b'\\'), ..] if self.is_escaped => (byte, 2),
            [byte, ..] => (byte, 1),
            [] => return None,
        };
        self.at += length;
        Some(byte)
    }
}

impl Cursor<'_> {
    fn peek(&self) -> Option<u8> {
        self.clone().next()
    }

    fn pass(&mut self, test: impl Fn(u8) -> bool) {
        while self.peek().is_some_and(&test) {
            self.next();
        }
    }

    /// Steps over any white space, and says what follows.
    fn upcoming(&mut self) -> Option<u8> {
        self.pass(|byte| byte.is_ascii_whitespace());
        self.peek()
    }

    /// The inside of the string whose opening `quote` was just read. An unclosed one ends with its line.
    fn string(&mut self, quote: u8) -> Range<usize> {
        let start = self.at;
        loop {
            let end = self.at;
            match self.next() {
                Some(b'\\') => drop(self.next()),
                Some(byte) if byte != quote && byte != b'\n' => {}
                _ => return start..end,
            }
        }
    }

    /// Collects every value in the object or array that starts here, and stops behind it.
    fn values(&mut self, found: &mut Vec<Range<usize>>) {
        let (mut depth, mut follows_colon) = (0_usize, false);
        while let Some(byte) = self.upcoming() {
            let start = self.at;
            self.next();
            let item = match byte {
                b'{' | b'[' => {
                    depth += 1;
                    None
                }
                b'}' | b']' if depth <= 1 => return,
                b'}' | b']' => {
                    depth -= 1;
                    None
                }
                b':' | b',' => None,
                b'"' | b'\'' => Some(self.string(byte)),
                _ => {
                    self.pass(|next| !b",}]\r\n".contains(&next) && (follows_colon || next != b':'));
                    let word = self.bytes[start..self.at].trim_ascii_end();
                    (!matches!(word, b"true" | b"false" | b"null")).then(|| start..start + word.len())
                }
            };
            // All that is not clearly a key counts, since a broken file may lack a colon.
            let is_key = !follows_colon && self.upcoming() == Some(b':');
            found.extend(item.filter(|span| !span.is_empty() && !is_key));
            follows_colon = byte == b':';
        }
    }
}

/// A cursor at the container that belongs to `key`, if that is a key as JSON or a careless hand writes one.
fn container_after(bytes: &[u8], key: Range<usize>) -> Option<Cursor<'_>> {
    let (before, after) = (&bytes[..key.start], &bytes[key.end..]);
    let quotes: [&[u8]; 3] = [b"\\\"", b"\"", b"'"];
    let quote = quotes.into_iter().find(|quote| before.ends_with(quote) && after.starts_with(quote));
    let follows_member = || matches!(before.trim_ascii_end().last(), Some(b'{' | b','));
    let quote = quote.or_else(|| follows_member().then_some(b""))?;
    let mut cursor = Cursor { bytes, at: key.end + quote.len(), is_escaped: quote.len() == 2 };
    if cursor.upcoming()? == b':' {
        cursor.next();
    }
    matches!(cursor.upcoming()?, b'{' | b'[').then_some(cursor)
}

/// In no particular order.
pub fn private_values(text: &str) -> Vec<Range<usize>> {
    let (bytes, mut found) = (text.as_bytes(), Vec::new());
    if memchr::memchr2(b'{', b'[', bytes).is_none() {
        return found;
    }
    for key in PRIVATE_KEYS {
        let mut read_up_to = 0;
        for start in memmem::find_iter(bytes, key) {
            let container = (start >= read_up_to).then(|| container_after(bytes, start..start + key.len()));
            if let Some(mut cursor) = container.flatten() {
                cursor.values(&mut found);
                read_up_to = cursor.at;
            }
        }
    }
    found
}
