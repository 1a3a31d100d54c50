//! The calls that the carrier makes on an endpoint, one for one as libfabric has them. The strict
//! mode slips in here, so that it checks the very code that runs on hardware.

use std::ffi::c_int;
use std::ptr::NonNull;

use super::abi::{Any, fi_context2, fi_cq_msg_entry};
use crate::{Error, Location, Rest};

/// What a provider demands, and its limits.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// The `FI_MR_` bits.
    pub registration: c_int,
    pub key_size: usize,
    /// Of one message or read.
    pub longest: usize,
    pub inject_size: usize,
    /// How many sends and reads may be under way.
    pub transmits: usize,
    /// How many receives may be posted.
    pub receives: usize,
}

impl Rules {
    pub fn demands(&self, mode: c_int) -> bool {
        self.registration & mode != 0
    }
}

/// A registration, which must be given to [`Nic::deregister`] before its memory goes.
pub struct Region(pub Any);

/// The local side of an operation. The provider owns the bytes and the context until it completes.
#[derive(Clone, Copy)]
pub struct Transfer {
    pub bytes: NonNull<[u8]>,
    pub descriptor: Any,
    pub context: *mut fi_context2,
}

/// Whether the provider took an operation. If not, try again after reading completions.
pub type Taken = Result<bool, Error>;

/// What the completion queue held.
pub enum Reaped {
    /// So many entries, perhaps none.
    Done(usize),
    /// An operation, if the context is one's, or else the endpoint.
    Failed(*mut fi_context2, Error),
}

/// An enabled endpoint, with its address vector and its completion queue.
///
/// The unsafe methods ask that memory, descriptors and contexts stay valid as libfabric's do.
pub trait Nic {
    fn rules(&self) -> Rules;

    /// The number of the peer with this name, which is as long as the endpoint's own.
    fn insert(&mut self, name: &[u8]) -> Result<u64, Error>;

    unsafe fn register(
        &mut self,
        bytes: NonNull<[u8]>,
        access: u64,
        key: u64,
    ) -> Result<Region, Error>;

    /// Binds a region to the endpoint.
    fn bind(&mut self, region: &Region) -> Result<(), Error>;

    fn enable(&mut self, region: &Region) -> Result<(), Error>;

    fn key(&self, region: &Region) -> u64;

    fn descriptor(&self, region: &Region) -> Any;

    fn deregister(&mut self, region: Region);

    fn inject(&mut self, to: u64, bytes: &[u8]) -> Taken;

    unsafe fn send(&mut self, to: u64, transfer: Transfer) -> Taken;

    unsafe fn receive(&mut self, transfer: Transfer) -> Taken;

    unsafe fn read(&mut self, from: u64, source: Location, transfer: Transfer) -> Taken;

    fn reap(&mut self, entries: &mut [fi_cq_msg_entry]) -> Reaped;

    fn rest(&mut self) -> Rest;

    /// Abandons all operations. From now on regions are only closed.
    fn halt(&mut self);
}
