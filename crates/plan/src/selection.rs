//! The built-in components, each of which is a table of rules.
//!
//! A call takes the first rule whose algorithm serves it and whose ranges hold the number of ranks
//! and [`Call::bytes`]. Without one, it falls to the component below.

use std::ops::RangeInclusive;

use crate::algorithms::*;
use crate::{Algorithm, Below, Call, Collective, Component, Hosts, Layout, Module, Offer};

const ANY: usize = usize::MAX;
const KB: usize = 1 << 10;
const MB: usize = 1 << 20;

pub(crate) static COMPONENTS: &[&dyn Component] =
    &[&BASIC, &INTER, &PORTALS, &TUNED, &NETWORK, &SHARED, &HOSTS, &DOMAINS];

/// One algorithm by messages for each collective.
static BASIC: Rules = Rules {
    name: "basic",
    priority: 10,
    offers: |_| true,
    algorithms: BY_MESSAGES,
    rules: &[
        always(&BARRIER_DISSEMINATION),
        always(&BCAST_BINOMIAL),
        always(&GATHER_LINEAR),
        always(&SCATTER_LINEAR),
        always(&ALLGATHER_PAIRWISE),
        always(&ALLTOALL_PAIRWISE),
        always(&REDUCE_BINOMIAL),
        always(&ALLREDUCE_DOUBLING),
        always(&REDUCE_SCATTER_PAIRWISE),
        always(&SCAN_DOUBLING),
        always(&NEIGHBOURS_LINEAR),
    ],
};

/// What `basic` cannot do between two groups.
static INTER: Rules = Rules {
    name: "inter",
    priority: 20,
    offers: |layout| layout.sides.is_some(),
    algorithms: BETWEEN_GROUPS,
    rules: &[
        always(&BCAST_LEADERS),
        rule(&ALLGATHER_LEADERS, 17..=ANY, 0..=ANY),
        always(&REDUCE_LEADERS),
        always(&ALLREDUCE_LEADERS),
        always(&REDUCE_SCATTER_LEADERS),
    ],
};

/// `tuned` answers every call that this does, so only the setting reaches it.
static PORTALS: Rules = Rules {
    name: "portals",
    priority: 20,
    offers: |layout| layout.sides.is_none(),
    algorithms: WITH_HANDSHAKES,
    rules: &[
        always(&BARRIER_PORTALS_TREE),
        rule(&BCAST_PORTALS_TREE, 1..=ANY, 0..=16 * KB),
        always(&BCAST_PORTALS_PIPELINE),
        always(&GATHER_PORTALS_LINEAR),
        always(&SCATTER_PORTALS_LINEAR),
        always(&REDUCE_PORTALS_TREE),
        always(&ALLREDUCE_PORTALS_TREE),
    ],
};

/// The thresholds come from the model in `tests/simulate/costs.rs`. Gathers and scatters stay linear:
/// programs pass receive counts that are too large, which no tree bears.
static TUNED: Rules = Rules {
    name: "tuned",
    priority: 30,
    offers: |layout| layout.sides.is_none(),
    algorithms: &[],
    rules: &[
        always(&BARRIER_DISSEMINATION),
        rule(&BCAST_BINOMIAL, 1..=2, 0..=ANY),
        rule(&BCAST_BINOMIAL, 3..=ANY, 0..=12 * KB),
        rule(&BCAST_PIPELINE, 3..=6, 0..=ANY),
        rule(&BCAST_PIPELINE, 7..=16, 256 * KB..=ANY),
        rule(&BCAST_SCATTER_RING, 17..=32, MB..=ANY),
        always(&BCAST_SEGMENTED),
        always(&GATHER_LINEAR),
        always(&SCATTER_LINEAR),
        rule(&ALLGATHER_BRUCK, 13..=ANY, 0..=KB),
        rule(&ALLGATHER_DOUBLING, 33..=ANY, 0..=2 * KB),
        rule(&ALLGATHER_PAIRWISE, 1..=ANY, 0..=256 * KB),
        rule(&ALLGATHER_PAIRWISE, 1..=16, 0..=ANY),
        always(&ALLGATHER_RING),
        rule(&ALLTOALL_BRUCK, 13..=ANY, 0..=256),
        always(&ALLTOALL_PAIRWISE),
        rule(&REDUCE_BINOMIAL, 1..=2, 0..=ANY),
        rule(&REDUCE_BINOMIAL, 3..=ANY, 0..=12 * KB),
        always(&REDUCE_RABENSEIFNER),
        rule(&ALLREDUCE_DOUBLING, 1..=ANY, 0..=12 * KB),
        rule(&ALLREDUCE_PAIRWISE, 1..=7, 0..=ANY),
        rule(&ALLREDUCE_PAIRWISE, 8..=32, 2 * MB..=ANY),
        always(&ALLREDUCE_RABENSEIFNER),
        rule(&REDUCE_SCATTER_HALVING, 5..=ANY, 0..=64 * KB),
        always(&REDUCE_SCATTER_PAIRWISE),
    ],
};

/// Across hosts a message costs as much as 10 KB of its data, so fewer messages win for longer.
static NETWORK: Rules = Rules {
    name: "network",
    priority: 35,
    offers: |layout| !layout.is_on_one_host && layout.sides.is_none(),
    algorithms: &[],
    rules: &[
        rule(&BCAST_BINOMIAL, 1..=4, 0..=128 * KB),
        rule(&BCAST_BINOMIAL, 5..=ANY, 0..=32 * KB),
        rule(&GATHER_BINOMIAL, 8..=ANY, 0..=2 * KB),
        rule(&SCATTER_BINOMIAL, 8..=ANY, 0..=2 * KB),
        rule(&ALLGATHER_BRUCK, 4..=ANY, 0..=16 * KB),
        rule(&ALLTOALL_BRUCK, 6..=ANY, 0..=2 * KB),
        rule(&REDUCE_BINOMIAL, 1..=ANY, 0..=24 * KB),
        rule(&ALLREDUCE_DOUBLING, 1..=2, 0..=ANY),
        rule(&ALLREDUCE_DOUBLING, 3..=ANY, 0..=24 * KB),
    ],
};

/// Large reductions on wide hosts fall to recursive halving, which shares the work among all ranks,
/// and begins with neighbours.
static HOSTS: Rules = Rules {
    name: "hosts",
    priority: 45,
    offers: |layout| layout.hosts.is_some() && layout.sides.is_none(),
    algorithms: BY_HOST,
    rules: &[
        always(&BARRIER_BY_HOST),
        always(&BCAST_BY_HOST),
        rule(&GATHER_BY_HOST, 1..=ANY, 0..=64 * KB),
        rule(&SCATTER_BY_HOST, 1..=ANY, 0..=64 * KB),
        always(&ALLGATHER_BY_HOST),
        rule(&ALLTOALL_BY_HOST, 1..=ANY, 0..=24 * KB).when(has_few_blocks),
        always(&REDUCE_BY_HOST).when(is_light),
        always(&REDUCE_BY_HOST).when(has_two_narrow_hosts),
        always(&ALLREDUCE_BY_HOST).when(is_light),
        always(&ALLREDUCE_BY_HOST).when(has_two_narrow_hosts),
        always(&REDUCE_SCATTER_BY_HOST).when(has_few_blocks),
        always(&REDUCE_SCATTER_BY_HOST).when(has_two_narrow_hosts),
        always(&SCAN_BY_HOST),
    ],
};

/// Whether a leader has little to read and to send, with one block from each rank of its host.
fn is_light(call: &Call<'_>, hosts: &Hosts) -> bool {
    call.bytes() <= (128 * KB / hosts.widest() as usize).min(32 * KB / hosts.most_nodes() as usize)
}

/// Likewise with a block from each for every rank, and a message for each other leader.
fn has_few_blocks(call: &Call<'_>, hosts: &Hosts) -> bool {
    call.bytes() <= 768 * KB / hosts.widest() as usize / call.layout.size as usize
        && hosts.count() <= PEERS_AT_ONCE
}

/// Then one exchange moves no more bytes than halving does, and the network hides the leaders' work.
fn has_two_narrow_hosts(_: &Call<'_>, hosts: &Hosts) -> bool {
    hosts.count() == 2 && hosts.widest() <= 8
}

/// Between two ranks, messages are quicker for small one-way traffic, and for data that fits a
/// link's ring but not the line of a slot's counter.
static SHARED: Rules = Rules {
    name: "shared",
    priority: 40,
    offers: shares_memory,
    algorithms: ON_SLOTS,
    rules: &[
        always(&BARRIER_FLAT),
        rule(&BCAST_FLAT, 3..=ANY, 0..=ANY),
        rule(&ALLGATHER_FLAT, 2..=2, 0..=32 * KB),
        rule(&ALLGATHER_FLAT, 3..=ANY, 0..=ANY),
        rule(&ALLTOALL_FLAT, 2..=8, 0..=32 * KB),
        rule(&ALLTOALL_FLAT, 9..=64, 0..=KB),
        rule(&ALLTOALL_FLAT, 65..=ANY, 0..=128),
        rule(&REDUCE_FLAT, 2..=2, 2 * KB..=ANY),
        rule(&REDUCE_FLAT, 3..=16, 0..=32 * KB),
        rule(&REDUCE_FLAT, 17..=ANY, 0..=8 * KB),
        rule(&REDUCE_SHARES, 3..=64, 0..=ANY),
        rule(&ALLREDUCE_FLAT, 2..=2, 0..=48),
        rule(&ALLREDUCE_FLAT, 2..=2, 2 * KB..=32 * KB),
        rule(&ALLREDUCE_FLAT, 3..=8, 0..=4 * KB),
        rule(&ALLREDUCE_FLAT, 9..=ANY, 0..=512),
        rule(&ALLREDUCE_SHARES, 2..=2, 32 * KB..=ANY),
        rule(&ALLREDUCE_SHARES, 3..=64, 0..=ANY),
        rule(&REDUCE_SCATTER_SHARES, 2..=64, 0..=ANY),
        rule(&SCAN_FLAT, 2..=2, KB..=ANY),
        rule(&SCAN_FLAT, 3..=4, 0..=ANY),
        rule(&SCAN_FLAT, 5..=ANY, 0..=2 * KB),
        rule(&SCAN_SHARES, 5..=64, 0..=ANY),
    ],
};

/// A leader handles all data of its group, so most of these are for small data only.
static DOMAINS: Rules = Rules {
    name: "domains",
    priority: 50,
    offers: |layout| shares_memory(layout) && gains_from_groups(layout),
    algorithms: BY_DOMAIN,
    rules: &[
        always(&BARRIER_BY_DOMAIN),
        always(&BCAST_BY_DOMAIN),
        rule(&ALLGATHER_BY_DOMAIN, 1..=ANY, 0..=256),
        rule(&ALLTOALL_BY_DOMAIN, 1..=ANY, 0..=16),
        rule(&REDUCE_BY_DOMAIN, 1..=ANY, 0..=8 * KB),
        rule(&ALLREDUCE_BY_DOMAIN, 1..=ANY, 0..=4 * KB),
        rule(&REDUCE_SCATTER_BY_DOMAIN, 1..=ANY, 0..=64),
        rule(&SCAN_BY_DOMAIN, 1..=ANY, 0..=2 * KB),
    ],
};

fn shares_memory(layout: &Layout) -> bool {
    layout.is_on_one_host && layout.sides.is_none() && layout.size > 1
}

struct Rule {
    algorithm: &'static Algorithm,
    ranks: RangeInclusive<usize>,
    bytes: RangeInclusive<usize>,
    condition: Option<fn(&Call<'_>, &Hosts) -> bool>,
}

const fn rule(
    algorithm: &'static Algorithm,
    ranks: RangeInclusive<usize>,
    bytes: RangeInclusive<usize>,
) -> Rule {
    Rule { algorithm, ranks, bytes, condition: None }
}

const fn always(algorithm: &'static Algorithm) -> Rule {
    rule(algorithm, 1..=ANY, 0..=ANY)
}

impl Rule {
    const fn when(self, condition: fn(&Call<'_>, &Hosts) -> bool) -> Self {
        Self { condition: Some(condition), ..self }
    }

    fn fits(&self, call: &Call<'_>) -> bool {
        let hosts = call.layout.hosts.as_ref();
        self.ranks.contains(&(call.layout.size as usize))
            && self.condition.is_none_or(|holds| hosts.is_some_and(|hosts| holds(call, hosts)))
    }
}

struct Rules {
    name: &'static str,
    priority: i32,
    offers: fn(&Layout) -> bool,
    algorithms: &'static [&'static Algorithm],
    rules: &'static [Rule],
}

impl Component for Rules {
    fn name(&self) -> &'static str {
        self.name
    }

    fn algorithms(&self) -> &'static [&'static Algorithm] {
        self.algorithms
    }

    fn query(&self, layout: &Layout) -> Option<Offer> {
        let offer = || Offer { priority: self.priority, module: Box::new(Chooser(self.rules)) };
        (self.offers)(layout).then(offer)
    }
}

struct Chooser(&'static [Rule]);

impl Module for Chooser {
    fn enable(&mut self) -> &[Collective] {
        Collective::ALL
    }

    fn choose(&self, call: &Call<'_>, below: Below<'_>) -> Option<&'static Algorithm> {
        let bytes = call.bytes();
        let holds = |rule: &&Rule| {
            rule.bytes.contains(&bytes) && rule.algorithm.serves(call) && rule.fits(call)
        };
        self.0.iter().find(holds).map(|rule| rule.algorithm).or_else(|| below.choose(call))
    }
}
