use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::merger::*;

const START: Duration = Duration::ZERO;

fn merger(tags: [&str; 3]) -> Merger<Vec<u8>> {
    let mut merger = Merger::new(Vec::new(), false);
    tags.into_iter().for_each(|tag| _ = merger.add_stream(tag.into()));
    merger
}

fn feed(merger: &mut Merger<Vec<u8>>, stream: usize, text: &str, now: Duration) -> String {
    merger.handle_input(stream, text.as_bytes(), now);
    written(merger, now)
}

fn written(merger: &mut Merger<Vec<u8>>, now: Duration) -> String {
    merger.write_ready(now).unwrap();
    String::from_utf8(merger.destination().clone()).unwrap()
}

#[test]
fn a_prompt_shows_and_holds_others_until_its_line_ends() {
    let merger = &mut merger(["0:", "1:", "2:"]);
    assert_eq!(feed(merger, 0, "a\nn? ", START), "0:a\n");
    assert_eq!(merger.deadline(), Some(PROMPT_DELAY));
    assert_eq!(written(merger, PROMPT_DELAY), "0:a\n0:n? ");
    assert_eq!(feed(merger, 1, "b\n", PROMPT_DELAY), "0:a\n0:n? ");
    assert_eq!(feed(merger, 0, "3\nc\n", PROMPT_DELAY), "0:a\n0:n? 3\n0:c\n1:b\n");
    assert_eq!(merger.deadline(), None);
}

#[test]
fn a_line_that_never_ends_does_not_hold_others_for_ever() {
    let merger = &mut merger(["0:", "1:", "2:"]);
    feed(merger, 0, ".", START);
    written(merger, PROMPT_DELAY);
    feed(merger, 1, "b\n", PROMPT_DELAY);
    assert_eq!(feed(merger, 0, ".", PATIENCE), "0:..");
    assert_eq!(written(merger, PROMPT_DELAY + PATIENCE), "0:..\n1:b\n");
}

#[test]
fn a_full_stdio_buffer_is_no_prompt() {
    let merger = &mut merger([""; 3]);
    feed(merger, 0, &"x".repeat(4096), START);
    assert_eq!(feed(merger, 1, "b\n", 9 * PATIENCE), "b\n");
}

#[test]
fn what_waits_behind_a_long_line_is_bounded() {
    let merger = &mut merger([""; 3]);
    feed(merger, 0, &"x".repeat(LONG_LINE), START);
    feed(merger, 1, "b\n", START);
    assert_eq!(merger.only_wants(), None);
    feed(merger, 1, &"\n".repeat(HELD_LIMIT), START);
    assert_eq!((merger.only_wants(), merger.deadline()), (Some(0), Some(SHORT_PATIENCE)));
    written(merger, SHORT_PATIENCE);
    assert_eq!(merger.only_wants(), None);
}

#[test]
fn only_text_gets_a_newline_between_streams() {
    let merger = &mut merger([""; 3]);
    for (stream, text) in ["a", "\0b", "c"].into_iter().enumerate() {
        merger.handle_end(stream);
        feed(merger, stream, text, START);
    }
    assert_eq!(written(merger, START), "a\n\0bc");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn each_stream_keeps_its_lines_in_order(
        pieces in prop::collection::vec((0..3usize, 0..40usize, any::<bool>(), 0..30u64), 0..60),
    ) {
        let tags = ["0:", "1:", "2:"];
        let (merger, mut now) = (&mut merger(tags), START);
        let mut sent = [const { String::new() }; 3];
        for (number, (stream, len, ends_line, pause)) in pieces.into_iter().enumerate() {
            let text = format!("{number}{}{}", "x".repeat(len), if ends_line { "\n" } else { "" });
            now += Duration::from_millis(pause);
            feed(merger, stream, &text, now);
            sent[stream] += &text;
        }
        (0..3).for_each(|stream| merger.handle_end(stream));
        let output = written(merger, now);
        for (tag, sent) in tags.iter().zip(&sent) {
            let lines: Vec<_> = output.lines().filter_map(|line| line.strip_prefix(tag)).collect();
            prop_assert_eq!(lines, sent.lines().collect::<Vec<_>>());
        }
    }
}
