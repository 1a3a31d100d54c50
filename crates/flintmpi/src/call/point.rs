//! Sends and receives.

use flint_core::{self as core, Buffer, Rank, SendMode};

use super::{Aftercare, Call, Issue, Transfer, described};
use crate::watch::{self, Outline};
use crate::{Data, DataMut, Destination, Input, Result, Source, Status, Tag, Tags};

/// [`Comm::send`](crate::Comm::send), as a value.
#[inline(always)]
pub fn send<'a, S: Data + 'a>(
    data: S,
    to: impl Destination,
    tag: Tag,
) -> impl Call<'a, Buffers = S> {
    send_in(SendMode::Standard, data, to, tag)
}

/// [`Comm::send_synchronous`](crate::Comm::send_synchronous), as a value.
#[inline(always)]
pub fn send_synchronous<'a, S: Data + 'a>(
    data: S,
    to: impl Destination,
    tag: Tag,
) -> impl Call<'a, Buffers = S> {
    send_in(SendMode::Synchronous, data, to, tag)
}

#[inline(always)]
fn send_in<'a, S: Data + 'a>(
    mode: SendMode,
    data: S,
    to: impl Destination,
    tag: Tag,
) -> impl Call<'a, Buffers = S> {
    described(
        data,
        #[inline(always)]
        move |data, comm, shapes| {
            let (to, tag) = (to.rank(comm.size())?, tag.tag()?);
            // SAFETY: see `described`.
            let transfer = Outgoing(unsafe { data.locate(shapes)?.buffer() }, to, tag, mode);
            Ok(Issue { transfer, aftercare: Aftercare::NONE, note: None })
        },
    )
}

/// [`Comm::receive`](crate::Comm::receive), as a value.
#[inline(always)]
pub fn receive<'a, R: DataMut + 'a>(
    room: R,
    from: impl Source,
    tag: impl Tags,
) -> impl Call<'a, Buffers = (R, Status)> {
    described(
        (room, Status::NOTHING),
        #[inline(always)]
        move |(room, _), comm, shapes| {
            let (from, tag, room) = (from.rank(comm.size())?, tag.tag()?, room.locate_mut(shapes)?);
            // SAFETY: see `described`.
            let (buffer, aftercare) = unsafe { (room.buffer(), Aftercare::of(room)) };
            let note = |all: &mut (R, _), status| all.1 = Status::of::<R::Item>(status);
            Ok(Issue { transfer: Incoming(buffer, from, tag), aftercare, note: Some(note) })
        },
    )
}

/// [`Comm::send_receive`](crate::Comm::send_receive), as a value.
#[inline(always)]
pub fn send_receive<'a, S: Input<R::Item> + 'a, R: DataMut + 'a>(
    (data, to, send_tag): (S, impl Destination, Tag),
    (room, from, tag): (R, impl Source, impl Tags),
) -> impl Call<'a, Buffers = (S, R, Status)> {
    described(
        (data, room, Status::NOTHING),
        #[inline(always)]
        move |(data, room, _), comm, shapes| {
            let to = (to.rank(comm.size())?, send_tag.tag()?);
            let from = (from.rank(comm.size())?, tag.tag()?);
            let (data, room) = (data.input(shapes)?, room.locate_mut(shapes)?);
            // SAFETY: see `described`.
            let (data, aftercare, room) =
                unsafe { (data.map(|it| it.buffer()), Aftercare::of(room), room.buffer()) };
            let note = |all: &mut (S, R, _), status| all.2 = Status::of::<R::Item>(status);
            Ok(Issue { transfer: Exchange { data, to, room, from }, aftercare, note: Some(note) })
        },
    )
}

struct Outgoing(Buffer, Rank, core::Tag, SendMode);

impl Outgoing {
    #[inline(always)]
    fn outline(&self) -> Outline {
        Outline::Messages(Some((self.1, self.2, self.0.bytes())), None)
    }
}

impl Transfer for Outgoing {
    #[inline(always)]
    fn perform(self, comm: &core::Comm) -> Result<core::Status> {
        let mode = watch::send_mode(self.3);
        self.outline().perform(
            comm,
            #[inline(always)]
            || comm.send(self.0, self.1, self.2, mode).map(|()| core::Status::EMPTY),
        )
    }

    #[inline(always)]
    fn start(self, comm: &core::Comm) -> Result<core::Request> {
        let mode = watch::send_mode(self.3);
        self.outline().start(
            comm,
            #[inline(always)]
            || comm.isend(self.0, self.1, self.2, mode),
        )
    }

    fn prepare(self, comm: &core::Comm) -> Result<core::Matched> {
        Ok(comm.matched_send(self.0, self.1, self.2, core::Pace::Credit)?)
    }
}

struct Incoming(Buffer, Rank, core::Tag);

impl Transfer for Incoming {
    #[inline(always)]
    fn perform(self, comm: &core::Comm) -> Result<core::Status> {
        Outline::Messages(None, Some((self.1, self.2))).perform(
            comm,
            #[inline(always)]
            || comm.recv(self.0, self.1, self.2),
        )
    }

    #[inline(always)]
    fn start(self, comm: &core::Comm) -> Result<core::Request> {
        Outline::Messages(None, Some((self.1, self.2))).start(
            comm,
            #[inline(always)]
            || comm.irecv(self.0, self.1, self.2),
        )
    }

    fn prepare(self, comm: &core::Comm) -> Result<core::Matched> {
        Ok(comm.matched_recv(self.0, self.1, self.2)?)
    }
}

struct Exchange {
    /// Absent when it is what `room` holds at the start.
    data: Option<Buffer>,
    to: (Rank, core::Tag),
    room: Buffer,
    from: (Rank, core::Tag),
}

impl Exchange {
    #[inline(always)]
    fn outline(&self) -> Outline {
        let bytes = self.data.as_ref().unwrap_or(&self.room).bytes();
        Outline::Messages(Some((self.to.0, self.to.1, bytes)), Some(self.from))
    }
}

impl Transfer for Exchange {
    #[inline(always)]
    fn perform(self, comm: &core::Comm) -> Result<core::Status> {
        let (outline, Self { data, to, room, from }) = (self.outline(), self);
        outline.perform(
            comm,
            #[inline(always)]
            || match data {
                Some(data) => comm.sendrecv((data, to.0, to.1), (room, from.0, from.1)),
                None => comm.sendrecv_replace(room, to, from),
            },
        )
    }

    #[inline]
    fn start(self, comm: &core::Comm) -> Result<core::Request> {
        let (outline, Self { data, to, room, from }) = (self.outline(), self);
        outline.start(
            comm,
            #[inline(always)]
            || match data {
                Some(data) => comm.isendrecv((data, to.0, to.1), (room, from.0, from.1)),
                None => comm.isendrecv_replace(room, to, from),
            },
        )
    }

    fn prepare(self, _: &core::Comm) -> Result<core::Matched> {
        unreachable!("its three buffers are not those of a channel")
    }
}
