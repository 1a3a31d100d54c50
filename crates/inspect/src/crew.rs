//! How the inspectors of a job's ranks talk when they start and when they finish.

use std::sync::Arc;

use flint_core::{
    Arguments, Blocks, Buffer, Collective, Comm, Error, ErrorClass, Face, Rank, Result, SendMode,
    Tag,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A duplicate of the world.
pub struct Crew(Comm);

impl Crew {
    pub fn of(world: &Comm) -> Result<Self> {
        let crew = world.dup()?;
        crew.set_face(&(Arc::new(String::from("Flint's communicator for its reports")) as Face));
        Ok(Self(crew))
    }

    pub fn rank(&self) -> u32 {
        self.0.rank()
    }

    pub fn size(&self) -> u32 {
        self.0.size()
    }

    pub fn context(&self) -> u64 {
        self.0.id().0
    }

    pub fn barrier(&self) -> Result<()> {
        self.0.collective(Arguments::of(Collective::Barrier, Blocks::NONE, Blocks::NONE))
    }

    /// Gives each rank its item of `outgoing`, and returns each rank's item for this one.
    pub fn exchange<T: Serialize + DeserializeOwned>(&self, outgoing: &[T]) -> Result<Vec<T>> {
        let outgoing = Vec::from_iter(outgoing.iter().map(encode));
        let sizes = Vec::from_iter(outgoing.iter().map(Vec::len));
        let mut lens = vec![0_usize; sizes.len()];
        // SAFETY: the collective is over before either vector is used again.
        let [input, output] = [sizes.as_ptr(), lens.as_mut_ptr()].map(|first| unsafe {
            let all = Buffer::contiguous(first.cast(), size_of_val(&*sizes));
            Blocks::Even { all, count: self.size() }
        });
        self.0.collective(Arguments::of(Collective::Alltoall, input, output))?;

        let mut incoming = Vec::from_iter(lens.into_iter().map(|len| vec![0_u8; len]));
        // SAFETY: as above.
        let block = |first: *const u8, len| Ok(unsafe { Buffer::contiguous(first, len) });
        let input = Vec::from_iter(outgoing.iter().map(|it| block(it.as_ptr(), it.len())));
        let output = Vec::from_iter(incoming.iter_mut().map(|it| block(it.as_mut_ptr(), it.len())));
        let (mut input, mut output) = (input.into_iter(), output.into_iter());
        let (input, output) = (Blocks::Listed(&mut input), Blocks::Listed(&mut output));
        self.0.collective(Arguments::of(Collective::Alltoallv, input, output))?;
        incoming.iter().map(|bytes| decode(bytes)).collect()
    }

    /// Gives rank 0 each rank's item, and the others nothing.
    pub fn gather<T: Serialize + DeserializeOwned>(&self, own: T) -> Result<Option<Vec<T>>> {
        if self.rank() > 0 {
            return self.send(0, &own).map(|()| None);
        }
        let others = (1..self.size()).map(|rank| self.receive(rank));
        [Ok(own)].into_iter().chain(others).collect::<Result<_>>().map(Some)
    }

    pub fn send(&self, to: u32, item: &impl Serialize) -> Result<()> {
        let bytes = encode(item);
        // SAFETY: the send is complete when it returns.
        let buffer = unsafe { Buffer::contiguous(bytes.as_ptr(), bytes.len()) };
        self.0.send(buffer, Rank(to as i32), Tag(0), SendMode::Standard)
    }

    pub fn receive<T: DeserializeOwned>(&self, from: u32) -> Result<T> {
        let from = Rank(from as i32);
        let mut bytes = vec![0_u8; self.0.probe(from, Tag(0))?.bytes];
        // SAFETY: the receive is complete when it returns.
        let buffer = unsafe { Buffer::contiguous(bytes.as_mut_ptr(), bytes.len()) };
        self.0.recv(buffer, from, Tag(0))?;
        decode(&bytes)
    }
}

fn encode(item: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(item).expect("a vector has room for any item")
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(|_| {
        let message = "FLINT_CHECK, FLINT_PROFILE and FLINT_TRACE must be the same on all ranks";
        Error::new(ErrorClass::Other, message)
    })
}
