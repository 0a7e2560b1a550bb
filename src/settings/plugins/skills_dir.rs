//! Plugins that are simply folders in `skills`.

use std::{cell::LazyCell, collections::HashMap, path::PathBuf};

use super::{Candidate, Finder, Located};
use crate::{
    json::Node,
    settings::{Plugin, trust},
    sys::paths,
};

const SUFFIX: &str = "@skills-dir";

impl Plugin {
    pub fn is_in_skills_dir(&self) -> bool {
        self.id.ends_with(SUFFIX)
    }
}

impl Finder<'_> {
    pub(super) fn skills_dir_plugins(&self) -> Vec<Candidate> {
        let workspace = self.workspace;
        let mut folders = paths::entries(&workspace.config.join("skills"));
        let of_user = folders.len();
        if workspace.has_project_scope() {
            folders.extend(paths::entries(&workspace.project.join(".claude").join("skills")));
        }
        let trusted = LazyCell::new(|| trust::is_trusted(workspace));
        let (mut found, mut roots) = (Vec::new(), HashMap::<String, PathBuf>::new());
        for (index, root) in folders.into_iter().enumerate() {
            let manifest = self.manifest(&root);
            if !manifest.exists {
                continue;
            }
            let name =
                manifest.document.get("name").and_then(Node::as_str).unwrap_or(paths::file_name(&root));
            let id = format!("{name}{SUFFIX}");
            let first = roots.entry(id.clone()).or_insert_with(|| root.clone());
            let obstacle = if *first != root {
                Some(format!("{} has the same name, and comes first", workspace.show(first)))
            } else {
                (index >= of_user && !*trusted).then(|| "this folder is not trusted yet".into())
            };
            let on_by_default =
                manifest.document.get("defaultEnabled").and_then(Node::as_bool) != Some(false);
            found.push(self.read(Located { id, root, manifest, listing: None, on_by_default, obstacle }));
        }
        found
    }
}
