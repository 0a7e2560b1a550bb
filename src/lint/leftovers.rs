//! Files that look as if they held hooks, and that nothing reads or runs.

use std::{
    collections::HashSet,
    ffi::OsStr,
    path::{Path, PathBuf},
};

use super::{Finding, Machine, Severity, rules::*};
use crate::{
    json::{Document, Member, Node},
    protocol::Event,
    settings::{Scope, Source, Target, companions::InUse},
    shell::{has_script_extension, quote},
    sys::paths,
};

/// From the `.claude` folder.
const NEVER_READ: &[&str] = &[
    "hooks.json",
    "hooks/hooks.json",
    "settings.jsonc",
    "setting.json",
    "config.json",
    "local.settings.json",
    "hooks/settings.json",
];
/// These may be there for another purpose, so they are read only when the client loads no hook at all.
const FURTHER_AFIELD: &[&str] = &[
    "Settings.json",
    "settings.json.txt",
    "settings.json5",
    "settings-local.json",
    "settings_local.json",
    "claude.json",
    ".claude/settings.json",
    "../.claude.json",
    "../.mcp.json",
    "../settings.json",
    "../.config/claude/settings.json",
];

pub fn check(machine: &Machine, scope: Option<Scope>) -> Vec<Finding> {
    let mut targets = Target::all(&machine.view.workspace);
    targets.retain(|target| scope.is_none_or(|scope| scope == target.scope));
    let mut findings: Vec<Finding> = targets
        .iter()
        .filter(|target| target.scope != Scope::Local)
        .flat_map(|target| unread_files(machine, target))
        .collect();
    findings.extend(unwired_scripts(machine, &targets));
    findings
}

fn unread_files(machine: &Machine, target: &Target) -> Vec<Finding> {
    let (view, folder) = (machine.view, paths::folder(&target.settings));
    let local = (target.scope == Scope::User).then_some("settings.local.json");
    let wired = || view.source(&target.settings)?.document.get("hooks").map(Node::to_value);
    let in_file = |name: &str| {
        let path = paths::normalize(&folder.join(name));
        let is_unloaded = path.exists() && view.source(&path).is_none();
        let source = is_unloaded.then(|| Source::open(&view.workspace, target.scope, &path, machine.disk))?;
        // Some people generate their settings from such a file.
        let is_copy =
            wired().zip(source.document.get("hooks")).is_some_and(|(wired, own)| own.equals(&wired));
        unread(&source, folder).filter(|_| !is_copy)
    };
    let further = FURTHER_AFIELD.iter().copied().filter(|_| view.hooks.is_empty()).filter_map(in_file);
    let likely = NEVER_READ.iter().copied().chain(local).filter_map(in_file);
    likely.chain(further.map(|finding| finding.severity(Severity::Warning))).collect()
}

/// The finding about a file that `check` was given by name, if it lies where the client never looks.
pub fn unread_by_name(source: &Source) -> Option<Finding> {
    let folder = source.path.ancestors().take(3).find(|folder| folder.ends_with(".claude"))?;
    NEVER_READ.iter().find(|name| folder.join(name) == source.path)?;
    unread(source, folder)
}

fn unread(source: &Source, folder: &Path) -> Option<Finding> {
    let holds_hooks = |member: &&Member| {
        !member.value.is_vacant() && (&*member.key == "hooks" || Event::exact(&member.key).is_some())
    };
    let key = source.document.root.as_ref()?.members().find(holds_hooks)?;
    let when = if source.path.ends_with("settings.local.json") { " outside your home folder" } else { "" };
    let finding = UNREAD_FILE
        .at(
            source.excerpt(&key.key_span),
            format!("Claude Code never reads hooks from {}{when}", source.shown()),
        )
        .effect("the hooks in it never run")
        .help(format!("move them into {}", source.workspace.show(&folder.join("settings.json"))));
    (!folder.join(".claude-plugin").exists()).then_some(finding)
}

fn unwired_scripts(machine: &Machine, targets: &[Target]) -> Vec<Finding> {
    let view = machine.view;
    let mut folders: Vec<PathBuf> = targets.iter().map(Target::default_scripts).collect();
    for target in targets.iter().filter(|target| target.scope == Scope::Project) {
        let configured = view
            .sidecars
            .iter()
            .filter(|(scope, _)| *scope == Scope::Project)
            .filter_map(|(_, sidecar)| sidecar.scripts_dir.as_ref());
        folders.extend(
            configured
                .map(|folder| target.root().join(folder))
                .chain([target.settings.with_file_name("hooks")]),
        );
    }
    folders.sort();
    folders.dedup();
    let mut scripts: Vec<PathBuf> = folders
        .iter()
        .flat_map(|folder| paths::entries(folder))
        .filter(|path| has_script_extension(paths::file_name(path)))
        .collect();
    if scripts.is_empty() {
        return Vec::new();
    }
    let run: HashSet<&OsStr> =
        view.hooks.iter().flat_map(|hook| hook.command().scripts()).map(|path| path.as_os_str()).collect();
    scripts.retain(|path| !run.contains(path.as_os_str()));
    // Finding out what is sourced means reading every script, so that comes last.
    if !scripts.is_empty() {
        let in_use = InUse::by(view, machine.disk);
        scripts.retain(|path| !in_use.contains(path));
    }
    let finding = |path: PathBuf| {
        let shown = view.workspace.show(&path);
        let finding =
            UNWIRED_SCRIPT.at(Document::default().excerpt(&path, 0..0), format!("no hook runs {shown}"));
        finding.help(format!("wire it with `hookman add EVENT --script {}`, or delete it", quote(&shown)))
    };
    scripts.into_iter().map(finding).collect()
}
