//! What a network card is told to do by itself.
#![forbid(unsafe_code)]

use std::ops::Range;

use crate::Route;

/// Works that fire from counters, and raise counters. A **stage** is a counter with one threshold.
///
/// The host's trigger raises stage 0. The last stage is reached only when all works are over.
/// A send may raise no other stage: `sockets` completes it under a lock that the next one needs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Program {
    /// For each stage, how many times it is raised.
    pub thresholds: Vec<u64>,
    /// In the order of the stages that fire them.
    pub works: Vec<Work>,
}

/// One deferred operation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Work {
    /// The stage that fires it. A receive has none, since hardware cannot defer one.
    pub after: Option<usize>,
    /// What it does.
    pub action: Action,
    /// The stage that its completion raises.
    pub raises: usize,
}

/// Ranges count within the block of memory that a program runs on. A message meets the receive of
/// its `number`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Action {
    Send {
        to: Route,
        number: u8,
        data: Range<usize>,
    },
    Receive {
        from: Route,
        number: u8,
        data: Range<usize>,
    },
    Copy {
        from: Range<usize>,
        to: usize,
    },
    /// Combines each element of `from` into its place from `to` on, in one atomic operation.
    Combine {
        from: Range<usize>,
        to: usize,
        arithmetic: Arithmetic,
    },
    /// Only raises the stage.
    Nothing,
}

/// An operation on a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arithmetic(pub Operator, pub Element);

macro_rules! numbered {
    ($(#[doc = $about:literal] $name:ident { $($variant:ident)* })*) => {$(
        #[doc = $about]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(missing_docs)]
        pub enum $name { $($variant),* }

        impl $name {
            /// Each of them, indexed by `self as usize`.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
        }
    )*};
}

numbered! {
    /// Numbered as in `enum fi_op`.
    Operator { Min Max Sum Prod Lor Land Bor Band Lxor Bxor }
    /// Numbered as in `enum fi_datatype`.
    Element { Int8 Uint8 Int16 Uint16 Int32 Uint32 Int64 Uint64 Float Double }
}

impl Element {
    /// In bytes.
    pub fn size(self) -> usize {
        match self {
            Self::Float => 4,
            Self::Double => 8,
            integer => 1 << (integer as usize / 2),
        }
    }
}
