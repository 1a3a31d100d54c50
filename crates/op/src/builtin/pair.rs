//! `MPI_MAXLOC` and `MPI_MINLOC`.

use std::hint::select_unpredictable as select;
use std::marker::PhantomData;
use std::mem::zeroed;

use super::isa::Isa;
use super::number::Number;
use super::rule::Rule;

/// The values of some pairs, and their indices.
pub(super) type Planes<V, X, const N: usize> = ([V; N], [X; N]);

/// How pairs lie in memory: packed, or as C structs.
pub(super) struct Pairs<V, X, const PADDED: bool>(PhantomData<(V, X)>);

impl<V: Number, X: Number, const PADDED: bool> Pairs<V, X, PADDED> {
    pub const INDEX_AT: usize =
        size_of::<V>().next_multiple_of(if PADDED { align_of::<X>() } else { 1 });
    pub const END: usize = Self::INDEX_AT + size_of::<X>();
    pub const STRIDE: usize = Self::END.next_multiple_of(if PADDED { align_of::<V>() } else { 1 });

    /// # Safety
    /// `from` has `N` pairs, at any alignment.
    #[inline(always)]
    pub unsafe fn load<const N: usize>(from: *const u8) -> Planes<V, X, N> {
        // SAFETY: the caller's promise; any bits are a number.
        unsafe {
            let (mut values, mut indices) = zeroed::<Planes<V, X, N>>();
            for i in 0..N {
                let pair = from.add(i * Self::STRIDE);
                values[i] = pair.cast::<V>().read_unaligned();
                indices[i] = pair.add(Self::INDEX_AT).cast::<X>().read_unaligned();
            }
            (values, indices)
        }
    }

    /// # Safety
    /// As for `load`.
    #[inline(always)]
    pub unsafe fn store<const N: usize>((values, indices): Planes<V, X, N>, to: *mut u8) {
        for i in 0..N {
            // SAFETY: the caller's promise.
            unsafe {
                let pair = to.add(i * Self::STRIDE);
                pair.cast::<V>().write_unaligned(values[i]);
                pair.add(Self::INDEX_AT).cast::<X>().write_unaligned(indices[i]);
            }
        }
    }
}

/// Keeps the pair with the extreme value, or with the lower index on a tie.
pub(super) struct Locate<V, X, const PADDED: bool, const MAX: bool>(PhantomData<(V, X)>);

impl<V: Number, X: Number, const PADDED: bool, const MAX: bool> Rule for Locate<V, X, PADDED, MAX> {
    const SIZE: usize = Pairs::<V, X, PADDED>::STRIDE;
    const TRAILING: usize = Self::SIZE - Pairs::<V, X, PADDED>::END;

    #[inline(always)]
    unsafe fn block<I: Isa, const N: usize>(left: *const u8, right: *const u8, out: *mut u8) {
        // SAFETY: the caller's promise.
        let ((left_values, left_indices), (mut values, mut indices)) = unsafe {
            (I::load_pairs::<V, X, PADDED, N>(left), I::load_pairs::<V, X, PADDED, N>(right))
        };
        for at in 0..N {
            let (a, i, b, j) = (left_values[at], left_indices[at], values[at], indices[at]);
            let ahead = if MAX { a.key() > b.key() } else { a.key() < b.key() };
            let ties = (a.key() == b.key()) & (i.key() <= j.key());
            let wins = a.is_nan() | (!b.is_nan() & (ahead | ties));
            (values[at], indices[at]) = (select(wins, a, b).cleaned(), select(wins, i, j));
        }
        // SAFETY: the caller's promise.
        unsafe { I::store_pairs::<V, X, PADDED, N>((values, indices), out) }
    }
}
