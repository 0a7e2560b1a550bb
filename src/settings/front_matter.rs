//! Hooks in the front matter of skills, commands and agents.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Plugin, Scope, Source, Workspace, source::Loaded};
use crate::{
    json::{Document, Node, Problem, SyntaxError},
    protocol::wiring::Dialect,
    sys::{disk::Disk, paths},
    text::{Lines, first_line},
};

const FRONT_MATTER_LIMIT: u64 = 64 << 10;

fn markdown_below(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let files = |path: PathBuf| match paths::extension(&path) {
        "md" => vec![path],
        _ if depth > 0 => markdown_below(&path, depth - 1),
        _ => Vec::new(),
    };
    paths::entries(folder).into_iter().flat_map(files).collect()
}

/// The front matter, if it has hooks. The opening `---` is kept so that lines count as in the file.
fn parse(text: &str) -> Option<Document> {
    let end = text.strip_prefix("---")?.find("\n---")? + 4;
    let yaml = Some(&text[..end]).filter(|yaml| yaml.contains("\nhooks:"))?;
    let mut document = Document { lines: Lines::new(yaml), ..Document::default() };
    // Descriptions are often not quite YAML, which the client forgives, so only the hooks are parsed.
    let start = yaml.find("\nhooks:")? + 1;
    let nested = yaml[start..]
        .split_inclusive('\n')
        .skip(1)
        .take_while(|line| line.starts_with([' ', '\t', '\r', '\n', '#', '-']));
    let length = yaml[start..].find('\n').map_or(0, |end| end + 1) + nested.map(str::len).sum::<usize>();
    match serde_saphyr::from_str::<serde_json::Value>(&yaml[start..start + length]) {
        Ok(value) => document.root = Some(Node::located(&value, yaml, &mut { start })),
        Err(error) => {
            let cause = error.to_string();
            let message =
                format!("invalid YAML ({})", first_line(&cause).rsplit(": ").next().unwrap_or_default());
            document.errors.push(SyntaxError {
                problem: Problem::Other,
                message,
                span: start..start + "hooks".len(),
            });
        }
    }
    Some(document)
}

/// Reads the `skills`, `commands` and `agents` folders of `root`.
pub fn load(
    workspace: &Arc<Workspace>,
    root: &Path,
    plugin: Option<&Arc<Plugin>>,
    disk: &Disk,
) -> Vec<Loaded> {
    let skills = paths::entries(&root.join("skills"))
        .into_iter()
        .map(|folder| (Scope::Skill, folder.join("SKILL.md"), folder));
    let files = |name: &str, scope| {
        markdown_below(&root.join(name), 4)
            .into_iter()
            .map(move |file| (scope, file.clone(), file.with_extension("")))
    };
    let read = |(scope, path, named): (Scope, PathBuf, PathBuf)| {
        let document = parse(&disk.head(&path, FRONT_MATTER_LIMIT)?.text())?;
        let (owner, plugin) = (Some(paths::file_name(&named).to_owned()), plugin.cloned());
        Some(
            Source { owner, plugin, ..Source::new(workspace, scope, &path, document) }
                .read(Dialect::HooksOnly),
        )
    };
    skills
        .chain(files("commands", Scope::Skill))
        .chain(files("agents", Scope::Agent))
        .filter_map(read)
        .collect()
}
