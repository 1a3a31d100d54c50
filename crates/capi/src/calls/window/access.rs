//! Puts, gets, accumulates and atomics.

use std::mem::discriminant;

use flint_core::window::{Run, Target, Window};
use flint_core::{Buffer, Error, ErrorClass, Result};
use flint_datatype::Predefined;
use flint_op::{Family, Operation};

use crate::abi::Abi;
use crate::args::{Address, Count, Data, Handle, OutHandle, Rank};
use crate::object::{Datatype, Op, Request, Win, dense_size, predefined_kind};

#[inline(always)]
fn target<'call, A: Abi>(
    rank: Rank<A>,
    displacement: i64,
    count: Count,
    datatype: Handle<A, Datatype>,
    win: Handle<A, Win>,
) -> Result<(&'call Window, Target<'call>)> {
    let (win, count) = (win.get()?, count.get()?);
    let datatype = match count {
        0 if datatype.optional().is_ok() => Datatype::predefined(Predefined::Byte),
        _ => datatype.committed()?,
    };
    Ok((
        win,
        Target { rank: rank.in_window(win)?, displacement: displacement as isize, count, datatype },
    ))
}

/// The short way, for an origin of the target's own count and predefined type.
#[inline(always)]
fn usual<'call, A: Abi>(
    origin: Data<A>,
    rank: Rank<A>,
    displacement: i64,
    count: Count,
    datatype: Handle<A, Datatype>,
    win: Handle<A, Win>,
) -> Option<(Run<'call>, Buffer)> {
    dense_size::<A>(origin.datatype.bits()).filter(|_| is_like(origin, count, datatype))?;
    let (win, buffer) = (win.get().ok()?, origin.buffer().ok()?);
    Some((win.run_for(&buffer, rank.in_window(win).ok()?, displacement as isize)?, buffer))
}

#[inline(always)]
fn is_like<A: Abi>(data: Data<A>, count: Count, datatype: Handle<A, Datatype>) -> bool {
    data.datatype.bits() == datatype.bits() && data.count.value == count.value
}

#[inline(always)]
fn usual_update<A: Abi>(
    op: Handle<A, Op>,
    datatype: Handle<A, Datatype>,
) -> Option<(Operation, Predefined)> {
    operation(op).ok().zip(predefined_kind::<A>(datatype.bits()))
}

#[inline(always)]
fn operation<A: Abi>(op: Handle<A, Op>) -> Result<Operation> {
    match op.get()? {
        Op::Predefined(operation) => Ok(*operation),
        Op::User { .. } => Err(op.error("but a window takes only predefined operations")),
    }
}

/// The operand of an accumulate, whose elements must be numbers of the target's sort.
#[inline(always)]
fn operand<A: Abi>(
    origin: Data<A>,
    operation: Operation,
    (handle, target): (Handle<A, Datatype>, &Datatype),
) -> Result<Buffer> {
    if operation == Operation::NoOp {
        return Ok(Buffer::EMPTY);
    }
    let buffer = origin.buffer()?;
    if origin.datatype.bits() != handle.bits()
        && operation != Operation::Replace
        && buffer.bytes() > 0
    {
        require_alike(origin.datatype.get()?, target)?;
    }
    Ok(buffer)
}

fn require_alike(origin: &Datatype, target: &Datatype) -> Result<()> {
    let sort = |kind: Predefined| (kind.size(), Family::of(kind).as_ref().map(discriminant));
    match (origin.element(), target.element()) {
        (own, Some(other)) if own.map(sort) != Some(sort(other)) => {
            let own = own.map_or("several types", Predefined::name);
            let message = format!(
                "origin_datatype has elements of {own}, and target_datatype of {}",
                other.name()
            );
            Err(Error::new(ErrorClass::Type, message))
        }
        _ => Ok(()),
    }
}

/// Gives the request of an access that has just been made.
fn request_for<A: Abi>(
    rank: Rank<A>,
    win: Handle<A, Win>,
    request: OutHandle<A, Request>,
) -> Result<()> {
    let win = win.get()?;
    request.set_request(win.request(rank.in_window(win)?)?)
}

#[inline(always)]
pub fn put<A: Abi>(
    origin: Data<A>,
    rank: Rank<A>,
    displacement: i64,
    count: Count,
    datatype: Handle<A, Datatype>,
    win: Handle<A, Win>,
) -> Result<()> {
    if let Some((run, buffer)) = usual(origin, rank, displacement, count, datatype, win) {
        run.put(&buffer);
        return Ok(());
    }
    let (win, target) = target(rank, displacement, count, datatype, win)?;
    win.put(origin.buffer()?, target)
}

pub fn rput<A: Abi>(
    origin: Data<A>,
    rank: Rank<A>,
    displacement: i64,
    count: Count,
    datatype: Handle<A, Datatype>,
    win: Handle<A, Win>,
    request: OutHandle<A, Request>,
) -> Result<()> {
    put(origin, rank, displacement, count, datatype, win)?;
    request_for(rank, win, request)
}

#[inline(always)]
pub fn get<A: Abi>(
    origin: Data<A>,
    rank: Rank<A>,
    displacement: i64,
    count: Count,
    datatype: Handle<A, Datatype>,
    win: Handle<A, Win>,
) -> Result<()> {
    if let Some((run, buffer)) = usual(origin, rank, displacement, count, datatype, win) {
        run.get(&buffer);
        return Ok(());
    }
    let (win, target) = target(rank, displacement, count, datatype, win)?;
    win.get(origin.buffer()?, target)
}

pub fn rget<A: Abi>(
    origin: Data<A>,
    rank: Rank<A>,
    displacement: i64,
    count: Count,
    datatype: Handle<A, Datatype>,
    win: Handle<A, Win>,
    request: OutHandle<A, Request>,
) -> Result<()> {
    get(origin, rank, displacement, count, datatype, win)?;
    request_for(rank, win, request)
}

#[inline(always)]
pub fn accumulate<A: Abi>(
    origin: Data<A>,
    rank: Rank<A>,
    displacement: i64,
    count: Count,
    datatype: Handle<A, Datatype>,
    op: Handle<A, Op>,
    win: Handle<A, Win>,
) -> Result<()> {
    if let Some((run, buffer)) = usual(origin, rank, displacement, count, datatype, win)
        && let Some(update) = usual_update(op, datatype)
        && run.accumulate(update, &buffer, None).is_some()
    {
        return Ok(());
    }
    let (win, target) = target(rank, displacement, count, datatype, win)?;
    let operation = operation(op)?;
    if operation == Operation::NoOp {
        return Err(op.error("which is MPI_NO_OP, and this call fetches nothing"));
    }
    win.accumulate(
        operation,
        operand(origin, operation, (datatype, target.datatype))?,
        None,
        target,
    )
}

pub fn raccumulate<A: Abi>(
    origin: Data<A>,
    rank: Rank<A>,
    displacement: i64,
    count: Count,
    datatype: Handle<A, Datatype>,
    op: Handle<A, Op>,
    win: Handle<A, Win>,
    request: OutHandle<A, Request>,
) -> Result<()> {
    accumulate(origin, rank, displacement, count, datatype, op, win)?;
    request_for(rank, win, request)
}

#[inline(always)]
pub fn get_accumulate<A: Abi>(
    origin: Data<A>,
    result: Data<A>,
    rank: Rank<A>,
    displacement: i64,
    count: Count,
    datatype: Handle<A, Datatype>,
    op: Handle<A, Op>,
    win: Handle<A, Win>,
) -> Result<()> {
    if is_like(result, count, datatype)
        && let Some(update) = usual_update(op, datatype).filter(|it| it.0 != Operation::NoOp)
        && let Some((run, buffer)) = usual(origin, rank, displacement, count, datatype, win)
        && let Ok(old) = result.buffer()
        && run.accumulate(update, &buffer, Some(&old)).is_some()
    {
        return Ok(());
    }
    let (win, target) = target(rank, displacement, count, datatype, win)?;
    let operation = operation(op)?;
    let origin = operand(origin, operation, (datatype, target.datatype))?;
    win.accumulate(operation, origin, Some(result.buffer()?), target)
}

pub fn rget_accumulate<A: Abi>(
    origin: Data<A>,
    result: Data<A>,
    rank: Rank<A>,
    displacement: i64,
    count: Count,
    datatype: Handle<A, Datatype>,
    op: Handle<A, Op>,
    win: Handle<A, Win>,
    request: OutHandle<A, Request>,
) -> Result<()> {
    get_accumulate(origin, result, rank, displacement, count, datatype, op, win)?;
    request_for(rank, win, request)
}

/// # Safety
/// Each address holds one item of the datatype, as MPI requires.
#[inline(always)]
pub unsafe fn fetch_and_op<A: Abi>(
    origin: Address,
    result: Address,
    datatype: Handle<A, Datatype>,
    rank: Rank<A>,
    displacement: i64,
    op: Handle<A, Op>,
    win: Handle<A, Win>,
) -> Result<()> {
    let one = Count::new("count", 1);
    // SAFETY: by the contract.
    let (origin, result) =
        unsafe { (Data::new(origin, one, datatype), Data::new(result, one, datatype)) };
    get_accumulate(origin, result, rank, displacement, one, datatype, op, win)
}

/// # Safety
/// As for [`fetch_and_op`].
#[inline(always)]
pub unsafe fn compare_and_swap<A: Abi>(
    new: Address,
    expected: Address,
    result: Address,
    datatype: Handle<A, Datatype>,
    rank: Rank<A>,
    displacement: i64,
    win: Handle<A, Win>,
) -> Result<()> {
    let one = Count::new("count", 1);
    // SAFETY: by the contract.
    let [new, expected, result] = unsafe {
        [
            Data::new(new, one, datatype),
            Data::new(expected, one, datatype),
            Data::new(result, one, datatype),
        ]
    };
    if let Some((run, new)) = usual(new, rank, displacement, one, datatype, win)
        && let Some(element) = predefined_kind::<A>(datatype.bits())
        && let (Ok(expected), Ok(result)) = (expected.buffer(), result.buffer())
        && run.swap(element, [&new, &expected, &result]).is_some()
    {
        return Ok(());
    }
    let (win, target) = target(rank, displacement, one, datatype, win)?;
    win.compare_and_swap([new.buffer()?, expected.buffer()?, result.buffer()?], target)
}
