use flintmpi::call::{all_reduce, receive, send};
use flintmpi::{Comm, InPlace, Result, StridedMut};

fn read_during_a_receive(world: &Comm, mut room: [u8; 4]) -> Result<u8> {
    world.scope(|scope| {
        std::mem::forget(scope.start(receive(&mut room, 0, 0))?);
        Ok(room[0]) //~ E0503
    })
}

fn write_during_a_send(world: &Comm, mut data: Vec<u8>) -> Result<()> {
    world.scope(|scope| {
        drop(scope.start(send(&data, 0, 0))?);
        Ok(data.clear()) //~ E0502
    })
}

fn buffer_that_dies_before_its_scope(world: &Comm) -> Result<()> {
    world.scope(|scope| {
        let mut room = vec![0];
        scope.start(receive(&mut room, 0, 0)).map(drop) //~ E0597
    })
}

fn closure_that_dies_before_its_scope(world: &Comm) -> Result<()> {
    world.scope(|scope| {
        let extra = Box::new(1);
        scope.start(all_reduce(InPlace, vec![1], |a: u8, _: u8| a + *extra)).map(drop) //~ E0373
    })
}

fn request_that_leaves_its_scope(world: &Comm) {
    world.scope(|scope| scope.start(send(&1, 0, 0))); //~ lifetime may not live long enough
}

fn borrowed_buffer_without_a_scope(world: &Comm) {
    let mut room = [0];
    std::mem::forget(world.start(receive(&mut room, 0, 0))); //~ E0597
}

fn borrowing_closure_without_a_scope(world: &Comm) {
    let extra = 1;
    world.start(all_reduce(InPlace, vec![1], |a: u8, _: u8| a + extra)); //~ E0373
}

fn owned_buffer_in_flight(world: &Comm, room: Vec<u8>) -> usize {
    let request = world.start(receive(room, 0, 0));
    room.len() //~ E0382
}

fn second_wait(request: flintmpi::Request<Vec<u8>>) {
    request.wait();
    request.wait(); //~ E0382
}

fn one_buffer_for_input_and_output(world: &Comm, mut data: [u8; 4]) {
    world.all_to_all(&data, &mut data); //~ E0502
}

fn two_views_of_one_slice(data: &mut [u8]) {
    let even = StridedMut::step_by(data, 2);
    let every_third = StridedMut::step_by(data, 3); //~ E0499
    drop(even);
}

fn buffer_of_an_inner_scope_in_the_outer(world: &Comm) -> Result<()> {
    world.scope(|outer| {
        let mut room = [0];
        world.scope(|_| outer.start(receive(&mut room, 0, 0)).map(drop)) //~ `room`
    })
}

fn scope_that_outlives_itself(world: &Comm) {
    let mut kept = None;
    world.scope(|scope| Ok(kept = Some(scope))); //~ E0521
}
