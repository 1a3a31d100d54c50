/* Misuse of the enqueued calls, and their failures. */
#include "queues.h"

CASE(bad_enqueues_fail_at_once, RANKS(1), FLINT_ONLY(NO_QUEUES)) {
    int value = 0;
    atomic_int calls = 0;
    MPI_Request request = MPI_REQUEST_NULL, copy;
    MPI_Comm streamless[2] = {WORLD};
    return_errors();
    struct lane lane = new_lane(WORLD);
    MPIX_Stream_comm_create_multiplex(WORLD, 2, (MPIX_Stream[]){MPIX_STREAM_NULL, lane.stream},
                                      &streamless[1]);
    EACH(i, 2) {
        MPI_Comm comm = streamless[i];
        CHECK_CLASS(MPIX_Send_enqueue(&value, 1, MPI_INT, 0, 0, comm), MPI_ERR_OTHER);
        CHECK_CLASS(MPIX_Recv_enqueue(&value, 1, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE),
                    MPI_ERR_OTHER);
        CHECK_CLASS(MPIX_Isend_enqueue(&value, 1, MPI_INT, 0, 0, comm, &request), MPI_ERR_OTHER);
        CHECK_CLASS(MPIX_Irecv_enqueue(&value, 1, MPI_INT, 0, 0, comm, &request), MPI_ERR_OTHER);
        CHECK_CLASS(MPIX_Barrier_enqueue(comm), MPI_ERR_OTHER);
    }
    MPI_Comm_free(&streamless[1]);
    CHECK_CLASS(MPIX_Send_enqueue(&value, 1, MPI_INT, 1, 0, lane.comm), MPI_ERR_RANK);
    CHECK_CLASS(MPIX_Isend_enqueue(&value, 1, MPI_INT, 0, -7, lane.comm, &request), MPI_ERR_TAG);
    CHECK_CLASS(MPIX_Bcast_enqueue(&value, 1, MPI_INT, 1, lane.comm), MPI_ERR_ROOT);
    CHECK_CLASS(MPIX_Host_enqueue(lane.stream, NULL, NULL), MPI_ERR_ARG);
    CHECK(says(MPIX_Host_enqueue(MPIX_STREAM_NULL, increment, &calls), "MPIX_STREAM_NULL"));
    CHECK(says(MPIX_Stream_synchronize(MPIX_STREAM_NULL), "MPIX_STREAM_NULL"));

    MPI_Irecv(NULL, 0, MPI_INT, 0, 0, WORLD, &request);
    CHECK_CLASS(MPIX_Wait_enqueue(&request, MPI_STATUS_IGNORE), MPI_ERR_OTHER);
    MPI_Send(NULL, 0, MPI_INT, 0, 0, WORLD);
    OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
    MPI_Recv_init(&value, 1, MPI_INT, 0, 0, lane.comm, &request);
    CHECK_CLASS(MPIX_Wait_enqueue(&request, MPI_STATUS_IGNORE), MPI_ERR_REQUEST);
    OK(MPI_Request_free(&request));

    MPI_Irecv(&value, 1, MPI_INT, 0, 0, lane.comm, &request);
    OK(MPIX_Isend_enqueue(&world_size, 1, MPI_INT, 0, 0, lane.comm, &copy));
    MPI_Request consumed = copy;
    OK(MPIX_Wait_enqueue(&copy, MPI_STATUS_IGNORE));
    CHECK_CLASS(MPIX_Wait_enqueue(&consumed, MPI_STATUS_IGNORE), MPI_ERR_REQUEST);
    OK(MPIX_Wait_enqueue(&request, MPI_STATUS_IGNORE));
    OK(MPIX_Stream_synchronize(lane.stream));
    CHECK(value == 1 && calls == 0);

    MPIX_Stream stale = lane.stream;
    free_lane(&lane);
    CHECK(says(MPIX_Stream_synchronize(stale), "freed"));
}

static void enqueue_truncation(struct lane lane, size_t bytes, void *out, void *in,
                               MPI_Status *status) {
    MPI_Request request;
    OK(MPIX_Isend_enqueue(out, bytes, MPI_BYTE, RIGHT, 0, lane.comm, &request));
    OK(MPIX_Recv_enqueue(in, bytes / 2, MPI_BYTE, LEFT, 0, lane.comm, status));
    OK(MPIX_Wait_enqueue(&request, MPI_STATUS_IGNORE));
}

CASE(an_enqueued_failure_reaches_the_next_wait, RANKS(1, 2), FLINT_ONLY(NO_QUEUES)) {
    return_errors();
    struct lane lane = new_lane(WORLD);
    void *out = payload(2 * MB, world_rank);
    for (size_t bytes = 2; bytes <= 2 * MB; bytes *= 32) {
        atomic_int reached = 0;
        void *in = guarded(bytes / 2);
        MPI_Status status;
        MPI_Request request;
        note("%zu bytes", bytes);
        enqueue_truncation(lane, bytes, out, in, &status);
        OK(MPIX_Host_enqueue(lane.stream, increment, &reached));
        CHECK_CLASS(MPIX_Stream_synchronize(lane.stream), MPI_ERR_TRUNCATE);
        CHECK_CLASS(status.MPI_ERROR, MPI_ERR_TRUNCATE);
        CHECK_STATUS(&status, LEFT, 0, bytes / 2);
        CHECK_PAYLOAD(in, bytes / 2, LEFT);
        CHECK_EQ(reached, 1);
        OK(MPIX_Stream_synchronize(lane.stream));

        enqueue_truncation(lane, bytes, out, in, MPI_STATUS_IGNORE);
        OK(MPIX_Isend_enqueue(NULL, 0, MPI_BYTE, MPI_PROC_NULL, 0, lane.comm, &request));
        CHECK_CLASS(MPI_Wait(&request, MPI_STATUS_IGNORE), MPI_ERR_TRUNCATE);
        OK(MPIX_Stream_synchronize(lane.stream));
        release(in);
    }
    release(out);
    free_lane(&lane);
}

CASE(a_failure_is_left_to_finalize, DRIVEN) {
    struct lane lane = new_lane(WORLD);
    enqueue_truncation(lane, 2, payload(2, 0), guarded(1), MPI_STATUS_IGNORE);
    free_lane(&lane);
}
