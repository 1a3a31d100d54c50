//! Seeded property tests of everything that reads a launcher's or a rank's text.

use std::io::Write;
use std::net::Shutdown;
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::server::Server;
use crate::socket::Socket;
use crate::{MAX_VALUE_LEN, mapping, pmi1, wire};

/// Text made of these words, and of some that no one expects.
fn soup(words: &'static str) -> impl Strategy<Value = Vec<u8>> {
    let word = select(words.split('|').map(Vec::from).collect::<Vec<_>>());
    vec(prop_oneof![15 => word, 1 => vec(any::<u8>(), 0..4)], 0..60).prop_map(|it| it.concat())
}

/// A list in a mapping, and the hosts that it stands for.
fn list() -> impl Strategy<Value = (String, Vec<u32>)> {
    let block = (0..9u32, 1..4u32, 1..4usize).prop_map(|(first, hosts, each)| {
        let ranks = (first..first + hosts).flat_map(|host| vec![host; each]);
        (format!("({first},{hosts},{each})"), ranks.collect())
    });
    let term = prop_oneof![block, (0..9u32).prop_map(|host| (host.to_string(), vec![host]))];
    term.prop_recursive(3, 12, 3, |inner| {
        (vec(inner, 1..4), 1..4usize).prop_map(|(terms, times)| {
            let (texts, hosts): (Vec<_>, Vec<_>) = terms.into_iter().unzip();
            (format!("[{}]x{times}", texts.join(",")), hosts.concat().repeat(times))
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..ProptestConfig::with_cases(1000)
    })]

    #[test]
    fn a_mapping_places_each_rank((text, hosts) in list(), size in 1..200usize) {
        let expected: Vec<_> = hosts.into_iter().cycle().take(size).collect();
        prop_assert_eq!(mapping::parse(&format!("(vector,{text})"), size as u32), Some(expected));
    }

    #[test]
    fn any_mapping_gives_all_ranks_or_none(
        text in soup("(0,2,1)|(4294967295,4294967295,1)|(|)|[|]|,|,|x|x4294967295|0|7|-1"),
        len in 0..40usize,
    ) {
        let text = format!("(vector,{})", String::from_utf8_lossy(&text[..len.min(text.len())]));
        prop_assert!(mapping::parse(&text, 9).is_none_or(|hosts| hosts.len() == 9));
    }

    #[test]
    fn a_long_value_survives_its_pieces(pieces in 0..4usize, extra in 0..3usize, seed: u8) {
        let len = (pieces * wire::PIECE_LEN + extra).saturating_sub(1);
        let bytes: Vec<_> = (0..len).map(|at| (at % 251) as u8 ^ seed).collect();
        let (mut read, mut has_ended) = (Vec::new(), false);
        for piece in wire::pieces(&bytes) {
            prop_assert!(!has_ended && piece.len() <= MAX_VALUE_LEN);
            has_ended = matches!(wire::add_piece(&piece, &mut read), Some(wire::Piece::Last));
        }
        prop_assert!(has_ended && read == bytes);
    }

    #[test]
    fn the_client_survives_any_replies(
        replies in soup("\ncmd=get_result value=|\ncmd=barrier_out|\n| rc=1| |=|0a|f|+|.|µ|(vector,0)"),
    ) {
        let (mut launcher, rank) = UnixStream::pair()?;
        launcher.write_all(b"cmd=response_to_init kvsname=K appnum=0 size=2")?;
        launcher.write_all(&[b" ", &replies[..], b"\n"].concat())?;
        launcher.shutdown(Shutdown::Write)?;
        rustix::io::fcntl_setfd(&rank, rustix::io::FdFlags::empty())?;
        let socket = Socket::inherited(rank.as_raw_fd()).expect("it is a stream");
        if let Ok(mut client) = pmi1::Connection::open(socket) {
            // Ends, since each call that succeeds has read a line.
            while let Ok(hosts) = client.hosts(2) {
                prop_assert!(hosts.is_none_or(|hosts| hosts.len() == 2));
                prop_assert!(client.get_bytes("a").map_or(0, |it| it.len()) <= replies.len() / 2);
                _ = client.leave_barrier();
            }
        }
    }

    #[test]
    fn the_server_survives_any_requests(
        requests in soup("\ncmd=init pmi_version=1\n|\ncmd=put|\ncmd=get|\ncmd=barrier_in|\
            \ncmd=finalize|\ncmd=abort|\ncmd=flint_resume| key=a| value=| exitcode=| flint_text=|9|µ"),
        piece in 1..200usize,
    ) {
        let mut server = Server::new("job".into(), [0, 0].into_iter(), 2);
        for (index, bytes) in requests.chunks(piece).enumerate() {
            server.handle_input(index % 2, bytes);
        }
        server.handle_exit(0);
        prop_assert!(std::iter::from_fn(|| server.poll_event()).all(|(rank, _)| rank < 2));
    }
}
