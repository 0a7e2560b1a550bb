//! `check --fix`: makes every repair that has one right answer, until none is left.

use std::{
    collections::{BTreeMap, HashSet},
    ops::Range,
    path::PathBuf,
    sync::Arc,
};

use serde_json::{Value, json};

use super::{
    Proposal,
    check::{Checked, Request},
};
use crate::{
    change::{Plan, Role, consent::Consent},
    error::{Error, Result},
    json::{Editor, Node, pointer},
    lint::Fix,
    settings::{Hook, Scope, Source, View},
    sys::disk::{Content, Disk},
    text::{count, listed},
};

/// One repair can uncover the next, but never this many times.
const ROUNDS: usize = 50;

/// The repairs of one round, by file.
type Repairs = BTreeMap<PathBuf, (Arc<Source>, Vec<Fix>)>;

fn splice(text: &str, fixes: &[Fix]) -> Option<(String, usize)> {
    let mut edits: Vec<(usize, &(Range<usize>, String))> = Vec::new();
    for (index, fix) in fixes.iter().enumerate() {
        if let Fix::Text(own) = fix {
            edits.extend(own.iter().map(|edit| (index, edit)));
        }
    }
    edits.sort_by_key(|(_, (span, _))| (span.start, span.end));
    let (mut fixed, mut at, mut applied) = (String::new(), 0, HashSet::new());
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
        (None, _) => editor.add(&hooks, json!({ event: groups }))?,
        _ => return Ok(()),
    }
    editor.remove(from)?;
    let holder = &from[..from.len() - 1];
    if !holder.is_empty() && holder != hooks && editor.get(holder) == Some(&json!({})) {
        editor.remove(holder)?;
    }
    Ok(())
}

/// The group that a bare handler stands for.
fn group_around(mut handler: Value) -> Value {
    match handler.as_object_mut().and_then(|fields| fields.shift_remove("matcher")) {
        Some(matcher) => json!({"matcher": matcher, "hooks": [handler]}),
        None => json!({"hooks": [handler]}),
    }
}

fn restructure(source: &Source, fixes: &[Fix]) -> Result<Option<(String, usize)>> {
    let is_structural =
        |fix: &Fix| matches!(fix, Fix::WrapHandler(_) | Fix::WrapInArray(_) | Fix::MoveGroups(..));
    if !fixes.iter().any(is_structural)
        || !source.document.errors.is_empty()
        || !source.document.root.as_ref().is_some_and(Node::is_object)
    {
        return Ok(None);
    }
    let (mut editor, mut applied) = (Editor::new(&source.document)?, 0);
    for fix in fixes {
        let (path, wrap): (_, fn(Value) -> Value) = match fix {
            Fix::WrapHandler(path) => (path, group_around),
            Fix::WrapInArray(path) => (path, |value| json!([value])),
            _ => continue,
        };
        let Some(wrapped) = editor.get(path).cloned().map(wrap) else { continue };
        editor.set(path, Some(&wrapped))?;
        applied += 1;
    }
    for fix in fixes {
        if let Fix::MoveGroups(from, event) = fix {
            move_groups(&mut editor, from, event)?;
            applied += 1;
        }
    }
    Ok(Some((editor.finish()?.text().to_owned(), applied)))
}

fn with_unix_line_ends(bytes: &[u8]) -> Vec<u8> {
    let is_kept = |&(at, &byte): &(usize, &u8)| byte != b'\r' || bytes.get(at + 1) != Some(&b'\n');
    bytes.iter().enumerate().filter(is_kept).map(|(_, &byte)| byte).collect()
}

/// Returns how many findings it repaired.
fn repair(plan: &mut Plan, source: &Source, fixes: &[Fix]) -> Result<usize> {
    let (target, mut repaired) = (source.target(), 0);
    for fix in fixes {
        let (Fix::MakeExecutable(path) | Fix::UnixLineEnds(path)) = fix else { continue };
        let Some(old) = plan.read(path)? else { continue };
        let new = match fix {
            Fix::MakeExecutable(_) => old.executable(),
            _ => Content::new(with_unix_line_ends(&old.bytes), old.mode),
        };
        repaired += usize::from(new != old);
        plan.put(&target, path, Role::Script, Some(new))?;
    }
    let edited = splice(source.document.text(), fixes)
        .map_or_else(|| restructure(source, fixes), |spliced| Ok(Some(spliced)))?;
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
        let caution =
            format!("repairing {} also brings its {} back to life", source.shown(), listed(sensitive, "and"));
        proposal.caution = Some(listed(proposal.caution.take().into_iter().chain([caution]), "and"));
    }
}

/// Checks, and keeps only the repair of a finding that has one, since there may be a great many.
fn find_repairs(request: &Request, disk: &Disk) -> Result<(Checked, Repairs)> {
    let mut repairs = Repairs::new();
    let checked = request.run_diverting(disk, &mut |source, mut finding| {
        let may_edit = source.scope != Scope::User || request.scope == Some(Scope::User);
        let Some(fix) = finding.fix.take_if(|_| may_edit) else { return Some(finding) };
        repairs.entry(finding.excerpt.path).or_insert_with(|| (source.clone(), Vec::new())).1.push(fix);
        None
    })?;
    Ok((checked, repairs))
}

/// The file of a hook that only runs one script, that script, and its arguments.
type Call = (PathBuf, PathBuf, String);

fn call_of(hook: &Hook) -> Option<Call> {
    let (script, arguments) = hook.command().sole_call()?;
    Some((hook.source.path.clone(), script.into(), arguments))
}

/// What is remembered of a view from before the repairs, since a view is large.
struct Before {
    /// Each file, and whether it was void.
    files: Vec<(PathBuf, bool)>,
    /// The hooks that had consent, by their place in the view.
    consented: Vec<(usize, Call)>,
}

impl Before {
    fn of(view: &View) -> Self {
        let if_consented = |(index, hook)| {
            let call = call_of(hook)?;
            Consent::to_run(hook, &Disk::default()).is_given().then_some((index, call))
        };
        Self {
            files: view.sources.iter().map(|source| (source.path.clone(), source.void().is_some())).collect(),
            consented: view.hooks.iter().enumerate().filter_map(if_consented).collect(),
        }
    }

    /// Announces the files that come back to life, and refuses to void one.
    fn compare_files(&self, proposal: &mut Proposal, after: &View) -> Result<()> {
        for (path, was_void) in &self.files {
            let Some(new) = after.source(path) else { continue };
            match (was_void, new.void()) {
                (true, None) => announce_revival(proposal, after, new),
                (false, Some(fault)) => {
                    let (file, cause) = (new.shown(), new.describe(fault));
                    return Err(Error::new(format!(
                        "repairing {file} would make Claude Code ignore it: {cause}"
                    ))
                    .at(new.excerpt(&fault.span))
                    .help("correct that by hand, then run `hookman check --fix` again"));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// A repair needs no new consent where the hook runs the same script with the same arguments.
    fn keep_consents(&self, proposal: &mut Proposal, after: &View) {
        let disk = proposal.plan.disk();
        for (index, call) in &self.consented {
            let same = after.hooks.get(*index).filter(|hook| call_of(hook).as_ref() == Some(call));
            proposal.consents.extend(same.map(|hook| Consent::to_run(hook, &disk)));
        }
    }
}

/// The findings that remain come back with the proposal.
pub fn propose(request: &Request, force: bool) -> Result<Proposal> {
    let (mut proposal, mut repaired) = (Proposal::new(force), 0);
    let (mut checked, mut repairs) = find_repairs(request, &Disk::default())?;
    let mut first: Option<Vec<Before>> = None;
    for round in 1.. {
        if repairs.is_empty() {
            break;
        }
        first.get_or_insert_with(|| checked.iter().map(|(view, _)| Before::of(view)).collect());
        // A check is large, and so are the edit and the next check.
        drop(checked);
        let made = repairs.into_values().map(|(source, fixes)| repair(&mut proposal.plan, &source, &fixes));
        let made: usize = made.sum::<Result<_>>()?;
        repaired += made;
        let disk = proposal.plan.disk();
        (checked, repairs) = match made > 0 && round < ROUNDS {
            true => find_repairs(request, &disk)?,
            false => (request.run(&disk)?, Repairs::new()),
        };
    }
    for (before, (after, _)) in first.iter().flatten().zip(&checked) {
        before.compare_files(&mut proposal, after)?;
        before.keep_consents(&mut proposal, after);
    }
    proposal.outcome.extend((repaired > 0).then(|| format!("Made {}.", count(repaired, "repair"))));
    proposal.findings = checked.into_iter().flat_map(|(_, findings)| findings).collect();
    proposal.finished(&request.workspace)
}
