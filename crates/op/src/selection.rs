//! Which components are in use.

use std::fmt;

use crate::family::{self, Family};
use crate::{Component, Description, Error, Kernel, Operation, Predefined, builtin};

/// The setting that enables every available component.
pub(crate) const AUTO: &str = "auto";

/// The known components, and which of them are enabled.
pub struct Selection {
    /// By rising priority. The first is the portable base, which is always enabled.
    candidates: Vec<Candidate>,
}

/// One component of a [`Selection`].
pub struct Candidate {
    /// What it said of itself.
    pub description: Description,
    /// Whether it is available and the setting allows it.
    pub enabled: bool,
    component: &'static dyn Component,
}

impl Selection {
    /// Chooses among Flint's components and `extra`. The `setting` is one of these:
    /// - empty or `auto`, for all that are available;
    /// - a name, for that component and the available ones below it;
    /// - names with commas, for just those, over the portable base.
    pub fn new(extra: &[&'static dyn Component], setting: &str) -> Result<Self, SelectionError> {
        let mut candidates = Vec::<Candidate>::new();
        for &component in builtin::COMPONENTS.iter().chain(extra) {
            let description @ Description { name, .. } = component.describe();
            let is_word = name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
            let is_taken = candidates.iter().any(|other| other.description.name == name);
            if !is_word || is_taken || ["", AUTO].contains(&name) {
                return Err(SelectionError::BadName(name));
            }
            candidates.push(Candidate { description, enabled: description.available, component });
        }
        candidates.sort_by_key(|candidate| candidate.description.priority);
        let mut selection = Self { candidates };
        selection.narrow(setting.trim())?;
        Ok(selection)
    }

    fn narrow(&mut self, setting: &str) -> Result<(), SelectionError> {
        let allowed: Vec<usize> = match setting {
            "" | AUTO => return Ok(()),
            list if list.contains(',') => {
                let names = list.split_terminator(',');
                names.map(|name| self.position(name.trim())).collect::<Result<_, _>>()?
            }
            highest => (0..=self.position(highest)?).collect(),
        };
        for (position, candidate) in self.candidates.iter_mut().enumerate().skip(1) {
            candidate.enabled &= allowed.contains(&position);
        }
        Ok(())
    }

    fn position(&self, name: &str) -> Result<usize, SelectionError> {
        let names = || self.candidates.iter().map(|candidate| candidate.description.name);
        let position = names().position(|known| known == name).ok_or_else(|| {
            SelectionError::Unknown { name: name.into(), known: names().collect() }
        })?;
        match self.candidates[position].description {
            Description { available: true, .. } => Ok(position),
            Description { name, .. } => Err(SelectionError::Unavailable(name)),
        }
    }

    /// Every known component, by rising priority.
    pub fn candidates(&self) -> &[Candidate] {
        &self.candidates
    }

    /// The name of the component that serves a reduction, and its kernel.
    pub fn serving(
        &self,
        operation: Operation,
        kind: Predefined,
    ) -> Result<(&'static str, &'static Kernel), Error> {
        if !family::defines(operation, kind) {
            return Err(Error::Undefined(operation, kind));
        }
        let offer = self.highest(|component| component.offer(operation, kind));
        Ok(offer.expect("the portable base has every reduction"))
    }

    /// Likewise for [`Kernel::find_padded`].
    pub fn serving_padded(
        &self,
        operation: Operation,
        kind: Predefined,
    ) -> Option<(&'static str, &'static Kernel)> {
        if !family::defines(operation, kind) || Family::padded(kind).is_none() {
            return None;
        }
        self.highest(|component| component.offer_padded(operation, kind))
    }

    fn highest(
        &self,
        ask: impl Fn(&dyn Component) -> Option<&'static Kernel>,
    ) -> Option<(&'static str, &'static Kernel)> {
        let mut enabled = self.candidates.iter().filter(|candidate| candidate.enabled).rev();
        enabled.find_map(|candidate| Some((candidate.description.name, ask(candidate.component)?)))
    }
}

/// Why components cannot be chosen as asked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SelectionError {
    /// The setting names no component.
    Unknown {
        /// The name in the setting.
        name: String,
        /// The names that exist.
        known: Vec<&'static str>,
    },
    /// The setting names a component that this CPU cannot run.
    Unavailable(&'static str),
    /// An extra component's name is taken, or cannot stand in the setting.
    BadName(&'static str),
}

impl fmt::Display for SelectionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown { name, known } => {
                let known = known.join(", ");
                write!(f, "FLINT_REDUCTIONS names {name:?}; use {AUTO} or any of {known}")
            }
            Self::Unavailable(name) => {
                write!(f, "FLINT_REDUCTIONS names {name:?}, which this CPU cannot run")
            }
            Self::BadName(name) => write!(
                f,
                "a reduction component is named {name:?}; use a new name of letters, digits, - and _"
            ),
        }
    }
}

impl std::error::Error for SelectionError {}
