//! The rows and targets of one-sided communication.

use super::rows::{K, M, Quantity, Row, Setting, short};
use super::targets::{Goal, Target};

pub const TARGETS: [Target; 2] = [
    ("one-sided", is_one_sided, Goal::Mean(1.5)),
    ("no one-sided row behind", is_one_sided, Goal::Each(1.0)),
];

/// A workload of `bench/windows.c` on both flavours of window, and its sizes.
macro_rules! both {
    ($name:literal, $sizes:expr) => {
        ([concat!("win-allocated-", $name), concat!("win-created-", $name)], &$sizes)
    };
}

const SIZES: [usize; 4] = [8, 4 * K, 150_000, 4 * M];

const WORKLOADS: [([&str; 2], &[usize]); 9] = [
    both!("put", SIZES),
    both!("put-rate", [8]),
    both!("get", SIZES),
    both!("accumulate", SIZES),
    both!("fetch-op", [8]),
    both!("swap", [8]),
    both!("lock", [8]),
    both!("fence", [8, 64 * K]),
    both!("pscw", [8]),
];

fn is_one_sided(row: &Row) -> bool {
    row.workload.starts_with("win-")
}

/// The workload of `bench/bare.c` that does a row's work in mapped memory, if it is one-sided.
pub fn floor(row: &Row) -> Option<&'static str> {
    let (_flavor, access) = row.workload.strip_prefix("win-")?.split_once('-')?;
    Some(match access {
        "put" | "get" => "copy",
        "put-rate" => "copy-rate",
        "accumulate" => "accumulate",
        "fence" | "pscw" => "epoch",
        _ => "atomics",
    })
}

pub fn rows() -> impl Iterator<Item = Row> {
    let workloads =
        (0..2).flat_map(|flavor| WORKLOADS.map(|(names, sizes)| (names[flavor], sizes)));
    workloads.flat_map(|(workload, sizes)| {
        sizes.iter().map(move |&size| {
            let name = format!("{workload}/{}", short(size));
            Row { name, workload, size, setting: Setting::Pair, quantity: Quantity::Operation }
        })
    })
}
