//! Error codes, and the messages behind them.
//!
//! A code is a class in its low 7 bits, and above them a serial number that finds its message among
//! the latest [`KEPT`]. An older code keeps its class, and loses its message.
#![forbid(unsafe_code)]

pub mod added;
mod meanings;

use std::collections::VecDeque;
use std::sync::Mutex;

use flint_core::{Error, ErrorClass};

use crate::abi::Abi;

const CLASS_BITS: u32 = 7;
/// Less than the 127 serial numbers that fit below the standard ABI's `MPI_ERR_LASTCODE`.
const KEPT: usize = 100;

/// As `stream-triggering.h` has them.
const INVALID_REQUEST_STATE: i32 = -2;
const UNSUPPORTED_BEHAVIOR: i32 = -3;

static RECENT: Mutex<Recent> = Mutex::new(Recent { serial: 0, messages: VecDeque::new() });

struct Recent {
    serial: i32,
    /// Codes and their messages, newest first.
    messages: VecDeque<(i32, String)>,
}

/// A new code for an error of `call`.
pub fn issue<A: Abi>(call: &str, error: &Error) -> i32 {
    // A callback's own code is passed on, if it is one.
    if let Some(code) = error.callback_code().filter(|&code| class_of::<A>(code).is_some()) {
        if A::ERROR_CLASSES.iter().any(|class| class.0 == code) {
            annotate(code, call, error);
        }
        return code;
    }
    let mut recent = RECENT.lock().unwrap();
    recent.serial = recent.serial % (A::ERR_LASTCODE >> CLASS_BITS) + 1;
    let code = recent.serial << CLASS_BITS | number::<A>(error.class());
    drop(recent);
    annotate(code, call, error);
    code
}

/// The code for an error of an `MPIS_` call. Two classes have negative codes of their own.
pub fn issue_triggering<A: Abi>(call: &str, error: &Error) -> i32 {
    let code = match error.class() {
        ErrorClass::Request => INVALID_REQUEST_STATE,
        ErrorClass::UnsupportedOperation => UNSUPPORTED_BEHAVIOR,
        _ => return issue::<A>(call, error),
    };
    annotate(code, call, error);
    code
}

/// Makes the error the message of `code`. For a bare class, the latest such message counts.
pub fn annotate(code: i32, call: &str, error: &Error) {
    let messages = &mut RECENT.lock().unwrap().messages;
    messages.truncate(KEPT - 1);
    messages.push_front((code, format!("{call}: {error}")));
}

fn name_of<A: Abi>(class: i32) -> Option<&'static str> {
    A::ERROR_CLASSES.iter().find(|entry| entry.0 == class).map(|entry| entry.1)
}

/// The class of a code, unless it is no code.
pub fn class_of<A: Abi>(code: i32) -> Option<i32> {
    if code > A::ERR_LASTCODE {
        return added::look_up(code).map(|(class, _)| class);
    }
    let issued = Some(code % (1 << CLASS_BITS)).filter(|&class| class != A::SUCCESS);
    [code].into_iter().chain(issued).find(|&class| name_of::<A>(class).is_some())
}

/// What `MPI_Error_string` says, unless it is no code.
pub fn describe<A: Abi>(code: i32) -> Option<Vec<u8>> {
    if code > A::ERR_LASTCODE {
        return added::look_up(code).map(|(_, string)| string);
    }
    let class = match code {
        INVALID_REQUEST_STATE => "MPIS_INVALID_REQUEST_STATE",
        UNSUPPORTED_BEHAVIOR => "MPIS_UNSUPPORTED_BEHAVIOR",
        _ => name_of::<A>(class_of::<A>(code)?)?,
    };
    let recent = RECENT.lock().unwrap();
    let message = recent.messages.iter().find(|entry| entry.0 == code).map(|entry| &*entry.1);
    Some(format!("{} ({class})", message.or(meanings::of(class))?).into())
}

/// The ABI's number for a class.
pub fn number<A: Abi>(class: ErrorClass) -> i32 {
    match class {
        ErrorClass::Abi => A::ERR_ABI,
        ErrorClass::Access => A::ERR_ACCESS,
        ErrorClass::Amode => A::ERR_AMODE,
        ErrorClass::Arg => A::ERR_ARG,
        ErrorClass::Assert => A::ERR_ASSERT,
        ErrorClass::BadFile => A::ERR_BAD_FILE,
        ErrorClass::Base => A::ERR_BASE,
        ErrorClass::Buffer => A::ERR_BUFFER,
        ErrorClass::Comm => A::ERR_COMM,
        ErrorClass::Conversion => A::ERR_CONVERSION,
        ErrorClass::Count => A::ERR_COUNT,
        ErrorClass::Dims => A::ERR_DIMS,
        ErrorClass::Disp => A::ERR_DISP,
        ErrorClass::DupDatarep => A::ERR_DUP_DATAREP,
        ErrorClass::Errhandler => A::ERR_ERRHANDLER,
        ErrorClass::File => A::ERR_FILE,
        ErrorClass::FileExists => A::ERR_FILE_EXISTS,
        ErrorClass::FileInUse => A::ERR_FILE_IN_USE,
        ErrorClass::Group => A::ERR_GROUP,
        ErrorClass::Info => A::ERR_INFO,
        ErrorClass::InfoKey => A::ERR_INFO_KEY,
        ErrorClass::InfoNokey => A::ERR_INFO_NOKEY,
        ErrorClass::InfoValue => A::ERR_INFO_VALUE,
        ErrorClass::Intern => A::ERR_INTERN,
        ErrorClass::Io => A::ERR_IO,
        ErrorClass::Keyval => A::ERR_KEYVAL,
        ErrorClass::Name => A::ERR_NAME,
        ErrorClass::Locktype => A::ERR_LOCKTYPE,
        ErrorClass::NoMem => A::ERR_NO_MEM,
        ErrorClass::NoSpace => A::ERR_NO_SPACE,
        ErrorClass::NoSuchFile => A::ERR_NO_SUCH_FILE,
        ErrorClass::NotSame => A::ERR_NOT_SAME,
        ErrorClass::Op => A::ERR_OP,
        ErrorClass::Other => A::ERR_OTHER,
        ErrorClass::Port => A::ERR_PORT,
        ErrorClass::ProcFailed => A::MPIX_ERR_PROC_FAILED,
        ErrorClass::ProcFailedPending => A::MPIX_ERR_PROC_FAILED_PENDING,
        ErrorClass::Quota => A::ERR_QUOTA,
        ErrorClass::Rank => A::ERR_RANK,
        ErrorClass::ReadOnly => A::ERR_READ_ONLY,
        ErrorClass::Request => A::ERR_REQUEST,
        ErrorClass::Revoked => A::MPIX_ERR_REVOKED,
        ErrorClass::RmaAttach => A::ERR_RMA_ATTACH,
        ErrorClass::RmaFlavor => A::ERR_RMA_FLAVOR,
        ErrorClass::RmaRange => A::ERR_RMA_RANGE,
        ErrorClass::RmaShared => A::ERR_RMA_SHARED,
        ErrorClass::RmaSync => A::ERR_RMA_SYNC,
        ErrorClass::Root => A::ERR_ROOT,
        ErrorClass::Service => A::ERR_SERVICE,
        ErrorClass::Session => A::ERR_SESSION,
        ErrorClass::Spawn => A::ERR_SPAWN,
        ErrorClass::Size => A::ERR_SIZE,
        ErrorClass::Stream => A::MPIX_ERR_STREAM,
        ErrorClass::Tag => A::ERR_TAG,
        ErrorClass::Topology => A::ERR_TOPOLOGY,
        ErrorClass::Truncate => A::ERR_TRUNCATE,
        ErrorClass::Type => A::ERR_TYPE,
        ErrorClass::UnsupportedDatarep => A::ERR_UNSUPPORTED_DATAREP,
        ErrorClass::UnsupportedOperation => A::ERR_UNSUPPORTED_OPERATION,
        ErrorClass::ValueTooLarge => A::ERR_VALUE_TOO_LARGE,
        ErrorClass::Win => A::ERR_WIN,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Constants;
    use crate::abi::Standard as A;

    #[test]
    fn every_class_has_a_meaning() {
        for (_, name) in A::ERROR_CLASSES.iter().chain(crate::abi::Mpich::ERROR_CLASSES) {
            assert!(meanings::of(name).is_some(), "{name}");
        }
    }

    #[test]
    fn codes_keep_their_class_and_the_latest_keep_their_message() {
        let issue = |n: usize| issue::<A>("MPI_Send", &Error::new(ErrorClass::Tag, n.to_string()));
        let codes: Vec<_> = (0..1000).map(issue).collect();
        for &code in &codes {
            assert!(code <= A::ERR_LASTCODE);
            assert_eq!(class_of::<A>(code), Some(A::ERR_TAG));
        }
        assert_eq!(describe::<A>(codes[900]).unwrap(), b"MPI_Send: 900 (MPI_ERR_TAG)");
        assert_eq!(describe::<A>(codes[899]).unwrap(), b"invalid tag (MPI_ERR_TAG)");
        for code in [-1, 127, 128, A::ERR_LASTCODE + 2] {
            assert_eq!(class_of::<A>(code), None);
        }
    }
}
