//! `hookman.json`: what hookman must remember, and may not put in a settings file.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{Scope, Wired};
use crate::{
    error::{During, Error, Result},
    json::{Cut, Document},
    sys::{
        disk::{Disk, FILE_LIMIT},
        paths,
    },
};

pub const VERSION: u64 = 1;

#[derive(Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sidecar {
    /// Where scripts are installed, from the scope's root.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scripts_dir: Option<String>,
    /// Hooks that `test` leaves out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub skip: Vec<String>,
    /// Rules that are switched off.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub allow: Vec<String>,
    /// By hook id.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub descriptions: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub disabled: Vec<Parked>,
    /// By the name of the project that they came from.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub synced: BTreeMap<String, Synced>,
}

/// A disabled hook.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Parked {
    #[serde(flatten)]
    pub wired: Wired,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layout: Option<Layout>,
    /// The file held an identical hook already, so finding one there does not mean that this one is back.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_twin: bool,
}

/// The bytes that left the settings file with a disabled hook, and where they were.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    pub parent: Vec<String>,
    #[serde(flatten)]
    pub cut: Cut,
}

impl Layout {
    /// The position of the hook's group among those of its event, if the event had others.
    pub fn group_index(&self) -> Option<usize> {
        match &self.parent[..] {
            [_, _] => Some(self.cut.index),
            [_, _, group, _] => group.parse().ok(),
            _ => None,
        }
    }
}

/// What syncs from one project have put here.
#[derive(Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Synced {
    /// Hashes that tell the project from another of the same name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub source: Vec<String>,
    /// A hash of each hook as it was written, by its key.
    pub hooks: BTreeMap<String, String>,
    /// A hash of each file as it was written, by its path.
    pub files: BTreeMap<String, String>,
}

pub fn path_beside(settings: &Path, scope: Scope) -> PathBuf {
    let name = if scope == Scope::Local { "hookman.local.json" } else { "hookman.json" };
    if settings.is_symlink() {
        paths::real(settings).with_file_name(name)
    } else {
        settings.with_file_name(name)
    }
}

impl Sidecar {
    pub fn read(path: &Path, disk: &Disk) -> Result<(Self, Document)> {
        let content = disk.read_at_most(path, FILE_LIMIT).during("read", path)?;
        Self::parse(path, content.as_ref().map_or(&[], |content| &content.bytes))
    }

    pub fn parse(path: &Path, bytes: &[u8]) -> Result<(Self, Document)> {
        if bytes.is_empty() {
            return Ok(Default::default());
        }
        let document = Document::parse(bytes);
        let damaged = |cause: &str| {
            Error::new(format!("{} is damaged: {cause}", path.display()))
                .help("repair it by hand or from git; it holds your disabled hooks")
        };
        if let Some(error) = document.errors.first() {
            return Err(damaged(&error.message).at(document.excerpt(path, error.span.clone())));
        }
        if let Some(version) = document
            .get("version")
            .and_then(|version| version.as_number())
            .filter(|&version| version > VERSION as f64)
        {
            return Err(Error::newer_format(path, version));
        }
        let sidecar = match &document.root {
            Some(root) if root.is_object() => {
                Self::deserialize(root.to_value()).map_err(|error| damaged(&error.to_string()))?
            }
            Some(root) => return Err(damaged(&format!("it is {}, not an object", root.type_name()))),
            None => Self::default(),
        };
        Ok((sidecar, document))
    }
}
