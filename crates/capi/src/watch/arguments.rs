//! A call's arguments by their meanings. A bad one reads as absent: refusing it is the body's task.

use flint_core::{self as core, Status};
use flint_datatype::Datatype;
use flint_inspect::Items;

use super::{Meaning, Role, Signature, Word};
use crate::abi::Abi;
use crate::args::{Address, Array, Count, Data, Handle, InStatus, Slice};
use crate::object::{Kind, Stored};

/// Tells the keys of `MPIS_Request`s from those of other requests, which are their handles too.
const QUEUED: u64 = 1 << 32;

pub struct Arguments<'call, A: Abi> {
    is_large: bool,
    signature: &'static Signature,
    pub words: &'call mut [u64],
    /// Those that stand in for ignored ones.
    statuses: Vec<A::Status>,
}

/// The meanings that describe one buffer.
#[derive(Clone, Copy)]
pub struct Side {
    address: Meaning,
    count: Meaning,
    pub counts: Meaning,
    datatype: Meaning,
    pub datatypes: Meaning,
}

impl Side {
    pub const INPUT: Self = Self {
        address: Meaning::Input,
        count: Meaning::InputCount,
        counts: Meaning::InputCounts,
        datatype: Meaning::InputType,
        datatypes: Meaning::InputTypes,
    };
    pub const OUTPUT: Self = Self {
        address: Meaning::Output,
        count: Meaning::OutputCount,
        counts: Meaning::OutputCounts,
        datatype: Meaning::OutputType,
        datatypes: Meaning::OutputTypes,
    };
}

impl<'call, A: Abi> Arguments<'call, A> {
    /// # Safety
    /// The words are those of a call with this signature, and as MPI requires until this is dropped.
    pub unsafe fn new(name: &str, signature: &'static Signature, words: &'call mut [u64]) -> Self {
        Self { is_large: name.ends_with("_c"), signature, words, statuses: Vec::new() }
    }

    pub fn role(&self) -> Role {
        self.signature.role
    }

    pub fn has(&self, meaning: Meaning) -> bool {
        self.word(meaning).is_some()
    }

    pub fn word(&self, meaning: Meaning) -> Option<u64> {
        self.words.get(self.signature.place(meaning)).copied()
    }

    pub fn int(&self, meaning: Meaning) -> Option<i32> {
        self.word(meaning).map(Word::from_word)
    }

    /// An array, or with a length of 1 an output or another argument that is passed by its address.
    fn array<T: Copy>(&self, meaning: Meaning, len: usize) -> Option<Slice<T>> {
        // SAFETY: by `new`; each caller names the type and the length that the meaning has.
        unsafe { Array::new("", Word::from_word(self.word(meaning)?)).sized(len) }.ok()
    }

    /// What an `int` output holds after the call.
    pub fn result(&self, meaning: Meaning, index: usize) -> Option<i32> {
        Some(self.array(meaning, index + 1)?.get(index))
    }

    /// The handle that an argument points to. It is as wide as a pointer if `is_wide`.
    pub fn pointee(&self, meaning: Meaning, index: usize, is_wide: bool) -> Option<u64> {
        Some(match is_wide {
            true => self.array(meaning, index + 1)?.get(index),
            false => self.array::<A::Handle>(meaning, index + 1)?.get(index).into(),
        })
    }

    /// An element of an array of counts.
    pub fn count_in(&self, meaning: Meaning, index: usize) -> Option<usize> {
        let count = match self.is_large {
            true => self.array::<i64>(meaning, index + 1)?.get(index),
            false => self.result(meaning, index)?.into(),
        };
        count.try_into().ok()
    }

    pub fn object<K: Stored>(&self, meaning: Meaning) -> Option<&'call K> {
        Self::object_of(self.word(meaning)?)
    }

    pub fn object_of<K: Stored>(bits: u64) -> Option<&'call K> {
        Self::handle(bits)?.get().ok()
    }

    fn handle<K: Kind>(bits: u64) -> Option<Handle<A, K>> {
        // SAFETY: by `new`; no reference is used after a call that frees its object.
        Some(unsafe { Handle::new("", u32::try_from(bits).ok()?.into()) })
    }

    pub fn address(&self, side: Side) -> Option<Address> {
        let word = self.word(side.address).or_else(|| self.word(Meaning::Both))?;
        Some(Address::new("", Word::from_word(word)))
    }

    pub fn count(&self, side: Side) -> Option<usize> {
        let word = self.word(side.count).or_else(|| self.word(Meaning::Count))?;
        i64::from_word(word).try_into().ok()
    }

    fn datatype_bits(&self, side: Side) -> Option<u64> {
        self.word(side.datatype).or_else(|| self.word(Meaning::Type))
    }

    pub fn datatype(&self, side: Side) -> Option<&'call Datatype> {
        Self::object_of(self.datatype_bits(side)?)
    }

    /// The packed size of some of a buffer's items.
    pub fn bytes(&self, side: Side, count: Option<usize>) -> usize {
        let size =
            self.datatype(side).zip(count).and_then(|(it, count)| it.packed_size(count).ok());
        size.unwrap_or(0)
    }

    /// The first `count` items of a buffer, which MPI says that it has.
    pub fn items(&self, side: Side, count: Option<usize>) -> Option<Items> {
        let (address, datatype) = (self.address(side)?, Self::handle(self.datatype_bits(side)?)?);
        let count = count.filter(|&count| count > 0)?;
        // SAFETY: by `new`. The inspector reads it only while the call's operation may.
        let data =
            unsafe { Data::new(address, Count::large("", count.try_into().ok()?), datatype) };
        let (buffer, datatype) = (data.buffer().ok()?, datatype.get().ok()?.clone());
        Some(Items { address: address.pointer.addr(), count, datatype, buffer })
    }

    /// The keys of the requests that the call is given.
    pub fn requests(&self) -> Vec<u64> {
        let (meaning, mark) = match self.word(Meaning::Request) {
            Some(key) => return vec![key],
            None if self.has(Meaning::Queued) => (Meaning::Queued, QUEUED),
            None => (Meaning::Requests, 0),
        };
        let indices = 0..self.int(Meaning::Length).unwrap_or(1).max(0) as usize;
        indices.map_while(|index| Some(self.pointee(meaning, index, mark != 0)? | mark)).collect()
    }

    /// The key of the request that the call has made.
    pub fn new_request(&self) -> Option<u64> {
        let queued = || Some(self.pointee(Meaning::NewQueued, 0, true)? | QUEUED);
        self.pointee(Meaning::NewRequest, 0, false).or_else(queued)
    }

    /// Makes the call write `count` statuses, even if the program ignores them.
    pub fn want_statuses(&mut self, count: usize) {
        let Some(word) = self.words.get_mut(self.signature.place(Meaning::Statuses)) else {
            return;
        };
        if [A::STATUS_IGNORE, A::STATUSES_IGNORE].contains(&(*word as isize)) {
            // SAFETY: a status is an array of integers.
            self.statuses = vec![unsafe { std::mem::zeroed() }; count];
            *word = self.statuses.as_mut_ptr().into_word();
        }
    }

    /// A status that the call has written, after [`want_statuses`](Self::want_statuses).
    pub fn status(&self, index: usize) -> Option<Status> {
        let status = InStatus::<A>(self.array(Meaning::Statuses, index + 1)?.get(index));
        let (source, tag) = (status.field(A::F_SOURCE), status.field(A::F_TAG));
        Some(Status {
            source: if source < 0 { core::Rank::NULL } else { core::Rank(source) },
            tag: if tag < 0 { core::Tag::ANY } else { core::Tag(tag) },
            bytes: status.bytes(),
            cancelled: status.is_cancelled(),
        })
    }
}
