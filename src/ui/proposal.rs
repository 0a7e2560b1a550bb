//! What a writing command prints.

use serde_json::{Value, json};

use super::{BOLD, CYAN, DIM, GREEN, RED, Ui, YELLOW, table::wrap};
use crate::{
    change::{FileChange, Plan, Role, summary},
    ops::Proposal,
    settings::Workspace,
    text::count,
};

fn action(file: &FileChange) -> &'static str {
    match (&file.before, &file.after) {
        (None, _) => "create",
        (_, None) => "delete",
        _ => "modify",
    }
}

/// What follows the file's name.
fn detail(file: &FileChange) -> String {
    match (&file.before, &file.after) {
        (None, Some(new)) if file.role == Role::Script => {
            let executable = if new.is_executable() { "executable, " } else { "" };
            format!("  ({executable}{})", count(new.text().lines().count(), "line"))
        }
        (None, _) if file.path.ends_with(".gitattributes") => "  (keeps line ends LF)".into(),
        (Some(old), Some(new)) if old.mode != new.mode => {
            format!("  (mode {:o} to {:o})", old.mode, new.mode)
        }
        _ => String::new(),
    }
}

fn is_worth_reading(file: &FileChange) -> bool {
    file.role == Role::Settings
        || file.after.is_some() && (file.before.is_some() || file.role == Role::Sidecar)
}

impl Ui {
    /// Each file, and the diff of those whose text is worth reading.
    pub fn plan(&self, plan: &Plan, workspace: &Workspace) {
        for file in plan.changes() {
            let (style, sign) = match (&file.before, &file.after) {
                (None, _) => (GREEN, '+'),
                (_, None) => (RED, '-'),
                _ => (YELLOW, '~'),
            };
            let name = format!("{sign} {}", self.inline(&workspace.show(&file.path)));
            self.line(format_args!("{}{}", self.paint(style.bold(), name), self.paint(DIM, detail(file))));
            if is_worth_reading(file) {
                for (style, line) in self.hunks(file) {
                    self.line(format_args!("  {}", self.paint(style, line)));
                }
            }
        }
    }

    /// All that the user needs in order to judge a proposal.
    pub fn preview(&self, proposal: &Proposal, workspace: &Workspace) {
        self.plan(&proposal.plan, workspace);
        self.findings(&proposal.findings, workspace);
        proposal.warnings.iter().for_each(|warning| self.warn(warning));
    }

    /// On a terminal it breaks between words, and its lines align after the label.
    fn plan_note(&self, note: &str) {
        let (label, text) = ("note:", self.text(note));
        let room = self.width.map_or(usize::MAX, |screen| screen.saturating_sub(label.len() + 1).max(30));
        let text = wrap(&text, room).join(&format!("\n{:1$} ", "", label.len()));
        self.line(format_args!("{} {text}", self.paint(CYAN.bold(), label)));
    }

    /// What was done and what to do next. `number` is the change that was recorded, if any.
    pub fn outcome(&self, proposal: &Proposal, number: Option<u64>) {
        for note in &proposal.plan.notes {
            self.plan_note(note);
        }
        if number.is_none() && !proposal.plan.is_empty() {
            return self.line(self.paint(BOLD, "Dry run: nothing was written."));
        }
        proposal.outcome.iter().for_each(|sentence| self.paragraph(0, BOLD, &self.text(sentence)));
        if number.is_none() && !proposal.outcome.is_empty() {
            self.line("Nothing changed.");
        }
        let width = proposal.hints.iter().map(|(label, _)| label.len() + 1).max().unwrap_or_default();
        for (label, command) in &proposal.hints {
            self.line(format_args!(
                "  {}  {}",
                self.paint(DIM, format_args!("{:width$}", format!("{label}:"))),
                self.inline(command)
            ));
        }
    }

    pub fn proposal_json(&self, proposal: &Proposal, number: Option<u64>, workspace: &Workspace) -> Value {
        let files = proposal.plan.changes();
        let masked = |lines: &[String]| lines.iter().map(|line| self.mask(line)).collect::<Value>();
        let entry = |file: &&FileChange| json!({"path": file.path.to_string_lossy(), "action": action(file)});
        json!({
            "change": number,
            "summary": masked(&summary::lines(&files)),
            "files": files.iter().map(entry).collect::<Value>(),
            "diff": self.patch_text(&files, workspace),
            "notes": masked(&proposal.plan.notes),
            "warnings": masked(&proposal.warnings),
            "next": proposal.hints.iter().map(|(_, command)| self.mask(command)).collect::<Vec<_>>(),
            "findings": proposal.findings.iter().map(|finding| self.finding_json(finding)).collect::<Vec<_>>(),
        })
    }

    /// The scripts that `update` left alone, each with what it would have done.
    pub fn edited_json(&self, files: &[&FileChange], workspace: &Workspace) -> Value {
        let entry = |file: &&FileChange| {
            let diff = self.patch_text(&[file], workspace);
            json!({"path": file.path.to_string_lossy(), "diff": diff})
        };
        files.iter().map(entry).collect()
    }

    /// `diff_shown` says that the user has already seen the plan, in order to confirm it.
    pub fn proposal(
        &self,
        proposal: &Proposal,
        number: Option<u64>,
        workspace: &Workspace,
        diff_shown: bool,
    ) {
        if self.json {
            return self.print_json(&self.proposal_json(proposal, number, workspace));
        }
        match diff_shown {
            true => self.findings(&proposal.findings, workspace),
            false => self.preview(proposal, workspace),
        }
        self.outcome(proposal, number);
    }
}
