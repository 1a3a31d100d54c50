/* The floors of passive epochs: what an origin does to a window that it has mapped, with no checks.
 * Rank 1 has no part in them. */
#include "payload.h"
#include "windows.h"

static _Atomic uint64_t word;

/* Stands for a flush. */
static inline void complete(void) { atomic_thread_fence(memory_order_seq_cst); }

/* Hides a size or an address from the compiler, as a library's interface does. */
#define OPAQUE(value) __asm__ volatile("" : "+r"(value))

static double copy(size_t size, long count, int slots)
{
    if (rank > 0)
        return 0;
    struct buffers buffer = buffers(size * slots);
    fill(buffer.send, size * slots, 0);
    long rounds = (count + slots - 1) / slots;
    double start = now();
    for (long i = 0; i < rounds; i++) {
        for (size_t offset = 0; offset < size * slots; offset += size) {
            OPAQUE(size);
            memcpy(buffer.receive + offset, buffer.send + offset, size);
        }
        complete();
    }
    double seconds = (now() - start) / (rounds * slots);
    check(buffer.receive, size * slots, 0);
    return seconds;
}

double bare_copy(size_t size, long count) { return copy(size, count, 1); }
double bare_copy_rate(size_t size, long count) { return copy(size, count, RATE_WINDOW); }

double bare_accumulate(size_t size, long count)
{
    if (rank > 0)
        return 0;
    struct buffers buffer = buffers(size);
    double *restrict sums = (double *)buffer.receive, *restrict terms = (double *)buffer.send;
    int length = size / sizeof(double);
    fill_terms(buffer.send, length, 1);
    memset(sums, 0, size);
    double start = now();
    for (long i = 0; i < count; i++) {
        atomic_exchange(&word, 1);
        for (int term = 0; term < length; term++)
            sums[term] += terms[term];
        atomic_store_explicit(&word, 0, memory_order_release);
        complete();
    }
    double seconds = (now() - start) / count;
    if (sums[length - 1] != count * terms[length - 1])
        fail("an accumulate of %d doubles gave a wrong sum", length);
    return seconds;
}

/* An atomic and its flush, or a lock and its release. */
double bare_atomics(size_t size, long count)
{
    (void)size;
    if (rank > 0)
        return 0;
    double start = now();
    for (long i = 0; i < count; i++) {
        atomic_fetch_add(&word, 1);
        complete();
    }
    return (now() - start) / count;
}
