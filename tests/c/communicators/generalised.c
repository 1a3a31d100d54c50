/* Generalised requests. */
#include "members.h"

#include <pthread.h>

struct work {
    int queries, frees, cancels, saw_complete, query_code, free_code;
};

/* Each callback re-enters MPI, which would hang if the library held a lock. */
static void reenter(void) {
    MPI_Sendrecv(NULL, 0, MPI_INT, 0, 0, NULL, 0, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
}

static int query(void *state, MPI_Status *status) {
    struct work *work = state;
    if (on_flint) reenter();
    CHECK_EQ(work->frees, 0);
    work->queries++;
    status->MPI_SOURCE = -2, status->MPI_TAG = -1;
    MPI_Status_set_elements(status, MPI_BYTE, 12);
    MPI_Status_set_cancelled(status, work->cancels > 0);
    return work->query_code;
}

static int free_work(void *state) {
    struct work *work = state;
    if (on_flint) reenter();
    work->frees++;
    return work->free_code;
}

static int cancel(void *state, int complete) {
    struct work *work = state;
    if (on_flint) reenter();
    work->cancels++, work->saw_complete = complete;
    return MPI_SUCCESS;
}

static MPI_Request begin(struct work *work) {
    MPI_Request request;
    MPI_Grequest_start(query, free_work, cancel, work, &request);
    return request;
}

enum { TESTS = 4, PEEKS = 4, WAITS = 4 };

/* Runs one of the calls that complete requests, and says whether it reported this one. */
static bool look(int way, MPI_Request *request, MPI_Status *status) {
    int flag = 1, index;
    switch (way) {
    case 0: MPI_Test(request, &flag, status); break;
    case 1: MPI_Testany(1, request, &index, &flag, status); break;
    case 2: MPI_Testall(1, request, &flag, status); break;
    case 3: MPI_Testsome(1, request, &flag, &index, status); break;
    case 4: MPI_Request_get_status(*request, &flag, status); break;
    case 5: MPI_Request_get_status_any(1, request, &index, &flag, status); break;
    case 6: MPI_Request_get_status_all(1, request, &flag, status); break;
    case 7: MPI_Request_get_status_some(1, request, &flag, &index, status); break;
    case 8: MPI_Wait(request, status); break;
    case 9: MPI_Waitany(1, request, &index, status); break;
    case 10: MPI_Waitall(1, request, status); break;
    case 11: MPI_Waitsome(1, request, &flag, &index, status); break;
    }
    return flag;
}

CASE(every_call_completes_a_generalised_request, RANKS(1)) {
    for (int way = 0; way < TESTS + PEEKS + WAITS; way++) {
        bool waits = way >= TESTS + PEEKS, peeks = way >= TESTS && !waits;
        struct work work = {0};
        MPI_Request request = begin(&work);
        MPI_Status status;
        note("way %d", way);
        if (!waits) CHECK(!look(way, &request, &status) && work.queries == 0);
        MPI_Grequest_complete(request);
        CHECK(look(way, &request, &status));
        CHECK_STATUS(&status, -2, -1, 12);
        CHECK(work.queries > 0 && work.frees == !peeks && (request != MPI_REQUEST_NULL) == peeks);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        if (on_flint) CHECK_EQ(work.queries, 1 + peeks);
        CHECK_EQ(work.frees, 1);
    }
}

CASE(cancelling_and_freeing_generalised_requests, RANKS(1)) {
    struct work cancelled = {0}, early = {0}, late = {0};
    MPI_Request request = begin(&cancelled), copy;
    MPI_Status status;
    int flag;
    MPI_Cancel(&request);
    CHECK(cancelled.cancels == 1 && !cancelled.saw_complete);
    MPI_Grequest_complete(request);
    MPI_Cancel(&request);
    CHECK(cancelled.cancels == 2 && cancelled.saw_complete);
    MPI_Wait(&request, &status);
    MPI_Test_cancelled(&status, &flag);
    CHECK(flag);

    copy = request = begin(&early);
    MPI_Request_free(&request);
    if (on_flint) CHECK_EQ(early.frees, 0);
    MPI_Grequest_complete(copy);
    request = begin(&late);
    MPI_Grequest_complete(request);
    MPI_Request_free(&request);
    CHECK(early.frees == 1 && late.frees == 1 && early.queries + late.queries == 0);
}

CASE(errors_of_generalised_requests, RANKS(1), FLINT_ONLY("MPICH replaces the codes")) {
    struct work works[3] = {{.query_code = MPI_ERR_IO}, {0}, {.free_code = MPI_ERR_REQUEST}};
    MPI_Request requests[3];
    MPI_Status statuses[3];
    return_errors();
    for (int i = 0; i < 3; i++) MPI_Grequest_complete(requests[i] = begin(&works[i]));
    CHECK_CLASS(MPI_Grequest_complete(requests[1]), MPI_ERR_REQUEST);
    CHECK_CLASS(MPI_Start(&requests[1]), MPI_ERR_REQUEST);
    MPI_Request stale = requests[1];
    CHECK_CLASS(MPI_Waitall(3, requests, statuses), MPI_ERR_IN_STATUS);
    for (int i = 0; i < 3; i++) {
        CHECK_CLASS(statuses[i].MPI_ERROR, works[i].query_code + works[i].free_code);
        CHECK(works[i].frees == 1 && requests[i] == MPI_REQUEST_NULL);
    }
    CHECK_CLASS(MPI_Grequest_complete(stale), MPI_ERR_REQUEST);
    for (int frees = 0; frees < 2; frees++) {
        works[2].frees = 0;
        MPI_Grequest_complete(requests[0] = begin(&works[2]));
        CHECK_EQ(frees ? MPI_Request_free(requests) : MPI_Wait(requests, statuses), MPI_ERR_REQUEST);
        CHECK(requests[0] == MPI_REQUEST_NULL);
    }
    MPI_Send_init(NULL, 0, MPI_INT, 0, 0, WORLD, requests);
    CHECK_CLASS(MPI_Grequest_complete(requests[0]), MPI_ERR_REQUEST);
    MPI_Request_free(requests);
}

/* Long enough for the waiter to fall asleep. */
static void *complete_later(void *request) {
    MPI_Request copy = *(MPI_Request *)request;
    sleep_ms(30);
    MPI_Grequest_complete(copy);
    return NULL;
}

CASE(another_thread_wakes_the_waiter, RANKS(1), THREADS(MPI_THREAD_MULTIPLE)) {
    for (int way = TESTS + PEEKS; way < TESTS + PEEKS + WAITS; way++) {
        struct work work = {0};
        MPI_Request request = begin(&work), copy = request;
        MPI_Status status;
        pthread_t thread;
        CHECK_EQ(pthread_create(&thread, NULL, complete_later, &copy), 0);
        /* MPICH may leave the freeing to the other thread. */
        CHECK(look(way, &request, &status) && (work.frees == 1 || !on_flint));
        pthread_join(thread, NULL);
        CHECK_EQ(work.frees, 1);
    }
}
