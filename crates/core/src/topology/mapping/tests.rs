//! Made-up machines. Run with `--nocapture` for the table in `docs/topologies.md`.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::topology::Axis;

/// `size` ranks, where `home` gives each its host and its cache.
fn machine(size: u32, home: impl Fn(u32) -> (u32, u32)) -> Option<Machine> {
    let place = |(host, cache)| Place::new(host, |unit| (unit == Unit::Cache).then_some(cache));
    Machine::new((0..size).map(home).map(place))
}

fn grid(lens: &[u32], periodic: bool) -> Cartesian {
    Cartesian::new(lens.iter().map(|&len| Axis { len, periodic }).collect()).unwrap()
}

/// The cuts between hosts and between caches, counted without the code under test.
fn cuts(edges: &[[u32; 3]], home: impl Fn(u32) -> (u32, u32), cast: Option<&Cast>) -> [u64; 2] {
    if let Some(cast) = cast {
        let mut players = cast.clone();
        players.sort_unstable();
        assert!(players.into_iter().eq(0..cast.len() as u32), "{cast:?} is no permutation");
    }
    let home = |node: u32| home(cast.map_or(node, |cast| cast[node as usize]));
    edges.iter().fold([0, 0], |[hosts, caches], &[from, to, weight]| {
        let (from, to, weight) = (home(from), home(to), u64::from(weight));
        [hosts + weight * u64::from(from.0 != to.0), caches + weight * u64::from(from != to)]
    })
}

fn edges_of(grid: &Cartesian) -> Vec<[u32; 3]> {
    let from = |node| grid.neighbours(node).skip(1).step_by(2).map(move |to| (node, to.0));
    let pairs = (0..grid.size()).flat_map(from).filter(|pair| pair.1 >= 0);
    pairs.map(|(from, to)| [from, to as u32, 1]).collect()
}

fn cast_edges(machine: &Machine, edges: &[[u32; 3]]) -> Option<Cast> {
    machine.cast_graph(&Network::new(machine.seats.len() as u32, edges.iter().copied()))
}

type Home = fn(u32) -> (u32, u32);
const EIGHTS: Home = |rank| (0, rank / 8);

#[test]
fn grids_are_cut_into_blocks() {
    let uneven: Home = |rank| (0, rank / 14 * 2 + u32::from(rank % 14 >= 8));
    // The last column bounds the cuts between hosts and between caches.
    let cases: [(_, &[u32], _, Home, _); 8] = [
        ("blocks of 8", &[16, 16], false, EIGHTS, [0, 160]),
        ("blocks of 8", &[8, 8, 4], true, EIGHTS, [0, 384]),
        ("blocks of 8", &[6, 4, 4], false, EIGHTS, [0, 80]),
        ("blocks of 4", &[6, 6], false, |rank| (0, rank / 4), [0, 24]),
        ("round robin over 32", &[16, 16], false, |rank| (0, rank % 32), [0, 160]),
        ("blocks of 8 and 6", &[16, 16], false, uneven, [0, 187]),
        ("4 hosts, blocks of 8", &[16, 16], false, |rank| (rank / 64, rank / 8), [32, 160]),
        (
            "64 hosts, blocks of 8",
            &[32, 16, 16],
            true,
            |rank| (rank / 128, rank / 8),
            [5120, 12288],
        ),
    ];
    for (name, lens, periodic, home, bound) in cases {
        let grid = grid(lens, periodic);
        let (machine, edges) = (machine(grid.size(), home).unwrap(), edges_of(&grid));
        let casts = [None, machine.cast_grid(&grid), cast_edges(&machine, &edges)];
        let [before, as_grid, as_graph] = casts.map(|cast| cuts(&edges, home, cast.as_ref()));
        println!(
            "{lens:?} on {name}: {before:?} before, {as_grid:?} as a grid, {as_graph:?} as a graph"
        );
        assert!(as_grid[0] <= bound[0] && as_grid[1] <= bound[1], "{lens:?} on {name}");
        assert!(as_graph[1] <= bound[1] * 6 / 5, "{lens:?} on {name}");
    }
}

#[test]
fn structure_is_found_under_any_numbering() {
    let scrambled = |[from, to, weight]: [u32; 3]| {
        let name = |node: u32| (node * (2 * node + 1) * 37 + 11) % 256;
        [name(from), name(to), weight]
    };
    let ring = |node| [node, (node + 1) % 256, 1];
    let teams = (0..256).flat_map(|node| {
        [[node, node ^ 1, 50], [node, node ^ 2, 50], [node, node ^ 4, 50], ring(node)]
    });
    let cases = [
        ("ring", (0..256).map(ring).collect(), 32),
        ("16 x 16 mesh", edges_of(&grid(&[16, 16], false)), 176),
        ("heavy cubes on a light ring", teams.collect(), 32),
    ];
    for (name, edges, bound) in cases {
        let edges: Vec<_> = edges.into_iter().map(scrambled).collect();
        let cast = cast_edges(&machine(256, EIGHTS).unwrap(), &edges);
        let [before, after] = [None, cast.as_ref()].map(|cast| cuts(&edges, EIGHTS, cast)[1]);
        println!("scrambled {name} on blocks of 8: {before} before, {after} after");
        assert!(after <= bound, "{name}");
    }
}

#[test]
fn ranks_stay_where_nothing_is_gained() {
    assert!(machine(64, |_| (0, 0)).is_none());
    let (machine, line) = (machine(64, EIGHTS).unwrap(), grid(&[64], true));
    assert_eq!(machine.cast_grid(&line), None);
    assert_eq!(cast_edges(&machine, &edges_of(&line)), None);
    assert_eq!(cast_edges(&machine, &[]), None);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
    #[test]
    fn a_cast_is_never_worse_than_the_old_ranks(
        lens in prop::collection::vec(1..5_u32, 1..4),
        periodic: bool,
        homes in prop::collection::vec((0..2_u32, 0..4_u32), 1..20),
        edges in prop::collection::vec([0..64_u32, 0..64, 0..i32::MAX as u32], 0..200),
    ) {
        let (grid, home) = (grid(&lens, periodic), |rank: u32| homes[rank as usize % homes.len()]);
        let Some(machine) = machine(grid.size(), home) else { return Ok(()) };
        let inside = |[from, to, weight]: [u32; 3]| [from % grid.size(), to % grid.size(), weight];
        let edges: Vec<_> = edges.into_iter().map(inside).collect();
        for (cast, edges) in [(machine.cast_grid(&grid), edges_of(&grid)), (cast_edges(&machine, &edges), edges)] {
            let [before, after] = [None, cast.as_ref()].map(|cast| cuts(&edges, home, cast));
            prop_assert!(after[0] <= before[0] && after[1] <= before[1]);
            prop_assert_eq!(cast.is_none(), after == before);
        }
    }
}
