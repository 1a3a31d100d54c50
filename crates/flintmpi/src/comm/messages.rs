//! Blocking sends and receives.

use flint_core::{self as core, Buffer, Message};

use crate::address::whole_items;
use crate::call::Aftercare;
use crate::data::Span;
use crate::guard::guarded;
use crate::plain::{blank, item_bytes};
use crate::watch::{self, Outline, Seen};
use crate::{
    Comm, Data, DataMut, Destination, Error, ErrorClass, Input, Plain, Result, Source, Status, Tag,
    Tags, call,
};

/// # Point to point
/// Messages from one rank to another with one tag arrive in order. Only their size travels with
/// them, so both sides must name the same type.
impl<U> Comm<U> {
    /// Sends `data`, and returns when it may change again. For more than 32 KB, that can mean waiting
    /// for the receiver.
    ///
    /// ```
    /// flintmpi::launch(2, |world| {
    ///     if world.rank() == 0 {
    ///         world.send(&[1.0, 2.0], 1, 0)?;
    ///     } else {
    ///         let mut room = [0.0; 4];
    ///         let status = world.receive(&mut room, 0, 0)?;
    ///         assert_eq!(room[..status.len], [1.0, 2.0]);
    ///     }
    ///     Ok(())
    /// });
    /// ```
    #[inline(always)]
    pub fn send(&self, data: impl Data, to: impl Destination, tag: Tag) -> Result<()> {
        self.run(call::send(data, to, tag)).map(drop)
    }

    /// Like [`send`](Self::send), but always waits until a receive has matched.
    #[inline]
    pub fn send_synchronous(&self, data: impl Data, to: impl Destination, tag: Tag) -> Result<()> {
        self.run(call::send_synchronous(data, to, tag)).map(drop)
    }

    /// Receives a message into the start of `room`. A longer one is an error, and fills it.
    #[inline(always)]
    pub fn receive(&self, room: impl DataMut, from: impl Source, tag: impl Tags) -> Result<Status> {
        self.run(call::receive(room, from, tag)).map(|(_, status)| status)
    }

    /// Sends and receives in whichever order lets both finish. With [`InPlace`](crate::InPlace), the
    /// data is what the room holds at first.
    ///
    /// ```
    /// flintmpi::launch(3, |world| {
    ///     let (before, after) = ((world.rank() + 2) % 3, (world.rank() + 1) % 3);
    ///     let mut token = world.rank();
    ///     world.send_receive((flintmpi::InPlace, after, 0), (&mut token, before, 0))?;
    ///     assert_eq!(token, before);
    ///     Ok(())
    /// });
    /// ```
    #[inline]
    pub fn send_receive<R: DataMut>(
        &self,
        outgoing: (impl Input<R::Item>, impl Destination, Tag),
        incoming: (R, impl Source, impl Tags),
    ) -> Result<Status> {
        self.run(call::send_receive(outgoing, incoming)).map(|(.., status)| status)
    }

    /// Receives a message that is exactly one value.
    ///
    /// ```
    /// let world = flintmpi::init()?;
    /// world.send(&(7_u8, 2.5), 0, 0)?;
    /// let (pair, _) = world.receive_value::<(u8, f64)>(0, 0)?;
    /// assert_eq!(pair, (7, 2.5));
    /// # Ok::<(), flintmpi::Error>(())
    /// ```
    #[inline]
    pub fn receive_value<T: Plain>(
        &self,
        from: impl Source,
        tag: impl Tags,
    ) -> Result<(T, Status)> {
        let mut value = blank::<T>();
        let status = self.receive(std::slice::from_mut(&mut value), from, tag)?;
        if status.len == 0 {
            let message = "no value arrived; use `receive` or `receive_vec` where that may happen";
            return Err(Error::new(ErrorClass::Count, message));
        }
        Ok((value, status))
    }

    /// Receives a message of any length. Other threads cannot take it in between.
    ///
    /// ```
    /// let world = flintmpi::init()?;
    /// world.send("any length", 0, 0)?;
    /// let (bytes, _) = world.receive_vec::<u8>(0, 0)?;
    /// assert_eq!(bytes, b"any length");
    /// assert_eq!(world.try_receive_vec::<u8>(0, 0)?, None);
    /// # Ok::<(), flintmpi::Error>(())
    /// ```
    pub fn receive_vec<T: Plain>(
        &self,
        from: impl Source,
        tag: impl Tags,
    ) -> Result<(Vec<T>, Status)> {
        let (from, tag) = (from.rank(self.core.size())?, tag.tag()?);
        let receive = || guarded(|| take(self.core.mprobe(from, tag)?));
        let outline = Outline::Messages(None, Some((from, tag)));
        watch::call(&self.core, outline, receive, |it| Seen::Done(it.2)).map(|it| (it.0, it.1))
    }

    /// Like [`receive_vec`](Self::receive_vec) if a message has begun to arrive, and else `None`.
    pub fn try_receive_vec<T: Plain>(
        &self,
        from: impl Source,
        tag: impl Tags,
    ) -> Result<Option<(Vec<T>, Status)>> {
        let (from, tag) = (from.rank(self.core.size())?, tag.tag()?);
        let receive = || guarded(|| self.core.improbe(from, tag)?.map(take).transpose());
        let see =
            |taken: &Option<Taken<T>>| taken.as_ref().map_or(Seen::Nothing, |it| Seen::Done(it.2));
        let taken =
            watch::call(&self.core, Outline::Messages(None, Some((from, tag))), receive, see)?;
        Ok(taken.map(|it| (it.0, it.1)))
    }

    /// Waits for a message, and leaves it to be received. The status counts items of `T`.
    ///
    /// ```
    /// let world = flintmpi::init()?;
    /// world.send(&[0_u16; 3], 0, 5)?;
    /// assert_eq!(world.probe::<u16>(0, flintmpi::Any)?.len, 3);
    /// # Ok::<(), flintmpi::Error>(())
    /// ```
    pub fn probe<T: Plain>(&self, from: impl Source, tag: impl Tags) -> Result<Status> {
        let (from, tag) = (from.rank(self.core.size())?, tag.tag()?);
        counted::<T>(
            Outline::Probe(from, tag)
                .perform(&self.core, || guarded(|| self.core.probe(from, tag)))?,
        )
    }

    /// Like [`probe`](Self::probe) if a message has begun to arrive, and else `None`.
    pub fn try_probe<T: Plain>(&self, from: impl Source, tag: impl Tags) -> Result<Option<Status>> {
        let (from, tag) = (from.rank(self.core.size())?, tag.tag()?);
        guarded(|| self.core.iprobe(from, tag))?.map(counted::<T>).transpose()
    }
}

fn counted<T: Plain>(status: core::Status) -> Result<Status> {
    whole_items(status, item_bytes::<T>()).map(Status::of::<T>)
}

/// A message's items, with its status in items and in bytes.
type Taken<T> = (Vec<T>, Status, core::Status);

/// Receives a claimed message. One that does not suit is received too, so that its sender goes on.
fn take<T: Plain>((message, found): (Option<Message>, core::Status)) -> Result<Taken<T>> {
    let Some(message) = message else { return Ok((Vec::new(), Status::NOTHING, found)) };
    let (mut items, status) = counted::<T>(found)
        .and_then(|status| Ok((room_for::<T>(status.len)?, status)))
        .inspect_err(|_| _ = message.recv(Buffer::EMPTY))?;
    let room = Span::of(std::ptr::slice_from_raw_parts(items.as_mut_ptr(), status.len));
    // SAFETY: the room is the vector's own. A receive of as many bytes initialises every field, and
    // settling makes them valid.
    unsafe {
        let received = message.recv(room.buffer())?;
        assert_eq!(received.bytes, found.bytes);
        Aftercare::of(room).settle(Ok(received))?;
        items.set_len(status.len);
    }
    Ok((items, status, found))
}

/// An empty vector with room for a length that a peer has named.
pub(super) fn room_for<T>(len: usize) -> Result<Vec<T>> {
    Ok(flint_core::room_for(len, "received items")?)
}
