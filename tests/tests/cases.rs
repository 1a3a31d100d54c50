//! Runs every case in `tests/c` on every library, as `PROGRAM::CASE::nRANKS::LIBRARY`.

use std::process::ExitCode;

use flint_tests::{Job, Library, Program, long};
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

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for program in Program::all() {
        for case in program.cases().iter().filter(|case| long() || !case.long) {
            for library in Library::ALL {
                if library != Library::Mpich || !case.flint_only {
                    let at = |&ranks| trial(program.name(), &case.name, ranks, library);
                    trials.extend(case.ranks.iter().map(at));
                }
            }
        }
    }
    let mut arguments = Arguments::from_args();
    // One job at a time, so that two ranks really run side by side.
    arguments.test_threads.get_or_insert(1);
    libtest_mimic::run(&arguments, trials).exit_code()
}
