//! The accesses of an epoch.

use std::cell::Cell;
use std::marker::PhantomData;
use std::slice::{from_mut, from_ref};

use flint_core::Buffer;
use flint_core::window::{self as core, Target};
use flint_datatype::{Datatype, Predefined};
use flint_op::Operation;

use super::member;
use crate::data::{Shapes, Span};
use crate::guard::guarded;
use crate::op::{And, Bits, Max, Min, Number, Or, Product, Real, Sum, Xor};
use crate::plain::datatype_of;
use crate::{Data, DataMut, Plain, Result, Single};

/// A stretch of code in which a rank may access a [`Window`](super::Window).
///
/// Each access names a rank, and the index there of its first item. [`put`](Self::put),
/// [`get`](Self::get) and [`accumulate`](Self::accumulate) keep their buffers to the end of the
/// epoch. The others are done with theirs when they return.
pub struct Epoch<'epoch, 'env: 'epoch, T> {
    window: &'epoch core::Window,
    /// Both are invariant, as in `std::thread::Scope`. One thread makes the accesses.
    marks: PhantomData<(&'epoch mut &'epoch (), &'env mut &'env (), Cell<T>)>,
}

/// An operation that accumulates apply atomically to each number: [`Replace`], or one of
/// [`Sum`], [`Product`], [`Min`], [`Max`], [`And`], [`Or`] and [`Xor`].
pub trait Update<T>: sealed::Update<T> {}

/// `b`, whatever `a` is.
#[derive(Clone, Copy, Debug)]
pub struct Replace;

mod sealed {
    pub trait Update<T> {
        const PARTS: (flint_op::Operation, flint_datatype::Predefined);
    }
}

macro_rules! updates {
    ($($name:ident($trait:ident) = $operation:ident),*) => {$(
        impl<T: $trait> Update<T> for $name {}
        impl<T: $trait> sealed::Update<T> for $name {
            const PARTS: (Operation, Predefined) = (Operation::$operation, T::KIND);
        }
    )*};
}

updates!(
    Replace(Number) = Replace,
    Sum(Number) = Sum,
    Product(Number) = Prod,
    Min(Real) = Min,
    Max(Real) = Max
);
updates!(And(Bits) = Band, Or(Bits) = Bor, Xor(Bits) = Bxor);

impl<'epoch, T: Plain> Epoch<'epoch, '_, T> {
    pub(super) fn of(window: &'epoch core::Window) -> Self {
        Self { window, marks: PhantomData }
    }

    /// Copies `data` to `rank`.
    #[inline]
    pub fn put<D>(&self, data: D, rank: usize, index: usize) -> Result<()>
    where
        D: Data<Item = T> + Borrowed + 'epoch,
    {
        let shapes = &mut Shapes::default();
        // SAFETY: the items are borrowed until the epoch ends, which frees all buffers.
        unsafe { self.put_span(data.span(shapes)?, rank, index) }
    }

    /// Copies from `rank` to `room`, which has the items when the epoch has ended.
    #[inline]
    pub fn get<D>(&self, mut room: D, rank: usize, index: usize) -> Result<()>
    where
        D: DataMut<Item = T> + Borrowed + 'epoch,
    {
        let shapes = &mut Shapes::default();
        // SAFETY: as in `put`.
        unsafe { self.get_span(room.span_mut(shapes)?, rank, index) }
    }

    /// Combines the items of `rank` with `data`. One rank's accumulates take effect in their order.
    #[inline]
    pub fn accumulate<D, O: Update<T>>(
        &self,
        data: D,
        rank: usize,
        index: usize,
        _: O,
    ) -> Result<()>
    where
        D: Data<Item = T> + Borrowed + 'epoch,
    {
        let (shapes, (operation, kind)) = (&mut Shapes::default(), O::PARTS);
        let span = data.span(shapes)?;
        let target = self.numbers(kind, span.len, rank, index)?;
        // SAFETY: as in `put`.
        Ok(guarded(|| self.window.accumulate(operation, unsafe { span.buffer() }, None, target))?)
    }

    /// Like [`put`](Self::put), and is done with `data` when it returns.
    pub fn write(&self, data: impl Data<Item = T>, rank: usize, index: usize) -> Result<()> {
        let shapes = &mut Shapes::default();
        // SAFETY: the buffer is free before `data` goes.
        self.finish(unsafe { self.put_span(data.span(shapes)?, rank, index) }, rank)
    }

    /// Like [`get`](Self::get), and waits for the items.
    pub fn read(&self, mut room: impl DataMut<Item = T>, rank: usize, index: usize) -> Result<()> {
        let shapes = &mut Shapes::default();
        // SAFETY: as in `write`.
        self.finish(unsafe { self.get_span(room.span_mut(shapes)?, rank, index) }, rank)
    }

    /// Combines one item of `rank` with `value`, and returns what it was.
    #[inline]
    pub fn fetch_and_update<O: Update<T>>(
        &self,
        value: T,
        rank: usize,
        index: usize,
        _: O,
    ) -> Result<T> {
        let (mut old, (operation, kind)) = (value, O::PARTS);
        let target = self.numbers(kind, 1, rank, index)?;
        // SAFETY: the buffers are free before the values go.
        let (origin, result) = unsafe { (one(&value), one_mut(&mut old)) };
        let outcome = guarded(|| self.window.accumulate(operation, origin, Some(result), target));
        self.finish(outcome.map_err(Into::into), rank)?;
        Ok(old)
    }

    /// Replaces one integer of `rank` with `new` if it is `expected`, and returns what it was.
    #[inline]
    pub fn compare_and_swap(&self, expected: T, new: T, rank: usize, index: usize) -> Result<T>
    where
        T: Bits + Single,
    {
        let (mut old, target) = (expected, self.numbers(T::KIND, 1, rank, index)?);
        // SAFETY: the buffers are free before the values go.
        let buffers = unsafe { [one(&new), one(&expected), one_mut(&mut old)] };
        self.finish(
            guarded(|| self.window.compare_and_swap(buffers, target)).map_err(Into::into),
            rank,
        )?;
        Ok(old)
    }

    /// Returns once `rank`, which is locked, has done all earlier accesses.
    #[inline]
    pub fn flush(&self, rank: usize) -> Result<()> {
        let rank = member(self.window, rank)?;
        Ok(guarded(|| self.window.flush(rank))?)
    }

    /// # Safety
    /// As for [`Span::buffer`], until the window frees the buffer.
    #[inline(always)]
    unsafe fn put_span(&self, span: Span<T>, rank: usize, index: usize) -> Result<()> {
        let target = self.items(span.len, rank, index)?;
        // SAFETY: the same contract.
        Ok(guarded(|| self.window.put(unsafe { span.buffer() }, target))?)
    }

    /// # Safety
    /// Likewise. A window's items need no mending.
    #[inline(always)]
    unsafe fn get_span(&self, span: Span<T>, rank: usize, index: usize) -> Result<()> {
        let target = self.items(span.len, rank, index)?;
        // SAFETY: the same contract.
        Ok(guarded(|| self.window.get(unsafe { span.buffer() }, target))?)
    }

    /// An access that has failed holds no buffer.
    #[inline(always)]
    fn finish(&self, outcome: Result<()>, rank: usize) -> Result<()> {
        outcome.and_then(|()| Ok(guarded(|| self.window.free_buffers(rank as u32))?))
    }

    #[inline(always)]
    fn items(&self, len: usize, rank: usize, index: usize) -> Result<Target<'static>> {
        if T::BYTES == size_of::<T>() {
            return self.numbers(Predefined::Byte, len, rank, index);
        }
        self.target(datatype_of::<T>(), len, rank, index)
    }

    /// `len` items without padding, as the numbers that they consist of.
    #[inline(always)]
    fn numbers(
        &self,
        kind: Predefined,
        len: usize,
        rank: usize,
        index: usize,
    ) -> Result<Target<'static>> {
        self.target(
            Datatype::predefined(kind),
            len.saturating_mul(size_of::<T>() / kind.size()),
            rank,
            index,
        )
    }

    #[inline(always)]
    fn target(
        &self,
        datatype: &'static Datatype,
        count: usize,
        rank: usize,
        index: usize,
    ) -> Result<Target<'static>> {
        let displacement = index.try_into().unwrap_or(isize::MAX);
        Ok(Target { rank: member(self.window, rank)?, displacement, count, datatype })
    }
}

/// The kinds of [`Data`] that borrow their items, which therefore outlive the value itself.
#[diagnostic::on_unimplemented(
    message = "an access cannot keep `{Self}` to the end of its epoch",
    note = "pass a reference to it, or use `write` or `read`"
)]
pub trait Borrowed: borrowed::Sealed {}

mod borrowed {
    pub trait Sealed {}
}

macro_rules! borrowed {
    ($([$($parameters:tt)*] $type:ty),*) => {$(
        impl<$($parameters)*> borrowed::Sealed for $type {}
        impl<$($parameters)*> Borrowed for $type {}
    )*};
}

borrowed!([D: ?Sized] &D, [D: ?Sized] &mut D, [T] crate::Strided<'_, T>, [T] crate::StridedMut<'_, T>);
#[cfg(feature = "ndarray")]
borrowed!([T, D] ndarray::ArrayView<'_, T, D>, [T, D] ndarray::ArrayViewMut<'_, T, D>);

/// # Safety
/// As for [`Span::buffer`].
#[inline(always)]
unsafe fn one<T: Plain>(value: &T) -> Buffer {
    // SAFETY: the same contract.
    unsafe { Span::of(from_ref(value)).buffer() }
}

/// # Safety
/// As for [`Span::buffer`].
#[inline(always)]
unsafe fn one_mut<T: Plain>(value: &mut T) -> Buffer {
    // SAFETY: the same contract.
    unsafe { Span::of(&raw mut *from_mut(value)).buffer() }
}
