//! Tools, and a job that loses a rank, on the stand-in for the driver. Of the GPU benchmark, only its
//! checks of the data mean anything.

use std::process::Command;

use flint_tests::{Job, Library, Program, flint_prefix, require_fabric, require_standin};

#[test]
fn trigger_dead_peer_releases_the_streams() {
    if require_standin() {
        for (direct, one_queue) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let settings = format!("FLINT_GPU_DIRECT={direct} STANDIN_ONE_QUEUE={one_queue}");
            let job = Job::case(Library::Flint, "gpu", "trigger_dead_peer").ranks(3);
            let outcome = job.settings(&settings).run();
            let ending = (outcome.status.code(), outcome.stdout.as_str());
            assert_eq!(ending, (Some(1), "released\nreleased\n"), "{outcome}");
        }
    }
}

#[test]
fn trigger_finalize_ends_a_job_that_waits_for_a_dropped_collective() {
    if require_standin() {
        for settings in ["", "IS_MATCHED=1"] {
            let job = Job::case(Library::Flint, "gpu", "trigger_dropped_collective").ranks(2);
            let outcome = job.settings(settings).run();
            let says_why = outcome.stderr.contains("cannot finish: the GPU stream has failed");
            assert!(outcome.status.code() == Some(1) && says_why, "{outcome}");
        }
    }
}

#[test]
fn gpu_buffers_and_queues_work_across_hosts() {
    if require_standin() && require_fabric() {
        for (case, ranks) in [
            ("aware_kinds_of_memory", 2),
            ("aware_truncated_cancelled_and_freed", 2),
            ("aware_partitions", 2),
            ("trigger_sizes_and_memory", 3),
            ("trigger_cuda_error", 2),
            ("trigger_dropped_receives", 2),
        ] {
            let job = Job::case(Library::Flint, "gpu", case).ranks(ranks);
            job.settings("FLINT_PRETEND_HOSTS=0,1 FLINT_GPU_DIRECT=1").passes();
        }
    }
}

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
            let direct = benchmark(ranks, "FLINT_GPU_DIRECT=1", &["queue", "8", "200000"]);
            assert_eq!(direct, ["8", "200000"]);
        }
    }
}

#[test]
fn the_gpu_benchmark_finds_that_kernels_agree_with_the_host() {
    if require_standin() {
        assert_eq!(benchmark(1, "FLINT_GPU_KERNELS=1", &["kernels", "65536"]).len(), 7);
    }
}

#[test]
fn aware_ranks_get_the_kinds_of_memory_that_mpiexec_asks_for() {
    if require_standin() {
        for (devices, kinds) in [("2", "mpi,system,cuda:device"), ("0", "mpi,system")] {
            Job::case(Library::Flint, "gpu", "aware_kinds_from_the_launcher")
                .each_rank_under(&["-memory-alloc-kinds", "rocm,cuda:device"])
                .env("STANDIN_DEVICES", devices)
                .env("WANTED_KINDS", kinds)
                .passes();
        }
    }
}

#[test]
fn aware_reductions_are_a_component_in_flint_info() {
    for (setting, remark) in [("0", ", with FLINT_GPU_KERNELS=1)"), ("1", ")")] {
        let mut info = Command::new(flint_prefix().join("bin/flint"));
        let output = info.arg("info").env("FLINT_GPU_KERNELS", setting).output().unwrap();
        let text = String::from_utf8_lossy(&output.stdout);
        assert!(text.contains(&format!("cuda       90 (for device buffers{remark}")), "{text}");
    }
}
