//! The figures of `mpiexec --profile`, and the events of `mpiexec --trace`.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;
use std::time::Duration;

use flint_tests::{Job, Library, Outcome, Running, on_both_abis, require, require_fabric};
use flint_tests::{require_hosts, require_hydra, require_prterun, require_slurm};
use serde_json::Value;

/// Half of `LATE_MS`, which leaves room for a rank that is held up on its way into the call.
const LATE: f64 = 0.2;

fn job(library: Library, case: &str) -> Job {
    Job::case(library, "profiled", case).ranks(4).one_host("a test chooses the hosts")
}

/// The words of the one line that starts with `start`, after that.
fn row<'a>(outcome: &'a Outcome, start: &str) -> Vec<&'a str> {
    let rows =
        outcome.stderr.lines().filter_map(|line| line.strip_prefix(start)?.strip_prefix(' '));
    let [row] = Vec::from_iter(rows)[..] else { panic!("no one row for {start}\n{outcome}") };
    row.split_whitespace().collect()
}

fn assert_has_known_figures(outcome: &Outcome) {
    outcome.assert_passed(4);
    assert_eq!(outcome.stderr.matches("Flint profile: 4 ranks").count(), 1, "{outcome}");
    assert_counts(
        outcome,
        &[
            ("MPI_Send", "44", "880 B -"),
            ("MPI_Irecv", "40", "- 880 B"),
            ("MPI_Waitall", "4", "- -"),
            ("MPI_Bcast", "4", "100 B 300 B"),
            ("MPI_Allreduce", "12", "192 B 192 B"),
            ("MPI_Gatherv", "4", "40 B 40 B"),
            ("MPI_Put", "4", "96 B -"),
            ("MPI_Win_fence", "8", "- -"),
            ("MPI_Finalize", "4", "- -"),
        ],
    );
}

/// Each row is a call, how often it is made, and what it sends and receives.
fn assert_counts(outcome: &Outcome, rows: &[(&str, &str, &str)]) {
    for &(call, calls, bytes) in rows {
        let row = row(outcome, call);
        assert_eq!((row[0], &*row[5..].join(" ")), (calls, bytes), "{call}\n{outcome}");
    }
}

fn assert_blames_the_late_ranks(outcome: &Outcome) {
    outcome.assert_passed(4);
    let seconds = |word: &str| word.parse::<f64>().unwrap();
    let (sender, straggler) = (row(outcome, "rank 2"), row(outcome, "rank 3"));
    assert!(seconds(sender[0]) > LATE, "{outcome}");
    assert!(seconds(straggler[0]) > 3.0 * LATE && straggler[2] == "MPI_Allreduce", "{outcome}");
    let waitall = row(outcome, "MPI_Waitall");
    assert!(seconds(waitall[1]) > LATE && waitall[4] == "0", "{outcome}");
    assert!(seconds(row(outcome, "MPI_Allreduce")[1]) >= 3.0 * LATE, "{outcome}");
}

/// A slice of a trace. Times are in nanoseconds.
#[derive(Debug)]
struct Slice {
    name: String,
    rank: u64,
    track: String,
    start: i64,
    end: i64,
    details: Value,
}

struct Trace {
    slices: Vec<Slice>,
    /// The indices of the slices at each one's two ends.
    arrows: Vec<[usize; 2]>,
}

impl Trace {
    /// Runs a job, reads its trace, and asserts what a viewer needs of any.
    fn of(job: Job) -> (Self, Outcome) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a \"trace\".json");
        let outcome = job.env("FLINT_TRACE", &path).run();
        outcome.assert_passed(4);
        (Self::parse(&fs::read_to_string(path).unwrap()), outcome)
    }

    fn parse(text: &str) -> Self {
        let file: Value = serde_json::from_str(text).unwrap();
        let of_kind = |kind| {
            file["traceEvents"].as_array().unwrap().iter().filter(move |it| it["ph"] == kind)
        };
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let nanos = |value: &Value| (value.as_f64().unwrap() * 1e3).round() as i64;
        let place = |event: &Value| {
            let name = |what: &str, key| {
                let named = of_kind("M").find(|it| it["name"] == what && it[key] == event[key]);
                text(&named.expect("each process and thread has a name")["args"]["name"])
            };
            let rank = name("process_name", "pid").split(' ').nth(1).unwrap().parse().unwrap();
            (rank, name("thread_name", "tid"))
        };
        let slices = Vec::from_iter(of_kind("X").map(|event| {
            let ((rank, track), start) = (place(event), nanos(&event["ts"]));
            let (name, details) = (text(&event["name"]), event["args"].clone());
            Slice { name, rank, track, start, end: start + nanos(&event["dur"]), details }
        }));
        for (a, b) in slices.iter().flat_map(|a| slices.iter().map(move |b| (a, b))) {
            let straddles = a.start < b.start && b.start < a.end && a.end < b.end;
            assert!(
                a.start >= 0 && !(straddles && (a.rank, &a.track) == (b.rank, &b.track)),
                "{a:?} {b:?}"
            );
        }

        let mut ends = BTreeMap::<u64, Vec<usize>>::new();
        for event in of_kind("s").chain(of_kind("f")) {
            let ((rank, track), at) = (place(event), nanos(&event["ts"]));
            let is_around =
                |it: &Slice| (it.rank, &it.track) == (rank, &track) && it.start < at && at < it.end;
            let slice = slices.iter().position(is_around).expect("an arrow ends in a slice");
            let target = slices.iter().rfind(|it| is_around(it)).filter(|it| it.name == "received");
            assert!(event["ph"] == "s" || target.is_some_and(|it| it.end - it.start == 2));
            ends.entry(event["id"].as_u64().unwrap()).or_default().push(slice);
        }
        let arrows = ends.into_values().map(|ends| ends.try_into().expect("an arrow has two ends"));
        Self { slices, arrows: arrows.collect() }
    }

    fn named(&self, name: &str) -> impl Iterator<Item = &Slice> {
        self.slices.iter().filter(move |slice| slice.name == name)
    }

    fn arrows(&self) -> impl Iterator<Item = [&Slice; 2]> {
        self.arrows.iter().map(|ends| ends.map(|index| &self.slices[index]))
    }

    /// `skew` is how far the clocks may disagree.
    fn assert_has_known_traffic(&self, skew: i64) {
        assert_eq!([self.named("MPI_Send").count(), self.named("MPI_Waitall").count()], [44, 4]);
        let mut messages = Vec::from_iter(self.arrows().map(|[from, to]| {
            assert_eq!(
                (&*from.name, &*to.name, to.rank),
                ("MPI_Send", "MPI_Waitall", (from.rank + 1) % 4)
            );
            assert!(
                from.start < to.end + skew && from.details["peer"] == to.rank,
                "{from:?} {to:?}"
            );
            let detail = |name| from.details[name].as_u64().unwrap();
            (from.rank, detail("tag"), detail("bytes"))
        }));
        messages.sort_unstable();
        let expected = (0..4).flat_map(|rank| (0..10).map(move |tag| (rank, tag, 4 * (tag + 1))));
        assert_eq!(messages, Vec::from_iter(expected));
    }
}

on_both_abis! {
    fn the_profile_and_the_trace_count_every_call_and_byte(library) {
        let (trace, outcome) = Trace::of(job(library, "known_traffic").env("FLINT_PROFILE", "1"));
        assert_has_known_figures(&outcome);
        trace.assert_has_known_traffic(0);
    }
}

#[test]
fn the_profile_says_which_ranks_the_others_wait_for() {
    let (trace, outcome) = Trace::of(job(Library::Flint, "late_ranks").env("FLINT_PROFILE", "1"));
    assert_blames_the_late_ranks(&outcome);
    assert_eq!(trace.named("MPI_Waitall").next().unwrap().details["waited_for_rank"], 2);
}

#[test]
fn hosts_with_different_clocks_share_one_timeline() {
    if !require_fabric() || !require("time namespaces", &["unshare", "--time", "--fork", "true"]) {
        return;
    }
    let shift = "exec unshare --time --fork --monotonic $((PMI_RANK % 2 * 5000)) \"$@\"";
    let apart = |case| {
        let job = job(Library::Flint, case).settings("FLINT_PRETEND_HOSTS=0,1 FLINT_PROFILE=1");
        job.each_rank_under(&["sh", "-c", shift, "sh"])
    };
    assert_blames_the_late_ranks(&apart("late_ranks").run());
    let (trace, _) = Trace::of(apart("known_traffic"));
    trace.assert_has_known_traffic(100_000_000);
}

#[test]
fn queues_have_tracks_with_their_items_and_arrows() {
    let (trace, outcome) = Trace::of(job(Library::Flint, "queued_traffic"));
    assert!(outcome.stderr.is_empty(), "{outcome}");
    let items = Vec::from_iter(trace.named("MPIX_Host_enqueue").filter(|it| it.track == "queue 0"));
    assert!(
        items.len() == 12 && items.iter().all(|it| it.end - it.start >= 20_000_000),
        "{items:?}"
    );
    let mut arrows = BTreeMap::new();
    for [from, to] in trace.arrows() {
        assert!(to.rank == (from.rank + 1) % 4 && from.start < to.end, "{from:?} {to:?}");
        *arrows.entry([&*from.track, &from.name, &to.track, &to.name]).or_insert(0) += 1;
    }
    let expected = [
        (["queue 0", "MPIX_Send_enqueue", "queue 0", "MPIX_Wait_enqueue"], 12),
        (["queue 1", "MPIS_Enqueue_startall", "queue 1", "MPIS_Enqueue_waitall"], 12),
    ];
    assert_eq!(arrows, expected.into());
}

#[test]
fn polls_that_find_nothing_share_slices() {
    let (trace, _) = Trace::of(job(Library::Flint, "many_polls"));
    let polls =
        Vec::from_iter(trace.named("MPI_Iprobe").map(|it| it.details["polls"].as_u64().unwrap()));
    assert!(polls.iter().sum::<u64>() == 20_000 && polls.len() < 10_000, "{}", polls.len());
}

#[test]
fn the_limit_cuts_the_trace_short_and_leaves_the_totals_whole() {
    let limited =
        job(Library::Flint, "known_traffic").settings("FLINT_PROFILE=1 FLINT_TRACE_LIMIT=30");
    let (trace, outcome) = Trace::of(limited);
    assert_has_known_figures(&outcome);
    outcome.assert_says(["Waits after 0.", "the trace is complete only up to"]);
    assert!(trace.slices.len() < 4 * 30 && trace.named("MPI_Bcast").count() == 0);
}

#[test]
fn a_rust_program_is_profiled_traced_and_checked() {
    let (folder, mut command) =
        (tempfile::tempdir().unwrap(), Command::new(env!("CARGO_BIN_EXE_launcher")));
    let path = folder.path().join("trace.json");
    command.arg("communicate").envs([("FLINT_PROFILE", "1"), ("FLINT_CHECK", "1")]);
    command.env("FLINT_TRACE", &path);
    let outcome = Running::start(command, Duration::from_secs(60)).wait();
    assert!(outcome.status.success() && !outcome.stderr.contains("leaked"), "{outcome}");
    outcome.assert_says(["1 unreceived message: 1 bytes with tag 7 from rank 0 to rank 1"]);
    assert_counts(
        &outcome,
        &[("send", "5", "35 B -"), ("receive", "4", "- 34 B"), ("barrier", "2", "- -")],
    );
    let trace = Trace::parse(&fs::read_to_string(path).unwrap());
    let mut heads = Vec::from_iter(trace.arrows().map(|[_, to]| &*to.name));
    heads.sort_unstable();
    assert_eq!(heads, ["receive", "receive", "wait", "wait"]);
}

#[test]
fn what_cannot_be_made_is_said() {
    let run = |case, settings| job(Library::Flint, case).settings(settings).run();
    let outcome = run("many_polls", "FLINT_TRACE=/absent/trace.json");
    outcome.assert_says(["MPI_Init", "cannot write the trace to \"/absent/trace.json\""]);
    assert!(!outcome.status.success(), "{outcome}");
    let outcome = run("known_traffic", "FLINT_TRACE=/dev/full");
    outcome.assert_says(["cannot write the trace to \"/dev/full\": No space left"]);
    outcome.assert_passed(4);
    run("many_polls", "FLINT_PROFILE=yes").assert_says(["FLINT_PROFILE is \"yes\"; use 0 or 1"]);
    run("session_alone", "FLINT_PROFILE=1").assert_says(["they need MPI_Init and MPI_Finalize"]);
}

#[test]
fn mpiexec_has_options_for_both_and_names_the_file_from_its_own_directory() {
    let (folder, mut launcher) = (tempfile::tempdir().unwrap(), Command::new("env"));
    launcher.arg("-C").arg(folder.path()).arg(Library::Flint.mpiexec().get_program());
    launcher.args(["--profile", "--trace", "run.json", "-wdir", "/", "-n", "4"]);
    assert_has_known_figures(&job(Library::Flint, "known_traffic").started_by(&launcher).run());
    let text = fs::read_to_string(folder.path().join("run.json")).unwrap();
    Trace::parse(&text).assert_has_known_traffic(0);
}

#[test]
fn the_settings_work_under_each_launcher_on_two_hosts() {
    let Some(hosts) = require_hosts(2) else { return };
    let hydra = require_hydra().map(|hydra| hosts.hydra(&hydra, 2));
    let mut prterun = require_prterun().map(|prterun| hosts.prterun(&prterun, 2));
    for name in ["CHECK_FOLDER", "FLINT_CHECK", "FLINT_PROFILE", "FLINT_TRACE"] {
        prterun.iter_mut().for_each(|it| _ = it.args(["-x", name]));
    }
    let srun = require_slurm(&hosts).then(|| hosts.srun("pmix", 2));
    for launcher in [hydra, prterun, srun].into_iter().flatten() {
        let job = job(Library::Flint, "known_traffic").started_by(&launcher);
        let (trace, outcome) = Trace::of(job.settings("FLINT_PROFILE=1 FLINT_CHECK=1"));
        assert_has_known_figures(&outcome);
        trace.assert_has_known_traffic(0);
    }
}
