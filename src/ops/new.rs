use std::path::PathBuf;

use super::{
    Proposal,
    add::{Wanted, command_handler, wire},
    fields::Fields,
    install::{install_helpers, occupied, scripts_folder},
};
use crate::{
    catalog::scaffold::{self, CASES_EXTENSION},
    error::{Error, Result},
    protocol::Event,
    settings::Target,
    shell::quote,
};

pub struct Request {
    pub target: Target,
    pub event: &'static Event,
    pub name: String,
    /// Picks the language.
    pub extension: &'static str,
    pub fields: Fields,
    pub folder: Option<PathBuf>,
}

pub fn propose(request: &Request, force: bool) -> Result<Proposal> {
    let Request { target, event, name, fields, .. } = request;
    if !name.starts_with(char::is_alphanumeric)
        || name.contains(|c: char| !c.is_alphanumeric() && c != '-' && c != '_')
    {
        return Err(Error::new(format!("`{name}` cannot be a hook's name"))
            .help("use letters, digits, `-` and `_`, with no extension; --lang picks the language"));
    }
    if !fields.parameters.is_empty() {
        return Err(Error::new("--set is for a template's parameters")
            .help("leave it out, and edit the new script instead"));
    }
    let mut proposal = Proposal::new(force);
    let folder = scripts_folder(&proposal.plan, target, request.folder.as_deref())?;
    let mut vouched = true;
    for (extension, is_script) in [(request.extension, true), (CASES_EXTENSION, false)] {
        let file = scaffold::file(event, name, extension)
            .ok_or_else(|| Error::new(format!("there is no scaffold for {event} in .{extension}")))?;
        let path = folder.join(&file.file_name);
        if proposal.plan.read(&path)?.is_some_and(|present| present.text() != file.text) && !force {
            return Err(occupied(target, &path));
        }
        proposal.plan.write_script(target, &path, file.text.as_bytes(), is_script)?;
        vouched &= install_helpers(&mut proposal.plan, target, &folder, &file, &target.workspace.catalog())?;
    }
    let script = folder.join(format!("{name}.{}", request.extension));
    proposal.warn_if_split(target, &script);
    proposal.hints.push(("edit it", quote(&target.workspace.show(&script)).into_owned()));
    let wanted =
        Wanted::new(event, event.guard.then_some("Bash"), command_handler(target.spell(&script)), fields)?;
    wire(proposal, target, &[wanted], fields.description.as_deref(), vouched)
}
