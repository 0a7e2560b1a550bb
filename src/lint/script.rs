//! The scripts that a command runs.

use std::path::Path;

use super::{
    Finding, Fix, Rule, Severity, program::is_tested_first, rules::*, script_file::ScriptFile, site::Site,
};
use crate::{
    settings::{Call, Scope},
    shell::{self, quote},
    sys::{paths, platform},
    text::Excerpt,
};

pub fn check(site: &mut Site) {
    for call in &site.hook.command().calls {
        let Some(path) = call.path.as_deref() else { continue };
        let script = CalledScript { site, call, path };
        let finding = match site.script(path) {
            Some(file) => script.unfit(&file),
            None => script.missing(),
        };
        site.findings.extend(finding.map(|finding| finding.about(path)));
    }
}

/// The program that reads the script: the one on the command line, the shebang's, or else the shell.
fn interpreter<'a>(call: &'a Call, file: &'a ScriptFile) -> &'a str {
    let by_shebang = || file.shebang.as_deref()?.rsplit('/').next();
    call.interpreter.as_deref().or_else(by_shebang).unwrap_or("sh")
}

pub fn runs_under_shell(call: &Call, file: &ScriptFile) -> bool {
    let program = interpreter(call, file);
    shell::is_shell(program) || matches!(program, "." | "source")
}

/// One script, as one hook calls it.
struct CalledScript<'a> {
    site: &'a Site<'a>,
    call: &'a Call,
    path: &'a Path,
}

impl CalledScript<'_> {
    fn excerpt(&self) -> Excerpt {
        self.site.words(self.site.hook.command().word(self.call).map_or("", |word| &word.raw))
    }

    fn finding(&self, rule: &'static Rule, problem: &str) -> Finding {
        rule.at(self.excerpt(), format!("the script {} {problem}", self.site.show(self.path)))
            .effect(self.site.loss("the hook fails each time"))
    }

    /// Someone else's settings must not make `--fix` change files outside their own folder.
    fn may_repair(&self) -> bool {
        let source = &self.site.hook.source;
        let root = source.plugin.as_ref().map_or(&source.workspace.project, |plugin| &plugin.root);
        !self.site.is_shared() || paths::real(self.path).starts_with(paths::real(root))
    }

    fn missing(&self) -> Option<Finding> {
        let Self { site, call, path } = *self;
        let (hook, command) = (site.hook, site.hook.command());
        let tolerated = command.simple(call)?.status_dropped;
        let in_project = || call.floats || hook.handler.summary().contains("CLAUDE_PROJECT_DIR");
        let of_other_projects = match hook.scope() {
            Scope::User => call.floats || tolerated && in_project(),
            Scope::Plugin => in_project() && !hook.handler.summary().contains("CLAUDE_PLUGIN_ROOT"),
            _ => false,
        };
        let is_explained =
            site.findings.iter().any(|finding| finding.rule == HOME_PATH && finding.is_error());
        if !site.machine.knows_project
            || of_other_projects
            || is_explained
            || is_tested_first(command.script.as_ref()?, call.command)
            || path.is_file()
            || call.interpreter.as_deref() == Some("node") && path.with_added_extension("js").is_file()
            || path.is_dir() && call.interpreter.is_some()
        {
            return None;
        }
        let finding = self
            .finding(SCRIPT_MISSING, if path.is_dir() { "is a folder" } else { "does not exist" })
            .help("create it, or correct the path");
        // These interpreters exit with 2 when they cannot open the script.
        let exits_two =
            call.interpreter.as_ref().is_some_and(|name| name == "sh" || name.starts_with("python"));
        Some(match site.event.name {
            _ if tolerated => finding.effect("that part of the hook never runs"),
            "PreToolUse" if exits_two => {
                finding.effect("the interpreter exits with 2, so Claude Code refuses every call")
            }
            "UserPromptSubmit" if exits_two => {
                finding.effect("the interpreter exits with 2, so Claude Code rejects every prompt")
            }
            _ => finding,
        })
    }

    fn unfit(&self, file: &ScriptFile) -> Option<Finding> {
        let direct = self.call.interpreter.is_none();
        if direct && !file.executable {
            let help = format!("run `chmod +x {}`", quote(&self.site.show(self.path)));
            let fix = self.may_repair().then(|| Fix::MakeExecutable(self.path.into()));
            return Some(self.finding(SCRIPT_NOT_EXECUTABLE, "is not executable").help(help).fix(fix));
        }
        if file.binary || !direct && !runs_under_shell(self.call, file) {
            return None;
        }
        if file.has_crlf && platform::HAS_MODES {
            let fix = self.may_repair().then(|| Fix::UnixLineEnds(self.path.into()));
            return Some(self.finding(SCRIPT_CRLF, "has CRLF line ends").help("convert them to LF").fix(fix));
        }
        let bashism = (interpreter(self.call, file) == "sh").then(|| file.bashism()).flatten();
        let first_line = match &file.shebang {
            _ if !direct => None,
            Some(program) => self.absent_interpreter(program),
            None if paths::extension(self.path) == "cmd" => None,
            None => Some(self.no_shebang(file, bashism.is_some())),
        };
        first_line.or_else(|| Some(self.needs_bash(bashism?)))
    }

    fn absent_interpreter(&self, program: &str) -> Option<Finding> {
        let is_path = program.contains('/');
        if is_path && !platform::HAS_MODES || self.site.machine.has_program(program) {
            return None;
        }
        let problem = match is_path {
            true => format!("needs the interpreter {program}, which is not found"),
            false => format!("needs the interpreter `{program}`, which is not on PATH"),
        };
        Some(self.finding(PROGRAM_NOT_FOUND, &problem).help("install it, or correct the shebang"))
    }

    fn no_shebang(&self, file: &ScriptFile, has_bashism: bool) -> Finding {
        let problem =
            if file.has_bom { "has a byte order mark before its shebang" } else { "has no shebang" };
        let finding =
            self.finding(SCRIPT_NO_SHEBANG, problem).help("start it with a line such as `#!/bin/sh`");
        let is_sh =
            matches!(paths::extension(self.path), "sh" | "") && !has_bashism && !file.is_another_language();
        match is_sh && !self.site.is_exec_form() {
            true => finding.severity(Severity::Note).effect("/bin/sh runs it, whatever it was written for"),
            false => finding,
        }
    }

    fn needs_bash(&self, construct: &str) -> Finding {
        let shown = self.site.show(self.path);
        let message = format!("{shown} uses {construct}, which is bash syntax, but runs under /bin/sh");
        let help = match self.call.interpreter {
            None => "start it with `#!/usr/bin/env bash`",
            Some(_) => "run it with `bash`",
        };
        // The script may never reach that line.
        under_sh(self.site, self.excerpt(), message, construct).severity(Severity::Warning).help(help)
    }
}

pub fn under_sh(site: &Site, excerpt: Excerpt, message: String, construct: &str) -> Finding {
    let finding = BASH_SYNTAX.at(excerpt, message);
    match platform::shell_is_bash() {
        true => finding
            .severity(Severity::Warning)
            .effect("the hook fails where /bin/sh is dash, as on Debian and Ubuntu"),
        false if construct.contains("&>") => finding
            .severity(Severity::Warning)
            .effect("the command runs in the background, and its exit status is lost"),
        false => finding.effect(site.loss("the hook fails")),
    }
}
