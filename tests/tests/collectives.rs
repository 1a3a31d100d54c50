//! Every collective algorithm and every component, forced in turn on real processes.

use std::collections::BTreeSet;

use flint_plan::{Algorithm, Association, Collective, Components, Layout, Sides, Threading};
use flint_tests::{Job, Library, long};

const RANKS: [usize; 4] = [2, 3, 5, 8];

fn components() -> Components {
    let threading = Threading { is_multiple: false, library_threads: true };
    Components::new(&[], threading, "").expect("an empty setting is valid")
}

fn job(case: &str, setting: &str, ranks: usize) -> Job {
    Job::case(Library::Flint, "collectives", case).env("FLINT_COLLECTIVES", setting).ranks(ranks)
}

/// Sweeps the collectives that `algorithms` perform.
fn sweep(setting: &str, ranks: usize, algorithms: &[&Algorithm]) -> Job {
    let collectives = algorithms.iter().flat_map(|algorithm| algorithm.collectives);
    let mut words: BTreeSet<_> = collectives.map(|it| it.name()).collect();
    if algorithms.iter().any(|algorithm| algorithm.association == Association::Other) {
        words.insert("any-tree");
    }
    if ranks == 3 || long() {
        words.insert("large");
    }
    words.into_iter().fold(job("chosen_collectives", setting, ranks), Job::arg)
}

/// The algorithms, in sets that share a name.
fn namesakes() -> Vec<Vec<&'static Algorithm>> {
    let mut algorithms: Vec<_> = components().algorithms().collect();
    algorithms.sort_by_key(|algorithm| algorithm.name);
    algorithms.chunk_by(|a, b| a.name == b.name).map(Vec::from).collect()
}

#[test]
fn every_algorithm_gives_right_results() {
    for algorithms in namesakes() {
        let name = algorithms[0].name;
        let collectives = algorithms.iter().flat_map(|algorithm| algorithm.collectives);
        let entries: Vec<_> = collectives.map(|it| format!("{}={name}", it.name())).collect();
        // The two spellings force the same algorithms.
        for (ranks, setting) in RANKS.into_iter().zip([name, &entries.join(",")].repeat(2)) {
            let job = sweep(setting, ranks, &algorithms);
            match name {
                "leaders" => job.arg("inter").passes(),
                "by_domain" => {
                    for domains in ["auto", "2", "3", "0,1,1"] {
                        job.clone().env("FLINT_CACHE_DOMAINS", domains).passes();
                    }
                }
                "by_host" if ranks == 2 => {}
                "by_host" => {
                    for hosts in if ranks == 5 { &["3", "0,1,1"][..] } else { &["2"] } {
                        job.clone().env("FLINT_PRETEND_HOSTS", hosts).passes();
                    }
                }
                _ => job.passes(),
            }
        }
    }
}

#[test]
fn ranks_get_the_same_bits_along_any_tree() {
    let is_wanted = |it: &&Algorithm| {
        it.association == Association::Other && it.collectives.contains(&Collective::Allreduce)
    };
    for algorithm in components().algorithms().filter(is_wanted) {
        job("every_rank_gets_the_same_bits", algorithm.name, 5).passes();
    }
}

#[test]
fn reductions_keep_their_order_and_bits_wherever_ranks_are() {
    for case in ["every_rank_gets_the_same_bits", "matrices_multiply_in_rank_order"] {
        for hosts in ["3", "0,1,2"] {
            job(case, "hosts", 7).env("FLINT_PRETEND_HOSTS", hosts).passes();
        }
    }
}

/// The components that offer themselves to a communicator of many ranks in several cache domains.
fn offering(sides: Option<Sides>) -> Vec<&'static str> {
    let domain_starts = vec![16, 32, 48];
    let layout =
        Layout { size: 64, is_on_one_host: true, sides, domain_starts, ..Layout::default() };
    components().priorities(&layout).into_iter().map(|(name, _)| name).collect()
}

#[test]
fn every_component_gives_right_results() {
    let all: Vec<_> = components().algorithms().collect();
    let canonical: Vec<_> =
        all.iter().copied().filter(|it| it.association == Association::Canonical).collect();
    for name in offering(None) {
        let algorithms = if name == "portals" { &all } else { &canonical };
        // `domains` offers itself only to larger jobs.
        let sizes = if name == "domains" { &[12, 13] } else { &RANKS[..] };
        for &ranks in sizes {
            sweep(name, ranks, algorithms).env("FLINT_CACHE_DOMAINS", "4").passes();
        }
    }
    for name in offering(Some(Sides { local: 0..32, remote: 32..64 })) {
        sweep(name, 5, &canonical).arg("inter").passes();
    }
}

#[test]
fn an_unknown_name_is_an_error_that_lists_the_known_ones() {
    let algorithms = || components().algorithms().collect::<Vec<_>>().into_iter();
    let for_bcast = algorithms().filter(|it| it.collectives.contains(&Collective::Bcast));
    let mistakes: [(_, Vec<_>); _] = [
        ("quickest", algorithms().map(|it| it.name).chain(offering(None)).collect()),
        ("bcast=quickest", for_bcast.map(|it| it.name).collect()),
        ("quickest=flat", Collective::ALL.iter().map(|it| it.name()).collect()),
    ];
    for (setting, known) in mistakes {
        let outcome = job("barrier_holds_every_rank", setting, 2).run();
        assert!(!outcome.status.success(), "{outcome}");
        for word in known.into_iter().chain(["FLINT_COLLECTIVES", "`quickest`"]) {
            assert!(outcome.stderr.contains(word), "{word} is missing\n{outcome}");
        }
    }
}
