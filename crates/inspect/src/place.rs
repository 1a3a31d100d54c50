//! Where in the program a call was made.

use flint_os::stack::{CallSite, Frame, Symbols};
use serde::{Deserialize, Serialize};

/// A call in this process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub call: &'static str,
    /// Its return address, or 0.
    pub address: usize,
}

/// A [`Place`] that other processes understand.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Mark {
    call: String,
    object: String,
    offset: u64,
    symbol: String,
}

impl Place {
    pub fn mark(self) -> Mark {
        let frame = self.address.checked_sub(1).map(Frame::at);
        let Frame { object, offset, symbol } = frame.unwrap_or_default();
        Mark { call: self.call.into(), object, offset, symbol }
    }
}

impl Mark {
    fn frame(&self) -> Frame {
        Frame { object: self.object.clone(), offset: self.offset, symbol: self.symbol.clone() }
    }
}

/// What to call each mark, such as `MPI_Recv, called from main at ring.c:12`.
pub fn show<'a>(marks: impl Iterator<Item = &'a Mark> + Clone) -> Vec<String> {
    let frames = Vec::from_iter(marks.clone().map(Mark::frame));
    let symbols = Symbols::of(&frames);
    let show = |(mark, frame): (&Mark, &Frame)| {
        let caller = symbols.lines(frame).into_iter().next().filter(|_| !frame.object.is_empty());
        CallSite { call: Some(mark.call.clone()), caller }.to_string()
    };
    marks.zip(&frames).map(show).collect()
}
