//! The library of the project that `rust_user.rs` makes.
//!
//! ```
//! flintmpi::launch(3, |world| assert_eq!(world.size(), 3));
//! ```
//!
//! ```should_panic
//! flintmpi::launch(2, |world| assert_eq!(world.rank(), 0));
//! ```

/// A debug build must fit the stack of an ordinary thread, with room to spare.
#[test]
fn communicates_on_a_small_stack() {
    flintmpi::launch(3, |world| {
        let work = || {
            let mut sums = vec![0.0; 100_000];
            world.all_reduce(&vec![1.0; 100_000], &mut sums, flintmpi::op::Sum).unwrap();
            assert!(sums.iter().all(|&sum| sum == 3.0));
            world.send(&world.rank(), (world.rank() + 1) % 3, 0).unwrap();
            let lower = (world.rank() + 2) % 3;
            assert_eq!(world.receive_value::<usize>(lower, 0).unwrap().0, lower);
        };
        let small = std::thread::Builder::new().stack_size(512 << 10);
        std::thread::scope(|scope| drop(small.spawn_scoped(scope, work).unwrap()));
    });
}

#[test]
#[should_panic(expected = "rank 0 failed: no luck")]
fn fails_as_expected() {
    flintmpi::launch(1, |_| Err("no luck".into()));
}

#[test]
#[ignore = "it fails"]
fn fails() {
    flintmpi::launch(2, |world| {
        if world.rank() == 1 {
            println!("last words");
            panic!();
        }
    });
}
