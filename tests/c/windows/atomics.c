/* Accumulates: their results, their order, and their atomicity across all ways to a target. */
#include <pthread.h>

#include "windows.h"

/* A part of a few words takes CPU atomics, and a longer one a lock. */
#define EACH_PART(bytes) for (size_t bytes = 64; bytes <= 64 << 12; bytes <<= 12)

static void check_operation(struct window *it, MPI_Datatype type, MPI_Op op, size_t shift) {
    MPI_Aint lower, extent;
    MPI_Type_get_extent(type, &lower, &extent);
    int count = (it->bytes - shift) / extent, peer = target(1);
    unsigned char *first = guarded(it->bytes), *operand = guarded(it->bytes),
                  *old = guarded(it->bytes);
    /* These bytes make ordinary numbers of every type. */
    for (size_t i = 0; i < it->bytes; i++) first[i] = 0x38 + i % 7, operand[i] = 0x38 + i % 5;
    memcpy(it->memory + shift, first, count * extent);
    memcpy(old, first, it->bytes);
    for (int i = 0; i < count; i++) old[i * extent] = 0;
    MPI_Aint at = it->starts[peer] + shift;
    begin(it, FENCE);
    MPI_Get_accumulate(operand, count, type, old, count, type, peer, at, count, type, op, it->win);
    MPI_Accumulate(operand, count, type, peer, at, count, type, op, it->win);
    end(it, FENCE);
    CHECK(memcmp(old, first, count * extent) == 0);
    for (int round = 0; round < 2; round++) MPI_Reduce_local(operand, first, count, type, op);
    CHECK(memcmp(it->memory + shift, first, count * extent) == 0);
    release(first), release(operand), release(old);
}

CASE(accumulates_agree_with_local_reductions, RANKS(2)) {
    struct {
        MPI_Datatype type;
        MPI_Op op;
    } rows[] = {
        {MPI_INT8_T, MPI_SUM},   {MPI_SHORT, MPI_MAX},           {MPI_INT, MPI_PROD},
        {MPI_UINT64_T, MPI_SUM}, {MPI_UNSIGNED, MPI_LAND},       {MPI_BYTE, MPI_BOR},
        {MPI_FLOAT, MPI_MIN},    {MPI_DOUBLE, MPI_SUM},          {MPI_C_FLOAT_COMPLEX, MPI_SUM},
        {MPI_2INT, MPI_MAXLOC},  {MPI_C_DOUBLE_COMPLEX, MPI_SUM}};
    EACH_KIND(kind)
        EACH_PART(bytes) {
            struct window it = open_window(kind, bytes);
            for (int row = 0; row < COUNT_OF(rows); row++)
                for (int shift = 0; shift <= on_flint; shift++) {
                    note("kind %d, %zu bytes, row %d, shift %d", kind, bytes, row, shift);
                    check_operation(&it, rows[row].type, rows[row].op, shift);
                }
            close_window(&it);
        }
}

CASE(padded_pairs_and_shifted_types, RANKS(2)) {
    struct pair {
        double value;
        int index, padding;
    };
    MPI_Datatype second;
    MPI_Type_create_hindexed_block(1, 1, (MPI_Aint[]){4}, MPI_INT, &second);
    MPI_Type_commit(&second);
    EACH_KIND(kind)
        EACH_PART(bytes) {
            note("kind %d, %zu bytes", kind, bytes);
            struct window it = open_window(kind, bytes);
            int count = bytes / sizeof(struct pair) - 1, peer = target(1), two[] = {-2, world_rank};
            struct pair *own = (struct pair *)it.memory, *offers = malloc(bytes);
            for (int i = 0; i < count; i++)
                own[i] = (struct pair){1, 9, 7}, offers[i] = (struct pair){i % 3, i % 20, 0};
            begin(&it, LOCK);
            MPI_Accumulate(offers, count, MPI_DOUBLE_INT, peer, it.starts[peer], count,
                           MPI_DOUBLE_INT, MPI_MAXLOC, it.win);
            MPI_Accumulate(two, 1, second, peer, it.starts[peer] + bytes - 4, 1, MPI_INT,
                           MPI_REPLACE, it.win);
            end(&it, LOCK);
            for (int i = 0; i < count; i++) {
                bool wins = i % 3 == 2 || (i % 3 == 1 && i % 20 < 9);
                CHECK(own[i].value == (wins ? i % 3 : 1) && own[i].index == (wins ? i % 20 : 9));
                CHECK(!on_flint || own[i].padding == 7);
            }
            CHECK_EQ(own[count].padding, target(-1));
            free(offers);
            close_window(&it);
        }
    MPI_Type_free(&second);
}

/* A long accumulate, whose data travels apart, is not overtaken by a short one. */
CASE(accumulates_keep_their_order, RANKS(2)) {
    enum { LONG = 300000 };
    int *ones = malloc(LONG * sizeof(int)), five = 5, peer = target(1);
    for (int i = 0; i < LONG; i++) ones[i] = 1;
    EACH_KIND(kind) {
        struct window it = open_window(kind, LONG * sizeof(int));
        MPI_Aint last = it.starts[peer] + (LONG - 1) * sizeof(int);
        int seen[2];
        begin(&it, LOCK_ALL);
        MPI_Accumulate(ones, LONG, MPI_INT, peer, it.starts[peer], LONG, MPI_INT, MPI_REPLACE,
                       it.win);
        MPI_Fetch_and_op(&five, &seen[0], MPI_INT, peer, last, MPI_REPLACE, it.win);
        MPI_Compare_and_swap(ones, &five, &seen[1], MPI_INT, peer, last, it.win);
        end(&it, LOCK_ALL);
        CHECK(seen[0] == 1 && seen[1] == 5);
        CHECK(memcmp(it.memory, ones, it.bytes) == 0);
        close_window(&it);
    }
    free(ones);
}

struct contest {
    struct window window;
    int rounds;
};

/* Adds 4 to the first word of the last rank in each round, in four ways. */
static void *contend(void *argument) {
    struct contest *it = argument;
    MPI_Win win = it->window.win;
    int host = world_size - 1, count = it->window.bytes > 64 ? 1000 : 8;
    MPI_Aint at = it->window.starts[host];
    long long ones[1000], old, seen = 0, next;
    for (int i = 0; i < count; i++) ones[i] = 1;
    MPI_Datatype spaced;
    MPI_Type_vector(2, 1, 2, MPI_LONG_LONG, &spaced);
    MPI_Type_commit(&spaced);
    for (int round = 0; round < it->rounds; round++) {
        MPI_Accumulate(ones, count, MPI_LONG_LONG, host, at, count, MPI_LONG_LONG, MPI_SUM, win);
        MPI_Accumulate(ones, 2, MPI_LONG_LONG, host, at, 1, spaced, MPI_SUM, win);
        MPI_Fetch_and_op(ones, &old, MPI_LONG_LONG, host, at, MPI_SUM, win);
        MPI_Fetch_and_op(ones, &next, MPI_LONG_LONG, host, at + 8, MPI_SUM, win);
        MPI_Win_flush_local(host, win);
        do {
            seen = old, next = seen + 1;
            MPI_Compare_and_swap(&next, &seen, &old, MPI_LONG_LONG, host, at, win);
            MPI_Win_flush(host, win);
        } while (old != seen);
    }
    MPI_Type_free(&spaced);
    return NULL;
}

static void hold_contest(int threads, int rounds) {
    if (!is_on_one_host()) rounds /= 15;
    EACH_KIND(kind)
        EACH_PART(bytes) {
            note("kind %d, %zu bytes", kind, bytes);
            struct contest it = {open_window(kind, bytes), rounds};
            pthread_t others[4];
            memset(it.window.memory, 0, bytes);
            begin(&it.window, LOCK_ALL);
            for (int i = 1; i < threads; i++) pthread_create(&others[i], NULL, contend, &it);
            contend(&it);
            for (int i = 1; i < threads; i++) pthread_join(others[i], NULL);
            end(&it.window, LOCK_ALL);
            long long *words = (long long *)it.window.memory,
                      all = (long long)rounds * threads * world_size;
            if (world_rank == world_size - 1) {
                CHECK_EQ(words[0], 4 * all);
                CHECK(words[1] == 2 * all && words[2] == 2 * all && words[7] == all);
            }
            close_window(&it.window);
        }
}

/* In a created window the host updates directly, while it serves the others by message. */
CASE(all_ways_contend_for_one_counter, RANKS(2, 4),
     FLINT_ONLY("it mixes operations, as only Flint allows")) {
    hold_contest(1, long_run ? 20000 : 600);
}

CASE(threads_contend_for_one_counter, RANKS(2), THREADS(MPI_THREAD_MULTIPLE),
     FLINT_ONLY("it mixes operations, as only Flint allows")) {
    hold_contest(3, long_run ? 5000 : 150);
}
