/* Jobs that go wrong. tests/tests/failures.rs starts them and judges how they end. */
#include "check.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

enum { CULPRIT = 2 };

static bool asked(const char *word) { return strcmp(case_arguments[0], word) == 0; }

/* Each rank waits in another way for what never comes. */
static void hang(void) {
    enum { BYTES = 4 << 20 };
    int next = (world_rank + 1) % world_size;
    if (world_rank == 0) MPI_Send(payload(BYTES, 0), BYTES, MPI_BYTE, next, 1, MPI_COMM_WORLD);
    if (world_rank == 1) MPI_Recv(NULL, 0, MPI_BYTE, next, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (world_rank == 2) MPI_Barrier(MPI_COMM_WORLD);
    for (;;) pause();
}

CASE(hang, DRIVEN) {
    MPI_Barrier(MPI_COMM_WORLD);
    announce("ready-%d", world_rank);
    hang();
}

static void *hold_stdin(void *unused) {
    flockfile(stdin);
    announce("reading");
    sleep_ms(600000);
    return unused;
}

CASE(one_rank_ends, DRIVEN) {
    MPI_Barrier(MPI_COMM_WORLD);
    if (world_rank != CULPRIT) hang();
    announce("ending");
    if (asked("segfault")) raise(SIGSEGV);
    if (asked("sigabrt")) abort();
    if (asked("exit-0")) exit(0);
    if (asked("exit-3")) exit(3);
    /* As a thread that waits in fgets does. */
    if (asked("abort-reading")) {
        pthread_t reader;
        CHECK_EQ(pthread_create(&reader, NULL, hold_stdin, NULL), 0);
        await("reading");
    }
    printf("last words\n");
    fprintf(stderr, "last complaint\n");
    MPI_Abort(asked("abort-self") ? MPI_COMM_SELF : MPI_COMM_WORLD, 42);
    FAIL("MPI_Abort returned");
}

CASE(abort_with, DRIVEN) { MPI_Abort(MPI_COMM_WORLD, atoi(case_arguments[0])); }

CASE(one_rank_never_starts, DRIVEN, OWN_INIT) {
    if (atoi(getenv("MPI_LOCALRANKID")) == CULPRIT) {
        announce("ending");
        exit(atoi(case_arguments[0]));
    }
    start_mpi(MPI_THREAD_SINGLE);
    MPI_Barrier(MPI_COMM_WORLD);
}

CASE(one_rank_fails_after_finalize, DRIVEN, OWN_INIT) {
    start_mpi(MPI_THREAD_SINGLE);
    MPI_Finalize();
    if (world_rank == CULPRIT) exit(5);
}

/* Rank 1 is killed while large messages flow both ways. */
CASE(trade_for_ever, DRIVEN) {
    enum { BYTES = 8 << 20 };
    void *out = payload(BYTES, 0), *in = guarded(BYTES);
    for (int round = 0, peer = 1 - world_rank;; round++) {
        MPI_Sendrecv(out, BYTES, MPI_BYTE, peer, 0, in, BYTES, MPI_BYTE, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (round == 2) announce("ready-%d", world_rank);
    }
}

CASE(fatal_error, DRIVEN) {
    char bytes[300] = {0};
    if (asked("abort-handler")) MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ABORT);
    if (world_rank == 1 && asked("truncate")) MPI_Send(bytes, 300, MPI_BYTE, CULPRIT, 4321, MPI_COMM_WORLD);
    if (world_rank != CULPRIT) hang();
    announce("ending");
    if (asked("truncate")) MPI_Recv(bytes, 25, MPI_INT, 1, 4321, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    else MPI_Send(bytes, 1, MPI_BYTE, 7654, 0, MPI_COMM_WORLD);
    FAIL("a fatal error returned");
}

CASE(call_outside_mpi, DRIVEN, OWN_INIT) {
    if (asked("after")) {
        start_mpi(MPI_THREAD_SINGLE);
        MPI_Finalize();
    }
    MPI_Send(NULL, 0, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
}
