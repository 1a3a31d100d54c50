//! Statements as text. Ranks that differ only in numbers form a group, so a large job fits a screen.
#![forbid(unsafe_code)]

mod mismatch;
mod numbers;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::fmt::Write;

use flint_os::stack::{CallSite, Symbols};

pub use self::mismatch::Mismatch;
use self::numbers::{Column, name_ranks};
use crate::{Fact, Statement};

/// A short report leaves out the groups beyond this, and a launcher takes no more.
const SHORT_BYTES: usize = 6000;

/// How much to say.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// What fits a screen or two.
    Short,
    /// Every group.
    Full,
    /// Their stacks too.
    Stacks,
}

/// A line of one rank's part.
struct Line {
    indent: usize,
    fact: Fact,
}

/// What the ranks of a job of `job_size` are doing, in indented lines.
pub fn describe(statements: &[Statement], job_size: u64, detail: Detail) -> String {
    let stacks = statements.iter().flat_map(|it| &it.waits).map(|wait| &wait.frames[..]);
    let symbols = Symbols::of(stacks.flat_map(|frames| match detail {
        Detail::Stacks => frames,
        _ => CallSite::deciding(frames),
    }));
    let mut statements = Vec::from_iter(statements);
    statements.sort_by_key(|statement| statement.rank);

    let (mut groups, mut places) = (Vec::<Vec<(u64, Vec<Line>)>>::new(), HashMap::new());
    for statement in &statements {
        let lines = lines_of(statement, &symbols, detail);
        let shape = Vec::from_iter(lines.iter().map(|it| (it.indent, it.fact.words.clone())));
        let place = *places.entry(shape).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push((statement.rank, lines));
    }

    let mut text = String::new();
    if let Some(mismatch) = Mismatch::first(statements.iter().copied(), |_, _| true) {
        _ = writeln!(text, "  {mismatch}");
    }
    let (mut uses_own_rank, mut left_out) = (false, Vec::new());
    for group in &groups {
        let ranks = Vec::from_iter(group.iter().map(|(rank, _)| *rank));
        if detail == Detail::Short && text.len() > SHORT_BYTES {
            left_out.extend(ranks);
            continue;
        }
        for (index, Line { indent, fact }) in group[0].1.iter().enumerate() {
            text.extend(std::iter::repeat_n(' ', 2 + 4 * indent));
            if *indent == 0 {
                _ = write!(text, "{}: ", name_ranks(&ranks));
            }
            for (place, words) in fact.words.iter().enumerate() {
                text.push_str(words);
                let numbers =
                    group.iter().map(|(_, it)| it[index].fact.numbers.get(place).copied());
                if let Some(numbers) = numbers.collect::<Option<Vec<_>>>() {
                    let column = Column::of(&ranks, numbers, job_size);
                    uses_own_rank |= column.uses_own_rank();
                    _ = write!(text, "{column}");
                }
            }
            text.push('\n');
        }
    }
    if !left_out.is_empty() {
        left_out.sort_unstable();
        _ = writeln!(text, "  {}: left out, in further states", name_ranks(&left_out));
    }
    if uses_own_rank {
        text.push_str("  (r is a rank's own number)\n");
    }
    text
}

fn lines_of(statement: &Statement, symbols: &Symbols<'_>, detail: Detail) -> Vec<Line> {
    let line = |indent, text: &str| Line { indent, fact: Fact::new(text) };
    let below = |facts: &[Fact]| {
        Vec::from_iter(facts.iter().map(|it| Line { indent: 1, fact: it.clone() }))
    };
    let mut lines = Vec::new();
    for wait in &statement.waits {
        let state = if wait.is_busy { "busy" } else { "blocked" };
        lines.push(line(0, &format!("{state} in {}", symbols.call_site(&wait.frames))));
        lines.extend(below(&wait.facts));
        if detail == Detail::Stacks {
            let calls = wait.frames.iter().flat_map(|frame| symbols.lines(frame));
            lines.extend(calls.enumerate().map(|(depth, it)| line(2, &format!("#{depth} {it}"))));
        }
    }
    if lines.is_empty() {
        lines.push(line(0, &statement.absence));
    }
    lines.extend(below(&statement.facts));
    lines
}
