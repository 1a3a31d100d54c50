/* What a matched send and receive carry, and when they are complete. */
#include "queues.h"

static const size_t SIZES[] = {0, 8, 49, 5000, 40 * KB, 600 * KB, 3 * MB + 1};

CASE(channels_carry_every_size, RANKS(1, 2, 3), FLINT_ONLY(NO_QUEUES)) {
    MPIS_Queue queue = new_queue();
    EACH_SIZE(bytes, 4 * MB + 1) EACH(ready, 2) {
        struct ring ring;
        int rounds = bytes < 64 * KB ? 12 : 3;
        note("%zu bytes, ready %d", bytes, ready);
        match_ring(&ring, bytes, bytes % 1000, ready);
        enqueue_rounds(queue, &ring, rounds);
        OK(MPIS_Queue_wait(queue));
        close_ring(&ring, rounds);
    }
    OK(MPIS_Queue_free(&queue));
}

/* Blocks of 3 ints in 5 leave, and blocks of 2 in 3 arrive. The types are freed before any start. */
CASE(channels_carry_derived_types, RANKS(1, 2), FLINT_ONLY(NO_QUEUES)) {
    MPIS_Queue queue = new_queue();
    for (int ints = 6; ints < MB; ints *= 11) EACH(ready, 2) {
        int *out = guarded(ints / 3 * 5 * sizeof *out), *in = guarded(ints / 2 * 3 * sizeof *in);
        MPI_Datatype sent, received;
        MPIS_Request requests[2];
        MPI_Type_vector(ints / 3, 3, 5, MPI_INT, &sent);
        MPI_Type_vector(ints / 2, 2, 3, MPI_INT, &received);
        MPI_Type_commit(&sent);
        MPI_Type_commit(&received);
        OK((ready ? MPIS_Rsend_init : MPIS_Send_init)(out, 1, sent, RIGHT, 0, WORLD, NO_INFO,
                                                      &requests[0]));
        OK(MPIS_Recv_init(in, 1, received, LEFT, 0, WORLD, NO_INFO, &requests[1]));
        MPI_Type_free(&sent);
        MPI_Type_free(&received);
        OK(MPIS_Matchall(2, requests, MPI_STATUSES_IGNORE));
        EACH(round, 3) {
            EACH(i, ints) out[i / 3 * 5 + i % 3] = 8 * i + 2 * round + world_rank;
            OK(MPIS_Enqueue_startall(queue, 2, requests));
            OK(MPIS_Queue_fence(queue));
            EACH(i, ints) CHECK_EQ(in[i / 2 * 3 + i % 2], 8 * i + 2 * round + LEFT);
            EACH(i, ints / 2) CHECK_BLANK(&in[3 * i + 2], sizeof *in);
        }
        OK(MPIS_Request_freeall(2, requests));
        release(out);
        release(in);
    }
    OK(MPIS_Queue_free(&queue));
}

/* Lets the receiver take in whatever has been sent. */
static void make_progress_for(int milliseconds) {
    int flag;
    EACH(turn, milliseconds) {
        EACH(poll, 20) MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &flag, MPI_STATUS_IGNORE);
        sleep_ms(1);
    }
}

CASE(a_send_waits_for_the_start_of_its_receive, RANKS(2), FLINT_ONLY(NO_QUEUES)) {
    MPIS_Queue queue = new_queue();
    EACH(size, COUNT_OF(SIZES)) {
        size_t bytes = SIZES[size];
        void *buffer = guarded(bytes);
        atomic_int complete = 0;
        MPIS_Request request = world_rank == 0 ? new_send(buffer, bytes, 1, 0, false)
                                               : new_receive(buffer, bytes, 0, 0);
        OK(MPIS_Match(&request, MPI_STATUS_IGNORE));
        EACH(round, 2) {
            note("%zu bytes, round %d", bytes, round);
            if (world_rank == 0) {
                fill(buffer, bytes, round);
                OK(MPIS_Enqueue_start(queue, &request));
                OK(MPIS_Enqueue_waitall(queue));
                OK(MPIS_Enqueue_host(queue, increment, &complete));
            }
            make_progress_for(10);
            if (world_rank == 0) CHECK_EQ(complete, round);
            else CHECK_BLANK(buffer, bytes);
            MPI_Barrier(WORLD);
            if (world_rank == 1) OK(MPIS_Enqueue_start(queue, &request));
            OK(MPIS_Queue_fence(queue));
            CHECK_PAYLOAD(buffer, bytes, round);
            memset(buffer, BLANK, bytes);
        }
        OK(MPIS_Request_free(&request));
        release(buffer);
    }
    OK(MPIS_Queue_free(&queue));
}

/* Short ones are complete before the receiver starts at all. The others outrun any window. */
CASE(early_ready_sends_are_kept_in_order, RANKS(2), FLINT_ONLY(NO_QUEUES)) {
    MPIS_Queue queue = new_queue();
    EACH(size, COUNT_OF(SIZES)) {
        struct ring ring;
        size_t bytes = SIZES[size];
        bool is_short = bytes <= 5000;
        int rounds = is_short ? 3 : 40 * MB / bytes;
        note("%zu bytes", bytes);
        match_ring(&ring, bytes, size, true);
        MPIS_Request *request = &ring.requests[world_rank == 0];
        if (world_rank == 0) EACH(round, rounds) {
            OK(MPIS_Enqueue_host(queue, produce, &ring));
            OK(MPIS_Enqueue_start(queue, request));
            OK(MPIS_Enqueue_waitall(queue));
        }
        if (is_short) OK(MPIS_Queue_wait(queue));
        MPI_Barrier(WORLD);
        make_progress_for(20);
        CHECK_BLANK(ring.in, bytes);
        if (world_rank == 1) EACH(round, rounds) {
            OK(MPIS_Enqueue_start(queue, request));
            OK(MPIS_Enqueue_waitall(queue));
            OK(MPIS_Enqueue_host(queue, consume, &ring));
        }
        OK(MPIS_Queue_wait(queue));
        close_ring(&ring, world_rank * rounds);
    }
    OK(MPIS_Queue_free(&queue));
}

CASE(waits_give_statuses, RANKS(1, 2), FLINT_ONLY(NO_QUEUES)) {
    MPIS_Queue queue = new_queue();
    char *out = payload(100, world_rank), *in = guarded(300), *untouched = guarded(8);
    MPI_Status statuses[5];
    MPIS_Request requests[5] = {new_receive(in, 300, LEFT, 7), new_send(out, 100, RIGHT, 7, false),
                                new_receive(untouched, 8, MPI_PROC_NULL, 7),
                                new_send(out, 100, MPI_PROC_NULL, 7, false), MPIS_REQUEST_NULL};
    OK(MPIS_Matchall(5, requests, statuses));
    CHECK(statuses[0].MPI_SOURCE == LEFT && statuses[0].MPI_TAG == 7);
    EACH(round, 2) {
        memset(statuses, BLANK, sizeof statuses);
        OK(MPIS_Enqueue_startall(queue, 4, requests));
        OK(MPIS_Enqueue_waitall(queue));
        OK(MPIS_Waitall(5, requests, statuses));
        CHECK_STATUS(&statuses[0], LEFT, 7, 100);
        CHECK_STATUS(&statuses[2], MPI_PROC_NULL, MPI_ANY_TAG, 0);
        CHECK_STATUS(&statuses[4], MPI_ANY_SOURCE, MPI_ANY_TAG, 0);
        EACH(i, 5) CHECK_EQ(statuses[i].MPI_ERROR, MPI_SUCCESS);
        EACH(i, 4) CHECK(requests[i] != MPIS_REQUEST_NULL);
        CHECK_PAYLOAD(in, 100, LEFT);
        CHECK_BLANK(in + 100, 200);
        CHECK_BLANK(untouched, 8);
    }
    OK(MPIS_Wait(&requests[0], NULL));
    OK(MPIS_Waitall(5, requests, NULL));
    OK(MPIS_Request_freeall(5, requests));
    OK(MPIS_Queue_free(&queue));
}

CASE(a_hundred_thousand_requests, RANKS(1, 2), FLINT_ONLY(NO_QUEUES)) {
    enum { PAIRS = 50000 };
    static int out[PAIRS], in[PAIRS];
    static MPIS_Request requests[2 * PAIRS];
    MPIS_Queue queue = new_queue();
    /* The sends begin to match in the opposite order of the receives. */
    EACH(i, PAIRS) {
        requests[i] = new_receive(&in[i], sizeof *in, LEFT, i);
        requests[2 * PAIRS - 1 - i] = new_send(&out[i], sizeof *out, RIGHT, i, i % 2);
    }
    OK(MPIS_Matchall(2 * PAIRS, requests, MPI_STATUSES_IGNORE));
    EACH(round, 3) {
        EACH(i, PAIRS) out[i] = 8 * i + 2 * round + world_rank;
        OK(MPIS_Enqueue_startall(queue, 2 * PAIRS, requests));
        OK(MPIS_Queue_fence(queue));
        EACH(i, PAIRS) CHECK_EQ(in[i], 8 * i + 2 * round + LEFT);
    }
    OK(MPIS_Request_freeall(2 * PAIRS, requests));
    OK(MPIS_Queue_free(&queue));
}
