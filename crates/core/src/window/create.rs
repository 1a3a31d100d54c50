//! Making a window: the members tell each other what they bring, and map what they can.
//!
//! The first member on each host reserves one block, for the controls and any allocated memory.

use std::io;
use std::sync::Arc;

use flint_os::{BiasedLock, page_size};

use super::attached::Attached;
use super::control::{Controls, SPACING};
use super::memory::View;
use super::{Flavor, Member, Part, Site, Window, exchange, hints, memory};
use crate::{Arguments, Blocks, Buffer, Collective, Comm, Error, ErrorClass, Info, Result, fault};

/// In place of an offset, or of a window's number.
const ABSENT: u64 = u64::MAX;

/// What a process brings to a window.
#[derive(Clone, Copy)]
pub enum Memory {
    /// Its own: an address and a number of bytes.
    Given(usize, usize),
    /// So many new zero bytes.
    Allocated(usize),
    /// Likewise, right behind those of the rank before. All members are on one host.
    Shared(usize),
    /// What it will [`attach`](Window::attach).
    Dynamic,
}

/// What each member tells all others.
#[derive(Clone, Copy)]
struct Offer {
    size: usize,
    unit: usize,
    /// Where given memory lies in the arena's file, if it is shareable.
    offset: u64,
    alignment: usize,
    /// Whether shared memory need not be contiguous.
    may_be_apart: bool,
}

/// Where things lie in a host's block.
struct Plan {
    /// The ranks on this host, and the offsets of their allocated memory. An empty part has one
    /// only in contiguous memory.
    seats: Vec<(u32, Option<usize>)>,
    len: usize,
    alignment: usize,
}

impl Offer {
    /// That of a member whose arguments are bad. No other has the unit 0.
    const DECLINED: Self =
        Self { size: 0, unit: 0, offset: ABSENT, alignment: 1, may_be_apart: false };

    fn encode(self) -> [u64; 5] {
        let Self { size, unit, offset, alignment, may_be_apart } = self;
        [size as u64, unit as u64, offset, alignment as u64, may_be_apart.into()]
    }

    fn decode([size, unit, offset, alignment, may_be_apart]: [u64; 5]) -> Self {
        let [size, unit, alignment] = [size, unit, alignment].map(|word| word as usize);
        Self { size, unit, offset, alignment, may_be_apart: may_be_apart != 0 }
    }

    /// Whether a near origin needs no messages.
    fn is_mappable(&self, flavor: Flavor) -> bool {
        matches!(flavor, Flavor::Allocated | Flavor::Shared)
            || self.size == 0
            || self.offset != ABSENT
    }
}

impl Plan {
    /// A block that would overflow gets the greatest length, which nobody grants.
    fn new(comm: &Comm, flavor: Flavor, offers: &[Offer]) -> Self {
        let runtime = comm.lane.runtime;
        let near = (0..).zip(comm.group().processes()).filter(|it| runtime.is_near(it.1));
        let mut seats: Vec<_> = near.map(|(rank, _)| (rank, None)).collect();
        let (mut len, mut widest) = (seats.len() * Controls::stride(comm.size()), 1);
        if matches!(flavor, Flavor::Allocated | Flavor::Shared) {
            let is_apart = flavor == Flavor::Allocated || offers.iter().all(|it| it.may_be_apart);
            let total = offers.iter().fold(0usize, |sum, it| sum.saturating_add(it.size));
            let mut is_first = true;
            for (rank, offset) in &mut seats {
                let Offer { size, alignment, .. } = offers[*rank as usize];
                if is_apart || is_first {
                    // On pages of its own, memory lies near the CPU that touches it first.
                    let is_large = if is_apart { size } else { total } >= page_size();
                    let alignment = alignment.max(if is_large { page_size() } else { SPACING });
                    len = len.checked_next_multiple_of(alignment).unwrap_or(usize::MAX);
                    widest = widest.max(alignment);
                }
                *offset = (size > 0 || !is_apart).then_some(len);
                (len, is_first) = (len.saturating_add(size), is_first && size == 0);
            }
        }
        Self { seats, len, alignment: widest }
    }
}

impl Window {
    /// A window of the members of `parent`, all of whom call this with one kind of memory.
    /// Displacements in this member's memory count steps of `unit` bytes.
    ///
    /// # Safety
    /// Given memory stays valid until the window is dropped, and this process uses it only as the
    /// rules of one-sided communication allow.
    pub unsafe fn new(parent: &Comm, memory: Memory, unit: usize, info: &Info) -> Result<Self> {
        let (flavor, address, size) = match memory {
            Memory::Given(address, size) => (Flavor::Created, address, size),
            Memory::Allocated(size) => (Flavor::Allocated, 0, size),
            Memory::Shared(size) => (Flavor::Shared, 0, size),
            Memory::Dynamic => (Flavor::Dynamic, 0, isize::MAX as usize),
        };
        require_suitable(parent, flavor)?;
        let decline = |_: &Error| Self::decline(parent);
        let offset = match flavor {
            Flavor::Created => memory::offset_of(host_memory(address, size).inspect_err(decline)?),
            _ => None,
        };
        let (alignment, may_be_apart) =
            (hints::alignment(info).inspect_err(decline)?, info.parse(hints::APART) == Some(true));
        let offer = Offer { size, unit, offset: offset.unwrap_or(ABSENT), alignment, may_be_apart };
        let offers: Vec<_> =
            gather(parent, offer.encode())?.into_iter().map(Offer::decode).collect();
        if let Some(rank) = offers.iter().position(|it| it.unit == Offer::DECLINED.unit) {
            let message = format!("rank {rank} has passed a bad argument for the window");
            return Err(Error::new(ErrorClass::Arg, message));
        }
        let window = Self::assemble(parent, flavor, address, &offers)?;
        window.set_hints(info);
        Ok(window)
    }

    /// Stands for [`new`](Self::new) on a member whose arguments are bad, so that all members fail.
    pub fn decline(parent: &Comm) {
        if !parent.is_inter() {
            // The caller has a failure to report already.
            _ = gather(parent, Offer::DECLINED.encode());
        }
    }

    fn assemble(parent: &Comm, flavor: Flavor, address: usize, offers: &[Offer]) -> Result<Self> {
        let (runtime, rank) = (parent.lane.runtime, parent.rank());
        let needs_messages = !runtime.is_on_one_host(parent.group())
            || flavor == Flavor::Dynamic
            || offers.len() > 1 && fault::is_tolerated()
            || offers.len() > 1 && !offers.iter().all(|offer| offer.is_mappable(flavor));
        let plan = Plan::new(parent, flavor, offers);
        let leader = plan.seats[0].0;
        let stream = needs_messages.then(|| exchange::stream(runtime)).transpose();
        let block = (rank == leader).then(|| runtime.arena.segment().reserve(plan.len)).transpose();
        let ready =
            stream.and_then(|stream| Ok((stream, block.map_err(|it| no_memory(&plan, it))?)));
        let ((stream, block), offsets) =
            agree(parent, ready, |(_, block)| block.as_ref().map_or(0, |it| it.offset()))?;
        let comm = match &stream {
            Some(_) => parent.with_stream(stream.as_ref())?,
            None => parent.dup_without_streams()?,
        };

        comm.share_fate();

        let mapped = map(parent, (flavor, address), offers, &plan, offsets[leader as usize]);
        let window = mapped.map_err(|it| no_memory(&plan, it)).map(|(members, controls, views)| {
            let own = members[rank as usize].part;
            let attached = (flavor == Flavor::Dynamic).then(Attached::default);
            let site = Arc::new(Site { comm, controls, block, own, attached });
            Self {
                members,
                epoch: 0.into(),
                number: needs_messages.then(|| exchange::enter(&site)),
                quick_calls: 0.into(),
                site,
                epochs: BiasedLock::new(Default::default()),
                is_closed: false.into(),
                flavor,
                hints: Default::default(),
                _views: views,
                listings: BiasedLock::new(Vec::new()),
            }
        });
        let (mut window, numbers) = agree(parent, window, |it| it.number.unwrap_or(0).into())?;
        window.members.iter_mut().zip(numbers).for_each(|(member, it)| member.number = it as u32);
        Ok(window)
    }

    /// Opens `size` bytes at `address` to the members of a dynamic window, for whom that address is
    /// the displacement.
    ///
    /// # Safety
    /// As for [`new`](Self::new), until the memory is [detached](Self::detach).
    pub unsafe fn attach(&self, address: usize, size: usize) -> Result<()> {
        self.attached()?.add(host_memory(address, size)?, &self.site.controls.own().listing)
    }
}

fn require_suitable(parent: &Comm, flavor: Flavor) -> Result<()> {
    if parent.is_inter() {
        return Err(Error::new(
            ErrorClass::Comm,
            "comm is an intercommunicator, which has no windows",
        ));
    }
    if flavor == Flavor::Shared && !parent.lane.runtime.is_on_one_host(parent.group()) {
        let message = "comm has members that share no memory; split it by MPI_COMM_TYPE_SHARED";
        return Err(Error::new(ErrorClass::RmaShared, message));
    }
    Ok(())
}

/// The addresses of memory that the application opens.
fn host_memory(address: usize, size: usize) -> Result<std::ops::Range<usize>> {
    let refuse = |class, complaint| Error::new(class, format!("base is {address:#x}, {complaint}"));
    let end = address
        .checked_add(size)
        .ok_or_else(|| refuse(ErrorClass::Size, "and its end overflows"))?;
    // SAFETY: the buffer is only asked where it lies.
    let buffer = unsafe { Buffer::contiguous(std::ptr::with_exposed_provenance(address), size) };
    if buffer.located()?.is_on_device() {
        let complaint = "which is device memory; a window lies in host memory";
        return Err(refuse(ErrorClass::UnsupportedOperation, complaint));
    }
    Ok(address..end)
}

/// Maps the host's block at `offset`, and the near members' shareable memory.
fn map(
    comm: &Comm,
    (flavor, own_address): (Flavor, usize),
    offers: &[Offer],
    plan: &Plan,
    offset: u64,
) -> io::Result<(Box<[Member]>, Controls, Vec<View>)> {
    let segment = comm.lane.runtime.arena.segment();
    let (block, mut views) = (segment.view(offset, plan.len, plan.alignment)?, Vec::new());
    let far = |&Offer { size, unit, .. }| Member {
        part: Part { address: 0, size, unit },
        is_direct: false,
        epoch: 0.into(),
        seat: None,
        number: 0,
        starts: 0.into(),
    };
    let mut members: Box<[_]> = offers.iter().map(far).collect();
    for (seat, &(rank, start)) in (0..).zip(&plan.seats) {
        let (offer, member) = (&offers[rank as usize], &mut members[rank as usize]);
        let address = match flavor {
            Flavor::Allocated | Flavor::Shared => {
                Some(start.map_or(0, |start| block.start().expose_provenance() + start))
            }
            Flavor::Created if rank == comm.rank() => Some(own_address),
            Flavor::Created if offer.size == 0 => Some(0),
            Flavor::Created if offer.offset != ABSENT => {
                views.push(View::of(segment, offer.offset, offer.size)?);
                views.last().map(View::address)
            }
            Flavor::Created | Flavor::Dynamic => None,
        };
        // A rank that may die must hold no lock in another's controls.
        if rank == comm.rank() || !fault::is_tolerated() {
            (member.seat, member.is_direct) = (Some(seat), address.is_some());
        }
        member.part.address = address.unwrap_or(0);
    }
    let own_seat = members[comm.rank() as usize].seat.expect("a process is near itself");
    let controls = Controls::new(block, comm.size(), own_seat);
    if members.iter().any(|member| member.seat.is_none()) {
        controls.own().epochs.expect_guests();
    }
    Ok((members, controls, views))
}

/// Fails on all members if any has failed, and else gives each member's word.
fn agree<T>(comm: &Comm, own: Result<T>, word: impl FnOnce(&T) -> u64) -> Result<(T, Vec<u64>)> {
    let words = gather(comm, [own.as_ref().map_or(ABSENT, word)])?.into_flattened();
    match (own?, words.iter().position(|&word| word == ABSENT)) {
        (own, None) => Ok((own, words)),
        (_, Some(rank)) => {
            Err(Error::new(ErrorClass::NoMem, format!("rank {rank} has no room for the window")))
        }
    }
}

fn gather<const N: usize>(comm: &Comm, own: [u64; N]) -> Result<Vec<[u64; N]>> {
    let mut words = vec![own; comm.size() as usize];
    // SAFETY: these are the bytes of `words`, which is not used until the call returns.
    let all = unsafe { Buffer::contiguous(words.as_mut_ptr().cast(), size_of_val(&*words)) };
    let all = Blocks::Even { all, count: comm.size() };
    let gather = Arguments::of(Collective::Allgather, Blocks::NONE, all);
    comm.collective(Arguments { in_place: true, ..gather }).map(|()| words)
}

fn no_memory(plan: &Plan, cause: io::Error) -> Error {
    let message =
        format!("cannot have {} bytes of shared memory for the window: {cause}", plan.len);
    Error::new(ErrorClass::NoMem, message)
}
