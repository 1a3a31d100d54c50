/* Work that goes on while the caller is away, waits for something else, or has let go of it. */
#include "queues.h"

/* Rank 0 enqueues no wait, and leaves MPI until its peer is done. */
CASE(an_enqueued_start_needs_no_wait, RANKS(2), FLINT_ONLY(NO_QUEUES)) {
    enum { PAIRS = 2 * MB };
    struct lane lane = new_lane(WORLD);
    MPI_Datatype spread; /* which no peer can fetch by itself */
    MPI_Type_vector(PAIRS, 1, 2, MPI_BYTE, &spread);
    MPI_Type_commit(&spread);
    char *buffer = guarded(2 * PAIRS);
    EACH(sender, 2) {
        MPI_Request request;
        EACH(i, PAIRS) buffer[2 * i] = world_rank == sender ? i % 101 + sender : -1;
        if (world_rank == 0) {
            OK(sender == 0 ? MPIX_Isend_enqueue(buffer, 1, spread, 1, 0, lane.comm, &request)
                           : MPIX_Irecv_enqueue(buffer, 1, spread, 1, 0, lane.comm, &request));
            await("done-%d", sender);
            MPI_Wait(&request, MPI_STATUS_IGNORE);
        } else {
            OK(sender == 1 ? MPI_Send(buffer, 1, spread, 0, 0, lane.comm)
                           : MPI_Recv(buffer, 1, spread, 0, 0, lane.comm, MPI_STATUS_IGNORE));
            announce("done-%d", sender);
        }
        EACH(i, PAIRS) CHECK_EQ(buffer[2 * i], i % 101 + sender);
    }
    release(buffer);
    MPI_Type_free(&spread);
    free_lane(&lane);
}

static int send_to_self(MPIX_Async_thing thing) {
    MPI_Send(NULL, 0, MPI_BYTE, 0, 0, *(MPI_Comm *)MPIX_Async_get_state(thing));
    return MPIX_ASYNC_DONE;
}

/* The queue's thread is in the receive by the time of the wait, and it runs no hooks. */
CASE(a_wait_for_a_queue_runs_hooks, RANKS(1), FLINT_ONLY(NO_QUEUES)) {
    struct lane lane = new_lane(WORLD);
    MPIX_Stream hooked[] = {MPIX_STREAM_NULL, lane.stream};
    EACH(i, COUNT_OF(hooked)) {
        atomic_int passed = 0;
        OK(MPIX_Host_enqueue(lane.stream, increment, &passed));
        OK(MPIX_Recv_enqueue(NULL, 0, MPI_BYTE, 0, 0, lane.comm, MPI_STATUS_IGNORE));
        await_count(&passed, 1);
        sleep_ms(10);
        OK(MPIX_Async_start(send_to_self, &lane.comm, hooked[i]));
        OK(MPIX_Stream_synchronize(lane.stream));
    }
    free_lane(&lane);
}

/* MPI_Finalize would end the job if it heard of the failure too. */
CASE(a_freed_queue_reports_its_failure_once, RANKS(1), FLINT_ONLY(NO_QUEUES)) {
    char out[2] = {0}, in[1];
    atomic_int passed = 0;
    MPIS_Queue queue = new_queue();
    MPIS_Request requests[2] = {new_receive(in, 1, 0, 0), new_send(out, 2, 0, 0, false)};
    OK(MPIS_Matchall(2, requests, NULL));
    OK(MPIS_Enqueue_startall(queue, 2, requests));
    OK(MPIS_Enqueue_waitall(queue));
    OK(MPIS_Enqueue_host(queue, increment, &passed));
    OK(MPIS_Queue_free(&queue));
    await_count(&passed, 1);
    sleep_ms(100);
    CHECK_CLASS(MPIS_Wait(&requests[0], NULL), MPI_ERR_TRUNCATE);
    OK(MPIS_Request_freeall(2, requests));
}

/* A cost that grew with the starts so far would take this far beyond its time limit. */
CASE(host_functions_between_many_starts, RANKS(1), FLINT_ONLY(NO_QUEUES)) {
    enum { COUNT = 400000 };
    MPIS_Queue queue = new_queue();
    MPIS_Request *requests = malloc(COUNT * sizeof *requests);
    atomic_int calls = 0;
    EACH(i, COUNT) requests[i] = new_send(NULL, 0, MPI_PROC_NULL, 0, false);
    OK(MPIS_Matchall(COUNT, requests, NULL));
    EACH(i, COUNT) {
        OK(MPIS_Enqueue_host(queue, increment, &calls));
        OK(MPIS_Enqueue_start(queue, &requests[i]));
    }
    OK(MPIS_Queue_fence(queue));
    CHECK_EQ(calls, COUNT);
    OK(MPIS_Request_freeall(COUNT, requests));
    OK(MPIS_Queue_free(&queue));
    free(requests);
}

/* Sessions end with no barrier, so a process may leave while its peer is still at work. */
static MPI_Comm open_session(MPI_Session *session) {
    MPI_Group group;
    MPI_Comm comm;
    MPI_Session_init(NO_INFO, MPI_ERRORS_ARE_FATAL, session);
    MPI_Group_from_session_pset(*session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, "all", NO_INFO, MPI_ERRORS_ARE_FATAL, &comm);
    MPI_Group_free(&group);
    MPI_Comm_rank(comm, &world_rank);
    return comm;
}

static void dawdle(void *milliseconds) { sleep_ms((intptr_t)milliseconds); }

CASE(a_session_waits_for_a_freed_enqueued_send, OWN_INIT, RANKS(2), FLINT_ONLY(NO_QUEUES)) {
    MPI_Session session;
    MPI_Request request;
    MPI_Comm comm = open_session(&session);
    struct lane lane = new_lane(comm);
    void *buffer = world_rank == 0 ? payload(4 * MB, 1) : guarded(4 * MB);
    if (world_rank == 0) {
        OK(MPIX_Host_enqueue(lane.stream, dawdle, (void *)50));
        OK(MPIX_Isend_enqueue(buffer, 4 * MB, MPI_BYTE, 1, 0, lane.comm, &request));
        MPI_Request_free(&request);
    } else {
        sleep_ms(300);
        MPI_Recv(buffer, 4 * MB, MPI_BYTE, 0, 0, lane.comm, MPI_STATUS_IGNORE);
        CHECK_PAYLOAD(buffer, 4 * MB, 1);
    }
    free_lane(&lane);
    MPI_Comm_free(&comm);
    MPI_Session_finalize(&session);
    memset(buffer, 0, 4 * MB);
    release(buffer);
}

/* The sender runs into the end of the window, and so asks to hear of each start from then on. */
CASE(a_session_owes_no_credit_to_a_sender_that_has_left, OWN_INIT, RANKS(2), FLINT_ONLY(NO_QUEUES)) {
    enum { WINDOW = 32 * MB / (64 + sizeof(long)), BEYOND = 1000 };
    MPI_Session session;
    MPI_Request request;
    MPI_Comm comm = open_session(&session);
    long value;
    if (world_rank == 0) {
        MPI_Psend_init(&value, 1, 1, MPI_LONG, 1, 0, comm, NO_INFO, &request);
        EACH(round, WINDOW + BEYOND) {
            value = round;
            MPI_Start(&request);
            MPI_Pready(0, request);
            if (round == WINDOW) MPI_Send(NULL, 0, MPI_BYTE, 1, 0, comm);
            MPI_Wait(&request, MPI_STATUS_IGNORE);
        }
        MPI_Ssend(NULL, 0, MPI_BYTE, 1, 0, comm);
    } else {
        MPI_Precv_init(&value, 1, 1, MPI_LONG, 0, 0, comm, NO_INFO, &request);
        EACH(round, WINDOW + BEYOND) {
            if (round == 0 || round == 2 * BEYOND)
                MPI_Recv(NULL, 0, MPI_BYTE, 0, 0, comm, MPI_STATUS_IGNORE);
            if (round == 2 * BEYOND) await("left");
            MPI_Start(&request);
            MPI_Wait(&request, MPI_STATUS_IGNORE);
            CHECK_EQ(value, round);
        }
    }
    MPI_Request_free(&request);
    MPI_Comm_free(&comm);
    MPI_Session_finalize(&session);
    if (world_rank == 0) announce("left");
}

CASE(finalize_leaves_the_queues_of_an_open_session, OWN_INIT, RANKS(2), FLINT_ONLY(NO_QUEUES)) {
    MPI_Session session;
    MPI_Init(NULL, NULL);
    MPI_Comm comm = open_session(&session);
    struct lane lane = new_lane(comm);
    long value = 0;
    if (world_rank == 0) OK(MPIX_Recv_enqueue(&value, 1, MPI_LONG, 1, 0, lane.comm, MPI_STATUS_IGNORE));
    MPI_Finalize();
    if (world_rank == 1) {
        value = 7;
        MPI_Send(&value, 1, MPI_LONG, 0, 0, lane.comm);
    }
    OK(MPIX_Stream_synchronize(lane.stream));
    CHECK_EQ(value, 7);
    free_lane(&lane);
    MPI_Comm_free(&comm);
    MPI_Session_finalize(&session);
}
