//! Three ends in one process, on the `sockets` provider.

use std::ptr::NonNull;
use std::time::{Duration, Instant};

use super::{Action, Arithmetic, Element, Operator, Program, Triggers, Work};
use crate::Route;
use crate::fabric::tests::{need_fabric, wishes};

const SUM: Arithmetic = Arithmetic(Operator::Sum, Element::Uint64);

fn ends(slots: usize) -> [Triggers; 3] {
    let mut ends = [(); 3].map(|()| Triggers::open(&wishes("sockets", false), slots).unwrap());
    let addresses = ends.each_ref().map(|end| end.address().to_vec());
    for end in &mut ends {
        addresses.iter().for_each(|address| _ = end.admit(address).unwrap());
    }
    ends
}

/// Each action follows the one before, but for receives, and the first follows the trigger.
fn chain(actions: Vec<Action>) -> Program {
    let mut program = Program { thresholds: vec![1], works: Vec::new() };
    for (stage, action) in actions.into_iter().enumerate() {
        let is_receive = matches!(action, Action::Receive { .. });
        let (after, raises) = (Some(stage), stage + 1);
        program.thresholds.push(1 + u64::from(is_receive));
        program.works.push(Work { after: after.filter(|_| !is_receive), action, raises });
        program.works.extend(is_receive.then_some(Work { after, action: Action::Nothing, raises }));
    }
    program.works.sort_by_key(|work| work.after);
    program
}

/// End 0 sends a word to end 1, which adds its own and sends the sum to end 2. Says the sum.
fn relay(ends: &mut [Triggers; 3], round: u64, polled: &[usize]) -> u64 {
    let send = |to, data| Action::Send { to: Route(to), number: 0, data };
    let receive = |from, data| Action::Receive { from: Route(from), number: 0, data };
    let (copy, add) = (
        Action::Copy { from: 0..8, to: 16 },
        Action::Combine { from: 8..16, to: 16, arithmetic: SUM },
    );
    let programs = [
        vec![send(1, 0..8)],
        vec![receive(0, 8..16), copy, add, send(2, 16..24)],
        vec![receive(1, 0..8)],
    ];
    let blocks = [round, 100, 0].map(|word| Box::into_raw(Box::new([word, 0, 0])));
    // The receiver is first in some rounds, and last in others.
    let mut order: Vec<_> = programs.into_iter().enumerate().collect();
    order.rotate_left(round as usize % 3);
    for (end, actions) in order {
        let block = NonNull::slice_from_raw_parts(NonNull::new(blocks[end].cast()).unwrap(), 24);
        // SAFETY: never freed.
        unsafe { ends[end].prepare(chain(actions).into(), block, round, 7) }.unwrap();
        ends[end].trigger(7).unwrap();
        std::thread::sleep(Duration::from_millis(round % 2 * 20));
    }
    let (mut ended, deadline) = (Vec::new(), Instant::now() + Duration::from_secs(30));
    for polled in [polled, &[0, 1, 2]] {
        while ended.len() < polled.len() {
            assert!(Instant::now() < deadline, "stuck after {} in round {round}", ended.len());
            polled.iter().for_each(|&end| ends[end].poll(&mut ended).unwrap());
            std::thread::yield_now();
        }
    }
    assert_eq!(ended, [7; 3]);
    // SAFETY: the flight is over.
    unsafe { (*blocks[2])[0] }
}

#[test]
fn a_program_runs_through_an_end_that_makes_no_call() {
    need_fabric!();
    let mut ends = ends(100);
    (0..6).for_each(|round| assert_eq!(relay(&mut ends, round, &[0, 2]), 100 + round));
    assert_eq!(ends[1].peak_slots(), 4);
    assert!(ends[0].most_elements(SUM) > 0);
}

#[test]
fn a_program_keeps_within_any_budget() {
    need_fabric!();
    for slots in [0, 2] {
        let mut ends = ends(slots);
        (0..3).for_each(|round| assert_eq!(relay(&mut ends, round, &[0, 1, 2]), 100 + round));
        assert_eq!(ends[1].peak_slots(), slots);
    }
}

#[test]
fn a_send_waits_for_its_trigger_and_reads_its_data_then() {
    need_fabric!();
    let [mut sender, mut receiver, _] = ends(100);
    let blocks = [(); 2].map(|()| NonNull::from(Box::leak(Box::<[u8]>::from([1]))));
    let send = chain(vec![Action::Send { to: Route(1), number: 3, data: 0..1 }]);
    let receive = chain(vec![Action::Receive { from: Route(0), number: 3, data: 0..1 }]);
    let (mut ended, start) = (Vec::new(), Instant::now());
    // SAFETY: never freed, and touched only where no work can be at them.
    unsafe {
        sender.prepare(send.into(), blocks[0], 5, 0).unwrap();
        receiver.prepare(receive.into(), blocks[1], 5, 1).unwrap();
        receiver.trigger(1).unwrap();
        while start.elapsed() < Duration::from_millis(100) {
            sender.poll(&mut ended).and(receiver.poll(&mut ended)).unwrap();
        }
        assert_eq!(ended, []);
        blocks[0].cast::<u8>().write(9);
        sender.trigger(0).unwrap();
        while ended.len() < 2 && start.elapsed().as_secs() < 30 {
            sender.poll(&mut ended).and(receiver.poll(&mut ended)).unwrap();
        }
        assert_eq!(blocks[1].as_ref(), [9]);
    }
}

#[test]
fn tcp_cannot_trigger() {
    need_fabric!();
    let error = Triggers::open(&wishes("tcp", false), 100).err().unwrap();
    assert!(error.0.contains("offers no triggered operations"), "{error}");
}
