//! What the application asserts about its use of a communicator. Nothing relies on it.
#![forbid(unsafe_code)]

use super::Comm;
use crate::Info;
use crate::runtime::locked;
use crate::session;

const ASSERTIONS: [&str; 5] = [
    "mpi_assert_no_any_tag",
    "mpi_assert_no_any_source",
    "mpi_assert_exact_length",
    "mpi_assert_allow_overtaking",
    "mpi_assert_strict_persistent_collective_ordering",
];

const ASSERTED_KINDS: &str = "mpi_assert_memory_alloc_kinds";

/// A new communicator inherits none.
#[derive(Default)]
pub(super) struct Hints([bool; ASSERTIONS.len()], Option<Box<str>>);

impl Comm {
    /// Changes the hints that `info` names. Unknown keys and values are ignored.
    pub fn set_hints(&self, info: &Info) {
        for (key, hint) in ASSERTIONS.into_iter().zip(&mut locked(&self.hints).0) {
            *hint = info.parse(key).unwrap_or(*hint);
        }
        let is_supported =
            |kinds: &&str| kinds.split(',').map(str::trim).all(session::is_supported_kind);
        if let Some(kinds) = info.text(ASSERTED_KINDS).filter(is_supported) {
            locked(&self.hints).1 = Some(kinds.into());
        }
    }

    /// All hints, with their defaults where they were never set.
    pub fn hints(&self) -> Info {
        let hints = ASSERTIONS.into_iter().zip(locked(&self.hints).0);
        let info = hints.fold(Info::default(), |info, (key, hint)| info.with(key, hint));
        let info =
            locked(&self.hints).1.iter().fold(info, |info, kinds| info.with(ASSERTED_KINDS, kinds));
        info.with(session::MEMORY_KINDS, session::memory_kinds(self.group().session()))
    }
}
