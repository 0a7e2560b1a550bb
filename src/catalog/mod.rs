//! Templates: the built-in ones, the user's and the project's.

pub mod header;
pub mod scaffold;
pub mod stamp;
mod template;

use std::path::{Path, PathBuf};

pub use template::{Origin, Parameter, Template};

use crate::{
    error::{Error, Result},
    sys::{disk, paths},
    text::did_you_mean,
};

const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/templates.rs"));
const SIZE_LIMIT: u64 = 1 << 20;
const BACKUP_ENDINGS: &[&str] = &["~", ".bak", ".orig"];

pub struct Catalog {
    /// Templates, and the helper files that they need, in order of precedence.
    files: Vec<Template>,
}

fn read_folder(folder: &Path, origin: Origin) -> Vec<Template> {
    let read = |path: &PathBuf| {
        let content = disk::read_at_most(path, SIZE_LIMIT).ok()??;
        Some(Template::parse(paths::file_name(path), &content.text(), origin))
    };
    let is_backup = |path: &PathBuf| BACKUP_ENDINGS.iter().any(|end| paths::file_name(path).ends_with(end));
    paths::entries(folder).iter().filter(|path| !is_backup(path)).filter_map(read).collect()
}

impl Catalog {
    /// A project's templates come last: a cloned repository must not change what a familiar name installs.
    pub fn load(user_folder: &Path, project_folder: Option<&Path>) -> Self {
        let mut files = read_folder(user_folder, Origin::User);
        files.extend(BUILT_IN.iter().map(|(name, text)| Template::parse(name, text, Origin::BuiltIn)));
        files.extend(project_folder.into_iter().flat_map(|folder| read_folder(folder, Origin::Project)));
        Self { files }
    }

    /// Each template with the name that reaches it, by name.
    pub fn templates(&self) -> Vec<(String, &Template)> {
        let templates = self.files.iter().filter(|file| file.is_template());
        let reachable_as = |template: &Template| match self.find(&template.name) {
            Some(first) if first.origin != template.origin => template.qualified_name(),
            _ => template.name.clone(),
        };
        let mut all: Vec<_> = templates.map(|template| (reachable_as(template), template)).collect();
        all.sort_by_key(|(_, template)| &template.name);
        all
    }

    /// By `NAME` or `ORIGIN:NAME`.
    pub fn find(&self, name: &str) -> Option<&Template> {
        let named =
            |file: &&Template| file.name == name || name.contains(':') && file.qualified_name() == name;
        self.files.iter().filter(|file| file.is_template()).find(named)
    }

    pub fn get(&self, name: &str) -> Result<&Template> {
        self.find(name).ok_or_else(|| {
            self.lacks_events(name).unwrap_or_else(|| {
                let names = self.names();
                let help =
                    did_you_mean(name, names.iter().map(String::as_str), "`hookman templates` lists them");
                Error::new(format!("there is no template `{name}`")).help(help)
            })
        })
    }

    pub fn names(&self) -> Vec<String> {
        self.templates().into_iter().map(|(name, _)| name).collect()
    }

    /// The error for a file of this name that was probably meant as a template.
    pub fn lacks_events(&self, name: &str) -> Option<Error> {
        let file = self.files.iter().find(|file| file.name == name && file.origin != Origin::BuiltIn)?;
        let error = Error::new(format!("{} has no `events:` line in its header", file.file_name));
        Some(error.help("add a comment such as `# events: PreToolUse` below the description"))
    }

    /// The templates of the same name from other places.
    pub fn namesakes<'a>(&'a self, template: &'a Template) -> impl Iterator<Item = &'a Template> {
        let templates = self.files.iter().filter(|file| file.is_template());
        templates.filter(|other| other.name == template.name && other.origin != template.origin)
    }

    /// The file that an installed script's stamp names. `lib.sh` and `lib.py` have one label.
    pub fn stamped(&self, label: &str, installed: &Path) -> Option<&Template> {
        let labelled = self.files.iter().filter(|file| file.label() == label);
        labelled
            .min_by_key(|file| paths::extension(Path::new(&file.file_name)) != paths::extension(installed))
    }

    /// The helpers that a template needs. Each comes from the template's own folder, or else is built in.
    pub fn helpers(&self, template: &Template) -> Result<Vec<&Template>> {
        let helper = |name: &String| {
            let from =
                |origin| self.files.iter().find(|file| file.origin == origin && file.file_name == *name);
            from(template.origin).or_else(|| from(Origin::BuiltIn)).ok_or_else(|| {
                Error::new(format!("the template {} needs `{name}`, which does not exist", template.name))
                    .help("put that file beside the template, or remove it from `needs:`")
            })
        };
        template.needs.iter().map(helper).collect()
    }
}
