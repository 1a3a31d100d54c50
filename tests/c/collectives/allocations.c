/* What a persistent collective allocates. */
#include "allocations.h"
#include "call.h"

static long count_in_starts(struct trial trial, MPI_Comm comm) {
    struct call *call = prepare(trial, comm);
    long count = 0;
    for (int round = 0; round < 6; round++) {
        write_data(call);
        long before = allocations;
        MPI_Start(&call->request);
        MPI_Wait(&call->request, MPI_STATUS_IGNORE);
        count += allocations - before;
        finish(call);
        MPI_Barrier(comm);
    }
    discard(call);
    return count;
}

static long count_in_every_collective(MPI_Comm comm) {
    uint64_t state = world_size;
    long count = count_in_starts((struct trial){ALLREDUCE, PERSISTENT, .length = 300000}, comm);
    EACH_COLLECTIVE(it)
        for (int length = 1; length <= 10000; length *= 100)
            count += count_in_starts(random_trial(&state, it, PERSISTENT, length), comm);
    MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_LONG, MPI_SUM, comm);
    return count;
}

/* The lane's own queues grow to fit the traffic, once for all requests, in a few passes. */
CASE(a_start_allocates_nothing, RANKS(2, 3), FLINT_ONLY("it is Flint's promise"),
     ONE_HOST("the promise is for shared memory; the network's thread and early parts allocate")) {
    long before = allocations;
    MPI_Comm ring = new_ring();
    CHECK(allocations > before);
    for (int pass = 0; count_in_every_collective(ring) > 0; pass++) CHECK(pass < 10);
    MPI_Comm_free(&ring);
}
