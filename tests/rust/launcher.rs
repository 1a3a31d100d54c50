//! A program that starts its own ranks, for `rust_launch.rs`. Its argument says what they do.

use std::{env, fs, process, thread};

use flintmpi::{Comm, call, launch};

fn hang() {
    loop {
        thread::park();
    }
}

fn greet(world: &Comm) {
    println!("rank {} of {}", world.rank(), world.size());
}

fn panic_in_a_thread(world: &Comm) {
    if world.rank() == 1 {
        print!("last words");
        thread::spawn(|| panic!("out of cheese"));
    }
    hang();
}

/// Each rank sends 12 and 5 bytes, and rank 0 one more byte that nobody receives.
fn communicate(world: &Comm) -> flintmpi::Result<()> {
    let peer = 1 - world.rank();
    world.scope(|scope| {
        scope.start(call::receive(vec![0_u32; 8], peer, 0))?;
        scope.start(call::send("12345", peer, 1))?;
        world.send(&[1_u32, 2, 3], peer, 0)?;
        world.receive_vec::<u8>(peer, 1).map(drop)
    })?;
    if world.rank() == 0 {
        drop(world.start(call::send(vec![0_u8], 1, 7))?);
    }
    world.barrier()
}

fn main() {
    println!("before");
    match env::args().nth(1).expect("there is an argument").as_str() {
        "twice" => [2, 3].into_iter().for_each(|ranks| launch(ranks, greet)),
        "named thread" => {
            fs::create_dir_all("below").and_then(|()| env::set_current_dir("below")).unwrap();
            let body = |world| {
                assert!(!env::current_dir().unwrap().ends_with("below/below"));
                greet(world);
            };
            let worker = thread::Builder::new().name("worker".into());
            worker.spawn(move || launch(2, body)).unwrap().join().unwrap();
        }
        "communicate" => launch(2, |world| Ok(communicate(world)?)),
        "panic" => launch(2, panic_in_a_thread),
        "panic after init" => panic_in_a_thread(flintmpi::init().unwrap()),
        "error" => launch(2, |world| {
            if world.rank() == 1 {
                "x".parse::<u8>()?;
            }
            hang();
            Ok(())
        }),
        "hang" => launch(2, |world| {
            let name = format!("rank{}", world.rank());
            fs::write(format!("{name}.part"), process::id().to_string())?;
            fs::rename(format!("{name}.part"), name)?;
            hang();
            Ok(())
        }),
        "deadlock" => launch(2, |world| {
            world.receive_value::<u8>(1 - world.rank(), 7)?; // here
            Ok(())
        }),
        other => panic!("no case is named {other}"),
    }
    println!("after");
}
