//! The rows and targets of collectives and reduction kernels, whose workloads
//! `bench/collectives.h` lists.

use super::rows::{K, M, Quantity, Row, Setting, short};
use super::targets::{Goal, Target};

/// The workloads of a collective: blocking, nonblocking and persistent.
type Forms = [&'static str; 3];

macro_rules! forms {
    ($name:literal) => {
        [$name, concat!("i", $name), concat!($name, "-init")]
    };
}

/// Bytes per block, in whole doubles.
struct Sizes {
    blocking: &'static [usize],
    /// Each is a blocking size too, so that the forms can be compared.
    requests: &'static [usize],
    /// The job's ranks, and its sizes.
    crowded: &'static [(usize, &'static [usize])],
}

const NO_DATA: Sizes =
    Sizes { blocking: &[0], requests: &[0], crowded: &[(4, &[0]), (8, &[0]), (13, &[0])] };
/// For calls on one block.
const LADDER: Sizes = Sizes {
    blocking: &[8, 40, 200, K, 3000, 10_008, 64 * K, 250_008, M, 6_000_008, 64 * M],
    requests: &[8, K, 250_008],
    crowded: &[(4, &[8, 250_008]), (8, &[8, 10_008, M]), (13, &[8, 64 * K])],
};
/// For calls on a block per rank.
const WIDE_LADDER: Sizes = Sizes {
    blocking: &[8, 200, K, 10_008, 64 * K, 250_008, 2_500_008, 32 * M],
    requests: &[8, K, 250_008],
    crowded: &[(4, &[K]), (8, &[8, 64 * K]), (13, &[8, 10_008])],
};
const FEW: Sizes = Sizes { blocking: &[8, 3000, 250_008], requests: &[8], crowded: &[] };
const FEW_AND_CROWDED: Sizes = Sizes { crowded: &[(8, &[K])], ..FEW };
const FIXED_ROOT: Sizes = Sizes { requests: &[], ..FEW };

const COLLECTIVES: [(Forms, Sizes); 24] = [
    (forms!("barrier"), NO_DATA),
    (forms!("bcast"), LADDER),
    (forms!("bcast-fixed"), FIXED_ROOT),
    (forms!("reduce"), LADDER),
    (forms!("reduce-fixed"), FIXED_ROOT),
    (forms!("allreduce"), LADDER),
    (forms!("allgather"), WIDE_LADDER),
    (forms!("alltoall"), WIDE_LADDER),
    (forms!("gather"), FEW_AND_CROWDED),
    (forms!("gatherv"), FEW),
    (forms!("scatter"), FEW_AND_CROWDED),
    (forms!("scatterv"), FEW),
    (forms!("allgatherv"), FEW_AND_CROWDED),
    (forms!("alltoallv"), FEW_AND_CROWDED),
    (forms!("alltoallw"), FEW),
    (forms!("reduce-scatter"), FEW),
    (forms!("reduce-scatter-block"), FEW_AND_CROWDED),
    (forms!("scan"), FEW_AND_CROWDED),
    (forms!("exscan"), FEW),
    (forms!("neighbor-allgather"), FEW),
    (forms!("neighbor-allgatherv"), FEW),
    (forms!("neighbor-alltoall"), FEW_AND_CROWDED),
    (forms!("neighbor-alltoallv"), FEW),
    (forms!("neighbor-alltoallw"), FEW),
];

const PLAIN_KERNELS: [&str; 8] = [
    "kernel-sum-double",
    "kernel-max-double",
    "kernel-sum-float",
    "kernel-sum-int",
    "kernel-max-int64",
    "kernel-prod-int16",
    "kernel-bxor-uint8",
    "kernel-prod-complex",
];
const PAIR_AND_HALF_KERNELS: [&str; 6] = [
    "kernel-maxloc-2int",
    "kernel-minloc-float",
    "kernel-maxloc-double",
    "kernel-sum-float16",
    "kernel-max-float16",
    "kernel-sum-bfloat16",
];

pub fn rows() -> Vec<Row> {
    let mut rows = Vec::new();
    let mut add = |workload, variant: &str, setting, sizes: &[usize]| {
        rows.extend(sizes.iter().map(|&size| {
            let name = format!("{workload}{variant}/{}", short(size));
            Row { name, workload, size, setting, quantity: Quantity::Operation }
        }));
    };
    for ([blocking, nonblocking, persistent], sizes) in COLLECTIVES {
        add(blocking, "", Setting::Pair, sizes.blocking);
        add(nonblocking, "", Setting::Pair, sizes.requests);
        add(persistent, "", Setting::Pair, sizes.requests);
        for &(ranks, sizes) in sizes.crowded {
            add(blocking, &format!("-{ranks}"), Setting::Crowded(ranks), sizes);
        }
    }
    add("allreduce", "-multiple", Setting::ThreadMultiple, &[8]);
    add("allreduce", "-abi", Setting::StandardAbi, &[8]);
    for kernel in PLAIN_KERNELS.into_iter().chain(PAIR_AND_HALF_KERNELS) {
        add(kernel, "", Setting::Pair, &[12_000]);
    }
    add("kernel-sum-double", "", Setting::Pair, &[8, 808, 128 * K]);
    rows
}

/// The blocking workload of a collective's row.
pub fn blocking_form(row: &Row) -> Option<&'static str> {
    COLLECTIVES.iter().find(|(forms, _)| forms.contains(&row.workload)).map(|(forms, _)| forms[0])
}

/// The workload of `bench/collectives-bare.c` that bounds a row, if any.
pub fn floor(row: &Row) -> Option<&'static str> {
    let one_line = row.size == 8 && !row.setting.is_crowded();
    blocking_form(row).filter(|&name| name == "barrier" || name == "allreduce" && one_line)
}

fn is_blocking_pair(row: &Row) -> bool {
    blocking_form(row) == Some(row.workload) && !row.setting.is_crowded()
}

fn is_large_pair(row: &Row) -> bool {
    is_blocking_pair(row) && row.size > K
}

fn has_request(row: &Row) -> bool {
    blocking_form(row).is_some_and(|blocking| blocking != row.workload)
}

pub const TARGETS: [Target; 8] = [
    (
        "collectives up to 1 KB",
        |row| is_blocking_pair(row) && row.size <= K,
        Goal::EachByDistance { near: 2.0, far: 1.5 },
    ),
    ("larger collectives", is_large_pair, Goal::Mean(1.5)),
    ("no larger collective behind", is_large_pair, Goal::Each(1.0)),
    ("nonblocking and persistent", has_request, Goal::Mean(2.0)),
    ("those against blocking", has_request, Goal::NearBlocking(1.1)),
    (
        "crowded collectives",
        |row| blocking_form(row).is_some() && row.setting.is_crowded(),
        Goal::Mean(2.0),
    ),
    ("reduction kernels", |row| PLAIN_KERNELS.contains(&row.workload), Goal::Each(1.0)),
    ("pair and half kernels", |row| PAIR_AND_HALF_KERNELS.contains(&row.workload), Goal::Each(2.0)),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_request_row_has_a_blocking_row_to_compare_with() {
        for (_, sizes) in COLLECTIVES {
            assert!(sizes.requests.iter().all(|size| sizes.blocking.contains(size)));
        }
    }
}
