//! The rows and targets of threads, streams, queues and partitions, whose workloads
//! `bench/concurrent.c` lists.

use super::rows::{K, M, Quantity, Row, Setting, short};
use super::targets::{Goal, Target};

const OPERATIONS: [(&str, Setting, &[usize]); 17] = [
    ("stream-pingpong", Setting::Stream, &[8]),
    ("stream-rate", Setting::Stream, &[8, 100]),
    ("threads-pingpong", Setting::TwoThreads, &[8, 10_007]),
    ("threads-rate", Setting::TwoThreads, &[8]),
    ("queue-pingpong", Setting::Serialized, &[8, 200, 10_007, 150_001, M]),
    ("queue-pingpong-each", Setting::Serialized, &[8, 200, 10_007, 150_001, M]),
    ("queue-pingpong-ready", Setting::Serialized, &[8, 10_007]),
    ("queue-halo", Setting::Serialized, &[8, K, 3001, 64 * K, M]),
    ("queue-halo-each", Setting::Serialized, &[8, K, 3001, 64 * K, M]),
    ("queue-halo-ready", Setting::Serialized, &[8, 3001, 300_007]),
    ("queue-stream", Setting::Serialized, &[8, 10_007, 300_007]),
    ("queue-stream-each", Setting::Serialized, &[8]),
    ("enqueue-cost", Setting::Serialized, &[8]),
    ("partitioned-4", Setting::Serialized, &[3001, 100_003, M]),
    ("partitioned-1024", Setting::Serialized, &[8, 203]),
    ("partitioned-4-arrived", Setting::Serialized, &[100_003]),
    ("partitioned-1024-arrived", Setting::Serialized, &[64]),
];

pub fn rows() -> Vec<Row> {
    let mut rows = Vec::new();
    for (workload, setting, sizes) in OPERATIONS {
        rows.extend(sizes.iter().map(|&size| {
            let name = format!("{workload}/{}", short(size));
            Row { name, workload, size, setting, quantity: Quantity::Operation }
        }));
    }
    let workload = "enqueue-allocations";
    let (setting, quantity) = (Setting::Serialized, Quantity::Count);
    rows.push(Row { name: workload.into(), workload, size: 8, setting, quantity });
    rows
}

pub const TARGETS: [Target; 7] = [
    ("rate on a stream", |row| row.workload == "stream-rate", Goal::Each(3.0)),
    ("MULTIPLE against SINGLE", |row| row.setting == Setting::ThreadMultiple, Goal::NearTwin(1.05)),
    ("two threads per rank", |row| row.setting == Setting::TwoThreads, Goal::Each(2.0)),
    ("queues", |row| row.workload.starts_with("queue-"), Goal::Each(2.0)),
    ("enqueueing a request", |row| row.workload == "enqueue-cost", Goal::Under(50e-9)),
    ("a queue's allocations", |row| row.workload == "enqueue-allocations", Goal::Under(1.0)),
    ("partitioned transfers", |row| row.workload.starts_with("partitioned-"), Goal::Each(2.0)),
];
