//! Which of a far peer's records make sense for the ends that they name. The others are dropped.

use super::notes::{self, Kind, Note, OPEN_WORDS};
use super::{Channels, Side};

impl Channels {
    /// The side of an end, if it is this peer's to talk to.
    fn side_for(&self, peer: u32, number: u32) -> Option<&Side> {
        self.ends.get(number as usize).filter(|end| end.peer == peer).map(|end| &end.side)
    }

    pub(in crate::lane) fn admit_data(&self, peer: u32, number: u32) -> bool {
        matches!(self.side_for(peer, number), Some(Side::Receiving(_)))
    }

    pub(in crate::lane) fn admit_notes(&self, peer: u32, bytes: &[u8]) -> bool {
        notes::are_whole(bytes) && notes::read(bytes).all(|note| self.admit_note(peer, note))
    }

    fn admit_note(&self, peer: u32, note: Note<'_>) -> bool {
        let (side, words) = (self.side_for(peer, note.end), note.body.len() / size_of::<u64>());
        let is_sending = matches!(side, Some(Side::Sending(_)));
        match note.kind {
            // More words would be a card, which names a place in the arena.
            Kind::Open => words == OPEN_WORDS,
            Kind::Joined => is_sending && words == 3,
            Kind::Credit | Kind::Grant => is_sending,
            Kind::Data | Kind::Ask => self.admit_data(peer, note.end),
            Kind::Close => side.is_some(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Pace, Sending};
    use super::*;
    use crate::Buffer;

    fn note(kind: u64, claimed_bytes: u64, words: usize) -> Vec<u8> {
        [&(kind << 32 | claimed_bytes << 36).to_ne_bytes()[..], &vec![0; 8 * words]].concat()
    }

    #[test]
    fn only_the_ticket_that_was_asked_for_is_agreed() {
        for (asked, answer, agreed) in [(0, 7, 0), (5, 7, 0), (7, 0, 0), (7, 7, 7)] {
            let mut sending = Sending::new(Pace::Credit, None, &Buffer::EMPTY).unwrap();
            sending.ticket = asked;
            assert_eq!([sending.agreed_ticket(answer), sending.agreed_ticket(answer)], [agreed, 0]);
        }
    }

    #[test]
    fn notes_with_a_wrong_length_kind_end_or_a_card_are_refused() {
        let admits = |bytes: &[u8]| Channels::default().admit_notes(1, bytes);
        let open = Kind::Open as u64;
        assert!(admits(&[note(open, 40, 5), note(open, 40, 5)].concat()));
        assert!(!admits(&note(open, 40, 4)));
        assert!(!admits(&note(open, 32, 4)));
        assert!(!admits(&note(open, 96, 12)));
        assert!(!admits(&[note(open, 40, 5), vec![0; 3]].concat()));
        assert!((0..16).all(|kind| !admits(&note(kind, 24, 3))));
    }
}
