//! Heat flowing around a ring, on GPUs, with cudarc.
//!
//! Each rank holds a piece of the ring. The program enqueues a thousand steps of kernel, exchange,
//! kernel on one CUDA stream, and synchronises once. It needs NVIDIA's driver, and no toolkit.
//!
//!     cargo run --release --features cudarc --example gpu_stencil

use cudarc::driver::{CudaContext, LaunchConfig, PushKernelArg};
use flintmpi::gpu::{self, cudarc};
use flintmpi::op::Sum;
use flintmpi::{Axis, Comm, Result, call};

fn main() {
    flintmpi::launch(2, |world| {
        let start = vec![world.rank() as f64; 1 << 20];
        let heat =
            world.all_reduce_value(simulate(world, &start, 1000)?.iter().sum::<f64>(), Sum)?;
        if world.rank() == 0 {
            println!("after 1000 steps on {} ranks the ring holds {heat:.3}", world.size());
        }
        Ok(())
    });
}

/// Gives this rank's cells, of which there are at least two, after `steps`.
pub fn simulate(world: &Comm, start: &[f64], steps: usize) -> Result<Vec<f64>> {
    let context = CudaContext::new(world.rank() % CudaContext::device_count()? as usize)?;
    let (stream, module) =
        (context.new_stream()?, context.load_module(include_str!("heat.ptx").into())?);
    let (middle, ends) = (module.load_function("heat_middle")?, module.load_function("heat_ends")?);
    let (mut now, mut next) = (stream.clone_htod(start)?, stream.clone_htod(start)?);
    let cells = start.len() as u32;
    let one_thread =
        LaunchConfig { grid_dim: (1, 1, 1), block_dim: (1, 1, 1), shared_mem_bytes: 0 };
    let all_cells =
        LaunchConfig { grid_dim: (cells.div_ceil(64), 1, 1), block_dim: (64, 1, 1), ..one_thread };

    let ring = world.grid(&[Axis::periodic(0)])?;
    let (left, right) = ring.shift(0, 1)?;
    let mut queue = gpu::Queue::new(world, &stream)?;
    let halos = [
        queue.channel(&ring, call::receive(stream.alloc_zeros::<f64>(1)?, left, 1))?,
        queue.channel(&ring, call::receive(stream.alloc_zeros::<f64>(1)?, right, 0))?,
    ];
    let edges = [
        queue.channel(&ring, call::send(stream.clone_htod(&start[..1])?, left, 0))?,
        queue
            .channel(&ring, call::send(stream.clone_htod(&start[start.len() - 1..])?, right, 1))?,
    ];
    let (halos, edges) = (halos.map(|it| it.matched()), edges.map(|it| it.matched()));

    for _ in 0..steps {
        queue.round(|round| {
            halos.into_iter().try_for_each(|halo| round.start(halo))?;
            edges.into_iter().try_for_each(|edge| round.start(edge))?;
            let mut launch = stream.launch_builder(&middle);
            // SAFETY: these are the kernel's parameters, and both arrays have `cells` items.
            Ok(unsafe { launch.arg(&mut next).arg(&now).arg(&cells).launch(all_cells) }?)
        })?;
        let mut buffers = queue.buffers();
        let [mut left_halo, mut right_halo] = halos.map(|halo| buffers.lend(halo));
        let [mut left_edge, mut right_edge] = edges.map(|edge| buffers.lend(edge));
        let mut launch = stream.launch_builder(&ends);
        launch.arg(&mut next).arg(&now).arg(&cells);
        launch.arg(&mut left_halo).arg(&mut right_halo).arg(&mut left_edge).arg(&mut right_edge);
        // SAFETY: likewise, and the halos and edges have one item each.
        unsafe { launch.launch(one_thread) }?;
        std::mem::swap(&mut now, &mut next);
    }
    queue.wait()?;
    Ok(stream.clone_dtoh(&now)?)
}
