use std::sync::Arc;

use super::{Change, History, Plan};
use crate::{
    error::{Error, Result},
    settings::{Target, Workspace},
    sys::lock::FolderLocks,
};

const ATTEMPTS: usize = 100;

/// Makes a plan under the lock and writes it, planning again if a file changes meanwhile.
/// Returns what `make` returned, and the number of the change if there was one.
pub fn apply<T: AsRef<Plan>>(
    workspace: &Arc<Workspace>,
    command: &str,
    mut make: impl FnMut(&History) -> Result<T>,
) -> Result<(T, Option<u64>)> {
    let mut history = History::open(&workspace.state)?;
    let own = Target::all(workspace);
    // Kept from one attempt to the next, so that other hookmans cannot overtake this one again and again.
    let mut locks = FolderLocks::default();
    let mut attempt = || {
        history.observe(&own)?;
        let made = make(&history)?;
        let plan = made.as_ref();
        if plan.is_empty() {
            return history.save_seen().map(|()| (made, None));
        }
        // Again, so that an edit made during planning is not taken for part of this change.
        history.observe(&plan.targets)?;
        let files = plan.changes().into_iter().cloned().collect();
        let mut change =
            Change::new(history.next, command.to_owned(), Some(&workspace.project), plan.reverts, files);
        history.commit(&mut change, &mut locks)?;
        Ok((made, Some(change.record.number)))
    };
    let mut outcomes = (0..ATTEMPTS).map(|_| attempt());
    outcomes
        .find(|outcome| !outcome.as_ref().is_err_and(Error::is_stale))
        .unwrap_or_else(|| Err(Error::stale()))
}
