//! Where the plugins of marketplaces are on disk.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    path::{Path, PathBuf},
};

use super::{Candidate, Finder, Listing, Located, manifest};
use crate::{
    json::Node,
    settings::{Scope, Source, trust},
    sys::paths,
};

struct Marketplace {
    catalog: Source,
    /// The folder of a local marketplace, whose plugins run in place and not from their installed copies.
    folder: Option<PathBuf>,
}

impl Marketplace {
    fn listings(&self) -> HashMap<&str, Listing<'_>> {
        let entries = self.catalog.document.get("plugins").map_or(&[][..], Node::items);
        let listing = |entry| Listing { catalog: &self.catalog, entry };
        entries.iter().rev().filter_map(|entry| Some((entry.text("name")?, listing(entry)))).collect()
    }

    /// The folder from which a listed plugin runs in place, or why its `source` names none.
    fn live_root(&self, listing: Listing) -> Option<Result<PathBuf, String>> {
        let (folder, source) = (self.folder.as_ref()?, listing.entry.text("source")?);
        let shared_root =
            self.catalog.document.get("metadata").and_then(|metadata| metadata.text("pluginRoot"));
        let root = match shared_root {
            _ if source.starts_with("./") || source == "." => folder.join(source),
            Some(shared_root) => folder.join(shared_root).join(source),
            None => {
                return Some(Err(format!("its source in {} does not start with ./", self.catalog.shown())));
            }
        };
        Some(Ok(paths::normalize(&root)))
    }
}

impl Finder<'_> {
    pub(super) fn marketplace_plugins(&self) -> Vec<Candidate> {
        let folder = self.workspace.config.join("plugins");
        let installed = self.open(&folder.join("installed_plugins.json"));
        let records = installed.document.get("plugins");
        let named = self.settings.iter().filter_map(|source| source.setting("enabledPlugins"));
        let mut names: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for member in named.chain(records).flat_map(Node::members) {
            if let Some((name, market)) = member.key.rsplit_once('@') {
                names.entry(market).or_default().insert(name);
            }
        }
        if names.is_empty() {
            return Vec::new();
        }
        let known = self.open(&folder.join("known_marketplaces.json"));
        let mut found = Vec::new();
        for (market, names) in names {
            let details = known.document.get(market).or_else(|| self.declared(market));
            let marketplace = self.marketplace(details);
            let unusable = match details {
                Some(_) => {
                    marketplace.as_ref().and_then(|marketplace| manifest::catalog_fault(&marketplace.catalog))
                }
                None => Some(format!("its marketplace is not in {}", known.shown())),
            };
            let listings = marketplace.as_ref().map(Marketplace::listings).unwrap_or_default();
            for name in names {
                let (id, listing) = (format!("{name}@{market}"), listings.get(name).copied());
                // The first version of the file has one record for a plugin, and no array.
                let installs = manifest::one_or_many(records.and_then(|records| records.get(&id)));
                if let Some(mut plugin) = self.locate(id, marketplace.as_ref(), listing, installs) {
                    plugin.obstacle = unusable.clone().or(plugin.obstacle);
                    found.push(self.read(plugin));
                }
            }
        }
        found
    }

    /// A marketplace that settings declare, which the client adds by itself when it starts.
    fn declared(&self, market: &str) -> Option<&Node> {
        self.settings.iter().rev().find_map(|source| {
            let details = source.setting("extraKnownMarketplaces")?.get(market)?;
            let counts =
                matches!(source.scope, Scope::User | Scope::Managed) || trust::is_trusted(self.workspace);
            counts.then_some(details)
        })
    }

    fn marketplace(&self, details: Option<&Node>) -> Option<Marketplace> {
        let catalog_in = |folder: &Path| self.open(&folder.join(".claude-plugin").join("marketplace.json"));
        let origin = details?.get("source")?;
        let path = origin.text("path").map(Path::new).filter(|path| path.is_absolute());
        let (catalog, folder) = match origin.text("source").zip(path) {
            Some(("directory", folder)) => (catalog_in(folder), Some(folder)),
            Some(("file", file)) => (self.open(file), Some(paths::folder(paths::folder(file)))),
            _ => (catalog_in(Path::new(details?.text("installLocation")?)), None),
        };
        Some(Marketplace { catalog, folder: folder.map(Path::to_owned) })
    }

    fn locate<'a>(
        &self,
        id: String,
        marketplace: Option<&Marketplace>,
        listing: Option<Listing<'a>>,
        installs: &[Node],
    ) -> Option<Located<'a>> {
        let live = marketplace.zip(listing).and_then(|(marketplace, listing)| marketplace.live_root(listing));
        let lacks_it = |marketplace: &&Marketplace| {
            listing.is_none() && (marketplace.folder.is_some() || marketplace.catalog.exists)
        };
        let obstacle = match &live {
            Some(Ok(root)) if !root.is_dir() => {
                Some(format!("its folder {} is gone", self.workspace.show(root)))
            }
            Some(live) => live.clone().err(),
            None => marketplace.filter(lacks_it).map(|marketplace| match marketplace.catalog.exists {
                true => format!("{} does not list it", marketplace.catalog.shown()),
                false => format!("its marketplace, {}, is gone", marketplace.catalog.shown()),
            }),
        };
        // The installed copy of a plugin that cannot load still shows which hooks the user is missing.
        let root = live
            .and_then(Result::ok)
            .filter(|_| obstacle.is_none())
            .or_else(|| self.install_path(installs))?;
        Some(Located { id, manifest: self.manifest(&root), root, listing, on_by_default: false, obstacle })
    }

    /// A project's install serves only that project.
    fn install_path(&self, installs: &[Node]) -> Option<PathBuf> {
        let here = [self.workspace.project.as_path(), &self.workspace.local_root];
        let is_ours =
            |install: &&Node| install.text("projectPath").is_some_and(|path| here.contains(&Path::new(path)));
        let is_shared = |install: &&Node| install.get("projectPath").is_none();
        let install = installs.iter().find(is_ours).or_else(|| installs.iter().find(is_shared))?;
        install.text("installPath").map(PathBuf::from)
    }
}
