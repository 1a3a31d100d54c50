//! The text of `FLINT_COLLECTIVES`.

use crate::{Algorithm, Below, Call, Collective, Component, Module};

#[derive(Default)]
pub(crate) struct Setting {
    raised: Vec<&'static str>,
    /// The name of an algorithm, and the one collective that it is forced for.
    forced: Vec<(String, Option<Collective>)>,
}

impl Setting {
    pub fn parse(text: &str, components: &[&'static dyn Component]) -> Result<Self, String> {
        let algorithms = || components.iter().flat_map(|component| component.algorithms());
        let mut setting = Self::default();
        for entry in text.split(',').map(str::trim).filter(|entry| !entry.is_empty()) {
            if let Some((collective, name)) = entry.split_once('=') {
                let (collective, name) = (parse_collective(collective.trim())?, name.trim());
                let known = algorithms().filter(|it| it.collectives.contains(&collective));
                if !known.clone().any(|it| it.name == name) {
                    let (collective, known) = (collective.name(), list(known.map(|it| it.name)));
                    return Err(format!("{collective} has no algorithm `{name}`; it has {known}"));
                }
                setting.forced.push((name.into(), Some(collective)));
            } else if let Some(component) = components.iter().find(|it| it.name() == entry) {
                setting.raised.push(component.name());
            } else if algorithms().any(|it| it.name == entry) {
                setting.forced.push((entry.into(), None));
            } else {
                return Err(format!(
                    "`{entry}` is neither a component ({}) nor an algorithm ({})",
                    list(components.iter().map(|it| it.name())),
                    list(algorithms().map(|it| it.name)),
                ));
            }
        }
        Ok(setting)
    }

    /// How far it raises a component.
    pub fn raises(&self, component: &str) -> Option<usize> {
        self.raised.iter().rposition(|&name| name == component)
    }

    /// A module for each forced algorithm of `components`, from the lowest to the highest.
    pub fn forcing(
        &self,
        components: &[&'static dyn Component],
    ) -> impl Iterator<Item = Box<dyn Module>> {
        self.forced.iter().flat_map(move |(name, only)| {
            let algorithms = components.iter().flat_map(|component| component.algorithms());
            algorithms
                .filter(move |algorithm| algorithm.name == name)
                .map(|&algorithm| Box::new(Forced { algorithm, only: *only }) as _)
        })
    }
}

fn parse_collective(name: &str) -> Result<Collective, String> {
    let all = Collective::ALL.iter().copied();
    all.clone().find(|it| it.name() == name).ok_or_else(|| {
        format!("`{name}` is not a collective ({})", list(all.map(Collective::name)))
    })
}

fn list(names: impl Iterator<Item = &'static str>) -> String {
    let mut names: Vec<_> = names.collect();
    names.sort_unstable();
    names.dedup();
    names.join(", ")
}

struct Forced {
    algorithm: &'static Algorithm,
    only: Option<Collective>,
}

impl Module for Forced {
    fn enable(&mut self) -> &[Collective] {
        if self.only.is_some() { self.only.as_slice() } else { self.algorithm.collectives }
    }

    fn choose(&self, call: &Call<'_>, below: Below<'_>) -> Option<&'static Algorithm> {
        if self.algorithm.serves(call) { Some(self.algorithm) } else { below.choose(call) }
    }
}
