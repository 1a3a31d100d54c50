//! Runs agreements under random schedules, in which members start late, die at any point, lose what
//! they were sending, and learn of deaths in any order.

use std::collections::{BTreeMap, VecDeque};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

#[derive(Default)]
struct Member {
    has_begun: bool,
    open: Option<Consensus>,
    early: Vec<(u32, Message)>,
    decision: Option<Motion>,
    knows_dead: BTreeSet<u32>,
}

#[derive(Clone, Copy)]
enum Event {
    Begin(u32),
    Deliver(u32, u32),
    /// The first learns that the second has died.
    Learn(u32, u32),
}

#[derive(Default)]
struct World {
    members: Vec<Member>,
    links: BTreeMap<(u32, u32), VecDeque<Vec<u64>>>,
    dead: BTreeSet<u32>,
}

impl World {
    fn events(&self) -> Vec<Event> {
        let mut events = Vec::new();
        for (rank, member) in (0..).zip(&self.members).filter(|it| !self.dead.contains(&it.0)) {
            events.extend((!member.has_begun).then_some(Event::Begin(rank)));
            let news = self.dead.difference(&member.knows_dead);
            events.extend(news.map(|&dead| Event::Learn(rank, dead)));
            let links = self.links.iter().filter(|(ends, it)| ends.1 == rank && !it.is_empty());
            events.extend(links.map(|(&(from, to), _)| Event::Deliver(from, to)));
        }
        events
    }

    fn play(&mut self, event: Event) {
        let (Event::Begin(rank) | Event::Deliver(_, rank) | Event::Learn(rank, _)) = event;
        let (size, mut mail) = (self.members.len() as u32, Mail::new());
        let member = &mut self.members[rank as usize];
        match event {
            Event::Begin(_) => {
                let own =
                    Motion { flags: !(1 << rank), name: [rank.into(), 0], ..Motion::default() };
                let open = member.open.insert(Consensus::new(rank, size, own));
                member.early.drain(..).for_each(|(from, it)| open.hear(from, it, &mut mail));
                member.has_begun = true;
            }
            Event::Learn(_, dead) => _ = member.knows_dead.insert(dead),
            Event::Deliver(from, _) => {
                let words = self.links.get_mut(&(from, rank)).unwrap().pop_front().unwrap();
                match (&mut member.open, Message::decode(&words).unwrap()) {
                    (Some(open), message) => open.hear(from, message, &mut mail),
                    (None, bid @ Message::Bid(_)) => member.early.push((from, bid)),
                    (None, message) => {
                        assert!(member.has_begun);
                        mail.extend(message.late_answer().map(|answer| (from, answer)));
                    }
                }
            }
        }
        if let Some(open) = &mut member.open {
            open.advance(&member.knows_dead, &mut mail);
            member.decision = open.decision().cloned();
            member.open.take_if(|_| member.decision.is_some());
        }
        for (to, message) in mail {
            self.links.entry((rank, to)).or_default().push_back(message.encode());
        }
    }

    /// Each bit of `cuts` says whether one link loses what is on it.
    fn kill(&mut self, rank: u32, cuts: usize) {
        self.dead.insert(rank);
        let is_cut = |&(from, to): &(u32, u32)| from == rank && cuts >> to & 1 != 0;
        self.links.retain(|ends, _| !is_cut(ends));
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(4000) })]

    #[test]
    fn all_who_decide_agree_and_every_survivor_does(
        size in 1..7u32,
        schedule in prop::collection::vec((0..12u8, any::<usize>()), 0..90),
    ) {
        let mut world = World::default();
        world.members.resize_with(size as usize, Member::default);
        let mut schedule = schedule.into_iter();
        while let events @ [_, ..] = &world.events()[..] {
            let (dice, pick) = schedule.next().unwrap_or((1, 0));
            let living = Vec::from_iter((0..size).filter(|rank| !world.dead.contains(rank)));
            if dice == 0 && living.len() > 1 {
                // Mostly the leader.
                let victim = if pick % 4 == 0 { pick / 4 % living.len() } else { 0 };
                world.kill(living[victim], pick >> 16);
            } else {
                world.play(events[pick % events.len()]);
            }
        }
        let decision = world.members.iter().find_map(|it| it.decision.clone()).unwrap();
        prop_assert!(decision.dead.is_subset(&world.dead));
        for (rank, member) in (0..).zip(&world.members) {
            match &member.decision {
                Some(own) => prop_assert_eq!(own, &decision),
                None => prop_assert!(world.dead.contains(&rank)),
            }
            prop_assert!(decision.flags >> rank & 1 == 0 || decision.dead.contains(&rank));
        }
    }
}
