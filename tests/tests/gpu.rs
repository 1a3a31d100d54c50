//! The GPU benchmark on the stand-in for the driver, where only its checks of the data mean anything.

use flint_tests::{Job, Library, Program, require_standin};

/// The names of the results.
fn benchmark(ranks: usize, settings: &str, arguments: &[&str]) -> Vec<String> {
    let job = Job::new(Library::Flint, &Program::benchmark("gpu")).ranks(ranks).settings(settings);
    let outcome = arguments.iter().fold(job.arg("0"), Job::arg).run();
    assert!(outcome.status.success() && outcome.stderr.is_empty(), "{outcome}");
    outcome.stdout.lines().filter_map(|line| Some(line.split_once('\t')?.0.to_owned())).collect()
}

#[test]
fn the_gpu_benchmark_hands_off_every_round() {
    if require_standin() {
        let ways = ["handoff", "host", "values", "kernel"];
        for ranks in [1, 2] {
            assert_eq!(benchmark(ranks, "", &ways), ways[1..]);
        }
    }
}

#[test]
fn the_gpu_benchmark_exchanges_the_right_data() {
    if require_standin() {
        for ranks in [1, 2] {
            for way in ["usual", "enqueue", "queue"] {
                assert_eq!(benchmark(ranks, "", &[way, "8", "200000"]), ["8", "200000"]);
            }
        }
    }
}

#[test]
fn the_gpu_benchmark_finds_that_kernels_agree_with_the_host() {
    if require_standin() {
        assert_eq!(benchmark(1, "FLINT_GPU_KERNELS=1", &["kernels", "65536"]).len(), 7);
    }
}
