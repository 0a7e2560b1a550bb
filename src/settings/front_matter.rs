//! Hooks in the front matter of skills, commands and agents.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde_json::{Value, json};

use super::{Plugin, Scope, Source, Workspace, plugins::Found, source::Loaded};
use crate::{
    json::{Document, Node, Problem, SyntaxError},
    protocol::wiring::Dialect,
    sys::{disk::Disk, paths},
    text::{Lines, first_line},
};

const FRONT_MATTER_LIMIT: u64 = 64 << 10;
/// How far below `commands` and `agents` files are looked for. It also ends a loop of links.
const FOLDER_DEPTH: usize = 4;
const SKILL_FILE: &str = "SKILL.md";

/// The files of skills, commands or agents in a folder.
struct Kind {
    folder: &'static str,
    scope: Scope,
    files: fn(&Path) -> Vec<PathBuf>,
}

const SKILLS: Kind = Kind { folder: "skills", scope: Scope::Skill, files: skill_files };
const KINDS: [Kind; 3] = [
    SKILLS,
    Kind { folder: "commands", scope: Scope::Skill, files: markdown_files },
    Kind { folder: "agents", scope: Scope::Agent, files: markdown_files },
];

fn skill_files(folder: &Path) -> Vec<PathBuf> {
    paths::entries(folder).into_iter().map(|skill| skill.join(SKILL_FILE)).collect()
}

fn markdown_files(folder: &Path) -> Vec<PathBuf> {
    fn below(folder: &Path, depth: usize) -> Vec<PathBuf> {
        let files = |path: PathBuf| match paths::extension(&path) {
            "md" => vec![path],
            _ if depth > 0 => below(&path, depth - 1),
            _ => Vec::new(),
        };
        paths::entries(folder).into_iter().flat_map(files).collect()
    }
    below(folder, FOLDER_DEPTH)
}

fn name_of(file: &Path) -> &str {
    if file.ends_with(SKILL_FILE) { paths::file_name(paths::folder(file)) } else { paths::stem(file) }
}

/// The `hooks` key and the lines nested under it.
fn hooks_block(yaml: &str) -> Option<Range<usize>> {
    let start = ["\nhooks:", "\n\"hooks\":", "\n'hooks':"].iter().find_map(|key| yaml.find(key))? + 1;
    let mut lines = yaml[start..].split_inclusive('\n');
    let first = lines.next()?.len();
    let nested = lines.take_while(|line| line.starts_with([' ', '\t', '\r', '\n', '#', '-']));
    Some(start..start + first + nested.map(str::len).sum::<usize>())
}

/// The front matter, if it has hooks. The opening `---` is kept so that lines count as in the file.
fn parse(text: &str) -> Option<Document> {
    let yaml = &text[..text.strip_prefix("---")?.find("\n---")? + "---\n".len()];
    let block = hooks_block(yaml)?;
    let mut document = Document { lines: Lines::new(yaml), ..Document::default() };
    // Descriptions are often not quite YAML, which the client forgives, so the hooks are tried alone first.
    let parsed = serde_saphyr::from_str::<Value>(&yaml[block.clone()])
        .or_else(|error| serde_saphyr::from_str(yaml).map_err(|_| error));
    match parsed {
        Ok(value) => {
            let hooks = json!({"hooks": value.get("hooks")});
            document.root = Some(Node::located(&hooks, yaml, &mut { block.start }));
        }
        Err(error) => {
            let error = error.to_string();
            let message =
                format!("invalid YAML ({})", first_line(&error).rsplit(": ").next().unwrap_or_default());
            let span = block.start..block.start + "hooks".len();
            document.errors.push(SyntaxError { problem: Problem::Other, message, span });
        }
    }
    Some(document)
}

/// `None` for a file without hooks.
fn open(workspace: &Arc<Workspace>, scope: Scope, file: &Path, disk: &Disk) -> Option<Source> {
    let document = parse(&disk.head(file, FRONT_MATTER_LIMIT)?.text())?;
    Some(Source { owner: Some(name_of(file).to_owned()), ..Source::new(workspace, scope, file, document) })
}

/// The files of one kind outside plugins, highest first.
fn own_files(workspace: &Workspace, kind: &Kind) -> Vec<PathBuf> {
    let shared =
        [workspace.managed.join(".claude"), workspace.config.clone()].map(|root| root.join(kind.folder));
    let folders = shared.into_iter().chain(workspace.project_folders(kind.folder));
    folders.flat_map(|folder| (kind.files)(&folder)).collect()
}

/// A command in a subfolder has that folder in its name, and an agent is not invoked by a slash.
fn competes_with_skills(file: &Path) -> bool {
    file.ends_with(SKILL_FILE) || paths::folder(file).ends_with("commands")
}

/// The skills, commands and agents of the managed folder, the user and the project.
pub fn load(workspace: &Arc<Workspace>, disk: &Disk) -> Vec<Found> {
    let files_by_kind = KINDS.map(|kind| (kind.scope, own_files(workspace, &kind)));
    let mut skills: HashMap<&str, Vec<&Path>> = HashMap::new();
    let mut found = Vec::new();
    for (scope, files) in &files_by_kind {
        for file in files {
            if let Some(source) = open(workspace, *scope, file, disk) {
                let mut namesakes = skills.get(name_of(file)).into_iter().flatten();
                let winner = namesakes.find(|skill| competes_with_skills(file) && disk.is_file(skill));
                let off = winner.map(|skill| {
                    format!("the skill at {} has the same name, and comes first", workspace.show(skill))
                });
                found.push(Found { files: vec![source.read(Dialect::HooksOnly)], off });
            }
            if file.ends_with(SKILL_FILE) {
                skills.entry(name_of(file)).or_default().push(file);
            }
        }
    }
    found
}

/// Those of a plugin, whose manifest may name more folders of skills.
pub fn of_plugin(
    workspace: &Arc<Workspace>,
    plugin: &Arc<Plugin>,
    skill_folders: impl Iterator<Item = PathBuf>,
    disk: &Disk,
) -> Vec<Loaded> {
    let usual = KINDS.iter().map(|kind| (kind.scope, (kind.files)(&plugin.root.join(kind.folder))));
    let declared = skill_folders.map(|folder| (SKILLS.scope, skill_files(&folder)));
    let mut seen = HashSet::new();
    usual
        .chain(declared)
        .flat_map(|(scope, files)| files.into_iter().map(move |file| (scope, file)))
        .filter(|(_, file)| seen.insert(file.clone()))
        .filter_map(|(scope, file)| open(workspace, scope, &file, disk))
        .map(|source| Source { plugin: Some(plugin.clone()), ..source }.read(Dialect::HooksOnly))
        .collect()
}
