/* The MPI benchmark: one source for every library, driven by `cargo xtask bench`.
 *
 * With no arguments it starts, meets, prints the library's version and ends: the launch rows.
 * A spawned copy only meets its parents.
 * Otherwise it takes the harness's arguments, and then perhaps a thread level: "serialized" or
 * "multiple". */
#include <stdio.h>

#include "workloads.h"

double resident_after_init;

static void initialise(const char *level)
{
    if (!level) {
        MPI_Init(NULL, NULL);
        return;
    }
    int wanted = strcmp(level, "multiple") ? MPI_THREAD_SERIALIZED : MPI_THREAD_MULTIPLE, provided;
    MPI_Init_thread(NULL, NULL, wanted, &provided);
    if (provided < wanted)
        fail("the library does not provide the thread level \"%s\"", level);
}

int main(int argc, char **argv)
{
    if (argc != 1 && argc != 5 && argc != 6)
        fail("run this through `cargo xtask bench`");
    initialise(argc == 6 ? argv[5] : NULL);
    if (greet_parents())
        return MPI_Finalize();
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Barrier(MPI_COMM_WORLD);

    char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;
    MPI_Get_library_version(version, &length);
    if (argc > 1) {
        resident_after_init = resident_bytes();
        serve(argv + 1, version, workloads);
    } else if (rank == 0) {
        printf("%d %.*s\n", ranks, (int)strcspn(version, "\n"), version);
    }
    MPI_Finalize();
    return 0;
}
