//! The messages that making a topology takes.

use std::collections::BTreeMap;
use std::mem::ManuallyDrop;

use flint_datatype::{Datatype, Predefined};
use flint_op::Operation;

use crate::{Arguments, Blocks, Buffer, Collective, Comm, Rank, Reducer, Result, SendMode, Tag};

/// Words for, or from, each of some ranks.
pub(super) type Letters = BTreeMap<u32, Vec<u32>>;

const LETTER: Tag = Tag(0);

impl Comm {
    /// Delivers letters to ranks that do not know whom to expect. Every rank calls this.
    ///
    /// Ranks take what has come, and count the letters still under way, until there are none.
    /// So nobody holds anything for each rank, or talks to more than its own correspondents.
    pub(super) fn exchange(&self, outgoing: Letters) -> Result<Letters> {
        let private = self.dup_without_streams()?;
        // After a failure, sends may still be reading them.
        let outgoing = ManuallyDrop::new(outgoing);
        let sends = outgoing.iter().map(|(&to, words)| {
            // SAFETY: the words stay as they are until the send has been waited for.
            let buffer =
                unsafe { Buffer::contiguous(words.as_ptr().cast(), size_of_val(&words[..])) };
            private.isend(buffer, Rank(to as i32), LETTER, SendMode::Standard)
        });
        let (sends, mut incoming) = (sends.collect::<Result<Vec<_>>>()?, Letters::new());
        loop {
            while let Some(found) = private.iprobe(Rank::ANY, LETTER)? {
                let mut words = vec![0_u32; found.bytes / size_of::<u32>()];
                // SAFETY: `words` has that many bytes, and is not used until the call returns.
                let buffer = unsafe { Buffer::contiguous(words.as_mut_ptr().cast(), found.bytes) };
                private.recv(buffer, found.source, LETTER)?;
                incoming.insert(found.source.0 as u32, words);
            }
            if self.sum([sends.len() as i64 - incoming.len() as i64])? == [0] {
                break;
            }
        }
        sends.into_iter().try_for_each(|send| send.wait().outcome.map(drop))?;
        drop(ManuallyDrop::into_inner(outgoing));
        Ok(incoming)
    }

    /// Adds up each number over the ranks.
    pub(super) fn sum<const N: usize>(&self, mut numbers: [i64; N]) -> Result<[i64; N]> {
        let datatype = Datatype::predefined(Predefined::Int64);
        // SAFETY: `numbers` is not used until the call returns.
        let all = unsafe { Buffer::typed(numbers.as_mut_ptr().cast(), N, datatype) };
        let reducer = Reducer::predefined(Operation::Sum, datatype)?;
        let sum = Arguments::of(Collective::Allreduce, Blocks::NONE, Blocks::one(all));
        self.collective(Arguments { in_place: true, reducer, ..sum })?;
        Ok(numbers)
    }

    /// Copies rank 0's words to the others.
    pub(super) fn announce(&self, words: &mut [u32]) -> Result<()> {
        // SAFETY: `words` is borrowed until the call returns.
        self.bcast(unsafe { Buffer::contiguous(words.as_mut_ptr().cast(), size_of_val(words)) }, 0)
    }
}
