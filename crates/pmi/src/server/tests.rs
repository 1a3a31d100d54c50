use super::*;

const INIT: &str = "cmd=init pmi_version=1 pmi_subversion=1\n";

fn send(server: &mut Server, rank: usize, text: &str) -> Vec<(usize, Event)> {
    server.handle_input(rank, text.as_bytes());
    std::iter::from_fn(|| server.poll_event()).collect()
}

/// The field `key` of the one reply to `request`.
fn ask(server: &mut Server, rank: usize, request: &str, key: &str) -> Option<String> {
    match &send(server, rank, &format!("cmd={request}\n"))[..] {
        [(to, Event::Reply(line))] if *to == rank => field(line, key).map(str::to_owned),
        other => panic!("{request}: {other:?}"),
    }
}

/// A job of `size` ranks, each with its own program, of which the first `joined` have joined.
fn job(size: u32, joined: usize) -> Server {
    let mut server = Server::new("job".into(), 0..size, 8);
    for rank in 0..joined {
        assert_eq!(send(&mut server, rank, INIT)[0], (rank, Event::Joined));
    }
    server
}

#[test]
fn names_are_unique_until_they_are_withdrawn() {
    let (server, mut names) = (&mut job(1, 1), Names::default());
    for (request, answer) in [
        ("lookup_name service=s", "lookup_result rc=1"),
        ("publish_name service=s port=p", "publish_result rc=0"),
        ("publish_name service=s port=q", "publish_result rc=1"),
        ("lookup_name service=s", "lookup_result rc=0 port=p"),
        ("unpublish_name service=s", "unpublish_result rc=0"),
        ("unpublish_name service=s", "unpublish_result rc=1"),
    ] {
        let Some((0, Event::Naming(asked))) = send(server, 0, &format!("cmd={request}\n")).pop()
        else {
            panic!("{request}")
        };
        assert!(names.answer(asked).starts_with(&format!("cmd={answer}")), "{request}");
    }
}

#[test]
fn answers_questions_about_the_job() {
    let server = &mut job(3, 3);
    for (request, key, value) in [
        ("get_appnum", "appnum", "2"),
        ("get_universe_size", "size", "8"),
        ("get_my_kvsname", "kvsname", "job"),
        ("get_maxes", "vallen_max", "1024"),
        ("get kvsname=job key=PMI_process_mapping", "value", "(vector,(0,1,3))"),
        ("get kvsname=job key=absent", "rc", "1"),
    ] {
        assert_eq!(ask(server, 2, request, key).as_deref(), Some(value), "{request}");
    }
}

#[test]
fn a_barrier_opens_when_the_last_rank_arrives_every_time() {
    let server = &mut job(3, 3);
    for order in [[0, 1, 2], [2, 0, 1]] {
        let released = order.map(|rank| send(server, rank, "cmd=barrier_in\n").len());
        assert_eq!(released, [0, 0, 3]);
    }
}

#[test]
fn requests_may_arrive_in_pieces_or_together() {
    let server = &mut job(2, 2);
    assert_eq!(send(server, 0, "cmd=put key=a val"), []);
    assert_eq!(send(server, 0, "ue=1\ncmd=put key=b value=2\n").len(), 2);
    assert_eq!(ask(server, 1, "get key=a", "value").as_deref(), Some("1"));
}

#[test]
fn a_second_program_does_not_disturb_the_values_of_the_first() {
    let server = &mut job(2, 2);
    send(server, 0, &format!("cmd=put key=a value=1\ncmd=finalize\n{INIT}cmd=put key=a value=2\n"));
    assert_eq!(ask(server, 1, "get key=a", "value").as_deref(), Some("1"));
    send(server, 1, &format!("cmd=finalize\n{INIT}"));
    assert_eq!(ask(server, 1, "get key=a", "value").as_deref(), Some("2"));
}

#[test]
fn a_rank_may_take_its_finalize_back_and_stays_in_its_run() {
    let server = &mut job(1, 1);
    send(server, 0, "cmd=put key=a value=1\ncmd=finalize\n");
    assert_eq!(send(server, 0, "cmd=flint_resume\n")[0], (0, Event::Joined));
    assert_eq!(server.stage(0), Stage::Joined);
    assert_eq!(ask(server, 0, "get key=a", "value").as_deref(), Some("1"));
}

#[test]
fn a_rank_that_is_gone_is_missed_whichever_comes_first() {
    let server = &mut job(2, 1);
    server.handle_exit(1);
    assert_eq!(server.poll_event(), None);
    assert_eq!(send(server, 0, "cmd=barrier_in\n"), [(1, Event::Missed)]);

    let server = &mut job(2, 1);
    assert_eq!(send(server, 0, "cmd=barrier_in\n"), []);
    server.handle_exit(1);
    assert_eq!(server.poll_event(), Some((1, Event::Missed)));
}

#[test]
fn an_abort_carries_its_code_and_message() {
    let events = send(&mut job(1, 1), 0, "cmd=abort exitcode=-7 flint_text=6e6f\n");
    assert_eq!(events, [(0, Event::Aborted { code: -7, message: Some("no".into()) })]);
}

#[test]
fn bad_requests_are_reported() {
    let endless = "x".repeat(wire::MAX_LINE_LEN + 1);
    let twice = "cmd=barrier_in\ncmd=barrier_in\n";
    for text in ["mcmd=spawn\nendcmd\n", "cmd=put key=a\n", "\n", INIT, twice, &endless] {
        let events = send(&mut job(2, 1), 0, text);
        assert!(matches!(events[..], [(0, Event::Misbehaved(_))]), "{text:.40}: {events:?}");
    }
    assert!(matches!(send(&mut job(1, 0), 0, "cmd=finalize\n")[..], [(0, Event::Misbehaved(_))]));
}
