//! What git holds, and so what teammates get.

use std::{
    collections::{BTreeMap, HashMap},
    ffi::OsStr,
    path::{Path, PathBuf},
};

use super::{Finding, Machine, program::is_tested_first, rules::*};
use crate::{
    settings::{Hook, Scope, Source, companions},
    shell::quote,
    sys::{git::Repository, paths},
};

const PLAIN_FILE: u32 = 0o100644;
/// Installed packages and build output are absent from git by design.
const GENERATED: [&str; 5] = ["node_modules", ".venv", "venv", "target", "vendor"];

/// The first hook that needs a file, and whether any runs it without an interpreter.
#[derive(Clone, Copy)]
struct Need<'a> {
    hook: &'a Hook,
    direct: bool,
}

pub fn check(machine: &Machine, scope: Option<Scope>) -> Vec<Finding> {
    let view = machine.view;
    let Some(repository) = view.workspace.repository.as_ref().filter(|repository| repository.has_index())
    else {
        return Vec::new();
    };
    let is_wanted = |source: &&Source| {
        source.exists
            && matches!(source.scope, Scope::Project | Scope::Local)
            && scope.is_none_or(|scope| scope == source.scope)
    };
    let sources: Vec<&Source> = view.sources.iter().map(|source| &**source).filter(is_wanted).collect();
    let tracked = repository.tracked(&sources.iter().map(|source| source.path.clone()).collect::<Vec<_>>());
    let findings = |source: &Source| match source.scope {
        Scope::Local => vec![local_file_tracked(source)],
        _ => unshared_scripts(machine, repository, source),
    };
    sources.into_iter().filter(|source| tracked.contains_key(&source.path)).flat_map(findings).collect()
}

fn local_file_tracked(source: &Source) -> Finding {
    LOCAL_FILE_TRACKED
        .at(source.excerpt(&(0..0)), format!("git tracks {}", source.shown()))
        .effect("your personal settings reach everyone, and outrank the project's")
        .help(format!("run `git rm --cached {}`", quote(&source.shown())))
}

/// The scripts and helpers that the hooks of a file cannot do without.
fn needed_files<'a>(machine: &Machine<'a>, source: &'a Source) -> BTreeMap<PathBuf, Need<'a>> {
    let mut scripts: HashMap<&OsStr, Need> = HashMap::new();
    for hook in machine.view.hooks_of(&source.path).filter(|hook| hook.parked_in.is_none()) {
        let Some(script) = &hook.command().script else { continue };
        for call in hook.command().calls.iter().filter(|call| !is_tested_first(script, call.command)) {
            let Some(path) = &call.path else { continue };
            let need = scripts.entry(path.as_os_str()).or_insert(Need { hook, direct: false });
            need.direct |= call.interpreter.is_none();
        }
    }
    let mut scripts: Vec<(&OsStr, Need)> = scripts.into_iter().collect();
    scripts.sort_unstable_by_key(|(path, need)| (need.hook.handler.0.span.start, *path));
    let mut files: BTreeMap<PathBuf, Need> = BTreeMap::new();
    for (script, Need { hook, direct }) in scripts {
        for file in companions::with_helpers([Path::new(script)], &source.workspace.project, machine.disk) {
            let direct = direct && file.as_os_str() == script;
            files.entry(file).or_insert(Need { hook, direct }).direct |= direct;
        }
    }
    files
}

/// Whether this repository is the one that should hold the file.
fn belongs_in(repository: &Repository, path: &Path) -> bool {
    let Ok(inside) = path.strip_prefix(&repository.root) else { return false };
    let mut folders = path.ancestors().take_while(|folder| *folder != repository.root);
    !inside.iter().any(|part| GENERATED.iter().any(|name| part == *name))
        && paths::real(path) == path
        && !folders.any(|folder| folder.join(".git").exists())
}

fn unshared_scripts<'a>(machine: &Machine<'a>, repository: &Repository, source: &'a Source) -> Vec<Finding> {
    let mut files = needed_files(machine, source);
    let tracked = repository.tracked(&files.keys().cloned().collect::<Vec<_>>());
    // A file that is missing or not executable here has a finding of its own.
    files.retain(|path, need| match tracked.get(path) {
        Some(&mode) => {
            mode == PLAIN_FILE && need.direct && machine.script(path).is_some_and(|file| file.executable)
        }
        None => machine.disk.is_file(path) && belongs_in(repository, path),
    });
    let untracked: Vec<PathBuf> = files.keys().filter(|path| !tracked.contains_key(*path)).cloned().collect();
    let ignored = repository.ignored(&untracked);
    let finding = |(path, Need { hook, .. }): (PathBuf, Need)| {
        let shown = source.workspace.show(&path);
        let (problem, help) = if tracked.contains_key(&path) {
            ("is not executable in git", format!("run `git add --chmod=+x {}`", quote(&shown)))
        } else if ignored.contains(&path) {
            ("is ignored by git", "take it out of .gitignore, and commit it".into())
        } else {
            ("is untracked", format!("run `git add {}`", quote(&shown)))
        };
        let command = hook.handler.0.get("command").unwrap_or(&hook.handler.0);
        SCRIPT_NOT_IN_GIT
            .at(source.excerpt(&command.span), format!("{shown} {problem}"))
            .effect("the wiring is in git, so the hook fails for your teammates")
            .help(help)
    };
    files.into_iter().map(finding).collect()
}
