//! What Flint is to reach, and whether a run did.

use super::distance::Distance;
use super::report::{figure, times};
use super::results::{self, Line, Results};
use super::rows::{self, Quantity, Row, Setting};
use super::statistics::{capped_mean, median};
use super::{collectives, concurrent, files, network, rust, windows};

const MB: f64 = (1 << 20) as f64;

#[derive(Clone, Copy)]
pub enum Goal {
    /// The capped geometric mean of the ratios reaches this.
    Mean(f64),
    /// Every row's ratio reaches this.
    Each(f64),
    EachByDistance {
        near: f64,
        far: f64,
    },
    /// In every row, Flint's figure is at most this many times the floor.
    NearFloor(f64),
    /// In every row, Flint's figure is at most this many times that of its blocking form.
    NearBlocking(f64),
    /// In every row, Flint's figure is at most this many times its figure in the row's twin.
    NearTwin(f64),
    /// In every row, the twin's ratio is at most this many times the row's.
    TwinsMargin(f64),
    /// Flint's own figure stays below this.
    Under(f64),
}

/// A description, the rows that it covers, and their goal.
pub type Target = (&'static str, fn(&Row) -> bool, Goal);

const TARGETS: [Target; 20] = [
    ("point to point", is_point_to_point, Goal::Mean(2.0)),
    ("no size behind", |row| matches!(row.workload, "pingpong" | "bandwidth"), Goal::Each(1.0)),
    (
        "latency up to 24 B",
        |row| row.workload == "pingpong" && row.size <= 24,
        Goal::EachByDistance { near: 2.0, far: 1.5 },
    ),
    ("small-message rate", |row| row.workload == "rate", Goal::Each(4.0)),
    ("matching", |row| row.workload.starts_with("match"), Goal::Each(20.0)),
    (
        "halo exchange",
        |row| row.workload.starts_with("halo") && row.setting == Setting::Pair,
        Goal::Each(1.5),
    ),
    (
        "halo, 8 ranks on 2 cores",
        |row| row.workload == "halo" && row.setting.is_crowded(),
        Goal::Each(2.0),
    ),
    ("sending datatypes", Row::is_typed_send, Goal::Mean(2.0)),
    ("no datatype behind", Row::is_typed_send, Goal::Each(1.0)),
    ("packing", Row::is_packing, Goal::Each(1.0)),
    ("packing against a C loop", Row::is_packing, Goal::NearFloor(1.2)),
    ("making datatypes", |row| row.workload.starts_with("type-"), Goal::Each(1.0)),
    ("making communicators", |row| row.workload.starts_with("comm-"), Goal::Each(5.0)),
    ("spawning", |row| row.workload == "spawn", Goal::Each(10.0)),
    ("mpi4py", |row| row.setting == Setting::Python, Goal::Each(1.0)),
    ("launch to exit, 2 ranks", |row| row.name == "launch/2", Goal::Each(20.0)),
    ("launch to exit, 256 ranks", |row| row.name == "launch/256", Goal::Under(2.0)),
    ("CPU of a waiting rank", |row| row.workload == "waiting", Goal::Under(0.01)),
    ("resident per rank", |row| row.workload == "resident", Goal::Under(4.0 * MB)),
    ("shared by 64 ranks", |row| row.workload == "shared", Goal::Under(128.0 * MB)),
];

const OVERALL: Target = (
    "all rows of operations",
    |row| row.quantity == Quantity::Operation && row.has_peers(),
    Goal::Mean(2.0),
);

fn is_point_to_point(row: &Row) -> bool {
    matches!(row.workload, "pingpong" | "rate" | "bandwidth" | "ssend" | "wildcard")
}

/// One target at one distance.
pub struct Verdict {
    pub target: &'static str,
    pub distance: Option<Distance>,
    pub goal: String,
    pub measured: String,
    pub outcome: String,
}

/// A verdict for each target and distance that the run has figures for.
pub fn judge(results: &Results) -> Vec<Verdict> {
    let all_rows = rows::all();
    let mut verdicts = Vec::new();
    let on_one_host = [
        &TARGETS[..],
        &collectives::TARGETS,
        &concurrent::TARGETS,
        &files::TARGETS,
        &rust::TARGETS,
        &windows::TARGETS,
    ];
    let targets = on_one_host.concat().into_iter().map(|target| (target, Some(false)));
    let targets = targets.chain(network::TARGETS.map(|target| (target, Some(true))));
    for ((target, covers, goal), spans_hosts) in targets.chain([(OVERALL, None)]) {
        let covers =
            |row: &Row| covers(row) && spans_hosts.is_none_or(|it| it == row.setting.spans_hosts());
        let rows: Vec<_> = all_rows.iter().filter(|row| covers(row)).collect();
        for &distance in results::distances(rows[0]) {
            let lines: Vec<_> = results.at(distance).filter(|line| covers(line.row)).collect();
            let Some((goal, measured, met)) = goal.assess(&lines, results) else { continue };
            let mut outcome = String::from(if met { "met" } else { "missed" });
            if lines.len() < rows.len() {
                outcome += &format!(" ({} of {} rows measured)", lines.len(), rows.len());
            }
            verdicts.push(Verdict { target, distance, goal, measured, outcome });
        }
    }
    verdicts
}

impl Goal {
    /// The goal and the measurement in words, and whether the one meets the other.
    fn assess(self, lines: &[&Line], results: &Results) -> Option<(String, String, bool)> {
        let first = lines.first()?;
        let (least, each) = match self {
            Self::Under(limit) => {
                let (flint, quantity) = (first.flint()?, first.row.quantity);
                let goal = format!("under {}", figure(limit, quantity));
                return Some((goal, figure(flint, quantity), flint < limit));
            }
            Self::NearFloor(most) => {
                return at_most(most, "the floor", lines, |it| it.over_floor());
            }
            Self::NearBlocking(most) => {
                return at_most(most, "its time", lines, |it| over_blocking(it, results));
            }
            Self::NearTwin(most) => return at_most(most, "its time", lines, |it| it.over_twin()),
            Self::TwinsMargin(most) => {
                return at_most(most, "at most", lines, |it| it.lost_margin());
            }
            Self::Mean(least) => (least, false),
            Self::Each(least) => (least, true),
            Self::EachByDistance { near, far } => {
                (if first.distance == Some(Distance::Near) { near } else { far }, true)
            }
        };
        let ratios: Vec<_> = lines.iter().map(|line| line.ratio()).collect::<Option<_>>()?;
        Some(if each {
            let (worst, measured) = worst_and_median(&ratios, lines, f64::lt)?;
            (format!("{least}x each"), measured, worst >= least)
        } else {
            let (mean, median) = (capped_mean(&ratios)?, median(ratios)?);
            let measured = format!("mean {}, median {}", times(mean), times(median));
            (format!("{least}x mean"), measured, mean >= least)
        })
    }
}

/// Assesses the lines whose `excess` over something else is known, against a limit.
fn at_most(
    most: f64,
    what: &str,
    lines: &[&Line],
    excess: impl Fn(&Line) -> Option<f64>,
) -> Option<(String, String, bool)> {
    let (excess, lines): (Vec<_>, Vec<_>) =
        lines.iter().filter_map(|&it| Some((excess(it)?, it))).unzip();
    let (worst, measured) = worst_and_median(&excess, &lines, f64::gt)?;
    Some((format!("{most}x {what}"), measured, worst <= most))
}

/// Flint's figure over that of the same collective's blocking form.
fn over_blocking(line: &Line, results: &Results) -> Option<f64> {
    let wanted = (collectives::blocking_form(line.row)?, line.row.size, line.row.setting);
    let mut others = results.at(line.distance);
    let blocking = others.find(|it| (it.row.workload, it.row.size, it.row.setting) == wanted)?;
    Some(line.flint()? / blocking.flint()?)
}

/// The worst of the lines' ratios; and in words, with its row and the median.
fn worst_and_median(
    ratios: &[f64],
    lines: &[&Line],
    is_worse: fn(&f64, &f64) -> bool,
) -> Option<(f64, String)> {
    let pairs = ratios.iter().copied().zip(lines);
    let (worst, line) = pairs.reduce(|a, b| if is_worse(&b.0, &a.0) { b } else { a })?;
    let median = times(median(ratios.iter().copied())?);
    Some((worst, format!("worst {} ({}), median {median}", times(worst), line.row.name)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::library::Library;
    use crate::bench::results::example::{FAR, NEAR, samples};
    use crate::peers::Peer;

    const PEER: Library = Library::Peer(Peer::Intel);

    fn outcomes(target: &str, entries: &[(&str, Library, [f64; 2], f64)]) -> Vec<String> {
        let rows = rows::all();
        let verdicts = judge(&Results::new(&rows, &samples(entries))).into_iter();
        verdicts.filter(|it| it.target == target).map(|it| it.outcome).collect()
    }

    #[test]
    fn latency_has_a_goal_for_each_distance() {
        let entries = [NEAR, FAR].map(|trips| {
            [("pingpong/8", Library::Flint, trips, 1.0), ("pingpong/8", PEER, trips, 1.7)]
        });
        assert_eq!(
            outcomes("latency up to 24 B", entries.as_flattened()),
            ["missed (1 of 7 rows measured)", "met (1 of 7 rows measured)"]
        );
    }

    #[test]
    fn a_large_win_does_not_hide_a_loss() {
        let entries = [("rate/8", 100.0), ("rate/24", 0.9)]
            .map(|(row, peer)| [(row, Library::Flint, FAR, 1.0), (row, PEER, FAR, peer)]);
        for target in ["point to point", "small-message rate"] {
            assert!(outcomes(target, entries.as_flattened())[0].starts_with("missed"));
        }
    }

    #[test]
    fn the_row_furthest_above_its_floor_decides() {
        for (slowest, outcome) in [(1.15, "met"), (1.25, "missed")] {
            let entries =
                [("pack-column/64", 0.5), ("pack-ragged/50", slowest)].map(|(row, own)| {
                    [(row, Library::Flint, FAR, own), (row, Library::Bare, FAR, 1.0)]
                });
            let found = outcomes("packing against a C loop", entries.as_flattened());
            assert!(found[0].starts_with(outcome));
        }
    }

    #[test]
    fn a_request_is_compared_with_its_own_blocking_form() {
        for (own, outcome) in [(1.05, "met"), (1.15, "missed")] {
            let rows = [("bcast/8", 1.0), ("bcast/1K", 9.0), ("ibcast/8", own), ("iscan/8", 9.0)];
            let entries = rows.map(|(row, time)| (row, Library::Flint, FAR, time));
            assert!(outcomes("those against blocking", &entries)[0].starts_with(outcome));
        }
    }

    #[test]
    fn a_row_is_compared_with_the_twin_that_took_turns_with_it() {
        for (own, outcome) in [(1.04, "met"), (1.06, "missed")] {
            let rows =
                [("rate-multiple/8", own), ("the twin of rate-multiple/8", 1.0), ("rate/8", 9.0)];
            let entries = rows.map(|(row, time)| (row, Library::Flint, FAR, time));
            assert!(outcomes("MULTIPLE against SINGLE", &entries)[0].starts_with(outcome));
        }
    }

    #[test]
    fn rust_must_lead_rsmpi_as_c_leads_the_peer() {
        for (rsmpi, outcome) in [(1.96, "met"), (1.9, "missed")] {
            let rows = [("rate-rust/8", rsmpi), ("the twin of rate-rust/8", 2.0)];
            let entries =
                rows.map(|(row, peer)| [(row, Library::Flint, FAR, 1.0), (row, PEER, FAR, peer)]);
            assert!(
                outcomes("C's ratio over Rust's", entries.as_flattened())[0].starts_with(outcome)
            );
        }
    }

    #[test]
    fn a_row_without_peers_leaves_the_overall_mean_standing() {
        let entries = [
            ("rate/8", Library::Flint, FAR, 1.0),
            ("rate/8", PEER, FAR, 3.0),
            ("enqueue-cost/8", Library::Flint, FAR, 51e-9),
        ];
        assert!(outcomes("all rows of operations", &entries)[0].starts_with("met"));
        assert_eq!(outcomes("enqueueing a request", &entries), ["missed"]);
    }

    #[test]
    fn a_row_over_tcp_counts_only_for_its_own_targets() {
        let entries = [("rate-tcp/12", Library::Flint, FAR, 1.0), ("rate-tcp/12", PEER, FAR, 4.5)];
        assert!(outcomes("small-message rate", &entries).is_empty());
        assert_eq!(outcomes("TCP: rate at 12 B", &entries), ["missed"]);
    }

    #[test]
    fn a_ratio_is_not_judged_without_a_peer() {
        assert!(outcomes("point to point", &[("rate/8", Library::Flint, FAR, 1.0)]).is_empty());
    }
}
