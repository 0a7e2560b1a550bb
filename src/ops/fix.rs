//! `check --fix`: makes every repair that has one right answer, until none is left.

use std::{collections::HashMap, ops::Range};

use serde_json::Value;

use super::Proposal;
use crate::{
    change::{Plan, Role},
    error::{Error, Result},
    json::{Editor, Node, pointer},
    lint::{Finding, Fix},
    settings::{Hook, Source, View},
    sys::disk::{Content, Disk},
    text::{count, listed},
};

/// One repair can uncover the next, but never this many times.
const ROUNDS: usize = 50;

/// Loads and checks the files as a disk has them.
pub type Checker<'a> = &'a dyn Fn(&Disk) -> Result<Vec<(View, Vec<Finding>)>>;

fn splice(text: &str, findings: &[&Finding]) -> Option<(String, usize)> {
    let mut edits: Vec<(usize, &(Range<usize>, String))> = Vec::new();
    for (index, finding) in findings.iter().enumerate() {
        if let Some(Fix::Text(own)) = &finding.fix {
            edits.extend(own.iter().map(|edit| (index, edit)));
        }
    }
    edits.sort_by_key(|(_, (span, _))| span.start);
    let (mut fixed, mut at, mut applied) = (String::new(), 0, std::collections::HashSet::new());
    // Of two that overlap, the second waits for the next round.
    for (index, (span, replacement)) in edits {
        if span.start >= at {
            fixed.extend([text.get(at..span.start)?, replacement]);
            at = span.end;
            applied.insert(index);
        }
    }
    (!applied.is_empty()).then(|| (fixed + &text[at..], applied.len()))
}

fn move_groups(editor: &mut Editor, from: &[String], event: &str) -> Result<()> {
    let (hooks, to) = (pointer(&[&"hooks"]), pointer(&[&"hooks", &event]));
    let Some(Value::Array(groups)) = editor.get(from).cloned() else { return Ok(()) };
    match (editor.get(&hooks), editor.get(&to)) {
        (_, Some(Value::Array(present))) => {
            (present.len()..)
                .zip(groups)
                .try_for_each(|(index, group)| editor.add(&pointer(&[&"hooks", &event, &index]), group))?;
        }
        (Some(Value::Object(_)), None) => editor.add(&to, groups.into())?,
        (None, _) => editor.add(&hooks, serde_json::json!({ event: groups }))?,
        _ => return Ok(()),
    }
    editor.remove(from)?;
    let holder = &from[..from.len() - 1];
    if holder.len() > 1 && editor.get(holder) == Some(&serde_json::json!({})) {
        editor.remove(holder)?;
    }
    Ok(())
}

fn restructure(source: &Source, findings: &[&Finding]) -> Result<Option<(String, usize)>> {
    if !source.document.errors.is_empty() || !source.document.root.as_ref().is_some_and(Node::is_object) {
        return Ok(None);
    }
    let (mut editor, mut applied) = (Editor::new(&source.document)?, 0);
    let fixes = || findings.iter().filter_map(|finding| finding.fix.as_ref());
    for fix in fixes() {
        if let Fix::Set(values) = fix {
            values.iter().try_for_each(|(path, value)| editor.set(path, Some(value)))?;
            applied += 1;
        }
    }
    for fix in fixes() {
        if let Fix::MoveGroups(from, event) = fix {
            move_groups(&mut editor, from, event)?;
            applied += 1;
        }
    }
    Ok(Some((editor.finish()?.text().to_owned(), applied)))
}

/// Returns how many findings it repaired.
fn repair(plan: &mut Plan, source: &Source, findings: &[&Finding]) -> Result<usize> {
    let (target, mut repaired) = (source.target(), 0);
    for fix in findings.iter().filter_map(|finding| finding.fix.as_ref()) {
        let (Fix::MakeExecutable(path) | Fix::UnixLineEnds(path)) = fix else { continue };
        let Some(old) = plan.read(path)? else { continue };
        let without_returns = || {
            old.bytes
                .split_inclusive(|&byte| byte == b'\n')
                .flat_map(|line| line.strip_suffix(b"\r\n").map_or([line, b""], |line| [line, b"\n"]))
                .flatten()
                .copied()
                .collect::<Vec<u8>>()
        };
        let new = if matches!(fix, Fix::MakeExecutable(_)) {
            old.executable()
        } else {
            Content::new(without_returns(), old.mode)
        };
        repaired += usize::from(new != old);
        plan.put(&target, path, Role::Script, Some(new))?;
    }
    let edited = splice(source.document.text(), findings)
        .map_or_else(|| restructure(source, findings), |spliced| Ok(Some(spliced)))?;
    if let Some((text, applied)) = edited.filter(|(text, _)| text != source.document.text()) {
        if plan.read_settings(&target)?.document.text() != source.document.text() {
            return Err(Error::stale());
        }
        plan.write_settings(&target, &source.document, &text)?;
        repaired += applied;
    }
    Ok(repaired)
}

/// Says what a file that was void brings back with it.
fn announce_revival(proposal: &mut Proposal, view: &View, source: &Source) {
    let settings = source
        .document
        .root
        .iter()
        .flat_map(Node::members)
        .filter(|member| !matches!(&*member.key, "hooks" | "$schema") && !member.value.is_vacant());
    let settings: Vec<String> = settings.map(|member| format!("`{}`", member.key)).collect();
    let hooks = view.hooks_of(&source.path).filter(|hook| hook.is_live()).count();
    let revived = listed([count(hooks, "hook")].into_iter().chain(settings.clone()), "and");
    proposal
        .plan
        .note(format!("Claude Code was ignoring {}. What comes back to life: {revived}.", source.shown()));
    let sensitive: Vec<&String> =
        settings.iter().filter(|key| ["`permissions`", "`env`"].contains(&key.as_str())).collect();
    if !sensitive.is_empty() {
        proposal.caution = Some(format!(
            "repairing {} also brings its {} back to life",
            source.shown(),
            listed(sensitive, "and")
        ));
    }
}

/// The findings that remain come back with the proposal.
pub fn propose(check: Checker, may_edit: &dyn Fn(&Source) -> bool, force: bool) -> Result<Proposal> {
    let (mut proposal, mut repaired) = (Proposal::new(force), 0);
    let first = check(&Disk::default())?;
    let mut latest = None;
    for _ in 0..ROUNDS {
        let mut round = 0;
        for (view, findings) in latest.as_ref().unwrap_or(&first) {
            let mut by_file: HashMap<&std::path::Path, Vec<&Finding>> = HashMap::new();
            findings
                .iter()
                .filter(|finding| finding.fix.is_some())
                .for_each(|finding| by_file.entry(&finding.excerpt.path).or_default().push(finding));
            for source in view.sources.iter().filter(|source| may_edit(source)) {
                round += by_file
                    .remove(source.path.as_path())
                    .map_or(Ok(0), |findings| repair(&mut proposal.plan, source, &findings))?;
            }
        }
        if round == 0 {
            break;
        }
        repaired += round;
        latest = Some(check(&proposal.plan.disk())?);
    }
    let disk = proposal.plan.disk();
    for ((before, _), (after, _)) in first.iter().zip(latest.iter().flatten()) {
        for (old, new) in before
            .sources
            .iter()
            .filter_map(|old| Some((old, after.source(&old.path)?)))
            .filter(|(old, _)| may_edit(old))
        {
            match (old.void(), new.void()) {
                (Some(_), None) => announce_revival(&mut proposal, after, new),
                (None, Some(fault)) => {
                    let message = format!(
                        "repairing {} would make Claude Code ignore it: {}",
                        new.shown(),
                        new.describe(fault)
                    );
                    return Err(Error::new(message)
                        .at(new.excerpt(&fault.span))
                        .help("correct that by hand, then run `hookman check --fix` again"));
                }
                _ => {}
            }
            let (old_hooks, new_hooks): (Vec<&Hook>, Vec<&Hook>) =
                (before.hooks_of(&old.path).collect(), after.hooks_of(&new.path).collect());
            let same_hooks = old_hooks.into_iter().zip(new_hooks).filter(|(old, new)| {
                old.event_name == new.event_name && old.script() == new.script() && old.name() == new.name()
            });
            same_hooks
                .filter(|(old, _)| old.script().is_some())
                .for_each(|(old, new)| proposal.carry_consent(old, new, &disk));
        }
    }
    proposal.outcome.extend((repaired > 0).then(|| format!("Made {}.", count(repaired, "repair"))));
    let workspace = first.first().map(|(view, _)| view.workspace.clone());
    proposal.findings = latest.unwrap_or(first).into_iter().flat_map(|(_, findings)| findings).collect();
    match workspace {
        Some(workspace) => proposal.finished(&workspace),
        None => Ok(proposal),
    }
}
