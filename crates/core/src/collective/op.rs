//! Applies an operation to buffers of any layout.

use std::slice::{from_raw_parts, from_raw_parts_mut};

use flint_datatype::Datatype;
use flint_op::{Kernel, Operation};

use super::data::{self, Items};
use super::workspace::{Scratch, Workspace};
use crate::{Buffer, Error, ErrorClass, Result};

/// The most memory that a batch of staged items spans, unless one item is larger.
const BATCH_BYTES: usize = 256 << 10;

/// How a reduction combines items. Operands always meet in rank order.
#[derive(Clone, Copy)]
pub enum Op<'a> {
    /// Works on any datatype whose elements all have one predefined type.
    Predefined(Operation),
    /// Takes the base addresses of the left and right operands, laid out as their datatype says,
    /// and a count that fits an `i32`. It overwrites the right ones, and may call MPI.
    User(&'a dyn Fn(*const u8, *mut u8, usize)),
}

impl Op<'_> {
    /// Sets `inout` to `input op inout`. Both have one count and type.
    pub fn reduce_local(self, input: Items<'_>, inout: Items<'_>) -> Result<()> {
        let Some(reducer) = Reducer::new(self, inout.datatype())? else { return Ok(()) };
        Workspace::with(|workspace| {
            reducer.apply(&input.buffer(), &inout.buffer(), &Target::Right, &mut workspace.operands)
        })
    }
}

/// Where a result goes.
pub(super) enum Target {
    Left,
    Right,
    Third(Buffer),
}

/// An operation that is known to suit a datatype.
pub(super) struct Reducer<'a> {
    method: Method<'a>,
    datatype: &'a Datatype,
}

enum Method<'a> {
    Kernel(&'static Kernel),
    User(&'a dyn Fn(*const u8, *mut u8, usize)),
}

impl<'a> Reducer<'a> {
    /// Gives `None` for a type without data.
    #[inline(always)]
    pub fn new(op: Op<'a>, datatype: &'a Datatype) -> Result<Option<Self>> {
        let method = match (op, datatype.element()) {
            _ if datatype.size() == 0 => return Ok(None),
            (Op::User(function), _) => Method::User(function),
            (Op::Predefined(operation), Some(kind)) => {
                Method::Kernel(Kernel::find(operation, kind)?)
            }
            (Op::Predefined(operation), None) => {
                let message = format!("{} needs elements of a single type", operation.name());
                return Err(Error::new(ErrorClass::Op, message));
            }
        };
        Ok(Some(Self { method, datatype }))
    }

    /// The buffers are typed or packed, have one size, and do not overlap.
    #[inline(always)]
    pub fn apply(
        &self,
        left: &Buffer,
        right: &Buffer,
        target: &Target,
        stages: &mut [Scratch; 2],
    ) -> Result<()> {
        let (out, len) = (target.among(left, right), left.bytes());
        assert!(right.bytes() == len && out.bytes() == len);
        match (&self.method, [left, right, out].map(Buffer::dense_address)) {
            _ if len == 0 => {}
            // SAFETY: each address has `len` bytes, and only the target, which is distinct from the
            // other slices, is written.
            (Method::Kernel(kernel), [Some(left), Some(right), Some(out)]) => unsafe {
                let (read, out) = (|at| from_raw_parts(at, len), from_raw_parts_mut(out, len));
                match target {
                    Target::Left => (kernel.into_left)(out, read(right)),
                    Target::Right => (kernel.into_right)(read(left), out),
                    Target::Third(_) => (kernel.into_third)(read(left), read(right), out),
                }
            },
            _ => return self.apply_in_batches(left, right, target, stages),
        }
        Ok(())
    }

    /// Copies operands that the method cannot use as they lie to where it can.
    #[inline(never)]
    fn apply_in_batches(
        &self,
        left: &Buffer,
        right: &Buffer,
        target: &Target,
        [left_stage, out_stage]: &mut [Scratch; 2],
    ) -> Result<()> {
        let (out, size) = (target.among(left, right), self.datatype.size());
        let batch = (BATCH_BYTES / size.max(self.datatype.extent().unsigned_abs())).max(1);
        data::windows(left.bytes(), batch * size, |start, len| {
            let count = len / size;
            let staged = |buffer, stage: &mut Scratch| {
                let (base, copy) = self.stage(count, stage)?;
                data::copy((buffer, start), (&copy, 0), len);
                Ok::<_, Error>((base, copy))
            };
            let input = match self.usable(left, start) {
                Some(base) => base,
                None => staged(left, left_stage)?.0,
            };
            match self.usable(out, start).filter(|_| !matches!(target, Target::Left)) {
                Some(inout) => {
                    if let Target::Third(out) = target {
                        data::copy((right, start), (out, start), len);
                    }
                    self.call(input, inout, count);
                }
                None => {
                    let (inout, result) = staged(right, out_stage)?;
                    self.call(input, inout, count);
                    data::copy((&result, 0), (out, start), len);
                }
            }
            Ok(())
        })
    }

    /// The base address of the items from byte `start`, if the method can use them where they lie.
    /// A user's function may touch an item's padding and assume its alignment, so it gets packed
    /// data only of types that fill their bounds.
    fn usable(&self, buffer: &Buffer, start: usize) -> Option<*mut u8> {
        let (address, datatype) = (buffer.dense_address()?.wrapping_add(start), self.datatype);
        let Method::User(_) = self.method else { return Some(address) };
        let offset = datatype.dense_offset(2)?;
        let fits = offset == datatype.lower_bound() && offset % datatype.align() as isize == 0;
        fits.then(|| address.wrapping_offset(-offset))
    }

    /// Room for `count` items as the method needs them: their base address, and the buffer.
    fn stage(&self, count: usize, scratch: &mut Scratch) -> Result<(*mut u8, Buffer)> {
        let datatype = self.datatype;
        if let Method::Kernel(_) = self.method {
            let (bytes, base) = (count * datatype.size(), scratch.room(count * datatype.size())?);
            // SAFETY: the room is this batch's alone.
            return Ok((base, unsafe { Buffer::contiguous(base, bytes) }));
        }
        let (lower, data) = (datatype.lower_bound() as i128, datatype.true_lower_bound() as i128);
        let (upper, last) = (lower + datatype.extent() as i128, count as i128 - 1);
        let reach = last * datatype.extent() as i128;
        let first = (lower.min(upper).min(data) + reach.min(0)) & -(Scratch::ALIGN as i128);
        let end = upper.max(lower).max(data + datatype.true_extent() as i128) + reach.max(0);
        let room = scratch.room(usize::try_from(end - first).unwrap_or(usize::MAX))?;
        let base = room.wrapping_offset(-first as isize);
        // SAFETY: the room spans the items' bounds and true bounds, and is this batch's alone.
        Ok((base, unsafe { Buffer::typed(base, count, datatype) }))
    }

    fn call(&self, input: *const u8, inout: *mut u8, count: usize) {
        let len = count * self.datatype.size();
        match self.method {
            Method::User(function) => function(input, inout, count),
            // SAFETY: `usable` and `stage` give a kernel distinct runs of `len` packed bytes.
            Method::Kernel(kernel) => unsafe {
                (kernel.into_right)(from_raw_parts(input, len), from_raw_parts_mut(inout, len));
            },
        }
    }
}

impl Target {
    #[inline(always)]
    fn among<'a>(&'a self, left: &'a Buffer, right: &'a Buffer) -> &'a Buffer {
        match self {
            Self::Left => left,
            Self::Right => right,
            Self::Third(out) => out,
        }
    }
}

impl From<flint_op::Error> for Error {
    #[cold]
    fn from(error: flint_op::Error) -> Self {
        let class = match error {
            flint_op::Error::Undefined(..) => ErrorClass::Op,
            flint_op::Error::Unsupported(..) => ErrorClass::UnsupportedOperation,
        };
        Self::new(class, error.to_string())
    }
}
