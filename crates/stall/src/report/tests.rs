use super::*;
use crate::{CollectiveCall, Wait};

fn waiting(rank: u64, fact: Fact) -> Statement {
    let waits = vec![Wait { facts: vec![fact], ..Wait::default() }];
    Statement { rank, waits, ..Statement::default() }
}

fn report(size: u64, peer: fn(u64) -> u64) -> String {
    let all = (0..size).rev().map(|rank| waiting(rank, Fact::new("for").count(" ", peer(rank))));
    describe(&Vec::from_iter(all), size, Detail::Short)
}

#[test]
fn a_group_says_each_number_once() {
    let second_line = |text: String| text.lines().nth(1).unwrap().trim().to_owned();
    assert_eq!(report(256, |_| 7), "  ranks 0-255: blocked in MPI\n      for 7\n");
    assert_eq!(second_line(report(256, |rank| rank + 100)), "for r+100");
    assert_eq!(second_line(report(256, |rank| (rank + 255) % 256)), "for (r-1 mod 256)");
    assert_eq!(second_line(report(256, |rank| rank ^ 1)), "for (r xor 1)");
    assert_eq!(second_line(report(256, |rank| rank * rank)), "for [0, 1, 4, 9, 16, 25, ...]");
    assert_eq!(second_line(report(2, |rank| 1 - rank)), "for [1, 0]");
}

#[test]
fn scattered_ranks_are_counted() {
    assert_eq!(name_ranks(&[0, 1, 2, 5, 7, 8]), "ranks 0-2, 5, 7, 8");
    let even = Vec::from_iter((0..256).step_by(2));
    assert_eq!(name_ranks(&even), "128 ranks (0, 2, 4, 6, 8, 10, ..., 254)");
}

#[test]
fn a_short_report_has_a_limit_and_a_full_one_has_none() {
    let all = Vec::from_iter((0..1000).map(|rank| waiting(rank, Fact::new(&format!("#{rank}")))));
    let short = describe(&all, 1000, Detail::Short);
    assert!(
        short.len() < SHORT_BYTES + 200 && short.ends_with("-999: left out, in further states\n")
    );
    assert_eq!(describe(&all, 1000, Detail::Full).lines().count(), 2000);
}

#[test]
fn a_name_cannot_break_a_line() {
    let text = describe(&[waiting(0, Fact::new("on a\n\x1b[2Jb"))], 1, Detail::Short);
    assert!(text.ends_with("on a??[2Jb\n"), "{text}");
}

#[test]
fn only_calls_at_one_place_of_one_communicator_are_compared() {
    let calling = |rank, (first, sequence), what: &str, bytes| Statement {
        rank,
        collectives: vec![CollectiveCall {
            rank,
            first,
            sequence,
            pending_on: Some("C".into()),
            what: what.into(),
            bytes: Some(bytes),
            algorithm: "same".into(),
            context: 0,
        }],
        ..Statement::default()
    };
    let mut all = vec![
        calling(0, (0, 1), "A", 4),
        calling(1, (0, 2), "B", 4),
        calling(2, (2, 1), "B", 4),
        calling(3, (0, 1), "A", 8),
    ];
    assert!(Mismatch::fatal(&all).is_none());
    all.push(calling(4, (2, 1), "D", 4));
    assert_eq!(
        Mismatch::fatal(&all).unwrap().to_string(),
        "collective mismatch on C: rank 2 called B (4 bytes), but rank 4 called D (4 bytes)"
    );
}
