/* Misuse of partitioned requests, and their lives. */
#include "parts.h"

CASE(misuse_is_refused, RANKS(1), FLINT_ONLY("MPICH checks little of it")) {
    int flag;
    char buffer[8];
    MPI_Request request;
    return_errors();
#define PSEND(...) MPI_Psend_init(buffer, __VA_ARGS__, WORLD, NO_INFO, &request)
#define PRECV(...) MPI_Precv_init(buffer, __VA_ARGS__, WORLD, NO_INFO, &request)
    CHECK_CLASS(PSEND(-1, 1, MPI_BYTE, 0, 0), MPI_ERR_ARG);
    CHECK_CLASS(PSEND(1, -1, MPI_BYTE, 0, 0), MPI_ERR_COUNT);
    CHECK_CLASS(PSEND(INT32_MAX, INT32_MAX, MPI_DOUBLE, 0, 0), MPI_ERR_COUNT);
    CHECK_CLASS(PSEND(1, 1, MPI_DATATYPE_NULL, 0, 0), MPI_ERR_TYPE);
    CHECK_CLASS(PRECV(1, 1, MPI_BYTE, MPI_ANY_SOURCE, 0), MPI_ERR_RANK);
    CHECK_CLASS(PRECV(1, 1, MPI_BYTE, 0, MPI_ANY_TAG), MPI_ERR_TAG);

    struct end send = open_end(true, 40, 4, 0, 0), receive = open_end(false, 40, 2, 0, 0);
    CHECK_CLASS(MPI_Pready(0, send.request), MPI_ERR_REQUEST);
    CHECK_CLASS(MPI_Pready(0, MPI_REQUEST_NULL), MPI_ERR_REQUEST);
    start_round(&send);
    start_round(&receive);
    CHECK_CLASS(MPI_Start(&send.request), MPI_ERR_REQUEST);
    CHECK_CLASS(MPI_Pready(0, receive.request), MPI_ERR_REQUEST);
    CHECK_CLASS(MPI_Parrived(send.request, 0, &flag), MPI_ERR_REQUEST);
    CHECK_CLASS(MPI_Pready(-1, send.request), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Pready(4, send.request), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Pready_range(2, 4, send.request), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Pready_range(2, 1, send.request), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Parrived(receive.request, 2, &flag), MPI_ERR_ARG);
    send_part(&send, 1);
    CHECK(MPI_Pready(1, send.request) != MPI_SUCCESS);
    CHECK(MPI_Pready_range(0, 3, send.request) != MPI_SUCCESS);
    CHECK(MPI_Cancel(&send.request) != MPI_SUCCESS);
    CHECK(MPI_Cancel(&receive.request) != MPI_SUCCESS);
    MPI_Recv_init(buffer, 1, MPI_BYTE, 0, 0, WORLD, &request);
    CHECK_CLASS(MPI_Parrived(request, 0, &flag), MPI_ERR_REQUEST);
    MPI_Request_free(&request);

    /* None of that has marked a partition. */
    MPI_Test(&send.request, &flag, MPI_STATUS_IGNORE);
    CHECK(!flag && !has_arrived(&receive, 0) && !has_arrived(&receive, 1));
    EACH(i, 4) if (i != 1) send_part(&send, i);
    finish_round(&receive);
    finish_round(&send);
    close_end(&send);
    close_end(&receive);
}

CASE(a_short_receive_is_truncated, RANKS(2), FLINT_ONLY("MPICH gives MPI_ERR_OTHER")) {
    return_errors();
    for (size_t bytes = 4; bytes <= 4 * MB; bytes *= 1024) {
        struct end end = open_end(world_rank == 0, bytes >> world_rank, 2, RIGHT, 0);
        EACH(round, 2) {
            start_round(&end);
            if (end.sends) EACH(i, 2) send_part(&end, 1 - i);
            CHECK_CLASS(MPI_Wait(&end.request, MPI_STATUS_IGNORE),
                        end.sends ? MPI_SUCCESS : MPI_ERR_TRUNCATE);
            CHECK(memcmp(end.buffer, end.data, end.bytes) == 0);
        }
        close_end(&end);
    }
}

/* Pairs that are freed with no start still count in the order of the init calls. */
CASE(cycles_of_requests_leak_nothing, RANKS(1, 2), FLINT_ONLY("it measures Flint")) {
    size_t before = 0;
    EACH(cycle, 60000) {
        if (cycle == 10000) before = memory_use("RssAnon");
        size_t bytes = 8 + 4 * (cycle % 5);
        struct end send = open_end(true, bytes, 4, RIGHT, 0);
        struct end receive = open_end(false, bytes, 2, LEFT, 0);
        if (cycle % 3) {
            start_round(&receive);
            start_round(&send);
            EACH(i, 4) send_part(&send, i);
            finish_round(&send);
            finish_round(&receive);
        }
        close_end(&send);
        close_end(&receive);
    }
    note("%zu bytes, then %zu", before, memory_use("RssAnon"));
    CHECK(memory_use("RssAnon") < before + 512 * KB);
}
