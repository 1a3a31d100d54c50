//! What every way of moving frames offers.

use std::os::fd::{BorrowedFd, RawFd};
use std::ptr::NonNull;

use crate::Frame;

/// A carrier's number for a peer. They count up from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Route(pub u32);

/// How a peer names memory that was [exposed](Carrier::expose).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    /// Of the first byte: its address or its offset, as the carrier needs.
    pub address: u64,
    /// No two live exposures of a carrier have the same.
    pub key: u64,
}

/// What a [poll](Carrier::poll) finds.
pub enum Event {
    /// A frame from anyone at all. Give it to [`Carrier::recycle`] some day.
    Arrived(Frame),
    /// The [read](Carrier::read) with this token has all its bytes.
    Read(u64),
    /// A send or a read is lost, or the carrier itself is if there is no route.
    Failed(Option<Route>, Error),
}

/// How to wait for a carrier's next work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rest {
    /// Poll again.
    NotYet,
    /// Until this descriptor, which lives as long as the carrier, is readable.
    Until(RawFd),
    /// Nothing will tell: poll at intervals.
    Briefly,
}

impl Rest {
    /// The descriptor to wait for, if there is one. Use it only while its carrier lives.
    pub fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        // SAFETY: a carrier keeps it open, and a process never closes a carrier that it waits for.
        if let Self::Until(fd) = *self { Some(unsafe { BorrowedFd::borrow_raw(fd) }) } else { None }
    }
}

/// A failure, worded for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(pub String);

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// One process's end of a network. No call blocks, and all progress is made in calls.
pub trait Carrier: Send {
    /// What a peer needs to reach this end.
    fn address(&self) -> &[u8];

    /// The route to another end's [`address`](Self::address). It connects at its first use.
    fn admit(&mut self, address: &[u8]) -> Result<Route, Error>;

    /// An empty frame of at least [`Frame::CAPACITY`], which any peer can receive when it is full.
    /// The latest recycled one comes first, as it is warm.
    fn frame(&mut self) -> Result<Frame, Error>;

    /// Takes back a frame that this carrier has given out.
    fn recycle(&mut self, frame: Frame);

    /// Sends a frame, or gives it back unchanged if there is no room or no connection yet.
    fn try_send(&mut self, to: Route, frame: Frame) -> Result<Option<Frame>, Error>;

    /// Makes progress, and appends what has happened.
    fn poll(&mut self, events: &mut Vec<Event>);

    /// Lets peers read these bytes until [`conceal`](Self::conceal). `None` if that is impossible.
    ///
    /// # Safety
    /// The bytes stay mapped so long.
    unsafe fn expose(&mut self, bytes: NonNull<[u8]>) -> Option<Location>;

    /// Ends an exposure.
    fn conceal(&mut self, location: Location);

    /// Starts to fill `room`, of any length, from a peer's exposed bytes, or says that it cannot.
    /// The carrier keeps no hold on `room` after the read's [`Event`].
    ///
    /// # Safety
    /// `room` is the carrier's until that event.
    unsafe fn read(
        &mut self,
        from: Route,
        source: Location,
        room: NonNull<[u8]>,
        token: u64,
    ) -> bool;

    /// Fewer bytes than this are quicker in frames than by a read, which must first be offered.
    fn least_read(&self) -> usize {
        Frame::CAPACITY
    }

    /// Call this after a poll that found nothing, and before a sleep.
    fn rest(&mut self) -> Rest;
}
