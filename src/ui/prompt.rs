//! Questions and progress, on a terminal only.

use std::io::{self, IsTerminal};

use dialoguer::{
    Confirm, FuzzySelect, Input, MultiSelect, Select,
    console::Term,
    theme::{ColorfulTheme, SimpleTheme, Theme},
};

use super::{Ui, table::cut};
use crate::{
    error::{Error, Result},
    sys::interrupt,
};

impl Ui {
    pub fn can_prompt(&self) -> bool {
        !self.json && io::stdin().is_terminal() && io::stderr().is_terminal()
    }

    /// Escape and Ctrl-C both end the command, with the cursor back.
    fn ask<T>(&self, question: impl FnOnce(&dyn Theme) -> dialoguer::Result<Option<T>>) -> Result<T> {
        self.flush();
        interrupt::catch();
        let answer =
            if self.color_on_stderr { question(&ColorfulTheme::default()) } else { question(&SimpleTheme) };
        let _ = Term::stderr().show_cursor();
        match answer {
            Ok(Some(answer)) if !interrupt::happened() => Ok(answer),
            Err(dialoguer::Error::IO(error)) if error.kind() != io::ErrorKind::Interrupted => {
                Err(Error::new(format!("cannot ask on this terminal: {error}")))
            }
            _ => Err(Error::interrupted()),
        }
    }

    /// A menu redraws wrongly if an item wraps.
    fn items(&self, items: &[String]) -> Vec<String> {
        let width = usize::from(Term::stderr().size().1).saturating_sub(7).max(20);
        items.iter().map(|item| cut(&self.inline(item), width).into_owned()).collect()
    }

    pub fn choose(&self, prompt: &str, items: &[String]) -> Result<usize> {
        self.ask(|theme| {
            Select::with_theme(theme).with_prompt(prompt).items(self.items(items)).default(0).interact_opt()
        })
    }

    pub fn search(&self, prompt: &str, items: &[String]) -> Result<usize> {
        self.ask(|theme| {
            FuzzySelect::with_theme(theme)
                .with_prompt(prompt)
                .items(self.items(items))
                .default(0)
                .interact_opt()
        })
    }

    pub fn choose_several(&self, prompt: &str, items: &[String]) -> Result<Vec<usize>> {
        let prompt = format!("{prompt} (space marks, enter goes on)");
        self.ask(|theme| {
            MultiSelect::with_theme(theme)
                .with_prompt(prompt)
                .items(self.items(items))
                .report(false)
                .interact_opt()
        })
    }

    pub fn input(&self, prompt: &str, may_be_empty: bool) -> Result<String> {
        self.ask(|theme| {
            Input::with_theme(theme)
                .with_prompt(self.inline(prompt))
                .allow_empty(may_be_empty)
                .interact_text()
                .map(Some)
        })
    }

    pub fn confirm(&self, prompt: &str, default: bool) -> Result<bool> {
        self.ask(|theme| {
            Confirm::with_theme(theme).with_prompt(self.inline(prompt)).default(default).interact_opt()
        })
    }

    /// Text that a question is about, in full, on stderr.
    pub fn show_for_question(&self, text: &str) {
        self.to_stderr(&self.text(text));
    }
}
