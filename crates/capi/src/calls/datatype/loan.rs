//! Keeps a datatype's handle valid while a user operation holds it. A queue's thread may run the
//! operation just when the application frees the type.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use flint_core::Result;

use crate::abi::Abi;
use crate::args::{Handle, OutHandle};
use crate::object::Datatype;

/// One entry for each running call of a user operation.
static LOANS: Mutex<Vec<Loan>> = Mutex::new(Vec::new());
/// Spares other programs the lock. The application orders the use of a type before its free.
static ARE_EXPECTED: AtomicBool = AtomicBool::new(false);

struct Loan {
    bits: u64,
    /// Whether the handle is to end with its last loan.
    is_freed: bool,
}

/// To be called by a call that may lead to [`lend`].
pub(crate) fn expect_loans() {
    if !ARE_EXPECTED.load(Relaxed) {
        ARE_EXPECTED.store(true, Relaxed);
    }
}

/// Gives `work` the handle that the application passed, or a new one if it has freed that since.
pub(crate) fn lend<A: Abi>(
    given: Handle<A, Datatype>,
    datatype: &Datatype,
    work: impl FnOnce(A::Handle),
) -> Result<()> {
    let (bits, mut own) = (given.bits(), A::Handle::from(given.bits() as u32));
    if datatype.as_predefined().is_some() {
        work(own);
        return Ok(());
    }
    let place = &raw mut own;
    // SAFETY: `own` outlives the handle, and is used only through `place`.
    let (handle, read) = unsafe { (OutHandle::<A, _>::new("datatype", place)?, || place.read()) };

    let mut loans = LOANS.lock().unwrap();
    let is_ending = loans.iter().any(|loan| loan.bits == bits && loan.is_freed);
    if is_ending || !given.get().is_ok_and(|found| found.is(datatype)) {
        drop(loans);
        handle.set(datatype.clone())?;
        work(read());
        return handle.free().map(drop);
    }
    loans.push(Loan { bits, is_freed: false });
    drop(loans);
    work(read());

    let mut loans = LOANS.lock().unwrap();
    let index = loans.iter().position(|loan| loan.bits == bits).expect("it was added above");
    if loans.swap_remove(index).is_freed && loans.iter().all(|loan| loan.bits != bits) {
        handle.free()?;
    }
    Ok(())
}

/// Ends the handle now, or with its last loan.
pub(super) fn free<A: Abi>(datatype: OutHandle<A, Datatype>) -> Result<()> {
    if !ARE_EXPECTED.load(Relaxed) {
        return datatype.free().map(drop);
    }
    let (mut loans, bits) = (LOANS.lock().unwrap(), datatype.handle().bits());
    if loans.iter().all(|loan| loan.bits != bits) {
        return datatype.free().map(drop);
    }
    loans.iter_mut().filter(|loan| loan.bits == bits).for_each(|loan| loan.is_freed = true);
    datatype.set_null()
}
