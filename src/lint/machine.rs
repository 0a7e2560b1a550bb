//! The programs and scripts on this machine, each looked up once however many hooks need it.

use std::{cell::RefCell, collections::HashMap, ffi::OsString, path::Path, rc::Rc};

use super::script_file::ScriptFile;
use crate::{
    settings::{View, companions::SCRIPT_LIMIT},
    sys::{disk::Disk, paths},
};

pub struct Machine<'a> {
    pub view: &'a View,
    pub disk: &'a Disk,
    /// False for a file outside any project, whose scripts cannot be looked for.
    pub knows_project: bool,
    search_path: OsString,
    programs: RefCell<HashMap<String, bool>>,
    scripts: RefCell<HashMap<OsString, Option<Rc<ScriptFile>>>>,
}

impl<'a> Machine<'a> {
    pub fn new(view: &'a View, disk: &'a Disk) -> Self {
        let configured =
            view.env().filter(|(_, name, _)| *name == "PATH").last().map(|(.., value)| value.into());
        let search_path = configured
            .or_else(|| std::env::var_os("PATH"))
            .unwrap_or_else(|| "/usr/local/bin:/usr/bin:/bin".into());
        let (programs, scripts) = Default::default();
        Self { view, disk, knows_project: true, search_path, programs, scripts }
    }

    pub(super) fn has_program(&self, name: &str) -> bool {
        if let Some(&known) = self.programs.borrow().get(name) {
            return known;
        }
        let found = match name.contains('/') {
            true => Path::new(name).exists(),
            false => paths::find_program(name, &self.search_path).is_some(),
        };
        self.programs.borrow_mut().insert(name.to_owned(), found);
        found
    }

    pub(super) fn script(&self, path: &Path) -> Option<Rc<ScriptFile>> {
        if let Some(known) = self.scripts.borrow().get(path.as_os_str()) {
            return known.clone();
        }
        let file = self.disk.head(path, SCRIPT_LIMIT).map(|content| Rc::new(ScriptFile::new(&content)));
        self.scripts.borrow_mut().insert(path.into(), file.clone());
        file
    }
}
