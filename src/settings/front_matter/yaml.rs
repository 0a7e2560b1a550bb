//! Reads front matter as the client does: as YAML 1.2, and failing that, with two common slips mended.

use std::ops::Range;

use serde_json::{Value, json};
use serde_saphyr::DuplicateKeyPolicy;

use crate::{
    json::{Document, Node, Problem, SyntaxError},
    text::{Lines, first_line},
};

/// The opening `---` is kept so that lines count as in the file.
fn front_matter(text: &str) -> Option<&str> {
    Some(&text[..text.strip_prefix("---")?.find("\n---")? + "---\n".len()])
}

/// Quotes a top-level value that is not YAML, such as `description: Use when: asked`, and indents with spaces.
fn mend(line: &str) -> String {
    let unindented = line.trim_start_matches('\t');
    match line.split_once(": ") {
        Some((key, value))
            if key.starts_with(char::is_alphabetic) && key != "hooks" && parse_strictly(line).is_err() =>
        {
            format!("{key}: {}", json!(value.trim()))
        }
        _ => "  ".repeat(line.len() - unindented.len()) + unindented,
    }
}

fn parse_strictly(yaml: &str) -> Result<Value, String> {
    let options =
        serde_saphyr::options! { strict_booleans: true, duplicate_keys: DuplicateKeyPolicy::LastWins };
    serde_saphyr::from_str_with_options(yaml, options).map_err(|error| error.to_string())
}

fn parse(yaml: &str) -> Result<Value, String> {
    parse_strictly(yaml).or_else(|_| parse_strictly(&yaml.lines().map(mend).collect::<Vec<_>>().join("\n")))
}

/// All that the front matter of a file holds, if it can be read.
pub fn fields(text: &str) -> Option<Value> {
    parse(front_matter(text)?).ok()
}

/// The `hooks` key and the lines nested under it.
fn hooks_block(yaml: &str) -> Option<Range<usize>> {
    let keys = ["\nhooks:", "\nhooks :", "\n\"hooks\":", "\n'hooks':"];
    let start = keys.iter().find_map(|key| yaml.find(key))? + 1;
    let mut lines = yaml[start..].split_inclusive('\n');
    let first = lines.next()?.len();
    let nested = lines.take_while(|line| line.starts_with([' ', '\t', '\r', '\n', '#', '-']));
    Some(start..start + first + nested.map(str::len).sum::<usize>())
}

/// The hooks in the front matter of a file, if it has any.
pub fn hooks(text: &str) -> Option<Document> {
    let yaml = front_matter(text)?;
    let block = hooks_block(yaml)?;
    let mut document = Document { lines: Lines::new(yaml), ..Document::default() };
    let parsed = parse(yaml).or_else(|error| {
        let message =
            format!("invalid YAML ({})", first_line(&error).rsplit(": ").next().unwrap_or_default());
        // The hooks are still shown if the fault lies elsewhere.
        let alone = parse(&yaml[block.clone()]);
        let span = if alone.is_ok() { 0.."---".len() } else { block.start..block.start + "hooks".len() };
        document.errors.push(SyntaxError { problem: Problem::Other, message, span });
        alone
    });
    document.root = parsed
        .ok()
        .map(|value| Node::located(&json!({"hooks": value.get("hooks")}), yaml, &mut { block.start }));
    Some(document)
}
