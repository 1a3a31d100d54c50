//! The process's selection, and its kernel for each reduction.
//!
//! An entry is filled on first use, so start-up pays for none of them.

use std::ptr;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::selection::AUTO;
use crate::{Component, Error, Kernel, Operation, Predefined, Selection, SelectionError};

/// The operations on padded pairs, whose entries end a type's row.
const PADDED: [Operation; 2] = [Operation::Maxloc, Operation::Minloc];
const ROW: usize = Operation::ALL.len() + PADDED.len();

/// Null, or a `&'static Kernel`. Written only under the lock of `CURRENT`.
static KERNELS: [[AtomicPtr<Kernel>; ROW]; Predefined::ALL.len()] =
    [const { [const { AtomicPtr::new(ptr::null_mut()) }; ROW] }; Predefined::ALL.len()];

/// `None` stands for the defaults, before anything has used them. `KERNELS` is then empty.
static CURRENT: Mutex<Option<Arc<Selection>>> = Mutex::new(None);

fn lock() -> MutexGuard<'static, Option<Arc<Selection>>> {
    CURRENT.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes [`Kernel::find`] follow [`Selection::new`] of these arguments, where `setting` is the text
/// of `FLINT_REDUCTIONS`. It may be called again; kernels that were found earlier stay valid.
pub fn init(extra: &[&'static dyn Component], setting: &str) -> Result<(), SelectionError> {
    // The defaults cannot fail, so even asking the CPU for its features can wait.
    let selection = match (extra, setting) {
        ([], "" | AUTO) => None,
        _ => Some(Arc::new(Selection::new(extra, setting)?)),
    };
    let mut current = lock();
    if std::mem::replace(&mut *current, selection).is_some() {
        KERNELS.as_flattened().iter().for_each(|entry| entry.store(ptr::null_mut(), Relaxed));
    }
    Ok(())
}

impl Selection {
    /// The selection that [`Kernel::find`] follows.
    pub fn current() -> Arc<Self> {
        let defaults = || Arc::new(Self::new(&[], AUTO).expect("the defaults are valid"));
        lock().get_or_insert_with(defaults).clone()
    }
}

#[inline(always)]
pub(crate) fn find(operation: Operation, kind: Predefined) -> Result<&'static Kernel, Error> {
    let entry = &KERNELS[kind as usize][operation as usize];
    get(entry, move |selection| selection.serving(operation, kind).ok())
        .ok_or(Error::Undefined(operation, kind))
}

#[inline(always)]
pub(crate) fn find_padded(operation: Operation, kind: Predefined) -> Option<&'static Kernel> {
    let column = PADDED.iter().position(|&locating| locating == operation)?;
    let entry = &KERNELS[kind as usize][Operation::ALL.len() + column];
    get(entry, move |selection| selection.serving_padded(operation, kind))
}

type Served = Option<(&'static str, &'static Kernel)>;

#[inline(always)]
fn get(entry: &AtomicPtr<Kernel>, ask: impl Fn(&Selection) -> Served) -> Option<&'static Kernel> {
    // SAFETY: an entry is null or a `&'static Kernel`. The load pairs with the store in `fill`.
    unsafe { entry.load(Acquire).as_ref() }.or_else(|| fill(entry, ask))
}

#[cold]
#[inline(never)]
fn fill(entry: &AtomicPtr<Kernel>, ask: impl Fn(&Selection) -> Served) -> Option<&'static Kernel> {
    // Components run without the lock, so `init` may have replaced the selection by the end.
    let selection = Selection::current();
    let (_, kernel) = ask(&selection)?;
    let current = lock();
    if current.as_ref().is_some_and(|current| Arc::ptr_eq(current, &selection)) {
        entry.store(ptr::from_ref(kernel).cast_mut(), Release);
    }
    Some(kernel)
}
