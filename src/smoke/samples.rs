//! Payloads that fit a hook's matcher and `if`.

use std::{fs, io, path::Path};

use serde_json::{Value, json};

use super::cases::Case;
use crate::{
    protocol::{
        Event,
        condition::Condition,
        event::{Context, Subject},
        matcher::Matcher,
        sample::{self, CAPTURED_HOME, CAPTURED_PROJECT},
        tools,
    },
    settings::{Hook, Occurrence},
    sys::{paths, platform},
    text::shorten,
};

/// It is only ever text in a payload.
const DANGEROUS: &str = "rm -rf /nonexistent-hookman-sample";
const MOST_VALUES: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Ordinary,
    /// Made to fit an `if`, so a refusal is to be expected.
    Fitted,
    Dangerous,
    StopAgain,
    TaskNotification,
    Case,
    Replayed,
}

impl Kind {
    /// It stands for the calls that make up most of a session.
    pub fn is_everyday(self) -> bool {
        matches!(self, Self::Ordinary | Self::Fitted)
    }

    pub fn invites_refusal(self) -> bool {
        matches!(self, Self::Fitted | Self::Dangerous | Self::Case | Self::Replayed)
    }
}

pub struct Sample {
    pub label: String,
    pub kind: Kind,
    pub payload: Value,
}

/// Builds the samples of one hook, whose files go in `scratch`.
pub struct Sampler<'a> {
    pub hook: &'a Hook,
    pub event: &'static Event,
    pub scratch: &'a Path,
}

impl Sampler<'_> {
    /// Points a captured payload at the real project, and its files at the scratch folder.
    fn relocate(&self, mut payload: Value) -> Value {
        fn walk(value: &mut Value, scratch: &str) {
            match value {
                Value::String(text) if text.contains(CAPTURED_HOME) => {
                    *text = text.replace(CAPTURED_PROJECT, CAPTURED_HOME).replace(CAPTURED_HOME, scratch)
                }
                Value::Array(items) => items.iter_mut().for_each(|item| walk(item, scratch)),
                Value::Object(map) => map.values_mut().for_each(|item| walk(item, scratch)),
                _ => {}
            }
        }
        walk(&mut payload, &platform::shell_path(self.scratch));
        payload["cwd"] = self.hook.source.workspace.project.to_string_lossy().into();
        payload["transcript_path"] = self.scratch.join("transcript.jsonl").to_string_lossy().into();
        payload
    }

    fn base(&self, value: Option<&str>) -> Value {
        self.relocate(sample::payload(self.event, value))
    }

    pub fn fits(&self, payload: &Value) -> bool {
        Occurrence::of_payload(self.event, payload).selects(self.hook).0
    }

    fn sample(&self, kind: Kind, payload: Value) -> Sample {
        let occurrence = Occurrence::of_payload(self.event, &payload);
        let text = |field| occurrence.input.get(field)?.as_str();
        let detail = text("command").or_else(|| {
            text(tools::path_field(occurrence.value)?).map(|path| paths::file_name(Path::new(path)))
        });
        let label = match (kind, detail) {
            (Kind::StopAgain, _) => "stop_hook_active".into(),
            (Kind::TaskNotification, _) => "task notification".into(),
            (_, Some(detail)) => format!("{} `{}`", occurrence.value, shorten(detail, 60)),
            _ if self.event.subject == Subject::None => "ordinary".into(),
            _ => paths::file_name(Path::new(occurrence.value)).to_owned(),
        };
        Sample { label, kind, payload }
    }

    /// The values of the matched field to try.
    fn values(&self) -> Vec<Option<String>> {
        let matcher = Matcher::new(self.event, self.hook.matcher());
        if let Some(rule) = self.hook.handler.condition().and_then(Condition::parse) {
            return vec![Some(tools::canonical(rule.tool).to_owned())];
        }
        if matches!(matcher, Matcher::Everything) {
            return vec![None];
        }
        let mut values = matcher.examples(self.event).unwrap_or_default();
        // Monitor matches `Bash` too, but reaches the hook as a Bash call.
        values.retain(|value| {
            value != "Monitor" || self.hook.matcher().is_some_and(|text| text.contains("Monitor"))
        });
        values.sort_by_key(|value| value != "Bash");
        values.truncate(if values.len() > 2 * MOST_VALUES { 1 } else { MOST_VALUES });
        values.into_iter().map(Some).collect()
    }

    fn fitted(&self, base: &Value) -> Option<Value> {
        let rule = Condition::parse(self.hook.handler.condition()?)?;
        let with_input = |input: Value| {
            // A path in the project must not exist, or the hook might change the file.
            let exists = rule.is_path_rule()
                && input[rule.tested_field()?]
                    .as_str()
                    .is_some_and(|path| Path::new(path).symlink_metadata().is_ok());
            let mut payload = base.clone();
            json_patch::merge(&mut payload["tool_input"], &input);
            if let Some(path) = payload.pointer_mut("/tool_response/filePath") {
                *path = input["file_path"].clone();
            }
            (!exists && self.fits(&payload)).then_some(payload)
        };
        rule.example_inputs(&self.hook.source.workspace.folders(), self.scratch)
            .into_iter()
            .find_map(with_input)
    }

    /// The captured payload if the hook's `if` takes it, and else one made to fit.
    fn first_sample(&self, base: &Value) -> Option<Sample> {
        if !self.fits(base) {
            return self.fitted(base).map(|payload| self.sample(Kind::Fitted, payload));
        }
        let has_pattern = self.hook.handler.condition().is_some_and(|rule| rule.contains('('))
            && base["tool_name"] != "Bash";
        Some(self.sample(if has_pattern { Kind::Fitted } else { Kind::Ordinary }, base.clone()))
    }

    fn dangerous(&self, mut payload: Value) -> Option<Sample> {
        if !self.event.guard || payload["tool_name"] != "Bash" {
            return None;
        }
        payload["tool_input"] = json!({"command": DANGEROUS, "description": "Delete a folder"});
        self.fits(&payload).then(|| self.sample(Kind::Dangerous, payload))
    }

    pub fn built_in(&self) -> Vec<Sample> {
        let mut samples = Vec::new();
        for base in self.values().into_iter().map(|value| self.base(value.as_deref())) {
            samples.extend(self.first_sample(&base));
            samples.extend(self.dangerous(base));
        }
        if let Some(mut again) = samples
            .first()
            .filter(|_| self.event.context == Context::Prolongs)
            .map(|first| first.payload.clone())
        {
            again["stop_hook_active"] = true.into();
            samples.push(self.sample(Kind::StopAgain, again));
        }
        let notification = sample::variant(self.event, "task-notification");
        samples
            .extend(notification.map(|payload| self.sample(Kind::TaskNotification, self.relocate(payload))));
        samples
    }

    pub fn of_case(&self, case: &Case) -> Sample {
        let matched = self.event.matched_field().and_then(|field| case.payload.get(field)?.as_str());
        let first = self.values().into_iter().next().flatten();
        let mut payload = self.base(case.tool.as_deref().or(matched).or(first.as_deref()));
        json_patch::merge(&mut payload, &case.payload.clone().into());
        // The client makes a tool's path absolute.
        if let Some(Value::String(path)) = payload.pointer_mut("/tool_input/file_path") {
            *path = platform::shell_path(&self.hook.source.workspace.project.join(&*path));
        }
        Sample { label: format!("case: {}", case.name), kind: Kind::Case, payload }
    }

    /// Creates the files and folders that a payload names in the scratch folder.
    pub fn materialize(&self, payload: &Value) -> io::Result<()> {
        fs::create_dir_all(self.scratch)?;
        let fields = payload.as_object().into_iter().chain(payload["tool_input"].as_object()).flatten();
        for (key, path) in fields.filter_map(|(key, value)| Some((key.as_str(), Path::new(value.as_str()?))))
        {
            match key {
                _ if !path.starts_with(self.scratch) || paths::normalize(path) != path => {}
                "new_cwd" | "old_cwd" | "directory" | "worktree_path" => fs::create_dir_all(path)?,
                _ if key.ends_with("_path") && !path.exists() => {
                    fs::create_dir_all(paths::folder(path)).and_then(|()| fs::write(path, content(path)))?
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// Something that a formatter or linter for that kind of file accepts.
fn content(path: &Path) -> &'static str {
    match paths::extension(path) {
        "jsonl" => include_str!("transcript.jsonl"),
        "py" => "print(\"hello\")\n",
        "json" => "{}\n",
        "ipynb" => "{\"cells\": [], \"metadata\": {}, \"nbformat\": 4, \"nbformat_minor\": 5}\n",
        "txt" | "md" => "hello\n",
        "go" => "package main\n",
        _ => "",
    }
}
