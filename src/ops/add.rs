use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::{
    Proposal,
    fields::{Fields, differences},
    install::{install, occupied, scripts_folder},
    rewire::{describe, place_of},
    vet::require_valid,
};
use crate::{
    change::{WiringEdit, consent::Consent},
    error::{Error, Result},
    protocol::Event,
    settings::{Hook, Scope, Target, View, Wired, companions},
    shell::quote,
    sys::{disk::Disk, paths},
    text::listed,
};

pub enum What {
    Template(String),
    Script(PathBuf),
    Handler(Map<String, Value>),
}

pub struct Request {
    pub target: Target,
    /// `None` takes the template's own events.
    pub event: Option<&'static Event>,
    pub what: What,
    pub fields: Fields,
    pub folder: Option<PathBuf>,
}

/// A hook to wire, and the handler fields that the user asked for by name.
pub(super) struct Wanted {
    pub wired: Wired,
    pub explicit: Map<String, Value>,
}

impl Wanted {
    pub fn new(
        event: &Event,
        matcher: Option<&str>,
        handler: Map<String, Value>,
        fields: &Fields,
    ) -> Result<Self> {
        let mut wired = Wired::new(event.name, matcher, handler.into());
        fields.apply_to(&mut wired)?;
        require_valid(&wired)?;
        Ok(Self { wired, explicit: fields.handler.clone() })
    }
}

pub(super) fn command_handler(command: String) -> Map<String, Value> {
    [("type".to_owned(), json!("command")), ("command".to_owned(), command.into())].into_iter().collect()
}

pub fn propose(request: &Request, force: bool) -> Result<Proposal> {
    let Request { target, fields, .. } = request;
    let mut proposal = Proposal::new(force);
    let no_event = || {
        Error::new("which event is this hook for?").help("name it first, as in `hookman add PreToolUse --command …`; `hookman list --events` shows them all")
    };
    let (wanted, vouched) = match &request.what {
        What::Template(name) => {
            let catalog = target.workspace.catalog();
            let template = catalog.get(name)?;
            let events = request.event.map_or_else(
                || template.default_events(),
                |event| template.require_fit(event).map(|()| vec![event]),
            )?;
            let script =
                scripts_folder(&proposal.plan, target, request.folder.as_deref())?.join(&template.file_name);
            let command = template.prefix(&fields.parameters)? + &target.spell(&script);
            let want = |event| {
                let handler = command_handler(command.clone())
                    .into_iter()
                    .chain(template.handler_fields(event))
                    .collect();
                Wanted::new(event, template.matcher(event), handler, fields)
            };
            let wanted = events.into_iter().map(want).collect::<Result<Vec<_>>>()?;
            proposal.warn_if_split(target, &script);
            (wanted, install(&mut proposal.plan, target, &script, template, &catalog)?)
        }
        _ if !fields.parameters.is_empty() => {
            return Err(Error::new("--set is for a template's parameters")
                .help("put NAME=value before the command instead"));
        }
        What::Script(path) => {
            let event = request.event.ok_or_else(no_event)?;
            let command = script_command(&mut proposal, request, path)?;
            (vec![Wanted::new(event, None, command_handler(command), fields)?], true)
        }
        What::Handler(handler) => {
            let mut wanted = Wanted::new(request.event.ok_or_else(no_event)?, None, handler.clone(), fields)?;
            wanted.explicit = wanted.wired.handler.as_object().cloned().unwrap_or_default();
            wanted.explicit.retain(|field, _| field != "command" && field != "args");
            (vec![wanted], true)
        }
    };
    wire(proposal, target, &wanted, fields.description.as_deref(), vouched)
}

/// Wires a script where it is. One from outside the project is copied in, since teammates need it too.
fn script_command(proposal: &mut Proposal, request: &Request, path: &Path) -> Result<String> {
    let (target, workspace) = (&request.target, &request.target.workspace);
    let mut script = paths::normalize(&workspace.cwd.join(path));
    if !script.starts_with(&workspace.project) && paths::real(&script).starts_with(&workspace.project) {
        script = paths::real(&script);
    }
    let content = proposal.plan.read(&script)?.ok_or_else(|| {
        Error::new(format!("the script {} does not exist", path.display()))
            .help("check the path, or start one with `hookman new EVENT NAME`")
    })?;
    let interpreter = match paths::extension(&script) {
        _ if content.bytes.starts_with(b"#!") => "",
        "py" => "python3 ",
        "js" | "mjs" | "cjs" => "node ",
        _ => "",
    };
    if request.folder.is_some() || target.scope == Scope::Project && !script.starts_with(&workspace.project) {
        let (from, folder) = (
            paths::folder(&script).to_owned(),
            scripts_folder(&proposal.plan, target, request.folder.as_deref())?,
        );
        for file in companions::with_helpers([script.as_path()], &workspace.project, &Disk::default()) {
            let (Ok(name), Some(content)) = (file.strip_prefix(&from), proposal.plan.read(&file)?) else {
                continue;
            };
            let copy = folder.join(name);
            if proposal.plan.read(&copy)?.is_some_and(|present| present.bytes != content.bytes)
                && !proposal.plan.force
            {
                return Err(occupied(target, &copy));
            }
            proposal.plan.write_script(target, &copy, &content.bytes, content.is_executable())?;
        }
        script = folder.join(paths::file_name(&script));
    }
    if interpreter.is_empty() {
        proposal.plan.make_executable(target, &script)?;
    }
    proposal.warn_if_split(target, &script);
    Ok(format!("{interpreter}{}", target.spell(&script)))
}

/// Adds each hook, or updates the one that already does the same.
/// `vouched` says that the user has seen or chosen all the code that it runs.
pub(super) fn wire(
    mut proposal: Proposal,
    target: &Target,
    wanted: &[Wanted],
    description: Option<&str>,
    vouched: bool,
) -> Result<Proposal> {
    let mut edit = WiringEdit::open(&mut proposal.plan, target)?;
    let before = View::of_settings(&target.workspace, &Disk::default())?;
    let source = before.source(&target.settings).ok_or_else(Error::stale)?;
    proposal.plan.require_unchanged(source)?;
    let (mut written, mut added, mut name) =
        (Vec::<(Wired, Option<&Hook>)>::new(), Vec::new(), String::new());
    for Wanted { wired, explicit } in wanted {
        let new = Hook::proposed(source, wired);
        name = new.name().to_owned();
        let action = new.action();
        let is_same = |hook: &&Hook| {
            hook.event == new.event
                && (hook.place.is_some() || hook.parked_in.is_some())
                && hook.fault.is_none()
                && hook.has_matcher_of(&new)
                && hook.name() == name
                && hook.action() == action
        };
        let same: Vec<&Hook> = before.hooks_of(&target.settings).filter(is_same).collect();
        let Some(&old) = same.iter().rfind(|hook| hook.parked_in.is_none()).or(same.last()) else {
            edit.insert(wired, None)?;
            added.push(&wired.event);
            written.push((wired.clone(), None));
            continue;
        };
        let mut updated = old.wired();
        updated.handler.as_object_mut().into_iter().for_each(|handler| handler.extend(explicit.clone()));
        let title = format!("{name} is already wired to {} {}", wired.event, target.phrase());
        if old.parked_in.is_some() {
            proposal.outcome.push(format!("{title}, but disabled."));
            proposal.hints.push(("enable it", format!("hookman enable {}", old.id)));
            continue;
        } else if updated == old.wired() {
            proposal.outcome.push(format!("{title}."));
        } else {
            edit.replace(place_of(old)?, &old.wired(), &updated)?;
            proposal.outcome.push(format!(
                "Updated the {} of {name} on {}.",
                differences(&old.wired(), &updated),
                wired.event
            ));
        }
        written.push((updated, Some(old)));
    }
    edit.save(&mut proposal.plan)?;
    written.iter().try_for_each(|(wired, _)| describe(&mut proposal.plan, target, wired, description))?;
    if proposal.plan.is_empty() {
        return Ok(proposal);
    }
    if !added.is_empty() {
        proposal.outcome.push(format!("Wired {name} to {} {}.", listed(added, "and"), target.phrase()));
    }

    let (after, indexes) = proposal.vet(
        target,
        &written.iter().map(|(wired, old)| (wired, *old)).collect::<Vec<_>>(),
        &before,
    )?;
    let disk = proposal.plan.disk();
    proposal.carry_consent_over_scripts(&before);
    proposal
        .consents
        .extend(indexes.iter().filter(|_| vouched).map(|&index| Consent::to_run(&after.hooks[index], &disk)));
    if let Some(hook) = indexes.first().map(|&index| &after.hooks[index]) {
        let is_unique = after
            .hooks
            .iter()
            .filter(|other| other.handler.summary().contains(&name) && other.name() == name)
            .nth(indexes.len())
            .is_none();
        proposal.hints.push((
            "try it",
            format!("hookman test {}", if is_unique { quote(&name) } else { hook.id.as_str().into() }),
        ));
    }
    proposal.finished(&target.workspace)
}
