//! The hooks of one plugin, and the faults for which the client does not load it.

use std::{collections::HashSet, path::PathBuf, sync::Arc};

use super::{
    Candidate, Finder, Found, Located,
    manifest::{self, declared},
    place,
};
use crate::{
    json::{Encoding, Node, Problem},
    protocol::{
        shape::{self, Field, Shape, optional},
        wiring::{Dialect, Fault, Flaw, Wiring},
    },
    settings::{Plugin, Scope, Source, front_matter, source::Loaded},
    sys::paths,
};

const HOOKS_FILE: &[Field] = &[optional("description", Shape::Text)];
/// The fields with which a marketplace's entry declares parts of a plugin.
const COMPONENTS: [&str; 4] = ["hooks", "skills", "commands", "agents"];

/// Reads a `hooks.json`. Unlike settings, it must have no byte order mark, and must have its wrapper.
pub fn hooks_file(source: Source) -> Loaded {
    let mut loaded = source.read(Dialect::HooksOnly);
    let Source { document, faults, .. } = &mut loaded.source;
    if document.encoding != Encoding::Utf8 {
        let (flaw, message) = (Flaw::Syntax(Problem::Encoding), "a byte order mark".into());
        faults.push(Fault { flaw, message, span: 0..0, voids: true });
    }
    if let Some(misfit) = document.root.as_ref().and_then(|root| shape::misfits(root, HOOKS_FILE).next()) {
        let (message, span) = (misfit.message(), misfit.span.clone());
        faults.push(Fault { flaw: Flaw::Setting(misfit), message, span, voids: true });
    }
    loaded
}

impl Located<'_> {
    /// The paths that a field of the manifest names, as far as they stay inside the plugin.
    fn declared_paths(&self, key: &str) -> impl Iterator<Item = PathBuf> {
        let relative = declared(&self.manifest, key).iter().filter_map(Node::as_str);
        relative
            .map(|path| paths::normalize(&self.root.join(path)))
            .filter(|path| path.starts_with(&self.root))
    }

    /// With `"strict": false`, a marketplace's entry stands in for the manifest, and cannot add to one.
    fn conflict(&self) -> Option<String> {
        let listing = self.listing.filter(|listing| listing.entry.flag("strict") == Some(false))?;
        let key = COMPONENTS.iter().find(|key| self.manifest.exists && listing.entry.get(key).is_some())?;
        let place = place(listing.catalog, &listing.entry.span);
        Some(format!("it has a manifest, but its entry at {place} has `{key}` and `\"strict\": false`"))
    }
}

/// A file that cannot be parsed is skipped, but one that might have lost a guard fails the whole plugin.
fn guard_fault(file: &Loaded) -> Option<String> {
    let is_fatal = |fault: &&Fault| {
        fault.voids && !matches!(fault.flaw, Flaw::Syntax(_) | Flaw::Unreadable | Flaw::Setting(_))
    };
    let fault = file.source.faults.iter().find(is_fatal)?;
    Some(format!("{}: {}", place(&file.source, &fault.span), fault.message))
}

/// Drops the hooks of each event that the marketplace's entry names.
fn replace_events(file: &mut Loaded, replacements: &Node) {
    for entry in file.entries.iter_mut().filter(|entry| replacements.get(&entry.event_name).is_some()) {
        let message = format!("the marketplace entry replaces this plugin's {} hooks", entry.event_name);
        let span = entry.handler.0.span.clone();
        entry.fault = Some(file.source.faults.len());
        file.source.faults.push(Fault { flaw: Flaw::Replaced, message, span, voids: false });
    }
}

impl Finder<'_> {
    pub(super) fn read(&self, located: Located) -> Candidate {
        let enabled = self.enabled_by(&located);
        let (id, root) = (located.id.clone(), located.root.clone());
        let plugin = Arc::new(Plugin { id, root, enabled_by: enabled.as_ref().ok().copied() });
        let mut files = self.hook_files(&located, &plugin);
        let failure = (located.obstacle.clone())
            .or_else(|| manifest::fault(&located.manifest))
            .or_else(|| located.conflict())
            .or_else(|| files.iter().find_map(guard_fault))
            .map(|cause| format!("the plugin {} does not load: {cause}", plugin.id));
        files.extend(front_matter::of_plugin(
            self.workspace,
            &plugin,
            located.declared_paths("skills"),
            self.disk,
        ));
        let (needs, found) = (
            manifest::dependencies(&located.manifest, &plugin.id),
            Found { files, off: enabled.err().or(failure) },
        );
        Candidate { id: located.id, needs, found }
    }

    fn hook_files(&self, located: &Located, plugin: &Arc<Plugin>) -> Vec<Loaded> {
        let own = |source: Source| Source { plugin: Some(plugin.clone()), ..source };
        let inline = |holder: &Source, events: &Node| {
            let source = Source::new(self.workspace, Scope::Plugin, &holder.path, holder.document.clone());
            own(source).with(Wiring::of_events(events))
        };
        let mut seen = HashSet::new();
        let mut files: Vec<Loaded> = [located.root.join("hooks").join("hooks.json")]
            .into_iter()
            .chain(located.declared_paths("hooks"))
            .filter(|path| seen.insert(path.clone()))
            .map(|path| hooks_file(own(self.open(&path))))
            .filter(|file| file.source.exists)
            .collect();
        let in_manifest = declared(&located.manifest, "hooks").iter().filter(|hooks| hooks.is_object());
        files.extend(in_manifest.map(|events| inline(&located.manifest, events)));
        if let Some(listing) = located.listing
            && let Some(events) = listing.entry.get("hooks").filter(|hooks| hooks.is_object())
        {
            files.iter_mut().for_each(|file| replace_events(file, events));
            files.push(inline(listing.catalog, events));
        }
        files
    }
}
