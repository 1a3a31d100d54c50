use std::os::fd::BorrowedFd;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::*;

fn pair() -> (Local, Route, Local) {
    let (mut from, to) = (Local::open().unwrap(), Local::open().unwrap());
    let route = from.admit(to.address()).unwrap();
    (from, route, to)
}

fn filled(carrier: &mut Local, len: usize, byte: u8) -> Frame {
    let mut frame = carrier.frame().unwrap();
    frame.set_len(len);
    frame.bytes_mut().fill(byte);
    frame
}

fn would_wake(carrier: &mut Local) -> bool {
    let Rest::Until(fd) = carrier.rest() else { return true };
    // SAFETY: the descriptor lives as long as the carrier.
    let fd = unsafe { BorrowedFd::borrow_raw(fd) };
    poll(&mut [PollFd::new(&fd, PollFlags::IN)], Some(&Timespec::default())) == Ok(1)
}

/// What comes until the carrier would sleep: frames, or the routes that failed.
fn drain(carrier: &mut Local) -> Vec<Result<Vec<u8>, Option<Route>>> {
    let mut events = Vec::new();
    while would_wake(carrier) {
        carrier.poll(&mut events);
    }
    let outcome = |event| match event {
        Event::Arrived(frame) => Ok(frame.bytes().to_vec()),
        Event::Failed(route, _) => Err(route),
        Event::Read(_) => panic!("nothing was read"),
    };
    events.into_iter().map(outcome).collect()
}

#[test]
fn a_full_connection_gives_the_frame_back_and_wakes_the_sender_when_there_is_room() {
    let (mut from, route, mut to) = pair();
    let mut sent = Vec::new();
    let refused = loop {
        let frame = filled(&mut from, Frame::CAPACITY - sent.len(), sent.len() as u8);
        let bytes = frame.bytes().to_vec();
        match from.try_send(route, frame).unwrap() {
            None => sent.push(Ok(bytes)),
            Some(frame) if frame.bytes() == bytes => break frame,
            Some(_) => panic!("the frame has changed"),
        }
    };
    assert!(!would_wake(&mut from));
    assert!(!sent.is_empty() && drain(&mut to) == sent);
    assert!(would_wake(&mut from));
    assert!(drain(&mut from).is_empty());
    assert!(from.try_send(route, refused).unwrap().is_none());
}

#[test]
fn the_last_frames_of_a_peer_come_before_the_news_of_its_end() {
    let (mut stayer, route, mut leaver) = pair();
    assert!(stayer.try_send(route, Frame::copy_of(b"unread")).unwrap().is_none());
    let back = leaver.admit(stayer.address()).unwrap();
    assert!(leaver.try_send(back, Frame::copy_of(b"last")).unwrap().is_none());
    drop(leaver);
    assert_eq!(drain(&mut stayer), [Ok(b"last".to_vec()), Err(Some(route))]);
    assert!(stayer.incoming.is_empty());
    assert!(stayer.try_send(route, Frame::copy_of(b"late")).unwrap().is_none());
    assert_eq!(drain(&mut stayer), [Err(Some(route))]);
}

#[test]
fn an_address_from_elsewhere_is_refused() {
    let (mut from, route, to) = pair();
    let mut address = to.address().to_vec();
    assert!(from.admit(&address[1..]).is_err());
    address[0] ^= 1;
    assert!(from.admit(&address).unwrap_err().0.contains("another machine"));
    drop(to);
    assert!(from.try_send(route, Frame::copy_of(b"nobody")).unwrap().is_none());
    assert_eq!(drain(&mut from), [Err(Some(route))]);
}
