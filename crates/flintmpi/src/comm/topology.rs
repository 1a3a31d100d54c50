//! Communicators whose ranks have neighbours.
#![forbid(unsafe_code)]

use std::ops::Deref;

use flint_core::topology::{self, Cartesian, DistributedGraph, Edge, balance_dims};
use flint_core::{self as core, Rank, Topology};

use crate::address::checked_rank;
use crate::guard::guarded;
use crate::{Comm, Error, ErrorClass, Result};

/// One dimension of a [`Grid`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis {
    /// The number of ranks along it. [`Comm::grid`] chooses one in place of 0.
    pub len: usize,
    /// Whether it wraps around.
    pub is_periodic: bool,
}

impl Axis {
    /// An axis that has two ends.
    pub const fn bounded(len: usize) -> Self {
        Self { len, is_periodic: false }
    }

    /// An axis that wraps around.
    pub const fn periodic(len: usize) -> Self {
        Self { len, is_periodic: true }
    }
}

/// A communicator whose ranks form a grid, with the last coordinate running fastest.
///
/// A rank's neighbours are, for each axis in turn, the one below and the one above.
///
/// ```
/// use flintmpi::Axis;
///
/// flintmpi::launch(4, |world| {
///     let grid = world.grid(&[Axis::bounded(0), Axis::periodic(2)])?;
///     assert_eq!(grid.axes(), [Axis::bounded(2), Axis::periodic(2)]);
///     let [row, column] = grid.coordinates(grid.rank())?[..] else { unreachable!() };
///     assert_eq!(grid.rank_at(&[row as isize, column as isize + 2]), Some(grid.rank()));
///
///     let (up, down) = grid.shift(0, 1)?;
///     let mut above = usize::MAX;
///     grid.send_receive((&row, down, 0), (&mut above, up, 0))?;
///     assert_eq!(above, row.wrapping_sub(1));
///     assert_eq!(grid.slice(&[false, true])?.rank(), column);
///     Ok(())
/// });
/// ```
#[derive(Debug)]
pub struct Grid(Comm);

impl<U> Comm<U> {
    /// Arranges all ranks in a grid. Lengths of 0 are chosen as evenly as possible. Ranks may be
    /// renumbered, so that neighbours are close in the machine.
    pub fn grid(&self, axes: &[Axis]) -> Result<Grid> {
        let mut lens: Vec<_> =
            axes.iter().map(|it| it.len.try_into().unwrap_or(u32::MAX)).collect();
        let size = self.size() as u32;
        if balance_dims(size, &mut lens).is_err() || lens.iter().product::<u32>() != size {
            let lens = Vec::from_iter(axes.iter().map(|axis| axis.len));
            let message = format!("no grid of {lens:?} has {size} ranks; pass 0 for a free length");
            return Err(Error::new(ErrorClass::Dims, message));
        }
        let axes = lens.iter().zip(axes);
        let axes = axes.map(|(&len, axis)| topology::Axis { len, periodic: axis.is_periodic });
        let grid = Cartesian::new(axes.collect())?;
        Grid::of(guarded(|| self.core.cart_create(grid, true))?)
    }

    /// A communicator of the same ranks, in which this one receives from `sources` and sends to
    /// `destinations` in the `neighbour_` collectives. Both ends of an edge list it.
    ///
    /// ```
    /// flintmpi::launch(3, |world| {
    ///     let (before, after) = ((world.rank() + 2) % 3, (world.rank() + 1) % 3);
    ///     let ring = world.graph(&[before], &[after])?;
    ///     assert_eq!((ring.sources(), ring.destinations()), (vec![Some(before)], vec![Some(after)]));
    ///     Ok(())
    /// });
    /// ```
    pub fn graph(&self, sources: &[usize], destinations: &[usize]) -> Result<Comm> {
        let edges = |name, ranks: &[usize]| {
            let edge = |&rank| {
                let rank = Rank(checked_rank(name, rank, self.core.size())? as i32);
                Ok(Edge { rank, weight: 1 })
            };
            ranks.iter().map(edge).collect::<Result<_>>()
        };
        let (sources, destinations) =
            (edges("a source", sources)?, edges("a destination", destinations)?);
        let own = DistributedGraph { sources, destinations, weighted: false };
        Ok(Comm::new(guarded(|| self.core.dist_graph_create_adjacent(own, false))?))
    }

    /// Whom this rank receives from in the `neighbour_` collectives, in the order of their blocks.
    /// `None` lies beyond a grid's border.
    pub fn sources(&self) -> Vec<Option<usize>> {
        self.neighbours(Topology::sources)
    }

    /// Like [`sources`](Self::sources), whom it sends to.
    pub fn destinations(&self) -> Vec<Option<usize>> {
        self.neighbours(Topology::destinations)
    }

    fn neighbours(&self, list: fn(&Topology, u32) -> Vec<Rank>) -> Vec<Option<usize>> {
        let ranks = self.core.topology().map(|topology| list(topology, self.core.rank()));
        ranks.into_iter().flatten().map(|rank| rank.0.try_into().ok()).collect()
    }
}

impl Grid {
    fn of(made: Option<core::Comm>) -> Result<Self> {
        let left_out = || Error::new(ErrorClass::Dims, "all ranks must pass the same axes");
        made.map(|comm| Self(Comm::new(comm))).ok_or_else(left_out)
    }

    fn cartesian(&self) -> &Cartesian {
        let Some(Topology::Cartesian(grid)) = self.0.core.topology() else { unreachable!() };
        grid
    }

    /// The dimensions.
    pub fn axes(&self) -> Vec<Axis> {
        let axes = self.cartesian().axes().iter();
        axes.map(|axis| Axis { len: axis.len as usize, is_periodic: axis.periodic }).collect()
    }

    /// Where a rank lies along each axis.
    pub fn coordinates(&self, rank: usize) -> Result<Vec<usize>> {
        let rank = checked_rank("rank", rank, self.core.size())?;
        Ok(self.cartesian().coordinates(rank).map(|coordinate| coordinate as usize).collect())
    }

    /// The rank at these coordinates, which wrap around on a periodic axis. There is none beyond a
    /// border, or unless each axis has one coordinate.
    pub fn rank_at(&self, coordinates: &[isize]) -> Option<usize> {
        let grid = Some(self.cartesian()).filter(|grid| grid.axes().len() == coordinates.len())?;
        let step = |rank, (axis, &steps)| grid.shifted(rank, axis, steps as i64).0.try_into().ok();
        coordinates.iter().enumerate().try_fold(0, step).map(|rank| rank as usize)
    }

    /// The source and the destination when all ranks pass data `steps` along an axis.
    pub fn shift(&self, axis: usize, steps: isize) -> Result<(Option<usize>, Option<usize>)> {
        let (grid, steps) = (self.cartesian(), steps as i64);
        if axis >= grid.axes().len() {
            let message = format!("axis is {axis}, but the grid has {}", grid.axes().len());
            return Err(Error::new(ErrorClass::Dims, message));
        }
        let at = |steps| grid.shifted(self.core.rank(), axis, steps).0.try_into().ok();
        Ok((at(steps.saturating_neg()), at(steps)))
    }

    /// The smaller grid through this rank along the axes that are `kept`. All ranks call this.
    pub fn slice(&self, kept: &[bool]) -> Result<Self> {
        let (grid, given) = (self.cartesian(), kept.len());
        if given != grid.axes().len() {
            let message =
                format!("kept has {given} flags, but the grid {} axes", grid.axes().len());
            return Err(Error::new(ErrorClass::Dims, message));
        }
        Self::of(guarded(|| self.core.cart_sub(grid, kept))?)
    }
}

impl Deref for Grid {
    type Target = Comm;

    #[inline]
    fn deref(&self) -> &Comm {
        &self.0
    }
}
