//! Whether the programs that a command names are installed.

use super::{Severity, rules::*, site::Site};
use crate::shell::{self, Script, Simple, Word};

/// Whether the command line tests something first, as in `[ -x x ] && x` or `command -v x && x`.
pub fn is_tested_first(script: &Script, index: usize) -> bool {
    let tests =
        |simple: &Simple| matches!(simple.name(), "[" | "test" | "command" | "which" | "type" | "hash");
    script.has(shell::Feature::DoubleBracket) || script.commands[..index].iter().any(tests)
}

pub fn check(site: &mut Site, script: &Script) {
    let changes_path = |simple: &Simple| {
        matches!(simple.name(), "." | "source" | "export" | "eval")
            || simple.assignments.iter().any(|assignment| assignment.name == "PATH")
    };
    for (index, simple) in script.commands.iter().enumerate().take_while(|(_, simple)| !changes_path(simple))
    {
        let program = simple.invocation().map(|invocation| invocation.program);
        let Some(name) = program.filter(|word| !word.raw.contains('$')).and_then(Word::literal) else {
            continue;
        };
        let is_script =
            name.contains('/') && !shell::is_interpreter(name.rsplit('/').next().unwrap_or_default());
        if is_script
            || shell::is_builtin(&name)
            || script.defined.contains(&name)
            || site.machine.has_program(&name)
            || is_tested_first(script, index)
        {
            continue;
        }
        let is_optional = simple.status_dropped || simple.conditional;
        let severity = match shell::is_interpreter(&name) {
            _ if is_optional => Severity::Note,
            true if site.machine.knows_project => Severity::Error,
            _ if site.machine.knows_project => Severity::Warning,
            _ => Severity::Note,
        };
        let finding = PROGRAM_NOT_FOUND
            .at(site.words(&name), format!("`{name}` is not on PATH"))
            .severity(severity)
            .about(&name);
        let effect = match is_optional {
            true => "on this machine that step fails".into(),
            false => site.loss("on this machine the hook fails"),
        };
        return site.report(finding.effect(effect).help("install it, or give its full path"));
    }
}
