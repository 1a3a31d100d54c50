//! What the application says about its use of a window. Only the placing of memory relies on it.
#![forbid(unsafe_code)]

use std::sync::Mutex;

use super::Window;
use crate::runtime::locked;
use crate::{Error, ErrorClass, Info, Result, session};

pub(super) const APART: &str = "alloc_shared_noncontig";
const ALIGNMENT: &str = "mpi_minimum_memory_alignment";

/// A key, its default, and which values it takes.
type Hint = (&'static str, Option<&'static str>, fn(&str) -> bool);

const HINTS: [Hint; 9] = [
    ("no_locks", Some("false"), is_flag),
    ("accumulate_ordering", Some("rar,raw,war,waw"), |value| {
        value == "none" || value.split(',').all(|it| ["rar", "raw", "war", "waw"].contains(&it))
    }),
    ("accumulate_ops", Some("same_op_no_op"), |value| matches!(value, "same_op" | "same_op_no_op")),
    ("mpi_accumulate_granularity", Some("0"), is_number),
    ("same_size", Some("false"), is_flag),
    ("same_disp_unit", Some("false"), is_flag),
    (APART, Some("false"), is_flag),
    (ALIGNMENT, None, is_number),
    ("mpi_assert_memory_alloc_kinds", None, |kinds| {
        kinds.split(',').map(str::trim).all(session::is_supported_kind)
    }),
];

/// The values that were set.
#[derive(Default)]
pub(super) struct Hints(Mutex<[Option<Box<str>>; HINTS.len()]>);

fn is_flag(value: &str) -> bool {
    value.parse::<bool>().is_ok()
}

fn is_number(value: &str) -> bool {
    value.parse::<usize>().is_ok()
}

/// The least alignment that `info` asks of allocated memory.
pub fn alignment(info: &Info) -> Result<usize> {
    match (info.get(ALIGNMENT), info.parse::<usize>(ALIGNMENT)) {
        (None, _) | (_, Some(0)) => Ok(1),
        (_, Some(asked)) if asked.is_power_of_two() => Ok(asked),
        (Some(text), _) => {
            let message =
                format!("{ALIGNMENT} is {}, which is not a power of two", text.escape_ascii());
            Err(Error::new(ErrorClass::InfoValue, message))
        }
    }
}

impl Window {
    /// Changes the hints that `info` names. Unknown keys and values are ignored.
    pub fn set_hints(&self, info: &Info) {
        for ((key, _, takes), kept) in HINTS.into_iter().zip(&mut *locked(&self.hints.0)) {
            if let Some(value) = info.text(key).filter(|value| takes(value)) {
                *kept = Some(value.into());
            }
        }
    }

    /// All hints, with their defaults where they were never set.
    pub fn hints(&self) -> Info {
        let mut info = Info::default();
        for ((key, default, _), kept) in HINTS.into_iter().zip(&*locked(&self.hints.0)) {
            kept.as_deref().or(default).into_iter().for_each(|value| info.set(key, value));
        }
        info.with(session::MEMORY_KINDS, session::memory_kinds(self.group().session()))
    }
}
