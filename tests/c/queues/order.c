/* The ordering contract of a queue. */
#include <pthread.h>

#include "queues.h"

/* Nothing can run while the gate is shut, so no enqueue may wait for the queue. */
CASE(enqueueing_never_blocks, RANKS(1, 2), FLINT_ONLY(NO_QUEUES)) {
    enum { ROUNDS = 30000 };
    atomic_int gate = 0;
    struct ring ring;
    MPIS_Queue queue = new_queue();
    match_ring(&ring, 24, 0, false);
    OK(MPIS_Enqueue_host(queue, hold, &gate));
    enqueue_rounds(queue, &ring, ROUNDS);
    CHECK_EQ(ring.produced, 0);
    gate = 1;
    OK(MPIS_Queue_wait(queue));
    close_ring(&ring, ROUNDS);
    OK(MPIS_Queue_free(&queue));
}

/* The pauses outlast the time for which the queue's thread stays awake. */
CASE(a_queue_runs_while_its_caller_is_away, RANKS(1, 3), FLINT_ONLY(NO_QUEUES)) {
    atomic_int passes = 0;
    struct ring small, large;
    MPIS_Queue queue = new_queue();
    match_ring(&small, 8, 0, false);
    match_ring(&large, 2 * MB, 1, false);
    EACH(pass, 3) {
        enqueue_rounds(queue, &small, 10);
        enqueue_rounds(queue, &large, 2);
        OK(MPIS_Enqueue_host(queue, increment, &passes));
        await_count(&passes, pass + 1);
        sleep_ms(pass ? 0 : 300);
    }
    close_ring(&small, 30);
    close_ring(&large, 6);
    OK(MPIS_Queue_free(&queue));
}

/* Rank 0 enqueues no waitall, passes a wait for the queue, and leaves MPI until its peer is done. */
CASE(a_start_neither_holds_the_queue_nor_needs_a_waitall, RANKS(2), FLINT_ONLY(NO_QUEUES)) {
    MPIS_Queue queue = new_queue();
    for (size_t bytes = 8; bytes <= 8 * MB; bytes *= 1024) {
        struct ring ring;
        match_ring(&ring, bytes, 0, false);
        produce(&ring);
        if (world_rank == 1) await("started-%zu", bytes);
        OK(MPIS_Enqueue_startall(queue, 2, ring.requests));
        if (world_rank == 0) {
            OK(MPIS_Queue_wait(queue));
            announce("started-%zu", bytes);
            await("done-%zu", bytes);
        }
        OK(MPIS_Queue_fence(queue));
        if (world_rank == 1) announce("done-%zu", bytes);
        consume(&ring);
        close_ring(&ring, 1);
    }
    OK(MPIS_Queue_free(&queue));
}

/* The first queue cannot finish until the last has, and the caller waits for the first. */
CASE(queues_do_not_hold_each_other, RANKS(1, 2), FLINT_ONLY(NO_QUEUES)) {
    enum { QUEUES = 24 };
    MPIS_Queue queues[QUEUES];
    struct ring rings[QUEUES];
    atomic_int gate = 0;
    EACH(i, QUEUES) {
        queues[i] = new_queue();
        match_ring(&rings[i], 1 + 3000 * i, i, i % 2);
    }
    OK(MPIS_Enqueue_host(queues[0], hold, &gate));
    EACH(i, QUEUES) {
        int which = world_rank ? QUEUES - 1 - i : i;
        enqueue_rounds(queues[which], &rings[which], 5);
    }
    OK(MPIS_Enqueue_host(queues[QUEUES - 1], increment, &gate));
    EACH(i, QUEUES) OK(MPIS_Queue_wait(queues[i]));

    /* Requests whose starts are complete may move. */
    EACH(i, QUEUES) enqueue_rounds(queues[(i + 1) % QUEUES], &rings[i], 1);
    EACH(i, QUEUES) OK(MPIS_Queue_wait(queues[i]));
    EACH(i, QUEUES) {
        close_ring(&rings[i], 6);
        OK(MPIS_Queue_free(&queues[i]));
    }
}

struct chain {
    MPIS_Queue queue;
    MPI_Comm comm;
    struct ring ring;
    atomic_int links;
};

static void add_link(void *argument) {
    struct chain *chain = argument;
    int sum;
    MPI_Allreduce(&world_rank, &sum, 1, MPI_INT, MPI_SUM, chain->comm);
    CHECK_EQ(sum, world_size * (world_size - 1) / 2);
    CHECK(MPIS_Queue_wait(chain->queue) != MPIS_SUCCESS);
    if (chain->links < 49) {
        enqueue_rounds(chain->queue, &chain->ring, 1);
        OK(MPIS_Enqueue_host(chain->queue, add_link, chain));
    }
    chain->links++;
}

/* The main thread communicates meanwhile, after a plain MPI_Init. */
CASE(a_host_function_may_communicate_and_enqueue, RANKS(1, 3), FLINT_ONLY(NO_QUEUES)) {
    struct chain chain = {new_queue(), .links = 0};
    MPI_Comm_dup(WORLD, &chain.comm);
    match_ring(&chain.ring, 100, 0, false);
    OK(MPIS_Enqueue_host(chain.queue, add_link, &chain));
    EACH(round, 500) {
        int value = round + world_rank;
        MPI_Sendrecv_replace(&value, 1, MPI_INT, RIGHT, 0, LEFT, 0, WORLD, MPI_STATUS_IGNORE);
        CHECK_EQ(value, round + LEFT);
    }
    while (chain.links < 50) OK(MPIS_Queue_wait(chain.queue));
    close_ring(&chain.ring, 49);
    OK(MPIS_Queue_free(&chain.queue));
    MPI_Comm_free(&chain.comm);
}

enum { WORKERS = 4, TURNS = 200 };
static MPIS_Queue shared_queue;
static int turns[WORKERS], all_turns; /* only the shared queue's items write these */

static void take_turn(void *argument) {
    intptr_t ticket = (intptr_t)argument;
    CHECK_EQ(turns[ticket % WORKERS]++, ticket / WORKERS);
    all_turns++;
}

static void *work(void *argument) {
    intptr_t worker = (intptr_t)argument;
    struct ring ring;
    MPIS_Queue own = new_queue();
    match_ring(&ring, 10 << 4 * worker, worker, worker % 2);
    EACH(turn, TURNS) {
        enqueue_rounds(own, &ring, 1);
        OK(MPIS_Enqueue_host(shared_queue, take_turn, (void *)(turn * WORKERS + worker)));
        if (turn % 7 == 0) OK(MPIS_Queue_wait(own));
        if (turn % 5 == 0) {
            OK(MPIS_Queue_fence(shared_queue));
            CHECK_EQ(turns[worker], turn + 1);
        }
    }
    OK(MPIS_Queue_wait(own));
    close_ring(&ring, TURNS);
    OK(MPIS_Queue_free(&own));
    return NULL;
}

CASE(threads_own_and_share_queues, RANKS(1, 2), THREADS(MPI_THREAD_MULTIPLE),
     FLINT_ONLY(NO_QUEUES)) {
    pthread_t threads[WORKERS];
    shared_queue = new_queue();
    EACH(i, WORKERS) CHECK_EQ(pthread_create(&threads[i], NULL, work, (void *)(intptr_t)i), 0);
    EACH(i, WORKERS) pthread_join(threads[i], NULL);
    OK(MPIS_Queue_wait(shared_queue));
    CHECK_EQ(all_turns, WORKERS * TURNS);
    OK(MPIS_Queue_free(&shared_queue));
}
