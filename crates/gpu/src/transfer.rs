//! Copies that are prepared once, and that one kernel then makes together.

use std::ops::Range;

use crate::items::{COPY, Parameters, Prepared};
use crate::{Current, Direction, Grid, Items, Kernel, Result, Stream};

/// One use of a prepared copy.
#[derive(Clone, Copy)]
pub struct Transfer<'a> {
    /// The copy, whose table has been uploaded.
    pub copy: &'a Prepared,
    /// What to add to its sources and to its destinations. Both are multiples of 16.
    pub shifts: [usize; 2],
    /// The address of a 64-bit word, and what it must reach before the copy begins.
    pub after: Option<(usize, u64)>,
}

/// `Task` of copy.cu.
#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Task {
    copy: Parameters,
    shifts: [usize; 2],
    counter: usize,
    threshold: u64,
}

/// `Tasks` of copy.cu.
#[derive(Clone, Copy)]
#[repr(C)]
struct Tasks {
    count: u32,
    polls: u32,
    tasks: [Task; Transfer::AT_ONCE],
}

const _: () = assert!(size_of::<Tasks>() <= 4096, "the limit of a kernel's parameters");

impl Transfer<'_> {
    /// How many one kernel takes.
    pub const AT_ONCE: usize = 31;
}

impl Current {
    /// Loads the kernel of [`transfer`](Self::transfer), which may wait for the device.
    pub fn transfer_kernel(&self) -> Result<Kernel> {
        self.kernel(&COPY, c"flint_transfer")
    }

    /// Prepares a copy like that of [`copy_items`](Self::copy_items), unless it has no bytes. This
    /// may wait for the device.
    pub fn prepare_copy(
        &self,
        direction: Direction,
        part: (&Items, Range<usize>),
        packed: usize,
    ) -> Result<Option<Prepared>> {
        self.prepare(direction, part, packed, 0)
    }

    /// Enqueues transfers. Each kernel makes its own in the order in which their words let it.
    ///
    /// # Safety
    /// As for [`copy_items`](Self::copy_items) with a kernel. The copies and the words outlast the work.
    pub unsafe fn transfer(&self, stream: Stream, transfers: &[Transfer<'_>]) -> Result<()> {
        /// A kernel that waits leaves room for those that it may be waiting for.
        const MULTIPROCESSORS_PER_POLLING_BLOCK: u32 = 4;
        transfers.chunks(Transfer::AT_ONCE).try_for_each(|some| {
            let polls = some.iter().any(|it| it.after.is_some());
            let mut tasks = [Task::default(); Transfer::AT_ONCE];
            for (task, &Transfer { copy, shifts, after }) in tasks.iter_mut().zip(some) {
                let (counter, threshold) = after.unwrap_or_default();
                *task = Task { copy: copy.parameters, shifts, counter, threshold };
            }
            let grid = self.grid_for(tasks.iter().map(|it| it.copy.words).max().unwrap_or(0));
            let few = self.context.limits().multiprocessors / MULTIPROCESSORS_PER_POLLING_BLOCK;
            let blocks = if polls { grid.blocks.min(few.max(1)) } else { grid.blocks };
            let tasks = Tasks { count: some.len() as u32, polls: polls.into(), tasks };
            // SAFETY: by the contract.
            unsafe { self.launch(stream, self.transfer_kernel()?, Grid { blocks, ..grid }, tasks) }
        })
    }
}
