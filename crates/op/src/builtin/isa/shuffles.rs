//! Parts pairs into values and indices with vector shuffles, which the compiler does not find when
//! the two differ in size.

use std::marker::PhantomData;
use std::mem::{transmute_copy, zeroed};
use std::ptr::copy_nonoverlapping;

use crate::builtin::number::Number;
use crate::builtin::pair::{Pairs, Planes};

const MOST_LANES: usize = 32;

/// For each lane of a vector, the lane of two others that it comes from.
pub(super) type Sources = [u16; MOST_LANES];

/// Every function needs a CPU that has the instruction set. In `lanes`, bit `i` stands for lane `i`.
pub(super) trait Vectors {
    type Vector: Copy;
    const LANE_BYTES: usize;
    /// Writes only the given lanes.
    const STORE_LANES: Option<unsafe fn(*mut u8, u32, Self::Vector)>;

    /// Reads only the given lanes.
    unsafe fn load_lanes(from: *const u8, lanes: u32) -> Self::Vector;
    unsafe fn shuffle(vectors: [Self::Vector; 2], sources: Sources) -> Self::Vector;
}

/// Moves two vectors of pairs to one of values and one of indices, and back.
pub(super) struct Shuffles<I, V, X, const PADDED: bool, const N: usize>(PhantomData<(I, V, X)>);

struct Routes {
    to_planes: [Sources; 2],
    to_pairs: [Sources; 2],
    /// The lanes of the pairs that hold data.
    data: [u32; 2],
}

impl<I: Vectors, V: Number, X: Number, const PADDED: bool, const N: usize>
    Shuffles<I, V, X, PADDED, N>
{
    const WIDTH: usize = size_of::<I::Vector>();
    const BYTES: usize = N * Pairs::<V, X, PADDED>::STRIDE;
    /// Each plane must be whole lanes of one vector. Few pairs are quicker one by one.
    const APPLIES: bool = N >= 4 && Self::fits::<V>() && Self::fits::<X>();

    const fn fits<T>() -> bool {
        size_of::<T>() >= I::LANE_BYTES && size_of::<[T; N]>() <= Self::WIDTH
    }

    const ROUTES: Routes = {
        let none = [[0; MOST_LANES]; 2];
        let mut routes = Routes { to_planes: none, to_pairs: none, data: [0; 2] };
        let (stride, index_at) = (Pairs::<V, X, PADDED>::STRIDE, Pairs::<V, X, PADDED>::INDEX_AT);
        let (lanes, mut at) = (Self::WIDTH / I::LANE_BYTES, 0);
        while Self::APPLIES && at < Self::BYTES {
            let (plane, size, offset) = match (at % stride).checked_sub(index_at) {
                None => (0, size_of::<V>(), at % stride),
                Some(offset) => (1, size_of::<X>(), offset),
            };
            if offset < size {
                let (lane, place) =
                    (at / I::LANE_BYTES, (at / stride * size + offset) / I::LANE_BYTES);
                routes.to_planes[plane][place] = lane as u16;
                routes.to_pairs[lane / lanes][lane % lanes] = (plane * lanes + place) as u16;
                routes.data[lane / lanes] |= 1 << (lane % lanes);
            }
            at += I::LANE_BYTES;
        }
        routes
    };

    /// # Safety
    /// The CPU has `I`, and `from` has `N` pairs.
    #[inline(always)]
    pub unsafe fn load(from: *const u8) -> Planes<V, X, N> {
        // SAFETY: only lanes with data are read, and each plane fits a vector.
        unsafe {
            if !Self::APPLIES {
                return Pairs::<V, X, PADDED>::load(from);
            }
            let mut pairs = zeroed::<[I::Vector; 2]>();
            if PADDED {
                pairs[0] = I::load_lanes(from, Self::ROUTES.data[0]);
                pairs[1] = I::load_lanes(from.wrapping_add(Self::WIDTH), Self::ROUTES.data[1]);
            } else {
                copy_nonoverlapping(from, (&raw mut pairs).cast(), Self::BYTES);
            }
            let [values, indices] = Self::shuffle(pairs, Self::ROUTES.to_planes);
            (transmute_copy(&values), transmute_copy(&indices))
        }
    }

    /// # Safety
    /// As for `load`.
    #[inline(always)]
    pub unsafe fn store((values, indices): Planes<V, X, N>, to: *mut u8) {
        // SAFETY: as in `load`.
        unsafe {
            if !Self::APPLIES {
                return Pairs::<V, X, PADDED>::store((values, indices), to);
            }
            let mut planes = zeroed::<[I::Vector; 2]>();
            (&raw mut planes[0]).cast::<[V; N]>().write(values);
            (&raw mut planes[1]).cast::<[X; N]>().write(indices);
            let pairs = Self::shuffle(planes, Self::ROUTES.to_pairs);
            match I::STORE_LANES {
                Some(store_lanes) if PADDED => {
                    store_lanes(to, Self::ROUTES.data[0], pairs[0]);
                    store_lanes(to.wrapping_add(Self::WIDTH), Self::ROUTES.data[1], pairs[1]);
                }
                // Seeing scalar stores, the compiler would make the comparisons scalar too.
                None if PADDED => {
                    let [values, indices] = std::hint::black_box(planes);
                    let planes = (transmute_copy(&values), transmute_copy(&indices));
                    Pairs::<V, X, PADDED>::store::<N>(planes, to);
                }
                _ => copy_nonoverlapping((&raw const pairs).cast(), to, Self::BYTES),
            }
        }
    }

    #[inline(always)]
    unsafe fn shuffle(vectors: [I::Vector; 2], [first, second]: [Sources; 2]) -> [I::Vector; 2] {
        // SAFETY: the caller's CPU has `I`.
        unsafe { [I::shuffle(vectors, first), I::shuffle(vectors, second)] }
    }
}

/// Writes `Isa::load_pairs` and `Isa::store_pairs` with [`Shuffles`].
macro_rules! shuffled_pairs {
    () => {
        #[inline(always)]
        unsafe fn load_pairs<V: Number, X: Number, const PADDED: bool, const N: usize>(
            from: *const u8,
        ) -> Planes<V, X, N> {
            // SAFETY: the caller's promise.
            unsafe { Shuffles::<Self, V, X, PADDED, N>::load(from) }
        }

        #[inline(always)]
        unsafe fn store_pairs<V: Number, X: Number, const PADDED: bool, const N: usize>(
            planes: Planes<V, X, N>,
            to: *mut u8,
        ) {
            // SAFETY: the caller's promise.
            unsafe { Shuffles::<Self, V, X, PADDED, N>::store(planes, to) }
        }
    };
}
pub(super) use shuffled_pairs;
