"""Runs one file of mpi4py's tests on every rank, with a journal that survives a crash.

Usage: mpi4py_driver.py FILE JOURNALS FIRST [FILTER...]

Each rank writes JOURNALS/RANK. It has a line `test NAME` for each selected test from index
FIRST on, and then a line `OUTCOME SECONDS DETAIL` as each ends. Tabs separate the fields, and
form feeds stand for the line ends within DETAIL.
"""

import faulthandler
import importlib
import os
import sys
import time
import unittest
from collections.abc import Iterator
from pathlib import Path

TEST_SECONDS = 60
# How long a rank whose test failed waits to see it fail on the others.
AGREEMENT_SECONDS = 3
# Tells the workers that a test spawns where its module is.
FOLDER_VARIABLE = "MPI4PY_TEST_FOLDER"


def cases(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for member in suite:
        if isinstance(member, unittest.TestSuite):
            yield from cases(member)
        else:
            yield member


def run(case: unittest.TestCase) -> tuple[str, str]:
    """Gives the outcome, with the tracebacks or the reason for skipping."""
    result = unittest.TestResult()
    # Some tests have thousands of subtests, whose tracebacks are slow to format.
    result.failfast = True
    # A suite also runs the fixtures of the class and the module.
    unittest.TestSuite([case]).run(result)
    if not result.wasSuccessful():
        tracebacks = [text for _, text in result.errors + result.failures]
        return "failed", "".join(tracebacks) or "it was expected to fail\n"
    if result.skipped:
        return "skipped", result.skipped[0][1]
    if result.expectedFailures:
        return "skipped", "the suite expects it to fail"
    return "passed", ""


def fails_everywhere(journals: list[Path], line: int) -> bool:
    """Asks the journals, since the ranks may be out of step in MPI."""
    deadline = time.monotonic() + AGREEMENT_SECONDS
    for journal in journals:
        while len(lines := journal.read_bytes().split(b"\n")[:-1]) <= line:
            if time.monotonic() > deadline:
                return False
            time.sleep(0.001)
        if not lines[line].startswith(b"failed"):
            return False
    return True


def main(file: Path, folder: Path, first: int, filters: list[str]) -> None:
    faulthandler.enable()
    faulthandler.dump_traceback_later(TEST_SECONDS, exit=True)
    from mpi4py import MPI

    sys.path.insert(0, str(file.parent))
    os.environ[FOLDER_VARIABLE] = str(file.parent)
    suite = unittest.defaultTestLoader.loadTestsFromModule(importlib.import_module(file.stem))
    selected = [it for it in cases(suite) if any(part in it.id() for part in filters or [""])]
    selected = selected[first:]

    journals = [folder / str(rank) for rank in range(MPI.COMM_WORLD.size)]
    with journals[MPI.COMM_WORLD.rank].open("w", buffering=1, encoding="utf-8") as journal:
        journal.write("".join(f"test\t{case.id()}\n" for case in selected))
        for line, case in enumerate(selected, start=len(selected)):
            faulthandler.dump_traceback_later(TEST_SECONDS, exit=True)
            start = time.monotonic()
            outcome, detail = run(case)
            detail = detail.replace("\n", "\f")
            journal.write(f"{outcome}\t{time.monotonic() - start:.3f}\t{detail}\n")
            # Ranks that are out of step would fail the later tests too, so those get a new job.
            if outcome == "failed" and not fails_everywhere(journals, line):
                os._exit(1)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]), sys.argv[4:])
elif FOLDER_VARIABLE in os.environ:
    sys.path.insert(0, os.environ[FOLDER_VARIABLE])
