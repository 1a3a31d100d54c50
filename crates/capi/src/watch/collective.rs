//! Which of a collective's buffers count on this rank, and how large they are.
#![forbid(unsafe_code)]

use flint_core::{self as core, Collective};
use flint_datatype::Datatype;
use flint_inspect::{Call, Form, Items, Traffic, Work};

use super::Meaning;
use super::arguments::{Arguments, Side};
use crate::abi::Abi;
use crate::args::Root;
use crate::object::Comm;

/// The blocks of a buffer.
#[derive(Clone, Copy)]
enum Blocks {
    None,
    /// This rank's.
    Own,
    All(u32),
}

/// Those of the input and of the output.
fn blocks(kind: Collective, comm: &Comm, root: core::Root) -> Option<[Blocks; 2]> {
    use Collective::*;
    let is_root =
        root == core::Root::Here || root == core::Root::Rank(comm.rank()) && !comm.is_inter();
    let when = |holds: bool, blocks| if holds { blocks } else { Blocks::None };
    let (own, all) = (Blocks::Own, Blocks::All(comm.size()));
    let member = when(matches!(root, core::Root::Rank(_)), own);
    let degrees = || comm.topology().map(|it| it.degrees(comm.rank()));
    Some(match kind {
        Barrier => [Blocks::None; 2],
        Bcast => [when(is_root, own), when(!is_root, member)],
        Gather | Gatherv => [member, when(is_root, all)],
        Scatter | Scatterv => [when(is_root, all), member],
        Reduce => [member, when(is_root, own)],
        Allgather | Allgatherv => [own, all],
        Alltoall | Alltoallv => [all, all],
        Allreduce | Scan => [own, own],
        Exscan => [own, when(comm.rank() > 0, own)],
        ReduceScatter => [Blocks::All(comm.local_group().size()), own],
        NeighborAllgather => [own, Blocks::All(degrees()?.0)],
        NeighborAlltoall => [Blocks::All(degrees()?.1), Blocks::All(degrees()?.0)],
    })
}

/// One buffer's size, that of a block if they are even, and then its items too.
#[derive(Default)]
struct Extent {
    bytes: usize,
    block: Option<usize>,
    items: Option<Items>,
}

impl<A: Abi> Arguments<'_, A> {
    fn extent(
        &self,
        [side, other]: [Side; 2],
        blocks: Blocks,
        rank: u32,
        has_items: bool,
    ) -> Extent {
        let indices = match blocks {
            Blocks::None => return Extent::default(),
            Blocks::Own => rank as usize..rank as usize + 1,
            Blocks::All(count) => 0..count as usize,
        };
        let is_in_place = self.address(side).is_some_and(|it| it.is(A::IN_PLACE));
        let is_described = !is_in_place && (self.has(side.counts) || self.count(side).is_some());
        let layout = if is_described { side } else { other };
        if self.has(layout.counts) {
            let bytes = |index| {
                let count = self.count_in(layout.counts, index).filter(|&count| count > 0)?;
                let own =
                    || Self::object_of::<Datatype>(self.pointee(layout.datatypes, index, false)?);
                self.datatype(layout).or_else(own)?.packed_size(count).ok()
            };
            return Extent {
                bytes: indices.filter_map(bytes).fold(0, usize::saturating_add),
                ..Extent::default()
            };
        }
        let each = self.count(layout);
        let count = each.and_then(|each| each.checked_mul(indices.len()));
        let items = (has_items && !is_in_place).then(|| self.items(side, count)).flatten();
        Extent { bytes: self.bytes(layout, count), block: Some(self.bytes(layout, each)), items }
    }

    pub fn collective(&self, call: &mut Call, kind: Collective, form: Form) -> Option<Work> {
        use Collective::*;
        let comm = self.object::<Comm>(Meaning::Comm)?;
        let root = self.int(Meaning::Root).map(|root| Root::<A>::new("", root).get(comm));
        let [inputs, outputs] = blocks(kind, comm, root.unwrap_or(Ok(core::Root::None)).ok()?)?;
        // A neighbour may be `MPI_PROC_NULL`, whose block is left alone.
        let has_items = call.is_checked() && !matches!(kind, NeighborAllgather | NeighborAlltoall);
        let mut input = self.extent([Side::INPUT, Side::OUTPUT], inputs, comm.rank(), has_items);
        let output = self.extent([Side::OUTPUT, Side::INPUT], outputs, comm.rank(), has_items);
        // The body judges one address for both.
        input
            .items
            .take_if(|it| output.items.as_ref().is_some_and(|other| other.address == it.address));
        let is_even = matches!(
            kind,
            Bcast | Gather | Scatter | Allgather | Alltoall | Reduce | Allreduce | Scan | Exscan
        );
        let block = input.block.or(output.block).filter(|_| is_even && !comm.is_inter());
        Some(Work {
            party: call.party(comm),
            form,
            traffic: Traffic::Collective { kind, block },
            input: input.items,
            output: output.items,
            sent: input.bytes,
            received: output.bytes,
            stream: comm.stream(0).cloned(),
        })
    }
}
