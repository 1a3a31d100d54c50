use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use super::line::GREETING_LEN;
use super::*;

const KEY: u64 = 0x0123_4567_89ab_cdef;
const PATIENCE: Duration = Duration::from_secs(30);

fn peer(rank: u32) -> Peer {
    Peer { rank, host: format!("host{rank}") }
}

fn start(rank: u32) -> (Arc<Lifelines>, Receiver<News>) {
    let ends =
        Arc::new(Lifelines::open(Ipv4Addr::LOCALHOST.into(), peer(rank), KEY, PATIENCE).unwrap());
    let ((sender, news), served) = (channel(), ends.clone());
    std::thread::spawn(move || while sender.send(served.next_news()).is_ok() {});
    (ends, news)
}

/// Greets as `rank`, and returns the line with whatever answer it gets.
fn call(ends: &Lifelines, key: u64, rank: u32) -> (TcpStream, usize) {
    let mut stream = TcpStream::connect(ends.listener.local_addr().unwrap()).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    let mut greeting =
        [&key.to_le_bytes()[..], &rank.to_le_bytes(), peer(rank).host.as_bytes()].concat();
    greeting.resize(GREETING_LEN, 0);
    greeting.chunks(7).for_each(|piece| stream.write_all(piece).unwrap());
    let answer = (&stream).take(GREETING_LEN as u64).read_to_end(&mut Vec::new()).unwrap();
    (stream, answer)
}

#[test]
fn only_a_peer_with_the_key_and_without_a_goodbye_is_missed() {
    let (ends, news) = start(0);
    assert_eq!(call(&ends, KEY + 1, 1).1, 0);
    let (mut polite, answer) = call(&ends, KEY, 2);
    assert_eq!(answer, GREETING_LEN);
    polite.write_all(&[LastWord::Goodbye as u8]).unwrap();
    assert_eq!(polite.read(&mut [0]).unwrap(), 0);
    drop(call(&ends, KEY, 3));
    assert_eq!(news.recv_timeout(PATIENCE), Ok(News::Vanished(peer(3))));
}

#[test]
fn callers_that_never_greet_do_not_pile_up() {
    let (ends, news) = start(0);
    let friend = call(&ends, KEY, 1);
    let dial = |_| TcpStream::connect(ends.listener.local_addr().unwrap()).unwrap();
    let mut idlers: Vec<_> = (0..=MOST_STRANGERS).map(dial).collect();
    idlers[0].set_read_timeout(Some(PATIENCE)).unwrap();
    assert_eq!(idlers[0].read(&mut [0]).unwrap(), 0);
    drop((idlers, friend));
    assert_eq!(news.recv_timeout(PATIENCE), Ok(News::Vanished(peer(1))));
}

#[test]
fn doom_reaches_either_end() {
    for doomed in 0..2 {
        let ends = [start(0), start(1)];
        ends[0].0.watch(1, &ends[1].0.address().unwrap());
        ends[doomed].0.spread_doom();
        assert_eq!(ends[1 - doomed].1.recv_timeout(PATIENCE), Ok(News::Doom));
    }
}
