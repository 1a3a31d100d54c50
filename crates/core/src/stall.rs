//! Proves deadlocks, notes long stalls, and answers `flint where`.
//!
//! All of it is done by threads that have slept in one wait for a while, between their sleeps: each
//! keeps a [`Vigil`]. There is no thread for it, and a rank that is outside MPI simply does not answer.
//!
//! # Waves
//! The lowest rank is the [`judge`]. While it waits it sends **waves** through the job, one at a
//! time: on a host through the docket, and between hosts down a tree of [`clerk`]s. A rank answers
//! as a [`witness`], and only from inside a wait. Having seen the wave, it polls every lane and asks
//! once more whether its wait is over. Then it gives its **epoch**, its counts of the network's
//! frames, and whether it has a **doubt**. The epoch rises whenever a vigil begins or ends, which
//! any poll of the waiter that moves anything brings about, and whenever the process's footprint
//! has changed, which covers the polls of all other threads.
//!
//! # The proof
//! Let two waves in a row find the same epochs, no doubt, and as many frames arrived as sent. Let T
//! be a moment between them. Each rank has then done nothing from before T until its second answer,
//! and has looked at everything after T.
//!
//! Suppose that anything moves after T, and take the first such move. A rank without doubt has one
//! thread of the application, which is in a wait, and nothing else that acts by itself. So the move
//! has a cause in shared memory or in a frame, which an earlier move has left, and so before T.
//! What was in shared memory at T, the look after T has seen. No frame was under way at T: the
//! counts held still around it, and a frame counts as sent before it leaves and as arrived only
//! once a poll can find it. So that look, or something before it, has made the move, and the
//! rank's epoch has risen. That is a contradiction, so nothing ever moves again.
//!
//! One wait depends on the launcher: the barrier of `MPI_Finalize` on several hosts. It cannot end
//! while a rank is outside it, so the proof asks for such a rank. One that has left it answers no
//! more waves. A rank that has closed MPI and exited counts as a witness that never changes. One
//! that has died, or is stopped, leaves the wave unanswered.
//!
//! Two waves suffice, but the judge asks for four that span a second.
//!
//! # What new code owes the proof
//! - Whatever can end a wait without another rank's move, such as a timer, must be a doubt in
//!   [`witness`]. A thread of the library is one unless it is listed there.
//! - A poll whose result does not reach the waiter's own loop must be `poll_aside` or `poll_thoroughly`.
//!
//! Signal handlers are left out: they may not call MPI.
#![forbid(unsafe_code)]

mod clerk;
mod judge;
mod office;
mod statement;
mod witness;

use std::sync::Mutex;
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use flint_os::process;

use self::clerk::Clerk;
pub use self::judge::remark_on_synchronous_sends;
pub(crate) use self::office::{Office, Policy, Stage};
use self::statement::Account;
pub use self::statement::name_communicators_with;
pub(crate) use self::statement::name_of_communicator;
use self::witness::{Footprint, Witness};
use crate::envelope::Envelope;
use crate::lane::{Lane, Slot};
use crate::runtime::locked;
use crate::{Context, Rank};

/// Shorter waits cost a look at the clock for each sleep, and nothing more.
const LONG_WAIT: Duration = Duration::from_millis(400);

/// It is locked before any lane, and never by a thread that holds one.
static DESK: Mutex<Desk> = Mutex::new(Desk {
    waiters: Vec::new(),
    wants_accounts: false,
    witness: Witness::NEW,
    clerk: None,
});

/// What a wait is for. But for the last two, this serves only the report.
#[derive(Clone, Copy)]
pub(crate) enum Awaited<'a> {
    Unnamed,
    Request(&'a Lane, Slot),
    Probe(&'a Context, Rank, Envelope),
    /// A window's post by this process.
    Post(u32),
    Completions,
    /// The lock of a window at this process.
    Lock(u32),
    Queue,
    /// What no poll and no other rank need bring about.
    Unannounced,
}

/// One thread's time in a wait, during which it has seen nothing move.
pub(crate) struct Vigil {
    since: Instant,
    /// Its number at the desk, once it has lasted.
    number: Option<u64>,
    /// The wave for which it has looked, and what it saw.
    look: Option<(u64, Footprint)>,
}

/// What the process's vigils share.
struct Desk {
    waiters: Vec<Waiter>,
    /// Whether a statement lacks the account of some waiter, which only that thread can give.
    wants_accounts: bool,
    witness: Witness,
    clerk: Option<Clerk>,
}

struct Waiter {
    number: u64,
    thread: ThreadId,
    is_busy: bool,
    account: Option<Account>,
}

impl Vigil {
    pub fn new(since: Instant) -> Self {
        Self { since, number: None, look: None }
    }

    /// Call this before each sleep, with no lane locked, after a poll and after asking whether the
    /// wait is over. Gives the longest time until the next call.
    #[inline(never)]
    pub fn keep(&mut self, awaited: &Awaited<'_>) -> Duration {
        let is_due = |office: &&Office| {
            self.number.is_some() || office.is_asked() || self.since.elapsed() > LONG_WAIT
        };
        let Some(office) = Office::get().filter(is_due).filter(|_| !process::is_library_thread())
        else {
            return Duration::MAX;
        };
        let desk = &mut *locked(&DESK);
        let number = *self.number.get_or_insert_with(|| desk.admit(false));
        desk.answer_onlooker(office, number, awaited);
        if !office.takes_part() {
            return Duration::MAX;
        }
        if desk.is_wave_due(office) {
            let wave = office.docket.wave();
            match self.look.take_if(|(seen, _)| *seen == wave) {
                Some((_, footprint)) => {
                    desk.answer_wave(office, (wave, footprint), number, awaited)
                }
                None => {
                    self.look = Some((wave, Footprint::after_look(office.runtime)));
                    return Duration::ZERO;
                }
            }
        }
        if office.clerk() != office.rank {
            return Duration::MAX;
        }
        let limit = desk.clerk.get_or_insert_with(|| Clerk::new(office)).work(office);
        if desk.is_wave_due(office) && !desk.wants_accounts { Duration::ZERO } else { limit }
    }
}

impl Drop for Vigil {
    #[inline]
    fn drop(&mut self) {
        self.number.into_iter().for_each(dismiss);
    }
}

#[cold]
fn dismiss(number: u64) {
    locked(&DESK).dismiss(number);
}

/// Answers `flint where` from a thread that polls, and may never sleep.
#[inline]
pub(crate) fn answer_if_asked() {
    if let Some(office) = Office::get().filter(|office| office.is_asked()) {
        answer_in_passing(office);
    }
}

#[cold]
fn answer_in_passing(office: &Office) {
    let Ok(mut desk) = DESK.try_lock() else { return };
    let is_known = desk.waiters.iter().any(|waiter| waiter.thread == thread::current().id());
    if !is_known && !process::is_library_thread() {
        let number = desk.admit(true);
        desk.answer_onlooker(office, number, &Awaited::Unnamed);
        desk.dismiss(number);
    }
}

impl Desk {
    fn admit(&mut self, is_busy: bool) -> u64 {
        let number = self.witness.next_epoch();
        self.waiters.push(Waiter {
            number,
            thread: thread::current().id(),
            is_busy,
            account: None,
        });
        number
    }

    fn dismiss(&mut self, number: u64) {
        self.witness.next_epoch();
        self.waiters.retain(|waiter| waiter.number != number);
    }

    fn is_wave_due(&self, office: &Office) -> bool {
        office.record().tally(office.docket.wave()).is_none()
    }

    fn answer_onlooker(&mut self, office: &Office, number: u64, awaited: &Awaited<'_>) {
        if let Some(question) = office.record().question()
            && self.publish_statement(office, number, awaited)
        {
            office.record().answer(question);
        }
    }

    fn answer_wave(
        &mut self,
        office: &Office,
        (wave, footprint): (u64, Footprint),
        number: u64,
        awaited: &Awaited<'_>,
    ) {
        if !clerk::wants_statements(wave) || self.publish_statement(office, number, awaited) {
            office.record().attest(wave, self.witness.testify(office, footprint, awaited).words());
            office.runtime.arena.doorbell(office.clerk()).ring();
        }
    }

    /// Adds this waiter's account, and says whether the statement then had all that it needs.
    fn publish_statement(&mut self, office: &Office, number: u64, awaited: &Awaited<'_>) -> bool {
        let own = self.waiters.iter_mut().find(|it| it.number == number).expect("it is admitted");
        let is_busy = own.is_busy;
        own.account.get_or_insert_with(|| Account::of(office, awaited, is_busy));
        // Of a thread's nested waits only the innermost can speak.
        let is_innermost = |it: &&Waiter| {
            !self.waiters.iter().any(|other| other.thread == it.thread && other.number > it.number)
        };
        let speakers = self.waiters.iter().filter(is_innermost);
        let accounts: Option<Vec<_>> = speakers.map(|it| it.account.as_ref()).collect();
        let was_wanted = std::mem::replace(&mut self.wants_accounts, accounts.is_none());
        match accounts {
            Some(accounts) => office.publish(statement::of(office, &accounts, awaited)),
            None if !was_wanted => office.runtime.doorbell().ring(),
            None => {}
        }
        !self.wants_accounts
    }
}
