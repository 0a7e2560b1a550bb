//! Undoes a change by its meaning, so that later edits survive.

mod scripts;
mod settings;
mod sidecar;
mod text;

use std::{path::PathBuf, sync::Arc};

use super::{Change, FileChange, History, Plan, Role};
use crate::{
    error::{Error, Result},
    settings::{Scope, Target, Wired, Workspace, name_of},
    sys::{disk::Content, paths},
    text::shorten,
};

/// The undoing of a change in one of its files.
struct Undo<'a> {
    plan: &'a mut Plan,
    change: &'a Change,
    file: &'a FileChange,
    target: &'a Target,
    current: Option<Content>,
}

pub fn plan(history: &History, workspace: &Arc<Workspace>, change: &Change, force: bool) -> Result<Plan> {
    // hookman's own change was allowed to write where it did. A pull, though, may have brought a link to anywhere.
    let mut plan = Plan::new(force || !change.record.is_outside());
    plan.reverts = Some(change.record.number);
    for settings in &change.record.settings {
        let mut files: Vec<&FileChange> =
            change.files.iter().filter(|file| file.settings == *settings).collect();
        files.sort_by_key(|file| file.role as u8);
        let Some(first) = files.first() else { continue };
        let target = target_of(workspace, change, first)?;
        if !force {
            files.iter().try_for_each(|file| require_same_link(change, file, &target))?;
        }
        undo_scope(&mut plan, change, &files, &target)?;
        scripts::restore_needed(&mut plan, history, change.record.number, &target)?;
    }
    Ok(plan)
}

/// The file may be another project's, as after a sync.
fn target_of(workspace: &Arc<Workspace>, change: &Change, file: &FileChange) -> Result<Target> {
    let (scope, settings) = (file.scope, file.settings.clone());
    let is_here = scope == Scope::User || workspace.settings_files().iter().any(|(_, own)| *own == settings);
    let (project, number) = (paths::folder(paths::folder(&settings)), change.record.number);
    if !is_here && !project.exists() {
        let message = format!("change {number} was made in {}, which is no longer there", project.display());
        return Err(Error::new(message).help(format!("`hookman diff {number}` still shows what it did")));
    }
    let workspace = if is_here { workspace.clone() } else { workspace.elsewhere(project, true)? };
    Ok(Target { workspace, scope, settings })
}

fn require_same_link(change: &Change, file: &FileChange, target: &Target) -> Result<()> {
    if paths::real(&file.path) == file.real {
        return Ok(());
    }
    let (shown, number) = (target.workspace.show(&file.path), change.record.number);
    Err(Error::new(format!("{shown} leads somewhere else than when change {number} was made"))
        .help("add --force to revert through the link as it is now"))
}

fn undo_scope(plan: &mut Plan, change: &Change, files: &[&FileChange], target: &Target) -> Result<()> {
    let (mut created, mut edited): (Vec<PathBuf>, Vec<PathBuf>) = Default::default();
    let mut exact = true;
    for &file in files.iter().filter(|file| file.role != Role::Git) {
        let current = plan.claim(target, &file.path, file.role)?.after.clone();
        exact &= current == file.after;
        let mut undo = Undo { plan, change, file, target, current };
        match file.role {
            _ if undo.current == file.before && file.role != Role::Sidecar => {}
            Role::Settings => undo.settings()?,
            Role::Sidecar => undo.sidecar()?,
            _ if file.before.is_some() => undo.text()?,
            _ if undo.is_untouched() => created.push(file.path.clone()),
            _ => edited.push(file.path.clone()),
        }
    }
    plan.note_kept(target, &edited, "it has been edited since");
    // After later changes, a helper that an earlier revert had to leave may now be free to go.
    let used = if exact { plan.retire_exactly(target, &created) } else { plan.retire(target, &created) }?;
    plan.note_kept(target, &used, "another hook or script uses it");
    // A line that git needs for a file that stays must stay too.
    let is_whole = exact && used.is_empty();
    for &file in files.iter().filter(|file| file.role == Role::Git) {
        if (is_whole || file.after.is_none()) && plan.read(&file.path)? == file.after {
            plan.put(target, &file.path, Role::Git, file.before.clone())?;
        } else {
            plan.restore_lines(target, file)?;
        }
    }
    Ok(())
}

impl Undo<'_> {
    /// The file still has the bytes that the change left.
    fn is_untouched(&self) -> bool {
        FileChange::bytes(&self.current) == FileChange::bytes(&self.file.after)
    }

    fn conflict(&self, what: &str, left: &str, now: &str) -> Error {
        let (number, file) = (self.change.record.number, self.target.workspace.show(&self.file.path));
        let [left, now] = [left, now].map(|side| shorten(side.trim_end(), 600).replace('\n', "\n    "));
        let sides = format!("  change {number} left:\n    {left}\n  now it is:\n    {now}");
        Error::new(format!("cannot revert change {number}: {what} in {file} has changed since\n{sides}")).help(
            "nothing was changed; revert the later change first (`hookman log` lists them), or edit by hand",
        )
    }

    /// `gone` says what has become of a hook that is no longer there.
    fn hook_conflict(&self, left: &Wired, now: Option<&Wired>, gone: &str) -> Error {
        let show = |hook: &Wired| format!("{} {}", hook.event, hook.to_group());
        let what = format!("the hook {}", name_of(&left.handler()));
        self.conflict(&what, &show(left), &now.map_or(gone.into(), show))
    }
}
