//! An allreduce of the program's own, which Flint then uses for short vectors.
//!
//! Run it with `cargo run -p flintmpi --example collective_component`.

use std::sync::atomic::{AtomicUsize, Ordering};

use flintmpi::Launch;
use flintmpi::component::{self, Algorithm, Association, Call, Collective, Plan, Serving};
use flintmpi::op::Sum;

static CHAIN: Algorithm = Algorithm {
    name: "chain",
    about: "The total grows along the ranks, and the last sends it to all.",
    collectives: &[Collective::Allreduce],
    association: Association::Other,
    suits: |call| call.layout.sides.is_none() && call.bytes() <= 1024,
    emit: chain,
};

static PLANS: AtomicUsize = AtomicUsize::new(0);

fn chain(plan: &mut Plan, call: &Call<'_>) {
    PLANS.fetch_add(1, Ordering::Relaxed);
    let (rank, last, total) = (call.layout.rank, call.layout.size - 1, call.output(0));
    plan.copy(call.operand(), total);
    if rank > 0 {
        let lower = plan.scratch(total.len);
        let arrival = plan.receive(rank - 1, lower);
        plan.after(arrival);
        plan.reduce(lower, total, total);
    }
    if rank < last {
        let departure = plan.send(rank + 1, total);
        plan.after(departure);
        plan.receive(last, total);
    } else {
        (0..last).for_each(|other| _ = plan.send(other, total));
    }
}

fn main() {
    static CHAINS: Serving = Serving { name: "chains", priority: 100, algorithms: &[&CHAIN] };
    Launch::new(4).setup(|| component::register(&CHAINS)).run(|world| {
        let short = world.all_reduce_value([1, world.rank()], Sum)?;
        let long = world.all_reduce_value([1.0; 1000], Sum)?;
        let size = world.size();
        assert_eq!((short, long), ([size, size * (size - 1) / 2], [size as f64; 1000]));
        assert_eq!(PLANS.load(Ordering::Relaxed), 1, "the long vector goes to Flint's algorithms");
        if world.rank() == 0 {
            println!("the chain added up {short:?}");
        }
        Ok(())
    });
}

#[test]
fn it_runs() {
    main();
}
