//! Integers with a range or with special values.
#![forbid(unsafe_code)]

use std::marker::PhantomData;

use flint_core::{self as core, Error, ErrorClass, Result, ThreadLevel};

use super::invalid;
use crate::abi::Abi;

macro_rules! amounts {
    ($($(#[$doc:meta])* $name:ident: $class:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name {
            /// The parameter's name.
            pub name: &'static str,
            /// What the caller passed.
            pub value: i64,
        }

        impl $name {
            /// From an `int`.
            #[inline(always)]
            pub fn new(name: &'static str, value: i32) -> Self {
                Self::large(name, value.into())
            }

            /// From a 64-bit integer.
            #[inline(always)]
            pub fn large(name: &'static str, value: i64) -> Self {
                Self { name, value }
            }

            /// The value, unless it is negative.
            #[inline(always)]
            pub fn get(self) -> Result<usize> {
                let error = |_| negative(ErrorClass::$class, self.name, self.value);
                usize::try_from(self.value).map_err(error)
            }
        }
    )*};
}

amounts! {
    /// A number of items or of requests.
    Count: Count;
    /// The size of a raw buffer.
    Size: Arg;
    /// The length of an array.
    Length: Arg;
}

macro_rules! integers {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name<A> {
            name: &'static str,
            value: i32,
            abi: PhantomData<A>,
        }

        impl<A> $name<A> {
            /// Checks nothing yet.
            #[inline(always)]
            pub fn new(name: &'static str, value: i32) -> Self {
                Self { name, value, abi: PhantomData }
            }
        }
    )*};
}

integers! {
    /// A rank, or `MPI_PROC_NULL`.
    Rank;
    /// A rank, `MPI_PROC_NULL` or `MPI_ANY_SOURCE`.
    Source;
    /// The root of a collective.
    Root;
    /// The tag of a send.
    Tag;
    /// A tag, or `MPI_ANY_TAG`.
    RecvTag;
    /// A thread level.
    Level;
}

impl<A: Abi> Rank<A> {
    /// The rank in `comm`.
    #[inline(always)]
    pub fn get(self, comm: &core::Comm) -> Result<core::Rank> {
        if self.value == A::PROC_NULL {
            return Ok(core::Rank::NULL);
        }
        member(ErrorClass::Rank, self.name, self.value, comm).map(|_| core::Rank(self.value))
    }
}

impl<A: Abi> Rank<A> {
    /// The rank in `window`.
    #[inline(always)]
    pub fn in_window(self, window: &core::window::Window) -> Result<core::Rank> {
        match self.value {
            rank if (rank as u32) < window.size() => Ok(core::Rank(rank)),
            rank if rank == A::PROC_NULL => Ok(core::Rank::NULL),
            rank => Err(outside_window(self.name, rank, window.size())),
        }
    }
}

#[cold]
#[inline(never)]
fn outside_window(name: &str, rank: i32, size: u32) -> Error {
    invalid(
        ErrorClass::Rank,
        name,
        rank,
        format_args!("but the window has ranks 0 to {}", size - 1),
    )
}

impl<A: Abi> Source<A> {
    /// The rank in `comm`.
    #[inline(always)]
    pub fn get(self, comm: &core::Comm) -> Result<core::Rank> {
        if self.value == A::ANY_SOURCE {
            return Ok(core::Rank::ANY);
        }
        Rank::<A>::new(self.name, self.value).get(comm)
    }
}

impl<A: Abi> Root<A> {
    /// The root in `comm`.
    #[inline(always)]
    pub fn get(self, comm: &core::Comm) -> Result<core::Root> {
        match self.value {
            root if root == A::ROOT && comm.is_inter() => return Ok(core::Root::Here),
            root if root == A::PROC_NULL && comm.is_inter() => return Ok(core::Root::Elsewhere),
            _ => {}
        }
        member(ErrorClass::Root, self.name, self.value, comm).map(core::Root::Rank)
    }
}

impl<A: Abi> Tag<A> {
    /// The tag.
    #[inline(always)]
    pub fn get(self) -> Result<core::Tag> {
        if self.value < 0 {
            return Err(negative(ErrorClass::Tag, self.name, self.value.into()));
        }
        Ok(core::Tag(self.value))
    }
}

impl<A: Abi> RecvTag<A> {
    /// The tag.
    #[inline(always)]
    pub fn get(self) -> Result<core::Tag> {
        if self.value == A::ANY_TAG {
            return Ok(core::Tag::ANY);
        }
        Tag::<A>::new(self.name, self.value).get()
    }
}

impl<A: Abi> Level<A> {
    /// The level.
    pub fn get(self) -> Result<ThreadLevel> {
        let level = ThreadLevel::ALL.into_iter().find(|&level| Self::encode(level) == self.value);
        level.ok_or_else(|| invalid(ErrorClass::Arg, self.name, self.value, "not a thread level"))
    }

    /// The ABI's number for a level.
    pub fn encode(level: ThreadLevel) -> i32 {
        match level {
            ThreadLevel::Single => A::THREAD_SINGLE,
            ThreadLevel::Funneled => A::THREAD_FUNNELED,
            ThreadLevel::Serialized => A::THREAD_SERIALIZED,
            ThreadLevel::Multiple => A::THREAD_MULTIPLE,
        }
    }
}

#[inline(always)]
fn member(class: ErrorClass, name: &str, rank: i32, comm: &core::Comm) -> Result<u32> {
    let size = comm.size();
    if (rank as u32) < size { Ok(rank as u32) } else { Err(outside(class, name, rank, size)) }
}

#[cold]
#[inline(never)]
fn outside(class: ErrorClass, name: &str, rank: i32, size: u32) -> Error {
    invalid(class, name, rank, format_args!("but the communicator has ranks 0 to {}", size - 1))
}

#[cold]
#[inline(never)]
fn negative(class: ErrorClass, name: &str, value: i64) -> Error {
    invalid(class, name, value, "but must not be negative")
}
