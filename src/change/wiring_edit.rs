//! Edits to the hooks of one settings file.

use serde_json::{Value, json};

use super::{FileChange, Plan, Role, seen::Seen, vacancies::Vacancies};
use crate::{
    error::{Error, Result},
    json::{Document, Editor, Encoding, pointer},
    protocol::wiring::{Dialect, MAX_SIZE, Place, Wiring},
    settings::{Scope, Source, Target, Wired, sidecar::Layout},
};

pub struct WiringEdit {
    target: Target,
    document: Document,
    was_void: bool,
    pub editor: Editor,
    /// What to put back when the last hook goes. `None` takes out every emptied container.
    vacancies: Option<Vacancies>,
}

fn refusal(source: &Source, message: String) -> Option<Error> {
    let fault = source.void()?;
    let error = Error::new(format!("{message}: {}", source.describe(fault)));
    Some(if source.document.text().is_empty() { error } else { error.at(source.excerpt(&fault.span)) })
}

impl Plan {
    /// Reads the settings file for an edit, which its text must be able to survive.
    pub fn read_settings(&mut self, target: &Target) -> Result<Source> {
        let file = self.claim(target, &target.settings, Role::Settings)?;
        let shown = target.workspace.show(&target.settings);
        if FileChange::bytes(&file.after).len() as u64 > MAX_SIZE {
            return Err(Error::new(format!("Claude Code ignores {shown}: it is larger than 2 MiB"))
                .help("make it smaller first"));
        }
        let document = Document::parse(FileChange::bytes(&file.after));
        if let Some(at) = document.lossy_at {
            let excerpt = document.excerpt(&target.settings, at..at + '\u{fffd}'.len_utf8());
            let message =
                format!("line {} of {shown} is not valid UTF-8, and an edit would damage it", excerpt.line());
            return Err(Error::new(message).at(excerpt).help("save the file as UTF-8, then try again"));
        }
        Ok(Source::new(&target.workspace, target.scope, &target.settings, document)
            .read(Dialect::Settings)
            .source)
    }

    /// Positions taken from a view hold only for the text that the view read. If another program has saved the
    /// file since, this asks for the plan to be made again.
    pub fn require_unchanged(&mut self, viewed: &Source) -> Result<()> {
        let file = self.claim(&viewed.target(), &viewed.path, Role::Settings)?;
        match crate::text::decode(FileChange::bytes(&file.before)) == viewed.document.text() {
            true => Ok(()),
            false => Err(Error::stale()),
        }
    }

    /// Saves new text in the settings file's own encoding.
    pub fn write_settings(&mut self, target: &Target, old: &Document, text: &str) -> Result<()> {
        if old.encoding == Encoding::Utf16 {
            self.note(format!(
                "{} was UTF-16 and is now UTF-8, as when Claude Code saves it.",
                target.workspace.show(&target.settings)
            ));
        }
        let mode = if target.scope == Scope::Project { 0o666 } else { 0o600 };
        self.write(target, &target.settings, Role::Settings, old.encode(text), mode)
    }
}

impl WiringEdit {
    /// Refuses a file that the client would ignore.
    pub fn open(plan: &mut Plan, target: &Target) -> Result<Self> {
        let source = plan.read_settings(target)?;
        match refusal(&source, format!("Claude Code ignores {}, so hookman will not edit it", source.shown()))
        {
            Some(error) => Err(error
                .help("`hookman check` explains each fault, and `hookman check --fix` repairs what it can")),
            None => Self::of(source),
        }
    }

    /// Takes any file that is strict JSON.
    pub fn of(source: Source) -> Result<Self> {
        let (target, was_void) = (source.target(), source.void().is_some());
        Ok(Self {
            target,
            was_void,
            editor: Editor::new(&source.document)?,
            document: source.document,
            vacancies: None,
        })
    }

    /// From now on, removing the last hook of a place restores what history saw there before the first.
    pub fn restoring_vacancies(mut self) -> Result<Self> {
        let mut vacancies = Seen::read(&self.target.workspace.state, &self.target.settings)?.vacancies;
        vacancies.events.retain(|_, text| crate::json::is_strict(text));
        self.vacancies = Some(vacancies);
        Ok(self)
    }

    /// The hooks as the edits so far leave them.
    pub fn hooks(&self) -> Vec<(Place, Wired)> {
        let events = self.editor.value().get("hooks").map(crate::json::Node::from_value);
        let entries = events.map(|events| Wiring::of_events(&events).entries).unwrap_or_default();
        entries.iter().filter_map(|entry| Some((entry.place?, Wired::of(entry)))).collect()
    }

    fn length(&self, path: &[String]) -> usize {
        match self.editor.get(path) {
            Some(Value::Array(items)) => items.len(),
            Some(Value::Object(map)) => map.len(),
            _ => 0,
        }
    }

    /// Adds the hook in a group of its own, at `index` among the event's groups or else last.
    pub fn insert(&mut self, wired: &Wired, index: Option<usize>) -> Result<()> {
        let (hooks, event) = (pointer(&[&"hooks"]), pointer(&[&"hooks", &wired.event]));
        let (path, whole) = match (self.editor.get(&hooks), self.editor.get(&event)) {
            (_, Some(Value::Array(groups))) => {
                let index = index.unwrap_or(usize::MAX).min(groups.len());
                return self.editor.add(&pointer(&[&"hooks", &wired.event, &index]), wired.to_group());
            }
            (Some(Value::Object(_)), _) => (event, json!([wired.to_group()])),
            _ => (hooks, json!({ &wired.event: [wired.to_group()] })),
        };
        if self.editor.get(&path).is_some_and(|old| !old.is_null() && *old != json!([]) && *old != json!({}))
        {
            let shown = self.target.workspace.show(&self.target.settings);
            return Err(Error::new(format!(
                "`{}` in {shown} has the wrong type, and adding a hook would overwrite it",
                path.join(".")
            ))
            .help("`hookman check` shows what is wrong with it"));
        }
        self.editor.set(&path, Some(&whole))
    }

    /// Adds the hook to the group with its fields that holds `sibling`, if there still is one.
    pub fn join(&mut self, wired: &Wired, sibling: &Value, position: usize) -> Result<bool> {
        let groups = self.editor.get(&pointer(&[&"hooks", &wired.event])).and_then(Value::as_array);
        let holds = |group: &Value| {
            group.get("hooks").and_then(Value::as_array).is_some_and(|handlers| handlers.contains(sibling))
        };
        let Some(index) = groups
            .and_then(|groups| groups.iter().position(|group| holds(group) && has_fields_of(group, wired)))
        else {
            return Ok(false);
        };
        let position = position.min(self.length(&pointer(&[&"hooks", &wired.event, &index, &"hooks"])));
        self.editor
            .add(&pointer(&[&"hooks", &wired.event, &index, &"hooks", &position]), wired.handler.clone())
            .map(|()| true)
    }

    /// Takes out a handler, with the group, event and `hooks` key that it would leave empty.
    pub fn remove(&mut self, event: &str, place: Place) -> Result<Layout> {
        let mut path = pointer(&[&"hooks", &event, &place.group, &"hooks", &place.handler]);
        let vacancies = self.vacancies.clone().unwrap_or_default();
        let mut vacancy = None;
        for (container, item, remembered) in
            [(4, 3, None), (2, 2, vacancies.events.get(event)), (1, 1, vacancies.hooks.as_ref())]
        {
            if self.length(&path[..container]) > 1 {
                break;
            }
            // Removing a repeated key would bring its earlier copy to life.
            if remembered.is_some() || self.editor.is_repeated(&path[..item]) {
                vacancy = remembered;
                break;
            }
            path.truncate(item);
        }
        let layout = Layout { cut: self.editor.remove(&path)?, parent: path[..path.len() - 1].to_vec() };
        vacancy.map_or(Ok(()), |text| self.editor.replace_text(&layout.parent, text))?;
        Ok(layout)
    }

    /// Puts a disabled hook back: the same bytes in the same place, if they still fit there.
    pub fn restore(&mut self, wired: &Wired, layout: Option<&Layout>) -> Result<()> {
        let fits = |Layout { parent, cut }: &&Layout| {
            let (tokens, now): (Vec<&str>, _) =
                (parent.iter().map(String::as_str).collect(), self.editor.get(parent));
            let event = wired.event.as_str();
            let (key, value) = match tokens[..] {
                [] => (Some("hooks"), json!({ event: [wired.to_group()] })),
                ["hooks"] => (Some(event), json!([wired.to_group()])),
                ["hooks", name] if name == event => (None, wired.to_group()),
                ["hooks", name, _, "hooks"]
                    if name == event
                        && self.editor.get(&parent[..3]).is_some_and(|group| has_fields_of(group, wired)) =>
                {
                    (None, wired.handler.clone())
                }
                _ => return false,
            };
            let has_room = now.is_some_and(|now| {
                key.map_or(now.is_array(), |key| now.is_object() && now.get(key).is_none())
            });
            has_room && cut.parse(key.is_some()) == Some((key.map(str::to_owned), value))
        };
        match layout.filter(fits) {
            Some(layout) => self.editor.paste(&layout.parent, &layout.cut),
            None => self.insert(wired, None),
        }
    }

    /// Makes the hook at `place` into `new`. It leaves a shared group rather than change its neighbours.
    pub fn replace(&mut self, place: Place, old: &Wired, new: &Wired) -> Result<()> {
        let at =
            |rest: &[&dyn ToString]| [pointer(&[&"hooks", &old.event, &place.group]), pointer(rest)].concat();
        if old.event != new.event || old.group != new.group && self.length(&at(&[&"hooks"])) > 1 {
            self.insert(new, (old.event == new.event).then_some(place.group + 1))?;
            return self.remove(&old.event, place).map(drop);
        }
        for key in old.group.keys().chain(new.group.keys()) {
            self.editor.set(&at(&[key]), new.group.get(key))?;
        }
        self.editor.set(&at(&[&"hooks", &place.handler]), Some(&new.handler))
    }

    /// Replaces or removes many hooks, from the back so that the places of the others hold.
    pub fn rewrite(&mut self, mut edits: Vec<(Place, Wired, Option<Wired>)>) -> Result<()> {
        edits.sort_by_key(|(place, ..)| std::cmp::Reverse(*place));
        edits.iter().try_for_each(|(place, old, new)| match new {
            Some(new) => self.replace(*place, old, new),
            None => self.remove(&old.event, *place).map(drop),
        })
    }

    /// Checks that the client would load the result, and puts it in the plan.
    pub fn save(self, plan: &mut Plan) -> Result<()> {
        let (target, emptied) = (&self.target, self.editor.value() == &json!({}));
        let source = Source::new(&target.workspace, target.scope, &target.settings, self.editor.finish()?)
            .read(Dialect::Settings)
            .source;
        if source.document.text() == self.document.text() {
            return Ok(());
        }
        if let Some(error) =
            refusal(&source, format!("this would make Claude Code ignore {}", source.shown()))
                .filter(|_| !self.was_void)
        {
            return Err(error.help("nothing was written"));
        }
        if source.document.text().len() as u64 > MAX_SIZE {
            let message =
                format!("{} would grow past 2 MiB, and Claude Code would ignore it", source.shown());
            return Err(Error::new(message).help("remove some hooks, or use another scope"));
        }
        match self.vacancies.filter(|_| emptied) {
            Some(Vacancies { no_file: true, .. }) => plan.put(target, &target.settings, Role::Settings, None),
            Some(Vacancies { file: Some(text), .. }) => plan.write_settings(target, &self.document, &text),
            _ => plan.write_settings(target, &self.document, source.document.text()),
        }
    }
}

fn has_fields_of(group: &Value, wired: &Wired) -> bool {
    group.as_object().is_some_and(|group| {
        group.len() == wired.group.len() + 1
            && wired.group.iter().all(|(key, value)| group.get(key) == Some(value))
    })
}
