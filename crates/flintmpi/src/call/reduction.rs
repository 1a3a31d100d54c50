//! The collectives that combine data.
#![forbid(unsafe_code)]

use flint_core::Collective;

use super::blocks::{Even, Listed, len_of, same_len};
use super::collective::{Duties, Joint};
use super::{Block, Call, described};
use crate::op::Op;
use crate::{Data, DataMut, Input, Root};

/// [`Comm::reduce`](crate::Comm::reduce), as a value.
#[inline(always)]
pub fn reduce<'a, S: Input<R::Item> + 'a, R: DataMut + 'a>(
    input: S,
    output: R,
    op: impl Op<R::Item> + 'a,
    root: impl Into<Root>,
) -> impl Call<'a, Buffers = (S, R)> {
    let root = root.into();
    described(
        (input, output),
        #[inline(always)]
        move |(input, output), comm, shapes| {
            let (duties, output) = (Duties::of(root, comm)?, output.locate_mut(shapes)?);
            let input = input.input(shapes)?;
            let in_place = input.is_none() && duties.is_root;
            let operand = input.unwrap_or(output);
            if duties.is_root && duties.has_block {
                same_len(["input", "output"], [operand.len, output.len])?;
            }
            let operand = Even::one((duties.has_block && !in_place).then_some(operand));
            let result = Even::one(duties.is_root.then_some(output));
            let joint = Joint::new(Collective::Reduce, operand, result, output).rooted(&duties);
            joint.in_place(in_place, comm)?.issue_reducing(op)
        },
    )
}

/// [`Comm::all_reduce`](crate::Comm::all_reduce), as a value.
#[inline(always)]
pub fn all_reduce<'a, S: Input<R::Item> + 'a, R: DataMut + 'a>(
    input: S,
    output: R,
    op: impl Op<R::Item> + 'a,
) -> impl Call<'a, Buffers = (S, R)> {
    on_all_ranks(Collective::Allreduce, input, output, op)
}

/// [`Comm::scan`](crate::Comm::scan), as a value.
#[inline(always)]
pub fn scan<'a, S: Input<R::Item> + 'a, R: DataMut + 'a>(
    input: S,
    output: R,
    op: impl Op<R::Item> + 'a,
) -> impl Call<'a, Buffers = (S, R)> {
    on_all_ranks(Collective::Scan, input, output, op)
}

/// [`Comm::exclusive_scan`](crate::Comm::exclusive_scan), as a value.
#[inline(always)]
pub fn exclusive_scan<'a, S: Input<R::Item> + 'a, R: DataMut + 'a>(
    input: S,
    output: R,
    op: impl Op<R::Item> + 'a,
) -> impl Call<'a, Buffers = (S, R)> {
    on_all_ranks(Collective::Exscan, input, output, op)
}

#[inline(always)]
fn on_all_ranks<'a, S: Input<R::Item> + 'a, R: DataMut + 'a>(
    collective: Collective,
    input: S,
    output: R,
    op: impl Op<R::Item> + 'a,
) -> impl Call<'a, Buffers = (S, R)> {
    described(
        (input, output),
        #[inline(always)]
        move |(input, output), comm, shapes| {
            if collective != Collective::Allreduce {
                comm.require_intra()?;
            }
            let (input, output) = (input.input(shapes)?, output.locate_mut(shapes)?);
            if let Some(input) = &input {
                same_len(["input", "output"], [input.len, output.len])?;
            }
            let in_place = input.is_none();
            let has_result = collective != Collective::Exscan || comm.rank() > 0 || in_place;
            let result = Even::one(has_result.then_some(output));
            let joint = Joint::new(collective, Even::one(input), result, output);
            joint.in_place(in_place, comm)?.issue_reducing(op)
        },
    )
}

/// [`Comm::reduce_scatter`](crate::Comm::reduce_scatter), as a value.
#[inline]
pub fn reduce_scatter<'a, S: Data<Item = R::Item> + 'a, R: DataMut + 'a>(
    input: S,
    output: R,
    op: impl Op<R::Item> + 'a,
) -> impl Call<'a, Buffers = (S, R)> {
    described((input, output), move |(input, output), comm, shapes| {
        let (ranks, output) = (comm.local_group().size(), output.locate_mut(shapes)?);
        let operands = Even::split("input", input.locate(shapes)?, ranks, Some(output.len))?;
        let result = Even::one(Some(output));
        Joint::new(Collective::ReduceScatter, operands, result, output).issue_reducing(op)
    })
}

/// [`Comm::reduce_scatter_varying`](crate::Comm::reduce_scatter_varying), as a value.
#[inline]
pub fn reduce_scatter_varying<'a, S: Data<Item = R::Item> + 'a, R: DataMut + 'a>(
    (input, blocks): (S, &[impl Block]),
    output: R,
    op: impl Op<R::Item> + 'a,
) -> impl Call<'a, Buffers = (S, R)> {
    described((input, output), move |(input, output), comm, shapes| {
        let (ranks, output) = (comm.local_group().size(), output.locate_mut(shapes)?);
        let operands = Some(Listed::new("input", input.locate(shapes)?, blocks, ranks, false)?);
        same_len(["output", "its block"], [output.len, len_of(blocks, comm.rank())])?;
        let result = Even::one(Some(output));
        Joint::new(Collective::ReduceScatter, operands, result, output).issue_reducing(op)
    })
}
