//! Cutting a grid into blocks.

use std::collections::BTreeMap;

use super::Network;
use crate::topology::Cartesian;
use crate::topology::dims::divisors;

/// The lengths of a block that tiles the grid, fills domains of these `sizes` exactly, and holds
/// the most edges. The sizes add up to the grid's.
pub(super) fn best_tile(grid: &Cartesian, sizes: impl Iterator<Item = u32> + Clone) -> Vec<u32> {
    let fits = |&volume: &u32| sizes.clone().all(|size| size.is_multiple_of(volume));
    let volume = divisors(grid.size()).into_iter().rfind(fits).unwrap_or(1);
    // By the product of the lengths so far: the most edges that a tile has along their axes.
    let mut best = BTreeMap::from([(1, (0, vec![1; grid.axes().len()]))]);
    for at in grid.long_axes() {
        let (axis, before) = (grid.axes()[at], best.clone());
        for len in divisors(axis.len).into_iter().skip(1) {
            let along = len - u32::from(!(axis.periodic && len == axis.len));
            for (product, (edges, tile)) in &before {
                if volume.is_multiple_of(product * len) {
                    let mut longer = (edges + u64::from(volume / len * along), tile.clone());
                    longer.1[at] = len;
                    let entry = best.entry(product * len).or_default();
                    *entry = longer.max(std::mem::take(entry));
                }
            }
        }
    }
    best.remove(&volume).expect("a divisor of a product is a product of divisors").1
}

/// Sorts `nodes` along the axis that cuts the fewest edges after the `first`. Tiles stay whole.
pub(super) fn halve(
    grid: &Cartesian,
    tile: &[u32],
    all: &Network,
    nodes: &mut [u32],
    first: usize,
) {
    let corner = |node| {
        let offset = |axis: usize| grid.coordinate(node, axis) % tile[axis] * grid.stride(axis);
        node - grid.long_axes().map(offset).sum::<u32>()
    };
    let orders = grid.long_axes().map(|axis| {
        let mut order = nodes.to_vec();
        order.sort_by_cached_key(|&node| (grid.coordinate(node, axis) / tile[axis], corner(node)));
        order
    });
    let cut = |order: &Vec<u32>| all.among(order).cut(|at| (at as usize) < first);
    if let Some(order) = orders.min_by_key(cut) {
        nodes.copy_from_slice(&order);
    }
}
