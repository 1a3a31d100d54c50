//! The rows and targets of jobs on two hosts that talk over TCP.

use super::collectives::blocking_form;
use super::rows::{K, M, Quantity, Row, Setting, short};
use super::targets::{Goal, Target};

/// With one rank on each host.
const TRANSFERS: [(&str, &[usize]); 4] = [
    ("pingpong", &[8, 200, 3001, 10_007, 64 * K, 150_001, M, 6_000_011]),
    ("rate", &[12, 3001]),
    ("bandwidth", &[10_007, 100_003, M, 2_500_003]),
    ("halo-fields", &[40, K]),
];

/// With one rank on each host, and with four.
const COLLECTIVES: [(&str, &[usize]); 12] = [
    ("barrier", &[0]),
    ("bcast", &[8, 10_008, M]),
    ("reduce", &[8, 10_008, M]),
    ("allreduce", &[8, 10_008, M]),
    ("gather", &[8, 64 * K]),
    ("scatter", &[8, 64 * K]),
    ("allgather", &[8, 3000, 250_008]),
    ("alltoall", &[8, 3000, 64 * K]),
    ("reduce-scatter-block", &[8, 64 * K]),
    ("scan", &[8, 64 * K]),
    ("iallreduce", &[8]),
    ("allreduce-init", &[8]),
];

pub fn rows() -> Vec<Row> {
    let mut rows = Vec::new();
    for (table, variant, ranks_each) in
        [(&TRANSFERS[..], "tcp", 1), (&COLLECTIVES, "tcp", 1), (&COLLECTIVES, "tcp-8", 4)]
    {
        let setting = Setting::TwoHosts(ranks_each);
        for &(workload, sizes) in table {
            rows.extend(sizes.iter().map(|&size| {
                let name = format!("{workload}-{variant}/{}", short(size));
                Row { name, workload, size, setting, quantity: Quantity::Operation }
            }));
        }
    }
    let (name, setting) = ("waiting-cpu-tcp".into(), Setting::TwoHosts(1));
    rows.push(Row { name, workload: "waiting", size: 3, setting, quantity: Quantity::CpuShare });
    rows
}

/// The workload of `bench/fabric.c` that does a row's work, if any.
pub fn floor(row: &Row) -> Option<&'static str> {
    (is_transfer(row) || row.workload == "rate").then_some(row.workload)
}

fn is_transfer(row: &Row) -> bool {
    matches!(row.workload, "pingpong" | "bandwidth")
}

fn is_collective(row: &Row) -> bool {
    blocking_form(row).is_some()
}

pub const TARGETS: [Target; 8] = [
    ("TCP: rate at 12 B", |row| row.name == "rate-tcp/12", Goal::Each(5.0)),
    ("TCP: rate at 3 KB", |row| row.name == "rate-tcp/3001", Goal::Each(3.0)),
    ("TCP: halo exchange", |row| row.workload == "halo-fields", Goal::Each(2.0)),
    ("TCP: no size behind", is_transfer, Goal::Each(1.0)),
    ("TCP: against libfabric", is_transfer, Goal::NearFloor(1.1)),
    ("TCP: collectives", is_collective, Goal::Mean(1.5)),
    ("TCP: no collective behind", is_collective, Goal::Each(1.0)),
    ("TCP: CPU of a waiting rank", |row| row.workload == "waiting", Goal::Under(0.01)),
];
