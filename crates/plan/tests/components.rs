//! Components stack, and the setting rearranges them.

use std::sync::Mutex;

use flint_plan::Collective::{self, *};
use flint_plan::algorithms::{BARRIER_PORTALS_TREE, BCAST_SCATTER_RING};
use flint_plan::{
    Algorithm, Below, Call, Component, Components, Fault, Hosts, Layout, Module, Offer, Sizes,
    Threading,
};

const SINGLE: Threading = Threading { is_multiple: false, library_threads: false };

fn on_one_host(size: u32) -> Layout {
    Layout { size, is_on_one_host: true, ..Layout::default() }
}

fn choice(setting: &str, collective: Collective, ranks: u32, bytes: usize) -> &'static str {
    Components::new(&[], SINGLE, setting).unwrap().choice(collective, ranks, bytes).unwrap().name
}

fn names(setting: &str, layout: &Layout) -> Vec<&'static str> {
    let priorities = Components::new(&[], SINGLE, setting).unwrap().priorities(layout);
    priorities.into_iter().map(|(name, _)| name).collect()
}

/// Takes calls of up to 100 bytes, serves only a single thread, and logs what happens to it.
#[derive(Clone, Copy)]
struct Probe {
    name: &'static str,
    priority: i32,
    algorithm: &'static Algorithm,
    log: &'static Mutex<Vec<String>>,
}

struct ProbeModule(Probe);

impl Probe {
    fn note(&self, event: &str) {
        self.log.lock().unwrap().push(format!("{} {event}", self.name));
    }
}

impl Component for Probe {
    fn name(&self) -> &'static str {
        self.name
    }

    fn init(&self, threading: Threading) -> bool {
        !threading.is_multiple
    }

    fn query(&self, layout: &Layout) -> Option<Offer> {
        let offer = || Offer { priority: self.priority, module: Box::new(ProbeModule(*self)) };
        (layout.size == 4).then(offer)
    }
}

impl Module for ProbeModule {
    fn enable(&mut self) -> &[Collective] {
        self.0.note("enabled");
        self.0.algorithm.collectives
    }

    fn choose(&self, call: &Call<'_>, below: Below<'_>) -> Option<&'static Algorithm> {
        if call.bytes() <= 100 { Some(self.0.algorithm) } else { below.choose(call) }
    }

    fn on_fault(&self, fault: Fault) {
        self.0.note(&format!("{fault:?}"));
    }
}

impl Drop for ProbeModule {
    fn drop(&mut self) {
        self.0.note("dropped");
    }
}

fn with_probes(threading: Threading, setting: &str) -> (Components, &'static Mutex<Vec<String>>) {
    let log = &*Box::leak(Box::default());
    let probe =
        |name, priority, algorithm| &*Box::leak(Box::new(Probe { name, priority, algorithm, log }));
    let extra: [&dyn Component; 2] =
        [probe("high", 200, &BCAST_SCATTER_RING), probe("low", 100, &BARRIER_PORTALS_TREE)];
    (Components::new(&extra, threading, setting).unwrap(), log)
}

#[test]
fn components_mix_and_fall_back() {
    let (components, _) = with_probes(SINGLE, "");
    let choice =
        |collective, ranks, bytes| components.choice(collective, ranks, bytes).unwrap().name;
    assert_eq!(choice(Bcast, 4, 8), "scatter_ring");
    assert_eq!(choice(Barrier, 4, 0), "portals_tree");
    assert_eq!(choice(Allreduce, 4, 8), "flat");
    assert_eq!(choice(Gather, 4, 8), "linear");
    assert_eq!(choice(Bcast, 4, 101), "flat");
    assert_eq!(choice(Bcast, 5, 8), "flat");
}

#[test]
fn modules_are_enabled_upwards_hear_of_faults_and_go_with_their_table() {
    let (components, log) = with_probes(SINGLE, "");
    let events = || std::mem::take(&mut *log.lock().unwrap());
    let table = components.table(&on_one_host(4));
    assert_eq!(events(), ["low enabled", "high enabled"]);
    table.report(Fault::Failed(Scan));
    assert_eq!(events(), ["low Failed(Scan)", "high Failed(Scan)"]);
    drop(table);
    assert_eq!(events(), ["low dropped", "high dropped"]);

    let (components, log) = with_probes(SINGLE, "low");
    let _table = components.table(&on_one_host(4));
    assert_eq!(*log.lock().unwrap(), ["high enabled", "low enabled"]);
}

#[test]
fn a_component_that_cannot_serve_is_never_asked() {
    let (components, log) = with_probes(Threading { is_multiple: true, ..SINGLE }, "high");
    assert_eq!(components.choice(Bcast, 4, 8).unwrap().name, "flat");
    assert!(log.lock().unwrap().is_empty());
}

#[test]
fn offers_follow_the_layout() {
    assert_eq!(names("", &on_one_host(4)), ["shared", "tuned", "portals", "basic"]);
    let apart = |hosts: [u32; 4]| {
        let hosts = Hosts::new(hosts.into_iter());
        names("", &Layout { size: 4, hosts, ..Layout::default() })
    };
    assert_eq!(apart([0, 1, 2, 3]), ["network", "tuned", "portals", "basic"]);
    assert_eq!(apart([0, 1, 0, 1]), ["hosts", "network", "tuned", "portals", "basic"]);
    assert_eq!(names("basic, portals", &on_one_host(4)), ["portals", "basic", "shared", "tuned"]);
    let top = |size, domain_starts| names("", &Layout { domain_starts, ..on_one_host(size) })[0];
    assert_eq!(top(32, vec![]), "shared");
    assert_eq!(top(33, vec![]), "domains");
    assert_eq!(top(12, vec![6]), "domains");
    assert_eq!(top(12, (1..12).collect()), "shared");
}

#[test]
fn slots_are_used_only_where_a_call_can() {
    let layout = &on_one_host(4);
    let table = Components::new(&[], SINGLE, "flat").unwrap().table(layout);
    let (collective, input, output) = (Allreduce, Sizes::Even(1 << 20), Sizes::Even(1 << 20));
    let call = Call {
        collective,
        layout,
        root: Some(0),
        in_place: false,
        input,
        output,
        unit: 8,
        has_slots: true,
    };
    assert_eq!(table.choose(&call).unwrap().name, "flat");
    for call in [Call { has_slots: false, ..call }, Call { unit: 1 << 20, ..call }] {
        assert!(matches!(table.choose(&call).unwrap().name, "pairwise" | "rabenseifner"));
    }
}

#[test]
fn the_setting_raises_and_forces() {
    assert_eq!(choice(" , ,", Allreduce, 4, 8), "flat");
    assert_eq!(choice("", Bcast, 2, 8), "binomial");
    assert_eq!(choice("basic", Allreduce, 4, 8), "doubling");
    assert_eq!(choice("portals", Bcast, 4, 8), "portals_tree");
    assert_eq!(choice("portals", Bcast, 4, 1 << 20), "portals_pipeline");
    assert_eq!(choice("portals", Allgather, 4, 8), "flat");
    assert_eq!(choice("ring", Allgather, 4, 8), "ring");
    assert_eq!(choice("ring", Allreduce, 4, 8), "ring");
    assert_eq!(choice(" allgather = ring ", Allgather, 4, 8), "ring");
    assert_eq!(choice("allgather=ring", Allgatherv, 4, 8), "flat");
    assert_eq!(choice("ring,basic", Allreduce, 4, 8), "ring");
    assert_eq!(choice("ring,doubling", Allreduce, 4, 8), "doubling");
    assert_eq!(choice("ring,bruck", Allgather, 4, 8), "bruck");
    assert_eq!(choice("ring,bruck", Allgather, 4, 1 << 20), "ring");
}

#[test]
fn an_unknown_name_is_refused_with_the_known_ones() {
    let error = |setting| Components::new(&[], SINGLE, setting).err().unwrap();
    assert_eq!(
        error("scan=ring"),
        "scan has no algorithm `ring`; it has by_domain, by_host, doubling, flat, shares"
    );
    assert!(error("broadcast=flat").starts_with("`broadcast` is not a collective (allgather, "));
    let unknown = error("basic,quick");
    assert!(unknown.starts_with("`quick` is neither a component (basic, domains, hosts, "));
    assert!(unknown.contains("nor an algorithm (binomial, bruck, by_domain, "));
}

#[test]
fn a_name_means_one_thing() {
    let components = Components::new(&[], SINGLE, "").unwrap();
    let mut seen = std::collections::HashSet::new();
    for algorithm in components.algorithms() {
        assert!(
            !["basic", "inter", "portals", "tuned", "shared", "domains"].contains(&algorithm.name)
        );
        assert!(algorithm.collectives.iter().all(|&it| seen.insert((it, algorithm.name))));
    }
}
