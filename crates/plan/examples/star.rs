//! A component from outside the library: on a few ranks, it sends a short broadcast straight from the
//! root to each. Any other broadcast falls to the component below.
//!
//! Run it with `cargo run -p flint-plan --example star`.

use flint_plan::{
    Algorithm, Association, Below, Call, Collective, Component, Components, Layout, Module, Offer,
    Plan, Threading,
};

static STAR: Algorithm = Algorithm {
    name: "star",
    about: "The root sends to each rank.",
    collectives: &[Collective::Bcast],
    association: Association::Canonical,
    suits: |call| call.layout.sides.is_none(),
    emit: star,
};

fn star(plan: &mut Plan, call: &Call<'_>) {
    let Some(root) = call.root else { return };
    if call.layout.rank == root {
        for rank in (0..call.layout.size).filter(|&rank| rank != root) {
            plan.send(rank, call.output(0));
        }
    } else {
        plan.receive(root, call.output(0));
    }
}

struct Stars;

impl Component for Stars {
    fn name(&self) -> &'static str {
        "stars"
    }

    fn algorithms(&self) -> &'static [&'static Algorithm] {
        static ALL: &[&Algorithm] = &[&STAR];
        ALL
    }

    fn query(&self, layout: &Layout) -> Option<Offer> {
        (layout.size <= 8).then(|| Offer { priority: 100, module: Box::new(Stars) })
    }
}

impl Module for Stars {
    fn enable(&mut self) -> &[Collective] {
        STAR.collectives
    }

    fn choose(&self, call: &Call<'_>, below: Below<'_>) -> Option<&'static Algorithm> {
        if STAR.serves(call) && call.bytes() <= 256 { Some(&STAR) } else { below.choose(call) }
    }
}

fn choices() -> [&'static str; 3] {
    let threading = Threading { is_multiple: false, library_threads: false };
    let components = Components::new(&[&Stars], threading, "").expect("the setting is empty");
    [(4, 8), (4, 4096), (16, 8)].map(|(ranks, bytes)| {
        let choice =
            components.choice(Collective::Bcast, ranks, bytes).expect("there is a default");
        println!("{bytes} bytes on {ranks} ranks: {}", choice.about);
        choice.name
    })
}

fn main() {
    choices();
}

#[test]
fn it_takes_only_short_broadcasts_on_few_ranks() {
    assert_eq!(choices(), ["star", "flat", "flat"]);
}
