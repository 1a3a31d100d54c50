//! Communicators, as each of their ranks sees them.

use std::rc::Rc;

use fastrand::Rng;
use flint_plan::{Hosts, Layout, Neighbours, Sides};

pub type Layouts = Rc<[Layout]>;

pub fn intra(size: u32, is_on_one_host: bool, domain_starts: &[u32]) -> Layouts {
    let layout = |rank| {
        let domain_starts = domain_starts.to_vec();
        Layout { rank, size, is_on_one_host, domain_starts, ..Layout::default() }
    };
    (0..size).map(layout).collect()
}

/// On one host, with one domain, equal ones or uneven ones, and with a topology.
pub fn random_intra(size: u32, random: &mut Rng) -> Layouts {
    let width = random.u32(1..=24);
    let starts: Vec<_> = match random.u8(..3) {
        0 => Vec::new(),
        1 => (1..size).filter(|rank| rank % width == 0).collect(),
        _ => (1..size).filter(|_| random.u32(..width) == 0).collect(),
    };
    let topology = if random.bool() { grid(size, random) } else { graph(size, random) };
    let with = |(layout, edges): (&Layout, _)| Layout { neighbours: Some(edges), ..layout.clone() };
    intra(size, true, &starts).iter().zip(topology).map(with).collect()
}

/// `names` has each rank's host.
pub fn on_hosts(names: &[u32]) -> Layouts {
    let hosts = Hosts::new(names.iter().copied());
    let with = |layout: &Layout| Layout { hosts: hosts.clone(), ..layout.clone() };
    intra(names.len() as u32, names.iter().all(|&it| it == names[0]), &[])
        .iter()
        .map(with)
        .collect()
}

/// In blocks, in uneven blocks, dealt round, in blocks that are dealt round, or anywhere.
pub fn random_hosts(size: u32, random: &mut Rng) -> Layouts {
    let (width, count) = (random.u32(2..=size.isqrt() * 2), random.u32(2..=size.isqrt() + 1));
    let (kind, mut host) = (random.u8(..6), 0);
    let name = |rank| match kind {
        0 | 1 => rank / width,
        2 => (host += u32::from(random.u32(..width) == 0), host).1,
        3 => rank % count,
        4 => rank / width % count,
        _ => random.u32(..count),
    };
    on_hosts(&Vec::from_iter((0..size).map(name)))
}

/// The ranks that share slots with this one, and itself.
pub fn host(layout: &Layout) -> Vec<u32> {
    layout.host().map_or_else(|| (0..layout.size).collect(), Vec::from)
}

pub fn inter(first: u32, second: u32) -> Layouts {
    let size = first + second;
    let layout = |rank| {
        let (local, remote) =
            if rank < first { (0..first, first..size) } else { (first..size, 0..first) };
        Layout {
            rank,
            size,
            sides: Some(Sides { local, remote }),
            is_on_one_host: true,
            ..Layout::default()
        }
    };
    (0..size).map(layout).collect()
}

/// Dimensions of size 1 and 2 are common.
fn grid(size: u32, random: &mut Rng) -> Vec<Neighbours> {
    let (mut all, mut stride) = (vec![Vec::new(); size as usize], 1);
    for is_last in [false, false, true] {
        let rest = size / stride;
        let len = Some(random.u32(1..=3)).filter(|&len| rest.is_multiple_of(len)).unwrap_or(1);
        let (len, is_periodic) = (if is_last { rest } else { len }, random.u8(..3) > 0);
        for (rank, edges) in (0..).zip(&mut all) {
            let place = rank / stride % len;
            for (next, wraps) in [(place + len - 1, place == 0), (place + 1, place + 1 == len)] {
                edges.push(
                    (is_periodic || !wraps).then(|| rank - place * stride + next % len * stride),
                );
            }
        }
        stride *= len;
    }
    let both = |edges: Vec<_>| Neighbours {
        sources: edges.clone(),
        destinations: edges,
        is_cartesian: true,
    };
    all.into_iter().map(both).collect()
}

/// With repeated edges, self edges, and a hub.
fn graph(size: u32, random: &mut Rng) -> Vec<Neighbours> {
    let mut all = vec![Neighbours::default(); size as usize];
    for _ in 0..4 * size {
        let from = if random.u8(..4) == 0 { 0 } else { random.u32(..size) };
        let to = random.u32(..size);
        for _ in 0..random.u8(1..=2) {
            all[from as usize].destinations.push(Some(to));
            all[to as usize].sources.push(Some(from));
        }
    }
    all.iter_mut().for_each(|edges| random.shuffle(&mut edges.sources));
    all
}
