//! A kernel of the program's own for the sums of bytes: it saturates, where Flint's wraps.
//!
//! Run it with `cargo run -p flintmpi --example reduction_component`.

use flintmpi::Launch;
use flintmpi::component::{Operation, Reduction, Reductions};
use flintmpi::op::Sum;

struct Saturating;

impl Reduction for Saturating {
    type Item = u8;
    const OPERATION: Operation = Operation::Sum;

    fn combine(left: &[u8], right: &mut [u8]) {
        for (right, left) in right.iter_mut().zip(left) {
            *right = left.saturating_add(*right);
        }
    }
}

fn main() {
    let setup = || Reductions::new("pixels", 100).with::<Saturating>().register();
    Launch::new(4).setup(setup).run(|world| {
        let layer: [u8; 3] = [0, 10, 100];
        let image = world.all_reduce_value(layer, Sum)?;
        assert_eq!(image, layer.map(|pixel| (usize::from(pixel) * world.size()).min(255) as u8));
        if world.rank() == 0 {
            println!("the layers add up to {image:?}");
        }
        Ok(())
    });
}

#[test]
fn it_runs() {
    main();
}
