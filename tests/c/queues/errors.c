/* Misuse of the MPIS calls, and failures inside a queue. Every handler stays fatal. */
#include "queues.h"

#define REFUSED(call) CHECK_EQ(call, MPIS_INVALID_REQUEST_STATE)

CASE(bad_arguments_are_returned, OWN_INIT, RANKS(1), FLINT_ONLY(NO_QUEUES)) {
    int value = 0;
    MPIS_Queue queue = MPIS_QUEUE_NULL;
    MPIS_Request request = MPIS_REQUEST_NULL;
    CHECK(says(MPIS_Queue_init(&queue, THREAD, NULL), "before MPI_Init"));
    start_mpi(MPI_THREAD_SINGLE);
    CHECK_EQ(MPIS_Queue_init(&queue, GPU_MEM_OPS, &value), MPIS_UNSUPPORTED_BEHAVIOR);
    CHECK_EQ(MPIS_Queue_init(&queue, CXI, &value), MPIS_UNSUPPORTED_BEHAVIOR);
    CHECK_CLASS(MPIS_Queue_init(&queue, (MPS_Queue_type)1, NULL), MPI_ERR_ARG);
    CHECK_CLASS(MPIS_Queue_init(NULL, THREAD, NULL), MPI_ERR_ARG);
    CHECK_CLASS(MPIS_Send_init(&value, -1, MPI_INT, 0, 0, WORLD, NO_INFO, &request), MPI_ERR_COUNT);
    CHECK_CLASS(MPIS_Send_init(NULL, 1, MPI_INT, 0, 0, WORLD, NO_INFO, &request), MPI_ERR_BUFFER);
    CHECK_CLASS(MPIS_Rsend_init(&value, 1, MPI_INT, 0, MPI_ANY_TAG, WORLD, NO_INFO, &request),
                MPI_ERR_TAG);
    CHECK_CLASS(MPIS_Recv_init(&value, 1, MPI_DATATYPE_NULL, 0, 0, WORLD, NO_INFO, &request),
                MPI_ERR_TYPE);
    CHECK_CLASS(MPIS_Barrier_init(MPI_COMM_NULL, NO_INFO, &request), MPI_ERR_COMM);
    CHECK_CLASS(MPIS_Bcast_init(&value, 1, MPI_INT, 1, WORLD, NO_INFO, &request), MPI_ERR_ROOT);
    int code = MPIS_Recv_init(&value, 1, MPI_INT, 9, 0, WORLD, NO_INFO, &request);
    CHECK(class_of(code) == MPI_ERR_RANK && says(code, "MPIS_Recv_init: source is 9"));
    CHECK(queue == 0 && request == NULL);

    queue = new_queue();
    CHECK_CLASS(MPIS_Enqueue_host(queue, NULL, NULL), MPI_ERR_ARG);
    CHECK_CLASS(MPIS_Enqueue_startall(queue, -1, &request), MPI_ERR_COUNT);
    OK(MPIS_Enqueue_startall(queue, 0, NULL));
    OK(MPIS_Queue_fence(queue));
    MPI_Finalize();
    CHECK(says(MPIS_Queue_wait(queue), "after MPI_Finalize"));
}

CASE(stale_and_null_handles_are_errors, RANKS(1), FLINT_ONLY(NO_QUEUES)) {
    int flag;
    MPIS_Queue queue = new_queue(), freed = new_queue(), stale_queue = freed;
    MPIS_Request live = new_send(NULL, 0, MPI_PROC_NULL, 0, false), null = MPIS_REQUEST_NULL;
    MPIS_Request gone = new_send(NULL, 0, MPI_PROC_NULL, 0, false), stale = gone, matching;
    OK(MPIS_Match(&live, NULL));
    EACH(twice, 2) {
        OK(MPIS_Queue_free(&freed));
        OK(MPIS_Request_free(&gone));
        CHECK(freed == MPIS_QUEUE_NULL && gone == MPIS_REQUEST_NULL);
    }
    MPIS_Queue bad_queues[] = {stale_queue, MPIS_QUEUE_NULL, (uintptr_t)live, (uintptr_t)&queue};
    EACH(i, COUNT_OF(bad_queues)) {
        CHECK_CLASS(MPIS_Enqueue_start(bad_queues[i], &live), MPI_ERR_ARG);
        CHECK_CLASS(MPIS_Enqueue_waitall(bad_queues[i]), MPI_ERR_ARG);
        CHECK_CLASS(MPIS_Queue_match(bad_queues[i], &live, NULL), MPI_ERR_ARG);
        CHECK_CLASS(MPIS_Queue_wait(bad_queues[i]), MPI_ERR_ARG);
    }
    CHECK_CLASS(MPIS_Queue_free(&stale_queue), MPI_ERR_ARG);
    REFUSED(MPIS_Enqueue_start(queue, &null));
    CHECK(says(MPIS_INVALID_REQUEST_STATE, "MPIS_Enqueue_start: request is MPIS_REQUEST_NULL"));
    REFUSED(MPIS_Enqueue_start(queue, &stale));
    REFUSED(MPIS_Match(&stale, NULL));
    REFUSED(MPIS_Imatch(&stale, &matching));
    REFUSED(MPIS_Is_matched(&stale, &flag));
    REFUSED(MPIS_Wait(&stale, NULL));
    REFUSED(MPIS_Request_free(&stale));

    /* A bad handle in an array leaves the others as they are. */
    MPIS_Request both[2] = {live, stale};
    REFUSED(MPIS_Enqueue_startall(queue, 2, both));
    REFUSED(MPIS_Request_freeall(2, both));
    OK(MPIS_Imatch(&live, &matching));
    REFUSED(MPIS_Enqueue_start(queue, &matching));
    OK(MPIS_Wait(&matching, NULL));
    OK(MPIS_Enqueue_start(queue, &live));
    OK(MPIS_Request_free(&live));
    OK(MPIS_Queue_free(&queue));
}

CASE(a_start_needs_a_match_and_a_waitall, RANKS(1, 2), FLINT_ONLY(NO_QUEUES)) {
    atomic_int gate = 0;
    struct ring ring;
    MPIS_Queue queue = new_queue(), other = new_queue();
    MPIS_Request matching, lonely = new_receive(NULL, 0, LEFT, 9), *requests = ring.requests;
    match_ring(&ring, 100, 0, false);
    REFUSED(MPIS_Enqueue_start(queue, &lonely));
    OK(MPIS_Imatch(&lonely, &matching));
    REFUSED(MPIS_Enqueue_start(queue, &lonely));
    REFUSED(MPIS_Enqueue_startall(queue, 3, (MPIS_Request[]){requests[0], requests[1], lonely}));
    REFUSED(MPIS_Enqueue_startall(queue, 2, (MPIS_Request[]){requests[1], requests[1]}));

    OK(MPIS_Enqueue_host(queue, hold, &gate));
    OK(MPIS_Enqueue_host(queue, produce, &ring));
    OK(MPIS_Enqueue_startall(queue, 2, requests));
    OK(MPIS_Enqueue_waitall(other));
    EACH(i, 2) {
        REFUSED(MPIS_Enqueue_start(queue, &requests[i]));
        REFUSED(MPIS_Wait(&requests[i], NULL));
    }
    OK(MPIS_Enqueue_waitall(queue));
    OK(MPIS_Enqueue_host(queue, consume, &ring));
    REFUSED(MPIS_Enqueue_start(other, &requests[0]));
    enqueue_rounds(queue, &ring, 1);
    gate = 1;
    OK(MPIS_Queue_wait(queue));
    close_ring(&ring, 2);
    OK(MPIS_Request_free(&matching));
    OK(MPIS_Request_free(&lonely));
    OK(MPIS_Queue_free(&queue));
    OK(MPIS_Queue_free(&other));
}

CASE(a_truncation_is_reported_once_and_the_queue_goes_on, RANKS(1, 2), FLINT_ONLY(NO_QUEUES)) {
    MPIS_Queue queue = new_queue();
    struct ring ring;
    match_ring(&ring, 100, 1, false);
    for (size_t bytes = 2; bytes <= 2 * MB; bytes *= 32) {
        void *out = payload(bytes, world_rank), *in = guarded(bytes / 2);
        MPI_Status statuses[2];
        MPIS_Request requests[2] = {new_receive(in, bytes / 2, LEFT, 0),
                                    new_send(out, bytes, RIGHT, 0, false)};
        note("%zu bytes", bytes);
        OK(MPIS_Matchall(2, requests, NULL));
        OK(MPIS_Enqueue_startall(queue, 2, requests));
        enqueue_rounds(queue, &ring, 2);
        CHECK_CLASS(MPIS_Queue_wait(queue), MPI_ERR_TRUNCATE);
        OK(MPIS_Queue_wait(queue));
        CHECK_PAYLOAD(in, bytes / 2, LEFT);

        OK(MPIS_Enqueue_startall(queue, 2, requests));
        OK(MPIS_Enqueue_waitall(queue));
        CHECK_CLASS(MPIS_Waitall(2, requests, statuses), MPI_ERR_TRUNCATE);
        CHECK_CLASS(statuses[0].MPI_ERROR, MPI_ERR_TRUNCATE);
        CHECK_STATUS(&statuses[0], LEFT, 0, bytes / 2);
        CHECK_EQ(statuses[1].MPI_ERROR, MPI_SUCCESS);
        OK(MPIS_Queue_wait(queue));
        OK(MPIS_Request_freeall(2, requests));
        release(out);
        release(in);
    }
    close_ring(&ring, 10);
    OK(MPIS_Queue_free(&queue));
}

/* Rank 1 frees its end after one round, before or after rank 0 has started the next. */
CASE(a_start_fails_if_the_peer_has_freed_its_request, RANKS(2), FLINT_ONLY(NO_QUEUES)) {
    MPIS_Queue queue = new_queue();
    for (size_t bytes = 1; bytes <= MB; bytes *= 1024) EACH(end, 2) EACH(is_late, 2) {
        struct ring ring;
        atomic_int reached = 0;
        note("%zu bytes, end %d, late %d", bytes, end, is_late);
        match_ring(&ring, bytes, 0, false);
        enqueue_rounds(queue, &ring, 1);
        OK(MPIS_Queue_wait(queue));
        if (world_rank == 1 && !is_late) OK(MPIS_Request_freeall(2, ring.requests));
        MPI_Barrier(WORLD);
        if (world_rank == 0) OK(MPIS_Enqueue_start(queue, &ring.requests[end]));
        OK(MPIS_Queue_wait(queue));
        MPI_Barrier(WORLD);
        if (world_rank == 0) {
            OK(MPIS_Enqueue_waitall(queue));
            OK(MPIS_Enqueue_host(queue, increment, &reached));
            CHECK(says(MPIS_Queue_wait(queue), "freed"));
            CHECK_EQ(reached, 1);
            CHECK_BLANK(ring.in, bytes);
        }
        close_ring(&ring, 1);
    }
    OK(MPIS_Queue_free(&queue));
}
