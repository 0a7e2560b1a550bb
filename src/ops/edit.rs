use super::{
    Proposal,
    fields::{Fields, differences},
    rewire::{by_file, describe_all, rewire, title},
    selection::Selection,
    vet::require_valid,
};
use crate::{
    catalog::{Origin, Template, stamp},
    error::{Error, Result},
    settings::{Hook, View, Wired},
    shell::{Script, quote},
    sys::{disk::Disk, paths},
    text::{did_you_mean, listed_code, same_letters},
};

pub struct Request {
    pub selection: Selection,
    pub fields: Fields,
    /// Fields and parameters to take away.
    pub unset: Vec<String>,
}

fn template_of(hook: &Hook) -> Option<Template> {
    let script = hook.script()?;
    let content = Disk::default().head(script, 64 << 10)?;
    let text = content.text();
    // The installed header says what this copy takes, whichever version it is.
    stamp::read(&text).map(|_| Template::parse(paths::file_name(script), &text, Origin::BuiltIn))
}

/// The command with one `NAME=value` prefix set or removed.
fn with_parameter(hook: &Hook, wired: &Wired, name: &str, value: Option<&str>) -> Result<String> {
    let no_template = || {
        Error::new(format!("{} does not run an installed template, so it has no parameters", hook.name()))
            .help("change its whole command with --command")
    };
    let template = template_of(hook).filter(|_| hook.handler.args().is_none()).ok_or_else(no_template)?;
    let parameter = template.parameter(name)?;
    if parameter.required && value.is_none_or(str::is_empty) {
        return Err(Error::new(format!("{} needs the parameter `{name}`", template.name))
            .help(format!("give it another value with --set {name}=…")));
    }
    let text = wired.handler["command"].as_str().unwrap_or_default();
    let script = Script::parse(text).filter(|script| script.commands.len() == 1).ok_or_else(no_template)?;
    let (simple, variable) = (&script.commands[0], parameter.variable());
    let rest = &text[simple.words.first().and_then(|word| word.start).ok_or_else(no_template)?..];
    let mut prefix: Vec<(&str, String)> = simple
        .assignments
        .iter()
        .map(|assignment| (assignment.name.as_str(), assignment.value.raw.clone()))
        .collect();
    match (prefix.iter().position(|(name, _)| *name == variable), value) {
        (Some(index), Some(value)) => prefix[index].1 = quote(value).into_owned(),
        (Some(index), None) => drop(prefix.remove(index)),
        (None, Some(value)) => prefix.push((&variable, quote(value).into_owned())),
        (None, None) => {}
    }
    Ok(prefix.iter().map(|(name, value)| format!("{name}={value} ")).collect::<String>() + rest)
}

fn unset(hook: &Hook, wired: &mut Wired, field: &str) -> Result<()> {
    let mut known: Vec<&str> = hook
        .handler
        .kind()
        .into_iter()
        .flat_map(|kind| kind.field_names())
        .chain(["matcher", "description"])
        .collect();
    known.extend(
        hook.handler
            .0
            .members()
            .chain(hook.group.members())
            .map(|member| &*member.key)
            .filter(|key| *key != "hooks"),
    );
    if template_of(hook).is_some_and(|template| template.parameter(field).is_ok()) {
        wired.handler["command"] = with_parameter(hook, wired, field, None)?.into();
    } else if let Some(&key) = known.iter().find(|key| same_letters(key, field)) {
        if wired.handler.as_object_mut().and_then(|handler| handler.shift_remove(key)).is_none() {
            wired.group.shift_remove(key);
        }
    } else {
        let help = did_you_mean(
            field,
            known.iter().copied(),
            &format!(
                "try {}",
                listed_code(["matcher", "if", "timeout", "async", "on-failure", "description"], "or")
            ),
        );
        return Err(Error::new(format!("{} has no field or parameter `{field}`", hook.name())).help(help));
    }
    Ok(())
}

fn edited(hook: &Hook, request: &Request) -> Result<Wired> {
    let mut wired = hook.wired();
    if !wired.handler.is_object() {
        return Err(Error::new(format!("the handler at {} is not an object", hook.location()))
            .help("remove it, and add it again"));
    }
    request.fields.apply_to(&mut wired)?;
    for (name, value) in &request.fields.parameters {
        wired.handler["command"] = with_parameter(hook, &wired, name, Some(value))?.into();
    }
    request.unset.iter().try_for_each(|field| unset(hook, &mut wired, field))?;
    require_valid(&wired).map(|()| wired)
}

pub fn propose(view: &View, request: &Request, force: bool) -> Result<Proposal> {
    let (hooks, mut proposal) = (request.selection.resolve(view)?, Proposal::new(force));
    let description = if request.unset.iter().any(|field| same_letters(field, "description")) {
        Some("")
    } else {
        request.fields.description.as_deref()
    };
    let edits =
        hooks.iter().map(|hook| Ok((*hook, Some(edited(hook, request)?)))).collect::<Result<Vec<_>>>()?;
    let what = match &edits[..] {
        [(hook, Some(new))] => Some(differences(&hook.wired(), new))
            .filter(|fields| !fields.is_empty())
            .map_or("the description of ".into(), |fields| format!("the {fields} of ")),
        _ => String::new(),
    };
    for (target, edits) in by_file(edits, |(hook, _)| hook) {
        rewire(&mut proposal.plan, &target, &edits)?;
        let written: Vec<(&Wired, Option<&Hook>)> =
            edits.iter().filter_map(|(hook, new)| Some((new.as_ref()?, Some(*hook)))).collect();
        describe_all(
            &mut proposal.plan,
            &target,
            written.iter().filter_map(|(new, _)| Some((*new, description?))),
        )?;
        proposal.vet(&target, &written, view)?;
        let disk = proposal.plan.disk();
        for (hook, new) in edits.iter().filter_map(|(hook, new)| Some((hook, new.as_ref()?))) {
            proposal.carry_consent(hook, &Hook::proposed(&hook.source, new), &disk);
        }
    }
    proposal.outcome.push(match proposal.plan.is_empty() {
        true => format!("{} is already like that.", title(&hooks)),
        false => format!("Changed {what}{}.", title(&hooks)),
    });
    proposal.finished(&view.workspace)
}
