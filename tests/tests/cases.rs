//! Runs every case in `tests/c` on every library, as `PROGRAM::CASE::nRANKS::LIBRARY`.
//! A GPU case runs on the stand-in for the driver, and its name ends with its settings.
//! Across hosts, only jobs that can span them run: by default on one ABI.

use std::process::ExitCode;

use flint_tests::{Case, Job, Library, Program, across_hosts, long, require_standin};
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

/// Each runs with a hardware queue for each stream, and with one for all.
fn gpu_trials(program: &str, case: &Case) -> Vec<Trial> {
    let mut runs = Vec::from_iter(case.both_abis.then_some((Library::FlintAbi, String::new())));
    for settings in [""].into_iter().chain(case.also_with.iter().map(String::as_str)) {
        let modes = [settings.to_owned(), format!("{settings} STANDIN_ONE_QUEUE=1")];
        runs.extend(modes.map(|settings| (Library::Flint, settings)));
    }
    let trial = |ranks: usize, (library, settings): (Library, String)| {
        let (program, case) = (program.to_owned(), case.name.clone());
        let suffix: String = settings.split_whitespace().flat_map(|it| ["::", it]).collect();
        Trial::test(format!("{program}::{case}::n{ranks}::{}{suffix}", library.name()), move || {
            if require_standin() {
                Job::case(library, &program, &case).ranks(ranks).settings(&settings).passes();
            }
            Ok(())
        })
    };
    case.ranks
        .iter()
        .flat_map(|&ranks| runs.iter().map(move |run| trial(ranks, run.clone())))
        .collect()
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

fn is_wanted(case: &Case) -> bool {
    (long() || !case.long) && !(across_hosts() && case.one_host)
}

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for program in Program::all() {
        for case in program.cases().iter().filter(|case| is_wanted(case)) {
            if program.uses_gpu() {
                trials.extend(gpu_trials(program.name(), case));
                continue;
            }
            for library in Library::ALL {
                let at = |ranks| trial(program.name(), &case.name, ranks, library);
                trials.extend(job_sizes(case, library).map(at));
            }
        }
    }
    if across_hosts() {
        let is_left_out =
            |part: &str| matches!(part, "n1" | "mpich") || part == "flint_abi" && !long();
        trials.retain(|trial| !trial.name().split("::").any(is_left_out));
    }
    let mut arguments = Arguments::from_args();
    // One job at a time, so that two ranks really run side by side.
    arguments.test_threads.get_or_insert(1);
    libtest_mimic::run(&arguments, trials).exit_code()
}
