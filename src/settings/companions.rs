//! The files that belong with a script: those that it sources, imports or runs, and its cases.

use std::{
    collections::{BTreeSet, HashSet},
    path::{Path, PathBuf},
};

use super::{Hook, View};
use crate::{
    catalog::{header, scaffold::CASES_EXTENSION},
    shell::has_script_extension,
    sys::{disk::Disk, paths},
};

pub const SCRIPT_LIMIT: u64 = 1 << 20;

pub fn cases_file(script: &Path) -> PathBuf {
    script.with_extension(CASES_EXTENSION)
}

pub fn is_cases_file(path: &Path) -> bool {
    paths::file_name(path).ends_with(CASES_EXTENSION)
}

/// The relative paths that a line of code may refer to. It errs on the side of too many.
fn references(line: &str) -> Vec<String> {
    let words: Vec<&str> = line
        .split(|c: char| !c.is_alphanumeric() && !"_-./".contains(c))
        .filter(|word| !word.is_empty())
        .collect();
    let mut found = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let sourced = index > 0 && [".", "source"].contains(&words[0]);
        if has_script_extension(word) || sourced {
            // In `$dir/lib.sh` the first folder is a variable.
            found.extend(word.split_once('/').map(|(_, rest)| rest.to_owned()));
            found.push(word.trim_start_matches('/').to_owned());
        } else if word.starts_with("./") || word.starts_with("../") {
            found.extend(["js", "ts"].map(|extension| format!("{word}.{extension}")));
        } else if index > 0 && ["import", "from"].contains(&words[index - 1]) {
            let module = word.trim_start_matches('.').replace('.', "/");
            let packages = Path::new(&module).ancestors().filter(|package| package.file_name().is_some());
            found.extend(packages.map(|package| format!("{}/__init__.py", package.display())));
            found.push(module + ".py");
        }
    }
    found
}

/// The paths that a script's header and code may refer to, from its own folder or from `project`.
fn candidates(script: &Path, text: &str, project: &Path) -> BTreeSet<PathBuf> {
    let folder = paths::folder(script);
    let mut found: Vec<PathBuf> = header::needs(text).map(|name| folder.join(name)).collect();
    let may_refer = |line: &&str| line.contains(['.', '/']) || line.contains("import");
    for line in text.lines().filter(may_refer).filter(|line| header::comment(line).is_none()) {
        for name in references(line) {
            found.extend(line.contains("CLAUDE_PROJECT_DIR").then(|| project.join(&name)));
            found.push(folder.join(name));
        }
    }
    found.iter().map(|path| paths::normalize(path)).collect()
}

/// The scripts, and every file that they name and that exists beside them or in `project`.
pub fn with_helpers<'a>(
    scripts: impl IntoIterator<Item = &'a Path>,
    project: &Path,
    disk: &Disk,
) -> BTreeSet<PathBuf> {
    let mut found: BTreeSet<PathBuf> = scripts.into_iter().map(Path::to_owned).collect();
    let mut unread: Vec<PathBuf> = found.iter().cloned().collect();
    while let Some(script) = unread.pop() {
        let Some(content) = disk.head(&script, SCRIPT_LIMIT).filter(|content| !content.bytes.contains(&0))
        else {
            continue;
        };
        for path in candidates(&script, &content.text(), project) {
            if !found.contains(&path) && disk.is_file(&path) {
                found.insert(path.clone());
                unread.push(path);
            }
        }
    }
    found
}

impl Hook {
    /// The scripts that it starts, and those that it names as arguments.
    pub fn scripts(&self) -> Vec<PathBuf> {
        let named = self.command().mentions(&self.source).flatten();
        let named = named.filter(|path| has_script_extension(paths::file_name(path)));
        self.command().scripts().map(Path::to_owned).chain(named).collect()
    }

    /// Its scripts and their helpers.
    pub fn files(&self, disk: &Disk) -> BTreeSet<PathBuf> {
        with_helpers(self.scripts().iter().map(PathBuf::as_path), &self.source.workspace.project, disk)
    }
}

/// The files that some hook, even a disabled one, runs or sources.
pub struct InUse {
    files: HashSet<PathBuf>,
    /// Command text that could not be worked out. A file whose name is in it counts as used.
    unclear: String,
}

impl InUse {
    pub fn by(view: &View, disk: &Disk) -> Self {
        let (mut named, mut unclear) = (HashSet::new(), String::new());
        for hook in &view.hooks {
            if hook.command().script.is_none() {
                unclear += &hook.handler.summary();
            }
            for mention in hook.command().mentions(&hook.source) {
                match mention {
                    Ok(path) => drop(named.insert(path)),
                    Err(text) => unclear += text,
                }
            }
        }
        named.retain(|path| disk.is_file(path));
        let files = with_helpers(named.iter().map(PathBuf::as_path), &view.workspace.project, disk);
        let resolver = paths::Resolver::default();
        Self { files: files.iter().map(|path| resolver.real(path)).collect(), unclear }
    }

    pub fn contains(&self, file: &Path) -> bool {
        self.files.contains(&paths::real(file)) || self.unclear.contains(paths::file_name(file))
    }
}
