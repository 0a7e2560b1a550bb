//! Hooks in the front matter of skills, commands and agents.

mod yaml;

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Plugin, Scope, Source, Workspace, plugins::Found, source::Loaded};
use crate::{
    protocol::wiring::Dialect,
    sys::{disk::Disk, paths},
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
const COMMANDS: Kind = Kind { folder: "commands", scope: Scope::Skill, files: markdown_files };
const AGENTS: Kind = Kind { folder: "agents", scope: Scope::Agent, files: markdown_files };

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

/// `None` for a file without hooks.
fn open(workspace: &Arc<Workspace>, scope: Scope, file: &Path, disk: &Disk) -> Option<Source> {
    let document = yaml::hooks(&disk.head(file, FRONT_MATTER_LIMIT)?.text())?;
    Some(Source { owner: Some(name_of(file).to_owned()), ..Source::new(workspace, scope, file, document) })
}

/// The name by which the client knows a file in this folder, or why it has none.
fn client_name(kind: &Kind, folder: &Path, file: &Path, disk: &Disk) -> Result<String, String> {
    if kind.scope == Scope::Agent {
        let head = disk.head(file, FRONT_MATTER_LIMIT);
        let fields = head.and_then(|head| yaml::fields(&head.text())).unwrap_or_default();
        let field = |key| {
            fields[key].as_str().ok_or_else(|| format!("the agent has no `{key}`, so it does not load"))
        };
        return field("description").and(field("name")).map(str::to_owned);
    }
    let is_skill = kind.folder == SKILLS.folder;
    let named = if is_skill { paths::folder(file).to_owned() } else { file.with_extension("") };
    let steps = named.strip_prefix(folder).unwrap_or(&named).iter();
    Ok(steps.map(|step| step.to_string_lossy()).collect::<Vec<_>>().join(":"))
}

/// The folders of one kind outside plugins, highest first.
fn folders(workspace: &Workspace, kind: &Kind) -> Vec<PathBuf> {
    let managed = vec![workspace.managed.join(".claude").join(kind.folder)];
    let (user, project) = (vec![workspace.config.join(kind.folder)], workspace.project_folders(kind.folder));
    if kind.scope == Scope::Agent { [managed, project, user] } else { [managed, user, project] }.concat()
}

/// The files with hooks among kinds that share their names. Of two with one name, the first hides the other.
fn load_rivals(workspace: &Arc<Workspace>, kinds: &[Kind], disk: &Disk) -> Vec<Found> {
    let mut files = Vec::new();
    for kind in kinds {
        for folder in folders(workspace, kind) {
            for file in (kind.files)(&folder) {
                files.push((open(workspace, kind.scope, &file, disk), kind, folder.clone(), file));
            }
        }
    }
    // Nothing after the last file with hooks can hide one, and an agent's name takes a parse.
    files.truncate(files.iter().rposition(|(source, ..)| source.is_some()).map_or(0, |last| last + 1));
    let (mut holders, mut found) = (HashMap::<String, (PathBuf, PathBuf)>::new(), Vec::new());
    for (source, kind, folder, file) in files.into_iter().filter(|(.., file)| disk.is_file(file)) {
        let name = client_name(kind, &folder, &file, disk);
        let off = name.clone().map_or_else(Some, |name| {
            // Within one folder, the winner depends on the order in which the disk lists it.
            let (first_folder, first) = holders.entry(name).or_insert((folder.clone(), file));
            (*first_folder != folder)
                .then(|| format!("{} has the same name, and comes first", workspace.show(first)))
        });
        if let Some(source) = source {
            let off = off.filter(|_| source.document.errors.is_empty());
            let source = Source { owner: name.ok().or(source.owner.clone()), ..source };
            found.push(Found { files: vec![source.read(Dialect::HooksOnly)], off });
        }
    }
    found
}

/// The skills, commands and agents of the managed folder, the user and the project.
pub fn load(workspace: &Arc<Workspace>, disk: &Disk) -> Vec<Found> {
    let mut found = load_rivals(workspace, &[SKILLS, COMMANDS], disk);
    found.extend(load_rivals(workspace, &[AGENTS], disk));
    found
}

/// Those of a plugin, whose manifest may name more folders of skills.
pub fn of_plugin(
    workspace: &Arc<Workspace>,
    plugin: &Arc<Plugin>,
    skill_folders: impl Iterator<Item = PathBuf>,
    disk: &Disk,
) -> Vec<Loaded> {
    let usual = [SKILLS, COMMANDS, AGENTS]
        .into_iter()
        .map(|kind| (kind.scope, (kind.files)(&plugin.root.join(kind.folder))));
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
