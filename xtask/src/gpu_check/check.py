"""Runs Flint's GPU tests and benchmark on this machine's first GPU, and prints a short table.

It needs a CUDA driver, nvcc with its host compiler, and Python 3.10. Each job's output is in logs/.
"""

from __future__ import annotations

import argparse
import contextlib
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
KERNELS = "FLINT_GPU_KERNELS=1"
DIRECT = "FLINT_GPU_DIRECT=1"
ONE_QUEUE = "CUDA_DEVICE_MAX_CONNECTIONS=1"
# In the order in which they are given up, last first, when time runs out.
TEST_SETTINGS = ["", KERNELS, ONE_QUEUE, f"{KERNELS} {ONE_QUEUE}"]

KB, MB = 1 << 10, 1 << 20
SIZES = [8, KB, 32 * KB, 256 * KB, MB, 8 * MB, 64 * MB]
SPEED_UP_TARGET, SPEED_UP_UNTIL = 2.0, MB
SHARE_OF_COPY_TARGET = 0.8


@dataclass
class Outcome:
    name: str
    problem: str  # empty if there is none
    lines: list[str]

    def values(self) -> dict[str, str]:
        return dict(line.split("\t", 1) for line in self.lines if "\t" in line)

    def numbers(self) -> dict[str, float]:
        return {name: float(value) for name, value in self.values().items()}


@dataclass
class Runner:
    """Runs jobs, each with a time limit, and none beyond the deadline."""

    logs: Path
    job_seconds: float
    deadline: float
    outcomes: list[Outcome] = field(default_factory=list)

    def run(self, name: str, command: list[str], settings: str = "") -> Outcome:
        name = f"{name} {settings}".strip()
        log = self.logs / (re.sub(r"[^\w=]+", "-", name) + ".log")
        limit = min(self.job_seconds, self.deadline - time.monotonic())
        variables = {**os.environ, **dict(pair.split("=", 1) for pair in settings.split())}
        if limit < 1:
            outcome = Outcome(name, "not run: out of time", [])
        else:
            problem = run_limited(command, variables, log, limit)
            outcome = Outcome(name, problem, log.read_text(errors="replace").splitlines())
        self.outcomes.append(outcome)
        return outcome

    def mpi(self, name: str, ranks: int, command: list[str], settings: str = "") -> Outcome:
        launcher = [str(HERE / "flint/bin/mpiexec"), "-n", str(ranks)]
        return self.run(f"{name} n{ranks}", launcher + command, settings)


def run_limited(command: list[str], variables: dict[str, str], log: Path, limit: float) -> str:
    # Each job has a folder of its own, where its ranks may leave files for each other.
    folder = HERE / "build" / log.stem
    folder.mkdir()
    with log.open("w") as output:
        job = subprocess.Popen(
            command,
            cwd=folder,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        return f"exit status {job.returncode}" if job.wait(limit) else ""
    except subprocess.TimeoutExpired:
        return f"stopped after {limit:.0f} s"
    finally:
        # A process that hangs in the driver may not even die, so no wait is without a limit.
        for ending in [signal.SIGTERM, signal.SIGKILL]:
            if job.poll() is None:
                os.killpg(job.pid, ending)
                with contextlib.suppress(subprocess.TimeoutExpired):
                    job.wait(2)


def built(name: str) -> str:
    return str(HERE / "build" / name)


def build(runner: Runner, nvcc: str) -> None:
    def sources(*folders: str) -> list[str]:
        return [str(path) for folder in folders for path in sorted((HERE / folder).glob("*.c"))]

    mpicc = [str(HERE / "flint/bin/mpicc"), "-std=c11", "-O1", "-D_GNU_SOURCE", "-pthread"]
    mpicc += [f"-I{HERE}/tests/c/support", f"-I{HERE}/tests/cuda", *sources("tests/cuda")]
    commands = {
        "gpu-flint": [*mpicc, *sources("tests/c/gpu", "tests/c/support"), "-lm", "-ldl"],
        "benchmark": [*mpicc, *sources("bench/gpu"), "-ldl"],
        "test_kernels.ptx": [
            nvcc,
            "-ptx",
            "-arch=compute_75",
            f"{HERE}/tests/cuda/test_kernels.cu",
        ],
        "halo_cuda": [nvcc, "-O2", "-ccbin", f"{HERE}/flint/bin/mpicxx"]
        + [f"{HERE}/examples/halo_cuda.cu"],
    }
    with ThreadPoolExecutor() as pool:
        for name, command in commands.items():
            pool.submit(runner.run, f"build {name}", [*command, "-o", built(name)])
    os.environ["CHECK_KERNELS"] = built("test_kernels.ptx")


def print_table(title: str, rows: list[list[str]]) -> None:
    print(f"\n{title}")
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  " + "  ".join(map(str.ljust, row, widths)).rstrip())
    sys.stdout.flush()


def size_name(size: int) -> str:
    return f"{size // MB} MB" if size >= MB else f"{size // KB} KB" if size >= KB else f"{size} B"


@dataclass
class Benchmark:
    runner: Runner
    rehearsal: bool
    verdicts: list[bool] = field(default_factory=list)

    def run(self, ranks: int, what: str, arguments: list[str], settings: str = "") -> Outcome:
        command = [built("benchmark"), "0" if self.rehearsal else "0.04", what, *arguments]
        return self.runner.mpi(what, ranks, command, settings)

    def judged(self, text: str, met: bool) -> str:
        self.verdicts.append(met)
        return text if met else f"{text} *"

    def probes(self) -> None:
        print_table("The driver", [list(row) for row in self.run(2, "probes", []).values().items()])

    def exchanges(self, ranks: int) -> None:
        sizes = SIZES[:3] if self.rehearsal else SIZES

        def times(loop: str, settings: str) -> dict[str, float]:
            return self.run(ranks, loop, list(map(str, sizes)), settings).numbers()

        floors = self.run(ranks, "handoff", ["host", "values", "kernel"]).numbers()
        usual = [times("usual", settings) for settings in ["", KERNELS]]
        columns = {
            loop + suffix: times(loop, settings)
            for suffix, settings in [("", ""), (", kernels", KERNELS)]
            for loop in ["enqueue", "queue"]
        }
        columns["queue, direct"] = times("queue", DIRECT)
        rows = [["size", "usual loop", *columns]]
        for size in sizes:
            base = min((column[str(size)] for column in usual if str(size) in column), default=0)
            target = SPEED_UP_TARGET if size <= SPEED_UP_UNTIL else 1
            rows.append([size_name(size), f"{base:.1f}" if base else "failed"])
            for column in columns.values():
                took = column.get(str(size))
                text = f"{took:.1f} ({base / took:.2f}x)" if took else "failed"
                rows[-1].append(self.judged(text, bool(took and base / took >= target)))
        who = "two ranks on one GPU" if ranks == 2 else "one rank with itself"
        print_table(f"Kernel, exchange, kernel: {who}, in microseconds", rows)
        ways = ", ".join(f"{took:.1f} by {way}" for way, took in floors.items())
        print(f"  the floor, a bare hand-off: {ways or 'failed'}")

    def kernels(self) -> None:
        size = 64 * KB if self.rehearsal else 256 * MB
        rates = self.run(1, "kernels", [str(size)], KERNELS).numbers()
        copy = rates.pop("device copy", 0)
        rows = [["device copy", f"{copy:.0f}", ""]]
        for name, rate in rates.items():
            share = self.judged(f"{rate / copy:.0%}", rate / copy >= SHARE_OF_COPY_TARGET)
            rows.append([name, f"{rate:.0f}", share])
        print_table(f"Kernels on {size_name(size)}, in GB/s read and written", rows)


def run_tests(runner: Runner, wanted: str, jobs: int) -> None:
    listing = runner.run("list the cases", [built("gpu-flint"), "--list"])
    cases = [line.split("\t") for line in sorted(listing.lines) if wanted in line.split("\t")[0]]
    runs = [(settings, name, ranks) for settings in TEST_SETTINGS for name, ranks, *_ in cases]
    for name, ranks, *own in cases:
        runs += [(settings, name, ranks) for settings in own if settings not in TEST_SETTINGS]
    if not runs:
        listing.problem = "no case matches"

    def passes(run: tuple[str, str, str]) -> bool:
        settings, name, ranks = run
        outcome = runner.mpi(name, int(ranks), [built("gpu-flint"), name], settings)
        if not outcome.problem and outcome.lines.count("passed") != int(ranks):
            outcome.problem = "not every rank passed"
        return not outcome.problem

    results: dict[str, list[bool]] = {}
    with ThreadPoolExecutor(jobs) as pool:
        for run, passed in zip(runs, pool.map(passes, runs), strict=True):
            results.setdefault(run[0] or "default settings", []).append(passed)
    rows = [[settings, f"{sum(all_)} of {len(all_)} passed"] for settings, all_ in results.items()]
    print_table("Tests", rows)


def print_problems(outcomes: list[Outcome]) -> None:
    most = 12
    for outcome in outcomes[:most]:
        said = next((line for line in outcome.lines if "\t" not in line and line != "passed"), "")
        print(f"FAILED {outcome.name}: {outcome.problem}. {said.replace(str(HERE), '')[:200]}")
    if len(outcomes) > most:
        print(f"and {len(outcomes) - most} more")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "filter", nargs="?", default="", help="only the cases with this in the name"
    )
    parser.add_argument("--only", choices=["benchmark", "tests"], help="leave out the other part")
    parser.add_argument("--seconds", type=float, default=470, help="the limit for everything")
    parser.add_argument("--job-seconds", type=float, default=40, help="the limit for one job")
    parser.add_argument("--jobs", type=int, default=4, help="how many tests run at once")
    parser.add_argument("--logs", type=Path, default=HERE / "logs", help="the folder for logs")
    parser.add_argument("--rehearsal", action="store_true", help="the driver is the stand-in")
    options = parser.parse_args()
    nvcc = shutil.which("nvcc") or shutil.which("/usr/local/cuda/bin/nvcc")
    if not nvcc:
        parser.error("nvcc is not on the PATH")

    start = time.monotonic()
    shutil.rmtree(HERE / "build", ignore_errors=True)
    (HERE / "build").mkdir()
    options.logs.mkdir(parents=True, exist_ok=True)
    end = start + options.seconds
    runner = Runner(options.logs, options.seconds, end)
    build(runner, nvcc)
    runner.job_seconds = options.job_seconds

    benchmark = Benchmark(runner, options.rehearsal)
    if options.only != "tests":
        # Whatever hangs here, the tests keep half of the time.
        runner.deadline = end if options.only else start + options.seconds / 2
        benchmark.probes()
        benchmark.kernels()
        benchmark.exchanges(ranks=1)
        benchmark.exchanges(ranks=2)
        met, judged = sum(benchmark.verdicts), len(benchmark.verdicts)
        print(f"\n{met} of {judged} figures meet their targets; * marks the others")
        if options.rehearsal:
            print("These times are the stand-in's, and mean nothing.")
    if options.only != "benchmark":
        runner.deadline = end
        # The stand-in cannot run a program that uses CUDA's runtime.
        for settings in [] if options.rehearsal else ["", KERNELS]:
            runner.mpi("halo_cuda", 2, [built("halo_cuda")], settings)
        run_tests(runner, options.filter, options.jobs)

    problems = [outcome for outcome in runner.outcomes if outcome.problem]
    print()
    print_problems(problems)
    print(
        f"{len(problems)} of {len(runner.outcomes)} jobs failed, in {time.monotonic() - start:.0f} s"
    )
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
