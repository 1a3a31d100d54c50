//! Runs all ranks' plans under a random schedule, with sends that are never buffered.

use std::collections::HashMap;

use flint_plan::{Area, Counter, Part, Place, Plan, SCRATCH_AREAS, Step};

/// The inputs that went into a block, in order, each as (rank, block). Reducing concatenates, which
/// is associative and not commutative.
pub type Value = Vec<(u32, u32)>;

#[derive(Debug, PartialEq)]
pub enum Fault {
    Deadlock,
    /// A step touched data that a transfer was still using, or the plan ended with one in flight.
    EarlyReuse,
    UnsetData,
    WroteInput,
    WrongLength,
    /// A rank left a barrier that another had not entered.
    EarlyExit,
    WrongResult,
}

struct Transfer {
    counter: Counter,
    peer: u32,
    cells: Vec<usize>,
}

/// Memory is a row of cells of one block each.
pub struct Rank {
    pub plan: Plan,
    pub cells: Vec<Option<Value>>,
    /// The cells of each of the caller's places.
    pub places: HashMap<Place, Vec<usize>>,
    /// How many blocks a whole vector has.
    blocks: usize,
    next: usize,
    counters: [u32; 2],
    in_flight: Vec<Transfer>,
}

impl Rank {
    pub fn new(plan: Plan, blocks: usize) -> Self {
        let (cells, places) = (vec![None; SCRATCH_AREAS * blocks], HashMap::new());
        Self { plan, cells, places, blocks, next: 0, counters: [0; 2], in_flight: Vec::new() }
    }

    /// Adds a buffer of these blocks.
    pub fn provide(&mut self, area: Area, blocks: impl IntoIterator<Item = Option<Value>>) {
        let first = self.cells.len();
        self.cells.extend(blocks);
        self.places.insert(Place { area, part: Part::Whole }, (first..self.cells.len()).collect());
        for (block, cell) in (0..).zip(first..self.cells.len()) {
            self.places.insert(Place { area, part: Part::Block(block) }, vec![cell]);
        }
    }

    fn claim(&self, place: Option<Place>, write: bool) -> Result<Vec<usize>, Fault> {
        let cells = match place {
            None => Vec::new(),
            Some(Place { area: Area::Input, .. }) if write => return Err(Fault::WroteInput),
            Some(Place { area: Area::Scratch(area), part }) => {
                let len = if part == Part::Whole { self.blocks } else { 1 };
                (area as usize * self.blocks..).take(len).collect()
            }
            Some(place) => self.places.get(&place).ok_or(Fault::UnsetData)?.clone(),
        };
        let mut rivals = self.in_flight.iter().filter(|t| write || t.counter == Counter::Received);
        match rivals.any(|transfer| transfer.cells.iter().any(|cell| cells.contains(cell))) {
            true => Err(Fault::EarlyReuse),
            false => Ok(cells),
        }
    }

    pub fn load(&self, cells: &[usize]) -> Result<Vec<Value>, Fault> {
        cells.iter().map(|&cell| self.cells[cell].clone().ok_or(Fault::UnsetData)).collect()
    }

    fn store(&mut self, cells: &[usize], values: Vec<Value>) -> Result<(), Fault> {
        if cells.len() != values.len() {
            return Err(Fault::WrongLength);
        }
        cells.iter().zip(values).for_each(|(&cell, value)| self.cells[cell] = Some(value));
        Ok(())
    }

    fn start(&mut self, counter: Counter, peer: u32, data: Option<Place>) -> Result<(), Fault> {
        let cells = self.claim(data, counter == Counter::Received)?;
        self.in_flight.push(Transfer { counter, peer, cells });
        Ok(())
    }

    /// Whether a step ran.
    fn step(&mut self) -> Result<bool, Fault> {
        let read = |place| self.load(&self.claim(Some(place), false)?);
        match self.plan.get(self.next).copied() {
            None => return Ok(false),
            Some(Step::Gate { counter, threshold }) => {
                if self.counters[counter as usize] < threshold {
                    return Ok(false);
                }
            }
            Some(Step::Send { to, data }) => self.start(Counter::Sent, to, data)?,
            Some(Step::Receive { from, data }) => self.start(Counter::Received, from, data)?,
            Some(Step::Copy { from, to }) => {
                let values = read(from)?;
                self.store(&self.claim(Some(to), true)?, values)?;
            }
            Some(Step::Reduce { left, right, out }) => {
                let pairs = read(left)?.into_iter().zip(read(right)?);
                let values = pairs.map(|(left, right)| [left, right].concat()).collect();
                self.store(&self.claim(Some(out), true)?, values)?;
            }
        }
        self.next += 1;
        match self.next == self.plan.len() && !self.in_flight.is_empty() {
            true => Err(Fault::EarlyReuse),
            false => Ok(true),
        }
    }

    fn oldest(&self, counter: Counter, peer: usize) -> Option<usize> {
        self.in_flight.iter().position(|t| t.counter == counter && t.peer as usize == peer)
    }

    fn finish(&mut self, transfer: usize) -> Vec<usize> {
        let Transfer { counter, cells, .. } = self.in_flight.remove(transfer);
        self.counters[counter as usize] += 1;
        cells
    }
}

/// Delivers one of the messages that `to` is ready for, if there is one.
fn deliver(ranks: &mut [Rank], to: usize, random: &mut fastrand::Rng) -> Result<bool, Fault> {
    let mut peers: Vec<_> = ranks[to].in_flight.iter().map(|t| t.peer as usize).collect();
    random.shuffle(&mut peers);
    for from in peers {
        let ends =
            (ranks[from].oldest(Counter::Sent, to), ranks[to].oldest(Counter::Received, from));
        if let (Some(send), Some(receive)) = ends {
            let (source, target) = (ranks[from].finish(send), ranks[to].finish(receive));
            let values = ranks[from].load(&source)?;
            return ranks[to].store(&target, values).map(|()| true);
        }
    }
    Ok(false)
}

/// Runs the first `active` ranks until none can move. Returns how many have finished.
pub fn run(ranks: &mut [Rank], active: usize, random: &mut fastrand::Rng) -> Result<usize, Fault> {
    let mut order: Vec<_> = (0..active).flat_map(|rank| [(rank, true), (rank, false)]).collect();
    let mut moved = true;
    while std::mem::take(&mut moved) {
        random.shuffle(&mut order);
        for &(rank, steps) in &order {
            while if steps { ranks[rank].step()? } else { deliver(ranks, rank, random)? } {
                moved = true;
                if random.u8(..4) == 0 {
                    break;
                }
            }
        }
    }
    Ok(ranks.iter().filter(|rank| rank.next == rank.plan.len()).count())
}
