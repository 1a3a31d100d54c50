//! Collective communication. One body serves every [`Form`].

pub mod exchange;
pub mod operation;
pub mod reduction;
pub mod rooted;

use flint_core::{self as core, Arguments, Blocks, ErrorClass, Result};

use crate::abi::{Abi, Wide};
use crate::args::{Address, Handle, OutHandle, Root, invalid};
use crate::object::{Comm, Info, Queued, Request};

/// Which form of a collective was called, with the arguments that only it has.
pub enum Form<A: Abi> {
    Blocking,
    Nonblocking(OutHandle<A, Request>),
    Persistent(Handle<A, Info>, OutHandle<A, Request>),
    Enqueued,
    Matched(Handle<A, Info>, OutHandle<Wide, Queued>),
}

impl<A: Abi> Form<A> {
    #[inline(always)]
    fn run(self, comm: &Comm, arguments: Arguments<'_>) -> Result<()> {
        match self {
            Self::Blocking => comm.collective(arguments),
            Self::Nonblocking(request) => request.set_request(comm.start_collective(arguments)?),
            Self::Persistent(info, request) => {
                info.optional()?;
                request.set_request(comm.prepare_collective(arguments)?)
            }
            Self::Enqueued => comm.collective_enqueue(arguments),
            Self::Matched(info, request) => {
                info.optional()?;
                request.set(Queued::Communication(comm.matched_collective(arguments)?))
            }
        }
    }
}

/// What a rank does in a collective that has a root.
struct Duties {
    root: core::Root,
    is_root: bool,
    /// Whether the rank has a block of its own, as all have but the root's group in an
    /// intercommunicator.
    has_block: bool,
    in_place: bool,
}

impl Duties {
    /// `own` is the buffer that the root may leave out.
    #[inline(always)]
    fn of<A: Abi>(comm: &Comm, root: Root<A>, own: Address) -> Result<Self> {
        let root = root.get(comm)?;
        let is_root = match root {
            core::Root::Rank(rank) => rank == comm.rank() && !comm.is_inter(),
            root => root == core::Root::Here,
        };
        let has_block = matches!(root, core::Root::Rank(_));
        let in_place = is_root && has_block && own.is(A::IN_PLACE);
        Ok(Self { root, is_root, has_block: has_block && !in_place, in_place })
    }

    #[inline(always)]
    fn apply<'a>(&self, arguments: Arguments<'a>) -> Arguments<'a> {
        Arguments { root: self.root, in_place: self.in_place, ..arguments }
    }
}

/// An intercommunicator has no such form, so there the checks of the buffer refuse it.
#[inline(always)]
fn is_in_place<A: Abi>(comm: &Comm, send: Address) -> bool {
    send.is(A::IN_PLACE) && !comm.is_inter()
}

/// Refuses one address for both a call's input and its output, unless their data lies apart.
#[inline(always)]
fn distinct(input: Address, output: Address, lies_apart: impl FnOnce() -> bool) -> Result<()> {
    if input.pointer == output.pointer && !lies_apart() {
        let complaint = "but the two must not overlap";
        return Err(invalid(ErrorClass::Buffer, input.name, output.name, complaint));
    }
    Ok(())
}

/// Refuses a rank's `own` block if it is also that rank's place among all blocks, which `place`
/// gives for a rank and a block's size. That is what `MPI_IN_PLACE` is for.
#[inline(always)]
fn apart_from_own_place(
    comm: &Comm,
    (own, address): (&Blocks<'_>, Address),
    place: impl FnOnce(u32, usize) -> Option<usize>,
) -> Result<()> {
    if own
        .run()
        .is_some_and(|run| place(comm.rank(), run.len()) == Some(run.start) && !comm.is_inter())
    {
        let complaint = "but must not be this rank's place in the other buffer; use MPI_IN_PLACE";
        return Err(invalid(
            ErrorClass::Buffer,
            address.name,
            format_args!("{:p}", address.pointer),
            complaint,
        ));
    }
    Ok(())
}

#[inline(always)]
fn even_place(all: &Blocks<'_>) -> impl FnOnce(u32, usize) -> Option<usize> {
    |rank, bytes| Some(all.run()?.start.wrapping_add(bytes.wrapping_mul(rank as usize)))
}
