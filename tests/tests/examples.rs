//! The programs in `examples`.

use flint_tests::{Job, Library, Program, on_both_abis};

fn heat_is_correct(job: Job) -> String {
    let outcome = job.arg("61").arg("150").run();
    assert!(outcome.status.success() && outcome.stdout.contains("(correct)"), "{outcome}");
    outcome.stdout
}

fn heat(library: Library) -> Job {
    Job::new(library, &Program::standalone("examples/heat.c"))
}

on_both_abis! {
    fn heat_solves_on_any_number_of_ranks(library) {
        assert!(heat_is_correct(heat(library).alone()).starts_with("Flint"));
        for (ranks, grid) in [(1, "1 x 1"), (2, "1 x 2"), (4, "2 x 2"), (7, "1 x 7"), (12, "3 x 4")] {
            let report = heat_is_correct(heat(library).ranks(ranks));
            assert!(report.contains(&format!("on {grid} ranks")), "{report}");
        }
    }

    fn the_halos_in_queues_are_correct(library) {
        for source in ["examples/halo_enqueue.c", "examples/halo_queue.c"] {
            for ranks in [1, 2, 5] {
                let job = Job::new(library, &Program::standalone(source));
                let outcome = job.ranks(ranks).arg("301").run();
                let report = format!("301 steps on {ranks} ranks (correct)\n");
                assert!(outcome.status.success() && outcome.stdout == report, "{outcome}");
            }
        }
    }
}

#[test]
fn heat_solves_on_mpich() {
    if Library::Mpich.require() {
        heat_is_correct(heat(Library::Mpich).ranks(4));
    }
}
