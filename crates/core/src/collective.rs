//! The blocking collectives.
//!
//! Each call says what the places of a plan hold, and [`executor`] runs the plan on the
//! communicator's hidden context, with the call's sequence number as the tag. Where an argument is
//! an `Option`, `None` is `MPI_IN_PLACE`, or a buffer that this rank does not need.

mod data;
mod executor;
mod op;
mod pace;
mod workspace;

use flint_plan::{Algorithm, Collective, Role};

use self::data::View;
pub use self::data::{Blocks, Items};
use self::executor::Call;
pub use self::op::Op;
pub(crate) use self::pace::Pace;
use self::workspace::Workspace;
use crate::{Buffer, Comm, Error, ErrorClass, Rank, Result};

impl Comm {
    /// Returns once every rank has called it.
    #[inline(always)]
    pub fn barrier(&self) -> Result<()> {
        self.move_data(Collective::Barrier, self.role(false), View::none(), View::none())
    }

    /// Copies the root's `data` to every rank.
    #[inline(always)]
    pub fn bcast(&self, data: Items<'_>, root: Rank) -> Result<()> {
        let role = self.rooted(root, false)?;
        let algorithm = Algorithm::select(Collective::Bcast, role.size, data.bytes());
        let (call, view) = (Call::new(self, algorithm, role), data.into());
        Workspace::with(|workspace| match algorithm.window(role.size) {
            None => call.run(workspace, &view, &view),
            Some(window) => bcast_in_windows(&call, role, &data.buffer(), window, workspace),
        })
    }

    /// Collects each rank's data in the root's blocks.
    #[inline(always)]
    pub fn gather(
        &self,
        send: Option<Items<'_>>,
        all: Option<Blocks<'_>>,
        root: Rank,
    ) -> Result<()> {
        let role = self.rooted(root, send.is_none())?;
        self.move_data(Collective::Gather, role, View::of(send), at_root(role, all)?)
    }

    /// Deals out the root's blocks.
    #[inline(always)]
    pub fn scatter(
        &self,
        all: Option<Blocks<'_>>,
        receive: Option<Items<'_>>,
        root: Rank,
    ) -> Result<()> {
        let role = self.rooted(root, receive.is_none())?;
        self.move_data(Collective::Scatter, role, at_root(role, all)?, View::of(receive))
    }

    /// Collects each rank's data in every rank's blocks.
    #[inline(always)]
    pub fn allgather(&self, send: Option<Items<'_>>, all: Blocks<'_>) -> Result<()> {
        self.move_data(Collective::Allgather, self.role(send.is_none()), View::of(send), all.into())
    }

    /// Sends block `j` of rank `i` to block `i` of rank `j`.
    #[inline(always)]
    pub fn alltoall(&self, send: Option<Blocks<'_>>, receive: Blocks<'_>) -> Result<()> {
        let (role, send) = (self.role(send.is_none()), send.unwrap_or(receive));
        self.move_data(Collective::Alltoall, role, send.into(), receive.into())
    }

    /// Combines all ranks' items, in rank order, at the root. Both buffers have one count and type.
    #[inline(always)]
    pub fn reduce(
        &self,
        send: Option<Items<'_>>,
        receive: Option<Items<'_>>,
        op: Op<'_>,
        root: Rank,
    ) -> Result<()> {
        let role = self.rooted(root, send.is_none())?;
        let output = at_root(role, receive)?.items;
        self.reduce_vector(Collective::Reduce, role, send.unwrap_or(output), output, op)
    }

    /// Like [`reduce`](Self::reduce), with the same bits on every rank.
    #[inline(always)]
    pub fn allreduce(&self, send: Option<Items<'_>>, receive: Items<'_>, op: Op<'_>) -> Result<()> {
        let role = self.role(send.is_none());
        self.reduce_vector(Collective::Allreduce, role, send.unwrap_or(receive), receive, op)
    }

    /// Combines all ranks' items, and gives the next `count(rank)` results to each rank in turn.
    /// In place, `receive` holds all the operands.
    pub fn reduce_scatter(
        &self,
        send: Option<Items<'_>>,
        receive: Items<'_>,
        count: impl Fn(u32) -> usize,
        op: Op<'_>,
    ) -> Result<()> {
        let (role, input) = (self.role(send.is_none()), send.unwrap_or(receive));
        let algorithm = Algorithm::select(Collective::ReduceScatter, role.size, 0);
        let call = Call::new(self, algorithm, role).reducing(op, input)?;
        Workspace::with(|workspace| {
            let mut starts = std::mem::take(&mut workspace.starts);
            let (mut total, mut longest) = (0, 0);
            starts.clear();
            starts.extend((0..role.size).map(&count).map(|len| {
                (total, longest) = (total + len, longest.max(len));
                total - len
            }));
            assert!(total <= input.count() && count(role.rank) <= receive.count());
            // In place, the results of a window overwrite only operands of it and of earlier ones.
            let outcome = data::windows(longest, call.items_per_window(input), |skip, most| {
                let len = |rank| count(rank).saturating_sub(skip).min(most);
                let operands = |rank| (len(rank), (starts[rank as usize] + skip) as isize);
                let results = |rank| (len(rank), skip as isize);
                call.run(workspace, &input.listed(&operands), &receive.listed(&results))
            });
            workspace.starts = starts;
            outcome
        })
    }

    #[inline(always)]
    fn move_data(&self, kind: Collective, role: Role, input: View, output: View) -> Result<()> {
        let call = Call::new(self, Algorithm::select(kind, role.size, 0), role);
        Workspace::with(|workspace| call.run(workspace, &input, &output))
    }

    #[inline(always)]
    fn reduce_vector(
        &self,
        kind: Collective,
        role: Role,
        input: Items<'_>,
        output: Items<'_>,
        op: Op<'_>,
    ) -> Result<()> {
        let unused = kind == Collective::Reduce && role.rank != role.root;
        assert!(unused || (input.count(), input.bytes()) == (output.count(), output.bytes()));
        let algorithm = Algorithm::select(kind, role.size, input.bytes());
        let call = Call::new(self, algorithm, role).reducing(op, input)?;
        Workspace::with(|workspace| {
            data::windows(input.count(), call.items_per_window(input), |skip, count| {
                let (input, output) =
                    (input.part(skip as isize, count), output.part(skip as isize, count));
                call.run(workspace, &input.shared_by(role.size), &output.shared_by(role.size))
            })
        })
    }

    #[inline(always)]
    fn role(&self, in_place: bool) -> Role {
        Role { rank: self.rank(), size: self.size(), root: 0, in_place }
    }

    #[inline(always)]
    fn rooted(&self, Rank(root): Rank, in_place: bool) -> Result<Role> {
        let role = Role { root: root as u32, ..self.role(in_place) };
        if role.root >= role.size {
            let message = format!("root {root} is not in a communicator of size {}", role.size);
            return Err(Error::new(ErrorClass::Root, message));
        }
        if in_place && role.rank != role.root {
            return Err(Error::new(ErrorClass::Buffer, "only the root may pass MPI_IN_PLACE"));
        }
        Ok(role)
    }
}

/// Ranks may hold different datatypes, so shares are cut from the packed bytes.
fn bcast_in_windows(
    call: &Call<'_>,
    role: Role,
    buffer: &Buffer,
    window: usize,
    workspace: &mut Workspace,
) -> Result<()> {
    let (staged, mut stage) =
        (buffer.dense_address().is_none(), std::mem::take(&mut workspace.stage));
    let outcome = data::windows(buffer.bytes(), window, |start, len| {
        let packed = Items::packed_range(buffer, start, len, &mut stage)?;
        if staged && role.rank == role.root {
            data::copy((buffer, start), (&packed.buffer(), 0), len);
        }
        let shares = packed.shared_by(role.size);
        call.run(workspace, &shares, &shares)?;
        if staged && role.rank != role.root {
            data::copy((&packed.buffer(), 0), (buffer, start), len);
        }
        Ok(())
    });
    workspace.stage = stage;
    outcome
}

/// A buffer that the root must have, and that other ranks do not use.
#[inline(always)]
fn at_root<'a>(role: Role, buffer: Option<impl Into<View<'a>>>) -> Result<View<'a>> {
    match buffer {
        None if role.rank == role.root => {
            Err(Error::new(ErrorClass::Buffer, "the root lacks its buffer"))
        }
        _ => Ok(View::of(buffer)),
    }
}
