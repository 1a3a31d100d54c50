/* Nonblocking calls, atomic mode and threads. */
#include <pthread.h>

#include "files.h"

enum { BYTES = 600000 };

static void check_stripes(MPI_File file, MPI_Offset at, uint64_t seed) {
    char *got = guarded(BYTES);
    OK(MPI_File_read_at_all(file, at, got, BYTES, MPI_BYTE, MPI_STATUS_IGNORE));
    CHECK_PAYLOAD(got, BYTES, seed);
    release(got);
}

CASE(nonblocking_collectives_start_alone_and_advance_anywhere, RANKS(2, 3),
     FLINT_ONLY("MPICH advances one only in its own wait")) {
    MPI_File files[] = {open_on(MPI_COMM_WORLD, "a", FRESH), open_on(MPI_COMM_WORLD, "b", FRESH)};
    MPI_Request requests[4];
    MPI_Status statuses[4];
    char *data[4];
    for (int i = 0; i < 2; i++) view_stripes(files[i], 24 * world_rank, 24, 24 * world_size);
    /* Each rank starts when the one before has, and odd ranks take the other file first. */
    if (world_rank > 0) await("started-%d", world_rank - 1);
    for (int turn = 0; turn < 4; turn++) {
        int i = turn ^ world_rank % 2;
        data[i] = payload(BYTES, 4 * world_rank + i);
        OK(MPI_File_iwrite_all(files[i % 2], data[i], BYTES, MPI_BYTE, &requests[i]));
    }
    announce("started-%d", world_rank);
    if (world_rank == 0) MPI_Recv(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (world_rank == 1) {
        OK(MPI_Wait(&requests[3], &statuses[3]));
        MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
    }
    /* A blocking call takes its turn behind the others. */
    check_stripes(files[0], BYTES, 4 * world_rank + 2);
    for (int done = 0; !done;) OK(MPI_Testall(4, requests, &done, statuses));
    CHECK_EQ(count_of(&statuses[0], MPI_BYTE), BYTES);
    for (int i = 0; i < 4; i++) {
        check_stripes(files[i % 2], i / 2 * BYTES, 4 * world_rank + i);
        release(data[i]);
    }
    for (int i = 0; i < 2; i++) OK(MPI_File_close(&files[i]));
}

CASE(closing_waits_for_freed_requests, RANKS(1), FLINT_ONLY("the standard asks for a wait")) {
    MPI_File file = open_on(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY);
    char *data = payload(20 * BYTES, 1);
    for (int i = 0; i < 20; i++) {
        MPI_Request request;
        OK(MPI_File_iwrite(file, data + i * BYTES, BYTES, MPI_BYTE, &request));
        OK(MPI_Request_free(&request));
    }
    OK(MPI_File_close(&file));
    CHECK_FILE("data", data, 20 * BYTES);
    release(data);
}

/* Each write is one value in many runs, so a read that sees two values has seen half a write. */
static void *race(void *argument) {
    enum { RUN = 5000, RUNS = 12 };
    MPI_File file = *(MPI_File *)argument;
    unsigned char *data = malloc(RUN * RUNS);
    for (int round = 0; round < (on_flint ? 300 : 20); round++) {
        memset(data, 1 + (round + 100 * world_rank + (uintptr_t)argument) % 250, RUN * RUNS);
        OK(MPI_File_write_at(file, 0, data, RUN * RUNS, MPI_BYTE, MPI_STATUS_IGNORE));
        OK(MPI_File_read_at(file, 0, data, RUN * RUNS, MPI_BYTE, MPI_STATUS_IGNORE));
        CHECK(!memcmp(data, data + 1, RUN * RUNS - 1));
    }
    free(data);
    return NULL;
}

CASE(atomic_accesses_are_indivisible, RANKS(1, 2), THREADS(MPI_THREAD_MULTIPLE)) {
    MPI_File file = open_on(MPI_COMM_WORLD, "data", FRESH), copy = file;
    int flag;
    view_stripes(file, 0, 5000, 10000);
    OK(MPI_File_set_atomicity(file, 1));
    OK(MPI_File_get_atomicity(file, &flag));
    CHECK(flag);
    pthread_t other;
    pthread_create(&other, NULL, race, &copy);
    race(&file);
    pthread_join(other, NULL);
    OK(MPI_File_close(&file));
}

enum { THREAD_COUNT = 3, ROUNDS = 6, APPENDS = 30 };
static MPI_File log_file;
static MPI_Comm comms[THREAD_COUNT];

static void *work(void *argument) {
    int thread = (intptr_t)argument;
    MPI_File file = open_on(comms[thread], (char[]){'0' + thread, 0}, FRESH);
    view_stripes(file, 100 * world_rank, 100, 100 * world_size);
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t seed = 100 * round + 10 * thread + world_rank;
        char *data = payload(BYTES, seed);
        MPI_Request request;
        OK(MPI_File_iwrite_at_all(file, 0, data, BYTES, MPI_BYTE, &request));
        for (int i = 0; i < APPENDS; i++)
            OK(MPI_File_write_shared(log_file, "x", 1, MPI_CHAR, MPI_STATUS_IGNORE));
        OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
        check_stripes(file, 0, seed);
        release(data);
    }
    OK(MPI_File_close(&file));
    return NULL;
}

CASE(threads_use_their_own_files_and_share_one, RANKS(2), THREADS(MPI_THREAD_MULTIPLE),
     FLINT_ONLY("MPICH holds one lock across a collective call")) {
    pthread_t threads[THREAD_COUNT];
    log_file = open_on(MPI_COMM_WORLD, "log", FRESH);
    for (int i = 0; i < THREAD_COUNT; i++) MPI_Comm_dup(MPI_COMM_WORLD, &comms[i]);
    for (intptr_t i = 0; i < THREAD_COUNT; i++) pthread_create(&threads[i], NULL, work, (void *)i);
    for (int i = 0; i < THREAD_COUNT; i++) {
        pthread_join(threads[i], NULL);
        MPI_Comm_free(&comms[i]);
    }
    settle(log_file);
    char model[2 * THREAD_COUNT * ROUNDS * APPENDS];
    CHECK_FILE("log", memset(model, 'x', sizeof model), sizeof model);
    OK(MPI_File_close(&log_file));
}

CASE(a_writer_survives_a_file_that_shrinks, RANKS(2), FLINT_ONLY("the standard leaves it undefined")) {
    int rounds = long_run ? 20 : 5;
    MPI_File file = open_on(MPI_COMM_SELF, "data", MPI_MODE_CREATE | MPI_MODE_RDWR);
    char *data = payload(BYTES, 1), *got = guarded(BYTES);
    MPI_Request request;
    view_stripes(file, 3, 24, 40);
    for (int round = 0; world_rank == 0 && round < rounds; round++)
        OK(MPI_File_write_at(file, 0, data, BYTES, MPI_BYTE, MPI_STATUS_IGNORE));
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    for (int done = 0; !done; MPI_Test(&request, &done, MPI_STATUS_IGNORE))
        if (world_rank == 1) OK(MPI_File_set_size(file, 0));
    MPI_Barrier(MPI_COMM_WORLD);
    if (world_rank == 0) {
        OK(MPI_File_write_at(file, 0, data, BYTES, MPI_BYTE, MPI_STATUS_IGNORE));
        OK(MPI_File_read_at(file, 0, got, BYTES, MPI_BYTE, MPI_STATUS_IGNORE));
        CHECK_PAYLOAD(got, BYTES, 1);
    }
    OK(MPI_File_close(&file));
    release(data);
    release(got);
}
