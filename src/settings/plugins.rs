//! Finds the plugins that serve a project, and the hooks in them.

use std::{
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Plugin, Scope, Source, Workspace, front_matter, source::Loaded, trust};
use crate::{
    json::{Encoding, Node, Problem},
    protocol::wiring::{Dialect, Fault, Flaw, Wiring},
    sys::{disk::Disk, paths},
};

/// A plugin's files, and why its hooks are off if they are.
pub struct Found {
    pub files: Vec<Loaded>,
    pub off: Option<String>,
}

struct Finder<'a> {
    workspace: &'a Arc<Workspace>,
    settings: &'a [Arc<Source>],
    disk: &'a Disk,
}

pub fn load(workspace: &Arc<Workspace>, settings: &[Arc<Source>], disk: &Disk) -> Vec<Found> {
    let finder = Finder { workspace, settings, disk };
    let mut found = finder.marketplace_plugins();
    found.extend(finder.skills_dir_plugins(&workspace.config, false));
    if workspace.has_project_scope() {
        found.extend(finder.skills_dir_plugins(&workspace.project.join(".claude"), true));
    }
    found
}

/// Reads a `hooks.json`. Unlike settings, it must have no byte order mark, and must have its wrapper.
pub(super) fn hooks_file(source: Source) -> Loaded {
    let mut loaded = source.read(Dialect::HooksOnly);
    let Source { document, faults, .. } = &mut loaded.source;
    if document.encoding != Encoding::Utf8 {
        faults.push(Fault {
            flaw: Flaw::Syntax(Problem::Encoding),
            message: "a byte order mark".into(),
            span: 0..0,
            voids: true,
        });
    }
    loaded
}

impl Finder<'_> {
    fn open(&self, path: &Path) -> Source {
        Source::open(self.workspace, Scope::Plugin, path, self.disk)
    }

    /// The highest settings file that names the plugin, and whether that switches it on.
    fn choice(&self, id: &str) -> Option<(&Source, &Node)> {
        self.settings
            .iter()
            .rev()
            .find_map(|source| Some((&**source, source.setting("enabledPlugins")?.get(id)?)))
    }

    fn marketplace_plugins(&self) -> Vec<Found> {
        let folder = self.workspace.config.join("plugins");
        if !folder.exists() {
            return Vec::new();
        }
        let (installed, known) = (
            self.open(&folder.join("installed_plugins.json")),
            self.open(&folder.join("known_marketplaces.json")),
        );
        let records = installed.document.get("plugins");
        let named = self.settings.iter().filter_map(|source| source.setting("enabledPlugins"));
        let ids: BTreeSet<&str> =
            named.chain(records).flat_map(Node::members).map(|member| &*member.key).collect();
        let mut catalogs: HashMap<&str, Source> = HashMap::new();
        let mut find = |id| {
            let (name, market) = str::rsplit_once(id, '@')?;
            let details = known.document.get(market);
            let origin = details.and_then(|details| details.get("source"));
            let live = origin
                .filter(|origin| origin.text("source") == Some("directory"))
                .and_then(|origin| origin.text("path"));
            let location = live.or_else(|| details?.text("installLocation")).map(Path::new);
            let catalog = location.map(|location| {
                &*catalogs
                    .entry(market)
                    .or_insert_with(|| self.open(&location.join(".claude-plugin").join("marketplace.json")))
            });
            let entry = catalog.and_then(|catalog| {
                catalog.document.get("plugins")?.items().iter().find(|entry| entry.text("name") == Some(name))
            });
            let root = match live.zip(entry.and_then(|entry| entry.text("source"))) {
                Some((market, relative)) => paths::normalize(&Path::new(market).join(relative)),
                None if live.is_some() && entry.is_none() => return None,
                None => self.install_path(records?.get(id)?)?,
            };
            Some(self.plugin(id, root, catalog.zip(entry.and_then(|entry| entry.get("hooks"))), None))
        };
        ids.into_iter().filter_map(&mut find).collect()
    }

    /// A project's install serves only that project.
    fn install_path(&self, records: &Node) -> Option<PathBuf> {
        let here = [&self.workspace.project, &self.workspace.local_root];
        let is_ours = |record: &&Node| {
            record
                .text("projectPath")
                .is_some_and(|path| here.iter().any(|folder| *folder == Path::new(path)))
        };
        let records = records.items();
        let record = records
            .iter()
            .find(is_ours)
            .or_else(|| records.iter().find(|record| record.get("projectPath").is_none()))?;
        record.text("installPath").map(PathBuf::from)
    }

    fn skills_dir_plugins(&self, root: &Path, needs_trust: bool) -> Vec<Found> {
        let mut folders = paths::entries(&root.join("skills"));
        folders.retain(|folder| folder.join(".claude-plugin").join("plugin.json").exists());
        let untrusted = needs_trust && !folders.is_empty() && !trust::is_trusted(self.workspace);
        let find = |folder: PathBuf| {
            let found = self.plugin(
                &format!("{}@skills-dir", paths::file_name(&folder)),
                folder,
                None,
                Some(Scope::User),
            );
            let untrusted =
                untrusted.then(|| "a project's own plugin runs only once the folder is trusted".into());
            Found { off: found.off.or(untrusted), ..found }
        };
        folders.into_iter().map(find).collect()
    }

    fn plugin(
        &self,
        id: &str,
        root: PathBuf,
        overrides: Option<(&Source, &Node)>,
        default: Option<Scope>,
    ) -> Found {
        let (enabled_by, mut off) = match self.choice(id) {
            Some((source, value)) if value.as_bool() == Some(true) => (Some(source.scope), None),
            Some((source, value)) => (
                None,
                Some(format!(
                    "the plugin {id} is disabled at {}:{}",
                    source.shown(),
                    source.line(&value.span)
                )),
            ),
            None => (
                default,
                default
                    .is_none()
                    .then(|| format!("the plugin {id} is installed, but no settings file enables it")),
            ),
        };
        let plugin = Arc::new(Plugin { id: id.into(), root: root.clone(), enabled_by });
        let own = |source: Source| Source { plugin: Some(plugin.clone()), ..source };
        let inline = |holder: &Source, map: &Node| {
            own(Source::new(self.workspace, Scope::Plugin, &holder.path, holder.document.clone()))
                .with(Wiring::of_events(map))
        };

        let mut files = vec![hooks_file(own(self.open(&root.join("hooks").join("hooks.json"))))];
        let manifest = self.open(&root.join(".claude-plugin").join("plugin.json"));
        if let Some(error) = manifest.document.errors.first() {
            off = off.or(Some(format!(
                "the plugin {id} fails to load: {} has {}",
                manifest.shown(),
                error.message
            )));
        }
        let declared = manifest.document.get("hooks");
        for hooks in declared
            .into_iter()
            .flat_map(|hooks| if hooks.is_array() { hooks.items() } else { std::slice::from_ref(hooks) })
        {
            match hooks.as_str() {
                Some(path) if path.starts_with("./") => {
                    let path = paths::normalize(&root.join(path));
                    if files.iter().all(|file| file.source.path != path) {
                        files.push(hooks_file(own(self.open(&path))));
                    }
                }
                Some(path) => off = off.or(Some(format!("the plugin {id} fails to load: the hooks path `{path}` in its manifest does not start with ./"))),
                None => files.push(inline(&manifest, hooks)),
            }
        }
        if let Some((catalog, map)) = overrides.filter(|(_, map)| map.is_object()) {
            files.iter_mut().for_each(|file| replace_events(file, map));
            files.push(inline(catalog, map));
        }
        let is_guard_fault =
            |fault: &Fault| fault.voids && !matches!(fault.flaw, Flaw::Syntax(_) | Flaw::Unreadable);
        let failure = files.iter().find_map(|file| {
            Some((&file.source, file.source.faults.iter().find(|fault| is_guard_fault(fault))?))
        });
        let failure = failure.map(|(source, fault)| {
            format!(
                "the plugin {id} fails to load: {}:{}: {}",
                source.shown(),
                source.line(&fault.span),
                fault.message
            )
        });
        files.retain(|file| file.source.exists);
        files.extend(front_matter::load(self.workspace, &root, Some(&plugin), self.disk));
        Found { files, off: off.or(failure) }
    }
}

/// Drops the hooks of each event that the marketplace's entry names.
fn replace_events(file: &mut Loaded, replacements: &Node) {
    for entry in file.entries.iter_mut().filter(|entry| replacements.get(&entry.event_name).is_some()) {
        let message = format!("the marketplace entry replaces this plugin's {} hooks", entry.event_name);
        entry.fault = Some(file.source.faults.len());
        file.source.faults.push(Fault {
            flaw: Flaw::Replaced,
            message,
            span: entry.handler.0.span.clone(),
            voids: false,
        });
    }
}
