//! Packing and unpacking on a stream, by the driver's copies or by a kernel.

use std::ops::Range;

use flint_datatype::{Datatype, Patch};

use crate::{Current, Kernel, Module, Place, Result, Rows, Stream};

static COPY: Module = Module::new(concat!(include_str!("../generated/copy.ptx"), "\0"));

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
#[derive(Clone, Copy)]
#[repr(C)]
struct Strip {
    words_before: usize,
    row_words: usize,
    from: Rows,
    to: Rows,
}

/// `Copy` of copy.cu.
#[derive(Clone, Copy)]
#[repr(C)]
struct Parameters {
    only: Strip,
    table: usize,
    patches: usize,
    words: usize,
    length: usize,
    start: usize,
    word_bytes: usize,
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
        let start = range.start;
        let sides = |patch: &Patch| {
            let address = items.address.wrapping_add_signed(patch.typed);
            let typed = Rows { address, pitch: patch.typed_pitch as usize };
            let packed =
                Rows { address: packed + (patch.packed - start), pitch: patch.packed_pitch };
            if direction == Direction::Pack { [typed, packed] } else { [packed, typed] }
        };
        let mut patches = Vec::new();
        let mut visit = |patch: Patch| match (engine, &items.layout) {
            // SAFETY: by the contract.
            (Engine::Copies, _) | (Engine::Kernel, None) => unsafe {
                self.copy_patch(stream, sides(&patch), &patch)
            },
            _ => {
                patches.push((sides(&patch), patch));
                Ok(())
            }
        };
        match &items.layout {
            _ if range.is_empty() => {}
            None => visit(Patch::run(start as isize, start, range.len()))?,
            Some(layout) => layout.for_each_patch(range, visit)?,
        }
        let length = if let Engine::CountedKernel(word) = engine { word } else { 0 };
        // SAFETY: by the contract.
        unsafe { self.launch_patches(stream, &patches, (length, packed)) }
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

    unsafe fn launch_patches(
        &self,
        stream: Stream,
        patches: &[([Rows; 2], Patch)],
        (length, start): (usize, usize),
    ) -> Result<()> {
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
        let Some(&only) = strips.first() else { return Ok(()) };
        let (kernel, grid, patches) = (self.copy_kernel()?, self.grid_for(words), strips.len());
        let parameters = Parameters { only, table: 0, patches, words, length, start, word_bytes };
        if patches == 1 {
            // SAFETY: the caller's contract.
            return unsafe { self.launch(stream, kernel, grid, parameters) };
        }
        let bytes = size_of_val(&*strips);
        let (draft, table) =
            (self.allocate(Place::Pinned, bytes)?, self.allocate(Place::Device, bytes)?);
        // SAFETY: likewise, and both blocks hold the table until the stream has passed the kernel.
        unsafe {
            draft.as_ptr().copy_from_nonoverlapping(strips.as_ptr().cast(), bytes);
            let launched =
                self.copy(stream, draft.address(), table.address(), bytes).and_then(|()| {
                    self.launch(
                        stream,
                        kernel,
                        grid,
                        Parameters { table: table.address(), ..parameters },
                    )
                });
            launched.and(self.drop_after(stream, (draft, table)))
        }
    }
}

impl Rows {
    fn row(self, index: usize) -> usize {
        self.address.wrapping_add(self.pitch.wrapping_mul(index))
    }
}
