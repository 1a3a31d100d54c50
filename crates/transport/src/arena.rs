//! The memory that the ranks of one job share on one host.
//!
//! A fixed part (the job, each process, the registry, each lane's inboxes, the chunks) is followed by a
//! heap from which anyone takes rings, tickets and boards and which never shrinks. Untouched pages cost nothing.

use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::ptr::NonNull;
use std::sync::OnceLock;

use flint_os::hardware::Unit;
use flint_os::limits::OUT_OF_MEMORY;
use flint_os::process::{Identity, random_word};
use flint_os::sync::Ordering::{AcqRel, Acquire, Relaxed, Release};
use flint_os::sync::{AtomicU32, AtomicU64, back_off};
use flint_os::{LaneBell, Segment, Shared, Switchboard, cpus, life};

use crate::network::{Charter, Network, Secret};
use crate::port::{self, LANES, PROCESSES};
use crate::registry::{Registry, body_budget};
use crate::ring::Geometry;
use crate::stock::{Region, Size, Stock};

/// Where a process runs: a word for each kind of hardware unit.
pub type PlaceWords = [u32; Unit::ALL.len()];

/// Processors fetch lines in pairs, so words with different writers lie this far apart.
pub(crate) const SPACING: usize = 128;

/// In an inbox, beside the offset of a ring: the network has mail for the lane.
pub(crate) const HAS_MAIL: u64 = 1;
/// In place of a seat.
const ABSENT: u32 = u32::MAX;

/// Room for tickets: 16 million for the host, and another million for each rank.
const TICKET_BYTES: usize = 256 << 20;
const TICKET_BYTES_PER_RANK: usize = 16 << 20;
/// Room for narrow links, beside a link between all twins of the furnished lanes.
const NARROW_LINKS_PER_RANK: usize = 4096;
/// Room for the control words of about 8 links to each far rank.
const FAR_BYTES_PER_PEER: usize = 6 << 10;

#[repr(C, align(128))]
pub(crate) struct Apart<T>(pub T);

#[repr(C, align(128))]
struct Job {
    /// The offset of the docket, or 0. Onlookers find it here, in the first word.
    docket: AtomicU64,
    heap_used: AtomicU64,
    joined: AtomicU32,
    leaving: AtomicU32,
    /// Zero until it is drawn.
    secret: [AtomicU64; 2],
    /// The union of the ranks' affinity masks.
    cpus: [AtomicU64; cpus::LIMIT / 64],
}

/// Never written after start-up.
#[repr(C, align(128))]
struct Constants {
    raised: AtomicU64,
    never_armed: Switchboard,
}

#[repr(C, align(128))]
struct Process {
    doorbell: Switchboard,
    identity: [AtomicU64; 3],
    place: [AtomicU32; Unit::ALL.len()],
    /// Rises once `place` is written.
    is_placed: AtomicU32,
    /// Its PID namespace, or 0 if that is not known.
    namespace: AtomicU64,
    /// 1 while others may depend on it.
    presence: AtomicU32,
}

/// The inboxes of one lane lie together, so that unused lanes cost no pages.
#[repr(C, align(128))]
struct Inbox(AtomicU64);

// SAFETY: `repr(C)` atomics only.
unsafe impl Shared for Job {}
// SAFETY: `repr(C)` atomics only.
unsafe impl Shared for Constants {}
// SAFETY: `repr(C)` atomics only.
unsafe impl Shared for Process {}
// SAFETY: an atomic.
unsafe impl Shared for Inbox {}

/// Which ranks of a job share an arena.
#[derive(Clone)]
pub struct Roster {
    /// By rank, its place among the members or `ABSENT`. None are listed if the whole job is here.
    seats: Option<Box<[u32]>>,
    members: u32,
}

/// One process's view of the shared memory. Its methods name processes by their ranks in the job.
pub struct Arena {
    segment: Segment,
    rank: u32,
    roster: Roster,
    /// How many have joined, once it is known that the others never will.
    only_present: OnceLock<u32>,
    regions: [Region; 2],
    cpus_per_rank: OnceLock<u32>,
    network: OnceLock<Network>,
}

impl From<u32> for Roster {
    /// All ranks of a job of this size.
    fn from(members: u32) -> Self {
        Self { seats: None, members }
    }
}

impl FromIterator<bool> for Roster {
    /// The ranks for which the item is true.
    fn from_iter<I: IntoIterator<Item = bool>>(are_members: I) -> Self {
        let mut members = 0;
        let seat = |is_member: bool| {
            members += u32::from(is_member);
            if is_member { members - 1 } else { ABSENT }
        };
        let seats: Box<[u32]> = are_members.into_iter().map(seat).collect();
        Self { seats: Some(seats).filter(|seats| seats.len() > members as usize), members }
    }
}

impl Roster {
    #[inline(always)]
    fn seat(&self, rank: u32) -> Option<u32> {
        let seat = self.seats.as_ref().map_or(Some(rank), |it| it.get(rank as usize).copied());
        seat.filter(|&seat| seat < self.members)
    }

    fn job_size(&self) -> u32 {
        self.seats.as_ref().map_or(self.members, |seats| seats.len() as u32)
    }
}

impl Arena {
    /// Makes the arena, as the first to come. The others [`join`](Self::join) it.
    pub fn create(rank: u32, roster: impl Into<Roster>) -> io::Result<(Self, OwnedFd)> {
        let roster = roster.into();
        let (ranks, job_size) = (roster.members, roster.job_size());
        if job_size > PROCESSES {
            let message = format!("{job_size} ranks exceed the limit of {PROCESSES}");
            return Err(io::Error::other(message));
        }
        let (count, wide) = (ranks as usize, Geometry::for_job(ranks));
        let rings = port::furnished_lanes(ranks) * count * wide.footprint()
            + NARROW_LINKS_PER_RANK.min(LANES * count) * wide.narrowed().footprint()
            + (job_size - ranks) as usize * FAR_BYTES_PER_PEER;
        let heap = TICKET_BYTES + count * (TICKET_BYTES_PER_RANK + rings) + body_budget(ranks);
        let len = regions(ranks)[1].end() + heap;
        let (segment, file) = Segment::create(len).map_err(|error| {
            io::Error::other(format!(
                "cannot reserve {} MB of address space for shared memory: {error}",
                len >> 20
            ))
        })?;
        Ok((Self::found(segment, rank, roster)?, file))
    }

    /// Backs what is used with no further ado. Chunks and the heap are backed as they are taken.
    fn found(segment: Segment, rank: u32, roster: Roster) -> io::Result<Self> {
        segment.back(0, inbox_offset(roster.members, LANES, 0))?;
        regions(roster.members).iter().try_for_each(|region| region.back_words(&segment))?;
        Self::enter(segment, rank, roster)
    }

    /// Maps the arena that another rank made.
    pub fn join(file: BorrowedFd<'_>, rank: u32, roster: impl Into<Roster>) -> io::Result<Self> {
        Self::enter(Segment::map(file)?, rank, roster.into())
    }

    fn enter(segment: Segment, rank: u32, roster: Roster) -> io::Result<Self> {
        let (only_present, cpus_per_rank, network) = Default::default();
        let regions = regions(roster.members);
        let arena = Self { segment, rank, roster, only_present, regions, cpus_per_rank, network };
        let Identity { pid, token_address, token } = Identity::own()?;
        // Peers read these only after a record from this process, or a barrier.
        for (word, value) in arena.process(rank).identity.iter().zip([pid, token_address, token]) {
            word.store(value, Relaxed);
        }
        arena.process(rank).namespace.store(life::namespace(), Release);
        for cpu in cpus::allowed() {
            arena.job().cpus[cpu / 64].fetch_or(1 << (cpu % 64), Relaxed);
        }
        arena.job().joined.fetch_add(1, Release);
        Ok(arena)
    }

    /// This process's rank.
    pub fn rank(&self) -> u32 {
        self.rank
    }

    /// The number of processes that it has room for.
    pub fn ranks(&self) -> u32 {
        self.roster.members
    }

    /// The number of ranks on all hosts.
    pub fn job_size(&self) -> u32 {
        self.roster.job_size()
    }

    /// Whether a process shares the arena, or will.
    pub fn has(&self, process: u32) -> bool {
        self.roster.seat(process).is_some()
            && (self.only_present.get().is_none() || self.identity(process).pid != 0)
    }

    /// Gives up on the members that have not joined. Call it only when no more will.
    pub fn close_to_absent(&self) {
        self.only_present.get_or_init(|| self.job().joined.load(Acquire));
    }

    fn present(&self) -> u32 {
        self.only_present.get().copied().unwrap_or(self.roster.members)
    }

    /// Random words, which are the same for all who share the arena.
    pub fn secret(&self) -> io::Result<Secret> {
        let draw = |word: &AtomicU64| -> io::Result<u64> {
            let fresh = random_word()?.max(1);
            Ok(word.compare_exchange(0, fresh, Relaxed, Relaxed).err().unwrap_or(fresh))
        };
        let [job, key] = &self.job().secret;
        Ok(Secret { job: draw(job)?, key: draw(key)? })
    }

    /// The way to all other processes, which the first call makes.
    pub fn open_network(&'static self, charter: Charter) -> &'static Network {
        self.network.get_or_init(|| Network::new(self, charter))
    }

    /// That way, if there is one.
    #[inline]
    pub fn network(&self) -> Option<&Network> {
        self.network.get()
    }

    /// A word that is never zero.
    pub(crate) fn raised_word(&self) -> &AtomicU64 {
        let word = &self.get::<Constants>(size_of::<Job>()).raised;
        word.store(1, Relaxed);
        word
    }

    /// A bell that wakes nobody.
    pub(crate) fn idle_bell(&self) -> LaneBell<'_> {
        self.get::<Constants>(size_of::<Job>()).never_armed.lane(0)
    }

    /// The shared memory, in whose annex windows lie.
    pub fn segment(&self) -> &Segment {
        &self.segment
    }

    /// The offset of the `len` bytes in which the ranks answer questions about their waits. All get the same.
    pub fn docket(&self, len: usize) -> usize {
        let docket = &self.job().docket;
        if docket.load(Relaxed) == 0 {
            // A loser's pages stay untouched.
            _ = docket.compare_exchange(0, self.allocate(len) as u64, Relaxed, Relaxed);
        }
        docket.load(Relaxed) as usize
    }

    /// The bells on which the threads of `rank` sleep.
    pub fn doorbell(&self, rank: u32) -> &Switchboard {
        &self.process(rank).doorbell
    }

    /// How to read the memory of `rank`, which must have sent this process a record.
    pub fn identity(&self, rank: u32) -> Identity {
        let words = &self.process(rank).identity;
        let [pid, token_address, token] = words.each_ref().map(|word| word.load(Relaxed));
        Identity { pid, token_address, token }
    }

    /// Says whether other processes may depend on this one from now on.
    pub fn set_present(&self, is_present: bool) {
        self.process(self.rank).presence.store(is_present.into(), Release);
    }

    /// The process id of a rank that has joined, if it is in this PID namespace.
    pub fn pid_of(&self, rank: u32) -> Option<u64> {
        let [own, theirs] = [self.rank, rank].map(|it| self.process(it).namespace.load(Acquire));
        (own != 0 && own == theirs).then(|| self.identity(rank).pid)
    }

    /// Passes this rank off as another process.
    #[cfg(all(test, not(loom)))]
    pub(crate) fn pretend_to_be(&self, pid: u32) {
        self.process(self.rank).identity[0].store(pid.into(), Relaxed);
    }

    /// Whether a rank is known to have ended. It costs system calls.
    pub(crate) fn has_ended(&self, rank: u32) -> bool {
        self.pid_of(rank).is_some_and(life::has_ended)
    }

    /// A rank of this PID namespace that has ended while it was present. Each costs system calls.
    pub fn find_dead(&self) -> Option<u32> {
        let is_present = |rank| self.process(rank).presence.load(Acquire) != 0;
        (0..self.job_size()).filter(|&rank| self.has(rank)).find(|&rank| {
            // It may have left in good order meanwhile.
            is_present(rank) && self.has_ended(rank) && is_present(rank)
        })
    }

    /// Says where this process runs. Call it once, at start-up.
    pub fn publish_place(&self, place: PlaceWords) {
        let process = self.process(self.rank);
        process.place.iter().zip(place).for_each(|(word, value)| word.store(value, Relaxed));
        process.is_placed.store(1, Release);
    }

    /// What `rank` gives to [`publish_place`](Self::publish_place), once it has.
    pub fn place(&self, rank: u32) -> PlaceWords {
        let process = self.process(rank);
        (0..).take_while(|_| process.is_placed.load(Acquire) == 0).for_each(back_off);
        process.place.each_ref().map(|word| word.load(Relaxed))
    }

    /// Whether every process has the arena.
    pub fn all_have_joined(&self) -> bool {
        self.job().joined.load(Acquire) >= self.present()
    }

    /// The whole CPUs that a rank has, of the ranks' masks and their quota. 0 until all have started.
    #[inline]
    pub fn cpus_per_rank(&self) -> u32 {
        self.cpus_per_rank.get().copied().unwrap_or_else(|| self.count_cpus())
    }

    #[cold]
    fn count_cpus(&self) -> u32 {
        if !self.all_have_joined() {
            return 0;
        }
        *self.cpus_per_rank.get_or_init(|| {
            let cpus: u32 = self.job().cpus.iter().map(|set| set.load(Relaxed).count_ones()).sum();
            // The masks are empty on a host with too many CPUs for them.
            let cpus = if cpus == 0 { u32::MAX } else { cpus };
            cpus::quota().map_or(cpus, |quota| cpus.min(quota as u32)) / self.present()
        })
    }

    /// Says that this process has taken one more step towards leaving, after all took the one
    /// before. The last one wakes the others. It is for a job that is all here.
    pub fn start_leaving(&self) {
        if (self.job().leaving.fetch_add(1, AcqRel) + 1).is_multiple_of(self.ranks()) {
            (0..self.ranks()).for_each(|rank| self.doorbell(rank).ring());
        }
    }

    /// Whether every process has called [`start_leaving`](Self::start_leaving) `steps` times.
    pub fn all_are_leaving(&self, steps: u32) -> bool {
        self.job().leaving.load(Acquire) >= steps * self.ranks()
    }

    /// The sizes of a link between two lanes. Only two furnished ones have a wide link.
    pub(crate) fn geometry(&self, lanes: [usize; 2]) -> Geometry {
        let wide = Geometry::for_job(self.ranks());
        if lanes.into_iter().all(|lane| self.is_furnished(lane)) { wide } else { wide.narrowed() }
    }

    pub(crate) fn is_furnished(&self, lane: usize) -> bool {
        lane < port::furnished_lanes(self.ranks())
    }

    /// The top of the stack of rings that ask an endpoint to poll them, or 0.
    pub(crate) fn inbox(&self, rank: u32, lane: usize) -> &AtomicU64 {
        assert!(lane < LANES);
        &self.get::<Inbox>(inbox_offset(self.ranks(), lane, self.seat(rank))).0
    }

    #[inline(always)]
    pub(crate) fn stock(&self, size: Size) -> Stock<'_> {
        Stock { segment: &self.segment, region: &self.regions[size as usize] }
    }

    /// Where a value of the arena lies.
    pub fn offset_of<T>(&self, value: &T) -> usize {
        std::ptr::from_ref(value).addr() - self.bytes(0, 0).addr().get()
    }

    /// The offset of `len` zero bytes that are the caller's for good.
    pub(crate) fn allocate(&self, len: usize) -> usize {
        let len = len.next_multiple_of(SPACING);
        let used = self.job().heap_used.fetch_add(len as u64, Relaxed) as usize;
        let offset = self.regions[1].end() + used;
        assert!(
            offset + len <= self.segment.size(),
            "{OUT_OF_MEMORY} to share: too many sends await a receive (the limit is 16 million, \
             plus a million for each rank), or streams talk to too many others (the limit is \
             {NARROW_LINKS_PER_RANK} pairs for each rank)"
        );
        back_or_end(&self.segment, offset, len);
        offset
    }

    #[inline]
    pub(crate) fn get<T: Shared>(&self, offset: usize) -> &T {
        self.segment.get(offset)
    }

    #[inline]
    pub(crate) fn bytes(&self, offset: usize, len: usize) -> NonNull<u8> {
        self.segment.bytes(offset, len)
    }

    pub(crate) fn registry(&self) -> &Registry {
        self.get(process_offset(self.ranks()))
    }

    fn job(&self) -> &Job {
        self.get(0)
    }

    fn process(&self, rank: u32) -> &Process {
        self.get(process_offset(self.seat(rank)))
    }

    /// The place of a process among those that share the arena.
    #[inline(always)]
    pub fn seat(&self, rank: u32) -> u32 {
        self.roster.seat(rank).expect("the process is on this host")
    }
}

/// For memory that a message under way cannot do without.
pub(crate) fn back_or_end(segment: &Segment, offset: usize, len: usize) {
    if let Err(cause) = segment.back(offset, len) {
        panic!("{OUT_OF_MEMORY} to share: {cause}");
    }
}

fn regions(ranks: u32) -> [Region; 2] {
    let small = Region::new(inbox_offset(ranks, LANES, 0), Size::Small, ranks);
    [small, Region::new(small.end(), Size::Large, ranks)]
}

fn inbox_offset(ranks: u32, lane: usize, rank: u32) -> usize {
    let index = lane * ranks as usize + rank as usize;
    process_offset(ranks) + size_of::<Registry>() + index * size_of::<Inbox>()
}

fn process_offset(rank: u32) -> usize {
    size_of::<Job>() + size_of::<Constants>() + rank as usize * size_of::<Process>()
}

#[cfg(all(test, not(loom)))]
mod tests {
    use std::fs::File;
    use std::os::unix::fs::MetadataExt;

    use super::*;

    #[test]
    fn a_strict_host_has_each_page_before_its_first_use() {
        let (segment, file) = Segment::create(regions(2)[1].end() + (1 << 20)).unwrap();
        let arena = Arena::found(segment.as_if_strict(), 0, 2.into()).unwrap();
        let mut ranges = vec![(arena.bytes(arena.allocate(70_000), 70_000), 70_000)];
        for size in Size::BOTH {
            let (stock, mut batch, mut common) = (arena.stock(size), Vec::new(), Vec::new());
            stock.take(100, &mut batch);
            stock.take_common(&mut common);
            ranges.extend(batch.iter().chain(&common).map(|&it| (stock.address(it), size.bytes())));
        }
        let file = File::from(file);
        let blocks = || file.metadata().unwrap().blocks();
        let before = blocks();
        assert!(before * 512 < arena.segment.size() as u64 / 4, "the rest stays sparse");
        // SAFETY: the bytes were just taken, and nobody else has the arena.
        ranges.iter().for_each(|(start, len)| unsafe { start.write_bytes(1, *len) });
        (0..LANES).for_each(|lane| arena.inbox(1, lane).store(1, Relaxed));
        assert_eq!(blocks(), before);
    }
}
