//! Edits to the hooks of one settings file.

use serde_json::{Value, json};

use super::{Plan, Role, seen::Seen, vacancies::Vacancies};
use crate::{
    error::{Error, Result},
    json::{Document, Editor, Node, is_strict, pointer},
    protocol::wiring::{Dialect, MAX_SIZE, Place, Wiring},
    settings::{Source, Target, Wired, sidecar::Layout},
};

pub struct WiringEdit {
    target: Target,
    document: Document,
    was_void: bool,
    pub editor: Editor,
    /// What to put back when the last hook goes. `None` takes out every emptied container.
    vacancies: Option<Vacancies>,
    notes: Vec<String>,
}

fn refusal(source: &Source, message: String) -> Option<Error> {
    let fault = source.void()?;
    let error = Error::new(format!("{message}: {}", source.describe(fault)));
    Some(if source.document.text().is_empty() { error } else { error.at(source.excerpt(&fault.span)) })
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
            notes: Vec::new(),
        })
    }

    /// From now on, removing the last hook of a place restores what history saw there before the first.
    pub fn restoring_vacancies(mut self) -> Result<Self> {
        let mut vacancies = Seen::read(&self.target.workspace.state, &self.target.settings)?.vacancies;
        vacancies.events.retain(|_, text| is_strict(text));
        self.vacancies = Some(vacancies);
        Ok(self)
    }

    /// The same, but the file stays even if hookman made it: a disabled hook is expected back.
    pub fn restoring_vacancies_within_file(self) -> Result<Self> {
        let mut edit = self.restoring_vacancies()?;
        edit.vacancies.iter_mut().for_each(|vacancies| vacancies.no_file = false);
        Ok(edit)
    }

    /// The hooks as the edits so far leave them.
    pub fn hooks(&self) -> Vec<(Place, Wired)> {
        let events = self.editor.value().get("hooks").map(Node::from_value);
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
        let is_vacant = |old: &Value| old.is_null() || *old == json!([]) || *old == json!({});
        if self.editor.get(&path).is_none_or(is_vacant) {
            return self.editor.set(&path, Some(&whole));
        }
        // The client ignores the old value, but it is someone's work. Of two equal keys, it reads the last.
        self.notes.push(format!(
            "`{}` in {} has the wrong type, so Claude Code ignores it. It stays as it is, and a second key \
             after it holds the new hook; `hookman check` explains the fault.",
            path.join("."),
            self.target.workspace.show(&self.target.settings)
        ));
        self.editor.add(&path, whole)
    }

    /// The same for a hook whose handler is `original` in `text`, and is to stay spelled as it is there.
    pub fn insert_copy(
        &mut self,
        wired: &Wired,
        index: Option<usize>,
        original: &Node,
        text: &str,
    ) -> Result<()> {
        let group = index.unwrap_or(usize::MAX).min(self.length(&pointer(&[&"hooks", &wired.event])));
        self.insert(wired, index)?;
        self.editor.respell(&handler_path(&wired.event, Place { group, handler: 0 }), original, text)
    }

    /// Adds the hook to the group with its fields that holds `sibling`, if there still is one. `old` is its
    /// former place, and the result its new one.
    pub fn join(&mut self, wired: &Wired, sibling: &Value, old: Place) -> Result<Option<Place>> {
        let Some(Value::Array(groups)) = self.editor.get(&pointer(&[&"hooks", &wired.event])) else {
            return Ok(None);
        };
        let fit = |index: usize| {
            let group = groups.get(index).filter(|group| has_fields_of(group, wired))?;
            let handlers = group.get("hooks")?.as_array()?;
            let place = Place { group: index, handler: old.handler.min(handlers.len()) };
            handlers.iter().rev().any(|handler| handler == sibling).then_some(place)
        };
        let Some(place) = [old.group].into_iter().chain(0..groups.len()).find_map(fit) else {
            return Ok(None);
        };
        self.editor.add(&handler_path(&wired.event, place), wired.handler.clone())?;
        Ok(Some(place))
    }

    /// Takes out a handler, with the group, event and `hooks` key that it would leave empty.
    pub fn remove(&mut self, event: &str, place: Place) -> Result<Layout> {
        let mut path = handler_path(event, place);
        let none = Vacancies::default();
        let vacancies = self.vacancies.as_ref().unwrap_or(&none);
        let mut vacancy = None;
        // The lengths of the paths to each container that may be left empty, and to the item that would go with it.
        for (container, item, remembered) in
            [(4, 3, None), (2, 2, vacancies.events.get(event)), (1, 1, vacancies.hooks.as_ref())]
        {
            if self.length(&path[..container]) > 1 {
                break;
            }
            let is_repeated = self.editor.is_repeated(&path[..item]);
            if is_repeated && vacancies.covered.contains(&path[item - 1]) {
                let cut = self.editor.uncover(&path[..item])?;
                return Ok(Layout { cut, parent: path[..item - 1].to_vec() });
            }
            // Removing a repeated key would bring its earlier copy to life.
            if remembered.is_some() || is_repeated {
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
        match layout {
            Some(layout) if self.fits(wired, layout) => self.editor.paste(&layout.parent, &layout.cut),
            _ => self.insert(wired, layout.and_then(Layout::group_index)),
        }
    }

    /// Whether the cut is exactly this hook, and its place is free. `hookman.json` may have been edited or merged.
    fn fits(&self, wired: &Wired, Layout { parent, cut }: &Layout) -> bool {
        let event = wired.event.as_str();
        let is_its_group = || self.editor.get(&parent[..3]).is_some_and(|group| has_fields_of(group, wired));
        let (key, value) = match parent.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            [] => (Some("hooks"), json!({ event: [wired.to_group()] })),
            ["hooks"] => (Some(event), json!([wired.to_group()])),
            ["hooks", name] if name == event => (None, wired.to_group()),
            ["hooks", name, _, "hooks"] if name == event && is_its_group() => (None, wired.handler.clone()),
            _ => return false,
        };
        let has_room = match (self.editor.get(parent), key) {
            (Some(Value::Object(members)), Some(key)) => !members.contains_key(key),
            (Some(Value::Array(_)), None) => true,
            _ => false,
        };
        has_room && cut.parse(key.is_some()) == Some((key.map(str::to_owned), value))
    }

    /// Makes the hook at `place` into `new`. It leaves a shared group rather than change its neighbours.
    pub fn replace(&mut self, place: Place, old: &Wired, new: &Wired) -> Result<()> {
        let at =
            |rest: &[&dyn ToString]| [pointer(&[&"hooks", &old.event, &place.group]), pointer(rest)].concat();
        if old.event != new.event || old.group != new.group && self.length(&at(&[&"hooks"])) > 1 {
            let (index, document) =
                ((old.event == new.event).then_some(place.group + 1), self.document.clone());
            match handler_at(&document, &old.event, place) {
                Some(original) => self.insert_copy(new, index, original, document.text())?,
                None => self.insert(new, index)?,
            }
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
        let is_deleted = emptied && self.vacancies.as_ref().is_some_and(|vacancies| vacancies.no_file);
        let source = Source::new(&target.workspace, target.scope, &target.settings, self.editor.finish()?)
            .read(Dialect::Settings)
            .source;
        if source.document.text() == self.document.text() && !is_deleted {
            return Ok(());
        }
        if let Some(error) =
            refusal(&source, format!("this would make Claude Code ignore {}", source.shown()))
                .filter(|_| !self.was_void)
        {
            return Err(error.help("nothing was written"));
        }
        if self.document.encode(source.document.text()).len() as u64 > MAX_SIZE {
            let message =
                format!("{} would grow past 2 MiB, and Claude Code would ignore it", source.shown());
            return Err(Error::new(message).help("remove some hooks, or use another scope"));
        }
        self.notes.into_iter().for_each(|note| plan.note(note));
        match self.vacancies.filter(|_| emptied) {
            _ if is_deleted => plan.put(target, &target.settings, Role::Settings, None),
            Some(Vacancies { file: Some(text), .. }) => plan.write_settings(target, &self.document, &text),
            _ => plan.write_settings(target, &self.document, source.document.text()),
        }
    }
}

pub(super) fn handler_path(event: &str, place: Place) -> Vec<String> {
    pointer(&[&"hooks", &event, &place.group, &"hooks", &place.handler])
}

pub(super) fn handler_at<'d>(document: &'d Document, event: &str, place: Place) -> Option<&'d Node> {
    let group = document.get("hooks")?.get(event)?.items().get(place.group)?;
    group.get("hooks")?.items().get(place.handler)
}

fn has_fields_of(group: &Value, wired: &Wired) -> bool {
    group.as_object().is_some_and(|group| {
        group.len() == wired.group.len() + 1
            && wired.group.iter().all(|(key, value)| group.get(key) == Some(value))
    })
}
