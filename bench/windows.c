/* One-sided communication, in seconds per access and its synchronisation.
 *
 * In the passive workloads rank 0 is the origin, and rank 1 waits in a barrier. Each access has a new
 * first word, and all data is checked after the clock stops. In the active ones both ranks write,
 * put and check all of their data in every epoch. */
#include "workloads.h"

enum flavor { ALLOCATED, CREATED };
enum { SMALLEST = 4096 };

struct window {
    MPI_Win win;
    unsigned char *memory, *local;
    size_t size;
};

static struct window open_window(enum flavor flavor, size_t size, size_t slots)
{
    size_t bytes = size * slots < SMALLEST ? SMALLEST : size * slots;
    struct buffers buffer = buffers(bytes);
    struct window it = {.memory = buffer.receive, .local = buffer.send, .size = size};
    if (flavor == ALLOCATED)
        MPI_Win_allocate(bytes, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &it.memory, &it.win);
    else
        MPI_Win_create(it.memory, bytes, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &it.win);
    memset(it.memory, 0, bytes);
    MPI_Barrier(MPI_COMM_WORLD);
    return it;
}

/* Orders the target's own loads and stores against the origin's epochs. */
static void meet(struct window *it)
{
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, it->win);
    MPI_Win_unlock(rank, it->win);
    MPI_Barrier(MPI_COMM_WORLD);
}

enum access { PUT, PUT_RATE, GET, ACCUMULATE, FETCH_OP, SWAP, LOCK };

/* Makes accesses `first` to `end`. */
INLINE void make_accesses(enum access access, struct window *it, uint64_t first, uint64_t end)
{
    int size = it->size, terms = size / sizeof(double);
    for (uint64_t turn = first, next, old = turn; turn < end; turn++) {
        unsigned char *local = it->local + (access == PUT_RATE ? turn % RATE_WINDOW * size : 0);
        if (access == LOCK)
            MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, it->win);
        if (access == GET) {
            memset(local, 0, 8);
            MPI_Get(local, size, MPI_BYTE, 1, 0, size, MPI_BYTE, it->win);
        } else if (access == ACCUMULATE) {
            MPI_Accumulate(local, terms, MPI_DOUBLE, 1, 0, terms, MPI_DOUBLE, MPI_SUM, it->win);
        } else if (access == FETCH_OP) {
            next = 1;
            MPI_Fetch_and_op(&next, &old, MPI_UINT64_T, 1, 0, MPI_SUM, it->win);
        } else if (access == SWAP) {
            next = turn + 1;
            MPI_Compare_and_swap(&next, &turn, &old, MPI_UINT64_T, 1, 0, it->win);
        } else {
            fill(local, 8, turn);
            MPI_Put(local, size, MPI_BYTE, 1, local - it->local, size, MPI_BYTE, it->win);
        }
        if (access == LOCK)
            MPI_Win_unlock(1, it->win);
        else if (access != PUT_RATE || (turn + 1) % RATE_WINDOW == 0)
            MPI_Win_flush(1, it->win);
        if (access == GET)
            check(local, 8, 1);
        if ((access == FETCH_OP || access == SWAP) && old != turn)
            fail("an atomic fetched a wrong value");
    }
}

INLINE double passive(enum access access, enum flavor flavor, size_t size, long count)
{
    int slots = access == PUT_RATE ? RATE_WINDOW : 1, terms = size / sizeof(double);
    long settled = round_up(settling(count), slots), end = settled + round_up(count, slots);
    struct window it = open_window(flavor, size, slots);
    if (access == ACCUMULATE)
        fill_terms(it.local, terms, 0);
    else if (access == GET)
        fill(it.memory, size, rank), memset(it.local, 0, size);
    else
        fill(it.local, size, end - 1);
    meet(&it);

    if (rank == 0 && access != LOCK)
        MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, it.win);
    if (rank == 0)
        make_accesses(access, &it, 0, settled);
    double start = start_clock();
    if (rank == 0)
        make_accesses(access, &it, settled, end);
    double seconds = stop_clock(start, end - settled);
    if (rank == 0 && access != LOCK)
        MPI_Win_unlock(1, it.win);

    meet(&it);
    if (rank == 0 && access == GET)
        check(it.local, size, 1);
    for (int i = 0; rank == 1 && access == ACCUMULATE && i < terms; i++)
        if (((double *)it.memory)[i] != (double)end * i)
            fail("an accumulate of %d doubles gave a wrong sum", terms);
    for (int i = 0; rank == 1 && (access <= PUT_RATE || access == LOCK) && i < slots; i++)
        check(it.memory + i * size, size, end - slots + i);
    MPI_Win_free(&it.win);
    return seconds;
}

/* The epochs use the two halves of the window in turn. Without a group they are fences. */
static void exchange(struct window *it, MPI_Group other, long count)
{
    uint64_t stamp = take_stamps(2 * count);
    for (long i = 0; i < count; i++, stamp += 2) {
        size_t half = i % 2 * it->size;
        if (other != MPI_GROUP_NULL) {
            MPI_Win_post(other, 0, it->win);
            MPI_Win_start(other, 0, it->win);
        }
        fill(it->local, it->size, stamp + rank);
        MPI_Put(it->local, it->size, MPI_BYTE, !rank, half, it->size, MPI_BYTE, it->win);
        if (other != MPI_GROUP_NULL) {
            MPI_Win_complete(it->win);
            MPI_Win_wait(it->win);
        } else {
            MPI_Win_fence(0, it->win);
        }
        check(it->memory + half, it->size, stamp + !rank);
    }
}

static double active(int is_fenced, enum flavor flavor, size_t size, long count)
{
    struct window it = open_window(flavor, size, 2);
    MPI_Group world, other = MPI_GROUP_NULL;
    MPI_Win_get_group(it.win, &world);
    if (is_fenced)
        MPI_Win_fence(MPI_MODE_NOPRECEDE, it.win);
    else
        MPI_Group_excl(world, 1, &rank, &other);
    exchange(&it, other, settling(count));

    double start = start_clock();
    exchange(&it, other, count);
    double seconds = stop_clock(start, count);

    if (!is_fenced)
        MPI_Group_free(&other);
    MPI_Group_free(&world);
    MPI_Win_free(&it.win);
    return seconds;
}

#define WORKLOADS(name, run, variant)                                                              \
    double allocated_##name(size_t size, long count) { return run(variant, ALLOCATED, size, count); } \
    double created_##name(size_t size, long count) { return run(variant, CREATED, size, count); }
WORKLOADS(put, passive, PUT)
WORKLOADS(put_rate, passive, PUT_RATE)
WORKLOADS(get, passive, GET)
WORKLOADS(accumulate, passive, ACCUMULATE)
WORKLOADS(fetch_op, passive, FETCH_OP)
WORKLOADS(swap, passive, SWAP)
WORKLOADS(lock, passive, LOCK)
WORKLOADS(fence, active, 1)
WORKLOADS(pscw, active, 0)
