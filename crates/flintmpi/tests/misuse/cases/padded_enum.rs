#[derive(Clone, Copy, flintmpi::Plain)]
#[repr(u8)]
#[repr(align(4))]
enum Padded { One, Two }

pub fn send_padding(world: &flintmpi::Comm) {
    world.send(&Padded::One, 0, 0);
}
