//! Reads and writes.

use std::mem::MaybeUninit;

use flint_core as core;
use flint_io::{self as io, Access, Direction, Memory, Position};

use super::{File, signed};
use crate::data::{Shapes, Span};
use crate::guard::guarded;
use crate::plain::{datatype_of, item_bytes};
use crate::{Data, DataMut, Error, ErrorClass, Plain, Result};

/// Where a read or a write starts. A number stands for [`Item`](Self::Item).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum At {
    /// At this item of the view.
    Item(u64),
    /// At this rank's pointer, which moves past the buffer.
    Own,
    /// At the pointer that all ranks share. In a collective call they follow each other in order.
    Shared,
}

impl From<u64> for At {
    fn from(item: u64) -> Self {
        Self::Item(item)
    }
}

/// Makes what has been read valid, and counts the items in so many bytes.
type Count = Box<dyn Fn(Result<usize>) -> Result<usize> + Send + Sync>;

/// # Safety
/// As for [`Memory::new`], of the items, and the span's shape is alive. Nobody sees them until the
/// access has ended and the count has run.
unsafe fn describe<T: Plain>(
    direction: Direction,
    at: At,
    span: Span<T>,
) -> Result<(Access, Count)> {
    if span.on_device.is_some() {
        let message = "the buffer is on a device; copy its items through the host's memory";
        return Err(Error::new(ErrorClass::UnsupportedOperation, message));
    }
    let position = match at {
        At::Item(item) => Position::At(signed("the offset", item)?),
        At::Own => Position::Individual,
        At::Shared => Position::Shared,
    };
    // SAFETY: by the contract. The datatypes select the items' fields, and never padding.
    let (memory, mend) = unsafe {
        let memory = match span.shape {
            Some(shape) => Memory::new(span.first.cast(), 1, shape.as_ref().datatype()),
            None => Memory::new(span.first.cast(), span.len, datatype_of::<T>()),
        };
        (memory?, (direction == Direction::Read && T::IS_CHECKED).then(|| span.mender()))
    };
    let count = move |moved: Result<usize>| {
        let mended =
            mend.as_ref().map_or(Ok(()), |mend| mend(*moved.as_ref().unwrap_or(&usize::MAX)));
        moved.and_then(|bytes| mended.map(|()| bytes / item_bytes::<T>()))
    };
    Ok((Access { direction, position, memory }, Box::new(count)))
}

type Form<R> = fn(&io::File, Access) -> core::Result<R>;

impl<T: Plain> File<T> {
    /// Fills the start of `buffer`, and counts the items. They are fewer than its own if the file ends.
    pub fn read(&self, at: impl Into<At>, buffer: impl DataMut<Item = T>) -> Result<usize> {
        self.read_as(io::File::access, at.into(), buffer)
    }

    /// A collective [`read`](Self::read). It is much quicker where the ranks' views interleave.
    pub fn read_together(
        &self,
        at: impl Into<At>,
        buffer: impl DataMut<Item = T>,
    ) -> Result<usize> {
        self.read_as(io::File::access_together, at.into(), buffer)
    }

    /// Writes all the items, and no byte outside the view.
    pub fn write(&self, at: impl Into<At>, data: impl Data<Item = T>) -> Result<()> {
        self.write_as(io::File::access, at.into(), data)
    }

    /// A collective [`write`](Self::write). It is much quicker where the ranks' views interleave.
    pub fn write_together(&self, at: impl Into<At>, data: impl Data<Item = T>) -> Result<()> {
        self.write_as(io::File::access_together, at.into(), data)
    }

    /// Starts a [`read`](Self::read) into a buffer that the call owns meanwhile.
    pub fn start_read<B>(&self, at: impl Into<At>, buffer: B) -> Result<Pending<B>>
    where
        B: DataMut<Item = T> + 'static,
    {
        self.start(io::File::start, Direction::Read, at.into(), buffer, B::locate_mut)
    }

    /// Likewise for [`read_together`](Self::read_together). It advances in any wait or test.
    pub fn start_read_together<B>(&self, at: impl Into<At>, buffer: B) -> Result<Pending<B>>
    where
        B: DataMut<Item = T> + 'static,
    {
        self.start(io::File::start_together, Direction::Read, at.into(), buffer, B::locate_mut)
    }

    /// Starts a [`write`](Self::write) of data that the call owns meanwhile.
    pub fn start_write<B>(&self, at: impl Into<At>, data: B) -> Result<Pending<B>>
    where
        B: Data<Item = T> + 'static,
    {
        self.start(io::File::start, Direction::Write, at.into(), data, |it, shapes| {
            it.locate(shapes)
        })
    }

    /// Likewise for [`write_together`](Self::write_together). It advances in any wait or test.
    pub fn start_write_together<B>(&self, at: impl Into<At>, data: B) -> Result<Pending<B>>
    where
        B: Data<Item = T> + 'static,
    {
        let form = io::File::start_together;
        self.start(form, Direction::Write, at.into(), data, |it, shapes| it.locate(shapes))
    }

    fn read_as(
        &self,
        form: Form<usize>,
        at: At,
        mut buffer: impl DataMut<Item = T>,
    ) -> Result<usize> {
        let mut shapes = Shapes::default();
        // SAFETY: the buffer is this call's until the access has ended.
        let (access, count) =
            unsafe { describe(Direction::Read, at, buffer.locate_mut(&mut shapes)?) }?;
        guarded(|| count(form(&self.io, access).map_err(Into::into)))
    }

    fn write_as(&self, form: Form<usize>, at: At, data: impl Data<Item = T>) -> Result<()> {
        let mut shapes = Shapes::default();
        // SAFETY: as above.
        let (access, _) = unsafe { describe(Direction::Write, at, data.locate(&mut shapes)?) }?;
        Ok(guarded(|| form(&self.io, access)).map(drop)?)
    }

    fn start<B: 'static>(
        &self,
        form: Form<core::Request>,
        direction: Direction,
        at: At,
        buffer: B,
        locate: fn(&mut B, &mut Shapes) -> Result<Span<T>>,
    ) -> Result<Pending<B>> {
        let (mut buffer, mut shapes) = (MaybeUninit::new(buffer), Shapes::default());
        // SAFETY: the result holds the buffer, which borrows nothing, until the access has ended.
        // After an error nothing uses the buffer.
        unsafe {
            let span = locate(buffer.assume_init_mut(), &mut shapes);
            let described = span.and_then(|span| describe(direction, at, span));
            match described
                .and_then(|(access, count)| Ok((guarded(|| form(&self.io, access))?, count)))
            {
                Ok(call) => Ok(Pending { call: Some(call), buffer }),
                Err(error) => {
                    buffer.assume_init_drop();
                    Err(error)
                }
            }
        }
    }
}

/// A read or a write that is under way, and owns its buffer. Dropping it waits for the call.
#[must_use = "dropping it waits, and hides a failure"]
pub struct Pending<B> {
    /// The buffer is initialised while this is present.
    call: Option<(core::Request, Count)>,
    /// The call holds addresses inside it, which a move of the bare value would invalidate.
    buffer: MaybeUninit<B>,
}

impl<B> Pending<B> {
    /// Blocks until the call is complete, and hands back the buffer and the number of items moved.
    pub fn wait(mut self) -> Result<(B, usize)> {
        self.finish().expect("only this and dropping finish it")
    }

    /// Moves all communication on a little, and says whether [`wait`](Self::wait) would return at once.
    pub fn is_complete(&self) -> bool {
        let request = self.call.as_ref().map(|call| call.0);
        guarded(|| core::request::test_all([request].into_iter()).unwrap_or(true))
    }

    fn finish(&mut self) -> Option<Result<(B, usize)>> {
        let (request, count) = self.call.take()?;
        let items = guarded(|| count(io::Pending::wait(request).map_err(Into::into)));
        // SAFETY: the call was present, and has ended.
        let buffer = unsafe { self.buffer.assume_init_read() };
        Some(items.map(|items| (buffer, items)))
    }
}

impl<B> Drop for Pending<B> {
    fn drop(&mut self) {
        drop(self.finish());
    }
}
