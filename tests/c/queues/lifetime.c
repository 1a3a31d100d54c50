/* Freeing what is in use, and what queues cost over time. */
#include <dirent.h>

#include "allocations.h"
#include "queues.h"

CASE(work_outlives_its_handles, RANKS(1, 2), FLINT_ONLY(NO_QUEUES)) {
    for (size_t bytes = 1; bytes <= MB; bytes *= 1024) {
        atomic_int gate = 0, done = 0;
        int sum = 0;
        struct ring ring;
        MPI_Comm comm;
        MPIS_Request allreduce;
        MPIS_Queue queue = new_queue();
        match_ring(&ring, bytes, 0, false);
        MPI_Comm_dup(WORLD, &comm);
        OK(MPIS_Allreduce_init(&world_size, &sum, 1, MPI_INT, MPI_SUM, comm, NO_INFO, &allreduce));
        OK(MPIS_Enqueue_host(queue, hold, &gate));
        OK(MPIS_Enqueue_start(queue, &allreduce));
        enqueue_rounds(queue, &ring, 5);
        OK(MPIS_Enqueue_host(queue, increment, &done));
        MPI_Comm_free(&comm);
        OK(MPIS_Request_free(&allreduce));
        OK(MPIS_Request_freeall(2, ring.requests));
        OK(MPIS_Queue_free(&queue));
        gate = 1;
        await_count(&done, 1);
        CHECK_EQ(sum, world_size * world_size);
        close_ring(&ring, 5);
    }
}

/* One queue is freed and one is not, and the last starts of each have no waitall. */
CASE(finalize_drains_the_queues, OWN_INIT, RANKS(1, 3), FLINT_ONLY(NO_QUEUES)) {
    struct ring rings[2];
    start_mpi(MPI_THREAD_SINGLE);
    EACH(i, 2) match_ring(&rings[i], MB, i, false);
    if (world_rank == 1) sleep_ms(50);
    EACH(i, 2) {
        MPIS_Queue queue = new_queue();
        enqueue_rounds(queue, &rings[i], 10);
        OK(MPIS_Enqueue_host(queue, produce, &rings[i]));
        OK(MPIS_Enqueue_startall(queue, 2, rings[i].requests));
        if (i == 0) OK(MPIS_Queue_free(&queue));
    }
    MPI_Finalize();
    EACH(i, 2) {
        CHECK_EQ(rings[i].consumed, 10);
        consume(&rings[i]);
    }
}

/* The requests that follow have the same peer and tag, and must not meet what was left. */
CASE(requests_may_be_freed_at_any_stage_of_matching, RANKS(1, 2), FLINT_ONLY(NO_QUEUES)) {
    enum { MADE, BEGUN, MATCHED, STAGES };
    MPIS_Queue queue = new_queue();
    EACH(stage, STAGES) {
        struct ring ring;
        MPIS_Request requests[4] = {new_send(NULL, 0, RIGHT, 0, false),
                                    new_receive(NULL, 0, LEFT, 0)};
        note("stage %d", stage);
        if (stage >= BEGUN) EACH(i, 2) OK(MPIS_Imatch(&requests[i], &requests[2 + i]));
        if (stage == MATCHED) OK(MPIS_Waitall(2, &requests[2], NULL));
        MPI_Barrier(WORLD);
        OK(MPIS_Request_freeall(4, requests));
        MPI_Barrier(WORLD);
        match_ring(&ring, 100, 0, false);
        enqueue_rounds(queue, &ring, 2);
        OK(MPIS_Queue_wait(queue));
        close_ring(&ring, 2);
    }
    /* These never find a partner, and do not hold MPI_Finalize up. */
    MPIS_Request matching, left_over[] = {new_send(NULL, 0, RIGHT, 1, false),
                                          new_receive(NULL, 0, LEFT, 2)};
    EACH(i, 2) OK(MPIS_Imatch(&left_over[i], &matching));
}

static atomic_int inside, freed;
static MPI_Datatype pair;

static void add_pairs(void *in, void *inout, int *count, MPI_Datatype *type) {
    int size;
    if (inside++ == 0) CHECK(*type == pair);
    await_count(&freed, 1);
    MPI_Type_size(*type, &size);
    EACH(i, *count * size / (int)sizeof(int)) ((int *)inout)[i] += ((int *)in)[i];
}

/* Rank 0 frees it in the middle of the first reduction. */
CASE(a_user_operation_keeps_its_datatype, RANKS(2), FLINT_ONLY(NO_QUEUES)) {
    int out[2] = {1, 10 * world_rank}, in[2] = {0}, size;
    MPI_Op op;
    MPIS_Request reduce;
    MPIS_Queue queue = new_queue();
    MPI_Op_create(add_pairs, true, &op);
    MPI_Type_contiguous(2, MPI_INT, &pair);
    MPI_Type_commit(&pair);
    OK(MPIS_Reduce_init(out, in, 1, pair, op, 0, WORLD, NO_INFO, &reduce));
    freed = world_rank != 0;
    EACH(round, 2) {
        OK(MPIS_Enqueue_start(queue, &reduce));
        OK(MPIS_Enqueue_waitall(queue));
    }
    if (world_rank == 0) await_count(&inside, 1);
    else OK(MPIS_Queue_wait(queue));
    MPI_Type_free(&(MPI_Datatype){pair});
    freed = 1;
    OK(MPIS_Queue_wait(queue));
    if (world_rank == 0) CHECK(in[0] == 2 && in[1] == 10 && inside == 2);
    return_errors();
    CHECK_CLASS(MPI_Type_size(pair, &size), MPI_ERR_TYPE);
}

static MPIS_Queue doomed;

static void free_queue_and_ring(void *ring) {
    MPIS_Queue queue = doomed;
    OK(MPIS_Queue_free(&queue));
    OK(MPIS_Request_freeall(2, ((struct ring *)ring)->requests));
}

/* Gives the caller time to enqueue the rest and to begin its wait. */
static void pause_briefly(void *unused) { (void)unused, sleep_ms(300); }

CASE(a_host_function_may_free_the_queue_that_is_awaited, RANKS(1), FLINT_ONLY(NO_QUEUES)) {
    struct ring ring;
    doomed = new_queue();
    match_ring(&ring, 100, 0, false);
    OK(MPIS_Enqueue_host(doomed, pause_briefly, NULL));
    OK(MPIS_Enqueue_host(doomed, free_queue_and_ring, &ring));
    enqueue_rounds(doomed, &ring, 3);
    OK(MPIS_Queue_wait(doomed));
    CHECK_CLASS(MPIS_Queue_wait(doomed), MPI_ERR_ARG);
    close_ring(&ring, 3);
}

static int count_threads(void) {
    int count = 0;
    DIR *tasks = opendir("/proc/self/task");
    CHECK(tasks);
    for (struct dirent *entry; (entry = readdir(tasks));) count += entry->d_name[0] != '.';
    closedir(tasks);
    return count;
}

static void await_threads(int most) {
    for (int waited = 0; count_threads() > most; waited++) {
        CHECK(waited < 20000);
        sleep_ms(1);
    }
}

/* This thread and the service thread; across hosts also those of the network and the lifelines. */
static int lasting_threads;

static void cycle_requests(MPIS_Queue queue) {
    struct ring ring;
    match_ring(&ring, 100, 0, false);
    enqueue_rounds(queue, &ring, 1);
    OK(MPIS_Queue_wait(queue));
    close_ring(&ring, 1);
}

static void cycle_collective(MPIS_Queue queue) {
    MPIS_Request barrier;
    OK(MPIS_Barrier_init(WORLD, NO_INFO, &barrier));
    OK(MPIS_Enqueue_start(queue, &barrier));
    OK(MPIS_Request_free(&barrier));
    OK(MPIS_Queue_fence(queue));
}

/* A freed queue's thread ends when it next runs. On a busy host, stacks would pile up until then. */
static void cycle_queue(MPIS_Queue queue) {
    static int cycles;
    queue = new_queue();
    cycle_requests(queue);
    OK(MPIS_Queue_free(&queue));
    if (++cycles % 8 == 0) await_threads(lasting_threads + 1);
}

CASE(cycles_leak_neither_memory_nor_threads, RANKS(1, 2), FLINT_ONLY(NO_QUEUES)) {
    lasting_threads = world_is_one_host() ? 2 : 4;
    void (*cycles[])(MPIS_Queue) = {cycle_requests, cycle_collective, cycle_queue};
    int counts[] = {20000, 10000, 1200};
    MPIS_Queue queue = new_queue();
    EACH(kind, COUNT_OF(cycles)) {
        EACH(round, counts[kind] / 4) cycles[kind](queue);
        size_t before = memory_use("RssAnon");
        EACH(round, counts[kind]) cycles[kind](queue);
        note("kind %d: %zu bytes, then %zu", kind, before, memory_use("RssAnon"));
        CHECK(memory_use("RssAnon") < before + 512 * KB);
    }
    OK(MPIS_Queue_free(&queue));
    await_threads(lasting_threads);
}

/* The lane's and the queue's own lists grow to fit the traffic, in a few passes. */
CASE(enqueueing_allocates_nothing, RANKS(1, 2), FLINT_ONLY(NO_QUEUES)) {
    long before = allocations, count = 1;
    int sum;
    struct ring small, large;
    MPIS_Request allreduce;
    MPIS_Queue queue = new_queue();
    match_ring(&small, 8, 0, true);
    match_ring(&large, 100 * KB, 1, false);
    OK(MPIS_Allreduce_init(&world_size, &sum, 1, MPI_INT, MPI_SUM, WORLD, NO_INFO, &allreduce));
    CHECK(allocations > before);
    for (int pass = 0; count > 0; pass++) {
        CHECK(pass < 10);
        count = 0;
        EACH(batch, 50) {
            before = allocations;
            EACH(round, 20) {
                OK(MPIS_Enqueue_startall(queue, 2, small.requests));
                OK(MPIS_Enqueue_startall(queue, 2, large.requests));
                OK(MPIS_Enqueue_start(queue, &allreduce));
                OK(MPIS_Enqueue_waitall(queue));
            }
            count += allocations - before;
            OK(MPIS_Queue_wait(queue));
        }
        MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_LONG, MPI_SUM, WORLD);
    }
    CHECK_EQ(sum, world_size * world_size);
}

/* Each pass has a new pair, whose first message comes before the start of its receive. */
CASE(a_short_early_message_allocates_nothing, RANKS(2), FLINT_ONLY(NO_QUEUES)) {
    MPIS_Queue queue = new_queue();
    for (long pass = 0, count = 1; count > 0; pass++) {
        CHECK(pass < 10);
        long word = world_rank == 0 ? pass : -1;
        MPIS_Request request = world_rank == 0 ? new_send(&word, sizeof word, 1, 0, false)
                                               : new_receive(&word, sizeof word, 0, 0);
        OK(MPIS_Match(&request, MPI_STATUS_IGNORE));
        long before = allocations;
        MPI_Barrier(WORLD);
        if (world_rank == 1) MPI_Recv(NULL, 0, MPI_BYTE, 0, 1, WORLD, MPI_STATUS_IGNORE);
        OK(MPIS_Enqueue_start(queue, &request));
        OK(MPIS_Queue_wait(queue));
        if (world_rank == 0) MPI_Send(NULL, 0, MPI_BYTE, 1, 1, WORLD);
        OK(MPIS_Queue_fence(queue));
        count = world_rank == 1 ? allocations - before : 0;
        CHECK_EQ(word, pass);
        OK(MPIS_Request_free(&request));
        MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_LONG, MPI_SUM, WORLD);
    }
    OK(MPIS_Queue_free(&queue));
}
