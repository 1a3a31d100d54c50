//! What a supplier of kernels implements.

use crate::{Kernel, Operation, Predefined};

/// Offers kernels for some reductions.
///
/// Ranks may run on different CPUs and so use different components. They agree on a result only if
/// every kernel gives the bits that the [crate's documentation](crate) describes.
///
/// ```
/// use flint_op::{Component, Description, Kernel, Operation, Predefined, Selection};
///
/// struct Masks;
///
/// static OR: Kernel = Kernel {
///     into_third: |left, right, out| {
///         out.copy_from_slice(left);
///         (OR.into_left)(out, right);
///     },
///     into_left: |left, right| left.iter_mut().zip(right).for_each(|(a, b)| *a |= b),
///     into_right: |left, right| (OR.into_left)(right, left),
/// };
///
/// impl Component for Masks {
///     fn describe(&self) -> Description {
///         Description { name: "masks", priority: 100, available: true }
///     }
///
///     fn offer(&self, operation: Operation, kind: Predefined) -> Option<&'static Kernel> {
///         (operation == Operation::Bor && kind == Predefined::Byte).then_some(&OR)
///     }
/// }
///
/// flint_op::init(&[&Masks], "auto")?;
/// assert!(std::ptr::eq(Kernel::find(Operation::Bor, Predefined::Byte)?, &OR));
/// assert_ne!(Selection::current().serving(Operation::Band, Predefined::Byte)?.0, "masks");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Component: Sync {
    /// Asked once for each [`Selection`](crate::Selection).
    fn describe(&self) -> Description;

    /// The component's kernel, if it has one. Only an available component is asked, and only for a
    /// reduction that MPI defines, when it is first used.
    fn offer(&self, operation: Operation, kind: Predefined) -> Option<&'static Kernel>;

    /// Likewise for [`Kernel::find_padded`].
    fn offer_padded(&self, _operation: Operation, _kind: Predefined) -> Option<&'static Kernel> {
        None
    }
}

/// What a component says of itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Description {
    /// Its name in `FLINT_REDUCTIONS`: letters, digits, `-` and `_`.
    pub name: &'static str,
    /// The higher one serves; of equal ones, the later. Flint's own lie below 100.
    pub priority: u32,
    /// Whether this CPU can run its kernels.
    pub available: bool,
}
