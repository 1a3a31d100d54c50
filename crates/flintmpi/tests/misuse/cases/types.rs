#![forbid(unsafe_code)]

use flintmpi::op::{Max, Sum, Xor};
use flintmpi::{Any, Comm, Plain};

#[derive(Clone, Copy, Plain)]
struct Fine(u8, bool);

#[derive(Clone, Copy, Plain)]
struct Reference(&'static u8); //~ cannot travel as bytes

#[derive(Clone, Copy, Plain)]
struct Optional(Option<u8>); //~ cannot travel as bytes

#[derive(Clone, Copy, Plain)]
struct Nonzero(std::num::NonZeroU8); //~ cannot travel as bytes

#[derive(Clone, Copy, Plain)]
struct Uninitialised(std::mem::MaybeUninit<u8>); //~ cannot travel as bytes

#[derive(Clone, Copy, Plain)]
union Either { byte: u8, word: u64 } //~ a union may hold uninitialised bytes

#[derive(Clone, Copy, Plain)]
#[repr(u8)]
enum WithFields { None, Some(u8) } //~ a Plain enum has no fields

#[derive(Clone, Copy, Plain)]
enum WithoutForm { One, Two } //~ #[repr(u8)]

#[derive(Clone, Copy)]
struct Claimed(&'static u8);
impl Plain for Claimed { const BYTES: usize = 8; } //~ E0200

fn buffers(world: &Comm) {
    world.receive(&mut "text", 0, 0); //~ E0277
    world.receive(String::new(), 0, 0); //~ not a buffer that can be written
    world.receive(&[0], 0, 0); //~ not a buffer that can be written
    world.receive([0; 4], 0, 0); //~ E0277
    world.receive_vec::<Box<u8>>(0, 0); //~ cannot travel as bytes
    world.send(&0, Any, 0); //~ E0277
    world.all_reduce(&1.0_f32, &mut 0.0_f64, Sum); //~ E0271
}

fn operations(world: &Comm) {
    world.all_reduce_value(true, Sum); //~ E0277
    world.all_reduce_value(1.0, Xor); //~ E0277
    world.all_reduce_value(Fine(0, true), Max); //~ E0277
}

// The methods of these traits have types that a program cannot name.
struct Liar;
impl flintmpi::Data for Liar { type Item = u8; } //~ E0046
impl flintmpi::DataMut for &Fine {} //~ E0046
impl flintmpi::op::Op<u8> for Liar {} //~ E0046
impl flintmpi::op::Number for Fine {} //~ E0277
impl flintmpi::Block for Liar {} //~ E0277
impl flintmpi::Lend for Liar {} //~ E0277
