//! Numbers that a process shows to far ones, which can ask for them while it computes.
#![forbid(unsafe_code)]

use super::hub::Hub;
use super::{Head, Kind, Network};

impl Network {
    /// Puts a sign up, or takes it down.
    pub fn show(&self, sign: u32, is_shown: bool) {
        let signs = &mut self.lock().signs;
        _ = if is_shown { signs.insert(sign) } else { signs.remove(&sign) };
    }

    /// Asks a far process whether it shows a sign.
    pub fn inquire(&self, process: u32, sign: u32) {
        self.tell(process, Head { kind: Kind::Inquiry, sequence: sign, ..Head::default() });
    }

    /// Whether it has said no. A change rings the general bell.
    pub fn has_denied(&self, process: u32, sign: u32) -> bool {
        self.lock().contacts.get(&process).is_some_and(|contact| contact.denied == Some(sign))
    }
}

impl Hub {
    pub(super) fn answer_inquiry(&mut self, network: &Network, process: u32, sequence: u32) {
        // The card that opens the way back may have been overtaken. The peer asks again.
        if !self.signs.contains(&sequence) && self.contact(process).card.is_some() {
            self.tell(network, process, Head { kind: Kind::Denial, sequence, ..Head::default() });
        }
    }
}
