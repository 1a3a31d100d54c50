//! Heat flowing through a plate, driven by a queue.
//!
//! Each rank holds a strip of rows. The program enqueues all time steps and is then free: the queue
//! sends the strip's edges, updates its middle while they travel, and finishes with the halo.
//!
//!     cargo run --release --example stencil

use std::ops::Range;

use flintmpi::op::Sum;
use flintmpi::{Axis, Comm, InPlace, Queue, Result, call};

fn main() {
    flintmpi::launch(4, |world| {
        let (_, heat) = simulate(world, 512, 2000)?;
        if world.rank() == 0 {
            println!("after 2000 steps on {} ranks the plate holds {heat:.3}", world.size());
        }
        Ok(())
    });
}

/// Rows of temperatures between two halo rows. The plate's top is held at 1, and its other sides at 0.
struct Strip {
    now: Vec<Vec<f64>>,
    next: Vec<Vec<f64>>,
}

impl Strip {
    fn update(&mut self, rows: Range<usize>) {
        for row in rows {
            let [above, here, below] = &self.now[row - 1..row + 2] else { unreachable!() };
            for at in 1..here.len() - 1 {
                let around = above[at] + below[at] + here[at - 1] + here[at + 1];
                self.next[row][at] = here[at] + 0.2 * (around - 4.0 * here[at]);
            }
        }
    }
}

/// Gives this rank's rows of an `n` by `n` plate after `steps`, and the heat of the whole plate.
fn simulate(world: &Comm, n: usize, steps: usize) -> Result<(Vec<f64>, f64)> {
    let line = world.grid(&[Axis::bounded(0)])?;
    let (up, down) = line.shift(0, 1)?;
    let last = n * (line.rank() + 1) / line.size() - n * line.rank() / line.size();
    let rows = vec![vec![0.0; n]; last + 2];
    let mut queue = Queue::new(world, Strip { now: rows.clone(), next: rows });

    // A receive from beyond the border leaves its buffer alone, which makes it the boundary.
    let halos = [
        queue.channel(&line, call::receive(vec![1.0; n], up, 0))?,
        queue.channel(&line, call::receive(vec![0.0; n], down, 0))?,
    ];
    let edges = [
        queue.channel(&line, call::send(vec![0.0; n], up, 0))?,
        queue.channel(&line, call::send(vec![0.0; n], down, 0))?,
    ];
    let heat = queue.channel(&line, call::all_reduce(InPlace, vec![0.0], Sum))?.matched();
    let (halos, edges) = (halos.map(|it| it.matched()), edges.map(|it| it.matched()));

    for _ in 0..steps {
        queue.call(move |strip, channels| {
            channels.lend(edges[0]).copy_from_slice(&strip.now[1]);
            channels.lend(edges[1]).copy_from_slice(&strip.now[last]);
        })?;
        queue.round(|round| {
            halos.into_iter().try_for_each(|halo| round.start(halo))?;
            edges.into_iter().try_for_each(|edge| round.start(edge))?;
            round.call(move |strip| strip.update(2..last))
        })?;
        queue.call(move |strip, channels| {
            strip.now[0].copy_from_slice(channels.lend(halos[0]));
            strip.now[last + 1].copy_from_slice(channels.lend(halos[1]));
            strip.update(1..2);
            strip.update(last..last + 1);
            std::mem::swap(&mut strip.now, &mut strip.next);
        })?;
    }
    queue.call(move |strip, channels| {
        channels.lend(heat)[0] = strip.now[1..=last].iter().flatten().sum()
    })?;
    queue.round(|round| round.start(heat))?;

    let (strip, mut channels) = queue.wait()?;
    Ok((strip.now[1..=last].concat(), channels.lend(heat)[0]))
}

#[test]
fn three_ranks_get_the_bits_of_a_serial_loop() {
    flintmpi::Launch::new(3).timeout(std::time::Duration::from_secs(60)).run(|world| {
        let (n, steps) = (10, 40);
        let mut rows = vec![vec![0.0; n]; n + 2];
        rows[0].fill(1.0);
        let mut whole = Strip { now: rows.clone(), next: rows };
        for _ in 0..steps {
            whole.update(1..n + 1);
            std::mem::swap(&mut whole.now, &mut whole.next);
        }
        let (expected, (rows, heat)) = (whole.now[1..=n].concat(), simulate(world, n, steps)?);
        assert_eq!(world.grid(&[Axis::bounded(0)])?.all_gather_vec(rows)?.0, expected);
        assert!(heat > 1.0 && (heat - expected.iter().sum::<f64>()).abs() < 1e-12);
        Ok(())
    });
}
