/* Particular programs that move data. */
#include "call.h"

/* One side passes N items of ten words, and the other 10 N words. */
CASE(megabytes_follow_bytes_and_not_counts, RANKS(2, 3)) {
    const enum collective collectives[] = {BCAST, GATHER};
    for (int i = 0; i < COUNT_OF(collectives); i++)
        EACH_FORM(form)
            run_trial((struct trial){collectives[i], form, 550010, .root = 2 * form,
                                     .layout = world_rank % 2 ? TEN_WORDS : WORD},
                      WORLD);
}

CASE(empty_type_matches_zero_count, RANKS(2, 3)) {
    MPI_Datatype empty;
    MPI_Type_contiguous(0, MPI_INT, &empty);
    MPI_Type_commit(&empty);
    int odd = world_rank % 2, counts[3] = {odd, odd, odd}, places[3] = {0}, out[3], in[3];
    MPI_Datatype type = odd ? empty : MPI_INT, types[3] = {type, type, type};
    EACH_FORM(form) {
        for (int rank = 0; rank < world_size; rank++)
            out[rank] = 100 * form + 10 * world_rank + rank;
        RUN(form, Alltoallv, alltoallv, out, counts, places, type, in, counts, places, type, WORLD);
        RUN(form, Alltoallw, alltoallw, out, counts, places, types, in, counts, places, types,
            WORLD);
        RUN(form, Alltoall, alltoall, out, 1, MPI_INT, in, 1, MPI_INT, WORLD);
        for (int rank = 0; rank < world_size; rank++)
            CHECK_EQ(in[rank], 100 * form + 10 * rank + world_rank);
    }
    MPI_Type_free(&empty);
}

CASE(wildcard_receive_sees_no_collective, RANKS(2, 3)) {
    int got = -1, sum = 7, done;
    uint64_t state = 0;
    MPI_Request request;
    MPI_Comm ring = new_ring();
    MPI_Irecv(&got, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, ring, &request);
    EACH_COLLECTIVE(it) EACH_FORM(form) run_trial(random_trial(&state, it, form, 1), ring);
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    CHECK(!done);
    MPI_Barrier(WORLD);
    MPI_Send(&sum, 1, MPI_INT, (world_rank + 1) % world_size, 0, ring);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK_EQ(got, sum);
    MPI_Comm_free(&ring);
}

CASE(senders_do_not_flood_a_slow_root, RANKS(3), FLINT_ONLY("it measures Flint's memory")) {
    size_t before = memory_use("VmHWM");
    int all[3], arrived;
    for (int round = 0; round < 200000; round++) {
        /* The root waits for rank 2 inside MPI, where it takes in whatever rank 1 sends. */
        if (world_rank == 2 && round == 0) sleep_ms(300);
        MPI_Gather(&round, 1, MPI_INT, all, 1, MPI_INT, 0, WORLD);
        if (world_rank == 0) CHECK(all[1] == round && all[2] == round);
    }
    CHECK(memory_use("VmHWM") < before + (4 << 20));

    /* Programs rely on a small broadcast not waiting for its receivers. */
    for (int round = 0; round < 2500; round++) {
        if (world_rank == 1) MPI_Recv(&arrived, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
        MPI_Bcast(all, 1, MPI_INT, 0, WORLD);
        if (world_rank == 0) MPI_Send(&round, 1, MPI_INT, 1, 0, WORLD);
    }
}
