//! Words between processes about their traffic, which must not count as traffic themselves.
#![forbid(unsafe_code)]

use flint_net::Frame;

use super::hub::Hub;
use super::{Head, Kind, Network};

const PAGE: usize = 32 << 10;

/// What a network has done so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ledger {
    /// The frames that it was given, whether or not they have left, but for letters and cards.
    pub sent: u64,
    /// Those that have arrived, and have been acted on or sorted into the lanes' mail.
    pub arrived: u64,
    /// Whether a read is under way, or the network has failed.
    pub is_unsettled: bool,
    /// Whether it knows of a process of another job.
    pub has_strangers: bool,
}

impl Network {
    /// Sends bytes to a far process. No other letter may follow until that has answered.
    pub fn send_letter(&self, process: u32, letter: &[u8]) {
        let (mut hub, pages) = (self.lock(), letter.len().div_ceil(PAGE) as u32);
        for (sequence, page) in (0..).zip(letter.chunks(PAGE)) {
            let head = Head { kind: Kind::Letter, sequence, consumed: pages, ..Head::default() };
            hub.send(self, process, head, Frame::copy_of(&[&[0; Head::LEN], page].concat()));
        }
    }

    /// A letter that has come, with its sender. Each rings the general bell.
    pub fn take_letter(&self) -> Option<(u32, Vec<u8>)> {
        self.lock().letters.pop()
    }

    /// Its counts at one moment.
    pub fn ledger(&self) -> Ledger {
        let hub = self.lock();
        let [sent, arrived] = hub.frames;
        let is_unsettled = !hub.reads.is_empty() || hub.fault.is_some();
        Ledger { sent, arrived, is_unsettled, has_strangers: !hub.strangers.is_empty() }
    }
}

impl Hub {
    pub(super) fn file_page(&mut self, network: &Network, process: u32, head: Head, page: &[u8]) {
        let pages = &mut self.contact(process).pages;
        pages.insert(head.sequence, page.into());
        if pages.len() >= head.consumed as usize {
            let letter = std::mem::take(pages).into_values().flatten().collect();
            self.letters.push((process, letter));
            network.bells().ring();
        }
    }
}
