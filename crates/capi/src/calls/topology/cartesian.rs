//! Cartesian topologies.

use flint_core::topology::{Axis, Cartesian, balance_dims};
use flint_core::{ErrorClass, Result, Topology};

use super::{derive, encode, lacks, naturals, node, store};
use crate::abi::Abi;
use crate::args::{Array, Handle, Length, Out, OutHandle, Slice, invalid};
use crate::object::Comm;

fn described(dims: &Slice<i32>, periods: &Slice<i32>) -> Result<Cartesian> {
    let axes = naturals(ErrorClass::Dims, dims)?.into_iter().zip(periods.iter());
    Cartesian::new(axes.map(|(len, period)| Axis { len, periodic: period != 0 }).collect())
}

fn grid_of<'call, A: Abi>(comm: Handle<A, Comm>) -> Result<&'call Cartesian> {
    match comm.get()?.topology() {
        Some(Topology::Cartesian(grid)) => Ok(grid),
        _ => Err(lacks("Cartesian")),
    }
}

pub fn dims_create<A: Abi>(nnodes: Length, dims: Slice<i32>) -> Result<()> {
    let mut lens = naturals(ErrorClass::Dims, &dims)?;
    balance_dims(nnodes.get()? as u32, &mut lens)?;
    store(&dims, "ndims", lens.into_iter())
}

pub fn cart_create<A: Abi>(
    comm: Handle<A, Comm>,
    dims: Slice<i32>,
    periods: Slice<i32>,
    reorder: i32,
    out: OutHandle<A, Comm>,
) -> Result<()> {
    let comm = comm.get()?;
    derive(comm, out, || comm.cart_create(described(&dims, &periods)?, reorder != 0))
}

pub fn cart_map<A: Abi>(
    comm: Handle<A, Comm>,
    dims: Slice<i32>,
    periods: Slice<i32>,
    newrank: Out<i32>,
) -> Result<()> {
    let rank = comm.get()?.cart_map(&described(&dims, &periods)?)?;
    newrank.set(rank.map_or(A::UNDEFINED, |rank| rank as i32))
}

pub fn cart_sub<A: Abi>(
    comm: Handle<A, Comm>,
    remain_dims: Array<i32>,
    out: OutHandle<A, Comm>,
) -> Result<()> {
    let parent = comm.get()?;
    derive(parent, out, || {
        let grid = grid_of(comm)?;
        // SAFETY: MPI prescribes an element for each dimension.
        let remain = unsafe { remain_dims.sized(grid.axes().len()) }?;
        parent.cart_sub(grid, &remain.iter().map(|flag| flag != 0).collect::<Vec<_>>())
    })
}

pub fn cartdim_get<A: Abi>(comm: Handle<A, Comm>, ndims: Out<i32>) -> Result<()> {
    ndims.set(grid_of(comm)?.axes().len() as i32)
}

pub fn cart_get<A: Abi>(
    comm: Handle<A, Comm>,
    dims: Slice<i32>,
    periods: Slice<i32>,
    coords: Slice<i32>,
) -> Result<()> {
    let grid = grid_of(comm)?;
    store(&dims, "maxdims", grid.axes().iter().map(|axis| axis.len))?;
    store(&periods, "maxdims", grid.axes().iter().map(|axis| axis.periodic.into()))?;
    store(&coords, "maxdims", grid.coordinates(comm.get()?.rank()))
}

pub fn cart_coords<A: Abi>(comm: Handle<A, Comm>, rank: i32, coords: Slice<i32>) -> Result<()> {
    store(&coords, "maxdims", grid_of(comm)?.coordinates(node(comm, rank)?))
}

pub fn cart_rank<A: Abi>(comm: Handle<A, Comm>, coords: Array<i32>, rank: Out<i32>) -> Result<()> {
    let grid = grid_of(comm)?;
    // SAFETY: MPI prescribes an element for each dimension.
    let coords = unsafe { coords.sized(grid.axes().len()) }?;
    rank.set(grid.rank_at(coords.iter())? as i32)
}

pub fn cart_shift<A: Abi>(
    comm: Handle<A, Comm>,
    direction: i32,
    disp: i32,
    source: Out<i32>,
    destination: Out<i32>,
) -> Result<()> {
    let (grid, rank) = (grid_of(comm)?, comm.get()?.rank());
    let count = grid.axes().len();
    let axis = usize::try_from(direction).ok().filter(|&axis| axis < count).ok_or_else(|| {
        let class = if count == 0 { ErrorClass::Topology } else { ErrorClass::Arg };
        invalid(class, "direction", direction, format_args!("but the grid has {count} dimensions"))
    })?;
    source.set(encode::<A>(grid.shifted(rank, axis, -i64::from(disp))))?;
    destination.set(encode::<A>(grid.shifted(rank, axis, disp.into())))
}
