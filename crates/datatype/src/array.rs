//! Parts of multidimensional arrays. Each dimension adds a loop or two, whatever its size.

use crate::map::{List, Map};
use crate::{Datatype, Error};

/// How an array lies in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// The last index varies fastest.
    C,
    /// The first index varies fastest.
    Fortran,
}

/// A box within an array. The lists have one entry for each dimension.
#[derive(Clone, Debug)]
pub struct Subarray {
    /// The array's items.
    pub sizes: Vec<usize>,
    /// The box's items.
    pub subsizes: Vec<usize>,
    /// The index of the box's first item.
    pub starts: Vec<usize>,
    /// How the array lies in memory.
    pub order: Order,
}

/// An array that is dealt out over a grid of processes, and the process whose share is meant.
#[derive(Clone, Debug)]
pub struct Distribution {
    /// The processes in the grid.
    pub processes: usize,
    /// The process. Ranks run through the grid in C order, whatever the array's order.
    pub rank: usize,
    /// The dimensions.
    pub axes: Vec<Axis>,
    /// How the array lies in memory.
    pub order: Order,
}

/// One dimension of a [`Distribution`].
#[derive(Clone, Copy, Debug)]
pub struct Axis {
    /// The array's items.
    pub size: usize,
    /// How they are dealt out.
    pub deal: Deal,
    /// The items in a block, unless that is the deal's default.
    pub block: Option<isize>,
    /// The grid's processes.
    pub processes: usize,
}

/// How one dimension is dealt out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deal {
    /// Not at all. The block length is ignored.
    Whole,
    /// One block each; by default the shortest that cover the dimension.
    Block,
    /// Blocks in turn; by default of one item.
    Cyclic,
}

/// Selects from each dimension in turn, the fastest first. `select` gets the dimension, the map of
/// one step along it, and that step in bytes.
fn select_in_each(
    item: &Datatype,
    order: Order,
    dimensions: usize,
    size: impl Fn(usize) -> usize,
    mut select: impl FnMut(usize, Map, isize) -> Result<Map, Error>,
) -> Result<Map, Error> {
    if dimensions == 0 {
        return Err(invalid("ndims", None, 0, "but must be positive"));
    }
    let (mut map, mut step) = (Map::of_items(item, 1)?, item.extent());
    for turn in 0..dimensions {
        let dimension = if order == Order::C { dimensions - 1 - turn } else { turn };
        map = select(dimension, map, step)?;
        step = steps(size(dimension), step)?;
    }
    map.resized(0, step)
}

impl Subarray {
    pub(crate) fn map(&self, item: &Datatype) -> Result<Map, Error> {
        let Self { sizes, subsizes, starts, order } = self;
        assert!(subsizes.len() == sizes.len() && starts.len() == sizes.len());
        let select = |index: usize, map: Map, step| {
            let (subsize, start) = (subsizes[index], starts[index]);
            let Some(room) = sizes[index].checked_sub(subsize) else {
                let complaint = "which exceeds the array's size";
                return Err(invalid("array_of_subsizes", Some(index), subsize as i64, complaint));
            };
            if start > room {
                let complaint = "so the subarray ends outside the array";
                return Err(invalid("array_of_starts", Some(index), start as i64, complaint));
            }
            map.repeated(subsize, step)?.moved(steps(start, step)?)
        };
        select_in_each(item, *order, sizes.len(), |index| sizes[index], select)
    }
}

impl Distribution {
    pub(crate) fn map(&self, item: &Datatype) -> Result<Map, Error> {
        let Self { processes, rank, ref axes, order } = *self;
        if rank >= processes {
            return Err(invalid("rank", None, rank as i64, "but must be below size"));
        }
        let grid = axes.iter().try_fold(1usize, |grid, axis| grid.checked_mul(axis.processes));
        if grid != Some(processes) {
            let complaint = "but must be the product of array_of_psizes";
            return Err(invalid("size", None, processes as i64, complaint));
        }
        // The processes along the dimensions that have had their turn.
        let mut done = 1;
        let select = |index: usize, map, step| {
            let axis = axes[index];
            let later = if order == Order::C { done } else { processes / done / axis.processes };
            done *= axis.processes;
            axis.share(axis.block_length(index)?, rank / later % axis.processes, map, step)
        };
        select_in_each(item, order, axes.len(), |index| axes[index].size, select)
    }
}

impl Axis {
    fn block_length(self, index: usize) -> Result<usize, Error> {
        let shortest = self.size.div_ceil(self.processes).max(1);
        let refuse =
            |block, complaint| Err(invalid("array_of_dargs", Some(index), block, complaint));
        match (self.deal, self.block) {
            (Deal::Whole, _) if self.processes != 1 => {
                let complaint = "but must be 1 where the array is not distributed";
                Err(invalid("array_of_psizes", Some(index), self.processes as i64, complaint))
            }
            (Deal::Whole, _) | (Deal::Block, None) => Ok(shortest),
            (Deal::Cyclic, None) => Ok(1),
            (_, Some(block @ ..=0)) => refuse(block as i64, "but must be positive"),
            (Deal::Block, Some(block)) if (block as usize) < shortest => {
                refuse(block as i64, "so the blocks do not cover the array")
            }
            (_, Some(block)) => Ok(block as usize),
        }
    }

    /// The whole blocks of the process at `place`, then the dimension's short last one if it is its.
    fn share(self, block: usize, place: usize, map: Map, step: isize) -> Result<Map, Error> {
        let (blocks, rest) = (self.size / block, self.size % block);
        let mut list = List::new(2);
        if place < blocks {
            let count = (blocks - place).div_ceil(self.processes);
            let stride = if count > 1 { steps(self.processes * block, step)? } else { 0 };
            let whole = map.clone().repeated(block, step)?.repeated(count, stride)?;
            list.push(whole.moved(steps(place * block, step)?)?)?;
        }
        if blocks % self.processes == place {
            list.push(map.repeated(rest, step)?.moved(steps(blocks * block, step)?)?)?;
        }
        list.finish()
    }
}

fn steps(count: usize, step: isize) -> Result<isize, Error> {
    isize::try_from(count).ok().and_then(|count| count.checked_mul(step)).ok_or(Error::Overflow)
}

fn invalid(name: &'static str, index: Option<usize>, value: i64, complaint: &'static str) -> Error {
    Error::Argument { name, index, value, complaint }
}
