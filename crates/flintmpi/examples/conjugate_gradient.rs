//! Solves Poisson's equation on the unit square by conjugate gradients.
//!
//! The ranks form a grid, and each holds a tile with a halo of one cell. The halo travels straight
//! out of the tile and into it, as strided views.
//!
//!     cargo run --release --example conjugate_gradient

use std::ops::Range;

use flintmpi::call::{receive, send};
use flintmpi::op::{Max, Sum};
use flintmpi::{Axis, Comm, Grid, Result, StridedMut};

fn main() {
    flintmpi::launch(4, |world| {
        let (iterations, error) = solve(world, 256)?;
        if world.rank() == 0 {
            println!(
                "{iterations} iterations on {} ranks; largest error {error:.1e}",
                world.size()
            );
        }
        Ok(())
    });
}

/// One rank's part of `n` by `n` unknowns.
struct Tile {
    grid: Grid,
    rows: Range<usize>,
    columns: Range<usize>,
}

impl Tile {
    fn new(world: &Comm, n: usize) -> Result<Self> {
        let grid = world.grid(&[Axis::bounded(0); 2])?;
        let (axes, at) = (grid.axes(), grid.coordinates(grid.rank())?);
        let share =
            |axis: usize| n * at[axis] / axes[axis].len..n * (at[axis] + 1) / axes[axis].len;
        Ok(Self { rows: share(0), columns: share(1), grid })
    }

    /// The height and the width, with the halo.
    fn sizes(&self) -> [usize; 2] {
        [self.rows.len() + 2, self.columns.len() + 2]
    }

    /// The indices of the cells inside the halo.
    fn cells(&self) -> impl Iterator<Item = usize> {
        let [height, width] = self.sizes();
        (1..height - 1).flat_map(move |row| row * width + 1..(row + 1) * width - 1)
    }

    /// Samples a function of the unit square. The halo is zero.
    fn sample(&self, n: usize, function: impl Fn(f64, f64) -> f64) -> Vec<f64> {
        let ([height, width], step) = (self.sizes(), 1.0 / (n + 1) as f64);
        let mut field = vec![0.0; height * width];
        for cell in self.cells() {
            let (row, column) = (self.rows.start + cell / width, self.columns.start + cell % width);
            field[cell] = function(row as f64 * step, column as f64 * step);
        }
        field
    }

    fn fill_halo(&self, field: &mut [f64]) -> Result<()> {
        let sizes @ [height, width] = self.sizes();
        let row = |at| [at..at + 1, 1..width - 1];
        let column = |at| [1..height - 1, at..at + 1];
        let lines =
            [[0, 1, height - 2, height - 1].map(row), [0, 1, width - 2, width - 1].map(column)];
        // Rows and columns share their corner cells, so the axes take turns.
        for (axis, lines) in lines.into_iter().enumerate() {
            let [low_halo, low, high, high_halo] = StridedMut::regions(field, sizes, lines)?;
            let (below, above) = self.grid.shift(axis, 1)?;
            self.grid.scope(|scope| {
                scope.start(receive(low_halo, below, 0))?;
                scope.start(receive(high_halo, above, 1))?;
                scope.start(send(high, above, 0))?;
                scope.start(send(low, below, 1))?;
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Sets `out` to the five-point operator of `field`.
    fn apply(&self, field: &mut [f64], out: &mut [f64]) -> Result<()> {
        self.fill_halo(field)?;
        let width = self.sizes()[1];
        for at in self.cells() {
            let around = field[at - 1] + field[at + 1] + field[at - width] + field[at + width];
            out[at] = 4.0 * field[at] - around;
        }
        Ok(())
    }

    fn dot(&self, a: &[f64], b: &[f64]) -> Result<f64> {
        self.grid.all_reduce_value(self.cells().map(|at| a[at] * b[at]).sum(), Sum)
    }
}

/// Gives the number of iterations and the largest error. The operator is exact for this solution.
fn solve(world: &Comm, n: usize) -> Result<(usize, f64)> {
    let (tile, step) = (Tile::new(world, n)?, 1.0 / (n + 1) as f64);
    let exact = tile.sample(n, |x, y| x * (1.0 - x) * y * (1.0 - y * y));
    let source = |x: f64, y: f64| 2.0 * y * (1.0 - y * y) + 6.0 * y * x * (1.0 - x);
    let mut residual = tile.sample(n, |x, y| source(x, y) * step * step);
    let (mut solution, mut image) = (vec![0.0; exact.len()], vec![0.0; exact.len()]);
    let (mut direction, mut norm) = (residual.clone(), tile.dot(&residual, &residual)?);
    let (goal, mut iterations) = (norm * 1e-20, 0);
    while norm > goal {
        tile.apply(&mut direction, &mut image)?;
        let length = norm / tile.dot(&direction, &image)?;
        for at in tile.cells() {
            solution[at] += length * direction[at];
            residual[at] -= length * image[at];
        }
        let old_norm = std::mem::replace(&mut norm, tile.dot(&residual, &residual)?);
        tile.cells().for_each(|at| direction[at] = residual[at] + norm / old_norm * direction[at]);
        iterations += 1;
    }
    let error = tile.cells().map(|at| (solution[at] - exact[at]).abs()).fold(0.0, f64::max);
    Ok((iterations, tile.grid.all_reduce_value(error, Max)?))
}

#[test]
fn finds_the_known_solution() {
    for ranks in [1, 4] {
        flintmpi::Launch::new(ranks).timeout(std::time::Duration::from_secs(60)).run(|world| {
            let (iterations, error) = solve(world, 21)?;
            assert!(iterations < 100 && error < 1e-10, "{iterations} iterations, error {error}");
            Ok(())
        });
    }
}
