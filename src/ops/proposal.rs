use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::share;
use crate::{
    change::{self, History, Plan, Role, consent::Consent},
    error::Result,
    lint::Finding,
    settings::{Hook, Scope, Target, View, Workspace},
    sys::{disk::Disk, git::Repository, paths},
};

/// A plan, and what to tell the user about it.
#[derive(Default)]
pub struct Proposal {
    pub plan: Plan,
    /// What will have been done, in whole sentences.
    pub outcome: Vec<String>,
    /// What to do next: a label and a command.
    pub hints: Vec<(&'static str, String)>,
    pub findings: Vec<Finding>,
    /// Why the user must confirm it first.
    pub caution: Option<String>,
    /// What may go wrong later, in whole sentences.
    pub warnings: Vec<String>,
    /// The files that the new hooks run, which belong in the same commit even if the plan leaves them alone.
    pub(super) needed: Vec<PathBuf>,
    pub(super) consents: Vec<Consent>,
}

impl AsRef<Plan> for Proposal {
    fn as_ref(&self) -> &Plan {
        &self.plan
    }
}

impl Proposal {
    pub fn new(force: bool) -> Self {
        Self { plan: Plan::new(force), ..Self::default() }
    }

    /// A hook that the user had agreed to run stays so when hookman itself changes it into `new`.
    pub(super) fn carry_consent(&mut self, old: &Hook, new: &Hook, disk: &Disk) {
        if Consent::to_run(old, &Disk::default()).is_given() {
            self.consents.push(Consent::to_run(new, disk));
        }
    }

    /// Does the same for every hook whose script or helper the plan rewrites.
    pub(super) fn carry_consent_over_scripts(&mut self, view: &View) {
        if self.plan.changes().iter().any(|file| file.role == Role::Script && file.before.is_some()) {
            let disk = self.plan.disk();
            view.hooks.iter().for_each(|hook| self.carry_consent(hook, hook, &disk));
        }
    }

    /// Adds a hookman command to the hints.
    pub(super) fn suggest(&mut self, label: &'static str, arguments: &str, workspace: &Workspace) {
        self.hints.push((label, format!("hookman {}{arguments}", share::folder_flag(workspace))));
    }

    /// The steps that end every edit: local files stay out of git, and shared ones are named for it.
    pub(super) fn finished(mut self, workspace: &Workspace) -> Result<Self> {
        self.plan.keep_local_files_out_of_git()?;
        self.suggest_sharing(workspace);
        Ok(self)
    }

    /// Committing one repository would then leave the hook broken wherever it is cloned.
    pub(super) fn warn_if_split(&mut self, target: &Target, script: &Path) {
        let root = |path| Repository::containing(&paths::real(path)).map(|repository| repository.main_root);
        let (wiring, code) = (root(&target.settings), root(script));
        let is_shared = target.scope == Scope::Project || target.scope == Scope::User && wiring.is_some();
        if wiring == code || !is_shared {
            return;
        }
        let [wiring, code] = [wiring, code].map(|root| match root {
            Some(root) => format!("the repository {}", target.workspace.show(&root)),
            None => "no repository".into(),
        });
        self.warnings.push(format!(
            "The wiring and the script land in different repositories: the wiring in {wiring}, the script in \
             {code}. A clone of one lacks the other; --dir chooses the script's folder."
        ));
    }
}

/// Plans under the lock, writes, and records the change. Returns its number, unless there was nothing to do.
pub fn carry_out(
    workspace: &Arc<Workspace>,
    command: &str,
    make: impl FnMut(&History) -> Result<Proposal>,
) -> Result<(Proposal, Option<u64>)> {
    let (proposal, number) = change::apply(workspace, command, make)?;
    // The change stands even if this fails, and `test` then asks.
    let _ = proposal.consents.iter().collect::<BTreeSet<_>>().into_iter().try_for_each(Consent::give);
    Ok((proposal, number))
}
