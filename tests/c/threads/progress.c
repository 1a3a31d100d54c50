/* Hooks, polled generalised requests and progress threads. */
#include "threads.h"

#include <stdatomic.h>
#include <sys/resource.h>

struct countdown {
    atomic_int left;
    /* Started when this one ends. */
    struct countdown *next;
    MPIX_Stream stream;
    MPI_Request request;
    int queries, frees;
};

static int count_down(MPIX_Async_thing thing) {
    struct countdown *state = MPIX_Async_get_state(thing);
    CHECK(state->left > 0);
    if (state->left == 1 && state->next)
        MPIX_Async_spawn(thing, count_down, state->next, state->stream);
    return --state->left == 0 ? MPIX_ASYNC_DONE : MPIX_ASYNC_NOPROGRESS;
}

CASE(a_hook_runs_until_it_is_done_and_may_spawn, RANKS(1)) {
    struct countdown second = {.left = 3},
                     first = {.left = 5, .next = &second, .stream = MPIX_STREAM_NULL};
    MPIX_Async_start(count_down, &first, MPIX_STREAM_NULL);
    CHECK_EQ(first.left, 5);
    MPIX_Stream_progress(MPIX_STREAM_NULL);
    CHECK(first.left < 5);
    EACH(i, 20) MPIX_Stream_progress(MPIX_STREAM_NULL);
    CHECK(first.left == 0 && second.left == 0);
}

CASE(only_its_own_progress_runs_a_streams_hook, RANKS(1), OWN_INIT,
     FLINT_ONLY("MPICH needs a variable for streams")) {
    start_mpi(MPI_THREAD_SINGLE);
    struct countdown state = {.left = 2};
    MPIX_Stream stream, later;
    MPIX_Stream_create(MPI_INFO_NULL, &stream);
    MPIX_Async_start(count_down, &state, stream);
    EACH(i, 1000) MPIX_Stream_progress(MPIX_STREAM_NULL);
    CHECK_EQ(state.left, 2);
    MPIX_Stream_progress(stream);
    CHECK_EQ(state.left, 1);
    MPIX_Stream_free(&stream);
    MPIX_Stream_create(MPI_INFO_NULL, &later);
    MPIX_Stream_progress(later);
    CHECK_EQ(state.left, 1);
    MPIX_Stream_free(&later);

    /* This runs it to its end. */
    MPI_Finalize();
    CHECK_EQ(state.left, 0);
}

/* Answers rank 1's question, but only after the waiter beside it would have gone to sleep. */
static int answer_late(MPIX_Async_thing thing) {
    static double start;
    MPI_Request *question = MPIX_Async_get_state(thing);
    if (start == 0) start = MPI_Wtime();
    if (!MPIX_Request_is_complete(*question) || MPI_Wtime() - start < 0.05)
        return MPIX_ASYNC_NOPROGRESS;
    MPI_Wait(question, MPI_STATUS_IGNORE);
    MPI_Send(NULL, 0, MPI_BYTE, 1, 2, WORLD);
    return MPIX_ASYNC_DONE;
}

CASE(a_blocking_call_runs_hooks_that_communicate, RANKS(2)) {
    if (world_rank == 1) {
        MPI_Sendrecv(NULL, 0, MPI_BYTE, 0, 1, NULL, 0, MPI_BYTE, 0, 2, WORLD, MPI_STATUS_IGNORE);
        signal_to(0);
        return;
    }
    MPI_Request question;
    MPI_Irecv(NULL, 0, MPI_BYTE, 1, 1, WORLD, &question);
    MPIX_Async_start(answer_late, &question, MPIX_STREAM_NULL);
    signal_from(1);
    CHECK(question == MPI_REQUEST_NULL);
}

CASE(asking_for_completion_makes_no_progress, RANKS(2), FLINT_ONLY("MPICH takes no null request")) {
    MPI_Request request = MPI_REQUEST_NULL;
    CHECK(MPIX_Request_is_complete(request));
    bool arrives_at_once = world_is_one_host();
    if (world_rank == 1) {
        await("posted");
        MPI_Send(NULL, 0, MPI_BYTE, 0, 0, WORLD);
        announce("sent");
        return;
    }
    MPI_Irecv(NULL, 0, MPI_BYTE, 1, 0, WORLD, &request);
    announce("posted");
    await("sent");
    EACH(i, 1000) CHECK(!MPIX_Request_is_complete(request));
    do MPIX_Stream_progress(MPIX_STREAM_NULL);
    while (!arrives_at_once && !MPIX_Request_is_complete(request));
    CHECK(MPIX_Request_is_complete(request));
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static int query(void *state, MPI_Status *status) {
    ((struct countdown *)state)->queries++;
    status->MPI_TAG = 77;
    MPI_Status_set_cancelled(status, false);
    return MPI_Status_set_elements(status, MPI_BYTE, 0);
}

static int count_free(void *state) { return ((struct countdown *)state)->frees++; }

static int ignore_cancel(void *state, int is_complete) {
    return (void)state, (void)is_complete, MPI_SUCCESS;
}

static int poll_request(void *argument, MPI_Status *status) {
    struct countdown *state = argument;
    (void)status;
    if (state->left < 0) return MPI_ERR_IO;
    return state->left > 0 && --state->left == 0 ? MPI_Grequest_complete(state->request)
                                                 : MPI_SUCCESS;
}

static int wait_for_requests(int count, void **states, double limit, MPI_Status *status) {
    (void)limit;
    EACH(i, count)
        while (((struct countdown *)states[i])->left > 0) poll_request(states[i], status);
    return MPI_SUCCESS;
}

CASE(every_wait_and_test_polls_a_generalised_request, RANKS(1)) {
    MPIX_Grequest_class class;
    MPIX_Grequest_class_create(query, count_free, ignore_cancel, poll_request, wait_for_requests,
                               &class);
    EACH(call, 8) {
        note("call %d", call);
        struct countdown state = {.left = 3000};
        if (call % 2) MPIX_Grequest_class_allocate(class, &state, &state.request);
        else
            MPIX_Grequest_start(query, count_free, ignore_cancel, poll_request, wait_for_requests,
                                &state, &state.request);
        int before = state.left, done = false, index;
        MPIX_Stream_progress(MPIX_STREAM_NULL);
        CHECK(state.left == before && !MPIX_Request_is_complete(state.request));

        MPI_Request requests[2] = {state.request, MPI_REQUEST_NULL};
        MPI_Status statuses[2];
        int indices[2];
        if (call == 0) MPI_Wait(requests, statuses);
        if (call == 1) MPI_Waitall(2, requests, statuses);
        if (call == 2) MPI_Waitany(2, requests, &index, statuses);
        if (call == 3) MPI_Waitsome(2, requests, &done, indices, statuses);
        while (call == 4 && !done) MPI_Test(requests, &done, statuses);
        while (call == 5 && !done) MPI_Testall(2, requests, &done, statuses);
        while (call == 6 && !done) MPI_Testany(2, requests, &index, &done, statuses);
        while (call == 7 && !done) MPI_Testsome(2, requests, &done, indices, statuses);
        CHECK(requests[0] == MPI_REQUEST_NULL && statuses[0].MPI_TAG == 77);
        CHECK(state.left == 0 && state.queries > 0 && state.frees == 1);
    }
}

CASE(progress_calls_report_errors, RANKS(1), FLINT_ONLY("MPICH checks less")) {
    return_errors();
    struct countdown state = {.left = -1};
    MPIX_Stream stream, stale;
    MPI_Request request;
    int done;
    MPIX_Stream_create(MPI_INFO_NULL, &stream);
    stale = stream;
    MPIX_Stream_free(&stream);
    CHECK_CLASS(MPIX_Stream_progress(stale), MPIX_ERR_STREAM);
    CHECK_CLASS(MPIX_Start_progress_thread(stale), MPIX_ERR_STREAM);
    CHECK_CLASS(MPIX_Stop_progress_thread(stale), MPIX_ERR_STREAM);
    CHECK_CLASS(MPIX_Async_start(count_down, &state, stale), MPIX_ERR_STREAM);
    CHECK_CLASS(MPIX_Async_start(NULL, &state, MPIX_STREAM_NULL), MPI_ERR_ARG);
    CHECK_CLASS(MPIX_Grequest_class_allocate(0, &state, &request), MPI_ERR_ARG);
    CHECK_CLASS(MPIX_Grequest_start(query, count_free, ignore_cancel, NULL, NULL, &state, &request),
                MPI_ERR_ARG);

    MPIX_Grequest_start(query, count_free, ignore_cancel, poll_request, NULL, &state, &request);
    state.request = request;
    CHECK_CLASS(MPI_Test(&request, &done, MPI_STATUS_IGNORE), MPI_ERR_IO);
    CHECK_CLASS(MPI_Wait(&request, MPI_STATUS_IGNORE), MPI_ERR_IO);
    state.left = 1;
    CHECK_CLASS(MPI_Wait(&request, MPI_STATUS_IGNORE), MPI_SUCCESS);
    CHECK_EQ(state.frees, 1);
}

static int thread_count(void) { return memory_use("Threads") / 1024; }

static void await_thread_count(int count) {
    /* The kernel counts a thread for a moment after it was joined. */
    for (int waited = 0; thread_count() != count; waited++) {
        CHECK(waited < 5000);
        sleep_ms(1);
    }
}

CASE(progress_threads_work_sleep_and_stop, RANKS(2), OWN_INIT,
     FLINT_ONLY("MPICH's spin, and need a stream")) {
    start_mpi(MPI_THREAD_SINGLE);
    MPI_Comm comm = on_new_stream();
    MPIX_Stream stream;
    MPIX_Comm_get_stream(comm, 0, &stream);
    MPI_Barrier(WORLD);
    sleep_ms(20);
    int before = thread_count();
    EACH(i, 2) MPIX_Start_progress_thread(stream);
    CHECK_EQ(thread_count(), before + 1);

    /* Neither rank's own thread is in MPI while the message moves. */
    enum { BYTES = 4 << 20 };
    void *buffer = world_rank == 0 ? payload(BYTES, 1) : guarded(BYTES);
    MPI_Request request;
    if (world_rank == 0) MPI_Issend(buffer, BYTES, MPI_BYTE, 1, 0, comm, &request);
    else MPI_Irecv(buffer, BYTES, MPI_BYTE, 0, 0, comm, &request);
    struct countdown state = {.left = 50};
    MPIX_Async_start(count_down, &state, stream);
    while (!MPIX_Request_is_complete(request) || state.left > 0) sleep_ms(2);
    CHECK_PAYLOAD(buffer, BYTES, 1);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    release(buffer);

    sleep_ms(50);
    long sleeps = sleeps_of(RUSAGE_SELF);
    clock_t used = clock();
    sleep_ms(300);
    CHECK(sleeps_of(RUSAGE_SELF) - sleeps < 30 && clock() - used < CLOCKS_PER_SEC / 50);

    EACH(i, 2) MPIX_Stop_progress_thread(stream);
    await_thread_count(before);
    MPIX_Start_progress_thread(stream);
    MPIX_Start_progress_thread(MPIX_STREAM_NULL);
    CHECK_EQ(thread_count(), before + 2);
    MPI_Comm_free(&comm);
    MPI_Finalize();
    await_thread_count(before);
}
