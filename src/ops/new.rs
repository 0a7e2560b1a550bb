//! `new`: starts a script and its cases from a scaffold, and wires it.

use std::path::PathBuf;

use super::{
    Proposal,
    fields::Fields,
    install::{install_helpers, put_new, scripts_folder},
    share,
    wire::{Wanted, command_handler, wire},
};
use crate::{
    catalog::scaffold::{self, CASES_EXTENSION},
    error::{Error, Result},
    protocol::Event,
    settings::Target,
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

fn require_plain(name: &str) -> Result<()> {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_');
    match is_plain && name.starts_with(char::is_alphanumeric) {
        true => Ok(()),
        false => Err(Error::new(format!("`{name}` cannot be a hook's name"))
            .help("use letters, digits, `-` and `_`, with no extension; --lang picks the language")),
    }
}

pub fn propose(request: &Request, force: bool) -> Result<Proposal> {
    let Request { target, event, name, fields, .. } = request;
    require_plain(name)?;
    fields.refuse_parameters("leave it out, and edit the new script instead")?;
    let scaffold = |extension| {
        scaffold::file(event, name, extension)
            .ok_or_else(|| Error::new(format!("there is no scaffold for {event} in .{extension}")))
    };
    let (code, cases) = (scaffold(request.extension)?, scaffold(CASES_EXTENSION)?);

    let mut proposal = Proposal::new(force);
    let plan = &mut proposal.plan;
    let folder = scripts_folder(plan, target, request.folder.as_deref())?;
    let script = folder.join(&code.file_name);
    put_new(plan, target, &script, code.text.as_bytes(), true)?;
    put_new(plan, target, &folder.join(&cases.file_name), cases.text.as_bytes(), false)?;
    let vouched = install_helpers(plan, target, &folder, &code, &target.workspace.catalog())?;
    proposal.warn_if_split(target, &script);
    proposal.hints.push(("edit it", share::word(&script, &share::shell_folder(&target.workspace))));

    let handler = command_handler(target.spell(&script));
    let wanted = Wanted { vouched, ..Wanted::new(event, event.guard.then_some("Bash"), handler, fields)? };
    wire(proposal, target, &[wanted], fields.description.as_deref())
}
