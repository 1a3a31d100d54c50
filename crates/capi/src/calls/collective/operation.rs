//! Reduction operations.

use std::num::NonZeroUsize;

use flint_core::{Reducer, Result};

use super::distinct;
use crate::abi::Abi;
use crate::args::{Callback, Data, Handle, Out, OutHandle};
use crate::calls::datatype::loan;
use crate::object::{Datatype, Op, predefined_kind};

/// `MPI_User_function`, where `N` is the type of the count.
type UserFunction<A, N> = unsafe extern "C" fn(*const u8, *mut u8, *mut N, *mut <A as Abi>::Handle);

/// Core's form of an operation on items of `datatype`.
#[inline(always)]
pub(super) fn reducer<A: Abi>(
    op: Handle<A, Op>,
    datatype: Handle<A, Datatype>,
) -> Result<Option<Reducer>> {
    match op.value()? {
        Op::Predefined(operation) => {
            match predefined_kind::<A>(datatype.bits()).filter(|it| it.size() > 0) {
                Some(kind) => Reducer::of_kind(operation, kind).map(Some),
                None => Reducer::predefined(operation, datatype.committed()?),
            }
        }
        Op::User { function, .. } => user_reducer(function, datatype),
    }
}

#[inline(never)]
fn user_reducer<A: Abi>(
    function: Callback,
    handle: Handle<A, Datatype>,
) -> Result<Option<Reducer>> {
    // SAFETY: `is_large` says which of the two types the application's function has.
    let (narrow, large) = unsafe {
        (function.get::<UserFunction<A, i32>>()?, function.get::<UserFunction<A, i64>>()?)
    };
    let call = move |datatype: &Datatype, input, inout, count: usize| {
        loan::lend(handle, datatype, |mut handle| {
            // SAFETY: core passes `count` items of the datatype, and the count fits an `int`.
            unsafe {
                if function.is_large {
                    large(input, inout, &mut (count as i64), &mut handle);
                } else {
                    narrow(input, inout, &mut (count as i32), &mut handle);
                }
            }
        })
    };
    loan::expect_loans();
    Ok(Reducer::user(call, handle.committed()?))
}

pub fn op_create<A: Abi>(function: Callback, commute: i32, op: OutHandle<A, Op>) -> Result<()> {
    // SAFETY: this only checks for null, and calls nothing.
    unsafe { function.get::<unsafe extern "C" fn()>() }?;
    op.set(Op::User { function, commutes: commute != 0 })
}

pub fn op_free<A: Abi>(op: OutHandle<A, Op>) -> Result<()> {
    op.free().map(drop)
}

pub fn op_commutative<A: Abi>(op: Handle<A, Op>, commute: Out<i32>) -> Result<()> {
    commute.set(match *op.get()? {
        Op::Predefined(operation) => operation.commutes(),
        Op::User { commutes, .. } => commutes,
    })
}

#[inline(always)]
pub fn reduce_local<A: Abi>(input: Data<A>, inout: Data<A>, op: Handle<A, Op>) -> Result<()> {
    let arrays = (input.address.pointer, inout.address.pointer);
    let is_array = |array: *mut u8| array.addr() as isize > 0;
    if let (&Op::Predefined(operation), Some(kind)) = (op.get()?, predefined_kind::<A>(input.datatype.bits()))
        && let Some(count) = NonZeroUsize::new(input.count.get()?).filter(|it| it.get() >> 48 == 0)
        && !flint_core::gpu::may_be_loaded()
        && is_array(arrays.0) && is_array(arrays.1) && arrays.0 != arrays.1
        // SAFETY: these are the checks of `Data::buffer`, and MPI forbids overlap.
        && unsafe { Reducer::reduce_arrays((operation, kind), arrays, count) }
    {
        return Ok(());
    }
    reduce_buffers(input, inout, op)
}

#[inline(never)]
fn reduce_buffers<A: Abi>(input: Data<A>, inout: Data<A>, op: Handle<A, Op>) -> Result<()> {
    let (left, right) = (input.buffer()?, inout.buffer()?);
    distinct(input.address, inout.address, || left.bytes() == 0)?;
    reducer(op, input.datatype)?.map_or(Ok(()), |reducer| reducer.reduce_local(left, right))
}
