//! What every command is given, and the steps that several share.

use std::{cell::RefCell, ffi::OsString, mem::ManuallyDrop, path::Path, sync::Arc};

use super::{
    Exit,
    flags::{Global, Writing},
};
use crate::{
    error::Result,
    ops::{self, Proposal},
    settings::{Scope, Target, View, Workspace},
    shell::quote,
    sys::disk::Disk,
    text::{listed, shorten},
    ui::Ui,
};

pub struct Context<'a> {
    pub ui: &'a Ui,
    pub workspace: Arc<Workspace>,
    pub scope: Option<Scope>,
    arguments: &'a [OsString],
    /// What the user chose in a picker, which the arguments do not tell.
    pub(super) picked: RefCell<Vec<String>>,
}

impl<'a> Context<'a> {
    pub fn new(ui: &'a Ui, global: &Global, arguments: &'a [OsString]) -> Result<Self> {
        let workspace =
            Workspace::discover(global.directory.as_deref().unwrap_or(Path::new(".")), global.here)?;
        Ok(Self { ui, workspace, scope: global.scope(), arguments, picked: RefCell::default() })
    }

    /// The process ends soon after, so freeing thousands of hooks one by one would be wasted time.
    pub fn view(&self) -> Result<ManuallyDrop<View>> {
        View::load(&self.workspace, &Disk::default()).map(ManuallyDrop::new)
    }

    /// The same, for a command that only says what the client does.
    pub fn view_to_show(&self) -> Result<ManuallyDrop<View>> {
        let view = View::load_despite_damage(&self.workspace, &Disk::default())?;
        for error in &view.damage {
            self.ui.warn(&format!("{}. Its disabled hooks and descriptions are left out.", error.message));
        }
        Ok(ManuallyDrop::new(view))
    }

    /// Where `add` and `new` write.
    pub fn target(&self) -> Result<Target> {
        Target::of(&self.workspace, self.scope.unwrap_or(Scope::Project))
    }

    /// The client does not walk up to find the project, and hookman does.
    pub fn note_start_folder(&self) {
        if self.workspace.cwd != self.workspace.project && !self.ui.json {
            let project = self.workspace.project.display();
            self.ui.note(&format!(
                "this is for Claude Code started in {project}. Started in this folder, it does not read that \
                 project's settings.json; --here shows what it does."
            ));
        }
    }

    /// The command line, as the log shows it.
    pub fn command_line(&self) -> String {
        let words =
            self.arguments.iter().map(|argument| argument.to_string_lossy()).filter(|word| word != "--json");
        let line = shorten(&words.fold("hookman".to_owned(), |line, word| line + " " + &quote(&word)), 1000);
        match &self.picked.borrow()[..] {
            [] => line,
            picked => format!("{line} (chose {})", listed(picked, "and")),
        }
    }

    /// Plans, and writes unless it is a dry run. Returns the number of the change, if there was one.
    pub fn plan_and_write(
        &self,
        writing: Writing,
        mut propose: impl FnMut() -> Result<Proposal>,
    ) -> Result<(Proposal, Option<u64>)> {
        match writing.dry_run {
            true => Ok((propose()?, None)),
            false => ops::carry_out(&self.workspace, &self.command_line(), |_| propose()),
        }
    }

    /// The same, and prints the result.
    pub fn write(&self, writing: Writing, propose: impl FnMut() -> Result<Proposal>) -> Result<Exit> {
        let (proposal, number) = self.plan_and_write(writing, propose)?;
        self.ui.proposal(&proposal, number, &self.workspace, false);
        Ok(Exit::Done)
    }

    /// The same, for a command on existing hooks, which are loaded afresh under the lock.
    pub fn rewrite(&self, writing: Writing, propose: impl Fn(&View) -> Result<Proposal>) -> Result<Exit> {
        self.write(writing, || propose(&View::load(&self.workspace, &Disk::default())?))
    }
}
