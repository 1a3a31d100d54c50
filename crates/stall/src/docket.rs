//! Where the ranks of one host answer questions. The first word of the arena says where it lies.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU8, AtomicU64, fence};

use flint_os::{Segment, Shared, Switchboard, life};

use crate::{Codec, Statement};

/// The words of a rank's answer to a wave.
pub const TALLY_WORDS: usize = 7;
/// Changes with the layout here, and with that of statements.
const MAGIC: u64 = u64::from_le_bytes(*b"flint.d1");
const STATEMENT_WORDS: usize = 8 << 10;
const CALLS: usize = 256;
const FAILURE_BYTES: usize = 256;

/// One process's view of a docket.
#[derive(Clone, Copy)]
pub struct Docket<'a> {
    segment: &'a Segment,
    offset: usize,
    seats: usize,
}

#[repr(C, align(128))]
struct Head {
    magic: AtomicU64,
    seats: AtomicU64,
    job_size: AtomicU64,
    wave: AtomicU64,
}

/// What a rank shows. It alone writes here, but for `asked`.
#[repr(C, align(128))]
pub struct Record {
    rank: AtomicU64,
    /// 0 until the rank has come.
    pid: AtomicU64,
    namespace: AtomicU64,
    doorbell: AtomicU64,
    is_closed: AtomicU64,
    has_failed: AtomicU64,
    /// Onlookers count their questions here, and the rank copies the count when it has answered.
    asked: AtomicU64,
    answered: AtomicU64,
    /// The last wave that it has answered. Its store publishes the tally.
    attested: AtomicU64,
    tally: [AtomicU64; TALLY_WORDS],
}

/// The part of a record whose pages most ranks never touch.
#[repr(C, align(128))]
struct Papers {
    /// By signature: what the collectives that a rank has planned lately stand for.
    calls: [[AtomicU64; 2]; CALLS],
    /// Why its last collective failed, up to a zero.
    failure: [AtomicU8; FAILURE_BYTES],
    /// Odd while the statement changes.
    version: AtomicU64,
    len: AtomicU64,
    statement: [AtomicU64; STATEMENT_WORDS],
}

#[repr(transparent)]
struct Pointer(AtomicU64);

// SAFETY: `repr(C)` atomics only, like the next three.
unsafe impl Shared for Head {}
// SAFETY: as above.
unsafe impl Shared for Record {}
// SAFETY: as above.
unsafe impl Shared for Papers {}
// SAFETY: as above.
unsafe impl Shared for Pointer {}

impl<'a> Docket<'a> {
    /// The bytes that it takes for so many ranks.
    pub fn len_for(seats: u32) -> usize {
        size_of::<Head>() + seats as usize * (size_of::<Record>() + size_of::<Papers>())
    }

    /// The docket at `offset`, for one of its ranks.
    pub fn open(segment: &'a Segment, offset: usize, seats: u32, job_size: u32) -> Self {
        let docket = Self { segment, offset, seats: seats as usize };
        docket.head().seats.store(seats.into(), Relaxed);
        docket.head().job_size.store(job_size.into(), Relaxed);
        docket.head().magic.store(MAGIC, Release);
        docket
    }

    /// The docket of an arena, unless that is of another release or has yet to get one.
    pub(crate) fn find(segment: &'a Segment) -> Option<Self> {
        let room_at = |offset: usize| segment.size().checked_sub(offset);
        room_at(size_of::<Pointer>())?;
        let offset = segment.get::<Pointer>(0).0.load(Acquire) as usize;
        room_at(offset).filter(|&room| room >= size_of::<Head>() && offset.is_multiple_of(128))?;
        let head =
            Some(segment.get::<Head>(offset)).filter(|it| it.magic.load(Acquire) == MAGIC)?;
        let seats = u32::try_from(head.seats.load(Relaxed)).ok()?;
        room_at(offset + Self::len_for(seats))?;
        Some(Self { segment, offset, seats: seats as usize })
    }

    fn head(&self) -> &'a Head {
        self.segment.get(self.offset)
    }

    /// The record of the rank that has this place among those of its host.
    pub fn record(&self, seat: u32) -> &'a Record {
        assert!((seat as usize) < self.seats);
        self.segment.get(self.offset + size_of::<Head>() + seat as usize * size_of::<Record>())
    }

    fn papers(&self, seat: u32) -> &'a Papers {
        let start = self.offset + size_of::<Head>() + self.seats * size_of::<Record>();
        self.segment.get(start + seat as usize * size_of::<Papers>())
    }

    /// The seats of the ranks that have come.
    pub(crate) fn taken_seats(self) -> impl Iterator<Item = u32> {
        (0..self.seats as u32).filter(move |&seat| self.record(seat).pid() != 0)
    }

    pub(crate) fn job_size(&self) -> u64 {
        self.head().job_size.load(Relaxed)
    }

    /// Signs the calling process in. `doorbell` is the offset of its bells.
    pub fn sign_in(&self, seat: u32, rank: u32, doorbell: usize) {
        let record = self.record(seat);
        record.rank.store(rank.into(), Relaxed);
        record.doorbell.store(doorbell as u64, Relaxed);
        record.pid.store(std::process::id().into(), Release);
    }

    /// The latest wave.
    pub fn wave(&self) -> u64 {
        self.head().wave.load(Acquire)
    }

    /// Starts a wave, and wakes all ranks for it.
    pub fn start_wave(&self, wave: u64) {
        self.head().wave.store(wave, Release);
        self.taken_seats().for_each(|seat| self.wake(seat));
    }

    /// Asks a rank for a statement, and gives the number of the question.
    pub(crate) fn ask(&self, seat: u32) -> u64 {
        let question = self.record(seat).asked.fetch_add(1, Release) + 1;
        self.wake(seat);
        question
    }

    fn wake(&self, seat: u32) {
        self.segment.get::<Switchboard>(self.record(seat).doorbell.load(Relaxed) as usize).ring();
    }

    /// Replaces a rank's statement. One thread of that rank at a time may call this.
    pub fn publish(&self, seat: u32, mut statement: Statement) {
        let mut bytes = statement.encode();
        while bytes.len() > 8 * STATEMENT_WORDS {
            if statement.waits.pop().is_none() {
                statement = Statement::of_absent(statement.rank, "has too much to say");
            }
            bytes = statement.encode();
        }
        let (papers, len) = (self.papers(seat), bytes.len());
        bytes.resize(len.next_multiple_of(8), 0);
        papers.version.fetch_add(1, Relaxed);
        fence(Release);
        papers.len.store(len as u64, Relaxed);
        for (word, bytes) in papers.statement.iter().zip(bytes.as_chunks().0) {
            word.store(u64::from_le_bytes(*bytes), Relaxed);
        }
        papers.version.fetch_add(1, Release);
    }

    /// A rank's latest statement, unless it is writing the next.
    pub fn statement(&self, seat: u32) -> Option<Statement> {
        let papers = self.papers(seat);
        let version = Some(papers.version.load(Acquire)).filter(|it| it.is_multiple_of(2))?;
        let len = papers.len.load(Relaxed) as usize;
        let words = papers.statement.get(..len.div_ceil(8))?.iter();
        let bytes = Vec::from_iter(words.flat_map(|word| word.load(Relaxed).to_le_bytes()));
        fence(Acquire);
        (papers.version.load(Relaxed) == version).then(|| Statement::decode(&bytes[..len]))?
    }

    /// Notes that a collective has failed on a rank, and why. That rank's next post publishes it.
    pub fn note_failure(&self, seat: u32, cause: &str) {
        let bytes = cause.bytes().chain([0]);
        self.papers(seat).failure.iter().zip(bytes).for_each(|(it, byte)| it.store(byte, Relaxed));
        self.record(seat).has_failed.store(1, Relaxed);
    }

    /// The start of the last such cause.
    pub fn failure(&self, seat: u32) -> String {
        let bytes = self.papers(seat).failure.iter().map(|byte| byte.load(Relaxed));
        String::from_utf8_lossy(&Vec::from_iter(bytes.take_while(|&byte| byte != 0))).into_owned()
    }

    /// Where a rank explains the collectives whose slots have this signature, among others.
    pub fn call(&self, seat: u32, signature: u32) -> &'a [AtomicU64; 2] {
        &self.papers(seat).calls[signature as usize % CALLS]
    }
}

impl Record {
    pub(crate) fn rank(&self) -> u64 {
        self.rank.load(Relaxed)
    }

    pub(crate) fn pid(&self) -> u64 {
        self.pid.load(Acquire)
    }

    /// Says whether the rank has closed MPI, and so may exit.
    pub fn set_closed(&self, is_closed: bool) {
        if is_closed {
            self.namespace.store(life::namespace(), Relaxed);
        }
        self.is_closed.store(is_closed.into(), Release);
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.is_closed.load(Acquire) != 0
    }

    /// Whether the rank is known to have closed MPI and ended. If it has, so are its last stores.
    pub fn has_exited(&self) -> bool {
        let is_in_sight = |namespace| namespace != 0 && namespace == life::namespace();
        self.is_closed()
            && is_in_sight(self.namespace.load(Relaxed))
            && life::has_ended(self.pid())
            // It may have opened MPI again, and died there.
            && self.is_closed()
    }

    /// Whether a collective has ever failed on this rank.
    pub fn has_failed(&self) -> bool {
        self.has_failed.load(Relaxed) != 0
    }

    /// The number of an onlooker's question that awaits an answer.
    #[inline]
    pub fn question(&self) -> Option<u64> {
        Some(self.asked.load(Acquire)).filter(|&asked| !self.has_answered(asked))
    }

    /// Says that the statement answers that question.
    pub fn answer(&self, question: u64) {
        self.answered.store(question, Release);
    }

    #[inline]
    pub(crate) fn has_answered(&self, question: u64) -> bool {
        self.answered.load(Acquire) >= question
    }

    /// Answers a wave, once. No other starts before this answer has been read.
    pub fn attest(&self, wave: u64, tally: [u64; TALLY_WORDS]) {
        self.tally.iter().zip(tally).for_each(|(word, value)| word.store(value, Relaxed));
        self.attested.store(wave, Release);
    }

    /// The answer to a wave, if there is one yet.
    pub fn tally(&self, wave: u64) -> Option<[u64; TALLY_WORDS]> {
        (self.attested.load(Acquire) == wave)
            .then(|| self.tally.each_ref().map(|it| it.load(Relaxed)))
    }
}
