//! An access with its place in the file, as pieces that lie in host memory in the file's form.
//!
//! Most accesses are one piece, in place. Data that is converted or lies on a device is staged, a
//! few items at a time.

use std::ops::Range;
use std::sync::Arc;

use flint_core::{Error, ErrorClass, Result};

use crate::memory::Stream;
use crate::scratch::Scratch;
use crate::storage::Storage;
use crate::view::View;
use crate::{Memory, direct};

/// The most bytes that are staged at once, unless one item is larger.
const STAGE: usize = 8 << 20;

/// Which way data moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// From the file.
    Read,
    /// To the file.
    Write,
}

pub struct Transfer {
    pub direction: Direction,
    pub view: Arc<View>,
    memory: Memory,
    converts: bool,
    /// The bytes of an item in the file.
    item_size: usize,
    /// Where it lies in the view's stream.
    range: Range<usize>,
    /// The items that are yet to move.
    rest: Range<usize>,
    /// The bytes of memory that have moved.
    pub moved: usize,
}

/// Some items of a transfer.
pub struct Piece {
    items: Range<usize>,
    stage: Option<Scratch>,
}

impl Transfer {
    /// A transfer that has yet to be [`placed`](Self::placed).
    pub fn new(direction: Direction, view: Arc<View>, memory: Memory) -> Result<Self> {
        let (representation, datatype) = (&view.representation, memory.datatype());
        let (converts, item_size) =
            (representation.converts(direction), representation.size_of(datatype)?);
        let name = representation.name().escape_ascii();
        if converts && memory.is_on_device() {
            let message = format!("buf is on a device, where \"{name}\" cannot be converted");
            return Err(Error::new(ErrorClass::UnsupportedOperation, message));
        }
        if !converts && item_size != datatype.size() {
            let message = format!("\"{name}\" changes the datatype's size, but converts nothing");
            return Err(Error::new(ErrorClass::Conversion, message));
        }
        let bytes = item_size.saturating_mul(memory.count());
        if !bytes.is_multiple_of(view.unit) {
            let message = format!("{bytes} bytes are not etypes of {} bytes", view.unit);
            return Err(Error::new(ErrorClass::Io, message));
        }
        let rest = 0..if bytes == 0 { 0 } else { memory.count() };
        Ok(Self { direction, view, memory, converts, item_size, range: 0..bytes, rest, moved: 0 })
    }

    pub fn bytes(&self) -> usize {
        self.range.len()
    }

    pub fn etypes(&self) -> u64 {
        self.bytes().checked_div(self.view.unit).unwrap_or(0) as u64
    }

    pub fn placed(self, offset: u64) -> Result<Self> {
        Ok(Self { range: self.view.locate(offset, self.bytes())?, ..self })
    }

    pub fn is_staged(&self) -> bool {
        self.converts || self.memory.is_on_device()
    }

    pub fn has_more(&self) -> bool {
        !self.rest.is_empty()
    }

    /// Takes the next items, which for a write are then in the file's form.
    pub fn next_piece(&mut self) -> Result<Piece> {
        self.take(STAGE)
    }

    fn take(&mut self, stage: usize) -> Result<Piece> {
        let is_staged = self.is_staged() && self.has_more();
        let most = if is_staged { (stage / self.item_size).max(1) } else { usize::MAX };
        let items = self.rest.start..self.rest.start + most.min(self.rest.len());
        self.rest.start = items.end;
        if !is_staged && !items.is_empty() {
            return Ok(Piece { items, stage: None });
        }
        let mut stage = Scratch::new(items.len() * self.item_size)?;
        match self.direction {
            Direction::Write if is_staged && self.converts => {
                self.view.representation.export(&self.memory, items.clone(), &mut stage)?;
            }
            Direction::Write if is_staged => self.memory.fetch(items.clone(), &mut stage)?,
            _ => {}
        }
        Ok(Piece { items, stage: Some(stage) })
    }

    pub fn part<'a>(&'a self, piece: &'a mut Piece) -> Part<'a> {
        Part {
            direction: self.direction,
            view: &self.view,
            start: self.range.start + piece.items.start * self.item_size,
            stream: piece.stage.as_deref_mut().map_or_else(|| self.memory.stream(), Stream::of),
        }
    }

    /// Ends a piece of which `len` bytes have moved. Fewer than all end the transfer.
    pub fn finish_piece(&mut self, Piece { items, stage }: Piece, len: usize) -> Result<()> {
        if len < items.len() * self.item_size {
            self.rest.start = self.rest.end;
        }
        let (memory, size) = (&self.memory, self.item_size);
        self.moved += match stage {
            _ if len == 0 => 0,
            _ if self.direction == Direction::Write => items.len() * memory.datatype().size(),
            None => len,
            Some(mut stage) if self.converts => {
                self.view.representation.import(memory, (items.start, size), &mut stage[..len])?
            }
            Some(mut stage) => {
                let (items, tail) = (items.start..items.start + len.div_ceil(size), len % size);
                if tail > 0 {
                    // The rest of the last item keeps its value.
                    let mut last = Scratch::new(size)?;
                    memory.fetch(items.end - 1..items.end, &mut last)?;
                    stage[len..][..size - tail].copy_from_slice(&last[tail..]);
                }
                memory.store(items.clone(), &stage[..items.len() * size])?;
                len
            }
        };
        Ok(())
    }

    /// Does the whole transfer without other ranks, and gives the bytes of memory that have moved.
    pub fn run(mut self, storage: &Storage, locks: bool) -> Result<usize> {
        while self.has_more() {
            // One lock must cover the whole access, and no conversion may run under it.
            let mut piece = self.take(if locks { usize::MAX } else { STAGE })?;
            let len = self.part(&mut piece).run(storage, locks)?;
            self.finish_piece(piece, len)?;
        }
        Ok(self.moved)
    }
}

/// A stream in host memory, and where it starts in a view's stream.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub direction: Direction,
    pub view: &'a View,
    pub start: usize,
    pub stream: Stream<'a>,
}

impl Part<'_> {
    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.stream.len()
    }

    /// Moves it without other ranks, and counts the bytes.
    pub fn run(self, storage: &Storage, locks: bool) -> Result<usize> {
        let Self { direction, view, start, stream } = self;
        let work = || match direction {
            Direction::Read => direct::read(storage, view, start, stream),
            Direction::Write => direct::write(storage, view, start, stream).map(|()| stream.len()),
        };
        if locks && stream.len() > 0 {
            return storage.locked(direction, view.span(&self.range()), work);
        }
        work()
    }
}
