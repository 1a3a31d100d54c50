//! The channels of a queue, and their buffers.
#![forbid(unsafe_code)]

use std::any::Any;
use std::marker::PhantomData;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use flint_core as core;

use crate::call::Aftercare;
use crate::guard::guarded;
use crate::{Error, ErrorClass, InPlace, Plain, Result, Status};

/// A channel that has not found its other end, and so cannot start. [`Queue`](crate::Queue) has an
/// example.
#[must_use = "a channel starts only after `matched`"]
pub struct Unmatched<B> {
    matched: core::Matched,
    channel: Channel<B>,
}

/// Names a matched send, receive or collective of one [`Queue`](crate::Queue), with the buffers `B`.
pub struct Channel<B> {
    queue: u64,
    index: usize,
    buffers: PhantomData<fn() -> B>,
}

/// The buffers of a [`Queue`](crate::Queue)'s channels, at a time when none is in flight.
pub struct Channels<'a>(pub(super) &'a mut Store);

/// The program never gets a reference to one, with which it could swap two queues' buffers.
pub(super) struct Store {
    queue: u64,
    all: Vec<(Box<dyn Any + Send>, Aftercare)>,
}

/// The buffers that a [`Channel`] can have. They are lent as slices, so their lengths stay.
///
/// | call | lent as |
/// | --- | --- |
/// | a send, a receive, a broadcast, a collective in place | `&mut [T]` |
/// | another collective | `(&mut [T], &mut [T])`, the input and the output |
/// | a barrier | `()` |
///
/// With the feature `cudarc`, `CudaSlice`s may take the vectors' places. They are lent as
/// `CudaViewMut`s, and each start first waits for the work on them.
#[diagnostic::on_unimplemented(
    message = "a channel cannot have the buffers `{Self}`",
    note = "pass each buffer as a `Vec`, and make a send and a receive two channels"
)]
pub trait Lend: sealed::Lend {}

pub(crate) mod sealed {
    pub trait Lend: Send + 'static {
        type Slices<'a>;

        const IS_ON_DEVICE: bool = false;

        fn slices(&mut self) -> Self::Slices<'_>;

        /// Waits for the work that a device has been given on the slices.
        fn finish_work(&mut self) -> crate::Result<()> {
            Ok(())
        }
    }
}

macro_rules! lend {
    ($($(<$item:ident>)? [$buffers:ty] as $slices:ty = |$this:pat_param| $lend:expr;)*) => {$(
        impl<$($item: Plain)?> Lend for $buffers {}

        impl<$($item: Plain)?> sealed::Lend for $buffers {
            type Slices<'a> = $slices;

            #[inline]
            fn slices(&mut self) -> Self::Slices<'_> {
                let $this = self;
                $lend
            }
        }
    )*};
}

lend! {
    [()] as () = |_| ();
    <T> [Vec<T>] as &'a mut [T] = |items| items;
    <T> [(Vec<T>, Status)] as &'a mut [T] = |(items, _)| items;
    <T> [(InPlace, Vec<T>)] as &'a mut [T] = |(_, items)| items;
    <T> [(Vec<T>, Vec<T>)] as (&'a mut [T], &'a mut [T]) = |(input, output)| (input, output);
}

impl<B> Unmatched<B> {
    pub(crate) fn new(matched: core::Matched, queue: u64, index: usize) -> Self {
        guarded(|| matched.begin_match());
        Self { matched, channel: Channel { queue, index, buffers: PhantomData } }
    }

    /// Blocks until the peer has made the other end. Make all channels first, so that the order of
    /// these calls does not matter.
    pub fn matched(self) -> Channel<B> {
        guarded(|| self.matched.wait_matched());
        self.channel
    }

    /// Whether [`matched`](Self::matched) would return at once.
    pub fn is_matched(&self) -> bool {
        guarded(|| self.matched.is_matched())
    }
}

impl<B> Channel<B> {
    #[inline]
    pub(crate) fn index_in(self, queue: u64) -> Result<usize> {
        let foreign = || Error::new(ErrorClass::Request, "the channel belongs to another queue");
        (self.queue == queue).then_some(self.index).ok_or_else(foreign)
    }
}

impl<B> Clone for Channel<B> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<B> Copy for Channel<B> {}

/// A number that no other queue has.
pub(crate) fn new_serial() -> u64 {
    static QUEUES: AtomicU64 = AtomicU64::new(0);
    QUEUES.fetch_add(1, Relaxed)
}

impl Store {
    pub(super) fn new() -> Self {
        Self { queue: new_serial(), all: Vec::new() }
    }

    /// Waits for the work that a device has been given on a channel's buffers.
    pub(super) fn finish_work<B: Lend>(&mut self, index: usize) -> Result<()> {
        self.all[index].0.downcast_mut::<B>().expect("the channel has this type").finish_work()
    }

    pub(super) fn serial(&self) -> u64 {
        self.queue
    }

    pub(super) fn add(&mut self, buffers: impl Lend, aftercare: Aftercare) {
        self.all.push((Box::new(buffers), aftercare));
    }

    /// Makes all that these channels have received valid, and gives the first error.
    pub(super) fn settle(&self, started: &[(usize, core::Matched)]) -> Result<()> {
        let settle = |(index, matched): &(usize, core::Matched)| {
            self.all[*index].1.settle(matched.outcome().map_err(Into::into)).map(drop)
        };
        started.iter().map(settle).fold(Ok(()), Result::and)
    }
}

impl Channels<'_> {
    /// A channel's buffers.
    ///
    /// # Panics
    /// If the channel belongs to another queue, or was made after this closure was enqueued.
    #[inline]
    #[track_caller]
    pub fn lend<B: Lend>(&mut self, channel: Channel<B>) -> B::Slices<'_> {
        let found = channel.index_in(self.0.queue).ok().and_then(|index| self.0.all.get_mut(index));
        let buffers = found.and_then(|(buffers, _)| buffers.downcast_mut::<B>());
        buffers
            .expect("the channel belongs to another queue, or is newer than the closure")
            .slices()
    }
}
