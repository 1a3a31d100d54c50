/* The MPI benchmark: one source for every library, driven by `cargo xtask bench`.
 *
 * With no arguments it starts, meets, prints the library's version and ends: the launch rows.
 * Otherwise it takes the harness's arguments, and then "multiple" for MPI_THREAD_MULTIPLE. */
#include <stdio.h>

#include "workloads.h"

static double resident_after_init;

static double resident(size_t size, long count)
{
    (void)size, (void)count;
    return resident_after_init;
}

static const struct workload workloads[] = {
    {"pingpong", pingpong},
    {"ssend", ssend},
    {"wildcard", wildcard},
    {"rate", rate},
    {"bandwidth", bandwidth},
    {"halo", halo},
    {"halo-persistent", persistent_halo},
    {"match-posted", match_posted},
    {"match-unexpected", match_unexpected},
    LAYOUTS(SEND_ENTRY, bounce_layout)
    LAYOUTS(PACK_ENTRY, pack_layout)
    LAYOUTS(UNPACK_ENTRY, unpack_layout)
    LAYOUTS(TYPE_ENTRY, make_type)
    {"comm-dup", comm_dup},
    {"comm-split", comm_split},
    COLLECTIVES(FORM_ENTRIES)
    KERNELS(KERNEL_ENTRY)
    {"waiting", waiting_cpu_share},
    {"resident", resident},
    {"shared", shared_bytes},
    {0},
};

int main(int argc, char **argv)
{
    int multiple = argc == 6 && !strcmp(argv[5], "multiple");
    if (argc != 1 && argc != 5 && !multiple)
        fail("run this through `cargo xtask bench`");
    if (multiple) {
        int level;
        MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
        if (level != MPI_THREAD_MULTIPLE)
            fail("the library does not provide MPI_THREAD_MULTIPLE");
    } else {
        MPI_Init(&argc, &argv);
    }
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
