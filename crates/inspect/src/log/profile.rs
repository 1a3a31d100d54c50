//! The profile: one message from rank 0.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;

use flint_core::Result;
use serde::{Deserialize, Serialize};

use super::Totals;
use super::pairing::Paired;
use crate::crew::Crew;

const MOST_CALLS: usize = 25;
const MOST_AWAITED: usize = 8;

/// One rank's figures. Times are in nanoseconds.
#[derive(Default, Serialize, Deserialize)]
struct Figures {
    elapsed: i64,
    inside: i64,
    totals: BTreeMap<String, Totals>,
    /// By the rank that it has waited for, and the call.
    waits: BTreeMap<(u32, String), i64>,
    full_at: Option<i64>,
}

/// All ranks call this.
pub fn report(Paired { log, ended, awaited, .. }: &Paired, crew: &Crew) -> Result<()> {
    let mut waits = BTreeMap::<(u32, &str), i64>::new();
    for (&slice, other) in awaited {
        let slice = &log.slices[slice as usize];
        if !log.tracks[slice.track as usize].is_queue {
            *waits.entry((other.process, slice.name)).or_default() += other.at - slice.span.start;
        }
    }
    let own = Figures {
        elapsed: ended - log.started,
        inside: log.inside,
        totals: log.totals.iter().map(|(&call, &totals)| (call.into(), totals)).collect(),
        waits: waits.into_iter().map(|((rank, call), time)| ((rank, call.into()), time)).collect(),
        full_at: log.full_at,
    };
    crew.gather(own)?.into_iter().for_each(|ranks| crate::print(&describe(&ranks)));
    Ok(())
}

fn describe(ranks: &[Figures]) -> String {
    let (elapsed, inside) =
        ranks.iter().fold((0, 0), |sum, it| (sum.0 + it.elapsed, sum.1 + it.inside));
    let longest = seconds(ranks.iter().map(|it| it.elapsed).max().unwrap_or(0));
    let (size, share) = (ranks.len(), percent(inside, elapsed));
    let plural = if size == 1 { "" } else { "s" };
    let mut text =
        format!("Flint profile: {size} rank{plural}, {longest} s, of which {share} in MPI");
    let by_time = || ranks.iter().enumerate().map(|(rank, it)| (it.inside, rank, it.elapsed));
    if let (Some(least), Some(most), 2..) = (by_time().min(), by_time().max(), size) {
        let [least, most] =
            [least, most].map(|it| format!("{} on rank {}", percent(it.0, it.2), it.1));
        _ = write!(text, " (from {least} to {most})");
    }
    text += "\n\n";
    describe_calls(ranks, elapsed, &mut text);
    describe_waits(ranks, elapsed, &mut text);
    text
}

fn describe_calls(ranks: &[Figures], elapsed: i64, text: &mut String) {
    // With the most time of one rank, and that rank.
    let mut calls = BTreeMap::<&str, (Totals, (i64, usize))>::new();
    for (rank, figures) in ranks.iter().enumerate() {
        for (call, totals) in &figures.totals {
            let (sum, most) = calls.entry(call).or_default();
            sum.add(*totals);
            *most = (*most).max((totals.time, rank));
        }
    }
    let mut calls = Vec::from_iter(calls);
    calls.sort_by_key(|(_, (sum, _))| Reverse(sum.time));
    let rest = calls.split_off(MOST_CALLS.min(calls.len()));
    let row = |call: &str, sum: Totals, most: [String; 2]| {
        let times = [sum.calls.to_string(), seconds(sum.time), percent(sum.time, elapsed)];
        [call.into()]
            .into_iter()
            .chain(times)
            .chain(most)
            .chain([sum.sent, sum.received].map(bytes))
            .collect()
    };
    let heading = ["call", "calls", "seconds", "of run", "most", "on rank", "sent", "received"];
    let mut rows = vec![heading.map(String::from).into()];
    rows.extend(
        calls
            .iter()
            .map(|&(call, (sum, most))| row(call, sum, [seconds(most.0), most.1.to_string()])),
    );
    if !rest.is_empty() {
        let mut sum = Totals::default();
        rest.iter().for_each(|it| sum.add(it.1.0));
        rows.push(row(&format!("{} others", rest.len()), sum, ["-", "-"].map(String::from)));
    }
    tabulate(&rows, text);
}

fn describe_waits(ranks: &[Figures], elapsed: i64, text: &mut String) {
    #[derive(Default)]
    struct Waits<'a> {
        time: i64,
        by_call: BTreeMap<&'a str, i64>,
        by_rank: BTreeMap<usize, i64>,
    }
    let mut awaited = BTreeMap::<u32, Waits<'_>>::new();
    for (rank, figures) in ranks.iter().enumerate() {
        for ((late, call), time) in &figures.waits {
            let waits = awaited.entry(*late).or_default();
            waits.time += time;
            *waits.by_call.entry(call).or_default() += time;
            *waits.by_rank.entry(rank).or_default() += time;
        }
    }
    let mut awaited = Vec::from_iter(awaited);
    awaited.sort_by_key(|(_, waits)| Reverse(waits.time));
    let heading = ["others waited for", "seconds", "of run", "mostly in", "mostly on rank"];
    let mut rows = vec![heading.map(String::from).into()];
    for (late, Waits { time, by_call, by_rank }) in awaited.into_iter().take(MOST_AWAITED) {
        let times = [format!("rank {late}"), seconds(time), percent(time, elapsed)];
        rows.push(times.into_iter().chain([largest(by_call), largest(by_rank)]).collect());
    }
    if rows.len() > 1 {
        text.push('\n');
        tabulate(&rows, text);
    }
    if let Some(full_at) = ranks.iter().filter_map(|it| it.full_at).min() {
        let full_at = seconds(full_at);
        _ = writeln!(
            text,
            "\nWaits after {full_at} s are missing: raise FLINT_TRACE_LIMIT to count them."
        );
    }
}

fn largest(times: BTreeMap<impl ToString, i64>) -> String {
    times.into_iter().max_by_key(|it| it.1).map(|it| it.0.to_string()).unwrap_or_default()
}

/// The first column is flush left, and the others flush right.
fn tabulate(rows: &[Vec<String>], text: &mut String) {
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    for row in rows {
        _ = write!(text, "{:<1$}", row[0], width(0));
        (1..row.len()).for_each(|column| _ = write!(text, "  {:>1$}", row[column], width(column)));
        text.push('\n');
    }
}

fn seconds(nanoseconds: i64) -> String {
    format!("{:.6}", nanoseconds as f64 * 1e-9)
}

fn percent(part: i64, whole: i64) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64)
}

fn bytes(count: u64) -> String {
    match count {
        0 => "-".into(),
        1..100_000 => format!("{count} B"),
        100_000..100_000_000 => format!("{:.2} MB", count as f64 * 1e-6),
        _ => format!("{:.2} GB", count as f64 * 1e-9),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_sum_the_ranks_figures() {
        let rank = |time, late: Option<u32>| Figures {
            elapsed: 2_000_000_000,
            inside: time,
            totals: [("MPI_Recv".into(), Totals { calls: 5, time, sent: 0, received: 750_000 })]
                .into(),
            waits: late.map(|late| ((late, "MPI_Recv".into()), time / 2)).into_iter().collect(),
            full_at: None,
        };
        let expected = "\
Flint profile: 2 ranks, 2.000000 s, of which 30.0% in MPI (from 10.0% on rank 1 to 50.0% on rank 0)

call      calls   seconds  of run      most  on rank  sent  received
MPI_Recv     10  1.200000   30.0%  1.000000        0     -   1.50 MB

others waited for   seconds  of run  mostly in  mostly on rank
rank 1             0.500000   12.5%   MPI_Recv               0
";
        assert_eq!(describe(&[rank(1_000_000_000, Some(1)), rank(200_000_000, None)]), expected);
    }
}
