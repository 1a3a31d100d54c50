//! Runs every case in `tests/c` on every library, as `PROGRAM::CASE::nRANKS::LIBRARY`.
//! A GPU case runs on the stand-in for the driver, and its name ends with its settings.
//! Across hosts, only jobs that can span them run: by default on one ABI.

use std::process::ExitCode;
use std::{env, thread};

use flint_tests::{
    Case, Job, Library, Program, across_hosts, long, mpich_prefix, require, require_standin,
};
use libtest_mimic::{Arguments, Completion, Trial};

fn trial(program: &str, case: &str, ranks: usize, library: Library) -> Trial {
    let (program, case) = (program.to_owned(), case.to_owned());
    Trial::test(format!("{program}::{case}::n{ranks}::{}", library.name()), move || {
        if library.require() {
            Job::case(library, &program, &case).ranks(ranks).passes();
        }
        Ok(())
    })
}

/// Only valgrind judges this run, since many cases measure time or memory. One that fails its own
/// checks or runs too long is clean as far as it came, and counts as skipped.
fn valgrind_trial(program: &str, case: &Case) -> Option<Trial> {
    let ranks = usual_size(case)?;
    let (program, case) = (program.to_owned(), case.name.clone());
    Some(Trial::ignorable_test(format!("{program}::{case}::n{ranks}::valgrind"), move || {
        if !require("valgrind", &["valgrind", "--version"]) {
            return Ok(Completion::Completed);
        }
        let valgrind = ["valgrind", "--quiet", "--error-markers=MEMCHECK,END"];
        let job = Job::case(Library::Flint, &program, &case).ranks(ranks);
        let outcome = job.env("MPIEXEC_TIMEOUT", "15").each_rank_under(&valgrind).run();
        assert!(!outcome.stderr.contains("MEMCHECK"), "{outcome}");
        let reason = outcome.stderr.lines().next().filter(|_| !outcome.status.success());
        Ok(reason.map_or(Completion::Completed, Completion::ignored_with))
    }))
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

/// The smallest with more than one rank, if there is one.
fn usual_size(case: &Case) -> Option<usize> {
    case.ranks.iter().copied().min_by_key(|&ranks| (ranks < 2, ranks))
}

/// The ABIs differ only in handles and constants, and MPICH only checks the test. So by default
/// one library runs all sizes.
fn job_sizes(case: &Case, library: Library) -> Vec<usize> {
    match library {
        Library::Mpich if case.flint_only => Vec::new(),
        Library::Mpich | Library::FlintAbi if !long() => Vec::from_iter(usual_size(case)),
        _ => case.ranks.clone(),
    }
}

/// Compiles on all cores what the jobs, one at a time, would compile on one.
fn build_programs() {
    let is_installed = |library: &Library| *library != Library::Mpich || mpich_prefix().is_some();
    thread::scope(|scope| {
        for library in Library::ALL.into_iter().filter(is_installed) {
            scope.spawn(move || {
                for program in Program::all() {
                    let has_jobs = |case: &Case| !job_sizes(case, library).is_empty();
                    if !program.uses_gpu() && program.cases().iter().any(has_jobs) {
                        program.build(library);
                    }
                }
            });
        }
    });
}

fn is_wanted(case: &Case) -> bool {
    (long() || !case.long) && !(across_hosts() && case.one_host)
}

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for program in Program::all() {
        for case in program.cases().iter().filter(|case| is_wanted(case)) {
            if env::var_os("FLINT_TEST_VALGRIND").is_some() {
                trials.extend(valgrind_trial(program.name(), case).filter(|_| !program.uses_gpu()));
                continue;
            }
            if program.uses_gpu() {
                trials.extend(gpu_trials(program.name(), case));
                continue;
            }
            for library in Library::ALL {
                let at = |ranks| trial(program.name(), &case.name, ranks, library);
                trials.extend(job_sizes(case, library).into_iter().map(at));
            }
        }
    }
    if across_hosts() {
        let is_left_out =
            |part: &str| matches!(part, "n1" | "mpich") || part == "flint_abi" && !long();
        trials.retain(|trial| !trial.name().split("::").any(is_left_out));
    }
    let mut arguments = Arguments::from_args();
    if arguments.filter.is_none() && !arguments.list {
        build_programs();
    }
    // One job at a time, so that two ranks really run side by side.
    arguments.test_threads.get_or_insert(1);
    libtest_mimic::run(&arguments, trials).exit_code()
}
