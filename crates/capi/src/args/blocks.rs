//! The buffers of collectives.

use flint_core::{Blocks, Buffer, Error, ErrorClass, Result};
use flint_datatype::Datatype;

use super::{Address, Count, Data, Handle, HandleArray, Handles, Numbers, Slice, invalid};
use crate::abi::Abi;
use crate::object::dense_size;

impl<A: Abi> Data<A> {
    /// Checks the arguments of a single block, unless that is not `needed`. `MPI_IN_PLACE` is an
    /// error here.
    #[inline(always)]
    pub fn block_if(&self, needed: bool) -> Result<Blocks<'static>> {
        if needed { self.buffer().map(Blocks::one) } else { Ok(Blocks::NONE) }
    }

    /// Checks the arguments of a buffer that has `count` items for each of `blocks`.
    ///
    /// # Safety
    /// MPI gives the parameter that meaning.
    #[inline(always)]
    pub unsafe fn blocks(&self, blocks: u32) -> Result<Blocks<'static>> {
        if blocks == 0 {
            return Ok(Blocks::NONE);
        }
        let total = (self.count.get()? as i64).checked_mul(blocks.into());
        let total = Count { value: total.ok_or_else(|| overflow(self.count))?, ..self.count };
        // SAFETY: by the contract.
        let all = unsafe { Self::new(self.address, total, self.datatype) }.buffer()?;
        Ok(Blocks::Even { all, count: blocks })
    }
}

/// The bytes in `items`, a number that came from the argument `count`.
#[inline(always)]
pub fn packed_size(datatype: &Datatype, items: usize, count: Count) -> Result<usize> {
    datatype.packed_size(items).map_err(|_| overflow(count))
}

#[cold]
fn overflow(count: Count) -> Error {
    invalid(ErrorClass::Count, count.name, count.value, "which overflows a 63-bit size")
}

/// A number for each block, read in place.
enum PerBlock {
    /// `int`.
    Narrow(Slice<i32>),
    /// `MPI_Count` or `MPI_Aint`.
    Large(Slice<i64>),
}

impl PerBlock {
    /// # Safety
    /// The array is null, or has a number for each of `blocks` until the call returns.
    #[inline(always)]
    unsafe fn new(numbers: Numbers, blocks: u32) -> Result<Self> {
        // SAFETY: the same contract.
        unsafe {
            match numbers {
                Numbers::Narrow(array) => array.sized(blocks as usize).map(Self::Narrow),
                Numbers::Large(array) => array.sized(blocks as usize).map(Self::Large),
            }
        }
    }

    /// The number of one block.
    #[inline(always)]
    fn get(&self, block: u32) -> Count {
        match self {
            Self::Narrow(numbers) => Count::new(numbers.name, numbers.get(block as usize)),
            Self::Large(numbers) => Count::large(numbers.name, numbers.get(block as usize)),
        }
    }
}

/// The datatype of a `v` collective, or the datatypes of a `w` one.
pub enum Types<A: Abi> {
    /// Displacements count its extents.
    One(Handle<A, Datatype>),
    /// Displacements count bytes.
    Each(HandleArray<A, Datatype>),
}

/// The arguments that describe a buffer of a `v` or `w` collective: its address, counts,
/// displacements and types. Without displacements the blocks follow each other.
pub struct Listed<A: Abi>(pub Address, pub Numbers, pub Option<Numbers>, pub Types<A>);

/// Checks the blocks of a [`Listed`] buffer one by one.
pub struct Listing<A: Abi> {
    address: Address,
    counts: PerBlock,
    starts: Option<PerBlock>,
    types: CheckedTypes<A>,
    blocks: std::ops::Range<u32>,
    items_before: i64,
}

enum CheckedTypes<A: Abi> {
    One(Handle<A, Datatype>),
    Each(Handles<A, Datatype>),
}

impl<A: Abi> Listed<A> {
    /// The first `blocks` blocks.
    ///
    /// # Safety
    /// If they pass the checks, the arguments describe that many blocks as [`Buffer::typed`] requires.
    #[inline(always)]
    pub unsafe fn list(self, blocks: u32) -> Result<Listing<A>> {
        let Self(address, counts, starts, types) = self;
        // SAFETY: by the contract.
        unsafe {
            Ok(Listing {
                address,
                counts: PerBlock::new(counts, blocks)?,
                starts: starts.map(|starts| PerBlock::new(starts, blocks)).transpose()?,
                types: match types {
                    Types::One(datatype) => CheckedTypes::One(datatype),
                    Types::Each(types) => CheckedTypes::Each(types.sized(blocks as usize)?),
                },
                blocks: 0..blocks,
                items_before: 0,
            })
        }
    }

    /// Like [`list`](Self::list), but unless the blocks are `needed` nothing is looked at.
    ///
    /// # Safety
    /// As for `list`, if they are needed.
    #[inline(always)]
    pub unsafe fn list_if(self, needed: bool, blocks: u32) -> Result<Option<Listing<A>>> {
        // SAFETY: the same contract.
        needed.then(|| unsafe { self.list(blocks) }).transpose()
    }
}

impl<A: Abi> Listing<A> {
    /// Core's form of a listing, or of a buffer that is not used.
    #[inline(always)]
    pub fn blocks(listing: &mut Option<Self>) -> Blocks<'_> {
        listing.as_mut().map_or(Blocks::NONE, |listing| Blocks::Listed(listing))
    }

    /// The count of one block.
    pub fn count_of(&self, block: u32) -> Count {
        self.counts.get(block)
    }

    /// Where the data of each block starts that has any.
    #[cold]
    pub fn first_bytes(&self) -> impl Iterator<Item = isize> {
        self.blocks.clone().filter_map(|block| self.first_byte(block).map(|it| it as isize))
    }

    /// Where the data of a block starts, if it has any.
    pub fn first_byte(&self, block: u32) -> Option<usize> {
        let (_, datatype, offset) =
            self.blocks.contains(&block).then(|| self.typed_place(block))?.ok()??;
        let offset = offset.wrapping_add(datatype.true_lower_bound());
        (datatype.size() > 0).then_some(self.address.pointer.addr().wrapping_add_signed(offset))
    }

    /// The count, type and displacement of a block, and whether that counts bytes.
    #[inline(always)]
    fn place(&self, block: u32) -> (Count, Handle<A, Datatype>, isize, bool) {
        let start = self.starts.as_ref().map_or(self.items_before, |it| it.get(block).value);
        let (datatype, is_in_bytes) = match &self.types {
            CheckedTypes::One(datatype) => (*datatype, false),
            CheckedTypes::Each(types) => (types.at(block as usize).handle(), true),
        };
        (self.counts.get(block), datatype, start as isize, is_in_bytes)
    }

    /// The count, type and distance from the buffer's address of a block that has items.
    fn typed_place<'call>(&self, block: u32) -> Result<Option<(Count, &'call Datatype, isize)>> {
        let (count, datatype, start, is_in_bytes) = self.place(block);
        match count.value {
            ..0 => Err(negative(count, block)),
            0 => Ok(None),
            _ => {
                let datatype = datatype.committed()?;
                let unit = if is_in_bytes { 1 } else { datatype.extent() };
                Ok(Some((count, datatype, start.wrapping_mul(unit))))
            }
        }
    }

    #[inline(always)]
    fn buffer(&mut self, block: u32) -> Result<Buffer> {
        let (count, datatype, start, is_in_bytes) = self.place(block);
        let is_usual =
            (0..1 << 48).contains(&count.value) && self.address.pointer.addr() as isize > 0;
        let buffer = match dense_size::<A>(datatype.bits()).filter(|_| is_usual) {
            Some(size) => {
                let offset = if is_in_bytes { start } else { start.wrapping_mul(size as isize) };
                let address = self.address.pointer.wrapping_offset(offset);
                // SAFETY: by `list`; the items of such a type are one run.
                unsafe { Buffer::contiguous(address, count.value as usize * size) }
            }
            None => self.typed_buffer(block)?,
        };
        self.items_before = self.items_before.wrapping_add(count.value);
        buffer.located()
    }

    #[inline(never)]
    fn typed_buffer(&self, block: u32) -> Result<Buffer> {
        let Some((count, datatype, offset)) = self.typed_place(block)? else {
            return Ok(Buffer::EMPTY);
        };
        // From `MPI_BOTTOM`, the displacements may be the addresses.
        let (items, first_byte) =
            (count.value as usize, offset.wrapping_add(datatype.true_lower_bound()));
        self.address.check::<A>(first_byte, packed_size(datatype, items, count)?)?;
        // SAFETY: by `list`, and the size has just been checked.
        Ok(unsafe { Buffer::typed(self.address.pointer.wrapping_offset(offset), items, datatype) })
    }
}

impl<A: Abi> Iterator for Listing<A> {
    type Item = Result<Buffer>;

    fn next(&mut self) -> Option<Self::Item> {
        self.blocks.next().map(|block| self.buffer(block))
    }
}

#[cold]
fn negative(count: Count, block: u32) -> Error {
    let name = format_args!("{}[{block}]", count.name);
    invalid(ErrorClass::Count, name, count.value, "but must not be negative")
}
