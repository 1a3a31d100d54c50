//! Collectives on device buffers. They run on images in host memory, so their plans are the usual ones.

use std::mem::ManuallyDrop;
use std::ops::Range;
use std::sync::Arc;

use super::{Arguments, Blocks, Collective, OwnedArguments, Root};
use crate::device::{DeviceReduction, Images};
use crate::{Buffer, Comm, Rank, Request, Result};

impl Arguments<'_> {
    /// Listed blocks show where they lie only as they are taken.
    #[inline(always)]
    pub(super) fn may_be_on_device(&self) -> bool {
        let may_be = |blocks: &Blocks<'_>| match blocks {
            Blocks::Even { all, .. } => all.is_on_device(),
            Blocks::Listed(_) => flint_gpu::may_be_loaded(),
        };
        may_be(&self.input) || may_be(&self.output)
    }
}

/// A collective's arguments with images in place of their device buffers.
struct Staged {
    owned: OwnedArguments,
    images: Images,
    /// Present if a GPU does the reductions.
    reduction: Option<Arc<DeviceReduction>>,
}

/// Where a block lies, if it is one run. With a `count`, the only buffer has that many.
fn addresses_of(buffers: &[Buffer], count: Option<usize>, index: usize) -> Option<Range<usize>> {
    let (buffer, skipped) = if count.is_some() { (0, index) } else { (index, 0) };
    let buffer = buffers.get(buffer)?;
    let bytes = buffer.bytes().checked_div(count.unwrap_or(1))?;
    let start = buffer.dense_address()?.addr() + skipped * bytes;
    Some(start..start + bytes)
}

impl Comm {
    /// # Safety
    /// The images outlive the collective.
    unsafe fn stage(&self, arguments: Arguments<'_>) -> Result<Staged> {
        let mut images = Images::default();
        // SAFETY: the same contract.
        let owned = unsafe { self.stage_in(&mut images, arguments) }?;
        owned.lend(|mut arguments| {
            let offer = arguments.reducer.as_mut().map(|reducer| reducer.offload(&images));
            let reduction = offer.transpose()?.flatten();
            Ok(Staged { owned: OwnedArguments::of(arguments)?, images, reduction })
        })
    }

    /// Like [`stage`](Self::stage), and with its contract, for images that the caller has. The CPU
    /// reduces.
    pub(crate) unsafe fn stage_in(
        &self,
        images: &mut Images,
        arguments: Arguments<'_>,
    ) -> Result<OwnedArguments> {
        use Collective::{Allreduce, Bcast, Exscan, Reduce, ReduceScatter, Scan};
        let Arguments { collective, root, in_place, .. } = arguments;
        let is_root = root == Root::Here || root == Root::Rank(self.rank()) && !self.is_inter();
        let only_reads = collective == Bcast && is_root;
        // In the others a block may be short or have no sender, and the rest must stay as it was.
        let fills =
            matches!(collective, Bcast | Reduce | Allreduce | ReduceScatter | Scan | Exscan);
        let count = match arguments.output {
            Blocks::Even { count, .. } => Some(count as usize),
            Blocks::Listed(_) => None,
        };
        let mut owned = OwnedArguments::of(arguments)?;
        // SAFETY: by the contract.
        unsafe {
            owned.change_blocks(0, |blocks| images.replace(blocks, true, false))?;
            let is_loaded = only_reads || in_place || !fills;
            owned.change_blocks(1, |blocks| {
                images.replace(blocks, is_loaded, !only_reads)?;
                let idle = self.blocks_from_nobody(collective).into_iter();
                let idle = idle.filter_map(|index| addresses_of(blocks, count, index));
                idle.for_each(|addresses| images.leave_out(addresses));
                Ok(())
            })?;
        }
        Ok(owned)
    }

    /// The places of the neighbours that are `MPI_PROC_NULL`. A kernel may fill their blocks meanwhile.
    fn blocks_from_nobody(&self, collective: Collective) -> Vec<usize> {
        use Collective::{NeighborAllgather, NeighborAlltoall};
        let is_among_neighbours = matches!(collective, NeighborAllgather | NeighborAlltoall);
        let topology = self.topology().filter(|_| is_among_neighbours);
        let sources = topology.into_iter().flat_map(|it| it.sources(self.rank()));
        sources.enumerate().filter(|(_, rank)| *rank == Rank::NULL).map(|it| it.0).collect()
    }

    #[cold]
    pub(super) fn collective_staged(&self, arguments: Arguments<'_>) -> Result<()> {
        // SAFETY: the collective is over before `around` is.
        let Staged { owned, images, .. } = unsafe { self.stage(arguments) }?;
        images.around(|| owned.lend(|arguments| self.collective_on_host(arguments)))
    }

    /// The call waits for the images, since the collective takes its place in the sequence now.
    #[cold]
    pub(super) fn start_collective_staged(&self, arguments: Arguments<'_>) -> Result<Request> {
        // SAFETY: the request has the images until it is complete.
        let Staged { owned, images, .. } = unsafe { self.stage(arguments) }?;
        let (team, carrier) = (self.team(), images.into_carrier());
        carrier.iter().flat_map(|it| it.device()).try_for_each(|data| data.load_images())?;
        let mut state = self.lane.lock();
        let run =
            owned.lend(|arguments| state.collectives.bind(team, ManuallyDrop::new(arguments)))?;
        let slot = state.start_collective(run)?;
        carrier.into_iter().for_each(|carrier| state.slots.give_images(slot, carrier));
        Ok(Request::of(slot, &state))
    }

    #[cold]
    pub(super) fn prepare_collective_staged(&self, arguments: Arguments<'_>) -> Result<Request> {
        // SAFETY: the request has the images until it is freed.
        let Staged { owned, images, reduction } = unsafe { self.stage(arguments) }?;
        let carrier = images.into_carrier();
        if let Some((data, reduction)) = carrier.as_ref().and_then(|it| it.device()).zip(reduction)
        {
            reduction.allow_launches(false);
            data.transit().reduction = Some(reduction);
        }
        let (team, mut state) = (self.team(), self.lane.lock());
        let slot = owned.lend(|arguments| state.prepare_collective(team, arguments))?;
        carrier.into_iter().for_each(|carrier| state.slots.give_images(slot, carrier));
        Ok(Request::of(slot, &state))
    }
}
