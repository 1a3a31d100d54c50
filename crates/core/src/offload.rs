//! Work that the network card advances by itself: collectives, and the channels of `CXI` queues.
//!
//! Both are plans that are [lowered](lowering) to programs of deferred work. The ranks of the world
//! agree once that all can run those. A thread then sees which flights have ended, and queues the
//! works that found no slot at first. It moves no data.

mod arithmetic;
mod block;
mod lowering;

use std::hash::BuildHasher;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use flint_net::Wishes;
use flint_net::triggered::{Arithmetic, Program, Triggers};
use rustc_hash::{FxBuildHasher, FxHashMap};

pub(crate) use self::arithmetic::arithmetic_of;
pub(crate) use self::block::Block;
pub(crate) use self::lowering::{Lowering, Places};
use crate::runtime::{locked, other_error};
use crate::settings::{self, OFFLOAD_PROVIDER, OFFLOAD_SLOTS};
use crate::{Comm, Error, ErrorClass, Result};

/// The thread yields for this long after news, and then naps for ever longer.
const EAGER_FOR: Duration = Duration::from_micros(200);
const LONGEST_NAP: Duration = Duration::from_millis(1);
/// What a rank tells the others: a digest of its abilities, the length of its address, and that.
const CARD: usize = 64;

/// Hears how a flight has ended, on the thread and with no lock held.
type Landing = Box<dyn FnOnce(Result<()>) + Send>;

/// This process's endpoint for deferred work. Its routes are the ranks of the job.
pub(crate) struct Offload {
    state: Mutex<State>,
    thread: Thread,
    /// Whether there has been a `CXI` queue.
    serves_channels: AtomicBool,
    tickets: AtomicU64,
}

struct State {
    triggers: Triggers,
    /// By the token of each flight under way.
    landings: FxHashMap<u64, Landing>,
    launched: u64,
}

/// All ranks have the one, or all have an error.
static AGREED: OnceLock<std::result::Result<Offload, String>> = OnceLock::new();

/// What a flight's messages carry, so that they meet no others between the same two processes.
#[derive(Clone, Copy)]
pub(crate) enum Label {
    /// The number of a context, and of a call on it. Only the last bits of a call count.
    Call(u64, u32),
    /// Likewise of a persistent collective.
    Persistent(u64, u32),
    /// The sender's ticket.
    Channel(u64),
}

impl Label {
    pub const CONTEXTS: u64 = 1 << 20;
    pub const CALLS: u32 = 1 << 18;

    fn tag(self) -> u64 {
        let both = |context, call| context * u64::from(Self::CALLS) + u64::from(call % Self::CALLS);
        let (kind, number) = match self {
            Self::Call(context, call) => (0, both(context, call)),
            Self::Persistent(context, call) => (1, both(context, call)),
            Self::Channel(ticket) => (2, ticket % (1 << (Triggers::TAG_BITS - 2))),
        };
        number << 2 | kind
    }
}

impl Offload {
    /// The endpoint, if the ranks have agreed to have one.
    pub fn get() -> Option<&'static Self> {
        AGREED.get()?.as_ref().ok()
    }

    /// Finds out whether all ranks can offload. The first call is collective over the world.
    pub fn agree(world: &Comm) -> Result<&'static Self> {
        let agreed = AGREED.get_or_init(|| Self::negotiate(world).map_err(|it| it.to_string()));
        agreed.as_ref().map_err(|cause| Error::new(ErrorClass::UnsupportedOperation, cause.clone()))
    }

    fn negotiate(world: &Comm) -> Result<Self> {
        let opened = open();
        let mut card = [0; CARD];
        if let Ok(triggers) = &opened {
            let address = triggers.address();
            card[..8].copy_from_slice(&digest(triggers).to_le_bytes());
            card[8] = address.len() as u8;
            card[9..][..address.len()].copy_from_slice(address);
        }
        let cards = block::allgather(world, card)?;
        let mut triggers = opened?;
        if let Some(rank) = cards.iter().position(|other| other[..9] != card[..9]) {
            let own = triggers.candidate();
            return Err(other_error(format!(
                "rank {rank} cannot trigger operations as {own} does"
            )));
        }
        let len = triggers.address().len();
        let has_all = cards.iter().all(|card| triggers.admit(&card[9..][..len]).is_ok());
        let serve = || AGREED.wait().iter().for_each(Self::serve);
        let thread = flint_os::process::spawn_without_signals("flint-offload", serve);
        // Also, nobody may send before everybody knows the sender.
        let verdicts = block::allgather(world, [u8::from(has_all && thread.is_ok())])?;
        if let Some(rank) = verdicts.iter().position(|&verdict| verdict == [0]) {
            return Err(other_error(format!("rank {rank} could not set up triggered operations")));
        }
        Ok(Self {
            state: Mutex::new(State { triggers, landings: FxHashMap::default(), launched: 0 }),
            thread: thread.map_err(other_error)?.thread().clone(),
            serves_channels: false.into(),
            tickets: 1.into(),
        })
    }

    /// How many elements one work can combine. All ranks get the same answer.
    pub fn most_elements(&self, arithmetic: Arithmetic) -> usize {
        locked(&self.state).triggers.most_elements(arithmetic)
    }

    /// A new ticket for a channel of this size, if channels are offloaded.
    pub fn ticket(bytes: usize) -> Option<u64> {
        let offload = Self::get().filter(|it| it.serves_channels.load(Relaxed))?;
        let fits = bytes <= locked(&offload.state).triggers.longest();
        fits.then(|| offload.tickets.fetch_add(1, Relaxed))
    }

    /// Starts a program, and lends it the block until `landing` is called. Gives the flight's token.
    pub fn launch(
        &self,
        program: &Arc<Program>,
        block: &Block,
        label: Label,
        landing: impl FnOnce(Result<()>) + Send + 'static,
    ) -> u64 {
        let mut state = locked(&self.state);
        state.launched += 1;
        let token = state.launched;
        // A failure is for good, so the next poll gives it too.
        _ = block.fly(&mut state.triggers, program.clone(), label.tag(), token);
        let block = block.clone();
        let land = move |outcome: Result<()>| {
            if outcome.is_err() {
                // Deferred work cannot be cancelled.
                std::mem::forget(block);
            }
            landing(outcome);
        };
        state.landings.insert(token, Box::new(land));
        drop(state);
        self.thread.unpark();
        token
    }

    /// Stops waiting for a flight whose peer will never answer, and which so never touches its
    /// block. Says whether that was in time to keep its landing from being called.
    pub fn abandon(&self, token: u64) -> bool {
        locked(&self.state).landings.remove(&token).is_some()
    }

    fn serve(&self) {
        let (mut ended, mut news, mut launched) = (Vec::new(), Instant::now(), 0);
        loop {
            let mut state = locked(&self.state);
            let outcome = state.triggers.poll(&mut ended);
            if outcome.is_err() {
                ended.extend(state.landings.keys());
            }
            let landed =
                Vec::from_iter(ended.drain(..).filter_map(|it| state.landings.remove(&it)));
            if std::mem::replace(&mut launched, state.launched) != launched || !landed.is_empty() {
                news = Instant::now();
            }
            let is_idle = state.landings.is_empty();
            drop(state);
            landed.into_iter().for_each(|landing| landing(outcome.clone().map_err(other_error)));
            match news.elapsed() {
                _ if is_idle => thread::park(),
                quiet if quiet < EAGER_FOR => thread::yield_now(),
                quiet => thread::park_timeout(LONGEST_NAP.min(quiet / 8)),
            }
        }
    }
}

impl Comm {
    /// Lets channels that are matched from now on run on the network card, as `CXI` queues ask.
    /// This is the world, and the first call is collective over it. All ranks get the same answer.
    pub fn offload_channels(&self) -> Result<()> {
        Offload::agree(self).map(|offload| offload.serves_channels.store(true, Relaxed))
    }
}

/// What the settings ask of the provider of deferred work.
pub fn wishes() -> Result<Wishes> {
    let mut wishes = settings::fabric_wishes()?;
    let provider = OFFLOAD_PROVIDER.value();
    if provider != OFFLOAD_PROVIDER.default {
        wishes.provider = Some(provider);
    }
    if wishes.provider.as_deref() == Some("sockets") {
        let ip = crate::bootstrap::reachable_ip();
        wishes.loopback = !crate::Runtime::get().is_some_and(|it| it.spans_hosts());
        wishes.interface = ip.map(|ip| ip.to_string()).or(wishes.interface);
    }
    Ok(wishes)
}

fn open() -> Result<Triggers> {
    let slots = OFFLOAD_SLOTS.value();
    let Ok(slots) = slots.parse() else {
        return Err(other_error(format!("{} is {slots:?}; use a number", OFFLOAD_SLOTS.name)));
    };
    let triggers = Triggers::open(&wishes()?, slots).map_err(other_error)?;
    if triggers.address().len() > CARD - 9 {
        return Err(other_error(format!("the addresses of {} are too long", triggers.candidate())));
    }
    Ok(triggers)
}

/// Of all that a choice to offload depends on.
fn digest(triggers: &Triggers) -> u64 {
    let limits = Vec::from_iter(arithmetic::all().map(|it| triggers.most_elements(it)));
    FxBuildHasher.hash_one((&triggers.candidate().provider, triggers.longest(), limits))
}
