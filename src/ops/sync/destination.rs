//! Plans a sync into one repository.

use std::{
    collections::{HashMap, HashSet},
    mem,
    path::PathBuf,
    sync::Arc,
};

use super::{
    Row, Status,
    cargo::{Cargo, Parcel},
    files::Standing,
    likeness::{Likeness, Scripts},
    origin::Origin,
    pairing::{Counterpart, Pairing, Resident},
};
use crate::{
    change::{Plan, Role, WiringEdit},
    error::{Error, Result},
    ops::rewire::place_of,
    protocol::wiring::Place,
    settings::{Scope, Target, View, Wired, Workspace, sidecar::Synced},
    sys::disk::Disk,
};

pub struct Destination<'a> {
    pub cargo: &'a Cargo,
    pub target: Target,
    pub plan: Plan,
    /// What syncs from this source have put here, this one included.
    pub record: Synced,
    pub row: &'a mut Row,
    pub standings: HashMap<PathBuf, Standing>,
    additions: Vec<&'a Parcel>,
    edits: Vec<(Place, Wired, Option<Wired>)>,
    /// By hook id. `None` removes one.
    descriptions: Vec<(String, Option<String>)>,
}

pub fn plan(
    cargo: &Cargo,
    origin: &Origin,
    workspace: &Arc<Workspace>,
    prune: bool,
    force: bool,
    row: &mut Row,
) -> Result<Plan> {
    let (target, plan) = (Target::of(workspace, Scope::Project)?, Plan::new(force));
    let (record_key, record) = origin.record(plan.sidecar(&target)?.synced);
    let (standings, additions, edits, descriptions) = Default::default();
    let mut destination =
        Destination { cargo, target, plan, record, row, standings, additions, edits, descriptions };
    destination.compare_hooks(prune)?;
    destination.write_hooks()?;
    if prune {
        destination.prune_files()?;
    }
    destination.finish(record_key)
}

impl<'a> Destination<'a> {
    /// Carries the files, and works out the edits to the wiring.
    fn compare_hooks(&mut self, prune: bool) -> Result<()> {
        // It refuses a file that cannot be edited.
        WiringEdit::open(&mut self.plan, &self.target)?;
        let view = View::of_settings(&self.target.workspace, &Disk::default())?;
        let settings = view.source(&self.target.settings).ok_or_else(Error::stale)?;
        self.plan.require_unchanged(settings)?;

        let own = view.hooks.iter().filter(|hook| hook.scope() == Scope::Project && hook.fault.is_none());
        let residents: Vec<Resident> =
            own.map(|hook| Resident::new(hook, self.cargo, &self.record)).collect();
        let pairing = Pairing::of(&self.cargo.parcels, &residents, &self.record);
        for (parcel, counterpart) in self.cargo.parcels.iter().zip(pairing.counterparts) {
            match counterpart {
                None => self.add(parcel)?,
                Some(Counterpart::Here(resident)) => self.refresh(parcel, resident)?,
                Some(Counterpart::Elsewhere(copy)) => {
                    let place =
                        copy.hook.script().map(|script| view.workspace.show(script)).unwrap_or_default();
                    self.row.notes.push(format!("kept its own copy of {}, {place}", parcel.name));
                }
            }
        }
        for resident in pairing.unpaired.iter().filter(|own| own.is_stale() && own.hook.parked_in.is_none()) {
            self.drop_stale(resident, prune)?;
        }
        if prune {
            let present: HashSet<&String> = residents.iter().map(|resident| &resident.key).collect();
            self.record.hooks.retain(|key, _| present.contains(key) || self.cargo.keys.contains(key));
        }
        self.note_personal_copies(&view);
        Ok(())
    }

    fn write_hooks(&mut self) -> Result<()> {
        if self.edits.is_empty() && self.additions.is_empty() {
            return Ok(());
        }
        let mut edit = WiringEdit::open(&mut self.plan, &self.target)?.restoring_vacancies()?;
        edit.rewrite(mem::take(&mut self.edits))?;
        self.additions.iter().try_for_each(|parcel| edit.insert(&parcel.wired()?, None))?;
        edit.save(&mut self.plan)
    }

    fn add(&mut self, parcel: &'a Parcel) -> Result<()> {
        // Wiring it over a different file would run the target's code under the source's name.
        if !self.withholds_secret(parcel) && self.has_room_for(parcel)? {
            self.carry_files(parcel)?;
            self.additions.push(parcel);
            self.row.added += 1;
            self.remember(parcel, None)?;
        }
        Ok(())
    }

    fn refresh(&mut self, parcel: &Parcel, resident: &Resident) -> Result<()> {
        let (name, present) = (&parcel.name, resident.hook.wired());
        self.carry_files(parcel)?;
        if resident.hook.parked_in.is_some() {
            self.row.notes.push(format!("{name} stays disabled"));
        } else if present == parcel.wired()? {
            // An identical hook that no sync put there stays the target's own.
            if self.record.hooks.contains_key(&resident.key) {
                self.remember(parcel, resident.hook.noted.as_deref())?;
            }
        } else if !resident.as_synced {
            self.row.notes.push(format!("kept its own wiring of {name} on {}", present.event));
        } else if !self.withholds_secret(parcel) {
            self.forget(resident);
            self.remember(parcel, None)?;
            self.edits.push((place_of(resident.hook)?, present, Some(parcel.wired()?)));
            self.row.updated += 1;
        }
        Ok(())
    }

    fn drop_stale(&mut self, resident: &Resident, prune: bool) -> Result<()> {
        if prune {
            self.forget(resident);
            self.edits.push((place_of(resident.hook)?, resident.hook.wired(), None));
            self.row.removed += 1;
        } else {
            self.row
                .notes
                .push(format!("{} is gone from the source (--prune removes it)", resident.hook.name()));
        }
        Ok(())
    }

    fn withholds_secret(&mut self, parcel: &Parcel) -> bool {
        let withheld = parcel.holds_secret && !self.plan.force;
        if withheld {
            self.row.conflict(format!("left out {}, which holds a secret (--force carries it)", parcel.name));
        }
        withheld
    }

    /// `described_as` is the description that the target has for it.
    fn remember(&mut self, parcel: &Parcel, described_as: Option<&str>) -> Result<()> {
        self.record.hooks.insert(parcel.key.clone(), parcel.fingerprint.clone());
        if parcel.description.is_some() && parcel.description.as_deref() != described_as {
            self.descriptions.push((parcel.wired()?.id(Scope::Project), parcel.description.clone()));
        }
        Ok(())
    }

    fn forget(&mut self, resident: &Resident) {
        self.record.hooks.remove(&resident.key);
        self.descriptions.push((resident.hook.wired().id(Scope::Project), None));
    }

    /// Teammates need the shared hook even if one person has a local copy, but that person should know.
    fn note_personal_copies(&mut self, view: &View) {
        let added: HashSet<_> =
            self.additions.iter().filter_map(|parcel| parcel.likeness.file_name).collect();
        let mut scripts = Scripts::default();
        for own in view.hooks.iter().filter(|hook| hook.scope() == Scope::Local && hook.is_live()) {
            if Likeness::of(own, &mut scripts).file_name.is_some_and(|call| added.contains(&call)) {
                let (name, place) = (own.name(), own.location());
                self.row.notes.push(format!("{name} is also wired at {place}, so it may run twice for you"));
            }
        }
    }

    /// A record that merely catches up with the files is no drift.
    fn finish(self, record_key: String) -> Result<Plan> {
        let Self { target, mut plan, record, row, descriptions, .. } = self;
        row.files = plan.changes().iter().filter(|file| file.role == Role::Script).count();
        if row.status == Status::InSync && (!plan.is_empty() || !descriptions.is_empty()) {
            row.status = Status::Changed;
        }
        plan.edit_sidecar(&target, |sidecar| {
            for (id, description) in descriptions {
                match description {
                    Some(text) => sidecar.descriptions.insert(id, text),
                    None => sidecar.descriptions.remove(&id),
                };
            }
            match record.hooks.is_empty() && record.files.is_empty() {
                true => sidecar.synced.remove(&record_key),
                false => sidecar.synced.insert(record_key, record),
            };
            Ok(())
        })?;
        Ok(plan)
    }
}
