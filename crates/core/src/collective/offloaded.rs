//! The `offload` component: the plans of `portals`, run by the network card.
//!
//! Whether a call is offloaded depends only on what all ranks share. It runs on a packed copy of its
//! buffers, which is made at its start and stored when the lane sees that it has ended.
#![forbid(unsafe_code)]

use std::ops::Range;
use std::sync::{Arc, Mutex};

use flint_net::triggered::{Arithmetic, Program};
use flint_plan::Collective::{Allreduce, Barrier, Bcast, Gather, Reduce, Scatter};
use flint_plan::{
    Algorithm, Area, Association, Below, Call, Collective, Component, Layout, Module, Offer, Plan,
    Sizes, Span, Step, algorithms,
};

use super::Reducer;
use super::arguments::Side;
use super::team::{CALL_TAGS, Team};
use crate::offload::{Block, Label, Lowering, Offload, Places, arithmetic_of};
use crate::runtime::locked;
use crate::settings::COLLECTIVES;
use crate::{Comm, ContextId, Result, Tag};

const NAME: &str = "offload";
const OFFERED: &[Collective] = &[Barrier, Bcast, Gather, Scatter, Reduce, Allreduce];
/// Of one rank's block, and of all blocks of a gather or a scatter.
const MOST_BYTES: usize = 32 << 10;
const MOST_BYTES_IN_ALL: usize = 256 << 10;
/// How many atomic operations one step of a reduction may take.
const MOST_PIECES: usize = 8;

/// Stands for an offloaded call, which leaves the host no steps.
static OFFLOADED: Algorithm = Algorithm {
    name: NAME,
    about: "The network card runs the plan of `portals`.",
    collectives: OFFERED,
    association: Association::Other,
    suits: |call| {
        let (bytes, size) = (call.bytes(), call.layout.size as usize);
        let blocks = if matches!(call.collective, Gather | Scatter) { size } else { 1 };
        let is_small = bytes <= MOST_BYTES && bytes * blocks <= MOST_BYTES_IN_ALL;
        is_small && size > 1 && call.layout.sides.is_none()
    },
    emit: |_, _| {},
};

struct Offloading;

impl Component for Offloading {
    fn name(&self) -> &'static str {
        NAME
    }

    fn algorithms(&self) -> &'static [&'static Algorithm] {
        static ALL: [&Algorithm; 1] = [&OFFLOADED];
        &ALL
    }

    /// Every other component comes first, unless the setting raises this one.
    fn query(&self, _: &Layout) -> Option<Offer> {
        Some(Offer { priority: 0, module: Box::new(Self) })
    }
}

impl Module for Offloading {
    fn enable(&mut self) -> &[Collective] {
        OFFERED
    }

    fn choose(&self, call: &Call<'_>, below: Below<'_>) -> Option<&'static Algorithm> {
        if OFFLOADED.serves(call) { Some(&OFFLOADED) } else { below.choose(call) }
    }
}

/// The component, if the setting names it.
pub(super) fn component() -> Option<&'static dyn Component> {
    let is_named = COLLECTIVES.value().split([',', '=']).any(|word| word.trim() == NAME);
    is_named.then_some(&Offloading)
}

impl Comm {
    /// Has the ranks agree on offload, if the setting asks for it. This is the world, before its
    /// first collective.
    pub(crate) fn agree_on_offload(&self) {
        if component().is_some()
            && let Err(error) = Offload::agree(self)
            && self.rank() == 0
        {
            eprintln!("flint: warning: collectives are not offloaded: {error}");
        }
    }
}

/// The plan that the network card runs for a collective.
pub(crate) fn with_handshakes(collective: Collective) -> &'static Algorithm {
    match collective {
        Barrier => &algorithms::BARRIER_PORTALS_TREE,
        Bcast => &algorithms::BCAST_PORTALS_TREE,
        Gather => &algorithms::GATHER_PORTALS_BINOMIAL,
        Scatter => &algorithms::SCATTER_PORTALS_BINOMIAL,
        Reduce => &algorithms::REDUCE_PORTALS_TREE,
        _ => &algorithms::ALLREDUCE_PORTALS_TREE,
    }
}

/// One rank's part in an offloaded call.
pub(super) struct Offloaded {
    program: Arc<Program>,
    block: Block,
    places: Places,
    /// Whether the program reads the receive buffer before it writes it.
    loads_output: bool,
    /// The bytes of the receive buffer that it writes.
    results: Vec<Range<usize>>,
    context: u64,
    /// Present while it is under way.
    outcome: Option<Arc<Mutex<Option<Result<()>>>>>,
}

impl Team {
    /// The algorithm for a call, with its program if it is offloaded.
    pub fn choose(
        &self,
        call: &Call<'_>,
        reducer: Option<&Reducer>,
    ) -> Option<(&'static Algorithm, Option<Box<Offloaded>>)> {
        let is_on_host = |algorithm: &Algorithm| !std::ptr::eq(algorithm, &OFFLOADED);
        let algorithm = self.charter.table.choose(call)?;
        if is_on_host(algorithm) {
            return Some((algorithm, None));
        }
        match Offloaded::of(self, call, reducer) {
            Some(offloaded) => Some((algorithm, Some(offloaded.into()))),
            None => Some((self.charter.table.choose_among(call, is_on_host)?, None)),
        }
    }
}

impl Offloaded {
    /// All ranks get one, or none does.
    fn of(team: &Team, call: &Call<'_>, reducer: Option<&Reducer>) -> Option<Self> {
        let (offload, charter) = (Offload::get()?, &team.charter);
        // A deputy has its communicator's number, and counts its calls apart.
        let id = ContextId(charter.context);
        let context = id.0 / ContextId::numbered(1).0 * 2 + u64::from(id != id.sent_from(0));
        // A session's communicator may be older than the agreement on some ranks only.
        let is_of_world = team.origin.session().is_none() && !charter.spans_jobs;
        let prepared = team.own_tag.saturating_sub(CALL_TAGS) / 2;
        if !is_of_world || context >= Label::CONTEXTS || prepared >= Label::CALLS {
            return None;
        }
        let arithmetic = match call.collective {
            Reduce | Allreduce => Some(pieces(offload, reducer?, call.bytes())?),
            _ => None,
        };
        let blocks = |many: Collective| if call.collective == many { call.layout.size } else { 1 };
        let bytes = |sizes: Sizes<'_>, count| sizes.total(count).next_multiple_of(64);
        let output = bytes(call.input, blocks(Scatter));
        let places =
            Places { input: 0, output, scratch: output + bytes(call.output, blocks(Gather)) };
        let (mut plan, mut lowering) = (Plan::default(), Lowering::new(places, arithmetic));
        let (mut scratch, mut results) = (0, Vec::new());
        for window in 0.. {
            with_handshakes(call.collective).write(&mut plan, call, window);
            lowering.add_window(plan.steps(), |rank| team.process(rank));
            results.extend(plan.steps().iter().filter_map(result));
            scratch = scratch.max(plan.scratch_bytes());
            if !plan.has_next_window() {
                break;
            }
        }
        results.dedup();
        Some(Self {
            program: lowering.finish().into(),
            block: Block::zeroed(places.scratch + scratch),
            places,
            loads_output: match call.collective {
                Bcast => call.root == Some(call.layout.rank),
                Reduce | Allreduce => call.in_place,
                _ => false,
            },
            results,
            context,
            outcome: None,
        })
    }

    /// Starts the call of this tag, or gives its result if that has come.
    pub fn advance(
        &mut self,
        team: &Team,
        tag: Tag,
        [input, output]: [&Side; 2],
    ) -> Option<Result<()>> {
        let Some(outcome) = &self.outcome else {
            self.launch(team, tag.0 as u32, [input, output]);
            return None;
        };
        let outcome = locked(outcome).take()?;
        self.outcome = None;
        for part in self.results.iter().filter(|_| outcome.is_ok()) {
            self.block.store(
                (self.places.output + part.start, part.len()),
                output.area(0),
                part.start,
            );
        }
        Some(outcome)
    }

    fn launch(&mut self, team: &Team, tag: u32, [input, output]: [&Side; 2]) {
        self.block.load(self.places.input, input.area(0));
        if self.loads_output {
            self.block.load(self.places.output, output.area(0));
        }
        let label = match tag.checked_sub(CALL_TAGS) {
            Some(prepared) => Label::Persistent(self.context, prepared / 2),
            None => Label::Call(self.context, tag),
        };
        let (outcome, lane) = (self.outcome.insert(Arc::default()).clone(), team.origin.lane);
        Offload::get().expect("it was there before").launch(
            &self.program,
            &self.block,
            label,
            move |it| {
                *locked(&outcome) = Some(it);
                lane.bell.ring();
            },
        );
    }
}

/// How the card does a reduction, and how many elements at a time, if it can.
fn pieces(offload: &Offload, reducer: &Reducer, bytes: usize) -> Option<(Arithmetic, usize)> {
    let arithmetic = arithmetic_of(reducer.operation()?, reducer.element()?)?;
    let most = offload.most_elements(arithmetic).min(MOST_BYTES);
    (most > 0 && bytes <= MOST_PIECES * most * arithmetic.1.size()).then_some((arithmetic, most))
}

/// What a step writes of the receive buffer.
fn result(step: &Step) -> Option<Range<usize>> {
    let (Step::Receive { data: written, .. }
    | Step::Copy { to: written, .. }
    | Step::Reduce { out: written, .. }) = *step
    else {
        return None;
    };
    let Span { area, offset, len } = written;
    (area == Area::Output(0)).then_some(offset..offset + len)
}
