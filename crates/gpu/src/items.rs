//! Packing and unpacking on a stream, by the driver's copies or by a kernel.

use std::ops::Range;

use flint_datatype::{Datatype, Patch};

use crate::{Block, Current, Kernel, Module, Place, Result, Rows, Stream};

pub(crate) static COPY: Module = Module::new(concat!(include_str!("../generated/copy.ptx"), "\0"));

/// Data that a stream can reach, seen as a stream of packed bytes.
#[derive(Clone)]
pub struct Items {
    /// The base address.
    pub address: usize,
    /// Absent when the bytes are one run that starts there.
    pub layout: Option<Datatype>,
}

/// Which way the bytes go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// From the items to packed memory.
    Pack,
    /// From packed memory to the items, whose gaps stay as they are.
    Unpack,
}

/// What moves the bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// The driver's copies, one for each patch of the datatype.
    Copies,
    /// One kernel, unless a single plain copy will do. The current context reaches both sides.
    Kernel,
    /// One kernel, which stops unpacking after as many bytes as the 64-bit word at this address
    /// says when the stream gets there.
    CountedKernel(usize),
}

/// `Patch` of copy.cu.
#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Strip {
    words_before: usize,
    row_words: usize,
    from: Rows,
    to: Rows,
}

/// `Copy` of copy.cu.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct Parameters {
    only: Strip,
    table: usize,
    patches: usize,
    pub words: usize,
    length: usize,
    start: usize,
    word_bytes: usize,
}

/// A copy for a kernel, which has at least one byte.
pub struct Prepared {
    pub(crate) parameters: Parameters,
    /// Its patches, if it has several: pinned, and on the device.
    table: Option<[Block; 2]>,
}

impl Prepared {
    /// How much it copies.
    pub fn bytes(&self) -> usize {
        self.parameters.words * self.parameters.word_bytes
    }
}

impl Current {
    /// Loads the kernel of [`copy_items`](Self::copy_items), which may wait for the device.
    pub fn copy_kernel(&self) -> Result<Kernel> {
        self.kernel(&COPY, c"flint_copy")
    }

    /// Enqueues a copy between `range` of the items' packed stream and the memory at `packed`.
    /// After a failure, some of it may be enqueued.
    ///
    /// # Safety
    /// The stream is valid and belongs to this context. Both sides are pinned, managed or device
    /// memory, which stays valid and is the copy's until the stream has passed it.
    pub unsafe fn copy_items(
        &self,
        (stream, engine): (Stream, Engine),
        direction: Direction,
        (items, range): (&Items, Range<usize>),
        packed: usize,
    ) -> Result<()> {
        let length = match (engine, &items.layout) {
            (Engine::Copies, _) | (Engine::Kernel, None) => {
                return for_each_patch(direction, (items, range), packed, |sides, patch| {
                    // SAFETY: by the contract.
                    unsafe { self.copy_patch(stream, sides, &patch) }
                });
            }
            (Engine::Kernel, Some(_)) => 0,
            (Engine::CountedKernel(word), _) => word,
        };
        let Some(copy) = self.prepare(direction, (items, range), packed, length)? else {
            return Ok(());
        };
        let (kernel, grid) = (self.copy_kernel()?, self.grid_for(copy.parameters.words));
        // SAFETY: likewise, and the table stays until the stream has passed the kernel.
        unsafe {
            let launched = self
                .upload(stream, &copy)
                .and_then(|()| self.launch(stream, kernel, grid, copy.parameters));
            launched.and(copy.table.map_or(Ok(()), |table| self.drop_after(stream, table)))
        }
    }

    unsafe fn copy_patch(
        &self,
        stream: Stream,
        [from, to]: [Rows; 2],
        patch: &Patch,
    ) -> Result<()> {
        let Patch { width, rows, .. } = *patch;
        // A negative pitch has wrapped to beyond the limit.
        let pitches = width..=self.context.limits().max_pitch;
        let is_rectangle = rows > 1 && pitches.contains(&from.pitch) && pitches.contains(&to.pitch);
        // SAFETY: the caller's contract.
        unsafe {
            // A pitch that the driver refuses enqueues nothing. Any other failure comes again below.
            if is_rectangle && self.copy_rows(stream, from, to, width, rows).is_ok() {
                return Ok(());
            }
            (0..rows).try_for_each(|row| self.copy(stream, from.row(row), to.row(row), width))
        }
    }

    pub(crate) fn prepare(
        &self,
        direction: Direction,
        part: (&Items, Range<usize>),
        start: usize,
        length: usize,
    ) -> Result<Option<Prepared>> {
        let mut patches = Vec::new();
        for_each_patch(direction, part, start, |sides, patch| {
            patches.push((sides, patch));
            Ok(())
        })?;
        let numbers = patches.iter().fold(16, |all, ([from, to], patch)| {
            all | from.address | from.pitch | to.address | to.pitch | patch.width
        });
        let (word_bytes, mut words) = (1 << numbers.trailing_zeros(), 0);
        let strips = Vec::from_iter(patches.iter().map(|&([from, to], patch)| {
            let strip =
                Strip { words_before: words, row_words: patch.width / word_bytes, from, to };
            words += strip.row_words * patch.rows;
            strip
        }));
        let (Some(&only), patches) = (strips.first(), strips.len()) else { return Ok(None) };
        let parameters = Parameters { only, table: 0, patches, words, length, start, word_bytes };
        if patches == 1 {
            return Ok(Some(Prepared { parameters, table: None }));
        }
        let bytes = size_of_val(&*strips);
        let (draft, table) =
            (self.allocate(Place::Pinned, bytes)?, self.allocate(Place::Device, bytes)?);
        // SAFETY: the block is ours, and large enough.
        unsafe { draft.as_ptr().copy_from_nonoverlapping(strips.as_ptr().cast(), bytes) };
        let parameters = Parameters { table: table.address(), ..parameters };
        Ok(Some(Prepared { parameters, table: Some([draft, table]) }))
    }

    /// Enqueues what a prepared copy needs once, before its first use.
    ///
    /// # Safety
    /// The stream is valid and belongs to this context, and the copy outlasts the work.
    pub unsafe fn upload(&self, stream: Stream, copy: &Prepared) -> Result<()> {
        let Some([draft, table]) = &copy.table else { return Ok(()) };
        let bytes = copy.parameters.patches * size_of::<Strip>();
        // SAFETY: by the contract.
        unsafe { self.copy(stream, draft.address(), table.address(), bytes) }
    }
}

/// Visits the patches of a copy, each with its source and its destination.
fn for_each_patch(
    direction: Direction,
    (items, range): (&Items, Range<usize>),
    packed: usize,
    mut visit: impl FnMut([Rows; 2], Patch) -> Result<()>,
) -> Result<()> {
    let start = range.start;
    let mut visit = |patch: Patch| {
        let address = items.address.wrapping_add_signed(patch.typed);
        let typed = Rows { address, pitch: patch.typed_pitch as usize };
        let packed = Rows { address: packed + (patch.packed - start), pitch: patch.packed_pitch };
        visit(if direction == Direction::Pack { [typed, packed] } else { [packed, typed] }, patch)
    };
    match &items.layout {
        _ if range.is_empty() => Ok(()),
        None => visit(Patch::run(start as isize, start, range.len())),
        Some(layout) => layout.for_each_patch(range, visit),
    }
}

impl Rows {
    fn row(self, index: usize) -> usize {
        self.address.wrapping_add(self.pitch.wrapping_mul(index))
    }
}
