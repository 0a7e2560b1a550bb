//! `--payload`: payloads that the user captured.

use std::{
    io,
    path::{Path, PathBuf},
};

use serde_json::Value;

use crate::{
    error::{During, Error, Result},
    json::Document,
    protocol::Event,
    sys::{disk, paths},
};

pub struct Replayed {
    pub name: String,
    pub event: &'static Event,
    pub payload: Value,
}

impl Replayed {
    /// From a file, or from each `.json` file in a folder.
    pub fn read_all(path: &Path) -> Result<Vec<Self>> {
        if !path.is_dir() {
            return Self::read(path).map(|one| vec![one]);
        }
        let files: Vec<PathBuf> =
            paths::entries(path).into_iter().filter(|file| paths::extension(file) == "json").collect();
        if files.is_empty() {
            return Err(Error::new(format!("{} holds no .json file", path.display()))
                .help("`hookman add capture` saves real payloads"));
        }
        files.iter().map(|file| Self::read(file)).collect()
    }

    fn read(path: &Path) -> Result<Self> {
        let content = disk::read(path)
            .and_then(|content| content.ok_or(io::ErrorKind::NotFound.into()))
            .during("read", path)?;
        let document = Document::parse(&content.bytes);
        let unusable = |why: &str| {
            Error::new(format!("{} is not a payload: {why}", path.display()))
                .help("a payload is the JSON object that a hook reads from stdin")
        };
        if let Some(error) = document.errors.first() {
            return Err(
                unusable(&format!("it has {}", error.message)).at(document.excerpt(path, error.span.clone()))
            );
        }
        let name = document
            .get("hook_event_name")
            .and_then(|name| name.as_str())
            .ok_or_else(|| unusable("it has no `hook_event_name`"))?;
        let payload = document.root.as_ref().map(|root| root.to_value()).unwrap_or_default();
        Ok(Self { name: paths::file_name(path).into(), event: Event::parse(name)?, payload })
    }
}
