//! What a caller says about a collective.
#![forbid(unsafe_code)]

use flint_plan::{Collective, Layout, Sizes};

use super::Reducer;
use crate::{Buffer, Error, ErrorClass, Result};

/// One rank's arguments. [`flint_plan::Call`] says which blocks each buffer has.
pub struct Arguments<'a> {
    /// The operation.
    pub collective: Collective,
    /// The root, or [`Root::None`].
    pub root: Root,
    /// Whether the rank passed `MPI_IN_PLACE`.
    pub in_place: bool,
    /// The send buffer.
    pub input: Blocks<'a>,
    /// The receive buffer.
    pub output: Blocks<'a>,
    /// How a reduction combines its operands, which have the reducer's datatype.
    pub reducer: Option<Reducer>,
}

/// Who the root is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    /// The collective has none.
    None,
    /// A rank of the communicator, or of the remote group of an intercommunicator.
    Rank(u32),
    /// This rank of an intercommunicator: `MPI_ROOT`.
    Here,
    /// Another rank of the local group of an intercommunicator: `MPI_PROC_NULL`.
    Elsewhere,
}

/// A buffer of a collective.
pub enum Blocks<'a> {
    /// Blocks of `each` packed bytes that follow each other.
    #[allow(missing_docs)]
    Even { all: Buffer, each: usize },
    /// Blocks that lie anywhere. The call takes them at its start, and must not be re-entered.
    Listed(&'a mut (dyn Iterator<Item = Result<Buffer>> + 'static)),
}

impl<'a> Arguments<'a> {
    /// A call that has no root, is not in place and reduces nothing.
    #[inline(always)]
    pub fn of(collective: Collective, input: Blocks<'a>, output: Blocks<'a>) -> Self {
        Self { collective, root: Root::None, in_place: false, input, output, reducer: None }
    }
}

impl Root {
    /// The root as a plan numbers it.
    pub(super) fn locate(self, layout: &Layout) -> Result<Option<u32>> {
        let ranks = layout.sides.as_ref().map_or(0..layout.size, |sides| sides.remote.clone());
        let message = match self {
            Self::None => return Ok(Some(0)),
            Self::Rank(rank) if (rank as usize) < ranks.len() => {
                return Ok(Some(ranks.start + rank));
            }
            Self::Here if layout.sides.is_some() => return Ok(Some(layout.rank)),
            Self::Elsewhere if layout.sides.is_some() => return Ok(None),
            Self::Rank(rank) => format!("root {rank} is not in a group of size {}", ranks.len()),
            _ => "the root of an intracommunicator is one of its ranks".into(),
        };
        Err(Error::new(ErrorClass::Root, message))
    }
}

impl Blocks<'_> {
    /// A buffer that this rank does not use.
    pub const NONE: Self = Self::Even { all: Buffer::EMPTY, each: 0 };

    /// A single block.
    #[inline(always)]
    pub fn one(all: Buffer) -> Self {
        Self::Even { each: all.bytes(), all }
    }

    /// Whether the blocks are even and hold no data.
    pub fn is_empty(&self) -> bool {
        self.each() == Some(0)
    }

    /// The size of each block, if they are even.
    #[inline(always)]
    pub(super) fn each(&self) -> Option<usize> {
        if let Self::Even { each, .. } = *self { Some(each) } else { None }
    }
}

/// The blocks that a run holds.
pub(super) struct Side {
    even: Buffer,
    listed: Vec<Buffer>,
    /// The sizes of the listed blocks. They stay when the blocks go.
    lens: Vec<usize>,
}

impl Side {
    pub const EMPTY: Self = Self { even: Buffer::EMPTY, listed: Vec::new(), lens: Vec::new() };

    /// Takes the blocks, and says whether listed ones have the same sizes as the last.
    #[inline(always)]
    pub fn bind(&mut self, blocks: Blocks<'_>) -> Result<bool> {
        match blocks {
            Blocks::Even { all, .. } => {
                self.even = all;
                Ok(true)
            }
            Blocks::Listed(blocks) => self.bind_listed(blocks),
        }
    }

    fn bind_listed(&mut self, blocks: &mut dyn Iterator<Item = Result<Buffer>>) -> Result<bool> {
        for block in blocks {
            self.listed.push(block?);
        }
        let lens = self.listed.iter().map(Buffer::bytes);
        let is_same = lens.clone().eq(self.lens.iter().copied());
        if !is_same {
            self.lens.clear();
            self.lens.extend(lens);
        }
        Ok(is_same)
    }

    /// Lets go of the blocks' datatypes.
    #[inline(always)]
    pub fn unbind(&mut self) {
        if self.even.dense_address().is_none() || !self.listed.is_empty() {
            self.clear();
        }
    }

    fn clear(&mut self) {
        self.even = Buffer::EMPTY;
        self.listed.clear();
    }

    /// The buffer of an area.
    #[inline(always)]
    pub fn area(&self, block: u32) -> &Buffer {
        self.listed.get(block as usize).unwrap_or(&self.even)
    }

    pub fn sizes(&self, each: Option<usize>) -> Sizes<'_> {
        each.map_or(Sizes::Listed(&self.lens), Sizes::Even)
    }
}
