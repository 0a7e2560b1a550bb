//! The one loader: every hook from every source, and whether the client runs it.

use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

use foldhash::HashMap;

use super::{
    Hook, Plugin, Scope, Source, Switch, Why, Workspace, front_matter, plugins,
    sidecar::{self, Sidecar},
    source::Loaded,
    trust,
};
use crate::{
    error::Result,
    json::Node,
    protocol::{
        Event, Handler,
        reach::{self, DeadEnd, Reach},
        wiring::{Dialect, Entry},
    },
    sys::{disk::Disk, paths},
    text::digest,
};

pub struct View {
    pub workspace: Arc<Workspace>,
    pub sources: Vec<Arc<Source>>,
    /// In the client's order: of two identical hooks, the later wins.
    pub hooks: Vec<Hook>,
    pub switches: Vec<Switch>,
    /// The `hookman.json` of each editable scope.
    pub sidecars: Vec<(Scope, Sidecar)>,
    trusted: OnceLock<bool>,
}

impl View {
    fn empty(workspace: &Arc<Workspace>) -> Self {
        let (sources, hooks, switches, sidecars) = Default::default();
        Self { workspace: workspace.clone(), sources, hooks, switches, sidecars, trusted: OnceLock::new() }
    }

    pub fn load(workspace: &Arc<Workspace>, disk: &Disk) -> Result<Self> {
        let mut view = Self::settings(workspace, disk)?;
        let plugins = plugins::load(workspace, &view.sources, disk);
        for found in plugins.into_iter().chain(front_matter::load(workspace, disk)) {
            found.files.into_iter().for_each(|file| view.take(file, found.off.as_deref()));
        }
        Ok(view.resolved())
    }

    /// Without plugins, skills and agents, which have no bearing on the hooks in settings files.
    pub fn of_settings(workspace: &Arc<Workspace>, disk: &Disk) -> Result<Self> {
        Self::settings(workspace, disk).map(Self::resolved)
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
            view.take_sidecar(&sidecar::path_beside(&path, scope), first, disk)?;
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

    fn resolved(mut self) -> Self {
        let fatal = self.sources.iter().filter(|source| source.scope == Scope::Managed).find_map(|source| {
            Some(format!(
                "Claude Code will not start: in {}, {}",
                source.shown(),
                source.describe(source.void()?)
            ))
        });
        let mut hooks = std::mem::take(&mut self.hooks);
        make_ids_unique(&mut hooks);
        find_dead_ends(&mut hooks);
        for hook in &mut hooks {
            if hook.why.is_none() {
                hook.why = fatal.clone().map(Why::Broken).or_else(|| self.why(hook));
            }
        }
        self.hooks = hooks;
        self.mark_shadowed();
        self
    }

    fn why(&self, hook: &Hook) -> Option<Why> {
        if let Some(switch) = self.switches.iter().find(|switch| switch.stops(&hook.source)) {
            return Some(Why::SwitchedOff(switch.reason()));
        }
        if let Some(dead_end) = hook.dead_ends.iter().find(|dead_end| dead_end.reach == Reach::Never) {
            return Some(Why::NeverFires(dead_end.clone()));
        }
        let owner = hook.source.owner.as_ref()?;
        Some(match hook.scope() {
            Scope::Agent if hook.source.plugin.is_some() => {
                Why::SwitchedOff("a plugin's agents cannot have hooks".into())
            }
            Scope::Agent if !hook.source.path.starts_with(&self.workspace.config) && !self.is_trusted() => {
                Why::Conditional(format!(
                    "only while the agent {owner} runs, and only once this folder is trusted"
                ))
            }
            Scope::Agent => Why::Conditional(format!("only while the agent {owner} runs")),
            _ => Why::Conditional(format!("only after /{owner} has been invoked")),
        })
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

/// Each later hook with the same id gets the next of a series, whatever other hooks there are.
fn make_ids_unique(hooks: &mut [Hook]) {
    let mut uses: HashMap<u32, usize> = HashMap::with_capacity_and_hasher(hooks.len(), Default::default());
    for hook in hooks {
        loop {
            let earlier = uses.entry(u32::from_str_radix(&hook.id, 16).unwrap_or_default()).or_default();
            *earlier += 1;
            if *earlier == 1 {
                break;
            }
            hook.id = digest([&hook.id, &earlier.to_string()])[..hook.id.len()].to_owned();
        }
    }
}

fn find_dead_ends(hooks: &mut [Hook]) {
    // Matchers repeat, and judging a regex is costly.
    let mut judged: HashMap<(&str, &str), Option<Arc<DeadEnd>>> = HashMap::default();
    for Hook { entry, dead_ends, .. } in hooks {
        let (Some(event), matcher) = (entry.event, entry.group.text("matcher")) else { continue };
        let mut judge = |text| {
            judged
                .entry((event.name, text))
                .or_insert_with(|| reach::of_matcher(event, text).map(Arc::new))
                .clone()
        };
        dead_ends.extend(matcher.and_then(&mut judge));
        // A dead matcher leaves out every tool, which is no second fault.
        let live_matcher =
            matcher.filter(|_| dead_ends.iter().all(|dead_end| dead_end.reach == Reach::Surplus));
        dead_ends.extend(reach::of_handler(event, live_matcher, &entry.handler).map(Arc::new));
    }
}
