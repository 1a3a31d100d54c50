//! Where messages go, and where they came from.
#![forbid(unsafe_code)]

use flint_core::{self as core, Rank};

use crate::plain::item_bytes;
use crate::{Error, ErrorClass, Plain, Result};

/// Tells messages between two ranks apart. It is at most `i32::MAX`.
pub type Tag = u32;

/// Matches every sender, or every tag.
///
/// ```
/// use flintmpi::Any;
///
/// let world = flintmpi::init()?;
/// world.send(&1.5, 0, 42)?;
/// let (value, status) = world.receive_value::<f64>(Any, Any)?;
/// assert_eq!((value, status.source, status.tag), (1.5, 0, 42));
/// # Ok::<(), flintmpi::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Any;

/// Whom a receive accepts: a [`Destination`], or [`Any`].
#[diagnostic::on_unimplemented(note = "a sender is a `usize`, an `Option<usize>` or `Any`")]
pub trait Source: Copy {
    #[doc(hidden)]
    fn rank(self, size: u32) -> Result<Rank>;
}

/// A rank, as a `usize` or an `Option<usize>`. With `None`, as beyond the border of a
/// [`Grid`](crate::Grid), a send or a receive does nothing, and is complete at once.
#[diagnostic::on_unimplemented(note = "a destination is a `usize` or an `Option<usize>`")]
pub trait Destination: Source {}

/// Which tags a receive accepts: one [`Tag`], or [`Any`].
#[diagnostic::on_unimplemented(note = "a tag is a `u32` or `Any`")]
pub trait Tags: Copy {
    #[doc(hidden)]
    fn tag(self) -> Result<core::Tag>;
}

impl Destination for usize {}
impl Source for usize {
    #[inline(always)]
    fn rank(self, size: u32) -> Result<Rank> {
        Ok(Rank(checked_rank("rank", self, size)? as i32))
    }
}

impl Destination for Option<usize> {}
impl Source for Option<usize> {
    #[inline(always)]
    fn rank(self, size: u32) -> Result<Rank> {
        self.map_or(Ok(Rank::NULL), |rank| rank.rank(size))
    }
}

impl Source for Any {
    #[inline(always)]
    fn rank(self, _: u32) -> Result<Rank> {
        Ok(Rank::ANY)
    }
}

impl Tags for Tag {
    #[inline(always)]
    fn tag(self) -> Result<core::Tag> {
        #[cold]
        fn too_large(tag: Tag) -> Error {
            Error::new(ErrorClass::Tag, format!("tag is {tag}, but the largest is {}", i32::MAX))
        }
        i32::try_from(self).map(core::Tag).map_err(|_| too_large(self))
    }
}

impl Tags for Any {
    #[inline(always)]
    fn tag(self) -> Result<core::Tag> {
        Ok(core::Tag::ANY)
    }
}

/// `name` says what the rank is to the caller.
#[inline(always)]
pub(crate) fn checked_rank(name: &str, rank: usize, size: u32) -> Result<u32> {
    #[cold]
    fn outside(name: &str, rank: usize, size: u32) -> Error {
        let class = if name == "root" { ErrorClass::Root } else { ErrorClass::Rank };
        Error::new(class, format!("{name} is {rank}, but must be below the group's size, {size}"))
    }
    if rank < size as usize { Ok(rank as u32) } else { Err(outside(name, rank, size)) }
}

/// The root of a collective. Pass a plain rank, but in the root's own group of an
/// [intercommunicator](crate::Comm::link).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    /// This rank, which in an intercommunicator is one of the remote group.
    Rank(usize),
    /// The caller, in an intercommunicator.
    Here,
    /// Another rank of the caller's group, in an intercommunicator.
    Elsewhere,
}

impl From<usize> for Root {
    #[inline(always)]
    fn from(rank: usize) -> Self {
        Self::Rank(rank)
    }
}

/// What a receive or a probe found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Status {
    /// The sender's rank.
    pub source: usize,
    /// The message's tag.
    pub tag: Tag,
    /// How many items the message has.
    pub len: usize,
}

impl Status {
    /// The status of a receive that was cancelled, or whose sender was `None`.
    pub const NOTHING: Self = Self { source: usize::MAX, tag: Tag::MAX, len: 0 };

    #[inline(always)]
    pub(crate) fn of<T: Plain>(status: core::Status) -> Self {
        let source = usize::try_from(status.source.0).unwrap_or(usize::MAX);
        Self { source, tag: status.tag.0 as Tag, len: status.bytes / item_bytes::<T>() }
    }
}

/// Fails unless a message is a whole number of items of `unit` bytes.
#[inline(always)]
pub(crate) fn whole_items(status: core::Status, unit: usize) -> Result<core::Status> {
    #[cold]
    fn ragged(core::Status { source, tag, bytes, .. }: core::Status, unit: usize) -> Error {
        let message = format!(
            "rank {} sent {bytes} bytes with tag {}, which is no whole number of items of {unit} \
             bytes; check that both ranks use the same type",
            source.0, tag.0
        );
        Error::new(ErrorClass::Type, message)
    }
    if is_multiple(status.bytes, unit) { Ok(status) } else { Err(ragged(status, unit)) }
}

/// Requests do not know their unit at compile time, and a division is slow.
#[inline(always)]
pub(crate) fn is_multiple(bytes: usize, unit: usize) -> bool {
    if unit & (unit - 1) == 0 { bytes & (unit - 1) == 0 } else { bytes.is_multiple_of(unit) }
}
