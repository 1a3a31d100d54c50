//! The sink that algorithms write their steps to.

use crate::{Area, Counter, Part, Place, Plan, Role, Step};

impl Area {
    pub(crate) const fn whole(self) -> Place {
        Place { area: self, part: Part::Whole }
    }

    pub(crate) const fn block(self, rank: u32) -> Place {
        Place { area: self, part: Part::Block(rank) }
    }
}

impl Role {
    /// The rank `distance` after this one on a ring. `distance` is at most `size`.
    pub(crate) fn ahead(self, distance: u32) -> u32 {
        (self.rank + distance) % self.size
    }

    pub(crate) fn behind(self, distance: u32) -> u32 {
        self.ahead(self.size - distance)
    }

    pub(crate) fn others(self) -> impl Iterator<Item = u32> {
        (1..self.size).map(move |distance| self.ahead(distance))
    }

    /// The area that holds this rank's contribution.
    pub(crate) fn source(self) -> Area {
        if self.in_place { Area::Output } else { Area::Input }
    }
}

#[derive(Default)]
pub(crate) struct Builder {
    steps: Vec<Step>,
    /// For each counter, the transfers started and the highest threshold so far.
    started: [u32; 2],
    awaited: [u32; 2],
}

impl Builder {
    pub fn send(&mut self, to: u32, data: impl Into<Option<Place>>) {
        self.started[Counter::Sent as usize] += 1;
        self.steps.push(Step::Send { to, data: data.into() });
    }

    pub fn receive(&mut self, from: u32, data: impl Into<Option<Place>>) {
        self.started[Counter::Received as usize] += 1;
        self.steps.push(Step::Receive { from, data: data.into() });
    }

    pub fn copy(&mut self, from: Place, to: Place) {
        if from != to {
            self.steps.push(Step::Copy { from, to });
        }
    }

    pub fn reduce(&mut self, left: Place, right: Place, out: Place) {
        self.steps.push(Step::Reduce { left, right, out });
    }

    /// Later steps wait for every transfer of this kind so far.
    pub fn gate(&mut self, counter: Counter) {
        let threshold = self.started[counter as usize];
        if std::mem::replace(&mut self.awaited[counter as usize], threshold) < threshold {
            self.steps.push(Step::Gate { counter, threshold });
        }
    }

    /// Later steps wait for every transfer so far.
    pub fn fence(&mut self) {
        self.gate(Counter::Sent);
        self.gate(Counter::Received);
    }

    pub fn finish(mut self) -> Plan {
        self.fence();
        self.steps.into()
    }
}
