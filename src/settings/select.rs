//! Finds hooks by what the user calls them: a name, `EVENT:name`, or an id.

use super::{Hook, Scope, View};
use crate::{
    error::{Error, Result},
    sys::paths,
    text::{did_you_mean, same_letters},
};

impl Hook {
    pub fn answers_to(&self, word: &str) -> bool {
        let is_named = |name: &str| {
            self.name() == name
                || name.contains('.') && self.script().is_some_and(|script| paths::file_name(script) == name)
        };
        let qualified = word.split_once(':').filter(|(event, _)| same_letters(event, &self.event_name));
        self.id == word
            || is_named(word)
            || qualified.is_some_and(|(_, name)| is_named(name) || name == self.id)
    }
}

/// The hooks that `word` stands for. There is at least one.
pub fn named<'v>(view: &'v View, word: &str, scope: Option<Scope>) -> Result<Vec<&'v Hook>> {
    let all: Vec<&Hook> = match view.hooks.iter().find(|hook| hook.id == word) {
        Some(hook) => vec![hook],
        None => view.hooks.iter().filter(|hook| hook.answers_to(word)).collect(),
    };
    let in_scope: Vec<&Hook> =
        all.iter().copied().filter(|hook| scope.is_none_or(|scope| hook.scope() == scope)).collect();
    match (scope, all.first()) {
        _ if !in_scope.is_empty() => Ok(in_scope),
        (Some(scope), Some(other)) => {
            Err(Error::new(format!("there is no hook `{word}` in the {scope} scope"))
                .help(format!("there is one in the {} scope", other.scope())))
        }
        _ => {
            let name = word.rsplit(':').next().unwrap_or(word);
            let help = match view.hooks.iter().find(|hook| hook.name() == name) {
                Some(other) => format!("did you mean `{}:{name}`?", other.event_name),
                None => did_you_mean(
                    name,
                    view.hooks.iter().map(Hook::name),
                    "`hookman list` shows the names and ids",
                ),
            };
            Err(Error::new(format!("there is no hook `{word}`")).help(help))
        }
    }
}
