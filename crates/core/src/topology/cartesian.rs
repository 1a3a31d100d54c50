//! Grids, whose ranks are in row-major order.
#![forbid(unsafe_code)]

use crate::{Error, ErrorClass, Rank, Result};

/// One dimension of a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis {
    /// The number of ranks along it.
    pub len: u32,
    /// Whether it wraps around.
    pub periodic: bool,
}

impl Axis {
    /// The coordinate on the axis that `coordinate` stands for.
    fn wrap(self, coordinate: i64) -> Option<u32> {
        let len = i64::from(self.len);
        let wrapped = if self.periodic { coordinate.rem_euclid(len) } else { coordinate };
        (0..len).contains(&wrapped).then_some(wrapped as u32)
    }
}

/// A grid. With no axes it is one point.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cartesian {
    axes: Vec<Axis>,
    /// For each axis, the difference between the ranks of neighbours.
    strides: Vec<u32>,
    size: u32,
}

impl Cartesian {
    /// A grid of at most `i32::MAX` ranks.
    pub fn new(axes: Vec<Axis>) -> Result<Self> {
        let (mut strides, mut size) = (vec![0; axes.len()], 1_u32);
        for (stride, axis) in strides.iter_mut().zip(&axes).rev() {
            (*stride, size) = (size, size.saturating_mul(axis.len));
        }
        if size > i32::MAX as u32 {
            let message = format!("the product of dims is over {}", i32::MAX);
            return Err(Error::new(ErrorClass::Arg, message));
        }
        Ok(Self { axes, strides, size })
    }

    /// The dimensions.
    pub fn axes(&self) -> &[Axis] {
        &self.axes
    }

    /// The number of ranks.
    pub fn size(&self) -> u32 {
        self.size
    }

    /// The coordinates of `rank`, which is below [`size`](Self::size).
    pub fn coordinates(&self, rank: u32) -> impl ExactSizeIterator<Item = u32> {
        (0..self.axes.len()).map(move |axis| self.coordinate(rank, axis))
    }

    pub(super) fn coordinate(&self, rank: u32, axis: usize) -> u32 {
        rank / self.strides[axis] % self.axes[axis].len
    }

    pub(super) fn stride(&self, axis: usize) -> u32 {
        self.strides[axis]
    }

    /// The axes along which there is more than one rank.
    pub(super) fn long_axes(&self) -> impl Iterator<Item = usize> {
        (0..self.axes.len()).filter(|&axis| self.axes[axis].len > 1)
    }

    /// The rank at `coordinates`, one for each axis. On a periodic axis they wrap around.
    pub fn rank_at(&self, coordinates: impl ExactSizeIterator<Item = i32>) -> Result<u32> {
        assert_eq!(coordinates.len(), self.axes.len());
        let term = |(at, coordinate): (usize, i32)| match self.axes[at].wrap(coordinate.into()) {
            Some(wrapped) => Ok(wrapped * self.strides[at]),
            None => {
                let len = self.axes[at].len;
                let message = format!(
                    "coords[{at}] is {coordinate}, but that dimension has {len} ranks \
                     and is not periodic"
                );
                Err(Error::new(ErrorClass::Arg, message))
            }
        };
        coordinates.enumerate().map(term).sum()
    }

    /// The rank that lies `steps` from `rank` along `axis`, or [`Rank::NULL`] beyond the border.
    pub fn shifted(&self, rank: u32, axis: usize, steps: i64) -> Rank {
        let (from, stride) = (self.coordinate(rank, axis), self.strides[axis]);
        let to = self.axes[axis].wrap(i64::from(from).saturating_add(steps));
        to.map_or(Rank::NULL, |to| Rank((rank - from * stride + to * stride) as i32))
    }

    /// For each axis in turn, the neighbour below `rank` and the one above.
    pub fn neighbours(&self, rank: u32) -> impl Iterator<Item = Rank> {
        (0..self.axes.len()).flat_map(move |axis| [-1, 1].map(|by| self.shifted(rank, axis, by)))
    }
}
