//! Runs every case in `tests/c` on every library, as `PROGRAM::CASE::nRANKS::LIBRARY`.

use std::process::ExitCode;

use flint_tests::{Case, Job, Library, Program, long};
use libtest_mimic::{Arguments, Trial};

fn trial(program: &str, case: &str, ranks: usize, library: Library) -> Trial {
    let (program, case) = (program.to_owned(), case.to_owned());
    Trial::test(format!("{program}::{case}::n{ranks}::{}", library.name()), move || {
        if library.require() {
            Job::case(library, &program, &case).ranks(ranks).passes();
        }
        Ok(())
    })
}

/// MPICH only checks the test, and is slow on a crowded host, so by default it skips large jobs.
fn job_sizes(case: &Case, library: Library) -> impl Iterator<Item = usize> {
    const MOST_ON_MPICH: usize = 3;
    let smallest = case.ranks.iter().min().copied().unwrap_or_default();
    let most = match library {
        Library::Mpich if case.flint_only => 0,
        Library::Mpich if !long() => MOST_ON_MPICH.max(smallest),
        _ => usize::MAX,
    };
    case.ranks.iter().copied().filter(move |&ranks| ranks <= most)
}

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for program in Program::all() {
        for case in program.cases().iter().filter(|case| long() || !case.long) {
            for library in Library::ALL {
                let at = |ranks| trial(program.name(), &case.name, ranks, library);
                trials.extend(job_sizes(case, library).map(at));
            }
        }
    }
    let mut arguments = Arguments::from_args();
    // One job at a time, so that two ranks really run side by side.
    arguments.test_threads.get_or_insert(1);
    libtest_mimic::run(&arguments, trials).exit_code()
}
