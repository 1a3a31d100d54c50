/* The direct path. With the proxy stopped, a stream that needed it would never finish. */
#include "trigger.h"

#include <math.h>

#define WORLD MPI_COMM_WORLD

enum { SIZE = 200 };

struct driven drive_directly(MPI_Comm parent) {
    setenv("FLINT_GPU_DIRECT", "1", 1);
    gpu_start(0);
    return drive(gpu_stream(), parent);
}

static void start(struct driven *on, MPIS_Request *request) {
    OK(MPIS_Enqueue_start(on->queue, request));
}

static void wait_all(struct driven *on) { OK(MPIS_Enqueue_waitall(on->queue)); }

static void finish(struct driven *on, int count, MPIS_Request *requests) {
    OK(MPIS_Queue_wait(on->queue));
    OK(MPIS_Request_freeall(count, requests));
    stop_driving(on);
}

static void await_word(volatile unsigned long long *word, unsigned long long value) {
    while (*word < value) sleep_ms(1);
}

static void enqueue_write(CUstream stream, unsigned long long *word, unsigned long long value) {
    CU(cuStreamWriteValue64(stream, DEVICE_POINTER(word), value, 0));
}

/* The stream is held while a run of steps is enqueued, and this thread sleeps while they happen. A
 * longer run would fill the driver's queue. */
CASE(trigger_direct_needs_no_cpu, RANKS(1, 2), ONE_HOST("far ranks need the proxy")) {
    enum { WORDS = 8, RUNS = 20, STEPS = 50 };
    struct driven on = drive_directly(WORLD);
    unsigned long long *in = gpu_alloc(8 * WORDS), *out = gpu_alloc(8 * WORDS), *sum = gpu_alloc(8);
    unsigned long long *go = gpu_pinned(24), *done = go + 1, *wrong = go + 2, step = 0, got[2];
    MPIS_Request requests[5];
    match_sides(BYTES(in, 8 * WORDS), BYTES(out, 8 * WORDS), requests);
    OK(MPIS_Allreduce_init(out, sum, 1, MPI_UINT64_T, MPI_SUM, WORLD, MPI_INFO_NULL, requests + 2));
    OK(MPIS_Send_init(out, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, MPI_INFO_NULL, requests + 3));
    OK(MPIS_Recv_init(in, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, MPI_INFO_NULL, requests + 4));
    OK(MPIS_Matchall(5, requests, MPI_STATUSES_IGNORE));
    stop_proxy(&on);
    for (int run = 1; run <= RUNS; run++) {
        CU(cuStreamWaitValue64(on.cuda, DEVICE_POINTER(go), run, CU_STREAM_WAIT_VALUE_GEQ));
        for (; step < 1ull * run * STEPS; step++) {
            struct step_parameters parameters = {
                step ? in : NULL, out, WORDS, (step - 1) << 8 | LEFT, step << 8 | world_rank, wrong};
            gpu_launch(on.cuda, "test_step", WORDS, &parameters);
            OK(MPIS_Enqueue_startall(on.queue, 5, requests));
            wait_all(&on);
        }
        enqueue_write(on.cuda, done, run);
        long long calls = on_standin ? standin_count("calls") : 0;
        __atomic_store_n(go, run, __ATOMIC_SEQ_CST);
        await_word(done, run);
        CHECK_COUNT("calls", calls);
    }
    gpu_copy(got, in, 8), gpu_copy(got + 1, sum, 8);
    CHECK_EQ(*wrong, 0);
    CHECK_EQ(got[0], 999 << 8 | LEFT);
    CHECK_EQ(got[1], world_size * (999 << 8) + world_size - 1);
    resume_proxy();
    MPI_Status statuses[5];
    OK(MPIS_Waitall(5, requests, statuses));
    CHECK_STATUS(statuses, LEFT, 0, 8 * WORDS);
    CHECK_STATUS(statuses + 4, MPI_PROC_NULL, MPI_ANY_TAG, 0);
    CHECK_COUNT("cuLaunchHostFunc", 0);
    finish(&on, 5, requests);
}

CASE(trigger_direct_in_any_order, RANKS(2), ONE_HOST("far ranks need the proxy")) {
    enum { PAIRS = 20, ALL = 2 * PAIRS + 2 };
    struct driven on = drive_directly(WORLD);
    char *in = device_guarded(PAIRS * SIZE), *out = device_guarded(PAIRS * SIZE);
    char *spread = device_guarded(SIZE);
    unsigned long long *wrong = gpu_pinned(16), *passed = wrong + 1;
    unsigned char *seen = gpu_pinned(SIZE);
    MPIS_Request requests[ALL], *collectives = requests + 2 * PAIRS;
    EACH(i, PAIRS)
    match_sides(BYTES(in + i * SIZE, SIZE), BYTES(out + i * SIZE, SIZE), requests + 2 * i);
    OK(MPIS_Bcast_init(spread, SIZE, MPI_BYTE, 1, WORLD, MPI_INFO_NULL, collectives));
    OK(MPIS_Barrier_init(WORLD, MPI_INFO_NULL, collectives + 1));
    stop_proxy(&on);

    /* One rank starts them all, backwards, and the other waits for each before it starts the next. */
    EACH(turn, 4) {
        enqueue_fill(on.cuda, out, PAIRS * SIZE, 10 * turn + world_rank);
        enqueue_fill(on.cuda, spread, SIZE, 10 * turn + world_rank);
        bool is_stepwise = world_rank == turn % 2;
        EACH(i, ALL) {
            start(&on, &requests[is_stepwise ? i : ALL - 1 - i]);
            if (is_stepwise || i == ALL - 1) wait_all(&on);
        }
        enqueue_check(on.cuda, in, PAIRS * SIZE, 10 * turn + LEFT, wrong);
        enqueue_check(on.cuda, spread, SIZE, 10 * turn + 1, wrong);
        CU(cuStreamSynchronize(on.cuda));
    }

    /* Starts alone let the other rank finish, and they hold nothing back. */
    OK(MPIS_Enqueue_startall(on.queue, ALL, requests));
    if (world_rank == 1) wait_all(&on);
    CU(cuStreamSynchronize(on.cuda));
    MPI_Barrier(WORLD);
    if (world_rank == 0) wait_all(&on);
    CU(cuStreamSynchronize(on.cuda));

    /* A wait stores the second message while the first has yet to be sent. The stand-in lets a
     * second stream look, unless that shares the hardware queue. */
    enqueue_fill(on.cuda, out, PAIRS * SIZE, 77);
    if (world_rank == 0) {
        start(&on, requests), start(&on, requests + 2), wait_all(&on);
        enqueue_write(on.cuda, passed, 1);
        CUstream other = gpu_stream();
        for (bool has_come = one_queue(); !has_come; sleep_ms(1)) {
            CU(cuMemcpyAsync(DEVICE_POINTER(seen), DEVICE_POINTER(in + SIZE), SIZE, other));
            CU(cuStreamSynchronize(other));
            has_come = true;
            EACH(at, SIZE) has_come &= seen[at] == pattern_byte(77, SIZE + at);
        }
        CHECK_EQ(*passed, 0);
        MPI_Barrier(WORLD);
        enqueue_check(on.cuda, in, 2 * SIZE, 77, wrong);
    } else {
        start(&on, requests + 3), wait_all(&on);
        MPI_Barrier(WORLD);
        start(&on, requests + 1), wait_all(&on);
    }
    CU(cuStreamSynchronize(on.cuda));
    CHECK_EQ(*wrong, 0);
    resume_proxy();
    finish(&on, ALL, requests);
}

/* Each side has its own layout. The last message is too long for a kernel that polls. */
CASE(trigger_direct_datatypes, RANKS(2), ONE_HOST("far ranks need the proxy")) {
    struct driven on = drive_directly(WORLD);
    MPI_Datatype types[4] = {MPI_INT};
    MPI_Type_vector(3, 2, 5, MPI_INT, &types[1]);
    MPI_Type_indexed(3, (int[]){1, 3, 2}, (int[]){11, 0, 6}, MPI_INT, &types[2]);
    MPI_Type_create_hindexed(2, (int[]){5, 1}, (MPI_Aint[]){3, 41}, MPI_INT, &types[3]);
    EACH(i, 3) MPI_Type_commit(&types[1 + i]);
    const struct {
        int sent, received, items;
    } pairs[] = {{1, 2, 7}, {2, 3, 40}, {3, 0, 1}, {0, 1, 0}, {0, 0, 50000}};
    EACH(i, COUNT_OF(pairs)) {
        note("pair %d", i);
        MPI_Datatype from = types[pairs[i].sent], to = types[pairs[i].received];
        int items = pairs[i].items, span = items * (i == 4 ? 24 : 52) + 64;
        int sent = from == MPI_INT ? 6 * items : items, room = (to == MPI_INT ? 6 * items : items) + 1;
        unsigned char *in = device_guarded(span), *out = device_guarded(span);
        unsigned char *source = guarded(span), *want = guarded(span), *got = guarded(span);
        MPIS_Request requests[2];
        match_sides((struct side){in, room, to}, (struct side){out, sent, from}, requests);
        stop_proxy(&on);
        EACH(turn, 3) {
            fill(source, span, 10 * turn + world_rank), fill(want, span, 99);
            gpu_copy(out, source, span), gpu_copy(in, want, span);
            enqueue_matched(&on, requests);
            MPI_Sendrecv(source, sent, from, RIGHT, 0, want, room, to, LEFT, 0, WORLD,
                         MPI_STATUS_IGNORE);
            CU(cuStreamSynchronize(on.cuda));
            gpu_copy(got, in, span);
            CHECK(memcmp(got, want, span) == 0);
        }
        resume_proxy();
        MPI_Status status;
        OK(MPIS_Wait(requests, &status));
        CHECK_STATUS(&status, LEFT, 0, 24 * items);
        OK(MPIS_Request_freeall(2, requests));
        device_release(in), device_release(out), release(source), release(want), release(got);
    }
    EACH(i, 3) MPI_Type_free(&types[1 + i]);
    stop_driving(&on);
}

/* A ready send may come early, and a receiver that lags far behind still gets every message. */
CASE(trigger_direct_ready_sends, RANKS(2), ONE_HOST("far ranks need the proxy")) {
    struct driven on = drive_directly(WORLD);
    char *data = device_guarded(SIZE);
    unsigned long long *wrong = gpu_pinned(8);
    MPIS_Request request;
    OK(world_rank == 0
           ? MPIS_Rsend_init(data, SIZE, MPI_BYTE, 1, 5, WORLD, MPI_INFO_NULL, &request)
           : MPIS_Recv_init(data, SIZE, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, MPI_INFO_NULL,
                            &request));
    /* The sender's match ends while its receiver is in another call. */
    MPIS_Request match;
    OK(MPIS_Imatch(&request, &match));
    if (world_rank == 1) MPI_Barrier(WORLD);
    OK(MPIS_Wait(&match, MPI_STATUS_IGNORE));
    if (world_rank == 0) MPI_Barrier(WORLD);
    stop_proxy(&on);
    if (world_rank == 1) MPI_Barrier(WORLD);
    EACH(turn, 12) {
        if (world_rank == 0) enqueue_fill(on.cuda, data, SIZE, turn);
        start(&on, &request);
        if (world_rank == 1) gpu_delay(on.cuda, 5000);
        wait_all(&on);
        if (world_rank == 1) enqueue_check(on.cuda, data, SIZE, turn, wrong);
        if (world_rank == 0 && turn == 0) {
            CU(cuStreamSynchronize(on.cuda));
            MPI_Barrier(WORLD);
        }
    }
    CU(cuStreamSynchronize(on.cuda));
    CHECK_EQ(*wrong, 0);
    resume_proxy();
    MPI_Status status;
    OK(MPIS_Wait(&request, &status));
    if (world_rank == 1) CHECK_STATUS(&status, 0, 5, SIZE);
    finish(&on, 1, &request);
}

/* Sums of such numbers depend on their brackets. */
CASE(trigger_direct_gives_the_hosts_bits, RANKS(7), ONE_HOST("far ranks need the proxy")) {
    enum { COUNT = 77, KINDS = 6 };
    struct driven on = drive_directly(WORLD);
    MPI_Datatype gaps;
    MPI_Type_create_resized(MPI_FLOAT, 0, 8, &gaps);
    MPI_Type_commit(&gaps);
    float mine[2 * COUNT], want[KINDS][2 * COUNT] = {0}, got[KINDS][2 * COUNT];
    float *in = gpu_alloc(sizeof mine), (*out)[2 * COUNT] = gpu_alloc(sizeof want);
    gpu_copy(out, want, sizeof want);
    MPIS_Request requests[KINDS], *next = requests;
#define EACH_REDUCTION(DO, in, out)                                                                \
    DO(Allreduce, in, out[0], COUNT, MPI_FLOAT, MPI_SUM);                                          \
    DO(Allreduce, in, out[1], COUNT, gaps, MPI_PROD);                                              \
    DO(Reduce, in, out[2], COUNT, MPI_FLOAT, MPI_SUM, 5);                                          \
    DO(Scan, in, out[3], COUNT, MPI_FLOAT, MPI_SUM);                                               \
    DO(Exscan, in, out[4], COUNT, gaps, MPI_SUM);                                                  \
    DO(Reduce_scatter_block, in, out[5], COUNT / 7, MPI_FLOAT, MPI_SUM)
#define PREPARE(name, ...) OK(MPIS_##name##_init(__VA_ARGS__, WORLD, MPI_INFO_NULL, next++))
#define PERFORM(name, ...) OK(MPI_##name(__VA_ARGS__, WORLD))
    EACH_REDUCTION(PREPARE, in, out);
    stop_proxy(&on);
    uint64_t state = 1 + world_rank;
    EACH(turn, 3) {
        EACH(at, 2 * COUNT) mine[at] = ldexpf(next_random(&state) % 99991, at % 9 - 17) - 1 / 3.f;
        gpu_copy(in, mine, sizeof mine);
        EACH(i, KINDS) start(&on, &requests[(i + world_rank) % KINDS]);
        wait_all(&on);
        EACH_REDUCTION(PERFORM, mine, want);
        CU(cuStreamSynchronize(on.cuda));
        gpu_copy(got, out, sizeof got);
        EACH(i, KINDS) note("reduction %d", i), CHECK(memcmp(got[i], want[i], sizeof *got) == 0);
    }
    resume_proxy();
    MPI_Type_free(&gaps);
    finish(&on, KINDS, requests);
}

static void add_twice(void *in, void *inout, int *count, MPI_Datatype *type) {
    (void)type;
    EACH(i, *count) ((int *)inout)[i] = 2 * ((int *)in)[i] + ((int *)inout)[i];
}

/* Rank 1 cannot take part, for one reason after another. Requests of both paths share a wait. */
CASE(trigger_direct_falls_back, RANKS(2), ALSO_WITH("FLINT_GPU_IPC=0", "FLINT_PRETEND_HOSTS=1")) {
    enum { FITS, HOST_BUFFER, NO_GPU_QUEUE, CPU_QUEUE_LATER, OTHER_CONTEXT, REASONS };
    struct driven on = drive_directly(WORLD), cpu;
    OK(MPIS_Queue_init(&cpu.queue, THREAD, NULL));
    MPI_Op op;
    MPI_Op_create(add_twice, false, &op);
    EACH(reason, REASONS) {
        note("reason %d", reason);
        int mine = world_rank == 1 ? reason : FITS, got[4];
        if (mine == OTHER_CONTEXT) gpu_start(1);
        int *ints = alloc_of_kind(mine == HOST_BUFFER ? PINNED : DEVICE, sizeof got);
        gpu_start(0);
        if (mine == NO_GPU_QUEUE) OK(MPIS_Queue_free(&on.queue));
        MPIS_Request requests[5];
        match_sides(BYTES(ints + 1, 4), BYTES(ints, 4), requests);
        OK(MPIS_Allreduce_init(ints, ints + 2, 1, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL, requests + 2));
        OK(MPIS_Allreduce_init(ints, ints + 3, 1, MPI_INT, op, WORLD, MPI_INFO_NULL, requests + 3));
        OK(MPIS_Barrier_init(WORLD, MPI_INFO_NULL, requests + 4));
        MPIS_Queue queue = mine == NO_GPU_QUEUE || mine == CPU_QUEUE_LATER ? cpu.queue : on.queue;
        EACH(turn, 3) {
            int value = 100 * reason + 10 * turn;
            gpu_copy(ints, &(int){value + world_rank}, 4);
            OK(MPIS_Enqueue_startall(queue, 5, requests));
            OK(MPIS_Queue_fence(queue));
            gpu_copy(got, ints, sizeof got);
            CHECK_EQ(got[1], value + LEFT);
            CHECK_EQ(got[2], 2 * value + 1);
            CHECK_EQ(got[3], 3 * value + 1);
        }
        OK(MPIS_Request_freeall(5, requests));
        if (mine == NO_GPU_QUEUE) OK(MPIS_Queue_init(&on.queue, GPU_MEM_OPS, &on.cuda));
    }
    if (getenv("FLINT_GPU_IPC") || getenv("FLINT_PRETEND_HOSTS")) CHECK_COUNT("live imported", 0);
    MPI_Op_free(&op);
    OK(MPIS_Queue_free(&cpu.queue));
    stop_driving(&on);
}

CASE(trigger_direct_changes_queues, RANKS(1), STANDIN_ONLY("it needs two devices")) {
    struct driven on = drive_directly(WORLD), next = drive(gpu_stream(), WORLD);
    char *in = device_guarded(SIZE), *out = device_guarded(SIZE);
    MPIS_Request requests[2];
    match_sides(BYTES(in, SIZE), BYTES(out, SIZE), requests);
    /* The proxy may not yet know that its stream is done. */
    EACH(turn, 20) {
        struct driven *now = turn % 2 ? &on : &next;
        device_fill(out, SIZE, turn);
        enqueue_matched(now, requests);
        CU(cuStreamSynchronize(now->cuda));
        CHECK_DEVICE_PAYLOAD(in, SIZE, turn);
    }
    gpu_start(1);
    struct driven foreign = drive(gpu_stream(), WORLD);
    CHECK_EQ(MPIS_Enqueue_startall(foreign.queue, 2, requests), MPIS_UNSUPPORTED_BEHAVIOR);
    stop_driving(&foreign), stop_driving(&next);
    finish(&on, 2, requests);
}

CASE(trigger_direct_leaks_nothing, RANKS(2), STANDIN_ONLY("it counts allocations")) {
    enum { BIG = 1 << 20 };
    struct driven on = drive_directly(WORLD);
    char *in = gpu_alloc(BIG), *out = gpu_alloc(BIG);
    long long before = standin_count("live device");
    EACH(round, 12) {
        MPIS_Request requests[3];
        /* Every other channel is declined, for its truncation. */
        match_sides(BYTES(in, BIG - round % 2), BYTES(out, BIG), requests);
        OK(MPIS_Bcast_init(in, BIG, MPI_BYTE, round % 2, WORLD, MPI_INFO_NULL, requests + 2));
        OK(MPIS_Request_freeall(3, requests));
        MPI_Barrier(WORLD);
    }
    CHECK(standin_count("live device") - before <= 3);
    stop_driving(&on);
}
