use std::sync::Arc;

use super::{Change, History, Plan};
use crate::{
    error::{Error, Kind, Result},
    settings::{Target, Workspace},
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
    for _ in 0..ATTEMPTS {
        history.observe(&own)?;
        let made = match make(&history) {
            Err(error) if error.kind == Kind::Stale => continue,
            other => other?,
        };
        let plan = made.as_ref();
        if plan.is_empty() {
            return history.save_seen().map(|()| (made, None));
        }
        // Again, so that an edit made during planning is not taken for part of this change.
        history.observe(&plan.targets)?;
        let files = plan.changes().into_iter().cloned().collect();
        let mut change =
            Change::new(history.next, command.to_owned(), Some(&workspace.project), plan.reverts, files);
        if history.commit(&mut change)? {
            return Ok((made, Some(change.record.number)));
        }
    }
    Err(Error::stale())
}
