//! What a sync carries.

use std::{
    collections::{BTreeMap, HashSet},
    path::{Path, PathBuf},
};

use super::Request;
use crate::{
    error::{During, Error, Result},
    settings::{Hook, Scope, Target, View, Why, companions, select},
    sys::{
        disk::{self, Content, Disk},
        paths,
    },
};

pub struct Cargo<'v> {
    /// The source project's folder name, under which a target records what came from it.
    pub origin: String,
    /// Each hook, with the files that it needs, from the project's root.
    pub hooks: Vec<(&'v Hook, Vec<PathBuf>)>,
    pub files: BTreeMap<PathBuf, Content>,
    /// The ids of all the source's hooks, carried this time or not. `--prune` spares these.
    pub ids: HashSet<String>,
    pub notes: Vec<String>,
}

impl<'v> Cargo<'v> {
    pub fn of(view: &'v View, request: &Request) -> Result<Self> {
        let (workspace, target) = (&view.workspace, Target::of(&view.workspace, Scope::Project)?);
        let source = view.source(&target.settings).ok_or_else(Error::stale)?;
        if let Some(fault) = source.void() {
            let message = format!(
                "Claude Code ignores {}, so there is nothing sound to sync: {}",
                source.shown(),
                source.describe(fault)
            );
            return Err(Error::new(message).help("run `hookman check`"));
        }
        let all: Vec<&Hook> = view.hooks.iter().filter(|hook| hook.scope() == Scope::Project).collect();
        if all.is_empty() && !request.prune {
            return Err(Error::new("this project has no hooks to sync")
                .help("run `hookman sync` from the project that has them, or name it with -C"));
        }
        let mut named = HashSet::new();
        for word in &request.only {
            named.extend(select::named(view, word, Some(Scope::Project))?.into_iter().map(|hook| &hook.id));
        }
        let ids = all.iter().map(|hook| hook.wired().id(Scope::Project)).collect();
        let origin = paths::file_name(
            workspace
                .repository
                .as_ref()
                .filter(|repository| repository.root == workspace.project)
                .map_or(&workspace.project, |repository| &repository.main_root),
        )
        .to_owned();
        let mut cargo = Self { origin, hooks: Vec::new(), files: BTreeMap::new(), ids, notes: Vec::new() };
        let mut carried = HashSet::new();
        for hook in all.into_iter().filter(|hook| request.only.is_empty() || named.contains(&hook.id)) {
            match (
                &hook.why,
                hook.command()
                    .scripts()
                    .find(|script| script.starts_with(&workspace.project) && !script.exists()),
            ) {
                (Some(Why::Disabled(_)), _) => {}
                (Some(Why::Broken(_) | Why::NeverFires(_)), _) => cargo.notes.push(format!(
                    "{} is left out: {}.",
                    hook.name(),
                    hook.reason().unwrap_or_default()
                )),
                (_, Some(script)) => cargo.notes.push(format!(
                    "{} is left out: {} does not exist.",
                    hook.name(),
                    workspace.show(script)
                )),
                _ if carried.insert(hook.wired().id(Scope::Project)) => {
                    cargo.load(hook, &workspace.project)?
                }
                _ => {}
            }
        }
        Ok(cargo)
    }

    fn load(&mut self, hook: &'v Hook, project: &Path) -> Result<()> {
        let cases = hook.command().scripts().map(companions::cases_file);
        let mut names = Vec::new();
        for file in hook.files(&Disk::default()).into_iter().chain(cases).filter(|file| file.is_file()) {
            // A link could lead anywhere, and packages are the target's own business.
            let name = file.strip_prefix(project).ok().filter(|name| {
                paths::real(&file).starts_with(project)
                    && name.iter().all(|part| part != "node_modules" && part != ".venv")
            });
            if let Some((name, content)) = name.zip(disk::read(&file).during("read", &file)?) {
                self.files.insert(name.to_owned(), content);
                names.push(name.to_owned());
            }
        }
        self.hooks.push((hook, names));
        Ok(())
    }
}
