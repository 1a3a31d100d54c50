//! A lane: one serial context of communication, with its endpoint, queues and requests.
//!
//! All of a lane's state is behind one biased lock. [`outbound`] and [`inbound`] are the two halves
//! of the protocols, whose records [`wire`] defines.

mod agreements;
mod burst;
mod census;
mod channel;
mod counted;
mod device;
mod far;
mod faults;
mod inbound;
mod lifecycle;
mod lost;
mod matching;
mod notices;
mod operation;
mod outbound;
mod pull;
mod slots;
mod unexpected;
mod wire;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};

use flint_os::{BiasedGuard, BiasedLock, LaneBell};
use flint_transport::{Endpoint, Pool};

use self::agreements::Agreements;
pub(crate) use self::agreements::Verdict;
use self::channel::Channels;
pub use self::channel::Pace;
pub(crate) use self::channel::Terms;
pub(crate) use self::counted::{OwnedOrigin, SharedOrigin};
use self::device::Traffic;
use self::far::FarFlow;
use self::faults::Faults;
use self::inbound::Inflow;
use self::matching::Queue;
use self::notices::Notices;
pub(crate) use self::operation::{Extra, Owner, Phase, Role, Task};
use self::outbound::Outflow;
pub(crate) use self::outbound::fragment;
pub(crate) use self::slots::{Slot, Slots};
use self::unexpected::Arrival;
pub(crate) use self::wire::{Offer, credit_window};
use crate::Runtime;
use crate::collective::Engine;
use crate::progress::Hooks;
use crate::wait::Attention;

/// Calls that need no poll show other threads this seldom that the lane is attended.
const SHORTCUTS_PER_SIGN: u8 = 16;

pub(crate) struct Lane {
    state: BiasedLock<LaneState>,
    pub runtime: &'static Runtime,
    /// Its number in this process.
    pub index: usize,
    pub bell: LaneBell<'static>,
    pub hooks: Hooks,
    traffic: Traffic,
    signs: &'static Signs,
}

/// What other threads may learn without the lock. Written only under it.
#[derive(Default)]
#[repr(align(128))]
struct Signs {
    /// Rises with each poll.
    heartbeat: AtomicU32,
    /// Sends and replies that only the service thread is obliged to finish.
    held: AtomicUsize,
    /// Whether a collective needs [`Lane::call_back`], or a device buffer its copies.
    callbacks_due: AtomicBool,
    /// Odd while sends to far peers wait for a poll. It rises with each change.
    gathering: AtomicU32,
    /// Whether a far peer's news may let something go on.
    awaits_far: AtomicBool,
    attention: Attention,
}

/// One count of [`Signs::held`]. It is dropped with the lane locked.
pub(crate) struct Hold(&'static Signs);

pub(crate) struct LaneState {
    endpoint: Endpoint<Flow>,
    pub slots: Slots,
    posted: Queue<Slot>,
    unexpected: Queue<Arrival>,
    /// The length of `unexpected` at which withdrawn offers are next cleared out of it.
    weed_at: usize,
    busy: Busy,
    pub collectives: Engine,
    channels: Channels,
    /// Present on the one lane that serves windows.
    pub windows: Option<Box<crate::window::Exchange>>,
    faults: Option<Box<Faults>>,
    notices: Notices,
    agreements: Agreements,
    /// Wraps to zero now and then, so that quick receives do not starve everything else.
    shortcuts: u8,
    /// How many polls have moved something that a waiter may not have seen.
    moves_aside: u64,
    credit_window: usize,
    runtime: &'static Runtime,
    signs: &'static Signs,
}

/// The state of the protocols towards one peer.
#[derive(Default)]
struct Flow {
    outbound: Outflow,
    inbound: Inflow,
    is_busy: bool,
    far: Option<Box<FarFlow>>,
}

/// The peers whose flows need a turn in each poll.
struct Busy {
    peers: Vec<u32>,
    /// The lane's, which may be at rest when a call leaves it work.
    bell: LaneBell<'static>,
    awaits_far: &'static AtomicBool,
}

impl Flow {
    fn mark_busy(&mut self, process: u32, busy: &mut Busy) {
        if !std::mem::replace(&mut self.is_busy, true) {
            busy.peers.push(process);
            busy.bell.ring();
            if self.far.is_some() {
                busy.awaits_far.store(true, Relaxed);
            }
        }
    }
}

impl Lane {
    pub fn open(runtime: &'static Runtime, index: usize, dead: &[u32]) -> Self {
        let signs: &Signs = Box::leak(Box::default());
        let bell = runtime.doorbell().lane(index);
        let mut state = LaneState {
            endpoint: Endpoint::open(&runtime.arena, index),
            slots: Slots::new(runtime, index),
            posted: Queue::default(),
            unexpected: Queue::default(),
            weed_at: 0,
            busy: Busy { peers: Vec::new(), bell, awaits_far: &signs.awaits_far },
            collectives: Engine::new(runtime.job_size()),
            channels: Channels::default(),
            windows: None,
            faults: None,
            notices: Notices::default(),
            agreements: Agreements::default(),
            shortcuts: 0,
            moves_aside: 0,
            credit_window: credit_window(runtime.job_size()),
            runtime,
            signs,
        };
        dead.iter().for_each(|&process| _ = state.note_death(process));
        // Records may be waiting already.
        bell.stir();
        Self {
            state: BiasedLock::new(state),
            runtime,
            index,
            bell,
            hooks: Hooks::default(),
            traffic: Traffic::default(),
            signs,
        }
    }

    #[inline(always)]
    pub fn lock(&self) -> BiasedGuard<'_, LaneState> {
        self.state.lock()
    }

    /// The state, if no other thread has been using this lane.
    #[inline(always)]
    pub fn lock_if_favoured(&self) -> Option<BiasedGuard<'_, LaneState>> {
        self.state.lock_if_favoured()
    }

    /// The state, and whether this thread may keep it while it spins, as only a lane's sole user may.
    #[inline(always)]
    pub fn lock_to_spin(&self) -> (BiasedGuard<'_, LaneState>, bool) {
        self.lock_if_favoured().map_or_else(|| (self.lock(), false), |state| (state, true))
    }

    /// Runs the application's operations that are due, and says whether there were any. Every
    /// thread of the application does this after a poll, with no lane locked.
    #[inline(always)]
    pub fn call_back_if_due(&self) -> bool {
        self.has_callbacks_due().then(|| self.do_due_work()).is_some()
    }

    #[inline(always)]
    pub fn has_callbacks_due(&self) -> bool {
        self.signs.callbacks_due.load(Relaxed)
    }

    #[inline(always)]
    pub fn heartbeat(&self) -> u32 {
        self.signs.heartbeat.load(Relaxed)
    }

    pub fn holds_work(&self) -> bool {
        self.signs.held.load(Relaxed) > 0
    }

    /// While sends wait for company, a number that tells this time from the next.
    pub fn gathering(&self) -> Option<u32> {
        Some(self.signs.gathering.load(Relaxed)).filter(|count| count % 2 == 1)
    }

    pub fn awaits_far(&self) -> bool {
        self.signs.awaits_far.load(Relaxed)
    }

    #[inline(always)]
    pub fn attention(&self) -> &Attention {
        &self.signs.attention
    }

    /// The state, for a thread that only helps, unless another is using it.
    pub fn visit(&self) -> Option<BiasedGuard<'_, LaneState>> {
        self.state.visit()
    }

    pub fn was_last_held_here(&self) -> bool {
        self.state.was_last_held_here()
    }
}

impl LaneState {
    /// Takes in what has arrived and sends what has room. Says whether anything moved.
    #[inline(never)]
    pub fn poll(&mut self) -> bool {
        self.signs.heartbeat.store(self.signs.heartbeat.load(Relaxed).wrapping_add(1), Relaxed);
        let mut moved = false;
        for index in 0..self.endpoint.peers.start_poll() {
            moved |= self.receive_from(self.endpoint.peers.watched(index));
        }
        if !self.busy.peers.is_empty() {
            moved |= self.serve_busy();
        }
        if self.collectives.active() > 0 {
            moved |= self.poll_collectives();
        }
        if self.windows.is_some() {
            moved |= self.poll_windows();
        }
        moved
    }

    /// A poll after which it is safe to sleep.
    pub fn poll_thoroughly(&mut self) -> bool {
        self.endpoint.peers.find_missed();
        self.collectives.watch();
        self.flush_channels();
        self.poll_aside()
    }

    /// A poll for a lane that the caller does not wait on. The proof of a deadlock must know of it.
    pub fn poll_aside(&mut self) -> bool {
        let moved = self.poll();
        self.moves_aside += u64::from(moved);
        moved
    }

    /// Whether nothing here needs polling.
    #[inline(always)]
    fn is_idle(&self) -> bool {
        self.posted.len()
            | self.busy.peers.len()
            | self.collectives.active()
            | self.channels.active()
            == 0
    }

    /// Whether all that can give this lane work rings its bell.
    pub fn is_quiet(&self) -> bool {
        self.busy.peers.len() | self.collectives.active() == 0
            && !self.signs.callbacks_due.load(Relaxed)
            && self.windows.as_ref().is_none_or(|windows| windows.is_quiet())
    }

    /// For how many spins a blocking call may watch one word and neglect the lane.
    #[inline(always)]
    pub fn patience(&self) -> usize {
        if self.is_idle() { inbound::patience(self.runtime) } else { 0 }
    }

    /// Counts a call that need not poll, and says now and then that it should.
    #[inline(always)]
    pub fn owes_poll(&mut self) -> bool {
        self.shortcuts = self.shortcuts.wrapping_add(1);
        self.shortcuts.is_multiple_of(SHORTCUTS_PER_SIGN) && {
            self.signs.attention.note_shortcuts(self.shortcuts);
            self.shortcuts == 0
        }
    }

    #[inline(always)]
    pub fn pool(&mut self) -> &mut Pool {
        &mut self.endpoint.pool
    }

    /// Tells of work or news that no poll has brought: the lane may be at rest, or its waiter asleep.
    #[inline(always)]
    pub fn ring(&self) {
        self.busy.bell.ring();
    }

    /// Either change may concern a thread that is asleep in a wait.
    pub fn note_callbacks(&mut self, are_due: bool) {
        self.signs.callbacks_due.store(are_due || !self.slots.listed.is_empty(), Relaxed);
        self.ring();
    }

    /// Whether no send waits for room any more.
    pub fn has_sent_all_envelopes(&mut self) -> bool {
        self.no_busy_flow(|flow| flow.outbound.has_backlog())
    }

    /// Takes in all that has arrived, and says whether every matched transfer is then complete and
    /// answered.
    pub fn has_received_all(&mut self) -> bool {
        while self.poll_thoroughly() {}
        self.slots.listed.is_empty()
            && self.no_busy_flow(|flow| flow.inbound.awaits_data() || flow.outbound.has_work())
    }

    fn no_busy_flow(&mut self, is: fn(&Flow) -> bool) -> bool {
        !self.busy.peers.iter().any(|&process| is(&self.endpoint.peers.get(process).state))
    }

    #[inline(never)]
    fn serve_busy(&mut self) -> bool {
        let (mut moved, mut index) = (false, 0);
        while let Some(&process) = self.busy.peers.get(index) {
            moved |= self.send_to(process) | self.pull_if_stalled(process);
            let flow = &mut self.endpoint.peers.get(process).state;
            flow.is_busy = flow.outbound.has_work()
                || flow.inbound.awaits_data()
                || !flow.outbound.outbox.is_empty();
            if flow.is_busy {
                index += 1;
            } else {
                self.busy.peers.swap_remove(index);
            }
        }
        self.flush_channels();
        if self.endpoint.peers.has_far() {
            self.note_far_served();
        }
        moved
    }

    /// Counts work that nobody will wait for, so that the service thread sees to it.
    pub fn hold(&mut self) {
        let held = self.signs.held.load(Relaxed);
        self.signs.held.store(held + 1, Relaxed);
        if held == 0 {
            self.runtime.service.alert(self.runtime);
        }
    }

    /// A [`hold`](Self::hold) for as long as a plain send or receive exists.
    pub fn hold_until_released(&mut self, slot: Slot) {
        self.hold();
        let (_hold, images) = (Some(Hold(self.signs)), self.take_images(slot));
        self.slots[slot].extra = Some(Extra::Entrusted { _hold, images }.into());
    }

    /// Whether the peer of an unfinished send or receive is likely to need this lane to poll.
    pub fn may_hold_up_peer(&self, slot: Slot) -> bool {
        let operation = &self.slots[slot];
        operation.role != Role::Receive || operation.buffer.bytes() > wire::EAGER_LIMIT
    }

    /// Ends one [`hold`](Self::hold).
    pub fn let_go(&mut self) {
        self.signs.let_go();
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        self.0.let_go();
    }
}

impl Signs {
    fn let_go(&self) {
        self.held.store(self.held.load(Relaxed) - 1, Relaxed);
    }
}
