/* Every collective in the two forms that a queue runs. Host functions write and check the data. */
#include "call.h"

#ifdef FLINT_VERSION

enum { ROUNDS = 3 };
static const int LENGTHS[] = {0, 1, 13, 1030, 8200, 100010};

static MPIX_Stream stream;
static MPIS_Queue queue;
static uint64_t state;

static void write_round(void *call) { write_data(call); }
static void check_round(void *call) { check_data(call); }

static void enqueue_round(struct call *call) {
    if (call->trial.form == ENQUEUED) {
        MPIX_Host_enqueue(stream, write_round, call);
        invoke(call);
        MPIX_Host_enqueue(stream, check_round, call);
        return;
    }
    CHECK_EQ(MPIS_Enqueue_host(queue, write_round, call), MPIS_SUCCESS);
    CHECK_EQ(MPIS_Enqueue_start(queue, &call->matched), MPIS_SUCCESS);
    CHECK_EQ(MPIS_Enqueue_waitall(queue), MPIS_SUCCESS);
    CHECK_EQ(MPIS_Enqueue_host(queue, check_round, call), MPIS_SUCCESS);
}

/* What the call named is freed or overwritten before the wait, and mostly before it runs. */
static void run_queued(struct trial trial, MPI_Comm comm) {
    struct call *call = prepare(trial, comm);
    if (trial.form == MATCHED) CHECK_EQ(invoke(call), MPIS_SUCCESS);
    for (int round = 0; round < ROUNDS; round++) enqueue_round(call);
    CHECK_EQ(MPIS_Request_free(&call->matched), MPIS_SUCCESS);
    memset(call->receive.counts, BLANK, sizeof call->receive.counts);
    memset(call->send.places_c, BLANK, sizeof call->send.places_c);
    free_handles(call);
    MPIX_Stream_synchronize(stream);
    CHECK_EQ(MPIS_Queue_wait(queue), MPIS_SUCCESS);
    CHECK_EQ(call->round, ROUNDS);
    discard(call);
}

static void sweep_and_free(MPI_Comm parent) {
    MPI_Comm comm;
    MPIX_Stream_create(MPI_INFO_NULL, &stream);
    MPIX_Stream_comm_create(parent, stream, &comm);
    CHECK_EQ(MPIS_Queue_init(&queue, THREAD, NULL), MPIS_SUCCESS);
    state = world_size;
    EACH_COLLECTIVE(it) {
        CHECK_EQ(offers(comm, it), offers(parent, it));
        for (int i = 0; offers(comm, it) && i < COUNT_OF(LENGTHS); i++) {
            run_queued(random_trial(&state, it, ENQUEUED, LENGTHS[i]), comm);
            run_queued(random_trial(&state, it, MATCHED, LENGTHS[i]), i % 2 ? comm : parent);
        }
    }
    CHECK_EQ(MPIS_Queue_free(&queue), MPIS_SUCCESS);
    MPI_Comm_free(&comm);
    MPI_Comm_free(&parent);
    MPIX_Stream_free(&stream);
}

CASE(every_collective_in_a_queue, RANKS(1, 2, 3, 5), FLINT_ONLY("MPICH has no CPU queues")) {
    sweep_and_free(new_ring());
}

CASE(intercommunicators_in_a_queue, RANKS(3), FLINT_ONLY("MPICH has no CPU queues")) {
    sweep_and_free(new_intercomm(1));
}

/* One waitall covers all collectives, which each rank starts in an order of its own. */
CASE(matched_collectives_start_in_any_order, RANKS(2, 3), FLINT_ONLY("MPICH has no MPIS calls")) {
    struct call *calls[COLLECTIVES];
    MPI_Comm ring = new_ring();
    CHECK_EQ(MPIS_Queue_init(&queue, THREAD, NULL), MPIS_SUCCESS);
    EACH_COLLECTIVE(it) {
        calls[it] = prepare(random_trial(&state, it, MATCHED, LENGTHS[1 + it % 4]), ring);
        CHECK_EQ(invoke(calls[it]), MPIS_SUCCESS);
    }
    for (int round = 0; round < ROUNDS; round++) {
        EACH_COLLECTIVE(it) {
            struct call *call = calls[(it + 7 * (round + 1) * world_rank) % COLLECTIVES];
            write_data(call);
            CHECK_EQ(MPIS_Enqueue_start(queue, &call->matched), MPIS_SUCCESS);
        }
        CHECK_EQ(MPIS_Queue_fence(queue), MPIS_SUCCESS);
        EACH_COLLECTIVE(it) check_data(calls[it]);
    }
    EACH_COLLECTIVE(it) {
        CHECK_EQ(MPIS_Request_free(&calls[it]->matched), MPIS_SUCCESS);
        discard(calls[it]);
    }
    CHECK_EQ(MPIS_Queue_free(&queue), MPIS_SUCCESS);
    MPI_Comm_free(&ring);
}

#endif
