use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use crate::{
    error::{During, Error, Result},
    json::Document,
    settings::{Scope, Target},
    sys::{
        disk::{self, Content, Disk},
        paths, platform, write,
    },
};

const MOST_NAMED: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Settings,
    Sidecar,
    /// A script, helper or cases file.
    Script,
    /// `.gitattributes` or `.git/info/exclude`.
    Git,
}

/// One file, before and after. `None` means that it does not exist.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FileChange {
    pub path: PathBuf,
    /// `path` with links followed.
    pub real: PathBuf,
    pub role: Role,
    /// The settings file that it serves, and that file's scope.
    pub settings: PathBuf,
    pub scope: Scope,
    #[serde(skip)]
    pub before: Option<Content>,
    #[serde(skip)]
    pub after: Option<Content>,
    /// `before` as it was parsed for the edit, which saves history from parsing it again.
    #[serde(skip)]
    pub(super) parsed_before: Option<Document>,
}

/// What a command will write. The diff, `--dry-run`, the write and the history all come from it.
#[derive(Default, Clone)]
pub struct Plan {
    pub force: bool,
    /// Things that the user should know, in whole sentences.
    pub notes: Vec<String>,
    /// The change that this one undoes.
    pub reverts: Option<u64>,
    pub(super) targets: Vec<Target>,
    files: Vec<FileChange>,
    by_real_path: HashMap<PathBuf, usize>,
    resolver: paths::Resolver,
}

impl FileChange {
    pub fn new(
        target: &Target,
        path: &Path,
        real: PathBuf,
        role: Role,
        before: Option<Content>,
        after: Option<Content>,
    ) -> Self {
        let (settings, scope) = (target.settings.clone(), target.scope);
        Self { path: path.to_owned(), real, role, settings, scope, before, after, parsed_before: None }
    }

    pub fn bytes(side: &Option<Content>) -> &[u8] {
        side.as_ref().map_or(&[], |content| &content.bytes)
    }
}

impl Plan {
    pub fn new(force: bool) -> Self {
        Self { force, ..Self::default() }
    }

    /// A file as the plan so far leaves it.
    pub fn read(&self, path: &Path) -> Result<Option<Content>> {
        match self.by_real_path.get(&self.resolver.real(path)) {
            Some(&index) => Ok(self.files[index].after.clone()),
            None => disk::read(path).during("read", path),
        }
    }

    /// A file as the plan found it.
    pub(super) fn original(&self, path: &Path) -> Result<Option<Content>> {
        match self.by_real_path.get(&self.resolver.real(path)) {
            Some(&index) => Ok(self.files[index].before.clone()),
            None => disk::read(path).during("read", path),
        }
    }

    /// Reads a file in order to change it. If it differs from this by the time of the write, the plan is made again.
    pub fn claim(&mut self, target: &Target, path: &Path, role: Role) -> Result<&mut FileChange> {
        let real = self.resolver.real(path);
        if !self.by_real_path.contains_key(&real) {
            let content = disk::read(path).during("read", path)?;
            self.by_real_path.insert(real.clone(), self.files.len());
            self.files.push(FileChange::new(target, path, real.clone(), role, content.clone(), content));
        }
        if self.targets.iter().all(|known| known.settings != target.settings) {
            self.targets.push(target.clone());
        }
        Ok(&mut self.files[self.by_real_path[&real]])
    }

    /// Sets a file's content, or deletes it.
    pub fn put(&mut self, target: &Target, path: &Path, role: Role, content: Option<Content>) -> Result<()> {
        let force = self.force;
        let file = self.claim(target, path, role)?;
        if file.before != content {
            write::check_replaceable(&file.real).during("write", path)?;
            if !force {
                require_inside(target, file)?;
            }
        }
        file.after = content;
        Ok(())
    }

    /// Sets a file's bytes. An existing file keeps its mode, and a new one gets `new_mode` less the umask.
    pub fn write(
        &mut self,
        target: &Target,
        path: &Path,
        role: Role,
        bytes: impl Into<Vec<u8>>,
        new_mode: u32,
    ) -> Result<()> {
        let mode = self
            .claim(target, path, role)?
            .after
            .as_ref()
            .map_or(new_mode & !platform::umask(), |old| old.mode);
        self.put(target, path, role, Some(Content::new(bytes, mode)))
    }

    /// The files that change, in an order that is safe to stop in: a script is there whenever its wiring is.
    pub fn changes(&self) -> Vec<&FileChange> {
        let mut changes: Vec<_> = self.files.iter().filter(|file| file.before != file.after).collect();
        changes.sort_by_key(|file| match file.role {
            Role::Settings | Role::Sidecar => {
                1 + u8::from(FileChange::bytes(&file.after).len() < FileChange::bytes(&file.before).len())
            }
            Role::Script | Role::Git if file.after.is_some() => 0,
            Role::Script | Role::Git => 3,
        });
        changes
    }

    pub fn is_empty(&self) -> bool {
        self.files.iter().all(|file| file.before == file.after)
    }

    /// The file system as it will be.
    pub fn disk(&self) -> Disk {
        let mut disk = Disk::default();
        self.changes().into_iter().for_each(|file| disk.set(file.real.clone(), file.after.clone()));
        disk
    }

    /// Takes over a plan for other files.
    pub fn absorb(&mut self, other: Self) {
        for file in other.files {
            self.by_real_path.entry(file.real.clone()).or_insert_with(|| {
                self.files.push(file);
                self.files.len() - 1
            });
        }
        self.targets.extend(other.targets);
        self.notes.extend(other.notes);
    }

    /// Says why these files are still there. Of many, it names the first few.
    pub fn note_kept(&mut self, target: &Target, files: &[PathBuf], why: &str) {
        for file in files.iter().take(MOST_NAMED) {
            self.note(format!("{} stays: {why}.", target.workspace.show(file)));
        }
        if files.len() > MOST_NAMED {
            self.note(format!("The same goes for {} more.", files.len() - MOST_NAMED));
        }
    }

    pub fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}

/// A cloned repository could hold a link to any file of yours.
fn require_inside(target: &Target, file: &FileChange) -> Result<()> {
    let repository = target.workspace.repository.as_ref();
    let roots =
        repository.into_iter().flat_map(|repository| [repository.root.as_path(), &repository.main_root]);
    let in_git_dir = file.real.components().any(|part| part.as_os_str() == ".git");
    let inside = roots.chain([target.root()]).any(|root| file.real.starts_with(root)) && !in_git_dir;
    if target.scope == Scope::User
        || inside
        || repository.is_some_and(|repository| file.path == repository.exclude_file())
    {
        return Ok(());
    }
    let show = |path| target.workspace.show(path);
    let message = match file.path == file.real {
        true => format!("{} is outside the project", show(&file.real)),
        false => {
            format!("{} leads through a link to {}, outside the project", show(&file.path), show(&file.real))
        }
    };
    Err(Error::new(message).help("add --force to write there all the same"))
}
