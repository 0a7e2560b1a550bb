//! The one loader: every hook from every source, and whether the client runs it.

use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

use super::{
    Hook, Plugin, Scope, Source, Switch, Why, Workspace, front_matter, plugins,
    sidecar::{self, Sidecar},
    source::Loaded,
    trust,
};
use crate::{
    error::{Error, Kind, Result},
    json::Node,
    protocol::{
        Event, Handler,
        wiring::{Dialect, Entry},
    },
    sys::{disk::Disk, paths},
};

pub struct View {
    pub workspace: Arc<Workspace>,
    pub sources: Vec<Arc<Source>>,
    /// In the client's order: of two identical hooks, the later wins.
    pub hooks: Vec<Hook>,
    pub switches: Vec<Switch>,
    /// The `hookman.json` of each editable scope.
    pub sidecars: Vec<(Scope, Sidecar)>,
    /// Why some of those could not be read.
    pub damage: Vec<Error>,
    trusted: OnceLock<bool>,
}

impl View {
    fn empty(workspace: &Arc<Workspace>) -> Self {
        let (sources, hooks, switches, sidecars, damage) = Default::default();
        Self {
            workspace: workspace.clone(),
            sources,
            hooks,
            switches,
            sidecars,
            damage,
            trusted: OnceLock::new(),
        }
    }

    pub fn load(workspace: &Arc<Workspace>, disk: &Disk) -> Result<Self> {
        Self::load_despite_damage(workspace, disk).and_then(Self::undamaged)
    }

    /// The client does not read `hookman.json`, so a damaged one need not hide what the client does.
    pub fn load_despite_damage(workspace: &Arc<Workspace>, disk: &Disk) -> Result<Self> {
        let mut view = Self::settings(workspace, disk)?;
        let plugins = plugins::load(workspace, &view.sources, disk);
        for found in plugins.into_iter().chain(front_matter::load(workspace, disk)) {
            found.files.into_iter().for_each(|file| view.take(file, found.off.as_deref()));
        }
        Ok(view.resolved())
    }

    fn undamaged(mut self) -> Result<Self> {
        self.damage.pop().map_or(Ok(self), Err)
    }

    /// Without plugins, skills and agents, which have no bearing on the hooks in settings files.
    pub fn of_settings(workspace: &Arc<Workspace>, disk: &Disk) -> Result<Self> {
        Self::settings(workspace, disk)?.undamaged().map(Self::resolved)
    }

    /// One file by itself. `plugin_root` says that it is a plugin's `hooks.json`.
    pub fn of_file(
        workspace: &Arc<Workspace>,
        scope: Scope,
        path: &Path,
        plugin_root: Option<&Path>,
        disk: &Disk,
    ) -> Self {
        let plugin = plugin_root.map(|root| {
            Arc::new(Plugin { id: paths::file_name(root).into(), root: root.into(), enabled_by: None })
        });
        let source = Source { plugin, ..Source::open(workspace, scope, path, disk) };
        let mut view = Self::empty(workspace);
        match scope {
            Scope::Plugin => view.take(plugins::hooks_file(source), None),
            Scope::Managed => view.take(source.read(Dialect::Managed), None),
            _ => view.take(source.read(Dialect::Settings), None),
        }
        view.switches = Switch::in_force(&view.sources);
        view.resolved()
    }

    fn settings(workspace: &Arc<Workspace>, disk: &Disk) -> Result<Self> {
        let mut view = Self::empty(workspace);
        for (scope, path) in workspace.settings_files() {
            let first = view.hooks.len();
            view.take(Source::open(workspace, scope, &path, disk).read(Dialect::Settings), None);
            match view.take_sidecar(&sidecar::path_beside(&path, scope), first, disk) {
                Err(error) if error.kind == Kind::NewerFormat => return Err(error),
                taken => view.damage.extend(taken.err()),
            }
        }
        let mut managed = paths::entries(&workspace.managed.join("managed-settings.d"));
        managed.retain(|path| paths::extension(path) == "json" && !path.is_dir());
        for path in [workspace.managed.join("managed-settings.json")].into_iter().chain(managed) {
            view.take(Source::open(workspace, Scope::Managed, &path, disk).read(Dialect::Managed), None);
        }
        view.switches = Switch::in_force(&view.sources);
        Ok(view)
    }

    fn take(&mut self, Loaded { source, entries }: Loaded, off: Option<&str>) {
        let source = Arc::new(source);
        let void = source.void().map(|fault| source.describe(fault));
        self.hooks.extend(entries.into_iter().map(|entry| {
            let broken =
                void.clone().or_else(|| entry.fault.map(|index| source.describe(&source.faults[index])));
            let mut hook = Hook::new(&source, entry);
            hook.why = broken.map(Why::Broken).or(off.map(|off| Why::SwitchedOff(off.into())));
            hook
        }));
        self.sources.push(source);
    }

    /// Adds the disabled hooks and the descriptions of the last source, whose hooks start at `first`.
    fn take_sidecar(&mut self, path: &Path, first: usize, disk: &Disk) -> Result<()> {
        let (sidecar, document) = Sidecar::read(path, disk)?;
        let Some(source) = self.sources.last().filter(|_| document.root.is_some()) else { return Ok(()) };
        let holder = Arc::new(Source::new(&self.workspace, source.scope, path, document));
        for (index, record) in holder.document.get("disabled").map_or(&[][..], Node::items).iter().enumerate()
        {
            let (Some(name), Some(handler)) = (record.text("event"), record.get("handler")) else { continue };
            let group =
                record.get("group").cloned().unwrap_or_else(|| Node::from_value(&serde_json::json!({})));
            let entry = Entry {
                event_name: name.into(),
                event: Event::exact(name),
                group,
                handler: Handler(handler.clone()),
                place: None,
                fault: None,
            };
            let mut hook = Hook::new(source, entry);
            (hook.parked_in, hook.why) = (Some(holder.clone()), Some(Why::Disabled(index)));
            self.hooks.push(hook);
        }
        for hook in &mut self.hooks[first..] {
            hook.noted = sidecar.descriptions.get(&hook.id).cloned();
        }
        self.sidecars.push((source.scope, sidecar));
        Ok(())
    }

    pub fn is_trusted(&self) -> bool {
        *self.trusted.get_or_init(|| trust::is_trusted(&self.workspace))
    }

    /// Whether a `hookman.json` switches this rule off.
    pub fn allows(&self, rule: &str) -> bool {
        self.sidecars.iter().any(|(_, sidecar)| sidecar.allow.iter().any(|allowed| allowed == rule))
    }

    pub fn source(&self, path: &Path) -> Option<&Arc<Source>> {
        self.sources.iter().find(|source| source.path == path)
    }

    /// The hooks of one settings file, disabled ones included.
    pub fn hooks_of<'a>(&'a self, settings: &'a Path) -> impl Iterator<Item = &'a Hook> {
        self.hooks.iter().filter(move |hook| hook.source.path.as_os_str() == settings.as_os_str())
    }

    /// By event, in lifecycle order.
    pub fn in_lifecycle_order(&self) -> Vec<&Hook> {
        let mut hooks: Vec<&Hook> = self.hooks.iter().collect();
        hooks.sort_by_cached_key(|hook| {
            (
                hook.event.map_or(usize::MAX, Event::order),
                hook.event.is_none().then(|| hook.event_name.clone()),
            )
        });
        hooks
    }

    /// The `env` entries of the files that load, lowest first.
    pub fn env(&self) -> impl Iterator<Item = (&Source, &str, String)> {
        self.sources
            .iter()
            .filter(|source| source.scope.is_editable() || source.scope == Scope::Managed)
            .flat_map(|source| {
                let text =
                    |value: &Node| value.as_str().map_or_else(|| value.to_value().to_string(), str::to_owned);
                source
                    .setting("env")
                    .into_iter()
                    .flat_map(Node::members)
                    .map(move |member| (&**source, &*member.key, text(&member.value)))
            })
    }
}
