//! Operations, and the calls that apply them.

use flint_core::{self as core, Items, Result};

use super::movement::{distinct, rooted};
use crate::abi::Abi;
use crate::args::{Address, Callback, Count, Data, Handle, Numbers, Out, OutHandle, PerRank, Root};
use crate::object::{Comm, Datatype, Op};

/// `MPI_User_function`, where `N` is the type of the count.
type UserFunction<A, N> = unsafe extern "C" fn(*const u8, *mut u8, *mut N, *mut <A as Abi>::Handle);

/// Runs `work` with core's form of an operation on items of `datatype`, which has been checked.
#[inline(always)]
fn with_op<A: Abi>(
    op: Handle<A, Op>,
    datatype: Handle<A, Datatype>,
    work: impl FnOnce(core::Op<'_>) -> Result<()>,
) -> Result<()> {
    let function = match *op.get()? {
        Op::Predefined(operation) => return work(core::Op::Predefined(operation)),
        Op::User { function, .. } => function,
    };
    // SAFETY: `is_large` says which of the two types the application's function has.
    let (narrow, large) = unsafe {
        (function.get::<UserFunction<A, i32>>()?, function.get::<UserFunction<A, i64>>()?)
    };
    work(core::Op::User(&|input, inout, count| {
        let handle = &mut A::Handle::from(datatype.bits() as u32);
        // SAFETY: core passes `count` items of the datatype, and the count fits an `int`.
        unsafe {
            if function.is_large {
                large(input, inout, &mut (count as i64), handle);
            } else {
                narrow(input, inout, &mut (count as i32), handle);
            }
        }
    }))
}

/// The buffer that gets the result of a reduction of `input`.
#[inline(always)]
fn result_of<'call, A: Abi>(input: Data<A>, output: Data<A>) -> Result<Items<'call>> {
    let items = output.items()?;
    distinct(input.address, output.address, || items.bytes() == 0).map(|()| items)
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

pub fn reduce_local<A: Abi>(input: Data<A>, inout: Data<A>, op: Handle<A, Op>) -> Result<()> {
    let (left, right) = (input.items()?, result_of(input, inout)?);
    with_op(op, input.datatype, |op| op.reduce_local(left, right))
}

#[inline(always)]
pub fn reduce<A: Abi>(
    send: Data<A>,
    receive: Data<A>,
    op: Handle<A, Op>,
    root: Root<A>,
    comm: Handle<A, Comm>,
) -> Result<()> {
    let ((comm, root, is_root), input) = (rooted(comm, root)?, send.items_unless_in_place()?);
    let output = is_root.then(|| result_of(send, receive)).transpose()?;
    with_op(op, send.datatype, |op| comm.reduce(input, output, op, root))
}

#[inline(always)]
pub fn allreduce<A: Abi>(
    send: Data<A>,
    receive: Data<A>,
    op: Handle<A, Op>,
    comm: Handle<A, Comm>,
) -> Result<()> {
    let (comm, input, output) =
        (comm.for_collective()?, send.items_unless_in_place()?, result_of(send, receive)?);
    with_op(op, send.datatype, |op| comm.allreduce(input, output, op))
}

/// # Safety
/// The arguments are as MPI requires.
pub unsafe fn reduce_scatter<A: Abi>(
    send: Address,
    receive: Address,
    counts: Numbers,
    datatype: Handle<A, Datatype>,
    op: Handle<A, Op>,
    comm: Handle<A, Comm>,
) -> Result<()> {
    let comm = comm.for_collective()?;
    // SAFETY: by the contract.
    unsafe {
        let counts = PerRank::new(counts, comm.size())?;
        let total = counts.total()?;
        scatter_results(send, receive, (total, 1), |rank| counts.get(rank), datatype, op, comm)
    }
}

/// # Safety
/// The arguments are as MPI requires.
pub unsafe fn reduce_scatter_block<A: Abi>(
    send: Address,
    receive: Address,
    count: Count,
    datatype: Handle<A, Datatype>,
    op: Handle<A, Op>,
    comm: Handle<A, Comm>,
) -> Result<()> {
    let comm = comm.for_collective()?;
    // SAFETY: by the contract.
    unsafe {
        scatter_results(send, receive, (count, comm.size()), |_| count.value, datatype, op, comm)
    }
}

/// # Safety
/// The buffers are as MPI requires of a reduce-scatter whose counts sum to `total` × `times`.
unsafe fn scatter_results<A: Abi>(
    send: Address,
    receive: Address,
    (total, times): (Count, u32),
    count: impl Fn(u32) -> i64,
    datatype: Handle<A, Datatype>,
    op: Handle<A, Op>,
    comm: &Comm,
) -> Result<()> {
    let mine = Count { value: count(comm.rank()), ..total };
    // SAFETY: by the contract.
    let (input, output) = unsafe {
        match send.is(A::IN_PLACE) {
            true => (None, receive.items(total, times, datatype)?),
            false => (Some(send.items(total, times, datatype)?), receive.items(mine, 1, datatype)?),
        }
    };
    distinct(send, receive, || output.bytes() == 0)?;
    with_op(op, datatype, |op| comm.reduce_scatter(input, output, |rank| count(rank) as usize, op))
}
