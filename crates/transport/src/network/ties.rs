//! Which processes this one cannot do without. The loss of any other is no fault.
#![forbid(unsafe_code)]

use flint_net::Error;

use super::Network;
use super::contact::Contact;

impl Network {
    /// Until the matching [`untie`](Self::untie), it is a fault if the process ends with no farewell.
    pub fn tie(&self, process: u32) {
        let mut hub = self.lock();
        let contact = hub.contact(process);
        // An earlier connection's farewells are void.
        (contact.ties, contact.farewell, contact.asked) = (contact.ties + 1, None, None);
        if contact.is_lost {
            hub.lose(self, process, Error("the process has ended".into()));
        }
    }

    /// Ends one [`tie`](Self::tie).
    pub fn untie(&self, process: u32) {
        self.lock().contact(process).ties -= 1;
    }

    /// Whether any tie is left.
    pub fn is_tied(&self, process: u32) -> bool {
        self.lock().contact(process).ties > 0
    }

    /// Gives up a rank of this job that has died, and forgets a fault that may concern it.
    pub fn bury(&self, rank: u32) {
        let mut hub = self.lock();
        hub.contact(rank).is_buried = true;
        hub.fault.take_if(|fault| fault.process.is_none_or(|process| process == rank));
        hub.lose(self, rank, Error("the process has ended".into()));
        // That fault may have hidden the loss of a living rank.
        let is_missed = |it: &Contact| it.is_lost && it.is_owed() && !it.is_buried;
        if let Some((&other, _)) = hub.contacts.iter().find(|(_, it)| is_missed(it)) {
            hub.lose(self, other, Error("its connection has ended".into()));
        }
    }

    /// Whether nothing reaches a process any more. A change rings the general bell, as for the next two.
    pub fn is_lost(&self, process: u32) -> bool {
        self.lock().contacts.get(&process).is_some_and(|it| it.is_lost)
    }

    /// Whether it is lost, or has said farewell.
    pub fn is_gone(&self, process: u32) -> bool {
        self.lock().contacts.get(&process).is_some_and(|it| it.is_lost || it.has_left())
    }

    /// Whether it is lost, and has said no farewell.
    pub fn has_failed(&self, process: u32) -> bool {
        self.lock().contacts.get(&process).is_some_and(|it| it.is_lost && !it.has_left())
    }
}
