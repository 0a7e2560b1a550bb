//! What the client demands of a plugin's manifest and of a marketplace's catalog.

use super::place;
use crate::{
    json::Node,
    protocol::shape::{self, ANY_OBJECT, Field, Misfit, Shape, Shape::*, optional, required},
    settings::Source,
};

const CATALOG: &[Field] = &[required("name", Text), required("owner", Object(&[required("name", Text)]))];
const OPTION: Shape =
    Object(&[required("type", Text), required("title", Text), required("description", Text)]);
const MANIFEST: &[Field] = &[
    required("name", Checked("a name without spaces", |name| !name.is_empty() && !name.contains(' '))),
    optional("version", Text),
    optional("defaultEnabled", Bool),
    optional("dependencies", ArrayOf(&Anything)),
    optional("settings", ANY_OBJECT),
    optional("userConfig", MapOf(&OPTION)),
];

const PATH: Shape = Checked("a path from ./", |path| path.starts_with("./") || path == ".");
const JSON_PATH: Shape = Checked("a path from ./ to a .json file", |path| is_path_to(path, ".json"));
const SERVERS_PATH: Shape = Checked("a path from ./ to a .json file or a bundle", |path| {
    is_path_to(path, ".json") || path.ends_with(".mcpb") || path.ends_with(".dxt")
});
/// The fields that take one such value or an array of them.
const PARTS: &[Field] = &[
    optional("hooks", Either(&JSON_PATH, &ANY_OBJECT)),
    optional("commands", Either(&PATH, &ANY_OBJECT)),
    optional("agents", Checked("a path from ./ to a .md file", |path| is_path_to(path, ".md"))),
    optional("skills", PATH),
    optional("outputStyles", PATH),
    optional("mcpServers", Either(&SERVERS_PATH, &ANY_OBJECT)),
    optional("lspServers", Either(&JSON_PATH, &ANY_OBJECT)),
];

fn is_path_to(path: &str, extension: &str) -> bool {
    path.starts_with("./") && path.ends_with(extension)
}

/// A value that may be one item or an array.
pub fn one_or_many(value: Option<&Node>) -> &[Node] {
    match value {
        Some(value) if value.is_array() => value.items(),
        Some(value) => std::slice::from_ref(value),
        None => &[],
    }
}

/// The values of a manifest's field that takes one value or an array.
pub fn declared<'a>(manifest: &'a Source, key: &str) -> &'a [Node] {
    one_or_many(manifest.document.get(key))
}

fn first_fault(file: &Source, misfit: impl FnOnce(&Node) -> Option<Misfit>) -> Option<String> {
    if let Some(error) = file.document.errors.first() {
        return Some(format!("{} has {}", place(file, &error.span), error.message));
    }
    let misfit = misfit(file.document.root.as_ref()?)?;
    Some(format!("{}: {}", place(file, &misfit.span), misfit.message()))
}

pub fn fault(manifest: &Source) -> Option<String> {
    let in_part = |part: &'static Field| {
        declared(manifest, part.name)
            .iter()
            .find_map(|value| Some(part.shape.misfit(value)?.under(part.name)))
    };
    first_fault(manifest, |root| {
        shape::misfits(root, MANIFEST).next().or_else(|| PARTS.iter().find_map(in_part))
    })
}

pub fn catalog_fault(catalog: &Source) -> Option<String> {
    first_fault(catalog, |root| shape::misfits(root, CATALOG).next())
}

/// The ids of the plugins that it needs. A bare name is in its own marketplace.
pub fn dependencies(manifest: &Source, id: &str) -> Vec<String> {
    let own_market = id.rsplit('@').next().unwrap_or_default();
    let id_of = |dependency: &Node| {
        let text = dependency.as_str().or(dependency.text("name"))?;
        // `@^1` is a range of versions.
        let mut pieces = text.split('@').filter(|piece| !piece.starts_with('^'));
        let (name, market) = (pieces.next()?, pieces.next().or(dependency.text("marketplace")));
        Some(format!("{name}@{}", market.unwrap_or(own_market)))
    };
    declared(manifest, "dependencies").iter().filter_map(id_of).collect()
}
