//! `list` and `explain`.

use std::{borrow::Cow, collections::HashMap, ffi::OsStr};

use super::{
    BOLD, CYAN, DIM, GREEN, PLAIN, RED, Ui, YELLOW,
    table::{Cell, Columns},
};
use crate::{
    protocol::{EVENTS, reach::Reach},
    settings::{Hook, Source, State, View},
    text::{count, first_line},
};

/// Below this width the file is named once, in a legend, and each row gives only the line.
const WIDE: usize = 120;

fn mark(state: State) -> (anstyle::Style, &'static str) {
    match state {
        State::Active => (GREEN, "●"),
        State::Conditional => (CYAN, "◐"),
        State::Disabled => (DIM, "○"),
        State::Shadowed => (DIM, "="),
        State::Ignored => (RED, "✗"),
    }
}

/// Many hooks share a few files.
#[derive(Default)]
struct FileNames<'v>(HashMap<&'v OsStr, String>);

impl<'v> FileNames<'v> {
    fn get(&mut self, ui: &Ui, source: &'v Source) -> &str {
        self.0.entry(source.path.as_os_str()).or_insert_with(|| ui.inline(&source.shown()).into_owned())
    }
}

impl Ui {
    fn is_narrow(&self) -> bool {
        self.width.is_some_and(|width| width < WIDE)
    }

    /// The cells that say which hook this is.
    fn identify<'v>(
        &self,
        hook: &'v Hook,
        (style, symbol): (anstyle::Style, &str),
        names: &mut FileNames<'v>,
    ) -> Vec<Cell<'v>> {
        let file = names.get(self, hook.holder());
        let (scope, place) = match self.is_narrow() {
            true if hook.parked_in.is_some() => (hook.scope().name().into(), String::new()),
            true => (format!("{}:{}", hook.scope(), hook.line()).into(), String::new()),
            false => (hook.scope().name().into(), format!("{file}:{}", hook.line())),
        };
        let filter: Cow<str> =
            match (hook.matcher().filter(|matcher| !matcher.is_empty()), hook.handler.condition()) {
                (Some(matcher), Some(rule)) if !rule.starts_with(matcher) => {
                    self.inline(&format!("{matcher} if {rule}")).into_owned().into()
                }
                (_, Some(text)) | (Some(text), None) => self.inline(text),
                (None, None) => "".into(),
            };
        let mut cells = Vec::with_capacity(6);
        cells.extend([
            (style, format!("{symbol} {}", self.inline(hook.name())).into()),
            (DIM, hook.id.as_str().into()),
            (PLAIN, scope),
            (DIM, place.into()),
            (YELLOW, filter),
        ]);
        cells
    }

    fn hook_columns(&self, rows: &[Vec<Cell>]) -> Columns {
        let caps = if self.is_narrow() { [20, 6, 13, 0, 16] } else { [28, 6, 7, 40, 24] };
        Columns::fit(rows.iter().map(Vec::as_slice), &caps)
    }

    fn legend(&self, hooks: &[&Hook]) {
        let mut files: Vec<&Source> = hooks.iter().map(|hook| &*hook.source).collect();
        files.sort_by_key(|source| (source.scope as u8, source.path.as_os_str()));
        files.dedup_by_key(|source| source.path.as_os_str());
        if self.is_narrow() && !files.is_empty() {
            self.line("");
            files.iter().for_each(|source| {
                self.line(
                    self.paint(DIM, format_args!("{:8} {}", source.scope, self.inline(&source.shown()))),
                )
            });
        }
    }

    fn whole_handler(&self, hook: &Hook) {
        let mut fields = hook.wired().group;
        fields.extend(
            hook.handler
                .0
                .to_value()
                .as_object()
                .cloned()
                .unwrap_or_else(|| [("handler".to_owned(), hook.handler.0.to_value())].into_iter().collect()),
        );
        if self.is_narrow() {
            self.line(format_args!("      {} {}", self.paint(DIM, "file:"), self.inline(&hook.location())));
        }
        for (key, value) in fields {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            // Header values are masked by the key above them.
            let text = self.inline(&format!("{key}: {text}")).into_owned();
            let (key, value) = text.split_once(": ").unwrap_or((&text, ""));
            self.line(format_args!("      {} {value}", self.paint(DIM, format_args!("{key}:"))));
        }
    }

    pub fn hook_list(&self, hooks: &[&Hook], verbose: bool) {
        let mut names = FileNames::default();
        let mut descriptions = Descriptions::default();
        let mut rows: Vec<Vec<Cell>> =
            hooks.iter().map(|hook| self.identify(hook, mark(hook.state()), &mut names)).collect();
        let columns = self.hook_columns(&rows);
        for (index, (hook, row)) in hooks.iter().zip(&mut rows).enumerate() {
            if index == 0 || hooks[index - 1].event_name != hook.event_name {
                self.line(self.paint(BOLD, self.inline(&hook.event_name)));
            }
            let doubt = hook
                .dead_ends
                .iter()
                .find(|dead_end| matches!(dead_end.reach, Reach::Doubtful | Reach::Partly));
            let (style, reason) = match (hook.reason(), hook.state()) {
                (Some(reason), State::Conditional) => (CYAN, Some(reason)),
                (Some(reason), state) => {
                    (mark(state).0, Some(format!("{}: {reason}", format!("{state:?}").to_lowercase())))
                }
                (None, _) => (YELLOW, doubt.map(|doubt| doubt.message.clone())),
            };
            let description = descriptions
                .of(hook)
                .unwrap_or_else(|| first_line(&self.mask(&hook.handler.summary())).to_owned());
            row.push((PLAIN, self.inline(&description).into_owned().into()));
            self.row("  ", &columns, row);
            reason.into_iter().for_each(|reason| self.paragraph(6, style, &self.inline(&reason)));
            if verbose {
                self.whole_handler(hook);
            }
        }
        self.legend(hooks);
    }

    pub fn explanation(&self, answers: &[(&Hook, (bool, String))], heading: &str) {
        let firing = answers.iter().filter(|(_, (fires, _))| *fires).count();
        let verb = if firing == 1 { "fires" } else { "fire" };
        self.line(format_args!(
            "{}: {firing} of {} {verb}",
            self.paint(BOLD, self.inline(heading)),
            count(answers.len(), "hook")
        ));
        let mut names = FileNames::default();
        let rows: Vec<Vec<Cell>> = answers
            .iter()
            .map(|(hook, (fires, _))| {
                self.identify(hook, if *fires { (GREEN, "●") } else { (DIM, "○") }, &mut names)
            })
            .collect();
        let columns = self.hook_columns(&rows);
        for ((_, (fires, why)), row) in answers.iter().zip(&rows) {
            self.row("  ", &columns, row);
            self.paragraph(
                6,
                if *fires { GREEN } else { PLAIN },
                &format!("{}: {}", if *fires { "fires" } else { "does not fire" }, self.inline(why)),
            );
        }
        self.legend(&answers.iter().map(|(hook, _)| *hook).collect::<Vec<_>>());
    }

    /// Void files whose hooks cannot say so themselves, because none was found in them.
    pub fn void_files(&self, view: &View, shown: &[&Hook], scope: Option<crate::settings::Scope>) -> usize {
        let mut count = 0;
        for source in view.sources.iter().filter(|source| scope.is_none_or(|scope| scope == source.scope)) {
            if let Some(fault) =
                source.void().filter(|_| shown.iter().all(|hook| hook.source.path != source.path))
            {
                self.line(format_args!(
                    "{} {}  {}",
                    self.paint(RED, "✗"),
                    source.scope,
                    self.inline(&source.shown())
                ));
                self.paragraph(6, RED, &format!("ignored: {}", self.inline(&source.describe(fault))));
                count += 1;
            }
        }
        count
    }

    pub fn events(&self) {
        let rows: Vec<Vec<Cell>> = EVENTS
            .iter()
            .map(|event| {
                vec![
                    (BOLD, event.name.into()),
                    (YELLOW, event.matched_field().unwrap_or_default().into()),
                    (PLAIN, event.when.into()),
                ]
            })
            .collect();
        let columns = Columns::fit(rows.iter().map(Vec::as_slice), &[24, 20]);
        self.row("", &columns, &["Event", "Matcher sees", "Fires"].map(|title| (DIM, title.into())));
        rows.iter().for_each(|row| self.row_in_full("", &columns, row, 4));
    }
}

/// Many hooks may share a script, which is then read once.
#[derive(Default)]
pub(super) struct Descriptions<'v>(HashMap<&'v OsStr, Option<String>>);

impl<'v> Descriptions<'v> {
    pub fn of(&mut self, hook: &'v Hook) -> Option<String> {
        hook.own_description().map(str::to_owned).or_else(|| {
            self.0.entry(hook.script()?.as_os_str()).or_insert_with(|| hook.script_description()).clone()
        })
    }
}
