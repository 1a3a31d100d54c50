/* What collectives cost in memory, private and shared. */
#include <malloc.h>

#include "call.h"

enum { MB = 1 << 20 };

struct use {
    long long heap, shared, mappings;
};

static struct use use_now(void) {
    MPI_Barrier(WORLD);
    struct mallinfo2 heap = mallinfo2();
    struct use use = {heap.uordblks + heap.hblkhd, memory_use("RssShmem"), 0};
    FILE *maps = fopen("/proc/self/maps", "r");
    CHECK(maps);
    for (int letter; (letter = fgetc(maps)) != EOF;) use.mappings += letter == '\n';
    fclose(maps);
    return use;
}

static void check_growth(struct use before, long long heap, long long shared) {
    enum { FEW_MAPPINGS = 50 };
    struct use now = use_now();
    if (now.heap - before.heap > heap || now.shared - before.shared > shared ||
        now.mappings - before.mappings > FEW_MAPPINGS)
        FAIL("the heap grew by %lld bytes, shared memory by %lld, and the mappings by %lld",
             now.heap - before.heap, now.shared - before.shared, now.mappings - before.mappings);
}

static void forget_peak(void) {
    FILE *file = fopen("/proc/self/clear_refs", "w");
    CHECK(file && fputs("5", file) >= 0 && fclose(file) == 0);
}

CASE(scratch_is_bounded, RANKS(3), FLINT_ONLY("it measures Flint's memory")) {
    const enum collective collectives[] = {BCAST,     ALLGATHER, ALLTOALL, ALLTOALLW,
                                           ALLREDUCE, REDUCE,    EXSCAN,   REDUCE_SCATTER_BLOCK};
    /* Across hosts the frames take up to 16 MB, so the data must be larger to show a copy of it. */
    bool is_one_host = world_is_one_host();
    size_t allowed = (is_one_host ? 4 : 20) * MB;
    int words = (long_run ? 240 : is_one_host ? 16 : 72) * MB / 4;
    for (int i = 0; i < COUNT_OF(collectives); i++) {
        int blocks = has(collectives[i], SENDS_BLOCKS | RECEIVES_BLOCKS) ? world_size : 1;
        struct trial trial = {collectives[i], i % 2 ? NONBLOCKING : BLOCKING, words / blocks,
                              .layout = i % 3 ? WORD : SPREAD_WORD, .in_place = true};
        struct call *call = prepare(trial, WORLD);
        forget_peak();
        size_t before = memory_use("VmRSS"), shared = memory_use("RssShmem");
        begin(call);
        finish(call);
        CHECK(memory_use("VmHWM") - (memory_use("RssShmem") - shared) < before + allowed);
        /* A rank may come to touch the chunks of every rank's pool, which has 5.5 MB. */
        CHECK(memory_use("RssShmem") < (size_t)world_size * 7 * MB);
        discard(call);
    }
}

static void change_sizes(MPI_Comm ring, int calls, uint64_t *state) {
    enum { LONGEST = 3000 };
    static int out[LONGEST * 3], in[LONGEST * 3];
    for (int i = 0; i < calls; i += 4) {
        int count = 1 + next_random(state) % LONGEST, root = i / 4 % world_size;
        enum form form = i % 400 ? i / 4 % 2 : PERSISTENT;
        out[count - 1] = i;
        RUN(form, Allreduce, allreduce, out, in, count, MPI_INT, MPI_MAX, ring);
        RUN(form, Bcast, bcast, in, count, MPI_INT, root, ring);
        CHECK_EQ(in[count - 1], i);
        RUN(form, Gather, gather, out, count, MPI_INT, in, count, MPI_INT, root, ring);
        RUN(form, Neighbor_alltoall, neighbor_alltoall, out, count, MPI_INT, in, count, MPI_INT,
            ring);
        CHECK_EQ(in[2 * count - 1], i);
    }
}

CASE(changing_sizes_keep_memory_flat, RANKS(2, 3), FLINT_ONLY("it measures Flint's memory")) {
    MPI_Comm ring = new_ring();
    uint64_t state = 0;
    change_sizes(ring, 4000, &state);
    struct use before = use_now();
    change_sizes(ring, long_run ? 1000000 : 20000, &state);
    check_growth(before, MB, 4 * MB);
    MPI_Comm_free(&ring);
}

static MPI_Comm *new_comms(int count) {
    MPI_Comm *comms = guarded(count * sizeof *comms);
    for (int i = 0; i < count; i++) MPI_Comm_dup(WORLD, &comms[i]);
    return comms;
}

static void free_comms(MPI_Comm *comms, int count) {
    for (int i = 0; i < count; i++) MPI_Comm_free(&comms[i]);
    release(comms);
}

CASE(many_communicators_stay_alive, RANKS(2, 3), FLINT_ONLY("MPICH has 2048 communicators")) {
    int count = long_run ? 100000 : 5000, large = long_run ? 500 : 50;
    struct use before = use_now();
    MPI_Comm *comms = new_comms(count);
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < count; i++) {
            int sum = i;
            MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, comms[i]);
            CHECK_EQ(sum, i * world_size);
        }
    check_growth(before, count * 4096LL, count * 16384LL);
    for (int i = 0; i < large; i++)
        run_trial((struct trial){ALLREDUCE, BLOCKING, 50000, .seed = i}, comms[count / large * i]);
    free_comms(comms, count);
}

CASE(many_communicators_reduce_at_once, RANKS(2, 3), FLINT_ONLY("it is a test of Flint's limits")) {
    enum { MOST = 1000 };
    static struct call *calls[MOST];
    int count = long_run ? MOST : 100;
    MPI_Comm *comms = new_comms(count);
    for (int i = 0; i < count; i++) {
        int own = world_rank % 2 ? count - 1 - i : i;
        calls[i] = prepare((struct trial){ALLREDUCE, NONBLOCKING, 50000, .seed = own}, comms[own]);
        begin(calls[i]);
    }
    for (int i = 0; i < count; i++) {
        finish(calls[i]);
        discard(calls[i]);
    }
    free_comms(comms, count);
}

/* Some requests are never started, and half of them run on a communicator that stays. */
static void cycle(MPI_Comm lasting, int cycles) {
    uint64_t state = 0;
    for (int i = 0; i < cycles; i++) {
        MPI_Comm ring = new_ring();
        enum collective it = i % COLLECTIVES;
        int length = i % 5 ? 10 : 3000;
        enum form form = i % 2 ? NONBLOCKING : BLOCKING;
        run_trial((struct trial){ALLREDUCE, form, .length = length}, ring);
        struct trial trial = random_trial(&state, it, PERSISTENT, length);
        MPI_Comm comm = next_random(&state) % 2 ? ring : lasting;
        if (i % 7) run_trial(trial, comm);
        else discard(prepare(trial, comm));
        MPI_Comm_free(&ring);
    }
}

CASE(freed_communicators_and_requests_leave_nothing, RANKS(2, 3),
     FLINT_ONLY("it measures Flint's memory")) {
    enum { CYCLES = 1000 };
    MPI_Comm lasting = new_ring();
    cycle(lasting, CYCLES);
    struct use first = use_now();
    if (long_run) cycle(lasting, 100000);
    /* Bounded caches fill and then stop growing; a leak shows in every period. */
    for (int period = 0, grew = true; grew; period++) {
        CHECK(period < 20);
        struct use before = use_now();
        cycle(lasting, CYCLES);
        struct use now = use_now();
        grew = now.heap - before.heap > 2 * CYCLES || now.shared - before.shared > 32 * CYCLES;
        MPI_Allreduce(MPI_IN_PLACE, &grew, 1, MPI_INT, MPI_LOR, WORLD);
    }
    check_growth(first, 2 * MB, 4 * MB);
    MPI_Comm_free(&lasting);
}

/* Rank 0 would send more chunks than the host has, while the other two need some between them. */
CASE(freed_requests_leave_chunks_for_others, RANKS(3), FLINT_ONLY("it tests Flint's limits")) {
    enum { REQUESTS = 10000, WORDS = 1100 };
    static int data[WORDS];
    MPI_Comm first_two, last_two;
    MPI_Comm_split(WORLD, world_rank == 2, 0, &first_two);
    MPI_Comm_split(WORLD, world_rank == 0, 0, &last_two);
    if (world_rank > 0) {
        sleep_ms(200);
        run_trial((struct trial){ALLREDUCE, BLOCKING, .length = 4000}, last_two);
    }
    for (int i = 0; i < REQUESTS && world_rank < 2; i++) {
        MPI_Request request;
        data[0] = data[WORDS - 1] = world_rank == 0 ? i : -1;
        MPI_Bcast_init(data, WORDS, MPI_INT, 0, first_two, MPI_INFO_NULL, &request);
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Request_free(&request);
        CHECK(data[0] == i && data[WORDS - 1] == i);
    }
    MPI_Comm_free(&first_two);
    MPI_Comm_free(&last_two);
}
