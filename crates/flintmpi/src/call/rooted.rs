//! The collectives that move data to or from a root.
#![forbid(unsafe_code)]

use flint_core::{self as core, Collective};

use super::blocks::{Even, Listed, len_of, same_len};
use super::collective::{Duties, Joint};
use super::{Block, Call, described};
use crate::data::Span;
use crate::{Data, DataMut, Plain, Result, Root};

/// [`Comm::broadcast`](crate::Comm::broadcast), as a value.
#[inline(always)]
pub fn broadcast<'a, R: DataMut + 'a>(
    data: R,
    root: impl Into<Root>,
) -> impl Call<'a, Buffers = R> {
    let root = root.into();
    described(
        data,
        #[inline(always)]
        move |data, comm, shapes| {
            let (duties, data) = (Duties::of(root, comm)?, data.locate_mut(shapes)?);
            let output = Even::one(duties.takes_part().then_some(data));
            Joint::new(Collective::Bcast, Even::<u8>::NONE, output, data).rooted(&duties).issue()
        },
    )
}

/// [`Comm::gather`](crate::Comm::gather), as a value.
#[inline(always)]
pub fn gather<'a, S: Data<Item = R::Item> + 'a, R: DataMut + 'a>(
    input: S,
    output: R,
    root: impl Into<Root>,
) -> impl Call<'a, Buffers = (S, R)> {
    let root = root.into();
    described(
        (input, output),
        #[inline(always)]
        move |(input, output), comm, shapes| {
            let (duties, output) = (Duties::of(root, comm)?, output.locate_mut(shapes)?);
            let (own, all) = even(comm, &duties, input.locate(shapes)?, ("output", output))?;
            Joint::new(Collective::Gather, own, all, output).rooted(&duties).issue()
        },
    )
}

/// [`Comm::scatter`](crate::Comm::scatter), as a value.
#[inline(always)]
pub fn scatter<'a, S: Data<Item = R::Item> + 'a, R: DataMut + 'a>(
    input: S,
    output: R,
    root: impl Into<Root>,
) -> impl Call<'a, Buffers = (S, R)> {
    let root = root.into();
    described(
        (input, output),
        #[inline(always)]
        move |(input, output), comm, shapes| {
            let (duties, output) = (Duties::of(root, comm)?, output.locate_mut(shapes)?);
            let (own, all) = even(comm, &duties, output, ("input", input.locate(shapes)?))?;
            Joint::new(Collective::Scatter, all, own, output).rooted(&duties).issue()
        },
    )
}

#[inline(always)]
fn even<T: Plain>(
    comm: &core::Comm,
    duties: &Duties,
    own: Span<T>,
    (name, all): (&str, Span<T>),
) -> Result<(Even<T>, Even<T>)> {
    let all = match duties.is_root {
        true => Even::split(name, all, comm.size(), duties.has_block.then_some(own.len))?,
        false => Even::NONE,
    };
    Ok((Even::one(duties.has_block.then_some(own)), all))
}

/// [`Comm::gather_varying`](crate::Comm::gather_varying), as a value.
#[inline]
pub fn gather_varying<'a, S: Data<Item = R::Item> + 'a, R: DataMut + 'a>(
    input: S,
    (output, blocks): (R, &[impl Block]),
    root: impl Into<Root>,
) -> impl Call<'a, Buffers = (S, R)> {
    let root = root.into();
    described((input, output), move |(input, output), comm, shapes| {
        let (duties, output) = (Duties::of(root, comm)?, output.locate_mut(shapes)?);
        let list = || Listed::new("output", output, blocks, comm.size(), true);
        let all = duties.is_root.then(list).transpose()?;
        let own = own_block(comm, &duties, ("input", input.locate(shapes)?), blocks)?;
        Joint::new(Collective::Gatherv, own, all, output).rooted(&duties).issue()
    })
}

/// [`Comm::scatter_varying`](crate::Comm::scatter_varying), as a value.
#[inline]
pub fn scatter_varying<'a, S: Data<Item = R::Item> + 'a, R: DataMut + 'a>(
    (input, blocks): (S, &[impl Block]),
    output: R,
    root: impl Into<Root>,
) -> impl Call<'a, Buffers = (S, R)> {
    let root = root.into();
    described((input, output), move |(input, output), comm, shapes| {
        let (duties, output) = (Duties::of(root, comm)?, output.locate_mut(shapes)?);
        let list = || Listed::new("input", input.locate(shapes)?, blocks, comm.size(), false);
        let all = duties.is_root.then(list).transpose()?;
        let own = own_block(comm, &duties, ("output", output), blocks)?;
        Joint::new(Collective::Scatterv, all, own, output).rooted(&duties).issue()
    })
}

#[inline]
fn own_block<T: Plain>(
    comm: &core::Comm,
    duties: &Duties,
    (name, own): (&str, Span<T>),
    blocks: &[impl Block],
) -> Result<Even<T>> {
    if duties.is_root && duties.has_block {
        same_len([name, "the root's own block"], [own.len, len_of(blocks, comm.rank())])?;
    }
    Ok(Even::one(duties.has_block.then_some(own)))
}
