use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::ErrorClass;

const PROCESSES: u32 = 400;

/// Distinct processes that lie in a few long runs, or in many short ones.
fn members() -> impl Strategy<Value = Vec<u32>> {
    let run = (0..PROCESSES as i32, -3..4, prop_oneof![1..3, 1..120]);
    prop::collection::vec(run, 0..12).prop_map(|runs| {
        let mut members = Vec::new();
        for (first, step, len) in runs {
            for process in (0..len).map(|index: i32| (first + index * step) as u32) {
                if process < PROCESSES && !members.contains(&process) {
                    members.push(process);
                }
            }
        }
        members
    })
}

fn check(group: &Group, members: impl IntoIterator<Item = u32>) {
    let members: Vec<_> = members.into_iter().collect();
    assert_eq!(group.processes().collect::<Vec<_>>(), members);
    for outside in [group.size(), u32::MAX - 1, u32::MAX] {
        assert_eq!(group.process(outside), None);
    }
    for process in 0..PROCESSES + 5 {
        let rank = members.iter().position(|&member| member == process);
        assert_eq!(group.rank_of(process), rank.map(|rank| rank as u32));
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(150) })]

    #[test]
    fn groups_agree_with_plain_lists(a in members(), b in members()) {
        let (ours, theirs) = (Group::new(a.clone()), Group::new(b.clone()));
        let (in_a, in_b) = (|| a.iter().copied(), || b.iter().copied());
        check(&ours, in_a());
        check(&Group::decode(&ours.encode()), in_a());
        check(&ours.union(&theirs), in_a().chain(in_b().filter(|it| !a.contains(it))));
        check(&ours.intersection(&theirs), in_a().filter(|it| b.contains(it)));
        check(&ours.difference(&theirs), in_a().filter(|it| !b.contains(it)));

        let ranks = || in_b().filter(|&rank| rank < ours.size()).map(|rank| rank as i32);
        check(&ours.include(ranks()).unwrap(), ranks().map(|rank| a[rank as usize]));
        let kept = (0..).zip(in_a()).filter(|(rank, _)| !b.contains(rank));
        check(&ours.exclude(ranks()).unwrap(), kept.map(|(_, process)| process));
    }
}

fn range(first: i32, last: i32, stride: i32) -> impl Iterator<Item = i32> + Clone {
    RankRange { first, last, stride }.ranks().unwrap()
}

#[test]
fn regular_groups_keep_no_list() {
    let world = Group::consecutive(0, 1_000_000);
    let odd = world.exclude(range(0, 999_999, 2)).unwrap();
    let regular = [
        world.include(range(999_999, 0, -7)).unwrap(),
        world.include(range(500_000, 999_999, 1).chain(range(0, 499_999, 3))).unwrap(),
        world.exclude([0, 17, 4711].into_iter()).unwrap(),
        odd.exclude(range(1000, 1999, 1)).unwrap(),
        odd.union(&world),
    ];
    for group in regular {
        assert!(!matches!(&group.members, Members::Uneven(it) if !it.listed.is_empty()));
        assert!(group.encode().len() <= 2 * FEW_RUNS);
    }
}

#[test]
fn bad_ranks_and_ranges_are_refused_quickly() {
    let group = Group::consecutive(0, 4);
    let class = |result: crate::Result<Group>| result.unwrap_err().class();
    assert_eq!(class(group.include([1, 1].into_iter())), ErrorClass::Rank);
    assert_eq!(class(group.exclude([-1].into_iter())), ErrorClass::Rank);
    assert_eq!(class(group.include(range(0, i32::MAX, 1))), ErrorClass::Rank);
    assert_eq!(range(3, i32::MIN, i32::MIN).collect::<Vec<_>>(), [3, i32::MIN + 3]);
    for (first, last, stride) in [(0, 0, 0), (0, 1, -1), (1, 0, 2)] {
        assert!(RankRange { first, last, stride }.ranks().is_err());
    }
}
