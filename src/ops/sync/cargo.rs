//! What a sync carries. It is worked out once, for all the targets.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    path::{Path, PathBuf},
};

use serde_json::json;

use super::{
    Request,
    ledger::{self, file_hash, fingerprint},
    likeness::{Likeness, Scripts},
};
use crate::{
    error::{During, Error, Result},
    lint,
    settings::{Hook, Scope, Target, View, Why, Wired, Workspace, companions, select},
    sys::{
        disk::{self, Content, Disk},
        paths,
    },
};

/// How a path starts that leads into the source project from wherever its hook is wired.
const FIXED_STARTS: &[&str] = &["/", "~/", "$HOME", "${HOME}"];

#[derive(Default)]
pub struct Cargo {
    resolver: paths::Resolver,
    pub parcels: Vec<Parcel>,
    /// By their paths from the project's root.
    pub files: BTreeMap<PathBuf, File>,
    /// The keys of all the source's hooks, carried this time or not. `--prune` spares these.
    pub keys: HashSet<String>,
    pub notes: Vec<String>,
}

/// One hook to carry.
pub struct Parcel {
    pub name: String,
    pub description: Option<String>,
    pub matcher: Option<String>,
    pub likeness: Likeness,
    /// The hook as a target gets it, in JSON, which takes a tenth of the memory of its value.
    text: String,
    pub key: String,
    pub fingerprint: String,
    pub holds_secret: bool,
    /// Its scripts, helpers and cases, from the project's root.
    pub files: Vec<PathBuf>,
}

pub struct File {
    pub content: Content,
    pub hash: String,
}

impl Parcel {
    fn new(hook: &Hook, wired: &Wired, files: Vec<PathBuf>, scripts: &mut Scripts) -> Self {
        Self {
            name: hook.name().to_owned(),
            description: hook.noted.clone(),
            matcher: hook.matcher().map(str::to_owned),
            likeness: Likeness::of(hook, scripts),
            text: json!(wired).to_string(),
            key: ledger::key(wired),
            fingerprint: fingerprint(wired),
            holds_secret: lint::holds_secret(&hook.handler),
            files,
        }
    }

    pub fn wired(&self) -> Result<Wired> {
        serde_json::from_str(&self.text)
            .map_err(|error| Error::new(format!("cannot carry {}: {error}", self.name)))
    }
}

/// The hook with its absolute paths into the project respelled, so that a target runs its own copy.
fn portable(hook: &Hook, source: &Target) -> Wired {
    let (mut wired, command) = (hook.wired(), hook.command());
    let Some(mut text) = hook.handler.command().filter(|_| hook.handler.args().is_none()).map(str::to_owned)
    else {
        return wired;
    };
    for call in &command.calls {
        let Some((word, script)) = command.word(call).zip(call.path.as_deref()) else { continue };
        let start = word.raw.trim_start_matches(['"', '\'']);
        let is_fixed = word.start.is_some() && FIXED_STARTS.iter().any(|fixed| start.starts_with(fixed));
        if is_fixed && script.starts_with(source.root()) {
            text = text.replacen(&word.raw, &source.spell(script), 1);
        }
    }
    wired.handler["command"] = text.into();
    wired
}

/// Why a hook would not work in a target either.
fn flaw(hook: &Hook, workspace: &Workspace) -> Option<String> {
    if matches!(hook.why, Some(Why::Broken(_) | Why::NeverFires(_))) {
        return hook.reason();
    }
    let is_missing = |script: &&Path| script.starts_with(&workspace.project) && !script.exists();
    let script = hook.command().scripts().find(is_missing)?;
    Some(format!("{} does not exist", workspace.show(script)))
}

/// A link could lead anywhere, and packages are the target's own business.
fn name_in<'a>(project: &Path, file: &'a Path, resolver: &paths::Resolver) -> Option<&'a Path> {
    let name = file.strip_prefix(project).ok()?;
    let is_packaged = name
        .iter()
        .any(|part| ["node_modules", ".venv", "venv", ".git"].iter().any(|folder| part == *folder));
    (!is_packaged && file.is_file() && resolver.real(file).starts_with(project)).then_some(name)
}

fn project_hooks<'v>(view: &'v View, source: &Target, request: &Request) -> Result<Vec<&'v Hook>> {
    let settings = view.source(&source.settings).ok_or_else(Error::stale)?;
    if let Some(fault) = settings.void() {
        let (shown, cause) = (settings.shown(), settings.describe(fault));
        return Err(Error::new(format!(
            "Claude Code ignores {shown}, so there is nothing sound to sync: {cause}"
        ))
        .help("run `hookman check`"));
    }
    let hooks: Vec<&Hook> = view.hooks.iter().filter(|hook| hook.scope() == Scope::Project).collect();
    if hooks.is_empty() && !request.prune {
        return Err(Error::new("this project has no hooks to sync")
            .help("run `hookman sync` from the project that has them, or name it with -C"));
    }
    Ok(hooks)
}

impl Cargo {
    pub fn of(view: &View, request: &Request) -> Result<Self> {
        let (workspace, source) = (&view.workspace, Target::of(&view.workspace, Scope::Project)?);
        let hooks = project_hooks(view, &source, request)?;
        let mut named = HashSet::new();
        for word in &request.only {
            named.extend(select::named(view, word, Some(Scope::Project))?.into_iter().map(|hook| &hook.id));
        }
        let mut cargo = Self::default();
        let (mut carried, mut files_by_scripts, mut texts) =
            (HashSet::new(), HashMap::new(), Scripts::default());
        for hook in hooks {
            let wired = portable(hook, &source);
            let key = ledger::key(&wired);
            cargo.keys.insert(key.clone());
            if !request.only.is_empty() && !named.contains(&hook.id) {
                continue;
            }
            if let Some(flaw) =
                flaw(hook, workspace).or(hook.parked_in.as_ref().map(|_| "it is disabled here".into()))
            {
                cargo.notes.push(format!("{} is left out: {flaw}.", hook.name()));
            } else if carried.insert(key) {
                let scripts = hook.scripts();
                if !files_by_scripts.contains_key(&scripts) {
                    files_by_scripts.insert(scripts.clone(), cargo.load(&scripts, &workspace.project)?);
                }
                cargo.parcels.push(Parcel::new(hook, &wired, files_by_scripts[&scripts].clone(), &mut texts));
            }
        }
        Ok(cargo)
    }

    /// Reads the scripts, their helpers and their cases. Returns their names.
    fn load(&mut self, scripts: &[PathBuf], project: &Path) -> Result<Vec<PathBuf>> {
        let code = companions::with_helpers(scripts.iter().map(PathBuf::as_path), project, &Disk::default());
        let cases = scripts.iter().map(|script| companions::cases_file(script));
        let mut names = Vec::new();
        for file in code.into_iter().chain(cases) {
            let Some(name) = name_in(project, &file, &self.resolver) else { continue };
            if !self.files.contains_key(name) {
                let Some(content) = disk::read(&file).during("read", &file)? else { continue };
                self.files.insert(name.to_owned(), File { hash: file_hash(&content.bytes), content });
            }
            names.push(name.to_owned());
        }
        Ok(names)
    }
}
