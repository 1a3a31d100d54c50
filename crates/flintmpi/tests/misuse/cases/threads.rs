use std::cell::Cell;
use std::rc::Rc;
use std::thread;

use flintmpi::call::barrier;
use flintmpi::{Comm, Queue, Serial};

fn moved_stream(stream: Comm<Serial>) {
    thread::spawn(move || stream.barrier());
}

fn shared_stream(stream: &Comm<Serial>) {
    thread::scope(|threads| _ = threads.spawn(|| stream.barrier())); //~ cannot be shared between threads
}

fn stream_for_the_librarys_threads(stream: &Comm<Serial>, queue: &mut Queue) {
    stream.start(barrier()); //~ E0599
    stream.duplicate(); //~ E0599
    queue.channel(stream, barrier()); //~ E0308
}

fn request_of_a_scope_elsewhere(stream: &Comm<Serial>) {
    stream.scope(|scope| {
        let request = scope.start(barrier())?;
        thread::scope(|threads| _ = threads.spawn(|| request.wait())); //~ cannot be shared between threads
        Ok(())
    });
}

fn closure_that_is_not_sync(world: &Comm, calls: Cell<u8>) {
    world.all_reduce_value(1, move |a: u8, _: u8| calls.replace(a)); //~ cannot be shared between threads
}

fn closure_that_is_not_send(world: &Comm, extra: Rc<u8>) {
    world.all_reduce_value(1, move |a: u8, _: u8| a + *extra); //~ cannot be sent between threads
}

fn closure_that_changes(world: &Comm, mut calls: u8) {
    world.all_reduce_value(1, |a: u8, _: u8| std::mem::replace(&mut calls, a)); //~ E0525
}
