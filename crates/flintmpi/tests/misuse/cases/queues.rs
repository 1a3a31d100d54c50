use flintmpi::call::{receive, send, send_receive};
use flintmpi::{Channel, Comm, Queue, Result};

fn start_before_the_match(world: &Comm, queue: &mut Queue) -> Result<()> {
    let outbox = queue.channel(world, send(vec![0], 0, 0))?;
    queue.round(|round| round.start(outbox)) //~ E0308
}

fn buffers_inside_a_round(queue: &mut Queue, outbox: Channel<Vec<u8>>) {
    queue.round(|round| round.call(move |_, channels| ())); //~ E0593
}

fn closure_between_a_start_and_its_wait(queue: &mut Queue, outbox: Channel<Vec<u8>>) {
    queue.round(|round| round.start(outbox).and(queue.call(|_, _| ()))); //~ E0501
}

fn lent_buffer_kept_over_a_start(queue: &mut Queue, outbox: Channel<Vec<u8>>) {
    let (_, mut channels) = queue.wait().unwrap();
    queue.round(|round| round.start(outbox)); //~ E0499
    channels.lend(outbox)[0] = 1;
}

fn lent_buffer_kept_in_the_state(queue: &mut Queue<&'static mut [u8]>, outbox: Channel<Vec<u8>>) {
    queue.call(move |kept, channels| *kept = channels.lend(outbox)); //~ E0521
}

fn lent_buffer_moved(queue: &mut Queue, outbox: Channel<Vec<u8>>) {
    queue.call(move |_, channels| channels.lend(outbox).push(1)); //~ E0599
}

fn buffers_that_cannot_be_lent(world: &Comm, queue: &mut Queue, room: &'static mut [u8]) {
    queue.channel(world, receive(room, 0, 0)); //~ a channel cannot have the buffers
    queue.channel(world, send_receive((vec![0], 0, 0), (vec![0], 0, 0))); //~ a channel cannot have
}

fn closure_that_borrows(queue: &mut Queue, mut count: u8) {
    queue.call(|_, _| count += 1); //~ E0373
}

fn rounds_that_change_places(one: &mut Queue, other: &mut Queue) {
    one.round(|first| other.round(|second| Ok(std::mem::swap(first, second)))); //~ E0521
}
