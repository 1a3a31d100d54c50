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
    /// `count` blocks of one size that follow each other.
    #[allow(missing_docs)]
    Even { all: Buffer, count: u32 },
    /// Blocks that lie anywhere. The call takes them at its start, and must not be re-entered.
    Listed(&'a mut (dyn Iterator<Item = Result<Buffer>> + 'static)),
}

impl<'a> Arguments<'a> {
    /// A call that has no root, is not in place and reduces nothing.
    #[inline(always)]
    pub fn of(collective: Collective, input: Blocks<'a>, output: Blocks<'a>) -> Self {
        Self { collective, root: Root::None, in_place: false, input, output, reducer: None }
    }

    /// Where the two buffers lie, if the call is *plain*: each is one run of even blocks, and there
    /// is no operation of the application's.
    #[inline(always)]
    pub(super) fn plain_addresses(&self) -> Option<[*mut u8; 2]> {
        match (&self.input, &self.output) {
            _ if self.reducer.as_ref().is_some_and(|it| it.kernel().is_none()) => None,
            (Blocks::Even { all: input, .. }, Blocks::Even { all: output, .. }) => {
                Some([input.dense_address()?, output.dense_address()?])
            }
            _ => None,
        }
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
    pub const NONE: Self = Self::Even { all: Buffer::EMPTY, count: 1 };

    /// A single block.
    #[inline(always)]
    pub fn one(all: Buffer) -> Self {
        Self::Even { all, count: 1 }
    }

    /// Whether the blocks are even and hold no data.
    pub fn is_empty(&self) -> bool {
        self.measure().is_some_and(|(bytes, _)| bytes == 0)
    }

    /// The addresses of the blocks' bytes, if those are one run of host memory and not none.
    #[inline(always)]
    pub fn run(&self) -> Option<std::ops::Range<usize>> {
        let Self::Even { all, .. } = self else { return None };
        let start = all.dense_address()?.addr();
        Some(start..start.wrapping_add(all.bytes())).filter(|run| !run.is_empty())
    }

    /// The size of all blocks and their number, if they are even.
    #[inline(always)]
    pub(super) fn measure(&self) -> Option<(usize, u32)> {
        if let Self::Even { ref all, count } = *self { Some((all.bytes(), count)) } else { None }
    }
}

/// [`Arguments`] that can wait in a queue.
pub(crate) struct OwnedArguments {
    collective: Collective,
    root: Root,
    in_place: bool,
    buffers: [OwnedBlocks; 2],
    reducer: Option<Reducer>,
}

enum OwnedBlocks {
    Even(Buffer, u32),
    Listed(std::vec::IntoIter<Result<Buffer>>),
}

impl OwnedArguments {
    pub fn of(arguments: Arguments<'_>) -> Result<Self> {
        let own = |blocks| match blocks {
            Blocks::Even { all, count } => Ok(OwnedBlocks::Even(all, count)),
            Blocks::Listed(listed) => listed
                .map(|block| block.map(Ok))
                .collect::<Result<Vec<_>>>()
                .map(|blocks| OwnedBlocks::Listed(blocks.into_iter())),
        };
        let Arguments { collective, root, in_place, input, output, reducer } = arguments;
        Ok(Self { collective, root, in_place, buffers: [own(input)?, own(output)?], reducer })
    }

    /// Lets `change` replace the blocks of the input, which is side 0, or of the output.
    pub fn change_blocks(
        &mut self,
        side: usize,
        change: impl FnOnce(&mut [Buffer]) -> Result<()>,
    ) -> Result<()> {
        match &mut self.buffers[side] {
            OwnedBlocks::Even(all, _) => change(std::slice::from_mut(all)),
            OwnedBlocks::Listed(listed) => {
                let mut blocks = listed.collect::<Result<Vec<_>>>()?;
                change(&mut blocks)?;
                *listed = Vec::from_iter(blocks.into_iter().map(Ok)).into_iter();
                Ok(())
            }
        }
    }

    pub fn lend<T>(self, call: impl FnOnce(Arguments<'_>) -> T) -> T {
        let Self { collective, root, in_place, mut buffers, reducer } = self;
        let [input, output] = buffers.each_mut().map(|blocks| match blocks {
            OwnedBlocks::Even(all, count) => Blocks::Even { all: all.clone(), count: *count },
            OwnedBlocks::Listed(listed) => Blocks::Listed(listed),
        });
        call(Arguments { collective, root, in_place, input, output, reducer })
    }
}

/// The blocks that a run holds. Even blocks are one area of its plan, and listed ones an area each.
pub(super) struct Side {
    even: Buffer,
    /// The number of even blocks, or 0 if they are listed.
    count: u32,
    listed: Vec<Buffer>,
    /// The sizes of the listed blocks. They stay when the blocks go.
    lens: Vec<usize>,
}

impl Side {
    pub const EMPTY: Self =
        Self { even: Buffer::EMPTY, count: 1, listed: Vec::new(), lens: Vec::new() };

    /// Takes the blocks, and says whether listed ones have the same sizes as the last.
    #[inline(always)]
    pub fn bind(&mut self, blocks: Blocks<'_>) -> Result<bool> {
        match blocks {
            Blocks::Even { all, count } => {
                // An unbound side owns nothing.
                std::mem::forget(std::mem::replace(&mut self.even, all));
                self.count = count.max(1);
                Ok(true)
            }
            Blocks::Listed(blocks) => self.bind_listed(blocks),
        }
    }

    fn bind_listed(&mut self, blocks: &mut dyn Iterator<Item = Result<Buffer>>) -> Result<bool> {
        self.count = 0;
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
        if self.count == 0 || self.even.dense_address().is_none() {
            self.clear();
        }
    }

    fn clear(&mut self) {
        self.even = Buffer::EMPTY;
        self.listed.clear();
    }

    #[inline(always)]
    pub fn areas(&self) -> usize {
        if self.count > 0 { 1 } else { self.listed.len() }
    }

    pub fn area(&self, index: usize) -> &Buffer {
        &(if self.count > 0 { std::slice::from_ref(&self.even) } else { &self.listed })[index]
    }

    pub fn prepare_copies(&self) {
        (0..self.areas()).for_each(|index| self.area(index).prepare_copies());
    }

    /// Fills the first places with what `find` says of each area.
    #[inline(always)]
    pub fn locate<T>(&self, places: &mut [T], find: impl Fn(&Buffer) -> T) {
        if self.count > 0 {
            places[0] = find(&self.even);
        } else {
            places.iter_mut().zip(&self.listed).for_each(|(place, block)| *place = find(block));
        }
    }

    pub fn sizes(&self) -> Sizes<'_> {
        self.even
            .bytes()
            .checked_div(self.count as usize)
            .map_or(Sizes::Listed(&self.lens), Sizes::Even)
    }
}
