//! What git holds, and so what teammates get.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use super::{Finding, rules::*};
use crate::{
    settings::{Hook, Scope, View, companions},
    shell::quote,
    sys::disk::Disk,
};

pub fn check(view: &View, disk: &Disk, scope: Option<Scope>) -> Vec<Finding> {
    let workspace = &view.workspace;
    let Some(repository) = workspace.repository.as_ref().filter(|repository| repository.has_index()) else {
        return Vec::new();
    };
    let present = |wanted: Scope| {
        view.sources.iter().filter(move |source| {
            source.scope == wanted && source.exists && scope.is_none_or(|scope| scope == wanted)
        })
    };

    // Each script, with the first hook that runs it, and whether any runs it without an interpreter.
    let mut needed: BTreeMap<&Path, (&Hook, bool)> = BTreeMap::new();
    for hook in present(Scope::Project)
        .flat_map(|source| view.hooks_of(&source.path))
        .filter(|hook| hook.parked_in.is_none())
    {
        for call in &hook.command().calls {
            let optional = hook
                .command()
                .script
                .as_ref()
                .is_some_and(|script| super::program::is_tested_first(script, call.command));
            if let Some(path) =
                call.path.as_deref().filter(|path| !optional && path.starts_with(&repository.root))
            {
                needed.entry(path).or_insert((hook, false)).1 |= call.interpreter.is_none();
            }
        }
    }
    let settings: Vec<PathBuf> = present(Scope::Local)
        .chain(present(Scope::Project).filter(|_| !needed.is_empty()))
        .map(|source| source.path.clone())
        .collect();
    let mut folders: Vec<PathBuf> =
        needed.keys().map(|path| crate::sys::paths::folder(path).to_owned()).collect();
    folders.dedup();
    let mut tracked = repository.tracked(&[settings, folders.clone()].concat());

    let mut findings: Vec<Finding> = present(Scope::Local)
        .filter(|source| tracked.contains_key(&source.path))
        .map(|source| {
            let finding =
                LOCAL_FILE_TRACKED.at(source.excerpt(&(0..0)), format!("git tracks {}", source.shown()));
            finding
                .effect("your personal settings reach everyone, and outrank the project's")
                .help(format!("run `git rm --cached {}`", quote(&source.shown())))
        })
        .collect();
    if !present(Scope::Project).any(|source| tracked.contains_key(&source.path)) {
        return findings;
    }
    let mut files: BTreeMap<PathBuf, (&Hook, bool)> = BTreeMap::new();
    for (script, (hook, direct)) in needed {
        for file in companions::with_helpers([script], &workspace.project, disk) {
            let runs_directly = direct && file == script;
            files.entry(file).or_insert((hook, false)).1 |= runs_directly;
        }
    }
    // Installed packages and build output are absent from git by design.
    let is_generated = |path: &Path| {
        path.strip_prefix(&repository.root).is_ok_and(|inside| {
            inside.iter().any(|part| {
                ["node_modules", ".venv", "venv", "target", "vendor"].iter().any(|name| part == *name)
            })
        })
    };
    files.retain(|path, _| {
        path.starts_with(&repository.root)
            && !is_generated(path)
            && crate::sys::paths::real(path) == *path
            && disk.is_file(path)
    });
    let unasked: Vec<PathBuf> =
        files.keys().filter(|path| !folders.iter().any(|folder| path.starts_with(folder))).cloned().collect();
    tracked.extend(repository.tracked(&unasked));
    let in_submodule = |path: &Path| {
        path.ancestors()
            .take_while(|folder| *folder != repository.root)
            .any(|folder| folder.join(".git").exists())
    };
    let untracked: Vec<PathBuf> =
        files.keys().filter(|path| !tracked.contains_key(*path) && !in_submodule(path)).cloned().collect();
    let ignored = repository.ignored(&untracked);
    for (path, (hook, direct)) in files {
        let shown = workspace.show(&path);
        let executable_here = || disk.head(&path, 0).is_some_and(|content| content.is_executable());
        let (problem, help) = match tracked.get(&path) {
            Some(0o100644) if direct && executable_here() => {
                ("is not executable in git", format!("run `git add --chmod=+x {}`", quote(&shown)))
            }
            None if ignored.contains(&path) => {
                ("is ignored by git", "take it out of .gitignore, and commit it".into())
            }
            None if untracked.binary_search(&path).is_ok() => {
                ("is untracked", format!("run `git add {}`", quote(&shown)))
            }
            _ => continue,
        };
        let excerpt = hook.source.excerpt(&hook.handler.0.get("command").unwrap_or(&hook.handler.0).span);
        findings.push(
            SCRIPT_NOT_IN_GIT
                .at(excerpt, format!("{shown} {problem}"))
                .effect("the wiring is in git, so the hook fails for your teammates")
                .help(help),
        );
    }
    findings
}
