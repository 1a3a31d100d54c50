//! The rows and targets of MPI-IO, whose workloads `bench/files.h` lists.

use super::rows::{K, M, Quantity, Row, Setting, short};
use super::targets::{Goal, Target};

const OPERATIONS: [([&str; 2], &[usize]); 4] = [
    (["file-write", "file-read"], &[4 * K, 100_003, 4 * M]),
    (["file-write-strided", "file-read-strided"], &[8, 200, 10_007]),
    (["file-write-square", "file-read-square"], &[1000]),
    (["file-write-cube", "file-read-cube"], &[96]),
];

pub fn rows() -> Vec<Row> {
    let mut rows = Vec::new();
    for (workloads, sizes) in OPERATIONS {
        for workload in workloads {
            rows.extend(sizes.iter().map(|&size| {
                let name = format!("{workload}/{}", short(size));
                Row { name, workload, size, setting: Setting::Pair, quantity: Quantity::Operation }
            }));
        }
    }
    rows
}

pub fn is_contiguous(row: &Row) -> bool {
    OPERATIONS[0].0.contains(&row.workload)
}

pub const TARGETS: [Target; 2] = [
    (
        "collective I/O",
        |row| row.workload.starts_with("file-") && !is_contiguous(row),
        Goal::Each(2.0),
    ),
    ("contiguous I/O", is_contiguous, Goal::NearFloor(1.1)),
];
