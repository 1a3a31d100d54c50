//! Kernels over typed slices, and their form over bytes at any alignment.

use flint_op::{Description, Kernel, Operation, Predefined, Selection};
use flint_plan::without_unwinding;

use crate::op::Number;
use crate::plain::blank;
use crate::{Error, ErrorClass, Result};

/// How many items a kernel gets at a time when they must be copied for it.
const BATCH: usize = 256;

/// A kernel for one predefined operation on one type of number.
pub trait Reduction: 'static {
    /// A real or complex number. Its kernel also serves arrays of it, and `usize` or `isize` where
    /// it is `u64` or `i64`.
    type Item: Number;
    /// What it stands in for.
    const OPERATION: Operation;

    /// Sets each item of `right` to `left op right`. The slices have one length, and are any part
    /// of the operands. `left` comes from the lower ranks.
    fn combine(left: &[Self::Item], right: &mut [Self::Item]);
}

/// A reduction component: kernels that take the place of the built-in ones.
///
/// ```
/// use flintmpi::component::{Operation, Reduction, Reductions};
/// use flintmpi::op::Sum;
///
/// struct Saturating;
///
/// impl Reduction for Saturating {
///     type Item = u8;
///     const OPERATION: Operation = Operation::Sum;
///
///     fn combine(left: &[u8], right: &mut [u8]) {
///         right.iter_mut().zip(left).for_each(|(right, left)| *right = left.saturating_add(*right));
///     }
/// }
///
/// let setup = || Reductions::new("pixels", 100).with::<Saturating>().register();
/// flintmpi::Launch::new(3).setup(setup).run(|world| {
///     assert_eq!(world.all_reduce_value([100u8, 1], Sum)?, [255, 3]);
///     Ok(())
/// });
/// ```
#[derive(Debug)]
#[must_use = "it has no effect before `register`"]
pub struct Reductions {
    description: Description,
    kernels: Vec<(Operation, Predefined, &'static Kernel)>,
}

impl Reductions {
    /// `name` is for `FLINT_REDUCTIONS`: letters, digits, `-` and `_`. The component of highest
    /// priority serves, and Flint's own lie below 100.
    pub fn new(name: &'static str, priority: u32) -> Self {
        Self { description: Description { name, priority, available: true }, kernels: Vec::new() }
    }

    /// Adds a kernel, in place of an earlier one for the same operation and type.
    pub fn with<R: Reduction>(mut self) -> Self {
        let kernel = const {
            let is_single = size_of::<R::Item>() == kind::<R::Item>().size();
            assert!(is_single, "the item of a reduction is a number, not an array");
            &Kernel {
                into_third: into_third::<R>,
                into_left: into_left::<R>,
                into_right: into_right::<R>,
            }
        };
        self.kernels.push((R::OPERATION, kind::<R::Item>(), kernel));
        self
    }

    /// Fails if a kernel's operation is not defined for its type, if the name is not allowed, or
    /// once the process has joined its job.
    pub fn register(self) -> Result<()> {
        let component: &'static Self = Box::leak(Box::new(self));
        let selection = Selection::new(&[component], "")
            .map_err(|cause| Error::new(ErrorClass::Arg, cause.to_string()))?;
        for &(operation, kind, _) in &component.kernels {
            selection.serving(operation, kind).map_err(flint_core::Error::from)?;
        }
        Ok(flint_core::components::add_reductions(component)?)
    }
}

#[doc(hidden)]
impl flint_op::Component for Reductions {
    fn describe(&self) -> Description {
        self.description
    }

    fn offer(&self, operation: Operation, kind: Predefined) -> Option<&'static Kernel> {
        self.kernels.iter().rfind(|it| (it.0, it.1) == (operation, kind)).map(|it| it.2)
    }
}

const fn kind<T: Number>() -> Predefined {
    T::KIND
}

fn into_right<R: Reduction>(left: &[u8], right: &mut [u8]) {
    // SAFETY: `Number` is sealed, and any bytes are one.
    match unsafe { (left.align_to(), right.align_to_mut()) } {
        (([], left, []), ([], right, [])) => without_unwinding(|| R::combine(left, right)),
        _ => in_batches::<R>(right, left, false),
    }
}

fn into_left<R: Reduction>(left: &mut [u8], right: &[u8]) {
    in_batches::<R>(left, right, true);
}

fn into_third<R: Reduction>(left: &[u8], right: &[u8], out: &mut [u8]) {
    out.copy_from_slice(right);
    into_right::<R>(left, out);
}

/// Combines aligned copies of the operands, and puts the result in place of `target`.
fn in_batches<R: Reduction>(target: &mut [u8], other: &[u8], is_target_left: bool) {
    let [left, right] = &mut [[blank::<R::Item>(); BATCH]; 2];
    let step = size_of_val(left);
    for (target, other) in target.chunks_mut(step).zip(other.chunks(step)) {
        let count = target.len() / size_of::<R::Item>();
        let (left, right) = (&mut left[..count], &mut right[..count]);
        let operands = if is_target_left { [&*target, other] } else { [other, &*target] };
        bytes_of(left).copy_from_slice(operands[0]);
        bytes_of(right).copy_from_slice(operands[1]);
        without_unwinding(|| R::combine(left, right));
        target.copy_from_slice(bytes_of(right));
    }
}

fn bytes_of<T: Number>(items: &mut [T]) -> &mut [u8] {
    // SAFETY: `Number` is sealed. A number has no padding, and any bytes are one.
    unsafe { std::slice::from_raw_parts_mut(items.as_mut_ptr().cast(), size_of_val(items)) }
}
