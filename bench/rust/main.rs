//! The Rust rows over `flintmpi`. `../rsmpi` runs the same workloads over rsmpi.

mod harness;
mod workloads;

use flintmpi::op::Sum;
use flintmpi::{Comm, call};

use crate::workloads::{TAG, World};

struct Flint(&'static Comm);

impl World for Flint {
    fn get() -> Self {
        Self(flintmpi::init().unwrap())
    }

    fn rank(&self) -> usize {
        self.0.rank()
    }

    fn ranks(&self) -> usize {
        self.0.size()
    }

    fn send(&self, message: &[u8], peer: usize) {
        self.0.send(message, peer, TAG.into()).unwrap();
    }

    fn receive(&self, message: &mut [u8], peer: usize) {
        self.0.receive(message, peer, u32::from(TAG)).unwrap();
    }

    fn send_all<'a>(&self, mut messages: impl ExactSizeIterator<Item = &'a [u8]>, peer: usize) {
        let sent = self.0.scope(|scope| {
            messages.try_for_each(|it| scope.start(call::send(it, peer, TAG.into())).map(drop))
        });
        sent.unwrap();
    }

    fn receive_all<'a>(
        &self,
        mut messages: impl ExactSizeIterator<Item = &'a mut [u8]>,
        peer: usize,
    ) {
        let tag = u32::from(TAG);
        let received = self.0.scope(|scope| {
            messages.try_for_each(|it| scope.start(call::receive(it, peer, tag)).map(drop))
        });
        received.unwrap();
    }

    fn barrier(&self) {
        self.0.barrier().unwrap();
    }

    fn broadcast(&self, message: &mut [u8], root: usize) {
        self.0.broadcast(message, root).unwrap();
    }

    fn sum(&self, terms: &[f64], sums: &mut [f64]) {
        self.0.all_reduce(terms, sums, Sum).unwrap();
    }

    fn all_to_all(&self, send: &[u8], receive: &mut [u8]) {
        self.0.all_to_all(send, receive).unwrap();
    }
}

fn main() {
    workloads::serve::<Flint>("Flint, through flintmpi");
}
