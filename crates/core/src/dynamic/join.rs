//! Connecting two processes that share a stream socket.
#![forbid(unsafe_code)]

use std::os::fd::BorrowedFd;
use std::time::Duration;

use flint_net::Local;
use flint_os::process::random_word;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;
use rustix::net::{self, RecvFlags, SendFlags};

use crate::comm::Peer;
use crate::runtime::other_error;
use crate::{Comm, Error, ErrorClass, Result, Runtime};

const GREETING: u64 = u64::from_le_bytes(*b"flint:j1");
const LONGEST_CARD: u64 = 4096;
/// Between turns of progress, while the other process is not there yet.
const NAP: Duration = Duration::from_millis(1);

/// Both ends send and take the same steps, so nothing is left in the socket afterwards.
struct Line<'a>(&'static Runtime, BorrowedFd<'a>);

impl Line<'_> {
    fn swap(&self, mut ours: &[u8], len: usize) -> Result<Vec<u8>> {
        let (mut theirs, mut filled) = (vec![0; len], 0);
        while !ours.is_empty() || filled < len {
            let (wanted, step) = if ours.is_empty() {
                let got = net::recv(self.1, &mut theirs[filled..], RecvFlags::DONTWAIT);
                let got =
                    got.and_then(|(got, _)| if got == 0 { Err(Errno::PIPE) } else { Ok(got) });
                (PollFlags::IN, got.map(|got| filled += got))
            } else {
                let sent = net::send(self.1, ours, SendFlags::DONTWAIT | SendFlags::NOSIGNAL);
                (PollFlags::OUT, sent.map(|sent| ours = &ours[sent..]))
            };
            match step {
                Ok(()) | Err(Errno::INTR) => {}
                Err(Errno::AGAIN) => {
                    while self.0.poll_thoroughly() {}
                    _ = poll(&mut [PollFd::new(&self.1, wanted)], NAP.try_into().ok().as_ref());
                }
                Err(cause) => {
                    let message = format!("fd is no connected socket: {cause}");
                    return Err(Error::new(ErrorClass::Arg, message));
                }
            }
        }
        Ok(theirs)
    }

    fn swap_word(&self, word: u64) -> Result<u64> {
        let bytes = self.swap(&word.to_le_bytes(), size_of::<u64>())?;
        Ok(u64::from_le_bytes(bytes.as_chunks().0[0]))
    }
}

impl Comm {
    /// An intercommunicator between this communicator of one and the process at the other end of
    /// `socket`, which makes the same call. There is none if the two cannot reach each other.
    pub fn join_over(&self, socket: BorrowedFd<'_>) -> Result<Option<Self>> {
        let runtime = self.lane.runtime;
        let line = Line(runtime, socket);
        let no_flint = || other_error("the other end of fd is not in Flint's MPI_Comm_join");
        if line.swap_word(GREETING)? != GREETING {
            return Err(no_flint());
        }
        let (realm, ours) = (line.swap_word(Local::realm())?, random_word().map_err(other_error)?);
        let theirs = line.swap_word(ours)?;
        // A carrier that does not open shows when a card is refused.
        _ = runtime.offer_local();
        _ = (realm != Local::realm()).then(|| runtime.offer_fabric());
        let card = runtime.network()?.card();
        let len = Some(line.swap_word(card.len() as u64)?).filter(|&len| len <= LONGEST_CARD);
        let process = runtime.reach(&line.swap(&card, len.ok_or_else(no_flint)? as usize)?, realm);
        let (Ok(process), 1) = (process.as_ref(), line.swap_word(process.is_ok().into())?) else {
            return Ok(None);
        };
        let peer = Peer { process: *process, label: [ours.min(theirs), ours.max(theirs)] };
        self.link_roots(0, ErrorClass::Other, || Ok(peer)).map(Some)
    }
}
