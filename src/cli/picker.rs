//! On a terminal, asks which hooks are meant where the command line leaves that open.

use super::Context;
use crate::{
    error::{Error, Result},
    ops::selection::Selection,
    settings::Hook,
};

const WIDEST_COLUMN: usize = 20;

/// One aligned row for each hook. It ends with what the hook runs, since two hooks may share all the rest.
fn labels(hooks: &[&Hook]) -> Vec<String> {
    let cells = |hook: &&Hook| {
        [hook.name(), &hook.event_name, hook.scope().name(), hook.matcher().unwrap_or_default()]
            .map(str::to_owned)
    };
    let rows: Vec<[String; 4]> = hooks.iter().map(cells).collect();
    let widths: [usize; 4] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count().min(WIDEST_COLUMN)).max().unwrap_or_default()
    });
    let label = |(row, hook): (&[String; 4], &&Hook)| {
        let filled = row.iter().zip(widths).filter(|(_, width)| *width > 0);
        filled.map(|(cell, width)| format!("{cell:width$}  ")).collect::<String>() + &hook.handler.summary()
    };
    rows.iter().zip(hooks).map(label).collect()
}

impl Context<'_> {
    pub fn pick(&self, mut selection: Selection, verb: &str) -> Result<Selection> {
        if !self.ui.can_prompt() || selection.all && !selection.words.is_empty() {
            return Ok(selection);
        }
        let view = self.view()?;
        let mut ids = Vec::new();
        for word in &selection.words {
            ids.push(match &selection.candidates(&view, word)?[..] {
                [only] => only.id.clone(),
                several => self.ask_which(several, verb)?,
            });
        }
        if selection.words.is_empty() {
            ids.push(self.ask_which(&selection.eligible(&view), verb)?);
        }
        selection.words = ids;
        Ok(selection)
    }

    /// The id of the hook that the user chooses.
    fn ask_which(&self, hooks: &[&Hook], verb: &str) -> Result<String> {
        if hooks.is_empty() {
            return Err(
                Error::new(format!("there is no hook to {verb}")).help("`hookman list` shows the hooks")
            );
        }
        let hook = hooks[self.ui.search(&format!("Hook to {verb}"), &labels(hooks))?];
        self.picked.borrow_mut().push(format!("{}:{}", hook.event_name, hook.name()));
        Ok(hook.id.clone())
    }
}
