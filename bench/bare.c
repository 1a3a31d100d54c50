/* The floors: what two processes need for a row's work with no MPI at all.
 *
 * Up to 24 bytes cross in the cache line that also signals. For more, only the signal crosses:
 * each side writes, copies and checks in its own cache, which no library can do. */
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "payload.h"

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

static double halo(size_t size, long count)
{
    struct buffers buffer = placed_buffers(2 * size);
    uint64_t stamp = take_stamps(count);
    double start = now();
    for (long i = 0; i < count; i++, stamp++) {
        for (int side = 0; side < 2; side++)
            copy_locally(buffer, side * size, size, stamp);
        announce(&spare_line->half[rank], stamp);
        await(&spare_line->half[!rank], stamp);
    }
    return (now() - start) / count;
}

int main(int argc, char **argv)
{
    static const struct workload workloads[] = {{"pingpong", pingpong}, {"halo", halo}, {0}};
    if (argc != 5)
        fail("run this through `cargo xtask bench`");
    pid_t child = fork();
    if (child < 0)
        fail("cannot fork: %m");
    rank = child == 0;
    ranks = 2;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    serve(argv + 1, "bare", workloads);
    int status = 0;
    if (child)
        waitpid(child, &status, 0);
    return status != 0;
}
