"""The rows that go through mpi4py. The arguments are harness.c as a shared library, then its own."""

import ctypes
import random
import sys
import time
from collections.abc import Callable

from mpi4py import MPI

TAG = 7
WINDOW = 64
# Successive messages into one buffer have stamps that are 2 or WINDOW apart, so they differ.
PATTERNS = 3

world = MPI.COMM_WORLD
rank = world.rank
harness = ctypes.CDLL(sys.argv[1])
harness.take_stamps.argtypes = [ctypes.c_uint64]
harness.take_stamps.restype = ctypes.c_uint64


def patterns(size: int) -> list[bytes]:
    return [random.Random(seed).randbytes(size) for seed in range(PATTERNS)]


def wrong() -> None:
    harness.fail(b"a message arrived with wrong contents")


def timed(count: int, unit: int, loop: Callable[[range], None]) -> float:
    """Seconds per message, of at least `count` in whole units. `loop` gets their stamps."""
    count += -count % unit
    first = harness.take_stamps(count)
    world.Barrier()
    start = time.perf_counter()
    loop(range(first, first + count))
    elapsed = time.perf_counter() - start
    world.Barrier()
    return elapsed / count


def pingpong(size: int, count: int) -> float:
    data, send, receive = patterns(size), bytearray(size), bytearray(size)
    room = memoryview(send)

    def loop(stamps: range) -> None:
        for stamp in stamps:
            if stamp % 2 == rank:
                room[:] = data[stamp % PATTERNS]
                world.Send(send, 1 - rank, TAG)
            else:
                world.Recv(receive, 1 - rank, TAG)
                if receive != data[stamp % PATTERNS]:
                    wrong()

    return timed(count, 2, loop)


def pickled_pingpong(size: int, count: int) -> float:
    data = patterns(size)

    def loop(stamps: range) -> None:
        for stamp in stamps:
            if stamp % 2 == rank:
                world.send((stamp, data[stamp % PATTERNS]), 1 - rank, TAG)
            elif world.recv(None, 1 - rank, TAG) != (stamp, data[stamp % PATTERNS]):
                wrong()

    return timed(count, 2, loop)


def rate(size: int, count: int) -> float:
    data, slots, nothing = patterns(size), [bytearray(size) for _ in range(WINDOW)], bytearray()
    rooms = [memoryview(slot) for slot in slots]

    def loop(stamps: range) -> None:
        for first in stamps[::WINDOW]:
            if rank == 0:
                for stamp, room in enumerate(rooms, first):
                    room[:] = data[stamp % PATTERNS]
                MPI.Request.Waitall([world.Isend(slot, 1, TAG) for slot in slots])
                world.Recv(nothing, 1, TAG)
            else:
                MPI.Request.Waitall([world.Irecv(slot, 0, TAG) for slot in slots])
                for stamp, slot in enumerate(slots, first):
                    if slot != data[stamp % PATTERNS]:
                        wrong()
                world.Send(nothing, 0, TAG)

    return timed(count, WINDOW, loop)


def pickled_rate(size: int, count: int) -> float:
    data = patterns(size)

    def loop(stamps: range) -> None:
        for first in stamps[::WINDOW]:
            window = range(first, first + WINDOW)
            if rank == 0:
                sends = [world.isend((stamp, data[stamp % PATTERNS]), 1, TAG) for stamp in window]
                MPI.Request.Waitall(sends)
                world.recv(None, 1, TAG)
            else:
                for stamp in window:
                    if world.recv(None, 0, TAG) != (stamp, data[stamp % PATTERNS]):
                        wrong()
                world.send(None, 0, TAG)

    return timed(count, WINDOW, loop)


Run = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_size_t, ctypes.c_long)


class Workload(ctypes.Structure):
    _fields_ = (("name", ctypes.c_char_p), ("run", Run))


def main() -> None:
    # ctypes would report an exception in a workload, and carry on.
    sys.unraisablehook = lambda raised: harness.fail(b"%s", repr(raised.exc_value).encode())
    runs = {
        b"mpi4py-pingpong": pingpong,
        b"mpi4py-rate": rate,
        b"mpi4py-pickled-pingpong": pickled_pingpong,
        b"mpi4py-pickled-rate": pickled_rate,
    }
    workloads = [Workload(name, Run(run)) for name, run in runs.items()] + [Workload()]
    arguments = [argument.encode() for argument in sys.argv[2:]]
    ctypes.c_int.in_dll(harness, "rank").value = rank
    ctypes.c_int.in_dll(harness, "ranks").value = world.size
    harness.serve(
        (ctypes.c_char_p * len(arguments))(*arguments),
        MPI.Get_library_version().encode(),
        (Workload * len(workloads))(*workloads),
    )


if __name__ == "__main__":
    main()
