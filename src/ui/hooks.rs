//! `list` and `explain`.

use std::{borrow::Cow, ffi::OsStr};

use anstyle::Style;
use foldhash::HashMap;

use super::{
    BOLD, CYAN, DIM, GREEN, PLAIN, RED, Ui, YELLOW,
    table::{Cell, Columns, width},
};
use crate::{
    protocol::{EVENTS, reach::Reach},
    settings::{Hook, Scope, Source, State, View},
    sys::parallel,
    text::{count, first_line},
};

/// Below this width the files are named once, in a legend, and each row gives only the line.
const WIDE: usize = 120;

type Mark = (Style, &'static str);

fn mark(state: State) -> Mark {
    match state {
        State::Active => (GREEN, "●"),
        State::Conditional => (CYAN, "◐"),
        State::Disabled => (DIM, "○"),
        State::Shadowed => (DIM, "="),
        State::Ignored => (RED, "✗"),
    }
}

/// The matcher and the `if` rule, without saying the tool twice.
fn filter(hook: &Hook) -> Cow<'_, str> {
    match (hook.matcher().filter(|matcher| !matcher.is_empty()), hook.handler.condition()) {
        (Some(matcher), Some(rule)) if !rule.starts_with(matcher) => format!("{matcher} if {rule}").into(),
        (matcher, rule) => rule.or(matcher).unwrap_or_default().into(),
    }
}

/// In a narrow table, what tells a hook's file from the others: its skill, agent or plugin, or its scope and line.
fn short_place(hook: &Hook) -> String {
    let plugin = hook.source.plugin.as_ref().and_then(|plugin| plugin.id.split('@').next());
    match hook.source.owner.as_deref().or(plugin) {
        Some(name) => format!("{}:{name}", hook.scope()),
        None if hook.parked_in.is_some() => hook.scope().name().into(),
        None => format!("{}:{}", hook.scope(), hook.line()),
    }
}

/// Rows of hooks: a mark and name, id, scope, place, filter, and then any text.
struct HookTable<'a> {
    ui: &'a Ui,
    narrow: bool,
    /// All but the filter's, which is fitted to each event.
    widths: [usize; 4],
    file_names: HashMap<&'a OsStr, String>,
}

impl<'a> HookTable<'a> {
    fn new(ui: &'a Ui, hooks: &[&'a Hook]) -> Self {
        let narrow = ui.width.is_some_and(|width| width < WIDE);
        let mut table = Self { ui, narrow, widths: [0; 4], file_names: HashMap::default() };
        let caps = if narrow { [22, 6, 15, 0] } else { [28, 6, 7, 40] };
        for (hook, name) in hooks.iter().zip(parallel::map(hooks, |hook| width(hook.name()))) {
            let (holder, line) = (hook.holder(), hook.line().ilog10() as usize + 2);
            let scope = if narrow { width(&short_place(hook)) } else { hook.scope().name().len() };
            let file = table.file_names.entry(holder.path.as_os_str());
            let file = file.or_insert_with(|| ui.inline(&holder.shown()).into_owned());
            let widths = [name + 2, hook.id.len(), scope, width(file) + line];
            table.widths =
                std::array::from_fn(|column| table.widths[column].max(widths[column].min(caps[column])));
        }
        table
    }

    fn columns<'h>(&self, hooks: impl Iterator<Item = &'h Hook>) -> Columns {
        let filter = hooks.map(|hook| width(&filter(hook))).max().unwrap_or_default();
        Columns::of([&self.widths[..], &[filter.min(if self.narrow { 14 } else { 24 })]].concat())
    }

    fn row(&self, columns: &Columns, hook: &Hook, (style, symbol): Mark, text: &str) {
        let (ui, scope, line, filter) = (self.ui, hook.scope().name(), hook.line().to_string(), filter(hook));
        let (scope, place) = match self.narrow {
            true => (ui.inline(&short_place(hook)).into_owned().into(), String::new()),
            false => (scope.into(), [&self.file_names[hook.holder().path.as_os_str()], ":", &line].concat()),
        };
        let name = [symbol, " ", &ui.inline(hook.name())].concat();
        let cells = [
            (style, name.into()),
            (DIM, hook.id.as_str().into()),
            (PLAIN, scope),
            (DIM, place.into()),
            (YELLOW, ui.inline(&filter)),
            (PLAIN, text.into()),
        ];
        ui.row("  ", columns, &cells);
    }

    fn legend(&self, hooks: &[&Hook]) {
        if !self.narrow || hooks.is_empty() {
            return;
        }
        let mut files: Vec<&Source> = hooks.iter().map(|hook| &*hook.source).collect();
        files.sort_by_key(|source| (source.scope as u8, source.path.as_os_str()));
        files.dedup_by_key(|source| source.path.as_os_str());
        self.ui.line("");
        for source in files {
            self.ui.line(
                self.ui.paint(DIM, format_args!("{:8} {}", source.scope, self.ui.inline(&source.shown()))),
            );
        }
    }
}

/// Why a hook does not simply run, or a doubt about it.
fn remark(hook: &Hook) -> Option<(Style, String)> {
    let mut doubts = hook.dead_ends.iter().filter(|end| matches!(end.reach, Reach::Doubtful | Reach::Partly));
    match (hook.reason(), hook.state()) {
        (Some(reason), State::Conditional) => Some((CYAN, reason)),
        (Some(reason), state) => Some((mark(state).0, format!("{}: {reason}", state.name()))),
        (None, _) => doubts.next().map(|doubt| (YELLOW, doubt.message.clone())),
    }
}

impl Ui {
    /// Its own, or else its script's first comment, or else what it runs. `comments` holds each script's.
    fn description<'a>(&self, hook: &'a Hook, comments: &'a HashMap<&OsStr, Option<String>>) -> Cow<'a, str> {
        let comment = || comments.get(hook.script()?.as_os_str())?.as_deref().map(Cow::from);
        let summary = || self.inline(first_line(&self.mask(&hook.handler.summary()))).into_owned().into();
        hook.own_description().map(|text| self.inline(text)).or_else(comment).unwrap_or_else(summary)
    }

    /// Each script is read once, however many hooks run it.
    fn first_comments<'a>(&self, hooks: &[&'a Hook]) -> HashMap<&'a OsStr, Option<String>> {
        let mut comments = HashMap::default();
        for (hook, script) in hooks.iter().filter_map(|hook| Some((hook, hook.script()?))) {
            let read = || hook.script_description().map(|text| self.inline(&text).into_owned());
            comments.entry(script.as_os_str()).or_insert_with(read);
        }
        comments
    }

    fn whole_handler(&self, hook: &Hook, with_file: bool) {
        let mut fields = serde_json::Map::new();
        fields.extend(with_file.then(|| ("file".to_owned(), hook.location().into())));
        fields.extend(hook.wired().group);
        match hook.handler.0.to_value() {
            serde_json::Value::Object(handler) => fields.extend(handler),
            other => fields.extend([("handler".to_owned(), other)]),
        }
        for (key, value) in fields {
            // Header values are masked by the key before them, so the two stay together until then.
            let field = format!("{key}: {}", value.as_str().map_or_else(|| value.to_string(), str::to_owned));
            let field = self.inline(&field);
            let (key, value) = field.split_once(": ").unwrap_or((&field, ""));
            self.line(format_args!("      {} {value}", self.paint(DIM, format_args!("{key}:"))));
        }
    }

    pub fn hook_list(&self, hooks: &[&Hook], verbose: bool) {
        let (table, comments) = (HookTable::new(self, hooks), self.first_comments(hooks));
        for group in hooks.chunk_by(|a, b| a.event_name == b.event_name) {
            self.line(self.paint(BOLD, self.inline(&group[0].event_name)));
            let columns = table.columns(group.iter().copied());
            for hook in group {
                table.row(&columns, hook, mark(hook.state()), &self.description(hook, &comments));
                remark(hook)
                    .into_iter()
                    .for_each(|(style, text)| self.paragraph(6, style, &self.inline(&text)));
                if verbose {
                    self.whole_handler(hook, table.narrow);
                }
            }
        }
        table.legend(hooks);
    }

    pub fn explanation(&self, answers: &[(&Hook, (bool, String))], heading: &str) {
        let firing = answers.iter().filter(|(_, (fires, _))| *fires).count();
        let (heading, verb) =
            (self.paint(BOLD, self.inline(heading)), if firing == 1 { "fires" } else { "fire" });
        self.line(format_args!("{heading}: {firing} of {} {verb}", count(answers.len(), "hook")));
        let hooks: Vec<&Hook> = answers.iter().map(|(hook, _)| *hook).collect();
        let table = HookTable::new(self, &hooks);
        let columns = table.columns(hooks.iter().copied());
        for (hook, (fires, why)) in answers {
            let (state, style, verdict) = if *fires {
                (State::Active, GREEN, "fires")
            } else {
                (State::Disabled, PLAIN, "does not fire")
            };
            table.row(&columns, hook, mark(state), "");
            self.paragraph(6, style, &format!("{verdict}: {}", self.inline(why)));
        }
        table.legend(&hooks);
    }

    /// Names the void files for which no hook in `shown` speaks, and returns how many there are.
    pub fn void_files(&self, view: &View, shown: &[&Hook], scope: Option<Scope>) -> usize {
        let sources = view.sources.iter().filter(|source| scope.is_none_or(|scope| scope == source.scope));
        let mut void: Vec<_> = sources.filter_map(|source| Some((source, source.void()?))).collect();
        void.retain(|(source, _)| shown.iter().all(|hook| hook.source.path != source.path));
        for (source, fault) in &void {
            self.line(format_args!(
                "{} {}  {}",
                self.paint(RED, "✗"),
                source.scope,
                self.inline(&source.shown())
            ));
            self.paragraph(6, RED, &format!("ignored: {}", self.inline(&source.describe(fault))));
        }
        void.len()
    }

    pub fn events(&self) {
        let rows = EVENTS.each_ref().map(|event| -> [Cell; 3] {
            let field = event.matched_field().unwrap_or_default();
            [(BOLD, event.name.into()), (YELLOW, field.into()), (PLAIN, event.when.into())]
        });
        let columns = Columns::fit(rows.iter().map(|row| &row[..]), &[24, 20]);
        self.row("", &columns, &["Event", "Matcher sees", "Fires"].map(|title| (DIM, title.into())));
        rows.iter().for_each(|row| self.row_in_full("", &columns, row, 4));
    }
}
