#[derive(Clone, Copy, flintmpi::Plain)]
struct Nothing;

pub fn count_nothing(world: &flintmpi::Comm) {
    world.receive_vec::<Nothing>(0, 0);
}
