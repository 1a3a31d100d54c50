//! Collectives on device buffers. They run on images in host memory, so their plans are the usual ones.

use std::mem::ManuallyDrop;
use std::sync::Arc;

use super::{Arguments, Blocks, Collective, OwnedArguments, Root};
use crate::device::{DeviceReduction, Images};
use crate::{Comm, Request, Result};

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
        let mut owned = OwnedArguments::of(arguments)?;
        // SAFETY: by the contract.
        unsafe {
            owned.change_blocks(0, |blocks| images.replace(blocks, true, false))?;
            let is_loaded = only_reads || in_place || !fills;
            owned.change_blocks(1, |blocks| images.replace(blocks, is_loaded, !only_reads))?;
        }
        Ok(owned)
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
