//! Finds faults without running anything. The rules read the loader's results, and repeat none of its logic.

mod command;
mod entry;
mod file;
mod finding;
mod git;
mod leftovers;
mod location;
mod machine;
mod matching;
mod payload;
mod program;
mod quoting;
pub mod rules;
mod script;
mod script_file;
mod secret;
mod site;
mod variables;

use std::collections::HashSet;

pub use file::{finding as of_fault, findings as of_source};
pub use finding::{Finding, Fix, Rule, Severity};
pub use machine::Machine;
pub use payload::STDIO_PATHS;
pub use secret::is_in as holds_secret;
use site::Site;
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
        payload::check(&mut site);
    }
    site.findings
}

/// The findings about the files in the view, and the hooks in them.
fn of_files(machine: &Machine, scope: Option<Scope>) -> Vec<Finding> {
    let view = machine.view;
    let in_scope = |other: Scope| scope.is_none_or(|scope| scope == other);
    let in_use = |source: &Source| {
        source.plugin.as_ref().is_none_or(|plugin| plugin.enabled_by.is_some()) || view.sources.len() == 1
    };
    let mut findings: Vec<Finding> = view
        .sources
        .iter()
        .filter(|source| in_scope(source.scope) && in_use(source))
        .flat_map(|source| of_source(source))
        .collect();
    findings.extend(
        view.switches
            .iter()
            .filter(|switch| in_scope(switch.source.scope))
            .filter_map(|switch| file::switched_off(view, switch)),
    );
    findings.extend(
        view.sources
            .iter()
            .filter(|source| source.scope == Scope::Project && in_scope(source.scope))
            .flat_map(|source| secret::in_env(source)),
    );
    let mut causes = HashSet::new();
    for hook in view.hooks.iter().filter(|hook| {
        in_scope(hook.scope()) && in_use(&hook.source) && !matches!(hook.why, Some(Why::Disabled(_)))
    }) {
        findings.extend(of_hook(hook, machine).into_iter().filter(|finding| causes.insert(finding.cause())));
    }
    findings
}

/// The findings about a view of one file, which `check` was given by name.
pub fn of_named_file(machine: &Machine) -> Vec<Finding> {
    let unread = machine.view.sources.first().and_then(|source| leftovers::unread_by_name(source));
    unread.map_or_else(|| of_files(machine, None), |finding| vec![finding])
}

/// The findings about the files, and about the project around them.
pub fn of_project(machine: &Machine, scope: Option<Scope>) -> Vec<Finding> {
    let mut findings = of_files(machine, scope);
    findings.extend(leftovers::check(machine, scope));
    findings.extend(git::check(machine, scope));
    findings
}
