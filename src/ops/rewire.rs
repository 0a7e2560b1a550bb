//! Changes or removes existing hooks, whether they are in the settings file or disabled.

use std::collections::{BTreeMap, HashSet};

use crate::{
    change::{Plan, WiringEdit},
    error::{Error, Result},
    protocol::wiring::Place,
    settings::{Hook, Target, Why, Wired},
    text::count,
};

/// The hooks of each settings file.
pub fn by_file<'v, T>(
    items: impl IntoIterator<Item = T>,
    hook: impl Fn(&T) -> &'v Hook,
) -> Vec<(Target, Vec<T>)> {
    let mut files: BTreeMap<_, (Target, Vec<T>)> = BTreeMap::new();
    for item in items {
        let source = &hook(&item).source;
        files.entry(source.path.as_os_str()).or_insert_with(|| (source.target(), Vec::new())).1.push(item);
    }
    files.into_values().collect()
}

pub fn place_of(hook: &Hook) -> Result<Place> {
    hook.place.ok_or_else(|| {
        Error::new(format!("{} is not where hooks belong, so hookman cannot edit it", hook.name()))
            .at(hook.source.excerpt(&hook.handler.0.span))
            .help("`hookman check --fix` repairs what it can; otherwise edit the file by hand")
    })
}

/// `None` removes the hook. Its description follows it. The hooks must all be of `target`.
pub fn rewire(plan: &mut Plan, target: &Target, edits: &[(&Hook, Option<Wired>)]) -> Result<()> {
    let (parked, wired): (Vec<_>, Vec<_>) = edits.iter().partition(|(hook, _)| hook.parked_in.is_some());
    let has_disabled = !plan.sidecar(target)?.disabled.is_empty();
    if !wired.is_empty() {
        let edit = WiringEdit::open(plan, target)?;
        // The settings file is what marks a folder as a project, so its disabled hooks need it.
        let mut edit = match has_disabled {
            true => edit.restoring_vacancies_within_file()?,
            false => edit.restoring_vacancies()?,
        };
        plan.require_unchanged(&wired[0].0.source)?;
        edit.rewrite(
            wired
                .iter()
                .map(|(hook, new)| Ok((place_of(hook)?, hook.wired(), new.clone())))
                .collect::<Result<_>>()?,
        )?;
        edit.save(plan)?;
    }
    plan.edit_sidecar(target, |sidecar| {
        let mut removed = HashSet::new();
        for (hook, new) in parked {
            let Some(Why::Disabled(index)) = hook.why else { continue };
            match (new, sidecar.disabled.get_mut(index)) {
                (Some(new), Some(record)) => record.wired = new.clone(),
                _ => drop(removed.insert(index)),
            }
        }
        let mut indexes = 0..;
        sidecar.disabled.retain(|_| indexes.next().is_some_and(|index| !removed.contains(&index)));
        for (hook, new) in edits.iter().filter(|(hook, _)| hook.noted.is_some()) {
            let description = sidecar.descriptions.remove(&hook.wired().id(target.scope));
            sidecar.descriptions.extend(new.as_ref().map(|new| new.id(target.scope)).zip(description));
        }
        Ok(())
    })?;
    // With its last disabled hook, the `{}` that `disable` left of a file of hookman's making goes too.
    if has_disabled
        && plan.read(&target.sidecar())?.is_none()
        && let Ok(edit) = WiringEdit::open(plan, target)
    {
        edit.restoring_vacancies()?.save(plan)?;
    }
    Ok(())
}

/// Sets descriptions in one pass over `hookman.json`. An empty text removes one.
pub fn describe_all<'a>(
    plan: &mut Plan,
    target: &Target,
    descriptions: impl IntoIterator<Item = (&'a Wired, &'a str)>,
) -> Result<()> {
    let mut descriptions = descriptions.into_iter().peekable();
    if descriptions.peek().is_none() {
        return Ok(());
    }
    plan.edit_sidecar(target, |sidecar| {
        for (wired, description) in descriptions {
            match description {
                "" => sidecar.descriptions.remove(&wired.id(target.scope)),
                _ => sidecar.descriptions.insert(wired.id(target.scope), description.to_owned()),
            };
        }
        Ok(())
    })
}

/// "reminder on UserPromptSubmit", or "3 hooks".
pub fn title(hooks: &[&Hook]) -> String {
    match hooks {
        [hook] => format!("{} on {}", hook.name(), hook.event_name),
        _ => count(hooks.len(), "hook"),
    }
}
