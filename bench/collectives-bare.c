/* The floors of the barrier and of an allreduce of one double. */
#include <sched.h>
#include <string.h>

#include "collectives.h"
#include "harness.h"

/* Crowded ranks count their arrivals in one word, so that each needs the CPU once per barrier. */
static void yielding_barrier(void)
{
    static uint64_t arrivals;
    arrivals += ranks;
    atomic_fetch_add(&spare_line->half[0].turn, 1);
    while (!announced(&spare_line->half[0], arrivals))
        sched_yield();
}

/* Two ranks meet in the halves of one line. One may be a turn ahead of the other's reading, so the
 * terms alternate between two places. */
static inline __attribute__((always_inline)) double meet(long count, int adds)
{
    struct half *own = &spare_line->half[rank], *other = &spare_line->half[!rank];
    uint64_t stamp = take_stamps(count);
    double start = now();
    for (long i = 0; i < count; i++, stamp++) {
        double term = (int64_t)stamp + rank, received;
        if (adds)
            memcpy(own->payload + stamp % 2 * sizeof term, &term, sizeof term);
        announce(own, stamp);
        await(other, stamp);
        memcpy(&received, other->payload + stamp % 2 * sizeof term, sizeof term);
        if (adds && term + received != (int64_t)(2 * stamp + 1))
            fail("the bare allreduce gave a wrong sum");
    }
    return (now() - start) / count;
}

double bare_barrier(size_t size, long count)
{
    (void)size;
    if (ranks == 2)
        return meet(count, 0);
    yielding_barrier();
    double start = now();
    for (long i = 0; i < count; i++)
        yielding_barrier();
    return (now() - start) / count;
}

double bare_allreduce(size_t size, long count)
{
    if (ranks != 2 || size != sizeof(double))
        fail("the bare allreduce is for one double on two ranks");
    return meet(count, 1);
}
