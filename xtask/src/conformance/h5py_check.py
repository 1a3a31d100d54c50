"""`write FILE` writes datasets with parallel h5py; `read FILE` checks them with serial h5py."""

import sys
from typing import Any

import h5py  # type: ignore[import-not-found]
import numpy as np  # type: ignore[import-not-found, unused-ignore]

SHAPE = (301, 1003)
# The options of each dataset, and whether it is written collectively.
DATASETS: dict[str, tuple[dict[str, Any], bool]] = {
    "plain": ({}, True),
    "independent": ({}, False),
    "chunked": ({"chunks": (37, 50)}, True),
    "compressed": ({"chunks": (64, 64), "compression": "gzip"}, True),
}


def expected(name: str) -> np.ndarray[Any, Any]:
    return np.arange(SHAPE[0] * SHAPE[1], dtype="f8").reshape(SHAPE) + len(name)


def require(condition: object, complaint: str) -> None:
    if not condition:
        sys.exit(complaint)


def write(path: str) -> None:
    from mpi4py import MPI

    require(MPI.Get_library_version().startswith("Flint"), "this is not running on Flint")
    world = MPI.COMM_WORLD
    rank, size = world.rank, world.size
    slab = np.s_[:, rank * SHAPE[1] // size : (rank + 1) * SHAPE[1] // size]
    comb = np.s_[:, rank::size]
    with h5py.File(path, "w", driver="mpio", comm=world) as file:
        file.attrs["ranks"] = size
        for name, (options, is_collective) in DATASETS.items():
            for label, own in (("slab", slab), ("comb", comb)):
                dataset = file.create_dataset(f"{label}/{name}", SHAPE, "f8", **options)
                if is_collective:
                    with dataset.collective:
                        dataset[own] = expected(name)[own]
                else:
                    dataset[own] = expected(name)[own]
        file.flush()
        file.atomic = True
        file.create_dataset("ranks", (size,), "i4")[rank] = rank
    with h5py.File(path, "r", driver="mpio", comm=world) as file:
        for name in DATASETS:
            dataset = file[f"slab/{name}"]
            with dataset.collective:
                found = dataset[comb]
            require(np.array_equal(found, expected(name)[comb]), f"{name} reads back wrong")


def read(path: str) -> None:
    require(not h5py.get_config().mpi, "this h5py is not serial")
    with h5py.File(path, "r") as file:
        require(list(file["ranks"]) == list(range(file.attrs["ranks"])), "ranks is wrong")
        for name in DATASETS:
            for label in ("slab", "comb"):
                found = file[f"{label}/{name}"][...]
                require(np.array_equal(found, expected(name)), f"{label}/{name} is wrong")


if __name__ == "__main__":
    {"write": write, "read": read}[sys.argv[1]](sys.argv[2])
