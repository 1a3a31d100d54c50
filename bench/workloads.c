/* The program whose ranks have one thread each. */
#include "files.h"
#include "workloads.h"

static double resident(size_t size, long count)
{
    (void)size, (void)count;
    return resident_after_init;
}

const struct workload workloads[] = {
    {"pingpong", pingpong},
    {"ssend", ssend},
    {"wildcard", wildcard},
    {"rate", rate},
    {"bandwidth", bandwidth},
    {"halo", halo},
    {"halo-persistent", persistent_halo},
    {"halo-fields", halo_of_fields},
    {"match-posted", match_posted},
    {"match-unexpected", match_unexpected},
    LAYOUTS(SEND_ENTRY, bounce_layout)
    LAYOUTS(PACK_ENTRY, pack_layout)
    LAYOUTS(UNPACK_ENTRY, unpack_layout)
    LAYOUTS(TYPE_ENTRY, make_type)
    {"comm-dup", comm_dup},
    {"comm-split", comm_split},
    {"spawn", spawn},
    COLLECTIVES(FORM_ENTRIES)
    KERNELS(KERNEL_ENTRY)
    WINDOW_WORKLOADS(WINDOW_ENTRIES)
    FILE_ENTRIES
    {"waiting", waiting_cpu_share},
    {"resident", resident},
    {"shared", shared_bytes},
    {0},
};

