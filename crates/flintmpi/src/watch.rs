//! Shows calls to the inspector: `FLINT_CHECK`, `FLINT_PROFILE` and `FLINT_TRACE`.
//!
//! Calls are inlined into the program and have no test to spare, so this takes the feature
//! `inspect`. Without it, each function here only makes its call.
#![forbid(unsafe_code)]

#[cfg_attr(not(feature = "inspect"), path = "watch/absent.rs")]
mod inspector;

use flint_core::{self as core, Arguments, Blocks, Collective, Rank, Tag};

pub(crate) use self::inspector::{call, finish, is_on, note_withdrawal, send_mode, start, wait};

/// What a call does.
#[cfg_attr(not(feature = "inspect"), expect(dead_code, reason = "only the inspector reads it"))]
pub(crate) enum Outline {
    /// A send of so many bytes, a receive or both.
    Messages(Option<(Rank, Tag, usize)>, Option<(Rank, Tag)>),
    Probe(Rank, Tag),
    /// With the sizes of its input and its output.
    Collective(Collective, [usize; 2]),
}

/// What has come of a call.
#[cfg_attr(not(feature = "inspect"), expect(dead_code, reason = "only the inspector reads it"))]
pub(crate) enum Seen {
    Done(core::Status),
    Started(core::Request),
    Nothing,
}

impl Outline {
    #[inline(always)]
    pub fn of(arguments: &Arguments<'_>) -> Self {
        let bytes = |blocks: &Blocks<'_>| match blocks {
            Blocks::Even { all, .. } => all.bytes(),
            Blocks::Listed(_) => 0,
        };
        Self::Collective(arguments.collective, [bytes(&arguments.input), bytes(&arguments.output)])
    }

    /// Watches a blocking call.
    #[inline(always)]
    pub fn perform(
        self,
        comm: &core::Comm,
        run: impl FnOnce() -> core::Result<core::Status>,
    ) -> crate::Result<core::Status> {
        Ok(call(comm, self, run, |&status| Seen::Done(status))?)
    }

    /// Watches one that starts a request.
    #[inline(always)]
    pub fn start(
        self,
        comm: &core::Comm,
        run: impl FnOnce() -> core::Result<core::Request>,
    ) -> crate::Result<core::Request> {
        Ok(call(comm, self, run, |&request| Seen::Started(request))?)
    }
}
