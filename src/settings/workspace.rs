use std::{
    fmt,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use crate::{
    catalog::Catalog,
    error::{During, Error, Result},
    protocol::condition::Folders,
    sys::{git::Repository, paths, platform},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    User,
    Project,
    Local,
    Managed,
    Plugin,
    Skill,
    Agent,
}

impl Scope {
    pub const ALL: [Self; 7] =
        [Self::User, Self::Project, Self::Local, Self::Managed, Self::Plugin, Self::Skill, Self::Agent];

    pub fn name(self) -> &'static str {
        ["user", "project", "local", "managed", "plugin", "skill", "agent"][self as usize]
    }

    pub fn is_editable(self) -> bool {
        matches!(self, Self::User | Self::Project | Self::Local)
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// The folders of one client session.
#[derive(Debug, Clone)]
pub struct Workspace {
    /// Where hookman was started.
    pub cwd: PathBuf,
    /// Where the client is taken to start: `$CLAUDE_PROJECT_DIR`.
    pub project: PathBuf,
    pub repository: Option<Repository>,
    /// The folder whose local settings serve the whole repository.
    pub local_root: PathBuf,
    pub home: PathBuf,
    /// `~/.claude`, unless `CLAUDE_CONFIG_DIR` moves it.
    pub config: PathBuf,
    pub config_moved: bool,
    pub managed: PathBuf,
    pub state: PathBuf,
    real_home: PathBuf,
}

impl Workspace {
    /// With `here`, the client is taken to start in `folder` itself.
    pub fn discover(folder: &Path, here: bool) -> Result<Arc<Self>> {
        let dirs = directories::BaseDirs::new()
            .ok_or_else(|| Error::new("cannot find your home folder").help("set HOME"))?;
        let home = dirs.home_dir().to_owned();
        let moved = paths::from_env("CLAUDE_CONFIG_DIR");
        let state = || dirs.state_dir().unwrap_or(dirs.data_local_dir()).join("hookman");
        let blank = Self {
            cwd: PathBuf::new(),
            project: PathBuf::new(),
            repository: None,
            local_root: PathBuf::new(),
            config_moved: moved.is_some(),
            config: moved.unwrap_or_else(|| home.join(".claude")),
            managed: paths::from_env("HOOKMAN_MANAGED_DIR").unwrap_or_else(|| platform::MANAGED_DIR.into()),
            state: paths::from_env("HOOKMAN_STATE_DIR").unwrap_or_else(state),
            real_home: paths::real(&home),
            home,
        };
        blank.elsewhere(folder, here)
    }

    /// The same user, in another folder.
    pub fn elsewhere(&self, folder: &Path, here: bool) -> Result<Arc<Self>> {
        let cwd = dunce::canonicalize(folder).during("enter", folder)?;
        if !cwd.is_dir() {
            return Err(
                Error::new(format!("{} is not a folder", folder.display())).help("name the project's folder")
            );
        }
        let repository = Repository::containing(&cwd);
        // A home folder under git is a dotfiles repository, not a project.
        let checkout = repository.as_ref().filter(|repository| repository.root != self.real_home);
        let root = checkout.map(|repository| repository.root.as_path());
        let holds_settings = |folder: &&Path| {
            let claude = folder.join(".claude");
            *folder != self.real_home
                && claude != self.config
                && claude.join("settings.json").symlink_metadata().is_ok()
        };
        let mut upward =
            cwd.ancestors().take_while(|folder| root.is_none_or(|root| folder.starts_with(root)));
        let project =
            if here { &cwd } else { upward.find(holds_settings).or(root).unwrap_or(&cwd) }.to_owned();
        let main = checkout.map(|repository| &repository.main_root);
        let local_root = main
            .filter(|&main| *main == project || platform::shares_local_settings(main))
            .unwrap_or(&project)
            .clone();
        Ok(Arc::new(Self { cwd, project, repository, local_root, ..self.clone() }))
    }

    /// The project's repository, unless that is the home folder.
    pub fn checkout(&self) -> Option<&Repository> {
        self.repository.as_ref().filter(|repository| repository.root != self.real_home)
    }

    /// The project's folders of skills, commands or agents. Unlike for settings, the client walks up for these.
    pub fn project_folders(&self, kind: &str) -> Vec<PathBuf> {
        let of = |folder: &Path| folder.join(".claude").join(kind);
        let checkout = self.checkout();
        let in_reach = |folder: &&Path| {
            *folder != self.real_home && checkout.is_none_or(|checkout| folder.starts_with(&checkout.root))
        };
        let mut folders: Vec<PathBuf> = self.project.ancestors().take_while(in_reach).map(of).collect();
        let borrows =
            |checkout: &&Repository| checkout.root != checkout.main_root && !of(&checkout.root).exists();
        folders.extend(checkout.filter(borrows).map(|checkout| of(&checkout.main_root)));
        folders.retain(|folder| *folder != self.config.join(kind));
        folders
    }

    /// False in the home folder, where `.claude/settings.json` is the user's file.
    pub fn has_project_scope(&self) -> bool {
        match self.config_moved {
            true => self.project.join(".claude") != paths::real(&self.config),
            false => self.project != self.real_home,
        }
    }

    /// The editable settings files, in the order in which the client reads them.
    pub fn settings_files(&self) -> Vec<(Scope, PathBuf)> {
        let local = |root: &Path| (Scope::Local, root.join(".claude").join("settings.local.json"));
        let mut files = vec![(Scope::User, self.config.join("settings.json"))];
        files.extend(
            self.has_project_scope()
                .then(|| (Scope::Project, self.project.join(".claude").join("settings.json"))),
        );
        files.push(local(&self.project));
        files.extend((self.local_root != self.project).then(|| local(&self.local_root)));
        files
    }

    pub fn folders(&self) -> Folders<'_> {
        Folders { cwd: &self.project, project: &self.project, home: &self.home }
    }

    pub fn catalog(&self) -> Catalog {
        let project = self.project.join(".claude").join("hook-templates");
        Catalog::load(&self.config.join("hook-templates"), self.has_project_scope().then_some(&project))
    }

    /// A path as people know it: from the project, or from `~`.
    pub fn show(&self, path: &Path) -> String {
        let below =
            |folder: &Path| path.strip_prefix(folder).ok().filter(|rest| !rest.as_os_str().is_empty());
        let in_project = below(&self.project).filter(|_| !self.real_home.starts_with(&self.project));
        match (in_project, below(&self.home).or_else(|| below(&self.real_home))) {
            (Some(rest), _) => platform::shell_path(rest),
            (None, Some(rest)) => format!("~/{}", platform::shell_path(rest)),
            (None, None) => path.display().to_string(),
        }
    }
}
