//! What it takes to write to a process.
#![forbid(unsafe_code)]

use flint_net::Error;

use crate::port::PROCESSES;

/// Rises with every change to frames, cards, records or the choice of collective algorithms.
pub const WIRE_VERSION: u32 = 1;

/// What the ranks of a job share, and tell only those who may write to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Secret {
    /// Random, and part of each rank's name.
    pub job: u64,
    /// Random. Frames without it are dropped.
    pub key: u64,
}

/// A kind of carrier. Where two processes have several in common, they use the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Medium {
    /// Sockets within one machine.
    Local,
    /// libfabric.
    Fabric,
}

/// A process's name, its job's key, and its address on each of its carriers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Card {
    pub name: u64,
    pub key: u64,
    pub addresses: Vec<(Medium, Vec<u8>)>,
}

impl Secret {
    /// The name by which all jobs know a rank of this one.
    pub(crate) fn name(self, rank: u32) -> u64 {
        self.job.wrapping_mul(PROCESSES.into()) | u64::from(rank)
    }

    /// The rank behind a name, if that is of this job.
    pub(crate) fn rank(self, name: u64) -> Option<u32> {
        u32::try_from(name ^ self.name(0)).ok().filter(|&rank| rank < PROCESSES)
    }
}

/// Refuses a peer that speaks another version.
pub fn check_wire_version(theirs: u32) -> Result<(), Error> {
    if theirs == WIRE_VERSION {
        return Ok(());
    }
    Err(Error(format!(
        "this Flint has wire version {WIRE_VERSION} and the other process has version {theirs}; \
         use the same release of Flint on all hosts"
    )))
}

impl Card {
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = Vec::from(WIRE_VERSION.to_le_bytes());
        bytes.extend([self.name, self.key].map(u64::to_le_bytes).as_flattened());
        for (medium, address) in &self.addresses {
            bytes.push(*medium as u8);
            bytes.extend((address.len() as u16).to_le_bytes());
            bytes.extend(address);
        }
        bytes
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, Error> {
        let damaged = || Error("the address of the other process is damaged".into());
        let (version, rest) = bytes.split_first_chunk().ok_or_else(damaged)?;
        check_wire_version(u32::from_le_bytes(*version))?;
        Self::decode_fields(rest).ok_or_else(damaged)
    }

    fn decode_fields(bytes: &[u8]) -> Option<Self> {
        let (name, rest) = bytes.split_first_chunk()?;
        let (key, mut rest) = rest.split_first_chunk()?;
        let mut addresses = Vec::new();
        while let Some((&medium, entry)) = rest.split_first() {
            let medium = *[Medium::Local, Medium::Fabric].get(usize::from(medium))?;
            let (len, entry) = entry.split_first_chunk()?;
            let (address, after) = entry.split_at_checked(u16::from_le_bytes(*len).into())?;
            addresses.push((medium, address.to_vec()));
            rest = after;
        }
        Some(Self { name: u64::from_le_bytes(*name), key: u64::from_le_bytes(*key), addresses })
    }
}
