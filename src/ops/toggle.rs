//! `disable` and `enable`. The client has no switch for one hook, so a disabled one waits in `hookman.json`.

use std::collections::{HashMap, HashSet};

use super::{
    Proposal,
    rewire::{by_file, place_of, title},
    selection::Selection,
};
use crate::{
    change::WiringEdit,
    error::Result,
    settings::{Hook, Scope, Target, View, Why, Wired, sidecar::Parked},
};

fn report(proposal: &mut Proposal, verb: &str, changed: &[&Hook], unchanged: &[&Hook]) {
    if !unchanged.is_empty() {
        proposal.outcome.push(format!(
            "{} {} already {}.",
            title(unchanged),
            if unchanged.len() == 1 { "is" } else { "are" },
            verb.to_lowercase()
        ));
    }
    if !changed.is_empty() {
        let shared = if changed.iter().any(|hook| hook.scope() == Scope::Project) {
            " This affects everyone on the project once you commit it."
        } else {
            ""
        };
        proposal.outcome.push(format!("{verb} {}.{shared}", title(changed)));
    }
}

/// How often each hook stands in the settings file, for those that could be equal to one of `like`.
fn copies_in_file(view: &View, target: &Target, like: &[&Hook]) -> HashMap<Wired, usize> {
    let commands: HashSet<Option<&str>> = like.iter().map(|hook| hook.handler.command()).collect();
    let mut copies = HashMap::new();
    for hook in view.hooks_of(&target.settings) {
        if hook.place.is_some() && commands.contains(&hook.handler.command()) {
            *copies.entry(hook.wired()).or_default() += 1;
        }
    }
    copies
}

pub fn disable(view: &View, selection: &Selection, force: bool) -> Result<Proposal> {
    let (hooks, already): (Vec<&Hook>, Vec<&Hook>) =
        selection.resolve(view)?.into_iter().partition(|hook| hook.parked_in.is_none());
    let mut proposal = Proposal::new(force);
    for (target, mut hooks) in by_file(hooks.iter().copied(), |hook| hook) {
        let mut edit = WiringEdit::open(&mut proposal.plan, &target)?.restoring_vacancies_within_file()?;
        proposal.plan.require_unchanged(&hooks[0].source)?;
        hooks.sort_by_key(|hook| std::cmp::Reverse(hook.place));
        let copies = copies_in_file(view, &target, &hooks);
        let park = |hook: &&Hook| {
            let (wired, layout) = (hook.wired(), Some(edit.remove(&hook.event_name, place_of(hook)?)?));
            Ok(Parked { has_twin: copies.get(&wired) > Some(&1), wired, layout })
        };
        let parked: Vec<Parked> = hooks.iter().map(park).collect::<Result<_>>()?;
        proposal.plan.edit_sidecar(&target, |sidecar| {
            // A checkout or a merge may have brought a disabled hook back, and left its record behind.
            let again: HashSet<&Wired> = parked.iter().map(|parked| &parked.wired).collect();
            sidecar.disabled.retain(|old| old.has_twin || !again.contains(&old.wired));
            sidecar.disabled.extend(parked);
            Ok(())
        })?;
        edit.save(&mut proposal.plan)?;
    }
    report(&mut proposal, "Disabled", &hooks, &already);
    if let [hook] = hooks[..] {
        proposal.hints.push(("undo it", format!("hookman enable {}", hook.id)));
    }
    proposal.finished(&view.workspace)
}

pub fn enable(view: &View, selection: &Selection, force: bool) -> Result<Proposal> {
    let (hooks, already): (Vec<&Hook>, Vec<&Hook>) =
        selection.resolve(view)?.into_iter().partition(|hook| hook.parked_in.is_some());
    let mut proposal = Proposal::new(force);
    for (target, hooks) in by_file(hooks.iter().copied(), |hook| hook) {
        let mut edit = WiringEdit::open(&mut proposal.plan, &target)?.restoring_vacancies_within_file()?;
        let chosen: HashSet<usize> = hooks
            .iter()
            .filter_map(|hook| if let Some(Why::Disabled(index)) = hook.why { Some(index) } else { None })
            .collect();
        let parked: Vec<&Hook> =
            view.hooks_of(&target.settings).filter(|hook| hook.parked_in.is_some()).collect();
        let present = copies_in_file(view, &target, &parked);
        proposal.plan.require_unchanged(&hooks[0].source)?;
        proposal
            .plan
            .edit_sidecar(&target, |sidecar| unpark(&mut edit, &mut sidecar.disabled, &chosen, &present))?;
        edit.save(&mut proposal.plan)?;
    }
    report(&mut proposal, "Enabled", &hooks, &already);
    for hook in already.iter().filter(|hook| !hook.is_live()) {
        proposal.plan.note(format!(
            "Claude Code does not run {} all the same: {}.",
            hook.name(),
            hook.reason().unwrap_or_default()
        ));
    }
    proposal.finished(&view.workspace)
}

/// Puts the `chosen` records back. Each recorded position holds for the file as it was then, so the later
/// ones go back too, newest first, and those that stay disabled are then taken out again.
fn unpark(
    edit: &mut WiringEdit,
    disabled: &mut Vec<Parked>,
    chosen: &HashSet<usize>,
    present: &HashMap<Wired, usize>,
) -> Result<()> {
    let first = chosen.iter().copied().min().unwrap_or_default().min(disabled.len());
    let later = disabled.split_off(first);
    // One that a merge has brought back meanwhile would then stand there twice.
    let is_absent = |parked: &Parked| parked.has_twin || !present.contains_key(&parked.wired);
    for parked in later.iter().rev().filter(|parked| is_absent(parked)) {
        edit.restore(&parked.wired, parked.layout.as_ref())?;
    }
    let staying = (first..).zip(later).filter(|(index, _)| !chosen.contains(index)).map(|(_, parked)| parked);
    let (restored, untouched): (Vec<Parked>, Vec<Parked>) = staying.partition(is_absent);
    disabled.extend(untouched);
    disabled.extend(park_again(edit, restored)?);
    Ok(())
}

fn park_again(edit: &mut WiringEdit, staying: Vec<Parked>) -> Result<Vec<Parked>> {
    if staying.is_empty() {
        return Ok(staying);
    }
    let mut places: HashMap<Wired, Vec<_>> = HashMap::new();
    edit.hooks().into_iter().for_each(|(place, wired)| places.entry(wired).or_default().push(place));
    let mut located: Vec<_> = staying
        .into_iter()
        .map(|parked| (places.get_mut(&parked.wired).and_then(Vec::pop), parked))
        .collect();
    located.sort_by_key(|(place, _)| std::cmp::Reverse(*place));
    let park = |(place, parked): (Option<_>, Parked)| {
        Ok(Parked {
            layout: place.map(|place| edit.remove(&parked.wired.event, place)).transpose()?,
            ..parked
        })
    };
    located.into_iter().map(park).collect()
}
