//! The part that `add` and `new` share: writes each hook, or updates the one that already does the same.

use serde_json::{Map, Value};

use super::{
    Proposal,
    fields::{Fields, differences},
    rewire::{describe_all, place_of},
    vet::require_valid,
};
use crate::{
    change::{WiringEdit, consent::Consent},
    error::{Error, Result},
    protocol::{Event, handler::Kind},
    settings::{Hook, Target, View, Wired},
    shell::quote,
    sys::disk::Disk,
    text::listed,
};

pub(super) struct Wanted {
    pub wired: Wired,
    /// The handler fields that the user asked for by name. Only these change a hook that is already there.
    pub explicit: Map<String, Value>,
    /// The user has seen or chosen all the code that it runs.
    pub vouched: bool,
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
        Ok(Self { wired, explicit: fields.handler.clone(), vouched: true })
    }
}

pub(super) fn command_handler(command: String) -> Map<String, Value> {
    Map::from_iter([("type".to_owned(), "command".into()), ("command".to_owned(), command.into())])
}

/// A hook as the edit leaves it.
struct Written<'v> {
    wired: Wired,
    old: Option<&'v Hook>,
    vouched: bool,
}

/// The hook of the same file that does what `new` would. A live one wins over a disabled one.
fn twin_of<'v>(new: &Hook, view: &'v View) -> Option<&'v Hook> {
    let action = new.action();
    let is_twin = |hook: &&Hook| {
        hook.source.path == new.source.path
            && hook.event == new.event
            && (hook.place.is_some() || hook.parked_in.is_some())
            && hook.fault.is_none()
            && hook.has_matcher_of(new)
            && hook.name() == new.name()
            && hook.action() == action
    };
    view.hooks.iter().filter(is_twin).max_by_key(|hook| hook.parked_in.is_none())
}

pub(super) fn wire(
    mut proposal: Proposal,
    target: &Target,
    wanted: &[Wanted],
    description: Option<&str>,
) -> Result<Proposal> {
    let mut edit = WiringEdit::open(&mut proposal.plan, target)?;
    let before = View::of_settings(&target.workspace, &Disk::default())?;
    let source = before.source(&target.settings).ok_or_else(Error::stale)?;
    proposal.plan.require_unchanged(source)?;

    let (mut written, mut added, mut name) = (Vec::new(), Vec::new(), String::new());
    for wanted in wanted {
        let new = Hook::proposed(source, &wanted.wired);
        name = new.name().to_owned();
        match twin_of(&new, &before) {
            Some(old) => written.extend(proposal.update_twin(&mut edit, old, wanted, description)?),
            None => {
                edit.insert(&wanted.wired, None)?;
                added.push(&wanted.wired.event);
                written.push(Written { wired: wanted.wired.clone(), old: None, vouched: wanted.vouched });
            }
        }
    }
    if !written.is_empty() {
        edit.save(&mut proposal.plan)?;
    }
    describe_all(
        &mut proposal.plan,
        target,
        written.iter().filter_map(|hook| Some((&hook.wired, description?))),
    )?;
    if proposal.plan.is_empty() {
        return Ok(proposal);
    }
    if !added.is_empty() {
        proposal.outcome.push(format!("Wired {name} to {} {}.", listed(added, "and"), target.phrase()));
    }

    let pairs: Vec<_> = written.iter().map(|hook| (&hook.wired, hook.old)).collect();
    let (after, indexes) = proposal.vet(target, &pairs, &before)?;
    let hooks: Vec<&Hook> = indexes.iter().map(|&index| &after.hooks[index]).collect();
    let disk = proposal.plan.disk();
    proposal.carry_consent_over_scripts(&before);
    for (hook, written) in hooks.iter().zip(&written) {
        match written.old {
            Some(old) if !written.vouched => proposal.carry_consent(old, hook, &disk),
            _ if written.vouched => proposal.consents.push(Consent::to_run(hook, &disk)),
            _ => {}
        }
    }
    if let Some(first) = hooks.first() {
        proposal.needed.extend(first.files(&disk));
        proposal.suggest("try it", &test_arguments(&hooks, &after), &target.workspace);
    }
    proposal.finished(&target.workspace)
}

/// `test NAME`, or with ids if the name would take in other hooks too.
fn test_arguments(hooks: &[&Hook], view: &View) -> String {
    let name = hooks[0].name();
    let namesakes =
        view.hooks.iter().filter(|other| other.handler.summary().contains(name) && other.name() == name);
    let is_plain = !name.starts_with('-') && Event::loose(name).is_none();
    let words = match is_plain && namesakes.count() <= hooks.len() {
        true => quote(name).into_owned(),
        false => hooks.iter().map(|hook| hook.id.as_str()).collect::<Vec<_>>().join(" "),
    };
    let network = if hooks[0].handler.kind() == Some(Kind::Http) { " --network" } else { "" };
    format!("test {words}{network}")
}

impl Proposal {
    /// Gives `old` the fields that were asked for, unless it is disabled.
    fn update_twin<'v>(
        &mut self,
        edit: &mut WiringEdit,
        old: &'v Hook,
        wanted: &Wanted,
        description: Option<&str>,
    ) -> Result<Option<Written<'v>>> {
        let (name, event, present) = (old.name(), &old.event_name, old.wired());
        let already = format!("{name} is already wired to {event} {}", old.source.target().phrase());
        if old.parked_in.is_some() {
            self.outcome.push(format!("{already}, but disabled."));
            self.suggest("enable it", &format!("enable {}", old.id), &old.source.workspace);
            return Ok(None);
        }
        let mut wired = present.clone();
        if let Value::Object(handler) = &mut wired.handler {
            handler.extend(wanted.explicit.clone());
        }
        if wired != present {
            edit.replace(place_of(old)?, &present, &wired)?;
            self.outcome.push(format!("Updated the {} of {name} on {event}.", differences(&present, &wired)));
        } else if description.is_some_and(|text| text != old.noted.as_deref().unwrap_or_default()) {
            self.outcome.push(format!("Updated the description of {name} on {event}."));
        } else {
            self.outcome.push(format!("{already}."));
        }
        // Someone else's spelling may wrap the script in code that the user has not seen.
        let vouched = wanted.vouched && old.handler.identity() == wanted.wired.handler().identity();
        Ok(Some(Written { wired, old: Some(old), vouched }))
    }
}
