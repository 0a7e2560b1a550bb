//! What a writing command prints.

use serde_json::{Value, json};

use super::{BOLD, CYAN, DIM, GREEN, RED, Ui, YELLOW};
use crate::{
    change::{FileChange, Plan, Role},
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

impl Ui {
    /// Each file, and the diff of those whose text is worth reading.
    pub fn plan(&self, plan: &Plan, workspace: &Workspace) {
        for file in plan.changes() {
            let name = self.inline(&workspace.show(&file.path)).into_owned();
            let (style, sign, detail) = match (&file.before, &file.after) {
                (None, Some(new)) if file.role == Role::Script => {
                    let lines = count(new.text().lines().count(), "line");
                    (
                        GREEN,
                        '+',
                        if new.is_executable() {
                            format!("  (executable, {lines})")
                        } else {
                            format!("  ({lines})")
                        },
                    )
                }
                (None, _) if file.path.ends_with(".gitattributes") => {
                    (GREEN, '+', "  (keeps line ends LF)".into())
                }
                (None, _) => (GREEN, '+', String::new()),
                (_, None) => (RED, '-', String::new()),
                (Some(old), Some(new)) if old.mode != new.mode => {
                    (YELLOW, '~', format!("  (mode {:o} to {:o})", old.mode, new.mode))
                }
                _ => (YELLOW, '~', String::new()),
            };
            self.line(format_args!(
                "{}{}",
                self.paint(style.bold(), format_args!("{sign} {name}")),
                self.paint(DIM, detail)
            ));
            if file.role == Role::Settings
                || action(file) == "modify"
                || file.role == Role::Sidecar && file.after.is_some()
            {
                self.hunks(file)
                    .into_iter()
                    .for_each(|(style, line)| self.line(format_args!("  {}", self.paint(style, line))));
            }
        }
    }

    /// What was done and what to do next. `number` is the change that was recorded, if any.
    pub fn outcome(&self, proposal: &Proposal, number: Option<u64>) {
        for note in &proposal.plan.notes {
            self.line(format_args!("{} {}", self.paint(CYAN.bold(), "note:"), self.text(note)));
        }
        if number.is_none() && !proposal.plan.is_empty() {
            return self.line(self.paint(BOLD, "Dry run: nothing was written."));
        }
        proposal.outcome.iter().for_each(|sentence| self.line(self.paint(BOLD, self.text(sentence))));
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
        let (files, masked) = (proposal.plan.changes(), |lines: &[String]| {
            lines.iter().map(|line| self.mask(line).into_owned()).collect::<Vec<_>>()
        });
        json!({
            "change": number,
            "summary": masked(&crate::change::summary::lines(&files)),
            "files": files.iter().map(|file| json!({"path": file.path.to_string_lossy(), "action": action(file)})).collect::<Vec<_>>(),
            "diff": self.patch_text(&files, workspace),
            "notes": masked(&proposal.plan.notes),
            "findings": proposal.findings.iter().map(|finding| self.finding_json(finding)).collect::<Vec<_>>(),
        })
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
        if !diff_shown {
            self.plan(&proposal.plan, workspace);
        }
        self.findings(&proposal.findings, workspace);
        self.outcome(proposal, number);
    }
}
