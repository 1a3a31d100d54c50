/* Making and freeing objects over and over leaves memory as it was. */
#include "members.h"

/* Rank 1 pauses after the warm-up, so that rank 0 runs as far ahead as it can. The peak counts. */
static void repeat(const char *name, void (*cycle)(void), int rounds) {
    enum { WARM_UP = 10000 };
    for (int round = 0; round < WARM_UP; round++) cycle();
    size_t settled = memory_use("VmHWM");
    for (int round = 0; round < rounds; round++) {
        if (round % (rounds / 2) == 0 && world_rank == 1) sleep_ms(50);
        cycle();
    }
    size_t peak = memory_use("VmHWM");
    note("%s grew by %zu bytes", name, peak - settled);
    CHECK(peak < settled + 1024 * 1024);
}

#define REPEAT(cycle, rounds) repeat(#cycle, cycle, rounds)

static void groups(void) {
    MPI_Group group = group_of((int[]){2, 0, 1}, 3);
    MPI_Group_free(&group);
}

/* The key is freed while an attribute uses it. */
static void keys(void) {
    int key;
    MPI_Comm comm = duplicate(MPI_COMM_SELF);
    MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, &key, NULL);
    MPI_Comm_set_attr(comm, key, NULL);
    MPI_Comm_free_keyval(&key);
    MPI_Comm_free(&comm);
}

static int query(void *state, MPI_Status *status) { return (void)state, (void)status, 0; }
static int free_state(void *state) { return (void)state, 0; }
static int cancel(void *state, int complete) { return (void)state, (void)complete, 0; }

static void generalised_requests(void) {
    MPI_Request waited, freed, copy;
    MPI_Grequest_start(query, free_state, cancel, NULL, &waited);
    MPI_Grequest_start(query, free_state, cancel, NULL, &freed);
    copy = freed;
    MPI_Request_free(&freed);
    MPI_Grequest_complete(copy);
    MPI_Grequest_complete(waited);
    MPI_Wait(&waited, MPI_STATUS_IGNORE);
}

CASE(local_objects_leak_nothing, RANKS(3), FLINT_ONLY("it measures Flint's memory")) {
    if (world_rank != 0) return;
    REPEAT(groups, 1000000);
    REPEAT(keys, 1000000);
    REPEAT(generalised_requests, 1000000);
}

/* Rank 0 only sends, and the communicator is freed while the request uses it. */
static void use_and_free(MPI_Comm comm) {
    MPI_Request request;
    if (world_rank == 0) MPI_Isend(NULL, 0, MPI_INT, 1, 0, comm, &request);
    else MPI_Irecv(NULL, 0, MPI_INT, 0, 0, comm, &request);
    MPI_Comm_free(&comm);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static MPI_Comm unused;
static MPI_Group everyone;

static void duplicates(void) { use_and_free(duplicate(WORLD)); }
static void splits(void) { use_and_free(split(WORLD, 0, 0)); }

static void nonblocking_duplicates(void) {
    MPI_Comm comm;
    MPI_Request request;
    MPI_Comm_idup(unused, &comm, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    use_and_free(comm);
}

static void from_groups(void) {
    MPI_Comm comm;
    MPI_Comm_create_group(WORLD, everyone, 0, &comm);
    use_and_free(comm);
}

static void intercommunicators(void) {
    MPI_Comm inter, merged;
    MPI_Intercomm_create(MPI_COMM_SELF, 0, WORLD, 1 - world_rank, 0, &inter);
    MPI_Intercomm_merge(inter, world_rank, &merged);
    MPI_Comm_free(&inter);
    use_and_free(merged);
}

CASE(communicators_leak_nothing, RANKS(2), FLINT_ONLY("it measures Flint's memory")) {
    int rounds = long_run ? 1000000 : 50000;
    unused = duplicate(WORLD);
    MPI_Comm_group(WORLD, &everyone);
    REPEAT(duplicates, 1000000);
    REPEAT(splits, rounds);
    REPEAT(nonblocking_duplicates, rounds);
    REPEAT(from_groups, rounds);
    REPEAT(intercommunicators, rounds);
}
