/* The patterns of programs that are written for MPI Advance's library. */
#include "queues.h"

/* Rank 1 sends from the buffer that it receives into, and the caller computes between waits. */
CASE(an_echo_with_a_barrier, RANKS(2), FLINT_ONLY(NO_QUEUES)) {
    int out, in, peer = 1 - world_rank;
    MPIS_Hello_world();
    MPIS_Request barrier, receive = new_receive(&in, sizeof in, peer, 0);
    MPIS_Request send = new_send(world_rank ? &in : &out, sizeof out, peer, 0, false);
    MPIS_Request requests[2] = {world_rank ? receive : send, world_rank ? send : receive};
    OK(MPIS_Barrier_init(WORLD, NO_INFO, &barrier));
    MPIS_Queue queue = new_queue();
    EACH(i, 2) OK(MPIS_Queue_match(queue, &requests[i], MPI_STATUS_IGNORE));
    OK(MPIS_Queue_match(queue, &barrier, MPI_STATUS_IGNORE));
    for (out = 0; out < 100; out++) {
        OK(MPIS_Enqueue_start(queue, &requests[0]));
        if (world_rank == 1) OK(MPIS_Enqueue_waitall(queue));
        OK(MPIS_Enqueue_start(queue, &requests[1]));
        OK(MPIS_Enqueue_start(queue, &barrier));
        OK(MPIS_Enqueue_waitall(queue));
        OK(MPIS_Queue_wait(queue));
        CHECK_EQ(in, out);
    }
    OK(MPIS_Request_freeall(2, requests));
    OK(MPIS_Request_free(&barrier));
    OK(MPIS_Queue_free(&queue));
}

/* Ready sends alternate between two sets of buffers. A second queue follows the first. */
CASE(a_double_buffered_ping_pong, RANKS(2), FLINT_ONLY(NO_QUEUES)) {
    EACH(life, 2) {
        struct ring rings[2];
        MPIS_Queue queue = new_queue();
        EACH(i, 2) match_ring(&rings[i], life ? 100 * KB : 64, i, true);
        EACH(round, 200) {
            struct ring *ring = &rings[round % 2];
            OK(MPIS_Enqueue_host(queue, produce, ring));
            OK(MPIS_Enqueue_start(queue, &ring->requests[0]));
            if (world_rank == 1) OK(MPIS_Enqueue_waitall(queue));
            OK(MPIS_Enqueue_start(queue, &ring->requests[1]));
            OK(MPIS_Enqueue_waitall(queue));
            OK(MPIS_Enqueue_host(queue, consume, ring));
        }
        OK(MPIS_Queue_wait(queue));
        EACH(i, 2) close_ring(&rings[i], 100);
        OK(MPIS_Queue_free(&queue));
    }
}

/* A cell of a periodic grid, whose neighbours may be one rank twice, or the rank itself. */
struct cell {
    int step, value, total, neighbours[4], halo[4];
};

static void compute(void *argument) {
    struct cell *cell = argument;
    cell->value = 100 * ++cell->step + world_rank;
}

static void verify(void *argument) {
    struct cell *cell = argument;
    EACH(side, 4) CHECK_EQ(cell->halo[side], 100 * cell->step + cell->neighbours[side]);
    CHECK_EQ(cell->total, 100 * cell->step * world_size + world_size * (world_size - 1) / 2);
}

CASE(a_halo_with_an_allreduce, RANKS(1, 2, 4, 6), FLINT_ONLY(NO_QUEUES)) {
    int sizes[2] = {0};
    struct cell cell = {0};
    MPI_Comm grid;
    MPIS_Request requests[9], matchings[9];
    MPI_Dims_create(world_size, 2, sizes);
    MPI_Cart_create(WORLD, 2, sizes, (int[]){true, true}, false, &grid);
    EACH(i, 2) MPI_Cart_shift(grid, i, 1, &cell.neighbours[2 * i], &cell.neighbours[2 * i + 1]);
    EACH(side, 4) {
        int peer = cell.neighbours[side];
        requests[side] = new_receive(&cell.halo[side], sizeof(int), peer, side ^ 1);
        requests[4 + side] = new_send(&cell.value, sizeof(int), peer, side, false);
    }
    OK(MPIS_Allreduce_init(&cell.value, &cell.total, 1, MPI_INT, MPI_SUM, grid, NO_INFO,
                           &requests[8]));
    EACH(i, 9) OK(MPIS_Imatch(&requests[i], &matchings[i]));
    OK(MPIS_Waitall(9, matchings, MPI_STATUSES_IGNORE));

    MPIS_Queue queue = new_queue();
    EACH(step, 100) {
        OK(MPIS_Enqueue_host(queue, compute, &cell));
        OK(MPIS_Enqueue_startall(queue, 9, requests));
        OK(MPIS_Enqueue_waitall(queue));
        OK(MPIS_Enqueue_host(queue, verify, &cell));
    }
    OK(MPIS_Queue_wait(queue));
    CHECK_EQ(cell.step, 100);
    OK(MPIS_Request_freeall(9, requests));
    OK(MPIS_Queue_free(&queue));
    MPI_Comm_free(&grid);
}

CASE(an_enqueued_barrier_holds_the_queue, RANKS(3), FLINT_ONLY(NO_QUEUES)) {
    atomic_int passed = 0;
    MPIS_Queue queue = new_queue();
    MPIS_Request barrier;
    OK(MPIS_Barrier_init(WORLD, NO_INFO, &barrier));
    EACH(late, world_size) {
        if (world_rank == late) MPI_Barrier(WORLD);
        OK(MPIS_Enqueue_start(queue, &barrier));
        OK(MPIS_Enqueue_waitall(queue));
        OK(MPIS_Enqueue_host(queue, increment, &passed));
        if (world_rank != late) {
            sleep_ms(10);
            CHECK_EQ(passed, late);
            MPI_Barrier(WORLD);
        }
        OK(MPIS_Queue_wait(queue));
    }
    OK(MPIS_Request_free(&barrier));
    OK(MPIS_Queue_free(&queue));
}

static int allocate(const char *kinds, void **memory) {
    MPI_Info info;
    MPI_Info_create(&info);
    if (kinds) MPI_Info_set(info, "mpi_memory_alloc_kinds", kinds);
    int code = MPIS_Alloc_mem(MB, info, memory);
    MPI_Info_free(&info);
    return code;
}

CASE(only_system_memory_is_allocated, RANKS(1), FLINT_ONLY(NO_QUEUES)) {
    const char *served[] = {NULL, "system", "mpi:alloc_mem", "cuda:device,system"};
    void *memory;
    EACH(i, COUNT_OF(served)) {
        OK(allocate(served[i], &memory));
        fill(memory, MB, i);
        CHECK_PAYLOAD(memory, MB, i);
        OK(MPIS_Free_mem(memory));
    }
    CHECK_EQ(allocate("cuda:device", &memory), MPIS_UNSUPPORTED_BEHAVIOR);
    CHECK_EQ(allocate("rocm:device:fine", &memory), MPIS_UNSUPPORTED_BEHAVIOR);
    CHECK(says(MPIS_UNSUPPORTED_BEHAVIOR, "MPIS_Alloc_mem: mpi_memory_alloc_kinds is rocm:device"));
    CHECK_CLASS(allocate("systematic", &memory), MPI_ERR_INFO_VALUE);
    CHECK_CLASS(MPIS_Alloc_mem(-1, NO_INFO, &memory), MPI_ERR_ARG);
}
