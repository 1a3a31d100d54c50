/* The floors: what processes need for a row's work with no MPI at all.
 *
 * Up to 24 bytes cross in the cache line that also signals. For more, only the signal crosses:
 * each side writes, copies and checks in its own cache, which no library can do. */
#define _GNU_SOURCE
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collectives.h"
#include "files.h"
#include "layouts.h"
#include "windows.h"

enum { MOST_RANKS = 13, LONGEST_SLOT = 128 };

/* What the ranks share besides the harness's lines. */
static struct {
    struct line rounds[MOST_RANKS];
    _Alignas(128) unsigned char slots[RATE_WINDOW * LONGEST_SLOT];
} *shared;

/* Buffers that suit memcpy: on Zen 3 it is ten times slower if the destination lies a few bytes
 * after the source within its page, as with neighbours from malloc. */
static struct buffers placed_buffers(size_t size)
{
    enum { PAGE = 4096 };
    struct buffers buffer = buffers(size + 2 * PAGE);
    buffer.send += -(uintptr_t)buffer.send % PAGE;
    buffer.receive += -(uintptr_t)buffer.receive % PAGE + PAGE / 2;
    return buffer;
}

static void copy_locally(struct buffers buffer, size_t offset, size_t size, uint64_t stamp)
{
    fill(buffer.send + offset, size, stamp);
    memcpy(buffer.receive + offset, buffer.send + offset, size);
    /* Keeps the compiler from checking the source instead of the copy. */
    atomic_signal_fence(memory_order_seq_cst);
    check(buffer.receive + offset, size, stamp);
}

static inline void pass(struct half *own, struct buffers buffer, size_t size, uint64_t stamp)
{
    if (size <= sizeof own->payload)
        fill(own->payload, size, stamp);
    else
        copy_locally(buffer, 0, size, stamp);
    announce(own, stamp);
}

/* Inlined with a constant size: a few nanoseconds between taking the line and writing it let the
 * other side's polling take it back, which costs a further crossing. */
static inline __attribute__((always_inline)) double bounce(size_t size, long count)
{
    struct buffers buffer = placed_buffers(size);
    struct half *own = &spare_line->half[rank], *other = &spare_line->half[!rank];
    long trips = (count + 1) / 2;
    uint64_t first = take_stamps(2 * trips), end = first + 2 * trips;
    double start = now();
    if (rank == 0)
        pass(own, buffer, size, first);
    for (uint64_t stamp = first + !rank; stamp < end; stamp += 2) {
        await(other, stamp);
        if (size <= sizeof other->payload)
            check(other->payload, size, stamp);
        if (stamp + 1 < end)
            pass(own, buffer, size, stamp + 1);
    }
    return (now() - start) / (2 * trips);
}

static double pingpong(size_t size, long count)
{
    switch (size) {
    case 0: return bounce(0, count);
    case 1: return bounce(1, count);
    case 8: return bounce(8, count);
    case 24: return bounce(24, count);
    default: return bounce(size, count);
    }
}

INLINE double exchange(int faces, size_t size, long count)
{
    struct buffers buffer = placed_buffers(faces * size);
    uint64_t stamp = take_stamps(count);
    double start = now();
    for (long i = 0; i < count; i++, stamp++) {
        for (int side = 0; side < faces; side++)
            copy_locally(buffer, side * size, size, stamp);
        announce(shared->rounds[rank].half, stamp);
        for (int step = -1; step <= 1; step += 2)
            while (!announced(shared->rounds[(rank + ranks + step) % ranks].half, stamp))
                ranks > 2 ? (void)sched_yield() : relax();
    }
    return (now() - start) / count;
}

static double halo(size_t size, long count) { return exchange(2, size, count); }
static double epoch(size_t size, long count) { return exchange(1, size, count); }

/* A window of slots, each a stamp and a payload, with no envelope, matching or requests. */
static inline __attribute__((always_inline)) double stream(size_t size, long count)
{
    struct buffers buffer = buffers(size * RATE_WINDOW);
    size_t stride = (sizeof(uint64_t) + size + 15) / 16 * 16;
    if (stride > LONGEST_SLOT)
        fail("%zu bytes do not fit a slot", size);
    long windows = (count + RATE_WINDOW - 1) / RATE_WINDOW;
    uint64_t stamp = take_stamps(windows * RATE_WINDOW);
    /* Payload of an earlier size must not pass for a stamp. */
    if (rank == 0) {
        memset(shared->slots, 0, sizeof shared->slots);
        announce(&spare_line->half[0], stamp);
    }
    await(&spare_line->half[0], stamp);
    double start = now();
    for (long i = 0; i < windows; i++, stamp += RATE_WINDOW) {
        for (int slot = 0; slot < RATE_WINDOW; slot++) {
            _Atomic uint64_t *turn = (void *)(shared->slots + slot * stride);
            if (rank == 0) {
                fill(buffer.send + slot * size, size, stamp + slot);
                memcpy((void *)(turn + 1), buffer.send + slot * size, size);
                atomic_store_explicit(turn, stamp, memory_order_release);
                continue;
            }
            while (atomic_load_explicit(turn, memory_order_acquire) != stamp)
                relax();
            memcpy(buffer.receive + slot * size, (void *)(turn + 1), size);
        }
        for (int slot = 0; rank == 1 && slot < RATE_WINDOW; slot++)
            check(buffer.receive + slot * size, size, stamp + slot);
        if (rank == 1)
            announce(&spare_line->half[1], stamp);
        await(&spare_line->half[1], stamp);
    }
    return (now() - start) / (windows * RATE_WINDOW);
}

static double rate(size_t size, long count)
{
    switch (size) {
    case 8: return stream(8, count);
    case 24: return stream(24, count);
    default: return stream(size, count);
    }
}

/* However deep the queues, each message has to cross. */
static double match(size_t depth, long count)
{
    (void)depth;
    return rate(8, count);
}

/* Scattered data that is written, copied once and checked, all on one core. */
INLINE double copy_layout(enum kind kind, size_t n, long count)
{
    const struct layout *layout = layout_of(kind, n);
    uint64_t stamp = take_stamps(count);
    double start = now();
    for (long i = 0; i < count; i++, stamp++) {
        walk(kind, layout, FILL, stamp);
        walk(kind, layout, COPY, 0);
        walk(kind, layout, CHECK, stamp);
    }
    return (now() - start) / count;
}

INLINE double packing(enum kind kind, size_t n, long count, enum action timed)
{
    const struct layout *layout = layout_of(kind, n);
    uint64_t stamp = before_packing(kind, layout, timed);
    double start = now();
    for (long i = 0; i < count; i++)
        walk(kind, layout, timed, 0);
    double seconds = (now() - start) / count;
    after_packing(kind, layout, timed, stamp);
    return seconds;
}

#define pack_layout(kind, n, count) packing(kind, n, count, PACK)
#define unpack_layout(kind, n, count) packing(kind, n, count, UNPACK)

LAYOUTS(DEFINE, copy_layout)
LAYOUTS(DEFINE, pack_layout)
LAYOUTS(DEFINE, unpack_layout)

/* The arguments are the number of ranks, and then the harness's. */
int main(int argc, char **argv)
{
    static const struct workload workloads[] = {
        {"pingpong", pingpong}, {"halo", halo}, {"rate", rate}, {"match", match},
        {"barrier", bare_barrier}, {"allreduce", bare_allreduce},
        {"copy", bare_copy}, {"copy-rate", bare_copy_rate}, {"accumulate", bare_accumulate},
        {"atomics", bare_atomics}, {"epoch", epoch},
        LAYOUTS(SEND_ENTRY, copy_layout)
        LAYOUTS(PACK_ENTRY, pack_layout)
        LAYOUTS(UNPACK_ENTRY, unpack_layout)
        CONTIGUOUS_FILE_ENTRIES
        {0}};
    if (argc != 6 || (ranks = atoi(argv[1])) < 2 || ranks > MOST_RANKS)
        fail("run this through `cargo xtask bench`");
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        fail("cannot map shared memory: %m");
    /* Each rank starts the next. */
    pid_t child = 0;
    while (rank + 1 < ranks && (child = fork()) == 0)
        rank++;
    if (child < 0)
        fail("cannot fork: %m");
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    serve(argv + 2, "bare", workloads);
    int status = 0;
    if (child)
        waitpid(child, &status, 0);
    return status != 0;
}
