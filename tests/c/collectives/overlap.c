/* Many collectives at once. */
#include <pthread.h>

#include "call.h"

/* Mostly small, and now and then beyond one slot. */
static struct trial any_trial(uint64_t *state, enum form form, MPI_Comm comm) {
    const int lengths[] = {0, 1, 1, 2, 10, 13, 30, 250, 1030, 1030, 9000};
    enum collective it;
    do it = next_random(state) % COLLECTIVES;
    while (!offers(comm, it));
    return random_trial(state, it, form, lengths[next_random(state) % COUNT_OF(lengths)]);
}

static void shuffle(struct call **calls, int count, uint64_t *state) {
    for (int i = count - 1; i > 0; i--) {
        int other = next_random(state) % (i + 1);
        struct call *moved = calls[i];
        calls[i] = calls[other];
        calls[other] = moved;
    }
}

static void pass_round_the_ring(MPI_Comm comm, int value) {
    int got, left, right;
    MPI_Cart_shift(comm, 0, 1, &left, &right);
    MPI_Sendrecv(&value, 1, MPI_INT, right, 0, &got, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm,
                 MPI_STATUS_IGNORE);
    CHECK_EQ(got, value);
}

enum { OUTSTANDING = 100 };

static void overlap(MPI_Comm *comms, int comm_count, uint64_t *state) {
    struct call *calls[OUTSTANDING];
    uint64_t own = next_random(state) + world_rank;
    for (int i = 0; i < OUTSTANDING; i++) {
        MPI_Comm comm = comms[next_random(state) % comm_count];
        begin(calls[i] = prepare(any_trial(state, i % 8 ? NONBLOCKING : PERSISTENT, comm), comm));
        /* The early ones pile up first. */
        if (i > OUTSTANDING / 2 && i % 7 == 0) run_trial(any_trial(state, BLOCKING, comm), comm);
        if (i > OUTSTANDING / 2 && i % 11 == 0) pass_round_the_ring(comms[0], i);
    }
    shuffle(calls, OUTSTANDING, &own);
    for (int i = 0; i < OUTSTANDING; i++) {
        for (int done = i % 3; !done;) MPI_Test(&calls[i]->request, &done, MPI_STATUS_IGNORE);
        finish(calls[i]);
        discard(calls[i]);
    }
}

CASE(outstanding_calls_complete_in_any_order, RANKS(2, 3, 5)) {
    MPI_Comm comms[] = {new_ring(), WORLD, new_ring(), new_intercomm(1)};
    uint64_t state = world_size;
    for (int round = 0; round < (long_run ? 30 : 1); round++) {
        overlap(comms, 1, &state);
        overlap(comms, COUNT_OF(comms), &state);
    }
    for (int i = 0; i < COUNT_OF(comms); i++)
        if (comms[i] != WORLD) MPI_Comm_free(&comms[i]);
}

CASE(each_rank_takes_communicators_in_its_own_order, RANKS(2, 3)) {
    enum { COMMS = 40 };
    struct call *calls[COMMS];
    uint64_t state = 0, own = world_rank;
    for (int i = 0; i < COMMS; i++) {
        MPI_Comm ring = new_ring();
        calls[i] = prepare(any_trial(&state, NONBLOCKING, ring), ring);
    }
    for (int round = 0; round < 3; round++) {
        shuffle(calls, COMMS, &own);
        for (int i = 0; i < COMMS; i++) begin(calls[i]);
        for (int i = 0; i < COMMS; i++) finish(calls[i]);
    }
    for (int i = 0; i < COMMS; i++) {
        MPI_Comm_free(&calls[i]->comm);
        discard(calls[i]);
    }
}

CASE(persistent_calls_start_in_any_order, RANKS(2, 3, 5),
     FLINT_ONLY("MPICH matches them in the order of their starts")) {
    enum { REQUESTS = 60 };
    struct call *calls[REQUESTS];
    MPI_Comm ring = new_ring();
    uint64_t state = world_size, own = world_rank;
    for (int i = 0; i < REQUESTS; i++)
        calls[i] = prepare(any_trial(&state, PERSISTENT, ring), ring);
    for (int round = 0; round < (long_run ? 100 : 6); round++) {
        MPI_Request requests[REQUESTS];
        bool together = (round + world_rank) % 3 == 0;
        shuffle(calls, REQUESTS, &own);
        for (int i = 0; i < REQUESTS; i++) {
            requests[i] = calls[i]->request;
            together ? write_data(calls[i]) : begin(calls[i]);
        }
        if (together) MPI_Startall(REQUESTS, requests);
        run_trial(any_trial(&state, BLOCKING, ring), ring);
        shuffle(calls, REQUESTS, &own);
        for (int i = 0; i < REQUESTS; i++) finish(calls[i]);
    }
    for (int i = 0; i < REQUESTS; i++) discard(calls[i]);
    MPI_Comm_free(&ring);
}

static void never_called(void *in, void *inout, int *count, MPI_Datatype *type) {
    (void)in, (void)inout, (void)count, (void)type;
    FAIL("a pending reduction used a newer operation");
}

/* New objects then take the places of any that were freed too soon. */
static void outlive_handles(struct trial trial) {
    MPI_Comm ring = new_ring();
    struct call *call = prepare(trial, ring);
    if (trial.form == NONBLOCKING) begin(call);
    free_handles(call);
    MPI_Comm_free(&ring);
    MPI_Op op;
    MPI_Op_create(never_called, true, &op);
    struct row other = new_row(TEN_SPREAD_WORDS, MPI_UNSIGNED, 10, 0);
    if (trial.form == PERSISTENT) begin(call);
    ring = new_ring();
    MPI_Barrier(ring);
    finish(call);
    discard(call);
    free_row(&other);
    MPI_Op_free(&op);
    MPI_Comm_free(&ring);
}

CASE(a_request_outlives_its_handles, RANKS(2, 3)) {
    uint64_t state = 0;
    EACH_COLLECTIVE(it)
        for (enum form form = NONBLOCKING; form < FORMS; form++)
            for (int length = 10; length <= 10000; length *= 1000) {
                struct trial trial = random_trial(&state, it, form, length);
                trial.layout = TEN_WORDS;
                trial.operation = COMPOSITION;
                outlive_handles(trial);
            }
}

struct worker {
    pthread_t thread;
    MPI_Comm comm;
    uint64_t state;
};

static void *work(void *argument) {
    struct worker *worker = argument;
    for (int i = 0; i < (long_run ? 5000 : on_flint ? 150 : 10); i++)
        run_trial(any_trial(&worker->state, i % FORMS, worker->comm), worker->comm);
    MPI_Comm_free(&worker->comm);
    return NULL;
}

CASE(threads_have_their_own_communicators, RANKS(2, 3), THREADS(MPI_THREAD_MULTIPLE)) {
    struct worker workers[4];
    for (int i = 0; i < COUNT_OF(workers); i++)
        workers[i] = (struct worker){.comm = i ? new_ring() : new_intercomm(1), .state = i};
    for (int i = 0; i < COUNT_OF(workers); i++)
        CHECK_EQ(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    for (int i = 0; i < COUNT_OF(workers); i++) CHECK_EQ(pthread_join(workers[i].thread, NULL), 0);
}
