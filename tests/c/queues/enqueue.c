/* The MPIX calls that are enqueued on a stream. */
#include <pthread.h>

#include "queues.h"

enum way { HOLDING, WAITED, ALL_WAITED, WAYS };

/* One round of the ring. The ways differ in which calls hold the queue. */
static void enqueue_round(struct lane lane, struct ring *ring, enum way way, bool large,
                          MPI_Status *status) {
    MPI_Request requests[3] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL, MPI_REQUEST_NULL};
#define OUT ring->out, ring->bytes, MPI_BYTE, RIGHT, ring->tag, lane.comm
#define IN ring->in, ring->bytes, MPI_BYTE, LEFT, ring->tag, lane.comm
#define EITHER(call, ...) OK(large ? call##_c(__VA_ARGS__) : call(__VA_ARGS__))
    OK(MPIX_Host_enqueue(lane.stream, produce, ring));
    if (way == HOLDING) {
        EITHER(MPIX_Isend_enqueue, OUT, &requests[0]);
        EITHER(MPIX_Recv_enqueue, IN, status);
        OK(MPIX_Wait_enqueue(&requests[0], MPI_STATUS_IGNORE));
    } else if (way == WAITED) {
        EITHER(MPIX_Irecv_enqueue, IN, &requests[0]);
        EITHER(MPIX_Send_enqueue, OUT);
        OK(MPIX_Wait_enqueue(&requests[0], status));
    } else {
        EITHER(MPIX_Irecv_enqueue, IN, &requests[0]);
        EITHER(MPIX_Isend_enqueue, OUT, &requests[2]);
        OK(MPIX_Waitall_enqueue(3, requests, status));
    }
    EACH(i, 3) CHECK(requests[i] == MPI_REQUEST_NULL);
    OK(MPIX_Host_enqueue(lane.stream, consume, ring));
}

CASE(enqueued_messages_of_every_size, RANKS(1, 2, 3), FLINT_ONLY(NO_QUEUES)) {
    struct lane lane = new_lane(WORLD);
    EACH_SIZE(bytes, 4 * MB + 1) {
        struct ring ring;
        MPI_Status statuses[WAYS][3];
        note("%zu bytes", bytes);
        memset(statuses, BLANK, sizeof statuses);
        open_ring(&ring, bytes, 5);
        EACH(way, WAYS) enqueue_round(lane, &ring, way, bytes % 2, statuses[way]);
        OK(MPIX_Stream_synchronize(lane.stream));
        EACH(way, WAYS) {
            CHECK_STATUS(statuses[way], LEFT, 5, bytes);
            CHECK_EQ(statuses[way]->MPI_ERROR, MPI_SUCCESS);
        }
        CHECK_STATUS(&statuses[ALL_WAITED][1], MPI_ANY_SOURCE, MPI_ANY_TAG, 0);
        close_ring(&ring, WAYS);
    }
    free_lane(&lane);
}

/* The handles are freed too before anything runs, and the caller then stays outside MPI. */
CASE(enqueued_calls_never_block_and_outlive_their_handles, RANKS(1, 2), FLINT_ONLY(NO_QUEUES)) {
    enum { ROUNDS = 10000 };
    atomic_int gate = 0, done = 0;
    int sum = 0, matrix[3][2] = {{1, 2}, {3, 4}, {5, 6}}, column[3] = {0};
    struct ring ring;
    struct lane lane = new_lane(WORLD);
    MPI_Datatype type;
    MPI_Type_vector(3, 1, 2, MPI_INT, &type);
    MPI_Type_commit(&type);
    open_ring(&ring, 24, 0);
    OK(MPIX_Host_enqueue(lane.stream, hold, &gate));
    EACH(round, ROUNDS) enqueue_round(lane, &ring, round % WAYS, false, MPI_STATUSES_IGNORE);
    OK(MPIX_Allreduce_enqueue(&world_size, &sum, 1, MPI_INT, MPI_SUM, lane.comm));
    OK(MPIX_Send_enqueue(&matrix[0][1], 1, type, RIGHT, 1, lane.comm));
    OK(MPIX_Recv_enqueue(column, 3, MPI_INT, LEFT, 1, lane.comm, MPI_STATUS_IGNORE));
    OK(MPIX_Host_enqueue(lane.stream, increment, &done));
    MPI_Type_free(&type);
    free_lane(&lane);
    CHECK_EQ(ring.produced, 0);
    gate = 1;
    await_count(&done, 1);
    CHECK(sum == world_size * world_size && column[0] == 2 && column[1] == 4 && column[2] == 6);
    close_ring(&ring, ROUNDS);
}

CASE(finalize_drains_the_streams, OWN_INIT, RANKS(2), FLINT_ONLY(NO_QUEUES)) {
    struct ring ring;
    start_mpi(MPI_THREAD_SINGLE);
    struct lane lane = new_lane(WORLD);
    open_ring(&ring, MB, 0);
    if (world_rank == 1) sleep_ms(50);
    EACH(round, 9) enqueue_round(lane, &ring, round % WAYS, false, MPI_STATUSES_IGNORE);
    if (world_rank == 0) free_lane(&lane);
    MPI_Finalize();
    CHECK_EQ(ring.consumed, 9);
}

/* Rank 1 has no stream, and uses ordinary calls. */
CASE(enqueued_and_ordinary_calls_match_in_order, RANKS(2), FLINT_ONLY(NO_QUEUES)) {
    enum { MESSAGES = 100 };
    int values[MESSAGES];
    MPI_Status statuses[MESSAGES], nothing;
    MPI_Comm comm;
    MPIX_Stream stream = MPIX_STREAM_NULL;
    if (world_rank == 0) MPIX_Stream_create(NO_INFO, &stream);
    MPIX_Stream_comm_create(WORLD, stream, &comm);
    EACH(i, MESSAGES) {
        values[i] = world_rank == 0 ? i : -1;
        if (world_rank == 0) {
            MPIX_Send_enqueue(&values[i], 1, MPI_INT, 1, 0, comm);
            MPIX_Recv_enqueue(&values[i], 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm,
                              &statuses[i]);
        } else {
            MPI_Recv(&values[i], 1, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
            values[i] *= 3;
            MPI_Send(&values[i], 1, MPI_INT, 0, i, comm);
        }
    }
    if (world_rank == 0) {
        MPIX_Send_enqueue(values, 1, MPI_INT, MPI_PROC_NULL, 0, comm);
        MPIX_Recv_enqueue(values, 1, MPI_INT, MPI_PROC_NULL, 0, comm, &nothing);
        MPIX_Stream_synchronize(stream);
        EACH(i, MESSAGES) CHECK_STATUS(&statuses[i], 1, i, sizeof(int));
        CHECK_STATUS(&nothing, MPI_PROC_NULL, MPI_ANY_TAG, 0);
    }
    EACH(i, MESSAGES) CHECK_EQ(values[i], 3 * i);
    MPI_Comm_free(&comm);
    if (world_rank == 0) MPIX_Stream_free(&stream);
}

CASE(ordinary_waits_complete_enqueued_requests, RANKS(1, 2), FLINT_ONLY(NO_QUEUES)) {
    enum { WAIT, WAITALL, WAITANY, TESTALL, FREE, ENDINGS };
    struct lane lane = new_lane(WORLD);
    for (size_t bytes = 1; bytes <= MB; bytes *= 1024) EACH(ending, ENDINGS) {
        atomic_int gate = 0;
        int flag, index;
        struct ring ring;
        MPI_Request requests[2];
        MPI_Status statuses[2], status;
        note("%zu bytes, ending %d", bytes, ending);
        open_ring(&ring, bytes, 4);
        MPIX_Host_enqueue(lane.stream, hold, &gate);
        MPIX_Host_enqueue(lane.stream, produce, &ring);
        MPIX_Irecv_enqueue(ring.in, bytes, MPI_BYTE, LEFT, 4, lane.comm, &requests[0]);
        MPIX_Isend_enqueue(ring.out, bytes, MPI_BYTE, RIGHT, 4, lane.comm, &requests[1]);
        MPI_Testany(2, requests, &index, &flag, &status);
        CHECK(!flag);
        if (ending == FREE) MPI_Request_free(&requests[1]);
        gate = 1;
        if (ending == WAIT || ending == FREE) EACH(i, 2) MPI_Wait(&requests[i], &statuses[i]);
        if (ending == WAITALL) MPI_Waitall(2, requests, statuses);
        if (ending == TESTALL) do MPI_Testall(2, requests, &flag, statuses); while (!flag);
        if (ending == WAITANY) EACH(i, 2) {
            MPI_Waitany(2, requests, &index, &status);
            statuses[index] = status;
        }
        CHECK(requests[0] == MPI_REQUEST_NULL && requests[1] == MPI_REQUEST_NULL);
        CHECK_STATUS(&statuses[0], LEFT, 4, bytes);
        if (ending == FREE) MPI_Barrier(WORLD);
        consume(&ring);
        close_ring(&ring, 1);
    }
    free_lane(&lane);
}

/* The peer sends only after barriers that follow the receive, one enqueued and one not. */
CASE(an_enqueued_irecv_does_not_hold_the_stream, RANKS(2), FLINT_ONLY(NO_QUEUES)) {
    int value = 7 * world_rank;
    struct lane lane = new_lane(WORLD);
    MPI_Request request;
    if (world_rank == 0) MPIX_Irecv_enqueue(&value, 1, MPI_INT, 1, 0, lane.comm, &request);
    MPIX_Barrier_enqueue(lane.comm);
    MPIX_Stream_synchronize(lane.stream);
    MPI_Barrier(lane.comm);
    if (world_rank == 0) MPIX_Wait_enqueue(&request, MPI_STATUS_IGNORE);
    else MPIX_Send_enqueue(&value, 1, MPI_INT, 0, 0, lane.comm);
    MPIX_Stream_synchronize(lane.stream);
    CHECK_EQ(value, 7);
    free_lane(&lane);
}

/* Rank 0 reaches the enqueued collective before the direct one, and the others after it. */
CASE(enqueued_collectives_have_their_own_sequence, RANKS(2, 3), FLINT_ONLY(NO_QUEUES)) {
    struct lane lane = new_lane(WORLD);
    EACH(round, 50) {
        int one = 1, enqueued, direct;
        if (world_rank == 0) MPIX_Allreduce_enqueue(&one, &enqueued, 1, MPI_INT, MPI_SUM, lane.comm);
        if (world_rank == 0 && round % 10 == 0) sleep_ms(3);
        MPI_Allreduce(&round, &direct, 1, MPI_INT, MPI_SUM, lane.comm);
        if (world_rank != 0) MPIX_Allreduce_enqueue(&one, &enqueued, 1, MPI_INT, MPI_SUM, lane.comm);
        MPIX_Stream_synchronize(lane.stream);
        CHECK(enqueued == world_size && direct == round * world_size);
    }
    free_lane(&lane);
}

/* The ranks list their streams in different orders, and each enqueues on its first. */
CASE(a_multiplex_communicator_enqueues_on_stream_zero, RANKS(3), FLINT_ONLY(NO_QUEUES)) {
    atomic_int gate = 0;
    struct ring ring;
    struct lane lane;
    MPIX_Stream streams[3];
    EACH(i, 3) MPIX_Stream_create(NO_INFO, &streams[(i + world_rank) % 3]);
    MPIX_Stream_comm_create_multiplex(WORLD, 3, streams, &lane.comm);
    lane.stream = streams[0];
    EACH(i, 2) MPIX_Host_enqueue(streams[1 + i], hold, &gate);
    open_ring(&ring, 100, 0);
    EACH(way, WAYS) enqueue_round(lane, &ring, way, false, MPI_STATUSES_IGNORE);
    MPIX_Stream_synchronize(lane.stream);
    close_ring(&ring, WAYS);
    gate = 1;
    MPI_Comm_free(&lane.comm);
    EACH(i, 3) {
        MPIX_Stream_synchronize(streams[i]);
        MPIX_Stream_free(&streams[i]);
    }
}

static void *work(void *argument) {
    struct lane *lane = argument;
    struct ring ring;
    open_ring(&ring, 3000, 0);
    EACH(round, 300) {
        enqueue_round(*lane, &ring, round % WAYS, false, MPI_STATUSES_IGNORE);
        MPIX_Barrier_enqueue(lane->comm);
        if (round % 10 == 9) MPIX_Stream_synchronize(lane->stream);
    }
    close_ring(&ring, 300);
    return NULL;
}

CASE(threads_enqueue_on_their_own_streams, RANKS(2), THREADS(MPI_THREAD_MULTIPLE),
     FLINT_ONLY(NO_QUEUES)) {
    pthread_t threads[3];
    struct lane lanes[3];
    EACH(i, 3) lanes[i] = new_lane(WORLD);
    EACH(i, 3) CHECK_EQ(pthread_create(&threads[i], NULL, work, &lanes[i]), 0);
    EACH(i, 3) pthread_join(threads[i], NULL);
    EACH(i, 3) free_lane(&lanes[i]);
}

/* As in a solver's loop. Whatever an iteration left behind would make the later ones slower. */
CASE(enqueued_iterations_leak_nothing, RANKS(2), FLINT_ONLY(NO_QUEUES)) {
    size_t before = 0;
    struct ring ring;
    struct lane lane = new_lane(WORLD);
    open_ring(&ring, 8, 0);
    EACH(round, 50000) {
        int sum = round;
        if (round == 10000) before = memory_use("RssAnon");
        enqueue_round(lane, &ring, round % WAYS, false, MPI_STATUSES_IGNORE);
        MPIX_Allreduce_enqueue(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, lane.comm);
        MPIX_Stream_synchronize(lane.stream);
        CHECK_EQ(sum, round * world_size);
    }
    note("%zu bytes, then %zu", before, memory_use("RssAnon"));
    CHECK(memory_use("RssAnon") < before + 512 * KB);
    close_ring(&ring, 50000);
    free_lane(&lane);
}
