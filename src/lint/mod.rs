//! Finds faults without running anything. The rules read the loader's results, and repeat none of its logic.

mod code;
mod command;
mod entry;
mod file;
mod finding;
mod git;
mod guard;
mod leftovers;
mod location;
mod machine;
mod matching;
mod misplaced;
mod payload;
mod program;
mod quoting;
pub mod rules;
mod script;
mod script_file;
mod secret;
mod site;
mod stdio;
mod variables;

use std::collections::HashSet;

pub use code::objects;
pub use file::{finding as of_fault, findings as of_source};
pub use finding::{Finding, Fix, Rule, Severity};
pub use guard::ONLY_TWO_BLOCKS;
pub use machine::Machine;
pub use secret::is_in as holds_secret;
use site::Site;
pub use stdio::STDIO_PATHS;
pub use variables::refused_placeholder;

use crate::settings::{Hook, Scope, Source, Why};

/// The findings about one hook. A fault in its file or its fields is the file's finding, not the hook's.
pub fn of_hook(hook: &Hook, machine: &Machine) -> Vec<Finding> {
    let Some(event) = hook.event.filter(|_| hook.handler.0.is_object()) else { return Vec::new() };
    let mut site = Site::new(hook, event, machine);
    matching::check(&mut site);
    entry::check(&mut site);
    secret::check(&mut site);
    // Where the command itself is wrong, the paths that it seems to name mean nothing.
    if command::check(&mut site)
        && let Some(script) = &hook.command().script
    {
        program::check(&mut site, script);
        location::check(&mut site, script);
        script::check(&mut site);
        guard::check(&mut site);
        stdio::check(&mut site, script);
        payload::check(&mut site);
    }
    site.findings
}

/// Whether the hook can refuse or export variables, in which case the text that it prints is only a log.
pub fn has_other_work(hook: &Hook, machine: &Machine) -> bool {
    let Some(event) = hook.event else { return false };
    let site = Site::new(hook, event, machine);
    const ENV_FILE: &str = "CLAUDE_ENV_FILE";
    site.can_refuse()
        || site.inline_code().any(|code| code.contains(ENV_FILE))
        || site.scripts.iter().any(|(_, file)| file.mentions(ENV_FILE))
}

/// Takes each finding as it is made, so that the caller need not keep them all.
pub type Sink<'a> = &'a mut dyn FnMut(Finding);

/// The findings about the files in the view, and the hooks in them.
fn of_files(machine: &Machine, scope: Option<Scope>, sink: Sink) {
    let view = machine.view;
    let in_scope = |source: &Source| scope.is_none_or(|scope| scope == source.scope);
    let in_play = |source: &Source| {
        let is_enabled = source.plugin.as_ref().is_none_or(|plugin| plugin.enabled_by.is_some());
        in_scope(source) && (is_enabled || view.sources.len() == 1)
    };
    for source in view.sources.iter().filter(|source| in_play(source)) {
        of_source(source).chain(variables::literal_path(source)).for_each(&mut *sink);
        if source.scope == Scope::Project {
            secret::in_env(source).into_iter().for_each(&mut *sink);
        }
    }
    let switches = view.switches.iter().filter(|switch| in_scope(&switch.source));
    switches.filter_map(|switch| file::switched_off(view, switch)).for_each(&mut *sink);
    let mut causes = HashSet::new();
    let is_checked = |hook: &&Hook| in_play(&hook.source) && !matches!(hook.why, Some(Why::Disabled(_)));
    let of_hooks = view.hooks.iter().filter(is_checked).flat_map(|hook| of_hook(hook, machine));
    of_hooks.filter(|finding| causes.insert(finding.cause())).for_each(sink);
}

/// The findings about a view of one file, which `check` was given by name.
pub fn of_named_file(machine: &Machine, sink: Sink) {
    match machine.view.sources.first().and_then(|source| leftovers::unread_by_name(source)) {
        Some(unread) => sink(unread),
        None => of_files(machine, None, sink),
    }
}

/// The findings about the files, and about the project around them.
pub fn of_project(machine: &Machine, scope: Option<Scope>, sink: Sink) {
    of_files(machine, scope, sink);
    leftovers::check(machine, scope).into_iter().chain(git::check(machine, scope)).for_each(sink);
}
