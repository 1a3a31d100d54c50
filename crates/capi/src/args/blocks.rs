//! The buffers of collectives.

use flint_core::{Blocks, ErrorClass, Items, Result};
use flint_datatype::Datatype;

use super::{Address, Count, Data, Handle, Numbers, Slice, invalid};
use crate::abi::Abi;

impl<A: Abi> Data<A> {
    /// Checks all three arguments. `MPI_IN_PLACE` is an error here.
    #[inline(always)]
    pub fn items<'call>(&self) -> Result<Items<'call>> {
        // SAFETY: by `new`.
        unsafe { self.address.items(self.count, 1, self.datatype) }
    }

    /// Like [`items`](Self::items), but none for `MPI_IN_PLACE`.
    #[inline(always)]
    pub fn items_unless_in_place<'call>(&self) -> Result<Option<Items<'call>>> {
        (!self.is_in_place()).then(|| self.items()).transpose()
    }

    /// Checks the arguments of a buffer that has `count` items for each of `ranks`.
    ///
    /// # Safety
    /// MPI gives the parameter that meaning.
    #[inline(always)]
    pub unsafe fn blocks<'call>(&self, ranks: u32) -> Result<Blocks<'call>> {
        // SAFETY: by the contract, the memory holds all the blocks, so the first too.
        unsafe {
            self.address.items(self.count, ranks, self.datatype)?;
            Ok(Blocks::even(self.items()?))
        }
    }
}

impl Address {
    /// Checks that `times` × `count` items can lie here.
    ///
    /// # Safety
    /// If they pass the checks, they are memory as [`Items::new`] requires.
    #[inline(always)]
    pub unsafe fn items<'call, A: Abi>(
        self,
        count: Count,
        times: u32,
        datatype: Handle<A, Datatype>,
    ) -> Result<Items<'call>> {
        let (total, datatype) =
            (count.get()?.saturating_mul(times as usize), datatype.committed()?);
        self.check::<A>(datatype.true_lower_bound(), packed_size(datatype, total, count)?)?;
        // SAFETY: by the contract, and the size has just been checked.
        Ok(unsafe { Items::new(self.pointer, total, datatype) })
    }
}

/// The bytes in `items`, a number that came from the argument `count`.
#[inline(always)]
pub fn packed_size(datatype: &Datatype, items: usize, count: Count) -> Result<usize> {
    let error =
        |_| invalid(ErrorClass::Count, count.name, count.value, "which overflows a 63-bit size");
    datatype.packed_size(items).map_err(error)
}

/// A number for each rank, read in place.
pub enum PerRank {
    /// `int`.
    Narrow(Slice<i32>),
    /// `MPI_Count` or `MPI_Aint`.
    Large(Slice<i64>),
}

impl PerRank {
    /// # Safety
    /// The array is null, or has a number for each of `ranks` until the call returns.
    pub unsafe fn new(numbers: Numbers, ranks: u32) -> Result<Self> {
        // SAFETY: the same contract.
        unsafe {
            match numbers {
                Numbers::Narrow(array) => array.sized(ranks as usize).map(Self::Narrow),
                Numbers::Large(array) => array.sized(ranks as usize).map(Self::Large),
            }
        }
    }

    /// The number of one rank.
    #[inline(always)]
    pub fn get(&self, rank: u32) -> i64 {
        match self {
            Self::Narrow(numbers) => numbers.get(rank as usize).into(),
            Self::Large(numbers) => numbers.get(rank as usize),
        }
    }

    /// The sum of counts, none of which may be negative.
    pub fn total(&self) -> Result<Count> {
        let (name, ranks) = match self {
            Self::Narrow(numbers) => (numbers.name, numbers.len()),
            Self::Large(numbers) => (numbers.name, numbers.len()),
        };
        let sum = (0..ranks as u32).try_fold(0i64, |sum, rank| {
            let count = self.get(rank);
            sum.checked_add(count).filter(|_| count >= 0).ok_or_else(|| {
                let complaint =
                    if count < 0 { "but must not be negative" } else { "which overflows" };
                invalid(ErrorClass::Count, format_args!("{name}[{rank}]"), count, complaint)
            })
        });
        Ok(Count::large(name, sum?))
    }
}

/// The four arguments that describe a buffer of a `v` collective.
pub struct Listed<A>(pub Address, pub Numbers, pub Numbers, pub Handle<A, Datatype>);

impl<A: Abi> Listed<A> {
    /// Like [`with`](Self::with), but unless the blocks are `needed`, `work` gets none and the
    /// arguments are not looked at.
    ///
    /// # Safety
    /// As for `with`, if they are needed.
    pub unsafe fn with_if(
        self,
        needed: bool,
        ranks: u32,
        work: impl FnOnce(Option<Blocks<'_>>) -> Result<()>,
    ) -> Result<()> {
        // SAFETY: the same contract.
        if needed { unsafe { self.with(ranks, |blocks| work(Some(blocks))) } } else { work(None) }
    }

    /// Runs `work` on the blocks of `ranks` ranks.
    ///
    /// # Safety
    /// If they pass the checks, the arguments are as [`Blocks::listed`] requires.
    pub unsafe fn with(
        self,
        ranks: u32,
        work: impl FnOnce(Blocks<'_>) -> Result<()>,
    ) -> Result<()> {
        let Self(address, counts, displacements, datatype) = self;
        // SAFETY: by the contract.
        let (counts, starts) =
            unsafe { (PerRank::new(counts, ranks)?, PerRank::new(displacements, ranks)?) };
        let (total, datatype) = (counts.total()?, datatype.committed()?);
        let bytes = packed_size(datatype, total.get()?, total)?;
        // From `MPI_BOTTOM`, the displacements may be the addresses.
        let offset = |rank| (starts.get(rank) as isize).wrapping_mul(datatype.extent());
        let lowest = (0..ranks).filter(|&rank| counts.get(rank) > 0).map(offset).min();
        address.check::<A>(lowest.unwrap_or(0).wrapping_add(datatype.true_lower_bound()), bytes)?;
        let listing = |rank| (counts.get(rank) as usize, starts.get(rank) as isize);
        // SAFETY: by the contract.
        work(unsafe { Blocks::listed(address.pointer, datatype, &listing) })
    }
}
