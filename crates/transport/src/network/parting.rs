//! Making sure that no frame is lost when a process leaves, and that nobody waits for one that has.
#![forbid(unsafe_code)]

use super::Network;
use super::head::{Head, Kind};

impl Network {
    /// Asks those of the far `processes` that may lack a frame to say when they have them all.
    /// With `is_leaving` it tells them that this process needs nothing more from them. Nobody is
    /// asked the same twice.
    pub fn seek_confirmation(&self, processes: impl Fn(u32) -> bool, is_leaving: bool) {
        let mut hub = self.lock();
        let kind = if is_leaving { Kind::Farewell } else { Kind::Question };
        let mut asked = Vec::new();
        for (&process, contact) in hub.contacts.iter_mut().filter(|&(&it, _)| processes(it)) {
            let state = contact.asking(kind);
            let is_due = contact.is_owed() || is_leaving && contact.arrived != 0;
            if is_due && std::mem::replace(&mut contact.asked, state) != state {
                asked.push((process, contact.sent));
            }
        }
        for (process, sequence) in asked {
            hub.tell(self, process, Head { kind, sequence, ..Head::default() });
        }
    }

    /// Whether those processes have all that was sent to them. A change rings the general bell.
    pub fn is_confirmed(&self, processes: impl Fn(u32) -> bool) -> bool {
        self.lock().contacts.iter().all(|(&it, contact)| !processes(it) || contact.is_settled())
    }

    /// Takes back the farewells to these ranks of the job, which must be alive. Gives those that had
    /// one, sorted. Until they confirm, they may leave with frames for this process unsent.
    pub fn take_back_farewells(&self, ranks: impl Fn(u32) -> bool) -> Vec<u32> {
        let (mut hub, mut recalled) = (self.lock(), Vec::new());
        for (&rank, contact) in &mut hub.contacts {
            let is_due = |asked: &mut (Kind, u32, u32)| asked.0 == Kind::Farewell && ranks(rank);
            if rank < self.job_size && contact.asked.take_if(is_due).is_some() {
                contact.is_recalled = true;
                recalled.push(rank);
            }
        }
        for &rank in &recalled {
            hub.tell(self, rank, Head { kind: Kind::Return, ..Head::default() });
        }
        recalled.sort_unstable();
        recalled
    }

    /// Notes that the job's ranks have met, after which each may exit with no farewell. With
    /// `is_leaving` this process shares no communicator with them any more, so it owes them nothing.
    pub fn note_meeting(&self, is_leaving: bool) {
        for (_, contact) in self.lock().contacts.iter_mut().filter(|it| *it.0 < self.job_size) {
            contact.met_at = Some(contact.arrived);
            if is_leaving {
                (contact.confirmed, contact.asked) = (contact.sent, contact.asking(Kind::Farewell));
            }
        }
    }
}
