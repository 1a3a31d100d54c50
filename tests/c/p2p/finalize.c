/* Freed requests that are still under way at MPI_Finalize. */
#include "transfer.h"

#include <sys/mman.h>

CASE(finalize_fills_freed_receives, RANKS(2), OWN_INIT, FLINT_ONLY("MPICH leaves them unfinished")) {
    enum { COUNT = 3, BYTES = 20 * MB };
    start_mpi(MPI_THREAD_SINGLE);
    char *buffer = world_rank == 0 ? payload(COUNT * BYTES, 0) : guarded(COUNT * BYTES);
    EACH(i, COUNT) {
        struct message m = bytes_at(buffer + i * BYTES, BYTES, 1 - world_rank, 0);
        struct transfer t = world_rank == 0 ? begin_send(STANDARD, NONBLOCKING, m) : begin_receive(NONBLOCKING, m);
        MPI_Request_free(&t.request);
    }
    MPI_Finalize();
    CHECK_PAYLOAD(buffer, COUNT * BYTES, 0);
    release(buffer);
}

CASE(finalize_fills_freed_receives_from_completed_sends, RANKS(2), OWN_INIT, FLINT_ONLY("MPICH hangs")) {
    enum { COUNT = 1000 };
    static int words[COUNT];
    start_mpi(MPI_THREAD_SINGLE);
    if (world_rank == 0) {
        EACH(i, COUNT) MPI_Send(&i, 1, MPI_INT, 1, 0, WORLD);
    } else {
        EACH(i, COUNT) {
            MPI_Request request;
            MPI_Irecv(&words[i], 1, MPI_INT, 0, 0, WORLD, &request);
            MPI_Request_free(&request);
        }
        /* The sender gets to MPI_Finalize first. */
        sleep_ms(100);
    }
    MPI_Finalize();
    if (world_rank == 1) EACH(i, COUNT) CHECK_EQ(words[i], i);
}

CASE(a_freed_sends_buffer_is_not_read_after_finalize, RANKS(2), OWN_INIT) {
    enum { BYTES = 8 * MB };
    MPI_Request request;
    start_mpi(MPI_THREAD_SINGLE);
    void *buffer = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(buffer != MAP_FAILED);
    if (world_rank == 0) {
        MPI_Isend(buffer, BYTES, MPI_BYTE, 1, 0, WORLD, &request);
    } else {
        sleep_ms(50);
        MPI_Irecv(buffer, BYTES, MPI_BYTE, 0, 0, WORLD, &request);
    }
    MPI_Request_free(&request);
    MPI_Finalize();
    CHECK_EQ(munmap(buffer, BYTES), 0);
    sleep_ms(200);
}
