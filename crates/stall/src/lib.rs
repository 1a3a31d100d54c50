//! What ranks say of their waits, and the reports that are made of it.
//!
//! A rank that is asked writes a [`Statement`] into its host's [`Docket`], which lies in the arena.
//! Other ranks ask when they suspect a deadlock, and an [`Onlooker`] asks from outside the job.
//! [`report`] turns the statements into text. The proof of a deadlock is in `flint_core`.

mod codec;
mod docket;
mod onlooker;
pub mod report;
mod statement;

pub use codec::Codec;
pub use docket::{Docket, Record, TALLY_WORDS};
pub use onlooker::Onlooker;
pub use statement::{CollectiveCall, Fact, Statement, Wait};
