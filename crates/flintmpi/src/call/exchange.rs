//! The collectives in which every rank sends and receives: with all ranks, or with its neighbours.
#![forbid(unsafe_code)]

use flint_core::{self as core, Collective};

use super::blocks::{Even, Listed, len_of, same_len};
use super::collective::Joint;
use super::{Block, Call, described};
use crate::data::Span;
use crate::{Data, DataMut, Error, ErrorClass, Input, Plain, Result};

/// [`Comm::barrier`](crate::Comm::barrier), as a value.
#[inline(always)]
pub fn barrier<'a>() -> impl Call<'a, Buffers = ()> {
    described(
        (),
        #[inline(always)]
        |(), _, _| {
            let (input, output) = (Even::<u8>::NONE, Even::<u8>::NONE);
            Joint::new(Collective::Barrier, input, output, Span::<u8>::of(&[])).issue()
        },
    )
}

/// [`Comm::all_gather`](crate::Comm::all_gather), as a value.
#[inline(always)]
pub fn all_gather<'a, S: Input<R::Item> + 'a, R: DataMut + 'a>(
    input: S,
    output: R,
) -> impl Call<'a, Buffers = (S, R)> {
    described(
        (input, output),
        #[inline(always)]
        |(input, output), comm, shapes| {
            let (input, output) = (input.input(shapes)?, output.locate_mut(shapes)?);
            let len = input.as_ref().filter(|_| !comm.is_inter()).map(|own| own.len);
            let (all, in_place) =
                (Even::split("output", output, comm.size(), len)?, input.is_none());
            Joint::new(Collective::Allgather, Even::one(input), all, output)
                .in_place(in_place, comm)?
                .issue()
        },
    )
}

/// [`Comm::all_gather_varying`](crate::Comm::all_gather_varying), as a value.
#[inline]
pub fn all_gather_varying<'a, S: Input<R::Item> + 'a, R: DataMut + 'a>(
    input: S,
    (output, blocks): (R, &[impl Block]),
) -> impl Call<'a, Buffers = (S, R)> {
    described((input, output), move |(input, output), comm, shapes| {
        let (input, output) = (input.input(shapes)?, output.locate_mut(shapes)?);
        let all = Listed::new("output", output, blocks, comm.size(), true)?;
        if let Some(own) = input.as_ref().filter(|_| !comm.is_inter()) {
            same_len(["input", "its block"], [own.len, len_of(blocks, comm.rank())])?;
        }
        let in_place = input.is_none();
        Joint::new(Collective::Allgatherv, Even::one(input), Some(all), output)
            .in_place(in_place, comm)?
            .issue()
    })
}

/// [`Comm::all_to_all`](crate::Comm::all_to_all), as a value.
#[inline(always)]
pub fn all_to_all<'a, S: Input<R::Item> + 'a, R: DataMut + 'a>(
    input: S,
    output: R,
) -> impl Call<'a, Buffers = (S, R)> {
    described(
        (input, output),
        #[inline(always)]
        |(input, output), comm, shapes| {
            let (input, output) = (input.input(shapes)?, output.locate_mut(shapes)?);
            let in_place = input.is_none();
            let sent = match input {
                Some(input) if comm.is_inter() => Even::split("input", input, comm.size(), None)?,
                Some(input) => {
                    same_len(["input", "output"], [input.len, output.len])?;
                    Even::split("input", input, comm.size(), None)?
                }
                None => Even::NONE,
            };
            let all = Even::split("output", output, comm.size(), None)?;
            Joint::new(Collective::Alltoall, sent, all, output).in_place(in_place, comm)?.issue()
        },
    )
}

/// [`Comm::all_to_all_varying`](crate::Comm::all_to_all_varying), as a value.
#[inline]
pub fn all_to_all_varying<'a, S: Data<Item = R::Item> + 'a, R: DataMut + 'a>(
    (input, input_blocks): (S, &[impl Block]),
    (output, blocks): (R, &[impl Block]),
) -> impl Call<'a, Buffers = (S, R)> {
    described((input, output), move |(input, output), comm, shapes| {
        let output = output.locate_mut(shapes)?;
        let sent = Listed::new("input", input.locate(shapes)?, input_blocks, comm.size(), false)?;
        let all = Listed::new("output", output, blocks, comm.size(), true)?;
        if !comm.is_inter() {
            let own = [len_of(input_blocks, comm.rank()), len_of(blocks, comm.rank())];
            same_len(["this rank's block of input", "that of output"], own)?;
        }
        Joint::new(Collective::Alltoallv, Some(sent), Some(all), output).issue()
    })
}

/// [`Comm::neighbour_all_gather`](crate::Comm::neighbour_all_gather), as a value.
#[inline]
pub fn neighbour_all_gather<'a, S: Data<Item = R::Item> + 'a, R: DataMut + 'a>(
    input: S,
    output: R,
) -> impl Call<'a, Buffers = (S, R)> {
    described((input, output), |(input, output), comm, shapes| {
        let ((sources, destinations), output) = (degrees(comm)?, output.locate_mut(shapes)?);
        let all = Even::split("output", output, sources, None)?;
        Joint::new(
            Collective::NeighborAllgather,
            shared(input.locate(shapes)?, destinations),
            all,
            output,
        )
        .issue()
    })
}

/// [`Comm::neighbour_all_gather_varying`](crate::Comm::neighbour_all_gather_varying), as a value.
#[inline]
pub fn neighbour_all_gather_varying<'a, S: Data<Item = R::Item> + 'a, R: DataMut + 'a>(
    input: S,
    (output, blocks): (R, &[impl Block]),
) -> impl Call<'a, Buffers = (S, R)> {
    described((input, output), move |(input, output), comm, shapes| {
        let ((sources, destinations), output) = (degrees(comm)?, output.locate_mut(shapes)?);
        let all = Some(Listed::new("output", output, blocks, sources, true)?);
        Joint::new(
            Collective::NeighborAllgather,
            shared(input.locate(shapes)?, destinations),
            all,
            output,
        )
        .issue()
    })
}

/// [`Comm::neighbour_all_to_all`](crate::Comm::neighbour_all_to_all), as a value.
#[inline]
pub fn neighbour_all_to_all<'a, S: Data<Item = R::Item> + 'a, R: DataMut + 'a>(
    input: S,
    output: R,
) -> impl Call<'a, Buffers = (S, R)> {
    described((input, output), |(input, output), comm, shapes| {
        let ((sources, destinations), output) = (degrees(comm)?, output.locate_mut(shapes)?);
        let sent = Even::split("input", input.locate(shapes)?, destinations, None)?;
        let all = Even::split("output", output, sources, None)?;
        Joint::new(Collective::NeighborAlltoall, sent, all, output).issue()
    })
}

/// [`Comm::neighbour_all_to_all_varying`](crate::Comm::neighbour_all_to_all_varying), as a value.
#[inline]
pub fn neighbour_all_to_all_varying<'a, S: Data<Item = R::Item> + 'a, R: DataMut + 'a>(
    (input, input_blocks): (S, &[impl Block]),
    (output, blocks): (R, &[impl Block]),
) -> impl Call<'a, Buffers = (S, R)> {
    described((input, output), move |(input, output), comm, shapes| {
        let ((sources, destinations), output) = (degrees(comm)?, output.locate_mut(shapes)?);
        let sent = Listed::new("input", input.locate(shapes)?, input_blocks, destinations, false)?;
        let all = Listed::new("output", output, blocks, sources, true)?;
        Joint::new(Collective::NeighborAlltoall, Some(sent), Some(all), output).issue()
    })
}

/// The one block that all destinations get.
#[inline]
fn shared<T: Plain>(input: Span<T>, destinations: u32) -> Even<T> {
    Even::one((destinations > 0).then_some(input))
}

#[inline]
fn degrees(comm: &core::Comm) -> Result<(u32, u32)> {
    let message = "the communicator has no neighbours; make one with `grid` or `graph`";
    let topology = comm.topology().ok_or_else(|| Error::new(ErrorClass::Topology, message))?;
    Ok(topology.degrees(comm.rank()))
}
