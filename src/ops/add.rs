//! `add`: works out the hooks and files that a template, a script or a handler calls for.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::{
    Proposal,
    fields::Fields,
    install::{command_for, copy_in, install, interpreter, scripts_folder},
    wire::{Wanted, command_handler, wire},
};
use crate::{
    catalog::Origin,
    error::{Error, Result},
    protocol::Event,
    settings::{Scope, Target},
    sys::paths,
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

pub fn propose(request: &Request, force: bool) -> Result<Proposal> {
    let mut proposal = Proposal::new(force);
    let wanted = match &request.what {
        What::Template(name) => request.template(&mut proposal, name)?,
        What::Script(path) => vec![request.script(&mut proposal, path)?],
        What::Handler(handler) => vec![request.handler(handler)?],
    };
    wire(proposal, &request.target, &wanted, request.fields.description.as_deref())
}

impl Request {
    fn template(&self, proposal: &mut Proposal, name: &str) -> Result<Vec<Wanted>> {
        let (target, catalog) = (&self.target, self.target.workspace.catalog());
        let template = catalog.get(name)?;
        let events = match self.event {
            Some(event) => template.require_fit(event).map(|()| vec![event])?,
            None => template.default_events()?,
        };
        let folder = scripts_folder(&proposal.plan, target, self.folder.as_deref())?;
        let script = folder.join(&template.file_name);
        let command = template.prefix(&self.fields.parameters)?
            + &command_for(target, &script, template.text.as_bytes());
        let vouched = install(&mut proposal.plan, target, &script, template, &catalog)?;
        proposal.warn_if_split(target, &script);
        for other in catalog.namesakes(template).filter(|_| name == template.name) {
            let whose = if template.origin == Origin::User { "your own" } else { "the built-in" };
            proposal.plan.note(format!("This is {whose} {name}; `{}` is another.", other.qualified_name()));
        }
        let want = |event| {
            let mut handler = command_handler(command.clone());
            handler.extend(template.handler_fields(event));
            Ok(Wanted { vouched, ..Wanted::new(event, template.matcher(event), handler, &self.fields)? })
        };
        events.into_iter().map(want).collect()
    }

    /// Wires a script where it is. One from outside the project is copied in, since teammates need it too.
    fn script(&self, proposal: &mut Proposal, path: &Path) -> Result<Wanted> {
        let (event, target, project) = (self.own_event()?, &self.target, &self.target.workspace.project);
        let mut script = paths::normalize(&target.workspace.cwd.join(path));
        if !script.starts_with(project) && paths::real(&script).starts_with(project) {
            script = paths::real(&script);
        }
        let content = proposal.plan.read(&script)?.ok_or_else(|| {
            Error::new(format!("the script {} does not exist", path.display()))
                .help("check the path, or start one with `hookman new EVENT NAME`")
        })?;
        if self.folder.is_some() || target.scope == Scope::Project && !script.starts_with(project) {
            let folder = scripts_folder(&proposal.plan, target, self.folder.as_deref())?;
            script = copy_in(&mut proposal.plan, target, &script, &folder)?;
        }
        if interpreter(&script, &content.bytes).is_none() {
            proposal.plan.make_executable(target, &script)?;
        }
        proposal.warn_if_split(target, &script);
        Wanted::new(event, None, command_handler(command_for(target, &script, &content.bytes)), &self.fields)
    }

    fn handler(&self, handler: &Map<String, Value>) -> Result<Wanted> {
        if self.folder.is_some() {
            return Err(Error::new("--dir says where to install a script, and this hook installs none")
                .help("leave it out, or give a template or --script"));
        }
        if handler.get("prompt").and_then(Value::as_str).is_some_and(|prompt| prompt.trim().is_empty()) {
            return Err(
                Error::new("the prompt is empty").help("write the question that the model should decide")
            );
        }
        let mut wanted = Wanted::new(self.own_event()?, None, handler.clone(), &self.fields)?;
        // A hook that is already there keeps its own spelling of the command.
        wanted.explicit = wanted.wired.handler.as_object().cloned().unwrap_or_default();
        wanted.explicit.retain(|field, _| field != "command" && field != "args");
        Ok(wanted)
    }

    /// The event of a hook that is no template, and so has neither events of its own nor parameters.
    fn own_event(&self) -> Result<&'static Event> {
        self.fields.refuse_parameters("put NAME=value before the command instead")?;
        self.event.ok_or_else(|| {
            Error::new("which event is this hook for?").help(
                "name it first, as in `hookman add PreToolUse --command …`; `hookman list --events` shows them all",
            )
        })
    }
}
