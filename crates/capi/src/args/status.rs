//! `MPI_Status`. Its size is 63 bits in two fields, and the second field's lowest bit says
//! whether the operation was cancelled.

use std::ptr::NonNull;

use flint_core::{Error, ErrorClass, Rank, Result, Status, Tag};

use super::{Array, Slice, invalid, non_null};
use crate::abi::Abi;

/// A status that the call reads.
pub struct InStatus<A: Abi>(pub A::Status);

impl<A: Abi> InStatus<A> {
    /// # Safety
    /// `pointer` is null, `MPI_STATUS_IGNORE`, or readable.
    pub unsafe fn new(name: &'static str, pointer: *mut A::Status) -> Result<Self> {
        // SAFETY: by the contract, and `required` refuses the first two cases.
        Ok(Self(unsafe { OutStatus::<A>::new(name, pointer)?.required()?.read() }))
    }

    /// The field at an index such as `A::F_TAG`.
    pub fn field(&self, index: i32) -> i32 {
        self.0.as_ref()[index as usize]
    }

    /// The size of the message.
    pub fn bytes(&self) -> usize {
        let [low, high] = [0, 1].map(|half| self.0.as_ref()[A::STATUS_TRANSFER + half] as u32);
        low as usize | (high as usize >> 1) << 32
    }

    /// Whether the operation was cancelled.
    pub fn is_cancelled(&self) -> bool {
        self.0.as_ref()[A::STATUS_TRANSFER + 1] & 1 == 1
    }
}

/// A status that the call writes, unless the caller ignores it.
pub struct OutStatus<A: Abi> {
    name: &'static str,
    place: Option<NonNull<A::Status>>,
}

impl<A: Abi> OutStatus<A> {
    /// # Safety
    /// `pointer` is null, `MPI_STATUS_IGNORE`, or valid until the call returns.
    #[inline(always)]
    pub unsafe fn new(name: &'static str, pointer: *mut A::Status) -> Result<Self> {
        let is_wanted = pointer.addr() as isize != A::STATUS_IGNORE;
        Ok(Self { name, place: is_wanted.then(|| non_null(name, pointer)).transpose()? })
    }

    /// Stores everything but `MPI_ERROR`.
    #[inline(always)]
    pub fn set(&self, status: Status) -> Result<()> {
        let source = match status.source {
            Rank::ANY => A::ANY_SOURCE,
            Rank::NULL => A::PROC_NULL,
            Rank(rank) => rank,
        };
        self.write(A::F_SOURCE, source);
        self.write(A::F_TAG, if status.tag == Tag::ANY { A::ANY_TAG } else { status.tag.0 });
        self.write_transfer(status.bytes, status.cancelled);
        Ok(())
    }

    /// Stores the status of a receive, also if it was truncated, and passes its error on.
    #[inline(always)]
    pub fn report(&self, outcome: Result<Status>) -> Result<()> {
        match outcome {
            Ok(status) => self.set(status),
            Err(error) => error.status().map_or(Ok(()), |status| self.set(status)).and(Err(error)),
        }
    }

    /// Stores every field. `code` gives the `MPI_ERROR` of a failure.
    pub fn set_outcome(&self, outcome: &Result<Status>, code: impl FnOnce(&Error) -> i32) {
        let (status, code) = match outcome {
            _ if self.place.is_none() => return,
            Ok(status) => (*status, A::SUCCESS),
            Err(error) => (error.status().unwrap_or(Status::EMPTY), code(error)),
        };
        self.write(A::F_ERROR, code);
        // Storing a status cannot fail.
        drop(self.set(status));
    }

    /// Stores the empty status, which includes `MPI_ERROR`.
    #[inline(always)]
    pub fn set_empty(&self) -> Result<()> {
        self.write(A::F_ERROR, A::SUCCESS);
        self.set(Status::EMPTY)
    }

    /// Stores the field at an index such as `A::F_ERROR`, if the status is wanted.
    #[inline(always)]
    pub fn write(&self, index: i32, value: i32) {
        assert!((index as usize) < size_of::<A::Status>() / size_of::<i32>());
        if let Some(place) = self.place {
            // SAFETY: by `new`; a status is an array of `int`s, and the index is inside it.
            unsafe { place.cast::<i32>().add(index as usize).write(value) }
        }
    }

    /// Stores the size and the cancelled flag, if the status is wanted.
    #[inline(always)]
    pub fn write_transfer(&self, bytes: usize, cancelled: bool) {
        self.write(A::STATUS_TRANSFER as i32, bytes as i32);
        self.write(A::STATUS_TRANSFER as i32 + 1, (bytes >> 32 << 1) as i32 | i32::from(cancelled));
    }

    /// What is there now, for a call that changes one field and cannot do without a status.
    pub fn get(&self) -> Result<InStatus<A>> {
        // SAFETY: by `new`.
        self.required().map(|place| InStatus(unsafe { place.read() }))
    }

    fn required(&self) -> Result<NonNull<A::Status>> {
        let complaint = "but this call needs a status";
        self.place
            .ok_or_else(|| invalid(ErrorClass::Arg, self.name, "MPI_STATUS_IGNORE", complaint))
    }
}

/// An array of statuses, of unknown length.
pub struct StatusArray<A: Abi>(Array<A::Status>);

/// An array of statuses, or `MPI_STATUSES_IGNORE`.
pub struct Statuses<A: Abi>(Option<Slice<A::Status>>);

impl<A: Abi> StatusArray<A> {
    /// As [`Array::new`].
    #[inline(always)]
    pub fn new(name: &'static str, first: *mut A::Status) -> Self {
        Self(Array::new(name, first))
    }

    /// # Safety
    /// As for [`Array::sized`], unless the array is `MPI_STATUSES_IGNORE`.
    #[inline(always)]
    pub unsafe fn sized(self, len: usize) -> Result<Statuses<A>> {
        let is_wanted = !self.0.is(A::STATUSES_IGNORE);
        // SAFETY: the same contract.
        is_wanted.then(|| unsafe { self.0.sized(len) }).transpose().map(Statuses)
    }
}

impl<A: Abi> Statuses<A> {
    /// One element.
    #[inline(always)]
    pub fn at(&self, index: usize) -> OutStatus<A> {
        let place = self.0.as_ref().and_then(|statuses| NonNull::new(statuses.at(index)));
        OutStatus { name: "array_of_statuses", place }
    }
}

/// A status of an `MPIS_` call. MPI Advance never writes one, so its programs may pass null.
pub enum MaybeStatus {}

/// An array of such statuses.
pub enum MaybeStatuses {}

#[allow(clippy::new_ret_no_self, reason = "the generator calls every constructor `new`")]
impl MaybeStatus {
    /// # Safety
    /// As for [`OutStatus::new`].
    pub unsafe fn new<A: Abi>(name: &'static str, pointer: *mut A::Status) -> Result<OutStatus<A>> {
        // SAFETY: the same contract.
        unsafe { OutStatus::new(name, null_as(A::STATUS_IGNORE, pointer)) }
    }
}

#[allow(clippy::new_ret_no_self, reason = "the generator calls every constructor `new`")]
impl MaybeStatuses {
    /// As [`StatusArray::new`].
    pub fn new<A: Abi>(name: &'static str, first: *mut A::Status) -> StatusArray<A> {
        StatusArray::new(name, null_as(A::STATUSES_IGNORE, first))
    }
}

fn null_as<T>(sentinel: isize, pointer: *mut T) -> *mut T {
    if pointer.is_null() { std::ptr::without_provenance_mut(sentinel as usize) } else { pointer }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::abi::{Mpich, Standard};

    fn encode<A: Abi>(mut fields: A::Status, status: Status) -> A::Status {
        // SAFETY: `fields` outlives `out`.
        let out = unsafe { OutStatus::<A>::new("status", &raw mut fields) }.unwrap();
        out.set(status).unwrap();
        let stored = out.get().unwrap();
        assert_eq!((stored.bytes(), stored.is_cancelled()), (status.bytes, status.cancelled));
        stored.0
    }

    #[test]
    fn fields_lie_where_each_abi_has_them_and_the_error_stays() {
        let status = Status { source: Rank(7), tag: Tag(8), bytes: 3 << 32 | 5, cancelled: true };
        assert_eq!(encode::<Mpich>([99; 5], status), [5, 7, 7, 8, 99]);
        assert_eq!(encode::<Standard>([99; 8], status), [7, 8, 99, 5, 7, 99, 99, 99]);
    }

    #[test]
    fn special_values_take_each_abis_numbers() {
        assert_eq!(encode::<Mpich>([0; 5], Status::EMPTY)[2..4], [-2, -1]);
        assert_eq!(encode::<Mpich>([0; 5], Status::FROM_NULL)[2..4], [-1, -1]);
        assert_eq!(encode::<Standard>([0; 8], Status::EMPTY)[..2], [-1, -2]);
        assert_eq!(encode::<Standard>([0; 8], Status::FROM_NULL)[..2], [-3, -2]);
    }

    #[test]
    fn every_size_survives() {
        for bytes in (0..63).flat_map(|bit| [1 << bit, (2 << bit) - 1]) {
            encode::<Mpich>([-1; 5], Status { bytes, ..Status::EMPTY });
        }
    }
}
