//! De-duplication: of identical hooks that match one occurrence, the client runs the last.

use foldhash::HashMap;

use super::{Hook, Scope, View, Why};
use crate::protocol::{handler, matcher};

impl Hook {
    /// Hooks are compared only with others that have the same key.
    fn duplicate_key(&self) -> (&str, Option<&std::path::Path>, &str) {
        let pool = match (&self.source.owner, &self.source.plugin) {
            (Some(_), _) => Some(self.source.path.as_path()),
            (None, Some(plugin)) => Some(plugin.root.as_path()),
            (None, None) => None,
        };
        (&self.event_name, pool, &self.identity)
    }

    /// A managed hook takes the place of another only if their whole groups are the same.
    fn replaces(&self, earlier: &Self) -> bool {
        (self.scope() == Scope::Managed) == (earlier.scope() == Scope::Managed)
            || handler::same_group(&self.group, &earlier.group)
    }
}

impl View {
    /// Among the hooks that `takes_part`, each one that loses, with the one that it loses to.
    pub fn losers(
        &self,
        takes_part: impl Fn(usize) -> bool,
        wins_over: impl Fn(&Hook, &Hook) -> bool,
    ) -> Vec<(usize, usize)> {
        // The winners with one key form a chain, from the earliest in the view to the latest.
        let mut earliest = HashMap::with_capacity_and_hasher(self.hooks.len(), Default::default());
        let (mut next_winner, mut losers) = (vec![None; self.hooks.len()], Vec::new());
        for (index, hook) in self.hooks.iter().enumerate().rev().filter(|(index, _)| takes_part(*index)) {
            let first: &mut Option<usize> = earliest.entry(hook.duplicate_key()).or_default();
            // The limit keeps thousands of copies with different matchers from costing quadratic time.
            let mut later = std::iter::successors(*first, |&winner| next_winner[winner]).take(64);
            match later.find(|&other| wins_over(&self.hooks[other], hook) && self.hooks[other].replaces(hook))
            {
                Some(winner) => losers.push((index, winner)),
                None => next_winner[index] = first.replace(index),
            }
        }
        losers
    }

    /// Marks the hooks that lose on every occurrence.
    pub(super) fn mark_shadowed(&mut self) {
        let covers = |later: &Hook, hook: &Hook| {
            hook.event.is_some_and(|event| matcher::covers(event, later.matcher(), hook.matcher()))
        };
        for (loser, winner) in self.losers(|index| self.hooks[index].is_live(), covers) {
            self.hooks[loser].why = Some(Why::Shadowed(winner, self.hooks[winner].location()));
        }
    }
}
