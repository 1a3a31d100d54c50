//! Applies an operation to operands of any layout.

mod device;

use std::cell::Cell;
use std::num::NonZeroUsize;
use std::slice::{from_raw_parts, from_raw_parts_mut};
use std::sync::Arc;

use flint_datatype::{Datatype, Predefined};
use flint_op::{Kernel, Operation};
use flint_os::memory::Store;

use self::device::OnDevice;
use super::memory::{Part, Scratch};
use crate::{Buffer, Error, ErrorClass, Result};

/// The most memory that a batch of staged items spans, unless one item is larger.
const BATCH_BYTES: usize = 256 << 10;

/// Takes the datatype, the base addresses of the left and right operands, laid out as that says, and
/// a count that fits an `i32`. It overwrites the right ones, and may call MPI.
pub type UserFunction = dyn Fn(&Datatype, *const u8, *mut u8, usize) -> Result<()> + Send + Sync;

/// An operation that is known to suit a datatype. Operands always meet in rank order.
#[derive(Clone)]
pub struct Reducer {
    method: Method,
    /// The bytes that it cannot split.
    unit: usize,
    /// Absent for the application's operation.
    predefined: Option<(Operation, Predefined)>,
}

/// With a third variant, a collective's arguments would not stay in registers.
#[derive(Clone)]
enum Method {
    Kernel(&'static Kernel),
    Unlocked(Arc<dyn Unlocked>),
}

/// A method that runs with no lock held.
trait Unlocked: Send + Sync {
    fn worker(&self) -> Worker<'_>;
}

enum Worker<'a> {
    Kernel(&'static Kernel),
    User(&'a User<UserFunction>),
    Device(&'a OnDevice),
}

impl<F> Unlocked for User<F>
where
    F: Fn(&Datatype, *const u8, *mut u8, usize) -> Result<()> + Send + Sync + 'static,
{
    fn worker(&self) -> Worker<'_> {
        Worker::User(self)
    }
}

struct User<F: ?Sized> {
    datatype: Datatype,
    function: F,
}

/// Where a result goes.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Left,
    Right,
    Third,
}

/// The left operand, the right one and the result's place. They have one size, and do not overlap
/// unless the target says that two are the same.
pub(super) struct Operands(pub [Part; 3], pub Target);

thread_local! {
    /// For operands that are not laid out as their operation needs.
    static STAGES: Cell<[Scratch; 2]> = Cell::default();
}

impl Reducer {
    /// A predefined operation, which works on any datatype whose elements all have one predefined
    /// type. A type without data needs no reducer.
    #[inline(always)]
    pub fn predefined(operation: Operation, datatype: &Datatype) -> Result<Option<Self>> {
        match datatype.element() {
            _ if datatype.size() == 0 => Ok(None),
            Some(kind) => Self::of_kind(operation, kind).map(Some),
            None => {
                let message = format!("{} needs elements of a single type", operation.name());
                Err(Error::new(ErrorClass::Op, message))
            }
        }
    }

    /// A predefined operation on a predefined type.
    #[inline(always)]
    pub fn of_kind(operation: Operation, kind: Predefined) -> Result<Self> {
        let method = Method::Kernel(Kernel::find(operation, kind)?);
        Ok(Self { method, unit: kind.size(), predefined: Some((operation, kind)) })
    }

    /// The application's own operation, which is a [`UserFunction`].
    pub fn user(
        function: impl Fn(&Datatype, *const u8, *mut u8, usize) -> Result<()> + Send + Sync + 'static,
        datatype: &Datatype,
    ) -> Option<Self> {
        let method = Method::Unlocked(Arc::new(User { datatype: datatype.clone(), function }));
        (datatype.size() > 0).then_some(Self { method, unit: datatype.size(), predefined: None })
    }

    /// Like [`reduce_local`](Self::reduce_local) for two C arrays of `count` items, with no copy even
    /// of pairs that have padding. Says whether the operation is defined for the type.
    ///
    /// # Safety
    /// As for [`Buffer::typed`], and the arrays do not overlap.
    #[inline(always)]
    pub unsafe fn reduce_arrays(
        (operation, kind): (Operation, Predefined),
        (input, inout): (*mut u8, *mut u8),
        count: NonZeroUsize,
    ) -> bool {
        let is_padded = matches!(operation, Operation::Maxloc | Operation::Minloc)
            && !kind.size().is_multiple_of(kind.align());
        let (kernel, len) = match is_padded.then(|| Kernel::find_padded(operation, kind)).flatten()
        {
            Some(kernel) => {
                let pair = Datatype::predefined(kind);
                (kernel, (count.get() - 1) * pair.extent() as usize + pair.true_extent() as usize)
            }
            None => match Kernel::find(operation, kind) {
                Ok(kernel) => (kernel, count.get() * kind.size()),
                Err(_) => return false,
            },
        };
        // SAFETY: by the contract.
        unsafe { run_kernel(kernel, [input, inout, inout], len, Target::Right) };
        true
    }

    /// Sets `inout` to `input op inout`. Both have one size and the reducer's datatype.
    #[inline(always)]
    pub fn reduce_local(&self, input: Buffer, inout: Buffer) -> Result<()> {
        if input.is_on_device() || inout.is_on_device() {
            return self.reduce_on_device(input, inout);
        }
        self.apply(&Operands([input.into(), inout.clone().into(), inout.into()], Target::Right))
    }

    #[inline(always)]
    pub(super) fn unit(&self) -> usize {
        self.unit
    }

    /// The operation, unless it is the application's.
    #[inline(always)]
    pub(crate) fn operation(&self) -> Option<Operation> {
        self.predefined.map(|(operation, _)| operation)
    }

    /// Likewise the type that it works on.
    #[inline(always)]
    pub(crate) fn element(&self) -> Option<Predefined> {
        self.predefined.map(|(_, kind)| kind)
    }

    fn worker(&self) -> Worker<'_> {
        match &self.method {
            Method::Kernel(kernel) => Worker::Kernel(kernel),
            Method::Unlocked(method) => method.worker(),
        }
    }

    /// The kernel, if it may run under a lane's lock.
    #[inline(always)]
    pub(super) fn kernel(&self) -> Option<&'static Kernel> {
        if let Method::Kernel(kernel) = self.method { Some(kernel) } else { None }
    }

    #[inline(always)]
    pub(super) fn apply(&self, operands: &Operands) -> Result<()> {
        let Operands([left, right, out], target) = operands;
        let len = out.len();
        assert!(left.len() == len && right.len() == len);
        match (&self.method, [left, right, out].map(Part::dense_address)) {
            _ if len == 0 => {}
            // SAFETY: these are the operands' addresses.
            (Method::Kernel(kernel), [Some(left), Some(right), Some(out)]) => unsafe {
                run_kernel(kernel, [left, right, out], len, *target);
            },
            _ => return self.apply_in_batches(operands),
        }
        Ok(())
    }

    /// A nested call, or one at the thread's exit, gets new stages.
    #[inline(never)]
    fn apply_in_batches(&self, operands @ Operands(parts, target): &Operands) -> Result<()> {
        let spread = match self.worker() {
            Worker::User(user) => self.unit.max(user.datatype.extent().unsigned_abs()),
            Worker::Kernel(_) => self.unit,
            Worker::Device(device) => return device.apply(operands),
        };
        let mut stages = STAGES.try_with(Cell::take).unwrap_or_default();
        let batch = (BATCH_BYTES / spread).max(1) * self.unit;
        let outcome = (0..parts[0].len()).step_by(batch).try_for_each(|start| {
            self.apply_staged(
                parts.each_ref().map(|it| it.part(start, batch)),
                *target,
                &mut stages,
            )
        });
        _ = STAGES.try_with(|kept| kept.set(stages.map(Scratch::kept)));
        outcome
    }

    /// Copies operands that the method cannot use as they lie to where it can.
    fn apply_staged(
        &self,
        [left, right, out]: [Part; 3],
        target: Target,
        [left_stage, out_stage]: &mut [Scratch; 2],
    ) -> Result<()> {
        let count = out.len() / self.unit;
        let staged = |part: &Part, stage: &mut Scratch| {
            let (base, copy) = self.stage(count, stage)?;
            part.copy_to(&copy, Store::Cached);
            Ok::<_, Error>((base, copy))
        };
        let input = match self.usable(&left) {
            Some(base) => base,
            None => staged(&left, left_stage)?.0,
        };
        if let Some(inout) = self.usable(&out).filter(|_| !matches!(target, Target::Left)) {
            right.copy_to(&out, Store::Cached);
            self.call(input, inout, count)?;
        } else {
            let (inout, result) = staged(&right, out_stage)?;
            self.call(input, inout, count)?;
            result.copy_to(&out, Store::Cached);
        }
        Ok(())
    }

    /// The base address of the items, if the method can use them where they lie. A user's function
    /// may touch an item's padding and assume its alignment, so it gets packed data only of types
    /// that fill their bounds.
    fn usable(&self, part: &Part) -> Option<*mut u8> {
        let address = part.dense_address()?;
        let Worker::User(user) = self.worker() else { return Some(address) };
        let offset = user.datatype.dense_offset(2)?;
        let base = address.wrapping_offset(-offset);
        let is_aligned = base.addr().is_multiple_of(user.datatype.align());
        (offset == user.datatype.lower_bound() && is_aligned).then_some(base)
    }

    /// Room for `count` units as the method needs them: their base address, and their bytes.
    fn stage(&self, count: usize, scratch: &mut Scratch) -> Result<(*mut u8, Part)> {
        let Worker::User(user) = self.worker() else {
            let (bytes, base) = (count * self.unit, scratch.room(count * self.unit)?);
            // SAFETY: the room is this batch's alone.
            return Ok((base, unsafe { Buffer::contiguous(base, bytes) }.into()));
        };
        let datatype = &user.datatype;
        let (lower, data) = (datatype.lower_bound() as i128, datatype.true_lower_bound() as i128);
        let (upper, last) = (lower + datatype.extent() as i128, count as i128 - 1);
        let reach = last * datatype.extent() as i128;
        let first = (lower.min(upper).min(data) + reach.min(0)) & -(Scratch::ALIGN as i128);
        let end = upper.max(lower).max(data + datatype.true_extent() as i128) + reach.max(0);
        let room = scratch.room(usize::try_from(end - first).unwrap_or(usize::MAX))?;
        let base = room.wrapping_offset(-first as isize);
        // SAFETY: the room spans the items' bounds and true bounds, and is this batch's alone.
        Ok((base, unsafe { Buffer::typed(base, count, datatype) }.into()))
    }

    fn call(&self, input: *const u8, inout: *mut u8, count: usize) -> Result<()> {
        let len = count * self.unit;
        match self.worker() {
            Worker::User(user) => (user.function)(&user.datatype, input, inout, count),
            // SAFETY: `usable` and `stage` give a kernel distinct runs of `len` packed bytes.
            Worker::Kernel(kernel) => unsafe {
                (kernel.into_right)(from_raw_parts(input, len), from_raw_parts_mut(inout, len));
                Ok(())
            },
            Worker::Device(_) => unreachable!("a device stages its own operands"),
        }
    }
}

/// # Safety
/// The addresses are those of dense [`Operands`] of `len` bytes.
#[inline(always)]
pub(super) unsafe fn run_kernel(
    kernel: &Kernel,
    [left, right, out]: [*mut u8; 3],
    len: usize,
    target: Target,
) {
    // SAFETY: only the target, which is distinct from the other slices, is written.
    let (read, out) = unsafe { (|at| from_raw_parts(at, len), from_raw_parts_mut(out, len)) };
    match target {
        Target::Left => (kernel.into_left)(out, read(right)),
        Target::Right => (kernel.into_right)(read(left), out),
        Target::Third => (kernel.into_third)(read(left), read(right), out),
    }
}

impl From<flint_op::Error> for Error {
    #[cold]
    fn from(error: flint_op::Error) -> Self {
        Self::new(ErrorClass::Op, error.to_string())
    }
}
