//! Accumulates, which are atomic for each element.
//!
//! Everyone who updates a member's memory follows one rule, which depends only on that memory and on
//! the element. In a part of up to [`FEW_WORDS`], where counters and mutexes live, an aligned element
//! of 1, 2, 4 or 8 bytes is changed by a CPU atomic. Everything else is changed under the member's
//! spin lock, which lets long accumulates use vectors. So two updates of one element never race.

use std::mem::MaybeUninit;
use std::ops::Range;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64};

use flint_datatype::Predefined;
use flint_op::{Family, Kernel, Operation};
use flint_os::memory;

use super::area::{Mapped, STAGE, dense_bytes, dense_room, filled, pieces};
use super::control::SpinLock;
use crate::{Buffer, Result};

const FEW_WORDS: usize = 64;
/// The most bytes to update in one hold of the lock.
const TURN: usize = 64 << 10;
/// The longest element that can be compared and swapped.
pub(super) const LONGEST_SWAP: usize = 16;

/// What happens to each element.
#[derive(Clone, Copy)]
pub(super) struct Update {
    pub operation: Operation,
    pub element: Predefined,
    /// Absent for the two operations that do not reduce.
    kernel: Option<&'static Kernel>,
}

/// The rule of one member's memory.
#[derive(Clone, Copy)]
pub(super) struct Rule<'a> {
    pub lock: &'a SpinLock,
    /// The size of the member's part.
    pub size: usize,
}

/// Where the elements go as they were before the update.
type Old<'a> = Option<&'a mut [MaybeUninit<u8>]>;

/// Runs `$body` with an atomic and an integer of `$size` bytes.
macro_rules! with_atomic {
    ($size:expr, $address:expr, |$word:ident: $integer:ident| $body:expr) => {
        with_atomic!($size, $address, $word, $integer, $body, 8 u64 AtomicU64 4 u32 AtomicU32 2 u16 AtomicU16 1 u8 AtomicU8)
    };
    ($size:expr, $address:expr, $word:ident, $integer:ident, $body:expr, $($bytes:literal $plain:ident $atomic:ident)*) => {
        match $size {
            $($bytes => {
                type $integer = $plain;
                // SAFETY: `Rule::is_bare` has found the element aligned, and so does every other update.
                let $word = unsafe { $atomic::from_ptr($address.cast()) };
                $body
            })*
            _ => unreachable!("no atomic has this size"),
        }
    };
}

impl Update {
    #[inline(always)]
    pub fn new(operation: Operation, element: Predefined) -> Result<Self> {
        let kernel = match operation {
            Operation::Replace | Operation::NoOp => None,
            _ => Some(Kernel::find(operation, element)?),
        };
        Ok(Self { operation, element, kernel })
    }

    #[inline(always)]
    pub fn has_operand(&self) -> bool {
        self.operation != Operation::NoOp
    }

    /// The most whole elements in `bytes`.
    #[inline]
    pub fn fitting(&self, bytes: usize) -> usize {
        bytes - bytes % self.element.size()
    }

    /// `operand` is as long as `values`, or else there is none.
    #[inline(always)]
    fn change(&self, values: &mut [u8], operand: &[u8]) {
        match self.kernel {
            Some(kernel) => (kernel.into_left)(values, operand),
            // SAFETY: both slices have that many bytes, and one is exclusive.
            None => unsafe {
                memory::copy(operand.as_ptr(), values.as_mut_ptr(), operand.len().min(values.len()))
            },
        }
    }

    /// Updates one element with a CPU atomic.
    #[inline]
    fn change_bare(&self, address: *mut u8, operand: &[u8], old: Old<'_>) {
        with_atomic!(self.element.size(), address, |word: Integer| {
            let value = || Integer::from_ne_bytes(*operand.first_chunk().expect("an operand"));
            let before = match self.operation {
                Operation::NoOp => word.load(SeqCst),
                Operation::Replace => word.swap(value(), SeqCst),
                Operation::Sum if matches!(Family::of(self.element), Some(Family::Integer(_))) => {
                    word.fetch_add(value(), SeqCst)
                }
                _ => {
                    let changed = |before: Integer| {
                        let mut bytes = before.to_ne_bytes();
                        self.change(&mut bytes, operand);
                        Some(Integer::from_ne_bytes(bytes))
                    };
                    word.fetch_update(SeqCst, SeqCst, changed).unwrap_or_else(|before| before)
                }
            };
            old.map(|old| old.write_copy_of_slice(&before.to_ne_bytes()));
        });
    }
}

impl Rule<'_> {
    #[inline(always)]
    fn may_be_bare(&self, element_size: usize) -> bool {
        self.size <= FEW_WORDS && matches!(element_size, 1 | 2 | 4 | 8)
    }

    #[inline(always)]
    fn is_bare(&self, address: *mut u8, element_size: usize) -> bool {
        self.may_be_bare(element_size) && address.addr() & (element_size - 1) == 0
    }

    /// Updates `range` of the target's packed bytes, which is whole elements. `operand` is as long,
    /// or empty if the update has none, and so is `old`.
    #[inline(always)]
    pub fn apply(
        self,
        update: Update,
        (target, range): (Mapped<'_>, Range<usize>),
        operand: &[u8],
        old: Old<'_>,
    ) {
        let (len, size) = (range.len(), update.element.size());
        match target.dense_address(range.clone()) {
            Some(address) if len <= TURN && !self.may_be_bare(size) => {
                self.apply_to_run(update, address, len, operand, old)
            }
            Some(address) if len == size && self.is_bare(address, size) => {
                update.change_bare(address, operand, old)
            }
            _ => self.apply_in_pieces(update, (target, range), operand, old),
        }
    }

    #[inline(always)]
    fn apply_to_run(self, update: Update, at: *mut u8, len: usize, operand: &[u8], old: Old<'_>) {
        self.lock.hold(
            #[inline(always)]
            // SAFETY: the run is part of a mapped area, and the lock keeps other updates out.
            || unsafe {
                if let Some(old) = old {
                    memory::copy(at, old[..len].as_mut_ptr().cast(), len);
                }
                update.change(std::slice::from_raw_parts_mut(at, len), operand);
            },
        );
    }

    #[inline(never)]
    fn apply_in_pieces(
        self,
        update: Update,
        (target, range): (Mapped<'_>, Range<usize>),
        operand: &[u8],
        mut old: Old<'_>,
    ) {
        let (size, is_dense) = (update.element.size(), target.dense_address(0..0).is_some());
        let longest = match self.may_be_bare(size) {
            true => size,
            false => update.fitting(if is_dense { TURN } else { STAGE }),
        };
        // No element of these sizes has a gap.
        let mut elements = self.may_be_bare(size).then(|| {
            target
                .runs()
                .flat_map(|run| {
                    let count = run.len() / size;
                    run.step_by(size).take(count)
                })
                .skip(range.start / size)
        });
        for piece in pieces(range.len(), longest) {
            let (skip, len) = (range.start + piece.start, piece.len());
            let operand = operand.get(piece.clone()).unwrap_or_default();
            let old = old.as_deref_mut().map(|old| &mut old[piece]);
            let address = match &mut elements {
                Some(elements) => elements.next().map(std::ptr::with_exposed_provenance_mut),
                None => target.dense_address(skip..skip + len),
            };
            match address {
                Some(at) if self.is_bare(at, size) => update.change_bare(at, operand, old),
                Some(at) => self.apply_to_run(update, at, len, operand, old),
                None => self.lock.hold(|| {
                    let room = &mut [MaybeUninit::uninit(); STAGE][..len];
                    let values = filled(room, |room| target.read(skip, room));
                    old.map(|old| old.write_copy_of_slice(values));
                    if update.has_operand() {
                        update.change(values, operand);
                        target.write(skip, values);
                    }
                }),
            }
        }
    }

    /// Like [`apply`](Self::apply) for the first `len` bytes, with host buffers of any layout.
    #[inline(always)]
    pub fn apply_buffers(
        self,
        update: Update,
        (target, len): (Mapped<'_>, usize),
        origin: Option<&Buffer>,
        result: Option<&Buffer>,
    ) {
        let operand = origin.map_or(Some(&[][..]), dense_bytes);
        // Programs that pass one buffer as both are wrong, but common.
        let is_apart =
            |it: &Buffer| origin.is_none_or(|origin| origin.dense_address() != it.dense_address());
        let old = match result {
            None => Some(None),
            // SAFETY: the buffer is this access's to write.
            Some(result) if is_apart(result) => unsafe { dense_room(result) }.map(Some),
            Some(_) => None,
        };
        match operand.zip(old) {
            Some((operand, old)) => {
                self.apply(update, (target, 0..len), operand, old.map(|old| &mut old[..len]))
            }
            None => self.apply_staged(update, (target, len), origin, result),
        }
    }

    #[inline(never)]
    fn apply_staged(
        self,
        update: Update,
        (target, len): (Mapped<'_>, usize),
        origin: Option<&Buffer>,
        result: Option<&Buffer>,
    ) {
        let [operand, old] = &mut [[MaybeUninit::uninit(); STAGE]; 2];
        for piece in pieces(len, update.fitting(STAGE)) {
            let (skip, len) = (piece.start, piece.len());
            let operand =
                origin.map(|it| &*filled(&mut operand[..len], |room| it.read(skip, room)));
            let apply = |old: Old<'_>| {
                self.apply(update, (target, piece), operand.unwrap_or_default(), old)
            };
            match result {
                Some(result) => result.write(skip, filled(&mut old[..len], |old| apply(Some(old)))),
                None => apply(None),
            }
        }
    }

    /// Replaces the one element of `target` with `new` if it equals `expected`. All have one length.
    #[inline(always)]
    pub fn swap(
        self,
        target: Mapped<'_>,
        new: &[u8],
        expected: &[u8],
        old: &mut [MaybeUninit<u8>],
    ) {
        let size = new.len();
        let address = target.dense_address(0..size).expect("an integer is one run");
        if self.is_bare(address, size) {
            return with_atomic!(size, address, |word: Integer| {
                let value =
                    |it: &[u8]| Integer::from_ne_bytes(*it.first_chunk().expect("one size"));
                let (Ok(before) | Err(before)) =
                    word.compare_exchange(value(expected), value(new), SeqCst, SeqCst);
                old.write_copy_of_slice(&before.to_ne_bytes());
            });
        }
        self.lock.hold(
            #[inline(always)]
            || {
                if are_equal(filled(old, |old| target.read(0, old)), expected) {
                    target.write(0, new);
                }
            },
        );
    }
}

/// Whether elements of this type can be compared and swapped.
#[inline(always)]
pub(super) fn can_swap(element: Predefined) -> bool {
    matches!(Family::of(element), Some(Family::Integer(_) | Family::Logical(_) | Family::Byte))
}

/// Compares the usual sizes without a call.
#[inline(always)]
fn are_equal(left: &[u8], right: &[u8]) -> bool {
    match left.len() {
        8 => left.first_chunk::<8>() == right.first_chunk(),
        4 => left.first_chunk::<4>() == right.first_chunk(),
        _ => left == right,
    }
}
