//! Your own collective algorithms and reduction kernels, in safe Rust.
//!
//! Register the same components on every rank, before [`init`](crate::init), or in
//! [`Launch::setup`](crate::Launch::setup). They then serve blocking and nonblocking calls alike.
//! A component's code runs inside the library, on any thread. It must
//! not communicate, which would wait for ever, and a panic in it ends the job.
//!
//! # Collectives
//! A [`Component`] offers each communicator a [`Module`], which chooses an [`Algorithm`] for each
//! [`Call`], or passes it [`Below`]. The algorithm writes one rank's [`Plan`]: sends, receives,
//! copies and reductions of [`Span`]s of bytes. [`Serving`] is the component that most need.
//!
//! ```
//! use flintmpi::component::{self, Algorithm, Association, Collective, Serving};
//!
//! static STAR: Algorithm = Algorithm {
//!     name: "star",
//!     about: "The root sends to each rank.",
//!     collectives: &[Collective::Bcast],
//!     association: Association::Canonical,
//!     suits: |call| call.layout.sides.is_none() && call.bytes() <= 256,
//!     emit: |plan, call| match call.root {
//!         Some(root) if root != call.layout.rank => _ = plan.receive(root, call.output(0)),
//!         _ => {
//!             for rank in (0..call.layout.size).filter(|&rank| rank != call.layout.rank) {
//!                 plan.send(rank, call.output(0));
//!             }
//!         }
//!     },
//! };
//! static STARS: Serving = Serving { name: "stars", priority: 100, algorithms: &[&STAR] };
//!
//! flintmpi::Launch::new(3).setup(|| component::register(&STARS)).run(|world| {
//!     let mut word = world.rank();
//!     world.broadcast(&mut word, 2)?;
//!     assert_eq!(word, 2);
//!     Ok(())
//! });
//! ```
//!
//! Each plan is inspected before its first step runs. The call returns an error that names the
//! algorithm and the step if the plan
//! - reaches outside a buffer or the communicator, or writes the send buffer;
//! - reads scratch memory that no step has written, or needs more than its first window did;
//! - copies or reduces spans that overlap, other than in place, or splits an item in a reduction;
//! - touches bytes that a transfer may still be using, with no [`Plan::after`] in between;
//! - waits for a transfer that it has not started, or leaves one running;
//! - uses rounds of shared slots, whose safety depends on the plans of other ranks.
//!
//! A message of another size than its receive is an error too. Plans that do not fit each other can
//! wait for ever, as can the peers of a rank whose plan is refused.
//!
//! # Reductions
//! [`Reductions`] replaces the kernels of predefined operations.

mod reduction;

pub use flint_op::Operation;
pub use flint_plan::{
    Algorithm, Area, Association, Below, Call, Collective, Component, Counter, Fault, Layout,
    Module, Neighbours, Offer, Plan, Sides, Sizes, Span, Threading, Transfer, algorithms,
};

pub use self::reduction::{Reduction, Reductions};
use crate::Result;

/// Adds a collective component. It fails once the process has joined its job.
pub fn register(component: &'static dyn Component) -> Result<()> {
    Ok(flint_core::components::add_collectives(component)?)
}

/// A component that gives each call to the first of its algorithms that suits it, and else to the
/// components below.
#[derive(Clone, Copy, Debug)]
pub struct Serving {
    /// Its name in `FLINT_COLLECTIVES`.
    pub name: &'static str,
    /// The highest component is asked first. Flint's own lie below 100.
    pub priority: i32,
    /// They may include the built-in [`algorithms`].
    pub algorithms: &'static [&'static Algorithm],
}

impl Component for Serving {
    fn name(&self) -> &'static str {
        self.name
    }

    fn algorithms(&self) -> &'static [&'static Algorithm] {
        self.algorithms
    }

    fn query(&self, _: &Layout) -> Option<Offer> {
        Some(Offer { priority: self.priority, module: Box::new(*self) })
    }
}

impl Module for Serving {
    fn enable(&mut self) -> &[Collective] {
        Collective::ALL
    }

    fn choose(&self, call: &Call<'_>, below: Below<'_>) -> Option<&'static Algorithm> {
        self.algorithms.iter().copied().find(|it| it.serves(call)).or_else(|| below.choose(call))
    }
}
