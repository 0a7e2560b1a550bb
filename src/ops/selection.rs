//! Which hooks a writing command means.

use std::collections::HashSet;

use crate::{
    error::{Error, Result},
    settings::{Hook, Scope, View, select},
    text::count,
};

const MOST_LISTED: usize = 20;

#[derive(Clone)]
pub struct Selection {
    pub words: Vec<String>,
    /// Takes every hook that a word fits.
    pub all: bool,
    pub scope: Option<Scope>,
    /// Among hooks of one name, those that the command would change are the ones meant.
    pub prefers: fn(&Hook) -> bool,
}

fn not_ours(hook: &Hook) -> Error {
    let help = match (&hook.source.plugin, hook.scope()) {
        (Some(plugin), _) => format!(
            "switch the whole plugin with `claude plugin disable {0}` or `claude plugin enable {0}`",
            plugin.id
        ),
        (None, Scope::Managed) => format!("whoever manages this machine can change {}", hook.source.shown()),
        (None, _) => format!("edit the front matter of {}", hook.source.shown()),
    };
    Error::new(format!(
        "{} is a {} hook, at {}; hookman edits only user, project and local settings",
        hook.name(),
        hook.scope(),
        hook.location()
    ))
    .help(help)
}

fn ambiguous(word: &str, candidates: &[&Hook]) -> Error {
    let mut message = format!("`{word}` fits {}:", count(candidates.len(), "hook"));
    for hook in candidates.iter().take(MOST_LISTED) {
        let (name, scope, matcher) = (hook.name(), hook.scope(), hook.matcher().unwrap_or_default());
        let row =
            format!("\n  {}  {}:{name}  {scope}  {}  {matcher}", hook.id, hook.event_name, hook.location());
        message += row.trim_end();
    }
    if candidates.len() > MOST_LISTED {
        message += "\n  …";
    }
    Error::new(message).help("name one by its id, or add --all to take them all")
}

impl Selection {
    /// The editable hooks that one word fits.
    pub fn candidates<'v>(&self, view: &'v View, word: &str) -> Result<Vec<&'v Hook>> {
        let all = select::named(view, word, self.scope)?;
        let editable: Vec<&Hook> = all.iter().copied().filter(|hook| hook.scope().is_editable()).collect();
        let preferred: Vec<&Hook> = editable.iter().copied().filter(|hook| (self.prefers)(hook)).collect();
        [preferred, editable].into_iter().find(|hooks| !hooks.is_empty()).ok_or_else(|| not_ours(all[0]))
    }

    /// Every hook that the command could be given.
    pub fn eligible<'v>(&self, view: &'v View) -> Vec<&'v Hook> {
        let fits = |hook: &&Hook| {
            hook.scope().is_editable()
                && self.scope.is_none_or(|scope| scope == hook.scope())
                && (self.prefers)(hook)
        };
        view.in_lifecycle_order().into_iter().filter(fits).collect()
    }

    pub fn resolve<'v>(&self, view: &'v View) -> Result<Vec<&'v Hook>> {
        if self.words.is_empty() {
            return Err(Error::new("which hook?")
                .help("name it as `hookman list` shows it: by name, as EVENT:name, or by id"));
        }
        let (mut hooks, mut ids) = (Vec::new(), HashSet::new());
        for word in &self.words {
            let candidates = self.candidates(view, word)?;
            if candidates.len() > 1 && !self.all {
                return Err(ambiguous(word, &candidates));
            }
            hooks.extend(candidates.into_iter().filter(|hook| ids.insert(&hook.id)));
        }
        Ok(hooks)
    }
}
