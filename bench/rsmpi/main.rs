//! The Rust rows over rsmpi.

#[path = "../rust/harness.rs"]
mod harness;
#[path = "../rust/workloads.rs"]
mod workloads;

use mpi::collective::SystemOperation;
use mpi::request::multiple_scope;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, Root, Source};

use crate::workloads::{TAG, World};

struct Rsmpi(SimpleCommunicator);

impl World for Rsmpi {
    fn get() -> Self {
        Self(SimpleCommunicator::world())
    }

    fn rank(&self) -> usize {
        self.0.rank() as usize
    }

    fn ranks(&self) -> usize {
        self.0.size() as usize
    }

    fn send(&self, message: &[u8], peer: usize) {
        self.0.process_at_rank(peer as i32).send_with_tag(message, TAG.into());
    }

    fn receive(&self, message: &mut [u8], peer: usize) {
        self.0.process_at_rank(peer as i32).receive_into_with_tag(message, TAG.into());
    }

    fn send_all<'a>(&self, messages: impl ExactSizeIterator<Item = &'a [u8]>, peer: usize) {
        let peer = self.0.process_at_rank(peer as i32);
        multiple_scope(messages.len(), |scope, requests| {
            for message in messages {
                requests.add(peer.immediate_send_with_tag(scope, message, TAG.into()));
            }
            requests.wait_all(&mut Vec::new());
        });
    }

    fn receive_all<'a>(&self, messages: impl ExactSizeIterator<Item = &'a mut [u8]>, peer: usize) {
        let peer = self.0.process_at_rank(peer as i32);
        multiple_scope(messages.len(), |scope, requests| {
            for message in messages {
                requests.add(peer.immediate_receive_into_with_tag(scope, message, TAG.into()));
            }
            requests.wait_all(&mut Vec::new());
        });
    }

    fn barrier(&self) {
        self.0.barrier();
    }

    fn broadcast(&self, message: &mut [u8], root: usize) {
        self.0.process_at_rank(root as i32).broadcast_into(message);
    }

    fn sum(&self, terms: &[f64], sums: &mut [f64]) {
        self.0.all_reduce_into(terms, sums, SystemOperation::sum());
    }

    fn all_to_all(&self, send: &[u8], receive: &mut [u8]) {
        self.0.all_to_all_into(send, receive);
    }
}

fn main() {
    let _universe = mpi::initialize().expect("MPI starts once");
    let version = mpi::environment::library_version().expect("it is UTF-8");
    workloads::serve::<Rsmpi>(&version);
}
